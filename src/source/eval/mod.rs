//! Evaluates expressions as Terraform does, on demand and within budgets.

mod body;
mod expression;
mod functions;
mod operators;
mod references;
mod template;
mod variables;

pub use body::META_ARGUMENTS;
pub use variables::Variable;

use super::Source;
use super::module::Instance;
use super::syntax::{Call, Expr, Kind};
use super::written::{Data, Form, OVER_BUDGET, Outcome, Stop, Unknown, Why, Written, digest_of};
use crate::limits::{EVALUATION_DEPTH, EVALUATION_STEPS};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Comparing the types of two values costs less than reading them.
const TYPES_IN_A_STEP: usize = 64;
const STEPS_WORTH_SHARING: usize = 256;

/// What the names in an expression mean.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// `None` where only constants are allowed.
    instance: Option<&'a Arc<Instance>>,
    /// In a template file: its variables, which hide the module's names.
    template: Option<&'a Written>,
    binding: Option<&'a Binding<'a>>,
}

/// A name that `for`, `dynamic`, `count` or `for_each` gives to a value.
struct Binding<'a> {
    name: &'a str,
    value: &'a Written,
    outer: Option<&'a Binding<'a>>,
}

impl<'a> Scope<'a> {
    pub fn of(instance: &'a Arc<Instance>) -> Self {
        Self {
            instance: Some(instance),
            ..Self::default()
        }
    }

    /// Runs `work` in this scope with one more name, if there is one.
    pub fn with<R>(self, named: Option<(&str, &Written)>, work: impl FnOnce(Scope) -> R) -> R {
        let binding = named.map(|(name, value)| Binding {
            name,
            value,
            outer: self.binding,
        });
        work(Scope {
            binding: binding.as_ref().or(self.binding),
            ..self
        })
    }

    fn bound(&self, name: &str) -> Option<&'a Written> {
        let mut bindings = std::iter::successors(self.binding, |binding| binding.outer);
        Some(bindings.find(|binding| binding.name == name)?.value)
    }
}

/// The state of one request, on one thread. What is worth keeping goes into the [`Instance`]s.
pub struct Evaluator<'s, 'a> {
    source: &'s Source<'a>,
    steps_left: usize,
    depth: usize,
    /// What is computed after this says more about who asked than about the source, and is not kept.
    went_too_deep: bool,
    /// How many operations on unknowns might have failed, had they been known. `try` looks at it.
    doubts: usize,
    /// In an edited source: a digest of the values that the current expression has read.
    inputs: u64,
}

impl<'s, 'a> Evaluator<'s, 'a> {
    pub fn new(source: &'s Source<'a>) -> Self {
        Self {
            source,
            steps_left: 0,
            depth: 0,
            went_too_deep: false,
            doubts: 0,
            inputs: 0,
        }
    }

    /// Evaluates one attribute, local, variable or output, with a budget of its own and with no error left over.
    pub fn unit(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Written {
        let outer = (self.steps_left, self.doubts, self.inputs);
        let plan_steps = &self.source.steps_left;
        let granted = EVALUATION_STEPS.min(plan_steps.load(Relaxed));
        self.went_too_deep &= self.depth > 0;
        self.steps_left = granted;
        let value = Written::settled(self.deeper(work));
        let used = granted - self.steps_left;
        plan_steps.update(Relaxed, Relaxed, |left| left.saturating_sub(used));
        (self.steps_left, self.doubts, self.inputs) = outer;
        value
    }

    pub fn value(&mut self, expr: &Expr, scope: Scope) -> Written {
        self.unit(|this| this.eval(expr, scope))
    }

    /// Two threads may both compute a value. Waiting for the other could deadlock on a cycle.
    fn once(
        &mut self,
        instance: &Instance,
        name: String,
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Written {
        if let Some(value) = instance.remembered(&name) {
            return value;
        }
        let value = self.unit(work);
        if self.went_too_deep {
            return value;
        }
        instance.remember(name, value)
    }

    /// So that `merge(var.a, var.b)[each.key]` merges once, and not once for each instance.
    fn shared_call(&mut self, expr: &Expr, call: &Call, scope: Scope) -> Outcome {
        let may_share =
            scope.binding.is_some() && scope.template.is_none() && !self.source.is_edited;
        let (Some(instance), Some(span), true) = (scope.instance, &expr.span, may_share) else {
            return self.call(call, scope);
        };
        let name = || format!("call at {:p} {:?}", span.file, span.range);
        if call.is_shared.load(Relaxed)
            && let Some(value) = instance.remembered(&name())
        {
            return Ok(value);
        }
        let (steps_left, doubts) = (self.steps_left, self.doubts);
        let value = self.call(call, scope)?;
        let mut is_shared = steps_left - self.steps_left > STEPS_WORTH_SHARING
            && self.doubts == doubts
            && !self.went_too_deep;
        if is_shared {
            expr.references(&mut Vec::new(), &mut |name, _| {
                is_shared &= scope.bound(name).is_none()
            });
        }
        if !is_shared {
            return Ok(value);
        }
        call.is_shared.store(true, Relaxed);
        Ok(instance.remember(name(), value))
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.went_too_deep |= self.depth >= EVALUATION_DEPTH;
        self.spend(1)?;
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    fn spend(&mut self, steps: usize) -> Outcome<()> {
        let is_affordable = steps <= self.steps_left && !self.went_too_deep;
        self.steps_left = self.steps_left.saturating_sub(steps);
        is_affordable.ok_or(OVER_BUDGET)
    }

    /// Fails only where Terraform would. Anything else that stops it is an unknown in the result.
    fn eval(&mut self, expr: &Expr, scope: Scope) -> Outcome {
        let outer_inputs = std::mem::take(&mut self.inputs);
        let outcome = match self.deeper(|this| this.expression(expr, scope)) {
            Err(Stop::Unknown(why)) => {
                self.doubts += 1;
                Ok(Written::unknown(why))
            }
            outcome => outcome,
        };
        let outcome = outcome.map(|value| self.stamped(placed(value, expr)));
        self.inputs = outer_inputs;
        outcome.inspect(|value| self.note_input(value))
    }

    fn note_input(&mut self, value: &Written) {
        if self.source.is_edited {
            self.inputs = digest_of((self.inputs, value.digest()));
        }
    }

    /// Gives a new unknown the digest of what it was computed from.
    fn stamped(&self, value: Written) -> Written {
        match &value.data {
            Data::Unknown(unknown)
                if self.source.is_edited
                    && unknown.inputs.is_none()
                    && !matches!(unknown.why, Why::Reference(_)) =>
            {
                value.with(Data::Unknown(Arc::new(Unknown {
                    why: unknown.why.clone(),
                    partial: unknown.partial.clone(),
                    inputs: Some(self.inputs),
                })))
            }
            _ => value,
        }
    }
}

/// A value that is written nowhere else is written at the expression that gave it.
fn placed(mut value: Written, expr: &Expr) -> Written {
    if value.origin.span.is_none() {
        value.origin.span.clone_from(&expr.span);
        value.origin.form = match expr.kind {
            Kind::Tuple(_) | Kind::Object(_) => Form::Literal,
            Kind::Template(_) => Form::Template,
            _ => Form::Computed,
        };
    }
    value
}
