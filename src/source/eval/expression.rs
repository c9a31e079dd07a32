//! Constructors, traversals and `for`.

use super::{Evaluator, Scope};
use crate::model::value::Str;
use crate::source::syntax::{Access, Expr, For, Item, Kind, Loop};
use crate::source::written::{Data, Entry, ListKind, Outcome, Stop, Type, Why, Written};
use itertools::Itertools;
use std::collections::BTreeMap;

/// What one turn of a `for` yields.
struct Yielded {
    key: Option<Written>,
    value: Written,
}

impl Evaluator<'_, '_> {
    pub(super) fn expression(&mut self, expr: &Expr, scope: Scope) -> Outcome {
        match &expr.kind {
            Kind::Constant(value) => Ok(value.clone()),
            Kind::Template(template) => self.template(template, scope),
            Kind::Tuple(items) => self.tuple(items, scope),
            Kind::Object(items) => self.object(items, scope),
            Kind::Reference(name, steps) => self.reference(name, steps, scope),
            Kind::Traversal(start, steps) => self
                .eval(start, scope)
                .and_then(|start| self.traverse(start, steps, scope)),
            Kind::Call(call) => self.shared_call(expr, call, scope),
            Kind::Unary(operator, operand) => self.unary(*operator, operand, scope),
            Kind::Binary(operator, operands) => self.binary(*operator, operands, scope),
            Kind::Conditional(operands) => self.conditional(operands, scope),
            Kind::For(each) => self.for_expression(each, scope),
        }
    }

    pub(super) fn member(&mut self, expr: &Expr, scope: Scope) -> Outcome {
        Ok(self.eval(expr, scope)?.with_member(expr.span.clone()))
    }

    /// A key's text is copied.
    fn key(&mut self, expr: &Expr, scope: Scope) -> Outcome {
        let key = self.eval(expr, scope)?;
        self.spend(key.text_weight()).and(Ok(key))
    }

    fn tuple(&mut self, items: &[Expr], scope: Scope) -> Outcome {
        let items = items.iter().map(|item| self.member(item, scope));
        Written::tuple(items.try_collect()?)
    }

    fn object(&mut self, items: &[Item], scope: Scope) -> Outcome {
        let mut yielded = Vec::with_capacity(items.len());
        for item in items {
            yielded.push(Yielded {
                key: Some(self.key(&item.key, scope)?.with_member(item.span.clone())),
                value: self.member(&item.value, scope)?,
            });
        }
        let (entries, secret) = entries_of(yielded)?;
        Ok(Written {
            secret,
            ..Written::object(entries)?
        })
    }

    pub(super) fn traverse(
        &mut self,
        mut value: Written,
        steps: &[Access],
        scope: Scope,
    ) -> Outcome {
        self.spend(steps.len() / 4)?;
        for (at, step) in steps.iter().enumerate() {
            let next = match step {
                Access::Attribute(name) => value.get(name),
                Access::Index(index) => self.key(index, scope).and_then(|it| index_of(&value, &it)),
                Access::Splat(inner) => self.deeper(|this| this.splat(&value, inner, scope)),
            };
            value = match next {
                // The steps that are left still count among the inputs of the unknown.
                Err(Stop::Unknown(why)) if at + 1 < steps.len() => Written::unknown(why),
                next => next?,
            };
        }
        Ok(value)
    }

