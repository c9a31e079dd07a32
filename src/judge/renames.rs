//! A deletion whose twin is created at another address is a rename.

use super::assessment::{ChangeId, Move, Twin, Verdict};
use super::causes::{self, Scope};
use super::origins::{self, OpenValue};
use super::{Draft, reasons, verdict};
use crate::compare::Difference;
use crate::compare::general::{COMPUTED, KNOWN_AFTER_APPLY};
use crate::model::Action;
use crate::model::Kind;
use crate::model::address::Address;
use crate::model::value::{Str, Value};
use crate::plan::Plan;
use crate::resource::{Context, Resource};
use crate::rules::ResourceType;
use crate::secrets::Known;
use foldhash::{HashMap, HashSet};

/// With more namesakes than this no twin is sought, which keeps the time linear and the verdict real.
const MOST_CANDIDATES: usize = 16;

/// What a resource is called in AWS, whatever its address.
pub fn identity(values: &Value, rules: &ResourceType) -> Str {
    rules
        .identity
        .iter()
        .filter_map(|name| values.get(name).as_str())
        .find(|name| !name.is_empty())
        .unwrap_or_default()
        .into()
}

struct Candidate<'a> {
    created: usize,
    verdict: Verdict<'a>,
    open: Vec<OpenValue>,
    secrets: Known,
    could_be_updated: bool,
}

pub fn find<'a>(context: &'a Context<'a>, judged: &mut [Draft<'a>]) {
    let is = |action: Action, at: &usize| {
        judged[*at].assessment.action == action
            && judged[*at].rules.is_some()
            && judged[*at].assessment.change.deposed.is_none()
    };
    let key = |at: usize| {
        (
            judged[at].assessment.change.type_name.as_str(),
            judged[at].name.as_str(),
        )
    };
    let mut created = HashMap::<_, Vec<usize>>::default();
    (0..judged.len())
        .filter(|at| is(Action::Create, at))
        .for_each(|at| created.entry(key(at)).or_default().push(at));
    let deleted: Vec<usize> = (0..judged.len())
        .filter(|at| is(Action::Delete, at))
        .collect();
    let best = crate::parallel::map(&deleted, 64, |old| {
        let namesakes = created
            .get(&key(*old))
            .filter(|namesakes| namesakes.len() <= MOST_CANDIDATES)?;
        let mut candidates: Vec<_> = namesakes
            .iter()
            .filter_map(|new| compare(context, &judged[*old], &judged[*new], *new))
            .collect();
        let closest = [Kind::Spurious, Kind::Unknown, Kind::Real]
            .into_iter()
            .find(|kind| candidates.iter().any(|other| other.verdict.kind == *kind))?;
        candidates.retain(|candidate| candidate.verdict.kind == closest);
        candidates.pop().filter(|_| candidates.is_empty())
    });

    let mut claims = HashMap::<usize, usize>::default();
    best.iter()
        .flatten()
        .filter(|candidate| candidate.verdict.kind != Kind::Real)
        .for_each(|twin| *claims.entry(twin.created).or_default() += 1);
    let mut pairs: Vec<_> = deleted
        .into_iter()
        .zip(best)
        .filter_map(|(old, new)| Some((old, new?)))
        .collect();
    pairs.retain(|(_, new)| {
        claims.get(&new.created).copied().unwrap_or(0)
            == usize::from(new.verdict.kind != Kind::Real)
    });
    // A cluster comes before its task groups, so it is the one to carry their module's `moved` block.
    pairs.sort_by_key(|(_, new)| !new.open.is_empty());
    let addresses = pairs
        .iter()
        .flat_map(|(old, new)| [*old, new.created])
        .map(|at| &*judged[at].assessment.change.address);
    let mut moves = Moves::new(context.plan, addresses.filter_map(outermost_call).collect());
    for (old, new) in pairs {
        let twin: &str = &judged[new.created].assessment.change.address;
        rename(&mut judged[old], old, twin, new, &mut moves);
    }
}

