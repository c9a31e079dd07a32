//! The forms in `fixtures/secrets/`, through the real binary.

use crate::common::*;
use serde_json::{Value, json};

/// A plain word, which only its place can tell for a secret, and one that does not look plain.
const PLAIN: &str = "swordfish";
const ODD: &str = "sw0rdf1sh";

fn forms(file: &str) -> Vec<String> {
    let text = read(root().join("fixtures/secrets").join(file));
    let forms = text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("# "));
    forms.map(|line| line.replace('⏎', "\n")).collect()
}

/// Each way in which a container can hold the form.
fn containers(form: &str) -> Vec<Value> {
    if let Some((name, value)) = form.split_once(" := ") {
        vec![
            json!({"environment": [{"name": name, "value": value}]}),
            json!({"logConfiguration": {"options": {name: value}}}),
            json!({"command": [format!("run {name}={value}")]}),
        ]
    } else if let Some(command) = form.strip_prefix("$ ") {
        let arguments: Vec<_> = command.split(' ').collect();
        vec![
            json!({"command": ["sh", "-c", command]}),
            json!({"command": arguments}),
        ]
    } else {
        vec![json!({"environment": [{"name": "SETTING", "value": form}]})]
    }
}

fn job(name: &str, before: &Value, after: &Value) -> Value {
    let side = |container| json!({"container_properties": {"$json": container}});
    change(&format!("{JOB}.{name}"), side(before), side(after))
}

/// For each container, what the report shows when it is added.
fn shown(containers: &[Value]) -> Vec<String> {
    let jobs = containers
        .iter()
        .enumerate()
        .map(|(at, container)| job(&format!("n{at}"), &json!({}), container));
    let report = Workspace::new()
        .pipe("--format json", plan(jobs).to_string())
        .json();
    let differences = |at| report.verdict(&format!("{JOB}.n{at}"))["differences"].to_string();
    (0..containers.len()).map(differences).collect()
}

/// The containers of which the report hides nothing, or else something.
fn those_that(containers: &[Value], test: impl Fn(&str) -> bool) -> Vec<String> {
    let shown = shown(containers);
    let wrong = containers
        .iter()
        .zip(&shown)
        .filter(|(_, shown)| test(shown));
    wrong.map(|(container, _)| container.to_string()).collect()
}

#[test]
fn every_form_of_secret_is_hidden() {
    let filled = |form: &String| match form.strip_prefix('~') {
        Some(form) => containers(&form.replace('§', ODD)),
        None => containers(&form.replace('§', PLAIN)),
    };
    let containers: Vec<_> = forms("hidden.txt").iter().flat_map(filled).collect();
    let leaks =
        |shown: &str| shown.contains(PLAIN) || shown.contains(ODD) || !shown.contains("(sensitive");
    let leaked = those_that(&containers, leaks);
    assert!(leaked.is_empty(), "{}", leaked.join("\n"));
}

#[test]
fn ordinary_values_are_shown() {
    let containers: Vec<_> = forms("shown.txt")
        .iter()
        .flat_map(|form| containers(form))
        .collect();
    let hidden = those_that(&containers, |shown| {
        shown.contains("(sensitive") || !shown.contains("after")
    });
    assert!(hidden.is_empty(), "{}", hidden.join("\n"));
}

#[test]
fn nearly_all_random_strings_are_hidden() {
    const BASE64: &str = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
    let mut state = 1_u64;
    let mut next = |alphabet: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        char::from(BASE64.as_bytes()[(state >> 33) as usize % alphabet])
    };
    for (alphabet, length, most_missed) in [(64, 40, 0), (62, 32, 0), (62, 20, 4), (36, 32, 2)] {
        let containers: Vec<_> = (0..200)
            .flat_map(|_| containers(&(0..length).map(|_| next(alphabet)).collect::<String>()))
            .collect();
        let missed = those_that(&containers, |shown| !shown.contains("(sensitive"));
        assert!(missed.len() <= most_missed, "{}", missed.join("\n"));
    }
}

#[test]
fn encoded_user_data_and_generated_passwords_are_hidden() {
    let forms = [
        "IyEvYmluL2Jhc2gKZXhwb3J0IEE9Ygo=",
        "YWRtaW46aHVudGVyMg==",
        "k8#Lp2$vQ9!mZx4&",
    ];
    let containers: Vec<_> = forms.into_iter().flat_map(containers).collect();
    for shown in shown(&containers) {
        assert_holds(shown, &["\"(sensitive)\""]);
    }
}

#[test]
fn an_ordinary_word_under_a_telling_name_hides_only_itself() {
    let container = |version: &str| {
        json!({"image": format!("postgres:{version}"), "user": version.replace("16", "postgres"),
            "environment": [{"name": "DB_PASSWORD", "value": "postgres"}]})
    };
    let plan = plan([job("it", &container("15"), &container("16"))]);
    let output = Workspace::new().pipe("", plan.to_string());
    assert_holds(
        output.stdout,
        &[
            "\"postgres:15\" → \"postgres:16\"",
            "\"15\" → (sensitive value)",
        ],
    );
}

#[test]
fn any_type_hides_its_secrets_and_their_copies() {
    let marked = |secret: i64| json!({"input": {"n": secret}, "output": {"n": secret}, "triggers_replace": format!("a --token t{secret}")});
    let mut data = change("terraform_data.it", marked(4711), marked(4712));
    data["change"]["before_sensitive"] = json!({"input": true});
    let script = |secret: &str| json!({"user_data": format!("#!/bin/sh\nexport DBPASS={secret}\nrun"), "ami": secret.len()});
    let instance = change(
        "aws_instance.it",
        script("swordfish"),
        script("swordfishes"),
    );
    let output = Workspace::new().pipe(
        "--verbose --format json",
        plan([data, instance]).to_string(),
    );
    assert_holds(
        &output.stdout,
        &[
            "export DBPASS=(sensitive)",
            "a --token (sensitive)",
            "\"output",
        ],
    );
    for secret in ["swordfish", "4711", "4712"] {
        assert_lacks(&output.stdout, secret);
    }
}

#[test]
fn the_old_value_of_a_sensitive_default_tag_is_hidden() {
    let before = json!({"tags": {"handle": "old-handle"}, "tags_all": {"handle": "old-handle", "team": "a"}});
    let after = json!({"tags": {}, "tags_all": {"handle": "new-handle", "team": "b"}});
    let mut plan = plan([acting(
        change("aws_batch_job_definition.it", before, after),
        UPDATE,
    )]);
    plan["variables"] = json!({"handle": {"value": "new-handle"}});
    plan["configuration"] = json!({"root_module": {"variables": {"handle": {"sensitive": true}}}});
    let output = Workspace::new().pipe("--verbose", plan.to_string());
    assert_holds(
        &output.stdout,
        &["handle  (sensitive value), changed", "\"a\" → \"b\""],
    );
    assert_lacks(&output.stdout, "-handle");
}
