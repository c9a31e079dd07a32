//! What is written, against what is sent or held. A wrong match would be a false flag.

use crate::common::*;
use serde_json::{Value, json};

const FLEET: &str = "aws_emr_instance_fleet.it";

/// An unchanged fleet that has EMR's default volumes.
fn live(address: &str, root_module: Value) -> Value {
    let volumes = json!([{"size": 32, "type": "gp2", "volumes_per_instance": 2}]);
    let values = json!({"name": "a", "instance_type_configs": [{"instance_type": "m5.xlarge", "ebs_config": volumes}]});
    let mut plan = plan([acting(change(address, values.clone(), values), &["no-op"])]);
    plan["configuration"] = json!({"root_module": root_module});
    plan
}

fn block(instance_type: &str, sizes: &[u32]) -> Value {
    let volumes: Vec<_> = sizes
        .iter()
        .map(|size| json!({"size": {"constant_value": size}, "type": {"constant_value": "gp2"}}))
        .collect();
    let entry = json!({"instance_type": {"constant_value": instance_type}, "ebs_config": volumes});
    json!({"address": FLEET, "expressions": {"instance_type_configs": [entry]}})
}

#[test]
fn volumes_written_for_another_instance_type_are_not_this_ones() {
    for (instance_type, kinds) in [("m5.xlarge", &["dropped"][..]), ("r5.xlarge", &[])] {
        let plan = live(
            FLEET,
            json!({"resources": [block(instance_type, &[64, 128])]}),
        );
        assert_eq!(judge(&plan).kinds("it"), kinds, "{instance_type}");
    }
}

#[test]
fn a_modules_argument_counts_only_for_the_fleet_that_it_feeds() {
    let (dynamic, written_out) = (
        json!({"address": FLEET, "expressions": {}}),
        block("m5.xlarge", &[]),
    );
    for (name, block, kinds) in [
        ("a", &dynamic, &["dropped"][..]),
        ("b", &dynamic, &[]),
        ("a", &written_out, &[]),
    ] {
        let entry =
            json!({"instance_type": "m5.xlarge", "ebs_config": [{"size": 64}, {"size": 128}]});
        let arguments = json!({"task_instance_fleet": {"constant_value": {"name": name, "instance_type_configs": [entry]}}});
        let call =
            json!({"source": "./m", "expressions": arguments, "module": {"resources": [block]}});
        let plan = live(
            &format!("module.m.{FLEET}"),
            json!({"module_calls": {"m": call}}),
        );
        assert_eq!(judge(&plan).kinds("it"), kinds, "{name} in {block}");
    }
}

#[test]
fn a_dynamic_block_counts_beside_a_static_one() {
    let workspace = Workspace::new();
    workspace
        .write(
            "plan.json",
            live(FLEET, json!({"resources": [block("m5.xlarge", &[64])]})).to_string(),
        )
        .write(
            "main.tf",
            r#"resource "aws_emr_instance_fleet" "it" {
  instance_type_configs {
    instance_type = "m5.xlarge"
    ebs_config {
      size = 64
      type = "gp2"
    }
    dynamic "ebs_config" {
      for_each = [128]
      content {
        size = ebs_config.value
        type = "gp2"
      }
    }
  }
}
"#,
        );
    assert_holds(
        &workspace.run("--format json plan.json").json().flag("it")["message"],
        &["2 `ebs_config` blocks", "neither"],
    );
}

#[test]
fn an_argument_is_known_by_what_it_holds_and_not_by_its_name() {
    let fleet = |instance_type| {
        let entry =
            json!({"instance_type": instance_type, "ebs_config": [{"size": 64}, {"size": 128}]});
        json!({"constant_value": {"instance_type_configs": [entry]}})
    };
    for (arguments, kinds) in [
        (json!({"workers": fleet("m5.xlarge")}), &["dropped"][..]),
        (
            json!({"workers": fleet("m5.xlarge"), "others": fleet("r5.xlarge")}),
            &["dropped"],
        ),
        (json!({"workers": fleet("r5.xlarge")}), &[]),
        (json!({"core_nodes": fleet("m5.xlarge")}), &[]),
        (
            json!({"workers": fleet("m5.xlarge"), "others": fleet("m5.xlarge")}),
            &[],
        ),
    ] {
        let module = json!({"resources": [{"address": FLEET, "expressions": {}}]});
        let call = json!({"source": "./m", "expressions": arguments, "module": module});
        let plan = live(
            &format!("module.m.{FLEET}"),
            json!({"module_calls": {"m": call}}),
        );
        assert_eq!(judge(&plan).kinds("it"), kinds, "{arguments}");
    }
}

