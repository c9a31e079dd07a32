//! The rules for types that otherwise have none: each case, and its near miss.

use crate::common::*;
use serde_json::{Value, json};

const KEY: &str = "arn:aws:kms:eu-west-1:1:key/k-1";
const OWN_ARN: &str = "arn:aws:service:eu-west-1:1:thing/it";

/// The rules that are tested here and in `anytype.rs`.
pub const RULES: &[&str] = &[
    "emr-template-old-provider",
    "goes-to-null",
    "impure-function",
    "instance-address-released",
    "instance-address-unseen",
    "instance-security-group-ids",
    "kms-alias-unseen",
    "kms-key-spelling",
    "name-or-own-arn",
    "name-or-some-arn",
    "rds-zones-added",
    "rds-zones-fewer",
    "rule-range-order",
    "twin-provider",
    "twin-provisioner",
    "twins-alike",
];

struct Case {
    plan: Value,
}

impl Case {
    /// `attribute` goes from `before` to `after`, beside values that stay.
    fn new(type_name: &str, stays: Value, attribute: &str, before: Value, after: Value) -> Self {
        let with = |value| {
            let mut values = stays.clone();
            values[attribute] = value;
            values
        };
        Self {
            plan: plan([change(
                &format!("{type_name}.it"),
                with(before),
                with(after),
            )]),
        }
    }

    fn last_applied(mut self, values: Value) -> Self {
        let mut drift = self.plan["resource_changes"][0].clone();
        drift["change"]["before"] = values;
        self.plan["resource_drift"] = json!([drift]);
        self
    }

    fn beside(mut self, address: &str, values: Value, actions: &[&str]) -> Self {
        let other = acting(change(address, values.clone(), values), actions);
        self.plan["resource_changes"]
            .as_array_mut()
            .unwrap()
            .push(other);
        self
    }

