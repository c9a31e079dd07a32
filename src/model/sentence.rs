//! A message whose values are still data, so that only `findings/` decides what of them is shown.

use super::path::Path;
use super::value::Value;

#[derive(Clone, Default, PartialEq)]
pub struct Sentence(pub Vec<Piece>);

#[derive(Clone, PartialEq)]
pub enum Piece {
    /// Our own words, which never hold text from a plan or its source.
    Words(String),
    Value(Value),
    Place(Path),
}

impl Sentence {
    /// Stands for each `{}` while [`say!`] formats the words around them.
    pub const SLOT: char = '\0';

    pub fn fill(template: &str, parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut pieces, mut parts) = (Vec::new(), parts.into_iter());
        for words in template.split(Self::SLOT) {
            pieces.push(Piece::Words(words.to_owned()));
            pieces.extend(parts.next().unwrap_or_default().0);
        }
        Self(pieces)
    }
}

impl From<Piece> for Sentence {
    fn from(piece: Piece) -> Self {
        Self(vec![piece])
    }
}

impl From<&'static str> for Sentence {
    fn from(words: &'static str) -> Self {
        Piece::Words(words.to_owned()).into()
    }
}

impl From<usize> for Sentence {
    fn from(number: usize) -> Self {
        Piece::Words(number.to_string()).into()
    }
}

/// Like `format!`, where each `{}` is a piece or a sentence. A named `{argument}` must be our own words.
macro_rules! say {
    (@slot $part:expr) => { $crate::model::Sentence::SLOT };
    ($template:literal $(, $part:expr)* $(,)?) => {
        $crate::model::Sentence::fill(
            &format!($template $(, $crate::model::say!(@slot $part))*),
            [$($crate::model::Sentence::from($part)),*],
        )
    };
}

pub(crate) use say;