#[test]
fn a_dynamic_block_that_cannot_be_evaluated_hides_no_static_ones() {
    let workspace = Workspace::new();
    let plan = live(
        FLEET,
        json!({"resources": [block("m5.xlarge", &[64, 128])]}),
    );
    let volume = |size| format!("ebs_config {{\n size = {size}\n type = \"gp2\"\n}}\n");
    let more =
        "dynamic \"ebs_config\" {\n for_each = provider::a::b()\n content {\n size = 1\n}\n}\n";
    let blocks = [volume(64), volume(128), more.to_owned()].concat();
    let source = format!(
        "resource \"aws_emr_instance_fleet\" \"it\" {{\n instance_type_configs {{\n instance_type = \"m5.xlarge\"\n{blocks}}}\n}}\n"
    );
    workspace
        .write("plan.json", plan.to_string())
        .write("main.tf", source);
    assert_eq!(
        workspace.run("--format json plan.json").json().kinds("it"),
        ["dropped"]
    );
}

#[test]
fn a_fleets_configurations_are_compared_while_the_state_has_them() {
    let configurations = |value| json!([{"classification": "a", "properties": {"k": value}}]);
    for (applied, kinds) in [
        (configurations("1"), &["dropped"][..]),
        (configurations("2"), &[]),
        (json!([]), &[]),
    ] {
        let mut block = block("m5.xlarge", &[]);
        block["expressions"]["instance_type_configs"][0]["configurations"] = json!([{"classification": {"constant_value": "a"}, "properties": {"constant_value": {"k": 2}}}]);
        let mut plan = live(FLEET, json!({"resources": [block]}));
        let mut drift = acting(plan["resource_changes"][0].clone(), UPDATE);
        drift["change"]["before"]["instance_type_configs"][0]["configurations"] = applied.clone();
        plan["resource_drift"] = json!([drift]);
        assert_eq!(judge(&plan).kinds("it"), kinds, "{applied}");
    }
}

/// The findings on a task definition whose one container is written with `more` keys, which the plan lacks.
fn task_with(more: &str, actions: &[&str], constraint: &str, lifecycle: &str) -> Vec<String> {
    let values = json!({"container_definitions": {"$json": [{"name": "a"}]}});
    let before = if actions == CREATE {
        Value::Null
    } else {
        values.clone()
    };
    let mut plan = plan([acting(
        change("aws_ecs_task_definition.it", before, values),
        actions,
    )]);
    let block = json!({"address": "aws_ecs_task_definition.it", "expressions": {"container_definitions": {}}});
    plan["configuration"] = json!({
        "provider_config": {"aws": {"name": "aws", "version_constraint": constraint}},
        "root_module": {"resources": [block]},
    });
    let source = format!(
        "resource \"aws_ecs_task_definition\" \"it\" {{\n container_definitions = jsonencode([{{ name = \"a\", {more} }}])\n {lifecycle}\n}}\n"
    );
    let workspace = Workspace::new();
    workspace
        .write("plan.json", plan.to_string())
        .write("main.tf", source);
    let judged = workspace.run("--format json plan.json").json();
    let rules = judged
        .findings()
        .iter()
        .flat_map(|finding| list(&finding["rules"]));
    rules.map(|rule| text(rule).to_owned()).collect()
}

