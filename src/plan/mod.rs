//! Finds plans, refuses what is not one, and types the rest. Values stay raw until a rule wants them.

mod actions;
pub mod configuration;
pub mod input;
mod parse;
mod raw;
pub mod references;
mod state;

pub use actions::Actions;
pub use raw::Raw;
pub use state::{Answer, Copied, Drift};

use crate::model::Action;
use crate::model::value::{self, Str, Value};
use configuration::Configuration;
use serde::Deserialize;

/// Any JSON object that Terraform prints. It is a plan if it has `resource_changes` or `planned_values`.
#[derive(Default, Deserialize)]
pub struct Plan<'a> {
    #[serde(alias = "plan_format_version")]
    pub format_version: Option<Value>,
    #[serde(borrow)]
    resource_changes: Option<Changes<'a>>,
    resource_drift: Option<Vec<Drift>>,
    planned_values: Option<state::PlannedValues>,
    #[serde(borrow)]
    deferred_changes: Option<Vec<Deferred<'a>>>,
    prior_state: Option<state::PriorState>,
    #[serde(borrow)]
    pub configuration: Option<Configuration<'a>>,
    #[serde(borrow)]
    variables: Option<parse::Lazy<'a>>,
    pub errored: Option<bool>,
    complete: Option<bool>,
}

/// Boxed, as a list of unknown length leaves behind each copy that it outgrows.
type Changes<'a> = Vec<Box<ResourceChange<'a>>>;

/// A change that Terraform has put off until a later plan.
#[derive(Deserialize)]
struct Deferred<'a> {
    #[serde(borrow)]
    resource_change: Option<ResourceChange<'a>>,
}

/// What is planned for one resource instance.
#[derive(Deserialize)]
pub struct ResourceChange<'a> {
    /// A plan with an empty one is refused.
    #[serde(borrow, default)]
    pub address: std::borrow::Cow<'a, str>,
    #[serde(borrow)]
    mode: Option<&'a str>,
    #[serde(rename = "type")]
    pub type_name: Str,
    pub deposed: Option<Box<str>>,
    #[serde(borrow)]
    pub action_reason: Option<&'a str>,
    #[serde(borrow)]
    pub change: Change<'a>,
}

/// Its values, as the plan's own text.
#[derive(Deserialize)]
pub struct Change<'a> {
    pub actions: Actions,
    #[serde(borrow)]
    pub before: Option<Raw<'a>>,
    #[serde(borrow)]
    pub after: Option<Raw<'a>>,
    #[serde(borrow)]
    pub after_unknown: Option<Raw<'a>>,
    #[serde(borrow)]
    pub before_sensitive: Option<Raw<'a>>,
    #[serde(borrow)]
    pub after_sensitive: Option<Raw<'a>>,
    replace_paths: Option<Box<[Box<[Value]>]>>,
    #[serde(borrow)]
    pub importing: Option<Raw<'a>>,
}

impl<'a> Plan<'a> {
    pub fn is_plan(&self) -> bool {
        self.resource_changes.is_some()
            || self
                .planned_values
                .as_ref()
                .is_some_and(|values| values.is_object)
    }

    /// Terraform lists a change for each planned resource, even if it does nothing.
    pub fn lacks_its_changes(&self) -> bool {
        self.resource_changes.is_none()
            && self
                .planned_values
                .as_ref()
                .is_some_and(|it| it.has_resources)
    }

    /// Deferred ones included.
    pub fn changes(&self) -> impl Iterator<Item = &ResourceChange<'a>> + Clone {
        let now = self.resource_changes.iter().flatten().map(Box::as_ref);
        let deferred = self.deferred_changes.iter().flatten();
        now.chain(deferred.filter_map(|it| it.resource_change.as_ref()))
    }

    /// By its place among [`Self::changes`].
    pub fn change(&self, at: usize) -> Option<&ResourceChange<'a>> {
        let listed = self.resource_changes.as_ref().and_then(|it| it.get(at));
        listed.map(Box::as_ref).or_else(|| self.changes().nth(at))
    }

    pub fn deferred_count(&self) -> usize {
        self.deferred_changes.as_ref().map_or(0, Vec::len)
    }

    /// Terraform says that it leaves something out, as after `-target`.
    pub fn is_incomplete(&self) -> bool {
        self.complete == Some(false)
    }

    pub fn answers(&self) -> &[Answer] {
        self.prior_state
            .as_ref()
            .map_or_default(state::PriorState::answers)
    }

    pub fn drift(&self) -> &[Drift] {
        self.resource_drift.as_deref().unwrap_or_default()
    }

    /// The root module's variables by name, marked where they are declared sensitive.
    pub fn variables(&self) -> Value {
        let declared = self
            .configuration
            .as_ref()
            .map_or(&value::ABSENT, |c| c.root_module.variables.get());
        let marked = |(name, variable): &(Str, Value)| {
            let mut value = variable.get("value").clone();
            if declared.get(name).get("sensitive").is_true() {
                value.mark_secret();
            }
            (name.clone(), value)
        };
        Value::object(
            self.variables
                .iter()
                .flat_map(|variables| variables.get().entries())
                .map(marked)
                .collect(),
        )
    }
}

impl ResourceChange<'_> {
    /// `None` for actions that no Terraform or OpenTofu prints.
    pub fn action(&self) -> Option<Action> {
        match self.change.actions {
            Actions::Single(action) => Some(action),
            Actions::Replace { .. } => Some(Action::Replace),
            Actions::Unfamiliar(_) => None,
        }
    }

    pub fn is_managed(&self) -> bool {
        !matches!(self.mode, Some("data" | "ephemeral"))
    }

    pub fn creates_first(&self) -> bool {
        matches!(
            self.change.actions,
            Actions::Replace {
                creates_first: true,
                deletes: true
            }
        )
    }

    /// False for `forget`, which leaves the old object running.
    pub fn deletes(&self) -> bool {
        matches!(
            self.change.actions,
            Actions::Single(Action::Delete) | Actions::Replace { deletes: true, .. }
        )
    }

    /// `replace_paths` without list indexes, which need not name the same member on both sides.
    pub fn forcing_paths(&self) -> Vec<Vec<Str>> {
        let names = |path: &[Value]| {
            path.iter()
                .filter_map(Value::as_str)
                .map(Str::from)
                .collect::<Vec<_>>()
        };
        let mut paths: Vec<_> = self
            .change
            .replace_paths
            .iter()
            .flatten()
            .map(|path| names(path))
            .collect();
        paths.sort();
        paths.dedup();
        if paths.len() > 1 {
            paths.retain(|path| path != &["id"]); // the SDK adds it to any other path
        }
        paths
    }
}
