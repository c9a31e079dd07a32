//! The configuration's files, for what a plan lacks. Nothing here is needed, so nothing here fails a run.
//! `docs/source.md` says what is read and evaluated.

mod agreement;
mod cache;
mod conflict;
mod declared;
mod eval;
mod files;
mod folder;
mod init;
mod module;
mod moves;
mod paths;
mod planned;
mod resources;
mod survey;
mod syntax;
mod terragrunt;
#[cfg(test)]
mod tests;
mod tfvars;
pub mod written;

pub use conflict::conflicts;
pub use declared::Declared;
pub use files::Folders;
pub use folder::is_configuration;
pub use survey::{Effect, Reading};

use crate::limits::{PLAN_STEPS, RESOURCE_STEPS};
use crate::model::address::Address;
use crate::model::value::Str;
use crate::plan::Plan;
use cache::Cache;
use foldhash::HashMap;
use module::{Instance, Module};
use paths::Bounds;
use planned::Planned;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};
use terragrunt::{Dialect, Unit};
use written::{File, Outcome, Text, UNAVAILABLE, Written};

/// A line of a file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: PathBuf,
    pub line: usize,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

/// Whose a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// In the root module's folder, or below it.
    Own,
    /// Elsewhere in the repository or in a local module, where other root modules may read it too.
    Shared,
    /// In `.terraform/`, a cache or a remote module. An edit there would be lost.
    Fetched,
}

/// The source of one plan. Nothing is read until it is asked for, and any thread may ask.
pub struct Source<'a> {
    /// The root module's folder, or a Terragrunt unit's.
    named_root: &'a Path,
    dialect: Dialect,
    unit: OnceLock<Option<Unit>>,
    inputs: OnceLock<HashMap<Str, Written>>,
    plan: &'a Plan<'a>,
    folders: &'a Folders,
    is_edited: bool,
    steps_left: AtomicUsize,
    real_root: OnceLock<Option<files::Root>>,
    is_opentofu: OnceLock<bool>,
    root_instance: OnceLock<Option<Arc<Instance>>>,
    /// By dotted call names.
    modules: Cache<String, Option<Arc<Module>>>,
    /// By [`Instance::prefix`].
    instances: Cache<String, Arc<Instance>>,
    /// Whether each resource instance's values agree with the plan.
    agreed: Cache<String, bool>,
    /// What a function made of the text at an address in memory.
    decoded: Cache<(&'static str, usize), (Arc<Text>, Written)>,
    planned: Planned,
    given: OnceLock<HashMap<Str, tfvars::Given>>,
    installed: OnceLock<HashMap<String, init::Installed>>,
    locked: OnceLock<Option<String>>,
    workspace: OnceLock<String>,
}

impl<'a> Source<'a> {
    pub fn new(root: &'a Path, plan: &'a Plan<'a>, folders: &'a Folders) -> Self {
        Self {
            named_root: root,
            dialect: Dialect::Terraform,
            unit: OnceLock::new(),
            inputs: OnceLock::new(),
            plan,
            folders,
            is_edited: false,
            steps_left: (PLAN_STEPS + RESOURCE_STEPS * plan.changes().count()).into(),
            real_root: OnceLock::new(),
            is_opentofu: OnceLock::new(),
            root_instance: OnceLock::new(),
            modules: Cache::default(),
            instances: Cache::default(),
            agreed: Cache::default(),
            decoded: Cache::default(),
            planned: Planned::default(),
            given: OnceLock::new(),
            installed: OnceLock::new(),
            locked: OnceLock::new(),
            workspace: OnceLock::new(),
        }
    }

