//! What each attribute means, and the checks behind the flags. A file registers its type with [`resource_type!`].

mod aws;
pub mod birthmarks;
mod data;
mod knowledge;
mod references;

pub use aws::neighbours::home_of;
pub use aws::premises::premises;
pub use knowledge::Knowledge;
pub use references::{Arity, only_names};

use crate::compare::{Difference, Shape};
use crate::model::path::Path;
use crate::resource::Resource;
use std::sync::LazyLock;

/// A resource type that has rules of its own.
pub struct ResourceType {
    pub name: &'static str,
    pub shape: LazyLock<Shape>,
    /// Attributes that a renamed resource keeps. The first one that is set pairs a deletion with a creation.
    pub identity: &'static [&'static str],
    pub teardown: Teardown,
    /// What the planned replacement, deletion or update does, as whole sentences.
    pub cost: fn(&Resource) -> &'static str,
    /// Whether a change here is applied without a replacement.
    pub updates_in_place: fn(&Resource, &Path) -> bool,
    /// How a real or unknown change with these causes could cost less, or what else it does.
    pub advice: fn(&Resource, &[&Difference]) -> Vec<String>,
}

/// Whether destroying one stops work that is running.
#[derive(PartialEq)]
pub enum Teardown {
    Never,
    Always,
    UnlessSuccessorIsFirst,
}

inventory::collect!(&'static ResourceType);

macro_rules! resource_type {
    ($($definition:tt)*) => {
        static TYPE: $crate::rules::ResourceType = $crate::rules::ResourceType { $($definition)* };
        inventory::submit!(&TYPE);
    };
}

use resource_type;

impl ResourceType {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        inventory::iter::<&'static ResourceType>
            .into_iter()
            .copied()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|rules| rules.name == name)
    }
}

fn no_advice(_: &Resource, _: &[&Difference]) -> Vec<String> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::ResourceType;
    use foldhash::HashSet;

    /// Every shape has these, whether or not its type does.
    const COMMON: [&str; 3] = ["arn", "tags", "tags_all"];

    /// A misspelt name would match nothing, and say nothing of it.
    #[test]
    fn every_attribute_in_a_shape_is_in_the_providers_schema() {
        let schema: HashSet<_> = include_str!("../../fixtures/attributes.txt")
            .lines()
            .collect();
        let named = ResourceType::all().flat_map(|it| {
            let common = COMMON.map(|name| format!("{}.{name}", it.name));
            let identity = it.identity.iter().map(|name| format!("{}.{name}", it.name));
            let paths = it.shape.attribute_paths(it.name).into_iter();
            paths
                .filter(move |path| !common.contains(path))
                .chain(identity)
        });
        let unknown: Vec<_> = named.filter(|path| !schema.contains(&**path)).collect();
        assert_eq!(unknown, [""; 0]);
    }
}
