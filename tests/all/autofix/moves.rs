//! `moved` blocks.

use super::*;

const TEAM: &str = "ads";
const NEW: &str = "aws_emr_cluster.new";

/// The cluster `IT` comes back at another address, for this team.
fn renamed(to: &str, team: &str) -> Workspace {
    let values =
        |team| json!({"name": "etl", "release_label": "emr-6.5.0", "tags": {"team": team}});
    let mut plan = plan([
        change(IT, values(TEAM), Value::Null),
        change(to, Value::Null, values(team)),
    ]);
    plan["configuration"] = json!({"root_module": {"resources": [configured(NEW, "name")]}});
    let workspace = Workspace::new();
    workspace
        .write("main.tf", block(NEW, "name"))
        .write("locals.tf", locals("\"etl\""))
        .write("plan.json", plan.to_string());
    workspace
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n")
}

#[test]
fn the_block_follows_the_new_declaration_or_joins_the_others() {
    let (declared, next) = (block(NEW, "name"), "\n# More.\n");
    assert_mends(
        &renamed(NEW, TEAM),
        "main.tf",
        &format!("{declared}{next}").replace('\n', "\r\n"),
        &format!("{declared}\n{}{next}", moved(IT, NEW)).replace('\n', "\r\n"),
    );
    let earlier = moved("a_b.c", "a_b.d");
    assert_mends(
        &renamed(NEW, TEAM),
        "moved.tf",
        &earlier,
        &format!("{earlier}\n{}", moved(IT, NEW)),
    );
}

#[test]
fn a_twin_that_also_changes_is_moved_only_by_choice() {
    let (workspace, declared) = (renamed(NEW, "fraud"), block(NEW, "name"));
    assert_mends(&workspace, "main.tf", &declared, &declared);
    workspace.run("--fix=all plan.json");
    assert_eq!(
        read(workspace.path("main.tf")),
        format!("{declared}\n{}", moved(IT, NEW))
    );
}

#[test]
fn no_block_is_written_that_terraform_would_refuse() {
    for (more, why) in [
        (
            moved("aws_emr_cluster.older", NEW),
            "already has one of the two addresses",
        ),
        (
            moved(IT, "aws_emr_cluster.other"),
            "already has one of the two addresses",
        ),
        (block(IT, "name"), "no longer what was planned"),
    ] {
        assert_leaves(renamed(NEW, TEAM).write("more.tf", more), "plan.json", why);
    }
}

#[test]
fn an_address_from_a_plan_stays_an_address() {
    for key in ["[\"${file(\\\"a\\\")}\"]", "[\"a\"\n}\nlocals {\n]"] {
        assert_leaves(
            &renamed(&format!("{NEW}{key}"), TEAM),
            "plan.json",
            "no exact edit",
        );
    }
}

#[test]
fn a_renamed_module_gets_one_block_that_ends_all_its_findings() {
    let workspace = Workspace::with(MODULES);
    let report = workspace.run("--fix --format json plan.json").json();
    assert_eq!(
        read(workspace.path("main.tf"))
            .matches("from = module.old_name\n")
            .count(),
        1
    );
    let renamed: Vec<_> = report
        .findings()
        .iter()
        .filter(|it| text(&it["address"]).starts_with("module.old_name."))
        .collect();
    assert!(
        renamed.len() > 1
            && renamed
                .iter()
                .all(|it| it["autofix"]["ends_finding"] == true)
    );
}