    /// The same configuration as `folders` has it: see [`Folders::with_edits`]. It is not checked against the plan,
    /// and a root variable is read from the place that had the plan's value. To see what edits change, compare its
    /// [`Self::readings`] with those of another that is made this way from the unedited folders.
    pub fn edited<'b>(&self, folders: &'b Folders) -> Source<'b>
    where
        'a: 'b,
    {
        Source {
            is_edited: true,
            given: self.given().clone().into(),
            ..Source::new(self.named_root, self.plan, folders)
        }
    }

    /// A resource's block, unless the plan's `configuration` shows another.
    pub fn declared(&self, address: &Address) -> Option<Declared> {
        let modules = self.modules_to(address);
        let block = self.block(modules.get(address.modules.len())?, address.resource)?;
        Some(Declared { block })
    }

    /// A line in the resource's own block or, in a remote module, the call to that or the unit's `source`.
    pub fn locate(&self, address: &Address, path: &[&str]) -> Option<Location> {
        let remote_call = self.modules_to(address).last()?.remote_call.clone();
        let found = remote_call.or_else(|| self.declared(address)?.locate(path))?;
        Some(
            self.unit_that_fetched(&found)
                .map_or(found, |unit| unit.location.clone()),
        )
    }

    /// Whether a resource's block is in a module that Terragrunt fetched from outside the repository.
    pub fn is_fetched_by_unit(&self, address: &Address) -> bool {
        let block = self
            .unit()
            .and_then(|_| self.declared(address)?.locate(&[]));
        block.is_some_and(|block| self.unit_that_fetched(&block).is_some())
    }

    fn unit_that_fetched(&self, place: &Location) -> Option<&Unit> {
        let is_copy =
            |_: &&Unit| paths::real_path(&place.file).is_ok_and(|it| paths::is_in_cache(&it));
        self.unit().filter(is_copy)
    }

    /// The lock file's version, unless the `.tf` files beside it belong to another configuration.
    pub fn locked_version(&self, address: &Address) -> Option<&str> {
        let version = self
            .locked
            .get_or_init(|| self.locked_aws_version())
            .as_deref()?;
        let outermost = address.modules.first().map_or_else(
            || address.resource.to_owned(),
            |call| format!("module.{}", call.name),
        );
        let is_others = |root: &Arc<Instance>| root.module.folder.declares_only_others(&outermost);
        (!self.root_instance().is_some_and(is_others)).then_some(version)
    }

    pub fn standing(&self, file: &File) -> Standing {
        let root = self
            .unit()
            .map(|unit| &*unit.real_folder)
            .or(self.absolute_root().ok());
        // More reads a unit's own file than is evaluated here.
        let is_own = root.is_none_or(|root| file.real_path.starts_with(root))
            && !file.real_path.ends_with(crate::plan::input::UNIT_FILE);
        if paths::is_in_cache(&file.real_path) {
            Standing::Fetched
        } else if is_own {
            Standing::Own
        } else {
            Standing::Shared
        }
    }

    fn root(&self) -> &Path {
        self.unit().map_or(self.named_root, |unit| &unit.root)
    }

    fn real_root(&self) -> Option<&files::Root> {
        self.real_root
            .get_or_init(|| self.folders.root(self.root()))
            .as_ref()
    }

    fn absolute_root(&self) -> Outcome<&Path> {
        Ok(&self.real_root().ok_or(UNAVAILABLE)?.0)
    }

    fn bounds(&self) -> Option<&Bounds> {
        let of_unit = self.unit().map(|unit| &unit.bounds);
        of_unit.or_else(|| Some(&self.real_root()?.1))
    }

    /// Where a path in the configuration leads, if there is something within bounds.
    pub fn real_path(&self, path: &str) -> Option<PathBuf> {
        let path = self.resolve(path);
        self.bounds()?.admit(&path).ok()
    }

    /// A path in the configuration, which is relative to the root module.
    fn resolve(&self, path: &str) -> PathBuf {
        let path = paths::cleaned(Path::new(path));
        // A report names a file from the current folder, even if the configuration names it from `/`.
        let from_root = self.absolute_root().ok().filter(|_| path.is_absolute());
        paths::resolved(
            self.root(),
            &from_root.map_or(path.clone(), |root| paths::between(root, &path)),
        )
    }
}
