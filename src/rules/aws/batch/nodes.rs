//! A job definition's `node_properties`.

use super::{container, eks};
use crate::compare::Site;
use crate::compare::shape::{Shape, ordered, plain};
use crate::model::rules;
use crate::model::value::Value;
use crate::rules::aws::containers::{EMPTY, object, object_without, strings};

pub fn properties() -> Shape {
    let targets = plain()
        .when(&RANGE, |site| is_same_range(site, false))
        .when(&SINGLE_NODE, |site| is_same_range(site, true));
    let consumables = object(
        "",
        [(
            "consumableResourceList",
            ordered(object("consumableResource quantity", [])).empty_is_absent(&EMPTY),
        )],
    );
    let described = [
        ("targetNodes", targets),
        ("container", container::properties()),
        ("instanceTypes", strings()),
        ("ecsProperties", container::ecs_properties()),
        ("eksProperties", eks::json_properties()),
        ("consumableResourceProperties", consumables),
    ];
    object(
        "numNodes mainNode",
        [(
            "nodeRangeProperties",
            ordered(object_without(
                &[("containerProperties", "under the key `container`")],
                "",
                described,
            )),
        )],
    )
}

fn is_same_range(site: &Site, allows_single: bool) -> bool {
    let document = site.parent().parent().parent();
    let [old_count, new_count] = document
        .sides()
        .map(|side| side.field("numNodes").as_integer());
    let range = |targets: &Value| {
        let text = targets.as_str()?;
        let (first, last) = text
            .split_once(':')
            .or(allows_single.then_some((text, text)))?;
        let last_node = old_count
            .filter(|_| old_count == new_count)
            .map(|count| count.saturating_sub(1));
        // An open end stays open where the number of nodes changes.
        Some((
            if first.is_empty() {
                0
            } else {
                first.parse::<i64>().ok()?
            },
            if last.is_empty() {
                last_node
            } else {
                Some(last.parse().ok()?)
            },
        ))
    };
    range(site.before).is_some_and(|before| Some(before) == range(site.after))
}

rules! {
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
