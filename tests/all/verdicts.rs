//! How differences become a verdict, and what the verdict then says.

use crate::common::*;
use crate::rules::At;
use serde_json::{Value, json};

const IT: &str = "aws_emr_cluster.it";

/// A cluster that key case alone forces out, with these other values.
fn needless(mut before: Value, mut after: Value) -> Value {
    before["configurations_json"] = json!({"$json": [{"Classification": "a"}]});
    after["configurations_json"] = json!({"$json": [{"classification": "a"}]});
    forced_by(change(IT, before, after), json!([["configurations_json"]]))
}

/// The paths and kinds of the differences that do not force the replacement.
fn riders(verdict: &Value) -> Vec<String> {
    let riders = list(&verdict["differences"])
        .iter()
        .filter(|difference| difference["forces_replacement"] == false);
    riders
        .map(|rider| {
            format!(
                "{} {} {}",
                text(&rider["path"]),
                text(&rider["kind"]),
                rider["applies_without_replacement"]
            )
        })
        .collect()
}

#[test]
fn a_forcing_path_without_a_visible_difference_is_unknown() {
    let values = || {
        needless(
            json!({"name": "a", "log_uri": ""}),
            json!({"name": "a", "log_uri": null}),
        )
    };
    for paths in [
        json!([]),
        json!([["name"]]),
        json!([["configurations_json"], ["name"]]),
        json!([["configurations_json"], ["log_uri"]]),
    ] {
        let verdict = verdict_of(forced_by(values(), paths.clone()));
        assert_eq!(verdict["kind"], "unknown", "{paths}");
        assert_holds(&verdict["rules"], &["cause-not-visible"]);
        assert_lacks(&verdict["fix"], "ignore_changes");
    }
    assert_eq!(
        verdict_of(forced_by(
            values(),
            json!([["configurations_json"], ["id"]])
        ))["kind"],
        "spurious"
    );
    let real = verdict_of(forced_by(
        change(IT, json!({"name": "a"}), json!({"name": "b"})),
        json!([["name"], ["log_uri"]]),
    ));
    assert_eq!(list(&real["differences"]).len(), 1);
}

#[test]
fn a_sanitised_value_equals_nothing() {
    let secret = || json!({"additional_info": "REDACTED_SENSITIVE", "name": "a"});
    let judged = judge(&plan([
        change("aws_emr_cluster.old", secret(), Value::Null),
        change(IT, Value::Null, secret()),
    ]));
    assert_eq!(judged.kinds("old"), ["unknown"]);
}

#[test]
fn the_action_reason_comes_first() {
    for (reason, kind) in [
        ("replace_because_cannot_update", "spurious"),
        ("replace_by_request", "real"),
        ("replace_by_moonlight", "unknown"),
    ] {
        let mut change = needless(json!({}), json!({}));
        change["action_reason"] = json!(reason);
        assert_eq!(verdict_of(change)["kind"], kind);
    }
}

#[test]
fn an_update_with_only_noise_has_no_finding() {
    let update = |after| {
        judge(&plan([acting(
            change(
                "aws_batch_job_definition.it",
                json!({"arn": "a", "tags": {}}),
                after,
            ),
            &["update"],
        )]))
    };
    assert!(
        update(json!({"arn": "$unknown", "tags": null}))
            .findings()
            .is_empty()
    );
    assert_holds(
        &update(json!({"arn": "a", "tags": {"a": ""}})).verdict("it")["message"],
        &["in place"],
    );
}

#[test]
fn an_unknown_in_an_update_is_never_noise() {
    let template =
        |version| json!({"compute_resources": [{"launch_template": [{"version": version}]}]});
    let update = acting(
        change(
            "aws_batch_compute_environment.it",
            template("3"),
            template("$unknown"),
        ),
        &["update"],
    );
    assert_eq!(verdict_of(update)["kind"], "unknown");
    for (before, after) in [
        (
            json!({"step": [{"name": "a"}]}),
            json!({"step": "$unknown"}),
        ),
        (
            json!({"core_instance_group": [{"ebs_config": []}]}),
            json!({"core_instance_group": [{"ebs_config": "$unknown"}]}),
        ),
    ] {
        assert_eq!(
            verdict_of(acting(change(IT, before, after), &["update"]))["rules"],
            json!(["known-after-apply"])
        );
    }
}

