//! The proposals of a whole run: which of them its plans agree on, and writing those.

use super::check::{self, Group, Trial};
use super::splice::{Finish, Splicer};
use super::{Applicability, Edit, Left, Patch, Proposal, Proposals, groups, unheard};
use crate::files::Draft;
use crate::parallel::map_waiting;
use crate::source::written::File;
use crate::source::{Folders, Source};
use foldhash::HashSet;
use itertools::Itertools;
use std::io;
use std::path::PathBuf;

/// A proposal, by its plan and its number there.
type Id = (usize, usize);

/// Decides over all the plans of a run.
pub struct Fixer<'a> {
    plans: Vec<&'a mut Proposals>,
    level: Applicability,
    splicer: Splicer,
}

/// All the edits of a run, made in memory.
pub struct Preview<'a> {
    fixer: &'a Fixer<'a>,
    folders: &'a Folders,
    edited: Folders,
    due: Vec<Id>,
}

/// What one plan has against the edits of others.
pub struct Objections(Vec<Id>);

/// What became of each file.
#[derive(Default)]
pub struct Outcome {
    pub changed: Vec<PathBuf>,
    pub failed: Vec<(PathBuf, io::Error)>,
}

impl<'a> Fixer<'a> {
    /// Leaves the proposals that want different edits in one place.
    pub fn new(plans: Vec<&'a mut Proposals>, level: Applicability) -> Self {
        let mut fixer = Self {
            plans,
            level,
            splicer: Splicer::default(),
        };
        for level in [Applicability::Safe, Applicability::Unsafe] {
            let due = fixer.standing(level);
            let contested = groups::conflicting(&fixer.edits(&due))
                .into_iter()
                .map(|at| due[at]);
            let contested = contested
                .filter(|id| fixer.get(*id).applicability == level)
                .collect_vec();
            fixer.leave(&contested, &Left::Conflict);
        }
        fixer
    }

    fn get(&self, (plan, number): Id) -> &Proposal {
        &self.plans[plan].all[number]
    }

    fn standing(&self, level: Applicability) -> Vec<Id> {
        let is_due = |it: &Proposal| it.has_edits() && it.applicability <= level;
        let plans = self.plans.iter().enumerate();
        plans
            .flat_map(|(plan, it)| it.all.iter().positions(is_due).map(move |at| (plan, at)))
            .collect()
    }

    fn edits(&self, ids: &[Id]) -> Vec<&[Edit]> {
        ids.iter()
            .map(|id| &self.get(*id).patch.edits[..])
            .collect()
    }

    /// Those that were checked together with them go too.
    fn leave(&mut self, ids: &[Id], left: &Left) {
        let Some(least) = ids.iter().map(|id| self.get(*id).applicability).min() else {
            return;
        };
        let mut due = self.standing(Applicability::Unsafe);
        due.retain(|id| self.get(*id).applicability >= least);
        let ids: HashSet<Id> = ids.iter().copied().collect();
        for group in groups::sharing(&self.edits(&due)) {
            if group.iter().any(|at| ids.contains(&due[*at])) {
                for (plan, number) in group.into_iter().map(|at| due[at]) {
                    let is_named = ids.contains(&(plan, number));
                    self.plans[plan].all[number].left =
                        Some(if is_named { left.clone() } else { Left::Shares });
                }
            }
        }
        self.plans.iter_mut().for_each(|it| it.conclude());
    }

