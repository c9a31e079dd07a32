//! Each expression has the value that `terraform console` gave, or fails where that did.

use super::Scratch;
use regex::Regex;

/// Each expression that gives another answer than Terraform's, with both answers.
fn disagreements(table: &str) -> Vec<(String, String, String)> {
    let scratch = Scratch::copy_of("source/console");
    let entry = Regex::new(r"(?m)^([^#\n][^⇒]*)⇒ (.*)$").unwrap();
    let entries: Vec<_> = entry
        .captures_iter(table)
        .map(|it| it.extract().1)
        .collect();
    assert_eq!(entries.len(), table.matches('⇒').count());
    for (at, [expression, _]) in entries.iter().enumerate() {
        let local = format!("locals {{\ne{at} = ({expression})\n}}\n");
        scratch.write(format!("e{at}.tf"), local);
    }
    super::with_source(&scratch.root(), |source| {
        let compared = |(at, [expression, due]): (usize, &[&str; 2])| {
            let own = super::shown(&source.local(&format!("e{at}"))).replace("Error", "error");
            (own != *due).then(|| (expression.to_string(), due.to_string(), own))
        };
        entries.iter().enumerate().filter_map(compared).collect()
    })
}

fn tables() -> (String, String) {
    let text = std::fs::read_to_string(super::fixture("source/console/expressions.txt")).unwrap();
    let (evaluated, others) = text.split_once("# Not evaluated").unwrap();
    (evaluated.to_owned(), others.to_owned())
}

#[test]
fn each_answer_is_terraforms() {
    let wrong = disagreements(&tables().0);
    let line = |(expression, due, own)| format!("{expression}⇒ {due}, not {own}\n");
    let lines: String = wrong.into_iter().map(line).collect();
    assert!(lines.is_empty(), "{lines}");
}

#[test]
fn what_is_not_evaluated_is_unknown() {
    let table = tables().1;
    let answers: Vec<_> = disagreements(&table).into_iter().map(|it| it.2).collect();
    assert_eq!(answers, vec!["Unsupported"; table.matches('⇒').count()]);
}
