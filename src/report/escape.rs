//! Keeps text from a plan from acting on a terminal or a CI log.

use std::borrow::Cow;
use std::fmt::Write;

const RUN: usize = 32;

fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line without control characters, direction marks, or the `##[` and `##vso[` that runners obey anywhere in a line.
/// The escapes mean the same character in JSON, TOML and HCL strings.
pub fn inert(text: &str) -> Cow<'_, str> {
    escape(text, is_active)
}

/// The same for finished JSON, whose only raw control characters are its own line ends.
pub fn inert_json(json: String) -> String {
    match escape(&json, |c| c != '\n' && is_active(c)) {
        Cow::Owned(escaped) => escaped + "\n",
        Cow::Borrowed(_) => json + "\n",
    }
}

fn escape(text: &str, is_active: impl Fn(char) -> bool) -> Cow<'_, str> {
    let (mut escaped, mut copied) = (String::new(), 0);
    let may_matter = |byte: u8| (byte < b' ') | (byte == b'#') | (byte >= 0x7f);
    // Without an early exit, the compiler tests a run of bytes at once.
    let has_any = |run: &[u8; RUN]| {
        run.iter()
            .fold(0, |any, byte| any | u8::from(may_matter(*byte)))
            != 0
    };
    let (runs, rest) = text.as_bytes().as_chunks();
    let doubtful = runs.iter().enumerate().filter(|(_, run)| has_any(run));
    let doubtful = doubtful
        .map(|(number, run)| (number, &run[..]))
        .chain([(runs.len(), rest)]);
    let bytes = doubtful.flat_map(|(number, run)| (number * RUN..).zip(run));
    for (at, _) in bytes.filter(|(at, byte)| may_matter(**byte) && text.is_char_boundary(*at)) {
        let opener = ["##[", "##vso["]
            .into_iter()
            .find(|it| text[at..].starts_with(it));
        let at = at + opener.map_or(0, |it| it.len() - 1);
        if let Some(c) = text[at..].chars().next()
            && (opener.is_some() || is_active(c))
        {
            let _ = write!(escaped, "{}\\u{:04x}", &text[copied..at], u32::from(c));
            copied = at + c.len_utf8();
        }
    }
    if copied == 0 {
        text.into()
    } else {
        (escaped + &text[copied..]).into()
    }
}

#[cfg(test)]
mod tests {
    use super::inert;

    #[test]
    fn only_what_can_act_is_escaped() {
        assert_eq!(
            inert("a\u{1b}[2J\n\u{9b}\u{202e}\u{7f}\u{61c}"),
            "a\\u001b[2J\\u000a\\u009b\\u202e\\u007f\\u061c"
        );
        assert_eq!(
            inert("##[error] ##vso[task]"),
            "##\\u005berror] ##vso\\u005btask]"
        );
        assert_eq!(inert("across two runs###[x"), "across two runs###\\u005bx");
        assert_eq!(inert("a[0] → é #[x]"), "a[0] → é #[x]");
    }
}
