//! What can be done about each finding of one plan.

use super::check::{Group, Trial};
use super::moved::{self, Existing};
use super::remedy::{self, Remedy};
use super::splice::{Finish, Splicer};
use super::{Applicability, Hunk, Left, Patch, Topic, follow, groups, hunks, place, premises};
use crate::judge::{Assessment, ChangeId};
use crate::model::address::Address;
use crate::parallel::ENOUGH_FOR_THREADS;
use crate::resource::Context;
use crate::source::{Folders, Source};
use itertools::Itertools;
use std::sync::OnceLock;

/// What can be done about one finding.
pub struct Proposal {
    change: ChangeId,
    pub topic: Topic,
    pub applicability: Applicability,
    pub left: Option<Left>,
    /// What it takes for the finding to be gone from the next plan. `None` if no `--fix` ends it.
    pub ended_by: Option<Applicability>,
    pub(super) patch: Patch,
    is_whole: bool,
    leaders: Vec<ChangeId>,
}

/// One plan's, in the order of its assessments.
#[derive(Default)]
pub struct Proposals {
    pub(super) all: Vec<Proposal>,
    splicer: Splicer,
}

impl Proposal {
    pub fn has_edits(&self) -> bool {
        self.left.is_none() && !self.patch.edits.is_empty()
    }

    /// The resource whose source is edited, and those of its attributes that are.
    pub fn attributes(&self) -> (&str, impl Iterator<Item = &str>) {
        let attributes = self.patch.wish.entries.keys();
        (&self.patch.address, attributes.map(|it| it.as_str()))
    }
}

impl Proposals {
    pub fn new(
        context: &Context,
        assessments: &[Assessment],
        folders: &Folders,
        to_be_made: Option<Applicability>,
    ) -> Self {
        let is_due = |id: &ChangeId| remedy::is_due(&assessments[*id]);
        let mut due = (0..assessments.len()).filter(is_due).peekable();
        if due.peek().is_none() || !context.source.is_there() {
            return Self::default();
        }
        let existing = OnceLock::new();
        let existing = || {
            existing.get_or_init(|| {
                let twins = assessments
                    .iter()
                    .filter_map(|it| Some((it, it.verdict.as_ref()?.twin.as_ref()?)));
                Existing::around(
                    &context.source,
                    twins.flat_map(|(old, twin)| [&*old.change.address, twin.address]),
                )
            })
        };
        let all = crate::parallel::map(&due.collect_vec(), ENOUGH_FOR_THREADS, |id| {
            let assessment = &assessments[*id];
            let propose = |(topic, remedy): (Topic, Option<Remedy>)| {
                let verdict = assessment
                    .verdict
                    .as_ref()
                    .filter(|_| topic == Topic::Verdict);
                let placed = match &remedy {
                    Some(remedy) => patch(&context.source, remedy, &existing),
                    None if verdict.is_some_and(|it| it.shift.is_some()) => Err(Left::Shifted),
                    None => Err(Left::NoEdit),
                };
                Proposal {
                    change: *id,
                    topic,
                    applicability: remedy
                        .as_ref()
                        .map_or(Applicability::Safe, |it| it.applicability),
                    left: placed.as_ref().err().cloned(),
                    ended_by: None,
                    patch: placed.unwrap_or_default(),
                    is_whole: remedy.is_some_and(|it| it.is_whole),
                    leaders: verdict
                        .and_then(|it| it.follows.as_ref())
                        .map_or_default(|it| it.all.clone()),
                }
            };
            remedy::of(context, assessment)
                .into_iter()
                .map(propose)
                .collect_vec()
        });
        let mut proposals = Self {
            all: all.into_iter().flatten().collect(),
            ..Self::default()
        };
        proposals.check(&context.source, folders, to_be_made);
        proposals.conclude();
        proposals
    }

    /// One assessment's, each with its number.
    pub fn of(&self, change: ChangeId) -> impl Iterator<Item = (usize, &Proposal)> {
        let first = self.all.partition_point(|it| it.change < change);
        (first..)
            .zip(&self.all[first..])
            .take_while(move |it| it.1.change == change)
    }

    pub fn get(&self, number: usize) -> Option<&Proposal> {
        self.all.get(number)
    }

    pub fn hunks(&self, proposal: &Proposal) -> Vec<Hunk> {
        hunks::of(&self.splicer, &proposal.patch.edits)
    }

    fn standing(&self, wanted: impl Fn(Applicability) -> bool) -> Vec<usize> {
        self.all
            .iter()
            .positions(|it| it.has_edits() && wanted(it.applicability))
            .collect()
    }

    fn edits(&self, numbers: &[usize]) -> Vec<&[super::Edit]> {
        numbers
            .iter()
            .map(|at| &self.all[*at].patch.edits[..])
            .collect()
    }

