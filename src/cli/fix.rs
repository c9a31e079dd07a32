//! Settles a run's proposals between its plans and, for `--fix`, writes them.

use crate::fix::{Applicability, Fixer, Proposals};
use crate::plan::input;
use crate::report::{Fixed, PlanName, Problem, Report};
use crate::source::{Folders, Source};
use foldhash::HashMap;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// What is kept of each plan until all are judged.
#[derive(Default)]
pub struct Fixing {
    /// What `--fix` was given.
    pub level: Option<Applicability>,
    plans: Mutex<Vec<(Arc<PlanName>, Proposals)>>,
    inputs: Mutex<Vec<KeptInput>>,
}

/// Its plans are read again, to try on them what other plans want.
struct KeptInput {
    number: usize,
    text: String,
    root: PathBuf,
}

impl Fixing {
    pub fn new(level: Option<Applicability>) -> Self {
        Self {
            level,
            ..Self::default()
        }
    }

    pub fn add_plan(&self, name: &Arc<PlanName>, proposals: Proposals) {
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        plans.push((name.clone(), proposals));
    }

    pub fn add_input(&self, number: usize, text: &str, root: &Path) {
        let mut inputs = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        inputs.push(KeptInput {
            number,
            text: text.to_owned(),
            root: root.to_owned(),
        });
    }

    pub fn finish(self, folders: &Folders, report: &mut Report) {
        let mut plans = self
            .plans
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        if self.level.is_none() && plans.len() < 2 {
            return;
        }
        plans.sort_by_key(|it| it.0.number);
        let (names, mut proposals): (Vec<_>, Vec<_>) = plans.into_iter().unzip();
        let places: HashMap<_, _> = names.iter().map(|it| it.number).zip(0..).collect();
        let mut fixer = Fixer::new(
            proposals.iter_mut().collect(),
            self.level.unwrap_or(Applicability::Safe),
        );
        // What could not be judged might have had something against an edit.
        let made = self.level.filter(|_| report.problems.is_empty());
        if made != self.level {
            let warning = "`--fix` edits nothing until all the input can be judged.";
            report.warnings.push(warning.to_owned());
        }
        let mut files = Vec::new();
        if made.is_some() {
            let inputs = self
                .inputs
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner);
            let preview = (names.len() > 1).then(|| fixer.preview(folders)).flatten();
            let objections = preview.map_or_default(|preview| {
                crate::parallel::map(&inputs, 4, |input| {
                    let plans = input::plans_in(&input.text).into_iter().enumerate();
                    let object = |(at, plan): (usize, Result<_, _>)| {
                        let (plan, place) = (plan.ok()?, *places.get(&(input.number, at))?);
                        Some((
                            place,
                            preview.objections(place, &Source::new(&input.root, &plan, folders)),
                        ))
                    };
                    plans.filter_map(object).collect_vec()
                })
            });
            for (place, objections) in objections.iter().flatten().sorted_by_key(|it| it.0) {
                fixer.heed(objections, &names[*place].shown);
            }
            fixer.spare_the_unheard(folders);
            let outcome = fixer.write();
            files.extend(outcome.changed.iter().map(|it| it.display().to_string()));
            report
                .problems
                .extend(outcome.failed.iter().map(|(file, error)| {
                    Problem::new(
                        file,
                        format!("`--fix` cannot write it: {error}. It is as it was."),
                    )
                }));
        }
        report.fixed = self.level.map(|level| Fixed { level, files });
        for entry in &mut report.entries {
            if let Some(mend) = &mut entry.finding.mend
                && let Some(proposal) = places
                    .get(&entry.plan.number)
                    .and_then(|at| proposals[*at].get(mend.number))
            {
                mend.update(proposal, made);
            }
        }
        let lacks_source = |entry: &crate::report::Entry| {
            entry.finding.kind == crate::model::Kind::Spurious && entry.finding.mend.is_none()
        };
        if made.is_some() && report.entries.iter().any(lacks_source) {
            report.warnings.push(
                "`--fix` found no `.tf` files for a plan. Name the root module's folder with `--source`.".to_owned(),
            );
        }
    }
}
