//! tfverdict says which replacements in a Terraform plan are spurious, and what the AWS provider drops.
//!
//! The command line is the interface. What is public here serves `main.rs` and the tests;
//! `docs/architecture.md` shows how data flows between the modules.

pub mod cli;
mod compare;
mod files;
mod findings;
mod fix;
mod gate;
mod judge;
mod limits;
mod model;
mod parallel;
mod plan;
mod prose;
mod report;
mod repository;
mod resource;
mod rules;
mod secrets;
mod source;
mod wildcard;

pub use cli::judge_text;
pub use model::{Kind, Rule};
pub use report::{Format, Report, Style};
