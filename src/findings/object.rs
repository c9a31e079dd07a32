//! What tells the object that a change destroys from its successor, and from its namesake in another environment.

use super::Fingerprint;
use crate::model::value::{ABSENT, Data, Str, Value};
use crate::plan::ResourceChange;
use crate::resource::Context;
use crate::rules::birthmarks::{self, FULL_NAMES, IDS};
use crate::secrets::{Known, Names, Secrets};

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
        Self::with(context, change, &birthmarks::of(&before(change)))
    }

    /// Most objects need no more than these.
    pub(super) fn with(context: &Context, change: &ResourceChange, birthmarks: &Value) -> Self {
        let mask = Value::parse_mask(change.change.before_sensitive).unwrap_or(true.into());
        let marked = |mut values: Value| {
            values.apply_sensitive(&mask);
            values
        };
        let names = marked(birthmarks.clone());
        let (unlisted, none) = (Names::default(), Known::default());
        let secrets = context.secrets(&none);
        let without_config = Secrets {
            names: &unlisted,
            ..secrets
        };
        let public = |name: &str| {
            let value = names.get(name);
            value
                .as_str()
                .filter(|_| !without_config.hides_any_of(value))
        };
        let full_names = FULL_NAMES.map(public);

        let mut hash = Fingerprint::default();
        for name in full_names.into_iter().chain(IDS.map(public)) {
            hash.add(name.unwrap_or_default());
        }
        if full_names.iter().any(Option::is_some) {
            return Self {
                digest: hash.finish(),
                is_only_named: false,
            };
        }
        let mut before = outline(marked(before(change)));
        let is_only_named = !public("id").is_some_and(|id| is_generated(id, &before));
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

fn before(change: &ResourceChange) -> Value {
    Value::parse(change.change.before).unwrap_or(ABSENT.clone())
}

/// The strings and the tags of a resource.
fn outline(mut resource: Value) -> Value {
    if let Data::Object(attributes) = &mut resource.data {
        attributes.retain(|(name, value)| value.as_str().is_some() || name == "tags_all");
    }
    resource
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
