//! Volumes that a fleet was asked for and did not get. On a live fleet `after` only copies the state.

use super::volumes::{self, EDIT_IGNORED, describe, per_instance};
use crate::compare::{Flag, Site};
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::model::{Sentence, define_rules};
use crate::rules::aws::NEWEST_RECORDED;
use foldhash::HashMap;

/// A fleet's blocks, from each place that may show them.
pub struct Written {
    pub configured: Value,
    pub in_source: Value,
    /// A module's argument, whose missing fields get the module's defaults and not the provider's.
    pub argument: Value,
    pub last_applied: Value,
}

/// The entries of a fleet by instance type. A type that is listed twice cannot be told apart, and is left out.
fn by_type(fleet: &Value) -> HashMap<&str, &Value> {
    let mut entries = HashMap::default();
    for entry in fleet.get("instance_type_configs").children() {
        if let Some(name) = entry.get("instance_type").as_str() {
            entries
                .entry(name)
                .and_modify(|first| *first = &ABSENT)
                .or_insert(entry.get("ebs_config"));
        }
    }
    entries
}

/// Where types come from variables, a fleet with one entry still shows whose volumes these are.
fn blocks_for<'a>(fleet: &'a Value, entries: &HashMap<&str, &'a Value>, name: &str) -> &'a Value {
    match fleet.get("instance_type_configs").items() {
        [only] if only.get("instance_type").is_unknown() => only.get("ebs_config"),
        _ => entries.get(name).copied().unwrap_or(&ABSENT),
    }
}

pub fn check(fleet: &Site, owner: &'static str, written: &Written, flags: &mut Vec<Flag>) {
    let list = fleet.attribute("instance_type_configs");
    let places = [
        &written.configured,
        &written.in_source,
        &written.argument,
        &written.last_applied,
    ]
    .map(|fleet| (fleet, by_type(fleet)));
    for entry in list.after.items() {
        let instance_type = entry.get("instance_type");
        let member = list.member(instance_type);
        let site = member.attribute("ebs_config");
        let site = site.with(&ABSENT, entry.get("ebs_config"));
        let [configured, in_source, argument, last_applied] =
            places.each_ref().map(|(fleet, entries)| {
                blocks_for(fleet, entries, instance_type.as_str().unwrap_or_default())
            });
        // The source shows `dynamic` blocks beside the static ones.
        let own =
            if in_source.items().len() > configured.items().len() || configured.holds_unknown() {
                [in_source, configured]
            } else {
                [configured, in_source]
            };
        let asked = own
            .into_iter()
            .chain([argument])
            .find(|blocks| !blocks.items().is_empty());
        let volumes = Volumes {
            site,
            instance_type,
            owner,
            is_argument: asked.is_some_and(|asked| std::ptr::eq(asked, argument)),
        };
        flags.extend(volumes.check(
            asked,
            last_applied,
            own.iter().any(|blocks| blocks.is_unknown()),
        ));
    }
    let mut identities = places[..3]
        .iter()
        .map(|place| place.0.get("instance_type_configs").items());
    flags.extend(identities.find_map(|entries| collapsed_entry(&list, owner, entries)));
}

struct Volumes<'a> {
    /// Its `after` is what the nodes have, or on a create what the provider was given.
    site: Site<'a>,
    instance_type: &'a Value,
    owner: &'static str,
    is_argument: bool,
}

