//! `yamldecode`, with origins.

use super::{
    Builder, Entry, Form, Language, OVER_BUDGET, Origin, Outcome, Quoting, Stop, Text, UNSUPPORTED,
    Why, Written, number,
};
use crate::limits::{JSON_DEPTH, VALUE_WEIGHT};
use foldhash::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};
use std::ops::Range;
use std::sync::Arc;

pub fn decode(string: &Written) -> Outcome {
    let text = string.partial_text().ok_or_else(|| string.unusable())?;
    if text.encodes.is_some() {
        return super::json::decode(string, Language::Json);
    }
    let content = text.as_str().trim_prefix('\u{feff}');
    let start = text.as_str().len() - content.len();
    let mut decoder = Decoder {
        text,
        parser: Parser::new_from_str(content),
        cursor: Cursor {
            characters: 0,
            bytes: start,
        },
        anchors: HashMap::default(),
        merged: 0,
    };
    let mut documents = Vec::new();
    loop {
        match decoder.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, range) => documents.push(decoder.node(event, range, 0)?.value),
        }
    }
    match &documents[..] {
        [only] => Ok(only.clone().marked_like(string)),
        _ => Err(string.unusable()),
    }
}

/// The parser counts characters, and spans are of bytes.
struct Cursor {
    characters: usize,
    bytes: usize,
}

impl Cursor {
    fn seek(&mut self, text: &str, character: usize) -> usize {
        let (before, after) = text.split_at(self.bytes);
        let steps = character.abs_diff(self.characters);
        if character >= self.characters {
            for letter in after.chars().take(steps) {
                self.bytes += letter.len_utf8();
                self.characters += 1;
            }
        } else {
            self.bytes -= before
                .chars()
                .rev()
                .take(steps)
                .map(char::len_utf8)
                .sum::<usize>();
            self.characters = character;
        }
        self.bytes
    }
}

struct Decoder<'a> {
    text: &'a Arc<Text>,
    parser: Parser<'a, StrInput<'a>>,
    cursor: Cursor,
    anchors: HashMap<usize, Written>,
    /// How many entries `<<` has copied.
    merged: usize,
}

struct Node {
    value: Written,
    range: Range<usize>,
}

impl<'a> Decoder<'a> {
    fn next(&mut self) -> Outcome<(Event<'a>, Range<usize>)> {
        // Parsers differ in what they refuse, so this is no proof that Terraform would fail.
        let (event, span) = self.parser.next().and_then(Result::ok).ok_or(UNSUPPORTED)?;
        let start = self.cursor.seek(self.text.as_str(), span.start.index());
        let end = self.cursor.seek(self.text.as_str(), span.end.index());
        Ok((event, start..end.max(start)))
    }

    fn origin(&self, range: Range<usize>) -> Origin {
        let origin = self.text.origin(range, Language::Yaml);
        let member = origin.span.clone().filter(|_| origin.form == Form::Literal);
        origin.with_member(member)
    }

