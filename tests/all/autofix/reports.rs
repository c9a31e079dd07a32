//! What the formats show of an edit.

use super::*;

const SECRET: &str = "CANARY-hunter2";

#[test]
fn the_report_names_the_files_and_the_gate_keeps_its_exit_code() {
    let workspace = cluster();
    let output = workspace.pipe("--fix", read(workspace.path("plan.json")));
    assert_eq!(output.code, 1);
    assert_holds(
        output.stdout,
        &[
            "# locals.tf:2\n",
            &format!("+ it = jsonencode({CAPITAL})"),
            "`--fix` changed `locals.tf`",
            "Plan again",
        ],
    );
    assert_eq!(cluster().run("--fix --fail-on never plan.json").code, 0);
}

#[test]
fn the_edits_in_json_and_in_sarif_are_those_that_fix_makes() {
    let workspace = Workspace::with(WRITTEN);
    workspace
        .edit("main.tf", "terraform {", "\u{feff}terraform {")
        .edit(
            "locals.tf",
            "{ classification = \"core-site\"",
            "/* 🙂 */ { classification = \"core-site\"",
        );
    let before = snapshot(&workspace);
    let json = workspace.run("--format json plan.json").json();
    let sarif = workspace.run("--format sarif plan.json").json().0;
    workspace.run("--fix=all plan.json");
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    for (name, bytes) in before {
        let old = String::from_utf8(bytes).unwrap();
        let edits = json
            .findings()
            .iter()
            .flat_map(|it| list(&it["autofix"]["edits"]));
        let in_json = edits.filter(|it| it["file"] == *name).map(|it| {
            let start = number(&it["offset"]);
            (
                start,
                start + number(&it["length"]),
                text(&it["replacement"]),
            )
        });
        let offset = |line: &Value, column: &Value| {
            let content = old.trim_start_matches('\u{feff}');
            let lines: usize = content
                .split_inclusive('\n')
                .take(number(line) - 1)
                .map(str::len)
                .sum();
            let lead: Vec<_> = content[lines..]
                .encode_utf16()
                .take(number(column) - 1)
                .collect();
            old.len() - content.len() + lines + String::from_utf16(&lead).unwrap().len()
        };
        let changes = list(&sarif["runs"][0]["results"])
            .iter()
            .flat_map(|it| list(&it["fixes"][0]["artifactChanges"]));
        let replacements = changes
            .filter(|it| it["artifactLocation"]["uri"] == *name)
            .flat_map(|it| list(&it["replacements"]));
        let in_sarif = replacements.map(|it| {
            let at = &it["deletedRegion"];
            (
                offset(&at["startLine"], &at["startColumn"]),
                offset(&at["endLine"], &at["endColumn"]),
                text(&it["insertedContent"]["text"]),
            )
        });
        for mut edits in [in_json.collect::<Vec<_>>(), in_sarif.collect()] {
            edits.sort_unstable();
            edits.dedup();
            let mut new = old.clone();
            edits
                .iter()
                .rev()
                .for_each(|(start, end, text)| new.replace_range(start..end, text));
            assert_eq!(new, read(workspace.path(&name)), "{name}");
        }
    }
}

/// Every format says where the edit is and not what, and `--fix` still makes it.
#[track_caller]
fn assert_edited_unseen(workspace: &Workspace) {
    for format in ["text", "markdown", "json", "sarif", "github", "gitlab"] {
        let output = workspace.run(&format!("--verbose --format {format} plan.json"));
        assert_lacks(output.stdout + &output.stderr, "hunter2");
    }
    let output = workspace.run("--fix plan.json").stdout;
    assert_holds(&output, &["# locals.tf:2 (not shown)"]);
    assert_lacks(output, "hunter2");
    assert_holds(
        read(workspace.path("locals.tf")),
        &["Classification", "hunter2"],
    );
}

#[test]
fn a_line_with_a_secret_is_edited_and_not_shown() {
    let with_property = |name: &str, written: &str| {
        let entry = |key: &str| json!({"$json": [{key: "spark", "Properties": {name: SECRET}}]});
        let workspace = resource(
            IT,
            DOCUMENT,
            entry("Classification"),
            entry("classification"),
        );
        workspace.write("locals.tf", locals(&format!(r#"jsonencode([{{ classification = "spark", Properties = {{ {name} = {written} }} }}])"#)));
        workspace
    };
    assert_edited_unseen(&with_property("password", r#""\u0043ANARY-hunter2""#));
    assert_edited_unseen(&with_property("a", r#"sensitive("CANARY-hunter2")"#));

    let marked = with_property("a", r#""CANARY-hunter2""#);
    assert_edited_unseen(marked.edit(
        "plan.json",
        r#""after_unknown""#,
        r#""after_sensitive":{"configurations_json":true},"after_unknown""#,
    ));

    for beside in [
        "# The password is hunter2",
        r#"/* { name = "DB_TOKEN", value = "hunter2" } */"#,
    ] {
        assert_edited_unseen(cluster().edit("locals.tf", "}])", &format!("}}]) {beside}")));
    }
}

#[test]
fn a_secret_that_aws_has_is_not_written_into_the_source() {
    let [applied, planned] = [" ", ""].map(|space| format!(r#"{{"password":{space}"{SECRET}"}}"#));
    let workspace = resource(
        "aws_emr_security_configuration.it",
        "configuration",
        applied.into(),
        planned.clone().into(),
    );
    workspace
        .write("locals.tf", locals(r#"file("a.json")"#))
        .write("a.json", planned);
    assert_leaves(&workspace, "plan.json", "would copy a secret");
}
