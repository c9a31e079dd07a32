//! Finds, for each created object, the destroyed one that it may be: a rename, or an instance whose index has shifted.

use super::assessment::{Assessment, Twin};
use super::chains::{self, Lineage};
use super::draft::Draft;
use super::likeness::{Likeness, Mark, Traits, mark};
use super::open::OpenValue;
use super::{ChangeId, Court, ENOUGH_FOR_THREADS, causes, reasons};
use crate::model::address::Address;
use crate::model::{Action, Kind};
use crate::plan::{Plan, ResourceChange};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

/// Past these, one object stands for all that look alike, which keeps the time linear.
const MOST_RANKED: usize = 256;
const MOST_COMPARED: usize = 8;

/// The changes that could be one half of a pair of twins.
pub struct Possible<'a> {
    /// Types that have both a deletion and a creation.
    renamed_types: HashSet<&'a str>,
    /// Blocks with a replaced instance, and another that is destroyed or created.
    shifted_blocks: HashSet<String>,
}

impl<'a> Possible<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let with = |action| {
            plan.changes()
                .filter(move |change| change.action() == Some(action) && is_free(change))
        };
        let types_with = |action| {
            with(action)
                .map(|change| change.type_name.as_str())
                .collect::<HashSet<_>>()
        };
        let mut replaced = HashMap::<String, usize>::default();
        for block in with(Action::Replace).filter_map(block_of) {
            *replaced.entry(block).or_default() += 1;
        }
        let replaced_types = types_with(Action::Replace);
        let others = with(Action::Create).chain(with(Action::Delete));
        for block in others
            .filter(|other| replaced_types.contains(other.type_name.as_str()))
            .filter_map(block_of)
        {
            replaced.entry(block).and_modify(|count| *count += 1);
        }
        Self {
            renamed_types: &types_with(Action::Delete) & &types_with(Action::Create),
            shifted_blocks: replaced
                .into_iter()
                .filter(|(_, count)| *count > 1)
                .map(|(block, _)| block)
                .collect(),
        }
    }

    pub fn may_have(&self, change: &ResourceChange) -> bool {
        let may_shift = || {
            !self.shifted_blocks.is_empty()
                && block_of(change).is_some_and(|block| self.shifted_blocks.contains(&block))
        };
        match change.action() {
            _ if !is_free(change) => false,
            Some(Action::Create | Action::Delete) => {
                self.renamed_types.contains(change.type_name.as_str()) || may_shift()
            }
            Some(Action::Replace) => may_shift(),
            _ => false,
        }
    }
}

/// What is tainted, requested, triggered or deposed is destroyed at any address, and what is forgotten is not at all.
fn is_free(change: &ResourceChange) -> bool {
    match change.action() {
        Some(Action::Replace) => change.deletes() && reasons::of_replacement(change).is_none(),
        _ => change.is_managed() && change.deposed.is_none(),
    }
}

/// The block of an instance that has a key, its own or a module's.
fn block_of(change: &ResourceChange) -> Option<String> {
    change
        .address
        .contains('[')
        .then(|| Address::parse(&change.address).in_configuration())
}

/// The old objects that are most like a new one.
#[derive(Default)]
struct Nearest {
    olds: Vec<ChangeId>,
    /// How many settings each shares with it.
    shared: usize,
    /// `olds` stands for too many to compare.
    is_crowd: bool,
}

pub struct Search<'a> {
    olds_by_mark: HashMap<Mark, Vec<ChangeId>>,
    /// For each new object, how many of its type come before it. Identical ones are paired off by that.
    ranks: HashMap<ChangeId, usize>,
    /// A first comparison for each created object, which shows what it refers to.
    probes: HashMap<ChangeId, Vec<OpenValue<'a>>>,
}

