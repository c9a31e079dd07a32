//! The values of resources and data sources, which come from the plan.

use super::Source;
use super::module::Key;
use super::written::{Entry, ListKind, Outcome, Reference, UNAVAILABLE, Why, Written};
use crate::model::Action;
use crate::model::address::Address;
use crate::model::value::{Str, Value};
use crate::plan::{Answer, Copied, ResourceChange};
use foldhash::HashMap;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// The plan's resources, by address without the last key and then by that key.
#[derive(Default)]
pub struct Planned {
    /// Indexes into the plan's changes.
    changes: OnceLock<HashMap<Str, BTreeMap<Str, usize>>>,
    /// Indexes into the plan's answers.
    answers: OnceLock<HashMap<Str, Vec<usize>>>,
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

fn value_of(answer: &Answer) -> serde_json::Result<Value> {
    let mut value = Value::parse(answer.values.as_ref().map(Copied::raw))?;
    value.apply_sensitive(&Value::parse_mask(answer.mask.as_ref().map(Copied::raw))?);
    Ok(value)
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
        self.plan.change(*instances.get(address.key)?)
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
            planned.filter_map(|(key, at)| Some((key.as_str(), after(self.plan.change(*at)?))));
        let answers = self
            .answers_of(resource)
            .map(|it| (split_key(&it.address).1, it));
        let answers =
            answers.filter(|(key, _)| changes.is_none_or(|changes| !changes.contains_key(*key)));
        let instance = |(key, value): (&str, serde_json::Result<Value>)| {
            let value = value.map_err(|_| UNAVAILABLE)?;
            Ok((
                Key::parse(key),
                written(&format!("{resource}{key}"), &value)?,
            ))
        };
        planned
            .chain(answers.map(|(key, answer)| (key, value_of(answer))))
            .map(instance)
            .collect()
    }

    /// The answers of the data sources of one type that were read while planning.
    pub fn answers(&self, type_name: &str) -> impl Iterator<Item = Value> {
        let is_of_type = move |answer: &&Answer| {
            Address::parse(&answer.address).resource.split('.').nth(1) == Some(type_name)
        };
        let of_type = self.plan.answers().iter().filter(is_of_type);
        of_type.filter_map(|answer| value_of(answer).ok())
    }

    fn answers_of(&self, resource: &str) -> impl Iterator<Item = &'a Answer> {
        let all = self.plan.answers();
        let index = self.planned.answers.get_or_init(|| {
            let mut index: HashMap<Str, Vec<_>> = HashMap::default();
            for (at, answer) in all.iter().enumerate() {
                index
                    .entry(split_key(&answer.address).0.into())
                    .or_default()
                    .push(at);
            }
            index
        });
        index
            .get(resource)
            .into_iter()
            .flatten()
            .map(|at| &all[*at])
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
