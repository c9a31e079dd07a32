//! A fleet's `instance_type_configs` as they are written. The provider compares only their type, price and weight.

use super::lost_arguments;
use super::nodes::{self, Nodes};
use super::written_volumes::{Account, EDIT_IGNORED, Request};
use crate::compare::{Flag, Site, digest};
use crate::model::value::{ABSENT, UNKNOWN, Value};
use crate::model::{define_rules, say};
use crate::rules::aws::NEWEST_RECORDED;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

const ENTRIES: &str = "instance_type_configs";

/// Entries by instance type. A type that is listed twice cannot be told apart, and is unknown.
struct ByType<'a> {
    entries: &'a Value,
    named: HashMap<&'a str, &'a Value>,
}

impl<'a> ByType<'a> {
    fn new(entries: &'a Value) -> Self {
        let mut named = HashMap::default();
        for entry in entries.children() {
            if let Some(name) = entry.get("instance_type").as_str() {
                let first = named.entry(name);
                first.and_modify(|first| *first = &UNKNOWN).or_insert(entry);
            }
        }
        Self { entries, named }
    }

    fn get(&self, instance_type: &Value) -> &'a Value {
        match self.entries.items() {
            // Where types come from variables, a fleet with one entry still shows which is which.
            [only] if only.get("instance_type").is_unknown() => only,
            _ => instance_type
                .as_str()
                .and_then(|name| self.named.get(name).copied())
                .unwrap_or(&UNKNOWN),
        }
    }
}

pub fn check(list: &Site, flags: &mut Vec<Flag>) {
    if list.before.items().is_empty() {
        return;
    }
    let nodes = Nodes::around(list);
    let argument = nodes.argument(ENTRIES);
    let (account, written) = Account::choose(list, argument.get(ENTRIES));
    let applied = nodes.last_applied(ENTRIES).unwrap_or(ABSENT.clone());
    let [given, written, applied] = [argument.get(ENTRIES), written, &applied].map(ByType::new);
    for planned in list.before.items() {
        let instance_type = planned.get("instance_type");
        let member = list.member(instance_type);
        let entry = member.with(planned, written.get(instance_type));
        let applied = applied.get(instance_type);
        let request = Request {
            site: entry.attribute("ebs_config"),
            account,
            subject: say!("{}'s {}", nodes.subject(), entry.quote(instance_type)),
            instance_type,
        };
        let lost = lost_arguments::check(&request, given.get(instance_type));
        flags.extend(lost.or_else(|| request.in_fleet(applied.get("ebs_config"))));
        if account == Account::Written {
            flags.extend(configurations_edited(
                &entry.attribute("configurations"),
                applied,
            ));
        }
    }
    flags.extend(collapsed(list, &nodes, written.entries));
}

/// The provider never reads them back, so only the state from before the first refresh shows what was sent.
fn configurations_edited(site: &Site, applied_entry: &Value) -> Option<Flag> {
    let (applied, written) = (applied_entry.get("configurations"), site.after);
    let digests = |blocks: &Value| {
        blocks
            .items()
            .iter()
            .map(digest)
            .sorted()
            .dedup()
            .collect_vec()
    };
    // Terraform has not yet made a string of a property that is written as a boolean.
    let is_comparable = !written.holds(&|it| it.is_unknown() || it.is_true() || it.is_false());
    let is_edited =
        !applied.items().is_empty() && is_comparable && digests(applied) != digests(written);
    (is_edited && nodes::are_kept(site)).then(|| {
        let message = say!(
            "{} is not what the fleet was created with. The provider (as of {NEWEST_RECORDED}) plans nothing for an edit to it.",
            site.place()
        );
        Flag::new(&site.with(applied, written), &EDIT_IGNORED, message)
    })
}

fn collapsed(list: &Site, nodes: &Nodes, entries: &Value) -> Option<Flag> {
    const IDENTITY: [&str; 4] = [
        "instance_type",
        "bid_price",
        "bid_price_as_percentage_of_on_demand_price",
        "weighted_capacity",
    ];
    let mut seen = HashSet::default();
    let repeated = entries.items().iter().find(|entry| {
        let identity = IDENTITY.map(|name| entry.get(name));
        identity[0].as_str().is_some()
            && identity.iter().all(|part| !part.is_unknown())
            && !seen.insert(identity.map(Value::scalar))
    })?;
    let instance_type = repeated.get("instance_type");
    let message = say!(
        "{} lists {} twice with the same price and weight, and only one of the two is sent.",
        nodes.subject(),
        list.quote(instance_type)
    );
    Some(Flag::new(
        &list.with(&ABSENT, instance_type),
        &ENTRY_REPEATED,
        message,
    ))
}

define_rules! {
    ENTRY_REPEATED = "emr-fleet-entry-repeated", Dropped {
        summary: "two entries for one instance type count as one",
        example: "Two `instance_type_configs` for `c5.xlarge` that differ only in their volumes.",
        reason: "The provider tells entries apart by type, price and weight alone.",
        near_miss: "The same type with another weight.",
        fix: "Keep one entry for the type.",
        evidence: "The provider's hash of an instance type.",
    }
}
