//! The words that every stage shares. Nothing here imports from another folder.

mod action;
pub mod address;
pub mod path;
mod rule;
mod sentence;
pub mod value;
pub mod version;

pub use action::{Action, Stake};
pub(crate) use rule::define_rules;
pub use rule::{EVERY_VERSION, Kind, Rule};
pub(crate) use sentence::say;
pub use sentence::{Piece, Sentence};
