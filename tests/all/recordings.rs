//! Every recorded plan against its labels, with its source and alone. `fixtures/README.md` describes the columns.

use crate::common::*;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};

type Row<'a> = HashMap<&'a str, &'a str>;

fn words<'a>(row: &Row<'a>, column: &str) -> Vec<&'a str> {
    row[column]
        .split(',')
        .filter(|word| !word.is_empty())
        .collect()
}

/// The labels say what is so. Of a type without rules, less may be said: see `docs/reference.md`.
fn accepted<'a>(row: &Row<'a>) -> Vec<&'a str> {
    let mut kinds: Vec<_> = row["verdict"].split('|').collect();
    let has_rules = ["aws_emr", "aws_batch_", TASK]
        .iter()
        .any(|prefix| row["address"].contains(prefix));
    match row["action"] {
        _ if has_rules => {}
        "replace" if kinds.contains(&"real") => kinds.push("unjudged"),
        "update" => kinds.push("none"),
        "delete" if kinds != ["spurious"] => kinds.push("none"),
        _ => {}
    }
    kinds
}

fn faults(row: &Row, findings: &[&Value], has_source: bool) -> Vec<String> {
    let lenient = !row["needs_source"].is_empty() && !has_source;
    let verdict = findings.iter().find(|finding| is_verdict(finding));
    let kind = verdict.map_or("none", |verdict| text(&verdict["kind"]));
    let mut faults = Vec::new();
    if !(accepted(row).contains(&kind) || (lenient && kind == "unknown")) {
        faults.push(format!("said {kind}, is {}", row["verdict"]));
    } else if kind == "spurious" || (kind == "real" && !row["changed"].is_empty()) {
        let differences = list(&verdict.unwrap()["differences"]);
        let holds = |difference: &Value, word: &&str| {
            text(&difference["path"])
                .to_lowercase()
                .contains(&word.to_lowercase())
        };
        let counts = |difference: &&Value| {
            difference["kind"] == "real" || (kind == "spurious" && difference["kind"] == "unknown")
        };
        let changed = words(row, "changed");
        faults.extend(
            changed
                .iter()
                .filter(|word| !differences.iter().filter(counts).any(|d| holds(d, word)))
                .map(|word| format!("{word} is not shown")),
        );
        faults.extend(
            differences
                .iter()
                .filter(|d| d["kind"] == "real" && !changed.iter().any(|word| holds(d, word)))
                .map(|d| format!("noise shown as real: {d}")),
        );
    }
    let labels = words(row, "flags");
    let said: BTreeSet<_> = findings
        .iter()
        .filter(|finding| !is_verdict(finding))
        .map(|finding| text(&finding["kind"]))
        .collect();
    let recurs =
        kind != "spurious" && (lenient || ["replace", "update"].contains(&row["next_plan"]));
    let is_allowed = |flag: &&&str| {
        labels
            .iter()
            .any(|label| label.trim_end_matches('?') == **flag)
            || (**flag == "perpetual" && recurs)
    };
    faults.extend(
        said.iter()
            .filter(|flag| !is_allowed(flag))
            .map(|flag| format!("false {flag}")),
    );
    faults.extend(
        labels
            .iter()
            .filter(|label| !lenient && !label.ends_with('?') && !said.contains(*label))
            .map(|label| format!("missed {label}")),
    );
    faults.extend(
        findings
            .iter()
            .filter(|f| f["kind"] != "real" && f["kind"] != "unjudged" && f["fix"].is_null())
            .map(|f| format!("{} has no fix", f["kind"])),
    );
    faults
}

#[test]
fn every_recording_agrees_with_its_labels() {
    let (mut cases, mut wrong) = (0, Vec::new());
    for folder in recordings() {
        let (table, plan) = (
            read(folder.join("expected.tsv")),
            read(folder.join("plan.json")),
        );
        let mut lines = table.lines().map(|line| line.split('\t'));
        let header = lines.next().unwrap();
        let rows: Vec<Row> = lines
            .map(|cells| header.clone().zip(cells).collect())
            .collect();
        cases += rows.len();
        for has_source in [true, false] {
            let judged = judge_with(&plan, if has_source { &folder } else { no_source() }, false);
            assert_eq!(judged.0["errors"], serde_json::json!([]));
            for row in &rows {
                let findings: Vec<_> = judged
                    .findings()
                    .iter()
                    .filter(|finding| finding["address"] == row["address"])
                    .collect();
                wrong.extend(
                    faults(row, &findings, has_source)
                        .iter()
                        .map(|fault| format!("{}: {}: {fault}", folder.display(), row["address"])),
                );
            }
            let unlabelled = judged
                .findings()
                .iter()
                .filter(|finding| !rows.iter().any(|row| finding["address"] == row["address"]));
            wrong.extend(
                unlabelled.map(|finding| format!("nothing is wrong with {}", finding["address"])),
            );
        }
    }
    assert!(
        cases > 500 && wrong.is_empty(),
        "{cases} cases:\n{}",
        wrong.join("\n")
    );
}

#[test]
fn no_recording_leaks_a_canary() {
    let with_secrets: Vec<_> = recordings()
        .into_iter()
        .filter(|folder| read(folder.join("plan.json")).contains("CANARY-"))
        .collect();
    assert!(with_secrets.len() >= 6);
    for folder in with_secrets {
        let report = tfverdict::judge_text(&read(folder.join("plan.json")), &folder, true);
        let style = tfverdict::Style {
            color: false,
            verbose: true,
            comment_id: None,
            max_bytes: usize::MAX,
        };
        FORMATS
            .iter()
            .for_each(|format| assert_lacks(report.render(*format, &style), "CANARY-"));
    }
}
