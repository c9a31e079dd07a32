//! `ebs_config` blocks, compared as the volumes that each node gets.

use super::default_volumes::are_default;
use crate::compare::general::{COMPUTED, KNOWN_AFTER_APPLY, NO_LONGER_SET, UNSET};
use crate::compare::shape::{Shape, plain};
use crate::compare::{Edit, Flag, Ruling, Site};
use crate::model::value::{Str, Value};
use crate::model::{Action, define_rules};
use crate::prose::first_few;
use std::collections::BTreeMap;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Volume {
    size: i64,
    kind: Str,
    iops: i64,
    throughput: i64,
}

/// How many there are of each volume.
#[derive(PartialEq)]
pub struct Volumes(BTreeMap<Volume, i64>);

pub fn per_instance(block: &Value) -> i64 {
    block.get("volumes_per_instance").as_integer().unwrap_or(1)
}

impl Volume {
    fn of(block: &Value) -> Self {
        let number = |name| block.get(name).as_integer().unwrap_or(0);
        let kind = block.get("type").as_str().unwrap_or_default().into();
        Self {
            size: number("size"),
            kind,
            iops: number("iops"),
            throughput: number("throughput"),
        }
    }
}

impl Volumes {
    /// What the provider tells one block from another by.
    pub fn identity(block: &Value) -> (Volume, i64) {
        (Volume::of(block), per_instance(block))
    }

    /// The count and size, if all are alike and of the kind that EMR attaches by itself.
    pub fn ordinary(blocks: &Value) -> Option<(i64, i64)> {
        let volumes = Self::changed(blocks, without_gp3_defaults);
        let (volume, count) = volumes.0.first_key_value()?;
        let is_ordinary = volumes.0.len() == 1
            && matches!(volume.kind.as_str(), "gp2" | "gp3")
            && volume.iops == 0
            && volume.throughput == 0;
        is_ordinary.then_some((*count, volume.size))
    }

    pub fn of(blocks: &Value) -> Self {
        Self::changed(blocks, |_| {})
    }

    fn changed(blocks: &Value, change: fn(&mut Volume)) -> Self {
        let mut volumes = BTreeMap::<Volume, i64>::new();
        for block in blocks.items() {
            let mut volume = Volume::of(block);
            change(&mut volume);
            let count = volumes.entry(volume).or_default();
            *count = count.saturating_add(per_instance(block));
        }
        Self(volumes)
    }

    pub fn as_blocks(&self) -> Vec<Value> {
        let block = |(volume, count): (&Volume, &i64)| {
            let numbers = [
                ("size", volume.size),
                ("iops", volume.iops),
                ("throughput", volume.throughput),
                ("volumes_per_instance", *count),
            ];
            let given = numbers
                .into_iter()
                .filter(|number| number.1 != 0)
                .map(|(name, number)| (name.into(), number.into()));
            Value::object(
                given
                    .chain([("type".into(), volume.kind.as_str().into())])
                    .collect(),
            )
        };
        self.0.iter().map(block).collect()
    }
}

/// Such as `2 × 32 GiB gp2`, as far as the blocks are known.
pub fn describe(blocks: &Value) -> Value {
    let describe_block = |block: &Value| {
        let part = |name, unit| {
            block
                .get(name)
                .scalar()
                .filter(|text| *text != "0")
                .map(|text| format!(" {text}{unit}"))
                .unwrap_or_default()
        };
        let count = Some(per_instance(block))
            .filter(|count| *count != 1)
            .map(|count| format!("{count} × "))
            .unwrap_or_default();
        format!(
            "{count}{} GiB{}{}{}",
            block.get("size").scalar().unwrap_or("?"),
            part("type", ""),
            part("iops", " IOPS"),
            part("throughput", " MiB/s")
        )
    };
    let mut described: Vec<_> = blocks.items().iter().map(describe_block).collect();
    described.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    blocks.described(if described.is_empty() {
        "no volumes".into()
    } else {
        first_few(described, 25)
    })
}

fn without_gp3_defaults(volume: &mut Volume) {
    if volume.kind == "gp3" {
        volume.iops *= i64::from(volume.iops != 3000);
        volume.throughput *= i64::from(volume.throughput != 125);
    }
}

pub fn in_group() -> Shape {
    plain()
        .judged_by(|site| Some(judge(site)))
        .checked_by(check_split)
        .against_written(super::written_volumes::check_group)
}

pub fn in_fleet() -> Shape {
    plain().judged_by(|site| {
        Some(
            if site.after.items().len() > 1 && site.resource.action != Action::Update {
                judge_unsent(site)
            } else {
                judge(site)
            },
        )
    })
}

fn had_defaults(site: &Site) -> Option<bool> {
    are_default(
        site.resource,
        site.before,
        site.parent().before.get("instance_type"),
    )
}

fn ruling(
    site: &Site,
    rule: Option<&'static crate::model::Rule>,
    after: Value,
    edit: Edit,
) -> Ruling {
    site.with(&describe(site.before), &after)
        .difference(rule)
        .mended_by(edit)
        .into()
}

