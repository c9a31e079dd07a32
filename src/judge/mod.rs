//! Judges each resource by its own values, then by those of the others.
//!
//! A *follower* changes because a value that it takes from its *leader* turns unknown. A *twin* is a destroyed object
//! that is created again at another address.

mod assessment;
mod candidates;
mod causes;
mod chains;
mod draft;
mod flags;
mod homes;
mod likeness;
mod moves;
mod open;
mod order;
mod origins;
mod pending;
mod possible;
pub mod reasons;
mod shifts;
mod spread;
mod twins;
mod verdict;

pub use assessment::{Assessment, ChangeId, Move, Rekeying, Role, Shift, Verdict, Weighed};
pub use origins::{Deferral, Origin};

use crate::compare::Difference;
use crate::model::{Action, Kind};
use crate::parallel::ENOUGH_FOR_THREADS;
use crate::plan::ResourceChange;
use crate::resource::{Context, Resource};
use crate::rules::Knowledge;
use chains::Lineage;
use draft::Draft;
use itertools::Itertools;

/// What the judging of one plan's resources shares.
struct Court<'a> {
    context: &'a Context<'a>,
    pending: pending::Pending<'a>,
    homes: homes::Homes<'a>,
    twins: possible::Possible<'a>,
}

/// The assessments of one plan, and an error for each resource that could not be judged.
pub fn judge<'a>(context: &'a Context<'a>) -> (Vec<Assessment<'a>>, Vec<anyhow::Error>) {
    let changes = context.plan.changes().collect_vec();
    let (pending, twins) = crate::parallel::join(
        changes.len() >= ENOUGH_FOR_THREADS,
        || pending::Pending::new(&changes),
        || possible::Possible::new(context.plan),
    );
    let court = Court {
        context,
        pending,
        homes: homes::Homes::new(context),
        twins,
    };
    let are_due = crate::parallel::map(&changes, ENOUGH_FOR_THREADS, |change| court.is_due(change));
    let due = changes
        .into_iter()
        .zip(are_due)
        .filter_map(|(change, is_due)| is_due.then_some(change))
        .collect_vec();
    let drafts = crate::parallel::map(&due, ENOUGH_FOR_THREADS, |change| {
        Draft::new(&court, change)
    });
    // Unlike a partition, this reuses the drafts' memory.
    let mut errors = Vec::new();
    let sound = drafts
        .into_iter()
        .filter_map(|draft| draft.map_err(|error| errors.push(error)).ok());
    let mut drafts: Vec<_> = sound.collect();

    let mut lineage = Lineage::new(&drafts);
    let index = candidates::Index::new(&drafts);
    for generation in order::leaders_first(&drafts, &lineage) {
        lineage.settle_followers(&mut drafts, &generation);
        twins::pair(&court, &index, &mut drafts, &mut lineage, &generation);
    }
    spread::real_verdicts(&mut drafts, &lineage);
    origins::of_open_values(context, &mut drafts, &lineage);

    let mut assessments = drafts.into_iter().map(twins::conclude).collect_vec();
    moves::choose(context.plan, &mut assessments);
    shifts::name(context, &mut assessments);
    for assessment in &mut assessments {
        assessment
            .verdict
            .take_if(|verdict| is_plain_deletion(assessment.change, verdict));
    }
    (assessments, errors)
}

impl Court<'_> {
    fn is_due(&self, change: &ResourceChange) -> bool {
        match change.action() {
            None | Some(Action::Replace) => true,
            Some(Action::Read | Action::Forget) => false,
            Some(_) if !change.is_managed() => false,
            Some(Action::Delete) => true,
            Some(_) => {
                Knowledge::of(&change.type_name).inspects(change) || self.twins.may_have(change)
            }
        }
    }
}

/// A type without rules is deleted, loses no data and does not come back. That is not worth a finding.
fn is_plain_deletion(change: &ResourceChange, verdict: &Verdict) -> bool {
    change.action() == Some(Action::Delete)
        && verdict.kind == Kind::Real
        && verdict.stake.is_none()
        && verdict.twin.is_none()
        && !Knowledge::of(&change.type_name).is_full()
}

/// What Terraform shows as changing and never causes anything. Assessments leave it out.
pub fn noise(context: &Context, assessment: &Assessment) -> Vec<Difference> {
    if assessment.action == Action::Delete {
        return Vec::new();
    }
    let knowledge = Knowledge::of(&assessment.change.type_name);
    let resource = Resource::new(context, assessment.change, assessment.action);
    let mut all = resource.map_or_default(|resource| knowledge.differences_with_noise(&resource));
    all.retain(Difference::is_noise);
    all
}
