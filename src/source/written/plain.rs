//! To and from [`Value`], which has no origins and no types.

use super::{Data, Entry, ListKind, Outcome, Why, Written, number};
use crate::model::value::{self, Document, Value};
use itertools::Itertools;

impl Written {
    /// A string with holes that is JSON becomes a document with no text. `open_documents` opens the others.
    pub fn to_value(&self) -> Value {
        let entry = |entry: &Entry| (entry.name.clone(), entry.value.to_value());
        let mut plain = match &self.data {
            Data::Null(_) => Value::new(value::Data::Null),
            Data::Bool(flag) => (*flag).into(),
            Data::Number(digits) => number::printed(digits).map_or(value::UNKNOWN.clone(), |it| {
                Value::new(value::Data::Number(it.into()))
            }),
            Data::Text(text) => text.as_str().into(),
            Data::List(list) => Value::list(list.members.iter().map(Self::to_value)),
            Data::Object(object) => Value::object(object.members.iter().map(entry).collect()),
            Data::Unknown(_) => self.document().map_or(value::UNKNOWN.clone(), |root| {
                Value::new(value::Data::Document(Box::new(Document {
                    text: value::Str::default(),
                    root: root.to_value(),
                })))
            }),
        };
        if self.secret {
            plain.mark_secret();
        }
        plain
    }

    /// A value from the plan. Its lists get the kind `lists`, and its unknowns the reason `why`.
    pub fn from_value(plain: &Value, lists: &ListKind, why: &Why) -> Outcome {
        let inner = |plain| Self::from_value(plain, lists, &why.spread());
        let mut written = match &plain.data {
            value::Data::Absent | value::Data::Null => Self::null(),
            value::Data::Unknown | value::Data::Phrase(_) => Self::unknown(why.clone()),
            value::Data::Bool(flag) => (*flag).into(),
            value::Data::Number(digits) => Self::settled(number::parse(digits)),
            value::Data::Text(text) => text.as_str().into(),
            value::Data::Document(document) => document.text.as_str().into(),
            value::Data::List(items) => {
                Self::list(items.iter().map(inner).try_collect()?, lists.clone())?
            }
            value::Data::Object(entries) => {
                let entries = entries
                    .iter()
                    .map(|(name, plain)| Ok(Entry::new(name.clone(), inner(plain)?)));
                Self::object(entries.try_collect()?)?
            }
        };
        written.secret = plain.secret;
        Ok(written)
    }
}