#[test]
fn what_rides_along_says_whether_it_needs_the_replacement() {
    let group = |count, name| json!({"tags": {"a": name}, "tags_all": {"a": name, "default": name}, "core_instance_group": [{"instance_count": count, "name": name}]});
    let verdict = verdict_of(needless(group(1, "a"), group(2, "b")));
    assert_eq!(verdict["kind"], "spurious");
    let due = [
        "core_instance_group.instance_count real true",
        "tags.a real true",
        "tags_all.default real true",
        "core_instance_group.name real false",
    ];
    assert_eq!(riders(&verdict), due);
}

#[test]
fn a_chosen_value_that_turns_unknown_is_not_noise() {
    let volumes = |instance_type, count, size, kind| json!([{"instance_type": instance_type, "ebs_config": [{"size": size, "type": kind, "volumes_per_instance": count}]}]);
    let unset = |instance_type| json!([{"instance_type": instance_type, "ebs_config": "$unknown"}]);
    let unknown = || json!("$unknown");
    for (name, before, after, is_shown) in [
        (
            "master_instance_group",
            volumes("m5.4xlarge", 4, 64, "gp3"),
            unset("m5.4xlarge"),
            false,
        ),
        (
            "master_instance_group",
            volumes("m5.4xlarge", 2, 64, "gp2"),
            unset("m5.4xlarge"),
            true,
        ),
        (
            "master_instance_group",
            volumes("m5.4xlarge", 4, 64, "st1"),
            unset("m5.4xlarge"),
            true,
        ),
        (
            "master_instance_group",
            volumes("m5.48xlarge", 4, 768, "gp2"),
            unset("m5.48xlarge"),
            true,
        ),
        (
            "core_instance_group",
            volumes("m5.xlarge", 2, 32, "gp2"),
            unknown(),
            true,
        ),
        ("core_instance_group", json!([]), unknown(), false),
        ("step", json!([{"name": "a"}]), unknown(), true),
        ("termination_protection", json!(true), unknown(), true),
        (
            "keep_job_flow_alive_when_no_steps",
            json!(false),
            unknown(),
            true,
        ),
        (
            "keep_job_flow_alive_when_no_steps",
            json!(true),
            unknown(),
            false,
        ),
        (
            "ec2_attributes",
            json!([{"subnet_id": "a", "subnet_ids": ["a"]}]),
            json!([{"subnet_id": "$unknown", "subnet_ids": "$unknown"}]),
            true,
        ),
        (
            "ec2_attributes",
            json!([{"subnet_id": "a", "subnet_ids": ["a"]}]),
            json!([{"subnet_id": "$unknown", "subnet_ids": ["a"]}]),
            false,
        ),
    ] {
        let riders = riders(&verdict_of(needless(
            json!({name: before}),
            json!({name: after}),
        )));
        assert_eq!(
            riders
                .iter()
                .filter(|rider| rider.ends_with("unknown false"))
                .count(),
            usize::from(is_shown),
            "{before}: {riders:?}"
        );
    }
    for (release, shown) in [("emr-5.21.0", 0), ("emr-5.22.0", 1)] {
        let on = |group| json!({"release_label": release, "master_instance_group": group});
        let change = needless(
            on(volumes("m5.4xlarge", 1, 32, "gp2")),
            on(unset("m5.4xlarge")),
        );
        assert_eq!(riders(&verdict_of(change)).len(), shown, "{release}");
    }
}