#[test]
fn a_key_is_dropped_if_the_providers_version_or_the_plan_shows_it() {
    const NO_OP: &[&str] = &["no-op"];
    const IGNORED: &str = "lifecycle { ignore_changes = [container_definitions] }";
    let (restart, novel) = ("restartPolicy = { enabled = true }", "quantumMode = \"on\"");
    for (more, actions, constraint, lifecycle, rules) in [
        (restart, CREATE, "", "", &["json-key-too-new"][..]),
        (restart, NO_OP, "", "", &["json-key-too-new"]),
        (restart, NO_OP, "< 5.63", IGNORED, &["json-key-too-new"]),
        (restart, NO_OP, "", IGNORED, &[]),
        // This provider has the key, so the source is not the one that was planned.
        (restart, NO_OP, ">= 5.63", "", &[]),
        (
            "versionConsistency = \"enabled\"",
            CREATE,
            "< 5.63",
            "",
            &[],
        ),
        (novel, CREATE, "", "", &["json-key-dropped"]),
        (novel, NO_OP, "< 6.62", IGNORED, &["json-key-dropped"]),
        (novel, NO_OP, "", IGNORED, &[]),
    ] {
        let found = task_with(more, actions, constraint, lifecycle);
        assert_eq!(found, rules, "{more} {actions:?} {constraint} {lifecycle}");
    }
}

#[test]
fn a_deleted_argument_or_an_overlooked_edit_is_no_fault_if_it_is_ignored() {
    let workspace = Workspace::with("unsent-aws5.28.0-tf1.5.7");
    let names = [
        "network_mode_deleted",
        "docker_label_edited_old",
        "version_unpinned",
    ];
    let kinds = || {
        names.map(|name| {
            workspace
                .run("--format json plan.json")
                .json()
                .kinds(name)
                .concat()
        })
    };
    assert_eq!(kinds(), ["dropped"; 3]);
    for name in names {
        let head = format!("\"{name}\" {{\n");
        workspace.edit(
            "main.tf",
            &head,
            &format!("{head}lifecycle {{ ignore_changes = all }}\n"),
        );
    }
    assert_eq!(kinds(), [""; 3]);
}

#[test]
fn a_module_loses_a_volume_only_through_a_slip_in_how_it_is_written() {
    const GROUP: &str = "aws_emr_instance_group.it";
    let planned = json!({"instance_type": "m5.xlarge", "ebs_config": [{"size": 48, "type": "gp3", "volumes_per_instance": 2}]});
    for (key, blocks, kinds) in [
        ("ebs_config", json!({"size": 400}), &["dropped"][..]),
        ("ebs_config", json!({"size": 48}), &[]),
        ("ebs_configs", json!([{"size": 400}]), &["dropped"]),
        ("ebs_configs", json!([{"size": 48}]), &[]),
        (
            "ebs_config",
            json!([{"size": 48, "volume_per_instance": 3}]),
            &["dropped"],
        ),
        (
            "ebs_config",
            json!([{"size": 48, "volume_per_instance": 2}]),
            &[],
        ),
        (
            "ebs_config",
            json!([{"size": 48, "throughput": 500}]),
            &["dropped"],
        ),
        (
            "ebs_config",
            json!([{"size": 48, "throughput": 500, "enabled": false}]),
            &[],
        ),
        ("ebs_config", json!([{"size": 400}]), &[]),
    ] {
        let arguments =
            json!({"workers": {"constant_value": {"instance_type": "m5.xlarge", key: blocks}}});
        let module = json!({"resources": [{"address": GROUP, "expressions": {}}]});
        let mut plan = plan([change(
            &format!("module.m.{GROUP}"),
            Value::Null,
            planned.clone(),
        )]);
        let call = json!({"source": "./m", "expressions": arguments, "module": module});
        plan["configuration"] = json!({"root_module": {"module_calls": {"m": call}}});
        assert_eq!(judge(&plan).kinds("it"), kinds, "{arguments}");
    }
}

