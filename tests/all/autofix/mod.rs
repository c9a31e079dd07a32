//! `--fix`, through the real binary and without Terraform. `fixtures/lab/replan.py` plans again with it.

mod files;
mod harm;
mod moves;
mod property;
mod reports;
mod ways;

use crate::common::*;
use serde_json::{Value, json};

const WRITTEN: &str = "written-aws6.46.0-tf1.15.5";
const IT: &str = "aws_emr_cluster.it";
const DOCUMENT: &str = "configurations_json";

/// What EMR has, and the same with small letters.
fn returned() -> Value {
    json!({"$json": [{"Classification": "spark", "Properties": {"a": "1"}}]})
}

fn in_small_letters() -> Value {
    json!({"$json": [{"classification": "spark", "properties": {"a": "1"}}]})
}

const SMALL: &str = r#"[{ classification = "spark", properties = { a = "1" } }]"#;
const CAPITAL: &str = r#"[{ Classification = "spark", Properties = { a = "1" } }]"#;

/// A block in which one attribute is `local.it`. A plan shows nothing of locals, so they can be written in any way.
fn block(address: &str, attribute: &str) -> String {
    let (type_name, name) = address.split_once('.').unwrap();
    format!("resource \"{type_name}\" \"{name}\" {{\n  {attribute} = local.it\n}}\n")
}

fn configured(address: &str, attribute: &str) -> Value {
    json!({"address": address, "expressions": {attribute: {"references": ["local.it"]}}})
}

/// A plan for `block`.
fn plan_for(address: &str, attribute: &str, before: Value, after: Value) -> Value {
    let mut plan = plan([change(
        address,
        json!({attribute: before}),
        json!({attribute: after}),
    )]);
    plan["configuration"] = json!({"root_module": {"resources": [configured(address, attribute)]}});
    plan
}

fn locals(expression: &str) -> String {
    format!("locals {{\n  it = {expression}\n}}\n")
}

/// One resource in `main.tf`, with its plan, and `locals.tf` still to be written.
fn resource(address: &str, attribute: &str, before: Value, after: Value) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("main.tf", block(address, attribute)).write(
        "plan.json",
        plan_for(address, attribute, before, after).to_string(),
    );
    workspace
}

/// A cluster whose keys are in small letters, in `locals.tf`.
fn cluster() -> Workspace {
    let workspace = resource(IT, DOCUMENT, returned(), in_small_letters());
    workspace.write("locals.tf", locals(&format!("jsonencode({SMALL})")));
    workspace
}

/// A file's name and its bytes.
type Saved = (String, Vec<u8>);

fn snapshot(workspace: &Workspace) -> Vec<Saved> {
    let entries = walkdir::WalkDir::new(workspace.path("")).sort_by_file_name();
    let files = entries
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_file());
    let named = |it: walkdir::DirEntry| {
        let name = it.path().strip_prefix(workspace.path("")).unwrap();
        (
            name.display().to_string(),
            std::fs::read(it.path()).unwrap(),
        )
    };
    files.map(named).collect()
}

/// `--fix` makes `after` of `before` in that file, and then has no more to do.
#[track_caller]
fn assert_mends(workspace: &Workspace, file: &str, before: &str, after: &str) {
    workspace.write(file, before);
    for _ in 0..2 {
        let output = workspace.run("--fix plan.json");
        assert_eq!(
            read(workspace.path(file)),
            after,
            "{}{}",
            output.stdout,
            output.stderr
        );
    }
}

/// Not even `--fix=all` changes a file, and it says why.
#[track_caller]
fn assert_leaves(workspace: &Workspace, plans: &str, why: &str) {
    let before = snapshot(workspace);
    let report = workspace
        .run(&format!("--fix=all --format json {plans}"))
        .json();
    let reasons: Vec<_> = report
        .findings()
        .iter()
        .map(|it| text(&it["autofix"]["left_because"]))
        .collect();
    assert!(
        snapshot(workspace) == before,
        "a file was edited: {}",
        report.0
    );
    assert_holds(reasons.join("\n"), &[why]);
}
