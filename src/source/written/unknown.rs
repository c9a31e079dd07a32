//! Why a value is not known, and the two ways in which evaluating can stop.

use super::Text;
use crate::model::value::Str;
use std::sync::Arc;

/// An attribute of a resource or data source that is known only after apply.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    /// Whole, with its modules and instance keys.
    pub address: String,
    /// The top-level attribute in which the unknown lies.
    pub attribute: Str,
}

/// The reason for an unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Why {
    /// The value is exactly that attribute.
    Reference(Arc<Reference>),
    /// The value is a part of that attribute, or is computed from it.
    ComputedFrom(Arc<Reference>),
    /// It depends on a function that answers differently in each run, such as `timestamp`.
    Impure(&'static str),
    /// A cycle, or more than the budgets in `limits.rs` allow.
    Budget,
    /// A function or a construct that is not evaluated here.
    Unsupported,
    /// It needs a file, a declaration or a planned value that is missing, out of bounds or not the planned one.
    Unavailable,
    /// Terraform would report an error.
    Error,
}

impl Why {
    /// The reason for whatever is computed from a value with this one.
    pub fn spread(&self) -> Self {
        match self {
            Self::Reference(reference) => Self::ComputedFrom(reference.clone()),
            other => other.clone(),
        }
    }

    /// The reason for what is computed from several unknowns. Impurity is never lost.
    pub fn among<'a>(reasons: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let first_impure = reasons
            .into_iter()
            .min_by_key(|why| !matches!(why, Self::Impure(_)));
        first_impure.map(Self::spread)
    }
}

/// A value that cannot be told.
pub struct Unknown {
    pub why: Why,
    /// For a string of which some is known: its text, with holes.
    pub partial: Option<Arc<Text>>,
    /// A digest of what it is computed from, so that an edit to that shows. Only an edited source sets it.
    pub inputs: Option<u64>,
}

/// Why an operation gave no value.
#[derive(Clone, Debug)]
pub enum Stop {
    /// Terraform would certainly report an error, which `try` and `can` catch.
    Fails,
    Unknown(Why),
}

pub const OVER_BUDGET: Stop = Stop::Unknown(Why::Budget);
pub const UNSUPPORTED: Stop = Stop::Unknown(Why::Unsupported);
pub const UNAVAILABLE: Stop = Stop::Unknown(Why::Unavailable);

/// What an operation gives.
pub type Outcome<T = super::Written> = Result<T, Stop>;
