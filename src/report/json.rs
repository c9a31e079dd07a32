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
const FINDINGS_IN_A_PIECE: usize = 64;
/// Enough for most, so that a piece is seldom copied as it grows.
const BYTES_IN_A_FINDING: usize = 1024;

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
pub fn render(report: &Report) -> Vec<String> {
    let batches: Vec<_> = report.entries.chunks(FINDINGS_IN_A_PIECE).collect();
    let mut pieces = crate::parallel::map(&batches, 4, |entries| {
        let mut lines = Vec::with_capacity(entries.len() * BYTES_IN_A_FINDING);
        for entry in *entries {
            serde_json::to_writer(&mut lines, &finding(entry))
                .expect("a finding has only string keys");
            lines.extend(b",\n");
        }
        lines.pop();
        inert_json(String::from_utf8(lines).expect("JSON is UTF-8"))
    });
    if let Some(last) = pieces.last_mut() {
        last.remove(last.len() - ",\n".len());
    }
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
    pieces.insert(0, format!("{{\"version\":{VERSION},\"findings\":[\n"));
    pieces.push(inert_json(format!(
        "],\"errors\":{},\"warnings\":{},\"summary\":{summary}}}",
        json!(errors),
        json!(report.warnings)
    )));
    pieces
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
    let mut text = super::inert(&fix.text).into_owned();
    let lines = fix.code.iter().map(|line| ("\n", line));
    for (lead, line) in lines.chain(fix.last_resort.iter().map(|line| ("\nLast resort: ", line))) {
        text.extend([lead, &super::inert(line)]);
    }
    text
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
