//! A replacement of a type without rules, whose values are never parsed.

use super::finding::{Finding, Role, Shown};
use super::reasons;
use crate::model::Action;
use crate::model::Kind;
use crate::model::address::Address;
use crate::model::path::Path;
use crate::model::value::{ABSENT, Value};
use crate::plan::ResourceChange;
use crate::prose::{code, first_few};
use crate::resource::Context;

pub fn finding(context: &Context, change: &ResourceChange) -> Finding {
    let (secrets, forcing) = (context.secrets(), change.forcing_paths());
    // Stands in for the values, so that the keys of a marked map are hidden.
    let mut marks = Value::object(
        crate::prose::distinct(forcing.iter().filter_map(|path| path.first().cloned()))
            .into_iter()
            .map(|name| (name, ABSENT.clone()))
            .collect(),
    );
    if forcing.iter().any(|path| path.len() > 1) {
        for mask in [
            change.change.before_sensitive,
            change.change.after_sensitive,
        ] {
            marks.apply_sensitive(&Value::parse_mask(mask).unwrap_or(true.into()));
        }
    }
    let shown = |names: &Vec<_>| {
        let path = secrets.path(&Path::of(names, &marks).steps);
        let (before, after) = (secrets.redact(&ABSENT), secrets.redact(&ABSENT));
        Shown {
            attribute_length: path.len(),
            path,
            kind: Kind::Unknown,
            rule: None,
            role: Role::ForcesReplacement,
            before,
            after,
            is_spelling: false,
        }
    };
    let differences: Vec<Shown> = forcing.iter().map(shown).collect();
    let message = match reasons::of_replacement(change.action_reason) {
        Some(reason) => reason.summary.to_owned(),
        None if differences.is_empty() => {
            "It is replaced, and the plan does not say why.".to_owned()
        }
        None => format!(
            "Replaced because of {}.",
            first_few(differences.iter().map(|shown| code(&shown.path)), 5)
        ),
    };
    let mut finding = Finding::new(&change.address, Action::Replace, Kind::Unjudged, message);
    let first: Vec<&str> = forcing
        .first()
        .into_iter()
        .flatten()
        .map(|name| name.as_str())
        .collect();
    finding.location = context
        .source
        .locate(&Address::parse(&change.address), &first);
    finding.differences = differences;
    finding.take_fingerprint(&[change.action_reason.unwrap_or_default()]);
    finding
}
