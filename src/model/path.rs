//! Where in a resource a difference is.

use super::value::{Str, Value};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    /// An attribute or an API field, which is never a secret.
    Field(Str),
    /// One of the user's own keys in a map.
    Key {
        text: Str,
        secret: bool,
    },
    /// A list member, by its name.
    Member {
        text: Str,
        secret: bool,
    },
    Index(usize),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Path {
    pub steps: Vec<Step>,
    /// How many of the steps are Terraform's own, before any JSON inside a string.
    pub outer: usize,
}

impl Path {
    /// One of `replace_paths`. Past the attribute a name may be a map's key, and is as secret as the attribute.
    pub fn of(names: &[Str], resource: &Value) -> Self {
        let secret = names
            .first()
            .is_some_and(|attribute| resource.get(attribute).holds_secret());
        let step = |(at, name): (usize, &Str)| {
            if at == 0 {
                Step::Field(name.clone())
            } else {
                Step::Key {
                    text: name.clone(),
                    secret,
                }
            }
        };
        Self {
            steps: names.iter().enumerate().map(step).collect(),
            outer: names.len(),
        }
    }

    /// The names of attributes and blocks, as in `replace_paths` without its indexes.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps[..self.outer].iter().filter_map(Step::name)
    }

    pub fn attribute(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    pub fn starts_with(&self, names: &[&str]) -> bool {
        self.names().take(names.len()).eq(names.iter().copied())
    }

    /// One of the two lies within the other.
    pub fn meets(&self, forcing: &[Str]) -> bool {
        self.names()
            .zip(forcing)
            .all(|(name, forced)| name == forced)
    }
}

impl Step {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Field(text) | Self::Key { text, .. } => Some(text),
            _ => None,
        }
    }
}
