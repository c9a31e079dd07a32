//! The sentences that open a verdict: what the change costs, and whether it is needed.

use super::{Finding, Subject};
use crate::compare::Difference;
use crate::compare::general::KNOWN_AFTER_APPLY;
use crate::judge::{ChangeId, Origin, Role, Shift, Verdict, reasons};
use crate::model::{Action, Kind, Piece};
use crate::prose::{code, first_few};
use crate::rules::Knowledge;
use itertools::Itertools;

pub fn message(subject: &Subject, verdict: &Verdict, finding: &Finding) -> String {
    let judgement = judgement(subject, verdict, finding);
    if verdict.kind == Kind::Unjudged && verdict.stake.is_none() {
        return judgement;
    }
    format!("{} {judgement}", verdict.cost)
        .trim_end()
        .to_owned()
}

/// One line for a verdict that only follows another, or shares its fix. `None` if there is more to say.
pub fn brief(subject: &Subject, verdict: &Verdict) -> Option<String> {
    let is_open = |difference: &Difference| {
        difference.after.holds_unknown()
            && [Some(&KNOWN_AFTER_APPLY), Some(&reasons::FOLLOWS)].contains(&difference.rule)
    };
    let mut differences = verdict.differences.iter();
    differences
        .all(|weighed| {
            weighed.role == Role::Idle
                || (weighed.role == Role::Cause && is_open(&weighed.difference))
        })
        .then_some(())?;
    let comes_back = if verdict.kind == Kind::Spurious {
        "comes back"
    } else {
        "may come back"
    };
    let leader = verdict
        .follows
        .as_ref()
        .map(|follows| &subject.all[follows.leader]);
    Some(match (&verdict.twin, &verdict.shift, leader) {
        (Some(twin), Some(shift), _) => format!(
            "{} {comes_back} as {}",
            label(subject, shift),
            code(twin.address)
        ),
        (Some(twin), None, _)
            if twin
                .moved
                .is_some_and(|moved| moved.listed_under != subject.id) =>
        {
            format!("{comes_back} as {}", code(twin.address))
        }
        // A cluster that goes with its subnet deserves more than a line.
        (None, _, Some(leader))
            if verdict.stake.is_none() || leader.verdict.as_ref()?.stake.is_some() =>
        {
            format!("follows {}", code(&leader.change.address))
        }
        (None, _, None) => format!(
            "depends on {}",
            code(subject.address_of(dependency(subject, verdict)?))
        ),
        _ => return None,
    })
}

/// The one judged resource that makes a minor one unknown, although that proves nothing.
pub fn dependency(subject: &Subject, verdict: &Verdict) -> Option<ChangeId> {
    let is_minor = verdict.stake.is_none()
        && verdict.twin.is_none()
        && !Knowledge::of(&subject.assessment.change.type_name).is_full();
    let [Origin::Pending { leader, .. }] = verdict.origins.as_slice() else {
        return None;
    };
    leader.filter(|leader| {
        is_minor && verdict.causes().count() == 1 && subject.all[*leader].verdict.is_some()
    })
}

fn label(subject: &Subject, shift: &Shift) -> String {
    subject
        .secrets
        .sentence(&Piece::Value(shift.label.clone()).into())
}

fn judgement(subject: &Subject, verdict: &Verdict, finding: &Finding) -> String {
    if let Some(shift) = &verdict.shift {
        let label = label(subject, shift);
        return match (&verdict.twin, verdict.kind) {
            (None, _) => format!("{label} really goes: it comes back at no other index."),
            (Some(twin), Kind::Spurious) => {
                format!("{label} comes back as {}.", code(twin.address))
            }
            (Some(twin), Kind::Unknown) => {
                format!("{label} may come back as {}.", code(twin.address))
            }
            (Some(twin), _) => {
                format!("{label} comes back as {}, but differs.", code(twin.address))
            }
        };
    }
    let leader = verdict
        .follows
        .as_ref()
        .map(|follows| &subject.all[follows.leader]);
    match (&verdict.twin, leader) {
        (Some(_), Some(leader)) if verdict.kind == Kind::Spurious => {
            format!(
                "Only its address changes, along with that of {}.",
                code(&leader.change.address)
            )
        }
        (Some(twin), _) => {
            let likeness = match verdict.kind {
                Kind::Spurious if finding.has_rules => {
                    "is created with the same settings: only the address changes"
                }
                Kind::Spurious => {
                    "is created, and nothing that is written for it differs: only the address changes"
                }
                Kind::Unknown if verdict.reason == Some(&reasons::TWINS_ALIKE) => {
                    "is created, and is just like it, but so is another"
                }
                Kind::Unknown => "is created, and may be the same under a new address",
                _ => "is created under the same name, but differs",
            };
            format!("{} {likeness}.", code(twin.address))
        }
        (None, Some(leader)) => {
            let fate = match leader.verdict.as_ref() {
                Some(theirs) if theirs.shift.is_some() && theirs.twin.is_some() => "shifted",
                Some(theirs) if theirs.twin.is_some() => "renamed",
                _ if leader.action == Action::Update => "updated",
                _ => "replaced",
            };
            let has_own_edit = finding.differences.iter().any(|shown| {
                shown.kind == Kind::Real || shown.role == super::Role::RidesOnReplacement
            });
            let opening = if has_own_edit {
                "It"
            } else {
                "Not your edit: it"
            };
            format!(
                "{opening} happens because {} is {fate}.",
                code(&leader.change.address)
            )
        }
        (None, None) => by_itself(subject, verdict, finding),
    }
}

fn by_itself(subject: &Subject, verdict: &Verdict, finding: &Finding) -> String {
    match (verdict.reason, verdict.kind) {
        (Some(reason), _) => reason.summary,
        (_, Kind::Unjudged) => {
            let attributes = verdict.causes().map(|cause| cause.path.steps.first());
            let shown = attributes
                .flatten()
                .unique()
                .map(|step| code(subject.secrets.path(std::slice::from_ref(step))));
            return format!("Replaced because of {}.", first_few(shown, 5));
        }
        (_, Kind::Spurious) if finding.action == Action::Update => "Nothing really changes.",
        (_, Kind::Spurious) => "Nothing that forces it really changes.",
        (_, Kind::Unknown) => "The plan cannot show whether that is needed.",
        _ => "",
    }
    .to_owned()
}
