//! Terraform's conversions between types. A converted value keeps its origin.

use super::{
    Data, Entry, Field, ListKind, OVER_BUDGET, ObjectKind, Outcome, Stop, Type, UNSUPPORTED,
    Written, number,
};
use crate::model::value::Str;
use itertools::Itertools;
use std::sync::PoisonError;

/// A smaller value is converted again sooner than it is looked up.
const WORTH_REMEMBERING: usize = 32;
const MOST_REMEMBERED: usize = 8;

impl Written {
    /// This value as a string, converted from a number or a boolean if need be.
    pub fn string(&self) -> Outcome<Str> {
        match &self.data {
            Data::Text(text) => Ok(text.as_str().into()),
            Data::Number(digits) => Ok(number::printed(digits)?.into()),
            Data::Bool(flag) => Ok(if *flag { "true" } else { "false" }.into()),
            _ => Err(self.unusable()),
        }
    }

    pub fn boolean(&self) -> Outcome<bool> {
        match (&self.data, self.as_str()) {
            (Data::Bool(flag), _) => Ok(*flag),
            (_, Some("true" | "1")) => Ok(true),
            (_, Some("false" | "0")) => Ok(false),
            _ => Err(self.unusable()),
        }
    }

    /// Terraform's `==`, for which a list never equals a tuple.
    pub fn equals(&self, other: &Self) -> Outcome<bool> {
        if self.is_null() || other.is_null() {
            let may_be_null = |side: &&Self| side.is_unknown() && side.partial_text().is_none();
            return match [self, other].into_iter().find(may_be_null) {
                Some(unknown) => Err(unknown.unusable()),
                None => Ok(self.is_null() && other.is_null()),
            };
        }
        if self.wholly_known()?.digest() != other.wholly_known()?.digest() {
            return Ok(false);
        }
        match (self.type_of(), other.type_of()) {
            (left, right) if left == right => Ok(true),
            (Type::Any, _) | (_, Type::Any) => Err(UNSUPPORTED),
            (left, right) if std::mem::discriminant(&left) != std::mem::discriminant(&right) => {
                Ok(false)
            }
            (left, right) if left.holds_any() || right.holds_any() => Err(UNSUPPORTED),
            _ => Ok(false),
        }
    }

    /// Converts to `target`, and fills in its `optional` attributes.
    pub fn convert(&self, target: &Type) -> Outcome {
        let Some(summary) = self.summary().filter(|it| it.weight > WORTH_REMEMBERING) else {
            return self.convert_anew(target);
        };
        let remembered = || {
            summary
                .conversions
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some((_, data)) = remembered().iter().find(|done| done.0.is(target)) {
            let mut converted = self.with(data.clone());
            converted.secret |= matches!(target, Type::Set(_)) && self.holds_secret();
            return Ok(converted);
        }
        let converted = self.convert_anew(target)?;
        if *target != Type::Any && remembered().len() < MOST_REMEMBERED {
            remembered().push((target.clone(), converted.data.clone()));
        }
        Ok(converted)
    }

    fn convert_anew(&self, target: &Type) -> Outcome {
        let converted = match (&self.data, target) {
            (Data::Unknown(_), _) | (_, Type::Any) | (Data::Text(_), Type::String) => {
                return Ok(self.clone());
            }
            (Data::Null(_), _) => Self::new(Data::Null(target.clone())),
            (Data::Number(_), Type::Number) => return Ok(self.clone()),
            (Data::Text(text), Type::Number) => number::parse(text.as_str())?,
            (_, Type::String) => self.string()?.as_str().into(),
            (_, Type::Bool) => self.boolean()?.into(),
            (Data::List(list), Type::List(of)) => {
                let (items, of) = Self::convert_all(&list.members, of)?;
                Self::list(items, ListKind::List(of))?
            }
            (Data::List(list), Type::Set(of)) => {
                let (items, of) = Self::convert_all(&list.members, of)?;
                Self::list(items, ListKind::Set(of))?
            }
            (Data::List(list), Type::Tuple(types)) if list.members.len() == types.len() => {
                let pairs = list.members.iter().zip(types.iter());
                Self::tuple(pairs.map(|(item, of)| item.convert(of)).try_collect()?)?
            }
            (Data::Object(object), Type::Map(of)) => {
                let mut entries = object.members.clone();
                let values = entries.iter().map(|entry| entry.value.clone());
                let (values, of) = Self::convert_all(&values.collect_vec(), of)?;
                for (entry, value) in entries.iter_mut().zip(values) {
                    entry.value = value;
                }
                Self::mapping(entries, ObjectKind::Map(of))?
            }
            (Data::Object(object), Type::Object(fields)) => {
                let entry = |field: &Field| field.fill(object.entry(&field.name));
                Self::object(within_budget(fields.iter().map(entry), |it| &it.value)?)?
            }
            _ => return Err(Stop::Fails),
        };
        Ok(converted.at(self.origin.clone()).marked_like(self))
    }

    /// Converts values to `of`, and settles any `any` in it so that all have one type.
    pub fn convert_all(values: &[Self], of: &Type) -> Outcome<(Vec<Self>, Type)> {
        let convert =
            |values: &[Self], of| within_budget(values.iter().map(|it| it.convert(of)), |it| it);
        let values = convert(values, of)?;
        if values.is_empty() || !of.holds_any() {
            return Ok((values, of.clone()));
        }
        let types = values.iter().map(Self::type_of).collect_vec();
        let unified = Type::unify(&types.iter().collect_vec()).ok_or(Stop::Fails)?;
        unified.is_moderate().ok_or(OVER_BUDGET)?;
        if types.iter().all(|of| *of == unified) {
            return Ok((values, unified));
        }
        Ok((convert(&values, &unified)?, unified))
    }
}

/// Defaults can make each of many members large, so this stops early.
fn within_budget<T>(
    members: impl Iterator<Item = Outcome<T>>,
    value_of: impl Fn(&T) -> &Written,
) -> Outcome<Vec<T>> {
    let mut weight = 0;
    let weigh = |member: Outcome<T>| {
        let member = member?;
        weight += value_of(&member).weight();
        (weight <= crate::limits::VALUE_WEIGHT).ok_or(OVER_BUDGET)?;
        Ok(member)
    };
    members.map(weigh).collect()
}

impl Field {
    fn fill(&self, given: Option<&Entry>) -> Outcome<Entry> {
        let mut entry = match (given, &self.default) {
            (Some(given), Some(default)) if given.value.is_null() && !default.is_null() => Entry {
                value: default.clone(),
                ..given.clone()
            },
            (Some(given), _) => given.clone(),
            (None, Some(default)) => Entry::new(self.name.clone(), default.clone()),
            (None, None) => return Err(Stop::Fails),
        };
        entry.value = entry.value.convert(&self.of)?;
        Ok(entry)
    }
}
