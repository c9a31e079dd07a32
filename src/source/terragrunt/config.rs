//! `terragrunt.hcl` and the files that it includes, as far as they say where the module and its inputs are.

use crate::plan::input::UNIT_FILE;
use crate::source::eval::{Evaluator, Scope};
use crate::source::folder::Folder;
use crate::source::module::Instance;
use crate::source::syntax::{Body, Expr, Kind};
use crate::source::written::{Entry, Written};
use crate::source::{Location, Source};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Whose files a [`Source`] evaluates.
#[derive(Clone)]
pub enum Dialect {
    Terraform,
    /// With the included file of which Terragrunt's functions speak.
    Terragrunt(Option<PathBuf>),
}

/// One file of a unit's configuration.
pub struct Config {
    unit: PathBuf,
    file: PathBuf,
    included: Option<PathBuf>,
}

/// The `source` in a `terraform` block.
pub struct ModuleSource {
    /// `None` unless it is local.
    pub folder: Option<PathBuf>,
    pub location: Location,
}

impl Config {
    /// The unit's own file and those that it includes, the one that outranks the others first.
    pub fn of_unit(source: &Source, unit: &Path) -> Vec<Self> {
        let config = |file, included| Self {
            unit: unit.to_owned(),
            file,
            included,
        };
        let own = config(unit.join(UNIT_FILE), None);
        let included = own.read(source, |source, body| {
            let paths = body
                .blocks_for("include")
                .filter_map(|it| it.body.value("path"));
            let paths =
                paths.filter_map(|path| Some(source.resolve(evaluated(source, path).as_str()?)));
            Some(paths.collect::<Vec<_>>())
        });
        let included = included.unwrap_or_default();
        let own = config(own.file, included.first().cloned());
        let others = included
            .into_iter()
            .rev()
            .map(|it| config(it.clone(), Some(it)));
        [own].into_iter().chain(others).collect()
    }

    pub fn module_source(&self, source: &Source) -> Option<ModuleSource> {
        self.read(source, |source, body| {
            let expr = body
                .blocks_for("terraform")
                .find_map(|it| it.body.value("source"))?;
            let value = evaluated(source, expr);
            let local = value.as_str().map(|path| source.resolve(path));
            Some(ModuleSource {
                folder: local.filter(|folder| folder.join(".").is_dir()),
                location: expr.span.as_ref()?.location(),
            })
        })
    }

    /// Of two with one name, the later counts. One unknown argument of a `merge` does not hide the others.
    pub fn inputs(&self, source: &Source) -> Vec<Entry> {
        let inputs = self.read(source, |source, body| {
            let inputs = body.value("inputs")?;
            let parts = match &inputs.kind {
                Kind::Call(call) if call.name == "merge" => &call.arguments,
                _ => std::slice::from_ref(inputs),
            };
            let entries = parts
                .iter()
                .flat_map(|part| evaluated(source, part).entries());
            Some(entries.flatten().collect())
        });
        inputs.unwrap_or_default()
    }

    /// Runs `work` with this one file as the root module, in the unit's folder.
    fn read<R>(&self, outer: &Source, work: impl FnOnce(&Source, &Body) -> Option<R>) -> Option<R> {
        let source = Source {
            dialect: Dialect::Terragrunt(self.included.clone()),
            unit: None.into(),
            ..Source::new(&self.unit, outer.plan, outer.folders)
        };
        let opened = outer.folders.open_if_there(&self.file, source.bounds()?)?;
        let folder = Folder::of_file(opened.clone(), &outer.folders.warnings);
        source
            .root_instance
            .get_or_init(|| Instance::root(&source, Arc::new(folder)));
        work(&source, opened.body(&outer.folders.warnings)?)
    }
}

fn evaluated(source: &Source, expr: &Expr) -> Written {
    Evaluator::new(source).value(expr, source.root_instance().map_or_default(Scope::of))
}
