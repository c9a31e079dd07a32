//! A pull-request comment. Text from a plan appears only as code, and no line starts with it.

use super::layout::{self, Section};
use super::lines::{Line, headline};
use super::markup::{cell, fence, html, prose};
use super::{Entry, Report, Style, mends, waivers};
use crate::findings::Finding;
use crate::gate::Status;
use crate::model::Action;
use crate::model::{Kind, Stake};
use crate::prose::{code, count, first_few, shorten};
use itertools::Itertools;

/// Room for the marker, the outcome and the word that all else was left out.
pub const SMALLEST_COMMENT: usize = 300;
const ROOM_FOR_OMISSIONS: usize = 130;
const SMALLEST_DETAILS: usize = 200;
const MOST_IN_A_CELL: usize = 5;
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
        mends::summary(report)
            .iter()
            .chain(&report.unchecked_line())
            .chain(&report.config_line())
            .map(|line| prose(line) + "\n"),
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
    let sections = layout::sections(report);
    let all_rows = sections.iter().flat_map(rows).collect_vec();
    let rows = page.add_each(
        &header,
        all_rows
            .iter()
            .map(|(entries, depth)| row(report, entries, *depth)),
    );
    let unlisted: usize = all_rows[rows..]
        .iter()
        .map(|(entries, _)| entries.len())
        .sum();
    let explained = sections
        .iter()
        .flat_map(|section| [section].into_iter().chain(&section.followers));
    let detailed = explained
        .filter(|section| needs_details(section.first()))
        .collect_vec();
    let warnings = page.add_each(
        "\n",
        report
            .warnings
            .iter()
            .map(|warning| format!("- {}\n", prose(warning))),
    );
    let mut without_details = 0;
    for section in &detailed {
        // One huge finding should not cost the others their details.
        let has_room = unlisted == 0 && page.room >= page.text.len() + SMALLEST_DETAILS;
        if !(has_room && page.add(&details(report, section, style.verbose))) {
            without_details += section.members.len();
        }
    }

    let left_out = [
        (report.problems.len() - problems, "error"),
        (unlisted, "finding"),
        (report.warnings.len() - warnings, "warning"),
    ];
    let mut left_out: Vec<_> = left_out
        .iter()
        .filter(|part| part.0 > 0)
        .map(|part| count(part.0, part.1))
        .collect();
    left_out.extend(
        (without_details > 0)
            .then(|| format!("the details of {}", count(without_details, "finding"))),
    );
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

/// A row's headline says all that there is to say of a routine replacement.
fn needs_details(entry: &Entry) -> bool {
    entry.finding.kind != Kind::Unjudged || entry.status != Status::Passes
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Top,
    Under,
}

/// The entries of each of a section's rows.
fn rows<'a, 'b>(section: &'b Section<'a>) -> impl Iterator<Item = (&'b [&'a Entry], Depth)> {
    let followers = section
        .followers
        .iter()
        .map(|followers| followers.members.as_slice());
    let is_alike = |a: &&Entry, b: &&Entry| {
        (a.finding.kind, a.finding.stake, &a.status) == (b.finding.kind, b.finding.stake, &b.status)
    };
    let under = section.brief.chunk_by(is_alike).chain(followers);
    [(section.members.as_slice(), Depth::Top)]
        .into_iter()
        .chain(under.map(|entries| (entries, Depth::Under)))
}

fn address(entry: &Entry) -> String {
    shorten(entry.finding.address.clone(), WIDEST_ADDRESS)
}

fn row(report: &Report, entries: &[&Entry], depth: Depth) -> String {
    let (entry, finding) = (entries[0], &entries[0].finding);
    let gate = match entry.status {
        Status::Fails(_) => "❌ fails",
        Status::Waived(_) => "waived",
        Status::Passes => "passes",
    };
    let addresses = first_few(
        entries
            .iter()
            .map(|entry| &entry.finding.address)
            .unique()
            .map(|address| code(shorten(address.clone(), WIDEST_ADDRESS))),
        MOST_IN_A_CELL,
    );
    let plans = entries
        .iter()
        .map(|entry| &entry.plan.shown)
        .unique()
        .map(code);
    let plans = if report.names_plans() {
        format!(" {} |", cell(&first_few(plans, MOST_IN_A_CELL)))
    } else {
        String::new()
    };
    let under = if depth == Depth::Under { "↳ " } else { "" };
    let why = match &finding.follows {
        Some(follows) if entries.len() > 1 && follows.brief.is_some() => {
            "for the same reason".to_owned()
        }
        _ => headline(finding),
    };
    format!(
        "| {gate} | **{}**{} | {under}{} | {} |{plans}\n",
        finding.kind.name(),
        effect(finding),
        cell(&addresses),
        cell(&why)
    )
}

