//! `aws_batch_job_queue`.

use crate::compare::shape::{Shape, attributes, keyed, plain};
use crate::compare::{Edit, Ruling, Site};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::value::Value;
use crate::rules::aws::{is_one_of, resource};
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
                .judged_by(moved),
        ),
        (LIST, plain().judged_by(moved)),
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

define_rules! {
    RANKING = "batch-queue-ranking", Spurious {
        summary: "the environments rank as before",
        example: "Two `compute_environment_order` blocks change places, or replace `compute_environments`.",
        reason: "The `order` numbers rank the environments, and the position of the blocks does not.",
        near_miss: "The numbers are swapped.",
        fix: "Write the environments as they were applied, or apply once: the queue stays as it is.",
        evidence: "#39568; the API reference for ComputeEnvironmentOrder.",
    }
}
