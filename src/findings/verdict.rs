//! A verdict as a finding: its message, differences, notes and fix.

use super::finding::Follows;
use super::{
    Detail, Finding, Fix, Role, Shown, Subject, fingerprint, fix, message, origins, renames,
};
use crate::compare::Difference;
use crate::compare::general::{KEY_IGNORED, KNOWN_AFTER_APPLY, NOT_VISIBLE};
use crate::judge::{self, ChangeId, Verdict, Weighed, reasons};
use crate::model::address::Address;
use crate::model::path::Step;
use crate::model::{Action, Kind, Rule};
use crate::prose::code;
use foldhash::HashSet;
use itertools::Itertools;

const READ_FIRST: &str = "Apply what the data source waits for first, and plan again.";

pub fn word(subject: &Subject, verdict: &Verdict, detail: Detail) -> Finding {
    let mut finding = Finding::new(subject.assessment, verdict.kind, String::new());
    finding.rules = verdict.rules.clone();
    finding.is_explained = verdict.is_explained;
    finding.stake = verdict.stake;
    finding.twin = verdict.twin.as_ref().map(|twin| twin.address.to_owned());
    finding.follows = follows(subject, verdict, detail);
    show_differences(&mut finding, subject, verdict, detail);
    finding.message = message::message(subject, verdict, &finding);

    let written_at = verdict
        .twin
        .as_ref()
        .map(|twin| Address::parse(twin.address));
    let first = verdict
        .causes()
        .find(|cause| cause.kind() == verdict.kind)
        .or(verdict.causes().next().filter(|_| verdict.reason.is_none()));
    finding.places = subject.locate(written_at.as_ref().unwrap_or(&subject.address), first);

    for origin in &verdict.origins {
        finding.note("origin", origins::word(subject, origin));
    }
    if verdict.reason == Some(&reasons::TRIGGERED)
        && let Some(triggers) = origins::triggers(subject)
    {
        finding.note("origin", triggers);
    }
    for advice in &verdict.advice {
        finding.note("note", advice);
    }
    let mendable = mendable(verdict);
    let rules = verdict
        .reason
        .into_iter()
        .chain(mendable.iter().filter_map(|cause| cause.rule));
    let rules = rules.unique().collect_vec();
    if verdict.kind == Kind::Unknown {
        for doubt in rules.iter().filter(|rule| rule.kind == Kind::Unknown) {
            finding.note("why", doubt.reason);
            finding.note("leans", doubt.leans);
            finding.note(
                "check",
                if *doubt == &KNOWN_AFTER_APPLY && waits_for_reads(verdict) {
                    READ_FIRST
                } else {
                    doubt.check
                },
            );
        }
    }
    finding.fix = remedy(subject, verdict, &rules, &mendable, detail);
    finding.pin = fingerprint::of_verdict(subject, verdict);
    finding
}

fn waits_for_reads(verdict: &Verdict) -> bool {
    verdict
        .origins
        .iter()
        .any(|origin| matches!(origin, judge::Origin::Deferred { .. }))
}

/// What the finding is listed under: its leader, or the finding that shows the fix that they share.
fn follows(subject: &Subject, verdict: &Verdict, detail: Detail) -> Option<Follows> {
    let leader = verdict
        .follows
        .as_ref()
        .map(|follows| follows.leader)
        .or_else(|| message::dependency(subject, verdict));
    let verdict_of = |id: ChangeId| subject.all[id].verdict.as_deref();
    let first = leader.map_or(subject.id, |leader| {
        verdict_of(leader)
            .and_then(|it| it.follows.as_ref())
            .map_or(leader, |follows| follows.first)
    });
    let first = verdict_of(first).and_then(listed_under).unwrap_or(first);
    (first != subject.id).then(|| Follows {
        leader: subject.address_of(leader.unwrap_or(first)).to_owned(),
        first: subject.address_of(first).to_owned(),
        brief: message::brief(subject, verdict).filter(|_| detail == Detail::Brief),
    })
}

fn listed_under(verdict: &Verdict) -> Option<ChangeId> {
    let twin = verdict.twin.as_ref()?;
    let shifted = verdict
        .shift
        .as_ref()
        .filter(|_| verdict.kind != Kind::Real)
        .map(|shift| shift.shown_by);
    twin.moved.map(|moved| moved.listed_under).or(shifted)
}