    fn node(&mut self, event: Event, mut range: Range<usize>, depth: usize) -> Outcome<Node> {
        (depth < JSON_DEPTH).ok_or(OVER_BUDGET)?;
        let (value, anchor) = match event {
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).ok_or(Stop::Fails)?.clone();
                let value = value.with_member(self.origin(range.clone()).member);
                return Ok(Node { value, range });
            }
            Event::Scalar(text, style, anchor, None) => {
                (self.scalar(&text, style, &range)?, anchor)
            }
            Event::Scalar(text, _, anchor, Some(tag)) if tag.suffix == "str" => {
                (self.scalar(&text, ScalarStyle::Literal, &range)?, anchor)
            }
            Event::SequenceStart(anchor, None) => {
                let items = self.children(&mut range, depth)?;
                let list = Written::tuple(items.into_iter().map(|item| item.value).collect())?;
                (list.at(self.origin(range.clone())), anchor)
            }
            Event::MappingStart(anchor, None) => {
                let children = self.children(&mut range, depth)?;
                (
                    self.mapping(&children)?.at(self.origin(range.clone())),
                    anchor,
                )
            }
            _ => return Err(UNSUPPORTED),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Node { value, range })
    }

    /// Reads to the end of a collection, and stretches `range` to it.
    fn children(&mut self, range: &mut Range<usize>, depth: usize) -> Outcome<Vec<Node>> {
        let has_brackets = self.text.as_str()[range.clone()].starts_with(['[', '{']);
        let mut children: Vec<Node> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, closer) => {
                    range.end = match children.last() {
                        _ if has_brackets => (closer.start + 1).min(closer.end),
                        Some(last) => last.range.end,
                        None => range.end,
                    }
                    .max(range.start);
                    return Ok(children);
                }
                (event, inner) => children.push(self.node(event, inner, depth + 1)?),
            }
            (children.len() < VALUE_WEIGHT).ok_or(OVER_BUDGET)?;
        }
    }

    fn mapping(&mut self, children: &[Node]) -> Outcome {
        let mut entries = Vec::new();
        for [key, value] in children.as_chunks().0 {
            if &self.text.as_str()[key.range.clone()] == "<<" {
                // Terraform merges one mapping, in the order written.
                value.value.as_object().map_err(|_| UNSUPPORTED)?;
                self.merged += value.value.member_count();
                (self.merged < VALUE_WEIGHT).ok_or(OVER_BUDGET)?;
                entries.extend(value.value.entries()?);
                continue;
            }
            let whole = self.origin(key.range.start..value.range.end.max(key.range.end));
            let key = key.value.clone().with_member(whole.member);
            entries.push(Entry::keyed(&key, value.value.clone())?);
        }
        Written::object(entries)
    }

    fn scalar(&self, text: &str, style: ScalarStyle, range: &Range<usize>) -> Outcome {
        let holes = self.text.holes_in(range).iter();
        let value = match Why::among(holes.map(|hole| &hole.value.why)) {
            Some(why) => Written::unknown(why),
            None if style == ScalarStyle::Plain
                && let Some(typed) = resolve(text) =>
            {
                Written::settled(typed)
            }
            None => self.string(text, range)?,
        };
        Ok(value.at(self.origin(range.clone())))
    }

    /// Maps each line that is written as it reads, so that JSON in a block scalar keeps its places.
    fn string(&self, text: &str, range: &Range<usize>) -> Outcome {
        let (mut builder, mut at) = (Builder::default(), range.start);
        for line in text.split_inclusive('\n') {
            let content = line.trim_suffix('\n');
            match self.text.as_str()[at..range.end].find(content) {
                Some(found) => {
                    let part = at + found..at + found + content.len();
                    at = part.end;
                    builder.push_part(self.text, part, Quoting::Nested)?;
                    builder.push_str(&line[content.len()..])?;
                }
                None => {
                    at = range.end;
                    builder.push_str(line)?;
                }
            }
        }
        Ok(builder.finish())
    }
}

/// What Terraform makes of a scalar without quotes, unless that is the string itself.
fn resolve(text: &str) -> Option<Outcome> {
    let in_radix = |digits: &str, radix| {
        let integer = i64::from_str_radix(digits, radix).ok()?;
        Some(Ok(number::integer_value(integer)))
    };
    let is_date = text.split_once('-').is_some_and(|(year, rest)| {
        year.len() == 4 && year.parse::<u16>().is_ok() && rest.split('-').count() >= 2
    });
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Ok(Written::null())),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Some(Ok(true.into()))
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(Ok(false.into()))
        }
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => {
            None
        }
        _ if let Some(digits) = text.strip_prefix("0x") => in_radix(digits, 16),
        _ if let Some(digits) = text.strip_prefix("0o") => in_radix(digits, 8),
        _ if is_date && text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok() => {
            Some(Ok(format!("{text}T00:00:00Z").into()))
        }
        _ if is_date || text.to_ascii_lowercase().ends_with(".inf") => Some(Err(UNSUPPORTED)),
        _ => Some(number::parse(text)).filter(|number| !matches!(number, Err(Stop::Fails))),
    }
}
