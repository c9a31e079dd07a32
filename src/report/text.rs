//! For a terminal or a log. No line starts with a plan's text, so none can be a workflow command.

use super::lines::{Line, explained, lines};
use super::{Entry, Report, Style, inert, waivers};
use crate::model::{Kind, Rule};

use crate::prose::{code, count};
use owo_colors::{OwoColorize, Style as Paint};
use std::fmt::Write;

const WIDTH: usize = 100;
const MOST_WAIVERS: usize = 5;

struct Page<'a> {
    text: String,
    style: &'a Style<'a>,
    indent: &'static str,
}

pub fn render(report: &Report, style: &Style) -> String {
    if report.plans == 0 {
        return String::new();
    }
    let page = || Page {
        text: String::new(),
        style,
        indent: "",
    };
    let render_entry = |entry: &Entry| {
        let mut page = page();
        page.entry(entry, report.names_plans());
        page.text
    };
    let mut page = page();
    for text in crate::parallel::map(&report.entries, 256, render_entry) {
        page.text.extend([&text, "\n"]);
    }
    page.waivers(report);
    if let Some(line) = report.config_line() {
        page.line(&[(&line, Paint::new().dimmed())], "");
    }
    let outcome = if !report.problems.is_empty() {
        format!("Not judged: {}.", count(report.problems.len(), "error"))
    } else if report.passed() {
        "Passed.".to_owned()
    } else {
        format!("Failed on: {}.", report.failed_on().join(", "))
    };
    page.paint(&format!("{} ", report.totals()), Paint::new());
    page.paint(
        &outcome,
        if report.passed() {
            Paint::new().green().bold()
        } else {
            Paint::new().red().bold()
        },
    );
    page.text + "\n"
}

/// An error or a warning. It is not wrapped, so that it can be searched for.
pub fn diagnostic(text: &str) -> String {
    format!("{}\n", inert(text))
}

fn paint_of(kind: Kind) -> Paint {
    match kind {
        Kind::Invalid | Kind::Dropped => Paint::new().red(),
        Kind::Spurious | Kind::Perpetual => Paint::new().magenta(),
        Kind::Unknown | Kind::Untracked => Paint::new().yellow(),
        Kind::Real => Paint::new().cyan(),
        Kind::Unjudged => Paint::new(),
    }
    .bold()
}

fn paint_of_sign(sign: Option<char>) -> Paint {
    match sign {
        Some('+') => Paint::new().green(),
        Some('-') => Paint::new().red(),
        Some('~' | '?') => Paint::new().yellow(),
        Some('#') => Paint::new().dimmed(),
        _ => Paint::new(),
    }
}

