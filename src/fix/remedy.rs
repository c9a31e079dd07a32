//! What would end a finding, as steps on paths. Nothing here knows how a value is written.

use super::{Applicability, Topic};
use crate::compare::general::{KEY_DROPPED, KEY_IGNORED};
use crate::compare::{Difference, Edit, Flag};
use crate::judge::{Assessment, Move, Role, Verdict};
use crate::model::path::{Path, Step, prefixes};
use crate::model::{Action, Kind};
use crate::resource::{Context, Resource};
use crate::rules::Knowledge;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use std::cell::LazyCell;

/// The steps for one finding.
pub struct Remedy<'a> {
    pub applicability: Applicability,
    /// The resource whose source is edited. For a `moved` block, the new address.
    pub address: &'a str,
    pub respellings: Vec<Respelling<'a>>,
    pub moved: Option<Move<'a>>,
    /// No part of the finding is left over, other than what it follows.
    pub is_whole: bool,
}

/// A difference to end by its own [`Edit`].
#[derive(Clone, Copy)]
pub struct Respelling<'a> {
    pub difference: &'a Difference,
    pub basis: Basis,
    /// How many of the lists and objects around it AWS lacks. They go too, once they are empty.
    pub lacked_around: usize,
}

/// Why the new text is the right one.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Basis {
    /// AWS spells it so, for every resource.
    #[default]
    Aws,
    /// This one object was applied with it.
    Applied,
}

/// Whether it has a finding of a kind that `--fix` may have an edit for.
pub fn is_due(assessment: &Assessment) -> bool {
    let is_mendable = |verdict: &Verdict| {
        matches!(verdict.kind, Kind::Spurious | Kind::Unknown) || verdict.twin.is_some()
    };
    assessment.verdict.as_deref().is_some_and(is_mendable)
        || (assessment.flags.iter())
            .any(|flag| matches!(flag.kind, Kind::Perpetual | Kind::Dropped))
}

/// One for each finding that has a remedy, and `None` for a spurious or perpetual one that has none.
pub fn of<'a: 'c, 'c>(
    context: &'c Context<'c>,
    assessment: &'a Assessment,
) -> Vec<(Topic, Option<Remedy<'a>>)> {
    let mender = Mender::new(context, assessment);
    let mut remedies = Vec::new();
    let verdict = assessment.verdict.as_ref();
    if let Some(verdict) = verdict {
        let remedy = mender.verdict(verdict);
        if remedy.is_some() || verdict.kind == Kind::Spurious {
            remedies.push((Topic::Verdict, remedy));
        }
    }
    let perpetual = mender.flags(Kind::Perpetual).collect_vec();
    // A spurious verdict's own differences say all that has to change.
    if !perpetual.is_empty() && verdict.is_none_or(|it| it.kind != Kind::Spurious) {
        remedies.push((Topic::Perpetual, mender.perpetual(&perpetual)));
    }
    let dropped = mender.flags(Kind::Dropped).collect_vec();
    for rule in dropped.iter().map(|flag| flag.rule).unique() {
        let flags = dropped.iter().filter(|flag| flag.rule == rule);
        if let Some(remedy) = mender.dropped(&flags.copied().collect_vec()) {
            remedies.push((Topic::Dropped(rule), Some(remedy)));
        }
    }
    remedies
}

struct Mender<'a, 'c> {
    context: &'c Context<'c>,
    assessment: &'a Assessment<'a>,
    /// The places that AWS returns in a spelling of its own.
    respelt_by_aws: HashSet<Path>,
    /// Each misspelt key, by the path of the object that it is in and by the key that was meant.
    misspelt: HashMap<(&'a [Step], &'a str), &'a Difference>,
    /// The objects that have a key which is never sent.
    with_stray_key: HashSet<&'a [Step]>,
    /// The places of what is dropped, and of all that holds it.
    around_dropped: HashSet<&'a [Step]>,
}

fn is_exact(difference: &Difference) -> bool {
    !matches!(difference.edit, Edit::Prose | Edit::ReadInto(_))
}

fn parent(path: &Path) -> &[Step] {
    path.steps.split_last().map_or(&[], |(_, parent)| parent)
}

