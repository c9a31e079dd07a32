//! Cuts a plan's text between its top-level members while it is read.
//!
//! A cut is a guess from the text around it. `parts.rs` proves it, by parsing what lies on each side.

use memchr::memmem;
use std::io::{self, Read, Take};

/// Small enough to be searched while it is in the processor's cache.
const CHUNK: usize = 256 << 10;
const ROOM_FOR_A_PIPE: usize = 64 << 20;
const SMALL_PART: usize = 4 << 20;

/// A member that may start a part.
pub struct Start {
    /// What follows the comma before it. Space may stand between these.
    tokens: &'static [&'static str],
    /// It is a copy of the state, of which a `Plan` borrows nothing.
    is_state: bool,
}

/// In Terraform's order.
#[rustfmt::skip]
pub const STARTS: [Start; 6] = [
    Start { tokens: &["\"planned_values\":"], is_state: true },
    Start { tokens: &["\"resource_drift\":"], is_state: true },
    Start { tokens: &["\"resource_changes\":"], is_state: false },
    Start { tokens: &["\"prior_state\":"], is_state: true },
    // Many resources have an attribute called `configuration`.
    Start { tokens: &["\"configuration\":", "{", "\"provider_config\":"], is_state: false },
    Start { tokens: &["\"configuration\":", "{", "\"root_module\":"], is_state: false },
];

impl Start {
    /// The comma before the first such member that does not end within `text[..searched]`.
    fn comma_in(&self, text: &[u8], searched: usize) -> Option<usize> {
        let (last, earlier) = self.tokens.split_last()?;
        let from = searched.saturating_sub(last.len());
        let comma_before = |at: usize| {
            let mut tokens = earlier.iter().rev().chain(&[","]);
            let rest = tokens.try_fold(&text[..from + at], |rest, token| {
                rest.trim_ascii_end().strip_suffix(token.as_bytes())
            });
            rest.map(<[u8]>::len).filter(|comma| *comma > 0)
        };
        memmem::find_iter(&text[from..], last).find_map(comma_before)
    }
}

/// The comma at a cut becomes `}{`, which closes one part and opens the next.
pub struct Cutter<R> {
    reader: Take<R>,
    /// Read, and in no part yet.
    ahead: Vec<u8>,
    /// How much the reader may still hold, where that is known.
    expected: Option<usize>,
    /// How many of [`STARTS`] lie behind.
    passed: usize,
}

impl<R: Read> Cutter<R> {
    /// An input that reaches the reader's limit is too large.
    pub fn new(reader: Take<R>, ahead: Vec<u8>, length: Option<usize>) -> Self {
        Self {
            expected: length.map(|length| length.saturating_sub(ahead.len())),
            reader,
            ahead,
            passed: 0,
        }
    }

    pub fn is_at_state(&self) -> bool {
        STARTS[..self.passed].last().is_some_and(|it| it.is_state)
    }

    /// Fills `part` up to the next cut, or to the end of the input. True if more follows.
    pub fn read_part(&mut self, part: &mut Vec<u8>) -> io::Result<bool> {
        *part = std::mem::take(&mut self.ahead);
        // Memory that is never written to costs nothing, and growing would copy.
        part.try_reserve(self.expected.unwrap_or(ROOM_FOR_A_PIPE))?;
        let mut searched = 0;
        loop {
            // A plan may lack one of the members.
            let starts = STARTS.iter().enumerate().skip(self.passed).take(2);
            let cuts = starts.filter_map(|(at, start)| Some((start.comma_in(part, searched)?, at)));
            if let Some((comma, at)) = cuts.min() {
                (self.ahead, self.passed) = (part.split_off(comma), at + 1);
                part.push(b'}');
                self.ahead[0] = b'{';
                if part.len() < SMALL_PART {
                    part.shrink_to_fit(); // spare room counts against `ulimit -v`
                }
                return Ok(true);
            }
            searched = part.len();
            match self.reader.by_ref().take(CHUNK as u64).read_to_end(part)? {
                0 => return within_limit(&self.reader).and(Ok(false)),
                length => self.expected = self.expected.map(|it| it.saturating_sub(length)),
            }
        }
    }

    /// The whole input as it was, given all the parts that were read.
    pub fn rejoin(mut self, parts: impl Iterator<Item = Vec<u8>>) -> io::Result<Vec<u8>> {
        within_limit(&self.reader)?;
        let mut parts = parts.chain([self.ahead]).filter(|part| !part.is_empty());
        let mut whole = parts.next().unwrap_or_default();
        for part in parts {
            whole.pop();
            whole.try_reserve(part.len())?;
            whole.push(b',');
            whole.extend_from_slice(&part[1..]);
        }
        self.reader.read_to_end(&mut whole)?;
        within_limit(&self.reader).and(Ok(whole))
    }
}

fn within_limit<R>(reader: &Take<R>) -> io::Result<()> {
    (reader.limit() > 0).ok_or(io::ErrorKind::FileTooLarge.into())
}
