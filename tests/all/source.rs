//! What the `.tf` files and the lock file add, and what they may never change.

use crate::common::*;
use serde_json::{Value, json};

fn judged(workspace: &Workspace) -> Judged {
    workspace.run("--format json plan.json").json()
}

fn line_at(workspace: &Workspace, finding: &Value) -> String {
    let location = &finding["location"];
    read(workspace.path(text(&location["file"])))
        .lines()
        .nth(location["line"].as_u64().unwrap() as usize - 1)
        .unwrap()
        .trim()
        .to_owned()
}

fn verdicts(judged: &Judged) -> Vec<(Value, Value)> {
    judged
        .findings()
        .iter()
        .filter(|finding| is_verdict(finding))
        .map(|finding| (finding["kind"].clone(), finding["fingerprint"].clone()))
        .collect()
}

#[test]
fn a_finding_points_at_the_line_to_edit() {
    let workspace = Workspace::with(SHAPES);
    let judged = judged(&workspace);
    assert!(line_at(&workspace, judged.verdict("ignoring")).starts_with("log_uri"));
    assert!(line_at(&workspace, judged.verdict("document")).starts_with("triggers_replace"));
    assert_eq!(
        line_at(
            &workspace,
            judged.flag("module.storage.aws_emr_cluster.this")
        ),
        "ebs_config {"
    );
    assert_eq!(
        judged.verdict("module.etl[\"eu.west\"].aws_emr_cluster.this")["location"]["file"],
        std::path::Path::new("modules")
            .join("cluster")
            .join("main.tf")
            .to_str()
            .unwrap()
    );
}

#[test]
fn source_comes_from_the_plans_folder_the_current_one_or_the_option() {
    let workspace = Workspace::new();
    workspace.copy(SEEDS, "stack");
    let has_lines = |output: Output| {
        output
            .json()
            .findings()
            .iter()
            .all(|finding| !finding["location"].is_null())
    };
    assert!(has_lines(workspace.run("--format json stack/plan.json")));
    assert!(has_lines(
        workspace.pipe("--format json --source stack", plan_text(SEEDS))
    ));
    assert!(!has_lines(
        workspace.pipe("--format json", plan_text(SEEDS))
    ));
    assert!(has_lines(
        Workspace::with(SEEDS).pipe("--format json", plan_text(SEEDS))
    ));
    assert_eq!(workspace.run("--source nowhere stack/plan.json").code, 2);
}

#[test]
fn a_local_module_is_found_beside_its_caller() {
    let workspace = Workspace::new();
    workspace.copy(SHAPES, "stack");
    let judged = workspace.run("--format json stack/plan.json").json();
    assert_eq!(
        line_at(
            &workspace,
            judged.flag("module.storage.aws_emr_cluster.this")
        ),
        "ebs_config {"
    );
}

#[test]
fn a_public_module_is_mended_at_its_call() {
    let workspace = Workspace::with(MODULES);
    assert_holds(&judged(&workspace).0, &["ignore_changes"]);
    workspace
        .edit("main.tf", "./modules/emr", "acme/emr/aws")
        .edit("plan.json", "./modules/emr", "acme/emr/aws");
    let judged = judged(&workspace);
    let example = judged.verdict("module.example.aws_emr_cluster.main");
    assert_eq!(line_at(&workspace, example), "module \"example\" {");
    assert_holds(
        text(&example["fix"]),
        &[
            "In the call to `module.example`",
            "+ os_release_label = \"2.0.20250610.0\"",
        ],
    );
    assert_lacks(&judged.0, "ignore_changes");
    assert_lacks(&judged.0, "lifecycle");
}

