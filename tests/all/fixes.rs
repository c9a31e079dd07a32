//! Ties each suggested fix to the recording in which it was planned against the applied original.

use crate::common::*;
use serde_json::json;

const FIXED: &str = "fixes-aws6.46.0-tf1.15.5";

fn squeezed(text: &str) -> String {
    // Spaces inside a string count.
    text.split('"')
        .enumerate()
        .map(|(at, part)| {
            if at % 2 == 0 {
                part.split_whitespace().collect()
            } else {
                part.to_owned()
            }
        })
        .collect::<Vec<String>>()
        .join("\"")
}

/// A resource's block in the fixed configuration.
fn block(name: &str) -> String {
    let source = read(recording(FIXED).join("main.tf"));
    squeezed(
        source
            .split_once(&format!("\"{name}\" {{"))
            .unwrap()
            .1
            .split("\n}\n")
            .next()
            .unwrap(),
    )
}

fn action(name: &str) -> String {
    let plan = plan_of(FIXED);
    list(&plan["resource_changes"])
        .iter()
        .find(|change| change["name"] == name)
        .unwrap()["change"]["actions"]
        .to_string()
}

/// The lines that a fix adds are in the fixed block, and the ones that it removes are not.
#[track_caller]
fn assert_applied(fix: &str, block: &str) {
    let lines = |sign| {
        fix.lines()
            .filter_map(move |line| line.strip_prefix(sign))
            .map(|line| squeezed(line.trim_end_matches('…')))
    };
    assert!(
        lines("+ ").chain(lines("- ")).count() > 0,
        "no diff in {fix}"
    );
    lines("+ ").for_each(|line| assert_holds(block, &[&line]));
    lines("- ").for_each(|line| assert_lacks(block, &line));
}

#[test]
fn each_suggested_edit_leaves_an_empty_plan() {
    let fixed = judge_recording(FIXED);
    for (suite, names) in [
        (SEEDS, "lowercase_keys"),
        (
            EMR,
            "cfg_null_nested cfg_no_properties log_uri_slash extra_groups_spaced group_split_count os_label_unset apps_case group_bid_spelling security_whitespace",
        ),
        (BATCH, "privileged_false compute_strategy_default"),
        (ECS, "task_log_router_user task_cpu_in_vcpu"),
        (EDGES, "task_capabilities"),
    ] {
        let judged = judge_recording(suite);
        for name in names.split(' ') {
            assert_applied(text(&judged.verdict(name)["fix"]), &block(name));
            assert_eq!(
                (action(name).as_str(), fixed.kinds(name)),
                ("[\"no-op\"]", vec![]),
                "{name}"
            );
        }
    }
}

#[test]
fn each_suggested_sentence_leaves_an_empty_plan() {
    for (suite, name, suggestion, has, lacks) in [
        (
            EMR,
            "cfg_masked_password",
            "ignore_changes = [configurations_json]",
            "ignore_changes=[configurations_json]",
            "********",
        ),
        (
            EMR,
            "cfg_imported",
            "leave the argument out",
            "name=",
            "configurations_json",
        ),
        (
            EMR,
            "step_submitted_outside",
            "take the `step` blocks out",
            "name=",
            "step{",
        ),
        (
            EMR,
            "legacy_to_json",
            "Move it back",
            "configurations=",
            "configurations_json",
        ),
        (
            BATCH,
            "resources_reordered",
            "+ [\"VCPU\", \"MEMORY\"]",
            "[{type=\"VCPU\"",
            "[{type=\"MEMORY\"",
        ),
        (
            ECS,
            "task_ulimits_reordered",
            "+ [\"nofile\", \"nproc\"]",
            "[{name=\"nofile\"",
            "[{name=\"nproc\"",
        ),
    ] {
        assert_holds(
            text(&judge_recording(suite).verdict(name)["fix"]),
            &[suggestion],
        );
        assert_holds(block(name), &[has]);
        assert_lacks(block(name), lacks);
        assert_eq!(action(name), "[\"no-op\"]", "{name}");
    }
}

#[test]
fn the_last_resort_names_one_argument_and_works() {
    let ignore = "ignore_changes = [compute_resources[0].allocation_strategy]";
    assert_holds(
        text(&judge_recording(BATCH).verdict("compute_strategy_default")["fix"])
            .lines()
            .last()
            .unwrap(),
        &[ignore, "every later edit"],
    );
    assert_holds(block("compute_strategy_ignored"), &[&squeezed(ignore)]);
    assert_eq!(action("compute_strategy_ignored"), "[\"no-op\"]");
}

