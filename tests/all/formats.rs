//! Each format, through the real binary.

use crate::common::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

const HOSTILE: &str = "``` ` | \\| </details> <img src=x> [a](b) @everyone #1 \u{1b}[2J\u{9b}\u{202e}\n::error::x ##[error] ##vso[a] %0A\r\n/merge";

/// Hostile text as a value, a key, a member's name, an instance key and a forcing path.
fn hostile() -> Workspace {
    let address = |type_name| format!("{type_name}.it[\"{HOSTILE}\"]");
    let entries = |name, key: &str| json!({"configurations_json": {"$json": [{key: name, "Properties": {HOSTILE: HOSTILE}, HOSTILE: 1}]}});
    let changes = [
        change(
            &address(CLUSTER),
            entries("a", "Classification"),
            entries(HOSTILE, "classification"),
        ),
        change(
            &address(JOB),
            json!({HOSTILE: "a", "::error::": 1}),
            json!({HOSTILE: HOSTILE, "::error::": 2}),
        ),
        change(
            &address("aws_emr_instance_group"),
            json!({"name": HOSTILE}),
            Value::Null,
        ),
        change(
            "aws_emr_instance_group.twin",
            Value::Null,
            json!({"name": HOSTILE}),
        ),
        change(
            "aws_emr_cluster.legacy",
            Value::Null,
            json!({"configurations": format!("{HOSTILE}.json")}),
        ),
        change(
            &address("terraform_data"),
            json!({HOSTILE: 1}),
            json!({HOSTILE: 2}),
        ),
    ];
    let workspace = Workspace::with(SHAPES);
    workspace.write("hostile.json", plan(changes).to_string());
    workspace
}

#[test]
fn the_first_four_reports_read_as_they_should() {
    for (name, suite) in [
        ("old_provider", "seeds-aws5.28.0-tf1.5.7"),
        ("current_provider", SEEDS),
    ] {
        insta::assert_snapshot!(
            format!("{name}_text"),
            Workspace::with(suite).run("plan.json").stdout
        );
    }
    for format in ["markdown", "json", "sarif", "github", "gitlab"] {
        let output = Workspace::with(SEEDS)
            .run(&format!("--format {format} plan.json"))
            .stdout;
        insta::assert_snapshot!(format, output.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    }
}

#[test]
fn chains_renames_and_riders_read_as_they_should() {
    for (name, suite) in [("modules", MODULES), ("shapes", SHAPES), ("edges", EDGES)] {
        insta::assert_snapshot!(
            name,
            Workspace::with(suite)
                .run("--fail-on never plan.json")
                .stdout
                .replace("modules\\", "modules/")
        );
    }
}

#[test]
fn verbose_shows_each_hidden_difference_with_its_rule() {
    let workspace = Workspace::with("seeds-aws5.28.0-tf1.5.7");
    assert_lacks(
        workspace.run("plan.json").stdout,
        "container-environment-order",
    );
    assert_holds(
        workspace.run("--verbose plan.json").stdout,
        &[
            "container-environment-order",
            "mountPoints  [] → (none)",
            "computed",
        ],
    );
}

#[test]
fn colour_is_chosen_and_no_color_is_honoured() {
    let workspace = Workspace::with(SEEDS);
    let is_coloured = |choice: &str, variables: &[&str]| {
        let output = workspace
            .command()
            .args(["--color", choice, "plan.json"])
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap();
        output.stdout.contains(&0x1b)
    };
    assert!(is_coloured("always", &[]) && is_coloured("auto", &["CLICOLOR_FORCE"]));
    assert!(
        !is_coloured("auto", &[])
            && !is_coloured("never", &["CLICOLOR_FORCE"])
            && !is_coloured("auto", &["CLICOLOR_FORCE", "NO_COLOR"])
    );
}

#[test]
fn no_format_can_drive_a_terminal_or_a_runner() {
    let workspace = hostile();
    for arguments in [
        "--verbose",
        "--format markdown",
        "--format json",
        "--format sarif",
        "--format gitlab",
        "--format github",
        "allow --reason a",
    ] {
        let output = workspace
            .run(&format!("{arguments} hostile.json plan.json"))
            .stdout;
        assert!(
            !output.contains(|c: char| c != '\n' && (c.is_control() || c == '\u{202e}')),
            "{arguments}"
        );
        assert!(
            !output.contains("##[") && !output.contains("##vso["),
            "{arguments}"
        );
        for line in output.lines().map(str::trim_start) {
            let is_ours = ["error", "warning", "notice"]
                .iter()
                .any(|level| line.starts_with(&format!("::{level} file=")));
            assert!(
                if arguments.contains("github") {
                    is_ours
                } else {
                    !line.starts_with("::") && !line.starts_with('/')
                },
                "{line}"
            );
        }
    }
    workspace.write(
        ".tfverdict.toml",
        workspace.run("allow --reason a hostile.json").stdout,
    );
    assert_eq!(workspace.run("hostile.json").code, 0);
}

#[test]
fn nothing_breaks_out_of_its_fence_or_cell() {
    let output = hostile()
        .run("--format markdown hostile.json plan.json")
        .stdout;
    let (mut prose, mut html, mut in_code, mut cells, mut rows) =
        (String::new(), String::new(), false, 0, 0);
    let mut last_code = String::new();
    for event in Parser::new_ext(&output, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => in_code = !in_code,
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("a link in {output}"),
            Event::Start(Tag::TableRow) => rows += 1,
            Event::End(TagEnd::TableRow) => cells += usize::from(last_code.ends_with(".json")),
            Event::Code(code) => last_code = code.to_string(),
            Event::Text(text) if !in_code => prose += &text,
            Event::Html(text) | Event::InlineHtml(text) => html += &text,
            _ => {}
        }
    }
    assert!(rows > 10 && cells == rows, "each row keeps its last cell");
    for danger in ["everyone", "#1", "<img", "merge"] {
        assert_lacks(&prose, danger);
    }
    assert!(
        !html.contains("<img")
            && !html.contains('@')
            && html.matches("<details>").count() == html.matches("</details>").count()
    );
}

