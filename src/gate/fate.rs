//! What has become of each waiver, and the warning for one that no longer matches.

use super::waiver::Miss;
use super::{PlanNames, Waiver, Waivers};
use crate::findings::{Finding, Object};
use crate::resource::Context;
use std::sync::MutexGuard;

const RENEW: &str = "Review the change and run `tfverdict allow --renew`, or remove the waiver.";

/// Of all that a run's plans make of a waiver, the last in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// It may be for a plan that is not in this run.
    Unseen,
    /// The object that it is pinned to is in no plan.
    Spent,
    /// Its resource has no finding.
    Idle,
    Missed(Miss),
    Used,
}

impl Waivers {
    pub(super) fn fates(&self) -> MutexGuard<'_, Vec<Fate>> {
        self.fates.lock().expect("a panic ends the run")
    }

    /// Notes what one plan makes of the waivers.
    pub(super) fn observe(&self, findings: &[Box<Finding>], context: &Context, plan: &PlanNames) {
        let mut seen = Vec::new();
        for finding in findings {
            for at in self.about(&finding.address, plan) {
                let waiver = &self.all[at];
                match waiver.covers(finding, plan) {
                    Ok(()) => seen.push((at, Fate::Used)),
                    // What became of its object says more than some other finding at its address does.
                    Err(_) if waiver.object().is_some() && finding.pin.object.is_none() => {}
                    Err(miss) if waiver.is_at_home(plan) => seen.push((at, Fate::Missed(miss))),
                    Err(_) => {}
                }
            }
        }
        for change in context.plan.changes() {
            for at in self.about(&change.address, plan) {
                let is_there = |object| Object::of(context, change).digest.starts_with(object);
                if self.all[at].is_at_home(plan) && self.all[at].object().is_none_or(is_there) {
                    seen.push((at, Fate::Idle));
                }
            }
        }
        // A deletion takes the address out of the plan too.
        for (at, waiver) in self.all.iter().enumerate() {
            let is_about_it = waiver.is_at_home(plan) && waiver.is_about_plan(plan);
            if waiver.object().is_some() && is_about_it && !context.plan.is_incomplete() {
                seen.push((at, Fate::Spent));
            }
        }
        let mut fates = self.fates();
        for (at, fate) in seen {
            fates[at] = fates[at].max(fate);
        }
    }

    /// One for each waiver that has expired, is spent or no longer matches.
    pub fn warnings(&self) -> Vec<String> {
        let warning = |(waiver, fate): (&Waiver, &Fate)| match waiver.until {
            Some(until) if self.has_expired(waiver) => Some(format!(
                "{waiver} expired on {until}, and no longer applies. Move its `until`, or remove it."
            )),
            _ => cause(waiver, *fate).map(|cause| format!("{waiver} {cause}")),
        };
        self.all
            .iter()
            .zip(self.fates().iter())
            .filter_map(warning)
            .collect()
    }
}

fn cause(waiver: &Waiver, fate: Fate) -> Option<String> {
    // A pattern, or an address by itself, is a standing policy, which most plans give nothing to waive.
    let is_narrowed = waiver.kind.is_some() || waiver.rules.is_some();
    let is_policy = waiver.pinned.is_none() && (waiver.address.contains('*') || !is_narrowed);
    let unless = match waiver.written_in.is_some() || waiver.plan.is_some() {
        true => "",
        false => ", unless it is another environment's",
    };
    let cause = match fate {
        Fate::Unseen | Fate::Used => return None,
        Fate::Missed(Miss::Rider) => {
            "a change rides along, which its rules do not account for. Waive that change by its fingerprint, or make it apart.".to_owned()
        }
        _ if is_policy => return None,
        Fate::Spent => return Some(format!("is spent: the object that it was pinned to is gone. Remove it{unless}.")),
        Fate::Idle => format!("the resource has no such finding now. Remove it{unless}."),
        Fate::Missed(Miss::Kind(now)) => format!("the resource's finding is `{now}` now. Remove it{unless}."),
        Fate::Missed(Miss::Object) => {
            format!("it is pinned to another object than this plan destroys, so it is spent{unless}. {RENEW}")
        }
        Fate::Missed(Miss::Change) => format!("its fingerprint is not that of today's change. {RENEW}"),
        Fate::Missed(Miss::Causes) => "its rules do not account for every cause. Review the finding, and list its rules.".to_owned(),
    };
    Some(format!("no longer matches: {cause}"))
}
