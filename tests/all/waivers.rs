//! How wide a waiver is, how long it lasts, and what is said when it no longer matches.

use crate::common::*;
use serde_json::{Value, json};

const CONFIG: &str = ".tfverdict.toml";
const IT: &str = "aws_emr_cluster.it";

fn object(id: &str, release: &str) -> Value {
    json!({"id": id, "arn": format!("arn:aws:elasticmapreduce:us-east-1:1:cluster/{id}"), "release_label": release})
}

fn upgrade(id: &str, to: &str) -> Value {
    let replaced = change(IT, object(id, "emr-6.5.0"), object(id, to));
    forced_by(replaced, json!([["release_label"]]))
}

fn deletion(id: &str) -> Value {
    change(IT, object(id, "emr-6.5.0"), Value::Null)
}

fn untouched(id: &str) -> Value {
    acting(upgrade(id, "emr-6.5.0"), &["no-op"])
}

fn job(before: Value, after: Value) -> Value {
    let side = |container: Value| match container {
        Value::Null => container,
        _ => json!({"container_properties": {"$json": container}}),
    };
    change("aws_batch_job_definition.it", side(before), side(after))
}

/// A workspace whose config file waives what fails in this plan.
fn waiving(plan: &Value, config: &str) -> Workspace {
    let workspace = Workspace::new();
    let output = workspace
        .write(CONFIG, config)
        .pipe("allow --write --reason Agreed", plan.to_string());
    assert_holds(output.stdout, &["Added 1 waiver"]);
    workspace
}

fn gate(workspace: &Workspace, changes: impl IntoIterator<Item = Value>) -> Output {
    workspace.pipe("", plan(changes).to_string())
}

#[test]
fn a_teardown_is_waived_for_one_change_to_one_object() {
    let workspace = waiving(&plan([upgrade("j-1", "emr-7.1.0")]), "");
    let same = gate(&workspace, [upgrade("j-1", "emr-7.1.0")]);
    assert_eq!((same.code, same.stderr.as_str()), (0, ""));
    for (later, code, cause) in [
        (upgrade("j-2", "emr-7.1.0"), 1, "pinned to another object"),
        (upgrade("j-1", "emr-7.2.0"), 1, "not that of today's change"),
        (deletion("j-1"), 1, "not that of today's change"),
        (untouched("j-1"), 0, "has no such finding now"),
        (untouched("j-2"), 0, "is spent"),
    ] {
        let output = gate(&workspace, [later]);
        assert_eq!(output.code, code, "{cause}");
        assert_holds(
            output.stderr,
            &["`aws_emr_cluster.it` at `.tfverdict.toml:4`", cause],
        );
    }
}

#[test]
fn staging_is_waived_and_spent_while_production_still_fails() {
    let workspace = Workspace::new();
    workspace
        .write(".git/HEAD", "")
        .write("staging/plan.json", plan([deletion("j-1")]).to_string())
        .write("prod/plan.json", plan([deletion("j-2")]).to_string());
    let run = |folder| workspace.run_in(folder, "plan.json");
    assert_eq!(run("staging").code, 1);
    workspace.run_in("staging", "allow --write --reason Retired plan.json");
    assert_eq!(run("staging").code, 0);
    assert_holds(
        workspace.run_in("prod", "allow --renew plan.json").stdout,
        &["No waiver was renewed"],
    );
    assert_eq!((run("prod").code, run("prod").stderr.as_str()), (1, ""));
    assert_eq!(workspace.run(".").stderr, "");

    workspace.write("staging/plan.json", plan([]).to_string());
    assert_holds(run("staging").stderr, &["is spent", "Remove it."]);
}

#[test]
fn an_object_that_has_only_a_name_is_not_its_namesake() {
    let queue = |account: &str, stage: &str| {
        let arn = (!account.is_empty())
            .then(|| format!("arn:aws:batch:us-east-1:{account}:job-queue/etl"));
        let mut plan = plan([change(
            "aws_batch_job_queue.it",
            json!({"id": "etl", "name": "etl", "arn": arn}),
            Value::Null,
        )]);
        plan["variables"] = json!({"stage": {"value": stage}});
        plan
    };
    for (waived, other) in [
        (queue("1", "a"), queue("2", "a")),
        (queue("", "staging"), queue("", "prod")),
    ] {
        let workspace = waiving(&waived, "");
        assert_eq!(
            [waived, other].map(|plan| workspace.pipe("", plan.to_string()).code),
            [0, 1]
        );
    }
    let workspace = Workspace::new();
    workspace
        .write("a.json", queue("", "a").to_string())
        .write("b.json", queue("", "a").to_string());
    workspace.run("allow --write --reason Agreed a.json");
    assert_eq!(
        ["a.json", "b.json"].map(|plan| workspace.run(plan).code),
        [0, 1]
    );
}