#[test]
fn a_key_is_renamed_only_if_what_it_holds_is_then_right() {
    let fix = |container: Value| {
        let after = json!({"container_definitions": {"$json": [container]}});
        judge(&plan([change(
            "aws_ecs_task_definition.it",
            Value::Null,
            after,
        )]))
        .flag("it")["fix"]
            .clone()
    };
    assert_holds(
        fix(json!({"log_configuration": {"logDriver": "awslogs"}, "name": "a", "image": "a"})),
        &["+ logConfiguration"],
    );
    assert_lacks(
        fix(json!({"log_configuration": {"log_driver": "awslogs"}, "name": "a", "image": "a"})),
        "+ logConfiguration",
    );
    assert_lacks(fix(json!({"cpus": 2, "name": "a", "image": "a"})), "+ cpu");
}

#[test]
fn one_of_two_spellings_with_different_values_is_dropped() {
    for (second, kinds) in [
        (json!("b"), &["dropped"][..]),
        (json!("a"), &[]),
        (json!(null), &[]),
    ] {
        let document = json!({"$json": {"Image": "a", "image": second}});
        let after = json!({"name": "a", "type": "container", "container_properties": document});
        let created = acting(change(&format!("{JOB}.it"), Value::Null, after), CREATE);
        assert_eq!(judge(&plan([created])).kinds("it"), kinds, "{second}");
    }
}

#[test]
fn a_document_that_cannot_be_evaluated_is_said_to_be_unchecked() {
    let document = r#"jsonencode({ image = timestamp(), enviroment = [] })"#;
    let (unchecked, flagged) = (
        "1 resource with a value that cannot be evaluated.",
        "never sent",
    );
    for (expression, said, unsaid) in [
        (
            format!(r#"replace({document}, "x", "y")"#),
            unchecked,
            flagged,
        ),
        (format!(r#"format("%s", {document})"#), unchecked, flagged),
        (document.to_owned(), flagged, unchecked),
    ] {
        let mut created = acting(
            change(&format!("{JOB}.it"), Value::Null, json!({"name": "a"})),
            CREATE,
        );
        created["change"]["after_unknown"] = json!({"container_properties": true});
        let source = format!(
            "resource \"{JOB}\" \"it\" {{\n name = \"a\"\n container_properties = {expression}\n}}"
        );
        let mut plan = plan([created]);
        let expressions = json!({"name": {"constant_value": "a"}, "container_properties": {}});
        plan["configuration"] = json!({"root_module": {"resources": [{"address": format!("{JOB}.it"), "expressions": expressions}]}});
        let workspace = Workspace::new();
        workspace
            .write("plan.json", plan.to_string())
            .write("main.tf", source);
        let report = workspace.run("plan.json").stdout;
        assert_holds(&report, &[said]);
        assert_lacks(report, unsaid);
    }
}

#[test]
fn an_image_that_is_deleted_from_its_block_stays() {
    const ENVIRONMENT: &str = "aws_batch_compute_environment.it";
    for (line, template, kinds) in [
        ("", json!([]), &["dropped"][..]),
        ("image_id_override = \"ami-1\"", json!([]), &[]),
        ("", json!([{"launch_template_id": "lt-1"}]), &[]),
    ] {
        let images = json!([{"image_type": "ECS_AL2", "image_id_override": "ami-1"}]);
        let values = json!({"compute_resources": [{"ec2_configuration": images, "launch_template": template}]});
        let mut plan = plan([acting(
            change(ENVIRONMENT, values.clone(), values),
            &["no-op"],
        )]);
        let mut image = json!({"image_type": {"constant_value": "ECS_AL2"}});
        if !line.is_empty() {
            image["image_id_override"] = json!({"constant_value": "ami-1"});
        }
        let expressions = json!({"compute_resources": [{"ec2_configuration": [image]}]});
        plan["configuration"] = json!({"root_module": {"resources": [{"address": ENVIRONMENT, "expressions": expressions}]}});
        let workspace = Workspace::new();
        workspace.write("plan.json", plan.to_string()).write("main.tf", format!(
            "resource \"aws_batch_compute_environment\" \"it\" {{\ncompute_resources {{\nec2_configuration {{\nimage_type = \"ECS_AL2\"\n{line}\n}}\n}}\n}}"
        ));
        assert_eq!(
            workspace.run("--format json plan.json").json().kinds("it"),
            kinds,
            "{line} {template}"
        );
    }
}
