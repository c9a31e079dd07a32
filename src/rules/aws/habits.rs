//! What holds for the AWS provider's types that have no rules of their own.

use super::neighbours;
use crate::compare::general::{COMPUTED, JSON_LAYOUT, NO_LONGER_SET, UNSET};
use crate::compare::{Edit, Ruling, Site};
use crate::model::path::Step;
use crate::model::value::Value;

/// A type, an attribute, and the default that AWS reports and the provider stores when it is not set.
const STORED_DEFAULTS: &[(&str, &str, &str)] = &[
    ("aws_cloudwatch_event_rule", "state", "ENABLED"),
    ("aws_dynamodb_table", "table_class", "STANDARD"),
    ("aws_ecs_service", "propagate_tags", "NONE"),
];
/// The provider generates these from `NAME_prefix`, or from nothing.
const GENERATED_NAMES: &[&str] = &["name", "bucket", "identifier", "cluster_identifier"];

pub fn ruling(site: &Site) -> Option<Ruling> {
    if let Some(ruling) = neighbours::ruling(site) {
        return Some(ruling);
    }
    // A map's key and a list's member are there or not, whatever they hold.
    if !matches!(site.path().steps.last(), Some(Step::Field(_))) {
        return None;
    }
    Some(Ruling::By(match site.name() {
        _ if site.before.is_zero() && site.after.is_zero() => &UNSET,
        _ if site.is_forced() => return None,
        _ if site.after.is_zero() && is_stored_default(site) => &COMPUTED,
        "tags_all"
            if site.parent().before.get("tags") != site.parent().after.get("tags")
                && has_own_tags(site) =>
        {
            &COMPUTED
        }
        name if GENERATED_NAMES.contains(&name) && site.after.is_unknown() && was_chosen(site) => {
            &NO_LONGER_SET
        }
        name if is_policy(name)
            && site
                .before
                .document()
                .is_some_and(|old| Some(old) == site.after.document()) =>
        {
            return Some(
                site.difference(Some(&JSON_LAYOUT))
                    .mended_by(Edit::Prose)
                    .into(),
            );
        }
        _ => return None,
    }))
}

fn is_stored_default(site: &Site) -> bool {
    let type_name = site.resource.change.type_name.as_str();
    match (type_name, site.name()) {
        ("aws_cloudwatch_event_rule", "is_enabled") => {
            site.after.is_unset() && site.before.is_true()
        }
        ("aws_ecs_service", "deployment_controller") => site
            .before
            .items()
            .iter()
            .all(|controller| controller.get("type").as_str() == Some("ECS")),
        (_, name) => site
            .before
            .as_str()
            .is_some_and(|old| STORED_DEFAULTS.contains(&(type_name, name, old))),
    }
}

/// A difference in `tags` is repeated in `tags_all`.
fn has_own_tags(site: &Site) -> bool {
    site.parent()
        .sides()
        .iter()
        .any(|side: &&Value| !side.get("tags").is_empty())
}

fn was_chosen(site: &Site) -> bool {
    let is_at_top = site.path().steps.len() == 1;
    let has_prefix = !site
        .parent()
        .before
        .get(&format!("{}_prefix", site.name()))
        .is_empty();
    is_at_top
        && !has_prefix
        && site
            .before
            .as_str()
            .is_some_and(|old| !old.is_empty() && !old.starts_with("terraform-"))
}

fn is_policy(attribute: &str) -> bool {
    attribute.ends_with("policy")
        || attribute.ends_with("policy_document")
        || attribute == "event_pattern"
}