#[test]
fn a_comment_leads_with_its_marker_and_outcome() {
    let workspace = Workspace::new();
    let clean = workspace
        .pipe(
            "--format markdown --comment-id prod/eu",
            "{\"planned_values\":{}}",
        )
        .stdout;
    assert_eq!(
        clean,
        "<!-- tfverdict:prod/eu -->\n✅ **tfverdict passed.** No findings in 1 plan.\n"
    );
    assert!(workspace.run("--format markdown").stdout.starts_with(
        "<!-- tfverdict -->\n⚠️ **tfverdict could not judge everything.**\n\n- `stdin`: It is empty"
    ));
    assert_eq!(
        workspace
            .pipe("--comment-id a-->b", "{\"planned_values\":{}}")
            .code,
        2
    );
}

#[test]
fn a_comment_drops_detail_before_findings() {
    let workspace = Workspace::with(EMR);
    let whole = workspace
        .run("--format markdown --max-bytes 1000000 plan.json")
        .stdout;
    let (rows, details) = (
        whole.matches("\n| ").count(),
        whole.matches("<details>").count(),
    );
    for (most, has_all_rows, has_details) in [
        (65_000, true, true),
        (20_000, true, true),
        (3000, false, false),
        (300, false, false),
    ] {
        let comment = workspace
            .run(&format!(
                "--format markdown --comment-id {} --max-bytes {most} plan.json",
                "x".repeat(100)
            ))
            .stdout;
        assert!(comment.len() <= most, "{} bytes", comment.len());
        assert_eq!(
            (
                comment.matches("\n| ").count() == rows,
                comment.contains("<details>")
            ),
            (has_all_rows, has_details),
            "{most}"
        );
        assert_eq!(comment.matches("\n```").count() % 2, 0);
        assert_eq!(
            comment.contains("Left out for size"),
            comment.matches("<details>").count() < details
        );
        assert_holds(comment, &["tfverdict failed"]);
    }
}

#[test]
fn ci_formats_give_paths_from_the_repositorys_root() {
    let workspace = Workspace::new();
    workspace.copy(SEEDS, "stacks/a b,c");
    workspace
        .write(".git/HEAD", "")
        .write("stacks/bare/plan.json", plan_text(SEEDS));
    let outputs = [
        "--output=sarif=out.sarif",
        "--output=gitlab=out.gitlab",
        "--format=github",
        ".",
    ];
    let github = workspace
        .command()
        .current_dir(workspace.path("stacks"))
        .args(outputs)
        .output()
        .unwrap()
        .stdout;
    assert_holds(
        String::from_utf8(github).unwrap(),
        &[
            "::error file=stacks/a b%2Cc/main.tf,line=36,",
            "::error file=stacks/bare/plan.json,line=1,",
        ],
    );
    assert_holds(
        read(workspace.path("stacks/out.sarif")),
        &["\"uri\":\"stacks/a%20b%2Cc/main.tf\""],
    );
    let issues: Vec<Value> =
        serde_json::from_str(&read(workspace.path("stacks/out.gitlab"))).unwrap();
    assert_eq!(
        issues[0]["location"],
        json!({"path": "stacks/a b,c/main.tf", "lines": {"begin": 36}})
    );
    assert_eq!(
        issues
            .iter()
            .map(|issue| text(&issue["fingerprint"]))
            .collect::<std::collections::HashSet<_>>()
            .len(),
        8
    );
}

