//! Renames, shifts, chains and data loss, whatever the type.

use crate::common::*;
use serde_json::{Value, json};

const ANYTYPE: &str = "anytype-aws6.46.0-tf1.15.5";

/// `old` is deleted and `new` is created, with these expressions in the configuration.
fn renamed(type_name: &str, old: Value, new: Value, expressions: Value) -> Value {
    let [from, to] = ["old", "new"].map(|name| format!("{type_name}.{name}"));
    let mut plan = plan([
        change(&from, old, Value::Null),
        change(&to, Value::Null, new),
    ]);
    let block = json!({"address": to, "provider_config_key": "aws", "expressions": expressions});
    plan["configuration"] =
        json!({"provider_config": {"aws": {"name": "aws"}}, "root_module": {"resources": [block]}});
    plan
}

fn outcome(plan: &Value) -> String {
    judge(plan)
        .of("old")
        .first()
        .map_or("silent".to_owned(), |finding| {
            let differences = list(&finding["differences"])
                .iter()
                .map(|difference| &difference["rule"]);
            let reason = differences
                .chain(list(&finding["rules"]))
                .map(text)
                .next()
                .unwrap_or_default();
            format!("{} {reason}", text(&finding["kind"]))
                .trim_end()
                .to_owned()
        })
}

fn named(more: Value) -> Value {
    let mut values = json!({"name": "a"});
    values
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    values
}

#[test]
fn a_twin_without_rules_is_compared_strictly() {
    let (local, call) = (json!({"x": {"references": ["local.x"]}}), json!({"x": {}}));
    let policy = |text: &str| json!({"policy": text, "value": "[1]"});
    for (type_name, old, new, expressions, due) in [
        (
            "aws_iam_role",
            json!({"x": "1"}),
            json!({"x": "1"}),
            json!({}),
            "spurious renamed",
        ),
        (
            "aws_iam_role",
            json!({"x": "1"}),
            json!({"x": 1}),
            json!({}),
            "real",
        ),
        (
            "aws_iam_role",
            json!({"x": "1"}),
            json!({"x": "$unknown"}),
            json!({}),
            "spurious renamed",
        ),
        (
            "aws_iam_role",
            json!({"x": "1"}),
            json!({"x": "$unknown"}),
            local,
            "unknown known-after-apply",
        ),
        (
            "aws_iam_role",
            json!({"x": "1"}),
            json!({"x": "$unknown"}),
            call,
            "unknown known-after-apply",
        ),
        (
            "aws_iam_role",
            json!({"x": [{"y": "1"}]}),
            json!({"x": [{"y": "$unknown"}]}),
            json!({"x": [{}]}),
            "spurious renamed",
        ),
        (
            "aws_iam_role",
            json!({"x": [{"y": "1"}]}),
            json!({"x": [{"y": "$unknown"}]}),
            json!({}),
            "unknown known-after-apply",
        ),
        (
            "aws_iam_role",
            json!({"x": "1"}),
            json!({"x": null}),
            json!({}),
            "unknown goes-to-null",
        ),
        (
            "aws_iam_role",
            json!({"x": false}),
            json!({"x": null}),
            json!({}),
            "spurious renamed",
        ),
        (
            "terraform_data",
            json!({"x": false}),
            json!({"x": null}),
            json!({}),
            "unknown goes-to-null",
        ),
        (
            "aws_iam_role",
            json!({"tags": {"t": ""}}),
            json!({"tags": {"u": ""}}),
            json!({}),
            "real",
        ),
        (
            "aws_iam_role",
            json!({"x": ["a", "b"]}),
            json!({"x": ["b", "a"]}),
            json!({}),
            "real",
        ),
        (
            "aws_iam_role",
            policy("{\"a\":1}"),
            policy("{ \"a\": 1 }"),
            json!({}),
            "spurious renamed",
        ),
        (
            "aws_iam_role",
            policy("{\"a\":1}"),
            policy("{\"a\":\"1\"}"),
            json!({}),
            "real",
        ),
        (
            "aws_iam_role",
            json!({"value": "[1]"}),
            json!({"value": "[ 1 ]"}),
            json!({}),
            "real",
        ),
        (
            "aws_dynamodb_table",
            json!({"table_class": "STANDARD"}),
            json!({"table_class": null}),
            json!({}),
            "spurious renamed",
        ),
        (
            "aws_dynamodb_table",
            json!({"table_class": "STANDARD_IA"}),
            json!({"table_class": null}),
            json!({}),
            "unknown goes-to-null",
        ),
        (
            "aws_iam_role",
            json!({"region": "eu"}),
            json!({"region": "us"}),
            json!({}),
            "silent",
        ),
        (
            "aws_iam_role",
            json!({"x": "1"}),
            json!({"x": "1", "name": "b"}),
            json!({}),
            "silent",
        ),
        (
            "aws_iam_role",
            json!({}),
            json!({"name": "$unknown"}),
            json!({}),
            "silent",
        ),
        (
            "aws_iam_role",
            json!({"x": "1"}),
            json!({"x": "1", "name": "$unknown"}),
            json!({}),
            "unknown no-longer-set",
        ),
    ] {
        let case = format!("{type_name}: {old} to {new}");
        assert_eq!(
            outcome(&renamed(type_name, named(old), named(new), expressions)),
            due,
            "{case}"
        );
    }
}

