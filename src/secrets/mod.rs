//! Secrets are compared and never shown. Everything from a plan's values passes through [`Secrets`] on its way to a finding.

mod arguments;
mod inline;
mod marks;
mod names;
mod paths;
mod redacted;

pub use marks::mark_telling;
pub use names::Names;
pub use redacted::{Redacted, object_key, quoted};

use crate::model::value::{Data, Str, Value};
use crate::model::{Piece, Sentence};
use crate::prose;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashSet;

const SENSITIVE: &str = "(sensitive value)";
const KNOWN_AFTER_APPLY: &str = "(known after apply)";
/// Shorter secrets turn up inside other text by chance, so only their exact copies are hidden.
const SHORTEST_INSIDE_TEXT: usize = 4;
/// Longer than `false`, which is what many a telling name holds.
const SHORTEST_IN_DOCUMENT: usize = 6;
/// Most strings in a marked document are not the secret, and the short ones are common words.
const SHORTEST_IN_MARKED_DOCUMENT: usize = 8;
/// This much of a secret is enough to recognise it.
const LONGEST_PATTERN: usize = 128;

/// The text of known secrets, for finding their unmarked copies.
#[derive(Default)]
pub struct Known {
    short: HashSet<Str>,
    patterns: Option<AhoCorasick>,
}

impl Known {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut texts = Vec::new();
        values
            .into_iter()
            .for_each(|value| collect(value, 1, &mut texts));
        let (short, long): (Vec<&str>, Vec<&str>) = texts
            .into_iter()
            .partition(|text| text.len() < SHORTEST_INSIDE_TEXT);
        let starts = long
            .iter()
            .map(|text| &text[..text.floor_char_boundary(LONGEST_PATTERN)]);
        let build = || {
            let mut builder = AhoCorasick::builder();
            builder
                .kind(Some(AhoCorasickKind::NoncontiguousNFA))
                .dense_depth(1)
                .prefilter(false);
            builder
                .build(starts)
                .expect("a plan within the size limit has too few patterns to overflow")
        };
        Self {
            short: short.into_iter().map(Str::from).collect(),
            patterns: (!long.is_empty()).then(build),
        }
    }

    fn is_in(&self, text: &str) -> bool {
        self.short.contains(text)
            || self
                .patterns
                .as_ref()
                .is_some_and(|patterns| patterns.is_match(text))
    }
}

fn collect<'a>(value: &'a Value, shortest: usize, texts: &mut Vec<&'a str>) {
    if let Some(root) = value.document() {
        return collect(
            root,
            if value.secret {
                SHORTEST_IN_MARKED_DOCUMENT
            } else {
                SHORTEST_IN_DOCUMENT
            },
            texts,
        );
    }
    let shortest_here = if value.as_str().is_some() {
        shortest
    } else {
        SHORTEST_IN_DOCUMENT
    };
    texts.extend(
        value
            .scalar()
            .filter(|text| value.secret && text.len() >= shortest_here),
    );
    value
        .children()
        .for_each(|child| collect(child, shortest, texts));
}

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
