//! For a terminal or a log.

use super::layout::{self, Section};
use super::lines::{Line, explained};
use super::page::{BOLD, DIM, PLAIN, Page, WIDTH};
use super::{Entry, Report, Style, inert, mends, waivers};
use crate::gate::FILE_NAME;
use crate::model::{Kind, Rule};
use crate::prose::{code, count};
use itertools::Itertools;
use owo_colors::Style as Paint;

/// With more than this, one stands for all.
const MOST_WAIVERS: usize = 3;
const UNDER: &str = "    ";

struct Writer<'a> {
    page: Page,
    report: &'a Report,
    verbose: bool,
}

pub fn render(report: &Report, style: &Style) -> String {
    if report.plans == 0 {
        return String::new();
    }
    let writer = || Writer {
        page: Page {
            text: String::new(),
            is_coloured: style.color,
            indent: "",
        },
        report,
        verbose: style.verbose,
    };
    let mut parts = crate::parallel::map(&layout::sections(report), 256, |section| {
        let mut writer = writer();
        writer.section(section);
        writer.page.text
    });
    let mut ending = writer();
    ending.waivers();
    ending.summary();
    parts.push(ending.page.text);
    parts.concat()
}

/// An error or a warning. It is not wrapped, so that it can be searched for.
pub fn diagnostic(text: &str) -> String {
    format!("{}\n", inert(text))
}

fn paint_of(kind: Kind) -> Paint {
    match kind {
        Kind::Invalid | Kind::Dropped => BOLD.red(),
        Kind::Spurious | Kind::Perpetual => BOLD.magenta(),
        Kind::Unknown | Kind::Untracked => BOLD.yellow(),
        Kind::Real => BOLD.cyan(),
        Kind::Unjudged => BOLD,
    }
}

fn paint_of_sign(sign: Option<char>) -> Paint {
    match sign {
        Some('+') => PLAIN.green(),
        Some('-') => PLAIN.red(),
        Some('~' | '?') => PLAIN.yellow(),
        Some('#') => DIM,
        _ => PLAIN,
    }
}

