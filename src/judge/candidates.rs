//! Picks the few pairs of an old and a new object that are worth comparing, by the settings that they share.

use super::draft::Draft;
use super::likeness::{Mark, Traits, mark};
use super::{ChangeId, ENOUGH_FOR_THREADS};
use crate::model::{Action, Kind};
use foldhash::HashMap;
use itertools::Itertools;
use std::cmp::Reverse;

/// Past these, one object stands for all that look alike, which keeps the time linear.
const MOST_RANKED: usize = 256;
const MOST_COMPARED: usize = 4;

/// An old object that a new one may be.
pub struct Candidate {
    pub old: ChangeId,
    pub new: ChangeId,
    /// The other new objects that this one stands for.
    pub lookalikes: Vec<ChangeId>,
    /// One of the two is as like some object that it is not compared with.
    pub has_rivals: bool,
    distance: Distance,
}

/// Lower is nearer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    is_nameless: bool,
    unshared: usize,
    shared: Reverse<usize>,
}

/// The destroyed objects, by their settings.
pub struct Index {
    olds_by_mark: HashMap<Mark, Vec<ChangeId>>,
    /// For each new object, how many of its type come before it. Identical ones are paired off by that.
    ranks: HashMap<ChangeId, usize>,
}

impl Index {
    pub fn new(drafts: &[Draft]) -> Self {
        let mut olds_by_mark = HashMap::<Mark, Vec<ChangeId>>::default();
        let (mut ranks, mut counts) = (HashMap::default(), HashMap::<&str, usize>::default());
        for (id, draft) in drafts.iter().enumerate() {
            let type_name = draft.assessment.change.type_name.as_str();
            if let Some(old) = &draft.old_traits {
                for mark in old.marks.iter().copied().chain([mark(type_name, "", "")]) {
                    olds_by_mark.entry(mark).or_default().push(id);
                }
            }
            if draft.new_traits.is_some() {
                let count = counts.entry(type_name).or_default();
                ranks.insert(id, *count);
                *count += 1;
            }
        }
        Self {
            olds_by_mark,
            ranks,
        }
    }

    /// The candidates of each seeker that has any. `expected` gives the marks that its unknown values would have.
    pub fn candidates(
        &self,
        drafts: &[Draft],
        seekers: &[ChangeId],
        expected: impl Fn(ChangeId) -> Vec<Mark> + Sync,
    ) -> Vec<Vec<Candidate>> {
        let nearest = crate::parallel::map(seekers, ENOUGH_FOR_THREADS, |new| {
            self.nearest(drafts, *new, expected(*new))
        });
        let counts: HashMap<ChangeId, usize> = seekers
            .iter()
            .copied()
            .zip(nearest.iter().map(Vec::len))
            .collect();
        let by_old = nearest.into_iter().flatten().into_group_map_by(|it| it.old);
        let kept = by_old.into_values().flat_map(thin_out);
        let kept = kept
            .sorted_by_key(|it| (it.new, it.old))
            .chunk_by(|it| it.new);
        let of_seeker = |(new, candidates): (ChangeId, _)| {
            let mut candidates = Vec::<Candidate>::from_iter(candidates);
            let has_lost_some = candidates.len() < counts[&new];
            candidates
                .iter_mut()
                .for_each(|it| it.has_rivals |= has_lost_some);
            candidates
        };
        kept.into_iter().map(of_seeker).collect()
    }

    /// Ranks the old objects that share the rarest of its marks. Empty if the one at its own address is the nearest.
    fn nearest(&self, drafts: &[Draft], new: ChangeId, mut marks: Vec<Mark>) -> Vec<Candidate> {
        let Some(traits) = &drafts[new].new_traits else {
            return Vec::new();
        };
        marks.extend(&traits.marks);
        let of_type = mark(&drafts[new].assessment.change.type_name, "", "");
        let lists = marks
            .iter()
            .chain([&of_type])
            .filter_map(|mark| self.olds_by_mark.get(mark));
        let Some(rarest) = lists.min_by_key(|olds| olds.len()) else {
            return Vec::new();
        };
        let rank = self.ranks[&new];
        let is_crowd = rarest.len() > MOST_RANKED;
        let olds = match is_crowd {
            true => std::slice::from_ref(&rarest[rank % rarest.len()]),
            false => rarest,
        };
        let with_traits = olds
            .iter()
            .filter_map(|old| Some((*old, drafts[*old].old_traits.as_deref()?)));
        let eligible = with_traits
            .filter(|(old, theirs)| can_pair(&drafts[*old], theirs, &drafts[new], traits));
        let shared = |theirs: &Traits| {
            marks
                .iter()
                .filter(|mark| theirs.marks.binary_search(mark).is_ok())
                .count()
        };
        let mut olds = eligible.max_set_by_key(|(_, theirs)| shared(theirs));
        if olds.iter().any(|(old, _)| *old == new) {
            return Vec::new();
        }
        let has_rivals = is_crowd || olds.len() > MOST_COMPARED;
        if olds.len() > MOST_COMPARED {
            olds = vec![olds[rank % olds.len()]];
        }
        let candidate = |(old, theirs): (ChangeId, &Traits)| {
            let (shared, is_nameless) = (shared(theirs), theirs.name.and(traits.name).is_none());
            // An object that sets nothing is like every other.
            (shared > 0 || !is_nameless).then_some(Candidate {
                old,
                new,
                lookalikes: Vec::new(),
                has_rivals,
                distance: Distance {
                    is_nameless,
                    unshared: marks.len() - shared,
                    shared: Reverse(shared),
                },
            })
        };
        olds.into_iter().filter_map(candidate).collect()
    }
}

/// Keeps the nearest few of one old object's candidates. Where more are as near as those, all are rivals.
fn thin_out(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by_key(|it| it.distance);
    let Some(first_dropped) = candidates.get(MOST_COMPARED).map(|it| it.distance) else {
        return candidates;
    };
    let nearer = candidates.partition_point(|it| it.distance < first_dropped);
    let as_near = candidates.split_off(nearer + 1).into_iter();
    candidates[nearer].lookalikes = as_near
        .take_while(|it| it.distance == first_dropped)
        .map(|it| it.new)
        .collect();
    candidates[nearer].has_rivals = true;
    candidates
}

/// It is replaced needlessly, or only along with its leader, so the object at its address is the same before and after.
pub fn stays_by_itself(draft: &Draft) -> bool {
    let own = draft.assessment.verdict.as_ref();
    own.is_some_and(|own| {
        own.kind == Kind::Spurious || (own.kind == Kind::Unknown && own.follows.is_some())
    })
}

/// A rename pairs any deletion with any creation. A replaced instance can only be another instance of its own block.
fn can_pair(old: &Draft, old_traits: &Traits, new: &Draft, new_traits: &Traits) -> bool {
    let is_rename =
        (old.assessment.action, new.assessment.action) == (Action::Delete, Action::Create);
    (is_rename || old_traits.block == new_traits.block)
        && old_traits
            .name
            .zip(new_traits.name)
            .is_none_or(|(old, new)| old == new)
        && !stays_by_itself(old)
}
