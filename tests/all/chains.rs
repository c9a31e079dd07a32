//! Origins, chains and renames.

use crate::common::*;
use serde_json::{Value, json};

fn cluster(address: &str, id: &str, is_needless: bool) -> Value {
    let values =
        |id, key: &str, name| json!({"id": id, "configurations_json": {"$json": [{key: name}]}});
    forced_by(
        change(
            address,
            values(id, "Classification", "a"),
            values(
                "$unknown",
                "classification",
                if is_needless { "a" } else { "b" },
            ),
        ),
        json!([["configurations_json"]]),
    )
}

fn group(address: &str, cluster_id: &str) -> Value {
    change(
        address,
        json!({"cluster_id": cluster_id}),
        json!({"cluster_id": "$unknown"}),
    )
}

/// Judges the changes, with `aws_emr_instance_group.it` referring to `references`.
fn with_references(changes: Vec<Value>, references: &[&str]) -> Judged {
    let mut plan = plan(changes);
    let block = json!({"address": "aws_emr_instance_group.it", "expressions": {"cluster_id": {"references": references}},
        "for_each_expression": {"references": ["aws_emr_cluster.c"]}});
    plan["configuration"] = json!({"root_module": {"resources": [block]}});
    judge(&plan)
}

#[test]
fn a_follower_is_spurious_only_if_nothing_else_could_feed_it() {
    let others = || {
        [
            change(
                "terraform_data.t",
                json!({"id": "t"}),
                json!({"id": "$unknown"}),
            ),
            cluster("aws_emr_cluster.other", "j-2", true),
        ]
    };
    for (old_id, references, is_needless, kind) in [
        (
            "j-1",
            vec!["aws_emr_cluster.c.id", "aws_emr_cluster.c"],
            true,
            "spurious",
        ),
        (
            "j-1",
            vec![
                "aws_emr_cluster.c.id",
                "var.x",
                "count.index",
                "aws_iam_role.unchanged",
            ],
            true,
            "spurious",
        ),
        ("j-1", vec!["each.value.id", "each.value"], true, "spurious"),
        ("j-1", vec!["aws_emr_cluster.c.id"], false, "real"),
        ("j-9", vec!["aws_emr_cluster.c.id"], false, "real"),
        ("j-9", vec!["aws_emr_cluster.c.id"], true, "unknown"),
        ("j-1", vec!["aws_emr_cluster.other.id"], true, "unknown"),
        (
            "j-1",
            vec!["aws_emr_cluster.c.id", "local.x"],
            true,
            "unknown",
        ),
        (
            "j-1",
            vec!["aws_emr_cluster.c.id", "module.missing.id"],
            true,
            "unknown",
        ),
        (
            "j-1",
            vec!["aws_emr_cluster.c.id", "terraform_data.t.id"],
            true,
            "unknown",
        ),
        ("t", vec!["terraform_data.t.id"], true, "unknown"),
        ("j-1", vec!["each.key"], true, "unknown"),
        ("j-1", vec![], true, "unknown"),
    ] {
        let changes = [
            cluster("aws_emr_cluster.c", "j-1", is_needless),
            group("aws_emr_instance_group.it", old_id),
        ]
        .into_iter()
        .chain(others());
        assert_eq!(
            with_references(changes.collect(), &references).verdict("it")["kind"],
            kind,
            "{old_id} {references:?}"
        );
    }
}

#[test]
fn a_follower_needs_one_possible_leader() {
    let changes = || {
        vec![
            cluster("aws_emr_cluster.c[0]", "j-0", true),
            cluster("aws_emr_cluster.c[1]", "j-1", false),
            group("aws_emr_instance_group.it[0]", "j-0"),
            group("aws_emr_instance_group.it[1]", "j-1"),
        ]
    };
    let by_index = with_references(changes(), &["aws_emr_cluster.c", "count.index"]);
    assert_eq!(
        [by_index.kinds("it[0]"), by_index.kinds("it[1]")],
        [["unknown"], ["real"]],
        "`c[1 - count.index]` has the same references"
    );
    let all_on_first = with_references(
        changes(),
        &[
            "aws_emr_cluster.c[0].id",
            "aws_emr_cluster.c[0]",
            "aws_emr_cluster.c",
        ],
    );
    assert_eq!(
        [all_on_first.kinds("it[0]"), all_on_first.kinds("it[1]")],
        [["spurious"], ["unknown"]]
    );
}