#[test]
fn what_batch_fills_in_is_noise_unless_it_was_chosen() {
    let policy = |minutes| json!({"update_policy": [{"job_execution_timeout_minutes": minutes}]});
    let image =
        |kind| json!({"compute_resources": [{"ec2_configuration": [{"image_type": kind}]}]});
    let (no_policy, no_image) = (
        json!({"update_policy": "$unknown"}),
        json!({"compute_resources": [{"ec2_configuration": "$unknown"}]}),
    );
    for (mut before, after, shown) in [
        (policy(30), &no_policy, 0),
        (policy(90), &no_policy, 1),
        (image("ECS_AL2023"), &no_image, 0),
        (image("ECS_AL2"), &no_image, 1),
        (image("ECS_AL2_NVIDIA"), &no_image, 1),
        (
            json!({"service_role": "arn:aws:iam::1:role/aws-service-role/batch.amazonaws.com/a"}),
            &json!({"service_role": "$unknown"}),
            0,
        ),
        (
            json!({"service_role": "arn:aws:iam::1:role/own"}),
            &json!({"service_role": "$unknown"}),
            1,
        ),
    ] {
        before["type"] = json!("MANAGED");
        let change = forced_by(
            change(
                "aws_batch_compute_environment.it",
                before.clone(),
                after.clone(),
            ),
            json!([["type"]]),
        );
        assert_eq!(riders(&verdict_of(change)).len(), shown, "{before}");
    }
}

