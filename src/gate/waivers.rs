//! Which waivers apply to a finding.

use super::Trigger;
use crate::findings::Finding;
use crate::model::Rule;
use crate::prose::code;
use crate::wildcard;
use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use jiff::civil::Date;

#[derive(Default)]
pub struct Waiver {
    pub address: String,
    pub kind: Option<Trigger>,
    pub rules: Option<Vec<&'static Rule>>,
    pub plan: Option<String>,
    pub fingerprint: Option<String>,
    pub reason: String,
    /// The last day on which it applies, in UTC.
    pub until: Option<Date>,
}

impl Waiver {
    fn covers(&self, finding: &Finding, plan_names: &[&str]) -> bool {
        let is_of_kind = |kind: Trigger| {
            if kind == Trigger::Teardown {
                finding.is_teardown
            } else {
                kind == Trigger::Kind(finding.kind)
            }
        };
        let account_for_it = |rules: &Vec<&Rule>| {
            finding.is_explained
                && !finding.rules.is_empty()
                && finding.rules.iter().all(|rule| rules.contains(rule))
        };
        self.fingerprint
            .as_ref()
            .is_none_or(|fingerprint| *fingerprint == finding.fingerprint)
            && self.kind.is_none_or(is_of_kind)
            && self.rules.as_ref().is_none_or(account_for_it)
            && self.plan.as_ref().is_none_or(|plan| {
                plan_names
                    .iter()
                    .any(|name| wildcard::matches(plan.trim_prefix("./"), name))
            })
            && wildcard::matches(&self.address, &finding.address)
    }

    /// Pieces of text of which every one is in the search text of a finding that it covers.
    fn fragments(&self) -> impl Iterator<Item = &str> {
        let plan = self
            .plan
            .iter()
            .flat_map(|plan| plan.trim_prefix("./").split('*'));
        self.address
            .split('*')
            .chain(self.fingerprint.as_deref())
            .chain(plan)
            .filter(|fragment| !fragment.is_empty())
    }
}

/// Indexed by each waiver's rarest fragment, so that many waivers and many findings do not multiply.
pub struct Waivers {
    all: Vec<Waiver>,
    today: Date,
    fragments: Option<AhoCorasick>,
    by_fragment: Vec<Vec<usize>>,
    unindexed: Vec<usize>,
}

impl Waivers {
    pub fn new(all: Vec<Waiver>, today: Date) -> anyhow::Result<Self> {
        let mut uses = HashMap::<&str, usize>::default();
        all.iter()
            .flat_map(Waiver::fragments)
            .for_each(|fragment| *uses.entry(fragment).or_default() += 1);
        let mut index = HashMap::<Option<&str>, Vec<usize>>::default();
        for (at, waiver) in all.iter().enumerate() {
            index
                .entry(
                    waiver
                        .fragments()
                        .min_by_key(|fragment| (uses[fragment], std::cmp::Reverse(fragment.len()))),
                )
                .or_default()
                .push(at);
        }
        let unindexed = index.remove(&None).unwrap_or_default();
        let (patterns, by_fragment): (Vec<_>, Vec<_>) = index.into_iter().unzip();
        let fragments = (!patterns.is_empty())
            .then(|| AhoCorasick::new(patterns.into_iter().flatten()))
            .transpose()?;
        Ok(Self {
            all,
            today,
            fragments,
            by_fragment,
            unindexed,
        })
    }

    /// In the order of the file.
    pub fn matching<'a>(
        &'a self,
        finding: &Finding,
        plan_names: &[&str],
    ) -> impl Iterator<Item = &'a Waiver> + use<'a> {
        let mut candidates = self.unindexed.clone();
        for text in [finding.address.as_str(), &finding.fingerprint]
            .iter()
            .chain(plan_names)
        {
            candidates.extend(
                self.fragments
                    .iter()
                    .flat_map(|fragments| fragments.find_overlapping_iter(text))
                    .flat_map(|found| &self.by_fragment[found.pattern()]),
            );
        }
        candidates.retain(|at| self.all[*at].covers(finding, plan_names));
        candidates.sort_unstable();
        candidates.into_iter().map(|at| &self.all[at])
    }

    pub fn has_expired(&self, waiver: &Waiver) -> bool {
        waiver.until.is_some_and(|until| until < self.today)
    }

    pub fn expiry_warnings(&self) -> impl Iterator<Item = String> {
        let expired = self.all.iter().filter(|waiver| self.has_expired(waiver));
        expired.filter_map(|waiver| {
            Some(format!(
                "The waiver for {} expired on {}, and no longer applies. Renew or remove it.",
                code(&waiver.address),
                waiver.until?
            ))
        })
    }
}