#[test]
fn a_follower_with_a_doubt_of_its_own_is_not_spurious() {
    for (is_needless, kind) in [(true, "unknown"), (false, "real")] {
        let doubtful = change(
            "aws_emr_instance_group.it",
            json!({"cluster_id": "j-1", "ebs_optimized": true}),
            json!({"cluster_id": "$unknown"}),
        );
        assert_eq!(
            with_references(
                vec![cluster("aws_emr_cluster.c", "j-1", is_needless), doubtful],
                &["aws_emr_cluster.c"]
            )
            .kinds("it"),
            [kind]
        );
    }
}

#[test]
fn a_long_chain_and_a_cycle_both_end() {
    // Each link names the type of the one before it.
    let link = |at: usize| format!("aws_{}.g{at}", ["link_even", "link_odd"][at % 2]);
    let attribute = |at: usize| {
        if at == 0 {
            "cluster_id"
        } else {
            ["odd_id", "even_id"][at % 2]
        }
    };
    let chain = |first: String| {
        let changes = (0..3000).map(|at| {
            forced_by(
                change(
                    &link(at),
                    json!({"id": format!("j-{}", at + 1), attribute(at): format!("j-{at}")}),
                    json!({"id": "$unknown", attribute(at): "$unknown"}),
                ),
                json!([[attribute(at)]]),
            )
        });
        let mut plan = plan(changes.chain([cluster("aws_emr_cluster.c", "j-0", true)]));
        let block = |at: usize| json!({"address": link(at), "expressions": {attribute(at): {"references": [if at == 0 { first.clone() } else { link(at - 1) }]}}});
        plan["configuration"] =
            json!({"root_module": {"resources": (0..3000).map(block).collect::<Vec<_>>()}});
        judge(&plan).0["summary"]["counts"].clone()
    };
    assert_eq!(
        chain("aws_emr_cluster.c".to_owned()),
        json!({"spurious": 3001})
    );
    assert_eq!(chain(link(2999)), json!({"spurious": 1, "unknown": 3000}));
}

#[test]
fn a_reviewer_hears_what_is_not_their_edit() {
    let (modules, edges) = (judge_recording(MODULES), judge_recording(EDGES));
    let notes = |module: &str| {
        modules.verdict(&format!("module.{module}.aws_emr_cluster.main"))["notes"].to_string()
    };
    assert_holds(notes("scaled"), &["Not your edit", "resource_drift"]);
    assert_holds(
        notes("waits"),
        &[
            "is not read until apply",
            "data.aws_emr_release_labels.newest",
            "`module.waits` has `depends_on`",
        ],
    );
    assert_holds(
        notes("floating"),
        &["not your edit", "data.aws_emr_release_labels.newest"],
    );
    assert_holds(
        &modules.verdict("outside")["message"],
        &["Not your edit", "module.host.aws_emr_cluster.main"],
    );
    assert_holds(
        &edges.verdict("pipeline")["notes"],
        &["Not your edit", "track_latest"],
    );
    assert_holds(
        &edges.verdict("job_reads_cluster")["notes"],
        &["`aws_emr_cluster.noisy` (being replaced)"],
    );
}

#[test]
fn an_edit_beside_drift_is_the_users_own() {
    let origins = |applied: u32| {
        let job = |image, memory| json!({"container_properties": {"$json": {"image": image, "memory": memory}}});
        let mut plan = plan([change(
            "aws_batch_job_definition.it",
            job("pipeline", 512),
            job("a", 1024),
        )]);
        plan["resource_drift"] = json!([change(
            "aws_batch_job_definition.it",
            job("a", applied),
            job("pipeline", 512)
        )]);
        judge(&plan).verdict("it")["notes"].to_string()
    };
    assert_holds(
        origins(512),
        &["`container_properties.image` changed outside"],
    );
    assert_lacks(origins(512), "memory");
    assert_holds(origins(1024), &["memory"]);
    let typed = judge_recording("batch-aws5.28.0-tf1.5.7");
    assert_lacks(&typed.0, "Not your edit");
}

fn renamed(deleted: &[&str], created: &[(&str, &str)]) -> Value {
    let values = |release| json!({"name": "etl", "release_label": release, "arn": "arn:aws:elasticmapreduce:eu-west-1:1:cluster/j"});
    plan(
        deleted
            .iter()
            .map(|old| change(old, values("1"), Value::Null))
            .chain(
                created
                    .iter()
                    .map(|(new, release)| change(new, Value::Null, values(release))),
            ),
    )
}

