//! Modules: as a chain of calls reaches each, and as the instances that `count` and `for_each` make of it.

use super::cache::Cache;
use super::eval::Evaluator;
use super::folder::{Folder, FolderKey};
use super::paths::{self, Bounds};
use super::syntax::Block;
use super::written::Written;
use super::{Location, Source};
use crate::model::address::Address;
use crate::model::value::Str;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A module as one chain of calls reaches it.
pub struct Module {
    /// The calls' names, outermost first.
    pub names: Vec<Str>,
    pub folder: Arc<Folder>,
    /// `path.module`.
    pub relative_path: String,
    pub bounds: Bounds,
    pub call: Option<Arc<Block>>,
    /// Each call that leads here has the arguments that the plan shows.
    pub is_as_planned: bool,
    /// The outermost call whose source is not local: the nearest line that the user can edit.
    pub remote_call: Option<Location>,
    /// The real paths of this module and its callers.
    lineage: Vec<PathBuf>,
    /// Whether each block, or a variable's default, is what the plan shows.
    pub agreed: Cache<String, bool>,
}

/// What tells one instance of a block from the others.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    None,
    Index(usize),
    Name(Str),
    /// Stands for every instance, where `count` or `for_each` is unknown.
    Untold,
}

impl Key {
    /// From the end of an address, with its brackets.
    pub fn parse(text: &str) -> Self {
        let Some(inner) = text.strip_circumfix('[', ']') else {
            return Self::None;
        };
        let name = || serde_json::from_str(&inner.replace("$${", "${").replace("%%{", "%{"));
        let index = inner.parse().map(Self::Index);
        index.unwrap_or_else(|_| name().map_or(Self::Untold, Self::Name))
    }

    pub fn repeater(&self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Index(_) => Some("count"),
            Self::Name(_) | Self::Untold => Some("for_each"),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Index(at) => write!(f, "[{at}]"),
            Self::Name(name) => {
                let escaped = name.replace("${", "$${").replace("%{", "%%{");
                write!(f, "[{}]", serde_json::Value::from(escaped))
            }
            Self::Untold => f.write_str("[*]"),
        }
    }
}

/// The object `count` or `each` in one instance of a block.
pub enum Repetition {
    None,
    Count(Written),
    Each(Written),
}

impl Repetition {
    pub fn binding(&self) -> Option<(&str, &Written)> {
        match self {
            Self::None => None,
            Self::Count(count) => Some(("count", count)),
            Self::Each(each) => Some(("each", each)),
        }
    }
}

/// One instance of a module, with the values that have been computed in it.
pub struct Instance {
    pub module: Arc<Module>,
    /// What the addresses in it start with: `module.etl["eu"].`, or nothing.
    pub prefix: String,
    pub caller: Option<Caller>,
    values: Cache<String, Written>,
}

/// The scope in which a module's arguments are evaluated.
pub struct Caller {
    pub instance: Arc<Instance>,
    pub repetition: Repetition,
}

impl Instance {
    pub fn root(source: &Source, folder: Arc<Folder>) -> Option<Arc<Self>> {
        let module = Module {
            names: Vec::new(),
            folder,
            relative_path: ".".to_owned(),
            bounds: source.bounds()?.clone(),
            call: None,
            is_as_planned: true,
            remote_call: None,
            lineage: vec![source.absolute_root().ok()?.to_owned()],
            agreed: Cache::default(),
        };
        Some(Arc::new(Self {
            module: Arc::new(module),
            prefix: String::new(),
            caller: None,
            values: Cache::default(),
        }))
    }

    pub fn called(
        module: Arc<Module>,
        prefix: String,
        by: &Arc<Self>,
        repetition: Repetition,
    ) -> Self {
        Self {
            module,
            prefix,
            caller: Some(Caller {
                instance: by.clone(),
                repetition,
            }),
            values: Cache::default(),
        }
    }

    pub fn remembered(&self, name: &str) -> Option<Written> {
        self.values.peek(name)
    }

    /// Gives the value that was first kept, so that all threads share one.
    pub fn remember(&self, name: String, value: Written) -> Written {
        self.values.get(name, || value)
    }
}

