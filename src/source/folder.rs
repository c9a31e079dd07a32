//! One module's `.tf` files. Each is parsed only when a block in it is wanted.

use super::Warnings;
use crate::plan::input::read_small;
use foldhash::HashMap;
use hcl_edit::Span;
use hcl_edit::structure::{Block, Body};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub struct Folder {
    pub path: PathBuf,
    files: Vec<File>,
    /// `aws_emr_cluster.etl` or `module.etl`, to the files that seem to declare it.
    index: HashMap<String, Vec<usize>>,
}

struct File {
    path: PathBuf,
    text: String,
    parsed: OnceLock<HashMap<String, Arc<Declaration>>>,
}

/// A `resource` or `module` block.
pub struct Declaration {
    pub file: PathBuf,
    pub block: Block,
    line_ends: Arc<[usize]>,
}

impl Declaration {
    pub fn line_of(&self, item: &impl Span) -> usize {
        let start = item.span().map_or(0, |span| span.start);
        self.line_ends.partition_point(|end| *end < start) + 1
    }
}

impl Folder {
    pub fn read(path: &Path, warnings: &Warnings) -> Self {
        let entries = std::fs::read_dir(path.join("."))
            .into_iter()
            .flatten()
            .flatten();
        let mut paths: Vec<_> = entries
            .map(|entry| path.join(entry.file_name()))
            .filter(|path| is_configuration(path))
            .collect();
        paths.sort();
        let mut folder = Self {
            path: path.to_owned(),
            ..Self::default()
        };
        for path in paths {
            match read_small(&path) {
                Ok(text) => {
                    for name in text.lines().filter_map(declared_on) {
                        folder
                            .index
                            .entry(name)
                            .or_default()
                            .push(folder.files.len());
                    }
                    folder.files.push(File {
                        path,
                        text,
                        parsed: OnceLock::new(),
                    });
                }
                Err(error) => warnings.skipped(&path, error),
            }
        }
        folder
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn declares_only_others(&self, name: &str) -> bool {
        !self.index.is_empty() && !self.index.contains_key(name)
    }

    pub fn find(&self, name: &str, warnings: &Warnings) -> Option<Arc<Declaration>> {
        let declared_in = |at: &usize| {
            let file = &self.files[*at];
            file.parsed
                .get_or_init(|| file.parse(warnings))
                .get(name)
                .cloned()
        };
        let mut found = self.index.get(name)?.iter().filter_map(declared_in);
        let first = found.next()?;
        // An override file or a `.tofu` twin declares it again, and neither block is then the whole truth.
        found
            .all(|other| Arc::ptr_eq(&first, &other))
            .then_some(first)
    }
}

impl File {
    fn parse(&self, warnings: &Warnings) -> HashMap<String, Arc<Declaration>> {
        let line_ends: Arc<[usize]> = memchr::memchr_iter(b'\n', self.text.as_bytes()).collect();
        let declare = |block: Block| {
            let name = name_of(
                std::iter::once(block.ident.as_str())
                    .chain(block.labels.iter().map(|label| label.as_str())),
            )?;
            Some((
                name,
                Arc::new(Declaration {
                    file: self.path.clone(),
                    block,
                    line_ends: line_ends.clone(),
                }),
            ))
        };
        parse(&self.path, &self.text, warnings)
            .into_blocks()
            .filter_map(declare)
            .collect()
    }
}

pub fn parse(path: &Path, text: &str, warnings: &Warnings) -> Body {
    hcl_edit::parser::parse_body(text).unwrap_or_else(|error| {
        // The error's own display quotes the line, which may hold a secret.
        warnings.skipped(
            path,
            format_args!(
                "line {} is not HCL that can be read ({})",
                error.location().line(),
                error.message()
            ),
        );
        Body::new()
    })
}

fn is_configuration(path: &Path) -> bool {
    let is_hidden = path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden
        && path
            .extension()
            .is_some_and(|extension| extension == "tf" || extension == "tofu")
}

fn declared_on(line: &str) -> Option<String> {
    name_of(
        line.split([' ', '\t', '"', '{'])
            .filter(|word| !word.is_empty()),
    )
}

fn name_of<'a>(mut header: impl Iterator<Item = &'a str>) -> Option<String> {
    match header.next()? {
        "resource" => Some(format!("{}.{}", header.next()?, header.next()?)),
        "module" => Some(format!("module.{}", header.next()?)),
        _ => None,
    }
}
