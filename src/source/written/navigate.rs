//! Follows the path of a difference through what is written.

use super::{Data, Entry, Language, List, Written, json};
use crate::model::path::Step;
use itertools::Itertools;

/// What one step of a path leads to.
#[derive(Clone)]
pub struct Found {
    /// The list, object or block that the step was taken in, past any single block and inside any document.
    pub parent: Written,
    /// Its place among the parent's items or entries.
    pub index: usize,
    pub value: Written,
}

impl Found {
    /// Its name as written, and where. `None` in a list.
    pub fn entry(&self) -> Option<&Entry> {
        self.parent.as_object().ok()?.members.get(self.index)
    }
}

impl Written {
    /// The list or object that a string holds as JSON, even if the string has holes.
    pub fn document(&self) -> Option<Self> {
        let root = match &self.partial_text()?.encodes {
            Some(value) => (**value).clone().marked_like(self),
            None => json::decode(self, Language::Json).ok()?,
        };
        matches!(root.data, Data::List(_) | Data::Object(_)).then_some(root)
    }

    /// The value of which this string is the `jsonencode`.
    pub fn encoded(&self) -> Option<&Self> {
        self.partial_text()?.encodes.as_deref()
    }

    /// One result for each step, for as long as the steps lead to something that is written.
    pub fn follow(&self, steps: &[Step]) -> Vec<Found> {
        let mut here = self.clone();
        let next = |step| here.step(step).inspect(|found| here = found.value.clone());
        steps.iter().map_while(next).collect()
    }

    /// The value that `step` would be taken in: the document in a string, or the only block of a list.
    pub fn opened_for(&self, step: &Step) -> Self {
        let opened = self.document().unwrap_or_else(|| self.clone());
        match opened.as_list().map(|list| &list.members[..]) {
            Ok([only]) if step.name().is_some() => only.clone().marked_like(&opened),
            _ => opened,
        }
    }

    pub fn step(&self, step: &Step) -> Option<Found> {
        let parent = self.opened_for(step);
        let (index, value) = match (&parent.data, step) {
            (Data::List(list), Step::Index(at)) => (*at, list.members.get(*at)?),
            (Data::List(list), Step::Member { text, .. }) => {
                let at = member_named(list, text)?;
                (at, &list.members[at])
            }
            (Data::Object(object), Step::Field(name) | Step::Key { text: name, .. }) => {
                let entries = &object.members;
                let in_any_case = |entry: &Entry| {
                    matches!(step, Step::Field(_)) && entry.name.eq_ignore_ascii_case(name)
                };
                let exact = entries.binary_search_by(|entry| entry.name.cmp(name)).ok();
                let at = exact.or_else(|| entries.iter().position(in_any_case))?;
                (at, &entries[at].value)
            }
            _ => return None,
        };
        let value = value.clone().marked_like(&parent);
        Some(Found {
            parent,
            index,
            value,
        })
    }
}

/// A path does not say which field names a member. It is `name`, or else one whose values all differ.
fn member_named(list: &List, name: &str) -> Option<usize> {
    let matches = list.members.iter().enumerate().flat_map(|(at, member)| {
        let entries = member.as_object().map_or(&[][..], |object| &object.members);
        entries
            .iter()
            .filter(|entry| entry.value.string().is_ok_and(|text| text == name))
            .map(move |entry| (at, entry.name.as_str()))
    });
    let tells_apart = |field: &str| {
        let values = list.members.iter().filter_map(|it| it.get(field).ok());
        values.map(|value| value.digest()).all_unique()
    };
    let best = matches
        .unique_by(|found| found.1)
        .min_by_key(|(_, field)| (!field.eq_ignore_ascii_case("name"), !tells_apart(field)));
    Some(best?.0)
}