#[test]
fn a_rename_needs_exactly_one_twin() {
    let (old, other, a, b) = (
        "aws_emr_cluster.old",
        "aws_emr_cluster.other",
        "aws_emr_cluster.a",
        "aws_emr_cluster.b",
    );
    for (deleted, created, kind) in [
        (vec![old], vec![(a, "1")], "spurious"),
        (vec![old], vec![(a, "1"), (b, "2")], "spurious"),
        (vec![old], vec![(a, "1"), (b, "$unknown")], "spurious"),
        (vec![old], vec![(a, "$unknown")], "unknown"),
        (vec![old], vec![(a, "2")], "real"),
        (vec![old], vec![(a, "1"), (b, "1")], "unknown"),
        (vec![old, other], vec![(a, "1")], "unknown"),
        (vec![old], vec![("aws_batch_job_queue.a", "1")], "real"),
    ] {
        let judged = judge(&renamed(&deleted, &created));
        let verdict = judged.verdict("old");
        assert_eq!(
            (text(&verdict["kind"]), &verdict["teardown"]),
            (kind, &json!(true)),
            "{deleted:?} {created:?}"
        );
        assert_eq!(
            text(&verdict["fix"]).contains("to   = aws_emr_cluster.a"),
            kind == "spurious" || created == [(a, "$unknown")]
        );
    }
}

#[test]
fn a_twin_in_another_region_or_on_a_new_resource_is_no_rename() {
    let kinds = |region, expressions: Value| {
        let mut plan = renamed(&["aws_emr_cluster.old"], &[("aws_emr_cluster.new", "1")]);
        plan["resource_changes"][0]["change"]["before"]["scale_down_behavior"] =
            json!("TERMINATE_AT_TASK_COMPLETION");
        plan["resource_changes"][1]["change"]["after_unknown"]["scale_down_behavior"] = json!(true);
        plan["configuration"] = json!({"provider_config": {"aws": {"expressions": {"region": {"constant_value": region}}}},
            "root_module": {"resources": [{"address": "aws_emr_cluster.new", "provider_config_key": "aws", "expressions": expressions}]}});
        judge(&plan).verdict("old")["kind"].clone()
    };
    assert_eq!(kinds("eu-west-1", json!({})), "spurious");
    assert_eq!(kinds("us-east-1", json!({})), "real");
    // A variable that gives an unknown is null, and a call without references is to a function such as `uuid()`.
    let written = |expression| kinds("eu-west-1", json!({"scale_down_behavior": expression}));
    assert_eq!(written(json!({"references": ["var.behavior"]})), "spurious");
    assert_eq!(written(json!({})), "unknown");
    assert_eq!(
        kinds(
            "eu-west-1",
            json!({"scale_down_behavior": {"references": ["local.behavior"]}})
        ),
        "unknown"
    );
}

#[test]
fn a_renamed_module_gets_one_moved_block() {
    let modules = judge_recording(MODULES);
    let fixes = modules.findings().iter().map(|it| text(&it["fix"]));
    assert_eq!(fixes.filter(|it| it.contains("moved {")).count(), 1);
    assert_holds(
        text(&modules.verdict("module.old_name.aws_emr_cluster.main")["fix"]),
        &["from = module.old_name\n  to   = module.new_name\n"],
    );

    let (old, new) = (
        "module.a.module.x.aws_emr_cluster.it",
        "module.b.module.x.aws_emr_cluster.it",
    );
    let fix = |bystander: Option<&str>| {
        let mut plan = renamed(&[old], &[(new, "1")]);
        plan["resource_changes"].as_array_mut().unwrap().extend(
            bystander.map(|address| acting(change(address, json!({}), json!({})), &["no-op"])),
        );
        text(&judge(&plan).verdict(old)["fix"]).to_owned()
    };
    assert_holds(fix(None), &["from = module.a\n"]);
    assert_holds(
        fix(Some("module.a.terraform_data.stays")),
        &["from = module.a.module.x\n"],
    );
    assert_holds(
        fix(Some("module.b.module.x.terraform_data.was_there")),
        &[&format!("from = {old}")],
    );
}

#[test]
fn a_follower_takes_the_worst_of_its_leaders() {
    let follower = change(
        "aws_link.it",
        json!({"cluster_id": "j-1", "peer_cluster_id": "j-2"}),
        json!({"cluster_id": "$unknown", "peer_cluster_id": "$unknown"}),
    );
    for needless in [[true, false], [false, true]] {
        let mut plan = plan([
            cluster("aws_emr_cluster.a", "j-1", needless[0]),
            cluster("aws_emr_cluster.b", "j-2", needless[1]),
            follower.clone(),
        ]);
        let expressions = json!({"cluster_id": {"references": ["aws_emr_cluster.a.id"]}, "peer_cluster_id": {"references": ["aws_emr_cluster.b.id"]}});
        plan["configuration"] = json!({"root_module": {"resources": [{"address": "aws_link.it", "expressions": expressions}]}});
        let judged = judge(&plan);
        assert_eq!(judged.kinds("it"), ["real"]);
        let worst = if needless[0] { "b" } else { "a" };
        assert_eq!(
            judged.verdict("it")["follows"],
            format!("aws_emr_cluster.{worst}")
        );
    }
}