#[test]
fn data_loss_is_waived_as_a_teardown_is() {
    let database = |resource_id: &str| {
        let old = json!({"id": "app", "arn": "arn:aws:rds:us-east-1:1:db:app", "resource_id": resource_id, "skip_final_snapshot": true});
        change("aws_db_instance.it", old, Value::Null)
    };
    let workspace = waiving(&plan([database("db-1")]), "");
    assert_eq!(
        ["db-1", "db-2"].map(|id| gate(&workspace, [database(id)]).code),
        [0, 1]
    );
    assert_holds(gate(&workspace, []).stderr, &["is spent"]);
    let mut targeted = plan([]);
    targeted["complete"] = json!(false);
    assert_lacks(workspace.pipe("", targeted.to_string()).stderr, "is spent");
}

#[test]
fn a_tag_may_change_under_a_teardowns_waiver() {
    let tagged = |commit: &str| {
        let mut change = upgrade("j-1", "emr-7.1.0");
        change["change"]["after"]["tags"] = json!({"commit": commit});
        change
    };
    assert_eq!(
        gate(&waiving(&plan([tagged("a")]), ""), [tagged("b")]).code,
        0
    );
}

#[test]
fn a_flags_waiver_lasts_while_its_cause_does() {
    let misspelt = |key: &str, image: &str| json!({"image": image, key: [image]});
    let workspace = waiving(
        &plan([job(Value::Null, misspelt("comand", "a"))]),
        "hide = ['*']",
    );
    workspace.edit(CONFIG, "hide = ['*']", "");
    let later = |key| gate(&workspace, [job(json!({"image": "a"}), misspelt(key, "b"))]).code;
    assert_eq!([later("comand"), later("enviroment")], [0, 1]);

    let with_source = Workspace::with(SEEDS);
    with_source.run("allow --write --reason Agreed plan.json");
    let output = with_source
        .write("bare/plan.json", plan_text(SEEDS))
        .run("bare/plan.json");
    assert_holds(output.stdout, &["(2 waived). Passed."]);
}

#[test]
fn hide_keeps_a_value_out_of_the_fingerprint_and_breaks_no_waiver() {
    let edit = |value: &str, image: &str| {
        let container = |value, image| json!({"image": image, "environment": [{"name": "ACME_HANDLE", "value": value}]});
        plan([job(container("old", "a"), container(value, image))])
    };
    let (shown, hidden) = (
        "fail-on = 'real'\nhide = []",
        "fail-on = 'real'\nhide = ['ACME_*']",
    );
    let file = |value| read(waiving(&edit(value, "b"), hidden).path(CONFIG));
    assert_eq!(file("one"), file("two"));
    for (first, then) in [(shown, hidden), (hidden, shown)] {
        let workspace = waiving(&edit("one", "b"), first);
        let code = |image| workspace.pipe("", edit("one", image).to_string()).code;
        workspace.edit(CONFIG, first, then);
        assert_eq!([code("b"), code("c")], [0, 1]);
    }
}

#[test]
fn a_rule_does_not_waive_a_real_change_that_rides_along() {
    let workspace = Workspace::new();
    workspace.write(
        CONFIG,
        "[[allow]]\naddress = '*'\nrule = 'replace-tainted'\nreason = 'a'",
    );
    let tainted = |to| {
        let mut change = forced_by(upgrade("j-1", to), json!([]));
        change["action_reason"] = json!("replace_because_tainted");
        gate(&workspace, [change])
    };
    assert_eq!(
        [tainted("emr-6.5.0").code, tainted("emr-7.1.0").code],
        [0, 1]
    );
    assert_holds(tainted("emr-7.1.0").stderr, &["a change rides along"]);
}

/// A task group that follows the cluster, with these values besides.
fn with_follower(before: Value, after: Value) -> Value {
    let group = "aws_emr_instance_group.tasks";
    let mut follower = change(group, before, after);
    follower["change"]["before"]["cluster_id"] = json!("j-1");
    follower["change"]["after_unknown"]["cluster_id"] = json!(true);
    let mut leader = upgrade("j-1", "emr-7.1.0");
    leader["change"]["after_unknown"] = json!({"id": true, "arn": true});
    let mut plan = plan([leader, forced_by(follower, json!([["cluster_id"]]))]);
    let block = json!({"address": group, "expressions": {"cluster_id": {"references": ["aws_emr_cluster.it.id"]}}});
    plan["configuration"] = json!({"root_module": {"resources": [block]}});
    plan
}

