//! Other objects of the plan, which a rule looks up by their ARN.

use crate::model::Action;
use crate::model::value::{Str, Value};
use crate::plan::Plan;
use foldhash::HashMap;
use std::sync::OnceLock;

/// The types that rules look up.
const TYPES: &[&str] = &["aws_kms_alias", "aws_cloudwatch_event_rule"];

/// Read when a rule first asks.
#[derive(Default)]
pub struct Neighbourhood(OnceLock<HashMap<Str, Value>>);

impl Neighbourhood {
    pub fn settled(&self, plan: &Plan, arn: &str) -> Option<&Value> {
        self.0.get_or_init(|| by_arn(plan)).get(arn)
    }
}

fn by_arn(plan: &Plan) -> HashMap<Str, Value> {
    let changes = plan
        .changes()
        .filter(|change| TYPES.contains(&change.type_name.as_str()));
    let unchanged = changes.filter(|change| change.action() == Some(Action::NoOp));
    let objects = unchanged.filter_map(|change| Value::parse(change.change.before).ok());
    objects
        .filter_map(|object| Some((object.get("arn").as_str()?.into(), object)))
        .collect()
}
