//! The files that a run has read. Each is read once and parsed once, however many plans and modules want it.

use super::cache::Cache;
use super::folder::{Folder, FolderKey};
use super::paths::{Bounds, real_path};
use super::syntax::{self, Body, Expr};
use super::written::{
    Builder, Data, File, Language, OVER_BUDGET, Outcome, Quoting, Stop, Text, UNSUPPORTED, Written,
};
use crate::limits::{SMALL_FILE_BYTES, VALUE_WEIGHT};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Why files were skipped.
#[derive(Default)]
pub struct Warnings(Mutex<BTreeSet<String>>);

impl Warnings {
    pub fn skipped(&self, path: &Path, cause: impl Display) {
        let warning = format!(
            "{} was skipped: {cause}. Verdicts stand, but some flags and line numbers may be missing.",
            crate::prose::code(path.display())
        );
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(warning);
    }
}

/// The files and folders that a run has read, shared by its plans.
#[derive(Default)]
pub struct Folders {
    folders: Cache<FolderKey, Arc<Folder>>,
    files: Arc<Cache<PathBuf, Arc<Opened>>>,
    /// For a file in Terragrunt's cache, the one in the repository that has the same bytes.
    originals: Cache<PathBuf, Option<PathBuf>>,
    /// What is read in place of the disk, by real path.
    edits: HashMap<PathBuf, Vec<u8>>,
    edited_files: Arc<Cache<PathBuf, Arc<Opened>>>,
    /// Those of the folders that these were made from, which may have had the same edits.
    edited_before: Arc<Cache<PathBuf, Arc<Opened>>>,
    /// For each root module's folder: its real path, and what may be read from it.
    roots: Arc<Cache<PathBuf, Option<Root>>>,
    pub(super) warnings: Warnings,
}

pub(super) type Root = (PathBuf, Bounds);

impl Folders {
    /// Reads these contents, and no other edits, in place of the files that have these real paths. What is as before is not parsed again.
    pub fn with_edits(&self, edits: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self {
            files: self.files.clone(),
            roots: self.roots.clone(),
            edited_before: self.edited_files.clone(),
            edits: edits.into_iter().collect(),
            ..Self::default()
        }
    }

    pub(super) fn root(&self, folder: &Path) -> Option<Root> {
        self.roots.get(folder.to_owned(), || {
            let real = real_path(folder).ok()?;
            let bounds = Bounds::around(&real);
            Some((real, bounds))
        })
    }

    pub(super) fn folder(&self, key: FolderKey) -> Arc<Folder> {
        self.folders
            .get(key.clone(), || Arc::new(Folder::read(&key, self)))
    }

    pub(super) fn open(&self, path: &Path, bounds: &Bounds) -> io::Result<Arc<Opened>> {
        let original = self.original_of(path, bounds);
        let path = original.as_deref().unwrap_or(path);
        let opened = self.on_disk(path, bounds)?;
        let real = &opened.file.real_path;
        let Some(bytes) = self.edits.get(real) else {
            return Ok(opened);
        };
        let edited = || {
            let same = self
                .edited_before
                .peek(path)
                .filter(|it| it.file.bytes == *bytes);
            same.unwrap_or_else(|| {
                Arc::new(Opened::new(File::new(
                    path.to_owned(),
                    real.clone(),
                    bytes.clone(),
                )))
            })
        };
        Ok(self.edited_files.get(path.to_owned(), edited))
    }

    fn on_disk(&self, path: &Path, bounds: &Bounds) -> io::Result<Arc<Opened>> {
        let known = self.files.peek(path);
        if let Some(opened) = known.filter(|it| bounds.contains(&it.file.real_path)) {
            return Ok(opened);
        }
        let real = bounds.admit(path)?;
        let bytes = read(&real)?;
        let file = File::new(path.to_owned(), real, bytes);
        Ok(self
            .files
            .get(path.to_owned(), || Arc::new(Opened::new(file))))
    }

    fn original_of(&self, path: &Path, bounds: &Bounds) -> Option<PathBuf> {
        let candidates = Some(bounds.originals_of(path)).filter(|it| !it.is_empty())?;
        self.originals.get(path.to_owned(), || {
            let on_disk = |path: &Path| read(&bounds.admit(path).ok()?).ok();
            let copy = on_disk(path)?;
            candidates
                .into_iter()
                .find(|it| on_disk(it).is_some_and(|bytes| bytes == copy))
        })
    }

