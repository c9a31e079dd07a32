//! One resource's flags as findings: one for each rule, and one for all that is perpetual.

use super::{Detail, Finding, Role, Shown, Subject, fingerprint, fix};
use crate::compare::{Difference, Flag};
use crate::judge::Verdict;
use crate::model::{Action, Kind, Rule};
use itertools::Itertools;

const MOST_MESSAGES: usize = 5;

pub fn word(subject: &Subject, detail: Detail) -> Vec<Finding> {
    let assessment = subject.assessment;
    let (perpetual, mut others): (Vec<&Flag>, Vec<&Flag>) = assessment
        .flags
        .iter()
        .partition(|flag| flag.kind == Kind::Perpetual);
    others.sort_by_key(|flag| flag.rule.id);
    let by_rule = others.chunk_by(|a, b| a.rule == b.rule);
    let mut findings = by_rule
        .map(|flags| finding(subject, flags, messages(subject, flags, detail)))
        .collect_vec();

    let is_said = assessment
        .verdict
        .as_ref()
        .is_some_and(|verdict| says(verdict, &perpetual));
    if !perpetual.is_empty() && !is_said {
        let effect = if assessment.recurs_as == Action::Update {
            "update"
        } else {
            "replace"
        };
        let message = format!(
            "AWS will not return this as it is written, so once it is applied every plan will {effect} it again."
        );
        let own_words = perpetual
            .iter()
            .copied()
            .filter(|flag| !flag.message.0.is_empty())
            .collect_vec();
        let message = if own_words.is_empty() {
            message
        } else {
            messages(subject, &own_words, detail)
        };
        findings.push(finding(subject, &perpetual, message));
    }
    findings
}

/// Whether the verdict already says what recurs, and how to end it.
fn says(verdict: &Verdict, perpetual: &[&Flag]) -> bool {
    let is_its_doubt =
        |flag: &&Flag| flag.rule.kind == Kind::Unknown && verdict.rules.contains(&flag.rule);
    match verdict.kind {
        Kind::Spurious => true,
        Kind::Unknown => perpetual.iter().all(is_its_doubt),
        _ => false,
    }
}

fn messages(subject: &Subject, flags: &[&Flag], detail: Detail) -> String {
    let mut messages = flags
        .iter()
        .map(|flag| subject.secrets.sentence(&flag.message))
        .unique();
    let most = if detail == Detail::Verbose {
        usize::MAX
    } else {
        MOST_MESSAGES
    };
    let shown = messages.by_ref().take(most).join(" ");
    match messages.count() {
        0 => shown,
        more => format!("{shown} And {more} more like these, which `--verbose` lists."),
    }
}

fn finding(subject: &Subject, flags: &[&Flag], message: String) -> Finding {
    let places: Vec<&Difference> = flags.iter().map(|flag| &flag.at).collect();
    let rules: Vec<&Rule> = flags.iter().map(|flag| flag.rule).unique().collect();
    let prevention = |rule: &&'static Rule| {
        if rule.prevention.is_empty() {
            rule.fix
        } else {
            rule.prevention
        }
    };
    let doubtful = places
        .iter()
        .copied()
        .filter(|place| place.kind() == Kind::Unknown);
    let mut fix = fix::build(subject, rules.iter().map(prevention), &places);
    fix.last_resort = fix::last_resort(subject, &doubtful.collect_vec());
    let show = |place: &&Difference| Shown::new(place, Role::Changes, subject.secrets);
    Finding {
        pin: fingerprint::of_flags(subject, flags),
        differences: places.iter().map(show).collect(),
        places: subject.locate(&subject.address, Some(places[0])),
        fix: Some(fix),
        is_explained: true,
        rules,
        ..Finding::new(subject.assessment, flags[0].kind, message)
    }
}
