//! What `terraform init` leaves beside the configuration: the lock file and the module manifest.

use super::{Warnings, folder};
use crate::plan::input::read_small;
use foldhash::HashMap;
use serde::Deserialize;
use std::path::{Path, PathBuf};

fn read_if_there(path: &Path, warnings: &Warnings) -> Option<String> {
    path.exists()
        .then(|| {
            read_small(path)
                .map_err(|error| warnings.skipped(path, error))
                .ok()
        })
        .flatten()
}

/// `None` also where two registries lock different versions.
pub fn locked_aws_version(root: &Path, warnings: &Warnings) -> Option<String> {
    let path = root.join(".terraform.lock.hcl");
    let body = folder::parse(&path, &read_if_there(&path, warnings)?, warnings);
    let providers = body.get_blocks("provider").filter(|block| {
        block
            .labels
            .iter()
            .any(|label| label.ends_with("/hashicorp/aws"))
    });
    let mut versions =
        providers.filter_map(|block| block.body.get_attribute("version")?.value.as_str());
    let first = versions.next()?;
    versions
        .all(|other| other == first)
        .then(|| first.to_owned())
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Installed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Installed {
    key: String,
    dir: PathBuf,
}

/// Each module's folder, by its dotted call names.
pub fn installed_modules(root: &Path, warnings: &Warnings) -> HashMap<String, PathBuf> {
    let path = root.join(".terraform/modules/modules.json");
    let parse = |text: String| {
        serde_json::from_str::<Manifest>(&text)
            .map_err(|_| warnings.skipped(&path, "it is not a module manifest"))
            .ok()
    };
    let modules = read_if_there(&path, warnings)
        .and_then(parse)
        .into_iter()
        .flat_map(|manifest| manifest.modules);
    modules
        .map(|module| (module.key, root.join(module.dir)))
        .collect()
}
