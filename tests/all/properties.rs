//! Properties over generated documents and the recorded plans. Seeded, so a failure comes back.

use crate::common::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};
use std::sync::LazyLock;
use tfverdict::Format;

const LEAF: &str = "leaf";
/// Objects whose keys are the user's own.
const MAPS: [&str; 3] = ["Properties", "options", "dockerLabels"];
const UNORDERED: [&str; 4] = ["environment", "secrets", "ulimits", "container_definitions"];

/// Each recorded replacement or update of a type with rules.
static CHANGES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let changes = [EMR, BATCH, ECS, EDGES]
        .into_iter()
        .flat_map(|name| list(&plan_of(name)["resource_changes"]).to_vec());
    changes
        .filter(|change| {
            change["change"]["before"].is_object()
                && change["change"]["after"].is_object()
                && change["change"]["actions"] != json!(["no-op"])
        })
        .collect()
});

/// Random choices, drawn one at a time.
struct Dice(std::iter::Cycle<std::vec::IntoIter<u8>>);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        usize::from(self.0.next().unwrap()) % sides.max(1)
    }

    fn several(&mut self, member: impl Fn(usize, &mut Self) -> Value) -> Value {
        (0..self.roll(4)).map(|at| member(at, self)).collect()
    }
}

fn dice() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), 97)
}

fn container(dice: &mut Dice) -> Value {
    json!({"image": LEAF, "command": dice.several(|_, _| json!(LEAF)),
        "environment": dice.several(|at, _| json!({"name": format!("V{at}"), "value": LEAF})),
        "secrets": dice.several(|at, _| json!({"name": format!("S{at}"), "valueFrom": LEAF})),
        "ulimits": dice.several(|at, _| json!({"name": format!("u{at}"), "softLimit": 1, "hardLimit": 2})),
        "mountPoints": dice.several(|at, _| json!({"containerPath": format!("/{at}"), "sourceVolume": LEAF})),
        "logConfiguration": {"logDriver": LEAF, "options": {"Region": LEAF}}})
}

fn entries(depth: usize) -> Value {
    let entry = |at| json!({"Classification": format!("c{at}"), "Properties": {"properties": LEAF}, "Configurations": if depth > 0 { entries(depth - 1) } else { json!([]) }});
    (0..depth + 1).map(entry).collect()
}

/// A resource type, its attribute and a document for it.
fn document(dice: &mut Dice) -> (&'static str, &'static str, Value) {
    match dice.roll(4) {
        0 => (CLUSTER, "configurations_json", entries(2)),
        1 => (JOB, "container_properties", container(dice)),
        2 => (
            JOB,
            "node_properties",
            json!({"numNodes": 2, "nodeRangeProperties": [{"targetNodes": "0:", "container": container(dice)}]}),
        ),
        _ => {
            let mut named = |name| {
                let mut container = container(dice);
                container["name"] = json!(name);
                container
            };
            (
                TASK,
                "container_definitions",
                json!([named("a"), named("b")]),
            )
        }
    }
}

/// Any mix of the rewrites that the rules forgive.
fn respell(value: &Value, name: &str, dice: &mut Dice) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(|item| respell(item, "", dice)).collect();
            let turn = dice.roll(items.len());
            items.rotate_left(if UNORDERED.contains(&name) { turn } else { 0 });
            items.into()
        }
        Value::Object(fields) if !MAPS.contains(&name) => {
            let mut respelt = Map::new();
            for (key, inner) in fields {
                let spelling =
                    [key.clone(), key.to_lowercase(), key.to_uppercase()][dice.roll(3)].clone();
                match (list(inner).is_empty() && inner.is_array(), dice.roll(3)) {
                    (true, 0) => None,
                    (true, 1) => respelt.insert(spelling, Value::Null),
                    _ => respelt.insert(spelling, respell(inner, key, dice)),
                };
            }
            for (beside, key, default) in [
                ("sourceVolume", "readOnly", json!(false)),
                ("image", "user", Value::Null),
                ("image", "resourceRequirements", json!([])),
            ] {
                respelt.extend(
                    (fields.contains_key(beside) && dice.roll(2) == 0)
                        .then(|| (key.to_owned(), default)),
                );
            }
            respelt.into()
        }
        _ => value.clone(),
    }
}

