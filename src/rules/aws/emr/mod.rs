mod cluster;
mod configurations;
mod fleet;
mod fleet_volumes;
mod imports;
mod instance_fleet;
mod instance_group;
mod job_template;
mod legacy;
mod managed_scaling;
mod security_configuration;
mod serverless;
mod spellings;
mod steps;
mod volumes;

use crate::compare::{Ruling, Shape, Site};
use crate::model::Rule;

/// For text that the provider compares byte for byte: if it means the same, only the old text ends the diff.
fn same_document(site: &Site, shape: &Shape, rule: &'static Rule) -> Option<Ruling> {
    let is_same =
        site.sides().iter().all(|side| side.document().is_some()) && site.is_equivalent(shape);
    is_same.then(|| site.difference(Some(rule)).into())
}
