//! What a resource's block says, without evaluating it.

use super::Location;
use super::syntax::{Access, Block, Expr, Kind};
use std::sync::Arc;

/// A resource's block, which agrees with the plan's `configuration`.
pub struct Declared {
    pub(super) block: Arc<Block>,
}

impl Declared {
    fn lifecycle(&self, name: &str) -> Option<&Expr> {
        self.block
            .body
            .blocks_for("lifecycle")
            .find_map(|block| block.body.value(name))
    }

    /// Whether the line is one of the block's own.
    pub fn holds(&self, place: &Location) -> bool {
        self.block.span.as_ref().is_some_and(|span| {
            let lines = span.file.line_at(span.range.start)..=span.file.line_at(span.range.end);
            span.file.path == place.file && lines.contains(&place.line)
        })
    }

    /// Whether `ignore_changes` has the attribute, or a part of it.
    pub fn ignores(&self, attribute: &str) -> bool {
        let starts_with = |expr: &Expr, name: &str| {
            expr.unquoted(|expr| matches!(&expr.kind, Kind::Reference(first, _) if first == name))
        };
        self.lifecycle("ignore_changes")
            .is_some_and(|ignored| match &ignored.kind {
                Kind::Tuple(items) => items.iter().any(|item| starts_with(item, attribute)),
                _ => starts_with(ignored, "all"),
            })
    }

    /// The references in `replace_triggered_by`, as a plan's `configuration` would list them: `terraform_data.a["x"].output`.
    /// They are relative to the block's module. One with a computed key, such as `[each.key]`, ends before that key.
    pub fn replace_triggered_by(&self) -> Vec<String> {
        let step = |step: &Access| match step {
            Access::Attribute(name) => Some(format!(".{name}")),
            Access::Index(key) => {
                let key = super::written::json::encode(key.as_constant()?).ok()?;
                Some(format!("[{}]", key.as_str()?))
            }
            Access::Splat(_) => None,
        };
        let text = |expr: &Expr| match &expr.kind {
            Kind::Reference(root, steps) => {
                Some(root.to_string() + &steps.iter().map_while(step).collect::<String>())
            }
            _ => None,
        };
        match self.lifecycle("replace_triggered_by").map(|it| &it.kind) {
            Some(Kind::Tuple(items)) => items.iter().filter_map(|it| it.unquoted(text)).collect(),
            _ => Vec::new(),
        }
    }

    /// The line of the innermost attribute or block on `path` that can be told from its siblings.
    pub(super) fn locate(&self, path: &[&str]) -> Option<Location> {
        let (mut body, mut key) = (&self.block.body, &self.block.key);
        for name in path {
            key = body.attribute(name).map_or(key, |attribute| &attribute.key);
            let mut blocks = body.blocks_for(name);
            let Some(block) = blocks.next() else { break };
            key = &block.key;
            if blocks.next().is_some() {
                break;
            }
            body = &block
                .body
                .blocks_for("content")
                .next()
                .unwrap_or(block)
                .body;
        }
        Some(key.span.as_ref()?.location())
    }
}
