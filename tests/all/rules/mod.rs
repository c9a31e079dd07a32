//! Each rule's case, and the near miss that it must leave alone.

mod batch;
mod ecs;
mod emr;
mod emr_family;
mod plans;

use crate::common::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tfverdict::Rule;

/// A resource type, and its values with `@` where a case's value goes.
#[derive(Clone, Copy)]
pub struct At(pub &'static str, pub &'static str);

/// A rule; the value before; a value after that the rule explains; one that must stay real.
pub type Pair = (&'static str, &'static str, &'static str, &'static str);

/// A rule; the actions; the value before; a value after that it flags; one that raises no flag.
pub type Flagged = (
    &'static str,
    &'static [&'static str],
    &'static str,
    &'static str,
    &'static str,
);

impl At {
    pub fn change(self, before: &str, after: &str) -> Value {
        let values = |value: &str| {
            serde_json::from_str(&self.1.replace('@', value))
                .unwrap_or_else(|error| panic!("{error} in {value}"))
        };
        change(&format!("{}.it", self.0), values(before), values(after))
    }
}

fn pairs() -> impl Iterator<Item = (At, &'static Pair)> {
    [emr::PAIRS, emr_family::PAIRS, batch::PAIRS, ecs::PAIRS]
        .into_iter()
        .flatten()
        .flat_map(|(at, pairs)| pairs.iter().map(|pair| (*at, pair)))
}

fn flagged() -> impl Iterator<Item = (At, &'static Flagged)> {
    [
        emr::FLAGGED,
        emr_family::FLAGGED,
        batch::FLAGGED,
        ecs::FLAGGED,
    ]
    .into_iter()
    .flatten()
    .flat_map(|(at, cases)| cases.iter().map(|case| (*at, case)))
}

fn kind_of(id: &str) -> &'static str {
    Rule::named(id)
        .unwrap_or_else(|| panic!("there is no rule {id}"))
        .kind
        .name()
}

fn uses(finding: &Value, id: &str) -> bool {
    list(&finding["rules"]).contains(&json!(id))
        || list(&finding["differences"])
            .iter()
            .any(|difference| difference["rule"] == id)
}

