//! Which written volumes belong to a live fleet. A wrong match would be a false flag.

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
