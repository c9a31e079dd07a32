//! How like one destroyed object is to one created object.

use super::causes::{self, Scope};
use super::homes::Home;
use super::open::{OpenValue, trail, written};
use super::possible::block_of;
use super::{ChangeId, Court, Verdict, reasons, verdict};
use crate::compare::Difference;
use crate::compare::general::{COMPUTED, KNOWN_AFTER_APPLY, NO_LONGER_SET};
use crate::model::Kind;
use crate::model::path::Step;
use crate::model::value::Value;
use crate::plan::ResourceChange;
use crate::plan::configuration::Block;
use crate::resource::Resource;
use crate::rules::Knowledge;
use crate::secrets::Known;
use crate::source::written::{Why, Written};
use foldhash::fast::FixedState;
use std::hash::BuildHasher;

/// A hash of one setting: a type, a field's name and its value. Marks only choose what to compare.
pub type Mark = u64;

/// Enough of an object to find those that are worth comparing with it.
pub struct Traits {
    pub name: Option<Mark>,
    pub block: Option<Mark>,
    /// Sorted.
    pub marks: Vec<Mark>,
}

pub fn mark(type_name: &str, field: &str, value: &str) -> Mark {
    FixedState::default().hash_one((type_name, field, value))
}

impl Traits {
    pub fn of(change: &ResourceChange, knowledge: Knowledge, values: &Value) -> Self {
        let type_name = change.type_name.as_str();
        let mut marks = Vec::new();
        // What the provider gives to every object tells none from another.
        for (field, value) in values
            .entries()
            .iter()
            .filter(|entry| entry.0 != "region" && entry.0 != "tags_all")
        {
            collect_marks(type_name, field, value, &mut marks);
        }
        marks.sort_unstable();
        marks.dedup();
        Self {
            name: knowledge
                .name(values)
                .as_str()
                .map(|name| mark(type_name, "", name)),
            block: block_of(change),
            marks,
        }
    }
}

fn collect_marks(type_name: &str, field: &str, value: &Value, marks: &mut Vec<Mark>) {
    let text = value
        .scalar()
        .or(value.is_true().then_some("true"))
        .filter(|_| !value.is_zero());
    marks.extend(text.map(|text| mark(type_name, field, text)));
    for item in value.items() {
        collect_marks(type_name, field, item, marks);
    }
    for (key, inner) in value.entries() {
        collect_marks(type_name, key, inner, marks);
    }
}

/// The verdict on an old object, were `new` its twin.
pub struct Likeness<'a> {
    pub new: ChangeId,
    pub new_address: &'a str,
    pub verdict: Verdict<'a>,
    pub open: Vec<OpenValue<'a>>,
    pub secrets: Known,
    /// Both have a name, and it is the same.
    pub is_namesake: bool,
    /// A `moved` block would keep the old object, as what differs can be updated.
    pub could_be_kept: bool,
}

impl<'a> Likeness<'a> {
    /// `None` where the new object is in another region or account, or differs and does not even have the same name.
    pub fn of(
        court: &Court<'a>,
        old: &ResourceChange,
        new: &'a ResourceChange<'a>,
        id: ChangeId,
    ) -> Option<Self> {
        let knowledge = Knowledge::of(&new.type_name);
        let pair = Resource::between(court.context, old, new).ok()?;
        let (old_name, new_name) = (knowledge.name(&pair.before), knowledge.name(&pair.after));
        let is_namesake = !old_name.is_absent() && old_name == new_name;
        let is_provisioned = || pair.configured_block().is_some_and(Block::has_provisioners);
        let reason = match court.homes.compare(old, &pair) {
            Home::Same if !is_namesake && is_provisioned() => &reasons::PROVISIONED,
            Home::Same => &reasons::RENAMED,
            Home::Unclear => &reasons::OTHER_PROVIDER,
            Home::Elsewhere => return None,
        };
        let mut differences = knowledge.differences_with_noise(&pair);
        if !is_namesake && differences.iter().any(|it| it.kind() == Kind::Real) {
            return None;
        }
        for difference in &mut differences {
            if is_written_unknown(court, &pair, knowledge, difference) {
                difference.rule = Some(&KNOWN_AFTER_APPLY);
            }
        }
        differences.retain(|difference| difference.kind() != Kind::Spurious);
        let mut real = differences
            .iter()
            .filter(|difference| difference.kind() == Kind::Real);
        let could_be_kept =
            real.all(|difference| knowledge.updates_in_place(&pair, &difference.path));
        let differences = causes::weigh(&pair, knowledge, differences, Scope::All);
        let verdict = verdict::from_causes(&pair, knowledge, differences, Some(reason));
        Some(Self {
            new: id,
            new_address: &new.address,
            open: OpenValue::all(court, &pair, &verdict),
            secrets: Known::of([&*pair.before, &*pair.after]),
            is_namesake,
            verdict,
            could_be_kept,
        })
    }
}

/// A twin has no `replace_paths` to tell whether an unknown is left to the provider, or comes from an expression.
fn is_written_unknown(
    court: &Court,
    pair: &Resource,
    knowledge: Knowledge,
    difference: &Difference,
) -> bool {
    let seems_left_out = [Some(&COMPUTED), Some(&NO_LONGER_SET)].contains(&difference.rule);
    if !seems_left_out || !pair.after.get(difference.path.attribute()).holds_unknown() {
        return false;
    }
    let waits = |value: &Written| {
        matches!(
            value.why(),
            Some(Why::Reference(_) | Why::ComputedFrom(_) | Why::Impure(_))
        )
    };
    if written(pair, &difference.path).is_some_and(|value| value.is_unknown() && waits(&value)) {
        return true;
    }
    let trail = trail(pair, &difference.path);
    if !trail.is_written {
        // A plan leaves `dynamic` blocks out of its configuration. With rules, a chosen old value is not noise anyway.
        let is_unseen = match &pair.context.plan.configuration {
            Some(_) => difference.path.steps.len() > 1 && !trail.is_in_static_block,
            None => {
                !matches!(difference.path.steps.last(), Some(Step::Field(name)) if name == "id" || name == "arn")
            }
        };
        return is_unseen && !knowledge.is_full();
    }
    let feed = court.pending.feed(&trail);
    let may_be_null = knowledge.is_full() || trail.meets_null;
    let is_null =
        feed.is_complete && feed.feeders.is_empty() && !trail.meets_bare_call && may_be_null;
    !is_null
}