#[test]
fn each_rule_explains_its_case_and_leaves_its_near_miss_real() {
    let mut wrong = Vec::new();
    for (at, (id, before, after, near_miss)) in pairs() {
        let verdict = |after: &str| verdict_of(at.change(before, after));
        let (case, near) = (verdict(after), verdict(near_miss));
        if case["kind"] != kind_of(id) || !uses(&case, id) || text(&case["fix"]).is_empty() {
            wrong.push(format!("{id}: {before} to {after}: {case}"));
        }
        if near["kind"] != "real" {
            wrong.push(format!("{id}: {before} to {near_miss}: {near}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn each_flag_is_raised_on_its_case_and_not_on_its_near_miss() {
    let mut wrong = Vec::new();
    for (at, (id, actions, before, after, near_miss)) in flagged() {
        let flags = |after: &str| {
            let mut change = acting(at.change(before, after), actions);
            if *actions == CREATE {
                change["change"]["before"] = Value::Null;
            }
            judge(&plan([change]))
                .findings()
                .iter()
                .filter(|finding| !is_verdict(finding))
                .cloned()
                .collect::<Vec<_>>()
        };
        let due = if ["spurious", "unknown"].contains(&kind_of(id)) {
            "perpetual"
        } else {
            kind_of(id)
        };
        if !matches!(flags(after).as_slice(), [only] if only["kind"] == due && uses(only, id)) {
            wrong.push(format!("{id}: {after}: {:?}", flags(after)));
        }
        wrong.extend(
            flags(near_miss)
                .iter()
                .map(|flag| format!("{id}: {near_miss}: {flag}")),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

const UNSENT: &str = "unsent-aws6.46.0-tf1.15.5";
const OLD_REPORTS: &str = "reports-aws5.28.0-tf1.5.7";

/// Rules that need more of a plan than two values: the rule, a recording, its case, and its near miss.
const RECORDED: &[(&str, &str, &str, &str)] = &[
    (
        "replace-tainted",
        EMR,
        "cfg_noise_and_tainted",
        "cfg_lowercase",
    ),
    (
        "replace-requested",
        EMR,
        "replace_requested",
        "clean_cluster",
    ),
    ("replace-triggered", SHAPES, "triggered", "overlap"),
    ("deleted", SHAPES, "removed", "before_rename"),
    ("renamed", SHAPES, "before_rename", "before_edit"),
    ("deposed", EDGES, "deposed", "requested"),
    (
        "follows-replacement",
        SHAPES,
        "follows_noise",
        "follows_noise_and_changed",
    ),
    (
        "no-longer-set",
        EMR,
        "group_noise_and_volume_removed",
        "cfg_lowercase",
    ),
    (
        "emr-step-submitted",
        EMR,
        "step_submitted_outside",
        "step_removed",
    ),
    (
        "emr-fleet-volumes-unsent",
        EMR,
        "fleet_noise_and_two_volumes",
        "fleet_noise_and_second_volume",
    ),
    (
        "emr-fleet-volumes-dropped",
        EMR,
        "fleet_two_volumes_live",
        "fleet_two_types_one_volume_each",
    ),
    (
        "emr-volumes-identical",
        EMR,
        "group_twin_blocks",
        "group_two_volumes",
    ),
    (
        "emr-edit-ignored",
        EMR,
        "fleet_volume_resized",
        "fleet_one_volume",
    ),
    (
        "emr-termination-protection",
        "invalid-aws6.46.0-tf1.15.5",
        "protected_and_replaced",
        "property_became_number",
    ),
    ("unset", EMR, "cfg_lowercase", "bootstrap_reordered"),
    ("computed", EMR, "cfg_lowercase", "bootstrap_reordered"),
    (
        "removal-ignored",
        UNSENT,
        "network_mode_deleted",
        "network_mode_kept",
    ),
    (
        "edit-ignored",
        UNSENT,
        "node_types_edited",
        "key_as_old_as_provider",
    ),
    (
        "batch-job-zero-priority",
        UNSENT,
        "priority_zero_live",
        "retry_empty",
    ),
    (
        "batch-default-image",
        UNSENT,
        "version_default",
        "fargate_subnets",
    ),
    (
        "json-key-too-new",
        OLD_REPORTS,
        "restart_old_provider",
        "variable_null_new",
    ),
    (
        "edit-ignored",
        OLD_REPORTS,
        "docker_volume_edit_old",
        "docker_volume_rides",
    ),
    (
        "emr-group-zero-count",
        OLD_REPORTS,
        "group_zero_new",
        "group_scaled",
    ),
    (
        "batch-template-not-followed",
        OLD_REPORTS,
        "template_latest",
        "template_version_old",
    ),
    (
        "emr-volumes-lost-in-module",
        OLD_REPORTS,
        "module.volume_as_object.aws_emr_cluster.this",
        "module.volume_as_list.aws_emr_cluster.this",
    ),
];

/// Their cases are in `verdicts.rs` and `plans.rs`.
const BUILT_BY_HAND: &[&str] = &[
    "cause-not-visible",
    "replace-reason-unknown",
    "emr-fleet-entry-repeated",
    "emr-security-in-use",
];

#[test]
fn recorded_rules_apply_to_their_case_alone() {
    for (name, rules) in RECORDED
        .chunk_by(|a, b| a.1 == b.1)
        .map(|rules| (rules[0].1, rules))
    {
        let judged = judge_with(&plan_text(name), &recording(name), true);
        for (id, _, case, near_miss) in rules {
            assert!(
                judged.of(case).iter().any(|finding| uses(finding, id)),
                "{id} on {case}"
            );
            assert!(
                !judged.of(near_miss).iter().any(|finding| uses(finding, id)),
                "{id} on {near_miss}"
            );
        }
    }
}

#[test]
fn every_rule_has_a_case() {
    let tested = pairs()
        .map(|(_, pair)| pair.0)
        .chain(flagged().map(|(_, case)| case.0))
        .chain(RECORDED.iter().map(|case| case.0));
    let tested: BTreeSet<_> = tested
        .chain(
            BUILT_BY_HAND
                .iter()
                .chain(crate::neighbours::RULES)
                .copied(),
        )
        .collect();
    let untested: Vec<_> = Rule::all()
        .iter()
        .map(|rule| rule.id)
        .filter(|id| !tested.contains(id))
        .collect();
    assert_eq!(untested, [""; 0]);
}

#[test]
fn every_rule_explains_itself() {
    let rules = Rule::all();
    assert!(rules.windows(2).all(|pair| pair[0].id != pair[1].id));
    for rule in rules {
        let mut texts = vec![
            rule.summary,
            rule.example,
            rule.reason,
            rule.near_miss,
            rule.fix,
            rule.evidence,
        ];
        texts.extend(if rule.kind == tfverdict::Kind::Unknown {
            vec![rule.leans, rule.check]
        } else {
            Vec::new()
        });
        assert!(
            texts
                .iter()
                .all(|text| !text.is_empty() && text.matches('`').count() % 2 == 0),
            "{}",
            rule.id
        );
        assert!(
            ![rule.fix, rule.prevention]
                .iter()
                .any(|fix| fix.contains("lifecycle") || fix.contains("ignore_changes")),
            "{}",
            rule.id
        );
    }
}
