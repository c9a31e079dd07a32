//! How files are written.

use super::*;
use std::fs;

#[test]
fn a_read_only_file_stops_all_the_edits_of_its_finding() {
    let entry = |name| json!({"classification": name, "Properties": {}});
    let returned = |name| json!({"Classification": name, "Properties": {}});
    let workspace = resource(
        IT,
        DOCUMENT,
        json!({"$json": [returned("a"), returned("b")]}),
        json!({"$json": [entry("a"), entry("b")]}),
    );
    workspace
        .write("locals.tf", locals(r#"jsonencode([{ classification = "a", Properties = {} }, jsondecode(file("b.json"))])"#))
        .write("b.json", entry("b").to_string());
    let mut permissions = fs::metadata(workspace.path("b.json"))
        .unwrap()
        .permissions();
    permissions.set_readonly(true);
    fs::set_permissions(workspace.path("b.json"), permissions).unwrap();
    let before = snapshot(&workspace);
    let output = workspace.run("--fix plan.json");
    assert_eq!(output.code, 2);
    assert_holds(
        output.stderr,
        &["error: b.json: `--fix` cannot write it: it is read-only."],
    );
    assert!(snapshot(&workspace) == before);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let workspace = cluster();
    fs::rename(workspace.path("locals.tf"), workspace.path("real")).unwrap();
    fs::set_permissions(workspace.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", workspace.path("locals.tf")).unwrap();
    workspace.run("--fix plan.json");
    assert_holds(read(workspace.path("real")), &[CAPITAL]);
    assert!(workspace.path("locals.tf").is_symlink());
    assert_eq!(
        fs::metadata(workspace.path("real"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[cfg(unix)]
#[test]
fn a_file_that_cannot_be_written_to_its_end_is_left_whole() {
    let workspace = cluster();
    let before = snapshot(&workspace);
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 0; exec \"$0\" --fix plan.json",
            env!("CARGO_BIN_EXE_tfverdict"),
        ])
        .current_dir(workspace.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_holds(
        String::from_utf8_lossy(&output.stderr),
        &["locals.tf: `--fix` cannot write it"],
    );
    assert!(snapshot(&workspace) == before);
}

#[test]
fn nothing_is_written_without_the_option() {
    let workspace = cluster();
    let before = snapshot(&workspace);
    assert_holds(
        workspace.run("plan.json").stdout,
        &["`--fix` would end 1 finding."],
    );
    assert!(snapshot(&workspace) == before);
}

#[test]
fn without_source_it_says_where_to_point() {
    let workspace = cluster();
    workspace.write("plans/plan.json", read(workspace.path("plan.json")));
    let output = workspace.run("--fix plans/plan.json");
    assert_holds(
        output.stderr + &output.stdout,
        &["with `--source`", "`--fix` changed no file."],
    );
    workspace.run("--fix --source . plans/plan.json");
    assert_holds(read(workspace.path("locals.tf")), &[CAPITAL]);
}
