//! HCL literals as values. Variables and `dynamic` iterators are looked up; whatever needs evaluating is unknown.

use crate::model::value::{ABSENT, Data, Document, Str, UNKNOWN, Value};
use compact_str::ToCompactString;
use hcl_edit::expr::{Expression, ObjectKey, TraversalOperator};
use hcl_edit::structure::{Block, Body};
use std::cell::Cell;

/// Nested `dynamic` blocks and variables multiply, so what they may add to one value is capped.
const MOST_COPIED_NODES: usize = 100_000;

#[derive(Clone, Copy)]
struct Scope<'a> {
    name: &'a str,
    value: &'a Value,
    outer: Option<&'a Scope<'a>>,
}

pub struct Literals<'a> {
    variables: Scope<'a>,
    copied: Cell<usize>,
}

impl<'a> Literals<'a> {
    pub fn new(variables: &'a Value) -> Self {
        Self {
            variables: Scope {
                name: "var",
                value: variables,
                outer: None,
            },
            copied: Cell::new(0),
        }
    }

    /// The attribute of that name, or the list of blocks of that name.
    pub fn member(&self, body: &Body, name: &str) -> Value {
        self.member_in(body, name, &self.variables)
    }

    pub fn body(&self, body: &Body) -> Value {
        self.body_in(body, &self.variables)
    }

    fn body_in(&self, body: &Body, scope: &Scope) -> Value {
        let attributes = body.attributes().map(|attribute| {
            (
                attribute.key.as_str().into(),
                self.expression(&attribute.value, scope),
            )
        });
        let names = crate::prose::distinct(body.blocks().map(block_name));
        Value::object(
            attributes
                .chain(
                    names
                        .into_iter()
                        .map(|name| (name.into(), self.member_in(body, name, scope))),
                )
                .collect(),
        )
    }

    fn member_in(&self, body: &Body, name: &str, scope: &Scope) -> Value {
        if let Some(attribute) = body.get_attribute(name) {
            return self.expression(&attribute.value, scope);
        }
        let expand = |block: &Block| {
            if block.has_ident("dynamic") {
                self.dynamic(block, scope)
            } else {
                Some(vec![self.body_in(&block.body, scope)])
            }
        };
        match body
            .blocks()
            .filter(|block| block_name(block) == name)
            .map(expand)
            .collect::<Option<Vec<_>>>()
        {
            None => UNKNOWN.clone(),
            Some(blocks) if blocks.is_empty() => ABSENT.clone(),
            Some(blocks) => Value::list(blocks.into_iter().flatten()),
        }
    }

    fn dynamic(&self, block: &Block, scope: &Scope) -> Option<Vec<Value>> {
        let content = block.body.get_blocks("content").next()?;
        let iterator = block
            .body
            .get_attribute("iterator")
            .and_then(|name| name.value.as_variable());
        let members: Vec<(Value, Value)> = match self
            .expression(&block.body.get_attribute("for_each")?.value, scope)
            .data
        {
            Data::List(items) => items
                .into_iter()
                .map(|item| (UNKNOWN.clone(), item))
                .collect(),
            Data::Object(entries) => entries
                .into_iter()
                .map(|(key, item)| (key.as_str().into(), item))
                .collect(),
            _ => return None,
        };
        let expand = |(key, item)| {
            let value = Value::object(vec![("key".into(), key), ("value".into(), item)]);
            let scope = Scope {
                name: iterator.map_or(block_name(block), |name| name.as_str()),
                value: &value,
                outer: Some(scope),
            };
            self.can_copy(&value)
                .then(|| self.body_in(&content.body, &scope))
        };
        members.into_iter().map(expand).collect()
    }

    fn can_copy(&self, value: &Value) -> bool {
        !value.holds(&|_| self.copied.replace(self.copied.get() + 1) > MOST_COPIED_NODES)
    }

    fn expression(&self, expression: &Expression, scope: &Scope) -> Value {
        self.known(expression, scope).unwrap_or(UNKNOWN.clone())
    }

    fn known(&self, expression: &Expression, scope: &Scope) -> Option<Value> {
        Some(match expression {
            Expression::Null(_) => Value::new(Data::Null),
            Expression::Bool(flag) => (*flag.value()).into(),
            Expression::Number(number) => {
                Value::new(Data::Number(number.value().to_compact_string()))
            }
            Expression::String(text) => text.as_str().into(),
            Expression::HeredocTemplate(heredoc) => heredoc
                .template
                .as_single_element()?
                .as_literal()?
                .as_str()
                .into(),
            Expression::Parenthesis(inner) => self.known(inner.inner(), scope)?,
            Expression::Array(items) => {
                Value::list(items.iter().map(|item| self.expression(item, scope)))
            }
            Expression::Object(entries) => {
                let name = |key: &ObjectKey| match key {
                    ObjectKey::Ident(name) => Some(Str::from(name.as_str())),
                    ObjectKey::Expression(key) => key.as_str().map(Str::from),
                };
                Value::object(
                    entries
                        .iter()
                        .map(|(key, value)| {
                            Some((name(key)?, self.expression(value.expr(), scope)))
                        })
                        .collect::<Option<_>>()?,
                )
            }
            Expression::FuncCall(call) if call.name.name.as_str() == "jsonencode" => {
                let root = self.known(call.args.iter().next()?, scope)?;
                Value::new(Data::Document(Box::new(Document {
                    text: Str::default(),
                    root,
                })))
            }
            Expression::Traversal(traversal) => {
                let name = traversal.expr.as_variable()?.as_str();
                let start = std::iter::successors(Some(scope), |scope| scope.outer)
                    .find(|scope| scope.name == name)?
                    .value;
                let found = traversal
                    .operators
                    .iter()
                    .try_fold(start, |value, operator| step(value, operator.value()))?;
                self.can_copy(found).then(|| found.clone())?
            }
            _ => return None,
        })
    }
}

fn step<'a>(value: &'a Value, operator: &TraversalOperator) -> Option<&'a Value> {
    let inner = match operator {
        TraversalOperator::GetAttr(name) => value.get(name.as_str()),
        TraversalOperator::Index(Expression::String(key)) => value.get(key.as_str()),
        TraversalOperator::Index(Expression::Number(index)) => value
            .items()
            .get(usize::try_from(index.value().as_u64()?).ok()?)?,
        _ => return None,
    };
    // What a caller leaves out gets a default from the variable's declaration.
    (!inner.is_absent()).then_some(inner)
}

pub fn block_name(block: &Block) -> &str {
    block
        .labels
        .first()
        .filter(|_| block.has_ident("dynamic"))
        .map_or(block.ident.as_str(), |label| label.as_str())
}
