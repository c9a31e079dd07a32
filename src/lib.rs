//! tfverdict judges the EMR, Batch and ECS changes in a Terraform plan.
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
