//! What `--fix` does about a finding: its edits without any secret, or why it is left.

use super::fix::LONGEST_LINE;
use super::{Finding, Subject};
use crate::fix::{Applicability, Hunk, Left, Proposal, Proposals, Topic};
use crate::model::Kind;
use crate::model::address::Address;
use crate::model::value::Value;
use crate::prose::{code, shorten};
use crate::secrets::{Secrets, mark_telling};
use crate::source::Location;
use foldhash::HashSet;
use std::ops::Range;

/// What `--fix` does about a finding.
pub struct Mend {
    /// Its proposal's, among those of its plan.
    pub number: usize,
    pub applicability: Applicability,
    pub outlook: Outlook,
    /// What it takes for the finding to be gone from the next plan.
    pub ended_by: Option<Applicability>,
    pub edits: Vec<ShownEdit>,
}

#[derive(PartialEq)]
pub enum Outlook {
    Offered,
    Made,
    Left(String),
    /// It is left, and only somebody who asked for `--fix` needs to hear why.
    LeftAsExpected(String),
}

/// An edit to a run of lines, in the file as it was read.
#[derive(PartialEq, Eq, Hash)]
pub struct ShownEdit {
    pub location: Location,
    pub bytes: Range<usize>,
    /// `None` where it may hold a secret.
    pub replacement: Option<Replacement>,
    /// The whole lines, each after its `-` or `+`. Empty where one may hold a secret.
    pub diff: Vec<String>,
    /// It only lines a neighbour up, or changes spacing.
    pub is_spacing: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Replacement {
    pub text: String,
    /// The line and the column at which the bytes start and end. Columns count UTF-16 units from 1.
    pub region: Range<(usize, usize)>,
}

pub fn attach(subject: &Subject, proposals: &Proposals, findings: &mut [Box<Finding>]) {
    for (number, proposal) in proposals.of(subject.id) {
        let is_its = |finding: &&mut Box<Finding>| match proposal.topic {
            Topic::Verdict => finding.kind.is_verdict(),
            Topic::Perpetual => finding.kind == Kind::Perpetual,
            Topic::Dropped(rule) => finding.kind == Kind::Dropped && finding.rules == [rule],
        };
        let Some(finding) = findings.iter_mut().find(is_its) else {
            continue;
        };
        let mut mend = Mend {
            number,
            applicability: proposal.applicability,
            outlook: Outlook::Offered,
            ended_by: None,
            edits: Vec::new(),
        };
        if proposal.has_edits() {
            let clearance = Clearance::of(subject, proposal);
            let show = |hunk| show(hunk, clearance.as_ref());
            mend.edits = proposals.hunks(proposal).into_iter().map(show).collect();
        }
        mend.update(proposal, None);
        finding.mend = Some(mend);
    }
}

impl Mend {
    /// Takes over what has become of its proposal. `made` is what `--fix` was given, once the files are written.
    pub fn update(&mut self, proposal: &Proposal, made: Option<Applicability>) {
        self.ended_by = proposal.ended_by;
        let needed = self.ended_by.unwrap_or(self.applicability);
        self.outlook = match &proposal.left {
            Some(
                left @ (Left::NoEdit
                | Left::Shifted
                | Left::NoSource
                | Left::Fetched
                | Left::Follows),
            ) => Outlook::LeftAsExpected(why(left)),
            Some(left) => Outlook::Left(why(left)),
            None if !proposal.has_edits() && Some(needed) > made => Outlook::Offered,
            None if Some(self.applicability) <= made => Outlook::Made,
            None => Outlook::Offered,
        };
        if proposal.left.is_some() {
            self.edits.clear();
        }
    }
}

/// Tells which lines of the source can be shown.
struct Clearance<'a> {
    secrets: Secrets<'a>,
    /// The words in the attributes that are edited, which were found to tell of no secret there.
    words: HashSet<String>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && !"_-.".contains(it));
    words.filter(|word| !word.is_empty())
}

impl<'a> Clearance<'a> {
    /// `None` if an attribute that is edited holds a secret anywhere: source can spell it in ways that no search finds.
    fn of(subject: &Subject<'a>, proposal: &Proposal) -> Option<Self> {
        let (address, attributes) = proposal.attributes();
        let (address, source) = (Address::parse(address), &subject.context.source);
        let (secrets, mut cleared) = (subject.secrets, HashSet::default());
        for name in attributes {
            let planned = source.planned(&address)?.get(name).clone();
            for value in [planned, source.written(&address, name)?.to_value()] {
                let mut value = Value::object(vec![(name.into(), value)]);
                _ = value.open_documents();
                mark_telling(&mut value, secrets.names);
                (!secrets.hides_any_of(&value)).then_some(())?;
                cleared.extend(words(&secrets.redact(&value).to_string()).map(str::to_owned));
            }
        }
        Some(Self {
            secrets,
            words: cleared,
        })
    }

    /// A line may also hold a comment, or a value of some other resource.
    fn covers(&self, line: &str) -> bool {
        let tells = |word: &str| {
            let is_syntax = matches!(word, "key" | "keys") || word.ends_with(".key");
            !is_syntax
                && !self.words.contains(word)
                && (word == "sensitive" || self.secrets.tells(word))
        };
        let mut strings = line.split(['"', '\'']).map(|it| it.trim_suffix('\\'));
        line.len() <= LONGEST_LINE
            && self.secrets.is_harmless(line)
            && strings.all(|it| self.secrets.is_harmless(it))
            && !words(line).any(tells)
    }

