//! Keeps text from a plan from acting as Markdown or HTML.

use super::inert;

/// What stands between backticks stays code. The rest is ours, and is escaped all the same.
pub fn prose(text: &str) -> String {
    let (text, mut markdown) = (inert(text), String::new());
    let pieces: Vec<_> = text.split('`').collect();
    for (at, piece) in pieces.iter().enumerate() {
        if at % 2 == 1 {
            markdown.extend(["`", if piece.is_empty() { "\"\"" } else { piece }, "`"]);
            continue;
        }
        for c in piece.chars() {
            markdown.extend(
                "\\*_[]<>~$&#"
                    .contains(c)
                    .then_some('\\')
                    .into_iter()
                    .chain([c])
                    .chain((c == '@').then_some('\u{200b}')),
            );
        }
    }
    markdown
}

/// Renderers disagree on a backslash before `\|`, so a pipe is written as an escape that they leave alone.
pub fn cell(text: &str) -> String {
    prose(text).replace('|', "\\u007c")
}

pub fn html(text: &str) -> String {
    inert(text)
        .chars()
        .map(|c| {
            if c.is_ascii_punctuation() && !"._-".contains(c) {
                format!("&#{};", u32::from(c))
            } else {
                c.to_string()
            }
        })
        .collect()
}

pub fn fence(language: &str, lines: &[String]) -> String {
    let longest_run = lines
        .iter()
        .flat_map(|line| line.split(|c| c != '`'))
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let body: String = lines
        .iter()
        .map(|line| format!("{}\n", inert(line)))
        .collect();
    format!("{fence}{language}\n{body}{fence}\n\n")
}
