//! `--fail-on`, the config file and waivers, through the real binary.

use crate::common::*;

const CONFIG: &str = ".tfverdict.toml";

fn failing(workspace: &Workspace, arguments: &str) -> Vec<String> {
    let judged = workspace.run(&format!("--format json {arguments}")).json();
    assert_eq!(judged.0["errors"], serde_json::json!([]));
    let failing = judged
        .findings()
        .iter()
        .filter(|finding| finding["fails_gate"] == true);
    failing
        .map(|finding| {
            text(&finding["address"])
                .rsplit('.')
                .next()
                .unwrap()
                .to_owned()
        })
        .collect()
}

fn waive<'a>(workspace: &'a Workspace, fields: &str) -> &'a Workspace {
    workspace.write(
        CONFIG,
        format!(
            "[[allow]]\nreason = \"Known\"\n{}\n",
            fields.replace("; ", "\n")
        ),
    )
}

#[test]
fn fail_on_counts_a_verdict_only_where_something_is_destroyed() {
    let workspace = Workspace::with(SEEDS);
    for (list, due) in [
        ("never", vec![]),
        ("real", vec![]),
        ("teardown", vec!["lowercase_keys"]),
        (
            "untracked,dropped",
            vec!["fleet_two_volumes", "legacy_file_edited"],
        ),
    ] {
        assert_eq!(
            failing(&workspace, &format!("--fail-on {list} plan.json")),
            due
        );
    }
    assert_eq!(
        failing(
            &Workspace::with("seeds-aws5.28.0-tf1.5.7"),
            "--fail-on real plan.json"
        ),
        ["memory_and_env_order"]
    );
    for bad in ["spurios", "never,real", "real,"] {
        let output = workspace.run(&format!("--fail-on {bad} plan.json"));
        assert_eq!(output.code, 2);
        assert_holds(output.stderr, &["choose from invalid, spurious"]);
    }
}

