//! A recording laid out as Terragrunt 1.0 leaves a unit, with its plan where `--json-out-dir` puts it.

use crate::common::*;
use serde_json::Value;

const RECORDING: &str = "written-aws6.46.0-tf1.15.5";
const UNIT: &str = "live/prod/emr/terragrunt.hcl";
const COPY: &str = "live/prod/emr/.terragrunt-cache/gRC_80/Qom-Ow/stack";
const LOCAL: &str = "terraform {\n  source = \"../../../modules//stack\"\n}\n";

fn repository(unit: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.copy(RECORDING, "modules/stack");
    workspace.copy(RECORDING, COPY);
    workspace
        .write(".git/HEAD", "")
        .write(UNIT, unit)
        .write(&format!("{COPY}/terragrunt.hcl"), unit)
        .write(&format!("{COPY}/.terragrunt-module-manifest"), "")
        .write("live/plans/prod/emr/tfplan.json", plan_text(RECORDING));
    workspace
}

/// Each finding's address and kind, and its place from the repository's root.
fn places(workspace: &Workspace, folder: &str, arguments: &str) -> Vec<(String, String)> {
    let output = workspace.run_in(folder, &format!("--format json {arguments}"));
    assert_lacks(&output.stdout, "terragrunt-cache");
    let root = workspace.path("").canonicalize().unwrap();
    let place = |finding: &Value| {
        let location = &finding["location"];
        let file = root.join(folder).join(text(&location["file"]));
        let file = file.canonicalize().unwrap();
        let file = file.strip_prefix(&root).unwrap().to_str().unwrap();
        (
            format!("{} {}", finding["address"], finding["kind"]),
            format!("{}:{}", file.replace('\\', "/"), location["line"]),
        )
    };
    output.json().findings().iter().map(place).collect()
}

fn without_terragrunt(workspace: &Workspace) -> Vec<(String, String)> {
    let due = places(workspace, "", "modules/stack/plan.json");
    assert!(due.iter().any(|it| it.0.contains("dropped")));
    due
}

#[test]
fn a_units_source_is_found_however_its_plan_is_named() {
    let workspace = repository(LOCAL);
    let due = without_terragrunt(&workspace);
    for (folder, arguments) in [
        ("live", "plans"),
        ("", "live/plans"),
        ("live/plans", "--source .. ."),
        (
            "live/prod/emr",
            "--source . ../../../modules/stack/plan.json",
        ),
        (COPY, "plan.json"),
    ] {
        assert_eq!(places(&workspace, folder, arguments), due, "{arguments}");
    }
    std::fs::remove_dir_all(workspace.path("live/prod/emr/.terragrunt-cache")).unwrap();
    assert_eq!(places(&workspace, "live", "plans"), due);
}

#[test]
fn a_source_may_be_computed_in_an_included_file() {
    let workspace =
        repository("include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n");
    for folder in [
        "${get_repo_root()}",
        "${get_path_to_repo_root()}",
        "${get_terragrunt_dir()}/../../..",
        "${get_parent_terragrunt_dir()}/..",
        "${path_relative_from_include()}/..",
        "${dirname(find_in_parent_folders(\"root.hcl\"))}/..",
    ] {
        let source = "terraform {\n  source = \"${local.top}/modules//stack\"\n}\n";
        workspace.write(
            "live/root.hcl",
            format!("locals {{\n  top = \"{folder}\"\n}}\n{source}"),
        );
        assert_eq!(
            places(&workspace, "live", "plans"),
            without_terragrunt(&workspace),
            "{folder}"
        );
    }
}

#[test]
fn what_is_only_in_the_cache_is_placed_at_the_units_source() {
    let workspace =
        repository(&LOCAL.replace("../../../modules", "git::https://example.com/a.git"));
    let at_source = |(finding, _)| (finding, format!("{UNIT}:2"));
    let due: Vec<_> = without_terragrunt(&workspace)
        .into_iter()
        .map(at_source)
        .collect();
    let mut found = places(&workspace, "live", "plans");
    found.sort_by_key(|it| due.iter().position(|due| due == it));
    assert_eq!(found, due);
}

#[test]
fn ignore_changes_is_offered_only_in_a_module_of_the_repository() {
    let report = |unit: &str| repository(unit).run_in("live", "plans").stdout;
    assert_holds(report(LOCAL), &["ignore_changes"]);
    let remote = LOCAL.replace("../../../modules", "git::https://example.com/a.git");
    assert_holds(report(&remote), &["spurious"]);
    assert_lacks(report(&remote), "ignore_changes");
}

#[test]
fn a_file_that_was_edited_after_it_was_copied_gives_no_place() {
    let workspace = repository(LOCAL);
    let count = without_terragrunt(&workspace).len();
    workspace.edit("modules/stack/main.tf", "terraform {", "\nterraform {");
    let found = places(&workspace, "live", "plans");
    assert_eq!(found.len(), count);
    assert_lacks(format!("{found:?}"), "stack/main.tf");
}
