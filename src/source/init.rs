//! What `terraform init` leaves beside the configuration: the lock file, the module manifest and the workspace.

use super::Source;
use super::files::Opened;
use foldhash::HashMap;
use itertools::Itertools;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Installed>,
}

/// A module as the manifest lists it.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Installed {
    key: String,
    /// From the root module's folder.
    pub dir: String,
}

impl Source<'_> {
    fn left_by_init(&self, name: &str) -> Option<Arc<Opened>> {
        let folders = [self.root()]
            .into_iter()
            .chain(self.unit().map(|unit| &*unit.folder));
        let path = folders.map(|it| it.join(name)).find(|it| it.exists())?;
        self.folders.open_if_there(&path, self.bounds()?)
    }

    /// `None` also where two registries lock different versions.
    pub(super) fn locked_aws_version(&self) -> Option<String> {
        let lock_file = self.left_by_init(".terraform.lock.hcl")?;
        let providers = lock_file
            .body(&self.folders.warnings)?
            .blocks_for("provider");
        let aws = providers.filter(|it| it.labels.iter().any(|it| it.ends_with("/hashicorp/aws")));
        let mut versions = aws.filter_map(|block| block.body.value("version")?.as_str());
        versions.all_equal_value().ok().map(str::to_owned)
    }

    /// The modules by their dotted call names.
    pub(super) fn installed(&self) -> &HashMap<String, Installed> {
        self.installed.get_or_init(|| {
            let Some(file) = self.left_by_init(".terraform/modules/modules.json") else {
                return HashMap::default();
            };
            let skipped = |_| {
                self.folders
                    .warnings
                    .skipped(&file.file.path, "it is not a module manifest")
            };
            let manifest = serde_json::from_str::<Manifest>(file.content()).map_err(skipped);
            let modules = manifest.into_iter().flat_map(|manifest| manifest.modules);
            modules.map(|module| (module.key.clone(), module)).collect()
        })
    }

    /// A plan does not say which workspace it is for.
    pub(super) fn workspace(&self) -> &str {
        self.workspace.get_or_init(|| {
            let is_given = |name: &String| !name.is_empty();
            let selected = || {
                Some(
                    self.left_by_init(".terraform/environment")?
                        .content()
                        .trim()
                        .to_owned(),
                )
            };
            let named = std::env::var("TF_WORKSPACE").ok().filter(is_given);
            named
                .or_else(selected)
                .filter(is_given)
                .unwrap_or_else(|| "default".to_owned())
        })
    }
}
