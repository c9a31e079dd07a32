//! Lists and objects. Each knows its size from the start, so that no later walk can run away.

use super::{Data, OVER_BUDGET, Origin, Outcome, Stop, Type, Why, Written, digest_of};
use crate::limits::{JSON_DEPTH, VALUE_WEIGHT};
use crate::model::value::Str;
use std::sync::{Arc, Mutex, OnceLock};

/// The members of a list or an object, and what is remembered about them.
pub struct Collection<Member, Kind> {
    pub members: Vec<Member>,
    pub kind: Kind,
    pub(super) summary: Summary,
}

pub type List = Collection<Written, ListKind>;
/// Sorted by key, with no key twice.
pub type Object = Collection<Entry, ObjectKind>;

/// Which of Terraform's types a list has. A list and a set have their members' type.
#[derive(Clone)]
pub enum ListKind {
    Tuple,
    List(Type),
    Set(Type),
    /// From a resource in the plan, which does not say whether it is a list or a set.
    Untold,
}

/// Which of Terraform's types an object has. A map has its members' type.
#[derive(Clone)]
pub enum ObjectKind {
    Object,
    Map(Type),
}

/// One member of an object, or an attribute or list of blocks in a block.
#[derive(Clone)]
pub struct Entry {
    pub name: Str,
    /// Where the name is written.
    pub key: Origin,
    pub value: Written,
}

impl Entry {
    pub fn new(name: impl Into<Str>, value: Written) -> Self {
        Self {
            name: name.into(),
            key: Origin::default(),
            value,
        }
    }

    /// An entry under an evaluated key.
    pub fn keyed(key: &Written, value: Written) -> Outcome<Self> {
        Ok(Self {
            name: key.string()?,
            key: key.origin.clone(),
            value,
        })
    }

    pub fn key_as_value(&self) -> Written {
        Written::from(self.name.as_str()).at(self.key.clone())
    }
}

#[derive(Default)]
pub(super) struct Summary {
    pub weight: usize,
    pub depth: usize,
    pub holds_secret: bool,
    pub why: Option<Why>,
    digest: OnceLock<u64>,
    pub own_type: OnceLock<Type>,
    /// So that thousands of module calls convert one shared value once.
    pub conversions: Mutex<Vec<(Type, Data)>>,
}

impl Summary {
    fn of<'a>(values: impl Iterator<Item = &'a Written> + Clone, keys: usize) -> Outcome<Self> {
        let mut summary = Self {
            weight: 1 + keys / 16,
            why: Why::among(values.clone().filter_map(Written::why)),
            ..Self::default()
        };
        for value in values {
            summary.weight = summary.weight.saturating_add(value.weight());
            summary.depth = summary.depth.max(value.depth() + 1);
            summary.holds_secret |= value.holds_secret();
        }
        (summary.weight <= VALUE_WEIGHT && summary.depth <= JSON_DEPTH).ok_or(OVER_BUDGET)?;
        Ok(summary)
    }
}

impl List {
    pub(super) fn digest(&self) -> u64 {
        *self.summary.digest.get_or_init(|| {
            let add = |sum, item: &Written| digest_of((sum, item.digest()));
            self.members.iter().fold(1, add)
        })
    }
}

impl Object {
    pub(super) fn digest(&self) -> u64 {
        *self.summary.digest.get_or_init(|| {
            let add = |sum, entry: &Entry| digest_of((sum, &entry.name, entry.value.digest()));
            self.members.iter().fold(2, add)
        })
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        let at = self
            .members
            .binary_search_by(|entry| entry.name.as_str().cmp(name));
        Some(&self.members[at.ok()?])
    }
}

impl Written {
    pub fn tuple(items: Vec<Self>) -> Outcome {
        Self::list(items, ListKind::Tuple)
    }

    pub fn strings(items: Vec<Self>) -> Outcome {
        Self::list(items, ListKind::List(Type::String))
    }

    /// The items must have the kind's type already. A set is put in Terraform's order, without repeats.
    pub fn list(mut items: Vec<Self>, kind: ListKind) -> Outcome {
        let mut summary = Summary::of(items.iter(), 0)?;
        // A set's marks are on the whole of it.
        let secret = matches!(kind, ListKind::Set(_)) && summary.holds_secret;
        if matches!(kind, ListKind::Set(_)) {
            items.sort_by_cached_key(SetOrder::of);
            items.dedup_by(|a, b| a.why().is_none() && a.digest() == b.digest());
            summary = Summary::of(items.iter(), 0)?;
        }
        let list = List {
            members: items,
            kind,
            summary,
        };
        Ok(Self {
            secret,
            ..Self::new(Data::List(Arc::new(list)))
        })
    }

