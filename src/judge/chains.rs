//! A resource that changes only because another is replaced takes that one's verdict.

use super::finding::{Fingerprint, Fix, Follows};
use super::origins::OpenValue;
use super::pending::{Leader, Pending};
use super::verdict::{self, Draft};
use super::{ENOUGH_FOR_THREADS, Judged, reasons};
use crate::compare::general::KNOWN_AFTER_APPLY;
use crate::model::{Kind, Rule};

use crate::model::Action;
use crate::plan::Plan;
use crate::prose::{code, distinct};

/// What a follower takes from its leader.
struct Inherited {
    kind: Kind,
    follows: Follows,
    rules: Vec<&'static Rule>,
    is_explained: bool,
    is_requested: bool,
    is_renamed: bool,
    fingerprint: String,
}

pub fn follow<'a>(plan: &'a Plan<'a>, judged: &mut [Judged<'a>]) {
    fn open<'b>(judged: &'b Judged) -> &'b [OpenValue] {
        judged.verdict.as_ref().map_or(&[], |draft| &draft.open)
    }
    let followers: Vec<usize> = (0..judged.len())
        .filter(|at| !open(&judged[*at]).is_empty())
        .collect();
    if followers.is_empty() {
        return;
    }
    let pending = Pending::new(plan, judged);
    let leaders: Vec<Vec<Option<Leader>>> =
        crate::parallel::map(judged, ENOUGH_FOR_THREADS, |judged| {
            open(judged)
                .iter()
                .map(|value| pending.leader(value))
                .collect()
        });
    for at in leaders_first(&followers, &leaders) {
        let inherited: Vec<_> = leaders[at]
            .iter()
            .map(|leader| inherit((*leader)?, judged))
            .collect();
        if let Some(draft) = &mut judged[at].verdict {
            settle(draft, &inherited, &pending);
        }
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

fn inherit(leader: Leader, judged: &[Judged]) -> Option<Inherited> {
    let draft = judged[leader.at].verdict.as_ref()?;
    let finding = &draft.finding;
    let first = finding
        .follows
        .as_ref()
        .map_or(&finding.address, |follows| &follows.first);
    // A value that is more than the leader's id may hold an edit too.
    (leader.is_exact || finding.kind == Kind::Real).then(|| Inherited {
        kind: finding.kind,
        follows: Follows {
            leader: finding.address.clone(),
            first: first.clone(),
        },
        rules: finding.rules.clone(),
        is_explained: finding.is_explained && leader.is_exact,
        is_requested: draft.is_requested && leader.is_exact,
        is_renamed: finding.action == Action::Delete,
        fingerprint: finding.fingerprint.clone(),
    })
}

fn settle(draft: &mut Draft, inherited: &[Option<Inherited>], pending: &Pending) {
    let leaders: Option<Vec<&Inherited>> = inherited.iter().map(Option::as_ref).collect();
    match leaders.filter(|_| draft.finding.kind == Kind::Unknown && !draft.has_doubts) {
        Some(leaders) => take_verdict(draft, &leaders),
        None => {
            let finding = &mut draft.finding;
            const MOST_ORIGINS: usize = 3;
            draft
                .open
                .iter()
                .take(MOST_ORIGINS)
                .filter_map(|value| pending.origin(value))
                .for_each(|origin| finding.note("origin", origin));
            if finding.kind == Kind::Unknown
                && inherited
                    .iter()
                    .flatten()
                    .any(|leader| leader.kind == Kind::Real)
            {
                (finding.kind, finding.message) = (Kind::Real, draft.cost.to_owned());
                finding.take_fingerprint(&[]);
            } else if finding.kind == Kind::Unknown {
                verdict::explain_doubt(finding, &KNOWN_AFTER_APPLY);
                let fix = finding
                    .fix
                    .get_or_insert_with(|| Fix::sentence(String::new()));
                fix.text = format!("{} {}", KNOWN_AFTER_APPLY.fix, fix.text)
                    .trim_end()
                    .to_owned();
            }
        }
    }
}

fn take_verdict(draft: &mut Draft, leaders: &[&Inherited]) {
    let finding = &mut draft.finding;
    let worst = [Kind::Real, Kind::Unknown]
        .iter()
        .find_map(|kind| leaders.iter().find(|leader| leader.kind == *kind))
        .unwrap_or(&leaders[0]);
    let leader = code(&worst.follows.leader);
    finding.kind = worst.kind;
    finding.follows = Some(worst.follows.clone());
    let own_rules = finding
        .rules
        .iter()
        .filter(|rule| **rule != &KNOWN_AFTER_APPLY);
    finding.rules = distinct(
        own_rules
            .chain(leaders.iter().flat_map(|leader| &leader.rules))
            .copied(),
    );
    finding.is_explained = leaders.iter().all(|leader| leader.is_explained);
    finding.fingerprint = leaders
        .iter()
        .fold(
            Fingerprint::default().add(&finding.fingerprint),
            |hash, leader| hash.add(&leader.fingerprint),
        )
        .finish();
    draft.is_requested = leaders.iter().all(|leader| leader.is_requested);
    finding.is_teardown &= !draft.is_requested;
    if finding.action != Action::Delete {
        let fate = if worst.is_renamed {
            "renamed"
        } else {
            "replaced"
        };
        finding.message = format!(
            "{} Not your edit: it happens because {leader} is {fate}.",
            draft.cost
        );
    } else if worst.kind == Kind::Spurious {
        finding.message = format!(
            "{} Only its address changes, along with that of {leader}.",
            draft.cost
        );
    }
    if worst.kind == Kind::Real {
        finding.fix = None;
        return;
    }
    finding.fix.get_or_insert_with(|| {
        Fix::sentence(format!("Nothing here: it ends when {leader} stays."))
    });
    let is_open_cause = |shown: &&mut super::Shown| {
        shown.rule == Some(&KNOWN_AFTER_APPLY) && !shown.role.rides_along()
    };
    for shown in finding
        .differences
        .iter_mut()
        .filter(is_open_cause)
        .filter(|_| worst.kind == Kind::Spurious)
    {
        (shown.kind, shown.rule) = (Kind::Spurious, Some(&reasons::FOLLOWS));
    }
}
