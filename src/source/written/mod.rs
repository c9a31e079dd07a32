//! A value as the source has it: typed as in Terraform, and with the origin of every part. Clones share their parts.

mod collection;
mod convert;
mod escape;
pub mod json;
mod navigate;
pub mod number;
mod origin;
mod plain;
mod text;
mod types;
mod unknown;
pub mod yaml;

pub use collection::{Entry, List, ListKind, Object, ObjectKind};
pub use origin::{File, Form, Language, Origin, Quoting, Span};
pub use text::{Builder, Text};
pub use types::{Field, Type};
pub use unknown::{OVER_BUDGET, Outcome, Reference, Stop, UNAVAILABLE, UNSUPPORTED, Unknown, Why};

use crate::model::value::Str;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

/// An evaluated value. Like `Value` it has no `Display`, as it may be a secret.
#[derive(Clone)]
pub struct Written {
    pub data: Data,
    pub origin: Origin,
    /// Holds for all that is inside it too. The methods that reach inside pass it on.
    pub secret: bool,
}

/// The content of a [`Written`].
#[derive(Clone)]
pub enum Data {
    Null(Type),
    Bool(bool),
    /// In plain decimal digits, with no needless zero.
    Number(Str),
    Text(Arc<Text>),
    List(Arc<List>),
    Object(Arc<Object>),
    Unknown(Arc<Unknown>),
}

pub fn digest_of(content: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(content)
}

impl Written {
    pub fn new(data: Data) -> Self {
        Self {
            data,
            origin: Origin::default(),
            secret: false,
        }
    }

    pub fn null() -> Self {
        Self::new(Data::Null(Type::Any))
    }

    pub fn unknown(why: Why) -> Self {
        Self::new(Data::Unknown(Arc::new(Unknown {
            why,
            partial: None,
            inputs: None,
        })))
    }

    /// An outcome as a value, where there is no `try` left to catch an error.
    pub fn settled(outcome: Outcome) -> Self {
        match outcome {
            Ok(value) => value,
            Err(Stop::Unknown(why)) => Self::unknown(why),
            Err(Stop::Fails) => Self::unknown(Why::Error),
        }
    }

    pub fn at(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    pub fn with_member(mut self, member: Option<Arc<Span>>) -> Self {
        self.origin.member = member;
        self
    }

    /// This value, made secret if `other` is.
    pub fn marked_like(mut self, other: &Self) -> Self {
        self.secret |= other.secret;
        self
    }

    /// The same place and mark, with other content.
    pub fn with(&self, data: Data) -> Self {
        Self {
            data,
            origin: self.origin.clone(),
            secret: self.secret,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown(_))
    }

    /// The reason for this value, or for a part of it, being unknown.
    pub fn why(&self) -> Option<&Why> {
        match &self.data {
            Data::Unknown(unknown) => Some(&unknown.why),
            _ => self.summary()?.why.as_ref(),
        }
    }

    pub fn holds_secret(&self) -> bool {
        self.secret || self.summary().is_some_and(|inner| inner.holds_secret)
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::Text(text) => Some(text.as_str()),
            _ => None,
        }
    }

    /// A string's text, even if it has holes.
    pub fn partial_text(&self) -> Option<&Arc<Text>> {
        match &self.data {
            Data::Text(text) => Some(text),
            Data::Unknown(unknown) => unknown.partial.as_ref(),
            _ => None,
        }
    }

    /// What stops an operation that cannot use this value: it is unknown, or else of the wrong type.
    pub fn unusable(&self) -> Stop {
        match &self.data {
            Data::Unknown(unknown) => Stop::Unknown(unknown.why.spread()),
            _ => Stop::Fails,
        }
    }

    pub fn wholly_known(&self) -> Outcome<&Self> {
        self.why()
            .map_or(Ok(self), |why| Err(Stop::Unknown(why.spread())))
    }

    /// Equal for equal content, whatever the origins, marks and kinds of collection.
    /// In an edited source, unknowns have equal digests only if they are computed from equal values.
    pub fn digest(&self) -> u64 {
        match &self.data {
            Data::Null(_) => 0,
            Data::Bool(flag) => digest_of(('b', flag)),
            Data::Number(digits) => digest_of(('n', digits)),
            Data::Text(text) => text.digest(),
            Data::List(list) => list.digest(),
            Data::Object(object) => object.digest(),
            Data::Unknown(unknown) => digest_of((
                &unknown.why,
                unknown.inputs,
                unknown.partial.as_ref().map(|text| text.digest()),
            )),
        }
    }

    /// Its size with every shared part counted each time: one for a value, and one for 16 bytes of text.
    pub fn weight(&self) -> usize {
        match (self.summary(), self.partial_text()) {
            (Some(inner), _) => inner.weight,
            (_, Some(text)) => text.weight(),
            _ => 1,
        }
    }

    /// What a string weighs for its text. Nothing for any other value.
    pub fn text_weight(&self) -> usize {
        self.as_str().map_or(0, |text| text.len() / 16)
    }

    fn depth(&self) -> usize {
        match (self.summary(), self.partial_text()) {
            (Some(inner), _) => inner.depth,
            (_, Some(text)) => text.depth,
            _ => 0,
        }
    }

    fn summary(&self) -> Option<&collection::Summary> {
        match &self.data {
            Data::List(list) => Some(&list.summary),
            Data::Object(object) => Some(&object.summary),
            _ => None,
        }
    }
}

impl From<&str> for Written {
    fn from(text: &str) -> Self {
        Self::new(Data::Text(Arc::new(Text::plain(text))))
    }
}

impl From<String> for Written {
    fn from(text: String) -> Self {
        Self::new(Data::Text(Arc::new(Text::plain(text))))
    }
}

impl From<bool> for Written {
    fn from(flag: bool) -> Self {
        Self::new(Data::Bool(flag))
    }
}

impl From<usize> for Written {
    fn from(count: usize) -> Self {
        Self::new(Data::Number(compact_str::format_compact!("{count}")))
    }
}
