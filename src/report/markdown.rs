//! A pull-request comment. Text from a plan appears only as code, and no line starts with it.

use super::lines::{Line, headline, lines};
use super::{Entry, Report, Style, inert, waivers};
use crate::findings::Finding;
use crate::model::Action;
use crate::model::{Kind, Stake};
use crate::prose::{code, count, shorten};

/// Room for the marker, the outcome and the word that all else was left out.
pub const SMALLEST_COMMENT: usize = 300;
const ROOM_FOR_OMISSIONS: usize = 130;
const WIDEST_ADDRESS: usize = 300;

pub fn render(report: &Report, style: &Style) -> String {
    let marker = style
        .comment_id
        .map_or("<!-- tfverdict -->".to_owned(), |id| {
            format!("<!-- tfverdict:{id} -->")
        });
    let (outcome, because) = if !report.problems.is_empty() {
        (
            "⚠️ **tfverdict could not judge everything.**",
            String::new(),
        )
    } else if report.passed() {
        ("✅ **tfverdict passed.**", String::new())
    } else {
        (
            "❌ **tfverdict failed.**",
            format!(" Failed on: {}.", report.failed_on().join(", ")),
        )
    };
    let mut page = Page {
        text: format!("{marker}\n{outcome}"),
        room: style.max_bytes - ROOM_FOR_OMISSIONS,
    };
    if report.plans > 0 {
        page.add(&format!(" {}{because}", report.totals()));
    }
    page.text.push('\n');
    page.add_each(
        "\n",
        report.config_line().iter().map(|line| prose(line) + "\n"),
    );

    let problems = page.add_each(
        "\n",
        report
            .problems
            .iter()
            .map(|problem| format!("- {}\n", prose(&problem.sentence()))),
    );
    let plan_column = if report.names_plans() {
        [" Plan |", " --- |"]
    } else {
        ["", ""]
    };
    let header = format!(
        "\n| Gate | Finding | Resource | Why |{}\n| --- | --- | --- | --- |{}\n",
        plan_column[0], plan_column[1]
    );
    let rows = page.add_each(
        &header,
        report.entries.iter().map(|entry| row(report, entry)),
    );
    let detailed: Vec<_> = report
        .entries
        .iter()
        .filter(|entry| {
            entry.finding.kind != Kind::Unjudged || entry.fails() || entry.waiver().is_some()
        })
        .collect();
    let warnings = page.add_each(
        "\n",
        report
            .warnings
            .iter()
            .map(|warning| format!("- {}\n", prose(warning))),
    );
    let mut folds = 0;
    for entry in detailed.iter().filter(|_| rows == report.entries.len()) {
        // One huge finding should not cost the others their details.
        folds += usize::from(
            page.room >= page.text.len() + 200 && page.add(&details(report, entry, style.verbose)),
        );
    }

    let left_out = [
        (report.problems.len() - problems, "error"),
        (report.entries.len() - rows, "finding"),
        (report.warnings.len() - warnings, "warning"),
    ];
    let mut left_out: Vec<_> = left_out
        .iter()
        .filter(|part| part.0 > 0)
        .map(|part| count(part.0, part.1))
        .collect();
    left_out.extend((folds < detailed.len()).then(|| {
        format!(
            "the details of {}",
            count(detailed.len() - folds, "finding")
        )
    }));
    if !left_out.is_empty() {
        page.text += &format!("\nLeft out for size: {}.\n", left_out.join(", "));
    }
    page.text
}

struct Page {
    text: String,
    room: usize,
}

impl Page {
    fn add(&mut self, part: &str) -> bool {
        let fits = self.text.len() + part.len() <= self.room;
        self.text.push_str(if fits { part } else { "" });
        fits
    }

    /// Adds parts while they fit, and counts them. The heading comes only with the first.
    fn add_each(&mut self, heading: &str, parts: impl Iterator<Item = String>) -> usize {
        parts
            .enumerate()
            .take_while(|(at, part)| {
                self.add(&format!("{}{part}", if *at == 0 { heading } else { "" }))
            })
            .count()
    }
}

/// What stands between backticks stays code. The rest is ours, and is escaped all the same.
fn prose(text: &str) -> String {
    let (text, mut markdown) = (inert(text), String::new());
    let pieces: Vec<_> = text.split('`').collect();
    for (at, piece) in pieces.iter().enumerate() {
        if at % 2 == 1 {
            markdown.extend(["`", if piece.is_empty() { "\"\"" } else { piece }, "`"]);
            continue;
        }
        for c in piece.chars() {
            markdown.extend(
                "\\*_[]<>~$&#"
                    .contains(c)
                    .then_some('\\')
                    .into_iter()
                    .chain([c])
                    .chain((c == '@').then_some('\u{200b}')),
            );
        }
    }
    markdown
}

