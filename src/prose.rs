//! Sentences. In every message, text from a plan stands between backticks, so reports can tell it from ours.

use std::fmt::Display;

/// Wraps text in backticks. Its own backticks are escaped as in JSON and HCL.
pub fn code(text: impl Display) -> String {
    format!("`{}`", text.to_string().replace('`', "\\u0060"))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Joins the first few items, and counts the rest.
pub fn first_few(items: impl IntoIterator<Item = impl AsRef<str>>, few: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(few)
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// Cuts text to about `width` bytes.
pub fn shorten(mut text: String, width: usize) -> String {
    if text.len() > width {
        text.truncate(text.floor_char_boundary(width));
        text.push('…');
    }
    text
}

/// Keeps the first of equal items, in order.
pub fn distinct<T: Eq + std::hash::Hash + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = foldhash::HashSet::default();
    items
        .into_iter()
        .filter(|item| seen.insert(item.clone()))
        .collect()
}
