//! `jsonencode` and `jsondecode`, with origins kept both ways.

use super::{
    Builder, Data, Entry, Language, OVER_BUDGET, Origin, Outcome, Quoting, Stop, Text, Written,
    number,
};
use crate::limits::JSON_DEPTH;
use itertools::Itertools;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

const STRICT: jsonc_parser::ParseOptions = jsonc_parser::ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// With an unknown inside, the text is unknown but the document is still there to be read.
pub fn encode(value: &Written) -> Outcome {
    let (mut builder, mut text) = (Builder::default(), String::new());
    match value
        .wholly_known()
        .and_then(|value| write(value, &mut text))
    {
        Ok(()) => builder.push_str(&text)?,
        Err(stop) if value.is_unknown() && value.partial_text().is_none() => return Err(stop),
        Err(stop) => builder.push_value(&Written::settled(Err(stop)), None)?,
    }
    Ok(builder.encoding(value))
}

fn write(value: &Written, out: &mut String) -> Outcome<()> {
    match &value.data {
        Data::Null(_) => out.push_str("null"),
        Data::Text(text) => write_string(text.as_str(), out),
        Data::List(list) => {
            out.push('[');
            for (at, item) in list.members.iter().enumerate() {
                out.push_str(if at == 0 { "" } else { "," });
                write(item, out)?;
            }
            out.push(']');
        }
        Data::Object(object) => {
            out.push('{');
            for (at, entry) in object.members.iter().enumerate() {
                out.push_str(if at == 0 { "" } else { "," });
                write_string(&entry.name, out);
                out.push(':');
                write(&entry.value, out)?;
            }
            out.push('}');
        }
        _ => out.push_str(&value.string()?),
    }
    Ok(())
}

/// As Go does it, which also escapes what means something in HTML.
fn write_string(text: &str, out: &mut String) {
    for letter in serde_json::Value::from(text).to_string().chars() {
        match letter {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                out.push_str(&format!("\\u{:04x}", u32::from(letter)));
            }
            _ => out.push(letter),
        }
    }
}

/// A hole in the text becomes an unknown in its place, and hides nothing beside it.
pub fn decode(string: &Written, language: Language) -> Outcome {
    let text = string.partial_text().ok_or_else(|| string.unusable())?;
    if let Some(value) = &text.encodes {
        return Ok(as_decoded(value)?.marked_like(string));
    }
    let patched = with_bare_holes_quoted(text);
    let parsed = jsonc_parser::parse_to_ast(&patched, &Default::default(), &STRICT);
    let root = parsed.ok().and_then(|parsed| parsed.value);
    let root = root.ok_or_else(|| string.unusable())?;
    Ok(Decoder { text, language }
        .value(&root, 0)?
        .marked_like(string))
}

/// JSON has only tuples and objects.
fn as_decoded(value: &Written) -> Outcome {
    let entry = |entry: &Entry| {
        Ok(Entry {
            value: as_decoded(&entry.value)?,
            ..entry.clone()
        })
    };
    let decoded = match &value.data {
        Data::Null(_) => Written::null(),
        Data::List(list) => Written::tuple(list.members.iter().map(as_decoded).try_collect()?)?,
        Data::Object(object) => Written::object(object.members.iter().map(entry).try_collect()?)?,
        _ => return Ok(value.clone()),
    };
    Ok(value.with(decoded.data))
}

/// Makes each hole outside a string a string of the same length, so that the text parses and no offset moves.
fn with_bare_holes_quoted(text: &Text) -> Cow<'_, str> {
    let mut patched = Cow::Borrowed(text.as_str());
    let (mut scanned, mut in_string, mut escaped) = (0, false, false);
    for hole in text.holes_in(&(0..text.as_str().len())) {
        for byte in text.as_str()[scanned..hole.range.start].bytes() {
            in_string ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
        }
        scanned = hole.range.end;
        if !in_string && hole.range.len() == 3 {
            patched.to_mut().replace_range(hole.range.clone(), "\"_\"");
        }
    }
    patched
}

struct Decoder<'a> {
    text: &'a Arc<Text>,
    language: Language,
}

fn range_of(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

impl Decoder<'_> {
    fn origin(&self, range: Range<usize>) -> Origin {
        let origin = self.text.origin(range, self.language);
        let member = origin
            .span
            .clone()
            .filter(|_| origin.form == super::Form::Literal);
        origin.with_member(member)
    }

    fn value(&self, node: &ast::Value, depth: usize) -> Outcome {
        (depth < JSON_DEPTH).ok_or(OVER_BUDGET)?;
        let range = range_of(node);
        if let Some(value) = self.text.interpolated(&range) {
            match value.partial_text().map(|text| &text.encodes) {
                None => return Ok(value),
                Some(Some(encoded)) => {
                    return Ok(as_decoded(encoded)?.with_member(value.origin.member.clone()));
                }
                Some(None) => {}
            }
        }
        let value = match node {
            ast::Value::NullKeyword(_) => Written::null(),
            ast::Value::BooleanLit(flag) => flag.value.into(),
            ast::Value::NumberLit(digits) => Written::settled(number::parse(digits.value)),
            ast::Value::StringLit(_) => return self.string(range),
            ast::Value::Array(array) => {
                let items = array.elements.iter();
                Written::tuple(
                    items
                        .map(|item| self.value(item, depth + 1))
                        .try_collect()?,
                )?
            }
            ast::Value::Object(object) => {
                let entries = object.properties.iter();
                match entries.map(|it| self.entry(it, depth + 1)).try_collect() {
                    Err(Stop::Unknown(why)) => Written::unknown(why),
                    entries => Written::object(entries?)?,
                }
            }
        };
        Ok(value.at(self.origin(range)))
    }

    fn entry(&self, property: &ast::ObjectProp, depth: usize) -> Outcome<Entry> {
        let name = range_of(&property.name);
        let whole = self.origin(name.start..property.value.end()).member;
        let key = self.string(name)?.with_member(whole);
        Entry::keyed(&key, self.value(&property.value, depth)?)
    }

    fn string(&self, range: Range<usize>) -> Outcome {
        let (inside, origin) = (range.start + 1..range.end - 1, self.origin(range));
        let has_escapes = self.text.as_str()[inside.clone()].contains('\\');
        if let Some(value) = self.text.interpolated(&inside).filter(|_| !has_escapes) {
            return Ok(value
                .convert(&super::Type::String)?
                .with_member(origin.member));
        }
        let mut builder = Builder::default();
        builder.push_unescaped(self.text, inside, Quoting::JsonString)?;
        Ok(builder.finish().at(origin))
    }
}
