//! The native syntax, from hcl-edit's tree. Names and strings are read from the text, where their places are known.

use super::line_breaks::{MOST_KEYS, Within, without_needless_breaks};
use super::{Access, Attribute, Block, Body, Call, Expr, For, Item, Kind, Loop};
use crate::model::value::Str;
use crate::source::written::{
    Builder, Form, Language, Origin, Quoting, Span, Text, Why, Written, number,
};
use hcl_edit::expr::{Expression, ObjectKey, TraversalOperator};
use hcl_edit::parser::{self, Error};
use hcl_edit::{Decorated, Ident, Span as Spanned, structure};
use std::ops::Range;
use std::sync::Arc;

/// Each repeated key costs another reading of its file. This is how many bytes those may come to.
const MOST_BYTES_REREAD: usize = 4 << 20;
const MOST_NESTED_SPLATS: usize = 16;

/// The error is in words that do not quote the text, which may hold a secret.
pub fn parse_body(text: &Arc<Text>) -> Result<Body, String> {
    let body = as_terraform_does(text.as_str(), Within::Items, parser::parse_body)?;
    Ok(Reader(text).body(&body))
}

pub fn parse_template(text: &Arc<Text>) -> Option<Expr> {
    let template =
        as_terraform_does(text.as_str(), Within::TemplateFile, parser::parse_template).ok()?;
    let whole = text.origin(0..text.as_str().len(), Language::Plain).span;
    Some(Reader(text).template(&template, Quoting::Template, "", whole))
}

pub fn parse_expression(text: &Arc<Text>) -> Option<Expr> {
    Some(Reader(text).expression(&parser::parse_expr(text.as_str()).ok()?))
}

fn as_terraform_does<T>(
    text: &str,
    within: Within,
    parse: fn(&str) -> Result<T, Error>,
) -> Result<T, String> {
    let may_have_too_many_keys = text.len() > MOST_KEYS * "k=1,".len();
    if !may_have_too_many_keys && let Ok(parsed) = parse(text) {
        return Ok(parsed);
    }
    let shown = without_needless_breaks(text, within)
        .ok_or_else(|| format!("it has an object with more than {MOST_KEYS} keys"))?;
    allowing_repeated_keys(shown, parse).map_err(|error| {
        let before = text.bytes().take(error.location().offset());
        let line = before.filter(|it| *it == b'\n').count() + 1;
        format!(
            "line {line} is not HCL that can be read ({})",
            error.message()
        )
    })
}

