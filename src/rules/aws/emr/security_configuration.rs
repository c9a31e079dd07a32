//! `aws_emr_security_configuration`, whose JSON goes to EMR untouched.

use crate::compare::Site;
use crate::compare::shape::{Shape, json, map, plain, shared};
use crate::model::Action;
use crate::model::define_rules;
use crate::rules::aws::{generated_name, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

const EXTERNAL_ID_PATH: [&str; 4] = [
    "ExternalId",
    "ApplicationScopedIAMRoleConfiguration",
    "IAMConfiguration",
    "AuthorizationConfiguration",
];

resource_type! {
    name: "aws_emr_security_configuration",
    shape: LazyLock::new(shape),
    identity: &["name_prefix", "name"],
    teardown: Teardown::Never,
    cost: |configuration| match configuration.action {
        Action::Update => "This updates the security configuration.",
        Action::Replace if configuration.after.get("name").is_unknown() => "This makes a security configuration with a new name, so every cluster that uses it is replaced too.",
        _ => "This deletes the security configuration, which EMR refuses while a cluster uses it.",
    },
    updates_in_place: |_, _| false,
    advice: crate::rules::no_advice,
}

static DOCUMENT: LazyLock<Shape> = LazyLock::new(|| {
    json(map(map(map(map(
        plain().when(&EXTERNAL_ID, is_added_by_emr)
    )))))
});

fn shape() -> Shape {
    let configuration =
        shared(|| &DOCUMENT).judged_by(|site| super::same_document(site, &DOCUMENT, &RESPELT));
    resource(
        &["creation_date"],
        generated_name("name", "name_prefix")
            .into_iter()
            .chain([("configuration", configuration)]),
    )
}

fn is_added_by_emr(site: &Site) -> bool {
    let names = std::iter::successors(Some(site), |site| Some(site.parent())).map(Site::name);
    site.after.is_absent() && names.take(EXTERNAL_ID_PATH.len()).eq(EXTERNAL_ID_PATH)
}

define_rules! {
    RESPELT = "emr-security-respelt", Spurious {
        summary: "only spacing or key order differs",
        example: "A heredoc becomes `jsonencode(...)`.",
        reason: "The provider compares the document as raw text.",
        near_miss: "The case of a key, the order of a list or the type of a value.",
        fix: "Restore the exact text that was applied.",
        evidence: "The provider's schema has no diff suppression for `configuration`.",
    }
    EXTERNAL_ID = "emr-security-external-id", Unknown {
        summary: "EMR adds this by itself",
        example: "Only the state has `ApplicationScopedIAMRoleConfiguration.ExternalId`.",
        reason: "EMR adds an external id to a configuration with runtime roles. Whether a caller may set one, and so remove one, is not documented.",
        near_miss: "The id changes, or any other key goes.",
        leans: "spurious, almost always.",
        check: "See whether the configuration ever set it.",
        fix: "If it never did, hold the apply.",
        evidence: "#37526.",
    }
}
