//! The order in which resources are settled: each after all that it may follow.

use super::ChangeId;
use super::chains::Lineage;
use super::draft::Draft;
use crate::model::address::in_configuration;
use foldhash::HashMap;

/// Groups of drafts that follow only earlier groups. The instances of one block stay together, since they may be each
/// other's twins.
pub fn leaders_first(drafts: &[Draft], lineage: &Lineage) -> Vec<Vec<ChangeId>> {
    let is_unsettled =
        |id: &ChangeId| drafts[*id].new_traits.is_some() || !drafts[*id].open.is_empty();
    let unsettled: Vec<ChangeId> = (0..drafts.len()).filter(is_unsettled).collect();

    let (mut blocks, mut block_of) = (HashMap::default(), HashMap::default());
    for id in &unsettled {
        let next = blocks.len();
        let block = in_configuration(&drafts[*id].assessment.change.address);
        block_of.insert(*id, *blocks.entry(block).or_insert(next));
    }
    let mut leaders = vec![Vec::new(); blocks.len()];
    for id in &unsettled {
        let Draft { open, awaited, .. } = &drafts[*id];
        let feeders = open.iter().flat_map(|value| &value.feed.feeders);
        let feeders = feeders.chain(awaited.iter().map(|awaited| &awaited.feeder));
        let feeders = feeders.filter_map(|feeder| block_of.get(&lineage.id_of(feeder.change)?));
        leaders[block_of[id]].extend(feeders);
    }

    let depths = depths(&leaders);
    let mut generations = vec![Vec::new(); depths.iter().max().map_or(0, |deepest| deepest + 1)];
    for id in unsettled {
        generations[depths[block_of[&id]]].push(id);
    }
    generations
}

/// Without recursion, as a chain may be long. A cycle, which no real plan has, is cut where it closes.
fn depths(leaders: &[Vec<usize>]) -> Vec<usize> {
    enum Visit {
        Enter(usize),
        Leave(usize),
    }
    let (mut depths, mut seen) = (vec![0; leaders.len()], vec![false; leaders.len()]);
    let mut stack: Vec<Visit> = (0..leaders.len()).map(Visit::Enter).collect();
    while let Some(visit) = stack.pop() {
        match visit {
            Visit::Enter(block) if seen[block] => {}
            Visit::Enter(block) => {
                seen[block] = true;
                stack.push(Visit::Leave(block));
                stack.extend(leaders[block].iter().copied().map(Visit::Enter));
            }
            Visit::Leave(block) => {
                depths[block] = leaders[block]
                    .iter()
                    .map(|leader| depths[*leader] + 1)
                    .max()
                    .unwrap_or(0);
            }
        }
    }
    depths
}
