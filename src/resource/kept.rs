//! The objects that a plan keeps, which a rule looks up by one of their attributes.

use crate::model::Action;
use crate::model::value::{Str, Value};
use crate::plan::Plan;
use foldhash::HashMap;
use std::sync::OnceLock;
use strum::EnumCount;

/// A type, and the attribute to find it by.
#[derive(Clone, Copy, EnumCount)]
pub enum Lookup {
    ClusterBySecurityConfiguration,
    LaunchTemplateById,
    LaunchTemplateByName,
}

/// Places among the plan's changes.
type Index = HashMap<Str, Vec<usize>>;

/// Each index is built when a rule first asks for it.
#[derive(Default)]
pub struct Kept([OnceLock<Index>; Lookup::COUNT]);

impl Kept {
    pub fn find(&self, plan: &Plan, by: Lookup, value: &str) -> &[usize] {
        let index = self.0[by as usize].get_or_init(|| index(plan, by));
        index.get(value).map_or_default(Vec::as_slice)
    }
}

fn index(plan: &Plan, by: Lookup) -> Index {
    let (type_name, attribute) = match by {
        Lookup::ClusterBySecurityConfiguration => ("aws_emr_cluster", "security_configuration"),
        Lookup::LaunchTemplateById => ("aws_launch_template", "id"),
        Lookup::LaunchTemplateByName => ("aws_launch_template", "name"),
    };
    let mut index = Index::default();
    for (at, change) in plan.changes().enumerate() {
        if change.type_name == type_name
            && change.is_managed()
            && matches!(change.action(), Some(Action::NoOp | Action::Update))
            && let Ok(value) = Value::parse_member(change.change.before, attribute)
            && let Some(text) = value.as_str().filter(|text| !text.is_empty())
        {
            index.entry(text.into()).or_default().push(at);
        }
    }
    index
}