    /// `None` if no value is to be edited.
    pub fn preview(&'a self, folders: &'a Folders) -> Option<Preview<'a>> {
        let mut due = self.standing(self.level);
        due.retain(|id| self.get(*id).patch.wish.reaches_inside());
        let patches = due.iter().map(|id| &self.get(*id).patch).collect_vec();
        (!due.is_empty()).then(|| Preview {
            fixer: self,
            edited: check::edited(folders, &self.splicer, &patches, Finish::LaidOut),
            folders,
            due,
        })
    }

    pub fn heed(&mut self, objections: &Objections, plan: &str) {
        self.leave(&objections.0, &Left::HarmsPlan(plan.to_owned()));
    }

    /// Leaves the edits to a document that some other root module reads. All plans must have been heard.
    pub fn spare_the_unheard(&mut self, folders: &Folders) {
        let due = self.standing(self.level);
        let files = |id: &Id| {
            self.get(*id)
                .patch
                .edits
                .iter()
                .map(|it| &*it.file.real_path)
        };
        let readers = unheard::readers(due.iter().flat_map(files), folders);
        let read = due
            .iter()
            .filter_map(|id| Some((files(id).find_map(|it| readers.get(it))?, *id)));
        for (reader, ids) in read.into_group_map().into_iter().sorted() {
            self.leave(&ids, &Left::Unheard(reader.clone()));
        }
    }

    /// No file is replaced until all have been written beside their places, so a finding gets all its edits or none.
    pub fn write(mut self) -> Outcome {
        let mut outcome = Outcome::default();
        loop {
            let due = self.standing(self.level);
            let contents = self
                .splicer
                .contents(self.edits(&due).into_iter().flatten(), Finish::LaidOut);
            let drafts = map_waiting(contents, |(file, bytes)| match draft(&file, &bytes) {
                Ok(draft) => Ok((file, draft)),
                Err(error) => Err((file, error)),
            });
            let (drafts, mut failed): (Vec<_>, Vec<_>) = drafts.into_iter().partition_result();
            let is_ready = failed.is_empty();
            let drafts = if is_ready { drafts } else { Vec::new() };
            for (file, committed) in map_waiting(drafts, |(file, draft)| (file, draft.commit())) {
                match committed {
                    Ok(()) => outcome.changed.push(file.path.clone()),
                    Err(error) => failed.push((file, error)),
                }
            }
            for (file, error) in failed {
                let is_in_it = |id: &Id| {
                    let mut edits = self.get(*id).patch.edits.iter();
                    edits.any(|it| it.file.real_path == file.real_path)
                };
                let stopped = due.iter().copied().filter(is_in_it).collect_vec();
                self.leave(&stopped, &Left::Unwritable(file.path.clone()));
                outcome.failed.push((file.path.clone(), error));
            }
            if is_ready {
                return outcome;
            }
        }
    }
}

fn draft(file: &File, bytes: &[u8]) -> io::Result<Draft> {
    let is_as_read = std::fs::read(&file.real_path)? == file.bytes;
    is_as_read.ok_or_else(|| io::Error::other("it has changed since it was read"))?;
    Draft::new(&file.real_path, bytes)
}

impl Preview<'_> {
    /// The edits that other plans want, and that would change this one.
    pub fn objections(&self, plan: usize, source: &Source) -> Objections {
        let patch = |id: &Id| &self.fixer.get(*id).patch;
        let own = self
            .due
            .iter()
            .filter(|id| id.0 == plan)
            .map(patch)
            .collect_vec();
        if own.len() == self.due.len() {
            return Objections(Vec::new());
        }
        let trial = Trial::new(source, self.folders, &self.fixer.splicer);
        let mut objections = self.due.clone();
        objections.retain(|id| trial.unseen.by_name(patch(id)).is_some());
        if trial.passes(&self.edited, &own) {
            return Objections(objections);
        }
        let sharing = groups::sharing(&self.fixer.edits(&self.due));
        let groups: Vec<Group> = sharing
            .iter()
            .map(|it| it.iter().map(|at| patch(&self.due[*at])).collect())
            .collect();
        let own: HashSet<*const Patch> = own.into_iter().map(std::ptr::from_ref).collect();
        let refused = trial.sift(&[], &groups, Finish::LaidOut, |it| {
            own.contains(&std::ptr::from_ref(it))
        });
        let refused = refused.iter().flat_map(|it| &sharing[it.0]);
        objections.extend(refused.map(|at| self.due[*at]));
        Objections(objections)
    }
}
