//! Uses every core where there is enough work to pay for starting threads.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::LazyLock;

/// Below this many resources or findings, threads cost more than they save.
pub const ENOUGH_FOR_THREADS: usize = 32;

/// `None` where threads cannot start, as under a tight `ulimit`.
fn pool() -> Option<&'static ThreadPool> {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        let stack_for_deep_values = 8 << 20;
        let builder = ThreadPoolBuilder::new().stack_size(stack_for_deep_values);
        // To hand each job over and sleep would cost more than a small job takes.
        builder.use_current_thread().build().ok()
    });
    // Any other thread, as in tests, might wait for a member that is busy for good.
    POOL.as_ref()
        .filter(|pool| pool.current_thread_index().is_some())
}

/// Maps `items` in order, on several threads if there are at least `enough` of them.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    enough: usize,
    work: impl Fn(&'a T) -> R + Sync + Send,
) -> Vec<R> {
    // Items differ in cost, so a thread that took more would keep the others waiting at the end.
    let most_at_a_time = enough.div_ceil(4);
    match (items.len() >= enough).then(pool).flatten() {
        Some(pool) => pool.install(|| {
            items
                .par_iter()
                .with_max_len(most_at_a_time)
                .map(work)
                .collect()
        }),
        None => items.iter().map(work).collect(),
    }
}

/// Each thread takes the next item when it is free, so making an item overlaps with working on the one before.
/// It stops at the first `None`.
pub fn map_unordered<T: Send, R: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Option<R> + Sync + Send,
) -> Option<Vec<R>> {
    match pool() {
        Some(pool) => pool.install(|| items.par_bridge().map(work).collect()),
        None => items.map(work).collect(),
    }
}

/// Does both, side by side if they are `worth_threads`.
pub fn join<A: Send, B: Send>(
    worth_threads: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    match worth_threads.then(pool).flatten() {
        Some(pool) => pool.join(a, b),
        None => (a(), b()),
    }
}

/// Maps `items` in order, where the work is mostly to wait for the disk, so that more threads than cores help.
pub fn map_waiting<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().num_threads(6).build().ok());
    match (items.len() >= 4).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect()),
        None => items.into_iter().map(work).collect(),
    }
}
