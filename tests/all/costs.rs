//! What a change is said to cost, and the advice that comes with it.

use crate::common::*;
use serde_json::{Value, json};

const ENVIRONMENT: &str = "aws_batch_compute_environment";
const GROUP: &str = "aws_emr_instance_group";
const FLEET: &str = "aws_emr_instance_fleet";
const SECURITY: &str = "aws_emr_security_configuration";
const QUEUE: &str = "aws_batch_job_queue";

/// The verdict on `common` with each side's own attributes added.
fn verdict(
    type_name: &str,
    actions: &[&str],
    common: &Value,
    before: Value,
    after: Value,
) -> Value {
    let [before, after] = [before, after].map(|own| {
        let entries = [common, &own]
            .into_iter()
            .flat_map(|side| side.as_object().unwrap().clone());
        Value::Object(entries.collect())
    });
    verdict_of(acting(
        change(&format!("{type_name}.it"), before, after),
        actions,
    ))
}

#[test]
fn each_action_says_what_it_costs() {
    let (none, revises) = (json!({}), json!({"deregister_on_new_revision": true}));
    for (type_name, actions, common, edited, cost) in [
        (CLUSTER, UPDATE, &none, "a", "updates the cluster in place."),
        (
            CLUSTER,
            DELETE,
            &none,
            "a",
            "its HDFS and any running steps.",
        ),
        (CLUSTER, REPLACE, &none, "a", "and builds a new one."),
        (
            GROUP,
            UPDATE,
            &none,
            "a",
            "updates the task group in place.",
        ),
        (
            GROUP,
            UPDATE,
            &none,
            "configurations_json",
            "restarts its applications.",
        ),
        (GROUP, DELETE, &none, "a", "stops the tasks on it."),
        (GROUP, REPLACE, &none, "a", "adds a new group."),
        (
            FLEET,
            UPDATE,
            &none,
            "a",
            "resizes the task fleet in place.",
        ),
        (FLEET, DELETE, &none, "a", "stops the tasks on it."),
        (FLEET, REPLACE, &none, "a", "adds a new fleet."),
        (
            SECURITY,
            REPLACE,
            &none,
            "a",
            "refuses while a cluster uses it.",
        ),
        (QUEUE, UPDATE, &none, "a", "updates the queue in place."),
        (QUEUE, REPLACE, &none, "a", "terminates all its jobs."),
        (ENVIRONMENT, UPDATE, &none, "a", "in place."),
        (ENVIRONMENT, REPLACE, &none, "a", "leaves it disabled."),
        (
            ENVIRONMENT,
            CREATE_FIRST,
            &none,
            "a",
            "then deletes the old one",
        ),
        (
            JOB,
            UPDATE,
            &revises,
            "deregister_on_new_revision",
            "registers a new revision",
        ),
        (
            JOB,
            UPDATE,
            &revises,
            "tags",
            "updates the job definition in place.",
        ),
        (
            JOB,
            UPDATE,
            &revises,
            "a",
            "a new revision and deregisters the old one.",
        ),
        (
            JOB,
            UPDATE,
            &json!({"deregister_on_new_revision": false}),
            "a",
            "registers a new revision.",
        ),
        (
            JOB,
            DELETE,
            &revises,
            "a",
            "every active revision of that name.",
        ),
        (JOB, DELETE, &none, "a", "deregisters the revision."),
        (
            JOB,
            REPLACE,
            &revises,
            "a",
            "every active revision of that name, and registers",
        ),
        (
            JOB,
            REPLACE,
            &none,
            "a",
            "a new revision and deregisters the old one.",
        ),
        (TASK, UPDATE, &none, "a", "in place."),
        (TASK, DELETE, &none, "a", "deregisters the revision."),
        (
            TASK,
            DELETE,
            &json!({"skip_destroy": true}),
            "a",
            "leaves it registered.",
        ),
        (TASK, REPLACE, &none, "a", "are deployed again."),
    ] {
        assert_holds(
            &verdict(
                type_name,
                actions,
                common,
                json!({edited: "1"}),
                json!({edited: "2"}),
            )["message"],
            &[cost],
        );
    }
}

