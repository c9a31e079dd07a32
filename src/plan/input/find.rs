//! From the command line's paths to the files to read.

use super::{InFolder, Refusal};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const SKIPPED_FOLDERS: [&str; 3] = [".terraform", ".terragrunt-cache", ".git"];

pub struct Input {
    /// `None` for standard input.
    pub path: Option<PathBuf>,
    /// The folder on the command line in which it was found.
    pub found_in: Option<PathBuf>,
    /// Why it cannot be read, where the search already knows.
    pub fault: Option<String>,
}

impl Input {
    pub fn name(&self) -> String {
        self.path.as_ref().map_or("stdin".to_owned(), |path| {
            path.trim_prefix(".").display().to_string()
        })
    }

    /// Where its `.tf` files are, or its Terragrunt unit. `given` is `--source`.
    pub fn source(&self, given: Option<&Path>) -> PathBuf {
        let unit = |plan: &Path| super::terragrunt::unit_of(plan.trim_prefix("."), given);
        let unit = self.path.as_deref().and_then(unit);
        unit.unwrap_or_else(|| given.unwrap_or(self.folder()).to_owned())
    }

    pub fn folder(&self) -> &Path {
        let parent = self
            .path
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new(""));
        parent.trim_prefix(".")
    }

    /// Whether a refusal is an error, and not a file that merely lies in the same folder as the plans.
    pub fn was_meant_for_a_plan(&self, refusal: &Refusal) -> bool {
        match refusal.in_folder {
            _ if self.found_in.is_none() => true,
            InFolder::Error => true,
            InFolder::ByName => self.path.as_deref().is_some_and(is_named_like_a_plan),
            InFolder::PassOver => false,
        }
    }

    pub fn refusal(&self) -> Option<Refusal> {
        self.fault.as_ref().map(Refusal::new)
    }
}

/// False for a folder of copies or of Git's own.
pub fn is_searched(entry: &DirEntry) -> bool {
    entry.depth() == 0
        || !SKIPPED_FOLDERS
            .iter()
            .any(|name| entry.file_name() == *name)
}

pub fn find(paths: &[PathBuf]) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in crate::prose::distinct(paths) {
        if path.as_os_str() != "-" && path.is_dir() {
            let entries = WalkDir::new(path)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(is_searched);
            inputs.extend(entries.filter_map(candidate).map(|(file, fault)| Input {
                path: Some(file),
                found_in: Some(path.clone()),
                fault,
            }));
        } else {
            inputs.push(Input {
                path: Some(path.clone()).filter(|path| path.as_os_str() != "-"),
                found_in: None,
                fault: None,
            });
        }
    }
    inputs
}

fn is_json(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Such as `plan.json`, `prod.tfplan.json` or `planOutput.json`, but not `planets.json`.
fn is_named_like_a_plan(path: &Path) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let lower = name.to_ascii_lowercase();
    let ends_a_word = |at: usize| !name[at..].starts_with(|c: char| c.is_ascii_lowercase());
    let says_plan = lower
        .match_indices("plan")
        .any(|(at, word)| ends_a_word(at + word.len()));
    says_plan || lower.contains("tfplan") || lower.contains("planfile")
}

/// Terraform's inputs, which may be named anything and may be empty.
fn is_configuration(path: &Path) -> bool {
    let inner = path.file_stem().map(Path::new).and_then(Path::extension);
    inner.is_some_and(|inner| {
        ["tf", "tofu", "tfvars", "tftest", "hcl"]
            .iter()
            .any(|known| inner == *known)
    })
}

fn candidate(entry: Result<DirEntry, walkdir::Error>) -> Option<(PathBuf, Option<String>)> {
    match entry {
        Ok(entry)
            if entry.file_type().is_dir()
                || !is_json(entry.path())
                || is_configuration(entry.path())
                || is_own_output(entry.path()) =>
        {
            None
        }
        Ok(entry) => {
            let fault = (!entry.file_type().is_file()).then(|| {
                "It is not a regular file. Name it on the command line to read from it.".to_owned()
            });
            Some((entry.into_path(), fault))
        }
        Err(error) => {
            let path = error.path()?.to_owned();
            let fault = match error.io_error() {
                Some(cause) if cause.kind() == std::io::ErrorKind::NotFound && !is_json(&path) => {
                    return None;
                }
                Some(cause) => {
                    format!(
                        "It cannot be searched for plans: {cause}. Mend or remove it, or name the plans one by one."
                    )
                }
                None => {
                    "It is a symbolic link that loops. Remove it, or name the plans one by one."
                        .to_owned()
                }
            };
            Some((path, Some(fault)))
        }
    }
}

/// `tfverdict . > report.json` makes an empty file before the search begins.
fn is_own_output(path: &Path) -> bool {
    let is_empty_file = path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() == 0);
    is_empty_file
        && same_file::Handle::from_path(path)
            .ok()
            .is_some_and(|file| same_file::Handle::stdout().is_ok_and(|stdout| stdout == file))
}
