//! Bytes from a file or a pipe, within the limits.

use super::Refusal;
use super::cut::Cutter;
use super::parts::Parts;
use crate::limits::{PLAN_BYTES, SMALL_FILE_BYTES};
use crate::plan::Plan;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;

const WORTH_PARTS: usize = 1 << 20;
const TOO_LARGE: &str = "It is larger than 1 GiB, the limit for a plan. Split the configuration, or plan with `-target`.";
const NO_MEMORY: &str = "There is not enough memory to read it (the limit for a plan is 1 GiB). Allow more, or split the configuration.";
const NO_FILE: &str =
    "There is no such file. Make one with `terraform show -json tfplan > plan.json`.";

/// A file or a pipe, of which the start has been read.
pub struct Opened {
    cutter: Cutter<Box<dyn Read + Send>>,
    /// It may be one large plan.
    is_worth_parts: bool,
    parts: Option<Parts>,
    /// A regular file, and its length.
    rereadable: Option<(Arc<File>, u64)>,
}

impl Opened {
    /// Reads standard input if there is no path.
    pub fn new(path: Option<&Path>) -> Result<Self, Refusal> {
        Self::open(path).map_err(refusal)
    }

    fn open(path: Option<&Path>) -> io::Result<Self> {
        let (mut reader, mut rereadable): (Box<dyn Read + Send>, _) = (Box::new(io::stdin()), None);
        if let Some(path) = path {
            let file = Arc::new(File::open(path)?);
            let metadata = file.metadata()?;
            rereadable = metadata.is_file().then(|| (file.clone(), metadata.len()));
            reader = Box::new(file);
        }
        let length = rereadable.as_ref().map(|(_, length)| *length);
        (length <= Some(PLAN_BYTES)).ok_or(io::ErrorKind::FileTooLarge)?;
        let (mut reader, mut start) = (reader.take(PLAN_BYTES + 1), Vec::new());
        let length = length.map(|length| length as usize);
        start.try_reserve(length.unwrap_or_default())?;
        reader
            .by_ref()
            .take(WORTH_PARTS as u64)
            .read_to_end(&mut start)?;
        if start.len() < WORTH_PARTS {
            *reader.get_mut() = Box::new(io::empty()); // a terminal would wait for a second end of input
        }
        Ok(Self {
            is_worth_parts: start.len() == WORTH_PARTS && start.starts_with(b"{"),
            cutter: Cutter::new(reader, start, length),
            parts: None,
            rereadable,
        })
    }

    /// The quick way with an input that is one large, sound plan. Any other needs [`Self::whole`].
    pub fn large_plan(&mut self) -> Option<Plan<'_>> {
        self.is_worth_parts.then_some(())?;
        let parts = self.parts.insert(Parts::default());
        parts.read(&mut self.cutter, self.rereadable.is_some())
    }

    pub fn whole(self) -> Result<Vec<u8>, Refusal> {
        let bytes = match (self.parts, self.rereadable) {
            (Some(parts), Some((mut file, length))) => {
                drop(parts);
                file.rewind()
                    .and_then(|()| read_within(file, length, PLAN_BYTES))
            }
            (parts, _) => self.cutter.rejoin(parts.unwrap_or_default().into_texts()),
        };
        bytes.map_err(refusal)
    }
}

fn refusal(error: io::Error) -> Refusal {
    Refusal::new(match error.kind() {
        io::ErrorKind::FileTooLarge => TOO_LARGE.to_owned(),
        io::ErrorKind::OutOfMemory => NO_MEMORY.to_owned(),
        io::ErrorKind::NotFound => NO_FILE.to_owned(),
        _ => format!("It cannot be read: {error}. Check the path and its permissions."),
    })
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
