//! `tfverdict allow`: prints waivers, appends them to a config file, or renews those that are there.

use super::commands::{Exit, complain, print, would_wait};
use super::config_file::{self, FORMAT_VERSION};
use super::options::{Allowing, Judging};
use super::run::Run;
use crate::files::Text;
use crate::gate::{FILE_NAME, Renewal};
use crate::prose::{code, count};
use crate::report::{Problem, Report, inert, waivers};
use crate::repository;
use anyhow::{Context, ensure};
use foldhash::HashSet;
use std::path::{Path, PathBuf};

pub fn run(judging: &Judging, allowing: &Allowing) -> Exit {
    if would_wait(judging) {
        return complain(
            "error: name the plans, or pipe one in: tfverdict allow --reason TEXT PLAN...\n",
        );
    }
    let mut report = Report::default();
    let mut said = String::new();
    if let Err(problem) = carry_out(judging, allowing, &mut report, &mut said) {
        report.problems.push(problem);
    }
    let exit = print(
        &said,
        if report.problems.is_empty() {
            Exit::Passed
        } else {
            Exit::NotJudged
        },
    );
    complain(&report.diagnostics());
    exit
}

fn carry_out(
    judging: &Judging,
    allowing: &Allowing,
    report: &mut Report,
    said: &mut String,
) -> Result<(), Problem> {
    let mut run = Run::new(judging, false)?;
    *report = run.judge(&judging.plans);
    if (allowing.write || allowing.renew) && !report.problems.is_empty() {
        return Err(Problem::new(
            &target(&run),
            "It was left as it is, since not everything could be judged.",
        ));
    }
    let renewed = if allowing.renew {
        renew(&run, report, said)?
    } else {
        HashSet::default()
    };
    report.warnings.extend(run.gate.waivers.warnings());
    let Some(reason) = &allowing.reason else {
        return Ok(());
    };
    let mut due = waivers::due(report);
    due.retain(|entry| !renewed.contains(&entry.finding.pin.fingerprint()));
    let entries: Vec<_> = due
        .iter()
        .map(|entry| waivers::appended(report, entry, reason, allowing.until))
        .collect();
    if !allowing.write {
        *said += &entries.concat();
    } else if entries.is_empty() {
        *said += "Nothing needs a new waiver.\n";
    } else {
        let file = target(&run);
        edit(&file, |text| append(text, &entries.concat()))?;
        let name = code(repository::relative(&file));
        *said += &format!(
            "Added {} to {}:\n{}",
            count(entries.len(), "waiver"),
            inert(&name),
            entries.concat()
        );
    }
    Ok(())
}

/// The nearest file in force, or else a new one at the repository's root.
fn target(run: &Run) -> PathBuf {
    let current = std::env::current_dir().unwrap_or_default();
    let at_root = || {
        repository::root_above(&current)
            .unwrap_or(&current)
            .join(FILE_NAME)
    };
    run.config_files.last().cloned().unwrap_or_else(at_root)
}

fn append(text: &mut String, entries: &str) -> anyhow::Result<()> {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if text.is_empty() {
        *text = format!("version = {FORMAT_VERSION}");
    }
    if !text.ends_with('\n') {
        text.push_str(line_end);
    }
    text.push_str(&entries.replace('\n', line_end));
    Ok(())
}

/// Returns the new fingerprints.
fn renew(run: &Run, report: &mut Report, said: &mut String) -> Result<HashSet<String>, Problem> {
    let findings: Vec<_> = report
        .entries
        .iter()
        .map(|entry| (&*entry.finding, entry.plan.for_waivers()))
        .collect();
    let renewals = run.gate.waivers.renewals(&findings);
    let mut fingerprints = HashSet::default();
    for file in &run.config_files {
        let mut changes = Vec::new();
        for Renewal { waiver, finding } in &renewals {
            let is_here = waiver
                .place
                .as_ref()
                .is_some_and(|place| *place.file == *file);
            if is_here && let (Some(old), Some(finding)) = (&waiver.pinned, finding) {
                changes.push((*waiver, old, finding.pin.fingerprint()));
            }
        }
        if changes.is_empty() {
            continue;
        }
        edit(file, |text| {
            let (mut renewed, mut copied) = (String::new(), 0);
            for (_, old, new) in &changes {
                let is_there = text
                    .get(old.span.clone())
                    .is_some_and(|written| written.contains(&old.fingerprint));
                ensure!(is_there, "it has changed since it was read");
                renewed.extend([&text[copied..old.span.start], "\"", new, "\""]);
                copied = old.span.end;
            }
            *text = renewed + &text[copied..];
            Ok(())
        })?;
        for (waiver, old, new) in changes {
            let line = format!(
                "{waiver} is renewed: {} is now `{new}`.",
                code(&old.fingerprint)
            );
            said.extend([&inert(&line), "\n"]);
            fingerprints.insert(new);
        }
    }
    if said.is_empty() {
        *said = "No waiver was renewed.\n".to_owned();
    }
    let unclear = renewals.iter().filter(|renewal| renewal.finding.is_none());
    let unclear = unclear.map(|renewal| {
        format!(
            "{} fits several plans or resources. Name one plan, or give it a `plan`.",
            renewal.waiver
        )
    });
    report.warnings.extend(unclear.collect::<Vec<_>>());
    Ok(fingerprints)
}

/// Saves the edit only if the file still reads as a config file.
fn edit(
    file: &Path,
    change: impl FnOnce(&mut String) -> anyhow::Result<()>,
) -> Result<(), Problem> {
    let attempt = || {
        let mut text = if file.exists() {
            Text::read(file)?
        } else {
            Text::default()
        };
        change(&mut text.text)?;
        config_file::parse(&text.text, file)
            .context("write its waivers as `[[allow]]` tables, since it would break at")?;
        anyhow::Ok(text.save(file)?)
    };
    attempt()
        .map_err(|error| Problem::new(file, error.context("The config file was left as it is")))
}
