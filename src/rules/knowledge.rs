//! One way to ask about a resource type, whether or not it has rules.

use super::{ResourceType, Teardown, aws, data};
use crate::compare::{self, Difference, Flag, Site, strict};
use crate::model::path::Path;
use crate::model::value::{ABSENT, Value};
use crate::model::{Action, Stake};
use crate::plan::ResourceChange;
use crate::resource::Resource;

/// Attributes that name an object, in a type without rules. A generated name goes by its prefix.
const NAMES: &[&str] = &[
    "name_prefix",
    "bucket_prefix",
    "identifier_prefix",
    "cluster_identifier_prefix",
    "name",
    "bucket",
    "identifier",
    "cluster_identifier",
    "function_name",
    "replication_group_id",
    "domain_name",
    "dataset_id",
    "table_id",
];

/// What is known of a resource type.
#[derive(Clone, Copy)]
pub enum Knowledge {
    Full(&'static ResourceType),
    /// It has no rules of its own, and belongs to the AWS provider, whose habits are known.
    Aws,
    Nothing,
}

impl Knowledge {
    pub fn of(type_name: &str) -> Self {
        match ResourceType::named(type_name) {
            Some(rules) => Self::Full(rules),
            None if type_name.starts_with("aws_") => Self::Aws,
            None => Self::Nothing,
        }
    }

    pub fn is_full(self) -> bool {
        matches!(self, Self::Full(_))
    }

    /// Whether a change that destroys nothing could still have a finding.
    pub fn inspects(self, change: &ResourceChange) -> bool {
        self.is_full()
            || (change.action() == Some(Action::Create)
                && aws::neighbours::has_checks(&change.type_name))
    }

    /// Every difference that may matter.
    pub fn differences(self, resource: &Resource) -> Vec<Difference> {
        match resource.action {
            Action::Update | Action::Replace => {
                self.differences_at(&Site::root(resource, &resource.before, &resource.after))
            }
            _ => Vec::new(),
        }
    }

    pub fn differences_at(self, root: &Site) -> Vec<Difference> {
        let mut differences = self.compare(root, false);
        differences.retain(|difference| !difference.is_noise());
        differences
    }

    pub fn differences_with_noise(self, resource: &Resource) -> Vec<Difference> {
        self.compare(
            &Site::root(resource, &resource.before, &resource.after),
            true,
        )
    }

    fn compare(self, root: &Site, keeps_noise: bool) -> Vec<Difference> {
        match self {
            Self::Full(rules) => compare::differences(root, &rules.shape, keeps_noise),
            Self::Aws => strict::differences(root, aws::habits::ruling),
            Self::Nothing => strict::differences(root, |_| None),
        }
    }

    pub fn flags(self, resource: &Resource) -> Vec<Flag> {
        match self {
            Self::Full(rules) => compare::flags(resource, &rules.shape),
            Self::Aws if resource.action.creates() => aws::neighbours::flags(resource),
            Self::Aws | Self::Nothing => Vec::new(),
        }
    }

    /// Without rules, Terraform's word is taken: what it does not name as forcing is applied in place.
    pub fn updates_in_place(self, resource: &Resource, path: &Path) -> bool {
        match self {
            Self::Full(rules) => (rules.updates_in_place)(resource, path),
            Self::Aws => !aws::neighbours::is_forcing(&resource.change.type_name, path),
            Self::Nothing => true,
        }
    }

    pub fn cost(self, resource: &Resource) -> &'static str {
        match self {
            Self::Full(rules) => (rules.cost)(resource),
            _ if let Some(loss) = data::loss(resource) => loss,
            Self::Aws if let Some(cost) = aws::neighbours::cost(resource) => cost,
            _ if resource.action == Action::Delete => "This destroys it.",
            _ => "This destroys it, and creates another.",
        }
    }

    pub fn advice(self, resource: &Resource, causes: &[&Difference]) -> Vec<String> {
        match self {
            _ if causes.is_empty() => Vec::new(),
            Self::Full(rules) => (rules.advice)(resource, causes),
            Self::Aws => aws::neighbours::advice(resource, causes),
            Self::Nothing => Vec::new(),
        }
    }

    /// What goes with the old object, if that is destroyed.
    pub fn stake(self, resource: &Resource) -> Option<Stake> {
        let Self::Full(rules) = self else {
            return data::loss(resource).map(|_| Stake::DataLoss);
        };
        let stops_work = match rules.teardown {
            Teardown::Never => false,
            Teardown::Always => true,
            Teardown::UnlessSuccessorIsFirst => !resource.change.creates_first(),
        };
        stops_work.then_some(Stake::Teardown)
    }

    /// What an object is called, whatever its address. Absent if it has no name, or none yet.
    pub fn name(self, values: &Value) -> &Value {
        let attributes = if let Self::Full(rules) = self {
            rules.identity
        } else {
            NAMES
        };
        let mut names = attributes.iter().map(|attribute| values.get(attribute));
        names
            .find(|name| name.as_str().is_some_and(|name| !name.is_empty()))
            .unwrap_or(&ABSENT)
    }
}
