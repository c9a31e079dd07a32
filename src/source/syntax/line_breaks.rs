//! hcl-edit refuses a line break in parts of a `for`, and reads past one that ends an object's item. So where it
//! fails, it is shown the same text without those breaks, in which no offset has moved.

/// What a piece of text lies in.
#[derive(Clone, Copy, PartialEq)]
pub enum Within<'a> {
    /// A file or a block, where a line break ends an item.
    Items,
    /// The same, with a count of its `=` and `:`.
    Object(usize),
    /// Brackets, a `for` or an interpolation, where it is only space.
    Expression,
    Quotes,
    /// With its delimiter.
    Heredoc(&'a str),
    TemplateFile,
}

/// hcl-edit compares each key of an object with all before it.
pub const MOST_KEYS: usize = 20_000;

/// `None` if an object has too many keys.
pub fn without_needless_breaks(text: &str, outermost: Within) -> Option<String> {
    let (mut shown, mut open) = (String::with_capacity(text.len()), Vec::new());
    while let Some(letter) = text[shown.len()..].chars().next() {
        let rest = &text[shown.len()..];
        let within = open.last().copied().unwrap_or(outermost);
        (within != Within::Object(MOST_KEYS + 1)).then_some(())?;
        let is_code = matches!(
            within,
            Within::Items | Within::Object(_) | Within::Expression
        );
        let (gap, after) = rest.split_at(if is_code { gap_length(rest) } else { 0 });
        if gap.is_empty() {
            let length = if is_code {
                code(rest, &shown, &mut open)
            } else {
                literal(rest, within, shown.ends_with('\n'), &mut open)
            };
            shown.push_str(&rest[..length.unwrap_or(letter.len_utf8())]);
        } else if within == Within::Expression {
            shown.push_str(&" ".repeat(gap.len()));
        } else if gap.contains('\n') && after.starts_with('(') && !shown.ends_with(['{', ',']) {
            shown.extend([",", &" ".repeat(gap.len() - 1)]);
        } else {
            shown.push_str(gap);
        }
    }
    Some(shown)
}

/// Of the space and the comments with which the text starts.
fn gap_length(text: &str) -> usize {
    let mut rest = text.trim_ascii_start();
    loop {
        let end = match rest.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text.len() - rest.len(),
        };
        let after = rest[end.len()..].split_once(end);
        rest = after.map_or("", |(_, after)| after.trim_ascii_start());
    }
}

/// Opens or closes what the next token does, and gives its length unless that is one character.
fn code<'a>(rest: &'a str, before: &str, open: &mut Vec<Within<'a>>) -> Option<usize> {
    match rest.as_bytes() {
        [b'"', ..] => open.push(Within::Quotes),
        [b'(' | b'[', ..] => open.push(Within::Expression),
        [b'{', ..] if starts_for(&rest[1..]) => open.push(Within::Expression),
        [b'{', ..]
            if follows_a_header(before) && open.last().is_none_or(|it| *it == Within::Items) =>
        {
            open.push(Within::Items)
        }
        [b'{', ..] => open.push(Within::Object(0)),
        [b'=' | b':', ..] if let Some(Within::Object(keys)) = open.last_mut() => *keys += 1,
        [b')' | b']' | b'}', ..] => _ = open.pop(),
        [b'<', b'<', ..] => {
            let line = rest.split_inclusive('\n').next()?;
            open.push(Within::Heredoc(line[2..].trim_prefix('-').trim()));
            return Some(line.len());
        }
        _ => {}
    }
    None
}

fn follows_a_header(before: &str) -> bool {
    before
        .trim_end()
        .ends_with(|last: char| last.is_alphanumeric() || last == '"')
}

fn starts_for(inside: &str) -> bool {
    inside[gap_length(inside)..]
        .strip_prefix("for")
        .is_some_and(|rest| {
            let gap = gap_length(rest);
            gap > 0 && !rest[gap..].starts_with(['=', ':'])
        })
}

/// Like `code`, in a string.
fn literal(rest: &str, within: Within, starts_line: bool, open: &mut Vec<Within>) -> Option<usize> {
    match (rest.as_bytes(), within) {
        ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => Some(3),
        ([b'$' | b'%', b'{', ..], _) => {
            open.push(Within::Expression);
            Some(2)
        }
        ([b'\\', b'\\' | b'"', ..], Within::Quotes) => Some(2),
        ([b'"', ..], Within::Quotes) => open.pop().and(None),
        (_, Within::Heredoc(delimiter)) if starts_line => {
            let line = rest.split_inclusive('\n').next()?;
            open.pop_if(|_| line.trim() == delimiter)
                .map(|_| line.trim_end().len())
        }
        _ => None,
    }
}