#[test]
fn an_installed_module_is_found_through_the_manifest() {
    let values = json!({"container_properties": "{}"});
    let mut plan = plan([acting(
        change(
            "module.m.aws_batch_job_definition.it",
            values.clone(),
            values,
        ),
        &["no-op"],
    )]);
    let block = json!({"address": "aws_batch_job_definition.it", "expressions": {"container_properties": {"references": ["var.image"]}}});
    plan["configuration"] = json!({"root_module": {"module_calls": {"m": {"source": "acme/job/aws", "module": {"resources": [block]}}}}});
    let workspace = Workspace::new();
    workspace.write("plan.json", plan.to_string()).write(
        "main.tf",
        "\nmodule \"m\" {\n  source = \"acme/job/aws\"\n}\n",
    );
    workspace.write(
        ".terraform/modules/m/a.tf",
        "resource \"aws_batch_job_definition\" \"it\" {\n  container_properties = jsonencode({ imgae = var.image })\n}\n",
    );
    assert!(judged(&workspace).findings().is_empty());
    workspace.write(
        ".terraform/modules/modules.json",
        r#"{"Modules":[{"Key":"m","Dir":".terraform/modules/m"}]}"#,
    );
    assert_eq!(
        judged(&workspace).flag("it")["location"],
        json!({"file": "main.tf", "line": 2})
    );
}

