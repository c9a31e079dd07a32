//! Finds files, decodes them, splits them into documents, and refuses what is not a plan.

mod cut;
mod find;
mod not_a_plan;
mod other;
mod parts;
mod read;
mod split;
mod terragrunt;

pub use find::{Input, find, is_searched};
pub use read::{Opened, read_small};
pub use split::plans_in;
pub use terragrunt::UNIT_FILE;

/// Why some input gave no plan to judge.
pub struct Refusal {
    /// The cause and the next step, as whole sentences.
    pub message: String,
    pub in_folder: InFolder,
}

/// What becomes of a refusal for a file that was only found in a folder.
#[derive(Clone, Copy, PartialEq)]
pub enum InFolder {
    Error,
    /// It does not come from Terraform, so it is an error only if its name says that it should be a plan.
    ByName,
    /// It is one of tfverdict's own reports.
    PassOver,
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            in_folder: InFolder::Error,
        }
    }
}
