//! Bytes from a file or a pipe, within the limits.

use super::Refusal;
use crate::limits::{PLAN_BYTES, SMALL_FILE_BYTES};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const TOO_LARGE: &str = "It is larger than 1 GiB, the limit for a plan. Split the configuration, or plan with `-target`.";
const NO_MEMORY: &str = "There is not enough memory to read it (the limit for a plan is 1 GiB). Allow more, or split the configuration.";
const NO_FILE: &str =
    "There is no such file. Make one with `terraform show -json tfplan > plan.json`.";

/// Reads standard input if there is no path.
pub fn read_plan(path: Option<&Path>) -> Result<Vec<u8>, Refusal> {
    open(path).map_err(|error| {
        Refusal::new(match error.kind() {
            io::ErrorKind::FileTooLarge => TOO_LARGE.to_owned(),
            io::ErrorKind::OutOfMemory => NO_MEMORY.to_owned(),
            io::ErrorKind::NotFound => NO_FILE.to_owned(),
            _ => format!("It cannot be read: {error}. Check the path and its permissions."),
        })
    })
}

fn open(path: Option<&Path>) -> io::Result<Vec<u8>> {
    let Some(path) = path else {
        return read_within(io::stdin().lock(), 0, PLAN_BYTES);
    };
    let file = File::open(path)?;
    read_within(&file, file.metadata()?.len(), PLAN_BYTES)
}

fn read_within(reader: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if expected <= limit {
        bytes.try_reserve(expected as usize)?;
        let mut reader = reader.take(limit);
        reader.read_to_end(&mut bytes)?;
        if bytes.len() < limit as usize || reader.into_inner().read(&mut [0])? == 0 {
            return Ok(bytes);
        }
    }
    Err(io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("it is larger than the limit of {} MiB", limit >> 20),
    ))
}

/// The text of a `.tf` file, a lock file or the config file.
pub fn read_small(path: &Path) -> io::Result<String> {
    let metadata = path.metadata()?;
    if metadata.is_dir() || (!metadata.is_file() && path.extension().is_some()) {
        return Err(io::Error::other("it is not a regular file")); // opening a named pipe would wait for ever
    }
    Ok(encoding_rs::UTF_8
        .decode(&read_within(
            File::open(path)?,
            metadata.len(),
            SMALL_FILE_BYTES,
        )?)
        .0
        .into_owned())
}
