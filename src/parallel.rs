//! Uses every core where there is enough work to pay for starting threads.

use rayon::prelude::*;
use std::sync::LazyLock;

/// `None` where threads cannot start, as under a tight `ulimit`.
static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
    let stack_for_deep_values = 8 << 20;
    rayon::ThreadPoolBuilder::new()
        .stack_size(stack_for_deep_values)
        .build()
        .ok()
});

/// Maps `items` in order, on several threads if there are at least `enough` of them.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    enough: usize,
    work: impl Fn(&'a T) -> R + Sync + Send,
) -> Vec<R> {
    match (items.len() >= enough).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.par_iter().map(work).collect()),
        None => items.iter().map(work).collect(),
    }
}

/// Does both, side by side if they are `worth_threads`.
pub fn join<A: Send, B: Send>(
    worth_threads: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    match worth_threads.then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.join(a, b),
        None => (a(), b()),
    }
}