#[test]
fn sarif_has_what_code_scanning_requires() {
    let log = Workspace::with(SHAPES)
        .run("--format sarif plan.json missing.json")
        .json()
        .0;
    let run = &log["runs"][0];
    assert_eq!(
        (
            &log["version"],
            &run["invocations"][0]["executionSuccessful"]
        ),
        (&json!("2.1.0"), &json!(false))
    );
    for result in list(&run["results"]) {
        let rule = list(&run["tool"]["driver"]["rules"])
            .iter()
            .find(|rule| rule["id"] == result["ruleId"])
            .unwrap();
        assert!(
            ["shortDescription", "fullDescription", "help"]
                .iter()
                .all(|field| (1..=1024).contains(&text(&rule[field]["text"]).len()))
        );
        assert!(
            result["locations"][0]["physicalLocation"]["region"]["startLine"].as_u64() > Some(0)
                && !text(&result["message"]["text"]).is_empty()
        );
    }
}

#[test]
fn one_run_feeds_several_outputs() {
    let workspace = Workspace::with(SEEDS);
    let output = workspace
        .run("--color always plan.json --output markdown=comment.md --output text=log.txt");
    assert_eq!(output.code, 1);
    assert_eq!(
        read(workspace.path("comment.md")),
        workspace.run("--format markdown plan.json").stdout
    );
    assert_eq!(
        read(workspace.path("log.txt")),
        workspace.run("plan.json").stdout
    );
    assert_eq!(
        (
            workspace.run("plan.json --output json=plan.json").code,
            read(workspace.path("plan.json"))
        ),
        (2, plan_text(SEEDS))
    );
}

#[test]
fn rules_are_listed_and_explained() {
    let workspace = Workspace::new();
    assert_eq!(
        workspace
            .run("rules")
            .stdout
            .lines()
            .filter(|line| line.starts_with("  "))
            .count(),
        tfverdict::Rule::all().len()
    );
    assert_holds(
        workspace.run("explain emr-config-key-case").stdout,
        &[
            "Example",
            "Reason",
            "Near miss",
            "Fix",
            "terraform-provider-aws/issues/7101",
        ],
    );
    let unknown = workspace.run("explain key-case");
    assert_eq!(unknown.code, 2);
    assert_holds(unknown.stderr, &["emr-config-key-case"]);
    assert_holds(
        workspace.run("--help").stdout,
        &["Examples:", "terraform show -json tfplan | tfverdict"],
    );
}

#[test]
fn one_cause_is_told_once_to_people_and_for_each_resource_to_scripts() {
    let cluster = |at: usize, release: &str| {
        change(
            &format!("aws_emr_cluster.c[{at}]"),
            json!({"release_label": "1"}),
            json!({"release_label": release}),
        )
    };
    let plan = plan((0..30).map(|at| cluster(at, if at == 29 { "3" } else { "2" }))).to_string();
    let report = |arguments| Workspace::new().pipe(arguments, plan.as_str()).stdout;
    for arguments in ["", "--verbose", "--format markdown"] {
        assert_eq!(
            report(arguments)
                .matches("This destroys the cluster")
                .count(),
            2,
            "{arguments}"
        );
    }
    assert_holds(
        report(""),
        &[
            "c[9] (teardown)\n          and 19 more, which --verbose lists",
            "c[29]",
        ],
    );
    assert_holds(report("--verbose"), &["c[28] (teardown)"]);
    assert_eq!(
        report("--format json")
            .matches("This destroys the cluster")
            .count(),
        30
    );
}

#[test]
fn a_headline_names_the_attribute_that_its_reason_is_about() {
    let cluster = |key: &str, label| serde_json::json!({"configurations_json": {"$json": [{key: "a"}]}, "os_release_label": label});
    let before = cluster("Classification", Some("2.0.20250610.0"));
    let plan = plan([change(
        "aws_emr_cluster.it",
        before,
        cluster("classification", None),
    )]);
    let comment = render(
        &plan.to_string(),
        no_source(),
        tfverdict::Format::Markdown,
        false,
    );
    assert_holds(comment, &["`os_release_label`: EMR picked this label"]);
}

#[test]
fn two_long_values_are_shown_from_where_they_part() {
    let long = |last: &str| json!({"name": "a", "applications": {"a": "x".repeat(200), "b": last}});
    let change = change(&format!("{CLUSTER}.it"), long("old"), long("new"));
    let report = render(
        &plan([change]).to_string(),
        no_source(),
        tfverdict::Format::Text,
        false,
    );
    assert_holds(report, &[r#"b = "old" } → …"#, r#"b = "new" }"#]);
}
