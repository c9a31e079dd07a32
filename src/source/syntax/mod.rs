//! One tree for HCL's native syntax and its JSON syntax, in which each node has its span in the file.

mod hcl;
mod json;
mod line_breaks;
mod template;

pub use hcl::{parse_body, parse_template};
pub use json::{parse_configuration, parse_variables};
pub use template::{Part, Template};

use super::written::{Origin, Span, Written};
use crate::model::value::Str;
pub use hcl_edit::expr::{BinaryOperator, UnaryOperator};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// What is in a file, or between a block's braces.
#[derive(Clone, Default)]
pub struct Body {
    pub attributes: Vec<Arc<Attribute>>,
    pub blocks: Vec<Arc<Block>>,
}

/// `name = value`.
pub struct Attribute {
    pub name: Str,
    pub key: Origin,
    pub value: Expr,
    /// In the JSON syntax, where only the provider's schema says whether this is really blocks.
    pub json: Option<Written>,
}

/// `name "label" { body }`.
#[derive(Clone)]
pub struct Block {
    pub name: Str,
    pub labels: Vec<Str>,
    pub key: Origin,
    pub span: Option<Arc<Span>>,
    pub body: Body,
}

/// An expression.
pub struct Expr {
    pub kind: Kind,
    pub span: Option<Arc<Span>>,
}

/// The kinds of expression.
pub enum Kind {
    Constant(Written),
    Template(Box<Template>),
    Tuple(Vec<Expr>),
    Object(Vec<Item>),
    /// A name, with the steps after it: `var.a[0]`.
    Reference(Str, Vec<Access>),
    Traversal(Box<Expr>, Vec<Access>),
    Call(Call),
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
}

/// One `key = value` of an object.
pub struct Item {
    pub key: Expr,
    pub value: Expr,
    pub span: Option<Arc<Span>>,
}

/// One step into a value.
pub enum Access {
    Attribute(Str),
    Index(Expr),
    /// With the steps that are taken in each member.
    Splat(Vec<Access>),
}

/// A call to a function.
pub struct Call {
    pub name: Str,
    pub arguments: Vec<Expr>,
    /// It ends in `...`.
    pub expands_last: bool,
    /// It has been found costly, and the same for each `each`, `count` or turn of a loop.
    pub is_shared: AtomicBool,
}

/// `for key, value in collection`.
pub struct Loop {
    pub key: Option<Str>,
    pub value: Str,
    pub collection: Expr,
}

/// A `for` expression, which makes an object if it has a key.
pub struct For {
    pub over: Loop,
    pub key: Option<Expr>,
    pub value: Expr,
    /// It has `...` after its value.
    pub groups: bool,
    pub condition: Option<Expr>,
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let found = self.attributes.iter().find(|it| it.name == name);
        found.map(|attribute| &**attribute)
    }

    pub fn value(&self, name: &str) -> Option<&Expr> {
        Some(&self.attribute(name)?.value)
    }

    /// The blocks that are called `name`, and the `dynamic` blocks that make such.
    pub fn blocks_for<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.blocks.iter().filter(move |it| it.makes() == name)
    }

    /// The name of each attribute and each kind of block, once.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let attributes = self.attributes.iter().map(|it| it.name.as_str());
        itertools::Itertools::unique(attributes.chain(self.blocks.iter().map(|it| it.makes())))
    }
}

impl Block {
    pub fn is_dynamic(&self) -> bool {
        self.name == "dynamic" && self.labels.len() == 1
    }

    /// The name of the blocks that this one stands for.
    pub fn makes(&self) -> &str {
        if self.is_dynamic() {
            &self.labels[0]
        } else {
            &self.name
        }
    }
}

impl Expr {
    pub fn as_constant(&self) -> Option<&Written> {
        match &self.kind {
            Kind::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_constant()?.as_str()
    }

    /// Where a bare word or reference is due, the JSON syntax has it in a string.
    pub fn unquoted<R>(&self, read: impl FnOnce(&Self) -> R) -> R {
        let parsed = self.as_constant().and_then(Written::partial_text);
        read(
            parsed
                .and_then(hcl::parse_expression)
                .as_ref()
                .unwrap_or(self),
        )
    }

    /// Calls `visit` with each reference to a name that no `for` around it binds.
    pub fn references<'a>(&'a self, bound: &mut Vec<&'a str>, visit: &mut Visit<'a, '_>) {
        let mut each = |all: &mut dyn Iterator<Item = &'a Self>| {
            all.for_each(|inner| inner.references(bound, visit));
        };
        match &self.kind {
            Kind::Constant(_) => {}
            Kind::Tuple(items) => each(&mut items.iter()),
            Kind::Object(items) => each(&mut items.iter().flat_map(|it| [&it.key, &it.value])),
            Kind::Call(call) => each(&mut call.arguments.iter()),
            Kind::Unary(_, operand) => operand.references(bound, visit),
            Kind::Binary(_, operands) => each(&mut operands.iter()),
            Kind::Conditional(operands) => each(&mut operands.iter()),
            Kind::Traversal(start, steps) => {
                each(&mut indexes(steps).into_iter().chain([&**start]))
            }
            Kind::Reference(name, steps) => {
                each(&mut indexes(steps).into_iter());
                if !bound.contains(&name.as_str()) {
                    visit(name, steps);
                }
            }
            Kind::Template(template) => template::references(&template.parts, bound, visit),
            Kind::For(each) => each.over.references(bound, visit, |bound, visit| {
                for inner in each.key.iter().chain([&each.value]).chain(&each.condition) {
                    inner.references(bound, visit);
                }
            }),
        }
    }
}

type Visit<'a, 'v> = dyn FnMut(&'a str, &'a [Access]) + 'v;

fn indexes(steps: &[Access]) -> Vec<&Expr> {
    let mut found = Vec::new();
    for step in steps {
        match step {
            Access::Attribute(_) => {}
            Access::Index(index) => found.push(index),
            Access::Splat(inner) => found.extend(indexes(inner)),
        }
    }
    found
}

impl Access {
    /// The name in `.name` or `["name"]`.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Attribute(name) => Some(name),
            Self::Index(index) => index.as_str(),
            Self::Splat(_) => None,
        }
    }
}

impl For {
    /// Whether it has the form `{ for k, v in … : … => v if v != null }`.
    pub fn drops_nulls(&self) -> bool {
        let is_value = |expr: &Expr| matches!(&expr.kind, Kind::Reference(name, steps) if *name == self.over.value && steps.is_empty());
        let Some(Kind::Binary(BinaryOperator::NotEq, sides)) =
            self.condition.as_ref().map(|it| &it.kind)
        else {
            return false;
        };
        let is_null = sides[1].as_constant().is_some_and(Written::is_null);
        self.key.is_some()
            && !self.groups
            && is_value(&self.value)
            && is_value(&sides[0])
            && is_null
    }
}

impl Loop {
    fn references<'a, 'v>(
        &'a self,
        bound: &mut Vec<&'a str>,
        visit: &mut Visit<'a, 'v>,
        in_body: impl FnOnce(&mut Vec<&'a str>, &mut Visit<'a, 'v>),
    ) {
        self.collection.references(bound, visit);
        let outer = bound.len();
        bound.extend(self.key.as_deref().into_iter().chain([&*self.value]));
        in_body(bound, visit);
        bound.truncate(outer);
    }
}
