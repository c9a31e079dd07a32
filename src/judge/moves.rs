//! The fewest `moved` blocks that keep the renamed objects.

use super::assessment::{Assessment, ChangeId, Move};
use crate::model::address::{Address, parts};
use crate::model::{Action, Kind};
use crate::plan::Plan;
use foldhash::{HashMap, HashSet};

/// The start of an address, up to the end of a name or of a key, with the character that follows it.
/// That character tells a call without a key (`module.a.`) from all the instances of one (`module.a[`).
type Prefix<'a> = &'a str;

struct Rename<'a> {
    id: ChangeId,
    /// The pairs of prefixes that could be moved to the same effect, the widest first.
    options: Vec<(Prefix<'a>, Prefix<'a>)>,
    is_proven: bool,
}

#[derive(Default)]
struct Contents {
    objects_before: usize,
    has_objects_after: bool,
}

pub fn choose<'a>(plan: &'a Plan<'a>, assessments: &mut [Assessment<'a>]) {
    let renames: Vec<Rename> = (0..assessments.len())
        .filter_map(|id| rename(assessments, id))
        .collect();
    if renames.is_empty() {
        return;
    }
    let contents = contents(plan, &renames);
    let mut votes = HashMap::<((Prefix, Prefix), bool), usize>::default();
    for rename in &renames {
        for option in &rename.options {
            *votes.entry((*option, rename.is_proven)).or_default() += 1;
        }
    }
    let (mut shown_by, mut listed_under) = (HashMap::default(), HashMap::default());
    // A cluster comes before its task groups, so it is the one to show their module's block.
    let follows = |id: ChangeId| {
        assessments[id]
            .verdict
            .as_ref()
            .is_some_and(|verdict| verdict.follows.is_some())
    };
    let (leaders, followers): (Vec<_>, Vec<_>) =
        renames.iter().partition(|rename| !follows(rename.id));
    for rename in leaders.into_iter().chain(followers) {
        // A wide block must move these objects and no other, and must not tie a guess to what is proven.
        let moves_just_these = |option: &&(Prefix, Prefix)| {
            let (from, to) = (&contents[option.0], &contents[option.1]);
            from.objects_before == votes[&(**option, rename.is_proven)]
                && !from.has_objects_after
                && to.objects_before == 0
        };
        let options = rename.options.iter().filter(moves_just_these);
        let mut blocks = options.map(|(from, to)| {
            (
                from.trim_end_matches(['.', '[']),
                to.trim_end_matches(['.', '[']),
            )
        });
        let Some((from, to)) = blocks.find(|(from, to)| !is_refused(plan, from, to)) else {
            continue;
        };
        let shown_by = *shown_by.entry((from, to)).or_insert(rename.id);
        let declarations = [from, to].map(|address| {
            parts(address)
                .iter()
                .map(|part| part.name)
                .collect::<Vec<_>>()
        });
        let listed_under = *listed_under
            .entry((declarations, rename.is_proven))
            .or_insert(shown_by);
        if let Some(twin) = assessments[rename.id]
            .verdict
            .as_mut()
            .and_then(|verdict| verdict.twin.as_mut())
        {
            twin.moved = Some(Move {
                from,
                to,
                shown_by,
                listed_under,
                is_proven: rename.is_proven,
            });
        }
    }
}

fn rename<'a>(assessments: &[Assessment<'a>], id: ChangeId) -> Option<Rename<'a>> {
    let (old, verdict) = (&assessments[id], assessments[id].verdict.as_ref()?);
    let twin = verdict.twin.as_ref().filter(|twin| twin.could_be_kept)?;
    // Terraform moves nothing from an address that is still declared, or to one that is taken.
    ((old.action, assessments[twin.new].action) == (Action::Delete, Action::Create))
        .then_some(())?;
    let (from, to): (&str, &str) = (&old.change.address, twin.address);
    let same_rest = |(old, new): &(Prefix, Prefix)| {
        rest(from, old) == rest(to, new) && is_module(old) == is_module(new)
    };
    let options = prefixes(from).flat_map(|old| prefixes(to).map(move |new| (old, new)));
    Some(Rename {
        id,
        options: options.filter(same_rest).collect(),
        is_proven: verdict.kind == Kind::Spurious,
    })
}

fn prefixes(address: &str) -> impl Iterator<Item = Prefix<'_>> {
    let mut parts = parts(address);
    // `module` and a resource's type end nothing.
    let named = parts.drain(..).skip(1).step_by(2).collect::<Vec<_>>();
    let ends = named.into_iter().flat_map(|part| {
        (!part.key.is_empty())
            .then_some(part.end - part.key.len())
            .into_iter()
            .chain([part.end])
    });
    ends.map(move |end| &address[..address.len().min(end + 1)])
}

/// What follows a prefix, from the character that ends it.
fn rest<'a>(address: &'a str, prefix: Prefix) -> &'a str {
    &address[prefix.trim_end_matches(['.', '[']).len()..]
}

fn is_module(prefix: &str) -> bool {
    let parts = parts(prefix.trim_end_matches(['.', '[']));
    parts.len() >= 2 && parts[parts.len() - 2].name == "module"
}

fn contents<'a>(plan: &'a Plan<'a>, renames: &[Rename<'a>]) -> HashMap<Prefix<'a>, Contents> {
    let options = renames.iter().flat_map(|rename| &rename.options);
    let mut contents: HashMap<Prefix, Contents> = options
        .flat_map(|(from, to)| [*from, *to])
        .map(|prefix| (prefix, Contents::default()))
        .collect();
    let outermost = |address: &'a str| {
        address
            .as_bytes()
            .split(|byte| matches!(byte, b'.' | b'['))
            .nth(1)
    };
    let wanted: HashSet<_> = contents.keys().map(|prefix| outermost(prefix)).collect();
    for change in plan
        .changes()
        .filter(|change| change.is_managed() && wanted.contains(&outermost(&change.address)))
    {
        for prefix in prefixes(&change.address) {
            if let Some(contents) = contents.get_mut(prefix) {
                contents.objects_before += usize::from(change.action() != Some(Action::Create));
                contents.has_objects_after |= change.action() != Some(Action::Delete);
            }
        }
    }
    contents
}

/// Without a key on either side a block moves a whole declaration, which must then be gone, even if its `count` is 0.
fn is_refused(plan: &Plan, from: &str, to: &str) -> bool {
    let Some(configuration) = plan
        .configuration
        .as_ref()
        .filter(|_| !from.ends_with(']') && !to.ends_with(']'))
    else {
        return false;
    };
    if is_module(from) {
        let names: Vec<&str> = parts(from)
            .iter()
            .skip(1)
            .step_by(2)
            .map(|part| part.name)
            .collect();
        let has_gone_key = from.contains('[');
        return configuration.module(&names).is_some() && !has_gone_key;
    }
    configuration.block(&Address::parse(from)).is_some() && !from.contains('[')
}
