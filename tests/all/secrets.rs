//! Secrets are compared and never shown. `properties.rs` tries every place in the recorded plans.

use crate::common::*;
use serde_json::{Value, json};

fn everything(plan: &Value) -> String {
    FORMATS
        .iter()
        .map(|format| render(&plan.to_string(), no_source(), *format, true))
        .collect()
}

fn job(before: Value, after: Value) -> Value {
    change(
        "aws_batch_job_definition.it",
        json!({"container_properties": {"$json": before}}),
        json!({"container_properties": {"$json": after}}),
    )
}

#[test]
fn telling_names_hide_their_values_and_still_show_a_change() {
    let container = |secret: &str| {
        json!({"command": ["--password", secret, format!("--token={secret}"), format!("db://u:{secret}@h")],
            "environment": [{"name": "GITHUB_TOKEN", "value": secret}, {"name": "JSON", "value": json!([{"name": "API_KEY", "value": secret}]).to_string()}],
            "secrets": [{"name": "DB_PASSWORD", "valueFrom": secret}], "logConfiguration": {"options": {"splunk-token": secret}}})
    };
    let plan = plan([job(container("Zq1"), container("Zq2"))]);
    assert_lacks(everything(&plan), "Zq");
    assert_eq!(list(&judge(&plan).verdict("it")["differences"]).len(), 7);
    assert_holds(
        everything(&plan),
        &["environment[GITHUB_TOKEN].value  (sensitive value), changed"],
    );
}

#[test]
fn a_list_of_arguments_hides_what_the_same_command_line_would() {
    for (command, is_hidden) in [
        ("beeline -n hive -p Zq1", true),
        ("mysql -pZq1 db", true),
        ("curl -u admin:Zq1 host", true),
        ("aws configure set aws_secret_access_key Zq1", true),
        ("mkdir -p Zq1", false),
        ("python rotate_password.py Zq1", false),
    ] {
        for arguments in [vec![command], command.split(' ').collect()] {
            let shown = everything(&plan([job(
                json!({"command": ["a"]}),
                json!({"command": arguments}),
            )]));
            assert_eq!(!shown.contains("Zq1"), is_hidden, "{arguments:?}");
        }
    }
}

#[test]
fn a_copy_of_a_telling_value_is_hidden_too() {
    let container = |user| json!({"user": user, "environment": [{"name": "DB_PASSWORD", "value": "Zq-123"}, {"name": "USE_TOKEN", "value": "false"}]});
    assert_lacks(
        everything(&plan([job(container("a"), container("a:Zq-123"))])),
        "Zq",
    );
    assert_holds(
        everything(&plan([job(container("a"), container("false"))])),
        &["\"a\" → \"false\""],
    );
}

#[test]
fn harmless_names_and_pointers_are_shown() {
    let container = |value: &str| json!({"environment": [{"name": "MAX_TOKENS", "value": value}], "secrets": [{"name": "DB_PASSWORD", "valueFrom": format!("arn:{value}")}]});
    assert_holds(
        everything(&plan([job(container("1"), container("2"))])),
        &["\"1\" → \"2\"", "\"arn:1\" → \"arn:2\""],
    );
}

#[test]
fn a_mark_on_either_side_hides_both() {
    for side in ["before_sensitive", "after_sensitive"] {
        let tags = |secret: &str| json!({"tags": {secret: secret}, "tags_all": {secret: secret}, "name": format!("a-{secret}")});
        let mut change = change("aws_emr_cluster.it", tags("Zq-1"), tags("Zq-2"));
        change["change"][side] = json!({"tags": true});
        assert_lacks(everything(&plan([change])), "Zq");
    }
}

#[test]
fn a_marked_document_stays_hidden_when_it_moves_to_another_argument() {
    let document = |value| json!({"$json": [{"Classification": "a", "Properties": {"k": value}}]});
    for (side, name) in [
        ("before_sensitive", "configurations"),
        ("after_sensitive", "configurations_json"),
    ] {
        let mut change = change(
            "aws_emr_cluster.it",
            json!({"configurations": document("Zq1")}),
            json!({"configurations_json": document("Zq2")}),
        );
        change["change"][side] = json!({name: true});
        assert_lacks(everything(&plan([change])), "Zq");
    }
}

#[test]
fn a_sensitive_variable_is_hidden_wherever_it_turns_up() {
    let mut plan = plan([job(
        json!({"image": "a"}),
        json!({"image": "a-Zq-1", "environment": [{"name": "Zq-1", "value": "1"}], "user": "harmless"}),
    )]);
    plan["variables"] = json!({"handle": {"value": "Zq-1"}, "other": {"value": "harmless"}});
    plan["configuration"] =
        json!({"root_module": {"variables": {"handle": {"sensitive": true}, "other": {}}}});
    assert_lacks(everything(&plan), "Zq");
    assert_holds(everything(&plan), &["harmless"]);
}

