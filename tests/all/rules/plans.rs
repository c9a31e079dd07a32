//! Rules that look at more of a plan than one resource's two sides.

use crate::common::*;
use serde_json::{Value, json};

const ENVIRONMENT: &str = "aws_batch_compute_environment";

fn unchanged(address: &str, values: Value) -> Value {
    acting(change(address, values.clone(), values), &["no-op"])
}

/// The verdict on an object that is destroyed at one address, and created at another.
fn renamed(type_name: &str, old: Value, new: Value) -> String {
    let judged = judge(&plan([
        change(&format!("{type_name}.it"), old, Value::Null),
        change(&format!("{type_name}.new"), Value::Null, new),
    ]));
    text(&judged.verdict("it")["kind"]).to_owned()
}

#[test]
fn a_twin_that_loses_a_chosen_value_is_not_spurious() {
    let environment = |resources: Value| json!({"name": "a", "compute_resources": [resources]});
    let version = |version| json!({"launch_template": [{"version": version}]});
    let image = |kind| json!({"ec2_configuration": [{"image_type": kind}]});
    let (no_image, size) = (
        json!({"ec2_configuration": "$unknown"}),
        |size: Value| json!({"desired_vcpus": size}),
    );
    for (old, new, kind) in [
        (version("3"), version("$unknown"), "unknown"),
        (version("$Default"), version("$unknown"), "spurious"),
        (image("ECS_AL2"), no_image.clone(), "unknown"),
        (image("ECS_AL2023_NVIDIA"), no_image.clone(), "unknown"),
        (image("ECS_AL2023"), no_image, "spurious"),
        (size(json!(4)), size(json!(128)), "unknown"),
        (size(json!(4)), size(json!("$unknown")), "spurious"),
    ] {
        let case = format!("{old} to {new}");
        assert_eq!(
            renamed(ENVIRONMENT, environment(old), environment(new)),
            kind,
            "{case}"
        );
    }
}

#[test]
fn a_twin_cluster_keeps_its_security_groups_and_its_volumes() {
    let security =
        |group| json!({"name": "a", "ec2_attributes": [{"service_access_security_group": group}]});
    let nodes = |kind, volumes: &Value| json!({"name": "a", "core_instance_group": [{"instance_type": kind, "ebs_config": volumes}]});
    let (usual, unknown) = (
        json!([{"size": 32, "type": "gp3", "volumes_per_instance": 2}]),
        json!("$unknown"),
    );
    assert_eq!(
        renamed(CLUSTER, security("sg-1"), security("$unknown")),
        "unknown"
    );
    assert_eq!(
        renamed(CLUSTER, security(""), security("$unknown")),
        "spurious"
    );
    for (instance_type, kind) in [
        ("m5.xlarge", "spurious"),
        ("inf1.xlarge", "spurious"),
        ("m5d.xlarge", "unknown"),
        ("r6gd.xlarge", "unknown"),
        ("i3en.xlarge", "unknown"),
        ("g5.xlarge", "unknown"),
    ] {
        let (old, new) = (nodes(instance_type, &usual), nodes(instance_type, &unknown));
        assert_eq!(renamed(CLUSTER, old, new), kind, "{instance_type}");
    }
}

#[test]
fn a_security_configuration_cannot_go_while_a_cluster_that_stays_uses_it() {
    let values = |text| json!({"name": "a", "region": "r", "configuration": text});
    let cluster = |name, region| {
        unchanged(
            "aws_emr_cluster.c",
            json!({"security_configuration": name, "region": region}),
        )
    };
    for (user, kinds) in [
        (cluster("a", "r"), &["real", "invalid"][..]),
        (cluster("b", "r"), &["real"]),
        (cluster("a", "elsewhere"), &["real"]),
        (acting(cluster("a", "r"), REPLACE), &["real"]),
    ] {
        let edited = change(
            "aws_emr_security_configuration.it",
            values("[1]"),
            values("[2]"),
        );
        let judged = judge(&plan([edited, user.clone()]));
        assert_eq!(judged.kinds("it"), kinds, "{user}");
    }
}

#[test]
fn an_environment_follows_only_the_version_that_it_names() {
    let template = |latest: Value| json!({"id": "lt-1", "name": "t", "default_version": 1, "latest_version": latest});
    let edited = acting(
        change(
            "aws_launch_template.t",
            template(json!(1)),
            template(json!("$unknown")),
        ),
        UPDATE,
    );
    for (follows, kinds) in [
        (
            json!({"launch_template_id": "lt-1", "version": "$Latest"}),
            &["untracked"][..],
        ),
        (
            json!({"launch_template_name": "t", "version": "$Latest"}),
            &["untracked"],
        ),
        (
            json!({"launch_template_id": "lt-2", "version": "$Latest"}),
            &[],
        ),
        (
            json!({"launch_template_id": "lt-1", "version": "$Default"}),
            &[],
        ),
        (json!({"launch_template_id": "lt-1", "version": "1"}), &[]),
    ] {
        let values = json!({"compute_resources": [{"launch_template": [follows]}]});
        let judged = judge(&plan([
            edited.clone(),
            unchanged(&format!("{ENVIRONMENT}.it"), values),
        ]));
        assert_eq!(judged.kinds("it"), kinds, "{follows}");
    }
}

#[test]
fn undoing_emrs_scaling_comes_with_its_way_out() {
    let reports = judge_recording(super::OLD_REPORTS);
    assert_holds(
        reports.verdict("group_scaled"),
        &["Delete `instance_count`"],
    );
    assert_holds(
        reports.verdict("fleet_scaled"),
        &["ignore_changes = [target_spot_capacity]"],
    );
    let size = |count| json!({"instance_count": count});
    let resized = acting(
        change("aws_emr_instance_group.it", size(9), size(2)),
        UPDATE,
    );
    assert_lacks(verdict_of(resized), "EMR scales");
}

#[test]
fn only_fargate_takes_new_subnets_in_place() {
    for (kind, rides_in_place) in [("FARGATE_SPOT", true), ("EC2", false)] {
        let values = |case, subnet| json!({"type": case, "compute_resources": [{"type": kind, "subnets": [subnet]}]});
        let edited = change(
            &format!("{ENVIRONMENT}.it"),
            values("MANAGED", "s-1"),
            values("managed", "s-2"),
        );
        let plan = plan([forced_by(edited, json!([["type"]]))]).to_string();
        let report = render(&plan, no_source(), tfverdict::Format::Text, false);
        assert_eq!(
            report.contains("applied in place"),
            rides_in_place,
            "{report}"
        );
    }
}

#[test]
fn no_rule_advises_a_partial_apply() {
    for rule in tfverdict::Rule::all() {
        assert_lacks([rule.fix, rule.check, rule.prevention].concat(), "-target");
    }
}
