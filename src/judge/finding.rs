//! What judging yields. Everything in a finding is redacted, and reports only lay it out.

use crate::compare::{Difference, Edit};
use crate::model::Action;
use crate::model::{Kind, Rule};
use crate::secrets::{Redacted, Secrets};
use crate::source::Location;
use sha2::{Digest, Sha256};
use std::fmt::{Display, Write};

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
    /// The rules behind its causes, and whether they account for all of them.
    pub rules: Vec<&'static Rule>,
    pub is_explained: bool,
    pub location: Option<Location>,
    /// The resource whose replacement causes this, and the first of that chain.
    pub follows: Option<Follows>,
    pub is_teardown: bool,
    pub fingerprint: String,
}

#[derive(Clone)]
pub struct Follows {
    pub leader: String,
    pub first: String,
}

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

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    ForcesReplacement,
    /// In an update, a flag or a real replacement.
    Changes,
    /// Rides along with a replacement that may be needless, and would be applied without it too.
    RidesInPlace,
    RidesOnReplacement,
}

#[derive(PartialEq)]
pub struct Note {
    pub label: &'static str,
    pub text: String,
}

pub struct Fix {
    pub text: String,
    pub code: Vec<String>,
    /// `diff` or `hcl`.
    pub language: &'static str,
    pub last_resort: Option<String>,
}

impl Finding {
    pub fn new(address: &str, action: Action, kind: Kind, message: String) -> Self {
        Self {
            address: address.to_owned(),
            deposed: None,
            action,
            kind,
            message,
            differences: Vec::new(),
            hidden: Vec::new(),
            notes: Vec::new(),
            fix: None,
            rules: Vec::new(),
            is_explained: false,
            location: None,
            follows: None,
            is_teardown: false,
            fingerprint: String::new(),
        }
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

    /// Waivers keep fingerprints, so this takes in no wording, no location and nothing that is hidden.
    pub fn take_fingerprint(&mut self, more: &[&str]) {
        let mut hash = Fingerprint::default();
        hash.add(&self.address)
            .add(self.deposed.as_deref().unwrap_or_default())
            .add(self.kind.name())
            .add(format_args!("{:?}", self.action));
        more.iter().fold(&mut hash, Fingerprint::add);
        let counts =
            |difference: &&Shown| difference.kind != Kind::Spurious || self.kind == Kind::Perpetual;
        let mut differences: Vec<_> = self.differences.iter().filter(counts).collect();
        // The order in which they are shown can depend on the source.
        differences.sort_by_key(|difference| &difference.path);
        for difference in differences {
            hash.add(&difference.path)
                .add(&difference.before)
                .add(&difference.after)
                .add(difference.after.is_absent());
        }
        self.fingerprint = hash.finish();
    }
}

#[derive(Default)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn add(&mut self, part: impl Display) -> &mut Self {
        let _ = write!(self.0, "{part}\0");
        self
    }

    pub fn finish(&self) -> String {
        let digest = Sha256::digest(&self.0);
        format!(
            "{:016x}",
            digest
                .iter()
                .take(8)
                .fold(0, |number, byte| number << 8 | u64::from(*byte))
        )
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
