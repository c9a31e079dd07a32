//! Decides which findings fail the run: `--fail-on`, and the waivers.

mod fate;
mod index;
mod renew;
mod trigger;
mod waiver;

pub use index::Waivers;
pub use renew::Renewal;
pub use trigger::{FailOn, Trigger};
pub use waiver::{Pinned, Place, PlanNames, Waiver, today};

use crate::findings::Finding;
use crate::prose::code;
use crate::resource::Context;
use foldhash::HashMap;

/// The config file, where waivers are kept.
pub const FILE_NAME: &str = ".tfverdict.toml";

/// What the gate makes of one finding. Worst first.
#[derive(Clone, PartialEq, Eq)]
pub enum Status {
    Fails(Vec<Trigger>),
    /// With the waiver's reason.
    Waived(String),
    Passes,
}

/// What fails a run, and the exceptions to that.
pub struct Gate {
    pub fail_on: FailOn,
    pub waivers: Waivers,
}

impl Gate {
    /// The status of each of one plan's findings.
    pub fn decide<'p>(
        &self,
        findings: &mut [Box<Finding>],
        context: &Context,
        plan: impl FnOnce() -> PlanNames<'p>,
    ) -> Vec<Status> {
        let own: Vec<Vec<&Waiver>> = if self.waivers.is_empty() {
            vec![Vec::new(); findings.len()]
        } else {
            let plan = &plan();
            self.waivers.observe(findings, context, plan);
            findings
                .iter()
                .map(|finding| self.waivers.covering(finding, plan))
                .collect()
        };
        let inherited = self.inherited(findings, &own);
        let decide = |(at, finding): (usize, &mut Box<Finding>)| {
            let fired = self.fail_on.fired_by(finding);
            if fired.is_empty() {
                return Status::Passes;
            }
            let current = own[at]
                .iter()
                .copied()
                .find(|waiver| !self.waivers.has_expired(waiver));
            if let Some(waiver) = current.or(inherited[at].for_one(finding)) {
                return Status::Waived(waiver.reason.clone());
            }
            if let Some(waiver) = own[at].first()
                && let Some(until) = waiver.until
            {
                finding.note(
                    "expired",
                    format!("Its waiver ran out on {until}: {}", code(&waiver.reason)),
                );
            }
            Status::Fails(fired)
        };
        findings.iter_mut().enumerate().map(decide).collect()
    }

    /// For each finding, the waivers of what it only follows.
    fn inherited<'a>(
        &self,
        findings: &[Box<Finding>],
        own: &[Vec<&'a Waiver>],
    ) -> Vec<Bequest<'a>> {
        let mut followers = HashMap::<&str, Vec<usize>>::default();
        for (at, finding) in findings.iter().enumerate() {
            if let Some(leader) = &finding.pin.leader {
                followers.entry(leader).or_default().push(at);
            }
        }
        let mut inherited = vec![Bequest::default(); findings.len()];
        let leads = |at: &usize| findings[*at].can_lead() && findings[*at].pin.leader.is_none();
        let mut due: Vec<usize> = (0..findings.len()).filter(leads).collect();
        while let Some(at) = due.pop() {
            let mut bequest = inherited[at];
            for waiver in own[at]
                .iter()
                .filter(|waiver| !self.waivers.has_expired(waiver))
            {
                bequest.any.get_or_insert(waiver);
                if waiver.pinned.is_none() || findings[at].pin.object.is_some() {
                    bequest.for_objects.get_or_insert(waiver);
                }
            }
            for follower in followers
                .remove(findings[at].address.as_str())
                .unwrap_or_default()
            {
                inherited[follower] = bequest;
                due.push(follower);
            }
        }
        inherited
    }
}

/// The waivers that pass from a leader to its followers.
#[derive(Clone, Copy, Default)]
struct Bequest<'a> {
    any: Option<&'a Waiver>,
    /// One that is pinned, but to no object, holds in every environment and for ever. It cannot let an object be destroyed.
    for_objects: Option<&'a Waiver>,
}

impl<'a> Bequest<'a> {
    fn for_one(self, follower: &Finding) -> Option<&'a Waiver> {
        let waiver = match follower.pin.object {
            Some(_) => self.for_objects,
            None => self.any,
        };
        waiver.filter(|waiver| waiver.accounts_for(follower).is_ok())
    }
}

impl Finding {
    /// Whether it is the verdict that followers mean by its address.
    pub fn can_lead(&self) -> bool {
        self.kind.is_verdict() && self.deposed.is_none()
    }
}
