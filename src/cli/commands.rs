//! Carries out a command line, and gives its exit code.

use super::fix::Fixing;
use super::options::{Cli, Command, Judging, Printing};
use super::run::Run;
use crate::fix::Applicability;
use crate::report::{self, Format, Problem, Report, Style, manual};
use anstream::AutoStream;
use clap::{ColorChoice, CommandFactory};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    /// Bad usage, or bad input.
    NotJudged = 2,
}

pub fn execute(cli: Cli) -> Exit {
    match cli.command {
        None => check(&cli.judging, &cli.printing, cli.fix),
        Some(Command::Allow { allowing, judging }) => super::allow::run(&judging, &allowing),
        Some(Command::Rules { markdown }) => print(
            &if markdown {
                manual::reference()
            } else {
                manual::list()
            },
            Exit::Passed,
        ),
        Some(Command::Explain { id }) => match super::config::rule(&id) {
            Ok(rule) => print(&manual::explain(rule), Exit::Passed),
            Err(message) => complain(&format!("error: {}.\n", report::inert(&message))),
        },
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tfverdict", &mut script);
            print(&String::from_utf8_lossy(&script), Exit::Passed)
        }
    }
}

pub(super) fn would_wait(judging: &Judging) -> bool {
    judging.plans.is_empty() && io::stdin().is_terminal()
}

fn check(judging: &Judging, printing: &Printing, fix: Option<Applicability>) -> Exit {
    if would_wait(judging) {
        return print(&Cli::command().render_help().to_string(), Exit::NotJudged);
    }
    let mut report = match Run::new(judging, printing.verbose) {
        Ok(mut run) => {
            run.fixing = Some(Fixing::new(fix));
            let mut report = run.judge(&judging.plans);
            report.warnings.extend(run.gate.waivers.warnings());
            report
        }
        Err(problem) => Report {
            problems: vec![problem],
            ..Report::default()
        },
    };
    let mut style = Style {
        color: false,
        verbose: printing.verbose,
        comment_id: printing.comment_id.as_deref(),
        max_bytes: printing.max_bytes as usize,
    };
    write_files(&mut report, judging, printing, &style);
    style.color = match printing.color {
        ColorChoice::Auto => AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
        choice => choice == ColorChoice::Always,
    };
    let exit = match (report.problems.is_empty(), report.passed()) {
        (false, _) => Exit::NotJudged,
        (_, true) => Exit::Passed,
        (_, false) => Exit::Failed,
    };
    let exit = print_all(&report.render_in_pieces(printing.format, &style), exit);
    complain(&report.diagnostics());
    // The process is about to end, and freeing a large report takes time.
    std::mem::forget(report);
    exit
}

fn write_files(report: &mut Report, judging: &Judging, printing: &Printing, style: &Style) {
    let mut written = Vec::new();
    for (format, path) in &printing.output {
        let is_input = judging.plans.iter().any(|plan| {
            path.is_file() && plan.is_file() && same_file::is_same_file(plan, path).unwrap_or(false)
        });
        let result = if is_input {
            Err(io::Error::other("it is one of the plans"))
        } else {
            write_file(report, *format, path, style)
        };
        match result {
            Ok(()) => written.push((format, path)),
            Err(error) => report.problems.push(Problem {
                input: path.display().to_string(),
                message: format!(
                    "The report cannot be written: {error}. Check the path and the free space."
                ),
            }),
        }
    }
    // The run now fails, so no report may say that it passed.
    if written.len() < printing.output.len() {
        written
            .into_iter()
            .filter(|(_, path)| path.is_file())
            .for_each(|(format, path)| drop(write_file(report, *format, path, style)));
    }
}

fn write_file(report: &Report, format: Format, path: &Path, style: &Style) -> io::Result<()> {
    // The other formats hold the errors themselves.
    let diagnostics = if format == Format::Text {
        report.diagnostics()
    } else {
        String::new()
    };
    std::fs::write(path, report.render(format, style) + &diagnostics)
}

pub(super) fn print(text: &str, exit: Exit) -> Exit {
    print_all(&[text], exit)
}

/// A closed pipe ends quietly, and leaves the exit code as it is.
fn print_all(pieces: &[impl AsRef<str>], exit: Exit) -> Exit {
    let mut stdout = AutoStream::always(io::stdout().lock());
    match pieces
        .iter()
        .try_for_each(|piece| stdout.write_all(piece.as_ref().as_bytes()))
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => complain(&format!(
            "error: the report cannot be written to standard output: {error}.\n"
        )),
        _ => exit,
    }
}

pub(super) fn complain(text: &str) -> Exit {
    let _ = io::stderr().write_all(text.as_bytes());
    Exit::NotJudged
}
