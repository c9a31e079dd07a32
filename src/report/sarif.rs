//! SARIF 2.1.0, with what GitHub code scanning requires.

use super::Report;
use super::ci::{Item, Level, items};
use super::escape::inert_json;
use crate::findings::{Mend, Outlook, ShownEdit};
use crate::fix::Applicability;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// GitHub refuses a run with more. The worst come first.
const MOST_RESULTS: usize = 25_000;
const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'_')
    .remove(b'-')
    .remove(b'~');

pub fn render(report: &Report) -> String {
    let mut items = items(report);
    // GitHub ignores `suppressions`, and closes an alert only once its result is gone.
    items.retain(|item| item.entry.is_none_or(|entry| entry.waiver().is_none()));
    let rules: BTreeMap<_, _> = items.iter().map(|item| (item.check, item)).collect();
    let notification = |level: &str, text: &str| json!({"level": level, "message": {"text": text}});
    let errors = report
        .problems
        .iter()
        .map(|problem| notification("error", &problem.sentence()));
    let notifications: Vec<_> = errors
        .chain(
            report
                .warnings
                .iter()
                .map(|warning| notification("warning", warning)),
        )
        .collect();
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "tfverdict", "version": env!("CARGO_PKG_VERSION"), "rules": rules.into_values().map(rule).collect::<Vec<_>>()}},
            "columnKind": "utf16CodeUnits",
            "invocations": [{"executionSuccessful": report.problems.is_empty(), "toolExecutionNotifications": notifications}],
        }],
    });
    log["runs"][0]["results"] =
        crate::parallel::map(&items[..items.len().min(MOST_RESULTS)], 256, result).into();
    inert_json(serde_json::to_string(&log).expect("a log has only string keys"))
}

fn rule(item: &Item) -> Value {
    let meaning = item
        .entry
        .map_or("The input could not be judged.", |entry| {
            super::manual::meaning(entry.finding.kind)
        });
    let (short, full, help) = item.rule.map_or((meaning, meaning, meaning), |rule| {
        (rule.summary, rule.reason, rule.fix)
    });
    json!({"id": item.check, "shortDescription": {"text": short}, "fullDescription": {"text": full}, "help": {"text": help}})
}

fn result(item: &Item) -> Value {
    let level = match item.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    };
    // In a SARIF message, `[text](target)` is a link.
    let text = item.message.replace("](", "]\\(");
    let region =
        json!({"startLine": item.line, "startColumn": 1, "endLine": item.line, "endColumn": 2});
    let mut result = json!({
        "ruleId": item.check,
        "level": level,
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(&item.file)}, "region": region}}],
        // The upload action fills in `primaryLocationLineHash`, and warns about any other value there.
        "partialFingerprints": {"tfverdict/v2": item.fingerprint},
    });
    if let Some(fix) = item
        .entry
        .and_then(|entry| fix(entry.finding.mend.as_ref()?))
    {
        result["fixes"] = json!([fix]);
    }
    result
}

fn uri(file: &str) -> String {
    utf8_percent_encode(file, NOT_IN_A_PATH).to_string()
}

/// All of a finding's edits or none, and none that the files already have.
fn fix(mend: &Mend) -> Option<Value> {
    (mend.outlook == Outlook::Offered && !mend.edits.is_empty()).then_some(())?;
    let replacement = |edit: &ShownEdit| {
        let replacement = edit.replacement.as_ref()?;
        let (start, end) = (replacement.region.start, replacement.region.end);
        Some(json!({
            "deletedRegion": {"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1},
            "insertedContent": {"text": replacement.text},
        }))
    };
    let change = |edits: &[ShownEdit]| {
        Some(json!({
            "artifactLocation": {"uri": uri(&crate::repository::relative(&edits[0].location.file))},
            "replacements": edits.iter().map(replacement).collect::<Option<Vec<_>>>()?,
        }))
    };
    let by_file = mend
        .edits
        .chunk_by(|a, b| a.location.file == b.location.file);
    let text = match mend.applicability {
        Applicability::Safe => "The edit that `tfverdict --fix` makes.",
        Applicability::Unsafe => "The edit that `tfverdict --fix=all` makes. It is your choice.",
    };
    Some(json!({
        "description": {"text": text},
        "artifactChanges": by_file.map(change).collect::<Option<Vec<_>>>()?,
        "properties": {"applicability": mend.applicability},
    }))
}
