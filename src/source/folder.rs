//! One module's files. Each is parsed only when a block in it is wanted.

use super::Source;
use super::cache::Cache;
use super::eval::{Evaluator, Variable};
use super::files::{Folders, Opened, Warnings};
use super::paths::Bounds;
use super::syntax::{Attribute, Block, Body};
use foldhash::HashMap;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// What decides which files a folder has.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FolderKey {
    pub path: PathBuf,
    pub bounds: Bounds,
    /// `main.tofu` hides `main.tf` from OpenTofu, and Terraform does not read it.
    pub is_opentofu: bool,
}

/// Blocks go by the names that refer to them, such as `aws_emr_cluster.etl`, `module.etl` and `var.size`.
/// An output is `output.NAME`. Each local is a block `local.NAME` with itself as the one attribute.
#[derive(Default)]
pub struct Folder {
    files: Vec<File>,
    /// The files that seem to declare each name. All locals are under `local`.
    index: HashMap<String, Vec<usize>>,
    /// Files that could not be read.
    skipped: Vec<PathBuf>,
    variables: Cache<String, Option<Arc<Variable>>>,
}

struct File {
    opened: Arc<Opened>,
    is_override: bool,
    blocks: OnceLock<HashMap<String, Arc<Block>>>,
}

impl Folder {
    pub fn read(key: &FolderKey, folders: &Folders) -> Self {
        let mut folder = Self::default();
        for name in configuration_files(key) {
            let path = key.path.join(&name);
            let Some(opened) = folders.open_if_there(&path, &key.bounds) else {
                folder.skipped.push(path);
                continue;
            };
            folder.add(opened, &folders.warnings);
        }
        folder
    }

    pub fn of_file(opened: Arc<Opened>, warnings: &Warnings) -> Self {
        let mut folder = Self::default();
        folder.add(opened, warnings);
        folder
    }

    fn add(&mut self, opened: Arc<Opened>, warnings: &Warnings) {
        let name = opened.file.path.file_name().and_then(|it| it.to_str());
        let stem = name.and_then(split_name).map_or("", |(stem, _)| stem);
        let file = File {
            is_override: stem == "override" || stem.ends_with("_override"),
            blocks: OnceLock::new(),
            opened,
        };
        for name in file.seems_to_declare(warnings) {
            self.index.entry(name).or_default().push(self.files.len());
        }
        self.files.push(file);
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The ordinary files in the native syntax.
    pub fn native_files(&self) -> impl Iterator<Item = &Arc<super::written::File>> {
        let files = self.files.iter();
        let native = files.filter(|it| !it.is_override && !it.opened.has_suffix(".json"));
        native.map(|it| &it.opened.file)
    }

    pub fn declares_only_others(&self, name: &str) -> bool {
        let is_planned = |name: &String| {
            !["var.", "output.", "local"]
                .iter()
                .any(|it| name.starts_with(it))
        };
        !self.index.contains_key(name) && self.index.keys().any(is_planned)
    }

    /// With its overrides applied. `None` also where two ordinary files declare it.
    pub fn find(&self, name: &str, warnings: &Warnings) -> Option<Arc<Block>> {
        let files = self
            .index
            .get(indexed_as(name))?
            .iter()
            .map(|at| &self.files[*at]);
        let declared = files.filter_map(|file| Some((file, file.blocks(warnings).get(name)?)));
        let (overrides, bases): (Vec<_>, Vec<_>) = declared.partition(|it| it.0.is_override);
        let [(_, base)] = bases[..] else { return None };
        let apply =
            |block: Arc<Block>, (_, over): (_, &Arc<Block>)| Arc::new(overridden(&block, over));
        Some(overrides.into_iter().fold(base.clone(), apply))
    }

    pub fn variable(&self, name: &str, source: &Source) -> Option<Arc<Variable>> {
        self.variables.get(name.to_owned(), || {
            let block = self.find(&format!("var.{name}"), &source.folders.warnings)?;
            Some(Arc::new(Evaluator::new(source).declaration(&block)))
        })
    }

    pub fn outputs(&self, source: &Source) -> Vec<String> {
        let names = self.index.keys().filter(|name| name.starts_with("output."));
        let declared = names.filter(|name| self.find(name, &source.folders.warnings).is_some());
        declared
            .map(|name| name.trim_prefix("output.").to_owned())
            .collect()
    }

    /// Every block by name, in a fixed order, and `None` for a file or a block that cannot be read.
    pub fn all(&self, warnings: &Warnings) -> Vec<(String, Option<Arc<Block>>)> {
        let unread = |path: &PathBuf| (path.display().to_string(), None);
        let mut all = self.skipped.iter().map(unread).collect_vec();
        let names = self
            .files
            .iter()
            .flat_map(|file| file.blocks(warnings).keys());
        let names: BTreeSet<_> = names.collect();
        all.extend(
            names
                .into_iter()
                .map(|name| (name.clone(), self.find(name, warnings))),
        );
        let mut unnamed = HashMap::default();
        for file in &self.files {
            let Some(body) = file.opened.body(warnings) else {
                all.push(unread(&file.opened.file.path));
                continue;
            };
            for block in body
                .blocks
                .iter()
                .filter(|block| name_of_block(block).is_none())
            {
                let number = unnamed.entry(&block.name).or_insert(0);
                *number += 1;
                all.push((format!("{}#{number}", block.name), Some(block.clone())));
            }
        }
        all
    }
}

impl File {
    fn seems_to_declare(&self, warnings: &Warnings) -> Vec<String> {
        if self.opened.has_suffix(".json") {
            let names = self.blocks(warnings).keys();
            return names
                .map(|name| indexed_as(name).to_owned())
                .unique()
                .collect();
        }
        let declared_on = |line: &str| {
            name_of(
                line.split([' ', '\t', '"', '{'])
                    .filter(|word| !word.is_empty()),
            )
        };
        self.opened
            .content()
            .lines()
            .filter_map(declared_on)
            .unique()
            .collect()
    }

