//! The evaluator against Terraform's own answers, which `fixtures/source/record.py` records.

mod bounds;
mod budgets;
mod console;
mod mutations;
mod recordings;
mod ways;

use super::eval::Evaluator;
use super::written::{Written, json};
use super::{Folders, Source};
use crate::model::address::Address;
use crate::model::path::{Path as ValuePath, Step};
use crate::plan::Plan;
use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures")
        .join(name)
}

/// Runs `work` on a root module and the `plan.json` in it.
fn with_source<R>(root: &Path, work: impl FnOnce(&Source) -> R) -> R {
    let text = std::fs::read_to_string(root.join("plan.json")).unwrap_or("{}".to_owned());
    let plan: Plan = serde_json::from_str(&text).unwrap();
    work(&Source::new(root, &plan, &Folders::default()))
}

/// As `jsonencode` gives it, or else why it is unknown.
fn shown(value: &Written) -> String {
    let encoded = Written::settled(json::encode(value));
    match encoded.why() {
        Some(why) => format!("{why:?}"),
        None => encoded.as_str().unwrap().to_owned(),
    }
}

fn path_of(dotted: &str) -> ValuePath {
    let step = |name: &str| name.parse().map_or(Step::Field(name.into()), Step::Index);
    ValuePath {
        steps: dotted.split('.').map(step).collect(),
        outer: 1,
    }
}

impl Source<'_> {
    fn local(&self, name: &str) -> Written {
        Evaluator::new(self).declared_value(self.root_instance().unwrap(), format!("local.{name}"))
    }
}

/// A folder with a root module in `root/`.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn copy_of(name: &str) -> Self {
        let (scratch, from) = (Self::new(), fixture(name));
        for entry in walkdir::WalkDir::new(&from).into_iter().flatten() {
            if let Ok(bytes) = std::fs::read(entry.path()) {
                scratch.write(entry.path().strip_prefix(&from).unwrap(), bytes);
            }
        }
        scratch
    }

    fn root(&self) -> PathBuf {
        self.0.path().join("root")
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        super::paths::cleaned(&self.root().join(name))
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    #[track_caller]
    fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        assert!(self.read(name).contains(from), "{name} lacks {from}");
        self.write(name, self.read(name).replace(from, to))
    }

    /// The value of `local.it`, among these locals.
    fn it(&self, locals: &str) -> String {
        self.write("it.tf", format!("locals {{\n{locals}\n}}\n"));
        with_source(&self.root(), |source| shown(&source.local("it")))
    }

    fn written(&self, address: &str, attribute: &str) -> Option<Written> {
        with_source(&self.root(), |source| {
            source.written(&Address::parse(address), attribute)
        })
    }

    /// The file in which the value at a dotted path is written, and the text of that line.
    fn place(&self, address: &str, path: &str) -> (String, String) {
        let found = with_source(&self.root(), |source| {
            source.written_at(&Address::parse(address), &path_of(path))
        });
        let found = found.unwrap_or_else(|| panic!("{address} has no place"));
        let name = found.file.strip_prefix(self.root()).unwrap_or(&found.file);
        let name = name.to_str().unwrap().replace('\\', "/");
        let line = self
            .read(&name)
            .lines()
            .nth(found.line - 1)
            .map(str::to_owned);
        (name, line.unwrap())
    }
}