fn by_aws(difference: &Difference) -> Respelling<'_> {
    Respelling {
        difference,
        basis: Basis::Aws,
        lacked_around: 0,
    }
}

impl<'a: 'c, 'c> Mender<'a, 'c> {
    fn new(context: &'c Context<'c>, assessment: &'a Assessment<'a>) -> Self {
        // An assessment has no perpetual flags for an update.
        let unraised = (assessment.action == Action::Update)
            .then(|| Resource::new(context, assessment.change, Action::Update).ok())
            .flatten()
            .map_or_default(|it| Knowledge::of(&assessment.change.type_name).flags(&it));
        let perpetual = (assessment.flags.iter().chain(&unraised))
            .filter(|flag| flag.kind == Kind::Perpetual && is_exact(&flag.at));
        let misspelling = |flag: &'a Flag| match &flag.at.edit {
            Edit::Rename(meant) if flag.kind == Kind::Dropped => {
                Some(((parent(&flag.at.path), meant.as_str()), &flag.at))
            }
            _ => None,
        };
        let strays = assessment
            .flags
            .iter()
            .filter(|flag| flag.rule == &KEY_DROPPED);
        let dropped = assessment
            .flags
            .iter()
            .filter(|flag| flag.kind == Kind::Dropped);
        Self {
            context,
            assessment,
            around_dropped: dropped
                .flat_map(|flag| prefixes(&flag.at.path.steps))
                .collect(),
            with_stray_key: strays.map(|flag| parent(&flag.at.path)).collect(),
            respelt_by_aws: perpetual.map(|flag| flag.at.path.clone()).collect(),
            misspelt: assessment.flags.iter().filter_map(misspelling).collect(),
        }
    }

    /// An edit is no cure if it adds the key that a stray one was meant to be, or deletes the object that has one.
    fn is_curable(&self, difference: &Difference) -> bool {
        let (steps, around) = (&difference.path.steps[..], parent(&difference.path));
        let name = steps.last().and_then(Step::name).unwrap_or_default();
        let may_be_meant = difference.after.is_unset()
            && self.with_stray_key.contains(around)
            && !self.misspelt.contains_key(&(around, name));
        is_exact(difference) && !may_be_meant && !self.with_stray_key.contains(steps)
    }

    /// AWS is sent the same without what is dropped, but to give up on that is the user's choice.
    fn may_erase_dropped(&self, difference: &Difference) -> bool {
        !matches!(difference.edit, Edit::Rename(_) | Edit::Reorder)
            && self.around_dropped.contains(&difference.path.steps[..])
    }

    fn flags(&self, kind: Kind) -> impl Iterator<Item = &'a Flag> {
        let flags = self.assessment.flags.iter();
        flags.filter(move |flag| flag.kind == kind)
    }

    fn remedy(&self, applicability: Applicability, steps: Vec<Respelling<'a>>) -> Remedy<'a> {
        let mut remedy = Remedy {
            applicability,
            address: &self.assessment.change.address,
            respellings: steps,
            moved: None,
            is_whole: true,
        };
        // A key that seems to be missing is supplied by correcting the misspelt one beside it.
        for step in &mut remedy.respellings {
            let path = &step.difference.path;
            let name = path.steps.last().and_then(Step::name).unwrap_or_default();
            if let Some(misspelt) = self.misspelt.get(&(parent(path), name)) {
                (*step, remedy.applicability) = (by_aws(misspelt), Applicability::Unsafe);
            }
        }
        if remedy
            .respellings
            .iter()
            .any(|it| self.may_erase_dropped(it.difference))
        {
            remedy.applicability = Applicability::Unsafe;
        }
        remedy
    }

    fn respelling(&self, difference: &'a Difference) -> Respelling<'a> {
        let basis = match self.respelt_by_aws.contains(&difference.path) {
            true => Basis::Aws,
            false => Basis::Applied,
        };
        Respelling {
            difference,
            basis,
            lacked_around: difference.lacked_around,
        }
    }

    fn verdict(&self, verdict: &'a Verdict<'a>) -> Option<Remedy<'a>> {
        let Some(twin) = &verdict.twin else {
            return self.spellings(verdict);
        };
        let moved = twin.moved.filter(|_| verdict.shift.is_none())?;
        let applicability = match moved.is_proven {
            true => Applicability::Safe,
            false => Applicability::Unsafe,
        };
        Some(Remedy {
            address: twin.address,
            moved: Some(moved),
            ..self.remedy(applicability, Vec::new())
        })
    }

    /// `None` unless every cause of its own has an edit.
    fn spellings(&self, verdict: &'a Verdict<'a>) -> Option<Remedy<'a>> {
        let (mut applicability, mut steps) = (Applicability::Safe, Vec::new());
        let misspelt: HashMap<_, _> = self.misspelt.values().map(|it| (&it.path, *it)).collect();
        let (change, action) = (self.assessment.change, self.assessment.action);
        let resource = LazyCell::new(|| Resource::new(self.context, change, action).ok());
        // What does not force the replacement is forgiven or ignored, unless it would be an update of its own.
        let would_update = |path: &Path| {
            resource.as_ref().is_some_and(|it| {
                Knowledge::of(&change.type_name).updates_in_place(it, path)
                    && !it.ignores(path.attribute())
            })
        };
        for weighed in &verdict.differences {
            let difference = &weighed.difference;
            let is_spurious = difference.kind() == Kind::Spurious;
            let is_forgiven = difference.rule.is_some_and(|it| it.forgiven_from.is_some());
            match weighed.role {
                Role::Idle
                    if self.is_curable(difference)
                        && !is_forgiven
                        && would_update(&difference.path) => {}
                Role::Cause if verdict.inherits(difference) => continue,
                Role::Cause if is_spurious && self.is_curable(difference) => {}
                Role::Cause if difference.rule == Some(&KEY_IGNORED) => {
                    steps.push(by_aws(misspelt.get(&difference.path)?));
                    applicability = Applicability::Unsafe;
                    continue;
                }
                Role::Cause if is_pin(difference) => applicability = Applicability::Unsafe,
                Role::Cause => return None,
                _ => continue,
            }
            steps.push(self.respelling(difference));
        }

        let is_due = match verdict.kind {
            Kind::Spurious => verdict.follows.is_some() || !steps.is_empty(),
            Kind::Unknown => applicability == Applicability::Unsafe && verdict.reason.is_none(),
            _ => false,
        };
        is_due.then(|| self.remedy(applicability, steps))
    }

    fn perpetual(&self, flags: &[&'a Flag]) -> Option<Remedy<'a>> {
        // To edit what does not differ would be a cause of its own, on an object that might have stayed.
        let may_stay = (self.assessment.verdict.as_ref()).filter(|it| it.kind == Kind::Unknown);
        let differing = may_stay.map(|verdict| {
            let differences = verdict.differences.iter();
            HashSet::from_iter(differences.map(|it| it.difference.path.attribute()))
        });
        let is_mendable = |flag: &&&Flag| {
            flag.rule.kind != Kind::Unknown
                && self.is_curable(&flag.at)
                && (differing.as_ref()).is_none_or(|it| it.contains(flag.at.path.attribute()))
        };
        let steps = flags.iter().filter(is_mendable);
        let steps = steps.map(|flag| by_aws(&flag.at)).collect_vec();
        (!steps.is_empty()).then(|| Remedy {
            is_whole: steps.len() == flags.len(),
            ..self.remedy(Applicability::Safe, steps)
        })
    }

    fn dropped(&self, flags: &[&'a Flag]) -> Option<Remedy<'a>> {
        let steps = flags.iter().filter(|flag| is_exact(&flag.at));
        let steps = steps.map(|flag| by_aws(&flag.at)).collect_vec();
        (!steps.is_empty()).then(|| Remedy {
            is_whole: steps.len() == flags.len(),
            ..self.remedy(Applicability::Unsafe, steps)
        })
    }
}

/// Writes down what the object has, where nothing is written. That overwrites nobody's change.
fn is_pin(difference: &Difference) -> bool {
    matches!(difference.edit, Edit::Restore)
        && difference.kind() == Kind::Unknown
        && difference.after.is_zero()
        && difference.path.outer == difference.path.steps.len()
}
