//! A value with its secrets taken out: the only kind that can be printed.

use crate::model::value::{Data, Value};
use serde::ser::{Serialize, Serializer};
use std::fmt::{self, Display, Formatter, Write};

#[derive(Clone, PartialEq)]
pub struct Redacted {
    pub(super) value: Value,
    /// Nothing was taken out, so it can stand in a fix.
    pub is_whole: bool,
    /// It is a whole JSON document, which is too long to read on one line.
    pub is_document: bool,
}

impl Redacted {
    pub fn is_absent(&self) -> bool {
        self.value.is_absent()
    }

    pub fn as_str(&self) -> Option<&str> {
        self.value.as_str()
    }

    /// As it would be written in a `.tf` file.
    pub fn hcl(&self) -> String {
        self.to_string().replace("${", "$${").replace("%{", "%%{")
    }
}

/// One line, in HCL's notation.
impl Display for Redacted {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write_value(&self.value, f)
    }
}

fn write_value(value: &Value, f: &mut Formatter) -> fmt::Result {
    match &value.data {
        Data::Absent | Data::Null | Data::Unknown => f.write_str("null"),
        Data::Bool(flag) => flag.fmt(f),
        Data::Number(text) | Data::Phrase(text) => f.write_str(text),
        Data::Text(_) | Data::Document(_) => {
            f.write_str(&quoted(value.as_str().unwrap_or_default()))
        }
        Data::List(items) => {
            f.write_char('[')?;
            for (at, item) in items.iter().enumerate() {
                f.write_str(if at == 0 { "" } else { ", " })?;
                write_value(item, f)?;
            }
            f.write_char(']')
        }
        Data::Object(entries) => {
            let mut opening = "{ ";
            for (key, inner) in entries
                .iter()
                .filter(|entry| !entry.1.is_unset() && entry.1 != Value::list([]))
            {
                write!(
                    f,
                    "{}{} = ",
                    std::mem::replace(&mut opening, ", "),
                    object_key(key)
                )?;
                write_value(inner, f)?;
            }
            f.write_str(if opening == ", " { " }" } else { "{}" })
        }
    }
}

pub fn object_key(key: &str) -> String {
    let is_identifier = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_identifier {
        key.to_owned()
    } else {
        quoted(key)
    }
}

/// Uses only the escapes that JSON and HCL share.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            c if c.is_control() => quoted.push_str(&format!("\\u{:04x}", u32::from(c))),
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

impl Serialize for Redacted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Json(&self.value).serialize(serializer)
    }
}

struct Json<'a>(&'a Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.data {
            Data::Absent | Data::Null | Data::Unknown => serializer.serialize_unit(),
            Data::Bool(flag) => serializer.serialize_bool(*flag),
            Data::Number(digits) => digits
                .parse::<serde_json::Number>()
                .ok()
                .serialize(serializer),
            Data::Text(text) | Data::Phrase(text) => serializer.serialize_str(text),
            Data::Document(document) => serializer.serialize_str(&document.text),
            Data::List(items) => serializer.collect_seq(items.iter().map(Json)),
            Data::Object(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key, Json(value))))
            }
        }
    }
}

impl std::hash::Hash for Redacted {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}
