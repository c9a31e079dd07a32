//! Paths as Terraform resolves them, and the bounds outside which nothing is read.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Folders that hold copies which a tool fetched, and will fetch again.
const CACHES: &[&str] = &[".terraform", ".terragrunt-cache", ".terraspace-cache"];

/// The folders that may be read: the repository or, without one, the root module and the local modules that lead here.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// Absolute, and through no link.
    folders: Arc<[PathBuf]>,
    is_repository: bool,
    copy: Option<Arc<Copy>>,
}

/// A root module in Terragrunt's cache, and the folders that were copied there, the last copied first.
#[derive(PartialEq, Eq, Hash)]
struct Copy {
    folder: PathBuf,
    originals: Vec<PathBuf>,
}

impl Bounds {
    pub fn around(absolute_root: &Path) -> Self {
        let repository = crate::repository::root_above(absolute_root);
        Self {
            folders: [repository.unwrap_or(absolute_root).to_owned()].into(),
            is_repository: repository.is_some(),
            copy: None,
        }
    }

    pub fn with_local_module(&self, folder: &Path) -> Self {
        let real = (!self.is_repository)
            .then(|| real_path(folder).ok())
            .flatten();
        match real.filter(|real| !self.contains(real)) {
            Some(real) => Self {
                folders: self.folders.iter().cloned().chain([real]).collect(),
                ..self.clone()
            },
            None => self.clone(),
        }
    }

    pub fn with_copy(self, folder: &Path, originals: impl Iterator<Item = PathBuf>) -> Self {
        let copy = Copy {
            folder: folder.to_owned(),
            originals: originals.collect(),
        };
        Self {
            copy: Some(Arc::new(copy)),
            ..self
        }
    }

    /// The files of which one in Terragrunt's cache may be a copy.
    pub fn originals_of(&self, path: &Path) -> Vec<PathBuf> {
        self.copy.as_ref().map_or_default(|copy| {
            let inside = between(&copy.folder, path);
            copy.originals
                .iter()
                .map(|it| resolved(it, &inside))
                .collect()
        })
    }

    /// Git's own folder is no part of the source, and may hold a token.
    pub fn contains(&self, real: &Path) -> bool {
        let mut inside = self
            .folders
            .iter()
            .filter_map(|it| real.strip_prefix(it).ok());
        inside.any(|rest| !rest.iter().any(|name| name.eq_ignore_ascii_case(".git")))
    }

    /// The real path of what may be read. `NotFound` only where the file would have been within bounds.
    pub fn admit(&self, path: &Path) -> io::Result<PathBuf> {
        let is_inside = |real: io::Result<PathBuf>| real.is_ok_and(|real| self.contains(&real));
        let nearest = || {
            path.ancestors()
                .find(|it| it.join(".").exists() || it.is_symlink())
        };
        match real_path(path) {
            Ok(real) if self.contains(&real) => Ok(real),
            Err(error) if nearest().is_some_and(|folder| is_inside(real_path(folder))) => {
                Err(error)
            }
            _ => Err(io::Error::other(if self.is_repository {
                "it is outside the repository"
            } else {
                "it is outside the module's folder"
            })),
        }
    }
}

/// The empty path is the current folder.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    Path::new(".").join(path).canonicalize()
}

pub fn is_in_cache(path: &Path) -> bool {
    path.iter()
        .any(|name| CACHES.iter().any(|cache| name == *cache))
}

/// Without `.`, and with each `..` taken off the text, as Terraform does it.
pub fn cleaned(path: &Path) -> PathBuf {
    extended(PathBuf::new(), path, |_| true)
}

/// A path that is relative to the root module, from the current folder.
pub fn resolved(root: &Path, path: &Path) -> PathBuf {
    // Terraform runs in the folder that a link leads to, so `..` leads on from there.
    extended(root.to_owned(), &cleaned(path), |path| !path.is_symlink())
}

/// The way from a folder to a path. Both are clean, and start from the same place.
pub fn between(folder: &Path, path: &Path) -> PathBuf {
    let pairs = folder.components().zip(path.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let upwards = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    upwards.chain(path.components().skip(shared)).collect()
}

fn extended(mut base: PathBuf, path: &Path, may_leave: impl Fn(&Path) -> bool) -> PathBuf {
    for part in path.components() {
        let ends_in_name = matches!(base.components().next_back(), Some(Component::Normal(_)));
        match part {
            Component::CurDir => {}
            Component::ParentDir if ends_in_name && may_leave(&base) => _ = base.pop(),
            _ => base.push(part),
        }
    }
    base
}
