//! For scripts. These structs are the contract: fields may be added, and none changes.

use super::escape::inert_json;
use super::{Entry, Report};
use crate::findings::{Fix, Mend, Outlook, Role, Shown};
use crate::fix::Applicability;
use crate::model::Action;
use crate::model::{Kind, Stake};
use crate::secrets::Redacted;
use serde::Serialize;
use serde_json::json;
use std::borrow::Cow;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Finding<'a> {
    plan: &'a str,
    address: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<&'a str>,
    action: Action,
    kind: Kind,
    message: &'a str,
    fails_gate: bool,
    teardown: bool,
    data_loss: bool,
    waived: Option<&'a str>,
    fingerprint: String,
    rules: Vec<&'static str>,
    follows: Option<&'a str>,
    comes_back_as: Option<&'a str>,
    notes: Vec<Note<'a>>,
    fix: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    autofix: Option<Autofix<'a>>,
    location: Option<Location<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resource_location: Option<Location<'a>>,
    differences: Vec<Difference<'a>>,
    hidden_differences: usize,
}

#[derive(Serialize)]
struct Autofix<'a> {
    /// `None` if it is left.
    applicability: Option<Applicability>,
    applied: bool,
    ends_finding: bool,
    left_because: Option<&'a str>,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    #[serde(flatten)]
    location: Location<'a>,
    offset: usize,
    length: usize,
    replacement: Option<&'a str>,
    diff: &'a [String],
}

#[derive(Serialize)]
struct Note<'a> {
    label: &'static str,
    text: &'a str,
}

#[derive(Serialize)]
struct Location<'a> {
    file: Cow<'a, str>,
    line: usize,
}

#[derive(Serialize)]
struct Difference<'a> {
    path: &'a str,
    kind: Kind,
    rule: Option<&'static str>,
    forces_replacement: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    applies_without_replacement: Option<bool>,
    before: &'a Redacted,
    after: &'a Redacted,
}

/// One finding to a line, so that the output can be read and searched as it is.
pub fn render(report: &Report) -> String {
    let line = |entry| {
        inert_json(serde_json::to_string(&finding(entry)).expect("a finding has only string keys"))
    };
    let findings = crate::parallel::map(&report.entries, 256, line);
    let errors: Vec<_> = report
        .problems
        .iter()
        .map(|problem| json!({"plan": problem.input, "message": problem.message}))
        .collect();
    let mut summary = json!({"plans": report.plans, "passed": report.passed(), "counts": report.counts(), "waived": report.waived(), "unchecked": report.unchecked.len(), "failed_on": report.failed_on(), "config": report.config_files});
    let ended_by = |level| super::mends::ended_by(report, level);
    summary["fixable"] =
        json!({"safe": ended_by(Applicability::Safe), "unsafe": ended_by(Applicability::Unsafe)});
    if let Some(fixed) = &report.fixed {
        summary["changed_files"] = json!(fixed.files);
    }
    let mut text = format!("{{\"version\":{VERSION},\"findings\":[\n");
    text.reserve(findings.iter().map(String::len).sum::<usize>() + findings.len() + 500);
    for (at, line) in findings.iter().enumerate() {
        text.extend([
            line.trim_end(),
            if at + 1 < findings.len() { ",\n" } else { "\n" },
        ]);
    }
    text + &inert_json(format!(
        "],\"errors\":{},\"warnings\":{},\"summary\":{summary}}}",
        json!(errors),
        json!(report.warnings)
    ))
}

fn finding(entry: &Entry) -> Finding<'_> {
    let finding = &entry.finding;
    Finding {
        plan: &entry.plan.shown,
        address: &finding.address,
        deposed: finding.deposed.as_deref(),
        action: finding.action,
        kind: finding.kind,
        message: &finding.message,
        fails_gate: entry.fails(),
        teardown: finding.stake == Some(Stake::Teardown),
        data_loss: finding.stake == Some(Stake::DataLoss),
        waived: entry.waiver(),
        fingerprint: finding.pin.fingerprint(),
        rules: finding.rules.iter().map(|rule| rule.id).collect(),
        follows: finding
            .follows
            .as_ref()
            .map(|follows| follows.leader.as_str()),
        comes_back_as: finding.twin.as_deref(),
        notes: finding
            .notes
            .iter()
            .map(|note| Note {
                label: note.label,
                text: &note.text,
            })
            .collect(),
        fix: finding.fix.as_ref().map(fix),
        autofix: finding.mend.as_ref().map(autofix),
        location: finding.places.value.as_ref().map(location),
        resource_location: finding.places.block.as_ref().map(location),
        differences: finding.differences.iter().map(difference).collect(),
        hidden_differences: finding.hidden.len(),
    }
}

fn location(location: &crate::source::Location) -> Location<'_> {
    Location {
        file: location.file.to_string_lossy(),
        line: location.line,
    }
}

fn autofix(mend: &Mend) -> Autofix<'_> {
    let left_because = match &mend.outlook {
        Outlook::Left(why) | Outlook::LeftAsExpected(why) => Some(why.as_str()),
        Outlook::Offered | Outlook::Made => None,
    };
    let applicability = mend.ended_by.unwrap_or(mend.applicability);
    let edits = mend.edits.iter().map(|edit| Edit {
        location: location(&edit.location),
        offset: edit.bytes.start,
        length: edit.bytes.len(),
        replacement: edit.replacement.as_ref().map(|it| it.text.as_str()),
        diff: &edit.diff,
    });
    Autofix {
        applicability: left_because.is_none().then_some(applicability),
        applied: mend.outlook == Outlook::Made,
        ends_finding: mend.ended_by.is_some(),
        left_because,
        edits: edits.collect(),
    }
}

pub fn fix(fix: &Fix) -> String {
    let last_resort = fix
        .last_resort
        .as_ref()
        .map(|text| format!("Last resort: {text}"));
    [&fix.text]
        .into_iter()
        .chain(&fix.code)
        .chain(&last_resort)
        .map(|line| super::inert(line))
        .collect::<Vec<_>>()
        .join("\n")
}

fn difference(shown: &Shown) -> Difference<'_> {
    Difference {
        path: &shown.path,
        kind: shown.kind,
        rule: shown.rule.map(|rule| rule.id),
        forces_replacement: shown.role == Role::ForcesReplacement,
        applies_without_replacement: shown
            .role
            .rides_along()
            .then_some(shown.role == Role::RidesInPlace),
        before: &shown.before,
        after: &shown.after,
    }
}
