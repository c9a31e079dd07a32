//! Paths as a CI host wants them: from the repository's root, with forward slashes.

use std::path::Path;

/// The root of the repository that holds an absolute path, which may be that root.
pub fn root_above(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// Outside a repository the current folder stands in for the root.
pub fn relative(file: &Path) -> String {
    let absolute = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let current = || {
        std::env::current_dir()
            .and_then(|folder| folder.canonicalize())
            .ok()
    };
    let root = root_above(&absolute).map(Path::to_owned).or_else(current);
    let relative = root
        .and_then(|root| absolute.strip_prefix(root).ok())
        .unwrap_or(file);
    relative
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
