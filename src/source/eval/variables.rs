//! Input variables: their declarations, and where their values come from.

use super::{Evaluator, Scope};
use crate::source::module::Instance;
use crate::source::syntax::{Block, Expr, Item, Kind};
use crate::source::written::{Field, Outcome, Type, UNAVAILABLE, UNSUPPORTED, Written};
use itertools::Itertools;
use std::sync::Arc;

/// What a `variable` block declares.
pub struct Variable {
    /// `None` if it cannot be read.
    constraint: Option<Type>,
    pub default: Option<Written>,
    is_nullable: bool,
    is_sensitive: bool,
}

impl Variable {
    /// What the module sees when it is given this.
    pub fn receive(&self, given: Option<Written>) -> Outcome {
        let given = given.filter(|given| self.is_nullable || !given.is_null());
        let value = given.or_else(|| self.default.clone()).ok_or(UNAVAILABLE)?;
        let mut value = value.convert(self.constraint.as_ref().ok_or(UNSUPPORTED)?)?;
        value.secret |= self.is_sensitive;
        Ok(value)
    }

    pub fn sees_alike(&self, one: &Written, other: &Written) -> bool {
        let seen = |given: &Written| Some(self.receive(Some(given.clone())).ok()?.digest());
        seen(one).is_some_and(|one| Some(one) == seen(other))
    }
}

impl Evaluator<'_, '_> {
    pub fn constant(&mut self, expr: &Expr) -> Written {
        self.value(expr, Scope::default())
    }

    pub fn declaration(&mut self, block: &Block) -> Variable {
        let mut flag = |name| self.constant(block.body.value(name)?).boolean().ok();
        let is_nullable = flag("nullable") != Some(false);
        let is_sensitive = [flag("sensitive"), flag("ephemeral")].contains(&Some(true));
        let constraint = match block.body.value("type") {
            Some(constraint) => constraint.unquoted(|it| self.constraint(it)),
            None => Some(Type::Any),
        };
        Variable {
            constraint,
            default: block.body.value("default").map(|it| self.constant(it)),
            is_nullable,
            is_sensitive,
        }
    }

    fn constraint(&mut self, expr: &Expr) -> Option<Type> {
        let (name, argument) = match &expr.kind {
            Kind::Reference(name, _) => (name, None),
            Kind::Call(call) => (&call.name, call.arguments.first()),
            _ => return None,
        };
        let mut of = || {
            argument
                .map_or(Some(Type::Any), |it| self.constraint(it))
                .map(Arc::new)
        };
        Some(match (name.as_str(), argument.map(|it| &it.kind)) {
            ("any", _) => Type::Any,
            ("string", _) => Type::String,
            ("number", _) => Type::Number,
            ("bool", _) => Type::Bool,
            ("list", _) => Type::List(of()?),
            ("set", _) => Type::Set(of()?),
            ("map", _) => Type::Map(of()?),
            ("tuple", Some(Kind::Tuple(items))) => Type::Tuple(
                items
                    .iter()
                    .map(|it| self.constraint(it))
                    .collect::<Option<_>>()?,
            ),
            ("object", Some(Kind::Object(items))) => {
                let fields: Vec<_> = items
                    .iter()
                    .map(|it| self.field(it))
                    .collect::<Option<_>>()?;
                Type::Object(
                    fields
                        .into_iter()
                        .sorted_by(|a, b| a.name.cmp(&b.name))
                        .collect(),
                )
            }
            _ => return None,
        })
    }

    fn field(&mut self, item: &Item) -> Option<Field> {
        let (of, default) = match &item.value.kind {
            Kind::Call(call) if call.name == "optional" => {
                let default = call.arguments.get(1).map(|it| self.constant(it));
                (
                    call.arguments.first()?,
                    Some(default.unwrap_or_else(Written::null)),
                )
            }
            _ => (&item.value, None),
        };
        Some(Field {
            name: item.key.as_str()?.into(),
            of: self.constraint(of)?,
            default,
        })
    }

    pub fn variable(&mut self, instance: &Instance, name: &str) -> Written {
        self.once(instance, format!("var.{name}"), |this| {
            let source = this.source;
            let declared = instance.module.folder.variable(name, source);
            let declared = declared.ok_or(UNAVAILABLE)?;
            if instance.caller.is_none() {
                return declared.receive(Some(source.root_variable(name, &declared)?));
            }
            let given = this.argument(instance, name);
            let is_planned =
                given.is_some() || source.has_planned_default(&instance.module, name, &declared);
            is_planned.ok_or(UNAVAILABLE)?;
            declared.receive(given)
        })
    }

    /// What the call to a module gives for a variable, before any conversion.
    pub fn argument(&mut self, instance: &Instance, name: &str) -> Option<Written> {
        let expr = instance.module.call.as_ref()?.body.value(name)?;
        let caller = instance.caller.as_ref()?;
        let scope = Scope::of(&caller.instance);
        Some(scope.with(caller.repetition.binding(), |scope| self.value(expr, scope)))
    }
}