impl Writer<'_> {
    fn section(&mut self, section: &Section) {
        self.explain(section);
        self.page.indent = UNDER;
        let (brief, more) = layout::listed(&section.brief, self.verbose);
        for entry in brief {
            let follows = entry.finding.follows.as_ref();
            let remark = follows
                .and_then(|follows| follows.brief.as_deref())
                .unwrap_or_default();
            let waived = if entry.waiver().is_some() {
                " (waived)"
            } else {
                ""
            };
            self.heading(entry, &format!("{waived}  {remark}"), "");
        }
        self.count_more(more);
        for followers in &section.followers {
            self.page.text.push('\n');
            self.explain(followers);
        }
        self.page.text.push('\n');
    }

    fn count_more(&mut self, more: usize) {
        if more > 0 {
            self.page.line(&[(
                &format!("{:10}and {more} more, which --verbose lists", ""),
                DIM,
            )]);
        }
    }

    fn heading(&mut self, entry: &Entry, remark: &str, place: &str) {
        let finding = &entry.finding;
        let stake = match (&finding.deposed, finding.stake) {
            (Some(key), _) => format!(" (deposed {key})"),
            (None, stake) => stake.map_or_default(|stake| format!(" ({})", stake.name())),
        };
        let kind = format!("{:<10}", finding.kind.name());
        let plan = if self.report.names_plans() {
            entry.plan.shown.as_str()
        } else {
            ""
        };
        self.page.line_with(
            &[
                (&kind, paint_of(finding.kind)),
                (&finding.address, BOLD),
                (&stake, PLAIN),
                (remark, PLAIN),
            ],
            &[plan, place]
                .iter()
                .filter(|part| !part.is_empty())
                .join("  "),
        );
    }

    fn explain(&mut self, section: &Section) {
        let (members, more) = layout::listed(&section.members, self.verbose);
        for entry in members {
            self.heading(entry, "", &entry.finding.place());
        }
        self.count_more(more);

        let (entry, finding) = (section.first(), &section.first().finding);
        // Its differences say it all.
        if finding.kind != Kind::Unjudged || finding.stake.is_some() {
            self.page.paragraph("", &finding.message);
        }
        for line in section.lines(self.verbose) {
            match line {
                Line::Attribute { name, role: "" } => {
                    self.page.line(&[("  ", PLAIN), (&name, PLAIN)])
                }
                Line::Attribute { name, role } => self
                    .page
                    .line(&[(&format!("  {name}  "), PLAIN), (role, PLAIN.italic())]),
                Line::Change { sign, text, rule } => self.change(sign, &text, rule),
                Line::Remark(text) => self.page.line(&[(&format!("    {text}"), DIM)]),
            }
        }
        for note in &finding.notes {
            self.page.paragraph(note.label, &note.text);
        }
        let told = mends::told(self.report, section, self.verbose);
        if let Some(fix) = &finding.fix {
            self.page.paragraph("fix", &fix.text);
            if !told.as_ref().is_some_and(|it| it.is_exact) {
                self.code(&fix.code);
            }
        }
        if let Some(told) = &told {
            self.page.paragraph(told.label, &told.text);
            self.code(&told.diff);
        }
        if let Some(text) = mends::last_resort(finding) {
            self.page.paragraph("last resort", text);
        }
        if let Some(reason) = entry.waiver() {
            self.page.paragraph("waived", &code(reason));
        }
    }

    fn code(&mut self, lines: &[String]) {
        for line in lines {
            self.page
                .line(&[("    ", PLAIN), (line, paint_of_sign(line.chars().next()))]);
        }
    }

    fn change(&mut self, sign: char, text: &str, rule: Option<&Rule>) {
        let (paint, bare) = (paint_of_sign(Some(sign)), format!("    {sign} {text}"));
        let Some(rule) = rule else {
            return self.page.line(&[(&bare, paint)]);
        };
        let whole = format!("    {sign} {}", explained(text, rule));
        let overflows = self.page.indent.len() + whole.chars().count() + 2 + rule.id.len() > WIDTH;
        if overflows && whole.ends_with(rule.summary) && !text.is_empty() {
            self.page.line(&[(&bare, paint)]);
            self.page
                .line_with(&[(&format!("      {}", rule.summary), PLAIN)], rule.id);
        } else {
            self.page.line_with(&[(&whole, paint)], rule.id);
        }
    }

    fn waivers(&mut self) {
        let failing = waivers::due(self.report);
        if failing.is_empty() {
            return;
        }
        let page = &mut self.page;
        page.line(&[(
            &format!("To let a finding through, add its entry to {FILE_NAME}:"),
            PLAIN,
        )]);
        let shown = if failing.len() > MOST_WAIVERS {
            &failing[..1]
        } else {
            &failing[..]
        };
        for entry in shown {
            page.text.push('\n');
            for line in waivers::entry(self.report, entry, waivers::PLACEHOLDER).lines() {
                page.line(&[(line, DIM)]);
            }
        }
        if shown.len() < failing.len() {
            let all = failing.len();
            page.line(&[(
                &format!("# `tfverdict allow --reason TEXT PLAN` prints all {all}."),
                DIM,
            )]);
        }
        page.text.push('\n');
    }

    fn summary(&mut self) {
        let report = self.report;
        if let Some(line) = report.config_line() {
            self.page.line(&[(&line, DIM)]);
        }
        for line in report
            .unchecked_line()
            .iter()
            .chain(&mends::summary(report))
        {
            self.page.line(&[(line, PLAIN)]);
        }
        let (outcome, paint) = if !report.problems.is_empty() {
            (
                format!("Not judged: {}.", count(report.problems.len(), "error")),
                BOLD.red(),
            )
        } else if report.passed() {
            ("Passed.".to_owned(), BOLD.green())
        } else {
            (
                format!("Failed on: {}.", report.failed_on().join(", ")),
                BOLD.red(),
            )
        };
        self.page
            .line(&[(&format!("{} ", report.totals()), PLAIN), (&outcome, paint)]);
    }
}
