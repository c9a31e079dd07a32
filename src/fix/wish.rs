//! What a written value should become: a tree that lies over it, and the test of whether an edit achieved that.

use super::remedy::Basis;
use crate::model::value::{Data as Plain, Str, Value};
use crate::source::written::{Data, ListKind, Written};
use std::collections::BTreeMap;

/// An edit can move the members of a set, so each is compared with each. A larger set has to keep its order.
const LARGEST_SHUFFLED_SET: usize = 64;

/// The default wish is that nothing changes.
#[derive(Clone, Default)]
pub struct Wish {
    /// A new spelling of its key.
    pub name: Option<Str>,
    pub becomes: Option<Becomes>,
    /// The old index of each item, in the new order.
    pub order: Option<Vec<usize>>,
    pub basis: Basis,
    /// In a string, these are for the document that it holds.
    pub items: BTreeMap<usize, Wish>,
    pub entries: BTreeMap<Str, Wish>,
}

#[derive(Clone)]
pub enum Becomes {
    Gone,
    Value(Value),
    Blocks(Vec<Value>),
}

/// What reads a value, which decides how exactly it is compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// It converts between scalars, and takes null for absent.
    Terraform,
    Json,
}

impl Reader {
    /// The list or object that a value is or holds as a document, and what reads that.
    pub fn open(self, value: &Written) -> (Written, Self) {
        let document = value.document().map(|root| (root, Self::Json));
        document.unwrap_or_else(|| (value.clone(), self))
    }

    /// Whether a written value is this one.
    pub fn sees(self, written: &Written, value: &Value) -> bool {
        match (&written.data, &value.data) {
            (Data::Null(_), _) => value.is_unset(),
            (Data::List(list), Plain::List(items)) => {
                list.members.len() == items.len()
                    && (list.members.iter().zip(items)).all(|(a, b)| self.sees(a, b))
            }
            (Data::Object(object), Plain::Object(entries)) => {
                let is_there = |(name, value): &(Str, Value)| match object.entry(name) {
                    Some(entry) => self.sees(&entry.value, value),
                    None => self == Self::Terraform && value.is_zero(),
                };
                let is_wanted = |name, it: &Written| it.is_null() || !value.get(name).is_absent();
                entries.iter().all(is_there)
                    && (object.members.iter()).all(|it| is_wanted(&it.name, &it.value))
            }
            (Data::Bool(own), Plain::Bool(other)) => own == other,
            (Data::Number(_), Plain::Number(_)) | (Data::Text(_), Plain::Text(_)) => {
                written.string().ok().as_deref() == value.scalar()
            }
            (Data::Text(text), Plain::Document(document)) => text.as_str() == document.text,
            (_, Plain::Bool(flag)) if self == Self::Terraform => {
                written.boolean().ok() == Some(*flag)
            }
            _ => {
                self == Self::Terraform
                    && (written.string()).is_ok_and(|text| Some(text.as_str()) == value.scalar())
            }
        }
    }
}

impl Wish {
    pub fn is_gone(&self) -> bool {
        matches!(self.becomes, Some(Becomes::Gone))
    }

    pub fn reaches_inside(&self) -> bool {
        self.order.is_some() || !self.items.is_empty() || !self.entries.is_empty()
    }

    pub fn merge(&mut self, other: &Self) {
        self.name = other.name.clone().or(self.name.take());
        self.becomes = other.becomes.clone().or(self.becomes.take());
        self.order = other.order.clone().or(self.order.take());
        for (at, item) in &other.items {
            self.items.entry(*at).or_default().merge(item);
        }
        for (name, entry) in &other.entries {
            self.entries.entry(name.clone()).or_default().merge(entry);
        }
    }

    /// Whether `new` is `old` with all that was wished, and with no other change. `None` is a missing member.
    pub fn is_granted(&self, old: Option<&Written>, new: Option<&Written>, reader: Reader) -> bool {
        let is_missing = |value: Option<&Written>| {
            value.is_none_or(|it| it.is_null() && reader == Reader::Terraform)
        };
        match (&self.becomes, old, new) {
            (Some(Becomes::Gone), ..) => is_missing(new),
            (Some(Becomes::Blocks(blocks)), ..) if blocks.is_empty() => is_missing(new),
            (Some(Becomes::Blocks(blocks)), _, Some(new)) => {
                reader.sees(new, &Value::list(blocks.iter().cloned()))
            }
            (Some(Becomes::Value(value)), _, Some(new)) => reader.sees(new, value),
            (None, Some(old), Some(new)) if self.reaches_inside() => {
                let ((old, reader), (new, _)) = (reader.open(old), reader.open(new));
                self.has_items(&old, &new, reader) || self.has_entries(&old, &new, reader)
            }
            (None, Some(old), Some(new)) => old.digest() == new.digest(),
            (None, ..) => is_missing(old) && is_missing(new),
            _ => false,
        }
    }

    fn has_items(&self, old: &Written, new: &Written, reader: Reader) -> bool {
        let (Ok(old), Ok(new)) = (old.as_list(), new.as_list()) else {
            return false;
        };
        let unchanged = Self::default();
        let wish = |at: usize| self.items.get(&at).unwrap_or(&unchanged);
        let as_written = || (0..old.members.len()).collect();
        let mut kept: Vec<usize> = self.order.clone().unwrap_or_else(as_written);
        kept.retain(|at| !wish(*at).is_gone());
        let became = |at: usize, new| wish(at).is_granted(old.members.get(at), Some(new), reader);
        let is_shuffled =
            matches!(new.kind, ListKind::Set(_)) && kept.len() <= LARGEST_SHUFFLED_SET;
        kept.len() == new.members.len()
            && kept.iter().zip(&new.members).all(|(at, in_place)| {
                became(*at, in_place)
                    || (is_shuffled && new.members.iter().any(|it| became(*at, it)))
            })
    }

    fn has_entries(&self, old: &Written, new: &Written, reader: Reader) -> bool {
        let (Ok(old), Ok(new)) = (old.as_object(), new.as_object()) else {
            return false;
        };
        let unchanged = Self::default();
        let old_names = old.members.iter().map(|entry| &entry.name);
        let added = self.entries.keys().filter(|it| old.entry(it).is_none());
        let mut accounted_for = 0;
        let is_granted = |name: &Str| {
            let wish = self.entries.get(name).unwrap_or(&unchanged);
            let now = new.entry(
                wish.name
                    .as_ref()
                    .filter(|_| !wish.is_gone())
                    .unwrap_or(name),
            );
            accounted_for += usize::from(now.is_some());
            let was = old.entry(name).map(|it| &it.value);
            wish.is_granted(was, now.map(|it| &it.value), reader)
        };
        old_names.chain(added).all(is_granted) && accounted_for == new.members.len()
    }
}
