//! GitLab Code Quality.

use super::Report;
use super::ci::{Item, Level, items};
use super::escape::inert_json;
use serde::Serialize;

#[derive(Serialize)]
struct Issue<'a> {
    description: &'a str,
    check_name: &'a str,
    fingerprint: &'a str,
    severity: &'a str,
    location: serde_json::Value,
}

pub fn render(report: &Report) -> String {
    inert_json(
        serde_json::to_string(&items(report).iter().map(issue).collect::<Vec<_>>())
            .expect("an issue has only string keys"),
    )
}

fn issue<'a>(item: &'a Item) -> Issue<'a> {
    let severity = match (item.entry, item.level) {
        (None, _) => "blocker",
        (Some(entry), Level::Error) if entry.finding.stake.is_some() => "critical",
        (_, Level::Error) => "major",
        (_, Level::Warning) => "minor",
        (_, Level::Note) => "info",
    };
    let location = serde_json::json!({"path": item.file, "lines": {"begin": item.line}});
    Issue {
        description: &item.message,
        check_name: item.check,
        fingerprint: &item.fingerprint,
        severity,
        location,
    }
}
