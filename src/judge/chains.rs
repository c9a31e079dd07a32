//! A resource that changes only because another is replaced or renamed takes that one's verdict.

use super::assessment::{Follows, Role};
use super::draft::Draft;
use super::open::{OpenValue, Spelling};
use super::{ChangeId, Verdict, causes, reasons};
use crate::compare::general::KNOWN_AFTER_APPLY;
use crate::model::{Action, Kind};
use crate::plan::ResourceChange;
use crate::rules::only_names;
use foldhash::HashMap;
use itertools::Itertools;

/// Which old object each new one takes the place of.
pub struct Lineage<'a> {
    by_address: HashMap<&'a str, ChangeId>,
    predecessors: Vec<Option<ChangeId>>,
}

impl<'a> Lineage<'a> {
    /// Until twins are found, an address stands for the same object before and after.
    pub fn new(drafts: &[Draft<'a>]) -> Self {
        let is_kept =
            |draft: &Draft| matches!(draft.assessment.action, Action::Replace | Action::Update);
        let has_successor =
            |draft: &Draft| is_kept(draft) || draft.assessment.action == Action::Create;
        let changing = drafts
            .iter()
            .enumerate()
            .filter(|(_, draft)| has_successor(draft));
        Self {
            by_address: changing
                .map(|(id, draft)| (&*draft.assessment.change.address, id))
                .collect(),
            predecessors: drafts
                .iter()
                .enumerate()
                .map(|(id, draft)| is_kept(draft).then_some(id))
                .collect(),
        }
    }

    pub fn id_of(&self, change: &ResourceChange) -> Option<ChangeId> {
        self.by_address.get(&*change.address).copied()
    }

    pub fn predecessor(&self, new: &ResourceChange) -> Option<ChangeId> {
        self.predecessors[self.id_of(new)?]
    }

    pub fn link(&mut self, old: ChangeId, new: ChangeId) {
        self.predecessors[new] = Some(old);
    }

    pub fn settle_followers(&self, drafts: &mut [Draft<'a>], generation: &[ChangeId]) {
        for id in generation {
            let type_name = &drafts[*id].assessment.change.type_name;
            if let Some(leaders) = self.leaders(drafts, type_name, &drafts[*id].open)
                && let Some(mut verdict) = drafts[*id].assessment.verdict.take()
            {
                follow(&mut verdict, &leaders, drafts);
                drafts[*id].assessment.verdict = Some(verdict);
            }
        }
    }

    /// The old objects that account for all of these values: if those stay, each value stays as it is.
    pub fn leaders(
        &self,
        drafts: &[Draft],
        type_name: &str,
        open: &[OpenValue],
    ) -> Option<Vec<ChangeId>> {
        let leaders = open
            .iter()
            .map(|value| self.leaders_of(drafts, type_name, value));
        let leaders: Vec<Vec<ChangeId>> = leaders.collect::<Option<_>>()?;
        Some(leaders.into_iter().flatten().unique().collect_vec())
            .filter(|leaders| !leaders.is_empty())
    }

    /// The proof: the value can only name an object, it has just one possible source for each old string in it, and
    /// that source takes the place of the very object that the string named.
    fn leaders_of(
        &self,
        drafts: &[Draft],
        type_name: &str,
        value: &OpenValue,
    ) -> Option<Vec<ChangeId>> {
        let feeders = value
            .feed
            .feeders
            .iter()
            .unique_by(|feeder| (&feeder.change.address, &feeder.attribute));
        let (mut unexplained, mut leaders) = (value.old.clone(), Vec::new());
        for feeder in feeders {
            let leader = self.predecessor(feeder.change)?;
            let old = &drafts[leader].assessment.old;
            let named = unexplained
                .iter()
                .position(|text| old.is_called(text, feeder.attribute.as_deref()))?;
            only_names(
                type_name,
                &value.path,
                value.arity,
                &feeder.change.type_name,
            )
            .then_some(())?;
            unexplained.swap_remove(named);
            leaders.push(leader);
        }
        let is_plain = value.feed.is_complete && value.spelling == Spelling::Unseen;
        (is_plain && unexplained.is_empty() && !leaders.is_empty()).then_some(leaders)
    }
}

/// Gives `verdict` the worst of its leaders', if nothing but its open values decides it.
pub fn follow(verdict: &mut Verdict, leaders: &[ChangeId], drafts: &[Draft]) {
    let is_own_doubt =
        |rule: &&&crate::model::Rule| rule.kind == Kind::Unknown && **rule != &KNOWN_AFTER_APPLY;
    let theirs: Option<Vec<&Verdict>> = leaders
        .iter()
        .map(|leader| drafts[*leader].verdict())
        .collect();
    let is_only_following =
        verdict.kind == Kind::Unknown && !verdict.rules.iter().any(|rule| is_own_doubt(&rule));
    let Some(theirs) = theirs.filter(|_| is_only_following) else {
        return;
    };
    let worst = causes::worst(theirs.iter().map(|leader| leader.kind));
    let at = theirs
        .iter()
        .position(|leader| leader.kind == worst)
        .unwrap_or_default();
    verdict.kind = if worst == Kind::Unjudged {
        Kind::Real
    } else {
        worst
    };
    verdict.follows = Some(Follows {
        leader: leaders[at],
        first: theirs[at]
            .follows
            .as_ref()
            .map_or(leaders[at], |follows| follows.first),
        all: leaders.to_vec(),
    });
    let own_rules = verdict
        .rules
        .iter()
        .filter(|rule| **rule != &KNOWN_AFTER_APPLY);
    let their_rules = theirs.iter().flat_map(|leader| &leader.rules);
    verdict.rules = own_rules.chain(their_rules).copied().unique().collect();
    verdict.is_explained = theirs.iter().all(|leader| leader.is_explained);
    verdict.is_requested = theirs.iter().all(|leader| leader.is_requested);
    verdict.stake.take_if(|_| verdict.is_requested);
    for weighed in &mut verdict.differences {
        let is_open =
            weighed.role == Role::Cause && weighed.difference.rule == Some(&KNOWN_AFTER_APPLY);
        if is_open && worst == Kind::Spurious {
            weighed.difference.rule = Some(&reasons::FOLLOWS);
        }
    }
}
