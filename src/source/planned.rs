//! The values of resources and data sources, which come from the plan.

use super::Source;
use super::module::Key;
use super::written::{Entry, ListKind, Outcome, Reference, UNAVAILABLE, Why, Written};
use crate::model::Action;
use crate::model::address::Address;
use crate::model::value::{Str, Value};
use crate::plan::Raw;
use crate::plan::ResourceChange;
use foldhash::HashMap;
use itertools::Itertools;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// The plan's resources, by address without the last key and then by that key.
#[derive(Default)]
pub struct Planned {
    /// Indexes into the plan's changes.
    changes: OnceLock<HashMap<Str, BTreeMap<Str, usize>>>,
    /// The data sources that were read while planning, which are only in `prior_state`.
    read: OnceLock<HashMap<Str, Vec<Read>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State<'a> {
    #[serde(borrow)]
    values: StateValues<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateValues<'a> {
    #[serde(borrow)]
    root_module: StateModule<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateModule<'a> {
    #[serde(borrow)]
    resources: Vec<Stored<'a>>,
    #[serde(borrow)]
    child_modules: Vec<StateModule<'a>>,
}

#[derive(Deserialize)]
struct Stored<'a> {
    address: Str,
    mode: Str,
    #[serde(borrow)]
    values: Option<Raw<'a>>,
    #[serde(borrow)]
    sensitive_values: Option<Raw<'a>>,
}

struct Read {
    key: Str,
    values: Option<Box<str>>,
    mask: Option<Box<str>>,
}

fn split_key(address: &str) -> (&str, &str) {
    address.split_at(address.len() - Address::parse(address).key.len())
}

/// What a resource will be, with its unknowns and its marks.
pub fn after(change: &ResourceChange) -> serde_json::Result<Value> {
    let mut value = Value::parse(change.change.after)?;
    value.apply_unknown(&Value::parse_mask(change.change.after_unknown)?);
    value.apply_sensitive(&Value::parse_mask(change.change.after_sensitive)?);
    Ok(value)
}

impl Read {
    fn value(&self) -> serde_json::Result<Value> {
        let mut value = Value::parse(self.values.as_deref().map(Raw))?;
        value.apply_sensitive(&Value::parse_mask(self.mask.as_deref().map(Raw))?);
        Ok(value)
    }
}

impl<'a> Source<'a> {
    fn changes_of(&self, resource: &str) -> Option<&BTreeMap<Str, usize>> {
        let index = || {
            let mut index: HashMap<Str, BTreeMap<_, _>> = HashMap::default();
            for (at, change) in self.plan.changes().enumerate() {
                let is_going = matches!(change.action(), Some(Action::Delete | Action::Forget));
                if change.deposed.is_none() && !is_going {
                    let (resource, key) = split_key(&change.address);
                    index
                        .entry(resource.into())
                        .or_default()
                        .insert(key.into(), at);
                }
            }
            index
        };
        self.planned.changes.get_or_init(index).get(resource)
    }

    pub(super) fn change(&self, address: &Address) -> Option<&'a ResourceChange<'a>> {
        let instances = self.changes_of(address.text.trim_suffix(address.key))?;
        self.plan.changes().nth(*instances.get(address.key)?)
    }

    /// What a resource will be, with its marks.
    pub fn planned(&self, address: &Address) -> Option<Value> {
        after(self.change(address)?).ok()
    }

    /// Each instance of a resource, whose address has its modules' keys and not its own.
    pub(super) fn planned_instances(&self, resource: &str) -> Outcome<Vec<(Key, Written)>> {
        let changes = self.changes_of(resource);
        let planned = changes.into_iter().flatten();
        let planned =
            planned.filter_map(|(key, at)| Some((key, after(self.plan.changes().nth(*at)?))));
        let is_data = Address::parse(resource).resource.starts_with("data.");
        let read = is_data
            .then(|| self.read().get(resource))
            .flatten()
            .into_iter()
            .flatten();
        let read = read.filter(|it| changes.is_none_or(|changes| !changes.contains_key(&it.key)));
        let instance = |(key, value): (&Str, serde_json::Result<Value>)| {
            let value = value.map_err(|_| UNAVAILABLE)?;
            Ok((
                Key::parse(key),
                written(&format!("{resource}{key}"), &value)?,
            ))
        };
        planned
            .chain(read.map(|it| (&it.key, it.value())))
            .map(instance)
            .collect()
    }

    /// The answers of the data sources of one type that were read while planning.
    pub fn answers(&self, type_name: &str) -> impl Iterator<Item = Value> {
        let is_of_type = move |address: &str| {
            Address::parse(address).resource.split('.').nth(1) == Some(type_name)
        };
        let state = self.plan.prior_state.map_or("", Raw::get);
        let has_any =
            memchr::memmem::find(state.as_bytes(), format!("data.{type_name}.").as_bytes())
                .is_some();
        let of_type = has_any
            .then(|| self.read())
            .into_iter()
            .flatten()
            .filter(move |(address, _)| is_of_type(address));
        of_type
            .flat_map(|(_, instances)| instances)
            .filter_map(|read| read.value().ok())
    }

    fn read(&self) -> &HashMap<Str, Vec<Read>> {
        self.planned.read.get_or_init(|| {
            let state = self
                .plan
                .prior_state
                .and_then(|raw| serde_json::from_str::<State>(raw.get()).ok());
            let mut modules = vec![state.unwrap_or_default().values.root_module];
            let mut read: HashMap<Str, Vec<_>> = HashMap::default();
            while let Some(module) = modules.pop() {
                modules.extend(module.child_modules);
                for stored in module.resources.into_iter().filter(|it| it.mode == "data") {
                    let (resource, key) = split_key(&stored.address);
                    read.entry(resource.into()).or_default().push(Read {
                        key: key.into(),
                        values: stored.values.map(|raw| raw.get().into()),
                        mask: stored.sensitive_values.map(|raw| raw.get().into()),
                    });
                }
            }
            read
        })
    }
}

fn written(address: &str, resource: &Value) -> Outcome {
    resource.is_object().ok_or(UNAVAILABLE)?;
    let entry = |(name, value): &(Str, Value)| {
        let why = Why::Reference(Arc::new(Reference {
            address: address.to_owned(),
            attribute: name.clone(),
        }));
        let mut value = Written::from_value(value, &ListKind::Untold, &why)?;
        // The provider copies `tags` without their marks.
        value.secret |= name == "tags_all" && resource.get("tags").holds_secret();
        Ok(Entry::new(name.clone(), value))
    };
    Written::object(resource.entries().iter().map(entry).try_collect()?)
}