/// The members of a section that has several, or that has followers without details of their own.
fn members(report: &Report, section: &Section, verbose: bool) -> String {
    let item = |entry: &&Entry| {
        let finding = &entry.finding;
        let plan = if report.names_plans() {
            format!(" in {}", code(&entry.plan.shown))
        } else {
            String::new()
        };
        let remark = match finding
            .follows
            .as_ref()
            .and_then(|follows| follows.brief.as_ref())
        {
            Some(brief) => format!(": {brief}"),
            None => place(finding),
        };
        format!(
            "- {}\n",
            prose(&format!("{}{plan}{remark}", code(address(entry))))
        )
    };
    let mut text = String::new();
    for entries in [
        &section.members[usize::from(section.members.len() == 1)..],
        &section.brief,
    ] {
        let (shown, more) = layout::listed(entries, verbose);
        text.extend(shown.iter().map(item));
        text.extend((more > 0).then(|| format!("- and {more} more\n")));
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn place(finding: &Finding) -> String {
    finding
        .places
        .value
        .as_ref()
        .map_or_default(|_| format!(" ({})", code(finding.place())))
}

fn details(report: &Report, section: &Section, verbose: bool) -> String {
    let (entry, finding) = (section.first(), &section.first().finding);
    let (beside, place) = match section.members.len() - 1 {
        0 if report.names_plans() => (
            format!(" in <code>{}</code>", html(&entry.plan.shown)),
            place(finding),
        ),
        0 => (String::new(), place(finding)),
        more => (format!(" and {more} more"), String::new()),
    };
    let mut text = format!(
        "\n<details><summary><b>{}</b> <code>{}</code>{beside}</summary>\n\n",
        finding.kind.name(),
        html(&address(entry))
    );
    text += &format!("{}\n\n", prose(&(finding.message.clone() + &place)));
    text += &members(report, section, verbose);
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
    let diff: Vec<_> = section.lines(verbose).iter().map(diff_line).collect();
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
    let told = mends::told(report, section, verbose);
    if let Some(fix) = &finding.fix {
        text += &labelled("fix", &fix.text);
        let is_needed = !fix.code.is_empty() && !told.as_ref().is_some_and(|it| it.is_exact);
        text.extend(is_needed.then(|| fence(fix.language, &fix.code)));
    }
    if let Some(told) = &told {
        text += &labelled(told.label, &told.text);
        text.extend((!told.diff.is_empty()).then(|| fence("diff", &told.diff)));
    }
    text.extend(mends::last_resort(finding).map(|text| labelled("last resort", text)));
    text.extend(
        entry
            .waiver()
            .map(|reason| labelled("waived", &code(reason))),
    );
    text + &ways_through(report, section) + "</details>\n"
}

fn ways_through(report: &Report, section: &Section) -> String {
    const MOST_WAIVERS: usize = 5;
    let own = section.members.iter().chain(&section.brief);
    let failing = own
        .filter(|entry| entry.fails() && !entry.is_mended() && entry.finding.pin.leader.is_none());
    let failing = failing.take(MOST_WAIVERS + 1).collect_vec();
    let file = crate::gate::FILE_NAME;
    match failing.len() {
        0 => String::new(),
        1..=MOST_WAIVERS => {
            let entries = failing
                .iter()
                .map(|entry| waivers::entry(report, entry, waivers::PLACEHOLDER))
                .join("\n");
            let lines = entries.lines().map(str::to_owned).collect_vec();
            format!(
                "To let it through, add this to `{file}`:\n\n{}",
                fence("toml", &lines)
            )
        }
        _ => format!(
            "To let them through, `tfverdict allow --reason TEXT PLAN` prints their entries for `{file}`.\n\n"
        ),
    }
}