    /// A string or a number that is no part of the edited attribute may be a secret of whatever reads it.
    fn has_foreign_value(&self, line: &str) -> bool {
        let mut pieces = line.split("${");
        let mut literal = pieces.next().unwrap_or_default().to_owned();
        // An interpolation with a string in it may hide any other.
        let mut step = 2;
        for piece in pieces {
            match piece
                .split_once('}')
                .filter(|(inside, _)| !inside.contains('"'))
            {
                Some((_, after)) => literal.extend([" ", after]),
                None => (literal, step) = (format!("{literal} {piece}"), 1),
            }
        }
        let quoted = literal.split('"').skip(1).step_by(step).flat_map(words);
        let numbers = words(line).filter(|word| word.len() > 3 && word.parse::<f64>().is_ok());
        quoted.chain(numbers).any(|word| !self.words.contains(word))
    }
}

fn show(hunk: Hunk, clearance: Option<&Clearance>) -> ShownEdit {
    let file = &hunk.file;
    let position = |at: usize| {
        let lead = String::from_utf8_lossy(&file.bytes[file.line_range(at).start..at]);
        (
            file.line_at(at),
            lead.trim_prefix('\u{feff}').encode_utf16().count() + 1,
        )
    };
    let lines = hunk.lines.as_ref();
    let signed = lines
        .into_iter()
        .flat_map(|it| [('-', &it.old), ('+', &it.new)]);
    let signed = signed.flat_map(|(sign, text)| {
        text.lines()
            .map(move |it| (sign, it.trim_prefix('\u{feff}')))
    });
    let is_shown = lines.is_some()
        && (hunk.is_move
            || clearance.is_some_and(|it| {
                signed.clone().all(|line| {
                    it.covers(line.1) && (line.0 == '+' || !it.has_foreign_value(line.1))
                })
            }));
    let is_blank = lines.is_some() && hunk.text.trim().is_empty();
    let margins = signed.clone().filter(|it| !it.1.trim().is_empty());
    let margin = margins
        .map(|it| it.1.len() - it.1.trim_ascii_start().len())
        .min()
        .unwrap_or_default();
    let line = |(sign, text): (char, &str)| {
        let text = text.get(margin..).unwrap_or_default().replace('\t', "  ");
        format!("{sign} {text}").trim_end().to_owned()
    };
    ShownEdit {
        location: Location {
            file: file.path.clone(),
            line: lines.map_or_else(|| file.line_at(hunk.range.start), |it| it.number),
        },
        replacement: (is_shown || is_blank).then(|| Replacement {
            text: hunk.text.clone(),
            region: position(hunk.range.start)..position(hunk.range.end),
        }),
        diff: signed.filter(|_| is_shown).map(line).collect(),
        bytes: hunk.range.clone(),
        is_spacing: hunk.is_spacing,
    }
}

fn why(left: &Left) -> String {
    let name = |name: &str| code(shorten(name.to_owned(), 200));
    let words = match left {
        Left::NoEdit => "No exact edit ends it.",
        Left::Shifted => "`moved` blocks alone cannot mend shifted indexes.",
        Left::NoSource => "Its source was not found.",
        Left::Differs => "The source is no longer what was planned. Plan again.",
        Left::Computed(None) => "An expression computes the value.",
        Left::Computed(Some(at)) => &format!("The expression at {} computes the value.", code(at)),
        Left::Depends(at) => &format!(
            "The edit suits only today's value of an expression{}.",
            at.as_ref().map_or_default(|at| format!(" at {}", code(at)))
        ),
        Left::Layout => "The way it is written allows no exact edit.",
        Left::Comment => "The edit would lose or misplace a comment.",
        Left::LineEnds => "The edit would change the file's line ends.",
        Left::KeyTaken => "The key is there in another spelling too.",
        Left::Secret => "The edit would copy a secret into the source.",
        Left::Fetched => "It is written in a remote module or a cache.",
        Left::Generated(file) => &format!("{} is generated.", code(file.display())),
        Left::Shared(file) => &format!(
            "{} is outside the root module's folder, and the edit may not suit others that read it.",
            code(file.display())
        ),
        Left::AlreadyMoved => "A `moved` block already has one of the two addresses.",
        Left::Changes(reader) => &format!("The edit would also change {}.", name(reader)),
        Left::Breaks(reader) => &format!("With the edit, {} would not evaluate.", name(reader)),
        Left::NotAsWished => "An edit where it is written would not give exactly that value.",
        Left::Unread(what) => &format!(
            "{} cannot be evaluated, and may read the same place.",
            name(what)
        ),
        Left::Unchecked => "Too many other edits do harm to clear this one. Mend some by hand.",
        Left::Conflict => "Another finding wants a different edit in the same place.",
        Left::HarmsPlan(plan) => &format!("The edit would also change the plan {}.", name(plan)),
        Left::Unheard(file) => &format!(
            "{} reads the same file. Pass a plan of its root module too.",
            code(file.display())
        ),
        Left::Shares => "It shares an edit with a finding that is left.",
        Left::Follows => "What it follows is left.",
        Left::Unwritable(file) => &format!("{} cannot be written.", code(file.display())),
    };
    words.to_owned()
}
