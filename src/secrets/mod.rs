//! Secrets are compared and never shown. Everything from a plan's values passes through [`Secrets`] on its way to a finding.

mod extent;
mod inline;
mod known;
mod looks;
mod marks;
mod names;
mod paths;
mod patterns;
mod redacted;
mod vocabulary;

pub use known::Known;
pub use marks::mark_telling;
pub use names::Names;
pub use redacted::{Redacted, object_key, quoted};

use crate::model::value::{Data, Value};
use crate::model::{Piece, Sentence};
use crate::prose;

const SENSITIVE: &str = "(sensitive value)";
const KNOWN_AFTER_APPLY: &str = "(known after apply)";

/// All that is needed to take the secrets out of one resource's values.
#[derive(Clone, Copy)]
pub struct Secrets<'a> {
    pub names: &'a Names,
    /// The plan's sensitive variables, and the resource's own secrets.
    pub known: [&'a Known; 2],
}

impl Secrets<'_> {
    pub fn redact(&self, value: &Value) -> Redacted {
        let mut is_whole = true;
        Redacted {
            value: self.copy(value, &mut is_whole),
            is_whole,
            is_document: value.document().is_some() && !value.secret,
        }
    }

    pub fn sentence(&self, sentence: &Sentence) -> String {
        let word = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Value(value) => self.quote(value),
            Piece::Place(path) => prose::code(prose::shorten(self.path(&path.steps), 200)),
        };
        sentence.0.iter().map(word).collect()
    }

    fn quote(&self, value: &Value) -> String {
        let redacted = self.redact(value);
        prose::code(prose::shorten(
            redacted
                .as_str()
                .map_or_else(|| redacted.to_string(), str::to_owned),
            100,
        ))
    }

    /// Whether a map key or a member's name can be shown.
    pub fn is_harmless(&self, text: &str) -> bool {
        !self.is_copy(text) && inline::hide(text, self.names).is_none()
    }

    /// Whether a value under this name may be taken for a secret.
    pub fn tells(&self, name: &str) -> bool {
        self.names.telling(name) != names::Telling::No
    }

    /// Whether [`Self::redact`] would take a secret out of it.
    pub fn hides_any_of(&self, value: &Value) -> bool {
        value.holds(&|inner| match &inner.data {
            Data::Absent | Data::Null | Data::Unknown => false,
            _ if inner.secret => true,
            Data::Text(text) | Data::Number(text) | Data::Phrase(text) => !self.is_harmless(text),
            Data::Document(document) => self.is_copy(&document.text),
            _ => inner
                .entries()
                .iter()
                .any(|entry| !self.is_harmless(&entry.0)),
        })
    }

    fn is_copy(&self, text: &str) -> bool {
        self.known.iter().any(|known| known.is_in(text))
    }

    fn copy(&self, value: &Value, is_whole: &mut bool) -> Value {
        let mut instead = |data| {
            *is_whole = false;
            data
        };
        Value::new(match &value.data {
            Data::Absent | Data::Null => value.data.clone(),
            Data::Unknown => instead(Data::Phrase(KNOWN_AFTER_APPLY.into())),
            _ if value.secret => instead(Data::Phrase(SENSITIVE.into())),
            Data::Document(document) => {
                // Its text may spell a secret with escapes, so it is shown only if its tree has none.
                let root = self.redact(&document.root);
                if root.is_whole && !self.is_copy(&document.text) {
                    Data::Text(document.text.clone())
                } else {
                    instead(root.value.data)
                }
            }
            Data::Text(text) | Data::Number(text) | Data::Phrase(text) if self.is_copy(text) => {
                instead(Data::Phrase(SENSITIVE.into()))
            }
            Data::Text(text) => inline::hide(text, self.names).map_or_else(
                || value.data.clone(),
                |shown| instead(Data::Text(shown.into())),
            ),
            Data::List(items) => {
                Data::List(items.iter().map(|item| self.copy(item, is_whole)).collect())
            }
            Data::Object(entries) if entries.iter().any(|entry| !self.is_harmless(&entry.0)) => {
                instead(Data::Phrase(SENSITIVE.into()))
            }
            Data::Object(entries) => Data::Object(
                entries
                    .iter()
                    .map(|(key, inner)| (key.clone(), self.copy(inner, is_whole)))
                    .collect(),
            ),
            Data::Bool(_) | Data::Number(_) | Data::Phrase(_) => value.data.clone(),
        })
    }
}
