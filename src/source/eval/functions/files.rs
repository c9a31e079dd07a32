//! Functions that read files, or whose results are worth sharing between all the modules of a plan.

use super::patterns::STEPS_FOR_A_PATTERN;
use super::{encoding, exactly, only};
use crate::source::eval::{Evaluator, Scope};
use crate::source::files::Opened;
use crate::source::written::{
    Data, ListKind, Outcome, Stop, Type, UNAVAILABLE, UNSUPPORTED, Written, yaml,
};
use crate::source::{paths, syntax};
use std::path::PathBuf;
use std::sync::Arc;

/// A smaller text is decoded again sooner than it is looked up.
const WORTH_SHARING: usize = 16;
const STEPS_FOR_A_FILE: usize = 64;

impl Evaluator<'_, '_> {
    /// `None` if no function here has that name.
    pub(super) fn with_context(
        &mut self,
        name: &str,
        arguments: &[Written],
        scope: Scope,
    ) -> Option<Outcome> {
        Some(match name {
            "jsondecode" => self.decoded("jsondecode", arguments, encoding::jsondecode),
            "yamldecode" => self.decoded("yamldecode", arguments, yaml::decode),
            "file" => only(arguments).and_then(|path| self.open(path, scope)?.string()),
            "fileexists" => self.fileexists(arguments, scope),
            "fileset" => self.fileset(arguments, scope),
            "abspath" => self.abspath(arguments),
            "templatefile" => self.templatefile(arguments, scope),
            "templatestring" => self.templatestring(arguments, scope),
            _ => {
                let function = encoding::of_bytes(name)?;
                only(arguments).and_then(|argument| self.of_bytes(name, function, argument, scope))
            }
        })
    }

    fn of_bytes(
        &mut self,
        name: &str,
        function: fn(&[u8]) -> String,
        argument: &Written,
        scope: Scope,
    ) -> Outcome {
        let apply = |this: &mut Self, bytes: &[u8]| {
            this.spend(bytes.len() / 16)?;
            Ok(function(bytes).into())
        };
        if name.starts_with("file") {
            let opened = self.open(argument, scope)?;
            apply(self, &opened.file.bytes)
        } else {
            apply(self, argument.string()?.as_bytes())
        }
    }

    fn decoded(
        &mut self,
        name: &'static str,
        arguments: &[Written],
        decode: fn(&Written) -> Outcome,
    ) -> Outcome {
        let string = only(arguments)?.convert(&Type::String)?;
        let source = self.source;
        let mut decode = |string: &Written| {
            self.spend(string.weight())?;
            let value = decode(string)?;
            self.spend(value.weight()).and(Ok(value))
        };
        let text = match &string.data {
            Data::Text(text) if string.weight() > WORTH_SHARING && !string.secret => text,
            _ => return decode(&string),
        };
        // The entry keeps the text alive, so that no other gets its address.
        let key = (name, Arc::as_ptr(text).addr());
        if let Some((_, value)) = source.decoded.peek(&key) {
            return Ok(value);
        }
        let value = decode(&string)?;
        Ok(source.decoded.get(key, || (text.clone(), value)).1)
    }

    fn path(&self, path: &Written) -> Outcome<PathBuf> {
        let path = path.string()?;
        (!path.starts_with('~')).ok_or(UNAVAILABLE)?;
        Ok(self.source.resolve(&path))
    }

    fn open(&mut self, path: &Written, scope: Scope) -> Outcome<Arc<Opened>> {
        self.spend(STEPS_FOR_A_FILE + path.text_weight())?;
        let bounds = &scope.instance.ok_or(UNAVAILABLE)?.module.bounds;
        let opened = self.source.folders.open(&self.path(path)?, bounds);
        opened.map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => Stop::Fails,
            _ => UNAVAILABLE,
        })
    }

    fn fileexists(&mut self, arguments: &[Written], scope: Scope) -> Outcome {
        match self.open(only(arguments)?, scope) {
            Ok(_) => Ok(true.into()),
            Err(Stop::Fails) => Ok(false.into()),
            Err(unknown) => Err(unknown),
        }
    }

    fn fileset(&mut self, arguments: &[Written], scope: Scope) -> Outcome {
        let [folder, pattern] = exactly(arguments)?;
        self.spend(STEPS_FOR_A_PATTERN + folder.text_weight() + pattern.text_weight())?;
        let (folder, pattern) = (self.path(folder)?, pattern.string()?);
        let bounds = &scope.instance.ok_or(UNAVAILABLE)?.module.bounds;
        let pattern = pattern.trim_prefix("./");
        (!pattern.contains("..") && !pattern.starts_with('/')).ok_or(UNSUPPORTED)?;
        let glob = globset::GlobBuilder::new(pattern)
            .literal_separator(true)
            .build();
        let glob = glob.map_err(|_| UNSUPPORTED)?;
        let glob = globset::GlobSet::new([glob]).map_err(|_| UNSUPPORTED)?;
        let depth = if pattern.contains("**") {
            usize::MAX
        } else {
            pattern.split('/').count()
        };
        let mut found = Vec::new();
        let start = match bounds.admit(&folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Written::list(found, ListKind::Set(Type::String));
            }
            start => start.map_err(|_| UNAVAILABLE)?,
        };
        for entry in walkdir::WalkDir::new(&start).min_depth(1).max_depth(depth) {
            self.spend(STEPS_FOR_A_FILE)?;
            let entry = entry.map_err(|_| UNAVAILABLE)?;
            let name = entry
                .path()
                .strip_prefix(&start)
                .ok()
                .and_then(|it| it.to_str());
            let name = name
                .ok_or(UNSUPPORTED)?
                .replace(std::path::MAIN_SEPARATOR, "/");
            let is_file = if entry.path_is_symlink() {
                let target = bounds.admit(entry.path()).map_err(|_| UNAVAILABLE)?;
                target.is_file().ok_or(UNSUPPORTED).and(Ok(true))?
            } else {
                entry.file_type().is_file()
            };
            if is_file && glob.is_match(&name) {
                found.push(name.into());
            }
        }
        Ok(Written::list(found, ListKind::Set(Type::String))?.marked_like(&arguments[1]))
    }

    fn abspath(&mut self, arguments: &[Written]) -> Outcome {
        self.spend(only(arguments)?.weight())?;
        let path = paths::cleaned(
            &self
                .source
                .absolute_root()?
                .join(&*only(arguments)?.string()?),
        );
        Ok(path.to_str().ok_or(UNSUPPORTED)?.into())
    }

    fn templatefile(&mut self, arguments: &[Written], scope: Scope) -> Outcome {
        let [path, variables] = exactly(arguments)?;
        let opened = self.open(path, scope)?;
        self.note_input(&opened.string()?);
        self.external(opened.template()?, variables, scope)
    }

    fn templatestring(&mut self, arguments: &[Written], scope: Scope) -> Outcome {
        let [template, variables] = exactly(arguments)?;
        let text = template.wholly_known()?.partial_text().ok_or(Stop::Fails)?;
        self.spend(16 * template.weight())?;
        self.external(
            &syntax::parse_template(text).ok_or(UNSUPPORTED)?,
            variables,
            scope,
        )
    }
}
