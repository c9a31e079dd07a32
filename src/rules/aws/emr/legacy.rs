//! The legacy `configurations` argument: a path, a URL or JSON, read once at create and never again.

use super::configurations::{self, WRONG_TYPE};
use crate::compare::general::KEY_DROPPED;
use crate::compare::{Edit, Flag, Ruling, Shape, Site, differences};
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::model::{Piece, define_rules};
use crate::rules::aws::NEWEST_RECORDED;
use std::sync::LazyLock;

const LEGACY: &str = "configurations";
const CURRENT: &str = "configurations_json";

static DOCUMENT: LazyLock<Shape> = LazyLock::new(configurations::document);

#[derive(PartialEq)]
enum Origin {
    Url,
    File,
    Inline,
}

/// The provider's own tests, in its order.
fn origin(text: &str) -> Origin {
    match text {
        _ if text.starts_with("http") => Origin::Url,
        _ if text.ends_with(".json") => Origin::File,
        _ => Origin::Inline,
    }
}

pub fn attribute() -> Shape {
    let names_something = |site: &Site| {
        site.sides()
            .iter()
            .filter_map(|side| side.as_str())
            .any(|text| origin(text) != Origin::Inline)
    };
    configurations::document()
        .uninspected()
        .judged_by(moved)
        .when(&UNREADABLE, move |site| {
            names_something(site) && !site.after.is_unknown()
        })
        .judged_by(|site| super::same_document(site, &DOCUMENT, &RESPELT))
}

/// The document leaves one of the two arguments and arrives in the other.
pub fn moved(site: &Site) -> Option<Ruling> {
    let (before, after) = (site.parent().before, site.parent().after);
    let is_move = |(from, to): &(&str, &str)| {
        !before.get(from).is_empty()
            && after.get(from).is_empty()
            && before.get(to).is_empty()
            && !after.get(to).is_empty()
    };
    let (from, to) = [(LEGACY, CURRENT), (CURRENT, LEGACY)]
        .into_iter()
        .find(is_move)?;
    let (old, new) = (before.get(from), after.get(to));
    let decodes_cleanly = |value: &Value| {
        value.document().is_some()
            && site
                .with(&ABSENT, value)
                .flags(&DOCUMENT)
                .iter()
                .all(|flag| flag.rule != &WRONG_TYPE)
    };
    let are_readable = decodes_cleanly(old) && decodes_cleanly(new);
    let documents = site.with(old, new);
    if are_readable && site.name() == to && !documents.is_equivalent(&DOCUMENT) {
        return Some(Ruling::All(differences(&documents, &DOCUMENT, false)));
    }
    let mut difference = site
        .difference(Some(if are_readable { &MOVED } else { &UNREADABLE }))
        .mended_by(Edit::Prose);
    if old.secret || new.secret {
        difference.before.mark_secret();
        difference.after.mark_secret();
    }
    Some(difference.into())
}

pub fn check(cluster: &Site, flags: &mut Vec<Flag>) {
    let site = cluster.attribute(LEGACY);
    let Some(text) = site.after.as_str().filter(|text| !text.is_empty()) else {
        return;
    };
    let site = site.with(&ABSENT, site.after);
    let cause = match origin(text) {
        Origin::Url if !text.contains("://") => {
            "starts with `http`, so the provider takes it for a URL"
        }
        Origin::File if text.contains("://") => "is read as a local file, which it is not",
        Origin::Inline if site.after.document().is_none() => {
            "is not JSON, a URL or a name that ends in `.json`"
        }
        Origin::Inline => {
            return flags.extend(site.flags(&DOCUMENT).into_iter().filter_map(lost_part));
        }
        origin => return flags.push(untracked(&site, origin)),
    };
    let message = say!(
        "`configurations` {cause}. The provider (as of {NEWEST_RECORDED}) only logs that, and the cluster runs without it."
    );
    flags.push(Flag::new(
        &site.with(&ABSENT, &site.after.described("(never sent)")),
        &NOT_LOADED,
        message,
    ));
}

fn lost_part(flag: Flag) -> Option<Flag> {
    if flag.rule == &WRONG_TYPE {
        let message = say!(
            "{} has the wrong type. The provider (as of {NEWEST_RECORDED}) only logs that, and sends it empty.",
            Piece::Place(flag.at.path.clone())
        );
        return Some(Flag {
            kind: NOT_LOADED.kind,
            rule: &NOT_LOADED,
            message,
            at: flag.at,
        });
    }
    (flag.rule == &KEY_DROPPED).then_some(flag)
}

fn untracked(site: &Site, origin: Origin) -> Flag {
    let message = say!(
        "`configurations` names {}, which is read only when the cluster is created. Editing it plans nothing.",
        site.quote(site.after)
    );
    let mut flag = Flag::new(site, &UNTRACKED, message);
    if origin == Origin::File {
        flag.at.edit = Edit::ReadInto(CURRENT);
    }
    flag
}

define_rules! {
    RESPELT = "emr-legacy-respelt", Spurious {
        summary: "the same configurations in other text",
        example: "Inline JSON in `configurations` is indented anew.",
        reason: "The provider compares this argument as raw text, but decodes it before sending.",
        near_miss: "A property differs.",
        fix: "Restore the exact text that was applied.",
        evidence: "The provider's schema has no diff suppression for `configurations`.",
    }
    MOVED = "emr-legacy-moved", Spurious {
        summary: "the same document in the other argument",
        example: "Inline JSON moves from `configurations` to `configurations_json`.",
        reason: "Both arguments fill the same field of the request, and each forces replacement when it changes.",
        near_miss: "The old value is a path or a URL, which is unknown. Where the documents differ, the difference is judged as usual.",
        fix: "Move it back, and make the move when the cluster is next rebuilt on purpose.",
        evidence: "The provider sends the same request for both.",
    }
    UNREADABLE = "emr-legacy-unreadable", Unknown {
        summary: "the plan does not show what the cluster was given",
        example: "`configurations = \"a.json\"` becomes `configurations_json = file(\"a.json\")`.",
        reason: "For `configurations` the state holds only the text or name that you gave. A file may have changed since, and errors in it were only logged.",
        near_miss: "Inline JSON on both sides is compared.",
        leans: "spurious, if the content has not changed since the cluster was created.",
        check: "Compare it with `aws emr describe-cluster --query Cluster.Configurations`.",
        fix: "If they match, undo the edit until the cluster is next rebuilt on purpose. If not, apply.",
        evidence: "The provider reads the argument during create, and never refreshes it.",
    }
    UNTRACKED = "emr-legacy-untracked", Untracked {
        summary: "Terraform cannot see edits to the file or URL",
        example: "`configurations = \"querying.json\"`, and the file is edited.",
        reason: "The state holds the name and not the content.",
        near_miss: "Inline JSON is tracked as text.",
        fix: "Pass the content to `configurations_json`, with its keys capitalised. This move itself replaces the cluster, so make it at the next intended rebuild.",
        evidence: "The provider reads the argument during create, and never refreshes it.",
    }
    NOT_LOADED = "emr-legacy-not-loaded", Dropped {
        summary: "legacy `configurations` cannot be loaded",
        example: "`configurations = \"s3://bucket/emr.json\"`; a file named `httpfs-site.json`; a number as a property.",
        reason: "Text that starts with `http` is fetched, text that ends in `.json` is read from disk, and the rest is parsed. A failure is only logged.",
        near_miss: "A local file that exists is `untracked`.",
        fix: "Pass valid JSON, with strings as property values, to `configurations_json`. That replaces the cluster.",
        evidence: "#4247.",
    }
}