#[test]
fn a_leaders_request_and_rules_cover_only_what_plainly_follows_from_it() {
    for (old_id, is_covered) in [("j-1", true), ("j-9", false)] {
        let mut leader = cluster("aws_emr_cluster.c", "j-1", true);
        leader["action_reason"] = json!("replace_by_request");
        let mut plan = plan([leader, group("aws_emr_instance_group.it", old_id)]);
        let block = json!({"address": "aws_emr_instance_group.it", "expressions": {"cluster_id": {"references": ["aws_emr_cluster.c.id"]}}});
        plan["configuration"] = json!({"root_module": {"resources": [block]}});
        assert_eq!(judge(&plan).verdict("it")["teardown"], !is_covered);
        let workspace = Workspace::new();
        workspace.write(
            ".tfverdict.toml",
            "[[allow]]\naddress = '*'\nrule = ['replace-requested', 'emr-config-key-case']\nreason = 'a'",
        );
        assert_eq!(
            workspace.pipe("--fail-on real", plan.to_string()).code,
            i32::from(!is_covered)
        );
    }
}

#[test]
fn a_known_value_leaves_a_twin_spurious_whatever_it_refers_to() {
    let mut plan = renamed(&["aws_emr_cluster.old"], &[("aws_emr_cluster.new", "1")]);
    plan["resource_changes"][0]["change"]["before"]["log_uri"] = json!("");
    plan["resource_changes"][1]["change"]["after"]["arn"] = json!("other");
    let expressions = json!({"log_uri": {"references": ["aws_s3_bucket.a.id"]}, "arn": {"references": ["aws_s3_bucket.a.id"]}});
    plan["configuration"] = json!({"root_module": {"resources": [{"address": "aws_emr_cluster.new", "expressions": expressions}]}});
    assert_eq!(judge(&plan).kinds("old"), ["spurious"]);
}

fn kinds_by_path(judged: &Judged) -> Vec<(&str, &str)> {
    let differences = list(&judged.verdict("it")["differences"]).iter();
    differences
        .map(|it| (text(&it["path"]), text(&it["kind"])))
        .collect()
}

#[test]
fn following_explains_only_the_unknown_value_of_a_needless_chain() {
    for (is_needless, due) in [(true, "spurious"), (false, "unknown")] {
        let mut follower = group("aws_emr_instance_group.it", "j-1");
        follower["change"]["before"]["instance_count"] = 2.into();
        follower["change"]["after"]["instance_count"] = 9.into();
        let leader = cluster("aws_emr_cluster.c", "j-1", is_needless);
        let judged = with_references(vec![leader, follower], &["aws_emr_cluster.c.id"]);
        let kinds = kinds_by_path(&judged);
        assert_eq!(kinds, [("cluster_id", due), ("instance_count", "real")]);
    }
}

#[test]
fn a_twin_has_the_drift_of_the_old_object() {
    let task = |family, image, tag| json!({"family": family, "tags": {"a": tag}, "container_definitions": {"$json": [{"name": "a", "image": image}]}});
    let at = |index| format!("aws_ecs_task_definition.it[{index}]");
    let mut plan = plan([
        change(&at(0), task("a", "app:0", "x"), task("b", "app:0", "x")),
        change(&at(1), task("b", "app:1", "x"), Value::Null),
    ]);
    plan["resource_drift"] = json!([change(
        &at(0),
        task("a", "app:0", "y"),
        task("a", "app:0", "x")
    )]);
    let judged = judge(&plan);
    assert_holds(&judged.0, &["but differs"]);
    assert_lacks(&judged.0, "outside Terraform");
}

#[test]
fn an_unknown_that_rides_along_with_a_follower_stays_unknown() {
    let mut follower = group("aws_emr_instance_group.it", "j-1");
    follower["change"]["before"]["bid_price"] = "0.5".into();
    follower["change"]["after_unknown"]["bid_price"] = true.into();
    let leader = cluster("aws_emr_cluster.c", "j-1", true);
    let judged = with_references(vec![leader, follower], &["aws_emr_cluster.c.id"]);
    let kinds = kinds_by_path(&judged);
    assert_eq!(
        kinds,
        [("cluster_id", "spurious"), ("bid_price", "unknown")]
    );
}
