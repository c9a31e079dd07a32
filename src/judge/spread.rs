//! An unknown value that takes something from an object that really goes must really change.

use super::ChangeId;
use super::chains::Lineage;
use super::draft::Draft;
use super::open::OpenValue;
use super::pending::Feeder;
use crate::model::value::Value;
use crate::model::{Action, Kind};
use crate::rules::only_names;
use foldhash::HashMap;
use itertools::Itertools;

/// An id that more objects share names none of them, which keeps each value's cost flat.
const MOST_NAMESAKES: usize = 16;

/// Unlike `spurious`, `real` needs no proof that nothing else is edited, so it also crosses documents and locals.
pub fn real_verdicts(drafts: &mut [Draft], lineage: &Lineage) {
    let has_kind = |draft: &Draft, kinds: &[Kind]| {
        draft
            .verdict()
            .is_some_and(|verdict| kinds.contains(&verdict.kind))
    };
    let is_undecided =
        |draft: &Draft| has_kind(draft, &[Kind::Unknown]) && !draft.open_values().is_empty();
    if !drafts.iter().any(is_undecided) {
        return;
    }
    let mut destroyed = HashMap::<&str, Vec<ChangeId>>::default();
    for (id, draft) in drafts
        .iter()
        .enumerate()
        .filter(|(_, draft)| draft.assessment.action.destroys())
    {
        let old = &draft.assessment.old;
        for text in [&old.id, &old.arn].into_iter().flatten() {
            destroyed.entry(text).or_default().push(id);
        }
    }

    let mut waiting = HashMap::<ChangeId, Vec<ChangeId>>::default();
    let mut real: Vec<ChangeId> = (0..drafts.len())
        .filter(|id| has_kind(&drafts[*id], &[Kind::Real, Kind::Unjudged]))
        .collect();
    for (id, draft) in drafts
        .iter()
        .enumerate()
        .filter(|(_, draft)| is_undecided(draft))
    {
        let type_name = &draft.assessment.change.type_name;
        for value in draft.open_values() {
            let feeders = value
                .feed
                .feeders
                .iter()
                .filter(|feeder| feeder.is_only_instance && !echoes_its_input(feeder));
            let feeding = feeders.filter_map(|feeder| lineage.predecessor(feeder.change));
            let is_nameable = |id: &ChangeId| {
                only_names(
                    type_name,
                    &value.path,
                    value.arity,
                    &drafts[*id].assessment.change.type_name,
                )
            };
            // Some objects have the id of the one that they are attached to.
            let named = value.old.iter().filter_map(|old| {
                let namesakes = destroyed
                    .get(old.as_str())
                    .filter(|ids| ids.len() <= MOST_NAMESAKES)?;
                namesakes
                    .iter()
                    .copied()
                    .filter(is_nameable)
                    .exactly_one()
                    .ok()
            });
            // Where the plan shows all that feeds the value, an object that is not among them says nothing of it.
            let may_feed = |leader: &ChangeId| {
                let address = &drafts[*leader].assessment.change.address;
                !value.feed.is_complete
                    || value
                        .feed
                        .feeders
                        .iter()
                        .any(|feeder| feeder.change.address == *address)
            };
            for leader in feeding.chain(named.filter(may_feed)) {
                waiting.entry(leader).or_default().push(id);
            }
            if names_a_newcomer(type_name, value, lineage) {
                real.push(id);
            }
        }
    }

    while let Some(id) = real.pop() {
        if let Some(verdict) = drafts[id]
            .verdict_mut()
            .filter(|verdict| verdict.kind == Kind::Unknown)
        {
            verdict.kind = Kind::Real;
        }
        real.extend(waiting.remove(&id).unwrap_or_default());
    }
}

/// The `output` of a `terraform_data` is unknown in any replacement, and comes back as its `input`.
fn echoes_its_input(feeder: &Feeder) -> bool {
    let change = &feeder.change.change;
    let input = |values| Value::parse_member(values, "input").ok();
    feeder.change.type_name == "terraform_data"
        && feeder.attribute.as_deref() == Some("output")
        && input(change.before) == input(change.after)
}

/// The value can only be the id of an object that did not exist before.
fn names_a_newcomer(type_name: &str, value: &OpenValue, lineage: &Lineage) -> bool {
    let [feeder] = value.feed.feeders.as_slice() else {
        return false;
    };
    value.feed.is_complete
        && feeder.change.action() == Some(Action::Create)
        && lineage.predecessor(feeder.change).is_none()
        && only_names(
            type_name,
            &value.path,
            value.arity,
            &feeder.change.type_name,
        )
}
