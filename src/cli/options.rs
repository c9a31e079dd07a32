//! The command line.

use crate::fix::Applicability;
use crate::gate::FailOn;
use crate::report::{Format, SMALLEST_COMMENT};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use jiff::civil::Date;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  terraform show -json tfplan | tfverdict
  tfverdict plan.json                        Also reads the .tf files and the lock file beside it
  tfverdict --fix plan.json                  Makes the safe edits; then plan again
  tfverdict --format markdown plans/         Every plan under a folder, in one comment
  tfverdict plan.json --output markdown=comment.md --output sarif=tfverdict.sarif
  tfverdict allow --write --reason 'Known at adoption' plans/
  tfverdict explain emr-config-key-case

Exit codes: 0 the gate passed, 1 it failed, 2 something could not be judged.";

/// Says which EMR, Batch and ECS replacements in a Terraform plan are spurious, and what the AWS provider silently drops.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub judging: Judging,
    /// Edit the source so that the next plan lacks the needless changes
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "safe")]
    pub fix: Option<Applicability>,
    #[command(flatten)]
    pub printing: Printing,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print or write a waiver for each finding that fails the gate
    Allow {
        #[command(flatten)]
        allowing: Allowing,
        #[command(flatten)]
        judging: Judging,
    },
    /// List the resource types and their rules
    Rules {
        /// Print the whole reference, as Markdown
        #[arg(long)]
        markdown: bool,
    },
    /// Explain one rule: an example, the reason, the near miss, the fix and the evidence
    Explain { id: String },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Judging {
    /// Output of `terraform show -json`: files, folders to search, or - for standard input (the default)
    #[arg(value_name = "PLAN")]
    pub plans: Vec<PathBuf>,
    /// What fails the gate: finding kinds, teardown, data-loss, or never [default: spurious,dropped,invalid,teardown,data-loss]
    #[arg(long, value_name = "LIST")]
    pub fail_on: Option<FailOn>,
    /// The root module's folder [default: the plan's folder; for standard input, the current one]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub source: Option<PathBuf>,
    /// The only config file [default: each .tfverdict.toml from the repository's root down to the current folder]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Waive a resource's findings for this run; * is the only wildcard (repeatable)
    #[arg(long, value_name = "ADDRESS")]
    pub allow: Vec<String>,
}

#[derive(Args)]
pub struct Allowing {
    /// Why they may pass
    #[arg(long, value_name = "TEXT", value_parser = super::config::reason, required_unless_present = "renew")]
    pub reason: Option<String>,
    /// The last day on which the new waivers apply, in UTC, such as 2027-03-31
    #[arg(long, value_name = "DATE", value_parser = last_day, requires = "reason")]
    pub until: Option<Date>,
    /// Append them to the nearest config file, or start one at the repository's root
    #[arg(long)]
    pub write: bool,
    /// Pin the waivers that no longer match to today's changes, in place; with --reason, also waive the rest
    #[arg(long)]
    pub renew: bool,
}

#[derive(Args)]
pub struct Printing {
    /// The format of standard output
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Also write a report to a file (repeatable)
    #[arg(long, value_name = "FORMAT=FILE", value_parser = output)]
    pub output: Vec<(Format, PathBuf)>,
    /// Also show each hidden difference, with its rule
    #[arg(short, long)]
    pub verbose: bool,
    /// When to colour text; auto honours NO_COLOR
    #[arg(long, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub color: ColorChoice,
    /// Goes into the comment's hidden marker, to tell pipelines apart
    #[arg(long, value_name = "ID", value_parser = comment_id)]
    pub comment_id: Option<String>,
    /// The comment's greatest size; detail is dropped before findings
    #[arg(long, value_name = "BYTES", default_value_t = 65_000, value_parser = clap::value_parser!(u32).range(SMALLEST_COMMENT as i64..))]
    pub max_bytes: u32,
}

fn output(text: &str) -> Result<(Format, PathBuf), String> {
    let parsed = text
        .split_once('=')
        .filter(|(_, file)| !file.is_empty())
        .and_then(|(format, file)| Some((Format::from_str(format, false).ok()?, file.into())));
    parsed.ok_or_else(|| {
        "write FORMAT=FILE, where FORMAT is text, markdown, json, sarif, github or gitlab"
            .to_owned()
    })
}

/// Nothing that could end the HTML comment, or need quoting in a script that looks for it.
fn comment_id(id: &str) -> Result<String, String> {
    let is_safe = (1..=100).contains(&id.len())
        && !id.contains("--")
        && id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._-/:".contains(c));
    is_safe.then(|| id.to_owned()).ok_or_else(|| {
        "use up to 100 letters, digits and . _ - / : without two hyphens in a row".to_owned()
    })
}

fn last_day(text: &str) -> Result<Date, &'static str> {
    let day = text
        .parse()
        .map_err(|_| "write a date such as 2027-03-31")?;
    (day >= crate::gate::today()).ok_or("that day has passed")?;
    Ok(day)
}
