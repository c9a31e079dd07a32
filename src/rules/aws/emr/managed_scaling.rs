//! `aws_emr_managed_scaling_policy`.

use crate::compare::shape::{Shape, block};
use crate::compare::{Flag, Site};
use crate::model::value::{ABSENT, Value};
use crate::model::{Action, define_rules, say};
use crate::rules::aws::{NEWEST_RECORDED, resource};
use crate::rules::{Teardown, no_advice, resource_type};
use std::sync::LazyLock;

const LIMITS: &str = "compute_limits";
const ON_DEMAND: &str = "maximum_ondemand_capacity_units";

resource_type! {
    name: "aws_emr_managed_scaling_policy",
    shape: LazyLock::new(shape),
    identity: &[],
    teardown: Teardown::Never,
    cost: |policy| match policy.action {
        Action::Delete => "This detaches the policy. The cluster keeps running, at the size that it has.",
        _ => "This detaches the policy and attaches another. The cluster keeps running.",
    },
    updates_in_place: |_, _| false,
    advice: no_advice,
}

fn shape() -> Shape {
    resource(&[], [(LIMITS, block([]))]).checked_by(check)
}

fn check(policy: &Site, flags: &mut Vec<Flag>) {
    let (resource, limits) = (policy.resource, policy.attribute(LIMITS));
    if let [_, unsent @ ..] = limits.after.items()
        && !unsent.is_empty()
    {
        let message = say!(
            "`{LIMITS}` has {} blocks, and only one of them is sent.",
            unsent.len() + 1
        );
        return flags.push(Flag::new(
            &limits.with(&ABSENT, limits.after),
            &LIMITS_REPEATED,
            message,
        ));
    }
    let planned = policy.after.block(LIMITS);
    let is_zero = |limits: &Value| limits.get(ON_DEMAND).as_integer() == Some(0);
    // The state holds a 0 for a limit that nobody wrote, too.
    let is_written =
        || resource.action.creates() || resource.written(LIMITS).items().iter().any(is_zero);
    if is_zero(planned)
        && planned.get("maximum_core_capacity_units").as_integer() > Some(0)
        && is_written()
    {
        let block = limits.with(&ABSENT, planned);
        let message = say!(
            "`{ON_DEMAND}` is 0, which the provider (as of {NEWEST_RECORDED}) does not send beside a core limit. EMR may then run every node On-Demand."
        );
        flags.push(Flag::new(
            &block.attribute(ON_DEMAND),
            &ON_DEMAND_DROPPED,
            message,
        ));
    }
}

define_rules! {
    ON_DEMAND_DROPPED = "emr-scaling-on-demand-dropped", Dropped {
        summary: "an On-Demand limit of 0 is not sent beside a core limit",
        example: "`maximum_core_capacity_units = 2` with `maximum_ondemand_capacity_units = 0`.",
        reason: "With a core limit the provider sends only an On-Demand limit above 0, and EMR takes a missing one for the overall maximum.",
        near_miss: "The same 0 without a core limit is sent.",
        fix: "Set the On-Demand limit to 1 or more, or remove the core limit.",
        evidence: "The provider's code for the request; the API reference for ComputeLimits.",
    }
    LIMITS_REPEATED = "emr-scaling-limits-repeated", Dropped {
        summary: "only one `compute_limits` block is sent",
        example: "Two `compute_limits` blocks.",
        reason: "The schema allows several, and the API takes one.",
        near_miss: "One block.",
        fix: "Keep one block.",
        evidence: "The provider's code for the request.",
    }
}
