//! Rewrites a string, with as little change to the way it is written as will do.

use super::align::quoted_length;
use super::edit::{Edit, has_comment, has_template};
use super::place::spelt_out;
use super::{Left, spell};
use crate::source::written::{Form, Language, Quoting, Span, Text, Written};
use crate::source::{Source, Standing};
use itertools::Itertools;
use std::ops::Range;

pub fn rewrite(source: &Source, value: &Written, old: &Text, new: &str) -> Result<Edit, Left> {
    let span = value.origin.span.as_ref().ok_or(Left::Computed(None))?;

    if value.origin.form == Form::Literal
        && (span.quoting == Quoting::Bare || !has_template(span.text()))
    {
        return literal(span, old.as_str(), new);
    }
    // No `jsonencode` gives another layout, so the call goes, if it has no expression in it.
    if let Some(encoded) = value
        .encoded()
        .filter(|_| span.text().starts_with("jsonencode("))
    {
        span.holds(spelt_out(encoded)?)
            .ok_or_else(|| Left::computed(value))?;
        (!has_comment(span.text())).ok_or(Left::Comment)?;
        let (file, end) = (&span.file, span.range.end);
        let can_be_heredoc =
            file.line_end(end) == end && file.newline(end) == "\n" && !new.contains('\r');
        let heredoc = heredoc("<<JSON\nJSON", new).filter(|_| can_be_heredoc);
        let text = heredoc.map_or_else(|| spell::value_at(&new.into(), span), Ok)?;
        return Ok(Edit::new(file, span.range.clone(), text));
    }
    let ending = new
        .strip_prefix(old.as_str())
        .filter(|it| spell::is_harmless(it));
    let Some((ending, pattern)) = ending.zip(pattern(value, span)) else {
        return part(old, new).ok_or_else(|| Left::computed(value));
    };
    // Another caller's value may have that ending already.
    let ends_in_value =
        pattern.ends_with('}') || pattern.trim_end_matches(char::is_alphabetic).ends_with('%');
    if ends_in_value && splits_word(new, old.as_str().len()) {
        return Err(Left::computed(value));
    }
    if ends_in_value && source.standing(&span.file) == Standing::Shared {
        return Err(Left::Shared(span.file.path.clone()));
    }
    let end = span.range.start + pattern.len();
    Ok(Edit::new(&span.file, end..end, ending))
}

/// A quoted template or a call to `format`, up to the quote that closes its text.
fn pattern<'a>(value: &Written, span: &'a Span) -> Option<&'a str> {
    let written = span.text();
    let end = match written
        .strip_prefix("format(")
        .filter(|it| it.starts_with('"'))
    {
        Some(arguments) => written.len() - arguments.len() + quoted_length(arguments.as_bytes()),
        None if value.origin.form == Form::Computed => return None,
        None => written.len(),
    };
    Some(written.get(..end)?.strip_suffix('"')?.trim_suffix('\\'))
}

fn literal(span: &Span, old: &str, new: &str) -> Result<Edit, Left> {
    let (file, written) = (&span.file, span.text());
    let has_other_line_ends = match file.newline(span.range.start) {
        "\n" => new.contains('\r'),
        crlf => new.matches('\n').count() != new.matches(crlf).count(),
    };
    let text = if span.language == Language::Plain {
        (!has_other_line_ends).ok_or(Left::LineEnds)?;
        spell::escaped(new, span.quoting)?
    } else if written.starts_with("<<")
        && !has_other_line_ends
        && let Some(heredoc) = heredoc(written, new)
    {
        heredoc
    } else if let Some((before, after)) = written.split_once(old)
        && before.ends_with(['"', '\'']) == (span.language != Language::Yaml || !after.is_empty())
        && !old.is_empty()
        && spell::is_harmless(new)
        && (!after.is_empty() || new.parse::<f64>().is_err())
    {
        [before, new, after].concat()
    } else {
        spell::value_at(&new.into(), span)?
    };
    Ok(Edit::new(file, span.range.clone(), text))
}

/// The same heredoc with another content.
fn heredoc(written: &str, new: &str) -> Option<String> {
    let lines = written.split_inclusive('\n').collect_vec();
    let [opener, body @ .., closer] = &lines[..] else {
        return None;
    };
    (new.ends_with('\n') && new.lines().all(|it| it.trim() != closer.trim())).then_some(())?;
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let is_filled = |line: &&str| !line.trim().is_empty();
    let narrowest = body
        .iter()
        .copied()
        .filter(is_filled)
        .min_by_key(|it| margin(it));
    let is_flush = new.lines().filter(is_filled).any(|it| margin(it) == 0);
    let (opener, indent) = match narrowest {
        Some(line) if opener.starts_with("<<-") && is_flush => {
            (opener.to_string(), &line[..margin(line)])
        }
        _ => (opener.replacen("<<-", "<<", 1), ""),
    };
    let content = spell::escaped(new, Quoting::Heredoc).ok()?;
    let indented = |line| {
        if is_filled(&line) {
            [indent, line]
        } else {
            ["", line]
        }
    };
    let content: String = content.split_inclusive('\n').flat_map(indented).collect();
    Some([&opener, &content, *closer].concat())
}

/// Replaces only what differs, if that is written as it reads.
fn part(old: &Text, new: &str) -> Option<Edit> {
    let (mut gone, mut added) = differing(old.as_str(), new);
    // Half of a word means nothing by itself: `"${var.gb}GB"` must not become `"${var.gb}048"`.
    let texts = [old.as_str(), new];
    while splits_word(texts[0], gone.start) || splits_word(texts[1], added.start) {
        (gone.start, added.start) = (gone.start - 1, added.start - 1);
    }
    while splits_word(texts[0], gone.end) || splits_word(texts[1], added.end) {
        (gone.end, added.end) = (gone.end + 1, added.end + 1);
    }
    // Nothing has no place, so the letter before it is replaced too.
    if gone.is_empty() {
        gone.start = old.as_str().floor_char_boundary(gone.start.checked_sub(1)?);
        added.start = gone.start;
    }
    let origin = old.origin(gone.clone(), Language::Plain);
    let span = origin
        .span
        .filter(|it| origin.form == Form::Literal && it.text() == &old.as_str()[gone])?;
    let text = spell::escaped(&new[added], span.quoting).ok()?;
    (!text.contains(['\r', '\n'])).then(|| Edit::new(&span.file, span.range.clone(), text))
}

/// Whether the offset lies inside a word or a number.
fn splits_word(text: &str, at: usize) -> bool {
    let around = at
        .checked_sub(1)
        .and_then(|before| text.as_bytes().get(before..=at));
    around.is_some_and(|bytes| {
        bytes
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || *byte == b'.')
    })
}

/// What is left of each text without the start and the end that they share.
pub fn differing(old: &str, new: &str) -> (Range<usize>, Range<usize>) {
    fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
        a.zip(b)
            .take_while(|(a, b)| a == b)
            .map(|it| it.0.len_utf8())
            .sum()
    }
    let start = shared(old.chars(), new.chars());
    let end = shared(old[start..].chars().rev(), new[start..].chars().rev());
    (start..old.len() - end, start..new.len() - end)
}
