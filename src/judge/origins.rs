//! Says where a change comes from, when the plan shows that nobody typed it.

use super::Verdict;
use super::causes::prefixes;
use crate::compare::general::KNOWN_AFTER_APPLY;
use crate::compare::{self, Difference, Site};
use crate::model::Kind;
use crate::model::path::Path;
use crate::model::path::Step;
use crate::model::value::{Str, Value};
use crate::plan::ResourceChange;
use crate::plan::references::{Trail, trace};
use crate::prose::distinct;
use crate::resource::Resource;
use crate::rules::ResourceType;
use foldhash::HashSet;

/// Where a change comes from.
pub enum Origin<'a> {
    /// These values changed outside Terraform.
    Drift(Vec<Path>),
    /// The value is a data source's answer.
    DataSource { path: Path, source: String },
    /// The value waits for a data source that is not read until apply.
    Deferred { path: Path, deferral: Deferral<'a> },
    /// The value is built in a module that has such a data source.
    DeferredNearby { path: Path, deferral: Deferral<'a> },
    /// The value waits for these changes.
    Pending {
        path: Path,
        sources: Vec<&'a ResourceChange<'a>>,
    },
    /// The old value was the ARN of a resource that is replaced.
    WasArnOf { path: Path, replaced: &'a str },
}

/// A data source that is not read until apply.
pub struct Deferral<'a> {
    pub read: &'a str,
    pub waiting: Option<Waiting<'a>>,
}

/// The module call whose `depends_on` defers the data sources inside it.
#[derive(Clone, Copy)]
pub struct Waiting<'a> {
    pub module: &'a str,
    pub depends_on: &'a [Str],
}

/// A cause that is not known until apply, and what it refers to.
pub struct OpenValue {
    pub path: Path,
    pub before: Option<Str>,
    pub trail: Trail,
}

impl OpenValue {
    pub fn all(resource: &Resource, verdict: &Verdict) -> Vec<Self> {
        let open = verdict
            .causes()
            .filter(|cause| cause.rule == Some(&KNOWN_AFTER_APPLY));
        open.map(|cause| Self {
            path: cause.path.clone(),
            before: cause.before.as_str().map(Str::from),
            trail: trail(resource, cause),
        })
        .collect()
    }
}

pub fn trail(resource: &Resource, cause: &Difference) -> Trail {
    let configuration = resource.context.plan.configuration.as_ref();
    configuration
        .map(|configuration| {
            trace(
                configuration,
                &resource.address,
                &cause.path.names().collect::<Vec<_>>(),
            )
        })
        .unwrap_or_default()
}

pub fn of_real_causes<'a>(
    resource: &Resource,
    rules: &ResourceType,
    causes: &[&Difference],
) -> Vec<Origin<'a>> {
    let real: Vec<_> = causes
        .iter()
        .copied()
        .filter(|cause| cause.kind() == Kind::Real)
        .collect();
    let drifted = drifted(resource, rules, &real);
    if !drifted.is_empty() {
        return vec![Origin::Drift(
            drifted.iter().map(|cause| cause.path.clone()).collect(),
        )];
    }
    let whole_attributes = real
        .iter()
        .filter(|cause| cause.path.steps.len() == 1 && !cause.is_item);
    whole_attributes
        .filter_map(|cause| from_data_source(resource, cause))
        .collect()
}

fn from_data_source<'a>(resource: &Resource, cause: &Difference) -> Option<Origin<'a>> {
    let trail = trail(resource, cause);
    let [source] = trail.targets.as_slice() else {
        return None;
    };
    let is_only_input = source.is_data_source() && trail.dead_ends.is_empty() && !trail.meets_input;
    is_only_input.then(|| Origin::DataSource {
        path: cause.path.clone(),
        source: source.in_configuration.clone(),
    })
}

/// The causes that would not be there against the state as it was last applied.
fn drifted<'a>(
    resource: &Resource,
    rules: &ResourceType,
    causes: &[&'a Difference],
) -> Vec<&'a Difference> {
    let attributes = distinct(causes.iter().map(|cause| cause.path.attribute()));
    let moved = |name: &str| {
        Some((
            Str::from(name),
            resource
                .last_applied(name)
                .filter(|applied| applied != resource.before.get(name))?,
        ))
    };
    let applied = Value::object(attributes.into_iter().filter_map(moved).collect());
    let planned = Value::object(
        applied
            .entries()
            .iter()
            .map(|(name, _)| (name.clone(), resource.after.get(name).clone()))
            .collect(),
    );
    let typed = compare::differences(
        &Site::root(resource, &applied, &planned),
        &rules.shape,
        false,
    );
    let typed: HashSet<&[Step]> = typed
        .iter()
        .filter(|difference| difference.kind() != Kind::Spurious)
        .map(stable_steps)
        .collect();
    let around_typed: HashSet<&[Step]> = typed.iter().copied().flat_map(prefixes).collect();
    let is_typed = |steps: &[Step]| {
        around_typed.contains(steps) || prefixes(steps).any(|prefix| typed.contains(prefix))
    };
    causes
        .iter()
        .copied()
        .filter(|cause| {
            !applied.get(cause.path.attribute()).is_absent() && !is_typed(stable_steps(cause))
        })
        .collect()
}

/// An index need not name the same member in two comparisons.
fn stable_steps(difference: &Difference) -> &[Step] {
    difference
        .path
        .steps
        .split(|step| matches!(step, Step::Index(_)))
        .next()
        .unwrap_or_default()
}
