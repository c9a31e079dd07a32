//! What master, core and task fleets have in common.

use super::{DEFAULT, fleet_entries, spellings, volumes};
use crate::compare::shape::{Shape, attributes, block, computed, keyed, ordered, plain};
use crate::compare::{Edit, Flag, Site};
use crate::model::define_rules;
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::model::version::Version;
use crate::rules::aws::Fields;

const STRATEGY_READ_FROM: Version = [5, 36, 0];
/// What earlier providers store, whatever EMR answers.
const ASSUMED_STRATEGY: &str = "capacity-optimized";

pub fn fields() -> Fields {
    let configurations = plain().when(&NEVER_READ, |site| {
        site.before.is_empty() && !site.after.items().is_empty()
    });
    let has_no_price = |site: &Site| {
        site.parent()
            .sides()
            .iter()
            .all(|entry| entry.get("bid_price").is_empty())
    };
    let entry = attributes([
        ("bid_price", spellings::bid_price()),
        (
            "bid_price_as_percentage_of_on_demand_price",
            plain().defaults_where(100, &DEFAULT, has_no_price),
        ),
        ("configurations", configurations),
        ("ebs_config", volumes::in_fleet()),
    ]);
    let may_be_assumed = |site: &Site| {
        site.texts()
            .is_some_and(|(before, _)| before == ASSUMED_STRATEGY)
            && !site.resource.versions().all_from(STRATEGY_READ_FROM)
    };
    let strategy = plain()
        .when(&STRATEGY_NOT_READ, may_be_assumed)
        .returned_as(&STRATEGY_NOT_READ, |site| {
            site.resource
                .versions()
                .all_before(STRATEGY_READ_FROM)
                .then(|| ASSUMED_STRATEGY.into())
        });
    let launch = [
        (
            "spot_specification",
            only_first(attributes([("allocation_strategy", strategy)])),
        ),
        ("on_demand_specification", only_first(attributes([]))),
    ];
    vec![
        (
            "instance_type_configs",
            keyed("instance_type", entry.checked_by(check_bid))
                .against_written(fleet_entries::check),
        ),
        ("launch_specifications", block(launch).unsent_when_empty()),
        ("id", computed()),
        ("provisioned_on_demand_capacity", computed()),
        ("provisioned_spot_capacity", computed()),
    ]
}

fn only_first(specification: Shape) -> Shape {
    let adds_unsent_ones = |site: &Site| {
        let ([applied], [first, _, ..]) = (site.before.items(), site.after.items()) else {
            return None;
        };
        let is_same = site.with(applied, first).is_equivalent(&attributes([]));
        let edit = Edit::Blocks(vec![first.clone()]);
        is_same.then(|| site.difference(Some(&LATER_UNSENT)).mended_by(edit).into())
    };
    ordered(specification)
        .judged_by(adds_unsent_ones)
        .checked_by(check_only_first)
}

fn check_only_first(site: &Site, flags: &mut Vec<Flag>) {
    if let [_, unsent @ ..] = site.after.items()
        && !unsent.is_empty()
    {
        let message = say!(
            "{} has {} blocks, and only the first is sent.",
            site.place(),
            unsent.len() + 1
        );
        flags.push(Flag::new(
            &site.with(&ABSENT, &Value::list(unsent.iter().cloned())),
            &ONLY_FIRST,
            message,
        ));
    }
}

fn check_bid(entry: &Site, flags: &mut Vec<Flag>) {
    let (price, percentage) = (
        entry.attribute("bid_price"),
        entry
            .after
            .get("bid_price_as_percentage_of_on_demand_price"),
    );
    if price.after.as_str().is_some_and(|price| !price.is_empty())
        && !percentage.is_zero()
        && !percentage.is_unknown()
    {
        let message = say!(
            "{} is sent together with a percentage of {}, and EMR refuses to take both.",
            price.place(),
            entry.quote(percentage)
        );
        flags.push(Flag::new(
            &price.with(&ABSENT, price.after),
            &TWO_BIDS,
            message,
        ));
    }
}

define_rules! {
    NEVER_READ = "emr-fleet-configurations", Unknown {
        summary: "the provider never reads these back",
        example: "An instance type's `configurations` go from `[]` to your blocks, on any replacement.",
        reason: "The state is always empty here, so the plan cannot show what the fleet has.",
        near_miss: "The cluster's own `configurations_json` is read back and compared.",
        leans: "spurious, unless the blocks were edited since the fleet was created.",
        check: "Compare them with `aws emr list-instance-fleets`.",
        fix: "If they match, nothing is needed. If not, only a replacement applies them.",
        evidence: "The provider's code for reading a fleet.",
    }
    STRATEGY_NOT_READ = "emr-fleet-strategy", Unknown {
        summary: "providers before 5.36 store `capacity-optimized` whatever EMR says",
        example: "The Spot `allocation_strategy` goes from `capacity-optimized` to `lowest-price`.",
        reason: "Before 5.36.0 the provider does not read the strategy back, so any other one shows as a change on every plan.",
        near_miss: "The same diff is real where the lock file or the constraint shows 5.36.0 or later.",
        leans: "spurious on such a provider, unless this edit changes the strategy.",
        check: "See the provider's version in `.terraform.lock.hcl`, and the strategy in `aws emr list-instance-fleets`.",
        fix: "Upgrade the provider to 5.36.0 or later, and plan again: what remains is real.",
        prevention: "Upgrade the provider to 5.36.0 or later.",
        evidence: "#34367; the provider's changelog for 5.36.0.",
    }
    ONLY_FIRST = "emr-fleet-specification-repeated", Dropped {
        summary: "only the first launch specification of a kind is sent",
        example: "Two `spot_specification` blocks.",
        reason: "The schema allows several, and the API takes one.",
        near_miss: "One `spot_specification` and one `on_demand_specification`.",
        fix: "Keep one block.",
        evidence: "The provider's code for the create request.",
    }
    LATER_UNSENT = "emr-fleet-specification-unsent", Spurious {
        summary: "only the first block is sent, and the fleet has that one",
        example: "A fleet with two `spot_specification` blocks is replaced on every plan.",
        reason: "The provider reads one block back, and a new fleet would get the same one.",
        near_miss: "The first block is not the one that was applied.",
        fix: "Keep the first block.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
    TWO_BIDS = "emr-fleet-two-bids", Invalid {
        summary: "a bid price and a bid percentage together",
        example: "`bid_price = \"0.3\"`, with the percentage left at its default of 100.",
        reason: "The provider sends both, and EMR accepts only one.",
        near_miss: "`bid_price` with the percentage set to 0.",
        fix: "Set `bid_price_as_percentage_of_on_demand_price = 0`, or remove `bid_price`.",
        evidence: "#15456, #22792.",
    }
}
