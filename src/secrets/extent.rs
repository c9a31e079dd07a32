//! How far a value reaches in a command or in a file of settings. In doubt, it reaches further.

use std::ops::Range;

/// The first character outside quotes, and not escaped, at which `ends` holds of the rest.
fn unquoted_end(text: &str, ends: impl Fn(&str) -> bool) -> usize {
    let (mut quote, mut escaped) = (None, false);
    for (at, c) in text.char_indices() {
        if quote.is_none() && !escaped && ends(&text[at..]) {
            return at;
        }
        if matches!(c, '"' | '\'' | '`')
            && (!escaped || quote.is_none())
            && quote.is_none_or(|open| open == c)
        {
            quote = quote.xor(Some(c));
        }
        escaped = c == '\\' && (!escaped) || (c == '\r' && escaped);
    }
    text.len()
}

/// The length of the command with which the text begins.
pub fn of_command(text: &str) -> usize {
    unquoted_end(text, |rest| {
        ["\n", " && ", " | ", " || ", "; "]
            .iter()
            .any(|end| rest.starts_with(end))
    })
}

/// Past spaces, and past a backslash that continues the line.
fn value_start(text: &str, from: usize) -> usize {
    let rest = text[from..].trim_start_matches([' ', '\t']);
    let continued = rest
        .strip_prefix('\\')
        .filter(|next| next.starts_with(['\r', '\n']));
    text.len() - continued.map_or(rest, str::trim_start).len()
}

/// The next word, unless that is another long option.
pub fn of_word(text: &str, from: usize) -> Range<usize> {
    let start = value_start(text, from);
    let value = &text[start..];
    let is_option = text[..start].ends_with(' ')
        && value
            .strip_prefix("--")
            .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase()));
    if is_option {
        return start..start;
    }
    start..start + unquoted_end(value, |rest| rest.starts_with(char::is_whitespace))
}

pub fn of_line(text: &str, from: usize) -> Range<usize> {
    // The pattern may have taken the line's end.
    let from = text[..from].trim_suffix("\n").trim_suffix("\r").len();
    let start = value_start(text, from);
    if text[start..].starts_with(['"', '\'']) && !text[start..].starts_with(r#"""""#) {
        return of_word(text, start);
    }
    let mut lines = text[start..].split('\n');
    let first = lines.next().unwrap_or_default();
    let opening = first.trim_end();
    let length = |line: &str| line.len() + 1;
    let more: usize = if let Some(marker) = heredoc_marker(opening) {
        let lines = itertools::Itertools::take_while_inclusive(lines, |line| {
            !line.trim().starts_with(marker)
        });
        lines.map(length).sum()
    } else if matches!(
        opening.trim_end_matches(['-', '+']),
        "" | "|" | ">" | "[" | "{"
    ) || opening.ends_with('\\')
    {
        let own = indentation(&text[text[..start].rfind('\n').map_or(0, |at| at + 1)..]);
        let is_inside =
            |line: &&str| indentation(line) > own || line.trim_start().starts_with("- ");
        lines.take_while(is_inside).map(length).sum()
    } else {
        0
    };
    start..start + first.len() + more
}

/// What ends the heredoc or the triple quotes that this text opens.
fn heredoc_marker(opening: &str) -> Option<&str> {
    match opening.strip_prefix("<<") {
        Some(rest) => rest
            .split(['-', '~', '"', '\'', ' '])
            .find(|word| !word.is_empty()),
        None => (opening == r#"""""#).then_some(opening),
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// A value may hold spaces where its name starts a line or follows `;`, or where it is set off by a space.
pub fn of_assigned(text: &str, name: usize, from: usize) -> Range<usize> {
    let earlier = text[..name].trim_end_matches([' ', '\t']);
    let starts_setting = earlier.is_empty() || earlier.ends_with(['\n', ';']);
    let is_option = text[name..].starts_with('-');
    if (starts_setting && !is_option) || text[from..].starts_with([' ', '<']) {
        of_line(text, from)
    } else {
        of_word(text, from)
    }
}
