//! What a plan leaves out, and so what a pass does not vouch for.

use crate::plan::Plan;
use crate::prose::{code, count};

pub fn incompleteness(plan: &Plan, name: &str) -> Option<String> {
    let name = code(name);
    match plan.deferred_count() {
0 => plan.is_incomplete().then(|| format!("{name} is incomplete, as after `-target`: what it leaves out is not judged. Judge a full plan too.")),
deferred => Some(format!("{name} is incomplete: it defers {} to a later plan. They are judged as far as they are known; judge that plan too.", count(deferred, "change"))),
}
}
