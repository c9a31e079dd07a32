//! All of a run's waivers, indexed so that many waivers and many findings do not multiply.

use super::fate::Fate;
use super::{PlanNames, Waiver, today};
use crate::findings::Finding;
use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use jiff::civil::Date;
use std::cmp::Reverse;
use std::sync::Mutex;

/// Each waiver is found by the rarest piece of text between the wildcards of its `address` and `plan`.
pub struct Waivers {
    pub(super) all: Vec<Waiver>,
    /// What the plans judged so far make of each.
    pub(super) fates: Mutex<Vec<Fate>>,
    today: Date,
    fragments: Option<AhoCorasick>,
    by_fragment: Vec<Vec<usize>>,
    unindexed: Vec<usize>,
}

fn fragments(waiver: &Waiver) -> impl Iterator<Item = &str> {
    let plan = waiver
        .plan
        .iter()
        .flat_map(|plan| plan.trim_prefix("./").split('*'));
    let all = waiver.address.split('*').chain(plan);
    all.filter(|fragment| !fragment.is_empty())
}

impl Waivers {
    pub fn new(all: Vec<Waiver>) -> anyhow::Result<Self> {
        let mut uses = HashMap::<&str, usize>::default();
        for fragment in all.iter().flat_map(fragments) {
            *uses.entry(fragment).or_default() += 1;
        }
        let mut index = HashMap::<Option<&str>, Vec<usize>>::default();
        for (at, waiver) in all.iter().enumerate() {
            let rarest =
                fragments(waiver).min_by_key(|fragment| (uses[fragment], Reverse(fragment.len())));
            index.entry(rarest).or_default().push(at);
        }
        let unindexed = index.remove(&None).unwrap_or_default();
        let (patterns, by_fragment): (Vec<_>, Vec<_>) = index.into_iter().unzip();
        let fragments = (!patterns.is_empty())
            .then(|| AhoCorasick::new(patterns.into_iter().flatten()))
            .transpose()?;
        Ok(Self {
            fates: Mutex::new(vec![Fate::Unseen; all.len()]),
            today: today(),
            all,
            fragments,
            by_fragment,
            unindexed,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The numbers of the waivers whose `address` and `plan` match, in the order of the files.
    pub(super) fn about(&self, address: &str, plan: &PlanNames) -> Vec<usize> {
        let mut found = self.unindexed.clone();
        if let Some(fragments) = &self.fragments {
            for text in [address, plan.paths[0], plan.paths[1]] {
                for fragment in fragments.find_overlapping_iter(text) {
                    found.extend(&self.by_fragment[fragment.pattern()]);
                }
            }
        }
        found.retain(|at| self.all[*at].is_about(address, plan));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Expired ones included.
    pub(super) fn covering(&self, finding: &Finding, plan: &PlanNames) -> Vec<&Waiver> {
        let about = self
            .about(&finding.address, plan)
            .into_iter()
            .map(|at| &self.all[at]);
        about
            .filter(|waiver| waiver.covers(finding, plan).is_ok())
            .collect()
    }

    pub(super) fn has_expired(&self, waiver: &Waiver) -> bool {
        waiver.until.is_some_and(|until| until < self.today)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_waiver_holds_through_its_last_day() {
        let waivers = Waivers::new(Vec::new()).unwrap();
        let has_expired = |until| {
            waivers.has_expired(&Waiver {
                until: Some(until),
                ..Waiver::default()
            })
        };
        assert!(!has_expired(waivers.today));
        assert!(has_expired(waivers.today.yesterday().unwrap()));
    }
}
