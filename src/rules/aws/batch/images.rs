//! What a compute environment's instances start from: its launch template and its images.

use super::DEFAULT;
use super::compute_environment::{check_refused, is_surely_not_updatable, swaps_instances};
use crate::compare::shape::{Shape, attributes, block, ordered, plain};
use crate::compare::{Flag, Site};
use crate::model::value::{ABSENT, Value};
use crate::model::{Action, define_rules, say};
use crate::resource::Lookup;

const ID: &str = "launch_template_id";
const NAME: &str = "launch_template_name";
const OVERRIDE: &str = "image_id_override";

pub fn launch_template() -> Shape {
    let other_form = || plain().when(&TEMPLATE_FORM, changes_template_form);
    let is_pinned = |site: &Site| site.before.as_str() != Some("$Default");
    let version = plain()
        .defaults_to("$Default", &DEFAULT)
        .filled_in(is_pinned)
        .kept_when_deleted(is_pinned)
        .checked_by(check_unknown);
    block([
        (ID, other_form()),
        (NAME, other_form()),
        ("version", version),
    ])
}

pub fn configurations() -> Shape {
    fn has_type(site: &Site, types: [&str; 2]) -> bool {
        let has_it = |image: &Value| {
            let kind = image.get("image_type").as_str();
            image.get(OVERRIDE).is_empty() && kind.is_some_and(|kind| types.contains(&kind))
        };
        site.before.items().iter().all(has_it)
    }
    let had_old_default = |site: &Site| {
        site.is_left_to_aws() && !site.before.is_empty() && has_type(site, ["ECS_AL2", "EKS_AL2"])
    };
    let had_own_image = |site: &Site| {
        has_no_other_image(site)
            && site
                .before
                .items()
                .iter()
                .any(|image| !image.get(OVERRIDE).is_empty())
    };
    let image = attributes([(
        OVERRIDE,
        plain()
            .filled_in(|_| true)
            .checked_by(check_unknown)
            .kept_when_deleted(has_no_other_image),
    )]);
    ordered(image)
        .when(&OLD_DEFAULT, had_old_default)
        .filled_in(|site| !has_type(site, ["ECS_AL2023", "EKS_AL2023"]))
        .kept_when_deleted(had_own_image)
        .checked_by(check_refused)
}

/// Batch may report the image of `image_id` or of a launch template as an override.
fn has_no_other_image(site: &Site) -> bool {
    let resources = site.resource.after.block("compute_resources");
    ["image_id", "launch_template"]
        .iter()
        .all(|name| resources.get(name).is_empty())
}

fn changes_template_form(site: &Site) -> bool {
    let templates = site.parent().sides();
    let [before, after] = templates.map(|it| [ID, NAME].map(|name| it.get(name).is_empty()));
    before[0] != before[1] && after == [before[1], before[0]]
}

/// The provider sees no change in an unknown value that AWS could fill in, until it knows it.
fn check_unknown(site: &Site, flags: &mut Vec<Flag>) {
    let environment = site.resource;
    if environment.action == Action::Update
        && site.after.is_unknown()
        && is_surely_not_updatable(environment)
    {
        let message = say!(
            "{} is not known yet, and the provider cannot update it on this environment. Unless it turns out the same, the update becomes a replacement, and the apply fails.",
            site.place()
        );
        flags.push(Flag::new(site, &BECOMES_REPLACEMENT, message));
    }
}

/// An environment that keeps its instances, while this plan edits the template that it follows.
pub fn check_followed(environment: &Site, flags: &mut Vec<Flag>) {
    let resource = environment.resource;
    let template = environment
        .after
        .block("compute_resources")
        .block("launch_template");
    let followed = match template.get("version") {
        version if version.as_str() == Some("$Latest") => "latest_version",
        version if version.as_str() == Some("$Default") || version.is_empty() => "default_version",
        _ => return,
    };
    let is_edited = |(by, name)| {
        let mut templates = template
            .get(name)
            .as_str()
            .into_iter()
            .flat_map(|it| resource.kept(by, it));
        templates.any(|it| it.before.get(followed) != it.after.get(followed))
    };
    let lookups = [
        (Lookup::LaunchTemplateById, ID),
        (Lookup::LaunchTemplateByName, NAME),
    ];
    let keeps_instances =
        matches!(resource.action, Action::NoOp | Action::Update) && !swaps_instances(resource);
    if keeps_instances && lookups.into_iter().any(is_edited) {
        let resources = environment.attribute("compute_resources");
        let block = resources.attribute("launch_template");
        let version = block.attribute("version");
        let message = "This plan edits the launch template, and the environment stays on the version that it has: Batch looks that up only when it swaps the instances.";
        let site = version.with(&ABSENT, template.get("version"));
        flags.push(Flag::new(&site, &NOT_FOLLOWED, message.into()));
    }
}

define_rules! {
    TEMPLATE_FORM = "batch-template-id-or-name", Unknown {
        summary: "a launch template by id on one side, and by name on the other",
        example: "`launch_template_id` gives way to `launch_template_name`.",
        reason: "The plan does not show whether both are one template.",
        near_miss: "One id becomes another. So does a version number against `$Latest`.",
        leans: "spurious, if the template itself was not swapped.",
        check: "Look it up with `aws ec2 describe-launch-templates`.",
        fix: "If it is one template, refer to it as it was applied. If not, apply.",
        evidence: "The API reference for LaunchTemplateSpecification.",
        restores: true,
    }
    OLD_DEFAULT = "batch-default-image", Unknown {
        summary: "a new environment gets Amazon Linux 2023",
        example: "`ec2_configuration` goes from `ECS_AL2` to `(known after apply)`.",
        reason: "Amazon Linux 2 was Batch's default until January 2026, and an environment keeps the image type that it began with.",
        near_miss: "The old environment is on `ECS_AL2023`, which is noise.",
        leans: "real: the instances would run another OS.",
        check: "See whether the jobs and the launch template's user data work on Amazon Linux 2023.",
        fix: "To keep the OS, set `ec2_configuration.image_type`. Otherwise expect the new one.",
        evidence: "The API reference for Ec2Configuration.",
    }
    BECOMES_REPLACEMENT = "batch-update-becomes-replacement", Invalid {
        summary: "an update that turns into a replacement fails",
        example: "`image_id_override`, or before provider 6.8 the launch template's `version`, is unknown on an environment that is not updatable.",
        reason: "The provider plans an update, finds at apply that it needs a replacement, and Terraform stops with `inconsistent final plan`.",
        near_miss: "The environment is updatable, or the plan already replaces it.",
        fix: "If the environment should get the new value, plan with `-replace` on it. For a template's version, provider 6.8 and later plan that by themselves.",
        evidence: "#37440, #43337; runs of providers 5.28.0 and 6.46.0 against a stand-in API.",
    }
    NOT_FOLLOWED = "batch-template-not-followed", Untracked {
        summary: "an environment does not follow `$Latest` or `$Default`",
        example: "The launch template gets a new image, and the environment has `version = \"$Latest\"`.",
        reason: "Batch resolves the name when it creates the environment, and at an update that swaps its instances.",
        near_miss: "`version` is the template's `latest_version`, so the edit is planned.",
        fix: "Set `version` to the template's `latest_version` or `default_version`. That swaps the instances, and replaces an environment that is not updatable.",
        evidence: "#15535, #12846; the API reference for LaunchTemplateSpecification.",
    }
}
