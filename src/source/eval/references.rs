//! What a name refers to: a local, a variable, a module's output, or a resource in the plan.

use super::{Evaluator, Scope};
use crate::source::module::{Instance, Key, Repetition};
use crate::source::syntax::{Access, Block};
use crate::source::written::{
    Data, Entry, ListKind, Outcome, Stop, UNAVAILABLE, UNSUPPORTED, Why, Written,
};
use itertools::Itertools;
use std::sync::Arc;

const STEPS_FOR_AN_INSTANCE: usize = 32;

impl Evaluator<'_, '_> {
    pub(super) fn reference(&mut self, root: &str, steps: &[Access], scope: Scope) -> Outcome {
        let (start, rest) = match (scope.bound(root), scope.template) {
            (Some(value), _) => (value.clone(), steps),
            (None, Some(variables)) => (variables.get(root)?, steps),
            (None, None) => self.named(scope.instance.ok_or(UNAVAILABLE)?, root, steps)?,
        };
        self.note_input(&start);
        self.traverse(start, rest, scope)
    }

    /// The value that the first steps name, and the steps after those.
    fn named<'e>(
        &mut self,
        instance: &Arc<Instance>,
        root: &str,
        steps: &'e [Access],
    ) -> Outcome<(Written, &'e [Access])> {
        let name_at = |at: usize| steps.get(at).and_then(Access::name).ok_or(UNSUPPORTED);
        let (name, rest) = (name_at(0)?, &steps[1..]);
        let value = match (root, name) {
            ("var", _) => self.variable(instance, name),
            ("local", _) => self.declared_value(instance, format!("local.{name}")),
            ("module", _) => self.module(instance, name, rest)?,
            ("path", "module") => instance.module.relative_path.as_str().into(),
            ("path", "root") => ".".into(),
            ("path", "cwd") => self
                .source
                .absolute_root()?
                .to_str()
                .ok_or(UNSUPPORTED)?
                .into(),
            ("terraform" | "tofu", "workspace") => self.source.workspace().into(),
            ("path" | "terraform" | "tofu" | "self" | "ephemeral" | "each" | "count", _) => {
                return Err(UNSUPPORTED);
            }
            ("data", _) => {
                let resource = format!("data.{name}.{}", name_at(1)?);
                return Ok((self.resource(instance, resource), &steps[2..]));
            }
            ("resource", _) => return self.named(instance, name, rest),
            _ => self.resource(instance, format!("{root}.{name}")),
        };
        Ok((value, rest))
    }

    /// `local.NAME` or `output.NAME`.
    pub fn declared_value(&mut self, instance: &Arc<Instance>, name: String) -> Written {
        self.once(instance, name.clone(), |this| {
            let block = this
                .source
                .block(&instance.module, &name)
                .ok_or(UNAVAILABLE)?;
            let expr = block
                .body
                .value(name.strip_prefix("local.").unwrap_or("value"));
            let expr = expr.ok_or(UNAVAILABLE)?;
            let mut value = this.eval(expr, Scope::of(instance))?;
            let is_sensitive = block
                .body
                .value("sensitive")
                .filter(|_| block.name == "output");
            let is_sensitive = is_sensitive.map(|it| this.constant(it).boolean());
            value.secret |= matches!(is_sensitive, Some(Ok(true)));
            Ok(value)
        })
    }

    /// Only the output that `steps` go on to is evaluated, since another may depend on the reader.
    fn module(&mut self, instance: &Arc<Instance>, name: &str, steps: &[Access]) -> Outcome {
        let call = self
            .source
            .block(&instance.module, &format!("module.{name}"));
        let call = call.ok_or(UNAVAILABLE)?;
        let output = match (repeater(&call), steps) {
            (None, [output, ..]) => output.name(),
            (_, [Access::Splat(inner), ..]) if repeater(&call) == Some("count") => {
                inner.first().and_then(Access::name)
            }
            (_, [Access::Index(_) | Access::Attribute(_), output, ..]) => output.name(),
            _ => None,
        };
        let remembered_as = format!("module.{name}.{}", output.unwrap_or_default());
        Ok(self.once(instance, remembered_as, |this| {
            let mut instances = Vec::new();
            for key in this.keys(instance, &call)? {
                this.spend(STEPS_FOR_AN_INSTANCE)?;
                let child = this.child(instance, name, &key).ok_or(UNAVAILABLE)?;
                (!child.module.folder.is_empty()).ok_or(UNAVAILABLE)?;
                let names = match output {
                    Some(output) => vec![output.to_owned()],
                    None => child.module.folder.outputs(this.source),
                };
                let entry = |name: String| {
                    let value = this.declared_value(&child, format!("output.{name}"));
                    Entry::new(name, value)
                };
                instances.push((
                    key,
                    Written::object(names.into_iter().map(entry).collect())?,
                ));
            }
            gathered(repeater(&call), instances)
        }))
    }

    fn resource(&mut self, instance: &Arc<Instance>, name: String) -> Written {
        self.once(instance, name.clone(), |this| {
            let source = this.source;
            let instances = source.planned_instances(&format!("{}{name}", instance.prefix))?;
            let repeater = match instances.first() {
                Some((key, _)) => key.repeater(),
                None => {
                    let block = source.block(&instance.module, &name).ok_or(UNAVAILABLE)?;
                    this.keys(instance, &block)?.is_empty().ok_or(UNAVAILABLE)?;
                    repeater(&block)
                }
            };
            gathered(repeater, instances)
        })
    }

    /// A block's `count`, or its `for_each` as an object.
    fn repeated_over(
        &mut self,
        instance: &Arc<Instance>,
        block: &Block,
        repeater: &str,
    ) -> Written {
        let name = format!("{repeater} of {:?}", block.span.as_ref().map(Arc::as_ptr));
        self.once(instance, name, |this| {
            let expr = block.body.value(repeater).ok_or(Stop::Fails)?;
            let value = this.eval(expr, Scope::of(instance))?;
            match &value.data {
                Data::List(list) if matches!(list.kind, ListKind::Set(_) | ListKind::Untold) => {
                    let entry = |item: Written| Entry::keyed(&item, item.clone());
                    Written::object(value.items()?.into_iter().map(entry).try_collect()?)
                }
                _ => Ok(value),
            }
        })
    }

    /// The keys of the instances that a block makes, or the one key `Untold`.
    pub fn instance_keys(&mut self, instance: &Arc<Instance>, block: &Block) -> Vec<Key> {
        let mut keys = vec![Key::Untold];
        self.unit(|this| {
            keys = this.keys(instance, block)?;
            this.spend(keys.len() * STEPS_FOR_AN_INSTANCE)
                .inspect_err(|_| keys = vec![Key::Untold])?;
            Ok(Written::null())
        });
        keys
    }

    fn keys(&mut self, instance: &Arc<Instance>, block: &Block) -> Outcome<Vec<Key>> {
        match repeater(block) {
            None => Ok(vec![Key::None]),
            Some(repeater @ "count") => {
                let count = self.repeated_over(instance, block, repeater).natural()?;
                self.spend(count)?;
                Ok((0..count).map(Key::Index).collect())
            }
            Some(repeater) => {
                let each = self.repeated_over(instance, block, repeater);
                self.spend(each.member_count())?;
                let entries = each.as_object()?.members.iter();
                Ok(entries.map(|entry| Key::Name(entry.name.clone())).collect())
            }
        }
    }

    /// What `count` or `each` is in one instance, or `None` if the block makes no such instance.
    pub fn repetition(
        &mut self,
        instance: &Arc<Instance>,
        block: &Block,
        key: &Key,
    ) -> Option<Repetition> {
        let Some(repeater) = repeater(block) else {
            return (*key == Key::None).then_some(Repetition::None);
        };
        let over = self.repeated_over(instance, block, repeater);
        let untold = || {
            let why = over.why().map_or(Why::Unavailable, Why::spread);
            let mut untold = Evaluator::new(self.source);
            untold.note_input(&over);
            untold.stamped(Written::unknown(why))
        };
        let each = |key, value| {
            Written::object(vec![Entry::new("key", key), Entry::new("value", value)])
                .map(Repetition::Each)
        };
        let count =
            |index| Written::object(vec![Entry::new("index", index)]).map(Repetition::Count);
        let repetition = match (repeater, key) {
            ("count", Key::Untold) => count(untold()),
            ("count", Key::Index(at))
                if over.natural().map_or(over.is_unknown(), |it| *at < it) =>
            {
                count((*at).into())
            }
            ("for_each", Key::Untold) => each(untold(), untold()),
            ("for_each", Key::Name(name)) if over.is_unknown() => {
                each(name.as_str().into(), untold())
            }
            ("for_each", Key::Name(name)) => {
                let entry = over.as_object().ok()?.entry(name)?;
                each(entry.key_as_value(), entry.value.clone().marked_like(&over))
            }
            _ => return None,
        };
        repetition.ok()
    }

    /// One instance of a module that `instance` calls, if the call is the planned one.
    pub fn child(
        &mut self,
        instance: &Arc<Instance>,
        name: &str,
        key: &Key,
    ) -> Option<Arc<Instance>> {
        let prefix = format!("{}module.{name}{key}.", instance.prefix);
        if let Some(child) = self.source.instances.peek(&prefix) {
            return Some(child);
        }
        let module = self.source.child_module(&instance.module, name)?;
        module.is_as_planned.then_some(())?;
        let repetition = self.repetition(instance, module.call.as_ref()?, key)?;
        let child = Arc::new(Instance::called(
            module,
            prefix.clone(),
            instance,
            repetition,
        ));
        if self.went_too_deep {
            return Some(child);
        }
        Some(self.source.instances.get(prefix, || child))
    }
}

fn repeater(block: &Block) -> Option<&'static str> {
    ["count", "for_each"]
        .into_iter()
        .find(|name| block.body.attribute(name).is_some())
}

/// A block's instances as a reference to it gives them.
fn gathered(repeater: Option<&str>, mut instances: Vec<(Key, Written)>) -> Outcome {
    instances.sort_by(|a, b| a.0.cmp(&b.0));
    let member = |(at, (key, value))| match key {
        Key::Index(index) if index == at => Ok(value),
        _ => Err(UNAVAILABLE),
    };
    let entry = |(key, value)| match key {
        Key::Name(name) => Ok(Entry::new(name, value)),
        _ => Err(UNAVAILABLE),
    };
    match repeater {
        None => Ok(instances.pop().ok_or(UNAVAILABLE)?.1),
        Some("count") => Written::tuple(
            instances
                .into_iter()
                .enumerate()
                .map(member)
                .try_collect()?,
        ),
        Some(_) => Written::object(instances.into_iter().map(entry).try_collect()?),
    }
}
