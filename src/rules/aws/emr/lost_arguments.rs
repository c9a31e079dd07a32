//! Volumes that a module's caller writes, and that the module loses on the way to the provider.
//!
//! `try()` and a variable's type discard without a word what they do not expect. A module may also override a value on
//! purpose, so a value counts as lost only if there is something wrong with how it is written.

use super::written_volumes::Request;
use crate::compare::Flag;
use crate::model::value::{ABSENT, Value};
use crate::model::{define_rules, say};

const BLOCKS: &str = "ebs_config";
const FIELDS: [&str; 5] = ["size", "type", "iops", "throughput", "volumes_per_instance"];

/// `given` is the group, or the fleet's entry, in the module's argument.
pub fn check(request: &Request, given: &Value) -> Option<Flag> {
    let site = &request.site;
    if given.entries().is_empty() {
        return None;
    }
    let passed_on = match site.resource.has_source() {
        true => (!site.after.holds_unknown()).then_some(site.after),
        false => site.resource.action.creates().then_some(site.before),
    }?;
    let is_passed_on = |field: &str, value: &Value| {
        let is_default = field == "volumes_per_instance" && value.as_integer() == Some(1);
        let mut blocks = passed_on.items().iter();
        is_default || blocks.any(|block| block.get(field).scalar() == value.scalar())
    };
    let lists = given.entries().iter();
    let (field, value) = lists
        .filter(|(key, _)| key.starts_with(BLOCKS) || is_near(key, BLOCKS))
        .flat_map(|(key, blocks)| suspects(key, blocks))
        .find(|(field, value)| !is_passed_on(field, value))?;
    let message = say!(
        "{} is given a volume with `{field}` {} in the call to its module, which does not pass that on.",
        request.subject.clone(),
        site.quote(value)
    );
    Some(Flag::new(&site.with(&ABSENT, value), &LOST, message))
}

/// The values that a module is likely to lose, each with the provider's name for it.
fn suspects<'a>(key: &str, blocks: &'a Value) -> Vec<(&'static str, &'a Value)> {
    let is_lone = blocks.get("size").scalar().is_some();
    let is_misshapen = is_lone || key != BLOCKS;
    let blocks = match is_lone {
        true => vec![blocks],
        false => blocks.children().collect(),
    };
    // A key of the module's own, such as `enabled`, may be why the volume is left out.
    let is_plain = |block: &&Value| block.entries().iter().all(|it| field_for(&it.0).is_some());
    let entries = blocks.into_iter().filter(is_plain).flat_map(Value::entries);
    entries
        .filter(|(_, value)| value.scalar().is_some() && !value.is_zero())
        .filter_map(|(name, value)| {
            let field = field_for(name)?;
            // Only a cluster's own groups have a throughput.
            let is_suspect =
                name != field || field == "throughput" || (is_misshapen && field == "size");
            is_suspect.then_some((field, value))
        })
        .collect()
}

fn field_for(name: &str) -> Option<&'static str> {
    FIELDS.into_iter().find(|field| is_near(name, field))
}

fn is_near(written: &str, name: &str) -> bool {
    let most_typos = if name.len() > 8 { 2 } else { 1 };
    written.len().abs_diff(name.len()) <= most_typos
        && strsim::osa_distance(written, name) <= most_typos
}

define_rules! {
    LOST = "emr-volumes-lost-in-module", Dropped {
        summary: "the module does not pass this on",
        example: "`ebs_config = { size = 400 }` where the module wants a list; `volume_per_instance`; a `throughput` for a fleet.",
        reason: "A variable's type discards attributes that it does not name, and `try()` falls back on a default, both without a warning.",
        near_miss: "The nodes get the value all the same, or a well-formed value is overridden.",
        fix: "Write it as the module's variable asks. The provider takes a `throughput` only in a master or core group.",
        evidence: "terraform-aws-modules/terraform-aws-emr#19; #29679, #41021.",
    }
}
