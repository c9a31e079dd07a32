//! Plans as they really arrive, and all that is passed by mistake.

use crate::common::*;
use serde_json::json;

fn no_plan(name: &str) -> Vec<u8> {
    std::fs::read(root().join("fixtures/no-plan").join(name)).unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn exit_codes_are_the_same_in_every_format() {
    let workspace = Workspace::new();
    for format in ["text", "markdown", "json", "sarif", "github", "gitlab"] {
        let code = |plan: &str| workspace.pipe(&format!("--format {format}"), plan).code;
        assert_eq!(
            [
                code("{\"planned_values\":{}}"),
                code(&plan_text(SEEDS)),
                code("{}")
            ],
            [0, 1, 2],
            "{format}"
        );
    }
    assert_eq!(workspace.run("--format yaml").code, 2);
}

#[test]
fn every_way_of_saving_a_plan_gives_the_same_report() {
    let (workspace, plan) = (Workspace::new(), plan_text(SEEDS));
    let sorted = serde_json::to_string_pretty(&plan_of(SEEDS))
        .unwrap()
        .replace('\n', "\r\n");
    let due = workspace.pipe("--format json", plan.clone()).stdout;
    for saved in [
        format!("\u{feff}{plan}").into_bytes(),
        utf16(&format!("\u{feff}{sorted}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{plan}"), u16::to_be_bytes),
        format!("[command]/bin/terraform show -json\n{plan}::debug::stdout: {plan}::debug::exitcode: 0\n").into_bytes(),
        format!("Warning: old\n{{not json}}\n{{\"@level\":\"info\",\"@message\":\"x\"}}\n  {sorted}\ndone\n").into_bytes(),
        plan.replace("\"size\":32,", "\"size\":32.0,").into_bytes(),
        format!("12:00:00.000 STDOUT [unit] terraform: {plan}").into_bytes(),
    ] {
        assert_eq!(workspace.pipe("--format json", saved).stdout, due);
    }
}

#[test]
fn what_is_not_a_plan_names_its_cause_and_the_command() {
    let change = |actions| {
        plan([acting(change("aws_vpc.a", json!({}), json!({})), actions)])
            .to_string()
            .into_bytes()
    };
    let event = r#"{"@level":"info","@message":"Terraform 1.9.8","type":"version"}"#;
    for (input, cause) in [
        (Vec::new(), "empty"),
        (no_plan("binary.tfplan"), "binary plan"),
        (no_plan("errored.json"), "errored"),
        (no_plan("human-readable.txt"), "shows it to people"),
        (no_plan("state.json"), "It is state"),
        (br#"{"version":4,"lineage":"a"}"#.into(), "raw state"),
        (
            br#"{"format_version":"1.0","provider_schemas":{}}"#.into(),
            "providers schema",
        ),
        (
            br#"{"format_version":"1.0","valid":true}"#.into(),
            "validate -json",
        ),
        (
            br#"{"valid":false,"diagnostics":[{"severity":"error","summary":"Bad block"}]}"#.into(),
            "Bad block",
        ),
        (format!("{event}\n{event}\n").into(), "event stream"),
        (br#"{"resource_changes":null}"#.into(), "not a plan"),
        (br#"{"planned_values":1}"#.into(), "not an object"),
        (br#"[{"resource_changes":[]}]"#.into(), "inside an array"),
        (
            br#"{"resource_changes":[{"address":"a","type":"b"}]}"#.into(),
            "missing field `change`",
        ),
        (
            "╷\n│ Error: Failed to read the given file\n".into(),
            "`Error:` from Terraform",
        ),
        (
            br#"{"resource_changes":[{"type":"b","change":{"actions":["create"]}}]}"#.into(),
            "no `address`",
        ),
        (b"hello".into(), "not JSON"),
        (
            utf16(&plan_text(SEEDS), u16::to_le_bytes),
            "byte-order mark",
        ),
        (
            b"{\"planned_values\":{\"a\":\"\xe9\"}}".into(),
            "not valid UTF-8",
        ),
        (
            change(&["replace"]),
            "actions that Terraform does not print",
        ),
        (change(&[]), "actions that Terraform does not print"),
        (
            plan([acting(
                crate::common::change("aws_emr_cluster.a", json!({}), json!(null)),
                &["update"],
            )])
            .to_string()
            .into(),
            "lacks its",
        ),
    ] {
        let output = Workspace::new().pipe("", input);
        assert_eq!(output.code, 2, "{cause}");
        assert_holds(
            output.stderr,
            &["error: stdin: ", cause, "terraform show -json"],
        );
    }
    assert_holds(
        Workspace::new()
            .pipe("", r#"{"format_version":"2.0","resource_changes":[]}"#)
            .stderr,
        &["`2.0`", "Upgrade"],
    );
    assert_holds(
        Workspace::new().run("missing.json").stderr,
        &["missing.json", "no such file"],
    );
}

#[test]
fn a_list_given_to_configurations_is_explained() {
    for name in ["validate.json", "plan-stream.json"] {
        let output = Workspace::new().pipe("", no_plan(&format!("configurations-list/{name}")));
        assert_eq!(output.code, 2);
        assert_holds(
            output.stderr,
            &[
                "main.tf:22",
                "a path, a URL or a JSON string",
                "configurations_json = jsonencode([",
                "Capitalise `Classification` and `Properties`",
            ],
        );
    }
}

#[test]
fn the_redacted_envelope_is_a_plan() {
    let envelope = json!({"plan_format_version": "1.1", "provider_schemas": {}, "resource_changes": plan_of(SEEDS)["resource_changes"]});
    assert_eq!(judge(&envelope).kinds("lowercase_keys"), ["spurious"]);
}

#[test]
fn drift_without_addresses_is_read() {
    let plan = json!({"resource_changes": [], "resource_drift": [{"type": "aws_vpc", "change": {"actions": ["update"]}}]});
    assert_eq!(judge(&plan).0["summary"]["passed"], true);
}

#[test]
fn a_folder_is_searched_for_plans() {
    let workspace = Workspace::new();
    for name in [
        "b/plan.json",
        "a/tfplan.JSON",
        ".terraform/p.json",
        "a/.terragrunt-cache/p.json",
        ".git/p.json",
        "a/plan.txt",
    ] {
        workspace.write(name, plan_text(SEEDS));
    }
    workspace
        .write("package.json", "{\"configuration\": 1}")
        .write("list.json", "[1]")
        .write("tsconfig.json", "{\n  \"a\": 1, // no\n}")
        .write("planets.json", "{}")
        .write("plan.tf.json", "{\"locals\": {\"resource_changes\": []}}")
        .write("plan.auto.tfvars.json", "");
    for format in ["json", "sarif", "gitlab"] {
        let report = workspace.run(&format!("--format {format} b")).stdout;
        workspace.write(&format!("plan-{format}.json"), report);
    }
    let output = workspace.pipe("--format json . -", plan_text(SEEDS));
    let judged = output.json();
    let plans: Vec<_> = judged
        .of("lowercase_keys")
        .iter()
        .map(|finding| text(&finding["plan"]).replace('\\', "/"))
        .collect();
    assert_eq!(
        (output.code, plans),
        (
            1,
            ["a/tfplan.JSON", "b/plan.json", "stdin"]
                .map(String::from)
                .to_vec()
        )
    );
    assert_eq!(output.stderr, "");
}

#[test]
fn in_a_folder_what_should_have_been_a_plan_is_an_error() {
    let event = r#"{"@level":"info","@module":"terraform.ui","type":"version"}"#;
    let api_error = r#"{"errors":[{"status":"404"}]}"#;
    for (name, content, cause) in [
        ("a.json", no_plan("state.json"), "It is state"),
        ("a.json", event.into(), "event stream"),
        ("a.json", format!("[{event}]").into(), "holds the events"),
        (
            "a.json",
            format!("{{\"plan\":{}}}", plan_text(SEEDS)).into(),
            "inside other JSON",
        ),
        ("plan.json", api_error.into(), "not a plan"),
        ("prod.tfplan.json", "[]".into(), "not a plan"),
        ("planOutput.json", "<html>".into(), "not JSON"),
    ] {
        let workspace = Workspace::new();
        workspace.write("units/a/plan.json", "{\"planned_values\":{}}");
        assert_eq!(workspace.run("units").code, 0);
        let output = workspace
            .write(&format!("units/b/{name}"), content)
            .run("units");
        assert_eq!(output.code, 2, "{cause}");
        assert_holds(output.stderr, &[name, cause]);
    }
}

#[test]
fn one_bad_plan_hides_no_other() {
    let plan = plan_text(SEEDS);
    let sorted = serde_json::to_string_pretty(&plan_of(SEEDS)).unwrap();
    for bad in [
        &plan.as_bytes()[..5],
        &plan.as_bytes()[..900],
        &sorted.as_bytes()[..200],
        &no_plan("errored.json"),
        b"",
    ] {
        let workspace = Workspace::new();
        let output = workspace
            .write("plans/a.json", bad)
            .write("plans/b.json", &plan)
            .run("--format json plans");
        assert_eq!((output.code, output.json().findings().len()), (2, 4));
        assert_eq!(output.json().0["summary"]["passed"], false);
        assert_holds(&output.json().0["errors"], &["a.json"]);
    }
}

#[test]
fn a_folder_without_plans_is_an_error() {
    let workspace = Workspace::new();
    let output = workspace
        .write("none/package.json", "{}")
        .write("plan.json", "{\"planned_values\":{}}")
        .run("plan.json none");
    assert_eq!(output.code, 2);
    assert_holds(output.stderr, &["none: There is no plan in this folder"]);
}

#[test]
fn a_stream_holds_several_plans_and_none_may_go_missing() {
    let (workspace, plan) = (Workspace::new(), plan_text(SEEDS));
    let output = workspace.pipe(
        "--format json",
        format!("{plan}INFO [b] done\n{}{plan}", plan.trim()),
    );
    assert_eq!(
        output
            .json()
            .of("lowercase_keys")
            .iter()
            .map(|finding| text(&finding["plan"]))
            .collect::<Vec<_>>(),
        ["stdin#1", "stdin#2", "stdin#3"]
    );
    for missing in [
        &plan[..3],
        &plan[..20_000],
        plan[20..].trim(),
        "{\"format_version\":\"1.0\"}",
        "\u{1b}[31m│\u{1b}[0m Error: No plan",
    ] {
        let output = workspace.pipe(
            "--format json --fail-on never",
            format!("{plan}{missing}\n{plan}"),
        );
        assert_eq!(output.code, 2);
        assert!(output.json().findings().len() >= 8);
    }
}

#[test]
fn deferred_changes_are_mentioned() {
    assert_holds(
        &judge(&json!({"resource_changes": [], "deferred_changes": [{}]})).0["warnings"],
        &["defers 1 change"],
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tfverdict"));
    let output = command
        .arg(recording(SEEDS).join("plan.json"))
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}

#[test]
fn a_large_file_reads_as_through_a_pipe() {
    let workspace = Workspace::new();
    let padding = format!("{{\"padding\":\"{}\",", "x".repeat(17 << 20));
    let text = plan_text(SEEDS).replacen('{', &padding, 1);
    let piped = workspace.pipe("--format json", text.clone()).json();
    let from_file = workspace
        .write("stdin", text)
        .run("--format json stdin")
        .json();
    assert!(!piped.findings().is_empty());
    assert_eq!(from_file.0, piped.0);
}

#[test]
fn a_plan_whose_changes_were_removed_is_refused() {
    let mut stripped = plan_of(SEEDS);
    stripped["resource_changes"].take();
    let output = Workspace::new().pipe("", stripped.to_string());
    assert_eq!(output.code, 2);
    assert_holds(output.stderr, &["has no `resource_changes`"]);

    stripped["planned_values"] = json!({"outputs": {"a": {"value": "managed"}}, "root_module": {}});
    assert_eq!(Workspace::new().pipe("", stripped.to_string()).code, 0);
}
