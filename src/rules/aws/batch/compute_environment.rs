//! `aws_batch_compute_environment`.

use super::{DEFAULT, ENUM_CASE};
use crate::compare::general::COMPUTED;
use crate::compare::shape::{Shape, attributes, block, map, ordered, plain, set};
use crate::compare::{Difference, Edit, Flag, Ruling, Site};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::path::Path;
use crate::model::say;
use crate::model::value::Value;
use crate::resource::Resource;
use crate::rules::aws::{generated_name, is_one_of, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

const RESOURCES: &str = "compute_resources";
const NAMES: [&str; 2] = ["name", "compute_environment_name"];
/// In `compute_resources`: what replaces an environment only if it is not updatable.
const UPDATABLE: &[&str] = &[
    "allocation_strategy",
    "bid_percentage",
    "ec2_key_pair",
    "image_id",
    "instance_role",
    "instance_type",
    "tags",
    "launch_template",
    "ec2_configuration",
    "security_group_ids",
    "subnets",
];

resource_type! {
    name: "aws_batch_compute_environment",
    shape: LazyLock::new(shape),
    identity: &["name_prefix", "compute_environment_name_prefix", "name", "compute_environment_name"],
    teardown: Teardown::UnlessSuccessorIsFirst,
    cost: |environment| match environment.action {
        Action::Update => "This updates the compute environment in place.",
        Action::Replace if environment.change.creates_first() => "This creates a new compute environment, then deletes the old one without draining it.",
        _ => "This deletes the compute environment without draining it. While a queue refers to it, Batch refuses and leaves it disabled.",
    },
    updates_in_place: |environment, path| {
        is_one_of(path, &["state", "service_role", "tags", "tags_all", "update_policy"])
            || is_resource_field(path, &["min_vcpus", "max_vcpus", "desired_vcpus", "type"])
            || (is_resource_field(path, UPDATABLE) && obstacles(environment).is_empty())
    },
    advice,
}

fn shape() -> Shape {
    let any_case = || {
        plain().judged_by(|site| {
            site.texts()
                .filter(|(a, b)| a.eq_ignore_ascii_case(b))
                .map(|_| Ruling::from(site.difference(Some(&ENUM_CASE)).mended_by(Edit::Prose)))
        })
    };
    let is_not_eks = |site: &Site| site.resource.after.get("eks_configuration").is_empty();
    let other_form = || plain().when(&TEMPLATE_FORM, changes_template_form);
    let template = [
        ("launch_template_id", other_form()),
        ("launch_template_name", other_form()),
        ("version", plain().filled_in(|_| false)),
    ];
    let has_own_image = |site: &Site| {
        site.before
            .items()
            .iter()
            .any(|image| !image.get("image_id_override").is_empty() || !is_default_image(image))
    };
    let resources = block([
        ("type", any_case()),
        (
            "allocation_strategy",
            any_case().defaults_where("BEST_FIT", &DEFAULT, is_not_eks),
        ),
        ("bid_percentage", plain().defaults_to(100, &DEFAULT)),
        (
            "desired_vcpus",
            plain()
                .when(&COMPUTED, |site| site.resource.action != Action::Update)
                .checked_by(check_desired),
        ),
        ("instance_type", set()),
        ("subnets", set()),
        ("security_group_ids", set()),
        ("tags", map(plain())),
        ("launch_template", block(template)),
        (
            "ec2_configuration",
            ordered(attributes([(
                "image_id_override",
                plain().filled_in(|_| true),
            )]))
            .filled_in(has_own_image),
        ),
    ]);
    let loses_linked_role = |site: &Site| site.after.is_empty() && is_service_linked(site.before);
    let own = [
        ("type", any_case()),
        ("state", any_case()),
        (
            "service_role",
            plain()
                .filled_in(|site| !is_service_linked(site.before))
                .when(&COMPUTED, loses_linked_role),
        ),
        (
            "update_policy",
            block([]).filled_in(|site| !site.before.items().iter().all(is_default_policy)),
        ),
        ("eks_configuration", block([])),
        (RESOURCES, resources),
    ];
    let names = generated_name(NAMES[0], "name_prefix")
        .into_iter()
        .chain(generated_name(NAMES[1], "compute_environment_name_prefix"));
    resource(
        &["ecs_cluster_arn", "status", "status_reason"],
        own.into_iter().chain(names),
    )
    .checked_by(check_name_clash)
}

fn is_default_image(image: &Value) -> bool {
    matches!(
        image.get("image_type").as_str(),
        Some("ECS_AL2" | "ECS_AL2023" | "EKS_AL2" | "EKS_AL2023")
    )
}

fn is_default_policy(policy: &Value) -> bool {
    policy.get("job_execution_timeout_minutes").as_integer() == Some(30)
        && !policy.get("terminate_jobs_on_update").is_true()
}

fn is_service_linked(role: &Value) -> bool {
    role.as_str()
        .is_some_and(|arn| arn.contains(":role/aws-service-role/batch.amazonaws.com"))
}

fn changes_template_form(site: &Site) -> bool {
    let [before, after] = site.parent().sides().map(|template| {
        ["launch_template_id", "launch_template_name"].map(|name| template.get(name).is_empty())
    });
    before[0] != before[1] && after == [before[1], before[0]]
}

fn is_resource_field(path: &Path, names: &[&str]) -> bool {
    names
        .iter()
        .any(|name| path.starts_with(&[RESOURCES, name]))
}

/// Why the provider will not update the environment. Each condition has to hold before and after.
fn obstacles(environment: &Resource) -> Vec<&'static str> {
    let sides = [&*environment.before, &*environment.after];
    let has_own_role = sides
        .iter()
        .map(|side| side.get("service_role"))
        .any(|role| !role.is_empty() && !role.is_unknown() && !is_service_linked(role));
    let is_updatable =
        |side: &&Value| match side.block(RESOURCES).get("allocation_strategy").as_str() {
            Some("SPOT_PRICE_CAPACITY_OPTIMIZED") => environment.versions().all_from([6, 10, 0]),
            strategy => matches!(
                strategy,
                Some("BEST_FIT_PROGRESSIVE" | "SPOT_CAPACITY_OPTIMIZED")
            ),
        };
    let obstacles = [
        (
            has_own_role,
            "no `service_role`, or Batch's service-linked one",
        ),
        (
            !sides.iter().all(is_updatable),
            "an `allocation_strategy` of `BEST_FIT_PROGRESSIVE`, `SPOT_CAPACITY_OPTIMIZED` or (from provider 6.10) `SPOT_PRICE_CAPACITY_OPTIMIZED`",
        ),
        (
            environment.versions().all_before([5, 10, 0]),
            "provider 5.10 or later",
        ),
    ];
    obstacles
        .into_iter()
        .filter(|obstacle| obstacle.0)
        .map(|obstacle| obstacle.1)
        .collect()
}

