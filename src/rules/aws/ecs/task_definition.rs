//! `aws_ecs_task_definition`.

use crate::compare::Site;
use crate::compare::shape::{Shape, attributes, block, keyed, map, plain, set};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::value::Value;
use crate::model::version::Version;
use crate::rules::aws::containers::{DEFAULT, LIKELY_DEFAULT, default};
use crate::rules::aws::{decimal, is_one_of, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

const VOLUMES_COMPARED_FROM: Version = [5, 84, 0];

resource_type! {
    name: "aws_ecs_task_definition",
    shape: LazyLock::new(shape),
    identity: &["family"],
    teardown: Teardown::Never,
    cost: |task| match task.action {
        Action::Update => "This updates the task definition in place.",
        Action::Delete if task.before.get("skip_destroy").is_true() => "This takes the revision out of the state, and leaves it registered.",
        Action::Delete => "This deregisters the revision. Running tasks go on, but no new service can use it.",
        _ => "This registers a new revision, and services that use its ARN are deployed again.",
    },
    updates_in_place: |_, path| is_one_of(path, &["tags", "tags_all", "skip_destroy", "track_latest"]),
    advice: |task, causes| {
        let may_roll_back = task.before.get("track_latest").is_true() && task.last_applied("revision").is_some_and(|revision| revision != *task.before.get("revision")) && causes.iter().any(|cause| cause.path.steps.last().and_then(|step| step.name()) == Some("image"));
        let advice = "`track_latest` follows a revision that something else registered, such as a pipeline, so this rolls its image back. To keep that image, write it down.";
        may_roll_back.then(|| advice.to_owned()).into_iter().collect()
    },
}

fn shape() -> Shape {
    let size = |meaning: fn(&str) -> Option<u64>, returned| {
        plain()
            .same_meaning(&UNITS, meaning)
            .returned_as(&UNITS, returned)
    };
    let docker = [
        (
            "driver",
            default("local").filled_in(|site| site.before.as_str() != Some("local")),
        ),
        (
            "scope",
            default("task").filled_in(|site| site.before.as_str() != Some("task")),
        ),
        ("driver_opts", map(plain())),
        ("labels", map(plain())),
    ];
    let volume = attributes([
        (
            "configure_at_launch",
            plain()
                .filled_in(|site| site.before.is_true())
                .overlooked_before(VOLUMES_COMPARED_FROM),
        ),
        (
            "docker_volume_configuration",
            block(docker).overlooked_before(VOLUMES_COMPARED_FROM),
        ),
        (
            "efs_volume_configuration",
            block([
                ("root_directory", default("/")),
                ("transit_encryption", default("DISABLED")),
                (
                    "authorization_config",
                    block([("iam", default("DISABLED"))]).empty_is_absent(&DEFAULT),
                ),
            ]),
        ),
    ]);
    let own = [
        ("container_definitions", super::container::definitions()),
        (
            "cpu",
            size(|text| units(text, "vcpu"), |site| in_units(site, "vcpu")),
        ),
        (
            "memory",
            size(|text| units(text, "gb"), |site| in_units(site, "gb")),
        ),
        (
            "network_mode",
            plain()
                .filled_in(|site| site.before.as_str() != Some("bridge"))
                .kept_when_deleted(|site| {
                    site.before.as_str() != Some("bridge") && is_own_revision(site)
                }),
        ),
        (
            "enable_fault_injection",
            plain()
                .filled_in(|site| site.before.is_true())
                .kept_when_deleted(|site| site.before.is_true() && is_own_revision(site)),
        ),
        ("requires_compatibilities", set()),
        ("volume", keyed("name", volume)),
        ("placement_constraints", keyed("expression", attributes([]))),
        (
            "inference_accelerator",
            keyed("device_name", attributes([])),
        ),
        ("proxy_configuration", block([("properties", map(plain()))])),
        (
            "runtime_platform",
            block([
                ("operating_system_family", platform("LINUX")),
                ("cpu_architecture", platform("X86_64")),
            ])
            .unsent_when_empty(),
        ),
        ("ephemeral_storage", block([])),
    ];
    resource(&["arn_without_revision", "revision"], own)
}

/// With `track_latest`, the revision may be a pipeline's.
fn is_own_revision(site: &Site) -> bool {
    !site.resource.before.get("track_latest").is_true()
}

/// On EC2, a task that names no platform runs on any instance.
fn platform(default: &'static str) -> Shape {
    let is_on_fargate = |site: &Site| {
        let sides = [&site.resource.before, &site.resource.after];
        sides
            .iter()
            .all(|side| side.get("requires_compatibilities").items() == ["FARGATE".into()])
    };
    plain()
        .defaults_where(default, &DEFAULT, is_on_fargate)
        .defaults_to(default, &LIKELY_DEFAULT)
}

/// A size as ECS stores it: a vCPU and a GB are 1024 units each.
fn units(text: &str, unit: &str) -> Option<u64> {
    let lower = text.to_ascii_lowercase();
    let Some(amount) = lower.strip_suffix(unit) else {
        return text.parse().ok();
    };
    let (whole, fraction) = decimal(amount.trim_end())?;
    let scaled = format!("0{whole}{fraction}")
        .parse::<u64>()
        .ok()?
        .checked_mul(1024)?;
    let scale = 10u64.checked_pow(fraction.len().try_into().ok()?)?;
    scaled.is_multiple_of(scale).then(|| scaled / scale)
}

fn in_units(site: &Site, unit: &str) -> Option<Value> {
    Some(
        units(site.after.as_str()?, unit)?
            .to_string()
            .as_str()
            .into(),
    )
}

define_rules! {
    UNITS = "ecs-size-units", Spurious {
        summary: "ECS stores sizes as plain numbers",
        example: "`cpu` goes from `\"1024\"` to `\"1 vCPU\"`; `memory` from `\"2048\"` to `\"2GB\"`.",
        reason: "ECS converts the size when it registers the task, and the provider compares the text.",
        near_miss: "`\"1\"` against `\"1024\"`, or `\"1GB\"` against `\"1000\"`.",
        fix: "Write the size in CPU units or MiB.",
        evidence: "The API reference for RegisterTaskDefinition.",
    }
}
