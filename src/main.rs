use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(tfverdict::cli::execute(tfverdict::cli::Cli::parse()) as u8)
}
