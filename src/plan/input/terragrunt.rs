//! From a plan that `terragrunt run --all --json-out-dir OUT` wrote, as `OUT/UNIT/tfplan.json`, back to its unit.

use std::path::{Path, PathBuf};

/// What makes a folder a unit.
pub const UNIT_FILE: &str = "terragrunt.hcl";

/// The units are looked for in `given`, or else in each folder above the plan and in the current one.
pub fn unit_of(plan: &Path, given: Option<&Path>) -> Option<PathBuf> {
    let folder = plan.parent().filter(|_| plan.ends_with("tfplan.json"))?;
    (!is_root_module(given.unwrap_or(folder))).then_some(())?;
    let outs: Vec<_> = folder.ancestors().collect();
    // The longest name that fits is the unit's.
    outs.iter().rev().find_map(|out| {
        let name = folder
            .strip_prefix(out)
            .ok()
            .filter(|it| it.is_relative())?;
        let nearby = out
            .ancestors()
            .chain([Path::new("")])
            .filter(|_| given.is_none());
        let mut units = given.into_iter().chain(nearby).map(|base| base.join(name));
        units.find(|unit| unit.join(UNIT_FILE).is_file())
    })
}

fn is_root_module(folder: &Path) -> bool {
    let entries = std::fs::read_dir(Path::new(".").join(folder))
        .into_iter()
        .flatten();
    entries.flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let name = name.trim_suffix(".json");
        name.ends_with(".tf") || name.ends_with(".tofu")
    })
}