#[test]
fn a_default_that_turns_unknown_is_noise_and_a_choice_is_not() {
    let docker = r#"{"volume": [{"name": "a", "docker_volume_configuration": [{@}]}]}"#;
    for (at, name, default, chosen) in [
        (At(TASK, "{@}"), "network_mode", r#""bridge""#, r#""host""#),
        (At(TASK, docker), "driver", r#""local""#, r#""rexray""#),
        (At(TASK, docker), "scope", r#""task""#, r#""shared""#),
        (
            At("aws_emr_instance_group", "{@}"),
            "instance_count",
            "1",
            "8",
        ),
    ] {
        let shown = |value: &str| {
            let mut change = at.change(
                &format!(r#""{name}": {value}"#),
                &format!(r#""{name}": "$unknown""#),
            );
            change["change"]["before"]["region"] = json!("a");
            riders(&verdict_of(forced_by(change, json!([["region"]])))).len()
        };
        assert_eq!((shown(default), shown(chosen)), (0, 1), "{name}");
    }
}

#[test]
fn only_the_service_linked_role_may_be_left_out() {
    let (linked, own) = (
        "arn:aws:iam::1:role/aws-service-role/batch.amazonaws.com/a",
        "arn:aws:iam::1:role/own",
    );
    for (before, after, kinds) in [
        (linked, "", &[][..]),
        (linked, own, &["real"]),
        (own, "", &["real"]),
    ] {
        let change = change(
            "aws_batch_compute_environment.it",
            json!({"service_role": before}),
            json!({"service_role": after}),
        );
        assert_eq!(
            judge(&plan([acting(change, &["update"])])).kinds("it"),
            kinds,
            "{before} to {after}"
        );
    }
}

#[test]
fn verbose_changes_no_verdict() {
    let values = |log_uri| json!({"arn": "a", "log_uri": log_uri});
    let noise_only = plan([
        acting(
            change(
                "aws_emr_cluster.updated",
                values(json!("")),
                values(Value::Null),
            ),
            &["update"],
        ),
        change(
            "aws_emr_cluster.replaced",
            values(json!("")),
            values(Value::Null),
        ),
    ]);
    for plan in [noise_only.to_string(), plan_text(EMR), plan_text(BATCH)] {
        let outline = |verbose| {
            let fields = |finding: &Value| {
                ["address", "kind", "rules", "fingerprint", "fix"].map(|name| finding[name].clone())
            };
            judge_with(&plan, no_source(), verbose)
                .findings()
                .iter()
                .map(fields)
                .collect::<Vec<_>>()
        };
        assert_eq!(outline(true), outline(false));
    }
}

#[test]
fn the_provider_version_comes_from_the_constraint_or_the_attributes() {
    let fleet = |strategy, region: bool| {
        let mut values = json!({"launch_specifications": [{"spot_specification": [{"allocation_strategy": strategy}]}]});
        values
            .as_object_mut()
            .unwrap()
            .extend(region.then(|| ("region".to_owned(), json!("a"))));
        values
    };
    for (constraint, region, kinds) in [
        (">= 5.36", false, vec!["real"]),
        ("~> 5.0", false, vec!["unknown"]),
        (">= 4", true, vec!["real"]),
        ("< 5.36", false, vec!["unknown"]),
    ] {
        let mut plan = plan([change(
            "aws_emr_instance_fleet.it",
            fleet("capacity-optimized", region),
            fleet("lowest-price", region),
        )]);
        plan["configuration"] = json!({"provider_config": {"aws": {"name": "aws", "version_constraint": constraint}, "random": {"name": "random", "version_constraint": "> 9"}}});
        assert_eq!(judge(&plan).kinds("it"), kinds, "{constraint}");
    }
}

#[test]
fn a_host_port_is_real_when_the_network_mode_changes() {
    let task = |mode, port: Value| json!({"network_mode": mode, "container_definitions": {"$json": [{"portMappings": [{"containerPort": 80, "hostPort": port}]}]}});
    let kind = |mode, paths| {
        let change = change(
            "aws_ecs_task_definition.it",
            task("awsvpc", json!(80)),
            task(mode, Value::Null),
        );
        verdict_of(forced_by(change, paths))["kind"].clone()
    };
    assert_eq!(
        kind("$unknown", json!([["container_definitions"]])),
        "spurious"
    );
    assert_eq!(
        kind(
            "$unknown",
            json!([["container_definitions"], ["network_mode"]])
        ),
        "real"
    );
    assert_eq!(kind("bridge", json!([["container_definitions"]])), "real");
}

#[test]
fn a_changed_port_is_one_line() {
    let task = |port| json!({"container_definitions": {"$json": [{"name": "a", "portMappings": [{"containerPort": port, "name": "web"}]}]}});
    let verdict = verdict_of(change("aws_ecs_task_definition.it", task(80), task(81)));
    assert_eq!(
        verdict["differences"],
        json!([{"path": "container_definitions[a].portMappings[81].containerPort", "kind": "real", "rule": null, "forces_replacement": true, "before": 80, "after": 81}])
    );
}

#[test]
fn only_destroying_what_runs_work_is_a_teardown() {
    for (type_name, actions, is_teardown) in [
        (CLUSTER, vec!["delete", "create"], true),
        (CLUSTER, vec!["create", "delete"], true),
        (CLUSTER, vec!["create", "forget"], false),
        (CLUSTER, vec!["forget", "create"], false),
        (CLUSTER, vec!["update"], false),
        ("aws_emr_instance_group", vec!["delete"], true),
        ("aws_emr_instance_fleet", vec!["delete"], true),
        ("aws_batch_job_queue", vec!["create", "delete"], true),
        (
            "aws_batch_compute_environment",
            vec!["delete", "create"],
            true,
        ),
        (
            "aws_batch_compute_environment",
            vec!["create", "delete"],
            false,
        ),
        ("aws_emr_security_configuration", vec!["delete"], false),
        (JOB, vec!["delete", "create"], false),
        (TASK, vec!["delete"], false),
    ] {
        let verdict = verdict_of(acting(
            change(
                &format!("{type_name}.it"),
                json!({"name": "a"}),
                json!({"name": "b"}),
            ),
            &actions,
        ));
        assert_eq!(
            (&verdict["teardown"], &verdict["fails_gate"]),
            (&json!(is_teardown), &json!(is_teardown)),
            "{type_name} {actions:?}"
        );
    }
    let edges = judge_recording(EDGES);
    assert!(edges.of("forgotten").is_empty());
    for name in ["deposed", "requested", "follows_request", "queue_follows"] {
        assert_eq!(edges.verdict(name)["fails_gate"], false, "{name}");
    }
}

#[test]
fn a_data_source_of_a_type_with_rules_is_not_judged() {
    let mut read = acting(
        change(
            "data.aws_batch_job_definition.it",
            json!({"name": "a"}),
            json!({"name": "b"}),
        ),
        &["update"],
    );
    read["mode"] = json!("data");
    assert!(judge(&plan([read])).findings().is_empty());
}

#[test]
fn an_avoidable_replacement_names_the_condition_that_failed() {
    let notes = |role, strategy, field: &str| {
        let values = |value| json!({"service_role": role, "compute_resources": [{"allocation_strategy": strategy, field: value}]});
        verdict_of(change(
            "aws_batch_compute_environment.it",
            values("a"),
            values("b"),
        ))["notes"]
            .to_string()
    };
    assert_holds(
        notes(
            "arn:aws:iam::1:role/own",
            "BEST_FIT_PROGRESSIVE",
            "image_id",
        ),
        &["service_role"],
    );
    assert_lacks(
        notes(
            "arn:aws:iam::1:role/own",
            "BEST_FIT_PROGRESSIVE",
            "image_id",
        ),
        "allocation_strategy",
    );
    assert_holds(notes("", "BEST_FIT", "image_id"), &["allocation_strategy"]);
    assert_lacks(notes("", "BEST_FIT", "image_id"), "service_role");
    assert_eq!(notes("", "BEST_FIT", "placement_group"), "[]");
}

#[test]
fn an_unknown_says_which_way_it_leans_and_how_to_check() {
    let emr = judge_recording(EMR);
    for name in ["cfg_masked_password", "cfg_imported", "os_label_unset"] {
        let labels: Vec<_> = list(&emr.verdict(name)["notes"])
            .iter()
            .map(|note| text(&note["label"]))
            .collect();
        assert_eq!(labels, ["why", "leans", "check"], "{name}");
    }
}

#[test]
fn a_value_that_the_state_does_hold_is_compared() {
    let fleet = At(
        "aws_emr_instance_fleet",
        r#"{"instance_type_configs": [{"instance_type": "a.large", "configurations": @}]}"#,
    );
    let imported = At(
        CLUSTER,
        r#"{"keep_job_flow_alive_when_no_steps": null, "additional_info": @}"#,
    );
    for (at, before, after, rules) in [
        (
            fleet,
            r#"[{"classification": "a"}]"#,
            r#"[{"classification": "b"}]"#,
            json!([]),
        ),
        (fleet, r#"[{"classification": "a"}]"#, "[]", json!([])),
        (imported, r#""[1]""#, "null", json!([])),
        (
            imported,
            "null",
            r#""$unknown""#,
            json!(["known-after-apply"]),
        ),
    ] {
        assert_eq!(
            verdict_of(at.change(before, after))["rules"],
            rules,
            "{before} to {after}"
        );
    }
}

#[test]
fn two_fleet_entries_with_one_identity_are_flagged() {
    let kinds = |weight| {
        let entry = |weight| json!({"instance_type": {"constant_value": "a.large"}, "weighted_capacity": {"constant_value": weight}});
        let mut plan = plan([change(
            "aws_emr_instance_fleet.it",
            Value::Null,
            json!({"instance_type_configs": [{"instance_type": "a.large"}]}),
        )]);
        plan["configuration"] = json!({"root_module": {"resources": [{"address": "aws_emr_instance_fleet.it", "expressions": {"instance_type_configs": [entry(1), entry(weight)]}}]}});
        judge(&plan)
            .findings()
            .iter()
            .map(|finding| finding["rules"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds(1), [json!(["emr-fleet-entry-repeated"])]);
    assert!(kinds(2).is_empty());
}

#[test]
fn a_live_fleet_is_flagged_only_where_it_differs_from_what_is_written() {
    let kinds = |written: Value, live: Value| {
        let constants: serde_json::Map<_, _> = written
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| (key.clone(), json!({"constant_value": value})))
            .collect();
        let values =
            json!({"instance_type_configs": [{"instance_type": "m5.xlarge", "ebs_config": live}]});
        let mut plan = plan([acting(
            change("aws_emr_instance_fleet.it", values.clone(), values),
            &["no-op"],
        )]);
        let entry =
            json!({"instance_type": {"references": ["var.type"]}, "ebs_config": [constants]});
        plan["configuration"] = json!({"root_module": {"resources": [{"address": "aws_emr_instance_fleet.it", "expressions": {"instance_type_configs": [entry]}}]}});
        judge(&plan).findings().len()
    };
    let live =
        |count| json!([{"size": 64, "type": "gp2", "iops": 0, "volumes_per_instance": count}]);
    assert_eq!(
        kinds(json!({"size": "64", "type": "gp2", "iops": null}), live(1)),
        0
    );
    assert_eq!(
        kinds(json!({"size": 64, "volumes_per_instance": 2}), live(2)),
        0
    );
    assert_eq!(kinds(json!({"size": 64, "type": "gp3"}), live(1)), 1);
    assert_eq!(kinds(json!({"size": 64}), live(2)), 1);
    assert_eq!(kinds(json!({"size": 64}), json!([])), 1);
}

#[test]
fn a_perpetual_spelling_under_ignore_changes_is_not_flagged_even_without_source() {
    assert_eq!(judge(&plan_of(SHAPES)).kinds("ignoring"), ["real"]);
    assert_eq!(
        judge(&plan_of(EMR)).kinds("cfg_value_changed"),
        ["real", "perpetual"]
    );
    assert_eq!(judge(&plan_of(EMR)).kinds("os_label_unset"), ["unknown"]);
}

#[test]
fn noise_inside_a_block_without_rules_is_noise() {
    let block = |text: Value| json!({"new_block": [{"a": text}]});
    assert_eq!(
        riders(&verdict_of(needless(block(json!("")), block(Value::Null)))),
        [""; 0]
    );
    assert_eq!(
        riders(&verdict_of(needless(block(json!("a")), block(Value::Null)))),
        ["new_block[0].a real false"]
    );
}

#[test]
fn a_short_list_of_arguments_is_shown_whole_when_it_is_shuffled() {
    let paths = |before: &[i32], after: &[i32]| {
        let job = |command| json!({"container_properties": {"$json": {"command": command}}});
        let verdict = verdict_of(change(
            "aws_batch_job_definition.it",
            job(before),
            job(after),
        ));
        list(&verdict["differences"])
            .iter()
            .map(|shown| text(&shown["path"]).replace("container_properties.", ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(paths(&[1, 2], &[2, 1]), ["command"]);
    assert_eq!(paths(&[], &[1, 2]), ["command"]);
    assert_eq!(paths(&[1, 2], &[1, 3]), ["command[1]"]);
    assert_eq!(
        paths(&[1, 2, 3, 4, 5, 6, 7, 8, 9], &[2, 3, 4, 5, 6, 7, 8, 1, 9]),
        ["command[0]", "command[7]"]
    );
}

#[test]
fn flags_on_what_is_sent_wait_until_it_is_sent() {
    let group = |count, value: Value| json!({"instance_count": count, "configurations_json": {"$json": [{"Properties": {"k": value}}]}});
    let kinds = |after| {
        let update = acting(
            change("aws_emr_instance_group.it", group(1, json!(1)), after),
            &["update"],
        );
        judge(&plan([update])).kinds("it").join(" ")
    };
    assert_eq!(kinds(group(2, json!(1))), "real");
    assert_eq!(kinds(group(1, json!(2))), "real invalid");
}

#[test]
fn an_unknown_verdict_does_not_swallow_a_perpetual_flag_that_it_does_not_explain() {
    let values = |role| json!({"service_role": role, "release_label": "emr-7.1.0", "os_release_label": null});
    assert_eq!(
        judge(&plan([change(
            IT,
            values("a"),
            values("arn:aws:iam::1:role/a")
        )]))
        .kinds("it"),
        ["unknown", "perpetual"]
    );
    let values = |name| json!({"name": name, "ebs_root_volume_size": if name == "a" { 15 } else { 0 }, "log_uri": "s3://a"});
    assert_eq!(
        judge(&plan([change(IT, values("a"), values("b"))])).kinds("it"),
        ["real", "perpetual"]
    );
}

#[test]
fn a_change_without_its_old_values_is_an_error() {
    for actions in [&["update"][..], &["delete"], &["delete", "create"]] {
        let judged = judge(&plan([acting(change(IT, Value::Null, json!({})), actions)]));
        assert_holds(&judged.0["errors"], &["lacks its `before` or `after`"]);
    }
}

#[test]
fn a_dropped_key_is_named_once_with_the_key_that_was_meant() {
    let flag = judge_recording(BATCH).flag("misspelt_key_new").clone();
    assert_eq!(
        flag["message"],
        "`container_properties.enviroment` is never sent to AWS. The key that was meant is `environment`."
    );
    assert_eq!(list(&flag["differences"]).len(), 1);
}
