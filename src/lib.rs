//! tfverdict judges the EMR, Batch and ECS changes in a Terraform plan.
//!
//! The command line is the interface. What is public here serves `main.rs` and the tests;
//! `docs/architecture.md` shows how data flows between the modules.

pub mod cli;
pub mod commands;
mod compare;
mod gate;
mod input;
mod judge;
mod limits;
mod parallel;
mod plan;
mod prose;
mod report;
mod repository;
mod resource;
mod rules;
mod run;
mod secrets;
mod source;
mod wildcard;

pub use compare::{Kind, Rule};
pub use report::{Format, Report, Style};
pub use run::judge_text;
