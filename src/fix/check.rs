//! The proof that edits do no harm: the whole configuration is evaluated with them, and compared with what it was.

use super::edit::Edit;
use super::splice::{Finish, Splicer};
use super::unseen::Unseen;
use super::wish::{Reader, Wish};
use super::{Left, Patch};
use crate::model::address::Address;
use crate::source::written::{Data, Form, Span, Why, Written};
use crate::source::{Effect, Folders, Reading, Source};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use std::cell::RefCell;
use std::path::Path;

/// Singling out harmful edits may take this many evaluations or, in a small configuration, this many readings.
const FEWEST_EVALUATIONS: usize = 24;
const MOST_READINGS: usize = 40_000;

/// Patches that share edits, and so are made together or not at all.
pub type Group<'a> = Vec<&'a Patch>;
type Key<'a> = (&'a str, &'a str);

/// One plan's configuration, on which edits can be tried.
pub struct Trial<'s, 'a> {
    source: &'s Source<'a>,
    /// With the edits that were last tried.
    folders: RefCell<Folders>,
    splicer: &'s Splicer,
    before: Vec<Reading>,
    pub unseen: Unseen,
}

/// A reading that is not what it should be.
struct Fault {
    left: Left,
    /// Its place among the readings before the edits. `None` for one that is new.
    at: Option<usize>,
}

fn key(reading: &Reading) -> Key<'_> {
    (&reading.reader, &reading.attribute)
}

fn type_of(address: &str) -> &str {
    let resource = Address::parse(address).resource;
    resource.split_once('.').map_or(resource, |it| it.0)
}

impl<'s, 'a> Trial<'s, 'a> {
    pub fn new(source: &'s Source<'a>, folders: &Folders, splicer: &'s Splicer) -> Self {
        let before = source.edited(folders).readings();
        Self {
            unseen: Unseen::among(&before, source),
            source,
            folders: folders.with_edits([]).into(),
            splicer,
            before,
        }
    }

    /// Whether the files in `edited` do what the patches wish for this plan, and nothing else.
    pub fn passes(&self, edited: &Folders, own: &[&Patch]) -> bool {
        self.faults(edited, own).is_empty()
    }

    /// Why each group that cannot be made on top of `made` is left. Only the wishes that `is_own` are this plan's.
    pub fn sift(
        &self,
        made: &[&Patch],
        groups: &[Group],
        finish: Finish,
        is_own: impl Fn(&Patch) -> bool,
    ) -> Vec<(usize, Left)> {
        let (mut made, mut refused) = (made.to_vec(), Vec::new());
        let mut evaluations = 0..FEWEST_EVALUATIONS.max(MOST_READINGS / self.before.len().max(100));
        let mut pending = vec![(0..groups.len()).collect_vec()];
        while let Some(mut batch) = pending.pop() {
            if batch.is_empty() {
                continue;
            }
            if evaluations.next().is_none() {
                refused.extend(batch.iter().map(|at| (*at, Left::Unchecked)));
                continue;
            }
            let tried = batch
                .iter()
                .flat_map(|at| &groups[*at])
                .chain(&made)
                .copied()
                .collect_vec();
            self.folders
                .replace_with(|last| edited(last, self.splicer, &tried, finish));
            let own = tried.iter().copied().filter(|it| is_own(it)).collect_vec();
            let faults = self.faults(&self.folders.borrow(), &own);
            if faults.is_empty() {
                made = tried;
                continue;
            }
            let blamed = match batch[..] {
                [only] => HashMap::from_iter([(only, faults[0].left.clone())]),
                _ => self.blame(&faults, groups, &batch),
            };
            batch.retain(|at| !blamed.contains_key(at));
            if blamed.is_empty() {
                pending.push(batch.split_off(batch.len() / 2));
            }
            refused.extend(blamed);
            pending.push(batch);
        }
        refused
    }

    /// The most telling first.
    fn faults(&self, edited: &Folders, own: &[&Patch]) -> Vec<Fault> {
        let mut wishes = HashMap::<Key, Wish>::default();
        for patch in own {
            for (attribute, wish) in &patch.wish.entries {
                wishes
                    .entry((&patch.address, attribute))
                    .or_default()
                    .merge(wish);
            }
        }
        let mended: HashSet<Key> = wishes
            .keys()
            .map(|(address, attribute)| (type_of(address), *attribute))
            .collect();
        let after = self.source.edited(edited).readings();
        let mut new: HashMap<Key, &Reading> = after.iter().map(|it| (key(it), it)).collect();
        let pairs = self.before.iter().enumerate();
        let mut pairs = pairs
            .map(|(at, old)| (Some(at), Some(old), new.remove(&key(old))))
            .collect_vec();
        pairs.extend(
            after
                .iter()
                .filter(|it| new.contains_key(&key(it)))
                .map(|it| (None, None, Some(it))),
        );
        let fails = |it: Option<&Reading>| it.is_some_and(|it| it.value.why() == Some(&Why::Error));
        let fault = |(at, old, new)| {
            let reading: &Reading = Option::or(old, new)?;
            let [was, is] = [old, new].map(|it| it.map(|it| &it.value));
            let left = match wishes.remove(&(reading.reader.as_str(), reading.attribute.as_str())) {
                _ if fails(new) && !fails(old) => Left::Breaks(reading.reader.clone()),
                Some(wish) if wish.is_granted(was, is, Reader::Terraform) => return None,
                Some(_) => Left::NotAsWished,
                None if was.map(Written::digest) == is.map(Written::digest) => return None,
                None if reading.effect == Effect::PassesOn => return None,
                // A variant of the resource that is mended needs the same spelling.
                None if reading.effect == Effect::Dormant
                    && mended.contains(&(type_of(&reading.reader), &reading.attribute)) =>
                {
                    return None;
                }
                None if reading.effect == Effect::Unread => Left::NotAsWished,
                None => Left::Changes(reading.reader.clone()),
            };
            Some(Fault { left, at })
        };
        let mut faults = pairs.into_iter().filter_map(fault).collect_vec();
        // What was to be added, and is not there.
        faults.extend(wishes.values().map(|_| Fault {
            left: Left::NotAsWished,
            at: None,
        }));
        let is_unparsed = after
            .iter()
            .filter(|it| it.effect == Effect::Unread)
            .count()
            > self
                .before
                .iter()
                .filter(|it| it.effect == Effect::Unread)
                .count();
        if is_unparsed {
            return vec![Fault {
                left: Left::Layout,
                at: None,
            }];
        }
        let passes_on = |fault: &Fault| {
            fault
                .at
                .is_some_and(|at| self.before[at].effect == Effect::PassesOn)
        };
        faults.sort_by_key(|it| (matches!(it.left, Left::NotAsWished), !passes_on(it)));
        faults
    }