#[test]
fn the_config_is_found_upwards_and_the_command_line_outranks_it() {
    let workspace = Workspace::new();
    workspace.copy(SEEDS, "a/b");
    workspace
        .write(CONFIG, "fail-on = [\"never\"]")
        .write("other.toml", "fail-on = \"untracked\"");
    let code = |arguments: &[&str]| {
        workspace
            .command()
            .current_dir(workspace.path("a/b"))
            .arg("plan.json")
            .args(arguments)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(
        [
            code(&[]),
            code(&["--fail-on", "dropped"]),
            code(&["--config", "../../other.toml"]),
            code(&["--config", "missing.toml"])
        ],
        [0, 1, 1, 2].map(Some)
    );
}

#[test]
fn each_field_narrows_a_waiver() {
    let workspace = Workspace::with(SEEDS);
    let (both, fleet, cluster) = (
        vec!["lowercase_keys", "fleet_two_volumes"],
        vec!["fleet_two_volumes"],
        vec!["lowercase_keys"],
    );
    for (fields, due) in [
        ("address = '*'", &vec![]),
        ("address = 'aws_emr_cluster.lowercase_keys'", &fleet),
        ("address = 'aws_emr_cluster.lowercase'", &both),
        ("address = '*_cluster.*_keys'", &fleet),
        ("address = '*'; kind = 'dropped'", &cluster),
        ("address = '*'; kind = 'teardown'", &fleet),
        (
            "address = '*'; rule = 'emr-fleet-volumes-dropped'",
            &cluster,
        ),
        ("address = '*'; rule = 'emr-config-key-case'", &both),
        (
            "address = '*'; rule = ['emr-config-key-case', 'emr-config-empty']",
            &fleet,
        ),
        ("address = '*'; plan = './plan.*'", &vec![]),
        ("address = '*'; plan = 'other.json'", &both),
        ("address = '*'; fingerprint = 'abc'", &both),
        ("address = '*'; until = 2999-01-01", &vec![]),
        ("address = '*'; until = '2001-01-01'", &both),
    ] {
        assert_eq!(
            &failing(waive(&workspace, fields), "plan.json"),
            due,
            "{fields}"
        );
    }
    assert_eq!(
        failing(
            workspace.write(CONFIG, ""),
            "--allow *.lowercase_keys plan.json"
        ),
        fleet
    );
}

#[test]
fn a_rule_waives_only_while_it_accounts_for_every_cause() {
    let emr = failing(
        waive(
            &Workspace::with(EMR),
            "address = '*'; rule = 'emr-config-masked'",
        ),
        "plan.json",
    );
    assert!(
        !emr.contains(&"cfg_masked_password".into())
            && emr.contains(&"cfg_masked_and_changed".into())
    );
    let shapes = failing(
        waive(
            &Workspace::with(SHAPES),
            "address = '*'; rule = 'emr-config-key-case'",
        ),
        "plan.json",
    );
    for (name, fails) in [
        ("noisy_host", false),
        ("follows_noise", false),
        ("follows_noise_and_changed", true),
        ("triggered", true),
        ("removed", true),
        ("unknown_value", true),
    ] {
        assert_eq!(shapes.contains(&name.into()), fails, "{name}");
    }
}

#[test]
fn waived_and_expired_findings_say_so() {
    let workspace = Workspace::with(SEEDS);
    assert_holds(
        waive(&workspace, "address = '*'").run("plan.json").stdout,
        &["waived: `Known`", "(2 waived). Passed."],
    );
    let output = waive(&workspace, "address = '*'; until = 2001-01-31").run("plan.json");
    assert_holds(
        output.stdout,
        &["expired: Its waiver ran out on 2001-01-31"],
    );
    assert_holds(output.stderr, &["expired on 2001-01-31"]);
}

#[test]
fn a_gate_fails_is_waived_passes_and_fails_on_another_change() {
    let workspace = Workspace::with(SHAPES);
    let failed = workspace.run("plan.json");
    let printed = workspace.run("allow --reason Adopted plan.json");
    assert_eq!((failed.code, printed.code), (1, 0));
    assert_holds(
        failed.stdout.replace("TODO: say why", "Adopted"),
        &[printed.stdout.split("\n\n").next().unwrap()],
    );
    workspace.write(CONFIG, printed.stdout);
    assert_eq!(workspace.run("--verbose plan.json").code, 0);
    assert_eq!(
        workspace
            .pipe(
                "--source modules",
                serde_json::to_string_pretty(&plan_of(SHAPES)).unwrap()
            )
            .code,
        0
    );
    assert_eq!(workspace.run("allow --reason Again plan.json").stdout, "");
    workspace.edit("plan.json", "\\\"8g\\\"", "\\\"9g\\\"");
    assert_eq!(
        failing(&workspace, "plan.json"),
        ["before_edit", "changed_host", "follows_change", "this"]
    );
}

#[test]
fn waivers_for_several_plans_name_theirs() {
    let workspace = Workspace::new();
    workspace
        .write("plans/a.json", plan_text(SEEDS))
        .write("plans/b.json", plan_text(SEEDS));
    workspace.write(CONFIG, workspace.run("allow --reason Adopted plans").stdout);
    assert_eq!(workspace.run("plans").code, 0);
    assert_eq!(
        workspace
            .write("plans/c.json", plan_text(SEEDS))
            .run("plans")
            .code,
        1
    );
}

#[test]
fn a_bad_config_names_its_line_and_the_choices() {
    let workspace = Workspace::with(SEEDS);
    for (fields, due) in [
        ("address = '*'; knid = 'real'", ["line 4", "`fingerprint`"]),
        (
            "address = '*'; kind = 'rael'",
            ["line 4", "spurious, dropped"],
        ),
        (
            "address = '*'; rule = 'emr-config-maskd'",
            ["line 4", "nearest is `emr-config-masked`"],
        ),
        (
            "address = '*'; until = 'soon'",
            ["line 4", "must be a date"],
        ),
        ("address = ' '", ["line 3", "must not be empty"]),
        (
            "address = '*'; [[allow]]; address = 'a'",
            ["line 4", "`reason`"],
        ),
        (
            "address = '*'; [[allow]]; address = 'a'; reason = 'TODO: say why'",
            ["line 6", "still `TODO`"],
        ),
        ("address = ", ["line 3", CONFIG]),
    ] {
        let output = waive(&workspace, fields).run("--format markdown plan.json");
        assert_eq!(output.code, 2);
        assert_holds(output.stderr, &due);
        assert_holds(output.stdout, &["could not judge"]);
    }
    for (config, due) in [
        ("fail_on = []", "`fail-on`"),
        ("fail-on = []", "choose from"),
        ("version = 2", "upgrade"),
    ] {
        assert_holds(
            workspace.write(CONFIG, config).run("plan.json").stderr,
            &["line 1", due],
        );
    }
}

#[test]
fn the_config_hides_and_shows_names_but_never_a_marked_value() {
    let workspace = Workspace::with(BATCH);
    let output = workspace
        .write(CONFIG, "hide = ['bra*']\nshow = ['DB_PASSWORD', 'HANDLE']")
        .run("plan.json")
        .stdout;
    assert_holds(
        &output,
        &[
            "environment[BRAVO].value  (sensitive value), changed",
            "CANARY-env-2",
        ],
    );
    assert_lacks(&output, "CANARY-token");
}

#[test]
fn a_pass_says_what_it_could_not_check_without_source() {
    let workspace = Workspace::with(ECS);
    let plan = read(workspace.path("plan.json"));
    std::fs::create_dir(workspace.path("elsewhere")).unwrap();
    for format in ["text", "markdown"] {
        let report = |source| {
            workspace
                .pipe(
                    &format!("--fail-on never --format {format} --source {source}"),
                    plan.clone(),
                )
                .stdout
        };
        assert_holds(
            report("elsewhere"),
            &["Not checked for dropped settings", "`--source`"],
        );
        assert_lacks(report("."), "Not checked");
    }
    let unchecked = |judged: Judged| judged.0["summary"]["unchecked"].as_u64().unwrap();
    assert!(unchecked(judge(&plan_of(ECS))) > 0);
    assert_eq!(unchecked(judge_recording(ECS)), 0);
}
