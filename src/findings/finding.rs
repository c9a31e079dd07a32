//! Everything in a finding is redacted, and reports only lay it out.

use crate::compare::{Difference, Edit};
use crate::judge::Assessment;
use crate::model::Action;
use crate::model::Stake;
use crate::model::{Kind, Rule};
use crate::rules::Knowledge;
use crate::secrets::{Redacted, Secrets};
use crate::source::Location;
use itertools::Itertools;

/// One verdict, or one resource's flags of one rule, in words.
pub struct Finding {
    pub address: String,
    pub deposed: Option<Box<str>>,
    pub action: Action,
    pub kind: Kind,
    pub message: String,
    pub differences: Vec<Shown>,
    /// The rule of each difference that has no effect and is not shown.
    pub hidden: Vec<&'static Rule>,
    pub notes: Vec<Note>,
    pub fix: Option<Fix>,
    /// Only with source.
    pub mend: Option<super::Mend>,
    /// The rules behind its causes, and whether they account for all of them.
    pub rules: Vec<&'static Rule>,
    pub is_explained: bool,
    pub places: Places,
    /// The resource whose replacement causes this, and the first of that chain.
    pub follows: Option<Follows>,
    /// The address at which the destroyed object is, or may be, created again.
    pub twin: Option<String>,
    pub stake: Option<Stake>,
    /// Its resource type has rules of its own.
    pub has_rules: bool,
    pub pin: super::Pin,
}

/// Where a finding is in the source.
#[derive(Default)]
pub struct Places {
    /// Where its value is written, or else the resource's block.
    pub value: Option<Location>,
    /// The resource's block, if the value is written outside it.
    pub block: Option<Location>,
}

/// The addresses of the resource that a finding follows, and of the first in that chain.
#[derive(Clone)]
pub struct Follows {
    pub leader: String,
    pub first: String,
    /// All that there is to say of it, where it adds nothing to the finding of `first`.
    pub brief: Option<String>,
}

/// A difference, redacted.
#[derive(PartialEq)]
pub struct Shown {
    pub path: String,
    /// How much of `path` is the attribute's name.
    pub attribute_length: usize,
    pub kind: Kind,
    pub rule: Option<&'static Rule>,
    pub role: Role,
    pub before: Redacted,
    pub after: Redacted,
    /// `before` and `after` are two spellings of a key.
    pub is_spelling: bool,
}

/// What a difference is said to do, in the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    ForcesReplacement,
    /// In an update, a flag or a real replacement.
    Changes,
    /// Rides along with a replacement that may be needless, and would be applied without it too.
    RidesInPlace,
    RidesOnReplacement,
}

/// A labelled paragraph, such as `origin` or `check`.
#[derive(PartialEq, Hash)]
pub struct Note {
    pub label: &'static str,
    pub text: String,
}

/// How to end a finding: sentences, and the lines to write where those are exact.
#[derive(PartialEq, Hash)]
pub struct Fix {
    pub text: String,
    pub code: Vec<String>,
    /// `diff` or `hcl`.
    pub language: &'static str,
    pub last_resort: Option<String>,
}

impl Finding {
    pub fn new(assessment: &Assessment, kind: Kind, message: String) -> Self {
        Self {
            address: assessment.change.address.to_string(),
            deposed: assessment.change.deposed.clone(),
            action: assessment.action,
            kind,
            message,
            differences: Vec::new(),
            hidden: Vec::new(),
            notes: Vec::new(),
            fix: None,
            mend: None,
            rules: Vec::new(),
            is_explained: false,
            places: Places::default(),
            follows: None,
            twin: None,
            stake: None,
            has_rules: Knowledge::of(&assessment.change.type_name).is_full(),
            pin: super::Pin::default(),
        }
    }

    /// Such as `main.tf:12`, or `emr.yaml:3, for main.tf:10`. Empty without source.
    pub fn place(&self) -> String {
        let Places { value, block } = &self.places;
        value.iter().chain(block).join(", for ")
    }

    pub fn note(&mut self, label: &'static str, text: impl Into<String>) {
        let note = Note {
            label,
            text: text.into(),
        };
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

impl Shown {
    pub fn new(difference: &Difference, role: Role, secrets: Secrets) -> Self {
        let steps = &difference.path.steps;
        Self {
            path: secrets.path(steps),
            attribute_length: secrets.path(&steps[..steps.len().min(1)]).len(),
            kind: difference.kind(),
            rule: difference.rule,
            before: secrets.redact(&difference.before),
            after: secrets.redact(&difference.after),
            is_spelling: difference.rule.is_some() && matches!(difference.edit, Edit::Rename(_)),
            role,
        }
    }

    pub fn attribute(&self) -> &str {
        &self.path[..self.attribute_length]
    }

    /// The path inside the attribute.
    pub fn inner_path(&self) -> &str {
        self.path[self.attribute_length..].trim_start_matches('.')
    }
}

impl Fix {
    pub fn sentence(text: String) -> Self {
        Self {
            text,
            code: Vec::new(),
            language: "diff",
            last_resort: None,
        }
    }
}

impl Role {
    pub fn rides_along(self) -> bool {
        matches!(self, Self::RidesInPlace | Self::RidesOnReplacement)
    }
}
