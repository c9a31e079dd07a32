//! Rules out, by addresses and actions alone, the changes that can have no twin.

use super::likeness::{Mark, mark};
use super::reasons;
use crate::model::Action;
use crate::model::address::in_configuration;
use crate::plan::{Plan, ResourceChange};
use foldhash::{HashMap, HashSet};

/// The changes that could be one half of a pair of twins.
pub struct Possible<'a> {
    /// Types that have both a deletion and a creation.
    renamed_types: HashSet<&'a str>,
    /// Blocks with a replaced instance, and another that is destroyed or created.
    shifted_blocks: HashSet<Mark>,
}

impl<'a> Possible<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let mut by_action = HashMap::<Action, Vec<&ResourceChange>>::default();
        for change in plan.changes().filter(|change| is_free(change)) {
            if let Some(action @ (Action::Create | Action::Delete | Action::Replace)) =
                change.action()
            {
                by_action.entry(action).or_default().push(change);
            }
        }
        let with = |action| by_action.get(&action).into_iter().flatten().copied();
        let types_with = |action| {
            with(action)
                .map(|change| change.type_name.as_str())
                .collect::<HashSet<_>>()
        };
        let mut replaced = HashMap::<Mark, usize>::default();
        for block in with(Action::Replace).filter_map(block_of) {
            *replaced.entry(block).or_default() += 1;
        }
        let replaced_types = types_with(Action::Replace);
        let others = with(Action::Create).chain(with(Action::Delete));
        for block in others
            .filter(|other| replaced_types.contains(other.type_name.as_str()))
            .filter_map(block_of)
        {
            replaced.entry(block).and_modify(|count| *count += 1);
        }
        Self {
            renamed_types: &types_with(Action::Delete) & &types_with(Action::Create),
            shifted_blocks: replaced
                .into_iter()
                .filter(|(_, count)| *count > 1)
                .map(|(block, _)| block)
                .collect(),
        }
    }

    pub fn may_have(&self, change: &ResourceChange) -> bool {
        let may_shift = || {
            !self.shifted_blocks.is_empty()
                && block_of(change).is_some_and(|block| self.shifted_blocks.contains(&block))
        };
        match change.action() {
            _ if !is_free(change) => false,
            Some(Action::Create | Action::Delete) => {
                self.renamed_types.contains(change.type_name.as_str()) || may_shift()
            }
            Some(Action::Replace) => may_shift(),
            _ => false,
        }
    }
}

/// What is tainted, requested, triggered or deposed is destroyed at any address, and what is forgotten is not at all.
fn is_free(change: &ResourceChange) -> bool {
    match change.action() {
        Some(Action::Replace) => change.deletes() && reasons::of_replacement(change).is_none(),
        _ => change.is_managed() && change.deposed.is_none(),
    }
}

/// The block of an instance that has a key, its own or a module's.
pub fn block_of(change: &ResourceChange) -> Option<Mark> {
    change
        .address
        .contains('[')
        .then(|| mark("", "", &in_configuration(&change.address)))
}