    fn splat(&mut self, value: &Written, steps: &[Access], scope: Scope) -> Outcome {
        let (items, kind) = match &value.data {
            Data::Unknown(_) => return Err(value.unusable()),
            Data::Null(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => return Err(Stop::Fails),
            Data::Null(_) => (Vec::new(), ListKind::Tuple),
            Data::List(list) => (value.items()?, list.kind.clone()),
            _ => (vec![value.clone()], ListKind::Tuple),
        };
        self.spend(items.len())?;
        let mut found = Vec::with_capacity(items.len());
        for item in items {
            let member = item.origin.member.clone();
            found.push(match self.traverse(item, steps, scope) {
                Err(Stop::Unknown(why)) => {
                    self.doubts += 1;
                    Written::unknown(why)
                }
                inner => inner?.with_member(member),
            });
        }
        let kind = match kind {
            ListKind::Tuple | ListKind::Untold => kind,
            _ => ListKind::List(found.first().map_or(Type::Any, Written::type_of)),
        };
        Ok(Written::list(found, kind)?.marked_like(value))
    }

    /// Runs `body` for each member, with the member's key. Gives the collection.
    pub(super) fn repeat(
        &mut self,
        over: &Loop,
        scope: Scope,
        body: &mut dyn FnMut(&mut Self, Scope, &Written) -> Outcome<()>,
    ) -> Outcome {
        let collection = self.eval(&over.collection, scope)?;
        let mut turn = |this: &mut Self, key: &Written, value: &Written| {
            this.spend(1)?;
            scope.with(over.key.as_deref().map(|name| (name, key)), |scope| {
                scope.with(Some((&over.value, value)), |scope| body(this, scope, key))
            })
        };
        if collection.is_unknown() && self.source.is_edited {
            // Only to note what the body reads.
            let any = Written::unknown(Why::Unavailable);
            _ = turn(self, &any, &any);
        }
        self.spend(collection.member_count())?;
        for (key, value) in collection.pairs()? {
            turn(self, &key, &value)?;
        }
        Ok(collection)
    }

    fn for_expression(&mut self, each: &For, scope: Scope) -> Outcome {
        let (mut yielded, mut undecided, mut secret) = (Vec::new(), None, false);
        let collection = self.repeat(&each.over, scope, &mut |this, scope, from| {
            let mut doubt = None;
            if let Some(condition) = &each.condition {
                let condition = this.eval(condition, scope)?;
                secret |= condition.secret;
                match condition.boolean() {
                    Ok(true) => {}
                    Ok(false) => return Ok(()),
                    Err(Stop::Fails) => return Err(Stop::Fails),
                    Err(stop) => doubt = Some(stop),
                }
            }
            let member = || from.origin.member.clone();
            let key = each.key.as_ref().map(|key| this.key(key, scope));
            let next = key.transpose().and_then(|key| {
                Ok(match key {
                    None => Yielded {
                        key: None,
                        value: this.eval(&each.value, scope)?.with_member(member()),
                    },
                    Some(key) => Yielded {
                        key: Some(key.with_member(member())),
                        value: this.member(&each.value, scope)?,
                    },
                })
            });
            match (next, doubt) {
                (next, None) if undecided.is_none() => yielded.push(next?),
                // `if value != null` leaves out an unknown or nothing, and must not hide the other attributes.
                (Ok(next), Some(Stop::Unknown(why))) if each.drops_nulls() => {
                    yielded.push(Yielded {
                        value: this.stamped(next.value.with(Written::unknown(why).data)),
                        ..next
                    })
                }
                (_, doubt) => undecided = doubt.or(undecided.take()),
            }
            Ok(())
        })?;
        if let Some(stop) = undecided {
            return Err(stop);
        }
        let mut result = collected(each, yielded)?.marked_like(&collection);
        result.secret |= secret;
        Ok(result)
    }
}

fn collected(each: &For, yielded: Vec<Yielded>) -> Outcome {
    if each.key.is_none() {
        return Written::tuple(yielded.into_iter().map(|it| it.value).collect());
    }
    let (entries, secret) = entries_of(yielded)?;
    let count = entries.len();
    let object = Written::object(if each.groups {
        grouped(entries)?
    } else {
        entries
    })?;
    (each.groups || object.member_count() == count).ok_or(Stop::Fails)?;
    Ok(Written { secret, ..object })
}

/// The entries, and whether a key is secret, which makes the whole object so.
fn entries_of(yielded: Vec<Yielded>) -> Outcome<(Vec<Entry>, bool)> {
    let secret = yielded.iter().flat_map(|it| &it.key).any(|key| key.secret);
    let entry = |it: Yielded| Entry::keyed(&it.key.ok_or(Stop::Fails)?, it.value);
    Ok((yielded.into_iter().map(entry).try_collect()?, secret))
}

fn grouped(entries: Vec<Entry>) -> Outcome<Vec<Entry>> {
    let mut groups: BTreeMap<Str, Vec<Entry>> = BTreeMap::new();
    for entry in entries {
        groups.entry(entry.name.clone()).or_default().push(entry);
    }
    let joined = |(name, group): (Str, Vec<Entry>)| {
        Ok(Entry {
            name,
            key: group[0].key.clone(),
            value: Written::tuple(group.into_iter().map(|entry| entry.value).collect())?,
        })
    };
    groups.into_iter().map(joined).collect()
}

fn index_of(collection: &Written, index: &Written) -> Outcome {
    let found = match &collection.data {
        Data::List(_) => collection.item(index.natural()?)?,
        Data::Object(_) => collection.get(&index.string()?)?,
        _ => return Err(collection.unusable()),
    };
    Ok(found.marked_like(index))
}
