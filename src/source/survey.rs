//! Evaluates a whole configuration, so that two versions of it can be compared.

use super::Source;
use super::eval::{Evaluator, Scope};
use super::module::{Instance, Key};
use super::syntax::Block;
use super::written::{Why, Written};
use crate::model::address::Address;
use crate::model::value::Str;
use crate::parallel;
use itertools::Itertools;
use std::sync::Arc;

/// Blocks and arguments that hold addresses and settings, and no values.
const UNEVALUATED_BLOCKS: &[&str] = &["terraform", "moved", "removed"];
const UNEVALUATED_ARGUMENTS: &[&str] = &["depends_on", "provider", "providers"];

const RESOURCES_WORTH_THREADS: usize = 16;

/// One thing that a configuration evaluates.
pub struct Reading {
    /// An instance's address as in a plan, or else a name such as `module.a.local.b`, `output.c`, `var.d` or
    /// `provider#7`. The key `[*]` stands for instances that cannot be told. For a file that cannot be read, its path.
    pub reader: String,
    /// Empty for a variable's value, and for what cannot be read.
    pub attribute: Str,
    pub effect: Effect,
    pub value: Written,
}

/// What a change to a [`Reading`] would mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Terraform acts on it: an attribute, a `count`, a condition, a root output, or an argument of an unread module.
    Acts,
    /// It is in a block that has no instance in this plan, and may have one in another environment.
    Dormant,
    /// It only feeds other readings: a local, a variable, a module's argument or output.
    PassesOn,
    /// A file or a block that cannot be read, and so may read anything.
    Unread,
}

impl Source<'_> {
    /// Every attribute and list of blocks of every instance of every block, in an order that an edit to a value keeps.
    pub fn readings(&self) -> Vec<Reading> {
        let mut readings = Vec::new();
        let mut instances = Vec::from_iter(self.root_instance().cloned());
        while !instances.is_empty() {
            let blocks = parallel::map(&instances, 2, |instance| {
                let blocks = instance.module.folder.all(&self.folders.warnings);
                blocks
                    .into_iter()
                    .map(move |(name, block)| (instance, name, block))
                    .collect_vec()
            });
            // How deep a chain of locals goes depends on what is known already, so they keep their order.
            // No evaluation leads into a resource, whose values come from the plan.
            let (resources, others): (Vec<_>, Vec<_>) = blocks
                .into_iter()
                .flatten()
                .partition(|(_, _, block)| block.as_ref().is_some_and(|it| it.name == "resource"));
            let survey = |block: &Listed| Survey::of(self, block);
            let mut surveys = others.iter().map(survey).collect_vec();
            surveys.extend(parallel::map(&resources, RESOURCES_WORTH_THREADS, survey));
            instances = Vec::new();
            for survey in surveys {
                readings.extend(survey.readings);
                instances.extend(survey.children);
            }
        }
        readings
    }
}

/// A block by its name in a module instance. `None` if it cannot be read.
type Listed<'i> = (&'i Arc<Instance>, String, Option<Arc<Block>>);

/// The readings of one block.
struct Survey<'s, 'a> {
    source: &'s Source<'a>,
    readings: Vec<Reading>,
    /// The module instances that it calls.
    children: Vec<Arc<Instance>>,
}

impl<'s, 'a> Survey<'s, 'a> {
    fn of(source: &'s Source<'a>, (instance, name, block): &Listed) -> Self {
        let mut survey = Self {
            source,
            readings: Vec::new(),
            children: Vec::new(),
        };
        match block {
            Some(block) => survey.block(instance, name, block),
            None => survey.unread(name),
        }
        survey
    }

    fn add(&mut self, reader: &str, attribute: &str, effect: Effect, value: Written) {
        self.readings.push(Reading {
            reader: reader.to_owned(),
            attribute: attribute.into(),
            effect,
            value,
        });
    }

    fn unread(&mut self, name: &str) {
        self.add(name, "", Effect::Unread, Written::unknown(Why::Unavailable));
    }

    fn block(&mut self, instance: &Arc<Instance>, name: &str, block: &Block) {
        let (reader, mut evaluator) = (
            format!("{}{name}", instance.prefix),
            Evaluator::new(self.source),
        );
        match block.name.as_str() {
            kind if UNEVALUATED_BLOCKS.contains(&kind) => {}
            "local" => {
                let value = evaluator.declared_value(instance, name.to_owned());
                self.add(&reader, &block.labels[0], Effect::PassesOn, value);
            }
            "variable" => {
                let value = evaluator.variable(instance, &block.labels[0]);
                self.add(&reader, "", Effect::PassesOn, value);
                self.attributes(&reader, block, Scope::of(instance), |it| {
                    (it == "validation").then_some(Effect::Acts)
                });
            }
            _ => {
                let is_repeater = |name: &str| matches!(name, "count" | "for_each");
                let keys = evaluator.instance_keys(instance, block);
                // The values of `for_each` matter only where `each.value` is read.
                let listed = keys.iter().map(|key| key.to_string().into()).collect();
                self.add(
                    &reader,
                    "instances",
                    Effect::Acts,
                    Written::settled(Written::tuple(listed)),
                );
                let effect = if keys == [Key::Untold] {
                    Effect::Acts
                } else {
                    Effect::PassesOn
                };
                self.attributes(&reader, block, Scope::of(instance), |it| {
                    is_repeater(it).then_some(effect)
                });
                // Terraform validates a block that has no instance, too.
                if keys.is_empty()
                    && let Some(any) = evaluator.repetition(instance, block, &Key::Untold)
                {
                    let is_evaluated =
                        |it: &str| !is_repeater(it) && !UNEVALUATED_ARGUMENTS.contains(&it);
                    Scope::of(instance).with(any.binding(), |scope| {
                        self.attributes(&reader, block, scope, |it| {
                            is_evaluated(it).then_some(Effect::Dormant)
                        })
                    });
                }
                for key in keys {
                    self.instance(instance, &format!("{reader}{key}"), block, &key);
                }
            }
        }
    }

    fn instance(&mut self, instance: &Arc<Instance>, reader: &str, block: &Block, key: &Key) {
        let mut evaluator = Evaluator::new(self.source);
        let Some(repetition) = evaluator.repetition(instance, block, key) else {
            return self.unread(reader);
        };
        let child =
            (block.name == "module").then(|| evaluator.child(instance, &block.labels[0], key));
        let child = child
            .flatten()
            .filter(|child| !child.module.folder.is_empty());
        let effect = |name: &str| match name {
            "count" | "for_each" => None,
            _ if UNEVALUATED_ARGUMENTS.contains(&name) => None,
            "value" if block.name == "output" && instance.caller.is_some() => {
                Some(Effect::PassesOn)
            }
            _ if child.is_some() && !matches!(name, "source" | "version") => Some(Effect::PassesOn),
            _ => Some(Effect::Acts),
        };
        Scope::of(instance).with(repetition.binding(), |scope| {
            self.attributes(reader, block, scope, effect)
        });
        self.children.extend(child);
    }

    fn attributes(
        &mut self,
        reader: &str,
        block: &Block,
        scope: Scope,
        effect: impl Fn(&str) -> Option<Effect>,
    ) {
        let shape = self.source.shape(&Address::parse(reader), &block.body);
        for (name, effect) in block
            .body
            .names()
            .filter_map(|name| Some((name, effect(name)?)))
        {
            let entry = Evaluator::new(self.source).written(&block.body, name, scope, &shape);
            self.add(
                reader,
                name,
                effect,
                entry.map_or_else(Written::null, |it| it.value),
            );
        }
    }
}
