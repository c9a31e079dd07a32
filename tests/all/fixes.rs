//! Ties each suggested fix to the recording in which it was planned against the applied original.

use crate::common::*;
use serde_json::{Value, json};
use std::assert_matches;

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

/// A sentence of a fix, and what a block that follows it has and lacks.
const SENTENCES: &[(&str, &str, &str)] = &[
    ("leave the argument out", "name=", "configurations_json"),
    ("take the `step` blocks out", "name=", "step{"),
    ("Move it back", "configurations=", "configurations_json"),
    (
        "+ [\"VCPU\", \"MEMORY\"]",
        "[{type=\"VCPU\"",
        "[{type=\"MEMORY\"",
    ),
    (
        "+ [\"nofile\", \"nproc\"]",
        "[{name=\"nofile\"",
        "[{name=\"nproc\"",
    ),
];

/// The lines that the fix adds are in the block, and the ones that it removes are not.
fn follows_diff(fix: &str, block: &str) -> bool {
    let lines = |sign| {
        let signed = fix.lines().filter_map(move |line| line.strip_prefix(sign));
        signed.map(|line| squeezed(line.trim_end_matches('…')))
    };
    lines("+ ").chain(lines("- ")).count() > 0
        && lines("+ ").all(|line| block.contains(&line))
        && lines("- ").all(|line| !block.contains(&line))
}

fn follows_sentence(fix: &str, block: &str) -> bool {
    let mut suggested = SENTENCES.iter().filter(|it| fix.contains(it.0));
    suggested.any(|(_, has, lacks)| block.contains(has) && !block.contains(lacks))
}

fn follows_last_resort(fix: &str, block: &str) -> bool {
    let ignore = fix.split('`').find(|it| it.starts_with("ignore_changes"));
    ignore.is_some_and(|ignore| block.contains(&squeezed(ignore)))
}

/// For a fix that only a replacement applies. The recording was planned with one.
fn follows_replacement(fix: &str, _: &str) -> bool {
    fix.contains("-replace")
}

/// What the recording shows of a resource, once a fix is made.
#[derive(Debug)]
struct Outcome {
    action: String,
    next_plan: String,
    last_request: String,
}

/// An error unless the fix that is suggested is the one that was recorded.
fn outcome(
    name: &str,
    fix: &Value,
    is_followed: fn(&str, &str) -> bool,
) -> Result<Outcome, String> {
    let (fix, block) = (text(fix), block(name));
    if !is_followed(fix, &block) {
        return Err(format!(
            "{name} is recorded as {block}, and the fix is {fix}"
        ));
    }
    Ok(recorded(name))
}

fn recorded(name: &str) -> Outcome {
    let table = read(recording(FIXED).join("expected.tsv"));
    let row = table
        .lines()
        .find(|row| row.contains(&format!(".{name}\t")));
    let cells: Vec<_> = row.unwrap().split('\t').collect();
    let wire: Value = serde_json::from_str(&read(recording(FIXED).join("wire.json"))).unwrap();
    Outcome {
        action: cells[1].to_owned(),
        next_plan: cells[7].to_owned(),
        last_request: list(&wire[name]).last().map_or_default(Value::to_string),
    }
}

#[track_caller]
fn assert_empty_plan(name: &str, fix: &Value, is_followed: fn(&str, &str) -> bool) {
    let action = outcome(name, fix, is_followed).map(|outcome| outcome.action);
    assert_eq!(action.as_deref(), Ok("no-op"), "{name}");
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
            assert_empty_plan(name, &judged.verdict(name)["fix"], follows_diff);
            assert_eq!(fixed.kinds(name), [""; 0], "{name}");
        }
    }
}

#[test]
fn each_suggested_sentence_leaves_an_empty_plan() {
    for (suite, name) in [
        (EMR, "cfg_imported"),
        (EMR, "step_submitted_outside"),
        (EMR, "legacy_to_json"),
        (BATCH, "resources_reordered"),
        (ECS, "task_ulimits_reordered"),
    ] {
        let judged = judge_recording(suite);
        assert_empty_plan(name, &judged.verdict(name)["fix"], follows_sentence);
    }
}

#[test]
fn the_last_resort_names_one_argument_and_works() {
    for (suite, name, fixed_name) in [
        (
            BATCH,
            "compute_strategy_default",
            "compute_strategy_ignored",
        ),
        (EMR, "cfg_masked_password", "cfg_masked_password"),
    ] {
        let judged = judge_recording(suite);
        let fix = &judged.verdict(name)["fix"];
        assert_holds(text(fix).lines().last().unwrap(), &["every later edit"]);
        assert_empty_plan(fixed_name, fix, follows_last_resort);
    }
}

#[test]
fn the_moved_block_leaves_an_empty_plan() {
    let is_in_source = |fix: &str, _: &str| {
        let source = read(recording(FIXED).join("main.tf"));
        fix.split_once('\n')
            .is_some_and(|(_, moved)| source.contains(moved))
    };
    let shapes = judge_recording(SHAPES);
    assert_empty_plan(
        "after_rename",
        &shapes.verdict("before_rename")["fix"],
        is_in_source,
    );
}

#[test]
fn each_flags_fix_ends_the_flag_and_reaches_aws() {
    let fixed = judge_recording(FIXED);
    let by_diff: fn(&str, &str) -> bool = follows_diff;
    for (suite, name, is_followed, sent) in [
        (EMR, "cfg_misspelt_key", by_diff, "spark.executor.memory"),
        (
            EMR,
            "group_twin_blocks",
            by_diff,
            "\"VolumesPerInstance\":2",
        ),
        (EMR, "cfg_lowercase_new", by_diff, "spark-defaults"),
        (BATCH, "misspelt_key_live", by_diff, "ALPHA"),
        (SEEDS, "legacy_file_edited", by_diff, "40GB"),
        (
            SEEDS,
            "fleet_two_volumes",
            follows_replacement,
            "\"SizeInGB\":320",
        ),
        (
            EMR,
            "fleet_volume_resized",
            follows_replacement,
            "\"SizeInGB\":256",
        ),
        (
            EMR,
            "bootstrap_reordered",
            follows_replacement,
            "\"BootstrapActions\":[{\"Name\":\"b\"",
        ),
    ] {
        let outcome = outcome(name, &judge_recording(suite).flag(name)["fix"], is_followed);
        assert_matches!(&outcome, Ok(it) if it.last_request.contains(sent) && it.next_plan == "no-op");
        assert!(fixed.of(name).into_iter().all(is_verdict), "{name}");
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
