//! SARIF 2.1.0, with what GitHub code scanning requires.

use super::Report;
use super::ci::{Item, Level, items};
use super::escape::inert_json;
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
    let uri = utf8_percent_encode(&item.file, NOT_IN_A_PATH).to_string();
    let region =
        json!({"startLine": item.line, "startColumn": 1, "endLine": item.line, "endColumn": 2});
    json!({
        "ruleId": item.check,
        "level": level,
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        // The upload action fills in `primaryLocationLineHash`, and warns about any other value there.
        "partialFingerprints": {"tfverdict/v2": item.fingerprint},
    })
}
