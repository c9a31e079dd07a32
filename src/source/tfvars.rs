//! Root variables. The plan has their values but not their places, so a place counts only if it has the plan's value.

use super::Source;
use super::eval::{Evaluator, Variable};
use super::syntax::Attribute;
use super::written::{Data, Entry, Form, ListKind, Origin, Outcome, UNAVAILABLE, Why, Written};
use crate::model::value::Str;
use foldhash::HashMap;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How far below the root module a file for `-var-file` is looked for, and among how many entries.
const DEEPEST_VAR_FILE: usize = 3;
const MOST_ENTRIES: usize = 2000;

/// A root variable's value in the plan, and where that is written.
#[derive(Clone)]
pub struct Given {
    planned: Written,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Default,
    File(PathBuf),
    /// A Terragrunt unit's `inputs`.
    Inputs,
    /// `-var`, the environment, or a file that is not found.
    Untold,
}

/// Whether each value in a file is the plan's.
struct Values {
    path: PathBuf,
    is_planned: HashMap<Str, bool>,
}

impl Source<'_> {
    pub(super) fn root_variable(&self, name: &str, declared: &Variable) -> Outcome {
        let given = self.given().get(name).ok_or(UNAVAILABLE)?;
        let written = match &given.place {
            Place::Default => declared.default.clone(),
            Place::File(path) => {
                let attribute = self
                    .assignments(path)
                    .into_iter()
                    .find(|it| it.name == name);
                attribute.map(|it| Evaluator::new(self).constant(&it.value))
            }
            Place::Inputs => self.input(name, &given.planned),
            Place::Untold => Some(given.planned.clone()),
        };
        Ok(written.ok_or(UNAVAILABLE)?.marked_like(&given.planned))
    }

    fn input(&self, name: &str, planned: &Written) -> Option<Written> {
        filled(self.inputs().get(name)?, planned).ok()
    }

    fn assignments(&self, path: &Path) -> Vec<Arc<Attribute>> {
        let opened = self
            .bounds()
            .and_then(|bounds| self.folders.open(path, bounds).ok());
        let body = opened
            .as_ref()
            .and_then(|it| it.body(&self.folders.warnings));
        body.map_or_default(|body| body.attributes.clone())
    }

    pub(super) fn given(&self) -> &HashMap<Str, Given> {
        self.given.get_or_init(|| {
            let planned = self.plan.variables();
            let planned = planned.entries().iter().map(|(name, value)| {
                let value = Written::from_value(value, &ListKind::Tuple, &Why::Unavailable);
                (name.clone(), Written::settled(value))
            });
            self.placed(&planned.collect())
        })
    }

    fn placed(&self, planned: &HashMap<Str, Written>) -> HashMap<Str, Given> {
        let declared = |name: &str| self.root_instance()?.module.folder.variable(name, self);
        let is_planned = |name: &Str, value: &Written| {
            Some(declared(name)?.sees_alike(value, planned.get(name)?))
        };
        let values_in = |path: PathBuf| {
            let check = |it: Arc<Attribute>| {
                let value = Evaluator::new(self).constant(&it.value);
                Some((it.name.clone(), is_planned(&it.name, &value)?))
            };
            let is_planned = self
                .assignments(&path)
                .into_iter()
                .filter_map(check)
                .collect();
            Values { path, is_planned }
        };
        let (automatic, others) = self.variable_files();
        let automatic = automatic.into_iter().rev().map(values_in).collect_vec();
        let unasked = |name: &Str| match automatic
            .iter()
            .find(|it| it.is_planned.contains_key(name))
        {
            Some(file) => file.is_planned[name].then(|| Place::File(file.path.clone())),
            None if let Some(input) = self.input(name, &planned[name]) => {
                is_planned(name, &input)?.then_some(Place::Inputs)
            }
            None => is_planned(name, declared(name)?.default.as_ref()?)?.then_some(Place::Default),
        };
        let unasked: HashMap<_, _> = planned.keys().map(|name| (name, unasked(name))).collect();
        // A file was surely given with `-var-file` if it agrees with the plan, and explains what nothing else does.
        let was_given = |file: &Values| {
            file.is_planned.values().all(|it| *it)
                && file.is_planned.keys().any(|it| unasked[it].is_none())
        };
        let is_unexplained = unasked.values().any(Option::is_none);
        let others = is_unexplained.then_some(others).into_iter().flatten();
        let others = others.map(values_in).filter(was_given).collect_vec();
        let given = |(name, value): (&Str, &Written)| {
            let place = match others
                .iter()
                .filter(|it| it.is_planned.contains_key(name))
                .at_most_one()
            {
                Ok(Some(file)) => Place::File(file.path.clone()),
                Ok(None) => unasked[name].clone().unwrap_or(Place::Untold),
                Err(_) => Place::Untold,
            };
            let planned = value.clone();
            (name.clone(), Given { planned, place })
        };
        planned.iter().map(given).collect()
    }

    /// The files that Terraform loads by itself, in its order, and the others.
    fn variable_files(&self) -> (Vec<PathBuf>, impl Iterator<Item = PathBuf>) {
        let found = |depths: std::ops::RangeInclusive<usize>| {
            let start = Path::new(".").join(self.root());
            let walk = walkdir::WalkDir::new(&start)
                .max_depth(*depths.end())
                .sort_by_file_name();
            let is_shown = |it: &walkdir::DirEntry| {
                it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
            };
            let entries = walk
                .into_iter()
                .filter_entry(is_shown)
                .take(MOST_ENTRIES)
                .flatten();
            entries.filter_map(move |entry| {
                let name = entry.path().strip_prefix(&start).ok()?.to_str()?;
                let is_wanted = depths.contains(&entry.depth())
                    && name.trim_suffix(".json").ends_with(".tfvars");
                is_wanted.then(|| name.to_owned())
            })
        };
        let is_fixed = |name: &String| name.trim_suffix(".json") == "terraform.tfvars";
        let is_automatic =
            |name: &String| is_fixed(name) || name.trim_suffix(".json").ends_with(".auto.tfvars");
        let (mut automatic, others): (Vec<_>, Vec<_>) = found(1..=1).partition(is_automatic);
        automatic.sort_by_key(|name| !is_fixed(name));
        let others = others.into_iter().chain(found(2..=DEEPEST_VAR_FILE));
        let automatic = automatic.into_iter().map(|name| self.root().join(name));
        (
            automatic.collect(),
            others.map(|name| self.root().join(name)),
        )
    }
}

