//! `aws_emr_instance_group`: a task group.

use super::{autoscaling, configurations, spellings, volumes};
use crate::compare::shape::{Shape, plain};
use crate::compare::{Flag, Site};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::model::version::Version;
use crate::rules::aws::{NEWEST_RECORDED, is_one_of, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

const ZERO_SENT_FROM: Version = [5, 65, 0];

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
    advice: |group, causes| Vec::from_iter(autoscaling::advice(group, causes)),
}

fn shape() -> Shape {
    let own = [
        ("bid_price", spellings::bid_price()),
        (
            "autoscaling_policy",
            autoscaling::policy().checked_by(autoscaling::check_removed),
        ),
        (
            "configurations_json",
            configurations::document().returned_as(&configurations::EMPTY, |site| {
                encodes_nothing(site.after).then(|| ABSENT.clone())
            }),
        ),
        (
            "ebs_config",
            volumes::in_group().checked_by(check_zero_volumes),
        ),
        (
            "ebs_optimized",
            plain().when(&OPTIMIZED, |site| {
                site.before.is_true() && site.after.is_zero()
            }),
        ),
        (
            "instance_count",
            plain()
                .filled_in(|site| site.before.as_integer() != Some(1))
                .against_written(check_zero),
        ),
    ];
    resource(&["running_instance_count", "status"], own).checked_by(check)
}

/// A group without configurations is read back as `""`, which is not the same text.
fn encodes_nothing(document: &Value) -> bool {
    matches!(document.as_str(), Some("[]" | "null"))
}

fn check_zero_volumes(site: &Site, flags: &mut Vec<Flag>) {
    if site
        .after
        .items()
        .iter()
        .any(|block| volumes::per_instance(block) == 0)
    {
        let message = say!(
            "`volumes_per_instance` is 0, which the provider (as of {NEWEST_RECORDED}) leaves out of a task group's request. It still asks for the volume."
        );
        flags.push(Flag::new(
            &site.with(&ABSENT, &volumes::describe(site.after)),
            &ZERO_VOLUMES,
            message,
        ));
    }
}

/// A plan shows a count of 0 as unknown, so only what is written tells.
fn check_zero(site: &Site, flags: &mut Vec<Flag>) {
    let resource = site.resource;
    if resource.action.creates()
        && site.after.as_integer() == Some(0)
        && resource.versions().all_before(ZERO_SENT_FROM)
    {
        let message = "`instance_count` is 0, which this provider takes for unset. The group starts with one node.";
        flags.push(Flag::new(
            &site.with(&1.into(), site.after),
            &ZERO_IGNORED,
            message.into(),
        ));
    }
}

fn check(group: &Site, flags: &mut Vec<Flag>) {
    let resource = group.resource;
    let site = group.attribute("configurations_json");
    if resource.action == Action::Update
        && site
            .before
            .document()
            .is_some_and(|entries| !entries.is_empty())
        && (site.after.is_empty() || site.after.as_str() == Some("null"))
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
    ZERO_VOLUMES = "emr-group-zero-volumes", Dropped {
        summary: "a task group's `volumes_per_instance = 0` is never sent",
        example: "An `ebs_config` block with `volumes_per_instance = 0`, to turn a volume off.",
        reason: "The provider takes 0 for unset, and sends the rest of the block.",
        near_miss: "A count of 1.",
        fix: "Leave the block out.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
    ZERO_IGNORED = "emr-group-zero-count", Dropped {
        summary: "providers before 5.65 create a task group of 0 nodes with one",
        example: "`instance_count = 0` on a new `aws_emr_instance_group`.",
        reason: "They take 0 for unset, and send 1.",
        near_miss: "An update to 0 is sent.",
        fix: "Upgrade the provider to 5.65.0 or later, or apply twice: the second apply shrinks the group.",
        evidence: "#38837, #37740.",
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
