//! Makes edits, a few whole lines at a time, and lines up again what `terraform fmt` had lined up there.

use super::align::{self, Levels, Line};
use super::edit::{Edit, spliced};
use crate::source::written::File;
use foldhash::HashMap;
use itertools::Itertools;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// How far an edited file is finished.
#[derive(Clone, Copy)]
pub enum Finish {
    /// As it would be written.
    LaidOut,
    /// Without lining anything up, which changes no value. That is enough where nothing will be written.
    Bare,
}

/// Remembers the lines of each file that needed lining up.
#[derive(Default)]
pub struct Splicer(Mutex<HashMap<PathBuf, Arc<Layout>>>);

/// An HCL file's lines, and the levels of indentation that each starts within.
struct Layout {
    lines: Vec<Line>,
    levels: Vec<Levels>,
}

/// Whole lines, and the edits in them.
pub struct Window<'a> {
    pub file: &'a Arc<File>,
    pub range: Range<usize>,
    pub edits: Vec<&'a Edit>,
    /// Those that it starts within. `None` if no edit to its file can move anything to another column.
    levels: Option<Levels>,
}

impl Window<'_> {
    pub fn edited(&self) -> Vec<u8> {
        let old = &self.file.bytes[self.range.clone()];
        let new = spliced(self.file, self.range.clone(), self.edits.iter().copied());
        match &self.levels {
            Some(levels) => laid_out_like(old, new, levels),
            None => new,
        }
    }
}

/// Each of the formatter's rules is applied only if the old text kept it.
fn laid_out_like(old: &[u8], mut new: Vec<u8>, levels: &Levels) -> Vec<u8> {
    let indented = |text: &[u8]| align::indented(text, levels.clone());
    for rule in [&indented as &dyn Fn(&[u8]) -> Vec<u8>, &align::aligned] {
        let formatted = rule(&new);
        if formatted != new && rule(old) == old {
            new = formatted;
        }
    }
    new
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
        finish: Finish,
    ) -> Vec<(Arc<File>, Vec<u8>)> {
        let content = |edits: &[&Edit]| {
            let file = &edits[0].file;
            let bytes = match finish {
                Finish::LaidOut if edits.iter().any(|it| may_shift(it)) => {
                    self.laid_out(file, edits)
                }
                _ => spliced(file, 0..file.bytes.len(), edits.iter().copied()),
            };
            (file.clone(), bytes)
        };
        in_order(edits)
            .chunk_by(is_same_file)
            .map(content)
            .collect()
    }

    fn laid_out(&self, file: &File, edits: &[&Edit]) -> Vec<u8> {
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for window in self.windows(edits.iter().copied(), usize::MAX) {
            bytes.extend(
                file.bytes
                    .get(copied..window.range.start)
                    .unwrap_or_default(),
            );
            bytes.extend(window.edited());
            copied = window.range.end;
        }
        bytes.extend(file.bytes.get(copied..).unwrap_or_default());
        // Brackets that have moved to another line can change the indentation beyond their window.
        laid_out_like(&file.bytes, bytes, &Levels::default())
    }

    /// In order, each edit once. A window takes in at most `reach` more lines on each side for the sake of alignment.
    pub fn windows<'a>(
        &self,
        edits: impl IntoIterator<Item = &'a Edit>,
        reach: usize,
    ) -> Vec<Window<'a>> {
        let mut windows: Vec<Window> = Vec::new();
        for edits in in_order(edits).chunk_by(is_same_file) {
            let (file, first) = (&edits[0].file, windows.len());
            let layout = edits
                .iter()
                .any(|it| may_shift(it))
                .then(|| self.layout(file));
            for edit in edits {
                let last = windows[first..].last_mut();
                let covered = last.as_ref().map_or(0, |it| it.range.end);
                let range = match &layout {
                    Some(layout) => neighbourhood(&layout.lines, &edit.range, covered, reach),
                    None => file.line_start(edit.range.start)..file.line_range(edit.range.end).end,
                };
                match last.filter(|it| range.start <= it.range.end) {
                    Some(last) => {
                        last.range.end = covered.max(range.end);
                        last.edits.push(edit);
                    }
                    None => windows.push(Window {
                        levels: layout
                            .as_ref()
                            .map(|it| it.levels[line_at(&it.lines, range.start)].clone()),
                        file,
                        range,
                        edits: vec![edit],
                    }),
                }
            }
        }
        windows
    }

    fn layout(&self, file: &File) -> Arc<Layout> {
        let read = || {
            let (lines, mut levels) = (align::lines(&file.bytes), Levels::default());
            let before = |line| {
                let before = levels.clone();
                levels.pass(line);
                before
            };
            let levels = lines.iter().map(before).collect();
            Arc::new(Layout { lines, levels })
        };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry(file.real_path.clone())
            .or_insert_with(read)
            .clone()
    }
}

fn in_order<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Vec<&'a Edit> {
    let edits = edits.into_iter().unique_by(|it| it.identity());
    edits
        .sorted_by_key(|it| (it.file.real_path.as_os_str(), it.range.start, it.range.end))
        .collect()
}

fn is_same_file(a: &&Edit, b: &&Edit) -> bool {
    a.file.real_path.as_os_str() == b.file.real_path.as_os_str()
}

fn line_at(lines: &[Line], offset: usize) -> usize {
    lines
        .partition_point(|it| it.range.start <= offset)
        .saturating_sub(1)
}

/// The lines of an edit, and those around them that are or could become lined up with them.
/// Lines before `covered` are in a window already, so they are not walked again.
fn neighbourhood(
    lines: &[Line],
    edit: &Range<usize>,
    covered: usize,
    reach: usize,
) -> Range<usize> {
    let (first, last) = (line_at(lines, edit.start), line_at(lines, edit.end));
    let above = lines[..first].iter().rev().take(reach);
    let above = above
        .take_while(|it| it.is_aligned_with_others())
        .take_while_inclusive(|it| it.range.start >= covered);
    let below = lines[last + 1..].iter().take(reach);
    let below = below.take_while(|it| it.is_aligned_with_others() && it.range.end > covered);
    above.last().unwrap_or(&lines[first]).range.start
        ..below.last().unwrap_or(&lines[last]).range.end
}
