//! The order of a report's entries.

use super::Entry;
use crate::findings::Finding;
use crate::model::{Kind, Stake};
use foldhash::HashMap;

/// Worst first. Clusters come before the other resources, however many those are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Concern {
    Teardown,
    NeedlessTeardownOrFlag,
    DataLoss,
    TypeWithRules,
    Other,
}

fn concern(finding: &Finding) -> Concern {
    match (finding.stake, finding.kind) {
        (Some(Stake::Teardown), Kind::Spurious) | (_, Kind::Invalid | Kind::Dropped) => {
            Concern::NeedlessTeardownOrFlag
        }
        (Some(Stake::Teardown), _) => Concern::Teardown,
        (Some(Stake::DataLoss), _) => Concern::DataLoss,
        _ if finding.has_rules => Concern::TypeWithRules,
        _ => Concern::Other,
    }
}

/// Lower is worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    passes: bool,
    is_waived: bool,
    concern: Concern,
    kind: Kind,
}

/// A resource with its followers and failing flags, which stay together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Family<'a> {
    plan: (usize, usize),
    /// Puts `[9]` before `[10]`.
    name: &'a str,
    head_length: usize,
    head: &'a str,
    is_passing_flag: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order<'a> {
    worst_in_family: Rank,
    family: Family<'a>,
    follows: bool,
    address_length: usize,
    address: &'a str,
    is_flag: bool,
    rank: Rank,
}

fn rank(entry: &Entry) -> Rank {
    let finding = &entry.finding;
    Rank {
        passes: !entry.fails(),
        is_waived: entry.waiver().is_some(),
        concern: concern(finding),
        kind: finding.kind,
    }
}

fn family(entry: &Entry) -> Family<'_> {
    let finding = &entry.finding;
    let head = finding
        .follows
        .as_ref()
        .map_or(&finding.address, |follows| &follows.first);
    Family {
        plan: entry.plan.number,
        name: head.split('[').next().unwrap_or(head),
        head_length: head.len(),
        head,
        is_passing_flag: !finding.kind.is_verdict() && !entry.fails(),
    }
}

pub fn sort(entries: &mut [Entry]) {
    let mut worst = HashMap::<Family, Rank>::default();
    for entry in entries.iter() {
        let so_far = worst.entry(family(entry)).or_insert(rank(entry));
        *so_far = rank(entry).min(*so_far);
    }
    let mut positions: Vec<usize> = (0..entries.len()).collect();
    positions.sort_by_cached_key(|at| {
        let entry = &entries[*at];
        Order {
            worst_in_family: worst[&family(entry)],
            family: family(entry),
            follows: entry.finding.follows.is_some(),
            address_length: entry.finding.address.len(),
            address: &entry.finding.address,
            is_flag: !entry.finding.kind.is_verdict(),
            rank: rank(entry),
        }
    });
    // Entries are large, so each cycle of the order is followed in place.
    for start in 0..positions.len() {
        let mut at = start;
        while positions[at] != start {
            let from = std::mem::replace(&mut positions[at], at);
            entries.swap(at, from);
            at = from;
        }
        positions[at] = at;
    }
}
