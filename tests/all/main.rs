//! All the tests in one program, which links faster than several.

mod anytype;
mod autofix;
mod chains;
mod common;
mod config_files;
mod costs;
mod fixes;
mod formats;
mod gate;
mod generated;
mod input;
mod large;
mod limits;
mod neighbours;
mod proof;
mod properties;
mod recordings;
mod rules;
mod secret_forms;
mod secrets;
mod source;
mod terragrunt;
mod verdicts;
mod waivers;
mod written;
