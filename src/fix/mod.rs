//! `--fix`: from assessments to byte edits that are proven harmless. `docs/fix.md` says what is promised.
//!
//! An assessment has a *remedy*, which is steps on paths. Followed through what is written, those are a *wish*. The
//! wish is placed as *edits*, and the two together are a *patch*, which is tried by evaluating the source again.

mod align;
mod apply;
mod check;
mod edit;
mod follow;
mod groups;
mod hunks;
mod left;
mod members;
mod moved;
mod names;
mod place;
mod premises;
mod proposals;
mod remedy;
mod spell;
mod splice;
mod strings;
mod unheard;
mod unseen;
mod wish;

pub use apply::Fixer;
pub use hunks::Hunk;
pub use left::Left;
pub use proposals::{Proposal, Proposals};

use crate::model::Rule;
use edit::Edit;
use serde::Serialize;
use wish::Wish;

/// Who may decide on an edit. `--fix` makes those up to the one that it is given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Applicability {
    /// AWS is sent the same thing, or keeps the same object
    Safe,
    /// Also what is your choice: a misspelt key, a pinned default, a move that is not proven
    #[value(name = "all")]
    Unsafe,
}

/// Which of an assessment's findings.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Verdict,
    Perpetual,
    Dropped(&'static Rule),
}

/// The edits for one finding, and what they should make of the resource.
#[derive(Default)]
struct Patch {
    address: String,
    wish: Wish,
    edits: Vec<Edit>,
    /// Only the resource itself can read what is edited.
    is_private: bool,
}
