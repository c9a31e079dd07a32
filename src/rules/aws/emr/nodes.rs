//! Which of a cluster's groups or fleets a place is in, and what is known of how that was written.

use crate::compare::Site;
use crate::model::value::{ABSENT, Value};
use crate::resource::Resource;
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Master,
    Core,
    Task,
}

const ROLE_WORDS: [(&str, Role); 4] = [
    ("master", Role::Master),
    ("primary", Role::Master),
    ("core", Role::Core),
    ("task", Role::Task),
];

/// A group or a fleet: a block of a cluster, or a resource of its own.
pub struct Nodes<'a> {
    resource: &'a Resource<'a>,
    /// The attribute of the resource that the site is in.
    attribute: String,
    role: Role,
    /// As planned.
    values: &'a Value,
}

impl<'a> Nodes<'a> {
    pub fn around(site: &Site<'a>) -> Self {
        let (resource, attribute) = (site.resource, site.path().attribute().to_owned());
        let role = match attribute.split('_').next() {
            Some("master") => Role::Master,
            Some("core") => Role::Core,
            _ => Role::Task,
        };
        Self {
            values: match role {
                Role::Task => &resource.after,
                _ => resource.after.block(&attribute),
            },
            resource,
            attribute,
            role,
        }
    }

    /// Begins a sentence.
    pub fn subject(&self) -> &'static str {
        let is_group = self.values.get("instance_type_configs").is_absent();
        match (self.role, is_group) {
            (Role::Master, true) => "The master group",
            (Role::Core, true) => "The core group",
            (Role::Task, true) => "The task group",
            (Role::Master, false) => "The master fleet",
            (Role::Core, false) => "The core fleet",
            (Role::Task, false) => "The task fleet",
        }
    }

    /// Their `blocks` before this plan's refresh. Until the first apply after a create, those are the ones that were written.
    pub fn last_applied(&self, blocks: &str) -> Option<Value> {
        let applied = self.resource.last_applied(&self.attribute)?;
        Some(match self.role {
            Role::Task => applied,
            _ => applied.items().first()?.get(blocks).clone(),
        })
    }

    /// The one argument of the call to their module that has this key and describes these nodes, or else nothing.
    /// An argument is known by the provider's own names inside it. Its variable's name can only rule it out.
    pub fn argument(&self, key: &str) -> Value {
        let is_for_others = |variable: &str| {
            let mut roles = ROLE_WORDS
                .iter()
                .filter(|(word, _)| variable.contains(word));
            roles.clone().next().is_some() && roles.all(|(_, role)| *role != self.role)
        };
        let arguments = self.resource.arguments_holding(key, &self.attribute);
        let fitting = arguments
            .into_iter()
            .filter(|(variable, argument)| !is_for_others(variable) && self.fits(argument));
        fitting
            .exactly_one()
            .map_or(ABSENT.clone(), |(_, argument)| argument)
    }

    fn fits(&self, argument: &Value) -> bool {
        let agrees = |name| {
            let given = argument.get(name);
            given.as_str().is_none() || given == self.values.get(name)
        };
        let types = |nodes: &Value| {
            let entries = nodes.get("instance_type_configs").children();
            let types = entries.filter_map(|entry| entry.get("instance_type").as_str());
            types.map(str::to_owned).sorted().dedup().collect_vec()
        };
        agrees("name") && agrees("instance_type") && types(argument) == types(self.values)
    }
}

/// The nodes stay as they are, and Terraform made them.
pub fn are_kept(site: &Site) -> bool {
    site.is_kept() && !super::imports::is_imported(site.resource)
}