#[test]
fn a_marked_document_shows_only_field_names_and_has_a_prose_fix() {
    let emr = judge_recording(EMR);
    assert_eq!(
        emr.verdict("cfg_marked_value_changed")["differences"][0]["path"],
        "configurations_json[…].Properties[…]"
    );
    assert_lacks(text(&emr.verdict("cfg_sensitive_lowercase")["fix"]), "\n+");
}

#[test]
fn the_keys_of_a_marked_map_are_hidden_in_forcing_paths() {
    for address in ["terraform_data.it", "aws_emr_cluster.it"] {
        let values = || json!({"input": {"Zq": "a"}});
        let mut change = forced_by(
            change(address, values(), values()),
            json!([["input", "Zq"]]),
        );
        assert_holds(everything(&plan([change.clone()])), &["input.Zq"]);
        change["change"]["after_sensitive"] = json!({"input": true});
        assert_lacks(everything(&plan([change])), "Zq");
    }
}

#[test]
fn a_fingerprint_takes_in_no_secret() {
    let fingerprint = |name, value| {
        let container = |value| json!({"environment": [{"name": name, "value": value}]});
        judge(&plan([job(container("a"), container(value))])).verdict("it")["fingerprint"].clone()
    };
    assert_eq!(
        fingerprint("DB_PASSWORD", "b"),
        fingerprint("DB_PASSWORD", "c")
    );
    assert_ne!(fingerprint("STAGE", "b"), fingerprint("STAGE", "c"));
}

#[test]
fn an_error_quotes_no_value() {
    for text in [
        r#"{"resource_changes":[{"address":"a","type":"b","change":"Zq"}]}"#,
        r#"{"resource_changes":"Zq"}"#,
        r#"{"format_version":"1.2","a":Zq}"#,
    ] {
        let output = render(text, no_source(), tfverdict::Format::Json, true);
        assert_holds(&output, &["error: stdin"]);
        assert_lacks(&output, "Zq");
    }
}

#[test]
fn a_value_is_hidden_on_both_sides_if_its_name_tells_on_one() {
    let (telling, harmless) = (
        json!({"command": ["--password", "Zq1"]}),
        json!({"command": ["--pasword", "Zq2"]}),
    );
    assert_lacks(
        everything(&plan([job(telling.clone(), harmless.clone())])),
        "Zq",
    );
    assert_lacks(everything(&plan([job(harmless, telling)])), "Zq");
}

#[test]
fn marked_values_stay_out_of_summaries_and_fixes() {
    let group = |counts: &[i32]| {
        let block = |count| json!({"size": 777, "type": "gp2", "volumes_per_instance": count});
        json!({"ebs_config": counts.iter().map(block).collect::<Vec<_>>(), "bid_price": if counts.len() == 1 { "7.770" } else { "7.77" }})
    };
    for mask in [json!({"ebs_config": true, "bid_price": true}), json!(true)] {
        let mut change = change("aws_emr_instance_group.it", group(&[3]), group(&[1, 2]));
        change["change"]["after_sensitive"] = mask;
        let plan = plan([change.clone(), acting(change, &["create"])]);
        assert_eq!(judge(&plan).verdict("it")["kind"], "spurious");
        for secret in ["777 GiB", "= 777", "7.77"] {
            assert_lacks(everything(&plan), secret);
        }
    }
}

#[test]
fn a_marked_name_is_hidden_in_its_members_path() {
    let task = |path| json!({"volume": [{"name": "Zq", "host_path": path}]});
    let mut change = change("aws_ecs_task_definition.it", task("/a"), task("/b"));
    change["change"]["after_sensitive"] = json!({"volume": [{"name": true}]});
    assert_eq!(
        judge(&plan([change])).verdict("it")["differences"][0]["path"],
        "volume[…].host_path"
    );
}

#[test]
fn the_old_value_of_a_sensitive_variable_is_hidden_inside_a_document() {
    let variable = |name: &str, value: &str| json!({"name": name, "value": value});
    let mut plan = plan([job(
        json!({"image": "shown", "jobRoleArn": "Zq-old1", "command": ["run", "Zq-old2"], "environment": [variable("A", "1"), variable("X", "Zq-old3")]}),
        json!({"image": "other", "JobRoleArn": "Zq-new", "command": ["run", "-v", "Zq-new"], "environment": [variable("X", "Zq-new")]}),
    )]);
    plan["variables"] = json!({"v": {"value": "Zq-new"}});
    plan["configuration"] = json!({"root_module": {"variables": {"v": {"sensitive": true}}}});
    assert_lacks(everything(&plan), "Zq");
    assert_holds(everything(&plan), &["shown", "environment[A]"]);
}
