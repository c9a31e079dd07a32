//! Turns one resource's flags into findings: one for each rule, and one for all that is perpetual.

use super::finding::{Finding, Role, Shown};
use super::fix;
use crate::compare::{self, Difference, Flag};
use crate::model::Action;
use crate::model::{Kind, Rule};
use crate::prose::distinct;
use crate::resource::Resource;
use crate::rules::ResourceType;

const MOST_MESSAGES: usize = 5;

pub fn raise(
    resource: &Resource,
    rules: &ResourceType,
    differences: &[Difference],
) -> Vec<Finding> {
    let (mut perpetual, mut others): (Vec<_>, Vec<_>) = compare::flags(resource, &rules.shape)
        .into_iter()
        .partition(|flag| flag.kind == Kind::Perpetual);
    others.sort_by_key(|flag| flag.rule.id);
    let mut findings: Vec<_> = others
        .chunk_by(|a, b| a.rule == b.rule)
        .map(|flags| finding(resource, flags, messages(resource, flags)))
        .collect();

    if resource.action.creates() && !perpetual.is_empty() {
        let ignored = ignored(resource, rules, differences);
        perpetual.retain(|flag| {
            !resource.ignores(flag.at.path.attribute())
                && !ignored.contains(&(flag.at.path.attribute(), flag.rule))
        });
        let effect = if perpetual
            .iter()
            .all(|flag| (rules.updates_in_place)(resource, &flag.at.path))
        {
            "update"
        } else {
            "replace"
        };
        let message = format!(
            "AWS will not return this as it is written, so once it is applied every plan will {effect} it again."
        );
        findings.extend((!perpetual.is_empty()).then(|| finding(resource, &perpetual, message)));
    }
    findings
}

/// A difference that would force the replacement and does not is under `ignore_changes`, source or no source.
fn ignored<'a>(
    resource: &Resource,
    rules: &ResourceType,
    differences: &'a [Difference],
) -> Vec<(&'a str, &'static Rule)> {
    let is_ignored = |difference: &&Difference| {
        resource.action == Action::Replace
            && !resource.forcing.is_empty()
            && !difference.forces
            && !(rules.updates_in_place)(resource, &difference.path)
    };
    distinct(
        differences
            .iter()
            .filter(is_ignored)
            .filter_map(|difference| Some((difference.path.attribute(), difference.rule?))),
    )
}

fn messages(resource: &Resource, flags: &[Flag]) -> String {
    let messages = distinct(
        flags
            .iter()
            .map(|flag| resource.secrets().sentence(&flag.message)),
    );
    let shown = messages[..messages.len().min(MOST_MESSAGES)].join(" ");
    if messages.len() > MOST_MESSAGES {
        format!(
            "{shown} There are {} more like these.",
            messages.len() - MOST_MESSAGES
        )
    } else {
        shown
    }
}

fn finding(resource: &Resource, flags: &[Flag], message: String) -> Finding {
    let mut finding = Finding::new(
        resource.address.text,
        resource.action,
        flags[0].kind,
        message,
    );
    let places: Vec<&Difference> = flags.iter().map(|flag| &flag.at).collect();
    finding.deposed = resource.change.deposed.clone();
    finding.rules = distinct(flags.iter().map(|flag| flag.rule));
    finding.is_explained = true;
    finding.differences = places
        .iter()
        .map(|place| Shown::new(place, Role::Changes, resource.secrets()))
        .collect();
    finding.location = resource.context.source.locate(
        &resource.address,
        &places[0].path.names().collect::<Vec<_>>(),
    );
    let mut fix = fix::build(
        resource,
        finding.rules.iter().map(|rule| {
            if rule.prevention.is_empty() {
                rule.fix
            } else {
                rule.prevention
            }
        }),
        &places,
    );
    fix.last_resort = fix::last_resort(
        resource,
        &places
            .iter()
            .copied()
            .filter(|place| place.kind() == Kind::Unknown)
            .collect::<Vec<_>>(),
    );
    finding.fix = Some(fix);
    finding.take_fingerprint(&finding.rules.iter().map(|rule| rule.id).collect::<Vec<_>>());
    finding
}
