//! `aws_batch_job_queue`.

use crate::compare::shape::{Shape, attributes, keyed, ordered, plain};
use crate::compare::{Edit, Flag, Ruling, Site};
use crate::model::Action;
use crate::model::value::Value;
use crate::model::{define_rules, say};
use crate::rules::aws::{NEWEST_RECORDED, is_one_of, resource};
use crate::rules::{Teardown, no_advice, resource_type};
use std::sync::LazyLock;

const BLOCKS: &str = "compute_environment_order";
/// Gone in provider 6.
const LIST: &str = "compute_environments";

resource_type! {
    name: "aws_batch_job_queue",
    shape: LazyLock::new(shape),
    identity: &["name"],
    teardown: Teardown::Always,
    cost: |queue| match queue.action {
        Action::Update => "This updates the queue in place.",
        _ => "This deletes the queue, which terminates all its jobs.",
    },
    updates_in_place: |_, path| !is_one_of(path, &["name", "region"]),
    advice: no_advice,
}

fn shape() -> Shape {
    let own = [
        (
            BLOCKS,
            keyed("order", attributes([]))
                .reordered(&RANKING)
                .judged_by(moved)
                .checked_by(check_removed),
        ),
        (LIST, plain().judged_by(moved)),
        (
            "job_state_time_limit_action",
            ordered(attributes([])).checked_by(check_removed),
        ),
        ("scheduling_policy_arn", plain().checked_by(check_removed)),
        ("state", plain().any_case(&super::ENUM_CASE)),
    ];
    resource(&[], own)
}

fn ranking(queue: &Value) -> Vec<&Value> {
    let mut blocks: Vec<_> = queue.get(BLOCKS).items().iter().collect();
    blocks.sort_by_key(|block| block.get("order").as_integer());
    blocks
        .into_iter()
        .map(|block| block.get("compute_environment"))
        .chain(queue.get(LIST).items())
        .collect()
}

/// The same ranking leaves one argument for the other.
fn moved(site: &Site) -> Option<Ruling> {
    let queue = site.parent();
    let is_same = site.lone().is_some()
        && !queue.after.get(BLOCKS).holds_unknown()
        && !queue.after.get(LIST).is_unknown()
        && ranking(queue.before) == ranking(queue.after);
    is_same.then(|| {
        site.difference(Some(&RANKING))
            .mended_by(Edit::Prose)
            .into()
    })
}

fn check_removed(site: &Site, flags: &mut Vec<Flag>) {
    let moves_to_list = site.name() == BLOCKS && !site.parent().after.get(LIST).is_empty();
    let is_removed = !site.before.is_empty() && site.after.is_empty() && !moves_to_list;
    if is_removed && site.resource.action == Action::Update {
        let message = say!(
            "Removing {} is planned as an update, but the provider (as of {NEWEST_RECORDED}) sends nothing for it, so the queue keeps it.",
            site.place()
        );
        flags.push(Flag::new(site, &REMOVAL_IGNORED, message));
    }
}

define_rules! {
    REMOVAL_IGNORED = "batch-queue-removal-ignored", Dropped {
        summary: "removing this from a queue is never sent",
        example: "The last `job_state_time_limit_action` or `compute_environment_order` block is deleted; so is `scheduling_policy_arn`.",
        reason: "The provider leaves an empty value out of the request, which Batch takes for no change. Every later plan shows the removal again.",
        near_miss: "One of several blocks is deleted, or the policy gives way to another.",
        fix: "Undo the edit, or make a new queue and move the jobs to it. Replacing this one terminates its jobs.",
        evidence: "A run of provider 6.46.0 against a stand-in API; the API reference for UpdateJobQueue.",
    }
    RANKING = "batch-queue-ranking", Spurious {
        summary: "the environments rank as before",
        example: "Two `compute_environment_order` blocks change places, or replace `compute_environments`.",
        reason: "The `order` numbers rank the environments, and the position of the blocks does not.",
        near_miss: "The numbers are swapped.",
        fix: "Write the environments as they were applied, or apply once: the queue stays as it is.",
        evidence: "#39568; the API reference for ComputeEnvironmentOrder.",
    }
}
