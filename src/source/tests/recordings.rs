//! In every recording, each evaluated value is the plan's, or is unknown, or differs as the provider is known to make it.
//! `RECORDINGS=FOLDER cargo test --lib source::tests::recordings -- --nocapture` counts those of another folder.

use super::{fixture, with_source};
use crate::model::Action;
use crate::model::address::Address;
use crate::model::value::{Data, Str, Value};
use crate::plan::ResourceChange;
use crate::source::eval::META_ARGUMENTS;
use crate::source::written::Why;
use crate::source::{Source, planned};
use std::path::PathBuf;

/// Parts of the paths at which the provider keeps a live value, as it takes it for the written one or overlooks the edit.
const KEPT: &[&str] = &[
    ".docker_volume_configuration",
    ".instance_type_configs.configurations",
    ".instance_type_configs.ebs_config",
    ".log_uri",
    ".nodeRangeProperties.instanceTypes",
    ".policy.Statement",
];
/// The documents from which it drops the keys that it does not know.
const FILTERED: &[&str] = &[".container_definitions.", "_properties."];
/// The ends of the paths at which it changes case.
const RECASED: &[&str] = &[".action", ".type"];
/// It plans protocol `6` as `tcp`, which looks like source that was edited after the plan.
const RESPELT: &str = "aws_security_group_rule.";

#[derive(Debug, Default)]
struct Tally {
    known: usize,
    known_after_apply: usize,
    not_evaluated: Vec<String>,
    wrong: Vec<String>,
}

impl Tally {
    fn resource(&mut self, source: &Source, change: &ResourceChange) {
        let address = Address::parse(&change.address);
        let Some(declared) = source.declared(&address).filter(|_| source.has(&address)) else {
            let is_due = !address.resource.starts_with(RESPELT);
            return self
                .wrong
                .extend(is_due.then(|| format!("{} has no source", change.address)));
        };
        let mut after = planned::after(change).unwrap();
        let mut before = Value::parse(change.change.before).unwrap();
        _ = (after.open_documents(), before.open_documents());
        let names = declared.block.body.names();
        for name in names.filter(|name| !META_ARGUMENTS.contains(name)) {
            let written = source.written(&address, name).unwrap();
            let place = format!("{}.{name}", change.address);
            match written.why() {
                None => self.known += 1,
                Some(Why::Reference(_) | Why::ComputedFrom(_) | Why::Impure(_)) => {
                    self.known_after_apply += 1;
                }
                Some(why) => self.not_evaluated.push(format!("{place}: {why:?}")),
            }
            let mut written = written.to_value();
            _ = written.open_documents();
            if !declared.ignores(name) {
                let mut found = differences(&written, after.get(name), &place);
                let is_live = before.get(name) == after.get(name);
                found.retain(|path| !(is_live && KEPT.iter().any(|part| path.contains(part))));
                self.wrong.extend(found);
            }
        }
    }
}

/// Where something is written that the plan does not have. A list may be a set, so its order does not count.
fn differences(written: &Value, planned: &Value, path: &str) -> Vec<String> {
    let scalar = |value: &Value| match value.data {
        Data::Bool(flag) => Some(flag.to_string()),
        _ if RECASED.iter().any(|end| path.ends_with(end)) => value.scalar().map(str::to_lowercase),
        _ => value.scalar().map(str::to_owned),
    };
    let inner = |(name, value): &(Str, Value)| {
        differences(value, planned.get(name), &format!("{path}.{name}"))
    };
    let nearest = |item: &Value| {
        let each = planned.items().iter().map(|it| differences(item, it, path));
        each.min_by_key(Vec::len).unwrap_or(vec![path.to_owned()])
    };
    match (&written.data, planned.document()) {
        _ if planned.is_absent() && FILTERED.iter().any(|part| path.contains(part)) => Vec::new(),
        (Data::Unknown | Data::Null, _) => Vec::new(),
        _ if written.is_empty() && (planned.is_empty() || planned.is_unknown()) => Vec::new(),
        _ if planned.is_unknown() && written.holds_unknown() => Vec::new(),
        (Data::Document(document), Some(root)) => differences(&document.root, root, path),
        (Data::Object(entries), _) => entries.iter().flat_map(inner).collect(),
        (Data::List(blocks), _) if planned.is_object() => blocks
            .iter()
            .flat_map(|it| differences(it, planned, path))
            .collect(),
        (Data::List(items), _) => items.iter().flat_map(nearest).collect(),
        _ if scalar(written) == scalar(planned) => Vec::new(),
        _ => vec![path.to_owned()],
    }
}

#[test]
fn each_evaluated_value_is_the_planned_one() {
    let folder = std::env::var_os("RECORDINGS").map_or(fixture("plans"), PathBuf::from);
    let roots = std::fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().path());
    let mut tally = Tally::default();
    for root in roots.chain([fixture("source/ways")]) {
        let (known, later, other) = (
            tally.known,
            tally.known_after_apply,
            tally.not_evaluated.len(),
        );
        with_source(&root, |source| {
            let stays = |it: &&ResourceChange| {
                !matches!(it.action(), Some(Action::Delete | Action::Forget))
            };
            if source.root_instance().is_some() {
                for change in source.plan.changes().filter(stays) {
                    tally.resource(source, change);
                }
            }
        });
        println!(
            "{}: {} known, {} known after apply, {} not evaluated",
            root.display(),
            tally.known - known,
            tally.known_after_apply - later,
            tally.not_evaluated.len() - other
        );
    }
    assert!(tally.known > 0);
    let faults = [tally.wrong, tally.not_evaluated].concat();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
