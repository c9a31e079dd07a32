//! The changes that leave something unknown, and which of them a reference leads to.

use crate::model::Action;
use crate::model::address::in_configuration;
use crate::model::value::Value;
use crate::plan::references::{Target, Trail};
use crate::plan::{Raw, ResourceChange};
use foldhash::{HashMap, HashMapExt};
use std::borrow::Cow;

/// A reference to more instances than this is not followed, which keeps each value's cost flat.
const MOST_INSTANCES: usize = 64;

/// By their address in the configuration, and sorted.
pub struct Pending<'a> {
    by_block: ByBlock<'a>,
}

type ByBlock<'a> = HashMap<Cow<'a, str>, Vec<&'a ResourceChange<'a>>>;

/// A change that an unknown value may come from.
pub struct Feeder<'a> {
    pub change: &'a ResourceChange<'a>,
    /// The attribute that is referred to, where the plan names one.
    pub attribute: Option<String>,
    /// The reference can pick no other instance.
    pub is_only_instance: bool,
}

/// What feeds an unknown value, as far as the plan shows.
#[derive(Default)]
pub struct Feed<'a> {
    pub feeders: Vec<Feeder<'a>>,
    /// Nothing else can: no reference ends in a local, or covers too many instances.
    pub is_complete: bool,
    /// It refers to something that changes, even if only to its known attributes.
    pub meets_change: bool,
}

impl<'a> Pending<'a> {
    pub fn new(changes: &[&'a ResourceChange<'a>]) -> Self {
        // Only what is destroyed or updated can have an unknown cause.
        let has_causes = changes.iter().any(|change| {
            matches!(
                change.action(),
                Some(Action::Replace | Action::Delete | Action::Update)
            )
        });
        Self {
            by_block: if has_causes {
                by_block(changes)
            } else {
                HashMap::default()
            },
        }
    }

    pub fn feed(&self, trail: &Trail) -> Feed<'a> {
        let mut feed = Feed {
            is_complete: trail.is_written && !trail.has_dead_end,
            ..Feed::default()
        };
        for target in &trail.targets {
            let instances: Vec<_> = self.within(target).take(MOST_INSTANCES + 1).collect();
            feed.is_complete &= instances.len() <= MOST_INSTANCES;
            feed.meets_change |= !instances.is_empty();
            let feeding = instances
                .iter()
                .filter(|change| leaves_unknown(change, target));
            feed.feeders.extend(feeding.map(|change| Feeder {
                change,
                attribute: target.attribute.clone(),
                is_only_instance: instances.len() == 1,
            }));
        }
        feed
    }

    fn within(&self, target: &Target) -> impl Iterator<Item = &'a ResourceChange<'a>> {
        let changes = self
            .by_block
            .get(target.in_configuration.as_str())
            .map_or(&[][..], Vec::as_slice);
        let first = changes.partition_point(|change| *change.address < *target.prefix);
        changes[first..]
            .iter()
            .copied()
            .take_while(|change| change.address.starts_with(&target.prefix))
    }
}

fn by_block<'a>(changes: &[&'a ResourceChange<'a>]) -> ByBlock<'a> {
    let is_pending = |change: &&ResourceChange| {
        !matches!(
            change.action(),
            Some(Action::NoOp | Action::Delete | Action::Forget)
        ) && change.change.after_unknown.is_some_and(Raw::may_mark)
    };
    let blocks = crate::parallel::map(changes, super::ENOUGH_FOR_THREADS, |change| {
        is_pending(change).then(|| (*change, in_configuration(&change.address)))
    });
    let mut by_block = ByBlock::with_capacity(blocks.iter().flatten().count());
    for (change, block) in blocks.into_iter().flatten() {
        by_block
            .entry(block)
            .or_insert_with(|| Vec::with_capacity(1))
            .push(change);
    }
    for changes in by_block.values_mut() {
        changes.sort_by_key(|change| &change.address);
    }
    by_block
}

/// An attribute that stays known, such as a name, cannot explain an unknown.
fn leaves_unknown(change: &ResourceChange, target: &Target) -> bool {
    target.attribute.as_ref().is_none_or(|attribute| {
        let mask = Value::parse_member(change.change.after_unknown, attribute);
        mask.is_ok_and(|mask| mask.holds(&Value::is_true))
    })
}