fn compare<'a>(
    context: &'a Context<'a>,
    old: &Draft<'a>,
    new: &Draft<'a>,
    created: usize,
) -> Option<Candidate<'a>> {
    let (rules, pair) = (
        old.rules?,
        Resource::between(
            context,
            old.assessment.change,
            new.assessment.change,
            Action::Replace,
        )
        .ok()?,
    );
    if changes_region(&pair) {
        return None;
    }
    let mut differences = super::differences(&pair, rules, true);
    // No `replace_paths` tell here whether an unknown is left to AWS or comes from another resource.
    for difference in differences
        .iter_mut()
        .filter(|difference| difference.rule == Some(&COMPUTED) && difference.after.is_unknown())
    {
        if origins::trail(&pair, difference)
            .targets
            .iter()
            .any(|target| !target.is_data_source())
        {
            difference.rule = Some(&KNOWN_AFTER_APPLY);
        }
    }
    differences.retain(|difference| difference.kind() != Kind::Spurious);
    let could_be_updated = differences
        .iter()
        .all(|difference: &Difference| (rules.updates_in_place)(&pair, &difference.path));
    let differences = causes::weigh(&pair, rules, differences, Scope::All);
    let verdict = verdict::from_causes(&pair, rules, differences, Some(&reasons::RENAMED));
    Some(Candidate {
        created,
        open: OpenValue::all(&pair, &verdict),
        secrets: Known::of([&*pair.before, &*pair.after]),
        verdict,
        could_be_updated,
    })
}

/// Before provider 6 only the old ARN and the new provider block show the region.
fn changes_region(pair: &Resource) -> bool {
    let old = pair
        .before
        .get("arn")
        .as_str()
        .and_then(|arn| arn.split(':').nth(3));
    let configuration = pair
        .context
        .plan
        .configuration
        .as_ref()
        .filter(|_| pair.after.get("region").is_absent());
    let new = configuration
        .and_then(|configuration| configuration.region(configuration.block(&pair.address)?));
    old.zip(new).is_some_and(|(old, new)| old != new)
}

fn rename<'a>(
    old: &mut Draft<'a>,
    id: ChangeId,
    twin: &'a str,
    candidate: Candidate<'a>,
    moves: &mut Moves<'a>,
) {
    let Some(deletion) = old.assessment.verdict.take() else {
        return;
    };
    let mut verdict = Verdict {
        cost: deletion.cost,
        is_teardown: deletion.is_teardown,
        ..candidate.verdict
    };
    if verdict.kind == Kind::Real {
        (verdict.rules, verdict.is_explained) = (deletion.rules, true);
        verdict.origins.clear();
        verdict.advice.clear();
    } else {
        old.open = candidate.open;
    }
    let moved = (verdict.kind != Kind::Real || candidate.could_be_updated).then(|| {
        let (from, to) = moves.widest(&old.assessment.change.address, twin);
        Move {
            from,
            to,
            shown_by: *moves.first.entry((from, to)).or_insert(id),
        }
    });
    verdict.twin = Some(Twin {
        address: twin,
        moved,
    });
    old.assessment.verdict = Some(verdict);
    old.assessment.secrets = candidate.secrets;
}

fn outermost_call(address: &str) -> Option<&str> {
    address.strip_prefix("module.")?.split(['.', '[']).next()
}

struct Moves<'a> {
    /// Module instances that have something after the apply, and that had something before it.
    remain: HashSet<&'a str>,
    existed: HashSet<&'a str>,
    /// The resource whose fix holds each block.
    first: HashMap<(&'a str, &'a str), ChangeId>,
}

impl<'a> Moves<'a> {
    /// Looks only into the `calls` that renamed resources are in.
    fn new(plan: &'a Plan, calls: HashSet<&str>) -> Self {
        let mut moves = Self {
            remain: HashSet::default(),
            existed: HashSet::default(),
            first: HashMap::default(),
        };
        for change in plan.changes().iter().filter(|change| {
            change.is_managed()
                && outermost_call(&change.address).is_some_and(|call| calls.contains(call))
        }) {
            let address = Address::parse(&change.address);
            let modules = (1..=address.modules.len()).map(|depth| address.module_at(depth));
            moves.remain.extend(
                modules
                    .clone()
                    .filter(|_| change.action() != Some(Action::Delete)),
            );
            moves
                .existed
                .extend(modules.filter(|_| change.action() != Some(Action::Create)));
        }
        moves
    }

    /// The whole module where all of it moves, else the resource.
    fn widest(&self, from: &'a str, to: &'a str) -> (&'a str, &'a str) {
        let (old, new) = (Address::parse(from), Address::parse(to));
        let shared = old
            .modules
            .iter()
            .rev()
            .zip(new.modules.iter().rev())
            .take_while(|(a, b)| (a.name, a.key) == (b.name, b.key))
            .count();
        let modules = (
            old.module_at(old.modules.len() - shared),
            new.module_at(new.modules.len() - shared),
        );
        let is_whole = !modules.0.is_empty()
            && !modules.1.is_empty()
            && !self.remain.contains(modules.0)
            && !self.existed.contains(modules.1);
        if is_whole && (old.resource, old.key) == (new.resource, new.key) {
            modules
        } else {
            (from, to)
        }
    }
}