/// Shows every difference that may have an effect, and the spurious ones that need an edit.
fn show_differences(finding: &mut Finding, subject: &Subject, verdict: &Verdict, detail: Detail) {
    let is_needed = matches!(verdict.kind, Kind::Real | Kind::Unjudged);
    finding.differences.reserve_exact(verdict.differences.len());
    for Weighed { difference, role } in &verdict.differences {
        let is_cause = *role == judge::Role::Cause;
        // Without rules, what else differs in a needed replacement cannot be told from noise.
        if is_needed && !is_cause && !finding.has_rules && detail == Detail::Brief {
            continue;
        }
        let needs_edit = is_cause && !is_needed;
        if difference.kind() == Kind::Spurious && !needs_edit && detail == Detail::Brief {
            finding.hidden.extend(difference.rule);
            continue;
        }
        let role = match role {
            _ if difference.forces => Role::ForcesReplacement,
            _ if is_needed => Role::Changes,
            judge::Role::RidesInPlace => Role::RidesInPlace,
            judge::Role::RidesOnReplacement => Role::RidesOnReplacement,
            judge::Role::Cause | judge::Role::Idle => Role::Changes,
        };
        finding
            .differences
            .push(Shown::new(difference, role, subject.secrets));
    }
    if detail == Detail::Verbose && verdict.twin.is_none() {
        let noise = judge::noise(subject.context, subject.assessment);
        let show = |noise: &Difference| Shown::new(noise, Role::Changes, subject.secrets);
        finding.differences.extend(noise.iter().map(show));
        finding
            .differences
            .sort_by(|a, b| a.attribute().cmp(b.attribute()));
    }
    finding.differences.sort_by_key(|shown| shown.role);
}

/// The causes that an edit of this resource could end, the doubtful ones first.
fn mendable<'a>(verdict: &'a Verdict) -> Vec<&'a Difference> {
    let parent = |cause: &'a Difference| {
        cause
            .path
            .steps
            .split_last()
            .map_or(&[][..], |(_, parent)| parent)
    };
    let is_stray_key = |cause: &&Difference| cause.rule == Some(&KEY_IGNORED);
    let misspelt: HashSet<&[Step]> = verdict.causes().filter(is_stray_key).map(parent).collect();
    // Correcting a misspelt key also supplies the key that seems to be missing beside it.
    let is_supplied =
        |cause: &'a Difference| cause.after.is_absent() && misspelt.contains(parent(cause));
    let causes = verdict
        .causes()
        .filter(|cause| !is_supplied(cause) && !verdict.inherits(cause));
    causes
        .sorted_by_key(|cause| cause.kind() == Kind::Spurious)
        .collect()
}

fn remedy(
    subject: &Subject,
    verdict: &Verdict,
    rules: &[&'static Rule],
    mendable: &[&Difference],
    detail: Detail,
) -> Option<Fix> {
    if let Some(twin) = &verdict.twin {
        return match (&verdict.shift, twin.moved) {
            (Some(shift), _) => Some(renames::rekey(subject, shift, detail)),
            (None, Some(moved)) => Some(renames::moved(subject, verdict, moved)),
            (None, None) => verdict
                .reason
                .filter(|_| verdict.kind != Kind::Real)
                .map(|reason| Fix::sentence(reason.fix.to_owned())),
        };
    }
    if matches!(verdict.kind, Kind::Real | Kind::Unjudged) {
        return None;
    }
    if rules.is_empty() {
        let leader = code(subject.address_of(verdict.follows.as_ref()?.leader));
        return Some(Fix::sentence(format!(
            "Nothing here: it ends when {leader} stays."
        )));
    }
    let known = mendable
        .iter()
        .copied()
        .filter(|cause| cause.rule != Some(&KNOWN_AFTER_APPLY))
        .collect_vec();
    let mut fix = fix::build(subject, rules.iter().map(|rule| rule.fix), &known);
    let hides_a_fault = rules
        .iter()
        .any(|rule| [&NOT_VISIBLE, &KEY_IGNORED].contains(rule));
    if subject.assessment.action == Action::Replace && verdict.reason.is_none() && !hides_a_fault {
        fix.last_resort = fix::last_resort(subject, &known);
    }
    Some(fix)
}
