//! The JSON that Terraform prints besides plans, told apart by its keys.

use crate::model::value::Value;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// A JSON object that is not a usable plan.
#[derive(Deserialize)]
pub struct Other {
    resource_changes: Option<IgnoredAny>,
    planned_values: Option<IgnoredAny>,
    format_version: Option<IgnoredAny>,
    lineage: Option<IgnoredAny>,
    provider_schemas: Option<IgnoredAny>,
    valid: Option<IgnoredAny>,
    /// Only the events of `plan -json` have one; Terraform's JSON logs do not.
    #[serde(rename = "type")]
    event: Option<IgnoredAny>,
    #[serde(rename = "@level")]
    level: Option<IgnoredAny>,
    diagnostic: Option<Value>,
    diagnostics: Option<Value>,
}

impl Other {
    pub fn claims_to_be_a_plan(&self) -> bool {
        self.resource_changes.is_some() || self.planned_values.is_some()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Value> {
        let diagnostics = self
            .diagnostic
            .iter()
            .chain(self.diagnostics.iter().flat_map(Value::items));
        diagnostics.filter(|diagnostic| diagnostic.get("severity").as_str() == Some("error"))
    }

    pub fn is_event(&self) -> bool {
        self.event.is_some() && self.level.is_some()
    }

    pub fn what_it_is(&self) -> Option<&'static str> {
        Some(match self {
            Self {
                lineage: Some(_), ..
            } => "It is a raw state file, not a plan.",
            Self {
                provider_schemas: Some(_),
                ..
            } => "It is the output of `terraform providers schema -json`, not a plan.",
            Self {
                valid: Some(_),
                format_version: Some(_),
                ..
            } => "It is the output of `terraform validate -json`, not a plan.",
            Self {
                format_version: Some(_),
                ..
            } => "It is state, which `terraform show -json` prints when it is given no plan file.",
            _ => return None,
        })
    }
}
