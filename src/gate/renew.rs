//! Which change each pinned waiver that no longer matches would be pinned to today.

use super::fate::Fate;
use super::{PlanNames, Waiver, Waivers};
use crate::findings::Finding;
use foldhash::HashSet;
use itertools::Itertools;
use std::collections::BTreeMap;

/// A pinned waiver that matches nothing, and its finding of today.
pub struct Renewal<'a> {
    pub waiver: &'a Waiver,
    /// `None` if it would fit findings of several plans or resources, of which only one was reviewed.
    pub finding: Option<&'a Finding>,
}

impl Waivers {
    /// In the order of the files. `findings` are all those of the run.
    pub fn renewals<'a>(&'a self, findings: &[(&'a Finding, PlanNames)]) -> Vec<Renewal<'a>> {
        let mut fates = self.fates();
        let mut candidates = BTreeMap::<usize, Vec<usize>>::new();
        for (number, (finding, plan)) in findings.iter().enumerate() {
            if self
                .covering(finding, plan)
                .iter()
                .any(|waiver| waiver.pinned.is_some())
            {
                continue;
            }
            for at in self.about(&finding.address, plan) {
                let waiver = &self.all[at];
                // An entry for an object must not become one that holds for ever.
                let is_alike = waiver.is_of_kind(finding)
                    && (waiver.object().is_none() || finding.pin.object.is_some());
                if waiver.pinned.is_some()
                    && fates[at] != Fate::Used
                    && waiver.is_at_home(plan)
                    && is_alike
                {
                    candidates.entry(at).or_default().push(number);
                }
            }
        }
        let mut taken = HashSet::default();
        let renewal = |(at, numbers): (usize, Vec<usize>)| {
            let resource =
                |number: &usize| (&findings[*number].0.address, findings[*number].1.paths[1]);
            let finding = match numbers.iter().map(resource).all_equal() {
                true => Some(findings[numbers.into_iter().find(|number| taken.insert(*number))?].0),
                false => None,
            };
            fates[at] = Fate::Used; // so that no warning asks for what was just done
            Some(Renewal {
                waiver: &self.all[at],
                finding,
            })
        };
        candidates.into_iter().filter_map(renewal).collect()
    }
}
