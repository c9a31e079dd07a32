//! Terraform's types, and the one type that several values can all be converted to.

use super::{Data, Entry, ListKind, ObjectKind, Written};
use crate::model::value::Str;
use itertools::Itertools;
use std::sync::Arc;

/// The type of a value, or a variable's constraint.
#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    /// Also the type of a bare `null`, and of whatever cannot be told.
    Any,
    String,
    Number,
    Bool,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<[Type]>),
    /// Sorted by name.
    Object(Arc<[Field]>),
}

/// One attribute of an object type.
#[derive(Clone)]
pub struct Field {
    pub name: Str,
    pub of: Type,
    /// For an `optional` one: its default, or null.
    pub default: Option<Written>,
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.of == other.of
    }
}

impl Eq for Field {}

impl Written {
    pub fn type_of(&self) -> Type {
        let field = |entry: &Entry| Field {
            name: entry.name.clone(),
            of: entry.value.type_of(),
            default: None,
        };
        let of_collection = || match &self.data {
            Data::List(list) => match &list.kind {
                ListKind::Tuple => Type::Tuple(list.members.iter().map(Self::type_of).collect()),
                ListKind::List(of) => Type::List(Arc::new(of.clone())),
                ListKind::Set(of) => Type::Set(Arc::new(of.clone())),
                ListKind::Untold => Type::Any,
            },
            Data::Object(object) => match &object.kind {
                ObjectKind::Object => Type::Object(object.members.iter().map(field).collect()),
                ObjectKind::Map(of) => Type::Map(Arc::new(of.clone())),
            },
            _ => Type::Any,
        };
        match (&self.data, self.summary()) {
            (_, Some(summary)) => summary.own_type.get_or_init(of_collection).clone(),
            (Data::Null(of), _) => of.clone(),
            (Data::Bool(_), _) => Type::Bool,
            (Data::Number(_), _) => Type::Number,
            _ if self.partial_text().is_some() => Type::String,
            _ => Type::Any,
        }
    }
}

impl Type {
    fn members(&self) -> Vec<&Self> {
        match self {
            Self::List(of) | Self::Set(of) | Self::Map(of) => vec![of],
            Self::Tuple(members) => members.iter().collect(),
            Self::Object(fields) => fields.iter().map(|field| &field.of).collect(),
            _ => Vec::new(),
        }
    }

    pub fn holds_any(&self) -> bool {
        *self == Self::Any || self.members().into_iter().any(Self::holds_any)
    }

    /// The very same constraint, and so with the same defaults.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b))
            | (Self::Set(a), Self::Set(b))
            | (Self::Map(a), Self::Map(b)) => Arc::ptr_eq(a, b),
            (Self::Tuple(a), Self::Tuple(b)) => Arc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// A null or an empty list weighs nothing whatever its type, so types need a limit of their own.
    pub fn is_moderate(&self) -> bool {
        let mut level = vec![self];
        for _ in 0..32 {
            level = level
                .into_iter()
                .flat_map(Self::members)
                .take(4096)
                .collect();
            if level.is_empty() || level.len() == 4096 {
                break;
            }
        }
        level.is_empty()
    }

    /// The type that all of these convert to.
    pub fn unify(types: &[&Self]) -> Option<Self> {
        let types = types.iter().copied().filter(|of| **of != Self::Any);
        let types: Vec<_> = types.dedup().collect();
        let all = |test: fn(&Self) -> bool| types.iter().all(|of| test(of));
        let any = |test: fn(&Self) -> bool| types.iter().any(|of| test(of));
        let of_all_members = || {
            let members: Vec<_> = types.iter().flat_map(|of| of.members()).collect();
            Self::unify(&members).map(Arc::new)
        };
        match types[..] {
            [] => Some(Self::Any),
            [only] => Some(only.clone()),
            _ if all(|of| matches!(of, Self::String | Self::Number | Self::Bool)) => {
                any(|of| *of == Self::String).then_some(Self::String)
            }
            _ if types.iter().all(|of| of.has_members_like(types[0])) => Self::unify_each(&types),
            _ if all(|of| matches!(of, Self::Object(_) | Self::Map(_))) => {
                of_all_members().map(Self::Map)
            }
            _ if !all(|of| matches!(of, Self::Tuple(_) | Self::List(_) | Self::Set(_))) => None,
            _ if any(|of| matches!(of, Self::Set(_))) && !any(|of| matches!(of, Self::List(_))) => {
                of_all_members().map(Self::Set)
            }
            _ => of_all_members().map(Self::List),
        }
    }

    fn has_members_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tuple(a), Self::Tuple(b)) => a.len() == b.len(),
            (Self::Object(a), Self::Object(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.name == b.name)
            }
            _ => false,
        }
    }

    /// For tuples of one length, or objects with the same names.
    fn unify_each(types: &[&Self]) -> Option<Self> {
        let rows: Vec<_> = types.iter().map(|of| of.members()).collect();
        let column = |at: usize| Self::unify(&rows.iter().map(|row| row[at]).collect_vec());
        let unified: Vec<_> = (0..rows[0].len()).map(column).collect::<Option<_>>()?;
        let Self::Object(fields) = types[0] else {
            return Some(Self::Tuple(unified.into()));
        };
        let field = |(field, of): (&Field, Self)| Field {
            name: field.name.clone(),
            of,
            default: None,
        };
        Some(Self::Object(
            fields.iter().zip(unified).map(field).collect(),
        ))
    }
}
