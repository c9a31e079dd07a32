//! `aws_batch_compute_environment`.

use super::{DEFAULT, ENUM_CASE, images};
use crate::compare::general::COMPUTED;
use crate::compare::shape::{Shape, block, map, plain, set};
use crate::compare::{Difference, Edit, Flag, Ruling, Site};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::path::Path;
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::model::version::Version;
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
            || is_resource_field(path, &["min_vcpus", "max_vcpus", "desired_vcpus"])
            || (is_resource_field(path, &["type"]) && !refuses_new_instances(environment))
            || (is_resource_field(path, &["subnets", "security_group_ids"]) && is_fargate(environment))
            || (is_resource_field(path, UPDATABLE) && !is_left_out(environment, path) && obstacles(environment).is_empty())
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
    let resources = block([
        ("type", any_case().checked_by(check_refused)),
        (
            "allocation_strategy",
            any_case().defaults_where("BEST_FIT", &DEFAULT, is_not_eks),
        ),
        ("bid_percentage", plain().defaults_to(100, &DEFAULT)),
        (
            "desired_vcpus",
            plain().judged_by(judge_desired).checked_by(check_desired),
        ),
        ("instance_type", set().checked_by(check_order)),
        ("max_vcpus", plain().checked_by(check_maximum)),
        ("subnets", set()),
        ("security_group_ids", set()),
        ("tags", map(plain())),
        ("launch_template", images::launch_template()),
        ("ec2_configuration", images::configurations()),
    ]);
    let loses_linked_role = |site: &Site| site.after.is_empty() && is_service_linked(site.before);
    let own = [
        ("type", any_case()),
        ("state", any_case()),
        (
            "service_role",
            plain()
                .filled_in(|site| !is_service_linked(site.before))
                .when(&COMPUTED, loses_linked_role)
                .kept_when_deleted(|site| !is_service_linked(site.before)),
        ),
        ("update_policy", update_policy()),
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
    .checked_by(images::check_followed)
}

fn update_policy() -> Shape {
    const MINUTES: &str = "job_execution_timeout_minutes";
    const TERMINATES: &str = "terminate_jobs_on_update";
    let is_chosen = |site: &Site| {
        let is_default = |policy: &Value| {
            policy.get(MINUTES).as_integer() == Some(30) && !policy.get(TERMINATES).is_true()
        };
        !site.before.items().iter().all(is_default)
    };
    let minutes = plain().filled_in(|site| site.before.as_integer() != Some(30));
    block([
        (MINUTES, minutes.defaults_to(30, &DEFAULT)),
        (TERMINATES, plain().filled_in(|site| site.before.is_true())),
    ])
    .empty_is_absent(&DEFAULT)
    .filled_in(is_chosen)
    .kept_when_deleted(is_chosen)
}

/// A new environment starts at the size that is written, if one is. An old one's size is Batch's choice.
fn judge_desired(site: &Site) -> Option<Ruling> {
    let is_written = !site.after.is_unknown() && !site.after.is_zero();
    let rule = if is_written { &DESIRED } else { &COMPUTED };
    (site.resource.action != Action::Update).then_some(Ruling::By(rule))
}

/// An update leaves such a block as it is.
fn is_left_out(environment: &Resource, path: &Path) -> bool {
    const IMAGES: &str = "ec2_configuration";
    is_resource_field(path, &[IMAGES])
        && environment.after.block(RESOURCES).get(IMAGES).is_unknown()
}

fn is_fargate(environment: &Resource) -> bool {
    [&environment.before, &environment.after]
        .iter()
        .all(|side| {
            let kind = side.block(RESOURCES).get("type").as_str();
            kind.is_some_and(|kind| kind.starts_with("FARGATE"))
        })
}

fn is_service_linked(role: &Value) -> bool {
    role.as_str()
        .is_some_and(|arn| arn.contains(":role/aws-service-role/batch.amazonaws.com"))
}

fn is_own_role(role: &Value) -> bool {
    !role.is_empty() && !role.is_unknown() && !is_service_linked(role)
}

fn is_resource_field(path: &Path, names: &[&str]) -> bool {
    names
        .iter()
        .any(|name| path.starts_with(&[RESOURCES, name]))
}

pub fn swaps_instances(environment: &Resource) -> bool {
    let [before, after] =
        [&environment.before, &environment.after].map(|side| side.block(RESOURCES));
    let differs = |(old, new): (&Value, &Value)| old != new && !(old.is_zero() && new.is_zero());
    UPDATABLE
        .iter()
        .any(|name| differs((before.get(name), after.get(name))))
}

/// Whether the provider replaces the environment for a change to its instances, whatever its version may be.
pub fn is_surely_not_updatable(environment: &Resource) -> bool {
    !obstacles_where(environment, |since| {
        !environment.versions().all_before(since)
    })
    .is_empty()
}

/// Why the provider may not update the environment.
fn obstacles(environment: &Resource) -> Vec<&'static str> {
    obstacles_where(environment, |since| environment.versions().all_from(since))
}