impl Source<'_> {
    pub(super) fn root_instance(&self) -> Option<&Arc<Instance>> {
        let load = || {
            let folder = self.folder(self.root(), self.bounds()?);
            Instance::root(self, Some(folder).filter(|it| !it.is_empty())?)
        };
        self.root_instance.get_or_init(load).as_ref()
    }

    /// The module instance that holds a resource.
    pub(super) fn instance(&self, address: &Address) -> Option<Arc<Instance>> {
        let mut calls = address.modules.iter();
        calls.try_fold(self.root_instance()?.clone(), |caller, call| {
            Evaluator::new(self).child(&caller, call.name, &Key::parse(call.key))
        })
    }

    /// The root module and each one on the way to a resource, as far as they are found.
    pub(super) fn modules_to(&self, address: &Address) -> Vec<Arc<Module>> {
        let root = self.root_instance().map(|root| root.module.clone());
        let mut calls = address.modules.iter();
        std::iter::successors(root, |caller| self.child_module(caller, calls.next()?.name))
            .collect()
    }

    pub(super) fn child_module(&self, caller: &Module, name: &str) -> Option<Arc<Module>> {
        let names = [&caller.names[..], &[name.into()]].concat();
        self.modules
            .get(names.join("."), || self.load(caller, names).map(Arc::new))
    }

    fn folder(&self, path: &Path, bounds: &Bounds) -> Arc<Folder> {
        let is_opentofu = || {
            self.plan
                .configuration
                .as_ref()
                .is_some_and(|it| it.is_opentofu())
        };
        self.folders.folder(FolderKey {
            path: path.to_owned(),
            bounds: bounds.clone(),
            is_opentofu: *self.is_opentofu.get_or_init(is_opentofu),
        })
    }

    fn load(&self, caller: &Module, names: Vec<Str>) -> Option<Module> {
        let name = names.last()?;
        let planned = self.planned_module(caller)?.call(name)?;
        let (block_name, warnings) = (format!("module.{name}"), &self.folders.warnings);
        let call = caller.folder.find(&block_name, warnings)?;
        let at_call = call.span.as_ref()?.location();
        let (mut bounds, mut remote_call) = (caller.bounds.clone(), caller.remote_call.clone());
        // OpenTofu lets a source be computed, and the plan has the result.
        let source = call
            .body
            .value("source")?
            .as_str()
            .unwrap_or(&planned.source);
        let relative = if planned.is_local() {
            let source = source.replace('\\', "/");
            Some(paths::cleaned(
                &Path::new(&caller.relative_path).join(source),
            ))
        } else {
            remote_call.get_or_insert_with(|| at_call.clone());
            let installed = self.installed().get(&names.join("."));
            // Whatever is read of a remote module must show by its path that it is not to be edited.
            installed
                .map(|it| PathBuf::from(&it.dir))
                .filter(|it| paths::is_in_cache(it))
        };
        let path = relative.as_ref().map(|it| paths::resolved(self.root(), it));
        if let Some(path) = path.as_ref().filter(|_| remote_call.is_none()) {
            bounds = bounds.with_local_module(path);
        }
        let admitted = path.and_then(|path| Some((self.admit_folder(&path, &bounds)?, path)));
        let (real, path) = admitted.unzip();
        if real
            .as_ref()
            .is_some_and(|real| caller.lineage.contains(real))
        {
            let cause = format!("{} includes itself", crate::prose::code(&block_name));
            warnings.skipped(&at_call.file, cause);
            return None;
        }
        if planned.is_local() && source != planned.source {
            return None;
        }
        let relative = relative
            .unwrap_or_default()
            .to_string_lossy()
            .replace('\\', "/");
        Some(Module {
            folder: path.map_or_default(|path| self.folder(&path, &bounds)),
            relative_path: if relative.is_empty() {
                ".".to_owned()
            } else {
                relative
            },
            is_as_planned: caller.is_as_planned && self.block(caller, &block_name).is_some(),
            lineage: caller.lineage.iter().cloned().chain(real).collect(),
            call: Some(call),
            agreed: Cache::default(),
            names,
            bounds,
            remote_call,
        })
    }

    fn admit_folder(&self, path: &Path, bounds: &Bounds) -> Option<PathBuf> {
        let warn = |error: std::io::Error| {
            if error.kind() != std::io::ErrorKind::NotFound && path.exists() {
                self.folders.warnings.skipped(path, error);
            }
        };
        bounds.admit(path).map_err(warn).ok()
    }
}
