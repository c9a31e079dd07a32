//! The order of a report's entries.

use super::Entry;
use crate::findings::Finding;
use crate::model::{Kind, Stake};
use crate::parallel::ENOUGH_FOR_THREADS;
use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;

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
        name: &head[..memchr::memchr(b'[', head.as_bytes()).unwrap_or(head.len())],
        head_length: head.len(),
        head,
        is_passing_flag: !finding.kind.is_verdict() && !entry.fails(),
    }
}

pub fn sort(entries: &mut Vec<Entry>) {
    let mut orders = crate::parallel::map(entries, ENOUGH_FOR_THREADS, |entry| Order {
        worst_in_family: rank(entry),
        family: family(entry),
        follows: entry.finding.follows.is_some(),
        address_length: entry.finding.address.len(),
        address: &entry.finding.address,
        is_flag: !entry.finding.kind.is_verdict(),
        rank: rank(entry),
    });
    let mut worst = HashMap::<Family, Rank>::with_capacity(orders.len());
    for order in &orders {
        let so_far = worst.entry(order.family).or_insert(order.rank);
        *so_far = order.rank.min(*so_far);
    }
    for order in &mut orders {
        order.worst_in_family = worst[&order.family];
    }
    let positions = (0..orders.len())
        .sorted_by_key(|at| &orders[*at])
        .collect_vec();
    let mut unsorted = entries.drain(..).map(Some).collect_vec();
    entries.extend(positions.into_iter().filter_map(|at| unsorted[at].take()));
}
