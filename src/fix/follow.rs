//! Follows the paths of a remedy through what is written, to a [`Wish`].

use super::Left;
use super::names::Names;
use super::remedy::{Basis, Respelling};
use super::wish::{Becomes, Reader, Wish};
use crate::compare::{Difference, Edit};
use crate::model::path::Step;
use crate::model::value::{Data as Plain, Value};
use crate::source::written::{Data, Entry, Written};
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use std::cell::Cell;

/// A respelling on its way down.
struct Errand<'a> {
    step: Respelling<'a>,
    /// Some place had the planned value. Members with one name share a path, so there may be several to try.
    is_done: Cell<bool>,
}

/// `block` is the resource's, with the one attribute that all the steps are in.
pub fn wish(block: &Written, steps: &[Respelling]) -> Result<Wish, Left> {
    let errand = |step: &_| Errand {
        step: *step,
        is_done: false.into(),
    };
    let errands = steps.iter().map(errand).collect_vec();
    let mut wish = Wish::default();
    descend(&mut wish, block, &errands.iter().collect_vec(), 0)?;
    let is_done = errands.iter().all(|it| it.is_done.get());
    is_done.then_some(wish).ok_or(Left::Differs)
}

fn descend(
    wish: &mut Wish,
    value: &Written,
    errands: &[&Errand],
    depth: usize,
) -> Result<(), Left> {
    if errands.is_empty() {
        return Ok(());
    }
    let (value, _) = Reader::Terraform.open(value);
    // With a fixed seed, every run meets the same obstacle first.
    let mut by_step = std::collections::HashMap::<&Step, Vec<&Errand>, FixedState>::default();
    for errand in errands {
        let step = errand.step.difference.path.steps.get(depth);
        by_step
            .entry(step.ok_or(Left::Differs)?)
            .or_default()
            .push(errand);
    }
    let by_name = by_step.keys().all(|step| step.name().is_some());
    match &value.data {
        // A path does not name the only block of its kind.
        Data::List(list) if by_name && let [only] = &list.members[..] => {
            descend(wish.items.entry(0).or_default(), only, errands, depth)
        }
        Data::List(list) => {
            let names = Names::of(list);
            for (step, errands) in by_step {
                for at in names.find(step) {
                    let item = &list.members[at];
                    arrive(
                        wish.items.entry(at).or_default(),
                        Some(item),
                        &errands,
                        depth,
                    )?;
                }
            }
            Ok(())
        }
        Data::Object(object) => {
            for (step, errands) in by_step {
                let name = step.name().ok_or(Left::Differs)?;
                let is_it = |it: &&Entry| match step {
                    Step::Field(_) => it.name.eq_ignore_ascii_case(name),
                    _ => it.name == name,
                };
                for errand in errands.iter().filter(|it| it.ends_at(depth)) {
                    super::premises::in_object(&value, errand.step.difference)?;
                }
                let entry = object.members.iter().filter(is_it).at_most_one();
                let entry = entry.map_err(|_| Left::KeyTaken)?;
                let written = entry.map_or(name, |it| &it.name);
                let inner = wish.entries.entry(written.into()).or_default();
                arrive(inner, entry.map(|it| &it.value), &errands, depth)?;
                rename(inner, entry, name, &errands, depth);
                let is_taken = |new: &str| {
                    let mut others = object.members.iter().filter(|it| it.name != written);
                    others.any(|it| it.name.eq_ignore_ascii_case(new))
                };
                (!inner.name.as_deref().is_some_and(is_taken)).ok_or(Left::KeyTaken)?;
            }
            Ok(())
        }
        Data::Unknown(_) => Err(Left::computed(&value)),
        _ => Err(Left::Differs),
    }
}

impl Errand<'_> {
    fn ends_at(&self, depth: usize) -> bool {
        self.step.difference.path.steps.len() == depth + 1
    }
}

fn rename(wish: &mut Wish, entry: Option<&Entry>, field: &str, errands: &[&Errand], depth: usize) {
    let Some(entry) = entry else { return };
    // AWS has never seen this key, so its case was no difference yet.
    if wish.basis == Basis::Aws && wish.becomes.is_some() && entry.name != field {
        wish.name = Some(field.into());
    }
    for errand in errands.iter().filter(|it| it.ends_at(depth)) {
        if let Edit::Rename(name) = &errand.step.difference.edit
            && *name != entry.name
        {
            wish.name = Some(name.clone());
            wish.note(errand);
        }
    }
}

