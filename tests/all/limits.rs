//! What is past a limit, or broken on disk, gets a message: never a hang, a panic or a pass.

use crate::common::*;
use serde_json::json;

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn a_plan_past_one_gibibyte_is_refused_unread() {
    let workspace = Workspace::new();
    std::fs::File::create(workspace.path("plan.json"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    let output = workspace.run("plan.json");
    assert_eq!(output.code, 2);
    assert_holds(output.stderr, &["larger than 1 GiB"]);
}

#[test]
fn deep_nesting_is_refused_where_it_is_read() {
    let with = |address, value: &str| {
        plan([change(address, json!({"a": 1}), json!({"a": "HERE"}))])
            .to_string()
            .replace("\"HERE\"", value)
    };
    let modules = format!(
        "{{\"resource_changes\":[],\"configuration\":{{\"root_module\":{}{{}}{}}}}}",
        "{\"module_calls\":{\"a\":{\"module\":".repeat(50),
        "}}}".repeat(50)
    );
    for plan in [
        with("aws_emr_cluster.it", &nested(100_000)),
        with("aws_emr_cluster.it", &format!("\"{}\"", nested(100_000))),
        modules,
    ] {
        let output = Workspace::new().pipe("", plan);
        assert_eq!(output.code, 2);
        assert_holds(output.stderr, &["more than 128 deep"]);
    }
    assert_eq!(
        Workspace::new()
            .pipe(
                "",
                with(
                    "aws_emr_cluster.it",
                    &format!("{}\"{}\"{}", "[".repeat(120), nested(120), "]".repeat(120))
                )
            )
            .code,
        1
    );
    assert_eq!(
        Workspace::new()
            .pipe("", with("aws_vpc.it", &nested(100_000)))
            .code,
        2
    );
}

#[test]
fn a_module_that_includes_itself_is_named() {
    let workspace = Workspace::with(SHAPES);
    let output = workspace
        .edit("main.tf", "./modules/fleet", "./")
        .run("plan.json");
    assert_eq!(output.code, 1);
    assert_holds(output.stderr, &["`module.storage` includes itself"]);
}

#[cfg(unix)]
#[test]
fn broken_links_in_a_folder_are_errors() {
    for (target, link, cause) in [
        ("..", "plans/loop", "loops"),
        ("nowhere", "plans/a.json", "cannot be searched"),
        ("/dev/null", "plans/a.json", "not a regular file"),
    ] {
        let workspace = Workspace::new();
        workspace.write("plans/plan.json", "{\"planned_values\":{}}");
        std::os::unix::fs::symlink(target, workspace.path(link)).unwrap();
        let output = workspace.run("plans");
        assert_eq!(output.code, 2);
        assert_holds(output.stderr, &[cause]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_fails_the_run_and_every_report_says_so() {
    let workspace = Workspace::new();
    let output = workspace.pipe(
        "--output markdown=comment.md --output json=/dev/full",
        "{\"planned_values\":{}}",
    );
    assert_eq!(output.code, 2);
    assert_holds(output.stderr, &["/dev/full: The report cannot be written"]);
    assert_lacks(output.stdout, "Passed");
    assert_lacks(read(workspace.path("comment.md")), "passed");
}
