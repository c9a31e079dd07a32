//! The sentences that open a verdict: what the change costs, and whether it is needed.

use super::{Finding, Subject};
use crate::judge::Verdict;
use crate::model::{Action, Kind, Piece};
use crate::prose::{code, first_few};
use itertools::Itertools;

pub fn message(subject: &Subject, verdict: &Verdict, finding: &Finding) -> String {
    let judgement = judgement(subject, verdict, finding);
    // The finding that shows a shift's fix has said what it costs.
    let is_repeat = verdict.shift.is_some() && finding.follows.is_some();
    let is_routine = verdict.kind == Kind::Unjudged && verdict.stake.is_none();
    if is_repeat || is_routine {
        judgement
    } else {
        format!("{} {judgement}", verdict.cost)
            .trim_end()
            .to_owned()
    }
}

fn judgement(subject: &Subject, verdict: &Verdict, finding: &Finding) -> String {
    if let Some(shift) = &verdict.shift {
        let label = subject
            .secrets
            .sentence(&Piece::Value(shift.label.clone()).into());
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
                Kind::Spurious => "is created with the same settings: only the address changes",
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
            let has_own_edit = finding
                .differences
                .iter()
                .any(|shown| shown.kind == Kind::Real);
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
