//! Other objects of the plan, which a rule looks up by their ARN.

use super::Context;
use crate::model::Action;
use crate::model::value::{Str, Value};
use foldhash::HashMap;
use std::sync::OnceLock;

/// The types that rules look up.
const TYPES: &[&str] = &["aws_kms_alias", "aws_cloudwatch_event_rule"];

/// Read when a rule first asks.
#[derive(Default)]
pub struct Neighbourhood(OnceLock<HashMap<Str, Value>>);

impl Neighbourhood {
    pub fn settled(&self, context: &Context, arn: &str) -> Option<&Value> {
        self.0.get_or_init(|| by_arn(context)).get(arn)
    }
}

fn by_arn(context: &Context) -> HashMap<Str, Value> {
    let with_arn = |object: Value| Some((Str::from(object.get("arn").as_str()?), object));
    let answers = context.source.answers("aws_kms_alias");
    let mut objects: HashMap<_, _> = answers.filter_map(with_arn).collect();
    let changes = context.plan.changes();
    for change in changes.filter(|change| TYPES.contains(&change.type_name.as_str())) {
        let Some((arn, object)) = Value::parse(change.change.before).ok().and_then(with_arn) else {
            continue;
        };
        // A data source's answer does not outlast a change to the object.
        match change.action() {
            Some(Action::NoOp) => objects.insert(arn, object),
            _ => objects.remove(&arn),
        };
    }
    objects
}
