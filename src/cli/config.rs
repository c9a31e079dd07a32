//! The config files that are in force, and what they say together.

use super::config_file;
use crate::gate::{FILE_NAME, FailOn, Waiver};
use crate::model::Rule;
use crate::prose::code;
use crate::report::{Problem, waivers::PLACEHOLDER};
use crate::repository;
use anyhow::Context;
use std::path::{Path, PathBuf};

/// The settings of one config file, or of several.
#[derive(Default)]
pub struct Config {
    /// Outermost first.
    pub files: Vec<PathBuf>,
    pub fail_on: Option<FailOn>,
    pub waivers: Vec<Waiver>,
    pub hide: Vec<String>,
    pub show: Vec<String>,
}

impl Config {
    /// The named file alone, or else all from the repository's root down to the current folder.
    pub fn in_force(named: Option<&Path>) -> Result<Self, Problem> {
        let mut all = Self::default();
        for path in named.map_or_else(found, |path| vec![path.to_owned()]) {
            let file = crate::plan::input::read_small(&path)
                .context("The config file cannot be read")
                .and_then(|text| config_file::parse(&text, &path))
                .map_err(|error| Problem::new(&path, error))?;
            all.files.extend(file.files);
            all.fail_on = file.fail_on.or(all.fail_on);
            all.waivers.extend(file.waivers);
            all.hide.extend(file.hide);
            all.show.extend(file.show);
        }
        Ok(all)
    }
}

/// Outside a repository every folder above counts, so that a copy without `.git` hides what a clone does.
fn found() -> Vec<PathBuf> {
    let Ok(current) = std::env::current_dir() else {
        return Vec::new();
    };
    let root = repository::root_above(&current);
    let folders = current
        .ancestors()
        .take_while(|folder| root.is_none_or(|root| folder.starts_with(root)));
    let mut files: Vec<_> = folders.map(|folder| folder.join(FILE_NAME)).collect();
    files.retain(|file| file.symlink_metadata().is_ok());
    files.reverse();
    files
}

pub fn reason(text: &str) -> Result<String, String> {
    let said = text.trim().to_uppercase();
    if said.is_empty() {
        Err("`reason` must not be empty".into())
    } else if said == "TODO" || said.starts_with(&PLACEHOLDER.to_uppercase()) {
        Err("`reason` is still `TODO`; say why the finding may pass".into())
    } else {
        Ok(text.to_owned())
    }
}

pub fn rule(id: &str) -> Result<&'static Rule, String> {
    Rule::named(id).ok_or_else(|| {
        let ids: Vec<_> = Rule::all().iter().map(|rule| rule.id).collect();
        let nearest = ids
            .iter()
            .min_by_key(|known| (!known.contains(id), strsim::osa_distance(known, id)))
            .copied()
            .unwrap_or_default();
        format!(
            "unknown rule {}; the nearest is `{nearest}`. Choose from {}",
            code(id),
            ids.join(", ")
        )
    })
}