#[test]
fn a_compute_environment_is_told_what_happens_to_its_instances() {
    let notes = |actions: &[&str], kind, old_image, new_image: Value, field: &str| {
        let strategy = if actions == UPDATE {
            "BEST_FIT_PROGRESSIVE"
        } else {
            "BEST_FIT"
        };
        let side = |value, image| json!({"compute_resources": [{"type": kind, "allocation_strategy": strategy, field: value, "ec2_configuration": image}]});
        let change = change(
            "aws_batch_compute_environment.it",
            side("a", json!([{"image_type": old_image}])),
            side("b", new_image),
        );
        let notes = verdict_of(acting(
            forced_by(change, json!([["compute_resources", 0, field]])),
            actions,
        ))
        .to_string();
        [
            "swaps the instances",
            "An updatable environment",
            "batch-default-image",
        ]
        .map(|advice| notes.contains(advice))
    };
    let (kept, unset) = (|| json!([{"image_type": "ECS_AL2"}]), || json!("$unknown"));
    assert_eq!(
        notes(UPDATE, "EC2", "ECS_AL2", kept(), "image_id"),
        [true, false, false]
    );
    assert_eq!(
        notes(UPDATE, "EC2", "ECS_AL2", kept(), "max_vcpus"),
        [false; 3]
    );
    assert_eq!(
        notes(UPDATE, "FARGATE", "ECS_AL2", kept(), "image_id"),
        [false; 3]
    );
    assert_eq!(
        notes(REPLACE, "EC2", "ECS_AL2", kept(), "image_id"),
        [false, true, false]
    );
    assert_eq!(
        notes(REPLACE, "EC2", "ECS_AL2", json!([]), "image_id"),
        [false; 3]
    );
    assert_eq!(
        notes(REPLACE, "EC2", "ECS_AL2", unset(), "image_id"),
        [false, true, true]
    );
    assert_eq!(
        notes(REPLACE, "EC2", "ECS_AL2023", unset(), "image_id"),
        [false, true, false]
    );
}

#[test]
fn a_job_is_warned_of_reserved_variables_and_of_losing_its_successor() {
    let notes = |actions, new_name, variable| {
        let after = json!({"name": new_name, "container_properties": {"$json": {"environment": [{"name": variable, "value": "1"}]}}});
        let common =
            json!({"name": "a", "deregister_on_new_revision": true, "container_properties": "{}"});
        verdict(JOB, actions, &common, json!({}), after)["notes"].to_string()
    };
    assert_holds(notes(UPDATE, "a", "AWS_BATCH_X"), &["reserves variables"]);
    assert_eq!(notes(UPDATE, "a", "AWS_REGION"), "[]");
    assert_holds(
        notes(CREATE_FIRST, "a", "X"),
        &["deregistered with the old ones"],
    );
    assert_eq!(notes(CREATE_FIRST, "b", "X"), "[]");
}

#[test]
fn a_cluster_is_told_what_emr_can_do_in_place() {
    let notes =
        |before, after| verdict(CLUSTER, REPLACE, &json!({}), before, after)["notes"].to_string();
    let fleet = |name: &str, number| json!({"core_instance_fleet": [{name: number}]});
    assert_holds(
        notes(
            fleet("target_spot_capacity", 1),
            fleet("target_spot_capacity", 2),
        ),
        &["modify-instance-fleet"],
    );
    assert_eq!(notes(fleet("name", 1), fleet("name", 2)), "[]");
    let (one_step, two_steps) = (
        || json!({"step": [{"name": "a"}]}),
        || json!({"step": [{"name": "a"}, {"name": "b"}]}),
    );
    assert_holds(notes(one_step(), two_steps()), &["A step can be added"]);
    assert_lacks(notes(two_steps(), one_step()), "A step can be added");
}

#[test]
fn a_task_fleet_is_warned_that_its_cluster_can_have_only_one() {
    let notes = |actions, cluster| {
        let after = json!({"cluster_id": cluster, "name": "b"});
        verdict(
            FLEET,
            actions,
            &json!({}),
            json!({"cluster_id": "j-1", "name": "a"}),
            after,
        )["notes"]
            .to_string()
    };
    assert_holds(notes(REPLACE, "j-1"), &["one task fleet"]);
    assert_eq!([notes(REPLACE, "j-2"), notes(UPDATE, "j-1")], ["[]", "[]"]);
}

#[test]
fn a_tracked_task_is_warned_of_rolling_an_image_back() {
    let warns = |tracks, applied_revision, field: &str| {
        let task = |value, revision| json!({"track_latest": tracks, "revision": revision, "container_definitions": {"$json": [{"name": "a", field: value}]}});
        let address = "aws_ecs_task_definition.it";
        let mut plan = plan([change(address, task("new", 2), task("old", 2))]);
        plan["resource_drift"] = json!([acting(
            change(address, task("old", applied_revision), task("new", 2)),
            UPDATE
        )]);
        judge(&plan).verdict("it")["notes"]
            .to_string()
            .contains("rolls its image back")
    };
    assert!(warns(true, 1, "image"));
    assert!(!warns(false, 1, "image") && !warns(true, 2, "image") && !warns(true, 1, "user"));
}