    /// The safe edits are tried alone, and then the others on top of them.
    fn check(&mut self, source: &Source, folders: &Folders, to_be_made: Option<Applicability>) {
        let (trial, splicer) = (OnceLock::new(), std::mem::take(&mut self.splicer));
        for level in [Applicability::Safe, Applicability::Unsafe] {
            let standing = self.standing(|it| it <= level);
            for at in groups::conflicting(&self.edits(&standing)) {
                let proposal = &mut self.all[standing[at]];
                if proposal.applicability == level {
                    proposal.left = Some(Left::Conflict);
                }
            }
            let mut due = self.standing(|it| it == level);
            // A `moved` block changes no value.
            due.retain(|at| self.all[*at].patch.wish.reaches_inside());
            if due.is_empty() {
                continue;
            }
            let trial = trial.get_or_init(|| Trial::new(source, folders, &splicer));
            for at in &due {
                self.all[*at].left = trial.unseen.reader_of(&self.all[*at].patch);
            }
            due.retain(|at| self.all[*at].left.is_none());
            let patch = |at: &usize| &self.all[*at].patch;
            let made = self
                .standing(|it| it < level)
                .iter()
                .map(patch)
                .collect_vec();
            let sharing = groups::sharing(&self.edits(&due));
            let groups: Vec<Group> = sharing
                .iter()
                .map(|it| it.iter().map(|at| patch(&due[*at])).collect())
                .collect();
            // What will be written is tried as it will be written.
            let finish = match Some(level) <= to_be_made {
                true => Finish::LaidOut,
                false => Finish::Bare,
            };
            for (group, left) in trial.sift(&made, &groups, finish, |_| true) {
                sharing[group]
                    .iter()
                    .for_each(|at| self.all[due[*at]].left = Some(left.clone()));
            }
        }
        drop(trial);
        self.splicer = splicer;
    }

    /// Works out which findings end: a follower does once all its leaders do.
    pub(super) fn conclude(&mut self) {
        let count = self.all.len();
        let (mut followers, mut waiting) = (vec![Vec::new(); count], vec![0; count]);
        for (at, proposal) in self.all.iter().enumerate() {
            waiting[at] = proposal.leaders.len();
            for leader in &proposal.leaders {
                let verdicts = self.of(*leader).filter(|it| it.1.topic == Topic::Verdict);
                verdicts.for_each(|(leader, _)| followers[leader].push(at));
            }
        }
        let mut needs = self.all.iter().map(|it| it.applicability).collect_vec();
        self.all.iter_mut().for_each(|it| it.ended_by = None);
        let mut ready = waiting.iter().positions(|it| *it == 0).collect_vec();
        while let Some(at) = ready.pop() {
            if self.all[at].left.is_some() || !self.all[at].is_whole {
                continue;
            }
            self.all[at].ended_by = Some(needs[at]);
            for follower in &followers[at] {
                needs[*follower] = needs[*follower].max(needs[at]);
                waiting[*follower] -= 1;
                ready.extend((waiting[*follower] == 0).then_some(follower));
            }
        }
        for proposal in self
            .all
            .iter_mut()
            .filter(|it| it.ended_by.is_none() && !it.has_edits())
        {
            proposal.left.get_or_insert(Left::Follows);
        }
    }
}

fn patch<'e>(
    source: &Source,
    remedy: &Remedy,
    existing: &impl Fn() -> &'e Existing,
) -> Result<Patch, Left> {
    let address = Address::parse(remedy.address);
    let mut patch = Patch {
        address: remedy.address.to_owned(),
        is_private: true,
        ..Patch::default()
    };
    let mut steps = remedy.respellings.clone();
    steps.sort_by_key(|it| it.difference.path.attribute());
    for steps in
        steps.chunk_by(|a, b| a.difference.path.attribute() == b.difference.path.attribute())
    {
        let block = source.written_block(&address, steps[0].difference.path.attribute());
        let block = block.ok_or_else(|| missing(source, &address))?;
        let wish = follow::wish(&block, steps)?;
        for step in steps {
            premises::in_resource(source, &address, step.difference)?;
        }
        let edits = place::edits(source, &address, &block, &wish)?;
        let is_in_block = |edit: &super::Edit| {
            (block.origin.span.as_ref()).is_some_and(|it| {
                it.file.real_path == edit.file.real_path && it.range.contains(&edit.range.start)
            })
        };
        patch.is_private &= address.modules.is_empty() && edits.iter().all(is_in_block);
        patch.edits.extend(edits);
        patch.wish.merge(&wish);
    }
    if let Some(moved) = remedy.moved {
        patch
            .edits
            .push(moved::edit(source, moved, &address, existing())?);
    }
    Ok(patch)
}

fn missing(source: &Source, address: &Address) -> Left {
    match source.locate(address, &[]) {
        _ if source.declared(address).is_some() => Left::Differs,
        Some(_) => Left::Fetched,
        None if address.modules.is_empty() && source.declares(address.resource) => Left::Differs,
        None => Left::NoSource,
    }
}