#[test]
fn the_moved_block_leaves_an_empty_plan() {
    let shapes = judge_recording(SHAPES);
    let (_, moved) = text(&shapes.verdict("before_rename")["fix"])
        .split_once('\n')
        .unwrap();
    assert_holds(read(recording(FIXED).join("main.tf")), &[moved]);
    assert_eq!(action("after_rename"), "[\"no-op\"]");
}

#[test]
fn each_flags_fix_ends_the_flag_and_reaches_aws() {
    let (fixed, wire) = (
        judge_recording(FIXED),
        serde_json::from_str::<serde_json::Value>(&read(recording(FIXED).join("wire.json")))
            .unwrap(),
    );
    for (suite, name, has_diff, sent) in [
        (EMR, "cfg_misspelt_key", true, "spark.executor.memory"),
        (EMR, "group_twin_blocks", true, "\"VolumesPerInstance\":2"),
        (EMR, "cfg_lowercase_new", true, "spark-defaults"),
        (BATCH, "misspelt_key_live", true, "ALPHA"),
        (SEEDS, "legacy_file_edited", true, "40GB"),
        (SEEDS, "fleet_two_volumes", false, "\"SizeInGB\":320"),
        (EMR, "fleet_volume_resized", false, "\"SizeInGB\":256"),
        (
            EMR,
            "bootstrap_reordered",
            false,
            "\"BootstrapActions\":[{\"Name\":\"b\"",
        ),
    ] {
        let fix = text(&judge_recording(suite).flag(name)["fix"]).to_owned();
        if has_diff {
            assert_applied(&fix, &block(name))
        } else {
            assert_holds(&fix, &["-replace"])
        }
        assert!(fixed.of(name).into_iter().all(is_verdict), "{name}");
        assert_holds(list(&wire[name]).last().unwrap(), &[sent]);
        let row = read(recording(FIXED).join("expected.tsv"))
            .lines()
            .find(|row| row.contains(&format!(".{name}\t")))
            .unwrap()
            .to_owned();
        assert_eq!(
            row.split('\t').nth(7),
            Some("no-op"),
            "the plan after {name}"
        );
    }
}

#[test]
fn a_fix_escapes_templates() {
    let values = |text| json!({"configuration": text});
    let judged = judge(&plan([change(
        "aws_emr_security_configuration.it",
        values("[\"${a} %{b}\" ]"),
        values("[\"${a} %{b}\"]"),
    )]));
    assert_holds(
        text(&judged.verdict("it")["fix"]),
        &[r#"+ configuration = "[\"$${a} %%{b}\" ]""#],
    );
}

#[test]
fn a_fix_leaves_out_what_the_provider_forgives() {
    let fix = |suite, name| {
        text(&judge_recording(suite).verdict(name)["fix"])
            .lines()
            .filter(|line| line.starts_with(['+', '-']))
            .collect::<Vec<_>>()
            .join("; ")
    };
    assert_eq!(
        fix("batch-aws5.28.0-tf1.5.7", "privileged_false"),
        "- privileged = false"
    );
    assert_eq!(
        fix("ecs-aws5.28.0-tf1.5.7", "task_health_defaults"),
        "+ interval = 30; + timeout = 5; + retries = 3"
    );
    assert_eq!(fix(EMR, "cfg_misspelt_key"), "");
}

#[test]
fn merged_volumes_keep_every_setting_and_add_none() {
    let volume = |size, count| json!({"size": size, "type": "gp2", "iops": 0, "volumes_per_instance": count});
    let group = json!({"ebs_config": [volume(64, 1), volume(64, 2), volume(128, 1)]});
    let judged = judge(&plan([change(
        "aws_emr_instance_group.it",
        json!(null),
        group,
    )]));
    let fix = squeezed(text(&judged.flag("it")["fix"])).replace('+', "");
    assert_holds(
        &fix,
        &[
            r#"size=64type="gp2"volumes_per_instance=3"#,
            r#"size=128type="gp2"volumes_per_instance=1"#,
        ],
    );
    assert_lacks(&fix, "iops");
}

#[test]
fn only_a_file_name_is_offered_to_the_file_function() {
    for (name, is_offered) in [("a.json", true), ("https://example.com/a.json", false)] {
        let judged = judge(&plan([change(
            "aws_emr_cluster.it",
            json!(null),
            json!({"configurations": name}),
        )]));
        assert_eq!(
            text(&judged.flag("it")["fix"]).contains("file("),
            is_offered,
            "{name}"
        );
    }
}
