//! Finds, for each created object, the destroyed one that it may be: a rename, or an instance whose index has shifted.

use super::assessment::{Assessment, Twin};
use super::candidates::{Candidate, Index, stays_by_itself};
use super::chains::{self, Lineage};
use super::draft::Draft;
use super::likeness::{Likeness, Mark, mark};
use super::{ChangeId, Court, ENOUGH_FOR_THREADS, causes, reasons};
use crate::model::Kind;
use itertools::Itertools;

/// A candidate that comparing has borne out.
struct Claim<'a> {
    old: ChangeId,
    likeness: Box<Likeness<'a>>,
    lookalikes: Vec<ChangeId>,
    has_rivals: bool,
}

impl Claim<'_> {
    fn weight(&self) -> u8 {
        causes::weight(self.likeness.verdict.kind)
    }
}

/// Pairs the new objects of one generation with old ones.
pub fn pair<'a>(
    court: &Court<'a>,
    index: &Index,
    drafts: &mut [Draft<'a>],
    lineage: &mut Lineage<'a>,
    generation: &[ChangeId],
) {
    let seeks = |id: &ChangeId| drafts[*id].new_traits.is_some() && !stays_by_itself(&drafts[*id]);
    let seekers = generation.iter().copied().filter(seeks).collect_vec();
    let candidates = index.candidates(drafts, &seekers, |new| expected_marks(drafts, lineage, new));
    let claims = crate::parallel::map(&candidates, ENOUGH_FOR_THREADS, |candidates| {
        best_claims(court, drafts, lineage, candidates)
    });
    let by_old = claims
        .into_iter()
        .flatten()
        .into_group_map_by(|claim| claim.old);
    for (old, claims) in by_old.into_iter().sorted_by_key(|(old, _)| *old) {
        let mut best = claims.into_iter().min_set_by_key(Claim::weight);
        // A twin from an earlier generation is a rival too.
        let earlier = drafts[old]
            .twin
            .as_ref()
            .map(|twin| causes::weight(twin.verdict.kind));
        if earlier.is_some_and(|earlier| earlier < best[0].weight()) {
            continue;
        }
        let is_ambiguous =
            best.len() > 1 || best[0].has_rivals || earlier == Some(best[0].weight());
        let successors = best
            .iter()
            .flat_map(|claim| claim.lookalikes.iter().chain([&claim.likeness.new]));
        let successors = successors.copied().collect_vec();
        let mut likeness = best.swap_remove(0).likeness;
        if is_ambiguous && likeness.verdict.kind == Kind::Real {
            continue;
        }
        if is_ambiguous {
            likeness.verdict.doubt(&reasons::TWINS_ALIKE);
            likeness.could_be_kept = false;
        }
        for new in successors {
            lineage.link(old, new);
        }
        drafts[old].twin = Some(likeness);
    }
}

/// Compares one new object with its candidates.
fn best_claims<'a>(
    court: &Court<'a>,
    drafts: &[Draft<'a>],
    lineage: &Lineage,
    candidates: &[Candidate],
) -> Vec<Claim<'a>> {
    let claim = |candidate: &Candidate| {
        let [old, new] = [candidate.old, candidate.new].map(|id| drafts[id].assessment.change);
        let mut likeness = Likeness::of(court, old, new, candidate.new)?;
        if let Some(leaders) = lineage.leaders(drafts, &new.type_name, &likeness.open) {
            chains::follow(&mut likeness.verdict, &leaders, drafts);
        }
        (likeness.is_namesake || likeness.verdict.kind != Kind::Real).then(|| Claim {
            old: candidate.old,
            likeness: Box::new(likeness),
            lookalikes: candidate.lookalikes.clone(),
            has_rivals: candidate.has_rivals,
        })
    };
    let mut best = candidates
        .iter()
        .filter_map(claim)
        .min_set_by_key(Claim::weight);
    let has_rivals = best.len() > 1;
    best.iter_mut()
        .for_each(|claim| claim.has_rivals |= has_rivals);
    best
}

/// What a new object's unknown values will be, if what they refer to stays.
fn expected_marks(drafts: &[Draft], lineage: &Lineage, new: ChangeId) -> Vec<Mark> {
    let type_name = &drafts[new].assessment.change.type_name;
    let mut marks = Vec::new();
    for awaited in drafts[new]
        .awaited
        .iter()
        .filter(|it| it.feeder.is_only_instance)
    {
        let leader = lineage.predecessor(awaited.feeder.change);
        let names = leader
            .into_iter()
            .flat_map(|leader| drafts[leader].assessment.old.names());
        marks.extend(names.map(|name| mark(type_name, &awaited.field, name)));
    }
    marks
}

/// The verdict beside the twin takes the place of the resource's own.
pub fn conclude(draft: Draft) -> Assessment {
    let Draft {
        mut assessment,
        twin,
        ..
    } = draft;
    let (Some(twin), Some(own)) = (twin, &mut assessment.verdict) else {
        return assessment;
    };
    let Likeness {
        new,
        new_address,
        mut verdict,
        secrets,
        is_namesake,
        could_be_kept,
        ..
    } = *twin;
    if verdict.kind == Kind::Real && !is_namesake {
        own.kind = causes::worst([own.kind, Kind::Real]);
        return assessment;
    }
    (verdict.cost, verdict.stake) = (own.cost, own.stake);
    if verdict.kind == Kind::Real {
        verdict.rules = own.reason.into_iter().collect();
        verdict.is_explained = own.reason.is_some();
        verdict.advice.clear();
    }
    verdict.twin = Some(Twin {
        new,
        address: new_address,
        could_be_kept,
        moved: None,
    });
    Assessment {
        verdict: Some(Box::new(verdict)),
        secrets,
        ..assessment
    }
}
