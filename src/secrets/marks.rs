//! Marks the secrets that Terraform does not: values under telling names.

use super::arguments::Command;
use super::{Names, Secrets};
use crate::model::value::{Data, Value};

/// API fields that hold pointers to secrets, which a reviewer needs to see.
const POINTERS: &str = "secrets secret secretOptions repositoryCredentials credentialSpecs imagePullSecrets image_pull_secret \
    authorizationConfig authorization_config AuthorizationConfiguration";

impl Secrets<'_> {
    /// Marks both sides of a change. `masks` are its `before_sensitive` and `after_sensitive`.
    pub fn mark(self, before: &mut Value, after: &mut Value, masks: &[Value; 2]) {
        for side in [before, after] {
            // A value that either side marks is hidden on both.
            masks.iter().for_each(|mask| side.apply_sensitive(mask));
            // The provider copies `tags` without their marks.
            if side.get("tags").holds_secret() {
                side.apply_sensitive(&Value::object(vec![("tags_all".into(), true.into())]));
            }
            mark_telling(side, self.names);
        }
    }
}

pub fn mark_telling(value: &mut Value, names: &Names) {
    match &mut value.data {
        Data::Object(entries) => {
            // `{name = "DB_PASSWORD", value = …}`, in which `value` may be misspelt.
            let names_a_secret = entries.iter().any(|(key, name)| {
                is_label(key) && name.as_str().is_some_and(|name| names.is_telling(name))
            });
            for (key, inner) in entries.iter_mut().filter(|entry| !entry.1.is_zero()) {
                let points = || {
                    inner.scalar().is_none()
                        && POINTERS
                            .split(' ')
                            .any(|name| name.eq_ignore_ascii_case(key))
                };
                if (names_a_secret && is_value(key, inner))
                    || (!inner.is_true() && names.is_telling(key) && !points())
                {
                    inner.mark_secret();
                } else {
                    mark_telling(inner, names);
                }
            }
        }
        Data::List(items) => {
            let command = Command::new(names, |part| {
                items
                    .iter()
                    .filter_map(Value::as_str)
                    .any(|text| text.contains(part))
            });
            let mut follows_name = false;
            for item in items {
                let text = item.as_str().unwrap_or_default();
                if std::mem::replace(&mut follows_name, command.precedes_secret(text))
                    || command.attached_secret(text).is_some()
                {
                    item.mark_secret();
                } else {
                    mark_telling(item, names);
                }
            }
        }
        Data::Document(document) => mark_telling(&mut document.root, names),
        _ => {}
    }
}

fn is_label(key: &str) -> bool {
    key.eq_ignore_ascii_case("name") || key.eq_ignore_ascii_case("key")
}

/// `valueFrom` should hold an ARN, but people do paste the secret itself there.
fn is_value(key: &str, value: &Value) -> bool {
    let is_pointer = key.eq_ignore_ascii_case("valueFrom")
        && value
            .as_str()
            .is_some_and(|text| text.starts_with("arn:") || text.starts_with('/'));
    key.trim_start().starts_with(['v', 'V'])
        && !key.starts_with("vol")
        && !is_pointer
        && value.scalar().is_some()
}
