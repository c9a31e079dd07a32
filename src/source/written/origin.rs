//! Where a value is written, exactly enough to splice bytes there.

use crate::source::Location;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// A file as it is on disk, with any BOM and its own line ends.
pub struct File {
    /// As a report shows it.
    pub path: PathBuf,
    /// Absolute and through no link, so the same for every way to reach the file.
    pub real_path: PathBuf,
    pub bytes: Vec<u8>,
    line_ends: OnceLock<Vec<usize>>,
}

impl File {
    pub fn new(path: PathBuf, real_path: PathBuf, bytes: Vec<u8>) -> Self {
        Self {
            path,
            real_path,
            bytes,
            line_ends: OnceLock::new(),
        }
    }

    fn line_ends(&self) -> &[usize] {
        self.line_ends
            .get_or_init(|| memchr::memchr_iter(b'\n', &self.bytes).collect())
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.line_ends().partition_point(|end| *end < offset) + 1
    }

    /// The line that holds an offset, with its line end.
    pub fn line_range(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.line_ends().split_at(self.line_at(offset) - 1);
        before.last().map_or(0, |end| end + 1)
            ..after.first().map_or(self.bytes.len(), |end| end + 1)
    }
}

/// The language in which some bytes spell a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// In a `.tf` or `.tfvars` file, or between `${` and `}`.
    Hcl,
    /// In a `.tf.json` file, where each string is a template.
    HclJson,
    Json,
    Yaml,
    /// A whole file's text.
    Plain,
}

/// The string that some bytes are part of, which says what has to be escaped there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// None: the bytes are the file's own language.
    Bare,
    /// A quoted HCL string: backslashes, `$${` and `%%{`.
    Quoted,
    /// `$${` and `%%{`.
    Heredoc,
    /// A file for `templatefile`: `$${` and `%%{`.
    Template,
    /// A JSON string: backslashes.
    JsonString,
    /// A string in a `.tf.json` file: JSON's backslashes, `$${` and `%%{`.
    JsonTemplate,
    /// Any other string inside a string.
    Nested,
}

impl Quoting {
    /// The quoting of a string that is itself written within `outer`.
    pub fn within(self, outer: Self) -> Self {
        match (self, outer) {
            (only, Self::Bare) | (Self::Bare, only) => only,
            (Self::Template, Self::JsonString) => Self::JsonTemplate,
            _ => Self::Nested,
        }
    }
}

/// Some bytes of a file, and the syntax there.
#[derive(Clone)]
pub struct Span {
    pub file: Arc<File>,
    /// Offsets into [`File::bytes`].
    pub range: Range<usize>,
    pub language: Language,
    pub quoting: Quoting,
}

impl Span {
    pub fn location(&self) -> Location {
        Location {
            file: self.file.path.clone(),
            line: self.file.line_at(self.range.start),
        }
    }
}

/// How the bytes of an [`Origin`] relate to its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// They spell it: a scalar with its quotes, or a list or an object with its brackets.
    Literal,
    /// A string with interpolations or directives.
    Template,
    /// A block, from its name to its closing brace.
    Block,
    /// The `content` block that a `dynamic` block repeats.
    Content,
    /// An expression that yields it.
    #[default]
    Computed,
}

/// Where a value or a key is written.
#[derive(Clone, Default)]
pub struct Origin {
    pub form: Form,
    /// `None` for a part of a value that came from the plan or from a function.
    pub span: Option<Arc<Span>>,
    /// What puts it in its list or object, and is deleted or moved to delete or move it.
    /// For a key that is the whole `key = value`. For a value it is the expression between the commas or after
    /// the `=`, which may be a mere `local.x`. A member made by `for` or `dynamic` has that of the member it was made from.
    pub member: Option<Arc<Span>>,
}

impl Origin {
    pub fn new(form: Form, span: Option<Arc<Span>>) -> Self {
        Self {
            form,
            span,
            member: None,
        }
    }

    pub fn with_member(self, member: Option<Arc<Span>>) -> Self {
        Self { member, ..self }
    }
}
