//! One splice of a file's bytes, and what is around a place.

use crate::model::value::Str;
use crate::source::written::{File, Span};
use std::ffi::OsStr;
use std::ops::Range;
use std::sync::Arc;

/// Puts `text` in the place of a range of a file's bytes.
#[derive(Clone)]
pub struct Edit {
    pub file: Arc<File>,
    pub range: Range<usize>,
    pub text: String,
    /// For a `moved` block: its `from` and its `to`. Any number of them can go in one place.
    pub moves: Option<[Str; 2]>,
}

/// Equal for two edits that do the same, whichever plan wants them.
pub type Identity<'a> = (&'a OsStr, usize, usize, &'a str);

impl Edit {
    pub fn new(file: &Arc<File>, range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            file: file.clone(),
            range,
            text: text.into(),
            moves: None,
        }
    }

    pub fn identity(&self) -> Identity<'_> {
        (
            self.file.real_path.as_os_str(),
            self.range.start,
            self.range.end,
            &self.text,
        )
    }
}

/// Some bytes, with edits made. Those must be in order, within the range and apart.
pub fn spliced<'a>(
    file: &File,
    range: Range<usize>,
    edits: impl IntoIterator<Item = &'a Edit>,
) -> Vec<u8> {
    let (mut bytes, mut copied) = (Vec::with_capacity(range.len()), range.start);
    for edit in edits {
        bytes.extend(file.bytes.get(copied..edit.range.start).unwrap_or_default());
        bytes.extend(edit.text.bytes());
        copied = copied.max(edit.range.end);
    }
    bytes.extend(file.bytes.get(copied..range.end).unwrap_or_default());
    bytes
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

impl Span {
    pub(super) fn text(&self) -> &str {
        self.file.text(self.range.clone())
    }

    pub(super) fn holds(&self, inner: &Self) -> bool {
        Arc::ptr_eq(&self.file, &inner.file)
            && self.range.start <= inner.range.start
            && inner.range.end <= self.range.end
    }
}

impl File {
    /// Empty unless the range is UTF-8.
    pub(super) fn text(&self, range: Range<usize>) -> &str {
        str::from_utf8(self.bytes.get(range).unwrap_or_default()).unwrap_or_default()
    }

    pub(super) fn line_start(&self, at: usize) -> usize {
        self.line_range(at).start
    }

    /// Before the line's `\r\n` or `\n`.
    pub(super) fn line_end(&self, at: usize) -> usize {
        let line = self.line_range(at);
        let content = &self.bytes[line.clone()];
        line.start + content.trim_suffix(b"\n").trim_suffix(b"\r").len()
    }

    /// The line end that the file has at this place.
    pub(super) fn newline(&self, at: usize) -> &'static str {
        let is_crlf = |at| self.bytes[self.line_range(at)].ends_with(b"\r\n");
        let is_last = !self.bytes[self.line_range(at)].ends_with(b"\n");
        if is_crlf(if is_last { 0 } else { at }) {
            "\r\n"
        } else {
            "\n"
        }
    }

    pub(super) fn after_blanks(&self, at: usize) -> usize {
        at + self.bytes[at..]
            .iter()
            .take_while(|it| is_blank(it))
            .count()
    }

    pub(super) fn before_blanks(&self, at: usize) -> usize {
        at - self.bytes[..at]
            .iter()
            .rev()
            .take_while(|it| is_blank(it))
            .count()
    }

    /// Past blanks and line ends.
    pub(super) fn after_space(&self, at: usize) -> usize {
        self.bytes.len() - self.bytes[at..].trim_ascii_start().len()
    }

    pub(super) fn before_space(&self, at: usize) -> usize {
        self.bytes[..at].trim_ascii_end().len()
    }

    pub(super) fn indentation(&self, at: usize) -> &str {
        let start = self.line_start(at);
        self.text(start..self.after_blanks(start))
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        self.before_blanks(at) == self.line_start(at)
    }

    /// Nothing but a comment follows on its line.
    pub(super) fn ends_line(&self, at: usize) -> bool {
        let rest = &self.bytes[self.after_blanks(at)..];
        matches!(rest, [] | [b'\r' | b'\n' | b'#', ..] | [b'/', b'/', ..])
    }

    /// Past the comma that follows, if one does.
    pub(super) fn after_comma(&self, at: usize) -> Option<usize> {
        let next = self.after_space(at);
        (self.bytes.get(next) == Some(&b',')).then_some(next + 1)
    }
}

/// Whether some HCL or YAML has a comment outside its quoted strings.
pub fn has_comment(text: &str) -> bool {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.bytes().enumerate().any(|(at, byte)| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        !is_quoted && matches!(&text.as_bytes()[at..], [b'#', ..] | [b'/', b'/' | b'*', ..])
    })
}

/// Whether some source has an interpolation or a directive.
pub fn has_template(text: &str) -> bool {
    let mut leads = text.match_indices('{').map(|(at, _)| &text[..at]);
    leads.any(|it| it.ends_with(['$', '%']) && !it.ends_with("$$") && !it.ends_with("%%"))
}
