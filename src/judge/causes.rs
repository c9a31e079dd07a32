//! Gives each difference its role, once.

use super::assessment::{Role, Weighed};
use crate::compare::general::{NO_LONGER_SET, NOT_VISIBLE};
use crate::compare::{Difference, Site};
use crate::model::Kind;
use crate::model::path::{Path, prefixes};
use crate::model::value::{ABSENT, Str};
use crate::resource::Resource;
use crate::rules::Knowledge;
use foldhash::HashSet;

/// Which differences are causes.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// In a replacement, those at its `replace_paths`.
    Forcing,
    /// In an update, and between twins, all of them.
    All,
}

pub fn weigh(
    resource: &Resource,
    knowledge: Knowledge,
    differences: Vec<Difference>,
    scope: Scope,
) -> Vec<Weighed> {
    let is_in_scope = |difference: &Difference| scope == Scope::All || difference.forces;
    let is_forgiven = |difference: &Difference| {
        let from = difference.rule.and_then(|rule| rule.forgiven_from);
        from.is_some_and(|version| version == [0; 3] || resource.versions().all_from(version))
    };
    // What the provider forgives is a cause only if nothing else is.
    let has_other_cause = differences
        .iter()
        .any(|other| is_in_scope(other) && !is_forgiven(other));
    let weigh = |difference: Difference| {
        let role = if is_in_scope(&difference) && !(has_other_cause && is_forgiven(&difference)) {
            Role::Cause
        } else if difference.kind() == Kind::Spurious {
            Role::Idle
        } else if is_applied_in_place(resource, knowledge, &difference) {
            Role::RidesInPlace
        } else {
            Role::RidesOnReplacement
        };
        Weighed { difference, role }
    };
    // Collecting would keep the spare room of `differences`, for each of a plan's verdicts.
    let mut weighed = Vec::with_capacity(differences.len());
    weighed.extend(differences.into_iter().map(weigh));
    weighed
}

fn is_applied_in_place(resource: &Resource, knowledge: Knowledge, rider: &Difference) -> bool {
    rider.rule != Some(&NO_LONGER_SET)
        && knowledge.updates_in_place(resource, &rider.path)
        && !resource.ignores(rider.path.attribute())
}

/// Terraform saw a difference at each forcing path, so one that shows none is undecidable.
pub fn invisible(resource: &Resource, differences: &[Difference]) -> Vec<Difference> {
    let forcing = differences.iter().filter(|difference| difference.forces);
    if forcing.clone().any(|cause| cause.kind() == Kind::Real) {
        return Vec::new();
    }
    let paths: HashSet<Vec<Str>> = forcing
        .map(|cause| cause.path.names().map(Str::from).collect())
        .collect();
    let around: HashSet<&[Str]> = paths.iter().flat_map(|path| prefixes(path)).collect();
    let is_visible = |forced: &[Str]| {
        around.contains(forced) || prefixes(forced).any(|prefix| paths.contains(prefix))
    };
    let unnamed = [vec![Str::from("replace_paths")]];
    let forced = if resource.forcing.is_empty() {
        &unnamed[..]
    } else {
        &resource.forcing
    };
    let not_visible = |forced: &Vec<Str>| Difference {
        path: Path::of(forced, &resource.after),
        forces: true,
        ..Site::root(resource, &ABSENT, &ABSENT).difference(Some(&NOT_VISIBLE))
    };
    forced
        .iter()
        .filter(|forced| !is_visible(forced))
        .map(not_visible)
        .collect()
}

/// One real cause makes it real; otherwise one undecidable cause makes it unknown.
pub fn worst(kinds: impl IntoIterator<Item = Kind>) -> Kind {
    kinds
        .into_iter()
        .max_by_key(|kind| weight(*kind))
        .unwrap_or(Kind::Spurious)
}

/// Orders verdicts by how surely the change is needed.
pub fn weight(kind: Kind) -> u8 {
    match kind {
        Kind::Spurious => 0,
        Kind::Unknown => 1,
        _ => 2,
    }
}
