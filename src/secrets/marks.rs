//! Marks a change's secrets: those that Terraform marks, their copies, and the values that a name or a command tells of.

use super::names::Telling;
use super::{Names, Secrets, inline};
use crate::model::value::{Data, Str, Value};
use foldhash::{HashMap, HashSet};
use std::cell::LazyCell;

/// Attributes that a provider copies without their marks, and where to.
const COPIES: &[(&str, &str)] = &[
    ("tags", "tags_all"),
    ("input", "output"),
    ("labels", "effective_labels"),
    ("labels", "terraform_labels"),
    ("annotations", "effective_annotations"),
];
/// API fields that hold pointers to secrets, which a reviewer needs to see.
const POINTERS: &[&str] = &[
    "secrets",
    "secret",
    "secretOptions",
    "repositoryCredentials",
    "credentialSpecs",
    "imagePullSecrets",
    "image_pull_secret",
    "authorizationConfig",
    "authorization_config",
    "AuthorizationConfiguration",
];
/// Fields that name the value beside them.
const LABELS: &[&str] = &[
    "name",
    "key",
    "ParameterKey",
    "parameter_name",
    "header_name",
];

impl Secrets<'_> {
    /// Marks both sides of a change. `masks` are its `before_sensitive` and `after_sensitive`.
    pub fn mark(self, before: &mut Value, after: &mut Value, masks: &[Value; 2]) {
        for side in [&mut *before, &mut *after] {
            mark_telling(side, self.names);
            // A value that either side marks is hidden on both.
            for mask in masks.iter().filter(|mask| !mask.is_unset()) {
                side.apply_sensitive(mask);
                for (original, copy) in COPIES {
                    if mask.get(original).holds(&Value::is_true) {
                        side.apply_sensitive(&Value::object(vec![((*copy).into(), true.into())]));
                    }
                }
            }
        }
        let is_copy = |new: &Value| new.scalar().is_some_and(|text| self.is_copy(text));
        if !self.known.iter().all(|known| known.is_empty())
            && !before.is_unset()
            && after.holds(&is_copy)
        {
            self.mark_predecessors(before, after);
        }
    }

    /// What a sensitive variable replaces was that variable's old value, as in a default tag, which has no mark.
    fn mark_predecessors(self, before: &mut Value, after: &Value) {
        if before == after {
            return;
        }
        match &mut before.data {
            Data::Document(old) => {
                self.mark_predecessors(&mut old.root, after.document().unwrap_or(after))
            }
            Data::Object(entries) => {
                let by_key = LazyCell::new(|| {
                    let entries = after.entries().iter();
                    HashMap::from_iter(entries.map(|(key, new)| (key.to_ascii_lowercase(), new)))
                });
                for (key, old) in entries {
                    let new = Some(after.get(key)).filter(|new| !new.is_absent());
                    let new = new.or_else(|| by_key.get(&key.to_ascii_lowercase()).copied());
                    new.inspect(|new| self.mark_predecessors(old, new));
                }
            }
            Data::List(items) => self.mark_replaced_members(items, after.items()),
            Data::Text(old) | Data::Number(old)
                if after
                    .scalar()
                    .is_some_and(|new| new != *old && self.is_copy(new)) =>
            {
                before.mark_secret();
            }
            _ => {}
        }
    }

    /// Members may have moved, so each is known by its label or its text, and only failing that by its place.
    fn mark_replaced_members(self, before: &mut [Value], after: &[Value]) {
        fn name(member: &Value) -> Option<&str> {
            let label = || LABELS.iter().find_map(|label| member.field(label).as_str());
            member.scalar().or_else(label)
        }
        let by_name: HashMap<_, _> = after
            .iter()
            .filter_map(|new| Some((name(new)?, new)))
            .collect();
        let is_aligned = before.len() == after.len();
        let old_texts: HashSet<_> = before.iter().filter_map(Value::scalar).collect();
        let is_new_secret = |new: &&Value| {
            new.scalar()
                .is_some_and(|text| !old_texts.contains(text) && self.is_copy(text))
        };
        let new_secret = after.iter().find(is_new_secret);
        for (at, old) in before.iter_mut().enumerate() {
            let namesake = name(old).and_then(|name| by_name.get(name).copied());
            let stand_in = new_secret.filter(|_| old.scalar().is_some());
            if let Some(new) = namesake
                .or(stand_in)
                .or(after.get(at).filter(|_| is_aligned))
            {
                self.mark_predecessors(old, new);
            }
        }
    }
}

