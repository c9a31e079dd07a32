//! The functions with which Terragrunt's files name folders.

use super::Dialect;
use crate::plan::input::UNIT_FILE;
use crate::source::written::{Outcome, UNAVAILABLE, UNSUPPORTED, Written};
use crate::source::{Source, paths};
use std::path::{Path, PathBuf};

impl Source<'_> {
    /// `None` if this is not Terragrunt's file, or not one of these functions.
    pub(in crate::source) fn terragrunt_function(
        &self,
        name: &str,
        arguments: &[Written],
    ) -> Option<Outcome> {
        let Dialect::Terragrunt(included) = &self.dialect else {
            return None;
        };
        let unit = self.absolute_root().ok()?;
        let repository = || crate::repository::root_above(unit);
        let parent = || paths::real_path(included.as_ref()?.parent()?).ok();
        let path = match name {
            "get_terragrunt_dir" | "get_original_terragrunt_dir" => Some(unit.to_owned()),
            "get_repo_root" => repository().map(Path::to_owned),
            "get_path_to_repo_root" => repository().map(|it| paths::between(unit, it)),
            "get_path_from_repo_root" => repository().map(|it| paths::between(it, unit)),
            "get_parent_terragrunt_dir" => parent(),
            "path_relative_to_include" => parent().map(|it| paths::between(&it, unit)),
            "path_relative_from_include" => parent().map(|it| paths::between(unit, &it)),
            "find_in_parent_folders" => self.find_above(unit, arguments.first()),
            _ => return None,
        };
        Some(path.ok_or(UNAVAILABLE).and_then(|path| {
            let text = path.to_str().ok_or(UNSUPPORTED)?;
            Ok(text.replace(std::path::MAIN_SEPARATOR, "/").into())
        }))
    }

    fn find_above(&self, unit: &Path, name: Option<&Written>) -> Option<PathBuf> {
        let (name, bounds) = (
            name.map_or(Some(UNIT_FILE), Written::as_str)?,
            self.bounds()?,
        );
        let mut candidates = unit.ancestors().skip(1).map(|folder| folder.join(name));
        candidates.find(|path| bounds.admit(path).is_ok())
    }
}
