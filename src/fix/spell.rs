//! Spells a value from a plan in a file's language, so that it is read back as that value and as nothing more.

use super::Left;
use crate::model::value::{Data, Value};
use crate::secrets::{object_key, quoted};
use crate::source::written::{Language, Quoting, Span};
use itertools::Itertools;

/// Text that means itself in every language and in every kind of string.
pub fn is_harmless(text: &str) -> bool {
    text.chars()
        .all(|it| it.is_ascii_alphanumeric() || " _-./:,+=@".contains(it))
}

fn without_templates(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

/// What to write for `text` inside a string.
pub fn escaped(text: &str, quoting: Quoting) -> Result<String, Left> {
    let in_quotes = || {
        let quoted = quoted(text);
        quoted[1..quoted.len() - 1].to_owned()
    };
    Ok(match quoting {
        Quoting::Bare => text.to_owned(),
        Quoting::Heredoc | Quoting::Template => without_templates(text),
        Quoting::JsonString => in_quotes(),
        Quoting::Quoted | Quoting::JsonTemplate => without_templates(&in_quotes()),
        Quoting::Nested => is_harmless(text)
            .then(|| text.to_owned())
            .ok_or(Left::Layout)?,
    })
}

/// A whole value, to stand where `at` does.
pub fn value_at(value: &Value, at: &Span) -> Result<String, Left> {
    escaped(&self::value(value, at.language)?, at.quoting)
}

/// On one line. YAML reads JSON too.
pub fn value(value: &Value, language: Language) -> Result<String, Left> {
    let inner = |it| self::value(it, language);
    Ok(match &value.data {
        Data::Null => "null".to_owned(),
        Data::Bool(flag) => flag.to_string(),
        Data::Number(digits) => digits.to_string(),
        Data::Text(_) | Data::Document(_) => string(value.as_str().unwrap_or_default(), language),
        Data::List(items) => {
            let items: Vec<_> = items.iter().map(inner).try_collect()?;
            format!("[{}]", items.join(", "))
        }
        Data::Object(entries) if entries.is_empty() => "{}".to_owned(),
        Data::Object(entries) => {
            let entry = |(name, it): &(_, Value)| -> Result<_, Left> {
                let (name, it): (&crate::model::value::Str, _) = (name, self::value(it, language)?);
                Ok(match language {
                    Language::Hcl => format!("{} = {it}", hcl_key(name)),
                    _ => format!("{}: {it}", string(name, language)),
                })
            };
            let entries: Vec<_> = entries.iter().map(entry).try_collect()?;
            format!("{{ {} }}", entries.join(", "))
        }
        Data::Absent | Data::Unknown | Data::Phrase(_) => return Err(Left::NoEdit),
    })
}

pub fn string(text: &str, language: Language) -> String {
    match language {
        Language::Hcl | Language::HclJson => without_templates(&quoted(text)),
        _ => quoted(text),
    }
}

pub fn hcl_key(name: &str) -> String {
    match name {
        "for" => quoted(name),
        _ => without_templates(&object_key(name)),
    }
}

/// The lines of a block, as `terraform fmt` lays them out.
pub fn block(name: &str, attributes: &Value) -> Result<Vec<String>, Left> {
    let given = attributes.entries().iter().filter(|it| !it.1.is_zero());
    let width = given.clone().map(|it| it.0.len()).max().unwrap_or_default();
    let mut lines = vec![format!("{name} {{")];
    for (key, inner) in given {
        (hcl_key(key) == key).ok_or(Left::Layout)?;
        lines.push(format!("  {key:width$} = {}", value(inner, Language::Hcl)?));
    }
    lines.push("}".to_owned());
    Ok(lines)
}