fn advice(environment: &Resource, causes: &[&Difference]) -> Vec<String> {
    let (before, after) = (
        environment.before.block(RESOURCES),
        environment.after.block(RESOURCES),
    );
    let is_fargate = before
        .get("type")
        .as_str()
        .is_some_and(|kind| kind.starts_with("FARGATE"));
    // Adding or removing a whole block always replaces.
    let keeps_blocks = ["launch_template", "ec2_configuration"].iter().all(|name| {
        after.get(name).is_unknown()
            || before.get(name).items().len() == after.get(name).items().len()
    });
    let is_updatable = |cause: &&Difference| is_resource_field(&cause.path, UPDATABLE);
    let (mut advice, obstacles) = (Vec::new(), obstacles(environment));
    if environment.action == Action::Update && !is_fargate && causes.iter().any(is_updatable) {
        advice.push("This swaps the instances. Running jobs get 30 minutes, unless `update_policy` says otherwise.".to_owned());
    }
    if environment.action == Action::Replace
        && !is_fargate
        && keeps_blocks
        && !obstacles.is_empty()
        && causes.iter().all(is_updatable)
    {
        advice.push(format!(
            "An updatable environment takes this change in place. That needs, before and after the change: {}.",
            obstacles.join("; and ")
        ));
    }
    if environment.action == Action::Replace
        && after.get("ec2_configuration").is_unknown()
        && before.block("ec2_configuration").get("image_type").as_str() == Some("ECS_AL2")
    {
        advice.push("The old environment runs `ECS_AL2`, and a new one gets Batch's current default. To keep the OS, set `ec2_configuration.image_type`.".to_owned());
    }
    advice
}

fn check_desired(site: &Site, flags: &mut Vec<Flag>) {
    let is_lowered = site
        .after
        .as_integer()
        .zip(site.before.as_integer())
        .is_some_and(|(after, before)| 0 < after && after < before);
    if is_lowered && site.resource.action == Action::Update {
        let message = say!(
            "`desired_vcpus` would go down from {} to {}, and Batch refuses to be scaled down by hand.",
            site.quote(site.before),
            site.quote(site.after)
        );
        flags.push(Flag::new(site, &SCALED_DOWN, message));
    }
}

fn check_name_clash(environment: &Site, flags: &mut Vec<Flag>) {
    let stays_in_region = environment.before.get("region") == environment.after.get("region");
    for site in NAMES.map(|name| environment.attribute(name)) {
        if environment.resource.change.creates_first()
            && stays_in_region
            && site.before.as_str().is_some()
            && site.before == site.after
        {
            flags.push(Flag::new(
                &site,
                &NAME_CLASH,
                "The new environment is created first, under the name that the old one still has, so the apply fails.".into(),
            ));
        }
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
    SCALED_DOWN = "batch-desired-vcpus-lowered", Invalid {
        summary: "an update cannot lower `desired_vcpus`",
        example: "Batch has scaled to 12 vCPUs, and the configuration pins 4.",
        reason: "Batch moves this number with demand, and accepts only a higher one.",
        near_miss: "It is raised.",
        fix: "Remove `desired_vcpus`, and let Batch manage it.",
        evidence: "The Batch guide on updating compute environments.",
    }
    NAME_CLASH = "batch-environment-name-clash", Invalid {
        summary: "two environments cannot have one name",
        example: "An environment with a fixed name is replaced, and its successor is created first.",
        reason: "The old environment exists until the new one does.",
        near_miss: "A name that is generated from a prefix.",
        fix: "Use `name_prefix` (before provider 6, `compute_environment_name_prefix`).",
        evidence: "#44644.",
    }
}