/// A fleet sends none of several blocks, so the new nodes get the defaults.
fn judge_unsent(site: &Site) -> Ruling {
    let rule = had_defaults(site).map_or(Some(&NO_LONGER_SET), |had| had.then_some(&UNSENT));
    ruling(
        site,
        rule,
        site.after.described("EMR's default volumes"),
        Edit::Prose,
    )
}

fn judge(site: &Site) -> Ruling {
    if site.is_left_to_aws() {
        return match had_defaults(site) {
            Some(true) => Ruling::By(&COMPUTED),
            _ => ruling(
                site,
                Some(&NO_LONGER_SET),
                site.after.described("EMR's default volumes"),
                Edit::Prose,
            ),
        };
    }
    if site.after.holds_unknown() {
        return Ruling::By(&KNOWN_AFTER_APPLY);
    }
    let is_familiar = |block: &Value| {
        let is_understood = |(name, value): &(Str, Value)| match name.as_str() {
            "size" | "iops" | "throughput" | "volumes_per_instance" => {
                value.is_unset() || value.as_integer().is_some()
            }
            "type" => value.as_str().is_some(),
            _ => value.is_zero(),
        };
        block.is_object() && block.entries().iter().all(is_understood)
    };
    if !site
        .sides()
        .iter()
        .all(|side| (side.is_list() || side.is_unset()) && side.items().iter().all(is_familiar))
    {
        return site.difference(None).into();
    }
    let are_same =
        |change| Volumes::changed(site.before, change) == Volumes::changed(site.after, change);
    let (before, after) = (Volumes::of(site.before), Volumes::of(site.after));
    let (rule, edit) = if before == after {
        if site.before.items().len() == site.after.items().len() {
            return Ruling::By(&UNSET);
        }
        (Some(&SPLIT), Edit::Blocks(before.as_blocks()))
    } else if are_same(without_gp3_defaults) {
        (Some(&GP3_DEFAULTS), Edit::Blocks(before.as_blocks()))
    } else if are_same(|volume| volume.throughput = 0)
        && before.0.len() < after.0.len()
        && before.0.keys().all(|volume| after.0.contains_key(volume))
    {
        (Some(&THROUGHPUT_MERGED), Edit::Prose)
    } else {
        (None, Edit::Prose)
    };
    ruling(site, rule, describe(site.after), edit)
}

fn check_split(site: &Site, flags: &mut Vec<Flag>) {
    if site.after.items().len() < 2 || site.after.holds_unknown() {
        return;
    }
    let merged = Volumes::of(site.after).as_blocks();
    if merged.len() < site.after.items().len() {
        let difference = site
            .with(
                &describe(&Value::list(merged.clone())),
                &describe(site.after),
            )
            .difference(Some(&SPLIT));
        flags.push(Flag::perpetual(difference.mended_by(Edit::Blocks(merged))));
    }
}

define_rules! {
    SPLIT = "emr-volumes-split", Spurious {
        summary: "the same volumes in other blocks",
        example: "3 × 64 GiB is written as blocks of 1 × 64 and 2 × 64.",
        reason: "EMR lists one device for each volume, and the provider counts equal ones into one block.",
        near_miss: "Another size, type or total.",
        fix: "Write one block with the total.",
        evidence: "The provider's code for reading block devices.",
    }
    UNSENT = "emr-fleet-volumes-unsent", Spurious {
        summary: "neither block is sent, so the nodes keep EMR's default",
        example: "A fleet on default volumes, with two `ebs_config` blocks, is replaced.",
        reason: "What would be sent is what was sent before: nothing.",
        near_miss: "The nodes have volumes that were asked for, and would lose them.",
        fix: "Use one `ebs_config` block.",
        evidence: "#34666, #15627.",
    }
    GP3_DEFAULTS = "emr-volumes-gp3-defaults", Unknown {
        summary: "gp3's own defaults are written on one side only",
        example: "`iops = 3000` or `throughput = 125` is added.",
        reason: "These are what EC2 gives a gp3 volume, but nothing shows that EMR uses them when none is given.",
        near_miss: "Any other number.",
        leans: "spurious.",
        check: "Look at a node's volumes with `aws ec2 describe-volumes`.",
        fix: "If they match, write the blocks as they were applied. If not, apply.",
        evidence: "The EBS guide gives gp3's baseline; no report shows EMR's answer.",
    }
    THROUGHPUT_MERGED = "emr-volumes-throughput", Unknown {
        summary: "the provider merges volumes that differ only in throughput",
        example: "2 × 500 MiB/s goes to one of 250 and one of 500.",
        reason: "When reading, the provider (as of 6.46.0) counts such volumes as equal and keeps one of the values. A real edit looks the same.",
        near_miss: "Every volume gets another throughput.",
        leans: "spurious, unless this edit changes a throughput.",
        check: "Look at a node's volumes with `aws ec2 describe-volumes`.",
        fix: "If they match, hold the apply. At the next rebuild, give the volumes different sizes or one throughput.",
        evidence: "Runs of providers 5.28.0, 5.69.0 and 6.46.0 against a stand-in API.",
    }
}
