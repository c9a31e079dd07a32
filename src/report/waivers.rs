//! The config file's entries that would let failing findings through.

use super::{Entry, Report, inert};
use crate::secrets::quoted;

pub const PLACEHOLDER: &str = "TODO: say why";

pub fn all(report: &Report, reason: &str) -> String {
    report
        .entries
        .iter()
        .filter(|entry| entry.fails())
        .map(|failing| format!("\n{}", entry(report, failing, reason)))
        .collect()
}

pub(super) fn entry(report: &Report, entry: &Entry, reason: &str) -> String {
    let finding = &entry.finding;
    // A stream's documents may come in any order, so only a file's name is worth keeping.
    let plan = (report.names_plans() && entry.plan.file.is_some())
        .then_some(("plan", entry.plan.in_repository.as_str()));
    let fields = [
        ("address", finding.address.as_str()),
        ("kind", finding.kind.name()),
    ]
    .into_iter()
    .chain(plan);
    let lines = fields
        .chain([
            ("fingerprint", finding.fingerprint.as_str()),
            ("reason", reason),
        ])
        .map(|(key, text)| format!("{key} = {}\n", string(text)));
    format!("[[allow]]\n{}", lines.collect::<String>())
}

fn string(text: &str) -> String {
    if text.contains('"') && !text.contains('\'') && inert(text) == text {
        format!("'{text}'")
    } else {
        inert(&quoted(text)).into_owned()
    }
}
