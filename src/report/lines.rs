//! A finding's differences as lines, which every format for people shares.

use crate::model::{Kind, Rule};

use crate::findings::{Finding, Role, Shown};
use crate::prose::{code, count, distinct, first_few, shorten};
use crate::secrets::{Redacted, quoted};

const MOST_LINES: usize = 25;
const WIDEST_VALUE: usize = 120;
/// How much of what two long strings share is kept around the change.
const CONTEXT: usize = 30;

pub enum Line {
    Attribute {
        name: String,
        role: &'static str,
    },
    Change {
        sign: char,
        text: String,
        rule: Option<&'static Rule>,
    },
    Remark(String),
}

pub fn lines(finding: &Finding, verbose: bool) -> Vec<Line> {
    differences(finding, verbose)
        .into_iter()
        .chain(hidden(finding))
        .collect()
}

pub fn differences(finding: &Finding, verbose: bool) -> Vec<Line> {
    // These say it all in their message.
    if !finding.kind.is_verdict() && finding.kind != Kind::Perpetual {
        return Vec::new();
    }
    let (mut lines, mut left_out) = (Vec::new(), 0);
    for group in finding
        .differences
        .chunk_by(|a, b| (a.attribute(), a.role) == (b.attribute(), b.role))
    {
        lines.push(Line::Attribute {
            name: group[0].attribute().to_owned(),
            role: role(finding, group[0].role),
        });
        let (alone, by_rule): (Vec<&Shown>, Vec<&Shown>) = group
            .iter()
            .partition(|shown| verbose || shown.kind != Kind::Spurious);
        let most = if verbose { usize::MAX } else { MOST_LINES };
        let worst_first = [Kind::Real, Kind::Unknown, Kind::Spurious]
            .into_iter()
            .flat_map(|kind| alone.iter().filter(move |shown| shown.kind == kind));
        lines.extend(worst_first.take(most).map(|shown| change(shown)));
        left_out += alone.len().saturating_sub(most);
        for rule in distinct(by_rule.iter().filter_map(|shown| shown.rule)) {
            lines.push(
                match by_rule
                    .iter()
                    .copied()
                    .filter(|shown| shown.rule == Some(rule))
                    .collect::<Vec<_>>()
                    .as_slice()
                {
                    [only] if !only.is_spelling => change(only),
                    several => Line::Change {
                        sign: '≈',
                        text: first_few(distinct(several.iter().map(|shown| place(shown))), 3),
                        rule: Some(rule),
                    },
                },
            );
        }
    }
    if left_out > 0 {
        lines.push(Line::Remark(format!(
            "and {left_out} more, which --verbose shows"
        )));
    }
    lines
}

pub fn hidden(finding: &Finding) -> Option<Line> {
    let verb = match finding.hidden.len() {
        0 => return None,
        1 => "is",
        _ => "are",
    };
    let reasons = distinct(finding.hidden.iter().map(|rule| rule.summary));
    let more = if reasons.len() > 2 { "; …" } else { "" };
    Some(Line::Remark(format!(
        "{} without effect {verb} hidden ({}{more})",
        count(finding.hidden.len(), "difference"),
        reasons[..reasons.len().min(2)].join("; ")
    )))
}

fn role(finding: &Finding, role: Role) -> &'static str {
    match role {
        Role::ForcesReplacement => "forces replacement",
        Role::RidesInPlace if finding.kind != Kind::Real => {
            "rides along; without the replacement it is applied in place"
        }
        Role::RidesOnReplacement if finding.kind != Kind::Real => {
            "rides along; only a replacement applies it"
        }
        _ => "",
    }
}

fn place(shown: &Shown) -> String {
    let spelling = shown.after.as_str().filter(|_| shown.is_spelling);
    let path = Some(shown.inner_path())
        .filter(|path| !path.is_empty())
        .map(str::to_owned);
    shorten(
        spelling
            .map(str::to_owned)
            .or(path)
            .unwrap_or_else(|| shown.after.to_string()),
        WIDEST_VALUE,
    )
}

fn change(shown: &Shown) -> Line {
    let sign = match shown.kind {
        Kind::Spurious => '≈',
        Kind::Unknown => '?',
        _ if shown.before.is_absent() => '+',
        _ if shown.after.is_absent() => '-',
        _ => '~',
    };
    let parts = [
        shorten(shown.inner_path().to_owned(), 2 * WIDEST_VALUE),
        values(shown),
    ];
    let text = parts
        .iter()
        .filter(|part| !part.is_empty())
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join("  ");
    Line::Change {
        sign,
        text,
        rule: shown.rule,
    }
}

