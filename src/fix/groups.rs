//! Which proposals stand or fall together, and which contradict each other.

use super::edit::Edit;
use foldhash::HashMap;
use itertools::Itertools;

/// The indexes of the sets of edits, in groups that are joined by an edit that they share.
pub fn sharing(sets: &[&[Edit]]) -> Vec<Vec<usize>> {
    let mut users = HashMap::<_, Vec<usize>>::default();
    for (at, edits) in sets.iter().enumerate() {
        edits
            .iter()
            .for_each(|edit| users.entry(edit.identity()).or_default().push(at));
    }
    let (mut is_grouped, mut groups) = (vec![false; sets.len()], Vec::new());
    for first in 0..sets.len() {
        let (mut group, mut pending) = (Vec::new(), vec![first]);
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_grouped[at], true) {
                group.push(at);
                pending.extend(
                    sets[at]
                        .iter()
                        .filter_map(|it| users.remove(&it.identity()))
                        .flatten(),
                );
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups
}

/// The index of each set that has an edit in a place for which there is another.
pub fn conflicting(sets: &[&[Edit]]) -> Vec<usize> {
    let edits = sets.iter().copied().flatten().unique_by(|it| it.identity());
    let edits = edits.sorted_by_key(|it| it.identity()).collect_vec();
    let mut contested = foldhash::HashSet::default();
    let mut moves = HashMap::<_, &Edit>::default();
    let mut furthest: Option<&Edit> = None;
    for edit in edits {
        let mut rivals = Vec::from_iter(furthest.filter(|it| overlap(it, edit)));
        for (side, address) in edit.moves.iter().flatten().enumerate() {
            rivals.extend(moves.insert((edit.file.real_path.parent(), side, address), edit));
        }
        for rival in rivals {
            contested.extend([rival.identity(), edit.identity()]);
        }
        if furthest.is_none_or(|it| {
            it.file.real_path != edit.file.real_path || it.range.end <= edit.range.end
        }) {
            furthest = Some(edit);
        }
    }
    let is_contested = |edits: &&[Edit]| edits.iter().any(|it| contested.contains(&it.identity()));
    sets.iter().positions(is_contested).collect()
}

/// `first` does not start after `second`.
fn overlap(first: &Edit, second: &Edit) -> bool {
    first.file.real_path == second.file.real_path
        && (second.range.start < first.range.end
            || (first.range == second.range && (first.moves.is_none() || second.moves.is_none())))
}
