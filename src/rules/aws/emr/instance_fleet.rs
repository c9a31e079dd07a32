//! `aws_emr_instance_fleet`: a task fleet.

use super::fleet;
use super::fleet_volumes::{self, Written};
use crate::compare::{Flag, Site};
use crate::model::Action;
use crate::model::value::{ABSENT, Value};
use crate::resource::Resource;
use crate::rules::aws::{is_one_of, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

const ENTRIES: &str = "instance_type_configs";

resource_type! {
    name: "aws_emr_instance_fleet",
    shape: LazyLock::new(|| resource(&[], fleet::fields()).checked_by(check)),
    identity: &["name"],
    teardown: Teardown::Always,
    cost: |fleet| match fleet.action {
        Action::Update => "This resizes the task fleet in place.",
        Action::Delete => "This shrinks the task fleet to nothing, and stops the tasks on it.",
        _ => "This shrinks the task fleet to nothing, stops the tasks on it, and adds a new fleet.",
    },
    updates_in_place: |_, path| is_one_of(path, &["target_on_demand_capacity", "target_spot_capacity"]),
    advice: |fleet, _| {
        let keeps_cluster = fleet.action == Action::Replace && fleet.before.get("cluster_id") == fleet.after.get("cluster_id");
        let warning = "A cluster can have one task fleet and EMR cannot delete it, so adding the new one will probably fail. Change it with `aws emr modify-instance-fleet`, or with the cluster.";
        keeps_cluster.then(|| warning.to_owned()).into_iter().collect()
    },
}

/// A module's argument for a task fleet or group, unless the module writes the blocks out itself or the names disagree.
pub fn argument_for(resource: &Resource, name: &str, blocks: &str) -> Value {
    let argument = resource.argument(name, blocks);
    let is_another = argument.get("name").as_str().is_some()
        && argument.get("name") != resource.after.get("name");
    if is_another || resource.configured(blocks).is_list() {
        ABSENT.clone()
    } else {
        argument
    }
}

fn check(fleet: &Site, flags: &mut Vec<Flag>) {
    let resource = fleet.resource;
    let holding = |entries: Value| Value::object(vec![(ENTRIES.into(), entries)]);
    let written = Written {
        configured: holding(resource.configured(ENTRIES)),
        in_source: resource.in_source(ENTRIES).map_or(ABSENT.clone(), holding),
        argument: argument_for(resource, "task_instance_fleet", ENTRIES),
        last_applied: resource
            .last_applied(ENTRIES)
            .map_or(ABSENT.clone(), holding),
    };
    fleet_volumes::check(fleet, "The task fleet", &written, flags);
}
