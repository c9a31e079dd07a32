//! A large plan is read in parts. It must give what it would give whole, from a file and from a pipe.

use crate::common::*;
use serde_json::Value;

const MIB: usize = 1 << 20;

fn padded(plan: &str, length: usize) -> String {
    plan.replacen(
        '{',
        &format!("{{\"padding\":\"{}\",", "x".repeat(length)),
        1,
    )
}

/// The JSON report. An input that starts with an empty line is read whole.
fn report(workspace: &Workspace, input: &[u8]) -> Value {
    let from_file = |input: &[u8]| {
        workspace.write("plan.json", input);
        workspace.run("--format json plan.json").stdout
    };
    let (whole, in_parts) = (from_file(&[b"\n", input].concat()), from_file(input));
    let piped = workspace.pipe("--format json", input).stdout;
    assert_eq!(in_parts, whole.replace("at line 2,", "at line 1,"));
    assert_eq!(in_parts, piped.replace("\"stdin", "\"plan.json"));
    serde_json::from_str(&in_parts).unwrap()
}

#[test]
fn drift_and_data_sources_outlast_the_text_of_the_state() {
    for name in [MODULES, SHAPES, "anytype-aws6.46.0-tf1.15.5"] {
        let workspace = Workspace::with(name);
        let small = workspace.run("--format json plan.json").json().0;
        let large = padded(&plan_text(name), MIB);
        assert_eq!(report(&workspace, large.as_bytes()), small, "{name}");
    }
}

#[test]
fn no_layout_misleads_the_cuts() {
    let (workspace, large) = (Workspace::new(), padded(&plan_text(SEEDS), MIB));
    let due = judge(&plan_of(SEEDS)).0["summary"].clone();
    let decoys =
        r#""a":1,"resource_changes":[],"prior_state":{},"configuration":{"root_module":{}},"#;
    let inside = |key: &str| large.replacen(key, &format!("{key}{decoys}"), 1);
    let sorted_and_indented = format!("{:#}", serde_json::from_str::<Value>(&large).unwrap());
    for layout in [
        large.clone(),
        inside("\"planned_values\":{"),
        inside("\"before\":{"),
        inside("\"prior_state\":{"),
        large.replacen(
            ",\"resource_changes\":",
            " \t,\r\n\"resource_changes\": ",
            1,
        ),
        large.replacen("\"prior_state\":", "\"other\":", 1),
        large.replacen("\"provider_config\":", "\"a\":1,\"provider_config\":", 1),
        sorted_and_indented.replace('\n', "\r\n"),
    ] {
        assert_eq!(report(&workspace, layout.as_bytes())["summary"], due);
    }
    let stream = report(&workspace, format!("{large}{large}").as_bytes());
    assert_eq!(stream["summary"]["plans"], 2);
}

#[test]
fn a_cut_may_lie_across_two_reads() {
    let (workspace, plan) = (Workspace::new(), plan_text(SEEDS));
    let due = judge(&plan_of(SEEDS)).0["summary"].clone();
    let cut = padded(&plan, 0).find(",\"resource_changes\":").unwrap();
    for in_first_read in [0, 1, 10, 19, 20] {
        let large = padded(&plan, MIB - cut - in_first_read);
        assert_eq!(report(&workspace, large.as_bytes())["summary"], due);
    }
}

#[test]
fn damage_in_any_part_is_refused() {
    let (workspace, large) = (Workspace::new(), padded(&plan_text(SEEDS), MIB));
    for (from, to, cause) in [
        ("\"errored\":false", "\"errored\":true", "errored"),
        (
            "\"errored\":false",
            "\"resource_changes\":[]",
            "duplicate field",
        ),
        (
            "\"errored\":false",
            "\"planned_values\":{}",
            "duplicate field",
        ),
        ("\"errored\":false}", "\"errored\":false", "cut off"),
        (
            ",\"prior_state\":",
            ",,\"prior_state\":",
            "broken at line 1",
        ),
        (
            "\"planned_values\":{",
            "\"planned_values\":{{",
            "broken at line 1",
        ),
        (
            "\"prior_state\":{",
            "\"prior_state\":{\"a\":\"\u{1}\",",
            "broken at line 1",
        ),
        (
            "\"planned_values\":{",
            "\"planned_values\":{\"~~\":1,",
            "not valid UTF-8",
        ),
    ] {
        let mut damaged = large.replacen(from, to, 1).into_bytes();
        if let Some(at) = damaged.windows(2).position(|it| it == b"~~") {
            damaged[at] = 0xff;
        }
        assert_holds(&report(&workspace, &damaged)["errors"], &[cause]);
    }
}

#[test]
fn a_large_plan_gets_the_same_edits_as_a_small_one() {
    let fixed = |length| {
        let workspace = Workspace::with(SEEDS);
        workspace.write("plan.json", padded(&plan_text(SEEDS), length));
        (
            workspace.run("--fix plan.json").stdout,
            read(workspace.path("main.tf")),
        )
    };
    assert_holds(fixed(MIB).0, &["`--fix` changed `main.tf`"]);
    assert_eq!(fixed(MIB), fixed(0));
}
