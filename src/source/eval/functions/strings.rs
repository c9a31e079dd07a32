//! Functions on strings. Those that cut and join keep the source map, and any holes.

use super::collections::as_list_of;
use super::{Function, Reads, exactly, only};
use crate::model::value::Str;
use crate::source::written::{
    Builder, OVER_BUDGET, Outcome, Quoting, Stop, Text, Type, UNSUPPORTED, Written,
};
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;
use unicode_segmentation::UnicodeSegmentation;

const MOST_SPACES: usize = 1 << 16;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "basename" => (Reads::All, |it| basename(&only(it)?.string()?)),
        "dirname" => (Reads::All, |it| dirname(&only(it)?.string()?)),
        "chomp" => (Reads::AllOrHoles, |it| {
            cut(only(it)?, |it| it.trim_end_matches(['\r', '\n']))
        }),
        "trimspace" => (Reads::AllOrHoles, |it| cut(only(it)?, str::trim)),
        "trim" => (Reads::All, |it| {
            cut_by(it, |text, set| text.trim_matches(|it| set.contains(it)))
        }),
        "trimprefix" => (Reads::All, |it| {
            cut_by(it, |text, prefix| text.trim_prefix(prefix))
        }),
        "trimsuffix" => (Reads::All, |it| {
            cut_by(it, |text, suffix| text.trim_suffix(suffix))
        }),
        "startswith" => (Reads::All, |it| {
            test(it, |text, part| text.starts_with(part))
        }),
        "endswith" => (Reads::All, |it| test(it, |text, part| text.ends_with(part))),
        "strcontains" => (Reads::All, |it| test(it, |text, part| text.contains(part))),
        "lower" => (Reads::All, |it| {
            recased(it, |letter| letter.to_lowercase().next())
        }),
        "upper" => (Reads::All, |it| recased(it, upper)),
        "title" => (Reads::All, title),
        "strrev" => (Reads::All, |it| {
            Ok(only(it)?.string()?.graphemes(true).rev().join("").into())
        }),
        "indent" => (Reads::AllOrHoles, indent),
        "join" => (Reads::AllOrHoles, join),
        "split" => (Reads::All, split),
        "substr" => (Reads::All, substr),
        _ => return None,
    })
}

/// The text of a string, a number or a boolean, even if it has holes.
pub fn text_of(value: &Written) -> Outcome<Arc<Text>> {
    let string = value.convert(&Type::String)?;
    string
        .partial_text()
        .cloned()
        .ok_or_else(|| value.unusable())
}

pub fn part_of(text: &Arc<Text>, range: Range<usize>) -> Outcome {
    let mut builder = Builder::default();
    builder.push_part(text, range, Quoting::Bare)?;
    Ok(builder.finish())
}

/// Puts something else in the place of each range.
pub fn spliced(text: &Arc<Text>, changes: impl Iterator<Item = (Range<usize>, Str)>) -> Outcome {
    let (mut builder, mut copied) = (Builder::default(), 0);
    for (range, new) in changes {
        builder.push_part(text, copied..range.start, Quoting::Bare)?;
        builder.push_str(&new)?;
        copied = range.end;
    }
    builder.push_part(text, copied..text.as_str().len(), Quoting::Bare)?;
    Ok(builder.finish())
}

fn cut(value: &Written, keep: impl Fn(&str) -> &str) -> Outcome {
    let text = text_of(value)?;
    let kept = text
        .as_str()
        .substr_range(keep(text.as_str()))
        .map_or_default(Range::from);
    if kept.len() == text.as_str().len() {
        return value.convert(&Type::String);
    }
    part_of(&text, kept)
}

fn cut_by(arguments: &[Written], keep: for<'a> fn(&'a str, &str) -> &'a str) -> Outcome {
    let [value, other] = exactly(arguments)?;
    let other = other.string()?;
    cut(value, |text| keep(text, &other))
}

