//! Renders templates. An unknown leaves a hole, and the text around it stays.

use super::{Evaluator, Scope};
use crate::source::syntax::{Expr, Kind, Part, Template};
use crate::source::written::{Builder, Outcome, Stop, Why, Written};

impl Evaluator<'_, '_> {
    pub(super) fn template(&mut self, template: &Template, scope: Scope) -> Outcome {
        if self.source.is_edited {
            for piece in template.pieces.iter().flatten() {
                self.note_input(&template.text.as_str()[piece.clone()].into());
            }
        }
        let mut builder = Builder::default();
        self.render(template, &template.parts, scope, &mut builder)?;
        Ok(builder.finish())
    }

    /// A template from a file or a string, which sees its own variables and no others.
    pub(super) fn external(
        &mut self,
        template: &Expr,
        variables: &Written,
        scope: Scope,
    ) -> Outcome {
        variables.as_object()?;
        let scope = Scope {
            template: Some(variables),
            binding: None,
            ..scope
        };
        let mut rendered = self.eval(template, scope)?;
        rendered.secret |= matches!(template.kind, Kind::Template(_)) && variables.holds_secret();
        Ok(rendered)
    }

    fn render(
        &mut self,
        template: &Template,
        parts: &[Part],
        scope: Scope,
        out: &mut Builder,
    ) -> Outcome<()> {
        for part in parts {
            // A hole that a `%{ if }` or a `%{ for }` leaves may stand for any text.
            match self.render_part(template, part, scope, out) {
                Err(Stop::Unknown(why)) if why != Why::Budget => {
                    self.doubts += 1;
                    out.push_value(&Written::unknown(why), None)?;
                }
                other => other?,
            }
        }
        Ok(())
    }

    fn render_part(
        &mut self,
        template: &Template,
        part: &Part,
        scope: Scope,
        out: &mut Builder,
    ) -> Outcome<()> {
        match part {
            Part::Literal(pieces) => {
                for piece in template.pieces[pieces.clone()].iter().flatten() {
                    self.spend(1 + piece.len() / 16)?;
                    out.push_unescaped(&template.text, piece.clone(), template.quoting)?;
                }
                Ok(())
            }
            Part::Value(expr, span) => {
                let value = self.eval(expr, scope)?;
                self.spend(value.weight())?;
                out.push_value(&value, span.clone())
            }
            Part::If(condition, then, otherwise) => {
                let condition = self.eval(condition, scope)?;
                out.mark_like(&condition);
                if condition.is_unknown() && self.source.is_edited {
                    // Only to note what they read.
                    for branch in [then, otherwise] {
                        _ = self.deeper(|this| {
                            this.render(template, branch, scope, &mut Builder::default())
                        });
                    }
                }
                let branch = if condition.boolean()? {
                    then
                } else {
                    otherwise
                };
                self.deeper(|this| this.render(template, branch, scope, out))
            }
            Part::For(over, body) => {
                let mut inner = Builder::default();
                let collection = self.repeat(over, scope, &mut |this, scope, _| {
                    this.deeper(|this| this.render(template, body, scope, &mut inner))
                })?;
                out.mark_like(&collection);
                out.append(inner)
            }
        }
    }
}
