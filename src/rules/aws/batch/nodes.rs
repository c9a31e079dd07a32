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

/// The first and last node. An open end is no number, as only that lets a job be submitted with more nodes.
fn nodes(targets: &str) -> Option<(i64, Option<i64>)> {
    let (first, last) = targets.split_once(':').unwrap_or((targets, targets));
    let number = |text: &str| (!text.is_empty()).then(|| text.parse()).transpose().ok();
    Some((number(first)?.unwrap_or(0), number(last)?))
}

fn same_nodes(site: &Site) -> Option<Ruling> {
    let (before, after) = site.texts()?;
    let are_ranges = before.contains(':') && after.contains(':');
    let rule = if are_ranges { &RANGE } else { &SINGLE_NODE };
    (nodes(before)? == nodes(after)?).then_some(Ruling::By(rule))
}

define_rules! {
    RANGE = "batch-node-range", Spurious {
        summary: "the same nodes",
        example: "`\"0:3\"` becomes `\":3\"`.",
        reason: "A range without a start begins at 0.",
        near_miss: "`\"0:3\"` becomes `\"0:\"`, even with four nodes: only an open range lets a job be submitted with another number of nodes.",
        fix: "Write the range as it was applied.",
        evidence: "The API reference for NodeRangeProperty and NodeOverrides.",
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
