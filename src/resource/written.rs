//! What the user wrote, where `after` no longer shows it.

use super::Resource;
use crate::model::address::parts;
use crate::model::value::{ABSENT, Data, UNKNOWN, Value};
use crate::plan::configuration::{Block, MOST_REFERENCES, constants, references};
use crate::secrets::mark_telling;
use crate::source::conflicts;

/// Many resources may share one large variable, so a part of it is copied only if it can be of use.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Text,
    Anything,
}

/// Why a check that needs what is written could not be made.
#[derive(Clone, Copy, PartialEq)]
pub enum Unchecked {
    /// None agrees with the plan.
    NoSource,
    /// The source gives a whole document or list of blocks that cannot be evaluated.
    UnknownValue,
}

impl Resource<'_> {
    /// One attribute or list of blocks: absent only if it is certainly not written, and unknown where that cannot be told.
    /// Without source, a list of blocks has the static ones, beside which there may be `dynamic` ones.
    pub fn written(&self, attribute: &str) -> Value {
        let written = match self.context.source.written(&self.address, attribute) {
            Some(written) if written.is_null() && written.origin.span.is_none() => ABSENT.clone(),
            Some(written) => {
                let mut evaluated = written.to_value();
                if evaluated.holds_unknown() {
                    fill_blocks(&mut evaluated, &self.in_plan(attribute));
                }
                evaluated
            }
            None => {
                let shown = self.in_plan(attribute);
                if shown.holds_unknown() {
                    self.leave_unchecked(Unchecked::NoSource);
                }
                shown
            }
        };
        self.marked_like(attribute, written)
    }

    /// Whether its source was found, and agrees with the plan.
    pub fn has_source(&self) -> bool {
        self.context.source.has(&self.address)
    }

    /// Notes that a check could not see what is written. The first reason stands.
    pub fn leave_unchecked(&self, why: Unchecked) {
        self.unchecked.update(|first| first.or(Some(why)));
    }

    pub fn unchecked(&self) -> Option<Unchecked> {
        self.unchecked.get()
    }

    fn in_plan(&self, attribute: &str) -> Value {
        let Some(block) = self.configured_block() else {
            return UNKNOWN.clone();
        };
        let (expression, planned) = (
            block.expressions.member(attribute),
            self.after.get(attribute),
        );
        if expression.is_object() {
            return self
                .passed(block, &expression, planned)
                .unwrap_or_else(|| constants(&expression));
        }
        with_dynamic_blocks_unknown(constants(&expression), &expression, planned)
    }

    /// The document in one variable, or in one field of `each.value`. A plan does not say what is done to that,
    /// so it is taken to be the attribute's value only if it is JSON that does not contradict the planned JSON.
    fn passed(&self, block: &Block, expression: &Value, planned: &Value) -> Option<Value> {
        let as_document = |mut value: Value| {
            value.open_documents().ok()?;
            let is_like_planned = value.document()?.is_list() == planned.document()?.is_list();
            (is_like_planned && !conflicts(&value, planned)).then_some(value)
        };
        match references(expression).as_slice() {
            [only] => as_document(self.part_of_variable(variable(only)?, &[], Wanted::Text)),
            [field, "each.value"] => {
                let (key, field) = (
                    self.address.string_key()?,
                    field.strip_prefix("each.value.")?,
                );
                let maps = references(block.for_each_expression.get())
                    .into_iter()
                    .filter_map(variable);
                maps.map(|map| self.part_of_variable(map, &[&key, field], Wanted::Text))
                    .find_map(as_document)
            }
            _ => None,
        }
    }

    /// Follows a variable out through calls that pass it on, to a constant or a root variable.
    /// Failing that, the call to the resource's module may be in the source even if the module is not.
    fn part_of_variable(&self, name: &str, keys: &[&str], wanted: Wanted) -> Value {
        let part = |whole: &Value| {
            let part = keys.iter().fold(whole, |value, key| value.get(key));
            let is_wanted = wanted == Wanted::Anything || part.as_str().is_some();
            if is_wanted { part } else { &ABSENT }.clone()
        };
        let configuration = self.context.plan.configuration.as_ref();
        let calls = configuration.map_or_default(|it| it.calls(&self.address.module_names()));
        let mut outer_name = name;
        for call in calls.iter().rev() {
            let expression = call.expressions.get().get(outer_name);
            if !expression.get("constant_value").is_absent() {
                return part(expression.get("constant_value"));
            }
            match references(expression).as_slice() {
                [only] if let Some(passed_on) = variable(only) => outer_name = passed_on,
                _ => {
                    let argument = self.context.source.argument(&self.address, name);
                    let part = argument
                        .and_then(|it| keys.iter().try_fold(it, |it, key| it.get(key).ok()));
                    let part =
                        part.filter(|it| wanted == Wanted::Anything || it.partial_text().is_some());
                    return part.map_or(ABSENT.clone(), |part| part.to_value());
                }
            }
        }
        part(self.context.variables.get(outer_name))
    }

    /// The arguments of the call to the resource's module that may be objects with this key, by variable.
    /// They are as secret as `attribute`, which they may feed.
    pub fn arguments_holding(&self, key: &str, attribute: &str) -> Vec<(&str, Value)> {
        let configuration = self.context.plan.configuration.as_ref();
        let calls = configuration.map_or_default(|it| it.calls(&self.address.module_names()));
        let arguments = calls
            .last()
            .map_or_default(|call| call.expressions.get().entries());
        let names = arguments
            .iter()
            .take(MOST_REFERENCES)
            .map(|it| it.0.as_str());
        names
            .filter(|name| {
                !self
                    .part_of_variable(name, &[key], Wanted::Anything)
                    .is_empty()
            })
            .map(|name| {
                (
                    name,
                    self.marked_like(
                        attribute,
                        self.part_of_variable(name, &[], Wanted::Anything),
                    ),
                )
            })
            .collect()
    }

    /// What was written for an attribute is as secret as the attribute.
    pub(super) fn marked_like(&self, attribute: &str, mut written: Value) -> Value {
        if written.open_documents().is_err() {
            return UNKNOWN.clone();
        }
        let planned = self.after.get(attribute);
        if planned.secret || (planned.document().is_none() && planned.holds_secret()) {
            written.mark_secret();
        }
        mark_telling(&mut written, self.context.names);
        written
    }
}

