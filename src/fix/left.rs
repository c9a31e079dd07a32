//! Why a finding is left alone.

use crate::source::Location;
use crate::source::written::Written;
use std::path::PathBuf;

#[derive(Clone)]
pub enum Left {
    /// Its rules have only advice.
    NoEdit,
    Shifted,
    /// Its own source was not found.
    NoSource,
    /// The source is not what was planned, as after a `--fix`.
    Differs,
    /// An expression yields the value, at this place if that is known.
    Computed(Option<Location>),
    /// The edit is right only beside a value that an expression yields, at this place if that is known.
    Depends(Option<Location>),
    /// It is written in a way that has no exact edit.
    Layout,
    Comment,
    LineEnds,
    /// The object has the key in another spelling too.
    KeyTaken,
    Secret,
    Fetched,
    Generated(PathBuf),
    /// Other root modules may read this file, and have been applied with what it says.
    Shared(PathBuf),
    AlreadyMoved,
    /// This other reader's value would change.
    Changes(String),
    /// This reader would no longer evaluate.
    Breaks(String),
    NotAsWished,
    /// This cannot be evaluated, and may read the same place.
    Unread(String),
    /// Telling harmful edits from the others would take too long.
    Unchecked,
    /// Another finding wants something else in the same place.
    Conflict,
    /// The edit would change what this other plan does.
    HarmsPlan(String),
    /// This file names the edited one, and belongs to no plan of the run.
    Unheard(PathBuf),
    /// It shares an edit with a finding that is left.
    Shares,
    /// It needs no edit of its own, and what it follows is left.
    Follows,
    Unwritable(PathBuf),
}

impl Left {
    pub(super) fn computed(value: &Written) -> Self {
        Self::Computed(value.origin.span.as_ref().map(|it| it.location()))
    }
}