/// Renderers disagree on a backslash before `\|`, so a pipe is written as an escape that they leave alone.
fn cell(text: &str) -> String {
    prose(text).replace('|', "\\u007c")
}

fn html(text: &str) -> String {
    inert(text)
        .chars()
        .map(|c| {
            if c.is_ascii_punctuation() && !"._-".contains(c) {
                format!("&#{};", u32::from(c))
            } else {
                c.to_string()
            }
        })
        .collect()
}

fn fence(language: &str, lines: &[String]) -> String {
    let longest_run = lines
        .iter()
        .flat_map(|line| line.split(|c| c != '`'))
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let body: String = lines
        .iter()
        .map(|line| format!("{}\n", inert(line)))
        .collect();
    format!("{fence}{language}\n{body}{fence}\n\n")
}

fn effect(finding: &Finding) -> &'static str {
    match finding.action {
        _ if !finding.kind.is_verdict() => "",
        _ if finding.stake == Some(Stake::Teardown) => " teardown",
        _ if finding.stake == Some(Stake::DataLoss) => " data loss",
        Action::Update => " update",
        Action::Delete => " deletion",
        _ => " replacement",
    }
}

fn row(report: &Report, entry: &Entry) -> String {
    let finding = &entry.finding;
    let gate = entry.waiver().map_or(
        if entry.fails() { "❌ fails" } else { "passes" },
        |_| "waived",
    );
    let address = cell(&code(shorten(finding.address.clone(), WIDEST_ADDRESS)));
    let plan = if report.names_plans() {
        format!(" {} |", cell(&code(&entry.plan.shown)))
    } else {
        String::new()
    };
    let under = if finding.follows.is_some() {
        "↳ "
    } else {
        ""
    };
    format!(
        "| {gate} | **{}**{} | {under}{address} | {} |{plan}\n",
        finding.kind.name(),
        effect(finding),
        cell(&headline(finding))
    )
}

fn details(report: &Report, entry: &Entry, verbose: bool) -> String {
    let finding = &entry.finding;
    let plan = if report.names_plans() {
        format!(" in <code>{}</code>", html(&entry.plan.shown))
    } else {
        String::new()
    };
    let address = html(&shorten(finding.address.clone(), WIDEST_ADDRESS));
    let mut text = format!(
        "\n<details><summary><b>{}</b> <code>{address}</code>{plan}</summary>\n\n",
        finding.kind.name()
    );
    let place = finding.location.as_ref().map(|location| {
        format!(
            " ({})",
            code(format_args!(
                "{}:{}",
                location.file.display(),
                location.line
            ))
        )
    });
    text += &format!(
        "{}\n\n",
        prose(&(finding.message.clone() + &place.unwrap_or_default()))
    );
    // Hosts colour a diff by its first column.
    let diff_line = |line: &Line| match line {
        Line::Change { .. } => line.plain().trim_start().replacen(
            "~ ",
            "! ",
            usize::from(line.plain().starts_with("  ~")),
        ),
        Line::Attribute { .. } => format!("@@ {} @@", line.plain()),
        Line::Remark(remark) => format!("# {remark}"),
    };
    let diff: Vec<_> = lines(finding, verbose).iter().map(diff_line).collect();
    if !diff.is_empty() {
        text += &fence("diff", &diff);
    }
    let labelled = |label: &str, text: &str| {
        format!(
            "**{}{}:** {}\n\n",
            label[..1].to_uppercase(),
            &label[1..],
            prose(text)
        )
    };
    text.extend(
        finding
            .notes
            .iter()
            .map(|note| labelled(note.label, &note.text)),
    );
    if let Some(fix) = &finding.fix {
        text += &labelled("fix", &fix.text);
        text.extend((!fix.code.is_empty()).then(|| fence(fix.language, &fix.code)));
        text.extend(
            fix.last_resort
                .as_ref()
                .map(|text| labelled("last resort", text)),
        );
    }
    text.extend(
        entry
            .waiver()
            .map(|reason| labelled("waived", &code(reason))),
    );
    if entry.fails() {
        let waiver: Vec<_> = waivers::entry(report, entry, waivers::PLACEHOLDER)
            .lines()
            .map(str::to_owned)
            .collect();
        text += &format!(
            "To let it through, add this to `{}`:\n\n{}",
            crate::gate::FILE_NAME,
            fence("toml", &waiver)
        );
    }
    text + "</details>\n"
}
