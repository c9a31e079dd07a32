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

pub fn prefixes<T>(steps: &[T]) -> impl Iterator<Item = &[T]> {
    (1..=steps.len()).map(|length| &steps[..length])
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

    /// One of the `sorted` paths lies within this one, or is the same.
    pub fn leads_to(&self, sorted: &[Vec<Str>]) -> bool {
        let first = sorted.partition_point(|path| path.iter().map(Str::as_str).lt(self.names()));
        sorted.get(first).is_some_and(|path| {
            let mut theirs = path.iter();
            self.names()
                .all(|name| theirs.next().is_some_and(|it| it == name))
        })
    }

    /// One of the `sorted` paths lies within this one, or around it.
    pub fn meets(&self, sorted: &[Vec<Str>]) -> bool {
        let has_start = |length| {
            let order =
                |path: &Vec<Str>| path.iter().map(Str::as_str).cmp(self.names().take(length));
            sorted.binary_search_by(order).is_ok()
        };
        self.leads_to(sorted) || (0..self.outer).any(has_start)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::value::ABSENT;

    #[test]
    fn a_path_meets_those_within_it_and_around_it() {
        let names = |text: &str| text.split('.').map(Str::from).collect::<Vec<_>>();
        let sorted = ["a.b", "a.d.e", "b", "ba.x"].map(names);
        for (text, leads_to, meets) in [
            ("a", true, true),
            ("a.b", true, true),
            ("a.b.c", false, true),
            ("a.c", false, false),
            ("a.d", true, true),
            ("b.x.y", false, true),
            ("ba.y", false, false),
            ("c", false, false),
        ] {
            let path = Path::of(&names(text), &ABSENT);
            assert_eq!(
                (path.leads_to(&sorted), path.meets(&sorted)),
                (leads_to, meets),
                "{text}"
            );
        }
    }
}