    fn blocks(&self, warnings: &Warnings) -> &HashMap<String, Arc<Block>> {
        self.blocks.get_or_init(|| {
            let mut blocks = HashMap::default();
            for block in self
                .opened
                .body(warnings)
                .iter()
                .flat_map(|body| &body.blocks)
            {
                match name_of_block(block) {
                    Some(name) if name == "local" => {
                        blocks.extend(block.body.attributes.iter().map(local))
                    }
                    Some(name) => _ = blocks.insert(name, block.clone()),
                    None => {}
                }
            }
            blocks
        })
    }
}

fn local(attribute: &Arc<Attribute>) -> (String, Arc<Block>) {
    let block = Block {
        name: "local".into(),
        labels: vec![attribute.name.clone()],
        key: attribute.key.clone(),
        span: attribute.key.member.clone(),
        body: Body {
            attributes: vec![attribute.clone()],
            blocks: Vec::new(),
        },
    };
    (format!("local.{}", attribute.name), Arc::new(block))
}

/// An override replaces each attribute and each kind of block that it has, but merges into `lifecycle`.
fn overridden(base: &Block, over: &Block) -> Block {
    let is_kept = |name: &str| !over.body.names().contains(name);
    let mut block = base.clone();
    block.body.attributes.retain(|it| is_kept(&it.name));
    block
        .body
        .attributes
        .extend(over.body.attributes.iter().cloned());
    block.body.blocks.retain(|it| is_kept(it.makes()));
    for inner in &over.body.blocks {
        let merges_into = base
            .body
            .blocks_for("lifecycle")
            .find(|_| inner.name == "lifecycle");
        let merged = merges_into.map(|lifecycle| Arc::new(overridden(lifecycle, inner)));
        block
            .body
            .blocks
            .push(merged.unwrap_or_else(|| inner.clone()));
    }
    block
}

/// The stem of a configuration file's name, and its ending.
fn split_name(name: &str) -> Option<(&str, &'static str)> {
    let split = |ending| Some((name.strip_suffix(ending)?, ending));
    let endings = [".tf", ".tofu", ".tf.json", ".tofu.json"];
    endings
        .into_iter()
        .find_map(split)
        .filter(|_| !name.starts_with('.'))
}

/// Whether Terraform or OpenTofu would read the file as a part of its folder's module.
pub fn is_configuration(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default();
    split_name(&name.to_string_lossy()).is_some()
}

fn configuration_files(key: &FolderKey) -> Vec<String> {
    let entries = std::fs::read_dir(key.path.join("."))
        .into_iter()
        .flatten()
        .flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let names: BTreeSet<_> = names.filter(|name| split_name(name).is_some()).collect();
    let (hidden, by) = if key.is_opentofu {
        (".tf", ".tofu")
    } else {
        (".tofu", ".tf")
    };
    let is_hidden = |name: &String| {
        let twin =
            split_name(name).and_then(|(stem, it)| Some([stem, by, it.strip_prefix(hidden)?]));
        twin.is_some_and(|twin| names.contains(&twin.concat()))
    };
    names
        .iter()
        .filter(|name| !is_hidden(name))
        .cloned()
        .collect()
}

fn indexed_as(name: &str) -> &str {
    if name.starts_with("local.") {
        "local"
    } else {
        name
    }
}

fn name_of_block(block: &Block) -> Option<String> {
    let labels = block.labels.iter().map(|label| label.as_str());
    name_of(std::iter::once(block.name.as_str()).chain(labels))
}

fn name_of<'a>(mut header: impl Iterator<Item = &'a str>) -> Option<String> {
    let kind = header.next()?;
    let mut label = || header.next().filter(|word| !word.starts_with('='));
    Some(match kind {
        "resource" => format!("{}.{}", label()?, label()?),
        "data" => format!("data.{}.{}", label()?, label()?),
        "module" | "output" => format!("{kind}.{}", label()?),
        "variable" => format!("var.{}", label()?),
        "locals" => "local".to_owned(),
        _ => return None,
    })
}
