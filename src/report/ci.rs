//! What annotations, SARIF and Code Quality have in common: a flat list of messages, each at a line of a file.

use super::lines::{Line, lines};
use super::{Entry, Report, inert};
use crate::model::{Kind, Rule};

use crate::findings::Fingerprint;
use crate::prose::shorten;
use foldhash::HashMap;
use std::path::Path;

/// GitHub cuts an annotation at 4,096 characters.
const LONGEST_MESSAGE: usize = 3000;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Error,
    Warning,
    Note,
}

pub struct Item<'a> {
    /// `None` for input that could not be judged.
    pub entry: Option<&'a Entry>,
    /// The first rule that explains it, or else its kind.
    pub check: &'static str,
    pub rule: Option<&'static Rule>,
    pub level: Level,
    pub title: String,
    pub message: String,
    pub file: String,
    pub line: usize,
    /// Differs between plans, since hosts merge items that share one.
    pub fingerprint: String,
}

pub fn items(report: &Report) -> Vec<Item<'_>> {
    let mut files = HashMap::<&Path, String>::default();
    let mut items: Vec<_> = (report.problems.iter())
        .map(|problem| Item {
            entry: None,
            check: "not-judged",
            rule: None,
            level: Level::Error,
            title: "tfverdict could not judge this".to_owned(),
            message: inert(&problem.sentence()).into_owned(),
            file: crate::repository::relative(Path::new(&problem.input)),
            line: 1,
            fingerprint: Fingerprint::default()
                .add(&problem.input)
                .add(&problem.message)
                .finish(),
        })
        .collect();
    let mut repeats = HashMap::<String, usize>::default();
    for entry in &report.entries {
        let finding = &entry.finding;
        let (file, line) = finding
            .places
            .value
            .as_ref()
            .map_or((entry.plan.file.as_deref(), 1), |location| {
                (Some(&location.file), location.line)
            });
        let rule = finding
            .rules
            .iter()
            .copied()
            .find(|rule| rule.kind == finding.kind);
        let fingerprint = Fingerprint::default()
            .add(entry.plan.in_repository())
            .add(finding.pin.fingerprint())
            .finish();
        let repeat = *repeats
            .entry(fingerprint.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        items.push(Item {
            entry: Some(entry),
            check: rule.map_or(finding.kind.name(), |rule| rule.id),
            level: match finding.kind {
                _ if entry.fails() => Level::Error,
                _ if entry.waiver().is_some() => Level::Note,
                Kind::Real | Kind::Unjudged => Level::Note,
                _ => Level::Warning,
            },
            title: inert(&shorten(
                format!("{} {}", finding.kind.name(), finding.address),
                250,
            ))
            .into_owned(),
            message: message(entry, report.names_plans()),
            file: file.map_or("stdin".to_owned(), |file| {
                files
                    .entry(file)
                    .or_insert_with(|| crate::repository::relative(file))
                    .clone()
            }),
            fingerprint: format!("{fingerprint}:{repeat}"),
            line,
            rule,
        });
    }
    items
}

fn message(entry: &Entry, names_plan: bool) -> String {
    let finding = &entry.finding;
    let plan = if names_plan {
        format!(" in {}", entry.plan.shown)
    } else {
        String::new()
    };
    let mut parts = vec![format!(
        "{} {}{plan}: {}",
        finding.kind.name(),
        finding.address,
        finding.message
    )];
    parts.extend(entry.waiver().map(|reason| format!("waived: {reason}")));
    parts.extend(lines(finding, false).iter().map(Line::plain));
    parts.extend(
        finding
            .notes
            .iter()
            .map(|note| format!("{}: {}", note.label, note.text)),
    );
    let mut lines: Vec<_> = parts.iter().map(|part| inert(part).into_owned()).collect();
    lines.extend(
        finding
            .fix
            .as_ref()
            .map(|fix| format!("fix: {}", super::json::fix(fix))),
    );
    shorten(lines.join("\n"), LONGEST_MESSAGE)
}
