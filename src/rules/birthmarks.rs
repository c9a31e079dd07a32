//! The attributes that tell an object from its successor, and from its namesake in another account.

use crate::model::value::{Str, Value};

/// These name the account or the project too.
pub const FULL_NAMES: [&str; 2] = ["arn", "self_link"];
/// An id or an ARN may be only a name, which the next object has too. The others here are new each time.
pub const IDS: [&str; 11] = [
    "id",
    "cluster_id",
    "cluster_resource_id",
    "create_time",
    "created_at",
    "creation_date",
    "creation_time",
    "creation_timestamp",
    "ecs_cluster_arn",
    "resource_id",
    "unique_id",
];

/// Those that one object has, without marks. They may be secrets.
pub fn of(object: &Value) -> Value {
    let birthmark = |(key, value): &(Str, Value)| {
        let text = value.as_str().filter(|text| !text.is_empty())?;
        let is_one = FULL_NAMES.contains(&key.as_str()) || IDS.contains(&key.as_str());
        is_one.then(|| (key.clone(), text.into()))
    };
    Value::object(object.entries().iter().filter_map(birthmark).collect())
}
