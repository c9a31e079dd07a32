//! What `terraform fmt` makes of a line by the lines around it: its indentation, and the columns of its `=` and its comment.

use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

/// A line as the formatter counts them: a heredoc is part of the line that opens it.
#[derive(Default)]
pub struct Line {
    pub range: Range<usize>,
    /// Its first `=`, unless a bracket after that is left unmatched.
    equals: Option<usize>,
    /// Each `=` that follows code.
    assignments: Vec<usize>,
    /// A comment that follows code.
    comment: Option<usize>,
    /// How many more brackets it opens than it closes.
    opens: i64,
}

/// For each level of indentation, how many brackets are open on the line that began it.
#[derive(Clone, Default)]
pub struct Levels(Vec<i64>);

impl Levels {
    /// Moves past a line, and gives its level.
    pub fn pass(&mut self, line: &Line) -> usize {
        let mut closed = -line.opens;
        while closed > 0
            && let Some(open) = self.0.pop()
        {
            self.0.extend((open > closed).then_some(open - closed));
            closed -= open;
        }
        let level = self.0.len();
        self.0.extend((line.opens > 0).then_some(line.opens));
        level
    }
}

impl Line {
    pub fn is_aligned_with_others(&self) -> bool {
        self.equals.or(self.comment).is_some()
    }
}

pub fn lines(text: &[u8]) -> Vec<Line> {
    let most = memchr::memchr_iter(b'\n', text).count() + 1;
    let (mut lines, mut line) = (Vec::with_capacity(most), Line::default());
    let (mut at, mut opened_before_equals, mut has_code) = (0, 0, false);
    loop {
        let rest = text.get(at..).unwrap_or_default();
        let length = match rest {
            [] | [b'\n', ..] => {
                let end = text.len().min(at + 1);
                line.range.end = end;
                line.equals = line.equals.filter(|_| line.opens == opened_before_equals);
                lines.push(std::mem::take(&mut line));
                if rest.is_empty() {
                    return lines;
                }
                (at, line.range.start, has_code) = (end, end, false);
                continue;
            }
            [b'#', ..] | [b'/', b'/', ..] => {
                line.comment = has_code.then_some(at);
                memchr::memchr(b'\n', rest).unwrap_or(rest.len())
            }
            [b'/', b'*', inside @ ..] => {
                memchr::memmem::find(inside, b"*/").map_or(rest.len(), |it| it + 4)
            }
            [b'"', ..] => quoted_length(rest),
            [b'<', b'<', ..] => heredoc_length(rest),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..] => 2,
            [b'=', ..] if has_code => {
                if line.equals.is_none() {
                    (line.equals, opened_before_equals) = (Some(at), line.opens);
                }
                line.assignments.push(at);
                1
            }
            [b' ', ..] => run(rest, |it| *it == b' '),
            [b'a'..=b'z', ..] => run(rest, |it| matches!(it, b'a'..=b'z' | b'_' | b'.')),
            [byte, ..] => {
                line.opens += i64::from(b"{[(".contains(byte)) - i64::from(b"}])".contains(byte));
                1
            }
        };
        has_code |= !rest[0].is_ascii_whitespace();
        at += length;
    }
}

fn run(text: &[u8], goes_on: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|it| goes_on(it)).count()
}

/// With its quotes and its interpolations.
pub fn quoted_length(text: &[u8]) -> usize {
    if let Some(end) = memchr::memchr3(b'"', b'\\', b'{', &text[1..])
        && text[1 + end] == b'"'
    {
        return end + 2;
    }
    // What would close each string and each brace that is open.
    let (mut closers, mut at) = (vec![b'"'], 1);
    while let (Some(closer), Some(rest @ [byte, ..])) = (closers.last().copied(), text.get(at..)) {
        at += 1;
        match (closer, rest) {
            _ if *byte == closer => _ = closers.pop(),
            (b'"', [b'\\', ..]) => at += 1,
            (b'"', [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => at += 2,
            (b'"', [b'$' | b'%', b'{', ..]) => {
                closers.push(b'}');
                at += 1;
            }
            (b'}', [b'{', ..]) => closers.push(b'}'),
            (b'}', [b'"', ..]) => closers.push(b'"'),
            _ => {}
        }
    }
    at.min(text.len())
}

fn heredoc_length(text: &[u8]) -> usize {
    let mut lines = text.split_inclusive(|it| *it == b'\n');
    let opener = lines.next().unwrap_or_default();
    let marker = opener[2..].trim_prefix(b"-").trim_ascii();
    let mut length = opener.len();
    for line in lines {
        if line.trim_ascii() == marker {
            return length + line.trim_ascii_end().len();
        }
        length += line.len();
    }
    length
}

/// The text must start where a [`Line`] does, within these levels.
pub fn indented(text: &[u8], mut levels: Levels) -> Vec<u8> {
    let mut indented = Vec::with_capacity(text.len());
    for line in lines(text) {
        let (level, whole) = (levels.pass(&line), &text[line.range]);
        match whole.trim_ascii_start() {
            [] => indented.extend(whole),
            content => indented.extend(std::iter::repeat_n(&b' ', 2 * level).chain(content)),
        }
    }
    indented
}

/// The text must start where a [`Line`] does.
pub fn aligned(text: &[u8]) -> Vec<u8> {
    // A `=` that was lined up may no longer be one that is.
    let (mut squeezed, mut copied) = (Vec::with_capacity(text.len()), 0);
    for at in lines(text).into_iter().flat_map(|line| line.assignments) {
        squeezed.extend(text[copied..at].trim_ascii_end().iter().chain(b" "));
        copied = at;
    }
    squeezed.extend(&text[copied..]);
    column(&column(&squeezed, |line| line.equals), |line| line.comment)
}

fn column(text: &[u8], cell: fn(&Line) -> Option<usize>) -> Vec<u8> {
    let (mut aligned, lines) = (Vec::with_capacity(text.len()), lines(text));
    let lead = |line: &Line| Some(text[line.range.start..cell(line)?].trim_ascii_end());
    let width = |lead: &[u8]| match lead.is_ascii() && !lead.contains(&b'\r') {
        true => lead.len(),
        false => String::from_utf8_lossy(lead)
            .trim_prefix('\u{feff}')
            .graphemes(true)
            .count(),
    };
    for chain in lines.chunk_by(|a, b| cell(a).is_some() == cell(b).is_some()) {
        let widest = chain
            .iter()
            .filter_map(lead)
            .map(width)
            .max()
            .unwrap_or_default();
        for line in chain {
            if let Some(lead) = lead(line) {
                aligned.extend(lead);
                aligned.extend(std::iter::repeat_n(b' ', widest + 1 - width(lead)));
            }
            aligned.extend(&text[cell(line).unwrap_or(line.range.start)..line.range.end]);
        }
    }
    aligned
}
