//! Finds the changes that a reference leads to.

use super::Draft;
use super::origins::{Deferral, OpenValue, Origin, Waiting};
use crate::model::Action;
use crate::model::address::{Address, in_modules};
use crate::model::value::Str;
use crate::plan::references::Target;
use crate::plan::{Plan, ResourceChange};
use foldhash::{HashMap, HashSet};

/// Resources that share an id or a name, and an address's prefix. Past this many, none is taken for the leader.
const MOST_NAMESAKES: usize = 16;

type Changes<'a> = HashMap<String, Vec<&'a ResourceChange<'a>>>;

pub struct Pending<'a> {
    plan: &'a Plan<'a>,
    /// The changes that leave something unknown, by their address in the configuration.
    changes: Changes<'a>,
    /// Deferred data sources, by their module in the configuration.
    reads: Changes<'a>,
    /// Verdicts on replacements and renames, by the address that references use.
    by_address: HashMap<&'a str, usize>,
    /// The same by their old ids, sorted by address.
    by_identity: HashMap<Str, Vec<(&'a str, usize)>>,
    /// Replaced resources by their old ARN, for a hint where the configuration shows no reference.
    by_arn: HashMap<Str, &'a str>,
}

/// A judged resource that an unknown value comes from.
#[derive(Clone, Copy)]
pub struct Leader {
    pub at: usize,
    /// The old value was the leader's own id, and nothing else feeds it, so no edit can hide in it.
    pub is_exact: bool,
}

fn within<'a, 'b>(
    changes: &'b Changes<'a>,
    target: &'b Target,
) -> impl Iterator<Item = &'a ResourceChange<'a>> + 'b {
    let changes = changes
        .get(&target.in_configuration)
        .map_or(&[][..], Vec::as_slice);
    let first = changes.partition_point(|change| *change.address < *target.prefix);
    changes[first..]
        .iter()
        .copied()
        .take_while(|change| target.covers(&change.address))
}