impl Volumes<'_> {
    fn subject(&self) -> Sentence {
        say!("{}'s {}", self.owner, self.site.quote(self.instance_type))
    }

    fn check(
        &self,
        asked: Option<&Value>,
        last_applied: &Value,
        may_have_more: bool,
    ) -> Option<Flag> {
        let (site, planned) = (&self.site, self.site.after);
        if planned.items().len() > 1 {
            return Some(self.none_sent(planned));
        }
        let identical = || volumes::check_identical(site, self.subject(), asked?);
        if site.resource.action.creates() {
            return identical();
        }
        let has_defaults = volumes::are_default(site, planned, self.instance_type) != Some(false);
        match asked {
            Some(asked) if asked.items().len() > 1 => {
                let exact =
                    if asked.holds_unknown() && last_applied.items().len() == asked.items().len() {
                        last_applied
                    } else {
                        asked
                    };
                identical().or_else(|| {
                    Some(if has_defaults {
                        self.none_sent(exact)
                    } else {
                        self.several_ignored(asked)
                    })
                })
            }
            Some(asked)
                if !may_have_more && self.differs(&asked.items()[0]) && volumes::is_kept(site) =>
            {
                Some(self.edit_ignored(asked))
            }
            None if last_applied.items().len() > 1 && has_defaults => {
                Some(self.none_sent(last_applied))
            }
            _ => None,
        }
    }

    fn differs(&self, block: &Value) -> bool {
        let [live] = self.site.after.items() else {
            return block.get("size").scalar().is_some();
        };
        let differs = |name: &str| {
            block
                .get(name)
                .scalar()
                .is_some_and(|asked| live.get(name).scalar().unwrap_or("0") != asked)
        };
        let count_is_default = block.get("volumes_per_instance").is_unset() && !self.is_argument;
        ["size", "type", "iops", "volumes_per_instance"]
            .into_iter()
            .any(differs)
            || (count_is_default && per_instance(live) != 1)
    }

    fn asks(&self, asked: &Value) -> Sentence {
        let sizes_are_known = asked
            .items()
            .iter()
            .all(|block| block.get("size").scalar().is_some());
        let sizes = if sizes_are_known {
            say!(" ({})", self.site.quote(&describe(asked)))
        } else {
            Sentence::default()
        };
        say!(
            "{} has {} `ebs_config` blocks{}",
            self.subject(),
            asked.items().len(),
            sizes
        )
    }

    fn none_sent(&self, asked: &Value) -> Flag {
        let site = &self.site;
        let (has, outcome) = if site.after.items().len() > 1 {
            let default = volumes::defaults(site, self.instance_type).map(|(count, size)| {
                say!(", {count} × {size} GiB if the type has no instance store")
            });
            (
                ABSENT.clone(),
                say!(
                    "Its nodes get EMR's default{}.",
                    default.unwrap_or_default()
                ),
            )
        } else {
            (
                describe(site.after),
                say!(
                    "Its nodes have EMR's default, {}.",
                    site.quote(&describe(site.after))
                ),
            )
        };
        let none = if asked.items().len() == 2 {
            "neither"
        } else {
            "none of them"
        };
        let message = say!(
            "{}, and the provider (as of {NEWEST_RECORDED}) sends {none}. {}",
            self.asks(asked),
            outcome
        );
        Flag::new(&site.with(&has, &describe(asked)), &NONE_SENT, message)
    }

    fn several_ignored(&self, asked: &Value) -> Flag {
        let has = describe(self.site.after);
        let message = say!(
            "{}, but nothing is planned and its nodes keep {}. On a rebuild the provider (as of {NEWEST_RECORDED}) would send no volumes at all.",
            self.asks(asked),
            self.site.quote(&has)
        );
        Flag::new(&self.site.with(&has, &describe(asked)), &NONE_SENT, message)
    }

    fn edit_ignored(&self, asked: &Value) -> Flag {
        let (has, asked) = (describe(self.site.after), describe(asked));
        let message = say!(
            "{} asks for {}, but its nodes have {}. The provider (as of {NEWEST_RECORDED}) plans nothing for an edit to a fleet's volumes.",
            self.subject(),
            self.site.quote(&asked),
            self.site.quote(&has)
        );
        Flag::new(&self.site.with(&has, &asked), &EDIT_IGNORED, message)
    }
}

fn collapsed_entry(list: &Site, owner: &'static str, entries: &[Value]) -> Option<Flag> {
    let mut seen = foldhash::HashSet::default();
    let repeated = entries.iter().find(|entry| {
        let identity = [
            "instance_type",
            "bid_price",
            "bid_price_as_percentage_of_on_demand_price",
            "weighted_capacity",
        ]
        .map(|name| entry.get(name));
        identity[0].as_str().is_some()
            && identity.iter().all(|part| !part.is_unknown())
            && !seen.insert(identity.map(Value::scalar))
    })?;
    let instance_type = repeated.get("instance_type");
    let message = say!(
        "{owner} lists {} twice with the same price and weight, and only one of the two is sent.",
        list.quote(instance_type)
    );
    Some(Flag::new(
        &list.with(&ABSENT, instance_type),
        &ENTRY_REPEATED,
        message,
    ))
}

define_rules! {
    NONE_SENT = "emr-fleet-volumes-dropped", Dropped {
        summary: "a fleet with several `ebs_config` blocks gets none of them",
        example: "Blocks of 128 and 512 GiB in one `instance_type_configs`: the nodes get 2 × 32 GiB.",
        reason: "The provider sends a fleet's volumes only if there is exactly one block. Later plans are empty.",
        near_miss: "One block in each of two instance types, or two blocks in an instance group.",
        fix: "Use one block with `volumes_per_instance`, or an instance group. On a live cluster, then apply with `-replace`.",
        evidence: "#34666, #15627.",
    }
    ENTRY_REPEATED = "emr-fleet-entry-repeated", Dropped {
        summary: "two entries for one instance type count as one",
        example: "Two `instance_type_configs` for `c5.xlarge` that differ only in their volumes.",
        reason: "The provider tells entries apart by type, price and weight alone.",
        near_miss: "The same type with another weight.",
        fix: "Keep one entry for the type.",
        evidence: "The provider's hash of an instance type.",
    }
}
