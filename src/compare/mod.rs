//! The attribute descriptions, and the two walks that read them.

mod align;
mod api;
mod checks;
pub mod general;
mod inspect;
mod keys;
mod lists;
pub mod shape;
mod site;
pub mod strict;
mod unsent;
mod walk;

pub use align::{digest, is_reordering};
pub use inspect::flags;
pub use shape::{Ruling, Shape};
pub use site::Site;
pub use walk::differences;

use crate::model::path::Path;
use crate::model::value::{Str, Value};
use crate::model::{Kind, Rule, Sentence};

/// Holds values as they are in the plan, secrets included.
#[derive(Clone)]
pub struct Difference {
    pub path: Path,
    /// `None` for a real difference.
    pub rule: Option<&'static Rule>,
    pub forces: bool,
    pub before: Value,
    pub after: Value,
    pub edit: Edit,
    /// The values are members of the set of strings at `path`.
    pub is_item: bool,
    /// How many of the lists and objects around it, from the innermost, are not in `before`.
    pub lacked_around: usize,
    /// The last key of the path as the user wrote it, where that is known.
    pub spelling: Option<Str>,
}

/// How to end a difference, beyond its rule's sentence.
#[derive(Clone)]
pub enum Edit {
    Prose,
    /// Write `before` in place of `after`.
    Restore,
    /// Write this value in place of `after`.
    Write(Value),
    /// Put the members in the order that `before` names them in.
    Reorder,
    /// Write this key in place of the one that is there.
    Rename(Str),
    /// Write blocks with these attributes in place of the ones that are there.
    Blocks(Vec<Value>),
    /// The value names a file: pass its content to this attribute instead.
    ReadInto(&'static str),
}

impl Difference {
    pub fn kind(&self) -> Kind {
        self.rule.map_or(Kind::Real, |rule| rule.kind)
    }

    pub fn is_noise(&self) -> bool {
        self.rule.is_some_and(|rule| rule.noise)
    }

    pub fn mended_by(self, edit: Edit) -> Self {
        Self { edit, ..self }
    }
}

impl Site<'_> {
    /// Two spellings of this field's name, which are no secret even in a marked document.
    fn difference_of_spelling(
        &self,
        rule: &'static Rule,
        wanted: &str,
        written: &str,
    ) -> Difference {
        let absent = &crate::model::value::ABSENT;
        let difference = self.with(absent, absent).difference(Some(rule));
        Difference {
            before: wanted.into(),
            after: written.into(),
            edit: Edit::Rename(wanted.into()),
            ..difference
        }
    }
}

pub struct Flag {
    pub kind: Kind,
    pub rule: &'static Rule,
    /// Whole sentences. A perpetual flag has none, as its difference says it all.
    pub message: Sentence,
    /// What AWS has or will have, against what was written.
    pub at: Difference,
}

impl Flag {
    pub fn new(site: &Site, rule: &'static Rule, message: Sentence) -> Self {
        Self {
            kind: rule.kind,
            rule,
            message,
            at: site.difference(None),
        }
    }

    pub fn mended_by(mut self, edit: Edit) -> Self {
        self.at.edit = edit;
        self
    }

    /// The difference that every later plan will show.
    pub fn perpetual(at: Difference) -> Self {
        Self {
            kind: Kind::Perpetual,
            rule: at.rule.unwrap_or(&general::NOT_VISIBLE),
            message: Sentence::default(),
            at,
        }
    }
}
