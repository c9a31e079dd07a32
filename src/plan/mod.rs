//! The typed plan. Values stay raw until a rule wants them.

pub mod address;
pub mod configuration;
mod parse;
pub mod references;
pub mod value;
pub mod version;

use configuration::Configuration;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use value::{Str, Value};

/// Any JSON object that Terraform prints. It is a plan if it has `resource_changes` or `planned_values`.
#[derive(Deserialize)]
pub struct Plan<'a> {
    #[serde(alias = "plan_format_version")]
    pub format_version: Option<Value>,
    #[serde(borrow)]
    resource_changes: Option<Vec<ResourceChange<'a>>>,
    #[serde(borrow)]
    resource_drift: Option<Vec<ResourceChange<'a>>>,
    #[serde(borrow)]
    planned_values: Option<&'a RawValue>,
    #[serde(borrow)]
    pub deferred_changes: Option<Vec<&'a RawValue>>,
    #[serde(borrow)]
    pub configuration: Option<Configuration<'a>>,
    #[serde(borrow, default)]
    variables: parse::Lazy<'a>,
    pub errored: Option<bool>,
}

#[derive(Deserialize)]
pub struct ResourceChange<'a> {
    #[serde(borrow)]
    pub address: std::borrow::Cow<'a, str>,
    mode: Option<Str>,
    #[serde(rename = "type")]
    pub type_name: Str,
    pub deposed: Option<Str>,
    #[serde(borrow)]
    pub action_reason: Option<&'a str>,
    #[serde(borrow)]
    pub change: Change<'a>,
}

#[derive(Deserialize)]
pub struct Change<'a> {
    pub actions: Vec<Str>,
    #[serde(borrow)]
    pub before: Option<&'a RawValue>,
    #[serde(borrow)]
    pub after: Option<&'a RawValue>,
    #[serde(borrow)]
    pub after_unknown: Option<&'a RawValue>,
    #[serde(borrow)]
    pub before_sensitive: Option<&'a RawValue>,
    #[serde(borrow)]
    pub after_sensitive: Option<&'a RawValue>,
    replace_paths: Option<Vec<Vec<Value>>>,
    #[serde(borrow)]
    pub importing: Option<&'a RawValue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    Delete,
    Forget,
    Replace,
}

impl Action {
    /// Whether the provider builds a new object from `after`.
    pub fn creates(self) -> bool {
        matches!(self, Self::Create | Self::Replace)
    }

    pub fn destroys(self) -> bool {
        matches!(self, Self::Replace | Self::Delete)
    }
}

impl<'a> Plan<'a> {
    pub fn is_plan(&self) -> bool {
        self.resource_changes.is_some() || self.planned_values.is_some_and(|values| values.get().starts_with('{'))
    }

    pub fn changes(&self) -> &[ResourceChange<'a>] {
        self.resource_changes.as_deref().unwrap_or_default()
    }

    pub fn drift(&self) -> &[ResourceChange<'a>] {
        self.resource_drift.as_deref().unwrap_or_default()
    }

    /// The root module's variables by name, marked where they are declared sensitive.
    pub fn variables(&self) -> Value {
        let declared = self.configuration.as_ref().map_or(&value::ABSENT, |c| c.root_module.variables.get());
        let marked = |(name, variable): &(Str, Value)| {
            let mut value = variable.get("value").clone();
            if declared.get(name).get("sensitive").is_true() {
                value.mark_secret();
            }
            (name.clone(), value)
        };
        Value::object(self.variables.get().entries().iter().map(marked).collect())
    }
}

impl ResourceChange<'_> {
    /// `None` for actions that no Terraform or OpenTofu prints.
    pub fn action(&self) -> Option<Action> {
        Some(match self.change.actions.as_slice() {
            [only] => match only.as_str() {
                "no-op" | "open" => Action::NoOp,
                "create" => Action::Create,
                "read" => Action::Read,
                "update" => Action::Update,
                "delete" => Action::Delete,
                "forget" => Action::Forget,
                _ => return None,
            },
            [first, second] => match (first.as_str(), second.as_str()) {
                ("delete" | "forget", "create") | ("create", "delete" | "forget") => Action::Replace,
                _ => return None,
            },
            _ => return None,
        })
    }

    pub fn is_managed(&self) -> bool {
        !matches!(self.mode.as_deref(), Some("data" | "ephemeral"))
    }

    pub fn creates_first(&self) -> bool {
        self.change.actions == ["create", "delete"]
    }

    /// False for `forget`, which leaves the old object running.
    pub fn deletes(&self) -> bool {
        self.change.actions.iter().any(|action| action == "delete")
    }

    /// `replace_paths` without list indexes, which need not name the same member on both sides.
    pub fn forcing_paths(&self) -> Vec<Vec<Str>> {
        let names = |path: &Vec<Value>| path.iter().filter_map(Value::as_str).map(Str::from).collect::<Vec<_>>();
        let mut paths: Vec<_> = self.change.replace_paths.iter().flatten().map(names).collect();
        paths.sort();
        paths.dedup();
        if paths.len() > 1 {
            paths.retain(|path| path != &["id"]); // the SDK adds it to any other path
        }
        paths
    }
}
