//! The volumes that EMR attaches to a node that asks for none.

use super::volumes::Volumes;
use crate::model::value::Value;
use crate::resource::Resource;

/// For an EBS-only type: size class, count and GiB.
#[rustfmt::skip]
const DEFAULTS: &[(&str, i64, i64)] = &[
    ("large", 1, 32), ("xlarge", 2, 32), ("2xlarge", 4, 32), ("4xlarge", 4, 64), ("8xlarge", 4, 128), ("9xlarge", 4, 144),
    ("10xlarge", 4, 160), ("12xlarge", 4, 192), ("16xlarge", 4, 256), ("18xlarge", 4, 288), ("24xlarge", 4, 384),
];
/// Earlier releases attach one 32 GiB volume to every size.
const DEFAULTS_FROM_RELEASE: [u32; 2] = [5, 22];
/// The series in which every type has instance store.
const SERIES_WITH_STORE: &[&str] = &["d", "f", "h", "hs", "i", "im", "is", "dl", "trn"];
/// The other families that have it without a `d` in their name.
const FAMILIES_WITH_STORE: &[&str] = &[
    "c1", "c3", "cc2", "cr1", "g2", "g5", "g6", "g6e", "gr6", "m1", "m2", "m3", "p5", "r3", "x1",
    "x1e",
];

/// A type with instance store gets no volumes.
pub fn has_instance_store(instance_type: &Value) -> bool {
    let name = instance_type.as_str().unwrap_or_default();
    let family = name.split('.').next().unwrap_or_default();
    let (series, options) = family
        .split_once(|c: char| c.is_ascii_digit())
        .unwrap_or((family, ""));
    options.contains('d')
        || SERIES_WITH_STORE.contains(&series)
        || FAMILIES_WITH_STORE.contains(&family)
}

/// Their count and size on an EBS-only type, where its size is a documented one.
pub fn count_and_size(resource: &Resource, instance_type: &Value) -> Option<(i64, i64)> {
    let label = [&resource.before, &resource.after]
        .into_iter()
        .find_map(|side| side.get("release_label").as_str()?.strip_prefix("emr-"));
    let release: Option<Vec<u32>> =
        label.and_then(|label| label.split('.').map(|part| part.parse().ok()).collect());
    if release.is_some_and(|release| release.as_slice() < DEFAULTS_FROM_RELEASE.as_slice()) {
        return Some((1, 32));
    }
    let (_, class) = instance_type.as_str()?.split_once('.')?;
    let default = DEFAULTS.iter().find(|default| default.0 == class)?;
    Some((default.1, default.2))
}

/// Whether these are the volumes of a node that asked for none. `None` where that cannot be told.
pub fn are_default(resource: &Resource, blocks: &Value, instance_type: &Value) -> Option<bool> {
    if blocks.items().is_empty() {
        return Some(true);
    }
    let Some(ordinary) = Volumes::ordinary(blocks) else {
        return Some(false);
    };
    let is_usual = count_and_size(resource, instance_type).map(|default| default == ordinary);
    match has_instance_store(instance_type) {
        // Only the type's name says that it has a store, and volumes just like the default ones are cause for doubt.
        true => (is_usual != Some(true)).then_some(false),
        false => is_usual,
    }
}
