//! A Terragrunt unit. Terraform runs on a copy of its module in `.terragrunt-cache`, with variables from `inputs`.

mod config;
mod functions;

pub use config::{Config, Dialect};

use super::paths::{self, Bounds};
use super::written::Written;
use super::{Location, Source};
use crate::model::value::Str;
use crate::plan::input::UNIT_FILE;
use foldhash::HashMap;
use std::path::{Component, Path, PathBuf};

const CACHE: &str = ".terragrunt-cache";
/// Terragrunt leaves it in the folder in which it runs Terraform.
const MARKER: &str = ".terragrunt-module-manifest";
/// Two folders are named by hashes. The rest is the part of `source` after its `//`.
const DEEPEST_MARKER: usize = 12;

/// A folder with a `terragrunt.hcl`.
pub struct Unit {
    pub folder: PathBuf,
    pub real_folder: PathBuf,
    /// The root module: the copy in the cache or, without one, what would be copied.
    pub root: PathBuf,
    pub bounds: Bounds,
    /// Its own file, and then those that it includes.
    configs: Vec<Config>,
    /// The line that stands for whatever is written only in the cache.
    pub location: Location,
}

impl Source<'_> {
    pub(super) fn unit(&self) -> Option<&Unit> {
        self.unit.get_or_init(|| self.find_unit()).as_ref()
    }

    fn find_unit(&self) -> Option<Unit> {
        let named = self.named_root;
        named.join(UNIT_FILE).is_file().then_some(())?;
        // The unit's files are copied too, so a hook that runs in the cache comes this way.
        let real = paths::real_path(named).ok()?;
        let depth = real.iter().rev().position(|name| name == CACHE);
        let upwards = std::iter::repeat_n(Component::ParentDir, depth.map_or(0, |it| it + 1));
        let folder = paths::resolved(named, &upwards.collect::<PathBuf>());
        let (real_folder, mut bounds) = self.folders.root(&folder)?;
        let configs = Config::of_unit(self, &folder);
        let source = configs.iter().find_map(|it| it.module_source(self));
        let module = source.as_ref().and_then(|it| it.folder.clone());
        let module = module.filter(|module| {
            bounds = bounds.with_local_module(module);
            bounds.admit(module).is_ok()
        });
        let copy = depth
            .map(|_| named.to_owned())
            .or_else(|| newest_copy(&folder));
        if let Some(copy) = &copy {
            bounds = bounds.with_copy(copy, [folder.clone()].into_iter().chain(module.clone()));
        }
        let at_file = Location {
            file: folder.join(UNIT_FILE),
            line: 1,
        };
        Some(Unit {
            root: copy.or(module).unwrap_or_else(|| folder.clone()),
            location: source.map_or(at_file, |it| it.location),
            folder,
            real_folder,
            bounds,
            configs,
        })
    }

    /// What the unit's `inputs` have for each variable, with any unknown parts.
    pub(super) fn inputs(&self) -> &HashMap<Str, Written> {
        self.inputs.get_or_init(|| {
            let configs = self
                .unit()
                .into_iter()
                .flat_map(|unit| unit.configs.iter().rev());
            let entries = configs.flat_map(|config| config.inputs(self));
            entries.map(|entry| (entry.name, entry.value)).collect()
        })
    }
}

/// Each `source` that a unit has had leaves a copy.
fn newest_copy(unit: &Path) -> Option<PathBuf> {
    let walk = walkdir::WalkDir::new(unit.join(CACHE)).max_depth(DEEPEST_MARKER);
    let is_searched = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.file_name().as_encoded_bytes().starts_with(b".")
            || entry.file_name() == MARKER
    };
    let entries = walk
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_searched)
        .flatten();
    let markers = entries.filter(|entry| entry.file_name() == MARKER);
    let newest = markers.max_by_key(|marker| marker.metadata().ok()?.modified().ok())?;
    newest.path().parent().map(Path::to_owned)
}