#[test]
fn a_twin_is_in_the_same_account_and_region() {
    let outcome = |rival: Value, key: &str, witness: Option<&str>| {
        let old = named(json!({"arn": "arn:aws:sns:eu-west-1:1:a"}));
        let mut plan = renamed(
            "aws_sns_topic",
            old,
            named(json!({"arn": "$unknown"})),
            json!({}),
        );
        let stays = witness.map(|arn| {
            acting(
                change(
                    "aws_sns_topic.stays",
                    json!({"arn": arn}),
                    json!({"arn": arn}),
                ),
                &["no-op"],
            )
        });
        plan["resource_changes"]
            .as_array_mut()
            .unwrap()
            .extend(stays);
        plan["variables"] = json!({"region": {"value": "us-east-1"}});
        plan["configuration"] = json!({
            "provider_config": {
                "aws": {"name": "aws", "expressions": {"region": {"constant_value": "eu-west-1"}}},
                "aws.rival": {"name": "aws", "alias": "rival", "expressions": rival}},
            "root_module": {"resources": (["new", "stays"].map(|name| json!({"address": format!("aws_sns_topic.{name}"), "provider_config_key": key})))}});
        outcome(&plan)
    };
    let in_region = |region: Value| json!({"region": region});
    let other_account = || json!({"region": {"constant_value": "eu-west-1"}, "profile": {"constant_value": "audit"}});
    let (at_home, abroad) = (
        Some("arn:aws:sns:eu-west-1:1:b"),
        Some("arn:aws:sns:eu-west-1:2:b"),
    );
    assert_eq!(
        outcome(
            in_region(json!({"constant_value": "us-east-1"})),
            "aws",
            None
        ),
        "spurious renamed"
    );
    assert_eq!(
        outcome(
            in_region(json!({"references": ["var.region"]})),
            "aws.rival",
            None
        ),
        "silent"
    );
    assert_eq!(
        outcome(
            in_region(json!({"references": ["local.region"]})),
            "aws.rival",
            None
        ),
        "unknown twin-provider"
    );
    assert_eq!(
        outcome(
            in_region(json!({"references": ["local.region"]})),
            "aws.rival",
            at_home
        ),
        "spurious renamed"
    );
    assert_eq!(
        outcome(
            in_region(json!({"references": ["local.region"]})),
            "aws.rival",
            Some("arn:aws:sns:us-east-1:1:b")
        ),
        "silent"
    );
    for key in ["aws", "aws.rival"] {
        assert_eq!(outcome(other_account(), key, None), "unknown twin-provider");
        assert_eq!(outcome(other_account(), key, at_home), "spurious renamed");
        assert_eq!(outcome(other_account(), key, abroad), "silent");
    }
}

#[test]
fn twins_that_cannot_be_told_apart_are_unknown_and_get_no_moved_block() {
    let judged = judge_recording(ANYTYPE);
    for name in ["pair[0]", "pair[1]", "two[0]", "two[1]"] {
        assert_eq!(judged.verdict(name)["rules"], json!(["twins-alike"]));
        assert_lacks(&judged.verdict(name)["fix"], "moved {");
    }
    let disk =
        |key: String, before, after| change(&format!("aws_ebs_volume.d[{key}]"), before, after);
    let size = || json!({"size": 1});
    let many = (0..300).flat_map(|at| {
        [
            disk(at.to_string(), size(), Value::Null),
            disk(format!("\"{at}\""), Value::Null, size()),
        ]
    });
    assert_eq!(
        judge(&plan(many)).0["summary"]["counts"],
        json!({"unknown": 300})
    );
}

