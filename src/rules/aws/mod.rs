//! All that is true only of AWS and its provider.

mod arguments;
mod batch;
mod containers;
pub(super) mod data;
mod ecs;
mod emr;
pub(super) mod habits;
pub(super) mod neighbours;
pub(super) mod premises;

use crate::compare::Site;
use crate::compare::general::COMPUTED;
use crate::compare::shape::{Shape, computed, map, plain};
use crate::model::path::Path;

/// The newest provider on which the bugs that rules name were seen.
const NEWEST_RECORDED: &str = "6.46.0";

type Fields = Vec<(&'static str, Shape)>;

/// `own`, the attributes that only AWS sets, and what every resource has.
fn resource(
    reported: &[&'static str],
    own: impl IntoIterator<Item = (&'static str, Shape)>,
) -> Shape {
    let repeats_a_tag = |site: &Site| {
        [&site.resource.before, &site.resource.after]
            .iter()
            .any(|side| !side.get("tags").get(site.name()).is_absent())
            && !is_edited_default_tag(site)
    };
    let common = [
        ("tags", map(plain().when(&COMPUTED, is_edited_default_tag))),
        (
            "tags_all",
            map(plain().when(&COMPUTED, repeats_a_tag))
                .when(&COMPUTED, |site| site.after.is_unknown()),
        ),
    ];
    let reported = reported
        .iter()
        .copied()
        .chain(["id", "arn"])
        .map(|name| (name, computed()));
    crate::compare::shape::attributes(own.into_iter().chain(common).chain(reported))
}

/// Once a default tag's value is edited, the refresh takes the old one for one of the resource's own `tags`.
fn is_edited_default_tag(site: &Site) -> bool {
    let (before, after) = (&site.resource.before, &site.resource.after);
    let planned = after.get("tags_all").get(site.name());
    after.get("tags").get(site.name()).is_absent()
        && planned.as_str().is_some()
        && planned != before.get("tags_all").get(site.name())
}

/// A name that the provider generates from a prefix, or from nothing.
fn generated_name(name: &'static str, prefix: &'static str) -> [(&'static str, Shape); 2] {
    let was_given = |site: &Site| {
        site.parent()
            .before
            .get(&format!("{}_prefix", site.name()))
            .is_empty()
    };
    [
        (name, plain().filled_in(was_given)),
        (prefix, plain().filled_in(|_| false)),
    ]
}

fn is_one_of(path: &Path, attributes: &[&str]) -> bool {
    attributes.contains(&path.attribute())
}

/// A decimal number without the zeros that mean nothing.
fn decimal(text: &str) -> Option<(String, String)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_number = text.len() > usize::from(text.contains('.'))
        && whole
            .bytes()
            .chain(fraction.bytes())
            .all(|byte| byte.is_ascii_digit());
    is_number.then(|| {
        (
            whole.trim_start_matches('0').to_owned(),
            fraction.trim_end_matches('0').to_owned(),
        )
    })
}
