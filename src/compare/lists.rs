//! Decides which member of one list to compare with which of the other.

use super::Edit;
use super::align::{self, Pair};
use super::general::MEMBER_REPEATED;
use super::shape::{Identity, List};
use super::site::{Site, Via};
use super::walk::Walk;
use crate::model::Kind;
use crate::model::value::{ABSENT, Value};
use foldhash::HashMap;
use std::borrow::Cow;
use std::cell::OnceCell;

const BEFORE: usize = 0;
const AFTER: usize = 1;

impl Identity {
    fn name_of(self, member: &Value) -> &Value {
        match self {
            Self::Name(name) | Self::Setting(name) => member.field(name),
            _ => member,
        }
    }

    fn key_of(self, member: &Value) -> Cow<'_, str> {
        let key = self.name_of(member).scalar().unwrap_or_default();
        if matches!(self, Self::ItselfInAnyCase) {
            key.to_ascii_lowercase().into()
        } else {
            key.into()
        }
    }

    pub(super) fn via(self, member: &Value, at: usize) -> Via<'_> {
        match (self, self.name_of(member)) {
            (Self::Itself | Self::ItselfInAnyCase, _) => Via::Item,
            (Self::Name(_) | Self::Setting(_), name)
                if name.scalar().is_some_and(|name| !name.is_empty()) =>
            {
                Via::Member(name)
            }
            _ => Via::Index(at),
        }
    }
}

/// Finds in one list the member that stands for a member of another.
pub(super) struct Counterparts<'a> {
    identity: Identity,
    members: &'a [Value],
    /// `None` for a name that several members have.
    by_name: OnceCell<HashMap<Cow<'a, str>, Option<&'a Value>>>,
}

impl<'a> Counterparts<'a> {
    pub fn new(identity: Identity, list: &'a Value) -> Self {
        Self {
            identity,
            members: list.items(),
            by_name: OnceCell::new(),
        }
    }

    pub fn of(&self, member: &Value, at: usize) -> Option<&'a Value> {
        if matches!(self.identity, Identity::Position) {
            return self.members.get(at);
        }
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::default();
            for member in self.members {
                let entry = by_name.entry(self.identity.key_of(member));
                entry
                    .and_modify(|first| *first = None)
                    .or_insert(Some(member));
            }
            by_name
        });
        let is_named = !self.identity.name_of(member).is_unknown();
        by_name
            .get(&*self.identity.key_of(member))
            .filter(|_| is_named)
            .copied()?
    }
}

impl Walk {
    pub(super) fn list(&mut self, site: &Site, list: &List) {
        let [before, after] = site.sides().map(Value::items);
        let pairs = match list.identity {
            Identity::Position => align::align(
                &before.iter().collect::<Vec<_>>(),
                &after.iter().collect::<Vec<_>>(),
            ),
            // A member whose name is unknown may be any of the old ones.
            identity
                if after
                    .iter()
                    .any(|member| identity.name_of(member).is_unknown()) =>
            {
                return self.report(site, &super::general::KNOWN_AFTER_APPLY);
            }
            _ => self.match_by_key(site, list),
        };
        for (old, new) in pairs {
            let (old_member, new_member) = (
                old.map_or(&ABSENT, |at| &before[at]),
                new.map_or(&ABSENT, |at| &after[at]),
            );
            let via = list.identity.via(
                if new.is_some() {
                    new_member
                } else {
                    old_member
                },
                new.or(old).unwrap_or_default(),
            );
            self.compare(&site.child(via, old_member, new_member), &list.member);
        }
    }

    fn match_by_key(&mut self, site: &Site, list: &List) -> Vec<Pair> {
        let sides = site.sides().map(Value::items);
        let keys_of = |side: usize| {
            sides[side]
                .iter()
                .enumerate()
                .map(move |(at, member)| (list.identity.key_of(member), side, at))
        };
        let mut members: Vec<_> = keys_of(BEFORE).chain(keys_of(AFTER)).collect();
        members.sort_unstable();
        let (mut pairs, mut has_repeats) = (Vec::new(), false);
        for namesakes in members.chunk_by(|a, b| a.0 == b.0) {
            let (old, new) =
                namesakes.split_at(namesakes.partition_point(|member| member.1 == BEFORE));
            if old.len() < 2 && new.len() < 2 {
                pairs.push((
                    old.first().map(|member| member.2),
                    new.first().map(|member| member.2),
                ));
            } else {
                has_repeats = true;
                pairs.extend(self.match_namesakes(
                    site,
                    list,
                    [old, new].map(|side| side.iter().map(|member| member.2).collect()),
                ));
            }
        }
        self.check_order(site, list, &pairs, has_repeats);
        if let Identity::Setting(_) = list.identity {
            pair_leftovers(&mut pairs);
        }
        pairs
    }

    fn match_namesakes(
        &mut self,
        site: &Site,
        list: &List,
        mut positions: [Vec<usize>; 2],
    ) -> Vec<Pair> {
        let sides = site.sides().map(Value::items);
        if list.reordered.is_none() {
            positions
                .iter_mut()
                .zip(sides)
                .for_each(|(positions, side)| {
                    positions.sort_by_cached_key(|at| align::digest(&side[*at]))
                });
        }
        let [old, new] = [BEFORE, AFTER].map(|side| {
            positions[side]
                .iter()
                .map(|at| &sides[side][*at])
                .collect::<Vec<_>>()
        });
        let by_own_rule = list
            .repeats
            .filter(|_| old.len() != new.len())
            .and_then(|repeats| repeats(&old, &new));
        if let Some(rule) =
            by_own_rule.or(align::is_reordering(&old, &new).then_some(&MEMBER_REPEATED))
        {
            let via = list
                .identity
                .via(old.iter().chain(&new).next().unwrap_or(&&ABSENT), 0);
            let [old, new] =
                [&old, &new].map(|members| Value::list(members.iter().copied().cloned()));
            self.found.push(
                site.child(via, &old, &new)
                    .difference(Some(rule))
                    .mended_by(Edit::Prose),
            );
            return Vec::new();
        }
        align::align(&old, &new)
            .into_iter()
            .map(|(old, new)| {
                (
                    old.map(|at| positions[BEFORE][at]),
                    new.map(|at| positions[AFTER][at]),
                )
            })
            .collect()
    }

    fn check_order(&mut self, site: &Site, list: &List, pairs: &[Pair], has_repeats: bool) {
        let Some(rule) = list.reordered else { return };
        let mut kept: Vec<_> = pairs
            .iter()
            .filter_map(|(old, new)| old.zip(*new))
            .collect();
        kept.sort_unstable();
        if !kept.is_sorted_by_key(|pair| pair.1) {
            // The provider's sort is not stable, so moving any member may reorder the repeated ones.
            let rule = if has_repeats && rule.kind == Kind::Spurious {
                &MEMBER_REPEATED
            } else {
                rule
            };
            let [old, new] = site.sides().map(|side| {
                Value::list(
                    side.items()
                        .iter()
                        .map(|member| list.identity.name_of(member).clone()),
                )
            });
            self.found.push(
                site.with(&old, &new)
                    .difference(Some(rule))
                    .mended_by(Edit::Reorder),
            );
        }
    }
}

fn pair_leftovers(pairs: &mut Vec<Pair>) {
    let mut removed = pairs
        .extract_if(.., |pair| pair.1.is_none())
        .collect::<Vec<_>>()
        .into_iter();
    for added in pairs.iter_mut().filter(|pair| pair.0.is_none()) {
        added.0 = removed.next().and_then(|pair| pair.0);
    }
    pairs.extend(removed);
}