#[test]
fn the_fewest_moved_blocks_are_given() {
    let blocks = |pairs: &[(&str, &str)], bystanders: &[&str]| {
        let twins = pairs.iter().enumerate().flat_map(|(at, (from, to))| {
            let values = || json!({"name": at.to_string()});
            [
                change(from, values(), Value::Null),
                change(to, Value::Null, values()),
            ]
        });
        let staying = bystanders
            .iter()
            .map(|address| acting(change(address, json!({}), json!({})), &["no-op"]));
        let judged = judge(&plan(twins.chain(staying)));
        let lines = judged
            .findings()
            .iter()
            .flat_map(|finding| text(&finding["fix"]).lines());
        lines
            .filter_map(|line| Some(line.split_once(" = ")?.1))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let both = [
        ("aws_vpc.a[0]", "aws_vpc.b[0]"),
        ("aws_vpc.a[1]", "aws_vpc.b[1]"),
    ];
    assert_eq!(blocks(&both, &[]), "aws_vpc.a aws_vpc.b");
    assert_eq!(
        blocks(&both[..1], &["aws_vpc.a[1]"]),
        "aws_vpc.a[0] aws_vpc.b[0]"
    );
    assert_eq!(
        blocks(&[("aws_vpc.a", "aws_vpc.a[0]")], &[]),
        "aws_vpc.a aws_vpc.a[0]"
    );
    assert_eq!(
        blocks(&[("aws_vpc.a", "module.m.aws_vpc.a")], &[]),
        "aws_vpc.a module.m.aws_vpc.a"
    );
    assert_eq!(
        blocks(&[("module.m.aws_vpc.a", "module.m[0].aws_vpc.a")], &[]),
        "module.m module.m[0]"
    );
    let calls = [
        ("module.m[0].aws_vpc.a", "module.n[0].aws_vpc.a"),
        ("module.m[1].aws_vpc.a", "module.n[1].aws_vpc.a"),
    ];
    assert_eq!(blocks(&calls, &[]), "module.m module.n");
    let parted = [
        ("module.m.aws_vpc.a", "module.n.aws_vpc.a"),
        ("module.m.aws_vpc.b", "module.o.aws_vpc.b"),
    ];
    assert_eq!(
        blocks(&parted, &[]),
        "module.m.aws_vpc.a module.n.aws_vpc.a module.m.aws_vpc.b module.o.aws_vpc.b"
    );
}

#[test]
fn a_declaration_that_still_exists_is_not_moved() {
    let mut plan = renamed(
        "aws_iam_role",
        named(json!({})),
        named(json!({})),
        json!({}),
    );
    assert_holds(
        &judge(&plan).verdict("old")["fix"],
        &["from = aws_iam_role.old"],
    );
    plan["configuration"]["root_module"]["resources"]
        .as_array_mut()
        .unwrap()
        .push(json!({"address": "aws_iam_role.old"}));
    assert_lacks(&judge(&plan).verdict("old")["fix"], "moved {");
}

/// The first of `teams` modules is removed. Each has a cluster, and a task group that is like every other.
fn shifted(teams: usize) -> Value {
    let changes = (0..teams).flat_map(|at| {
        let unless_last = |values| if at + 1 == teams { Value::Null } else { values };
        let cluster = change(
            &format!("module.team[{at}].aws_emr_cluster.it"),
            json!({"id": format!("j-{at}"), "name": format!("team-{at}")}),
            unless_last(json!({"id": "$unknown", "name": format!("team-{}", at + 1)})),
        );
        let group = change(
            &format!("module.team[{at}].aws_emr_instance_group.it"),
            json!({"name": "tasks", "cluster_id": format!("j-{at}")}),
            unless_last(json!({"name": "tasks", "cluster_id": "$unknown"})),
        );
        [cluster, group]
    });
    let mut plan = plan(changes);
    let group = json!({"address": "aws_emr_instance_group.it", "expressions": {"cluster_id": {"references": ["aws_emr_cluster.it.id"]}}});
    plan["configuration"] =
        json!({"root_module": {"module_calls": {"team": {"module": {"resources": [group]}}}}});
    plan
}

#[test]
fn a_thousand_shifted_instances_take_a_few_lines() {
    let plan = shifted(1000).to_string();
    let counts = judge_with(&plan, no_source(), false).0["summary"]["counts"].clone();
    assert_eq!(counts, json!({"real": 2, "spurious": 1998}));
    let report = Workspace::new().pipe("", plan).stdout;
    assert!(report.lines().count() < 60, "{report}");
    assert!(report.starts_with("real      module.team[0].aws_emr_cluster.it"));
    assert_holds(
        &report,
        &[
            "`team-0` really",
            "`team-2` comes back as",
            "from = module.team[1]\n",
            "to   = module.team[\"team-1\"]",
            "and 996 more like these",
        ],
    );
    assert_lacks(report, "from = module.team[0]");
}

#[test]
fn a_list_follows_only_if_each_member_that_turns_unknown_does() {
    let kind = |after: Value| {
        let groups = ["a", "b"].into_iter().flat_map(|name| {
            [
                change(
                    &format!("aws_security_group.old_{name}"),
                    json!({"id": format!("sg-{name}"), "name": name}),
                    Value::Null,
                ),
                change(
                    &format!("aws_security_group.{name}"),
                    Value::Null,
                    json!({"id": "$unknown", "name": name}),
                ),
            ]
        });
        let follower = change(
            "aws_lb.it",
            json!({"security_groups": ["sg-a", "sg-b", "sg-c"]}),
            json!({"security_groups": after}),
        );
        let mut plan = plan(groups.chain([follower]));
        let references = ["aws_security_group.a.id", "aws_security_group.b.id"];
        plan["configuration"] = json!({"root_module": {"resources": [{"address": "aws_lb.it", "expressions": {"security_groups": {"references": references}}}]}});
        judge(&plan).verdict("it")["kind"].clone()
    };
    assert_eq!(kind(json!(["sg-c", "$unknown", "$unknown"])), "spurious");
    assert_eq!(kind(json!(["sg-a", "$unknown", "$unknown"])), "unknown");
    assert_eq!(kind(json!(["$unknown", "$unknown", "$unknown"])), "unknown");
    assert_eq!(kind(json!("$unknown")), "unknown");
    assert_eq!(kind(json!(["sg-d", "$unknown", "$unknown"])), "unjudged");
}

#[test]
fn what_is_lost_is_told_from_the_old_values() {
    for (type_name, old, said) in [
        (
            "aws_s3_bucket",
            json!({"force_destroy": true}),
            Some("every object"),
        ),
        (
            "aws_s3_bucket",
            json!({"force_destroy": false}),
            Some("fails unless it is empty"),
        ),
        (
            "aws_rds_cluster",
            json!({"skip_final_snapshot": true}),
            Some("no final snapshot"),
        ),
        (
            "aws_rds_cluster",
            json!({"final_snapshot_identifier": "last"}),
            Some("after taking a final snapshot"),
        ),
        (
            "aws_rds_cluster",
            json!({"skip_final_snapshot": true, "deletion_protection": true}),
            Some("deletion protection"),
        ),
        (
            "aws_ebs_volume",
            json!({"final_snapshot": true}),
            Some("after taking"),
        ),
        ("aws_efs_file_system", json!({}), Some("every file")),
        ("google_bigquery_table", json!({}), Some("all the data")),
        (
            "google_bigquery_table",
            json!({"view": [{"query": "q"}]}),
            None,
        ),
        (
            "aws_db_instance",
            json!({"replicate_source_db": "main"}),
            None,
        ),
        (
            "aws_cloudwatch_log_group",
            json!({"skip_destroy": true}),
            None,
        ),
        ("aws_s3_bucket_policy", json!({}), None),
    ] {
        let mut deletion = change("aws_any.it", old, Value::Null);
        deletion["type"] = json!(type_name);
        let judged = judge(&plan([deletion]));
        assert_eq!(
            judged.0["summary"]["failed_on"],
            json!(Vec::from_iter(said.map(|_| "data-loss"))),
            "{type_name}"
        );
        assert_eq!(judged.findings().len(), usize::from(said.is_some()));
        said.inspect(|said| assert_holds(&judged.verdict("it")["message"], &[said]));
    }
}

#[test]
fn data_loss_has_the_exceptions_of_a_teardown() {
    let exit = |arguments, edit: fn(&mut Value)| {
        let mut replacement = change(
            "aws_s3_bucket.it",
            json!({"bucket": "a"}),
            json!({"bucket": "b"}),
        );
        edit(&mut replacement);
        Workspace::new()
            .pipe(arguments, plan([replacement]).to_string())
            .code
    };
    assert_eq!(exit("", |_| {}), 1);
    assert_eq!(exit("--fail-on teardown", |_| {}), 0);
    assert_eq!(
        exit("", |it| it["action_reason"] =
            json!("replace_because_tainted")),
        1
    );
    assert_eq!(
        exit("", |it| it["action_reason"] = json!("replace_by_request")),
        0
    );
    assert_eq!(
        exit("", |it| it["change"]["actions"] =
            json!(["create", "forget"])),
        0
    );
    assert_eq!(exit("", |it| it["deposed"] = json!("1a2b")), 0);
}

#[test]
fn an_unjudged_replacement_shows_its_values_and_an_impure_one_recurs() {
    let judged = judge_recording(ANYTYPE);
    let shown = &judged.verdict("aws_subnet.resized")["differences"];
    assert_eq!(
        (list(shown).len(), &shown[0]["before"], &shown[0]["after"]),
        (1, &json!("10.0.52.0/24"), &json!("10.0.52.0/23"))
    );
    for name in ["aws_s3_bucket.random", "impure_cluster", "dated"] {
        assert_eq!(
            judged.flag(name)["rules"],
            json!(["impure-function"]),
            "{name}"
        );
    }
    assert_eq!(judged.kinds("stamped_tag"), ["unjudged"]);
}

#[test]
fn the_cluster_comes_first_among_hundreds_of_other_findings() {
    let bucket = |at| {
        change(
            &format!("aws_s3_bucket.b{at}"),
            json!({"bucket": format!("b{at}")}),
            Value::Null,
        )
    };
    let cluster = change(
        "aws_emr_cluster.z",
        json!({"log_uri": "s3n://a/"}),
        json!({"log_uri": "s3://a"}),
    );
    let judged = judge(&plan((0..300).map(bucket).chain([cluster])));
    assert_eq!(judged.findings()[0]["address"], "aws_emr_cluster.z");
}

#[test]
fn a_deferred_change_is_judged_and_an_incomplete_plan_says_so() {
    let mut plan = plan([]);
    plan["complete"] = json!(false);
    let targeted = Workspace::new().pipe("", plan.to_string());
    assert_eq!(targeted.code, 0);
    assert_holds(targeted.stderr, &["`stdin` is incomplete", "`-target`"]);
    let teardown = change("aws_emr_cluster.it", json!({"name": "a"}), Value::Null);
    plan["deferred_changes"] =
        json!([{"reason": "provider_config_unknown", "resource_change": teardown}]);
    let deferred = Workspace::new().pipe("", plan.to_string());
    assert_eq!(deferred.code, 1);
    assert_holds(deferred.stderr, &["defers 1 change"]);
}

#[test]
fn the_source_takes_a_spurious_away_from_a_follower_that_adds_text() {
    let workspace = Workspace::with(SHAPES);
    let kinds = || {
        let judged = workspace.run("--format json plan.json").json();
        let followers = judged.findings().iter().filter(|finding| {
            list(&finding["differences"])
                .iter()
                .any(|it| it["path"] == "cluster_id")
        });
        followers
            .filter(|finding| finding["kind"] == "spurious")
            .count()
    };
    assert!(kinds() > 0);
    for entry in walkdir::WalkDir::new(workspace.path(""))
        .into_iter()
        .flatten()
    {
        if entry.path().extension().is_some_and(|it| it == "tf") {
            let suffixed = |line: &str| match line.split_once('=') {
                Some((name, id)) if name.trim() == "cluster_id" => {
                    format!("{name}= \"${{{id}}}-spot\"\n")
                }
                _ => format!("{line}\n"),
            };
            let edited: String = read(entry.path()).lines().map(suffixed).collect();
            std::fs::write(entry.path(), edited).unwrap();
        }
    }
    assert_eq!(kinds(), 0);
}

#[test]
fn a_provisioner_makes_a_nameless_twin_unknown() {
    let outcome_of = |values: Value, provisioners: Value| {
        let mut plan = renamed("terraform_data", values.clone(), values, json!({}));
        plan["configuration"]["root_module"]["resources"][0]["provisioners"] = provisioners;
        outcome(&plan)
    };
    let (nameless, provisioner) = (json!({"input": "prod"}), json!([{"type": "local-exec"}]));
    assert_eq!(
        outcome_of(nameless.clone(), Value::Null),
        "spurious renamed"
    );
    assert_eq!(
        outcome_of(nameless, provisioner.clone()),
        "unknown twin-provisioner"
    );
    assert_eq!(
        outcome_of(named(json!({})), provisioner),
        "spurious renamed"
    );
}

#[test]
fn an_instance_that_only_comes_back_as_itself_is_no_twin_of_another() {
    let cluster =
        |key: &str| json!({"name": "etl", "configurations_json": {"$json": [{key: "spark"}]}});
    let judged = judge(&plan([
        change(
            "aws_emr_cluster.it[0]",
            cluster("Classification"),
            cluster("classification"),
        ),
        change(
            "aws_emr_cluster.it[1]",
            cluster("Classification"),
            Value::Null,
        ),
    ]));
    assert_eq!(judged.kinds("it[0]"), ["spurious"]);
    assert_eq!(judged.kinds("it[1]"), ["real"]);
}

#[test]
fn more_lookalikes_than_are_compared_are_all_rivals() {
    for (olds, news) in [(1, 9), (9, 1), (9, 9)] {
        let values = || json!({"size": 8, "zone": "a"});
        let gone =
            (0..olds).map(|at| change(&format!("aws_ebs_volume.old{at}"), values(), Value::Null));
        let made =
            (0..news).map(|at| change(&format!("aws_ebs_volume.new{at}"), Value::Null, values()));
        let judged = judge(&plan(gone.chain(made)));
        let kinds: Vec<_> = judged
            .findings()
            .iter()
            .map(|it| text(&it["kind"]))
            .collect();
        assert!(
            kinds.len() == olds && kinds.contains(&"unknown") && !kinds.contains(&"spurious"),
            "{kinds:?}"
        );
    }
}

#[test]
fn without_a_configuration_only_an_id_or_an_arn_may_turn_unknown_in_a_twin() {
    for (attribute, due) in [
        ("id", "spurious renamed"),
        ("arn", "spurious renamed"),
        ("x", "unknown known-after-apply"),
    ] {
        let [old, new] = ["1", "$unknown"].map(|value| named(json!({attribute: value})));
        let mut plan = renamed("aws_iam_role", old, new, json!({}));
        plan.as_object_mut().unwrap().remove("configuration");
        assert_eq!(outcome(&plan), due, "{attribute}");
    }
}

#[test]
fn a_twin_that_follows_a_rename_is_weighed_against_one_that_does_not() {
    for (rivals_vpc, due) in [("vpc-2", "spurious"), ("vpc-1", "unknown")] {
        let subnet = |vpc| named(json!({"vpc_id": vpc}));
        let mut plan = plan([
            change("aws_vpc.before", named(json!({"id": "vpc-1"})), Value::Null),
            change(
                "aws_vpc.after",
                Value::Null,
                named(json!({"id": "$unknown"})),
            ),
            change("aws_subnet.old", subnet("vpc-1"), Value::Null),
            change("aws_subnet.new", Value::Null, subnet("$unknown")),
            change("aws_subnet.rival", Value::Null, subnet(rivals_vpc)),
        ]);
        let block = json!({"address": "aws_subnet.new", "expressions": {"vpc_id": {"references": ["aws_vpc.after.id"]}}});
        plan["configuration"] = json!({"root_module": {"resources": [block]}});
        assert_eq!(judge(&plan).kinds("old"), [due], "{rivals_vpc}");
    }
}

#[test]
fn an_unmarked_copy_of_a_twins_secret_is_hidden() {
    let values = |text: &str| named(json!({"marked": text, "copy": format!("see {text}")}));
    let mut plan = renamed(
        "aws_s3_bucket",
        values("plain"),
        values("canary"),
        json!({}),
    );
    plan["resource_changes"][1]["change"]["after_sensitive"] = json!({"marked": true});
    let judged = judge(&plan);
    assert_holds(judged.verdict("old"), &["copy", "(sensitive value)"]);
    assert_lacks(&judged.0, "canary");
}

#[test]
fn an_edit_beside_an_unknown_in_a_twins_block_stays_real() {
    let values = |size: &str, id: &str| named(json!({"disk": [{"size": size, "id": id}]}));
    let expressions = json!({"disk": [{"size": {"constant_value": "2"}}]});
    let outcome_from = |size| {
        outcome(&renamed(
            "aws_s3_bucket",
            values(size, "d-1"),
            values("2", "$unknown"),
            expressions.clone(),
        ))
    };
    assert_eq!(outcome_from("2"), "spurious renamed");
    assert_holds(outcome_from("1"), &["real"]);
}
