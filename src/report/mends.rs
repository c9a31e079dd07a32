//! What the formats for people say of `--fix`.

use super::Report;
use super::layout::Section;
use crate::findings::{Finding, Mend, Outlook, ShownEdit};
use crate::fix::Applicability;
use crate::prose::{code, count, first_few};
use itertools::Itertools;

/// In one section, unless `--verbose` asks for all.
const MOST_LINES: usize = 24;
const MOST_FILES: usize = 20;

/// What `--fix` was given, and what it did.
pub struct Fixed {
    pub level: Applicability,
    pub files: Vec<String>,
}

/// A section's word on `--fix`.
pub struct Told {
    pub label: &'static str,
    pub text: String,
    /// Each place after a `#`, and the lines that change there.
    pub diff: Vec<String>,
    /// The lines are there, so the fix needs no sketch of them.
    pub is_exact: bool,
}

pub fn told(report: &Report, section: &Section, verbose: bool) -> Option<Told> {
    let mend = section.first().finding.mend.as_ref()?;
    let entries = section.members.iter().chain(&section.brief);
    let mends = entries.filter_map(|entry| entry.finding.mend.as_ref());
    let mends = mends.filter(|it| it.outlook == mend.outlook);
    let edits = mends.flat_map(telling).unique().collect_vec();
    let partly = match mend.ended_by {
        Some(_) => "",
        None => ", which ends only a part of it",
    };
    let (label, text) = match &mend.outlook {
        Outlook::LeftAsExpected(why) if report.fixed.is_some() => ("not fixed", why.clone()),
        Outlook::Left(why) if report.fixed.is_some() => ("not fixed", why.clone()),
        Outlook::Left(why) => ("no edit", why.clone()),
        Outlook::LeftAsExpected(_) => return None,
        _ if edits.is_empty() => return None,
        Outlook::Made => ("fixed", format!("This edit was made{partly}.")),
        Outlook::Offered => (
            "edit",
            format!("{} makes this one{partly}.", option(mend.applicability)),
        ),
    };
    let mut diff = Vec::new();
    for (at, edit) in edits.iter().enumerate() {
        if diff.len() >= MOST_LINES && !verbose {
            diff.push(format!(
                "# and {}, which --verbose shows",
                count(edits.len() - at, "more edit")
            ));
            break;
        }
        let hidden = if edit.diff.is_empty() {
            " (not shown)"
        } else {
            ""
        };
        diff.push(format!("# {}{hidden}", edit.location));
        diff.extend(edit.diff.iter().cloned());
    }
    let is_exact = !edits.is_empty() && edits.iter().all(|it| !it.diff.is_empty());
    Some(Told {
        label,
        text,
        diff,
        is_exact,
    })
}

/// `ignore_changes` is not worth a word where `--fix` ends the finding.
pub fn last_resort(finding: &Finding) -> Option<&str> {
    let is_ended = finding
        .mend
        .as_ref()
        .is_some_and(|it| it.ended_by == Some(Applicability::Safe));
    finding
        .fix
        .as_ref()
        .filter(|_| !is_ended)?
        .last_resort
        .as_deref()
}

/// Without the neighbours that are only lined up again.
fn telling(mend: &Mend) -> impl Iterator<Item = &ShownEdit> {
    let has_others = mend.edits.iter().any(|it| !it.is_spacing);
    mend.edits
        .iter()
        .filter(move |it| !(it.is_spacing && has_others))
}

fn option(level: Applicability) -> &'static str {
    match level {
        Applicability::Safe => "`--fix`",
        Applicability::Unsafe => "`--fix=all`",
    }
}

/// How many findings are gone from the next plan with this level, and not with less.
pub fn ended_by(report: &Report, level: Applicability) -> usize {
    let mends = report.entries.iter().flat_map(|it| &it.finding.mend);
    mends.filter(|it| it.ended_by == Some(level)).count()
}

pub fn summary(report: &Report) -> Option<String> {
    let [safe, chosen] =
        [Applicability::Safe, Applicability::Unsafe].map(|it| ended_by(report, it));
    let findings = |number| count(number, "finding");
    let Some(Fixed { level, files }) = &report.fixed else {
        return match (safe, chosen) {
            (0, 0) => None,
            (_, 0) => Some(format!("`--fix` would end {}.", findings(safe))),
            (0, _) => Some(format!("`--fix=all` would end {}.", findings(chosen))),
            _ => Some(format!(
                "`--fix` would end {}, and `--fix=all` {chosen} more.",
                findings(safe)
            )),
        };
    };
    let (ended, rest) = match level {
        Applicability::Safe if chosen > 0 => (
            safe,
            format!(" `--fix=all` would end {}.", count(chosen, "other finding")),
        ),
        _ => (safe + chosen, String::new()),
    };
    let effect = if ended > 0 {
        format!(", to end {}", findings(ended))
    } else {
        String::new()
    };
    Some(match &files[..] {
        [] => format!("{} changed no file.{rest}", option(*level)),
        _ => format!(
            "{} changed {}{effect}. Plan again: the saved plan is as it was.{rest}",
            option(*level),
            first_few(files.iter().map(code), MOST_FILES)
        ),
    })
}