impl Page<'_> {
    fn paint(&mut self, text: &str, paint: Paint) {
        if self.style.color {
            let _ = write!(self.text, "{}", inert(text).style(paint));
        } else {
            self.text.push_str(&inert(text));
        }
    }

    /// One line, with `aside` at the right margin.
    fn line(&mut self, parts: &[(&str, Paint)], aside: &str) {
        self.text.push_str(self.indent);
        parts
            .iter()
            .for_each(|(text, paint)| self.paint(text, *paint));
        if !aside.is_empty() {
            let used = self.indent.len()
                + aside.chars().count()
                + parts
                    .iter()
                    .map(|part| part.0.chars().count())
                    .sum::<usize>();
            self.text
                .extend(std::iter::repeat_n(' ', WIDTH.saturating_sub(used).max(2)));
            self.paint(aside, Paint::new().dimmed());
        }
        self.text.push('\n');
    }

    /// Wraps at spaces that are outside backticks.
    fn paragraph(&mut self, label: &str, text: &str) {
        let mut lead = if label.is_empty() {
            "  ".to_owned()
        } else {
            format!("  {label}: ")
        };
        let (mut start, mut last_space, mut in_code) = (0, None, false);
        for (at, byte) in text.bytes().chain(*b" ").enumerate() {
            in_code ^= byte == b'`';
            if byte == b' ' && (!in_code || at == text.len()) {
                if let Some(space) =
                    last_space.filter(|_| self.indent.len() + lead.len() + at - start > WIDTH)
                {
                    self.line(
                        &[
                            (&lead, Paint::new().bold()),
                            (&text[start..space], Paint::new()),
                        ],
                        "",
                    );
                    (start, lead) = (
                        space + 1,
                        if label.is_empty() { "  " } else { "    " }.to_owned(),
                    );
                }
                last_space = Some(at);
            }
        }
        self.line(
            &[(&lead, Paint::new().bold()), (&text[start..], Paint::new())],
            "",
        );
    }

    fn change(&mut self, sign: char, text: &str, rule: Option<&Rule>) {
        let paint = paint_of_sign(Some(sign));
        let Some(rule) = rule else {
            return self.line(&[(&format!("    {sign} {text}"), paint)], "");
        };
        let whole = format!("    {sign} {}", explained(text, rule));
        if whole.ends_with(rule.summary)
            && !text.is_empty()
            && self.indent.len() + whole.chars().count() + 2 + rule.id.len() > WIDTH
        {
            self.line(&[(&format!("    {sign} {text}"), paint)], "");
            self.line(
                &[(&format!("      {}", rule.summary), Paint::new())],
                rule.id,
            );
        } else {
            self.line(&[(&whole, paint)], rule.id);
        }
    }

    fn entry(&mut self, entry: &Entry, names_plan: bool) {
        let finding = &entry.finding;
        self.indent = if finding.follows.is_some() {
            "    "
        } else {
            ""
        };
        let location = finding
            .location
            .as_ref()
            .map(|location| format!("{}:{}", location.file.display(), location.line));
        let place: Vec<_> = names_plan
            .then(|| entry.plan.shown.clone())
            .into_iter()
            .chain(location)
            .collect();
        let remark = match (&finding.deposed, finding.stake) {
            (Some(key), _) => format!(" (deposed {key})"),

            (None, stake) => stake.map_or_default(|stake| format!(" ({})", stake.name())),
        };
        let kind = format!("{:<10}", finding.kind.name());
        self.line(
            &[
                (&kind, paint_of(finding.kind)),
                (&finding.address, Paint::new().bold()),
                (&remark, Paint::new()),
            ],
            &place.join("  "),
        );
        // The differences say it all.
        if finding.kind != Kind::Unjudged || finding.stake.is_some() {
            self.paragraph("", &finding.message);
        }
        for line in lines(finding, self.style.verbose) {
            match line {
                Line::Attribute { name, role: "" } => {
                    self.line(&[("  ", Paint::new()), (&name, Paint::new())], "")
                }
                Line::Attribute { name, role } => self.line(
                    &[
                        (&format!("  {}  ", name), Paint::new()),
                        (role, Paint::new().italic()),
                    ],
                    "",
                ),
                Line::Change { sign, text, rule } => self.change(sign, &text, rule),
                Line::Remark(text) => {
                    self.line(&[(&format!("    {text}"), Paint::new().dimmed())], "")
                }
            }
        }
        finding
            .notes
            .iter()
            .for_each(|note| self.paragraph(note.label, &note.text));
        if let Some(fix) = &finding.fix {
            self.paragraph("fix", &fix.text);
            fix.code.iter().for_each(|line| {
                self.line(
                    &[
                        ("    ", Paint::new()),
                        (line, paint_of_sign(line.chars().next())),
                    ],
                    "",
                )
            });
            fix.last_resort
                .iter()
                .for_each(|text| self.paragraph("last resort", text));
        }
        entry
            .waiver()
            .iter()
            .for_each(|reason| self.paragraph("waived", &code(reason)));
    }

    fn waivers(&mut self, report: &Report) {
        let failing: Vec<_> = waivers::due(report);
        if failing.is_empty() {
            return;
        }
        self.line(
            &[(
                &format!(
                    "To let a finding through, add its entry to {}:",
                    crate::gate::FILE_NAME
                ),
                Paint::new(),
            )],
            "",
        );
        for entry in failing.iter().take(MOST_WAIVERS) {
            self.text.push('\n');
            waivers::entry(report, entry, waivers::PLACEHOLDER)
                .lines()
                .for_each(|line| self.line(&[(line, Paint::new().dimmed())], ""));
        }
        if failing.len() > MOST_WAIVERS {
            self.line(
                &[(
                    &format!(
                        "# `tfverdict allow --reason TEXT PLAN` prints all {}.",
                        failing.len()
                    ),
                    Paint::new().dimmed(),
                )],
                "",
            );
        }
        self.text.push('\n');
    }
}
