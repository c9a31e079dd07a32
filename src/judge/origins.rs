//! Says where a change comes from, when the plan shows that nobody typed it.

use super::ChangeId;
use super::chains::Lineage;
use super::draft::Draft;
use super::open::{OpenValue, trail};
use crate::compare::{Difference, Site};
use crate::model::address::Address;
use crate::model::path::{Path, Step, prefixes};
use crate::model::value::{Str, Value};
use crate::model::{Action, Kind};
use crate::plan::ResourceChange;
use crate::resource::{Context, Resource};
use crate::rules::Knowledge;
use foldhash::HashSet;
use itertools::Itertools;

const MOST_ORIGINS: usize = 3;

/// Where a change comes from.
pub enum Origin<'a> {
    /// These values changed outside Terraform.
    Drift(Vec<Path>),
    /// The value is a data source's answer.
    DataSource { path: Path, source: String },
    /// The value waits for a data source that is not read until apply.
    Deferred { path: Path, deferral: Deferral<'a> },
    /// The value waits for these changes.
    Pending {
        path: Path,
        sources: Vec<&'a ResourceChange<'a>>,
        /// If there is just one: the old object that it takes the place of.
        leader: Option<ChangeId>,
    },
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

/// Says what each unknown cause waits for, unless the verdict already follows from that.
pub fn of_open_values<'a>(context: &'a Context<'a>, drafts: &mut [Draft<'a>], lineage: &Lineage) {
    for draft in drafts {
        let open = draft.open_values().iter().take(MOST_ORIGINS);
        let origins = open
            .filter_map(|value| of_open_value(context, value, lineage))
            .collect_vec();
        if let Some(verdict) = draft
            .verdict_mut()
            .filter(|verdict| verdict.follows.is_none())
        {
            verdict.origins.extend(origins);
        }
    }
}

fn of_open_value<'a>(
    context: &'a Context<'a>,
    value: &OpenValue<'a>,
    lineage: &Lineage,
) -> Option<Origin<'a>> {
    let sources = value
        .feed
        .feeders
        .iter()
        .map(|feeder| feeder.change)
        .collect_vec();
    let path = value.path.clone();
    let are_all_reads = sources
        .iter()
        .all(|source| source.action() == Some(Action::Read));
    Some(match *sources.first()? {
        read if are_all_reads => Origin::Deferred {
            path,
            deferral: deferral(context, read),
        },
        _ => Origin::Pending {
            leader: sources
                .iter()
                .exactly_one()
                .ok()
                .and_then(|only| lineage.predecessor(only)),
            path,
            sources,
        },
    })
}

fn deferral<'a>(context: &'a Context<'a>, read: &'a ResourceChange) -> Deferral<'a> {
    let address = Address::parse(&read.address);
    let configuration = context.plan.configuration.as_ref();
    let calls =
        configuration.map_or_default(|configuration| configuration.calls(&address.module_names()));
    let waits_for_others = read.action_reason != Some("read_because_config_unknown");
    let at = calls
        .iter()
        .position(|call| !call.depends_on.is_empty())
        .filter(|_| waits_for_others);
    let waiting = at.map(|at| Waiting {
        module: address.module_at(at + 1),
        depends_on: &calls[at].depends_on,
    });
    Deferral {
        read: &read.address,
        waiting,
    }
}

pub fn of_real_causes<'a>(
    resource: &Resource,
    knowledge: Knowledge,
    causes: &[&Difference],
) -> Vec<Origin<'a>> {
    let real: Vec<_> = causes
        .iter()
        .copied()
        .filter(|cause| cause.kind() == Kind::Real)
        .collect();
    let drifted = drifted(resource, knowledge, &real);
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
    let trail = trail(resource, &cause.path);
    let [source] = trail.targets.as_slice() else {
        return None;
    };
    let is_only_input = source.is_data_source() && !trail.has_dead_end && !trail.meets_input;
    is_only_input.then(|| Origin::DataSource {
        path: cause.path.clone(),
        source: source.in_configuration.clone(),
    })
}

/// The causes that would not be there against the state as it was last applied.
fn drifted<'a>(
    resource: &Resource,
    knowledge: Knowledge,
    causes: &[&'a Difference],
) -> Vec<&'a Difference> {
    let attributes = causes.iter().map(|cause| cause.path.attribute()).unique();
    let moved = |name: &str| {
        Some((
            Str::from(name),
            resource
                .last_applied(name)
                .filter(|applied| applied != resource.before.get(name))?,
        ))
    };
    let applied = Value::object(attributes.filter_map(moved).collect());
    if applied.is_empty() {
        return Vec::new();
    }
    let planned = Value::object(
        applied
            .entries()
            .iter()
            .map(|(name, _)| (name.clone(), resource.after.get(name).clone()))
            .collect(),
    );
    let typed = knowledge.differences_at(&Site::root(resource, &applied, &planned));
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
