//! What tells the object that a change destroys from its successor, and from its namesake in another environment.

use super::Fingerprint;
use crate::model::value::{ABSENT, Str, Value};
use crate::plan::Raw;
use crate::plan::ResourceChange;
use crate::resource::Context;
use crate::secrets::{Known, Names, Secrets};
use foldhash::HashMap;

/// These name the account or the project too.
const FULL_NAMES: &[&str] = &["arn", "self_link"];
/// An id or an ARN may be only a name, which the next object has too. These are new each time.
const BIRTHMARKS: &[&str] = &[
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
/// These change while the object stays.
const PASSING: &[&str] = &["state", "status"];

/// The old object of a change, without its secrets.
pub struct Object {
    pub digest: String,
    /// It has no ARN and its id is only a name, so another account may have one just like it.
    pub is_only_named: bool,
}

impl Object {
    pub fn of(context: &Context, change: &ResourceChange) -> Self {
        let mut before = outline(change.change.before);
        let mask = Value::parse_mask(change.change.before_sensitive).unwrap_or(true.into());
        let (unlisted, none) = (Names::default(), Known::default());
        let secrets = context.secrets(&none);
        let without_config = Secrets {
            names: &unlisted,
            ..secrets
        };
        before.apply_sensitive(&mask);
        let public = |name: &str| {
            let value = before.get(name);
            value
                .as_str()
                .filter(|text| !text.is_empty() && !without_config.hides_any_of(value))
        };

        let mut hash = Fingerprint::default();
        for name in FULL_NAMES.iter().chain(&["id"]).chain(BIRTHMARKS) {
            hash.add(public(name).unwrap_or_default());
        }
        let is_only_named = FULL_NAMES.iter().all(|name| public(name).is_none())
            && !public("id").is_some_and(|id| is_generated(id, &before));
        if is_only_named {
            secrets.mark(&mut before, &mut ABSENT.clone(), &[mask, ABSENT.clone()]);
            let own = Known::of([&before]);
            let secrets = context.secrets(&own);
            let settings = [&before, before.get("tags_all"), &context.variables];
            for (name, value) in settings.into_iter().flat_map(Value::entries) {
                let is_public = secrets.is_harmless(name)
                    && !secrets.tells(name)
                    && !secrets.hides_any_of(value);
                if let Some(text) = value.as_str()
                    && is_public
                    && !PASSING.contains(&name.as_str())
                {
                    hash.add(name).add(text);
                }
            }
        }
        Self {
            digest: hash.finish(),
            is_only_named,
        }
    }
}

/// The strings and the tags of a resource. Its blocks are most of its size, and are not parsed.
fn outline(raw: Option<Raw>) -> Value {
    let attributes = raw.and_then(|raw| serde_json::from_str(raw.get()).ok());
    let attributes: HashMap<Str, Raw> = attributes.unwrap_or_default();
    let wanted = attributes
        .into_iter()
        .filter(|(name, raw)| raw.get().starts_with('"') || name == "tags_all");
    Value::object(
        wanted
            .filter_map(|(name, raw)| Some((name, Value::parse(Some(raw)).ok()?)))
            .collect(),
    )
}

/// Such as `ig-2AXXXXXXGAPLF`, which is made of no name that somebody chose.
fn is_generated(id: &str, before: &Value) -> bool {
    let is_in_id =
        |text: &str| id == text || id.split([':', '/', ',', '|']).any(|part| part == text);
    let is_chosen = |(attribute, value): &(Str, Value)| {
        attribute != "id" && !attribute.ends_with("_id") && value.as_str().is_some_and(is_in_id)
    };
    id.len() >= 10
        && id.contains(|c: char| c.is_ascii_digit())
        && !before.entries().iter().any(is_chosen)
}
