//! What is written for a resource instance, and where.

use super::conflict::conflicts;
use super::eval::{Evaluator, META_ARGUMENTS, Scope};
use super::module::{Instance, Key, Repetition};
use super::written::{Entry, Form, Origin, Span, Written};
use super::{Declared, Location, Source, Standing, planned};
use crate::model::Action;
use crate::model::address::Address;
use crate::model::path::{Path, Step};
use crate::model::value::{ABSENT, Value};
use std::sync::Arc;

/// One instance of a resource's block, ready to be evaluated.
struct Evaluable<'s, 'a> {
    source: &'s Source<'a>,
    declared: Declared,
    instance: Arc<Instance>,
    repetition: Repetition,
}

impl Evaluable<'_, '_> {
    fn entry(&self, name: &str, planned: &Value) -> Option<Entry> {
        let body = &self.declared.block.body;
        Scope::of(&self.instance).with(self.repetition.binding(), |scope| {
            Evaluator::new(self.source).written(body, name, scope, planned)
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.declared.block.body.names();
        names.filter(|name| !META_ARGUMENTS.contains(name))
    }

    fn conflicts_with(&self, mut after: Value, action: Option<Action>) -> bool {
        let body = &self.declared.block.body;
        // In a live resource's blocks the provider overlooks some edits, and finding those is the point.
        let may_be_overlooked = |name: &str| {
            !action.is_some_and(Action::creates)
                && body
                    .attribute(name)
                    .is_none_or(|it| it.as_blocks().is_some())
        };
        let is_compared = |name: &&str| !self.declared.ignores(name) && !may_be_overlooked(name);
        _ = after.open_documents();
        self.names().filter(is_compared).any(|name| {
            let mut written = self
                .entry(name, &after)
                .map_or(ABSENT.clone(), |it| it.value.to_value());
            _ = written.open_documents();
            conflicts(&written, after.get(name))
        })
    }
}

impl<'a> Source<'a> {
    fn evaluable(&self, address: &Address) -> Option<Evaluable<'_, 'a>> {
        let instance = self.instance(address)?;
        let block = self.block(&instance.module, address.resource)?;
        let repetition =
            Evaluator::new(self).repetition(&instance, &block, &Key::parse(address.key))?;
        let resource = Evaluable {
            source: self,
            declared: Declared { block },
            instance,
            repetition,
        };
        let agrees = || {
            let change = self.change(address);
            change.is_none_or(|it| {
                planned::after(it).is_ok_and(|after| !resource.conflicts_with(after, it.action()))
            })
        };
        (self.is_edited || self.agreed.get(address.text.to_owned(), agrees)).then_some(resource)
    }

    /// The plan's value, where the JSON syntax needs it to tell blocks from attributes.
    pub(super) fn shape(&self, address: &Address, body: &super::syntax::Body) -> Value {
        let is_json = body.attributes.iter().any(|it| it.json.is_some());
        let change = is_json.then(|| self.change(address)).flatten();
        change
            .and_then(|it| planned::after(it).ok())
            .unwrap_or(ABSENT.clone())
    }

    /// Whether the instance's source was found, and nothing in the plan contradicts it.
    pub fn has(&self, address: &Address) -> bool {
        self.evaluable(address).is_some()
    }

    /// The resource's block as an object with at most one entry, the attribute. Paths can be followed from it.
    pub fn written_block(&self, address: &Address, attribute: &str) -> Option<Written> {
        let resource = self.evaluable(address)?;
        let block = &resource.declared.block;
        let shape = self.shape(address, &block.body);
        let entries = Vec::from_iter(resource.entry(attribute, &shape));
        let object = Written::settled(Written::object(entries));
        Some(object.at(Origin::new(Form::Block, block.span.clone())))
    }

    /// One attribute or list of blocks. If it is not written, that is a null with no span.
    pub fn written(&self, address: &Address, attribute: &str) -> Option<Written> {
        let block = self.written_block(address, attribute)?;
        Some(match block.as_object() {
            Ok(_) => block.get(attribute).unwrap_or_else(|_| Written::null()),
            Err(_) => block,
        })
    }

    /// What the call to a resource's module gives for a variable. The module's own source need not be there.
    pub fn argument(&self, address: &Address, variable: &str) -> Option<Written> {
        let instance = self.instance(address)?;
        let name = format!("argument.{variable}");
        let given = || Evaluator::new(self).argument(&instance, variable);
        instance
            .remembered(&name)
            .or_else(|| Some(instance.remember(name, given()?)))
    }

    /// Where the value at a path is written, or else the nearest thing around it, in a file that the user can edit.
    /// Where the path's last field is written in another case, that is the place of its key.
    pub fn written_at(&self, address: &Address, path: &Path) -> Option<Location> {
        self.nearest(address, path, |entry, step| {
            step.name() != Some(&entry.name)
        })
    }

    /// Like `written_at`, but for the key at the end of the path: a misspelt one, say.
    pub fn key_written_at(&self, address: &Address, path: &Path) -> Option<Location> {
        self.nearest(address, path, |_, _| true)
    }

    fn nearest(
        &self,
        address: &Address,
        path: &Path,
        wants_key: fn(&Entry, &Step) -> bool,
    ) -> Option<Location> {
        let trail = self
            .written_block(address, path.attribute())?
            .follow(&path.steps);
        let mut spans = Vec::new();
        for (at, (found, step)) in trail.iter().zip(&path.steps).enumerate() {
            let key = found.entry().and_then(|entry| entry.key.span.clone());
            let value = &found.value.origin;
            spans.extend([
                found.parent.origin.span.clone(),
                key.clone(),
                value.member.clone(),
                value.span.clone(),
            ]);
            match path.steps.get(at + 1) {
                Some(next) if at + 1 == trail.len() => {
                    spans.push(found.value.opened_for(next).origin.span)
                }
                None if found.entry().is_some_and(|entry| wants_key(entry, step)) => {
                    spans.push(key)
                }
                None => spans.push(made_from(&found.value)),
                _ => {}
            }
        }
        let is_editable = |span: &Arc<Span>| self.standing(&span.file) != Standing::Fetched;
        let nearest = spans.into_iter().flatten().rfind(is_editable);
        let at_block = || self.locate(address, &path.names().collect::<Vec<_>>());
        nearest.map(|span| span.location()).or_else(at_block)
    }
}

/// For a list of blocks, the first member of a collection from which `dynamic` made one.
fn made_from(blocks: &Written) -> Option<Arc<Span>> {
    let mut origins = blocks.as_list().ok()?.members.iter().map(|it| &it.origin);
    origins.find(|it| it.form == Form::Content)?.member.clone()
}