/// One `dynamic` block that cannot be evaluated makes its list unknown. The plan still shows the static ones beside it.
fn fill_blocks(evaluated: &mut Value, shown: &Value) {
    match &mut evaluated.data {
        Data::Unknown if shown.is_list() => *evaluated = shown.clone(),
        Data::List(blocks) if blocks.len() == shown.items().len() => {
            for (block, shown) in blocks.iter_mut().zip(shown.items()) {
                fill_blocks(block, shown);
            }
        }
        Data::Object(entries) => {
            for (name, inner) in entries {
                fill_blocks(inner, shown.get(name));
            }
        }
        _ => {}
    }
}

/// A plan's `configuration` leaves `dynamic` blocks out, so wherever blocks could be and none shows, they are unknown.
fn with_dynamic_blocks_unknown(mut written: Value, expression: &Value, planned: &Value) -> Value {
    let may_be_blocks = |planned: &Value| {
        planned.is_unknown() || (planned.is_list() && planned.items().iter().all(Value::is_object))
    };
    match &mut written.data {
        Data::Absent if may_be_blocks(planned) => return UNKNOWN.clone(),
        Data::List(blocks) if expression.is_list() => {
            let schema = planned.items().first().map_or(&[][..], Value::entries);
            for (block, expressions) in blocks.iter_mut().zip(expression.items()) {
                let Data::Object(entries) = &mut block.data else {
                    continue;
                };
                let mut entries = std::mem::take(entries);
                for (name, planned) in schema.iter().filter(|entry| may_be_blocks(&entry.1)) {
                    let at = entries.iter().position(|entry| entry.0 == name);
                    let inner = at.map_or(ABSENT.clone(), |at| entries.swap_remove(at).1);
                    entries.push((
                        name.clone(),
                        with_dynamic_blocks_unknown(inner, expressions.get(name), planned),
                    ));
                }
                *block = Value::object(entries);
            }
        }
        _ => {}
    }
    written
}

/// The name in a reference to a whole variable.
fn variable(reference: &str) -> Option<&str> {
    match parts(reference).as_slice() {
        [var, name] if var.name == "var" && name.key.is_empty() => Some(name.name),
        _ => None,
    }
}
