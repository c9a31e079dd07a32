//! EMR's list of classifications, as in `configurations_json`.

use crate::compare::Site;
use crate::compare::general::ORDER_UNSTATED;
use crate::compare::shape::{Api, Shape, api, json, keyed, map, plain, shared};
use crate::model::define_rules;
use crate::model::value::{ABSENT, Value};
use std::sync::LazyLock;

const MASK: &str = "********";
const SECRET_PREFIX: &str = "EMR.secret@";
/// EMR may mask others, but this is the one that people have reported.
const MASKED_PROPERTY: &str = "javax.jdo.option.ConnectionPassword";

static ENTRIES: LazyLock<Shape> = LazyLock::new(|| {
    let property = plain()
        .when(&SECRET_REFERENCE, gains_secret_prefix)
        .when(&MASKED, |site| {
            site.texts().is_some_and(|(before, _)| before == MASK)
        })
        .when(&NULL_PROPERTY, |site| {
            site.sides()
                .iter()
                .all(|side| !side.is_absent() && (side.is_unset() || side.as_str() == Some("")))
        })
        .returned_as(&MASKED, |site| {
            (site.name() == MASKED_PROPERTY).then(|| MASK.into())
        })
        .returned_as(&SECRET_REFERENCE, |site| {
            site.name()
                .starts_with(SECRET_PREFIX)
                .then(|| ABSENT.clone())
        })
        .must_be(&WRONG_TYPE, "a string", |value| value.as_str().is_some());
    let properties = map(property)
        .empty_is_absent(&EMPTY)
        .returned_as(&EMPTY, |site| {
            site.after.is_unset().then(|| Value::object(Vec::new()))
        })
        .must_be(&WRONG_TYPE, "an object", Value::is_object);
    let nested = shared(entries)
        .empty_is_absent(&EMPTY)
        .returned_as(&EMPTY, |site| site.after.is_empty().then(|| ABSENT.clone()));
    let classification = plain().must_be(&WRONG_TYPE, "a string", |value| value.as_str().is_some());
    let keys = Api {
        case: &KEY_CASE,
        closed: true,
        case_recurs: true,
        misplaced: &[],
    };
    let entry = api(
        keys,
        &[],
        [
            ("Classification", classification),
            ("Properties", properties),
            ("Configurations", nested),
        ],
    );
    keyed(
        "Classification",
        entry.must_be(&WRONG_TYPE, "an object", Value::is_object),
    )
    .reordered(&ORDER_UNSTATED)
    .empty_is_absent(&EMPTY)
    .must_be(&WRONG_TYPE, "a list", Value::is_list)
});

fn entries() -> &'static Shape {
    &ENTRIES
}

pub fn document() -> Shape {
    json(shared(entries).empty_is_absent(&EMPTY))
}

/// One half of `name` giving way to `EMR.secret@name` with the same value.
fn gains_secret_prefix(site: &Site) -> bool {
    let properties = site.parent();
    let name = site.name().trim_prefix(SECRET_PREFIX);
    let (old, new) = (
        properties.before.get(name),
        properties.after.get(&format!("{SECRET_PREFIX}{name}")),
    );
    let is_renamed = properties.after.get(name).is_absent()
        && site.sides().iter().any(|side| side.is_absent())
        && new.as_str().is_some();
    is_renamed && (old == new || old.as_str() == Some(MASK))
}

define_rules! {
    KEY_CASE = "emr-config-key-case", Spurious {
        summary: "EMR ignores the case of these keys",
        example: "`classification` in the configuration, `Classification` in the state.",
        reason: "The provider reads `Classification`, `Properties` and `Configurations` in any case, but stores EMR's spelling and compares that with yours.",
        near_miss: "The case of a classification's name, or of a property's name or value.",
        fix: "Capitalise the keys as EMR returns them.",
        evidence: "#7101.",
    }
    pub EMPTY = "emr-config-empty", Spurious {
        summary: "empty is the same as none",
        example: "`Configurations = []`, which EMR leaves out; no `Properties`, for which it returns `{}`.",
        reason: "An empty list of configurations, or an empty set of properties, configures nothing.",
        near_miss: "An entry without properties is added or removed, or a property is set to `\"\"`.",
        fix: "Leave out an empty `Configurations`, and give every entry its `Properties`, even if empty.",
        evidence: "#7101.",
    }
    MASKED = "emr-config-masked", Unknown {
        summary: "EMR masks this value",
        example: "`javax.jdo.option.ConnectionPassword` goes from `********` to your password.",
        reason: "EMR answers with asterisks in place of some passwords, so every plan shows a change, and a rotation looks the same.",
        near_miss: "Another property changes beside it, or the password is removed.",
        leans: "spurious, unless somebody rotated the password.",
        check: "See whether the password's source has changed since the cluster was created.",
        fix: "If it was rotated, apply. If not, hold the apply; to end the diff for good, set the password from a bootstrap action instead. Never paste the asterisks in: the next cluster would get them as its password.",
        prevention: "Set the password from a bootstrap action instead.",
        evidence: "#12683, #7101.",
    }
    SECRET_REFERENCE = "emr-config-secret-reference", Unknown {
        summary: "EMR answers without the `EMR.secret@` prefix",
        example: "The property `k` becomes `EMR.secret@k`, with the same ARN.",
        reason: "EMR strips the prefix when it answers, so every plan shows it being added. Adding a forgotten prefix looks the same.",
        near_miss: "The ARN differs.",
        leans: "spurious, unless this edit adds the prefix.",
        check: "See whether the configuration had the prefix when the cluster was created.",
        fix: "If the prefix is new, apply. If not, hold the apply.",
        prevention: "Read the secret from a bootstrap action instead.",
        evidence: "EMR's guide to storing sensitive configuration data in Secrets Manager.",
    }
    NULL_PROPERTY = "emr-config-null-property", Unknown {
        summary: "a null property is sent as `\"\"`, or breaks the request",
        example: "A property goes from `\"\"` to null.",
        reason: "Provider 5.69 and later send an empty string. Provider 5.28 sends malformed JSON, and the create fails.",
        near_miss: "The property is removed.",
        leans: "spurious on a current provider.",
        check: "See which provider version the lock file selects.",
        fix: "Write `\"\"` to keep the property empty, or remove it, which is a real change.",
        evidence: "Runs of providers 5.28.0, 5.69.0 and 6.46.0 against a stand-in API.",
        restores: true,
    }
    pub WRONG_TYPE = "emr-config-wrong-type", Invalid {
        summary: "a value of the wrong type fails at apply",
        example: "`\"dfs.replication\" = 2`, without quotes.",
        reason: "Planning checks only that the text is JSON. The provider decodes it when it creates the cluster, and takes only strings as property values.",
        near_miss: "`\"dfs.replication\" = \"2\"`.",
        fix: "Make each property a string, with quotes or `tostring()`, in a list of objects.",
        evidence: "Runs of providers 5.69.0 and 6.46.0 against a stand-in API.",
    }
}
