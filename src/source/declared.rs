//! What a resource's block in a `.tf` file says.

use super::folder::Declaration;
use super::literal::{Literals, block_name};
use super::{Location, Module};
use crate::model::value::Value;
use crate::plan::configuration::Block;
use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;
use std::sync::Arc;

const META_ARGUMENTS: &[&str] = &["count", "for_each", "provider", "depends_on"];

pub struct Declared {
    pub(super) module: Arc<Module>,
    pub(super) declaration: Arc<Declaration>,
}

impl Declared {
    fn body(&self) -> &Body {
        &self.declaration.block.body
    }

    /// False where the block plainly is not the one that was planned.
    pub(super) fn agrees_with(&self, planned: &Block) -> bool {
        let expressions = planned.expressions.get();
        let mut arguments = self
            .body()
            .attributes()
            .filter(|attribute| !META_ARGUMENTS.contains(&attribute.key.as_str()));
        let is_written = |name: &str| {
            self.body().has_attribute(name)
                || self.body().blocks().any(|block| block_name(block) == name)
        };
        expressions
            .entries()
            .iter()
            .all(|entry| is_written(&entry.0))
            && arguments.all(|attribute| {
                let expression = expressions.get(attribute.key.as_str());
                let (written, constant) = (
                    attribute.value.as_str(),
                    expression.get("constant_value").as_str(),
                );
                !expression.is_absent() && (written.is_none() || written == constant)
            })
    }

    pub fn value(&self, name: &str) -> Value {
        Literals::new(&self.module.variables).member(self.body(), name)
    }

    pub fn ignores(&self, name: &str) -> bool {
        let names_it = |item: &Expression| {
            let first = item
                .as_traversal()
                .map_or(item, |traversal| &traversal.expr);
            first
                .as_variable()
                .map(|variable| variable.as_str())
                .or(first.as_str())
                == Some(name)
        };
        let mut ignored = self
            .body()
            .get_blocks("lifecycle")
            .filter_map(|block| block.body.get_attribute("ignore_changes"));
        ignored.any(|ignored| match &ignored.value {
            Expression::Array(items) => items.iter().any(names_it),
            other => other.as_variable().is_some_and(|all| all.as_str() == "all"),
        })
    }

    /// The line of the innermost attribute or block on `path` that can be told from its siblings.
    pub(super) fn locate(&self, path: &[&str]) -> Location {
        let declaration = &self.declaration;
        let (mut body, mut line) = (self.body(), declaration.line_of(&declaration.block));
        for name in path {
            if let Some(attribute) = body.get_attribute(name) {
                line = declaration.line_of(attribute);
            }
            let mut blocks = body.blocks().filter(|block| block_name(block) == *name);
            let Some(block) = blocks.next() else { break };
            line = declaration.line_of(block);
            if blocks.next().is_some() {
                break;
            }
            body = &block
                .body
                .get_blocks("content")
                .next()
                .unwrap_or(block)
                .body;
        }
        Location {
            file: declaration.file.clone(),
            line,
        }
    }
}
