//! A job definition's `node_properties`.

use super::{container, eks};
use crate::compare::shape::{Misplaced, Shape, ordered, plain};
use crate::compare::{Ruling, Site};
use crate::model::define_rules;
use crate::model::version::Version;
use crate::rules::aws::containers::{EMPTY, object, object_without, strings};

const NEVER_MENDED: Version = [u32::MAX; 3];

pub fn properties() -> Shape {
    let targets = plain().judged_by(same_nodes);
    let consumables = object(
        &[],
        [(
            "consumableResourceList",
            ordered(object(&["consumableResource", "quantity"], [])).empty_is_absent(&EMPTY),
        )],
    );
    let described = [
        ("targetNodes", targets.required()),
        ("container", container::properties()),
        (
            "instanceTypes",
            strings().since([5, 39, 0]).overlooked_before(NEVER_MENDED),
        ),
        (
            "ecsProperties",
            container::ecs_properties().since([5, 39, 0]),
        ),
        ("eksProperties", eks::json_properties().since([5, 58, 0])),
        (
            "consumableResourceProperties",
            consumables
                .since([5, 89, 0])
                .overlooked_before(NEVER_MENDED),
        ),
    ];
    object(
        &["numNodes", "mainNode"],
        [(
            "nodeRangeProperties",
            ordered(object_without(
                &[Misplaced {
                    keys: &["containerProperties"],
                    home: "under the key `container`",
                }],
                &[],
                described,
            )),
        )],
    )
}

/// The first and last node, where `None` is an end that stays open because the number of nodes changes.
fn nodes(site: &Site, targets: &str) -> Option<(i64, Option<i64>)> {
    let document = site.parent().parent().parent();
    let [old_count, new_count] = document
        .sides()
        .map(|side| side.field("numNodes").as_integer());
    let (first, last) = targets.split_once(':').unwrap_or((targets, targets));
    let first = if first.is_empty() {
        0
    } else {
        first.parse().ok()?
    };
    let last = if last.is_empty() {
        old_count
            .filter(|_| old_count == new_count)
            .map(|count| count.saturating_sub(1))
    } else {
        Some(last.parse().ok()?)
    };
    Some((first, last))
}

fn same_nodes(site: &Site) -> Option<Ruling> {
    let (before, after) = site.texts()?;
    let are_ranges = before.contains(':') && after.contains(':');
    let rule = if are_ranges { &RANGE } else { &SINGLE_NODE };
    (nodes(site, before)? == nodes(site, after)?).then_some(Ruling::By(rule))
}

define_rules! {
    RANGE = "batch-node-range", Spurious {
        summary: "the same nodes",
        example: "`\"0:\"` becomes `\"0:3\"`, with four nodes.",
        reason: "A range without a start begins at 0, and one without an end runs to the last node.",
        near_miss: "`\"0:\"` becomes `\"0:3\"`, with five nodes.",
        fix: "Write the range as it was applied.",
        evidence: "The API reference for NodeRangeProperty.",
    }
    SINGLE_NODE = "batch-node-single", Unknown {
        summary: "one node, with and without a range",
        example: "`\"2\"` becomes `\"2:2\"`.",
        reason: "AWS does not document a number without a colon.",
        near_miss: "`\"2\"` becomes `\"2:3\"`.",
        leans: "spurious.",
        check: "See which nodes of a past job ran this container.",
        fix: "If it was that one node, write it as it was applied. If not, apply.",
        evidence: "The API reference for NodeRangeProperty.",
        restores: true,
    }
}
