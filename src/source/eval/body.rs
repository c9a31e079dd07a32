//! Attributes and nested blocks, with `dynamic` blocks expanded.

use super::{Evaluator, Scope};
use crate::model::value::{ABSENT, Value};
use crate::source::syntax::{Block, Body, Kind};
use crate::source::written::{Entry, Form, Origin, Outcome, Stop, Why, Written};
use std::sync::Arc;

/// The names in a resource's block that are Terraform's and not the provider's.
pub const META_ARGUMENTS: &[&str] = &[
    "count",
    "for_each",
    "provider",
    "depends_on",
    "lifecycle",
    "provisioner",
    "connection",
];

impl Evaluator<'_, '_> {
    /// One attribute or list of blocks, or `None` if there is certainly none.
    /// `planned` is the body's value in the plan, which tells blocks from attributes in the JSON syntax.
    pub fn written(
        &mut self,
        body: &Body,
        name: &str,
        scope: Scope,
        planned: &Value,
    ) -> Option<Entry> {
        let mut found = None;
        let unit = self.unit(|this| {
            found = Some(this.entry(body, name, scope, planned)?);
            Ok(Written::null())
        });
        found.unwrap_or_else(|| Some(Entry::new(name, unit)))
    }

    fn entry(
        &mut self,
        body: &Body,
        name: &str,
        scope: Scope,
        planned: &Value,
    ) -> Outcome<Option<Entry>> {
        let planned = planned.get(name);
        let mut blocks = Vec::new();
        if let Some(attribute) = body.attribute(name) {
            match planned.is_list().then(|| attribute.as_blocks()).flatten() {
                Some(in_json) if !in_json.is_empty() => blocks = in_json,
                _ => {
                    return Ok(Some(Entry {
                        name: name.into(),
                        key: attribute.key.clone(),
                        value: self.member(&attribute.value, scope)?,
                    }));
                }
            }
        }
        blocks.extend(body.blocks_for(name).cloned());
        let Some(first) = blocks.first() else {
            return Ok(None);
        };
        let outer_inputs = std::mem::take(&mut self.inputs);
        let value = match self.blocks(&blocks, scope, planned.items().first().unwrap_or(&ABSENT)) {
            Err(Stop::Unknown(why)) => self.stamped(Written::unknown(why)),
            value => value?,
        };
        self.inputs = outer_inputs;
        self.note_input(&value);
        let is_there = value.is_unknown() || value.member_count() > 0;
        Ok(is_there.then(|| Entry {
            name: name.into(),
            key: first.key.clone(),
            value: value.at(Origin::new(Form::Computed, first.span.clone())),
        }))
    }

    fn blocks(&mut self, blocks: &[Arc<Block>], scope: Scope, planned: &Value) -> Outcome {
        let (mut found, mut undecided) = (Vec::new(), None);
        for block in blocks {
            if !block.is_dynamic() {
                let origin = Origin::new(Form::Block, block.span.clone());
                let value = self.body(&block.body, scope, planned)?;
                found.push(value.at(origin.with_member(block.span.clone())));
                continue;
            }
            match self.dynamic(block, scope, planned) {
                Err(stop @ Stop::Unknown(_)) => undecided = Some(stop),
                made => found.extend(made?),
            }
        }
        undecided.map_or_else(|| Written::tuple(found), Err)
    }

    fn body(&mut self, body: &Body, scope: Scope, planned: &Value) -> Outcome {
        let mut entries = Vec::new();
        self.spend(1)?;
        for name in body.names() {
            entries.extend(self.entry(body, name, scope, planned)?);
        }
        Written::object(entries)
    }

    fn dynamic(&mut self, block: &Block, scope: Scope, planned: &Value) -> Outcome<Vec<Written>> {
        let content = block.body.blocks_for("content").next().ok_or(Stop::Fails)?;
        let collection = self.eval(block.body.value("for_each").ok_or(Stop::Fails)?, scope)?;
        let iterator = block.body.value("iterator").and_then(|name| {
            name.unquoted(|name| match &name.kind {
                Kind::Reference(name, _) => Some(name.clone()),
                _ => None,
            })
        });
        let name = iterator.as_deref().unwrap_or(block.makes());
        let make = |this: &mut Self, key: Written, value: Written| {
            let origin = Origin::new(Form::Content, content.span.clone());
            let origin = origin.with_member(key.origin.member.clone());
            let each = Written::object(vec![Entry::new("key", key), Entry::new("value", value)])?;
            let made = scope.with(Some((name, &each)), |scope| {
                this.body(&content.body, scope, planned)
            });
            Ok(made?.at(origin).marked_like(&collection))
        };
        if collection.is_unknown() && self.source.is_edited {
            // Only to note what the content reads.
            let any = Written::unknown(Why::Unavailable);
            _ = make(self, any.clone(), any);
        }
        self.spend(collection.member_count())?;
        let pairs = collection.pairs()?.into_iter();
        pairs.map(|(key, value)| make(self, key, value)).collect()
    }
}
