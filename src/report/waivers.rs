//! The config file's entries that would let failing findings through.

use super::{Entry, Report, inert};
use crate::secrets::quoted;
use foldhash::HashMap;
use jiff::civil::Date;
use std::path::Path;

pub const PLACEHOLDER: &str = "TODO: say why";

/// The failing findings, less the followers that their leader's entry would waive.
pub fn due(report: &Report) -> Vec<&Entry> {
    let failing = || {
        report
            .entries
            .iter()
            .filter(|entry| entry.fails() && !entry.is_mended())
    };
    let leaders: HashMap<_, _> = failing()
        .filter(|entry| entry.finding.can_lead())
        .map(|entry| {
            (
                (entry.plan.number, &entry.finding.address),
                &entry.finding.pin,
            )
        })
        .collect();
    let goes_with_leader = |entry: &Entry| {
        let pin = &entry.finding.pin;
        let leader = pin
            .leader
            .as_ref()
            .and_then(|address| leaders.get(&(entry.plan.number, address)));
        leader.is_some_and(|leader| leader.object.is_some() || pin.object.is_none())
    };
    failing().filter(|entry| !goes_with_leader(entry)).collect()
}

/// The entry for one finding as it is appended to a file, after an empty line.
pub fn appended(report: &Report, due: &Entry, reason: &str, until: Option<Date>) -> String {
    let until = until.map_or_default(|day| format!("until = {day}\n"));
    format!("\n{}{until}", entry(report, due, reason))
}

pub(super) fn entry(report: &Report, entry: &Entry, reason: &str) -> String {
    let (finding, plan) = (&entry.finding, &entry.plan);
    let (object, fingerprint) = (finding.pin.object.as_ref(), finding.pin.fingerprint());
    let mut fields = vec![
        ("address", finding.address.as_str()),
        ("kind", finding.kind.name()),
    ];
    // A stream's documents may come in any order, so only a file's name is worth keeping.
    let needs_plan = report.names_plans() || object.is_some_and(|object| object.is_only_named);
    if needs_plan && plan.file.is_some() {
        fields.push(("plan", plan.in_repository()));
    } else if object.is_some()
        && !plan.folder().is_empty()
        && Path::new(plan.folder()).is_relative()
        && !plan.folder().starts_with('.')
    {
        fields.push(("written-in", plan.folder()));
    }
    fields.extend([("fingerprint", fingerprint.as_str()), ("reason", reason)]);
    let lines = fields
        .iter()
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
