use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(tfverdict::commands::execute(tfverdict::cli::Cli::parse()) as u8)
}
