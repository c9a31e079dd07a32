//! From any recorded rename or chain, one meaningful change is never spurious. Seeded, so a failure comes back.

use crate::common::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::sync::LazyLock;

/// A spurious twin or follower, in a plan that holds only it and what it rests on.
struct Proof {
    plan: Value,
    address: String,
    /// The address of the new object: its twin's, or its own.
    successor: String,
    leader: Option<String>,
}

static PROOFS: LazyLock<Vec<Proof>> = LazyLock::new(|| {
    let names = [SHAPES, MODULES, EDGES, "anytype-aws6.46.0-tf1.15.5"];
    let proofs: Vec<_> = names.into_iter().flat_map(proofs_in).collect();
    assert!(proofs.len() > 50 && proofs.iter().filter(|proof| proof.leader.is_some()).count() > 10);
    proofs
});

fn proofs_in(name: &str) -> Vec<Proof> {
    let recorded = plan_of(name);
    let judged = judge(&recorded);
    let leader_of = |finding: &Value| {
        let has_followed = list(&finding["differences"])
            .iter()
            .any(|it| it["rule"] == "follows-replacement");
        finding["follows"]
            .as_str()
            .filter(|_| has_followed)
            .map(str::to_owned)
    };
    let rests_on_others = |finding: &&Value| {
        finding["kind"] == "spurious"
            && (finding["comes_back_as"].is_string() || leader_of(finding).is_some())
    };
    let proof = |finding: &Value| {
        let chain = std::iter::successors(Some(finding), |link| {
            Some(judged.verdict(&leader_of(link)?))
        });
        let addresses: Vec<&Value> = chain
            .flat_map(|link| [&link["address"], &link["comes_back_as"]])
            .collect();
        let changes = list(&recorded["resource_changes"])
            .iter()
            .filter(|it| addresses.contains(&&it["address"]));
        let mut plan = plan(changes.cloned());
        plan["configuration"] = recorded["configuration"].clone();
        let address = text(&finding["address"]).to_owned();
        let successor = finding["comes_back_as"]
            .as_str()
            .unwrap_or(&address)
            .to_owned();
        Proof {
            plan,
            address,
            successor,
            leader: leader_of(finding),
        }
    };
    judged
        .findings()
        .iter()
        .filter(rests_on_others)
        .map(proof)
        .collect()
}

fn change_at<'a>(plan: &'a mut Value, address: &str) -> &'a mut Value {
    let mut changes = plan["resource_changes"].as_array_mut().unwrap().iter_mut();
    &mut changes.find(|change| change["address"] == address).unwrap()["change"]
}

/// The pointers to the strings, numbers and `true`s under `value`.
fn leaves(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(at, item)| leaves(item, &format!("{pointer}/{at}")))
            .collect(),
        Value::Object(entries) => {
            let entries = entries.iter().filter(|(key, _)| *key != "tags_all");
            entries
                .flat_map(|(key, inner)| {
                    leaves(inner, &format!("{pointer}/{}", key.replace('/', "~1")))
                })
                .collect()
        }
        _ if [json!(null), json!(false), json!(0), json!("")].contains(value) => Vec::new(),
        _ => vec![pointer.to_owned()],
    }
}

fn edit(leaf: &mut Value) {
    *leaf = match &*leaf {
        Value::String(text) => json!(format!("{text}x")),
        Value::Number(number) => json!(number.as_i64().unwrap_or_default() + 7),
        _ => json!(false),
    };
}

/// Edits a leaf of the new object. Where that replaces the old one in place, the leaf becomes one that forces.
fn edit_new_object(change: &mut Value, at: Index) {
    let pointer = at.get(&leaves(&change["after"], "")).clone();
    edit(change["after"].pointer_mut(&pointer).unwrap());
    if let Some(forcing) = change["replace_paths"].as_array_mut() {
        forcing.push(json!([pointer.split('/').nth(1)]));
    }
}

/// Makes every expression that refers to something refer to `more` too.
fn add_reference(value: &mut Value, more: &str) {
    if let Some(Value::Array(references)) = value.get_mut("references") {
        return references.push(json!(more));
    }
    match value {
        Value::Object(entries) => entries
            .values_mut()
            .for_each(|inner| add_reference(inner, more)),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|inner| add_reference(inner, more)),
        _ => {}
    }
}

fn kind(plan: &Value, address: &str) -> String {
    let judged = judge(plan);
    let verdict = judged
        .findings()
        .iter()
        .find(|finding| finding["address"] == address && is_verdict(finding));
    verdict
        .map_or("none", |verdict| text(&verdict["kind"]))
        .to_owned()
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn one_change_to_a_twin_a_follower_or_its_leader_is_never_spurious(which: Index, at: Index, way in 0..5) {
        let Proof { plan, address, successor, leader } = which.get(&PROOFS);
        prop_assert_eq!(kind(plan, address), "spurious", "{} by itself", address);
        let mut plan = plan.clone();
        match (way, leader) {
            (0, Some(leader)) => {
                let next = judge(&plan).verdict(leader)["comes_back_as"].as_str().unwrap_or(leader).to_owned();
                edit_new_object(change_at(&mut plan, &next), at);
            }
            (1, Some(leader)) => ["id", "arn", "name"].into_iter().for_each(|name| change_at(&mut plan, leader)["before"][name] = json!("another")),
            (2, Some(_)) => add_reference(&mut plan["configuration"], "local.other"),
            _ => edit_new_object(change_at(&mut plan, successor), at),
        }
        prop_assert_ne!(kind(&plan, address), "spurious", "{} after {}", address, way);
    }
}