impl<'a> Pending<'a> {
    pub fn new(plan: &'a Plan<'a>, judged: &[Draft<'a>]) -> Self {
        let open = judged.iter().flat_map(|draft| &draft.open);
        let wanted: HashSet<_> = open
            .clone()
            .filter_map(|value| value.before.as_ref())
            .collect();
        let types: HashSet<&str> = open
            .flat_map(|value| &value.trail.targets)
            .map(Target::type_name)
            .collect();
        let mut pending = Self {
            plan,
            changes: Changes::default(),
            reads: Changes::default(),
            by_address: HashMap::default(),
            by_identity: HashMap::default(),
            by_arn: HashMap::default(),
        };
        for change in plan.changes() {
            let leaves_unknowns = || {
                !matches!(change.action(), Some(Action::NoOp | Action::Delete))
                    && change
                        .change
                        .after_unknown
                        .is_some_and(|mask| mask.get().contains("true"))
            };
            if types.contains(change.type_name.as_str()) && leaves_unknowns() {
                pending
                    .changes
                    .entry(Address::parse(&change.address).in_configuration())
                    .or_insert_with(|| Vec::with_capacity(1))
                    .push(change);
            }
            if change.action() == Some(Action::Read) {
                pending
                    .reads
                    .entry(in_modules(
                        &Address::parse(&change.address).module_names(),
                        "",
                    ))
                    .or_default()
                    .push(change);
            }
        }
        pending
            .changes
            .values_mut()
            .chain(pending.reads.values_mut())
            .for_each(|changes| changes.sort_by_key(|change| &change.address));
        for (at, judged) in judged.iter().enumerate().filter(|(_, judged)| {
            judged.rules.is_some() && types.contains(judged.assessment.change.type_name.as_str())
        }) {
            let address = judged
                .assessment
                .verdict
                .as_ref()
                .filter(|it| it.kind != crate::model::Kind::Real)
                .and_then(|it| Some(it.twin.as_ref()?.address))
                .or((judged.assessment.action == Action::Replace)
                    .then_some(&*judged.assessment.change.address));
            if let Some((address, draft)) = address.zip(Some(judged)) {
                pending.by_address.insert(address, at);
                for identity in draft
                    .identities
                    .iter()
                    .filter(|identity| wanted.contains(identity))
                {
                    pending
                        .by_identity
                        .entry(identity.clone())
                        .or_insert_with(|| Vec::with_capacity(1))
                        .push((address, at));
                }
            }
        }
        for judged in judged
            .iter()
            .filter(|judged| judged.assessment.action == Action::Replace)
        {
            let arns = judged
                .identities
                .iter()
                .filter(|identity| identity.starts_with("arn:") && wanted.contains(identity));
            pending
                .by_arn
                .extend(arns.map(|arn| (arn.clone(), &*judged.assessment.change.address)));
        }
        pending.by_identity.values_mut().for_each(|leaders| {
            leaders.sort_unstable();
            leaders.dedup();
        });
        pending
    }

    pub fn leader(&self, value: &OpenValue) -> Option<Leader> {
        if !value.trail.dead_ends.is_empty() {
            return None;
        }
        let feeding: Vec<&Target> = value
            .trail
            .targets
            .iter()
            .filter(|target| within(&self.changes, target).next().is_some())
            .collect();
        let exact = || {
            let target = feeding
                .first()
                .filter(|first| feeding.iter().all(|other| other == *first))?;
            let leaders = self.by_identity.get(value.before.as_ref()?)?;
            let from_prefix =
                &leaders[leaders.partition_point(|leader| *leader.0 < *target.prefix)..];
            let count = from_prefix
                .iter()
                .take(MOST_NAMESAKES + 1)
                .take_while(|leader| target.covers(leader.0))
                .count();
            let is_target = |leader: &&(&str, usize)| {
                Address::parse(leader.0).in_configuration() == target.in_configuration
            };
            let mut covered = from_prefix[..count].iter().filter(is_target);
            let only = covered
                .next()
                .filter(|_| count <= MOST_NAMESAKES && covered.next().is_none())?;
            Some(Leader {
                at: only.1,
                is_exact: true,
            })
        };
        let only_change = |target: &&Target| {
            let mut changes = within(&self.changes, target);
            let only = changes.next().filter(|_| changes.next().is_none())?;
            Some(Leader {
                at: *self.by_address.get(&*only.address)?,
                is_exact: false,
            })
        };
        exact().or_else(|| feeding.iter().find_map(only_change))
    }

    /// Where an unknown value comes from, as far as the plan shows.
    pub fn origin(&self, value: &OpenValue) -> Option<Origin<'a>> {
        let path = value.path.clone();
        let sources: Vec<_> = value
            .trail
            .targets
            .iter()
            .flat_map(|target| within(&self.changes, target).take(2))
            .collect();
        if let Some(read) = sources
            .iter()
            .find(|source| source.action() == Some(Action::Read))
        {
            return Some(Origin::Deferred {
                path,
                deferral: self.deferral(read),
            });
        }
        if !sources.is_empty() {
            return Some(Origin::Pending { path, sources });
        }
        if let Some(replaced) = value
            .before
            .as_ref()
            .and_then(|before| self.by_arn.get(before.as_str()))
        {
            return Some(Origin::WasArnOf { path, replaced });
        }
        let read = value
            .trail
            .dead_ends
            .iter()
            .find_map(|module| within(&self.reads, module).next())?;
        Some(Origin::DeferredNearby {
            path,
            deferral: self.deferral(read),
        })
    }

    fn deferral(&self, read: &'a ResourceChange) -> Deferral<'a> {
        let address = Address::parse(&read.address);
        let calls = self
            .plan
            .configuration
            .as_ref()
            .map_or_default(|configuration| configuration.calls(&address.module_names()));
        let waiting = calls
            .iter()
            .position(|call| !call.depends_on.is_empty())
            .filter(|_| read.action_reason != Some("read_because_config_unknown"));
        let waiting = waiting.map(|at| Waiting {
            module: address.module_at(at + 1),
            depends_on: &calls[at].depends_on,
        });
        Deferral {
            read: &read.address,
            waiting,
        }
    }
}