impl<'a> Search<'a> {
    pub fn new(court: &Court<'a>, drafts: &[Draft<'a>]) -> Self {
        let mut search = Self {
            olds_by_mark: HashMap::default(),
            ranks: HashMap::default(),
            probes: HashMap::default(),
        };
        let mut counts = HashMap::<&str, usize>::default();
        for (id, draft) in drafts.iter().enumerate() {
            let type_name = draft.assessment.change.type_name.as_str();
            if let Some(old) = &draft.old_traits {
                for mark in old.marks.iter().copied().chain([mark(type_name, "", "")]) {
                    search.olds_by_mark.entry(mark).or_default().push(id);
                }
            }
            if draft.new_traits.is_some() {
                let count = counts.entry(type_name).or_default();
                search.ranks.insert(id, *count);
                *count += 1;
            }
        }
        let seekers = search.ranks.keys().copied().collect_vec();
        let probes = crate::parallel::map(&seekers, ENOUGH_FOR_THREADS, |new| {
            let nearest = search.nearest(drafts, *new, &[]);
            let old = nearest
                .olds
                .first()
                .filter(|_| !nearest.olds.contains(new))?;
            Some((*new, compare(court, drafts, *old, *new)?.open))
        });
        search.probes = probes.into_iter().flatten().collect();
        search
    }

    pub fn open_values(&self, new: ChangeId) -> &[OpenValue<'a>] {
        self.probes.get(&new).map_or(&[], Vec::as_slice)
    }

    /// Pairs the new objects of one generation with old ones.
    pub fn pair(
        &self,
        court: &Court<'a>,
        drafts: &mut [Draft<'a>],
        lineage: &mut Lineage<'a>,
        generation: &[ChangeId],
    ) {
        let seeks =
            |id: &&ChangeId| drafts[**id].new_traits.is_some() && !stays_by_itself(&drafts[**id]);
        let seekers = generation.iter().filter(seeks).copied().collect_vec();
        let claims = crate::parallel::map(&seekers, ENOUGH_FOR_THREADS, |new| {
            self.claims(court, drafts, lineage, *new)
        });
        let by_old = claims
            .into_iter()
            .flatten()
            .into_group_map_by(|claim| claim.old);
        for (old, claims) in by_old.into_iter().sorted_by_key(|(old, _)| *old) {
            let mut best = claims
                .into_iter()
                .min_set_by_key(|claim| causes::weight(claim.likeness.verdict.kind));
            let is_ambiguous = best.len() > 1 || best[0].has_rivals;
            let mut likeness = best.swap_remove(0).likeness;
            let weight = |likeness: &Likeness| causes::weight(likeness.verdict.kind);
            if is_ambiguous && likeness.verdict.kind == Kind::Real {
                continue;
            }
            if is_ambiguous {
                likeness.verdict.doubt(&reasons::TWINS_ALIKE);
                likeness.could_be_kept = false;
            }
            if drafts[old]
                .twin
                .as_ref()
                .is_none_or(|earlier| weight(&likeness) < weight(earlier))
            {
                for new in best
                    .iter()
                    .map(|claim| claim.likeness.new)
                    .chain([likeness.new])
                {
                    lineage.link(old, new);
                }
                drafts[old].twin = Some(Box::new(likeness));
            }
        }
    }

    /// The old objects that `new` is most likely to be.
    fn claims(
        &self,
        court: &Court<'a>,
        drafts: &[Draft<'a>],
        lineage: &Lineage,
        new: ChangeId,
    ) -> Vec<Claim<'a>> {
        let type_name = drafts[new].assessment.change.type_name.as_str();
        let open = drafts[new].open.iter().chain(self.open_values(new));
        let expected = open
            .flat_map(|value| expected_marks(drafts, lineage, type_name, value))
            .collect_vec();
        let nearest = self.nearest(drafts, new, &expected);
        if nearest.olds.contains(&new) {
            return Vec::new();
        }
        let claim = |old: &ChangeId| {
            let mut likeness = compare(court, drafts, *old, new)?;
            if let Some(leaders) = lineage.leaders(drafts, type_name, &likeness.open) {
                chains::follow(&mut likeness.verdict, &leaders, drafts);
            }
            // An object that sets nothing is like every other.
            let is_credible =
                likeness.is_namesake || (nearest.shared > 0 && likeness.verdict.kind != Kind::Real);
            is_credible.then_some(Claim {
                old: *old,
                likeness,
                has_rivals: nearest.is_crowd,
            })
        };
        let claims = nearest.olds.iter().filter_map(claim);
        let mut best = claims.min_set_by_key(|claim| causes::weight(claim.likeness.verdict.kind));
        let has_rivals = best.len() > 1;
        best.iter_mut()
            .for_each(|claim| claim.has_rivals |= has_rivals);
        best
    }

    /// Ranks the old objects that share the rarest of its marks, `expected` ones included.
    fn nearest(&self, drafts: &[Draft], new: ChangeId, expected: &[Mark]) -> Nearest {
        let Some(traits) = &drafts[new].new_traits else {
            return Nearest::default();
        };
        let marks = traits.marks.iter().chain(expected).copied().collect_vec();
        let of_type = mark(&drafts[new].assessment.change.type_name, "", "");
        let lists = marks
            .iter()
            .chain([&of_type])
            .filter_map(|mark| self.olds_by_mark.get(mark));
        let Some(rarest) = lists.min_by_key(|olds| olds.len()) else {
            return Nearest::default();
        };
        let rank = self.ranks[&new];
        let is_crowd = rarest.len() > MOST_RANKED;
        let olds = if is_crowd {
            std::slice::from_ref(&rarest[rank % rarest.len()])
        } else {
            rarest
        };
        let shared = |old: &ChangeId| {
            let theirs = drafts[*old]
                .old_traits
                .as_ref()
                .map_or(&[][..], |traits| &traits.marks);
            marks
                .iter()
                .filter(|mark| theirs.binary_search(mark).is_ok())
                .count()
        };
        let eligible = olds
            .iter()
            .copied()
            .filter(|old| can_pair(&drafts[*old], &drafts[new], traits));
        let mut olds = eligible.max_set_by_key(shared);
        let is_crowd = is_crowd || olds.len() > MOST_COMPARED;
        if olds.len() > MOST_COMPARED && !olds.contains(&new) {
            olds = vec![olds[rank % olds.len()]];
        }
        Nearest {
            shared: olds.first().map_or(0, shared),
            olds,
            is_crowd,
        }
    }
}

