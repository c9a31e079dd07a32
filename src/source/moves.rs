//! The `moved` blocks that a configuration has, and the place for another.

use super::Source;
use super::syntax::Block;
use super::written::{File, Language};
use crate::model::address::{Address, parts};
use foldhash::HashSet;
use std::sync::Arc;

/// Where a team that keeps its `moved` blocks together has them.
const USUAL_FILES: &[&str] = &["moved.tf", "moves.tf"];

impl Source<'_> {
    /// Whether the root module's files were found.
    pub fn is_there(&self) -> bool {
        self.root_instance().is_some()
    }

    /// Whether the files have a block for a resource or a module call, whatever the plan says.
    pub fn declares(&self, address: &str) -> bool {
        let last = parts(address)
            .iter()
            .rev()
            .nth(2)
            .map_or(0, |it| it.end + 1);
        let parsed = Address::parse(address);
        let depth = parsed.modules.iter().filter(|it| it.end < last).count();
        let modules = self.modules_to(&parsed);
        let find =
            |at: &Arc<super::Module>| at.folder.find(&address[last..], &self.folders.warnings);
        modules.get(depth).and_then(find).is_some()
    }

    /// Each `from` and `to` in the modules on the way to these resources, as addresses from the root module.
    pub fn moves<'r>(&self, resources: impl Iterator<Item = Address<'r>>) -> Vec<(String, String)> {
        let (mut seen, mut moves) = (HashSet::default(), Vec::new());
        for resource in resources {
            for (depth, module) in self.modules_to(&resource).iter().enumerate() {
                let instance = resource.module_at(depth);
                if !seen.insert(instance) {
                    continue;
                }
                let address = |block: &Block, side| {
                    let value = block.body.value(side)?;
                    let span = value.span.as_ref()?;
                    let written = str::from_utf8(&span.file.bytes[span.range.clone()]).ok();
                    let own = value.as_str().or(written)?;
                    Some(format!("{instance}.{own}").trim_prefix('.').to_owned())
                };
                let all = module.folder.all(&self.folders.warnings);
                let blocks = all
                    .iter()
                    .flat_map(|it| &it.1)
                    .filter(|it| it.name == "moved");
                moves.extend(blocks.filter_map(|it| address(it, "from").zip(address(it, "to"))));
            }
        }
        moves
    }

    /// A file of the root module, and an offset on the line after which a block that moves something to `resource` goes.
    /// `None` unless the resource is declared as the plan has it.
    pub fn home_for_moves(&self, resource: &Address) -> Option<(Arc<File>, usize)> {
        let modules = self.modules_to(resource);
        let is_unseen = modules.last()?.remote_call.is_some();
        (is_unseen || self.declared(resource).is_some()).then_some(())?;
        let root = &modules[0];
        let outermost = match resource.modules.first() {
            Some(call) => self.block(root, &format!("module.{}", call.name))?,
            None => self.block(root, resource.resource)?,
        };
        let native_files = || root.folder.native_files();
        let at_end = |file: &Arc<File>| (file.clone(), file.bytes.trim_ascii_end().len());
        let usual =
            native_files().find(|file| USUAL_FILES.iter().any(|it| file.path.ends_with(it)));
        let own = outermost
            .span
            .as_ref()
            .filter(|it| it.language == Language::Hcl);
        (usual.map(at_end))
            .or_else(|| own.map(|it| (it.file.clone(), it.range.end)))
            .or_else(|| native_files().next().map(at_end))
    }
}