/// The change itself, such as `512 → 1024`.
pub fn values(shown: &Shown) -> String {
    let (before, after) = (&shown.before, &shown.after);
    let is_summed_up = |value: &Redacted| value.is_document && shown.kind != Kind::Real;
    let short = |value: &Redacted| match value {
        _ if value.is_absent() => "(none)".to_owned(),
        _ if is_summed_up(value) => "(a document)".to_owned(),
        _ => shorten(
            value.to_string(),
            if before.is_absent() || after.is_absent() {
                2 * WIDEST_VALUE
            } else {
                WIDEST_VALUE
            },
        ),
    };
    match (before.as_str(), after.as_str()) {
        _ if before.is_absent() && after.is_absent() => String::new(),
        _ if shown.kind == Kind::Real && before.is_absent() => short(after),
        _ if shown.kind == Kind::Real && after.is_absent() => short(before),
        _ if before == after && shown.kind == Kind::Real => format!("{}, changed", short(after)),
        _ if before == after || (is_summed_up(before) && is_summed_up(after)) => short(after),
        (Some(old), Some(new)) if old.len().max(new.len()) > WIDEST_VALUE => {
            around_the_change(old, new, quoted)
        }
        _ => match (short(before), short(after)) {
            (old, new) if old != new => format!("{old} → {new}"),
            _ => around_the_change(&before.to_string(), &after.to_string(), str::to_owned),
        },
    }
}

/// Two long texts, from just before where they part.
fn around_the_change(old: &str, new: &str, show: fn(&str) -> String) -> String {
    let shared = old
        .bytes()
        .zip(new.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let from = old.floor_char_boundary(shared.saturating_sub(CONTEXT));
    let lead = if from > 0 { "…" } else { "" };
    let [old, new] = [old, new].map(|text| show(&shorten(text[from..].to_owned(), WIDEST_VALUE)));
    format!("{lead}{old} → {lead}{new}")
}

/// The heart of a finding in a few words, with the plan's text between backticks.
pub fn headline(finding: &Finding) -> String {
    let riders = finding
        .differences
        .iter()
        .filter(|shown| shown.role.rides_along() && finding.kind != Kind::Real);
    match distinct(riders.map(|rider| code(rider.attribute()))) {
        riders if riders.is_empty() => cause(finding),
        riders => format!("{}; also changes {}", cause(finding), first_few(riders, 2)),
    }
}

fn cause(finding: &Finding) -> String {
    if let Some(follows) = &finding.follows {
        return follows
            .brief
            .clone()
            .unwrap_or_else(|| format!("follows {}", code(&follows.leader)));
    }
    let reasons: Vec<_> = distinct(
        finding
            .rules
            .iter()
            .filter(|rule| rule.kind == finding.kind || !finding.kind.is_verdict())
            .map(|rule| rule.summary.trim_end_matches('.')),
    );
    let is_cause = |shown: &&Shown| {
        shown.kind == Kind::Real
            && (shown.role == Role::ForcesReplacement
                || finding.action != crate::model::Action::Replace)
    };
    let is_given = |shown: &&Shown| {
        shown
            .rule
            .is_some_and(|rule| reasons.first() == Some(&rule.summary.trim_end_matches('.')))
    };
    let attribute = finding
        .differences
        .iter()
        .find(is_given)
        .or(finding.differences.first())
        .filter(|_| !matches!(finding.kind, Kind::Real | Kind::Unjudged))
        .map(|shown| format!("{}: ", code(shown.attribute())))
        .unwrap_or_default();
    let mut causes = finding.differences.iter().filter(is_cause);
    match causes.next() {
        _ if !reasons.is_empty() => {
            format!("{attribute}{}", reasons[..reasons.len().min(2)].join("; "))
        }
        Some(first) => {
            let path = Some(first.inner_path())
                .filter(|path| !path.is_empty())
                .unwrap_or(first.attribute());
            let sign = if first.before.is_absent() {
                "+ "
            } else if first.after.is_absent() {
                "- "
            } else {
                ""
            };
            let more = Some(causes.count())
                .filter(|more| *more > 0)
                .map(|more| format!(" and {more} more"))
                .unwrap_or_default();
            code(shorten(format!("{sign}{path} {}", values(first)), 90)) + &more
        }
        None => finding.message.clone(),
    }
}

/// A change with its rule's reason, unless the values already say it.
pub fn explained(text: &str, rule: &Rule) -> String {
    match text {
        "" => rule.summary.to_owned(),
        _ if rule == &crate::compare::general::KNOWN_AFTER_APPLY => text.to_owned(),
        _ => format!("{text}: {}", rule.summary),
    }
}

impl Line {
    /// Without colour or alignment.
    pub fn plain(&self) -> String {
        match self {
            Self::Attribute { name, role } => format!("{name}  {role}").trim_end().to_owned(),
            Self::Change {
                sign,
                text,
                rule: None,
            } => format!("  {sign} {text}"),
            Self::Change {
                sign,
                text,
                rule: Some(rule),
            } => format!("  {sign} {}  [{}]", explained(text, rule), rule.id),
            Self::Remark(text) => format!("  {text}"),
        }
    }
}
