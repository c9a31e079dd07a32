//! `aws_emr_instance_fleet`: a task fleet.

use super::{autoscaling, fleet};
use crate::model::Action;
use crate::rules::aws::{is_one_of, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

resource_type! {
    name: "aws_emr_instance_fleet",
    shape: LazyLock::new(|| resource(&[], fleet::fields())),
    identity: &["name"],
    teardown: Teardown::Always,
    cost: |fleet| match fleet.action {
        Action::Update => "This resizes the task fleet in place.",
        Action::Delete => "This shrinks the task fleet to nothing, and stops the tasks on it.",
        _ => "This shrinks the task fleet to nothing, stops the tasks on it, and adds a new fleet.",
    },
    updates_in_place: |_, path| is_one_of(path, &["target_on_demand_capacity", "target_spot_capacity"]),
    advice: |fleet, causes| {
        let keeps_cluster = fleet.action == Action::Replace && fleet.before.get("cluster_id") == fleet.after.get("cluster_id");
        let warning = "A cluster can have one task fleet and EMR cannot delete it, so adding the new one will probably fail. Change it with `aws emr modify-instance-fleet`, or with the cluster.";
        keeps_cluster.then(|| warning.to_owned()).into_iter().chain(autoscaling::advice(fleet, causes)).collect()
    },
}
