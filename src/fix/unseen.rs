//! Readers whose values would not show that an edit reached them.

use super::{Left, Patch};
use crate::source::written::Why;
use crate::source::{Effect, Reading, Source};
use foldhash::HashMap;
use itertools::Itertools;
use std::path::{Path, PathBuf};

const LONGEST_PATH: usize = 1000;
/// Arguments that name a folder, all of which is packed or uploaded.
const FOLDER_ARGUMENTS: &[&str] = &["source_dir", "source_path", "base_dir"];
/// What the name of an argument has in it, if a provider is to read a file by it.
const FILE_ARGUMENTS: &[&str] = &["source", "file", "path", "configurations"];

pub struct Unseen {
    /// Something that could not be evaluated, and so may read anything.
    unread: Option<String>,
    /// The files and folders that a provider reads by their names, each with such a reader.
    named: HashMap<PathBuf, String>,
}

impl Unseen {
    pub fn among(readings: &[Reading], source: &Source) -> Self {
        let is_unread =
            |it: &&Reading| it.effect == Effect::Unread || it.value.why() == Some(&Why::Budget);
        let acting = readings
            .iter()
            .filter(|it| matches!(it.effect, Effect::Acts | Effect::Dormant));
        let paths = acting.filter_map(|reading| {
            let path = reading
                .value
                .as_str()
                .filter(|it| it.len() <= LONGEST_PATH)?;
            let may_be_folder = FOLDER_ARGUMENTS.contains(&reading.attribute.as_str());
            let may_be_file = Path::new(path).extension().is_some()
                && FILE_ARGUMENTS
                    .iter()
                    .any(|it| reading.attribute.contains(it));
            (may_be_folder || may_be_file).then_some((path, may_be_folder, &reading.reader))
        });
        let named =
            paths
                .unique_by(|it| (it.0, it.1))
                .filter_map(|(path, may_be_folder, reader)| {
                    let path = source
                        .real_path(path)
                        .filter(|it| may_be_folder || it.is_file())?;
                    Some((path, reader.clone()))
                });
        Self {
            unread: readings.iter().find(is_unread).map(|it| it.reader.clone()),
            named: named.collect(),
        }
    }

    pub fn reader_of(&self, patch: &Patch) -> Option<Left> {
        let unread = || {
            self.unread
                .clone()
                .filter(|_| !patch.is_private)
                .map(Left::Unread)
        };
        self.by_name(patch)
            .map(|it| Left::Changes(it.clone()))
            .or_else(unread)
    }

    /// What names a file that the patch edits.
    pub fn by_name(&self, patch: &Patch) -> Option<&String> {
        (!self.named.is_empty()).then_some(())?;
        let mut paths = patch
            .edits
            .iter()
            .flat_map(|it| it.file.real_path.ancestors());
        paths.find_map(|it| self.named.get(it))
    }
}
