//! Bytes from a file or a pipe, within the limits.

use super::Refusal;
use crate::limits::{PLAN_BYTES, SMALL_FILE_BYTES};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const WORTH_TWO_CORES: u64 = 16 << 20;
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
    match file.metadata()?.len() {
        length @ WORTH_TWO_CORES..=PLAN_BYTES => read_halves(&file, path, length as usize),
        length => read_within(&file, length, PLAN_BYTES),
    }
}

/// Copying a large plan takes a fifth of its run, so two cores share that.
fn read_halves(mut file: &File, path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = bytemuck::try_zeroed_vec(length).or(Err(io::ErrorKind::OutOfMemory))?;
    let (first, second) = bytes.split_at_mut(length / 2);
    let read_second = || {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(length as u64 / 2))?;
        file.read_exact(second)
    };
    let (first, second) = crate::parallel::join(true, || file.read_exact(first), read_second);
    first.and(second).and(Ok(bytes))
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