/// hcl-edit refuses an object with one key twice, and Terraform does not. So the parser is shown another letter there.
fn allowing_repeated_keys<T>(
    mut shown: String,
    parse: fn(&str) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut attempts = 0..=(MOST_BYTES_REREAD / shown.len().max(4096));
    loop {
        let error = match parse(&shown) {
            Err(error) if error.message().contains("redefined object key") => error,
            other => return other,
        };
        let first = first_letter(&shown, error.location().offset());
        let (Some(attempt), Some(first)) = (attempts.next(), first) else {
            return Err(error);
        };
        let others = if shown.as_bytes()[first.start].is_ascii_digit() {
            "123456789"
        } else {
            "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        };
        let other = others[attempt % others.len()..][..1].repeat(first.len());
        shown.replace_range(first, &other);
    }
}

/// The first character of the key that starts at an offset, or both quotes of an empty one.
fn first_letter(text: &str, key: usize) -> Option<Range<usize>> {
    let rest = text.get(key..)?;
    if rest.starts_with("\"\"") {
        return Some(key..key + 2);
    }
    let rest = rest.trim_start_matches(['(', ' ', '"']).trim_prefix("${");
    let start = text.len() - rest.len();
    Some(start..start + rest.chars().next()?.len_utf8())
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a Arc<Text>);

pub(super) fn range_of(node: &impl Spanned) -> Range<usize> {
    node.span().unwrap_or_default()
}

impl<'a> Reader<'a> {
    pub fn span(self, range: Range<usize>) -> Option<Arc<Span>> {
        self.0.origin(range, Language::Hcl).span
    }

    pub fn raw(self, node: &impl Spanned) -> &'a str {
        self.0.as_str().get(range_of(node)).unwrap_or_default()
    }

    fn literal(self, node: &impl Spanned) -> Origin {
        Origin::new(Form::Literal, self.span(range_of(node)))
    }

    fn body(self, body: &structure::Body) -> Body {
        let attribute = |attribute: &structure::Attribute| {
            let whole = range_of(&attribute.key).start..range_of(&attribute.value).end;
            Arc::new(Attribute {
                name: attribute.key.as_str().into(),
                key: self.literal(&attribute.key).with_member(self.span(whole)),
                value: self.expression(&attribute.value),
                json: None,
            })
        };
        let block = |block: &structure::Block| {
            let span = self.span(range_of(&block.ident).start..range_of(block).end);
            Arc::new(Block {
                name: block.ident.as_str().into(),
                labels: block.labels.iter().map(|it| it.as_str().into()).collect(),
                key: self.literal(&block.ident).with_member(span.clone()),
                body: self.body(&block.body),
                span,
            })
        };
        Body {
            attributes: body.attributes().map(attribute).collect(),
            blocks: body.blocks().map(block).collect(),
        }
    }

    pub fn expression(self, node: &Expression) -> Expr {
        let span = self.span(range_of(node));
        let constant =
            |value: Written| Kind::Constant(value.at(Origin::new(Form::Literal, span.clone())));
        let boxed = |inner| Box::new(self.expression(inner));
        let kind = match node {
            Expression::Null(_) => constant(Written::null()),
            Expression::Bool(flag) => constant((*flag.value()).into()),
            Expression::Number(_) => {
                let digits = self.raw(node).replace(char::is_whitespace, "");
                constant(Written::settled(number::parse(&digits)))
            }
            Expression::String(_) => constant(self.quoted(range_of(node))),
            Expression::StringTemplate(template) => {
                return self.template(template, Quoting::Quoted, "", span);
            }
            Expression::HeredocTemplate(heredoc) => {
                return self.template(&heredoc.template, Quoting::Heredoc, self.raw(node), span);
            }
            Expression::Parenthesis(inner) => self.expression(inner.inner()).kind,
            Expression::Variable(_) => Kind::Reference(self.raw(node).into(), Vec::new()),
            Expression::Array(items) => {
                Kind::Tuple(items.iter().map(|item| self.expression(item)).collect())
            }
            Expression::Object(items) => {
                let items = items
                    .iter()
                    .map(|(key, value)| self.item(key, value.expr()));
                Kind::Object(items.collect())
            }
            Expression::Traversal(traversal) => self.traversal(traversal),
            Expression::FuncCall(call) => Kind::Call(self.call(call)),
            Expression::UnaryOp(it) => Kind::Unary(*it.operator.value(), boxed(&it.expr)),
            Expression::BinaryOp(it) => {
                let operands = [&it.lhs_expr, &it.rhs_expr].map(|it| self.expression(it));
                Kind::Binary(*it.operator.value(), Box::new(operands))
            }
            Expression::Conditional(it) => {
                let operands = [&it.cond_expr, &it.true_expr, &it.false_expr];
                Kind::Conditional(Box::new(operands.map(|it| self.expression(it))))
            }
            Expression::ForExpr(each) => Kind::For(self.for_expression(each)),
        };
        Expr { kind, span }
    }

    fn quoted(self, range: Range<usize>) -> Written {
        let (mut builder, inside) = (Builder::default(), range.start + 1..range.end - 1);
        let pushed = builder.push_unescaped(self.0, inside, Quoting::Quoted);
        Written::settled(pushed.map(|()| builder.finish()))
    }

    fn item(self, key: &ObjectKey, value: &Expression) -> Item {
        let span = self.span(range_of(key).start..range_of(value).end);
        let key = match key {
            ObjectKey::Expression(key) if !matches!(key, Expression::Null(_)) => {
                self.expression(key)
            }
            _ => {
                let origin = self.literal(key);
                Expr {
                    span: origin.span.clone(),
                    kind: Kind::Constant(Written::from(self.raw(key).trim_matches('"')).at(origin)),
                }
            }
        };
        let value = self.expression(value);
        Item { key, value, span }
    }

    fn call(self, call: &hcl_edit::expr::FuncCall) -> Call {
        let names = call.name.namespace.iter().chain([&call.name.name]);
        let name = itertools::join(names.map(|name| name.as_str()), "::");
        Call {
            name: name.trim_prefix("core::").into(),
            arguments: call.args.iter().map(|it| self.expression(it)).collect(),
            expands_last: call.args.expand_final(),
            is_shared: false.into(),
        }
    }

    fn for_expression(self, each: &hcl_edit::expr::ForExpr) -> Box<For> {
        let intro = &each.intro;
        Box::new(For {
            over: self.over(&intro.key_var, &intro.value_var, &intro.collection_expr),
            key: each.key_expr.as_ref().map(|key| self.expression(key)),
            value: self.expression(&each.value_expr),
            groups: each.grouping,
            condition: each.cond.as_ref().map(|it| self.expression(&it.expr)),
        })
    }

    pub fn over(
        self,
        key: &Option<Decorated<Ident>>,
        value: &Decorated<Ident>,
        collection: &Expression,
    ) -> Loop {
        Loop {
            key: key.as_ref().map(|key| Str::from(key.as_str())),
            value: value.as_str().into(),
            collection: self.expression(collection),
        }
    }

    fn traversal(self, traversal: &hcl_edit::expr::Traversal) -> Kind {
        let operators = traversal.operators.iter();
        let splats = operators.filter(|it| matches!(it.value(), TraversalOperator::FullSplat(_)));
        if splats.count() > MOST_NESTED_SPLATS {
            return Kind::Constant(Written::unknown(Why::Budget));
        }
        let steps = self.steps(&traversal.operators);
        match &traversal.expr {
            Expression::Variable(name) => Kind::Reference(self.raw(name).into(), steps),
            start => Kind::Traversal(Box::new(self.expression(start)), steps),
        }
    }

    fn steps(self, mut operators: &[Decorated<TraversalOperator>]) -> Vec<Access> {
        let is_dotted = |operator: &&Decorated<TraversalOperator>| {
            matches!(
                operator.value(),
                TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_)
            )
        };
        let mut steps = Vec::new();
        while let Some(operator) = operators.split_off_first() {
            let rest = operators;
            let mut splat = |count| {
                let inner = operators.split_off(..count).unwrap_or_default();
                Access::Splat(self.steps(inner))
            };
            steps.push(match operator.value() {
                TraversalOperator::GetAttr(name) => Access::Attribute(name.as_str().into()),
                TraversalOperator::Index(index) => Access::Index(self.expression(index)),
                TraversalOperator::LegacyIndex(index) => Access::Index(Expr {
                    kind: Kind::Constant((*index.value() as usize).into()),
                    span: None,
                }),
                TraversalOperator::FullSplat(_) => splat(rest.len()),
                TraversalOperator::AttrSplat(_) => splat(rest.iter().take_while(is_dotted).count()),
            });
        }
        steps
    }
}
