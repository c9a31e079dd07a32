//! `aws_emrserverless_application`.

use crate::compare::general::{COMPUTED, UNSET};
use crate::compare::shape::{Shape, attributes, block, keyed, map, plain, set};
use crate::compare::{Flag, Site};
use crate::model::value::Value;
use crate::model::{Action, define_rules, say};
use crate::rules::aws::{NEWEST_RECORDED, decimal, is_one_of, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

const CAPACITY: &str = "initial_capacity";
const NETWORK: &str = "network_configuration";

resource_type! {
    name: "aws_emrserverless_application",
    shape: LazyLock::new(shape),
    identity: &["name"],
    teardown: Teardown::Never,
    cost: |application| match application.action {
        Action::Update if application.only_changes(&["tags", "tags_all"]) => "This updates the application's tags.",
        Action::Update => "This updates the application in place, which fails unless it is stopped.",
        Action::Delete => "This deletes the application, which fails unless it is stopped.",
        _ => "This deletes the application, which fails unless it is stopped, and makes one with a new id.",
    },
    updates_in_place: |_, path| !is_one_of(path, &["name", "type", "region", NETWORK]),
    advice: |application, causes| {
        let is_only_network = application.action == Action::Replace && causes.iter().all(|cause| cause.path.attribute() == NETWORK);
        let advice = "The API can change the network in place, and the provider cannot. To keep the id, run `aws emr-serverless update-application` first.";
        is_only_network.then(|| advice.to_owned()).into_iter().collect()
    },
}

fn shape() -> Shape {
    let amounts = || {
        let amount =
            |unit: fn(&str) -> Option<(String, String)>| plain().same_meaning(&UNITS, unit);
        let gigabytes = || amount(|text| in_unit(text, "gb"));
        let disk = gigabytes().when(&COMPUTED, is_left_to_aws);
        [
            ("cpu", amount(|text| in_unit(text, "vcpu"))),
            ("memory", gigabytes()),
            ("disk", disk),
        ]
    };
    let workers = block([("worker_configuration", block(amounts()))]);
    let capacity =
        attributes([("initial_capacity_config", workers)]).when(&UNSET, is_blank_on_both_sides);
    let runtime = attributes([("properties", map(plain()))]);
    // The provider stores a block of nulls for each one that AWS leaves out.
    let optional = |shape: Shape| shape.when(&UNSET, is_blank_on_both_sides);
    let filled_in = |shape: Shape| optional(shape).filled_in(|site| !is_default(site));
    let own = [
        ("type", plain().any_case(&TYPE_CASE)),
        (
            CAPACITY,
            keyed("initial_capacity_type", capacity).checked_by(check_removal),
        ),
        ("maximum_capacity", filled_in(block(amounts()))),
        (
            NETWORK,
            optional(block([
                ("subnet_ids", set()),
                ("security_group_ids", set()),
            ])),
        ),
        (
            "runtime_configuration",
            keyed("classification", runtime).checked_by(check_removal),
        ),
        (
            "monitoring_configuration",
            optional(block([])).checked_by(check_removal),
        ),
        ("scheduler_configuration", optional(block([]))),
        ("auto_start_configuration", filled_in(block([]))),
        ("auto_stop_configuration", filled_in(block([]))),
        ("image_configuration", filled_in(block([]))),
        ("interactive_configuration", filled_in(block([]))),
        (
            "job_level_cost_allocation_configuration",
            filled_in(block([])),
        ),
    ];
    resource(&[], own)
}

/// The API takes an amount with or without its unit, in any case, and with or without a space.
fn in_unit(text: &str, unit: &str) -> Option<(String, String)> {
    decimal(text.to_ascii_lowercase().trim_suffix(unit).trim_end())
}

fn is_blank(value: &Value) -> bool {
    value.is_empty() || ((value.is_list() || value.is_object()) && value.children().all(is_blank))
}

fn is_blank_on_both_sides(site: &Site) -> bool {
    site.sides().into_iter().all(is_blank)
}

/// Any edit to a worker makes a new member of the set, whose disk is unknown unless it is written.
fn is_left_to_aws(site: &Site) -> bool {
    let is_default = site.before.is_empty()
        || site.before.as_str().and_then(|old| in_unit(old, "gb")) == decimal("20");
    site.after.is_unknown()
        && is_default
        && !site
            .resource
            .written(site.path().attribute())
            .holds_unknown()
}

/// What AWS reports for a block that was never given.
fn is_default(site: &Site) -> bool {
    let block = site.parent().before.block(site.name());
    is_blank(block)
        || match site.name() {
            "auto_start_configuration" => block.get("enabled").is_true(),
            "auto_stop_configuration" => {
                block.get("enabled").is_true()
                    && block.get("idle_timeout_minutes").as_integer() == Some(15)
            }
            "interactive_configuration" => block.children().all(Value::is_zero),
            _ => false,
        }
}

fn check_removal(site: &Site, flags: &mut Vec<Flag>) {
    if site.resource.action == Action::Update && !is_blank(site.before) && is_blank(site.after) {
        let message = say!(
            "Removing {} is planned as an update, but the provider (as of {NEWEST_RECORDED}) sends nothing, so the application keeps it.",
            site.place()
        );
        flags.push(Flag::new(site, &REMOVAL_IGNORED, message));
    }
}

define_rules! {
    UNITS = "emr-serverless-units", Spurious {
        summary: "the same amount",
        example: "`cpu = \"16 vCPU\"` becomes `cpu = \"16vcpu\"`.",
        reason: "The API reads the unit in any case, with or without a space, and the provider compares the text.",
        near_miss: "Another number.",
        fix: "Write the amount as it was applied.",
        evidence: "The patterns in the API reference for MaximumAllowedResources and WorkerResourceConfig.",
    }
    TYPE_CASE = "emr-serverless-type-case", Spurious {
        summary: "the provider reads the type in any case",
        example: "`type = \"spark\"` becomes `type = \"Spark\"`.",
        reason: "The provider stores the type in lower case, and compares it so.",
        near_miss: "`spark` becomes `hive`.",
        fix: "Write the type in lower case.",
        evidence: "The provider's schema.",
        forgiven_from: crate::model::EVERY_VERSION,
    }
    REMOVAL_IGNORED = "emr-serverless-removal-ignored", Dropped {
        summary: "removing the last block is never sent",
        example: "The only `initial_capacity`, `runtime_configuration` or `monitoring_configuration` block is deleted.",
        reason: "The provider's update sends these only if there are some. Pre-initialised workers go on costing money.",
        near_miss: "One of two blocks is deleted.",
        fix: "Clear it with `aws emr-serverless update-application`, or apply with `-replace`.",
        evidence: "#49715; the provider's code for the update.",
    }
}
