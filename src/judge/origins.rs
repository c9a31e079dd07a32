//! Says where a change comes from, when the plan shows that nobody typed it.

use super::finding::Finding;
use crate::compare::{self, Difference, Site};
use crate::model::Kind;
use crate::model::path::Step;
use crate::model::value::{Str, Value};
use crate::plan::references::{Target, Trail, trace};
use crate::prose::{code, distinct, first_few};
use crate::resource::Resource;
use crate::rules::ResourceType;
use foldhash::HashSet;

/// A cause that is not known until apply, and what it refers to.
pub struct OpenValue {
    pub place: String,
    /// For matching only, as it may be a secret.
    pub before: Option<Str>,
    pub trail: Trail,
}

impl OpenValue {
    pub fn new(resource: &Resource, cause: &Difference) -> Self {
        Self {
            place: place(resource, cause),
            before: cause.before.as_str().map(Str::from),
            trail: trail(resource, cause),
        }
    }
}

fn place(resource: &Resource, cause: &Difference) -> String {
    code(resource.secrets().path(&cause.path.steps))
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

pub fn explain(
    finding: &mut Finding,
    resource: &Resource,
    rules: &ResourceType,
    causes: &[&Difference],
) {
    let real: Vec<_> = causes
        .iter()
        .copied()
        .filter(|cause| cause.kind() == Kind::Real)
        .collect();
    let drifted = drifted(resource, rules, &real);
    if !drifted.is_empty() {
        let places = first_few(
            distinct(drifted.iter().map(|cause| place(resource, cause))),
            3,
        );
        finding.note("origin", format!("Not your edit: {places} changed outside Terraform, as `resource_drift` shows. Applying puts the configuration's value back."));
        return;
    }
    for cause in real
        .iter()
        .filter(|cause| cause.path.steps.len() == 1 && !cause.is_item)
    {
        let trail = trail(resource, cause);
        if let [source] = trail.targets.as_slice()
            && Target::is_data_source(source)
            && trail.dead_ends.is_empty()
            && !trail.meets_input
        {
            let (place, source) = (place(resource, cause), code(&source.in_configuration));
            finding.note("origin", format!("Probably not your edit: {place} comes from {source}, whose answer can change at any time. To stay as it is, pin the old value."));
        }
    }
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

fn prefixes(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    (1..=steps.len()).map(|length| &steps[..length])
}