#[test]
fn a_document_is_followed_into_a_map_that_a_call_passes() {
    let flags = |argument: Value, source: &str| {
        let values = json!({"container_properties": "{}"});
        let mut plan = plan(["a", "b"].map(|key| {
            acting(
                change(
                    &format!("module.m.aws_batch_job_definition.it[\"{key}\"]"),
                    values.clone(),
                    values.clone(),
                ),
                &["no-op"],
            )
        }));
        let block = json!({"address": "aws_batch_job_definition.it", "for_each_expression": {"references": ["var.jobs"]},
            "expressions": {"container_properties": {"references": ["each.value.properties", "each.value"]}}});
        plan["configuration"] = json!({"root_module": {"module_calls": {"m": {"source": "acme/job/aws", "expressions": {"jobs": argument}, "module": {"resources": [block]}}}}});
        let workspace = Workspace::new();
        workspace.write("plan.json", plan.to_string()).write(
            "main.tf",
            format!("module \"m\" {{\n source = \"acme/job/aws\"\n jobs = {source}\n}}\n"),
        );
        judged(&workspace)
            .findings()
            .iter()
            .map(|finding| {
                text(&finding["address"])
                    .rsplit('.')
                    .next()
                    .unwrap()
                    .to_owned()
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        flags(
            json!({"constant_value": {"a": {"properties": "{\"entryPoint\":[]}"}, "b": {"properties": "{}"}}}),
            "x"
        ),
        ["it[\"a\"]"]
    );
    assert_eq!(
        flags(
            json!({}),
            "{ b = { properties = jsonencode({ entryPoint = [] }) } }"
        ),
        ["it[\"b\"]"]
    );
    assert_eq!(flags(json!({}), "local.jobs"), [""; 0]);
}

#[test]
fn ignore_changes_is_read() {
    let workspace = Workspace::with(EMR);
    assert_eq!(judged(&workspace).kinds("cfg_lowercase_new"), ["perpetual"]);
    for (name, ignored) in [
        ("cfg_lowercase_new", "all"),
        (
            "fleet_volume_resized",
            "[core_instance_fleet[0].instance_type_configs]",
        ),
        ("cfg_noise_and_tags", "[tags]"),
    ] {
        workspace.edit(
            "main.tf",
            &format!("\"{name}\" {{"),
            &format!("\"{name}\" {{\nlifecycle {{ ignore_changes = {ignored} }}"),
        );
    }
    let judged = judged(&workspace);
    assert!(
        judged.of("cfg_lowercase_new").is_empty() && judged.of("fleet_volume_resized").is_empty()
    );
    assert_holds(
        &judged.verdict("cfg_noise_and_tags")["differences"],
        &["\"applies_without_replacement\":false"],
    );
}

#[test]
fn the_lock_file_settles_an_unknown_unless_it_cannot_be_the_plans() {
    let workspace = Workspace::with("emr-aws5.28.0-tf1.5.7");
    let kind = || judged(&workspace).verdict("fleet_strategy_not_read")["kind"].clone();
    assert_eq!(kind(), "unknown");
    workspace.edit(".terraform.lock.hcl", "5.28.0", "6.1.0");
    assert_eq!(kind(), "unknown");
    workspace.edit(".terraform.lock.hcl", "6.1.0", "5.36.0");
    assert_eq!(kind(), "real");
    workspace.write("main.tf", "not HCL {{{");
    assert_eq!(kind(), "real");
    workspace.write("main.tf", "resource \"aws_s3_bucket\" \"other\" {}\n");
    assert_eq!(kind(), "unknown");
}

#[test]
fn bad_source_changes_no_verdict_and_stops_nothing() {
    let workspace = Workspace::with(BATCH);
    let (original, due) = (
        read(workspace.path("main.tf")),
        verdicts(&judged(&workspace)),
    );
    assert_eq!(judged(&workspace).kinds("misspelt_key_live"), ["dropped"]);
    let deep = format!(
        "locals {{\n a = {}1{}\n}}\n",
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    for (source, is_warned_of) in [
        (format!("{original}\npassword = \"Zq"), true),
        (format!("{original}\n{deep}"), true),
        (
            original.replace("= \"misspelt_key_live\"", "= \"another\""),
            false,
        ),
        (
            original.replace(
                "\"misspelt_key_live\" {",
                "\"misspelt_key_live\" {\ntags = {}",
            ),
            false,
        ),
        (String::new(), false),
    ] {
        let output = workspace
            .write("main.tf", source)
            .run("--format json plan.json");
        assert_eq!((output.code, verdicts(&output.json())), (1, due.clone()));
        assert!(output.json().of("misspelt_key_live").is_empty());
        assert_eq!(
            output.stderr.contains("`main.tf` was skipped"),
            is_warned_of,
            "{}",
            output.stderr
        );
        assert_lacks(output.stdout + &output.stderr, "Zq");
    }
}

#[test]
fn source_with_a_bom_and_crlf_is_read() {
    let workspace = Workspace::with(BATCH);
    // An edit's bytes are the file's own.
    let without_edits = |mut report: serde_json::Value| {
        for finding in report["findings"].as_array_mut().unwrap() {
            finding["autofix"]["edits"].take();
        }
        report
    };
    let due = without_edits(judged(&workspace).0);
    workspace.write(
        "main.tf",
        format!(
            "\u{feff}{}",
            read(workspace.path("main.tf")).replace('\n', "\r\n")
        ),
    );
    assert_eq!(without_edits(judged(&workspace).0), due);
}

#[test]
fn the_environment_outranks_the_selected_workspace() {
    let values = json!({"container_properties": "{}"});
    let address = format!("{JOB}.it");
    let mut plan = plan([acting(change(&address, values.clone(), values), &["no-op"])]);
    let expression = json!({"references": ["terraform.workspace"]});
    let block = json!({"address": address, "expressions": {"container_properties": expression}});
    plan["configuration"] = json!({"root_module": {"resources": [block]}});
    let document = "container_properties = jsonencode({ (terraform.workspace) = 1 })";
    let workspace = Workspace::new();
    workspace
        .write("plan.json", plan.to_string())
        .write(".terraform/environment", "staging")
        .write(
            "main.tf",
            format!("resource \"{JOB}\" \"it\" {{\n{document}\n}}\n"),
        );
    for (named, due) in [
        ("", "container_properties.staging"),
        ("prod", "container_properties.prod"),
    ] {
        let output = workspace
            .command()
            .env("TF_WORKSPACE", named)
            .arg("plan.json")
            .output();
        assert_holds(String::from_utf8(output.unwrap().stdout).unwrap(), &[due]);
    }
}
