//! One file for each format. They lay a [`Report`] out, and decide nothing.

mod chapters;
mod ci;
mod escape;
mod github;
mod gitlab;
mod json;
mod layout;
mod lines;
pub mod manual;
mod markdown;
mod markup;
mod mends;
mod order;
mod page;
mod plan_name;
mod sarif;
mod text;
pub mod waivers;

pub use escape::inert;
pub use markdown::SMALLEST_COMMENT;
pub use mends::Fixed;
pub use plan_name::PlanName;

use crate::findings::{Finding, Outlook};
use crate::gate::{Status, Trigger};
use crate::model::Kind;
use crate::prose::{code, count};
use crate::resource::Unchecked;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal or a log
    Text,
    /// A pull-request comment
    Markdown,
    /// For scripts
    Json,
    /// SARIF 2.1.0, for GitHub code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// GitLab Code Quality
    Gitlab,
}

pub struct Style<'a> {
    pub color: bool,
    pub verbose: bool,
    pub comment_id: Option<&'a str>,
    pub max_bytes: usize,
}

pub struct Entry {
    pub plan: Arc<PlanName>,
    /// It is large, and stays where it was worded while entries are gathered and sorted.
    pub finding: Box<Finding>,
    pub status: Status,
}

/// Something that could not be judged.
pub struct Problem {
    pub input: String,
    pub message: String,
}

#[derive(Default)]
pub struct Report {
    pub entries: Vec<Entry>,
    pub plans: usize,
    /// One for each resource that could not be checked for all that may be dropped.
    pub unchecked: Vec<Unchecked>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    /// The config files in force, outermost first, from the repository's root.
    pub config_files: Vec<String>,
    /// Only with `--fix`.
    pub fixed: Option<Fixed>,
}

impl Entry {
    pub fn fails(&self) -> bool {
        matches!(self.status, Status::Fails(_))
    }

    /// `--fix` has ended it, so it needs no waiver.
    fn is_mended(&self) -> bool {
        let mend = self.finding.mend.as_ref();
        mend.is_some_and(|it| it.outlook == Outlook::Made && it.ended_by.is_some())
    }

    fn waiver(&self) -> Option<&str> {
        if let Status::Waived(reason) = &self.status {
            Some(reason)
        } else {
            None
        }
    }
}

impl Problem {
    pub fn new(input: &std::path::Path, message: impl std::fmt::Display) -> Self {
        Self {
            input: input.display().to_string(),
            message: format!("{message:#}"),
        }
    }

    fn sentence(&self) -> String {
        format!("{}: {}", code(&self.input), self.message)
    }
}

impl Report {
    /// Worst first, with a resource's followers and failing flags behind its verdict.
    pub fn sort(&mut self) {
        order::sort(&mut self.entries);
    }

    pub fn passed(&self) -> bool {
        self.problems.is_empty() && !self.entries.iter().any(Entry::fails)
    }

    fn counts(&self) -> BTreeMap<Kind, usize> {
        let mut counts = BTreeMap::new();
        self.entries
            .iter()
            .for_each(|entry| *counts.entry(entry.finding.kind).or_default() += 1);
        counts
    }

    fn waived(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| entry.waiver().is_some())
            .count()
    }

    fn failed_on(&self) -> Vec<&'static str> {
        let fired = |trigger: &Trigger| {
            self.entries.iter().any(
                |entry| matches!(&entry.status, Status::Fails(fired) if fired.contains(trigger)),
            )
        };
        Trigger::all().filter(fired).map(Trigger::name).collect()
    }

    /// Such as `1 spurious, 1 real in 2 plans (1 waived).`
    fn totals(&self) -> String {
        let counts: Vec<_> = self
            .counts()
            .iter()
            .map(|(kind, number)| format!("{number} {}", kind.name()))
            .collect();
        let found = if counts.is_empty() {
            "No findings".to_owned()
        } else {
            counts.join(", ")
        };
        let waived = Some(self.waived())
            .filter(|number| *number > 0)
            .map(|number| format!(" ({number} waived)"));
        format!(
            "{found} in {}{}.",
            count(self.plans, "plan"),
            waived.unwrap_or_default()
        )
    }

    /// What a pass does not vouch for.
    fn unchecked_line(&self) -> Option<String> {
        let reasons = [
            (
                Unchecked::UnknownValue,
                "with a value that cannot be evaluated",
            ),
            (
                Unchecked::NoSource,
                "without matching source. Name it with `--source`",
            ),
        ];
        let clause = |(why, words)| {
            let number = self.unchecked.iter().filter(|it| **it == why).count();
            (number > 0).then(|| format!("{} {words}", count(number, "resource")))
        };
        let clauses: Vec<_> = reasons.into_iter().filter_map(clause).collect();
        (!clauses.is_empty()).then(|| {
            format!(
                "Not checked for dropped settings: {}.",
                clauses.join(", and ")
            )
        })
    }

    fn config_line(&self) -> Option<String> {
        let files: Vec<_> = self.config_files.iter().map(code).collect();
        (!files.is_empty()).then(|| format!("Config: {}.", files.join(", ")))
    }

    /// Several plans need their names beside each finding.
    fn names_plans(&self) -> bool {
        self.plans + self.problems.len() > 1
    }

    /// Errors and warnings, for standard error.
    pub fn diagnostics(&self) -> String {
        let errors = self
            .problems
            .iter()
            .map(|problem| format!("error: {}: {}", problem.input, problem.message));
        errors
            .chain(
                self.warnings
                    .iter()
                    .map(|warning| format!("warning: {warning}")),
            )
            .map(|line| text::diagnostic(&line))
            .collect()
    }

    pub fn render(&self, format: Format, style: &Style) -> String {
        self.render_in_pieces(format, style).concat()
    }

    /// A long report is laid out side by side, and printing it needs no copy of the whole.
    pub fn render_in_pieces(&self, format: Format, style: &Style) -> Vec<String> {
        match format {
            Format::Text => vec![text::render(self, style)],
            Format::Markdown => vec![markdown::render(self, style)],
            Format::Json => json::render(self),
            Format::Sarif => vec![sarif::render(self)],
            Format::Github => vec![github::render(self)],
            Format::Gitlab => vec![gitlab::render(self)],
        }
    }
}
