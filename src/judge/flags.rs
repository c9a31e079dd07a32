//! Raises one resource's flags, less the perpetual ones that will not recur.

use crate::compare::{Difference, Flag};
use crate::model::{Action, Kind, Rule};
use crate::resource::Resource;
use crate::rules::Knowledge;
use foldhash::HashSet;

pub fn raise(resource: &Resource, knowledge: Knowledge, differences: &[Difference]) -> Vec<Flag> {
    let mut flags = knowledge.flags(resource);
    if flags.iter().any(|flag| flag.kind == Kind::Perpetual) {
        let ignored = ignored(resource, knowledge, differences);
        let recurs = |flag: &Flag| {
            let attribute = flag.at.path.attribute();
            resource.action.creates()
                && !resource.ignores(attribute)
                && !ignored.contains(&(attribute, flag.rule))
        };
        flags.retain(|flag| flag.kind != Kind::Perpetual || recurs(flag));
    }
    flags
}

/// What every later plan will do about the perpetual ones among `flags`.
pub fn recurrence(resource: &Resource, knowledge: Knowledge, flags: &[Flag]) -> Action {
    let mut perpetual = flags.iter().filter(|flag| flag.kind == Kind::Perpetual);
    if perpetual.all(|flag| knowledge.updates_in_place(resource, &flag.at.path)) {
        Action::Update
    } else {
        Action::Replace
    }
}

/// A difference that would force the replacement and does not is under `ignore_changes`, source or no source.
fn ignored<'a>(
    resource: &Resource,
    knowledge: Knowledge,
    differences: &'a [Difference],
) -> HashSet<(&'a str, &'static Rule)> {
    let is_ignored = |difference: &&Difference| {
        resource.action == Action::Replace
            && !resource.forcing.is_empty()
            && !difference.forces
            && !knowledge.updates_in_place(resource, &difference.path)
    };
    let ignored = differences.iter().filter(is_ignored);
    ignored
        .filter_map(|ignored| Some((ignored.path.attribute(), ignored.rule?)))
        .collect()
}
