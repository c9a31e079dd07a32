//! Makes edits, a few whole lines at a time, and lines up again what `terraform fmt` had lined up there.

use super::align::{self, Line};
use super::edit::{Edit, spliced};
use crate::source::written::File;
use foldhash::HashMap;
use itertools::Itertools;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// Remembers the lines of each file that needed lining up.
#[derive(Default)]
pub struct Splicer(Mutex<HashMap<PathBuf, Arc<[Line]>>>);

/// Whole lines, and the edits in them.
pub struct Window<'a> {
    pub file: &'a Arc<File>,
    pub range: Range<usize>,
    pub edits: Vec<&'a Edit>,
    may_need_aligning: bool,
}

impl Window<'_> {
    pub fn edited(&self) -> Vec<u8> {
        let old = &self.file.bytes[self.range.clone()];
        let new = spliced(self.file, self.range.clone(), self.edits.iter().copied());
        match self.may_need_aligning && align::aligned(old) == old {
            true => align::aligned(&new),
            false => new,
        }
    }
}

/// Whether a `=` or a comment may now stand in another column.
fn may_shift(edit: &Edit) -> bool {
    let extension = edit.file.real_path.extension().unwrap_or_default();
    ["tf", "tofu", "tfvars"].iter().any(|it| extension == *it)
        && edit.moves.is_none()
        && !edit
            .text
            .eq_ignore_ascii_case(edit.file.text(edit.range.clone()))
}

impl Splicer {
    /// The whole new content of each file that the edits are in.
    pub fn contents<'a>(
        &self,
        edits: impl IntoIterator<Item = &'a Edit>,
    ) -> Vec<(Arc<File>, Vec<u8>)> {
        let windows = self.windows(edits, usize::MAX);
        let content = |windows: &[Window]| {
            let (file, mut bytes, mut copied) = (windows[0].file, Vec::new(), 0);
            for window in windows {
                bytes.extend(
                    file.bytes
                        .get(copied..window.range.start)
                        .unwrap_or_default(),
                );
                bytes.extend(window.edited());
                copied = window.range.end;
            }
            bytes.extend(file.bytes.get(copied..).unwrap_or_default());
            (file.clone(), bytes)
        };
        windows
            .chunk_by(|a, b| a.file.real_path == b.file.real_path)
            .map(content)
            .collect()
    }

    /// In order, each edit once. A window takes in at most `reach` more lines on each side for the sake of alignment.
    pub fn windows<'a>(
        &self,
        edits: impl IntoIterator<Item = &'a Edit>,
        reach: usize,
    ) -> Vec<Window<'a>> {
        let edits = edits.into_iter().unique_by(|it| it.identity());
        let edits = edits
            .sorted_by_key(|it| (&it.file.real_path, it.range.start, it.range.end))
            .collect_vec();
        let mut windows: Vec<Window> = Vec::new();
        for edits in edits.chunk_by(|a, b| a.file.real_path == b.file.real_path) {
            let (file, first) = (&edits[0].file, windows.len());
            let lines = edits
                .iter()
                .any(|it| may_shift(it))
                .then(|| self.lines(file));
            for edit in edits {
                let last = windows[first..].last_mut();
                let covered = last.as_ref().map_or(0, |it| it.range.end);
                let range = match &lines {
                    Some(lines) => neighbourhood(lines, &edit.range, covered, reach),
                    None => file.line_start(edit.range.start)..file.line_range(edit.range.end).end,
                };
                match last.filter(|it| range.start <= it.range.end) {
                    Some(last) => {
                        last.range.end = covered.max(range.end);
                        last.edits.push(edit);
                    }
                    None => windows.push(Window {
                        file,
                        range,
                        edits: vec![edit],
                        may_need_aligning: lines.is_some(),
                    }),
                }
            }
        }
        windows
    }

    fn lines(&self, file: &File) -> Arc<[Line]> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let lines = known.entry(file.real_path.clone());
        lines
            .or_insert_with(|| align::lines(&file.bytes).into())
            .clone()
    }
}

/// The lines of an edit, and those around them that are or could become lined up with them.
/// Lines before `covered` are in a window already, so they are not walked again.
fn neighbourhood(
    lines: &[Line],
    edit: &Range<usize>,
    covered: usize,
    reach: usize,
) -> Range<usize> {
    let line_at = |at| {
        lines
            .partition_point(|it| it.range.start <= at)
            .saturating_sub(1)
    };
    let (first, last) = (line_at(edit.start), line_at(edit.end));
    let above = lines[..first].iter().rev().take(reach);
    let above = above
        .take_while(|it| it.is_aligned_with_others())
        .take_while_inclusive(|it| it.range.start >= covered);
    let below = lines[last + 1..].iter().take(reach);
    let below = below.take_while(|it| it.is_aligned_with_others() && it.range.end > covered);
    above.last().unwrap_or(&lines[first]).range.start
        ..below.last().unwrap_or(&lines[last]).range.end
}
