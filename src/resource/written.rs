//! What the user wrote, where `after` no longer shows it. Each way of finding out is partial.

use super::Resource;
use crate::model::address::parts;
use crate::model::value::{ABSENT, Value};
use crate::plan::configuration::{Block, constants, references};
use crate::secrets::mark_telling;

impl Resource<'_> {
    fn block(&self) -> Option<&Block<'_>> {
        self.context
            .plan
            .configuration
            .as_ref()?
            .block(&self.address)
    }

    /// From the plan's `configuration`: absent if it is unset or a `dynamic` block, unknown where it is not constant.
    pub fn configured(&self, attribute: &str) -> Value {
        self.marked_like(
            attribute,
            self.block().map_or(ABSENT.clone(), |block| {
                constants(&block.expressions.member(attribute))
            }),
        )
    }

    /// From the `.tf` file, if that was found.
    pub fn in_source(&self, attribute: &str) -> Option<Value> {
        Some(self.marked_like(attribute, self.declared()?.value(attribute)))
    }

    /// The argument `name` of the call to the resource's module, which is taken to feed `attribute`.
    pub fn argument(&self, name: &str, attribute: &str) -> Value {
        self.marked_like(attribute, self.part_of_argument(name, |argument| argument))
    }

    /// The JSON that was written for an attribute: a constant, a literal `jsonencode`, or either of them in a module call.
    pub fn written_document(&self, attribute: &str) -> Option<Value> {
        let is_document = |value: &Value| value.document().is_some();
        let configured = Some(self.configured(attribute)).filter(is_document);
        configured
            .or_else(|| self.in_source(attribute).filter(is_document))
            .or_else(|| self.passed(attribute).filter(is_document))
    }

    /// The value of an attribute that is set to one variable, or to one field of `each.value`.
    fn passed(&self, attribute: &str) -> Option<Value> {
        let block = self.block()?;
        let expression = block.expressions.member(attribute);
        let listed = references(&expression);
        let value = match listed.as_slice() {
            [only] => self.part_of_argument(variable(only)?, |argument| argument),
            [field, "each.value"] => {
                let (field, key) = (
                    field.strip_prefix("each.value.")?,
                    self.address.string_key()?,
                );
                let maps = references(block.for_each_expression.get())
                    .into_iter()
                    .filter_map(variable);
                maps.map(|map| self.part_of_argument(map, |map| map.get(&key).get(field)))
                    .find(|value| value.as_str().is_some())?
            }
            _ => return None,
        };
        Some(self.marked_like(attribute, value))
    }

    /// Follows a variable out through calls that pass it on, to a constant, a root variable or a literal in the source.
    fn part_of_argument(&self, name: &str, part: impl Fn(&Value) -> &Value) -> Value {
        let calls = self
            .context
            .plan
            .configuration
            .as_ref()
            .map(|c| c.calls(&self.address.module_names()))
            .unwrap_or_default();
        let mut outer_name = name;
        for call in calls.iter().rev() {
            let expression = call.expressions.get().get(outer_name);
            if !expression.get("constant_value").is_absent() {
                return part(expression.get("constant_value")).clone();
            }
            match references(expression).as_slice() {
                [only] if let Some(passed_on) = variable(only) => outer_name = passed_on,
                _ => {
                    return self
                        .context
                        .source
                        .with_arguments(&self.address, |arguments| {
                            part(arguments.get(name)).clone()
                        });
                }
            }
        }
        part(self.context.variables.get(outer_name)).clone()
    }

    /// What was written for an attribute is as secret as the attribute.
    pub(super) fn marked_like(&self, attribute: &str, mut written: Value) -> Value {
        if written.open_documents().is_err() {
            return ABSENT.clone();
        }
        let planned = self.after.get(attribute);
        if planned.secret || (planned.document().is_none() && planned.holds_secret()) {
            written.mark_secret();
        }
        mark_telling(&mut written, self.context.names);
        written
    }
}

/// The name in a reference to a whole variable.
fn variable(reference: &str) -> Option<&str> {
    match parts(reference).as_slice() {
        [var, name] if var.name == "var" && name.key.is_empty() => Some(name.name),
        _ => None,
    }
}
