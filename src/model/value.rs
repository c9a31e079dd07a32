//! One value tree for `before`, `after`, configuration constants and HCL literals.

use compact_str::ToCompactString;
use std::cmp::Ordering;

pub type Str = compact_str::CompactString;

/// Has no `Display`: only [`crate::secrets::Secrets`] turns one into text.
#[derive(Clone, Debug)]
pub struct Value {
    pub data: Data,
    /// Set on every node of a secret subtree.
    pub secret: bool,
    /// Only a name or a command tells that it is secret, and Terraform does not.
    pub is_guess: bool,
}

#[derive(Clone, Debug)]
pub enum Data {
    /// Not there at all, which in a map or a list is not the same as null.
    Absent,
    Null,
    Unknown,
    Bool(bool),
    /// As written, since numbers have arbitrary precision.
    Number(Str),
    Text(Str),
    /// A description that stands in for a value, such as `2 × 32 GiB`.
    Phrase(Str),
    List(Vec<Value>),
    /// Sorted by key. Repeated keys are kept.
    Object(Vec<(Str, Value)>),
    Document(Box<Document>),
}

/// A string that holds JSON.
#[derive(Clone, Debug)]
pub struct Document {
    pub text: Str,
    pub root: Value,
}

pub static ABSENT: Value = Value::new(Data::Absent);
pub static UNKNOWN: Value = Value::new(Data::Unknown);

impl Value {
    pub const fn new(data: Data) -> Self {
        Self {
            data,
            secret: false,
            is_guess: false,
        }
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::new(Data::List(items.into_iter().collect()))
    }

    pub fn object(mut entries: Vec<(Str, Value)>) -> Self {
        // Terraform sorts them already.
        if !entries.is_sorted_by(|a, b| key_order(&a.0, &b.0).is_le()) {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
        }
        Self::new(Data::Object(entries))
    }

    /// Describes this value in words, which are as secret as it is.
    pub fn described(&self, phrase: impl Into<Str>) -> Self {
        Self {
            data: Data::Phrase(phrase.into()),
            secret: self.holds_secret(),
            is_guess: false,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::Text(text) => Some(text),
            Data::Document(document) => Some(&document.text),
            _ => None,
        }
    }

    /// A string or a number, as text.
    pub fn scalar(&self) -> Option<&str> {
        match &self.data {
            Data::Number(digits) => Some(digits),
            _ => self.as_str(),
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        self.scalar()?.parse().ok()
    }

    pub fn is_true(&self) -> bool {
        matches!(self.data, Data::Bool(true))
    }

    pub fn is_false(&self) -> bool {
        matches!(self.data, Data::Bool(false))
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.data, Data::Absent)
    }

