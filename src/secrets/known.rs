//! The text of known secrets, for finding their unmarked copies.

use super::looks;
use crate::model::value::{Str, Value};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashSet;
use std::sync::OnceLock;

/// Shorter secrets turn up inside other text by chance, so only their exact copies are hidden.
const SHORTEST_INSIDE_TEXT: usize = 4;
/// For a number or a guess. It is longer than `false`, which is what many a telling name holds.
const SHORTEST_DOUBTFUL: usize = 6;
/// Most strings in a marked document are not the secret, and the short ones are common words.
const SHORTEST_IN_MARKED_DOCUMENT: usize = 8;
/// A guess that is longer than this is no ordinary word.
const LONGEST_ORDINARY: usize = 16;
/// This much of a secret is enough to recognise it.
const LONGEST_PATTERN: usize = 128;
/// So few are quicker to look for one by one than to build a search for.
const MOST_WITHOUT_SEARCH: usize = 8;

/// The secrets in some values. It owns their text, and builds its search only when it is first asked.
#[derive(Default)]
pub struct Known {
    /// Only a text that equals one of these is a copy.
    whole: HashSet<Str>,
    /// Any text that holds one of these is a copy.
    parts: Vec<Str>,
    search: OnceLock<Box<AhoCorasick>>,
}

impl Known {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut known = Self::default();
        for value in values {
            known.collect(value, 1);
        }
        known
    }

    fn collect(&mut self, value: &Value, shortest: usize) {
        if let Some(root) = value.document() {
            let shortest = if value.secret {
                SHORTEST_IN_MARKED_DOCUMENT
            } else {
                shortest
            };
            return self.collect(root, shortest);
        }
        if value.secret
            && let Some(text) = value.scalar()
        {
            let is_doubtful = value.is_guess || value.as_str().is_none();
            if text.len() < shortest || (is_doubtful && text.len() < SHORTEST_DOUBTFUL) {
                return;
            }
            let is_ordinary = value.is_guess && is_ordinary(text);
            if text.len() >= SHORTEST_INSIDE_TEXT && !is_ordinary {
                self.parts
                    .push(text[..text.floor_char_boundary(LONGEST_PATTERN)].into());
            } else {
                self.whole.insert(text.into());
            }
        }
        value
            .children()
            .for_each(|child| self.collect(child, shortest));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.whole.is_empty() && self.parts.is_empty()
    }

    pub(super) fn is_in(&self, text: &str) -> bool {
        let build = || {
            let automaton = AhoCorasick::builder()
                .kind(Some(AhoCorasickKind::NoncontiguousNFA))
                .dense_depth(1)
                .prefilter(false)
                .build(&self.parts);
            Box::new(
                automaton.expect("a plan within the size limit has too few patterns to overflow"),
            )
        };
        self.whole.contains(text)
            || match self.parts.len() {
                ..=MOST_WITHOUT_SEARCH => {
                    self.parts.iter().any(|part| text.contains(part.as_str()))
                }
                _ => self.search.get_or_init(build).is_match(text),
            }
    }
}

/// Such as `postgres`, `data-lake` or `us-east-1`, which other values hold by chance.
fn is_ordinary(text: &str) -> bool {
    text.len() <= LONGEST_ORDINARY
        && looks::plain(text)
        && !text
            .as_bytes()
            .array_windows()
            .any(|three: &[u8; 3]| three.iter().all(u8::is_ascii_digit))
}