struct Claim<'a> {
    old: ChangeId,
    likeness: Likeness<'a>,
    /// The new object is as like some other old one.
    has_rivals: bool,
}

fn compare<'a>(
    court: &Court<'a>,
    drafts: &[Draft<'a>],
    old: ChangeId,
    new: ChangeId,
) -> Option<Likeness<'a>> {
    Likeness::of(
        court,
        drafts[old].assessment.change,
        drafts[new].assessment.change,
        new,
    )
}

/// It is replaced needlessly, or only along with its leader, so the object at its address is the same before and after.
fn stays_by_itself(draft: &Draft) -> bool {
    let own = draft.assessment.verdict.as_ref();
    own.is_some_and(|own| {
        own.kind == Kind::Spurious || (own.kind == Kind::Unknown && own.follows.is_some())
    })
}

/// A rename pairs any deletion with any creation. A replaced instance can only be another instance of its own block.
fn can_pair(old: &Draft, new: &Draft, new_traits: &Traits) -> bool {
    let names = old
        .old_traits
        .as_ref()
        .and_then(|traits| traits.name)
        .zip(new_traits.name);
    let (old_change, new_change) = (old.assessment.change, new.assessment.change);
    let is_rename =
        (old.assessment.action, new.assessment.action) == (Action::Delete, Action::Create);
    names.is_none_or(|(old, new)| old == new)
        && !stays_by_itself(old)
        && (is_rename || block_of(old_change) == block_of(new_change))
}

/// What an unknown value will be, if what it refers to stays.
fn expected_marks(
    drafts: &[Draft],
    lineage: &Lineage,
    type_name: &str,
    value: &OpenValue,
) -> Vec<Mark> {
    let field = value.path.names().last().unwrap_or_default();
    let feeders = value
        .feed
        .feeders
        .iter()
        .filter(|feeder| feeder.is_only_instance);
    let leaders = feeders.filter_map(|feeder| lineage.predecessor(feeder.change));
    let names = leaders.flat_map(|leader| drafts[leader].assessment.old.names());
    names.map(|name| mark(type_name, field, name)).collect()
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
        verdict: Some(verdict),
        secrets,
        ..assessment
    }
}
