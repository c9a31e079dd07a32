//! Other root modules that read a file which is to be edited, and of which the run has no plan.

use crate::plan::input::{is_searched, read_small};
use crate::source::{Folders, is_configuration};
use foldhash::HashMap;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// For each of these real paths, a file of the same repository that names it and that the run has not read.
pub fn readers<'a>(
    edited: impl Iterator<Item = &'a Path>,
    folders: &Folders,
) -> HashMap<PathBuf, PathBuf> {
    let documents = edited.filter(|it| !is_configuration(it)).unique();
    let by_repository = documents.filter_map(|it| Some((crate::repository::root_above(it)?, it)));
    let (heard, mut readers) = (folders.real_paths(), HashMap::default());
    for (repository, documents) in by_repository.into_group_map() {
        let entries = WalkDir::new(repository).sort_by_file_name().into_iter();
        let files = entries
            .filter_entry(is_searched)
            .flatten()
            .map(|it| it.into_path());
        for file in files.filter(|it| {
            is_configuration(it) && it.canonicalize().is_ok_and(|it| !heard.contains(&it))
        }) {
            for document in named_in(&file, &documents) {
                let shown = file.strip_prefix(repository).unwrap_or(&file);
                readers.entry(document).or_insert_with(|| shown.to_owned());
            }
        }
    }
    readers
}

/// Only a path that is written out is found, by itself or after `${path.module}`.
fn named_in(file: &Path, documents: &[&Path]) -> Vec<PathBuf> {
    let text = read_small(file).unwrap_or_default();
    let strings = text.split('"').map(|it| {
        it.trim_prefix("${path.module}/")
            .trim_prefix("${path.root}/")
            .trim_suffix('\\')
    });
    let namesakes = strings.filter(|path| {
        documents
            .iter()
            .any(|it| it.file_name() == Path::new(path).file_name())
    });
    let real = namesakes.filter_map(|path| file.with_file_name(path).canonicalize().ok());
    real.filter(|it| documents.contains(&it.as_path()))
        .collect()
}
