//! Templates, with `~` and a heredoc's indentation taken off line by line, as Terraform does it.

use super::hcl::{Reader, range_of};
use super::{Expr, Kind, Loop, Visit};
use crate::source::written::{Builder, Form, Origin, Quoting, Span, Text, Written};
use hcl_edit::template::{self, Directive, Element, Strip};
use std::ops::Range;
use std::sync::Arc;

/// A string with interpolations or directives.
pub struct Template {
    pub parts: Vec<Part>,
    /// The text that it is written in.
    pub text: Arc<Text>,
    pub quoting: Quoting,
    /// What is left of each line of literal text, with its escapes still in it. `None` is a `${…}` or a `%{…}`.
    pub pieces: Vec<Option<Range<usize>>>,
}

/// One element of a template.
pub enum Part {
    /// Indexes into [`Template::pieces`].
    Literal(Range<usize>),
    /// With the span from `${` to `}`.
    Value(Expr, Option<Arc<Span>>),
    If(Expr, Vec<Part>, Vec<Part>),
    For(Loop, Vec<Part>),
}

impl Reader<'_> {
    /// `heredoc` is the whole text of one, from its `<<`.
    pub fn template(
        self,
        template: &template::Template,
        quoting: Quoting,
        heredoc: &str,
        span: Option<Arc<Span>>,
    ) -> Expr {
        let mut pieces = Pieces {
            reader: self,
            quoting,
            found: Vec::new(),
            strips_next: false,
        };
        let mut parts = pieces.parts(template);
        if heredoc.starts_with("<<-") {
            pieces.dedent();
        }
        let kind = if parts.iter().all(|part| matches!(part, Part::Literal(_))) {
            let mut builder = Builder::default();
            let mut lines = pieces.found.into_iter().flatten();
            let pushed = lines.try_for_each(|line| builder.push_unescaped(self.0, line, quoting));
            let value = Written::settled(pushed.map(|()| builder.finish()));
            Kind::Constant(value.at(Origin::new(Form::Literal, span.clone())))
        } else if let [Part::Value(..)] = parts[..]
            && let Some(Part::Value(only, _)) = parts.pop()
        {
            // A lone interpolation gives its value, whatever the type.
            Kind::Traversal(Box::new(only), Vec::new())
        } else {
            Kind::Template(Box::new(Template {
                parts,
                text: self.0.clone(),
                quoting,
                pieces: pieces.found,
            }))
        };
        Expr { kind, span }
    }
}

struct Pieces<'a> {
    reader: Reader<'a>,
    quoting: Quoting,
    found: Vec<Option<Range<usize>>>,
    strips_next: bool,
}

impl Pieces<'_> {
    fn parts(&mut self, template: &template::Template) -> Vec<Part> {
        template.iter().map(|element| self.part(element)).collect()
    }

    fn part(&mut self, element: &Element) -> Part {
        let reader = self.reader;
        match element {
            Element::Literal(literal) => self.literal(range_of(literal)),
            Element::Interpolation(it) => {
                self.marker(it.strip);
                let span = reader.span(range_of(it)).map(|span| {
                    let quoting = self.quoting.within(span.quoting);
                    Arc::new(Span {
                        quoting,
                        ..Span::clone(&span)
                    })
                });
                Part::Value(reader.expression(&it.expr), span)
            }
            Element::Directive(directive) => match &**directive {
                Directive::If(it) => {
                    self.marker(it.if_expr.strip);
                    let then = self.parts(&it.if_expr.template);
                    let otherwise = it.else_expr.as_ref().map_or_default(|otherwise| {
                        self.marker(otherwise.strip);
                        self.parts(&otherwise.template)
                    });
                    self.marker(it.endif_expr.strip);
                    Part::If(reader.expression(&it.if_expr.cond_expr), then, otherwise)
                }
                Directive::For(it) => {
                    let each = &it.for_expr;
                    self.marker(each.strip);
                    let body = self.parts(&each.template);
                    self.marker(it.endfor_expr.strip);
                    let over = reader.over(&each.key_var, &each.value_var, &each.collection_expr);
                    Part::For(over, body)
                }
            },
        }
    }

    fn literal(&mut self, range: Range<usize>) -> Part {
        let (first, mut start) = (self.found.len(), range.start);
        for line in self.reader.0.as_str()[range].split_inclusive('\n') {
            let mut kept = line;
            if std::mem::take(&mut self.strips_next) {
                kept = kept.trim_start();
                while let Some(rest) = self.escaped_spaces().find_map(|it| kept.strip_prefix(it)) {
                    kept = rest.trim_start();
                }
            }
            start += line.len();
            self.found.push(Some(start - kept.len()..start));
        }
        Part::Literal(first..self.found.len())
    }

    fn marker(&mut self, strip: Strip) {
        if strip.strip_start()
            && let Some(Some(last)) = self.found.last().cloned()
        {
            let mut kept = self.reader.0.as_str()[last.clone()].trim_end();
            while let Some(rest) = self.escaped_spaces().find_map(|it| kept.strip_suffix(it))
                && (rest.len() - rest.trim_end_matches('\\').len()) % 2 == 0
            {
                kept = rest.trim_end();
            }
            self.found.pop();
            self.found.push(Some(last.start..last.start + kept.len()));
        }
        self.found.push(None);
        self.strips_next = strip.strip_end();
    }

    fn escaped_spaces(&self) -> impl Iterator<Item = &'static str> + use<> {
        let is_quoted = self.quoting == Quoting::Quoted;
        ["\\n", "\\r", "\\t"].into_iter().filter(move |_| is_quoted)
    }

    fn dedent(&mut self) {
        let text = self.reader.0.as_str();
        let (mut indent, mut starts_line, mut indented) = (usize::MAX, true, Vec::new());
        for piece in &mut self.found {
            let line = piece.clone().map_or("", |range| &text[range]);
            let is_blank = line.trim_start().is_empty() && line.ends_with('\n');
            if starts_line && !is_blank {
                indent = indent.min(line.chars().take_while(|it| it.is_whitespace()).count());
                indented.extend(piece);
            }
            starts_line = line.ends_with('\n');
        }
        for range in indented {
            let spaces = text[range.clone()].chars().take(indent);
            range.start += spaces.map(char::len_utf8).sum::<usize>();
        }
    }
}

pub(super) fn references<'a>(
    parts: &'a [Part],
    bound: &mut Vec<&'a str>,
    visit: &mut Visit<'a, '_>,
) {
    for part in parts {
        match part {
            Part::Literal(_) => {}
            Part::Value(value, _) => value.references(bound, visit),
            Part::If(condition, then, otherwise) => {
                condition.references(bound, visit);
                references(then, bound, visit);
                references(otherwise, bound, visit);
            }
            Part::For(over, body) => {
                over.references(bound, visit, |bound, visit| references(body, bound, visit));
            }
        }
    }
}