    /// The groups that can be seen to cause the faults, without trying each. It may find none.
    fn blame(&self, faults: &[Fault], groups: &[Group], batch: &[usize]) -> HashMap<usize, Left> {
        let patches = || {
            batch
                .iter()
                .flat_map(|at| groups[*at].iter().map(move |patch| (*at, *patch)))
        };
        let mut search = Search::new(
            patches().flat_map(|(at, patch)| patch.edits.iter().map(move |it| (it, at))),
        );
        let readings = faults
            .iter()
            .filter_map(|fault| Some((&self.before[fault.at?], &fault.left)));
        let (own, others): (Vec<_>, Vec<_>) =
            readings.partition(|it| matches!(it.1, Left::NotAsWished));
        for (reading, left) in others {
            search.visit(&reading.value, left);
        }
        if search.blamed.is_empty() && own.len() == faults.len() {
            let unmet: HashSet<Key> = own.iter().map(|it| key(it.0)).collect();
            let is_unmet = |patch: &Patch| {
                patch
                    .wish
                    .entries
                    .keys()
                    .any(|it| unmet.contains(&(&patch.address, it)))
            };
            return patches()
                .filter(|it| is_unmet(it.1))
                .map(|it| (it.0, Left::NotAsWished))
                .collect();
        }
        search.blamed
    }
}

/// The files with the patches' edits made, in memory.
pub fn edited(folders: &Folders, splicer: &Splicer, patches: &[&Patch], finish: Finish) -> Folders {
    let contents = splicer.contents(patches.iter().flat_map(|it| &it.edits), finish);
    folders.with_edits(
        contents
            .into_iter()
            .map(|(file, bytes)| (file.real_path.clone(), bytes)),
    )
}

/// Finds the edits that lie in what a value is written with. Each shared part is visited once.
struct Search<'a> {
    /// By file, in order, each with its group.
    edits: HashMap<&'a Path, Vec<(&'a Edit, usize)>>,
    visited: HashSet<usize>,
    blamed: HashMap<usize, Left>,
}

impl<'a> Search<'a> {
    fn new(edits: impl Iterator<Item = (&'a Edit, usize)>) -> Self {
        let mut by_file = HashMap::<&Path, Vec<_>>::default();
        for edit in edits
            .unique_by(|it| it.0.identity())
            .sorted_by_key(|it| it.0.range.start)
        {
            by_file
                .entry(&edit.0.file.real_path)
                .or_default()
                .push(edit);
        }
        Self {
            edits: by_file,
            visited: HashSet::default(),
            blamed: HashMap::default(),
        }
    }

    fn visit(&mut self, value: &Written, left: &Left) {
        let mut is_new = |address: usize| self.visited.insert(address);
        match &value.data {
            Data::List(list) if is_new(std::sync::Arc::as_ptr(list).addr()) => {
                list.members.iter().for_each(|it| self.visit(it, left));
            }
            Data::Object(object) if is_new(std::sync::Arc::as_ptr(object).addr()) => {
                for entry in &object.members {
                    self.blame(entry.key.span.as_deref(), left);
                    self.visit(&entry.value, left);
                }
            }
            Data::List(_) | Data::Object(_) => {}
            _ if let Some(encoded) = value.encoded() => self.visit(encoded, left),
            _ if value.origin.form == Form::Computed => {
                self.blame_file(value.origin.span.as_deref(), left)
            }
            _ => self.blame(value.origin.span.as_deref(), left),
        }
    }

    /// A call such as `filemd5("a.json")` changes with every edit to the file that it names.
    fn blame_file(&mut self, call: Option<&Span>, left: &Left) {
        let Some(call) = call.map(Span::text).filter(|it| it.starts_with("file")) else {
            return;
        };
        let name = call
            .trim_suffix("\")")
            .rsplit(['"', '/'])
            .next()
            .unwrap_or_default();
        let named = self
            .edits
            .keys()
            .filter(|it| it.ends_with(name))
            .exactly_one();
        let edits = named.ok().copied().and_then(|file| self.edits.remove(file));
        for (_, group) in edits.into_iter().flatten() {
            self.blamed.entry(group).or_insert_with(|| left.clone());
        }
    }

    fn blame(&mut self, span: Option<&Span>, left: &Left) {
        let Some((span, edits)) =
            span.and_then(|it| Some((it, self.edits.get(&*it.file.real_path)?)))
        else {
            return;
        };
        let first = edits.partition_point(|it| it.0.range.start < span.range.start);
        for (_, group) in edits[first..]
            .iter()
            .take_while(|it| it.0.range.start < span.range.end)
        {
            self.blamed.entry(*group).or_insert_with(|| left.clone());
        }
    }
}
