mod autoscaling;
mod cluster;
mod configurations;
mod default_volumes;
mod fleet;
mod fleet_entries;
mod imports;
mod instance_fleet;
mod instance_group;
mod job_template;
mod legacy;
mod lost_arguments;
mod managed_scaling;
mod nodes;
mod security_configuration;
mod serverless;
mod spellings;
mod steps;
mod volumes;
mod written_volumes;

use crate::compare::{Ruling, Shape, Site};
use crate::model::{Rule, define_rules};

/// For text that the provider compares byte for byte: if it means the same, only the old text ends the diff.
fn same_document(site: &Site, shape: &Shape, rule: &'static Rule) -> Option<Ruling> {
    let is_same =
        site.sides().iter().all(|side| side.document().is_some()) && site.is_equivalent(shape);
    is_same.then(|| site.difference(Some(rule)).into())
}

define_rules! {
    DEFAULT = "emr-default", Spurious {
        summary: "the documented default, written on one side only",
        example: "`Statistic = \"AVERAGE\"` is added to a scaling policy; a fleet without a bid price loses its percentage of 100.",
        reason: "AWS documents the value as what applies when none is given.",
        near_miss: "Any other value is added or removed.",
        fix: "Write it as it was applied.",
        evidence: "The EMR API reference.",
    }
}