#[test]
fn a_follower_is_waived_with_its_leader_unless_it_has_something_of_its_own() {
    let count = |count| json!({"instance_count": count});
    let plain = with_follower(count(1), count(1));
    let workspace = waiving(&plain, "");
    assert_holds(
        workspace.pipe("", plain.to_string()).stdout,
        &["(2 waived). Passed."],
    );
    let lower_case = json!({"configurations_json": {"$json": [{"classification": "a", "properties": {"k": "v"}}]}});
    for own in [
        with_follower(count(1), count(9)),
        with_follower(lower_case.clone(), lower_case),
    ] {
        let judged = workspace.pipe("--format json", own.to_string()).json();
        assert_eq!(
            ["it", "tasks"].map(|name| judged.verdict(name)["fails_gate"] == true),
            [false, true]
        );
    }
}

#[test]
fn a_waiver_that_holds_everywhere_lets_no_follower_be_torn_down() {
    let mut plan = with_follower(json!({}), json!({}));
    plan["resource_changes"][0]["type"] = json!("terraform_data");
    let workspace = Workspace::new();
    let printed = workspace
        .pipe(
            "allow --reason a --fail-on unjudged,real,teardown",
            plan.to_string(),
        )
        .stdout;
    let entries: Vec<_> = printed.split("\n\n").collect();
    let leaders = entries.iter().find(|entry| entry.contains(IT)).unwrap();
    assert_eq!(
        workspace
            .write(CONFIG, leaders)
            .pipe("", plan.to_string())
            .code,
        1
    );
    assert_eq!(
        workspace
            .write(CONFIG, &printed)
            .pipe("", plan.to_string())
            .code,
        0
    );
}

#[test]
fn an_unpinned_waiver_that_no_longer_matches_says_why() {
    for (fields, change, cause) in [
        (
            "kind = 'spurious'",
            deletion("j-1"),
            "finding is `real` now",
        ),
        (
            "rule = 'emr-config-masked'",
            deletion("j-1"),
            "do not account for every cause",
        ),
        ("kind = 'dropped'", untouched("j-1"), "no such finding"),
    ] {
        let workspace = Workspace::new();
        workspace.write(
            CONFIG,
            format!("[[allow]]\naddress = '{IT}'\n{fields}\nreason = 'a'"),
        );
        assert_holds(
            gate(&workspace, [change.clone()]).stderr,
            &["no longer matches", cause],
        );
        assert_eq!(gate(&workspace, []).stderr, "");
        assert_eq!(gate(workspace.edit(CONFIG, IT, "*"), [change]).stderr, "");
    }
}

#[test]
fn sarif_leaves_out_what_is_waived() {
    let workspace = Workspace::with(SEEDS);
    let results = |arguments: &str| {
        let log = workspace
            .run(&format!("--format sarif plan.json {arguments}"))
            .json()
            .0;
        list(&log["runs"][0]["results"]).to_vec()
    };
    let (all, rest) = (
        results(""),
        results("--allow aws_emr_cluster.lowercase_keys"),
    );
    assert_eq!(all.len(), rest.len() + 1);
    let hashes = all[0]["partialFingerprints"].as_object().unwrap();
    assert_eq!(hashes.keys().collect::<Vec<_>>(), ["tfverdict/v2"]);
}

#[test]
fn in_a_marked_document_another_stray_key_has_another_fingerprint() {
    let flag = |containers: Value| {
        let mut task = change(
            "aws_ecs_task_definition.it",
            Value::Null,
            json!({"container_definitions": {"$json": containers}}),
        );
        task["change"]["after_sensitive"] = json!({"container_definitions": true});
        let mut plan = plan([task]);
        plan["configuration"] =
            json!({"provider_config": {"aws": {"name": "aws", "version_constraint": "6.46.0"}}});
        judge(&plan).flag("it").clone()
    };
    let with = |name: &str, key: &str| json!({"name": name, "image": "a", key: "CANARY-value"});
    let flags = [
        json!([with("a", "workingDir")]),
        json!([with("a", "hostnme")]),
        json!([with("a", "workingDir"), with("b", "workingDir")]),
        json!([with("a", "CANARY-key")]),
    ]
    .map(flag);
    let fingerprints: std::collections::BTreeSet<_> = flags
        .iter()
        .map(|flag| text(&flag["fingerprint"]))
        .collect();
    assert_eq!(fingerprints.len(), flags.len());
    assert_holds(&flags[1]["message"], &["hostnme", "hostname"]);
    assert_lacks(json!(flags), "CANARY-");
}

