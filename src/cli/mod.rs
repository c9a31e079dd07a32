//! The options, the config file and the commands.

mod allow;
mod commands;
mod config;
mod config_file;
mod fix;
mod options;
mod run;

pub use commands::{Exit, execute};
pub use options::Cli;
pub use run::judge_text;
