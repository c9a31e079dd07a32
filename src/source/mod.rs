//! The `.tf` files and the lock file, for what a plan lacks. Nothing here is needed, so nothing here fails a run.

mod declared;
mod folder;
mod init;
mod literal;

pub use declared::Declared;

use crate::model::address::Address;
use crate::model::value::{ABSENT, Value};
use crate::plan::Plan;
use folder::Folder;
use foldhash::HashMap;
use literal::Literals;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::hash::Hash;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

#[derive(Clone)]
pub struct Location {
    pub file: PathBuf,
    pub line: usize,
}

#[derive(Default)]
pub struct Warnings(Mutex<BTreeSet<String>>);

impl Warnings {
    fn skipped(&self, path: &Path, cause: impl Display) {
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

/// Computes each key's value once, without holding the lock meanwhile.
struct Cache<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key)
            .or_default()
            .clone();
        cell.get_or_init(compute).clone()
    }
}

/// The folders that a run has read, shared by its plans.
#[derive(Default)]
pub struct Folders {
    read: Cache<PathBuf, Arc<Folder>>,
    warnings: Warnings,
}

impl Folders {
    fn get(&self, path: &Path) -> Arc<Folder> {
        self.read.get(path.to_owned(), || {
            Arc::new(Folder::read(path, &self.warnings))
        })
    }

    /// For the end of a run, where freeing every parsed file would only cost time.
    pub fn into_warnings(self) -> BTreeSet<String> {
        std::mem::forget(self.read);
        self.warnings
            .0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// A module as one chain of calls reaches it.
struct Module {
    folder: Arc<Folder>,
    variables: Value,
    /// The outermost call whose source is not local: the nearest line that the user can edit.
    remote_call: Option<Location>,
}

/// The source of one plan.
pub struct Source<'a> {
    root: &'a Path,
    plan: &'a Plan<'a>,
    folders: &'a Folders,
    root_module: OnceLock<Option<Arc<Module>>>,
    modules: Cache<String, Option<Arc<Module>>>,
    installed: OnceLock<HashMap<String, PathBuf>>,
    locked: OnceLock<Option<String>>,
}

impl<'a> Source<'a> {
    pub fn new(root: &'a Path, plan: &'a Plan<'a>, folders: &'a Folders) -> Self {
        Self {
            root,
            plan,
            folders,
            root_module: OnceLock::new(),
            modules: Cache::default(),
            installed: OnceLock::new(),
            locked: OnceLock::new(),
        }
    }

    pub fn declared(&self, address: &Address) -> Option<Declared> {
        let module = self.module(&address.module_names())?;
        let planned = self.plan.configuration.as_ref()?.block(address)?;
        let declaration = module
            .folder
            .find(address.resource, &self.folders.warnings)?;
        Some(Declared {
            module,
            declaration,
        })
        .filter(|declared| declared.agrees_with(planned))
    }

    pub fn locate(&self, address: &Address, path: &[&str]) -> Option<Location> {
        let names = address.module_names();
        let remote_call = (1..=names.len())
            .map_while(|depth| self.module(&names[..depth]))
            .find_map(|module| module.remote_call.clone());
        remote_call.or_else(|| Some(self.declared(address)?.locate(path)))
    }

    /// Reads the literal arguments of the call to a resource's module.
    pub fn with_arguments<R>(&self, address: &Address, read: impl FnOnce(&Value) -> R) -> R {
        let module = self.module(&address.module_names());
        read(module.as_ref().map_or(&ABSENT, |module| &module.variables))
    }

    /// The lock file's version, unless the `.tf` files beside it belong to another configuration.
    pub fn locked_version(&self, address: &Address) -> Option<&str> {
        let version = self
            .locked
            .get_or_init(|| init::locked_aws_version(self.root, &self.folders.warnings))
            .as_deref()?;
        let folder = self.folders.get(self.root);
        let outermost = address.modules.first().map_or_else(
            || address.resource.to_owned(),
            |call| format!("module.{}", call.name),
        );
        (!folder.declares_only_others(&outermost)).then_some(version)
    }

    fn module(&self, names: &[&str]) -> Option<Arc<Module>> {
        let root = self
            .root_module
            .get_or_init(|| self.load(&[]).map(Arc::new))
            .as_ref()?;
        if names.is_empty() {
            Some(root.clone())
        } else {
            self.modules
                .get(names.join("."), || self.load(names).map(Arc::new))
        }
    }

    fn load(&self, names: &[&str]) -> Option<Module> {
        let Some((name, outer)) = names.split_last() else {
            let folder = self.folders.get(self.root);
            return (!folder.is_empty()).then(|| Module {
                folder,
                variables: self.plan.variables(),
                remote_call: None,
            });
        };
        let planned = self
            .plan
            .configuration
            .as_ref()?
            .module(outer)?
            .call(name)?;
        let (caller, warnings) = (self.module(outer)?, &self.folders.warnings);
        let call = caller.folder.find(&format!("module.{name}"), warnings)?;
        let source = call.block.body.get_attribute("source")?.value.as_str()?;
        let mut remote_call = caller.remote_call.clone();
        let path = if planned.is_local() {
            Some(resolve(&caller.folder.path, source))
        } else {
            remote_call.get_or_insert_with(|| Location {
                file: call.file.clone(),
                line: call.line_of(&call.block),
            });
            self.installed
                .get_or_init(|| init::installed_modules(self.root, warnings))
                .get(&names.join("."))
                .cloned()
        };
        let is_caller = |depth: usize| {
            let caller = self.module(&names[..depth]).zip(path.as_ref());
            caller.is_some_and(|(caller, path)| {
                same_file::is_same_file(caller.folder.path.join("."), path.join("."))
                    .unwrap_or(false)
            })
        };
        if (0..names.len()).any(is_caller) {
            warnings.skipped(
                &call.file,
                format_args!(
                    "{} includes itself",
                    crate::prose::code(format_args!("module.{name}"))
                ),
            );
            return None;
        }
        if planned.is_local() && source != planned.source {
            return None;
        }
        let variables = Literals::new(&caller.variables).body(&call.block.body);
        Some(Module {
            folder: path.map(|path| self.folders.get(&path)).unwrap_or_default(),
            variables,
            remote_call,
        })
    }
}

/// Joins a module's source to its caller's folder by their text alone, as Terraform does.
fn resolve(base: &Path, source: &str) -> PathBuf {
    let mut path = base.to_owned();
    for part in source.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if matches!(path.components().next_back(), Some(Component::Normal(_))) => {
                path.pop();
            }
            _ => path.push(part),
        }
    }
    path
}
