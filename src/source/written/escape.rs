//! The escapes of HCL's and JSON's strings. Their parsers read them too, but do not say where each one was.

use super::Quoting;
use crate::model::value::Str;
use compact_str::ToCompactString;

/// What the escape at the start of `text` stands for, and its length.
pub fn read(text: &str, quoting: Quoting) -> Option<(Str, usize)> {
    if text.starts_with("$${") || text.starts_with("%%{") {
        return (quoting != Quoting::JsonString).then(|| (text[1..3].into(), 3));
    }
    if !matches!(quoting, Quoting::Quoted | Quoting::JsonString) {
        return None;
    }
    let hex = |range| u32::from_str_radix(text.get(range)?, 16).ok();
    let (meaning, length) = match text.strip_prefix('\\')?.chars().next()? {
        'n' => ('\n', 2),
        'r' => ('\r', 2),
        't' => ('\t', 2),
        'b' => ('\u{8}', 2),
        'f' => ('\u{c}', 2),
        'U' => (char::from_u32(hex(2..10)?)?, 10),
        'u' => match char::from_u32(hex(2..6)?) {
            Some(meaning) => (meaning, 6),
            None => {
                let pair = [hex(2..6)? as u16, hex(8..12)? as u16];
                (char::decode_utf16(pair).next()?.ok()?, 12)
            }
        },
        itself @ ('"' | '\\' | '/') => (itself, 2),
        _ => return None,
    };
    Some((meaning.to_compact_string(), length))
}