#[test]
fn an_unknown_value_that_waits_for_another_resource_has_another_fingerprint() {
    let fingerprint = |leader: &str| {
        let cluster = |name: &str| {
            change(
                &format!("{CLUSTER}.{name}"),
                json!({"id": name, "name": "a"}),
                json!({"id": "$unknown", "name": "b"}),
            )
        };
        let group = change(
            "aws_emr_instance_group.it",
            json!({"cluster_id": "j-1"}),
            json!({"cluster_id": "$unknown"}),
        );
        let mut plan = plan([cluster("blue"), cluster("green"), group]);
        let expressions = json!({"cluster_id": {"references": [format!("{CLUSTER}.{leader}.id")]}});
        plan["configuration"] = json!({"root_module": {"resources": [{"address": "aws_emr_instance_group.it", "expressions": expressions}]}});
        judge(&plan).verdict("it")["fingerprint"].clone()
    };
    assert_ne!(fingerprint("blue"), fingerprint("green"));
}

#[test]
fn no_waiver_for_something_else_lets_chosen_volumes_go() {
    let volumes = json!([{"size": 500, "type": "gp3", "volumes_per_instance": 1}]);
    let group = |volumes: &Value| json!({"instance_type": "m5.xlarge", "ebs_config": volumes});
    let gone = json!("$unknown");
    let workspace = waiving(&with_follower(group(&volumes), group(&volumes)), "");
    let later = workspace.pipe("", with_follower(group(&volumes), group(&gone)).to_string());
    assert_eq!(later.code, 1);
    assert_lacks(later.stdout, "Not your edit");

    let code = |after: &Value| {
        let cluster = |key: &str, volumes| json!({"configurations_json": {"$json": [{key: "a"}]}, "core_instance_group": [group(volumes)]});
        let respelt = change(
            IT,
            cluster("Classification", &volumes),
            cluster("classification", after),
        );
        workspace.write(
            CONFIG,
            "[[allow]]\naddress = '*'\nrule = 'emr-config-key-case'\nreason = 'a'",
        );
        gate(
            &workspace,
            [forced_by(respelt, json!([["configurations_json"]]))],
        )
        .code
    };
    assert_eq!([code(&volumes), code(&gone)], [0, 1]);
}

#[test]
fn a_waiver_for_a_flag_or_a_deposed_object_at_the_leaders_address_covers_no_follower() {
    let mut flagged = with_follower(json!({}), json!({}));
    let mut deposed = flagged.clone();
    let small = json!([{"classification": "a", "properties": {"k": "v"}}]).to_string();
    flagged["resource_changes"][0]["change"]["after"]["configurations_json"] = small.into();
    let mut old = deletion("j-0");
    old["deposed"] = "00000001".into();
    deposed["resource_changes"]
        .as_array_mut()
        .unwrap()
        .push(old);
    for (plan, field) in [
        (flagged, "kind = 'perpetual'"),
        (deposed, "rule = 'deposed'"),
    ] {
        let workspace = Workspace::new();
        workspace.write(
            CONFIG,
            format!("[[allow]]\naddress = '{IT}'\n{field}\nreason = 'a'"),
        );
        let judged = workspace
            .pipe(
                "--format json --fail-on teardown,perpetual,real",
                plan.to_string(),
            )
            .json();
        assert_eq!(judged.0["summary"]["waived"], 1, "{field}");
        assert_eq!(judged.verdict("tasks")["fails_gate"], true, "{field}");
    }
}

#[test]
fn a_teardowns_waiver_outlasts_another_verdict_on_the_same_change() {
    let workspace = waiving(&plan([upgrade("j-1", "emr-7.1.0")]), "");
    for (from, to, code) in [("real", "unknown", 0), ("unknown", "dropped", 1)] {
        workspace.edit(
            CONFIG,
            &format!("kind = \"{from}\""),
            &format!("kind = \"{to}\""),
        );
        assert_eq!(gate(&workspace, [upgrade("j-1", "emr-7.1.0")]).code, code);
    }
}