    pub fn is_unset(&self) -> bool {
        matches!(self.data, Data::Absent | Data::Null)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.data, Data::Object(_))
    }

    /// Unset, `""`, `[]` or `{}`.
    pub fn is_empty(&self) -> bool {
        match &self.data {
            Data::Text(text) => text.is_empty(),
            Data::List(items) => items.is_empty(),
            Data::Object(entries) => entries.is_empty(),
            _ => self.is_unset(),
        }
    }

    /// What the provider's SDK cannot tell from unset.
    pub fn is_zero(&self) -> bool {
        self.is_empty()
            || self.is_false()
            || matches!(&self.data, Data::Number(digits) if digits == "0")
    }

    pub fn items(&self) -> &[Value] {
        match &self.data {
            Data::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[(Str, Value)] {
        match &self.data {
            Data::Object(entries) => entries,
            _ => &[],
        }
    }

    /// The JSON inside a string.
    pub fn document(&self) -> Option<&Value> {
        match &self.data {
            Data::Document(document) => Some(&document.root),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> &Value {
        // Most keys differ in length, so the last few are quicker to test for equality than to halve.
        let mut near = self.entries();
        while near.len() > 6 {
            let (low, high) = near.split_at(near.len() / 2);
            near = if key_order(&low[low.len() - 1].0, key).is_lt() {
                high
            } else {
                low
            };
        }
        let found = near.iter().find(|entry| entry.0 == key);
        found.map_or(self.missing(), |entry| &entry.1)
    }

    /// Looks a key up in any case, as Go's JSON decoder does.
    pub fn field(&self, name: &str) -> &Value {
        let found = self
            .entries()
            .iter()
            .find(|entry| entry.0.eq_ignore_ascii_case(name));
        found.map_or(self.missing(), |entry| &entry.1)
    }

    /// A nested block of which there is at most one.
    pub fn block(&self, name: &str) -> &Value {
        let blocks = self.get(name);
        blocks.items().first().unwrap_or(blocks.missing())
    }

    /// What is inside an unknown is unknown, not absent.
    fn missing(&self) -> &'static Value {
        if self.is_unknown() { &UNKNOWN } else { &ABSENT }
    }

    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.items()
            .iter()
            .chain(self.entries().iter().map(|entry| &entry.1))
            .chain(self.document())
    }

    pub fn for_each_child(&mut self, mut visit: impl FnMut(&mut Value)) {
        match &mut self.data {
            Data::List(items) => items.iter_mut().for_each(visit),
            Data::Object(entries) => entries.iter_mut().for_each(|entry| visit(&mut entry.1)),
            Data::Document(document) => visit(&mut document.root),
            _ => {}
        }
    }

    pub fn holds(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self) || self.children().any(|child| child.holds(test))
    }

    pub fn holds_secret(&self) -> bool {
        self.holds(&|value| value.secret)
    }

    pub fn holds_unknown(&self) -> bool {
        self.holds(&Value::is_unknown)
    }

    pub fn mark_secret(&mut self) {
        (self.secret, self.is_guess) = (true, false);
        self.for_each_child(Value::mark_secret);
    }
}

/// Marks do not count, and an unknown equals nothing.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Absent, Data::Absent) | (Data::Null, Data::Null) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Number(a), Data::Number(b)) | (Data::Phrase(a), Data::Phrase(b)) => a == b,
            (Data::List(a), Data::List(b)) => a == b,
            (Data::Object(a), Data::Object(b)) => a == b,
            // A written document with an unknown in it has no text.
            (Data::Document(a), Data::Document(b)) if a.text.is_empty() || b.text.is_empty() => {
                a.root == b.root
            }
            _ => self
                .as_str()
                .is_some_and(|text| Some(text) == other.as_str()),
        }
    }
}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match &self.data {
            Data::Absent | Data::Null | Data::Unknown => {}
            Data::Bool(flag) => flag.hash(state),
            Data::Number(text) | Data::Text(text) | Data::Phrase(text) => text.hash(state),
            Data::Document(document) => document.text.hash(state),
            Data::List(items) => items.hash(state),
            Data::Object(entries) => entries.hash(state),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::new(Data::Text(text.into()))
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::new(Data::Bool(flag))
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::new(Data::Number(number.to_compact_string()))
    }
}

/// The order of strings. Most keys differ in their first byte, which is quicker to compare.
pub fn key_order(a: &str, b: &str) -> Ordering {
    let firsts = a.as_bytes().first().cmp(&b.as_bytes().first());
    firsts.then_with(|| a.cmp(b))
}

/// Each key of either object, with its value on each side.
pub fn side_by_side<'a>(
    before: &'a Value,
    after: &'a Value,
) -> impl Iterator<Item = (&'a str, &'a Value, &'a Value)> {
    let (mut before, mut after) = (
        before.entries().iter().peekable(),
        after.entries().iter().peekable(),
    );
    std::iter::from_fn(move || {
        let order = match (before.peek(), after.peek()) {
            (Some(old), Some(new)) => old.0.cmp(&new.0),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let (old, new) = (
            before.next_if(|_| order.is_le()),
            after.next_if(|_| order.is_ge()),
        );
        Some((
            old.or(new)?.0.as_str(),
            old.map_or(&ABSENT, |entry| &entry.1),
            new.map_or(&ABSENT, |entry| &entry.1),
        ))
    })
}
