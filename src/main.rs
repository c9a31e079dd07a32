use clap::Parser;
use std::process::ExitCode;

/// Judging makes millions of small values, and this also maps a large plan's memory in huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(tfverdict::cli::execute(tfverdict::cli::Cli::parse()) as u8)
}
