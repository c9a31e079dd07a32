//! Whether a block is the one that was planned, by the plan's `configuration`: the same attributes and static blocks,
//! the same constants, and the same references.

use super::Source;
use super::eval::{Evaluator, META_ARGUMENTS, Variable};
use super::module::Module;
use super::syntax::{Access, Attribute, Block, Body, Expr, Kind};
use super::written::{ListKind, Why, Written};
use crate::model::address::parts;
use crate::model::value::Value;
use crate::plan::configuration;
use foldhash::HashSet;
use std::sync::Arc;

const MOST_COMPARED_NAMES: usize = 16;
const CALL_ARGUMENTS: &[&str] = &[
    "source",
    "version",
    "count",
    "for_each",
    "providers",
    "depends_on",
];

impl<'a> Source<'a> {
    pub(super) fn planned_module(&self, module: &Module) -> Option<&'a configuration::Module<'a>> {
        let root = &self.plan.configuration.as_ref()?.root_module;
        let mut names = module.names.iter();
        names.try_fold(root, |caller, name| Some(&caller.call(name)?.module))
    }

    /// A block by its name in [`super::folder::Folder`], unless the plan shows another.
    pub(super) fn block(&self, module: &Module, name: &str) -> Option<Arc<Block>> {
        let block = module.folder.find(name, &self.folders.warnings)?;
        let check = || self.agrees(module, name, &block) == Some(true);
        // A plan shows nothing of locals.
        let is_trusted =
            self.is_edited || block.name == "local" || module.agreed.get(name.to_owned(), check);
        is_trusted.then_some(block)
    }

    fn agrees(&self, module: &Module, name: &str, block: &Block) -> Option<bool> {
        let (planned, body) = (self.planned_module(module)?, &block.body);
        let (expressions, meta, count, for_each) = match block.name.as_str() {
            "output" => {
                let output = planned.outputs.get().get(&block.labels[0]);
                return Some(
                    self.attribute_agrees(body.attribute("value")?, output.get("expression")),
                );
            }
            "module" => {
                let call = planned.call(&block.labels[0])?;
                (
                    &call.expressions,
                    CALL_ARGUMENTS,
                    &call.count_expression,
                    &call.for_each_expression,
                )
            }
            _ => {
                let it = planned.block(name)?;
                (
                    &it.expressions,
                    META_ARGUMENTS,
                    &it.count_expression,
                    &it.for_each_expression,
                )
            }
        };
        // A plan leaves out an expression that has neither a constant value nor a reference.
        let repeats_alike = |name, planned: &Value| match body.attribute(name) {
            Some(attribute) => self.attribute_agrees(attribute, planned),
            None => planned.is_unset(),
        };
        Some(
            repeats_alike("count", count.get())
                && repeats_alike("for_each", for_each.get())
                && self.body_agrees(body, expressions.get(), meta),
        )
    }

    fn body_agrees(&self, body: &Body, planned: &Value, meta: &[&str]) -> bool {
        let names: HashSet<_> = body.names().filter(|name| !meta.contains(name)).collect();
        planned
            .entries()
            .iter()
            .all(|entry| names.contains(entry.0.as_str()))
            && names
                .iter()
                .all(|name| self.member_agrees(body, name, planned.get(name)))
    }

    fn member_agrees(&self, body: &Body, name: &str, planned: &Value) -> bool {
        let is_expression = |name: &str| matches!(name, "constant_value" | "references");
        let is_one_block = planned
            .entries()
            .iter()
            .any(|entry| !is_expression(&entry.0));
        let blocks = match body.attribute(name) {
            Some(attribute) if planned.is_list() || is_one_block => {
                attribute.as_blocks().unwrap_or_default()
            }
            Some(attribute) => {
                return !planned.is_absent() && self.attribute_agrees(attribute, planned);
            }
            None => body
                .blocks_for(name)
                .filter(|it| !it.is_dynamic())
                .cloned()
                .collect(),
        };
        let planned = match planned {
            _ if is_one_block => std::slice::from_ref(planned),
            // Blocks that the provider takes as an attribute.
            _ if planned.is_object() => return true,
            _ => planned.items(),
        };
        let agrees =
            |(block, planned): (&Arc<Block>, _)| self.body_agrees(&block.body, planned, &[]);
        blocks.len() == planned.len() && blocks.iter().zip(planned).all(agrees)
    }

    fn attribute_agrees(&self, attribute: &Attribute, planned: &Value) -> bool {
        let (expr, constant) = (&attribute.value, planned.get("constant_value"));
        let references = planned.get("references").items();
        if !references_agree(expr, references) {
            return false;
        }
        if !references.is_empty() {
            return true;
        }
        if constant.is_absent() {
            return !is_literal(expr) || expr.as_constant().is_some_and(Written::is_null);
        }
        // In the JSON syntax, a plan shows a template as it is written.
        let written = attribute
            .json
            .clone()
            .unwrap_or_else(|| Evaluator::new(self).constant(expr));
        written.why().is_some_and(|why| *why != Why::Unavailable)
            || written.digest() == from_plan(constant).digest()
    }

    pub(super) fn has_planned_default(
        &self,
        module: &Module,
        name: &str,
        declared: &Variable,
    ) -> bool {
        let check = || {
            let planned = self.planned_module(module)?.variables.get().get(name);
            let (written, planned) = (declared.default.as_ref()?, planned.get("default"));
            Some(declared.sees_alike(written, &from_plan(planned)))
        };
        self.is_edited
            || module
                .agreed
                .get(format!("var.{name}"), || check() == Some(true))
    }
}

fn from_plan(value: &Value) -> Written {
    Written::settled(Written::from_value(
        value,
        &ListKind::Tuple,
        &Why::Unavailable,
    ))
}

fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Constant(_) => true,
        Kind::Tuple(items) => items.iter().all(is_literal),
        Kind::Object(items) => items
            .iter()
            .all(|it| is_literal(&it.key) && is_literal(&it.value)),
        _ => false,
    }
}

/// Compares dotted names up to the first key. Newer plans list each prefix of a reference, and older ones only its start.
fn references_agree(expr: &Expr, planned: &[Value]) -> bool {
    let dotted = |reference: &'_ Value| -> Vec<String> {
        let parts = parts(reference.as_str().unwrap_or_default());
        let count = parts
            .iter()
            .position(|it| !it.key.is_empty())
            .map_or(parts.len(), |at| at + 1);
        parts[..count]
            .iter()
            .map(|part| part.name.to_owned())
            .collect()
    };
    let planned: HashSet<_> = planned.iter().map(dotted).collect();
    let planned_starts: HashSet<_> = planned.iter().map(|it| &it[..it.len().min(2)]).collect();
    let (mut prefixes, mut all_are_planned) = (HashSet::default(), true);
    expr.references(&mut Vec::new(), &mut |root, steps| {
        let attributes = steps
            .iter()
            .take_while(|step| matches!(step, Access::Attribute(_)));
        let mut names = Vec::from_iter((root != "resource").then(|| root.to_owned()));
        for name in attributes
            .filter_map(Access::name)
            .take(MOST_COMPARED_NAMES)
        {
            names.push(name.to_owned());
            prefixes.insert(names.clone());
        }
        all_are_planned &= planned_starts.contains(&names[..names.len().min(2)]);
    });
    all_are_planned
        && planned
            .iter()
            .all(|it| it.len() > MOST_COMPARED_NAMES || prefixes.contains(it))
}
