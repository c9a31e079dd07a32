//! A group's `autoscaling_policy`, and the sizes that EMR's scaling moves.

use super::DEFAULT;
use crate::compare::general::ORDER_UNSTATED;
use crate::compare::shape::{Api, Shape, api, json, keyed, loosely_keyed, plain};
use crate::compare::{Difference, Flag, Site};
use crate::model::value::{ABSENT, Data, Value};
use crate::model::{Action, EVERY_VERSION, define_rules};
use crate::resource::Resource;
use crate::rules::aws::decimal;

const SIZES: &[&str] = &[
    "instance_count",
    "target_on_demand_capacity",
    "target_spot_capacity",
];

pub fn policy() -> Shape {
    let adjustment = object([
        (
            "AdjustmentType",
            text().defaults_to("CHANGE_IN_CAPACITY", &DEFAULT),
        ),
        ("ScalingAdjustment", integer().required()),
        ("CoolDown", integer().defaults_to(0, &DEFAULT)),
    ]);
    let action = object([
        ("Market", text()),
        ("SimpleScalingPolicyConfiguration", adjustment.required()),
    ]);
    let trigger = object([("CloudWatchAlarmDefinition", alarm().required())]);
    let rule = object([
        ("Name", text().required()),
        ("Description", text()),
        ("Action", action.required()),
        ("Trigger", trigger.required()),
    ]);
    let constraints = object([
        ("MinCapacity", integer().required()),
        ("MaxCapacity", integer().required()),
    ]);
    let rules = keyed("Name", rule).reordered(&ORDER_UNSTATED).must_be(
        &WRONG_TYPE,
        "a list",
        Value::is_list,
    );
    json(object([
        ("Constraints", constraints.required()),
        ("Rules", rules.required()),
    ]))
}

fn alarm() -> Shape {
    let is_same_number = |site: &Site| {
        let [before, after] = site.sides().map(|side| number(side).and_then(decimal));
        before.is_some() && before == after
    };
    let threshold =
        plain()
            .when(&THRESHOLD, is_same_number)
            .must_be(&WRONG_TYPE, "a number", |value| number(value).is_some());
    let is_added = |site: &Site| site.before.is_absent() && is_own_dimension(site.after);
    let dimension = object([("Key", text()), ("Value", text())])
        .when(&OWN_DIMENSION, move |site| {
            is_added(site) && are_all_own(site.parent().after)
        })
        .when(&OWN_AMONG_OTHERS, is_added)
        .returned_as(&OWN_AMONG_OTHERS, |site| {
            (is_own_dimension(site.after) && !are_all_own(site.parent().after))
                .then(|| ABSENT.clone())
        });
    let dimensions = loosely_keyed("Key", dimension)
        .reordered(&ORDER_UNSTATED)
        .when(&OWN_DIMENSION, |site| {
            site.before.is_unset() && are_all_own(site.after)
        })
        .returned_as(&OWN_DIMENSION, |site| {
            are_all_own(site.after).then(|| ABSENT.clone())
        })
        .must_be(&WRONG_TYPE, "a list", Value::is_list);
    object([
        ("ComparisonOperator", text().required()),
        ("EvaluationPeriods", integer().defaults_to(1, &DEFAULT)),
        ("MetricName", text().required()),
        (
            "Namespace",
            text().defaults_to("AWS/ElasticMapReduce", &DEFAULT),
        ),
        ("Period", integer().required()),
        ("Statistic", text().defaults_to("AVERAGE", &DEFAULT)),
        ("Threshold", threshold.required()),
        ("Unit", text()),
        ("Dimensions", dimensions),
    ])
}