    /// Like `open`, with a warning for any failure but a missing file.
    pub(super) fn open_if_there(&self, path: &Path, bounds: &Bounds) -> Option<Arc<Opened>> {
        path.symlink_metadata().ok()?;
        let opened = self.open(path, bounds);
        opened
            .map_err(|error| self.warnings.skipped(path, error))
            .ok()
    }

    /// Those of the files that have been read.
    pub fn real_paths(&self) -> HashSet<PathBuf> {
        let files = self.files.values().into_iter();
        files.map(|it| it.file.real_path.clone()).collect()
    }

    /// For the end of a run, where freeing every parsed file would only cost time.
    pub fn into_warnings(self) -> BTreeSet<String> {
        std::mem::forget((self.folders, self.files));
        self.warnings
            .0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    // Opening a named pipe would wait for ever.
    metadata
        .is_file()
        .ok_or_else(|| io::Error::other("it is not a regular file"))?;
    let too_large = || {
        format!(
            "it is larger than the limit of {} MiB",
            SMALL_FILE_BYTES >> 20
        )
    };
    (metadata.len() <= SMALL_FILE_BYTES).ok_or_else(|| io::Error::other(too_large()))?;
    std::fs::read(path)
}

/// A file, and what has been made of it.
pub struct Opened {
    pub file: Arc<File>,
    text: OnceLock<Arc<Text>>,
    is_utf8: bool,
    body: OnceLock<Option<Body>>,
    template: OnceLock<Option<Expr>>,
}

impl Opened {
    fn new(file: File) -> Self {
        Self {
            is_utf8: str::from_utf8(&file.bytes).is_ok(),
            file: Arc::new(file),
            text: OnceLock::new(),
            body: OnceLock::new(),
            template: OnceLock::new(),
        }
    }

    /// With a `?` for each byte that is not UTF-8, so that offsets stay the file's.
    fn text(&self) -> &Arc<Text> {
        self.text.get_or_init(|| {
            let mut text = String::with_capacity(self.file.bytes.len());
            for chunk in self.file.bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|_| '?'));
            }
            Arc::new(Text::of_file(&self.file, text))
        })
    }

    /// The text after any BOM.
    pub fn content(&self) -> &str {
        self.text().as_str().trim_prefix('\u{feff}')
    }

    fn without_bom(&self) -> Arc<Text> {
        let (text, mut builder) = (self.text(), Builder::default());
        let content = text.as_str().len() - self.content().len()..text.as_str().len();
        let has_bom = content.start > 0 && builder.push_part(text, content, Quoting::Bare).is_ok();
        let shorter = builder.finish();
        shorter
            .partial_text()
            .filter(|_| has_bom)
            .unwrap_or(text)
            .clone()
    }

    /// What `file` gives.
    pub fn string(&self) -> Outcome {
        self.is_utf8.ok_or(Stop::Fails)?;
        (self.file.bytes.len() / 16 < VALUE_WEIGHT).ok_or(OVER_BUDGET)?;
        let text = self.text();
        let origin = text.origin(0..text.as_str().len(), Language::Plain);
        Ok(Written::new(Data::Text(text.clone())).at(origin))
    }

    pub fn template(&self) -> Outcome<&Expr> {
        let parse = || syntax::parse_template(&self.without_bom());
        self.template.get_or_init(parse).as_ref().ok_or(UNSUPPORTED)
    }

    pub fn has_suffix(&self, suffix: &str) -> bool {
        let name = self.file.path.as_os_str();
        name.as_encoded_bytes().ends_with(suffix.as_bytes())
    }

    /// The file as configuration or as variables, in the syntax that its name says.
    pub fn body(&self, warnings: &Warnings) -> Option<&Body> {
        let parse = if self.has_suffix(".tfvars.json") {
            syntax::parse_variables
        } else if self.has_suffix(".json") {
            syntax::parse_configuration
        } else {
            syntax::parse_body
        };
        let skipped = |cause| warnings.skipped(&self.file.path, cause);
        let parsed = self
            .body
            .get_or_init(|| parse(&self.without_bom()).map_err(skipped).ok());
        parsed.as_ref()
    }
}