/// What only Terragrunt can compute, such as a dependency's output, is taken from the plan and placed at its expression.
fn filled(written: &Written, planned: &Written) -> Outcome {
    let data = match &written.data {
        _ if written.why().is_none() => return Ok(written.clone()),
        Data::List(list) => {
            let item = |(at, item)| filled(item, &planned.item(at)?);
            Written::tuple(list.members.iter().enumerate().map(item).try_collect()?)?.data
        }
        Data::Object(object) => {
            let entry = |entry: &Entry| {
                let planned = planned.get(&entry.name).unwrap_or_else(|_| Written::null());
                Ok(Entry {
                    value: filled(&entry.value, &planned)?,
                    ..entry.clone()
                })
            };
            Written::object(object.members.iter().map(entry).try_collect()?)?.data
        }
        _ => {
            return throughout(
                planned,
                &Origin::new(Form::Computed, written.origin.span.clone()),
            );
        }
    };
    Ok(written.with(data))
}

fn throughout(value: &Written, origin: &Origin) -> Outcome {
    let entry = |entry: &Entry| {
        Ok(Entry::new(
            entry.name.clone(),
            throughout(&entry.value, origin)?,
        ))
    };
    let placed = match &value.data {
        Data::List(list) => Written::tuple(
            list.members
                .iter()
                .map(|it| throughout(it, origin))
                .try_collect()?,
        )?,
        Data::Object(object) => Written::object(object.members.iter().map(entry).try_collect()?)?,
        _ => value.clone(),
    };
    Ok(placed.at(origin.clone()).marked_like(value))
}
