//! One finding's edits as the lines that change. These hold the file's own text, secrets included.

use super::edit::Edit;
use super::splice::{Splicer, Window};
use super::strings::differing;
use crate::source::written::File;
use similar::{Algorithm, DiffTag};
use std::ops::Range;
use std::sync::Arc;

/// How many lines on each side are looked at for alignment. Making the edits has no such limit.
const REACH: usize = 40;
/// Longer lines are not worth showing, and many findings may share them.
const LARGEST_WINDOW: usize = 16 << 10;

/// A run of lines that change.
pub struct Hunk {
    pub file: Arc<File>,
    /// The bytes that differ, and what takes their place.
    pub range: Range<usize>,
    pub text: String,
    /// `None` where they are too long to show.
    pub lines: Option<Lines>,
    /// Only the spacing within each line changes.
    pub is_spacing: bool,
    /// It adds a `moved` block, and has none of the file's text.
    pub is_move: bool,
}

pub struct Lines {
    /// The number of the first, in the file as it is.
    pub number: usize,
    pub old: String,
    pub new: String,
}

pub fn of(splicer: &Splicer, edits: &[Edit]) -> Vec<Hunk> {
    let windows = splicer.windows(edits, REACH);
    let hunks = |window: &Window| by_lines(window).unwrap_or_else(|| as_they_are(window));
    windows.iter().flat_map(hunks).collect()
}

fn as_they_are(window: &Window) -> Vec<Hunk> {
    let hunk = |edit: &&Edit| Hunk {
        file: edit.file.clone(),
        range: edit.range.clone(),
        text: edit.text.clone(),
        // A `moved` block goes between lines.
        lines: edit.moves.as_ref().map(|_| Lines {
            number: edit.file.line_at(edit.range.start) + 1,
            old: String::new(),
            new: edit.text.trim_start().to_owned(),
        }),
        is_spacing: false,
        is_move: edit.moves.is_some(),
    };
    window.edits.iter().map(hunk).collect()
}

fn by_lines(window: &Window) -> Option<Vec<Hunk>> {
    let is_shown =
        window.range.len() <= LARGEST_WINDOW && window.edits.iter().all(|it| it.moves.is_none());
    let new = String::from_utf8(is_shown.then(|| window.edited())?).ok()?;
    let old = str::from_utf8(&window.file.bytes[window.range.clone()]).ok()?;
    let [old, new] = [old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let [old_words, new_words] = [&old, &new].map(|lines| {
        let words = lines
            .iter()
            .map(|line| line.split_whitespace().collect::<Vec<_>>());
        words.collect::<Vec<_>>()
    });
    let (mut hunks, mut at) = (Vec::new(), window.range.start);
    let mut add = |old: &[&str], new: &[&str], is_spacing| {
        let (old, new) = (old.concat(), new.concat());
        let (start, (gone, added)) = (at, differing(&old, &new));
        at += old.len();
        if old != new {
            hunks.push(Hunk {
                file: window.file.clone(),
                range: start + gone.start..start + gone.end,
                text: new[added].to_owned(),
                lines: Some(Lines {
                    number: window.file.line_at(start),
                    old,
                    new,
                }),
                is_spacing,
                is_move: false,
            });
        }
    };
    for step in similar::capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
        match step.as_tag_tuple() {
            (DiffTag::Equal, from, to) => from
                .zip(to)
                .for_each(|(from, to)| add(&old[from..=from], &new[to..=to], true)),
            (_, from, to) => add(&old[from], &new[to], false),
        }
    }
    Some(hunks)
}