/// The JSON pointer of every node.
fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .for_each(|(index, item)| pointers(item, format!("{at}/{index}"), found));
    value
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, item)| {
            pointers(
                item,
                format!("{at}/{}", key.replace('~', "~0").replace('/', "~1")),
                found,
            )
        });
    found.push(at);
}

fn pick(value: &Value, index: Index, is_wanted: impl Fn(&Value) -> bool) -> String {
    let mut found = Vec::new();
    pointers(value, String::new(), &mut found);
    found.retain(|pointer| is_wanted(value.pointer(pointer).unwrap()));
    index.get(&found).clone()
}

fn replacement(type_name: &str, attribute: &str, before: &Value, after: &Value) -> Value {
    // The spacing differs, so that there is always something to explain.
    plan([change(
        &format!("{type_name}.it"),
        json!({attribute: format!("{before:#}")}),
        json!({attribute: after.to_string()}),
    )])
}

fn in_every_format(plan: &Value) -> String {
    let report = tfverdict::judge_text(&plan.to_string(), no_source(), true);
    let style = tfverdict::Style {
        color: false,
        verbose: true,
        comment_id: None,
        max_bytes: 65_000,
    };
    FORMATS
        .iter()
        .map(|format| report.render(*format, &style))
        .collect::<String>()
        + &report.diagnostics()
}

/// JSON text with the keys of every object in a random order.
fn shuffled(value: &Value, dice: &mut Dice) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            items
                .iter()
                .map(|item| shuffled(item, dice))
                .collect::<Vec<_>>()
                .join(",")
        ),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields
                .iter()
                .map(|(key, inner)| format!("{}:{}", json!(key), shuffled(inner, dice)))
                .collect();
            (1..fields.len()).for_each(|at| fields.swap(at, dice.roll(at + 1)));
            format!("{{{}}}", fields.join(","))
        }
        _ => value.to_string(),
    }
}

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn forgiven_rewrites_are_spurious_and_one_changed_leaf_is_real(rolls in dice(), leaf: Index) {
        let dice = &mut Dice(rolls.into_iter().cycle());
        let (type_name, attribute, document) = document(dice);
        let (before, mut after) = (respell(&document, attribute, dice), respell(&document, attribute, dice));
        prop_assert_eq!(&judge(&replacement(type_name, attribute, &before, &after)).verdict("it")["kind"].clone(), "spurious");

        let pointer = pick(&after, leaf, |value| value == LEAF);
        *after.pointer_mut(&pointer).unwrap() = json!("edited");
        let verdict = judge(&replacement(type_name, attribute, &before, &after)).verdict("it").clone();
        prop_assert_eq!(&verdict["kind"], "real");
        prop_assert!(list(&verdict["differences"]).iter().any(|shown| shown["kind"] == "real" && shown["after"] == "edited"), "{}", verdict);
    }

    #[test]
    fn a_marked_value_is_never_shown(change: Index, place: Index, marks_before: bool, height in 0..3usize) {
        let mut change = change.get(&CHANGES).clone();
        let pointer = pick(&change["change"]["after"], place, Value::is_string);
        for (side, secret) in [("before", "Zq1"), ("after", "Zq2")] {
            if let Some(value) = change["change"][side].pointer_mut(&pointer) {
                let document = serde_json::from_str::<Value>(text(value)).ok().filter(|document| document.is_array() || document.is_object());
                *value = document.map_or(json!(secret), |_| json!(text(value).replace("\":\"", &format!("\":\"{secret}"))));
            }
        }
        let steps: Vec<_> = pointer.split('/').skip(1).collect();
        let mask = steps[..steps.len().saturating_sub(height)].iter().rev().fold(json!(true), |mask, step| match step.parse::<usize>() {
            Ok(at) => std::iter::repeat_n(json!(false), at).chain([mask]).collect(),
            Err(_) => json!({*step: mask}),
        });
        change["change"][if marks_before { "before_sensitive" } else { "after_sensitive" }] = mask;
        prop_assert!(!in_every_format(&plan([change])).contains("Zq"));
    }

    #[test]
    fn a_value_under_a_telling_name_is_never_shown(rolls in dice(), place: Index, form in 0..6usize, is_added: bool) {
        let (type_name, attribute, document) = document(&mut Dice(rolls.into_iter().cycle()));
        let pointer = pick(&document, place, |_| true);
        let with = |secret: &str| {
            let forms = [json!({"db.password": secret}), json!({"name": "API_TOKEN", "value": secret}), json!(["--secret", secret]),
                json!(format!("run password={secret}")), json!(format!("a://b:{secret}@c")), json!(json!({"apiKey": secret}).to_string())];
            let mut document = document.clone();
            *document.pointer_mut(&pointer).unwrap() = forms[form].clone();
            document
        };
        let before = if is_added { document.clone() } else { with("Zq1") };
        prop_assert!(!in_every_format(&replacement(type_name, attribute, &before, &with("Zq2"))).contains("Zq"));
    }

    #[test]
    fn a_plan_cut_off_anywhere_is_not_judged(cut: Index, is_indented: bool, follows_a_plan: bool) {
        static TEXTS: LazyLock<[String; 2]> = LazyLock::new(|| [plan_text(SEEDS).trim().to_owned(), format!("{:#}", plan_of(SEEDS))]);
        let whole = &TEXTS[usize::from(is_indented)];
        let first = if follows_a_plan { "{\"planned_values\":{}}\n" } else { "" };
        let report = tfverdict::judge_text(&format!("{first}{}", &whole[..=cut.index(whole.len() - 1)]), no_source(), false);
        prop_assert!(!report.problems.is_empty() && !report.passed());
    }

    #[test]
    fn a_change_with_a_node_of_another_type_does_not_panic(change: Index, place: Index, inside: Index, other in 0..7usize) {
        let mut plan = plan([change.get(&CHANGES).clone()]);
        let pointer = pick(&plan, place, |_| true);
        swap(plan.pointer_mut(&pointer).unwrap(), inside, other);
        prop_assert!(in_every_format(&plan).contains("tfverdict"));
    }
}