fn test(arguments: &[Written], holds: fn(&str, &str) -> bool) -> Outcome {
    let [text, part] = exactly(arguments)?;
    Ok(holds(&text.string()?, &part.string()?).into())
}

/// Go maps one letter to one letter, so `ß` stays.
fn upper(letter: char) -> Option<char> {
    letter.to_uppercase().exactly_one().ok()
}

fn recased(arguments: &[Written], change: fn(char) -> Option<char>) -> Outcome {
    let text = only(arguments)?.string()?;
    let letters = text.chars().map(|letter| change(letter).unwrap_or(letter));
    Ok(letters.collect::<String>().into())
}

fn title(arguments: &[Written]) -> Outcome {
    let (mut titled, mut starts_word) = (String::new(), true);
    for letter in only(arguments)?.string()?.chars() {
        titled.push(upper(letter).filter(|_| starts_word).unwrap_or(letter));
        starts_word = letter.is_whitespace()
            || (letter.is_ascii() && !letter.is_ascii_alphanumeric() && letter != '_');
    }
    Ok(titled.into())
}

fn indent(arguments: &[Written]) -> Outcome {
    let [spaces, value] = exactly(arguments)?;
    let (spaces, text) = (spaces.natural()?, text_of(value)?);
    (spaces <= MOST_SPACES).ok_or(OVER_BUDGET)?;
    let spaces = Str::from(" ".repeat(spaces));
    let line_starts = text.as_str().match_indices('\n').map(|(at, _)| at + 1);
    spliced(&text, line_starts.map(|at| (at..at, spaces.clone())))
}

fn join(arguments: &[Written]) -> Outcome {
    let (separator, lists) = arguments.split_first().ok_or(Stop::Fails)?;
    (!lists.is_empty()).ok_or(Stop::Fails)?;
    let (separator, mut builder) = (separator.string()?, Builder::default());
    let items = lists
        .iter()
        .map(|list| as_list_of(list, Type::String)?.items());
    let items: Vec<_> = items.flatten_ok().try_collect()?;
    for (at, item) in items.iter().enumerate() {
        builder.push_str(if at == 0 { "" } else { &separator })?;
        builder.push_value(item, None)?;
    }
    Ok(builder.finish())
}

fn split(arguments: &[Written]) -> Outcome {
    let [separator, value] = exactly(arguments)?;
    let (separator, text) = (separator.string()?, value.string()?);
    let parts = text.split(&*separator);
    let parts = parts.filter(|part| !separator.is_empty() || !part.is_empty());
    (parts.clone().count() <= crate::limits::VALUE_WEIGHT / 4).ok_or(OVER_BUDGET)?;
    Written::strings(parts.map(Written::from).collect())
}

fn substr(arguments: &[Written]) -> Outcome {
    let [value, offset, length] = exactly(arguments)?;
    let (text, mut offset) = (value.string()?, offset.integer()?);
    if offset < 0 {
        offset += text.graphemes(true).count() as i64;
    }
    let length = usize::try_from(length.integer()?).unwrap_or(usize::MAX);
    let kept = text
        .graphemes(true)
        .skip(offset.max(0) as usize)
        .take(length);
    Ok(kept.collect::<String>().into())
}

fn basename(path: &str) -> Outcome {
    let last = path.rsplit('/').find(|part| !part.is_empty());
    Ok(last
        .unwrap_or(if path.is_empty() { "." } else { "/" })
        .into())
}

fn dirname(path: &str) -> Outcome {
    let folder = match path.rfind('/') {
        None => return Ok(".".into()),
        Some(0) => return Ok("/".into()),
        Some(at) => &path[..at],
    };
    let parts = folder.split('/').skip_while(|part| *part == "..");
    let first = usize::from(!folder.starts_with(".."));
    let is_clean = !parts
        .skip(first)
        .any(|part| matches!(part, "" | "." | ".."));
    is_clean.ok_or(UNSUPPORTED)?;
    Ok(folder.trim_prefix("./").into())
}
