//! Instances that come back at another index. Terraform refuses to move those, so they need keys of their own.

use super::assessment::{Assessment, ChangeId, Rekeying, Shift};
use crate::model::address::parts;
use crate::model::value::{Str, Value};
use crate::model::{Action, Kind};
use crate::plan::ResourceChange;
use crate::resource::{Context, Resource};
use crate::rules::Knowledge;
use foldhash::HashMap;
use itertools::Itertools;

/// The instances of one block, within a resource or module call whose keys have shifted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Row<'a> {
    /// Such as `module.lake`.
    collection: &'a str,
    /// What follows the key, such as `.aws_emr_cluster.this`.
    rest: &'a str,
}

/// Names each destroyed instance of a shifted row by what it is, and gives the first of each collection the way out.
pub fn name<'a>(context: &'a Context<'a>, assessments: &mut [Assessment<'a>]) {
    let mut shifted = (0..assessments.len())
        .filter_map(|id| Some((id, shifted_row(assessments, id)?)))
        .collect_vec();
    if shifted.is_empty() {
        return;
    }
    let verdict = |id: ChangeId| assessments[id].verdict.as_ref();
    shifted.sort_by_key(|(id, _)| {
        verdict(*id).map(|verdict| (verdict.follows.is_some(), verdict.kind != Kind::Spurious))
    });
    let mut shown_by = HashMap::<&str, ChangeId>::default();
    let mut members = HashMap::<Row, Vec<(&str, &ResourceChange)>>::default();
    for (id, row) in &shifted {
        shown_by.entry(row.collection).or_insert(*id);
        members.entry(*row).or_default();
    }
    for change in context
        .plan
        .changes()
        .filter(|change| change.action() != Some(Action::Create) && change.deposed.is_none())
    {
        for (row, key) in rows(&change.address) {
            members
                .entry(row)
                .and_modify(|members| members.push((key, change)));
        }
    }

    let ids: HashMap<&str, ChangeId> = assessments
        .iter()
        .enumerate()
        .map(|(id, it)| (&*it.change.address, id))
        .collect();
    for row in shifted.iter().map(|(_, row)| *row).unique() {
        let (labels, shown_by) = (labels(context, &members[&row]), shown_by[row.collection]);
        let mut rekeying = Rekeying {
            collection: row.collection,
            kept: Vec::new(),
        };
        for ((key, change), label) in members[&row].iter().zip(labels) {
            let verdict = ids
                .get(&*change.address)
                .and_then(|id| assessments[*id].verdict.as_mut());
            let verdict = verdict.filter(|verdict| {
                change.deletes() && (verdict.twin.is_some() || verdict.kind != Kind::Spurious)
            });
            let really_goes = verdict.as_ref().is_some_and(|verdict| {
                verdict.twin.is_none() && is_gone(change, verdict.kind, &label, context)
            });
            rekeying
                .kept
                .extend((!really_goes).then(|| (*key, label.clone())));
            if let Some(verdict) = verdict.filter(|verdict| really_goes || verdict.twin.is_some()) {
                verdict.kind = if really_goes {
                    Kind::Real
                } else {
                    verdict.kind
                };
                verdict.shift = Some(Shift {
                    label,
                    shown_by,
                    rekeying: None,
                });
            }
        }
        let first = &mut assessments[shown_by];
        if rows(&first.change.address).any(|(own, _)| own == row)
            && let Some(shift) = first
                .verdict
                .as_mut()
                .and_then(|verdict| verdict.shift.as_mut())
        {
            shift.rekeying = Some(rekeying);
        }
    }
}

/// An instance that is replaced under its old name is edited, and not removed.
fn is_gone(change: &ResourceChange, kind: Kind, label: &Value, context: &Context) -> bool {
    let keeps_label = || {
        let resource = Resource::new(context, change, Action::Replace);
        resource.is_ok_and(|resource| resource.after.children().any(|value| value == label))
    };
    kind != Kind::Unknown && (change.action() == Some(Action::Delete) || !keeps_label())
}

fn shifted_row<'a>(assessments: &[Assessment<'a>], id: ChangeId) -> Option<Row<'a>> {
    let old = &assessments[id];
    let twin = old.verdict.as_ref()?.twin.as_ref()?;
    let is_rename = (old.action, assessments[twin.new].action) == (Action::Delete, Action::Create);
    let mut levels = rows(&old.change.address).zip(rows(twin.address));
    levels
        .find(|((_, old_key), (_, new_key))| old_key != new_key)
        .map(|((row, _), _)| row)
        .filter(|_| !is_rename)
}

/// Each way in which an address is one instance among others, with its key there.
fn rows(address: &str) -> impl Iterator<Item = (Row<'_>, &str)> {
    let keyed = address
        .contains('[')
        .then(|| parts(address))
        .into_iter()
        .flatten()
        .filter(|part| !part.key.is_empty());
    keyed.map(|part| {
        (
            Row {
                collection: &address[..part.end - part.key.len()],
                rest: &address[part.end..],
            },
            part.key,
        )
    })
}

/// What tells the members apart: their names, or else a `Name` tag, what forces their replacement, or their ids.
fn labels(context: &Context, members: &[(&str, &ResourceChange)]) -> Vec<Value> {
    let forcing = members.iter().flat_map(|(_, change)| {
        change
            .forcing_paths()
            .into_iter()
            .filter_map(|path| path.into_iter().next())
    });
    let forcing: Vec<Str> = forcing.unique().take(3).collect();
    let candidates = crate::parallel::map(members, super::ENOUGH_FOR_THREADS, |(_, change)| {
        let Ok(resource) = Resource::new(context, change, Action::Delete) else {
            return Vec::new();
        };
        let old = &*resource.before;
        let names = [
            Knowledge::of(&change.type_name).name(old),
            old.get("tags").get("Name"),
        ];
        names
            .into_iter()
            .chain(forcing.iter().map(|attribute| old.get(attribute)))
            .chain([old.get("id")])
            .cloned()
            .collect_vec()
    });
    let column = |at: usize| {
        candidates.iter().map(move |values| {
            values
                .get(at)
                .filter(|value| !value.secret && value.scalar().is_some())
        })
    };
    let tells_apart = |at: &usize| {
        column(*at).all(|value| value.is_some())
            && column(*at).flatten().map(Value::scalar).all_unique()
    };
    match (0..forcing.len() + 3).find(tells_apart) {
        Some(at) => column(at).flatten().cloned().collect(),
        None => members
            .iter()
            .map(|(key, _)| key.trim_matches(['[', ']', '"']).into())
            .collect(),
    }
}
