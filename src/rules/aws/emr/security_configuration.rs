//! `aws_emr_security_configuration`, whose JSON goes to EMR untouched.

use crate::compare::shape::{Shape, json, map, plain, shared};
use crate::compare::{Edit, Flag, Site};
use crate::model::Action;
use crate::model::value::ABSENT;
use crate::model::{define_rules, say};
use crate::resource::Lookup;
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
    let roles = map(plain().when(&EXTERNAL_ID, is_added_by_emr)).checked_by(check_external_id);
    json(map(map(map(roles))))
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
    .checked_by(check_in_use)
}

fn is_added_by_emr(site: &Site) -> bool {
    let names = std::iter::successors(Some(site), |site| Some(site.parent())).map(Site::name);
    site.after.is_absent() && names.take(EXTERNAL_ID_PATH.len()).eq(EXTERNAL_ID_PATH)
}

fn check_external_id(roles: &Site, flags: &mut Vec<Flag>) {
    let site = roles.attribute(EXTERNAL_ID_PATH[0]);
    if roles.after.is_object() && is_added_by_emr(&site) {
        let chosen = ABSENT.described("(EMR's choice)");
        let difference = site.with(&chosen, &ABSENT).difference(Some(&EXTERNAL_ID));
        flags.push(Flag::perpetual(difference.mended_by(Edit::Prose)));
    }
}

fn check_in_use(configuration: &Site, flags: &mut Vec<Flag>) {
    let (resource, site) = (configuration.resource, configuration.attribute("name"));
    let is_used = |name| {
        resource
            .kept(Lookup::ClusterBySecurityConfiguration, name)
            .next()
            .is_some()
    };
    if resource.change.deletes() && site.before.as_str().is_some_and(is_used) {
        let message = say!(
            "A cluster that this plan keeps uses {}. EMR will refuse to delete it, and the apply will fail.",
            site.quote(site.before)
        );
        flags.push(Flag::new(&site, &IN_USE, message));
    }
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
        prevention: "Once it exists, hold any plan that replaces it for the id alone.",
        evidence: "#37526.",
    }
    IN_USE = "emr-security-in-use", Invalid {
        summary: "a security configuration cannot be deleted while a cluster uses it",
        example: "A configuration with a fixed `name` is edited, and the cluster that names it is not replaced.",
        reason: "An edit replaces the configuration. Its name stays, so Terraform sees no cause to replace the cluster.",
        near_miss: "The name comes from `name_prefix`, so the cluster is replaced too.",
        fix: "Undo the edit, or give the new configuration a new name. That replaces the cluster, which is the only way for it to get the new settings.",
        evidence: "#6279, pulumi/pulumi-aws#1469.",
    }
}
