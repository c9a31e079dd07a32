//! A resource that changes only because another is replaced takes that one's verdict.

use super::assessment::{Follows, Role};
use super::pending::{Leader, Pending};
use super::{Draft, ENOUGH_FOR_THREADS, causes, reasons};
use crate::compare::general::KNOWN_AFTER_APPLY;
use crate::model::{Kind, Rule};
use crate::plan::Plan;
use itertools::Itertools;

const MOST_ORIGINS: usize = 3;

/// What a follower takes from its leader.
struct Inherited {
    kind: Kind,
    follows: Follows,
    rules: Vec<&'static Rule>,
    is_explained: bool,
    is_requested: bool,
}

pub fn follow<'a>(plan: &'a Plan<'a>, drafts: &mut [Draft<'a>]) {
    let followers = drafts
        .iter()
        .positions(|draft| !draft.open.is_empty())
        .collect_vec();
    if followers.is_empty() {
        return;
    }
    let pending = Pending::new(plan, drafts);
    let leaders: Vec<Vec<Option<Leader>>> =
        crate::parallel::map(drafts, ENOUGH_FOR_THREADS, |draft| {
            draft
                .open
                .iter()
                .map(|value| pending.leader(value))
                .collect()
        });
    for at in leaders_first(&followers, &leaders) {
        let inherited: Vec<_> = leaders[at]
            .iter()
            .map(|leader| inherit((*leader)?, drafts))
            .collect();
        settle(&mut drafts[at], &inherited, &pending);
    }
}

/// Without recursion, as a chain may be long. In a cycle, which no real plan has, a leader is simply still unknown.
fn leaders_first(followers: &[usize], leaders: &[Vec<Option<Leader>>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; leaders.len()]);
    let mut stack: Vec<(usize, bool)> = followers.iter().map(|at| (*at, false)).collect();
    while let Some((at, is_ready)) = stack.pop() {
        if is_ready {
            order.push(at);
        } else if !leaders[at].is_empty() && !std::mem::replace(&mut seen[at], true) {
            stack.push((at, true));
            stack.extend(
                leaders[at]
                    .iter()
                    .flatten()
                    .map(|leader| (leader.at, false)),
            );
        }
    }
    order
}

fn inherit(leader: Leader, drafts: &[Draft]) -> Option<Inherited> {
    let verdict = drafts[leader.at].assessment.verdict.as_ref()?;
    let shown_by = verdict
        .twin
        .as_ref()
        .and_then(|twin| twin.moved)
        .map(|moved| moved.shown_by);
    let first = verdict
        .follows
        .map(|follows| follows.first)
        .or(shown_by)
        .unwrap_or(leader.at);
    // A value that is more than the leader's id may hold an edit too.
    (leader.is_exact || verdict.kind == Kind::Real).then(|| Inherited {
        kind: verdict.kind,
        follows: Follows {
            leader: leader.at,
            first,
        },
        rules: verdict.rules.clone(),
        is_explained: verdict.is_explained && leader.is_exact,
        is_requested: verdict.is_requested && leader.is_exact,
    })
}

fn settle<'a>(draft: &mut Draft<'a>, inherited: &[Option<Inherited>], pending: &Pending<'a>) {
    let Some(verdict) = &mut draft.assessment.verdict else {
        return;
    };
    let has_doubts = verdict
        .rules
        .iter()
        .any(|rule| rule.kind == Kind::Unknown && *rule != &KNOWN_AFTER_APPLY);
    let leaders: Option<Vec<&Inherited>> = inherited.iter().map(Option::as_ref).collect();
    let Some(leaders) = leaders.filter(|_| verdict.kind == Kind::Unknown && !has_doubts) else {
        verdict.origins.extend(
            draft
                .open
                .iter()
                .take(MOST_ORIGINS)
                .filter_map(|value| pending.origin(value)),
        );
        verdict.kind = causes::worst(
            inherited
                .iter()
                .flatten()
                .map(|leader| leader.kind)
                .chain([verdict.kind]),
        );
        return;
    };
    verdict.kind = causes::worst(leaders.iter().map(|leader| leader.kind));
    verdict.follows = leaders
        .iter()
        .find(|leader| leader.kind == verdict.kind)
        .map(|leader| leader.follows);
    let own_rules = verdict
        .rules
        .iter()
        .filter(|rule| **rule != &KNOWN_AFTER_APPLY);
    verdict.rules = own_rules
        .chain(leaders.iter().flat_map(|leader| &leader.rules))
        .copied()
        .unique()
        .collect();
    verdict.is_explained = leaders.iter().all(|leader| leader.is_explained);
    verdict.is_requested = leaders.iter().all(|leader| leader.is_requested);
    verdict.is_teardown &= !verdict.is_requested;
    for weighed in &mut verdict.differences {
        let is_open =
            weighed.role == Role::Cause && weighed.difference.rule == Some(&KNOWN_AFTER_APPLY);
        if is_open && verdict.kind == Kind::Spurious {
            weighed.difference.rule = Some(&reasons::FOLLOWS);
        }
    }
    if let Some(twin) = verdict.twin.as_mut().filter(|_| verdict.kind == Kind::Real) {
        twin.moved = None;
    }
}
