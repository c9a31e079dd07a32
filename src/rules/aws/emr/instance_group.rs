//! `aws_emr_instance_group`: a task group.

use super::{configurations, spellings, volumes};
use crate::compare::shape::{Shape, json, plain};
use crate::compare::{Flag, Site};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::rules::aws::{NEWEST_RECORDED, is_one_of, resource};
use crate::rules::{Teardown, no_advice, resource_type};
use std::sync::LazyLock;

resource_type! {
    name: "aws_emr_instance_group",
    shape: LazyLock::new(shape),
    identity: &["name", "instance_type"],
    teardown: Teardown::Always,
    cost: |group| match group.action {
        Action::Update if group.before.get("configurations_json") != group.after.get("configurations_json") => "This reconfigures the task group, which restarts its applications.",
        Action::Update => "This updates the task group in place.",
        Action::Delete => "This shrinks the task group to nothing, and stops the tasks on it.",
        _ => "This shrinks the task group to nothing, stops the tasks on it, and adds a new group.",
    },
    updates_in_place: |_, path| is_one_of(path, &["instance_count", "autoscaling_policy", "configurations_json"]),
    advice: no_advice,
}

fn shape() -> Shape {
    let own = [
        ("bid_price", spellings::bid_price()),
        ("autoscaling_policy", json(plain()).uninspected()),
        ("configurations_json", configurations::document()),
        ("ebs_config", volumes::in_group()),
        (
            "ebs_optimized",
            plain().when(&OPTIMIZED, |site| {
                site.before.is_true() && site.after.is_zero()
            }),
        ),
        (
            "instance_count",
            plain().filled_in(|site| site.before.as_integer() != Some(1)),
        ),
    ];
    resource(&["running_instance_count", "status"], own).checked_by(check)
}

fn check(group: &Site, flags: &mut Vec<Flag>) {
    let resource = group.resource;
    if !group.after.is_object() {
        return;
    }
    let holding = |volumes: Value| Value::object(vec![("ebs_config".into(), volumes)]);
    let in_source = resource
        .in_source("ebs_config")
        .map_or(ABSENT.clone(), holding);
    let argument =
        super::instance_fleet::argument_for(resource, "task_instance_group", "ebs_config");
    volumes::check_group(
        group,
        "The task group",
        &[
            holding(resource.configured("ebs_config")),
            argument,
            in_source,
        ],
        flags,
    );
    let site = group.attribute("configurations_json");
    if resource.action == Action::Update
        && site
            .before
            .document()
            .is_some_and(|entries| !entries.is_empty())
        && site.after.is_empty()
    {
        let message = say!(
            "Removing `configurations_json` is planned as an update, but the provider (as of {NEWEST_RECORDED}) sends nothing, so the group keeps it."
        );
        flags.push(Flag::new(&site, &REMOVAL_IGNORED, message));
    }
}

define_rules! {
    OPTIMIZED = "emr-ebs-optimized", Unknown {
        summary: "it may be EMR's own answer for this instance type",
        example: "`ebs_optimized` goes from true to null.",
        reason: "The provider never sends false, and stores what EMR answers.",
        near_miss: "It goes from false to true.",
        leans: "spurious: current instance types are always EBS-optimized.",
        check: "See `EbsOptimizedSupport` in `aws ec2 describe-instance-types`.",
        fix: "If it is the type's default, set it to true. If not, apply.",
        evidence: "The provider's code for task groups; no report shows EMR's answer.",
        restores: true,
    }
    REMOVAL_IGNORED = "emr-group-configurations-removed", Dropped {
        summary: "removing a task group's configurations is never sent",
        example: "`configurations_json` is deleted from an `aws_emr_instance_group`.",
        reason: "The provider's update sends configurations only if there are some.",
        near_miss: "An edit to them is sent.",
        fix: "Apply with `-replace` on the group.",
        evidence: "The provider's code for updating a task group.",
    }
}