/// Swaps the node, or one inside it if it holds JSON.
fn swap(node: &mut Value, inside: Index, other: usize) {
    let other = [
        json!(null),
        json!(true),
        json!(i64::MIN),
        json!("é"),
        json!([[]]),
        json!({"": {}}),
        json!(0.5),
    ][other]
        .clone();
    *node = match serde_json::from_str::<Value>(text(node)) {
        Ok(mut document) => {
            let pointer = pick(&document, inside, |_| true);
            *document.pointer_mut(&pointer).unwrap() = other;
            json!(document.to_string())
        }
        Err(_) => other,
    };
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn a_plan_with_a_node_of_another_type_does_not_panic(places: [Index; 20], inside: Index, other in 0..7usize) {
        let mut plan = plan_of(MODULES);
        for (place, part) in places.into_iter().zip(["configuration", "resource_drift"].into_iter().cycle()) {
            let pointer = pick(&plan[part], place, |_| true);
            // A node of the plan's own frame ends the run early, so most swaps go deeper.
            if pointer.contains("expression") || pointer.contains("before/") || other == 0 {
                swap(plan[part].pointer_mut(&pointer).unwrap(), inside, other);
            }
        }
        prop_assert!(render(&plan.to_string(), &recording(MODULES), Format::Markdown, true).contains("tfverdict"));
    }

    #[test]
    fn output_is_the_same_for_any_order_of_keys(rolls in dice(), name in prop::sample::select(vec![SEEDS, SHAPES, MODULES, EDGES])) {
        let reordered = shuffled(&plan_of(name), &mut Dice(rolls.into_iter().cycle()));
        prop_assert_eq!(render(&reordered, &recording(name), Format::Json, true), render(&plan_text(name), &recording(name), Format::Json, true));
    }
}