/// Each condition has to hold before and after.
fn obstacles_where(environment: &Resource, is_from: impl Fn(Version) -> bool) -> Vec<&'static str> {
    let sides = [&*environment.before, &*environment.after];
    let has_own_role = sides
        .iter()
        .map(|side| side.get("service_role"))
        .any(is_own_role);
    let is_updatable =
        |side: &&Value| match side.block(RESOURCES).get("allocation_strategy").as_str() {
            Some("SPOT_PRICE_CAPACITY_OPTIMIZED") => is_from([6, 10, 0]),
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
    let is_fargate = is_fargate(environment);
    // Adding or removing a whole block always replaces.
    let keeps_blocks = ["launch_template", "ec2_configuration"].iter().all(|name| {
        after.get(name).is_unknown()
            || before.get(name).items().len() == after.get(name).items().len()
    });
    let is_updatable = |cause: &&Difference| is_resource_field(&cause.path, UPDATABLE);
    let (mut advice, obstacles) = (Vec::new(), obstacles(environment));
    if environment.action == Action::Update
        && !is_fargate
        && !is_surely_not_updatable(environment)
        && causes.iter().any(is_updatable)
    {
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
    advice
}

/// Batch's own conditions, as far as they are certain. The provider's are narrower.
fn refuses_new_instances(environment: &Resource) -> bool {
    let strategy = environment
        .before
        .block(RESOURCES)
        .get("allocation_strategy");
    let is_best_fit = strategy.is_empty() || strategy.as_str() == Some("BEST_FIT");
    !is_fargate(environment) && (is_best_fit || is_own_role(environment.after.get("service_role")))
}

/// For what needs new instances, and what the provider updates without asking whether Batch can.
pub fn check_refused(site: &Site, flags: &mut Vec<Flag>) {
    let differs = match site.texts() {
        Some((old, new)) => !old.eq_ignore_ascii_case(new),
        None => site.before.is_list() && !site.after.holds_unknown() && site.before != site.after,
    };
    if differs && site.resource.action == Action::Update && refuses_new_instances(site.resource) {
        let message = say!(
            "A change to {} needs new instances. Batch swaps them only with its service-linked role and another strategy than `BEST_FIT`, so the apply fails.",
            site.place()
        );
        flags.push(Flag::new(site, &REFUSED, message));
    }
}

fn check_desired(site: &Site, flags: &mut Vec<Flag>) {
    let is_lowered = site
        .after
        .as_integer()
        .zip(site.before.as_integer())
        .is_some_and(|(after, before)| after < before);
    if is_lowered && site.resource.action == Action::Update {
        let message = say!(
            "`desired_vcpus` would go down from {} to {}, and Batch refuses to be scaled down by hand.",
            site.quote(site.before),
            site.quote(site.after)
        );
        flags.push(Flag::new(site, &SCALED_DOWN, message));
    }
}

fn check_maximum(site: &Site, flags: &mut Vec<Flag>) {
    if site.after.as_integer() == Some(0) && site.resource.action.creates() {
        let message = say!(
            "`max_vcpus` is 0, which the provider takes for unset on a new environment. Batch requires it, so the apply {}.",
            site.failure()
        );
        flags.push(Flag::new(site, &NO_MAXIMUM, message));
    }
}

fn check_order(site: &Site, flags: &mut Vec<Flag>) {
    let strategy = site.parent().after.get("allocation_strategy").as_str();
    let is_ranked =
        strategy.is_some_and(|it| it.ends_with("_ORDERED") || it.ends_with("_PRIORITIZED"));
    if is_ranked && site.after.items().len() > 1 {
        let message = say!(
            "The allocation strategy goes by the order of {}, and the provider holds that as a set, so the order that is written is never sent.",
            site.place()
        );
        flags.push(Flag::new(
            &site.with(&ABSENT, site.after),
            &ORDER_LOST,
            message,
        ));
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
    DESIRED = "batch-desired-vcpus", Unknown {
        summary: "Batch moves this number with demand",
        example: "`desired_vcpus` goes from 12 to 4, on a replacement or a rename.",
        reason: "The plan does not show whether the old number was written, or is where Batch has scaled to.",
        near_miss: "An update raises it.",
        leans: "spurious, unless this edit changes the number.",
        check: "See whether the configuration had another number.",
        fix: "Remove `desired_vcpus`, and let Batch manage it.",
        evidence: "The API reference for ComputeResource.",
    }
    NO_MAXIMUM = "batch-max-vcpus-zero", Invalid {
        summary: "a new environment cannot have a maximum of 0",
        example: "`max_vcpus = 0` on an environment that is created or replaced.",
        reason: "The provider leaves a 0 out of the create request, in which the maximum is required.",
        near_miss: "An update to 0 is sent.",
        fix: "Give it a maximum above 0. To keep it idle, set `state = \"DISABLED\"`.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
    ORDER_LOST = "batch-instance-order-lost", Dropped {
        summary: "the order of the instance types is never sent",
        example: "`BEST_FIT_PROGRESSIVE_ORDERED` with several instance types.",
        reason: "The strategy prefers the earlier types, and `instance_type` is a set, which has no order.",
        near_miss: "One instance type, or another strategy.",
        fix: "Give each preference an environment of its own, and rank those in the queue.",
        evidence: "#49702.",
    }
    SCALED_DOWN = "batch-desired-vcpus-lowered", Invalid {
        summary: "an update cannot lower `desired_vcpus`",
        example: "Batch has scaled to 12 vCPUs, and the configuration pins 4.",
        reason: "Batch moves this number with demand, and accepts only a higher one.",
        near_miss: "It is raised.",
        fix: "Remove `desired_vcpus`, and let Batch manage it.",
        evidence: "The Batch guide on updating compute environments.",
    }
    REFUSED = "batch-update-refused", Invalid {
        summary: "Batch cannot swap this environment's instances",
        example: "`type` goes from `EC2` to `SPOT`, or the second `ec2_configuration` changes, under `BEST_FIT`.",
        reason: "The provider plans these as updates for any environment, and they need an infrastructure update.",
        near_miss: "The environment has the service-linked role and `BEST_FIT_PROGRESSIVE`.",
        fix: "Plan with `-replace` on the environment.",
        evidence: "The API reference for ComputeResourceUpdate; the Batch guide on updating compute environments.",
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