    pub fn object(entries: Vec<Entry>) -> Outcome {
        Self::mapping(entries, ObjectKind::Object)
    }

    /// Of two entries with one name, the later counts.
    pub fn mapping(mut entries: Vec<Entry>, kind: ObjectKind) -> Outcome {
        entries.reverse();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        let keys = entries.iter().map(|entry| entry.name.len()).sum();
        Ok(Self::new(Data::Object(Arc::new(Object {
            summary: Summary::of(entries.iter().map(|entry| &entry.value), keys)?,
            members: entries,
            kind,
        }))))
    }

    pub fn as_list(&self) -> Outcome<&List> {
        match &self.data {
            Data::List(list) => Ok(list),
            _ => Err(self.unusable()),
        }
    }

    pub fn as_object(&self) -> Outcome<&Object> {
        match &self.data {
            Data::Object(object) => Ok(object),
            _ => Err(self.unusable()),
        }
    }

    /// How many members it has; none if it is no collection.
    pub fn member_count(&self) -> usize {
        match &self.data {
            Data::List(list) => list.members.len(),
            Data::Object(object) => object.members.len(),
            _ => 0,
        }
    }

    pub fn items(&self) -> Outcome<Vec<Self>> {
        let marked = |item: &Self| item.clone().marked_like(self);
        Ok(self.as_list()?.members.iter().map(marked).collect())
    }

    pub fn entries(&self) -> Outcome<Vec<Entry>> {
        let mut entries = self.as_object()?.members.clone();
        for entry in &mut entries {
            entry.value.secret |= self.secret;
        }
        Ok(entries)
    }

    pub fn get(&self, name: &str) -> Outcome {
        let entry = self.as_object()?.entry(name).ok_or(Stop::Fails)?;
        Ok(entry.value.clone().marked_like(self))
    }

    pub fn item(&self, at: usize) -> Outcome {
        let list = self.as_list()?;
        (!matches!(list.kind, ListKind::Set(_))).ok_or(Stop::Fails)?;
        let item = list.members.get(at).ok_or(Stop::Fails)?;
        Ok(item.clone().marked_like(self))
    }

    /// The keys and values that `for` and `dynamic` go through. Each key's `member` is that of the whole member.
    pub fn pairs(&self) -> Outcome<Vec<(Self, Self)>> {
        let Data::List(list) = &self.data else {
            let pair = |entry: Entry| (entry.key_as_value().marked_like(self), entry.value);
            return Ok(self.entries()?.into_iter().map(pair).collect());
        };
        let pair = |(at, item): (usize, Self)| {
            let key = match list.kind {
                ListKind::Set(_) => item.clone(),
                ListKind::Untold => Self::unknown(Why::Unavailable),
                _ => at.into(),
            };
            (key.with_member(item.origin.member.clone()), item)
        };
        Ok(self.items()?.into_iter().enumerate().map(pair).collect())
    }
}

/// Terraform orders a set of scalars by value, and any other set by a text that it makes of each member.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SetOrder {
    Number(bigdecimal::BigDecimal),
    Text(String),
    Unknown,
    Null,
}

impl SetOrder {
    fn of(value: &Written) -> Self {
        match &value.data {
            Data::Null(_) => Self::Null,
            Data::Unknown(_) => Self::Unknown,
            Data::Number(_) => value.number().map_or(Self::Unknown, Self::Number),
            Data::Text(text) => Self::Text(text.as_str().to_owned()),
            _ => Self::Text(Self::spelt(value)),
        }
    }

    fn spelt(value: &Written) -> String {
        let member = |value: &Written| Self::spelt(value) + ";";
        match &value.data {
            Data::Null(_) => "~".to_owned(),
            Data::Unknown(_) => "?".to_owned(),
            Data::Bool(flag) => if *flag { "T" } else { "F" }.to_owned(),
            Data::Number(digits) => digits.to_string(),
            Data::Text(text) => format!("{:?}", text.as_str()),
            Data::List(list) => {
                let inner: String = list.members.iter().map(member).collect();
                match list.kind {
                    ListKind::Tuple => format!("<{inner}>"),
                    _ => format!("[{inner}]"),
                }
            }
            Data::Object(object) => {
                let entries = object.members.iter();
                if matches!(object.kind, ObjectKind::Object) {
                    let inner: String = entries.map(|entry| member(&entry.value)).collect();
                    return format!("<{inner}>");
                }
                let named = |entry: &Entry| format!("{:?}:{}", entry.name, member(&entry.value));
                format!("{{{}}}", entries.map(named).collect::<String>())
            }
        }
    }
}