fn object(fields: impl IntoIterator<Item = (&'static str, Shape)>) -> Shape {
    let keys = Api {
        case: &KEY_CASE,
        closed: true,
        case_recurs: true,
        misplaced: &[],
    };
    api(keys, &[], fields).must_be(&WRONG_TYPE, "an object", Value::is_object)
}

fn text() -> Shape {
    plain().must_be(&WRONG_TYPE, "a string", |value| value.as_str().is_some())
}

fn integer() -> Shape {
    plain().must_be(&WRONG_TYPE, "a whole number", |value| {
        number(value).is_some_and(|digits| digits.parse::<i32>().is_ok())
    })
}

fn number(value: &Value) -> Option<&str> {
    match &value.data {
        Data::Number(digits) => Some(digits),
        _ => None,
    }
}

fn are_all_own(dimensions: &Value) -> bool {
    dimensions.is_list() && dimensions.items().iter().all(is_own_dimension)
}

fn is_own_dimension(dimension: &Value) -> bool {
    dimension.entries().len() == 2
        && dimension.field("Key").as_str() == Some("JobFlowId")
        && dimension.field("Value").as_str() == Some("${emr.clusterId}")
}

/// A task group's policy. The core group's can be removed.
pub fn check_removed(site: &Site, flags: &mut Vec<Flag>) {
    if site.resource.action == Action::Update && !site.before.is_empty() && site.after.is_empty() {
        let message = "The provider cannot remove a task group's `autoscaling_policy`. It tries to send an empty one, and the apply fails.";
        flags.push(Flag::new(site, &REMOVED, message.into()));
    }
}

/// The way out of a plan that undoes what scaling has done.
pub fn advice(resource: &Resource, causes: &[&Difference]) -> Option<String> {
    let is_scaled = |cause: &&&Difference| {
        let (attribute, size) = (cause.path.attribute(), cause.path.names().last());
        let at = |value: &Value| match value.items() {
            [block] => block.get(size.unwrap_or_default()).clone(),
            _ => value.clone(),
        };
        let has_drifted = || {
            resource
                .last_applied(attribute)
                .is_some_and(|applied| at(&applied) == cause.after)
        };
        let nodes = resource
            .before
            .get(attribute)
            .items()
            .first()
            .unwrap_or(&resource.before);
        size.is_some_and(|size| SIZES.contains(&size))
            && (!nodes.get("autoscaling_policy").is_empty() || has_drifted())
    };
    let size = causes
        .iter()
        .find(is_scaled)?
        .path
        .names()
        .collect::<Vec<_>>()
        .join("[0].");
    let way_out = match size.as_str() {
        "instance_count" => "Delete `instance_count` to leave the size to EMR: that plans nothing, and a new group starts with one node.".to_owned(),
        _ if !resource.context.is_editable(&resource.address) => "To keep them, write the size that they have.".to_owned(),
        _ => format!("To leave the size to EMR, use `ignore_changes = [{size}]`, which hides your own resizes too."),
    };
    Some(format!(
        "If EMR scales these nodes, the apply undoes that. {way_out}"
    ))
}

define_rules! {
    KEY_CASE = "emr-policy-key-case", Spurious {
        summary: "the provider reads these keys in any case",
        example: "`Cooldown` in the configuration, `CoolDown` in the state.",
        reason: "The provider decodes a scaling policy into the API's types, but stores EMR's spelling and compares that with yours.",
        near_miss: "The case of a rule's or a metric's name.",
        fix: "Spell the keys as EMR returns them.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
    THRESHOLD = "emr-policy-threshold", Spurious {
        summary: "the same number in other digits",
        example: "`Threshold` goes from `20` to `20.0`.",
        reason: "The provider sends and compares the threshold as a number.",
        near_miss: "`20` becomes `20.5`.",
        fix: "Write the number as EMR returns it.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
        forgiven_from: EVERY_VERSION,
    }
    OWN_DIMENSION = "emr-policy-dimension", Spurious {
        summary: "the provider never reads the cluster's own dimension back",
        example: "`Dimensions` holds `JobFlowId` with `${emr.clusterId}`, in the configuration only.",
        reason: "It is EMR's default dimension, and the provider takes it out of what it stores.",
        near_miss: "Another dimension, or the id of another cluster.",
        fix: "Leave `Dimensions` out.",
        evidence: "The provider's code for reading a scaling policy; the API reference for MetricDimension.",
    }
    OWN_AMONG_OTHERS = "emr-policy-dimension-among-others", Unknown {
        summary: "the provider never reads this dimension back, so the alarm may have it or not",
        example: "`Dimensions` holds `Queue` and `JobFlowId`, and the state only `Queue`.",
        reason: "The provider takes `JobFlowId` out of what it stores. AWS does not say whether EMR adds it beside other dimensions.",
        near_miss: "Another dimension is added or removed.",
        leans: "spurious if the diff keeps coming back, real if this edit adds the dimension.",
        check: "Look at the alarm's dimensions in CloudWatch.",
        fix: "Keep the dimension if the metric has it, as the alarm may otherwise watch another. The update then recurs, and sends the same policy.",
        evidence: "The provider's code for reading a scaling policy; the API reference for MetricDimension.",
    }
    WRONG_TYPE = "emr-policy-wrong-type", Invalid {
        summary: "a value of the wrong type fails at apply",
        example: "`Period = \"300\"`, in quotes.",
        reason: "Planning checks only that the text is JSON. The provider decodes it when it sends the policy.",
        near_miss: "`Period = 300`.",
        fix: "Give it the type that the API reference does.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
    REMOVED = "emr-group-policy-removed", Invalid {
        summary: "a task group's scaling policy cannot be removed in place",
        example: "`autoscaling_policy` is deleted from an `aws_emr_instance_group`.",
        reason: "The provider's update only ever puts a policy.",
        near_miss: "The policy is edited, or it is the core group's.",
        fix: "Remove it with `aws emr remove-auto-scaling-policy`, and plan again.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
}