/// Does what ends at this member, and takes the rest further down.
fn arrive(
    wish: &mut Wish,
    value: Option<&Written>,
    errands: &[&Errand],
    depth: usize,
) -> Result<(), Left> {
    let (here, deeper): (Vec<_>, Vec<_>) = errands.iter().partition(|it| it.ends_at(depth));
    let (items, here): (Vec<_>, Vec<_>) = here
        .into_iter()
        .partition(|it: &&Errand| it.step.difference.is_item);
    for errand in here {
        wish.change(value, errand)?;
    }
    let Some(value) = value else { return Ok(()) };
    if !items.is_empty() {
        let list = value.as_list().map_err(|_| Left::computed(value))?;
        let places = list.members.iter().enumerate();
        let places: HashMap<_, _> = places
            .filter_map(|(at, it)| Some((it.string().ok()?, at)))
            .collect();
        for errand in items {
            let item = errand.step.difference.after.scalar().unwrap_or_default();
            let at = *places.get(item).ok_or(Left::Differs)?;
            let inner = wish.items.entry(at).or_default();
            inner.change(list.members.get(at), errand)?;
        }
    }
    descend(wish, value, &deeper, depth + 1)?;
    let gone = wish
        .items
        .values()
        .chain(wish.entries.values())
        .filter(|it| it.is_gone());
    let is_lacked = |it: &&Errand| {
        let path = &it.step.difference.path;
        depth >= path.outer && depth + it.step.lacked_around + 1 >= path.steps.len()
    };
    if !deeper.is_empty() && deeper.iter().all(is_lacked) && gone.count() == value.member_count() {
        wish.becomes = Some(Becomes::Gone);
        deeper.iter().for_each(|it| wish.note(it));
    }
    Ok(())
}

impl Wish {
    fn note(&mut self, errand: &Errand) {
        errand.is_done.set(true);
        if errand.step.basis == Basis::Applied {
            self.basis = Basis::Applied;
        }
    }

    fn change(&mut self, written: Option<&Written>, errand: &Errand) -> Result<(), Left> {
        let Difference {
            before,
            after,
            edit,
            path,
            ..
        } = errand.step.difference;
        let reader = match path.outer < path.steps.len() {
            true => Reader::Json,
            false => Reader::Terraform,
        };
        let list = written.map(|it| reader.open(it).0);
        let list = list.as_ref().and_then(|it| it.as_list().ok());
        if let Some(unknown) = written.filter(|it| it.is_unknown() && list.is_none())
            && !matches!(edit, Edit::Rename(_))
        {
            return Err(Left::computed(unknown));
        }
        let (mut becomes, mut order) = (None, None);
        match edit {
            Edit::Prose | Edit::ReadInto(_) | Edit::Rename(_) => return Ok(()),
            Edit::Blocks(blocks) => becomes = Some(Becomes::Blocks(blocks.clone())),
            Edit::Reorder => order = list.and_then(|it| Names::of(it).order(before.items())),
            _ if !is_planned(written, after) => return Ok(()),
            Edit::Restore | Edit::Write(_) => {
                let wanted = if let Edit::Write(it) = edit {
                    it
                } else {
                    before
                };
                let is_unwritten = match reader {
                    Reader::Json => wanted.is_absent(),
                    Reader::Terraform => wanted.is_zero() && written.is_some(),
                };
                let same_items = list.filter(|it| it.members.len() == wanted.items().len());
                order = same_items.and_then(|it| Names::of(it).order(wanted.items()));
                if is_unwritten {
                    becomes = Some(Becomes::Gone);
                } else if order.is_none() {
                    becomes = Some(Becomes::Value(wanted.clone()));
                }
            }
        }
        let alone = Self {
            becomes,
            order,
            ..Self::default()
        };
        if !alone.is_granted(written, written, reader) {
            self.merge(&alone);
            self.note(errand);
        }
        Ok(())
    }
}

/// Whether the plan's value can have come from this one. Providers leave out what is empty, and respell keys.
fn is_planned(written: Option<&Written>, planned: &Value) -> bool {
    let Some(written) = written.filter(|it| !it.is_null()) else {
        return planned.is_zero();
    };
    match (&written.data, &planned.data) {
        (Data::Object(object), Plain::Object(entries)) => {
            let find = |name| {
                object
                    .members
                    .iter()
                    .find(|it| it.name.eq_ignore_ascii_case(name))
            };
            entries
                .iter()
                .all(|(name, value)| is_planned(find(name).map(|it| &it.value), value))
                && (object.members.iter())
                    .all(|it| is_planned(Some(&it.value), planned.field(&it.name)))
        }
        (Data::List(list), Plain::List(items)) if list.members.len() == items.len() => {
            let texts: HashSet<_> = items.iter().filter_map(Value::scalar).collect();
            let is_in_set = |it: &Written| it.string().is_ok_and(|it| texts.contains(it.as_str()));
            (list.members.iter().zip(items)).all(|(a, b)| is_in_set(a) || is_planned(Some(a), b))
        }
        _ if planned.is_unset() => written.to_value().is_empty(),
        _ => Reader::Terraform.sees(written, planned),
    }
}