/// Marks the values that a name or a command tells of.
pub fn mark_telling(value: &mut Value, names: &Names) {
    match &mut value.data {
        Data::Object(entries) => mark_entries(entries, names),
        Data::List(items) => {
            mark_arguments(items, names);
            items.iter_mut().for_each(|item| mark_telling(item, names));
        }
        Data::Document(document) => mark_telling(&mut document.root, names),
        _ => {}
    }
}

fn guess(value: &mut Value) {
    value.is_guess |= !value.secret;
    value.secret = true;
    value.for_each_child(guess);
}

fn mark_entries(entries: &mut [(Str, Value)], names: &Names) {
    // `{name = "DB_PASSWORD", value = …}`
    let mut labelled = Telling::No;
    if entries.iter().any(|(key, _)| is_value(key)) {
        for (key, label) in entries.iter() {
            if let Some(label) = label.as_str().filter(|_| is_one_of(LABELS, key)) {
                labelled = labelled.max(names.telling(label));
            }
        }
    }
    for (key, inner) in entries {
        if inner.is_zero() || matches!(inner.data, Data::Null | Data::Unknown | Data::Bool(_)) {
            continue;
        }
        let telling = names.telling(key);
        let is_secret = match inner.scalar() {
            // `valueFrom` should point at a secret, but people do paste the secret itself there.
            Some(text) if key.eq_ignore_ascii_case("valueFrom") && text.starts_with(['/', 'a']) => {
                !text.starts_with('/') && !text.starts_with("arn:") && labelled.hides(text)
            }
            Some(text) if labelled != Telling::No && is_value(key) => labelled.hides(text),
            Some(_) if labelled != Telling::No && is_one_of(LABELS, key) => false,
            Some(text) => telling.hides(text),
            None if telling == Telling::Maybe => inner
                .items()
                .iter()
                .filter_map(Value::as_str)
                .any(|text| telling.hides(text)),
            None => telling != Telling::No && !is_one_of(POINTERS, key),
        };
        if is_secret {
            guess(inner);
        } else {
            mark_telling(inner, names);
        }
    }
}

fn is_one_of(fields: &[&str], key: &str) -> bool {
    fields.iter().any(|field| field.eq_ignore_ascii_case(key))
}

/// `value` may be misspelt.
fn is_value(key: &str) -> bool {
    let key = key.trim_ascii_start();
    (key.starts_with(['v', 'V']) && !key.starts_with("vol") && !key.starts_with("version"))
        || key.ends_with("alue")
}

/// A list of arguments hides what the same command line would. What an argument tells by itself is hidden inside it later.
fn mark_arguments(items: &mut [Value], names: &Names) {
    if items.len() < 2 || !items.iter().all(|item| item.scalar().is_some()) {
        return;
    }
    let (mut line, mut starts) = (String::new(), Vec::with_capacity(items.len()));
    for argument in items.iter().filter_map(Value::scalar) {
        starts.push(line.len());
        let as_one_word = |c: char| {
            if c.is_whitespace() || matches!(c, '"' | '\'' | '\\' | ';') {
                '\u{1}'
            } else {
                c
            }
        };
        line.extend(argument.chars().map(as_one_word));
        line.push(' ');
    }
    let mut secrets = inline::by_pattern(line.trim_end(), names);
    let argument_at = |place: usize| starts.partition_point(|start| *start <= place) - 1;
    secrets.sort_by_key(|secret| secret.start);
    secrets.dedup_by_key(|secret| argument_at(secret.start));
    for secret in secrets {
        let at = argument_at(secret.start);
        let is_whole = starts[at] == secret.start;
        if is_whole
            || items[at]
                .scalar()
                .is_some_and(|text| inline::by_pattern(text, names).is_empty())
        {
            guess(&mut items[at]);
        }
    }
}