    /// Such as `spurious rule-range-order`.
    fn outcome(&self) -> String {
        let verdict = judge(&self.plan).verdict("it").clone();
        let rules = list(&verdict["rules"]).iter().map(text);
        [text(&verdict["kind"])]
            .into_iter()
            .chain(rules)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[test]
fn group_ids_are_spurious_only_if_they_are_the_groups_that_it_has() {
    let outcome = |groups| {
        let stays = json!({"vpc_security_group_ids": ["sg-1", "sg-2"]});
        Case::new("aws_instance", stays, "security_groups", json!([]), groups).outcome()
    };
    assert_eq!(
        outcome(json!(["sg-2", "sg-1"])),
        "spurious instance-security-group-ids"
    );
    for other in [
        json!(["sg-1"]),
        json!(["sg-1", "sg-2", "sg-3"]),
        json!(["default"]),
    ] {
        assert_eq!(outcome(other), "unjudged");
    }
}

#[test]
fn a_public_address_is_spurious_only_if_stopping_released_it() {
    const ADDRESS: &str = "associate_public_ip_address";
    let case = |state| {
        Case::new(
            "aws_instance",
            json!({"instance_state": state}),
            ADDRESS,
            json!(false),
            json!(true),
        )
    };
    assert_eq!(
        case("stopped")
            .last_applied(json!({ADDRESS: true}))
            .outcome(),
        "spurious instance-address-released"
    );
    assert_eq!(
        case("stopped")
            .last_applied(json!({ADDRESS: false}))
            .outcome(),
        "unknown instance-address-unseen"
    );
    assert_eq!(
        case("running")
            .last_applied(json!({ADDRESS: true}))
            .outcome(),
        "unjudged"
    );
}

#[test]
fn a_key_is_the_same_by_its_id_or_by_an_alias_that_stays() {
    const ALIAS: &str = "arn:aws:kms:eu-west-1:1:alias/a";
    let case = |own_arn, key| {
        Case::new(
            "aws_ebs_volume",
            json!({"arn": own_arn}),
            "kms_key_id",
            json!(KEY),
            json!(key),
        )
    };
    let through = |alias, target, actions| {
        case(OWN_ARN, alias)
            .beside(
                "aws_kms_alias.a",
                json!({"arn": ALIAS, "target_key_arn": target}),
                actions,
            )
            .outcome()
    };
    assert_eq!(case(OWN_ARN, "k-1").outcome(), "spurious kms-key-spelling");
    assert_eq!(case(OWN_ARN, "k-2").outcome(), "unjudged");
    assert_eq!(
        case("arn:aws:ec2:eu-west-1:2:volume/v", "k-1").outcome(),
        "unjudged"
    );
    assert_eq!(through(ALIAS, KEY, &["no-op"]), "spurious kms-key-spelling");
    assert_eq!(
        through("alias/a", KEY, &["no-op"]),
        "spurious kms-key-spelling"
    );
    assert_eq!(
        through(ALIAS, "arn:aws:kms:eu-west-1:1:key/k-2", &["no-op"]),
        "unjudged"
    );
    assert_eq!(through(ALIAS, KEY, UPDATE), "unknown kms-alias-unseen");
    assert_eq!(
        through("alias/b", KEY, &["no-op"]),
        "unknown kms-alias-unseen"
    );
}

#[test]
fn a_data_sources_answer_shows_an_alias_unless_the_plan_changes_it() {
    let alias = json!({"arn": "arn:aws:kms:eu-west-1:1:alias/a", "target_key_arn": KEY});
    let mut case = Case::new(
        "aws_ebs_volume",
        json!({"arn": OWN_ARN}),
        "kms_key_id",
        json!(KEY),
        json!("alias/a"),
    );
    let read = json!({"address": "data.aws_kms_alias.a", "mode": "data", "values": alias});
    case.plan["prior_state"] = json!({"values": {"root_module": {"resources": [read]}}});
    assert_eq!(case.outcome(), "spurious kms-key-spelling");
    assert_eq!(
        case.beside("aws_kms_alias.a", alias, UPDATE).outcome(),
        "unknown kms-alias-unseen"
    );
}

#[test]
fn zones_are_spurious_only_if_rds_added_them() {
    const ZONES: &str = "availability_zones";
    let case = |zones| {
        Case::new(
            "aws_rds_cluster",
            json!({}),
            ZONES,
            json!(["a", "b", "c"]),
            zones,
        )
    };
    assert_eq!(
        case(json!(["a", "b"]))
            .last_applied(json!({ZONES: ["a", "b"]}))
            .outcome(),
        "spurious rds-zones-added"
    );
    assert_eq!(
        case(json!(["a"]))
            .last_applied(json!({ZONES: ["a", "b"]}))
            .outcome(),
        "unknown rds-zones-fewer"
    );
    assert_eq!(
        case(json!(["a", "d"]))
            .last_applied(json!({ZONES: ["a", "d"]}))
            .outcome(),
        "unjudged"
    );
}

#[test]
fn only_the_order_of_ranges_is_free() {
    let outcome = |ranges| {
        Case::new(
            "aws_security_group_rule",
            json!({}),
            "cidr_blocks",
            json!(["a/8", "b/8"]),
            ranges,
        )
        .outcome()
    };
    assert_eq!(outcome(json!(["b/8", "a/8"])), "spurious rule-range-order");
    assert_eq!(outcome(json!(["b/7", "a/8"])), "unjudged");
}

#[test]
fn a_name_is_its_arn_only_at_home() {
    let service = |arn| {
        Case::new(
            "aws_ecs_service",
            json!({"id": OWN_ARN}),
            "cluster",
            json!("apps"),
            json!(arn),
        )
        .outcome()
    };
    assert_eq!(
        service("arn:aws:ecs:eu-west-1:1:cluster/apps"),
        "spurious name-or-own-arn"
    );
    assert_eq!(service("arn:aws:ecs:eu-west-1:2:cluster/apps"), "unjudged");
    assert_eq!(
        service("arn:aws:ecs:eu-west-1:1:cluster/batch-apps"),
        "unjudged"
    );

    let target = || {
        let (stays, bus) = (
            json!({"rule": "r", "arn": "arn:aws:sqs:eu-west-1:2:q"}),
            "arn:aws:events:eu-west-1:1:event-bus/jobs",
        );
        Case::new(
            "aws_cloudwatch_event_target",
            stays,
            "event_bus_name",
            json!("jobs"),
            json!(bus),
        )
    };
    let rule = json!({"arn": "arn:aws:events:eu-west-1:1:rule/jobs/r"});
    assert_eq!(target().outcome(), "unknown name-or-some-arn");
    assert_eq!(
        target()
            .beside("aws_cloudwatch_event_rule.r", rule, &["no-op"])
            .outcome(),
        "spurious name-or-own-arn"
    );
}

#[test]
fn a_new_resource_is_told_what_will_recur() {
    for (type_name, recurs, settles) in [
        (
            "aws_instance",
            json!({"security_groups": ["sg-1"]}),
            json!({"security_groups": ["default"]}),
        ),
        (
            "aws_instance",
            json!({"root_block_device": [{"kms_key_id": "k-1"}]}),
            json!({"root_block_device": [{"kms_key_id": KEY}]}),
        ),
        (
            "aws_ebs_volume",
            json!({"kms_key_id": "arn:aws:kms:eu-west-1:1:alias/a"}),
            json!({"kms_key_id": KEY}),
        ),
        (
            "aws_rds_cluster",
            json!({"availability_zones": ["a", "b"]}),
            json!({"availability_zones": ["a", "b", "c"]}),
        ),
    ] {
        let judged = |values| {
            judge(&plan([change(
                &format!("{type_name}.it"),
                Value::Null,
                values,
            )]))
        };
        assert_eq!(judged(recurs).kinds("it"), ["perpetual"], "{type_name}");
        assert!(judged(settles).findings().is_empty(), "{type_name}");
    }
}

#[test]
fn only_an_old_provider_fails_on_a_job_templates_overrides() {
    let kinds = |constraint: &str| {
        let overrides = json!([{"application_configuration": [{"classification": "spark"}]}]);
        let after = json!({"job_template_data": [{"configuration_overrides": overrides}]});
        let mut plan = plan([change(
            "aws_emrcontainers_job_template.it",
            Value::Null,
            after,
        )]);
        plan["configuration"] =
            json!({"provider_config": {"aws": {"name": "aws", "version_constraint": constraint}}});
        judge(&plan).kinds("it").join(" ")
    };
    assert_eq!(kinds("~> 5.0"), "invalid");
    assert_eq!(kinds(">= 6.21"), "");
}
