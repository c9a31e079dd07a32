//! The options, the config file and the commands.

mod commands;
mod config;
mod options;
mod run;

pub use commands::{Exit, execute};
pub use options::Cli;
pub use run::judge_text;
