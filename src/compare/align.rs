//! Lines up two ordered lists. Every pair is compared afterwards, so a poor alignment is only less tidy.

use crate::model::value::{Data, Value};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::hash::{DefaultHasher, Hash, Hasher};

/// A position in each list, or in only one.
pub type Pair = (Option<usize>, Option<usize>);

/// Diffing takes quadratic time, so it is done a window at a time.
const WINDOW: usize = 128;

pub fn align(before: &[&Value], after: &[&Value]) -> Vec<Pair> {
    if before.len() == 1 && after.len() == 1 {
        return vec![(Some(0), Some(0))];
    }
    let (before, after) = (digests(before), digests(after));
    let (mut pairs, mut old_done, mut new_done) = (Vec::new(), 0, 0);
    while old_done < before.len() || new_done < after.len() {
        let (old_start, new_start) = (old_done, new_done);
        let (old_end, new_end) = (
            before.len().min(old_start + WINDOW),
            after.len().min(new_start + WINDOW),
        );
        let is_last = old_end == before.len() && new_end == after.len();
        for operation in capture_diff_slices(
            Algorithm::Myers,
            &before[old_start..old_end],
            &after[new_start..new_end],
        ) {
            // A late mismatch may be only the window's edge, so the next window looks at it again.
            if !is_last
                && operation.tag() != DiffTag::Equal
                && (old_done - old_start).max(new_done - new_start) >= WINDOW / 2
            {
                break;
            }
            let (old_count, new_count) = (operation.old_range().len(), operation.new_range().len());
            pairs.extend((0..old_count.max(new_count)).map(|at| {
                (
                    (at < old_count).then_some(old_done + at),
                    (at < new_count).then_some(new_done + at),
                )
            }));
            (old_done, new_done) = (old_done + old_count, new_done + new_count);
        }
    }
    pairs
}

/// Whether these look like the same members in another order.
pub fn is_reordering(before: &[&Value], after: &[&Value]) -> bool {
    let (mut before, mut after) = (digests(before), digests(after));
    let differs = before != after;
    before.sort_unstable();
    after.sort_unstable();
    differs && before == after
}

fn digests(values: &[&Value]) -> Vec<u64> {
    values.iter().copied().map(digest).collect()
}

/// A hash that passes over empty fields and the case of keys. It never proves two values equal.
pub fn digest(value: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    match &value.data {
        Data::List(items) => items.iter().for_each(|item| digest(item).hash(&mut hasher)),
        Data::Object(entries) => {
            let of_entry = |(key, inner): &(crate::model::value::Str, Value)| {
                let mut hasher = DefaultHasher::new();
                (key.to_ascii_lowercase(), digest(inner)).hash(&mut hasher);
                hasher.finish()
            };
            entries
                .iter()
                .filter(|entry| !entry.1.is_zero())
                .map(of_entry)
                .fold(0, u64::wrapping_add)
                .hash(&mut hasher);
        }
        _ => (value.scalar(), value.is_true()).hash(&mut hasher),
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_stays_aligned_across_windows() {
        let before: Vec<Value> = (0..1000).map(Value::from).collect();
        let after: Vec<Value> = (-3..1000)
            .filter(|number| *number != 700)
            .map(Value::from)
            .collect();
        let pairs = align(
            &before.iter().collect::<Vec<_>>(),
            &after.iter().collect::<Vec<_>>(),
        );
        let unequal: Vec<_> = pairs
            .iter()
            .filter(|(old, new)| {
                old.zip(*new)
                    .is_none_or(|(old, new)| before[old] != after[new])
            })
            .collect();
        assert_eq!(
            unequal,
            [
                &(None, Some(0)),
                &(None, Some(1)),
                &(None, Some(2)),
                &(Some(700), None)
            ]
        );
        assert_eq!(pairs.len(), 1003);
    }

    #[test]
    fn every_member_is_in_exactly_one_pair() {
        for (old, new) in [
            (0..300, 0..1),
            (0..1, 0..300),
            (0..128, 0..129),
            (0..300, 100..500),
            (0..0, 0..200),
            (0..200, 900..1300),
        ] {
            let [before, after] =
                [old, new].map(|range| range.map(Value::from).collect::<Vec<_>>());
            let pairs = align(
                &before.iter().collect::<Vec<_>>(),
                &after.iter().collect::<Vec<_>>(),
            );
            assert!(pairs.iter().filter_map(|pair| pair.0).eq(0..before.len()));
            assert!(pairs.iter().filter_map(|pair| pair.1).eq(0..after.len()));
        }
    }

    #[test]
    fn members_that_differ_in_a_nested_list_are_told_apart() {
        let [a, b] = [1, 2].map(|number| Value::list([number.into()]));
        assert!(is_reordering(&[&a, &b], &[&b, &a]));
        assert!(!is_reordering(&[&a, &b], &[&a, &b]) && !is_reordering(&[&a, &b], &[&a, &a]));
    }
}
