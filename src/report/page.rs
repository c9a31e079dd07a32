//! Lines and paragraphs for a terminal, with or without colour.

use super::inert;
use owo_colors::{OwoColorize, Style as Paint};
use std::fmt::Write;

pub const WIDTH: usize = 100;
pub const PLAIN: Paint = Paint::new();
pub const BOLD: Paint = Paint::new().bold();
pub const DIM: Paint = Paint::new().dimmed();

/// No line starts with a plan's text, so none can be a workflow command.
pub struct Page {
    pub text: String,
    pub is_coloured: bool,
    pub indent: &'static str,
}

impl Page {
    fn paint(&mut self, text: &str, paint: Paint) {
        if self.is_coloured {
            let _ = write!(self.text, "{}", inert(text).style(paint));
        } else {
            self.text.push_str(&inert(text));
        }
    }

    pub fn line(&mut self, parts: &[(&str, Paint)]) {
        self.line_with(parts, "");
    }

    /// One line, with `aside` at the right margin.
    pub fn line_with(&mut self, parts: &[(&str, Paint)], aside: &str) {
        self.text.push_str(self.indent);
        for (text, paint) in parts {
            self.paint(text, *paint);
        }
        if !aside.is_empty() {
            let used: usize = parts.iter().map(|(text, _)| text.chars().count()).sum();
            let gap = WIDTH.saturating_sub(self.indent.len() + used + aside.chars().count());
            self.text.extend(std::iter::repeat_n(' ', gap.max(2)));
            self.paint(aside, DIM);
        }
        self.text.push('\n');
    }

    /// Wraps at spaces that are outside backticks.
    pub fn paragraph(&mut self, label: &str, text: &str) {
        let (first_lead, later_lead) = match label {
            "" => ("  ".to_owned(), "  "),
            _ => (format!("  {label}: "), "    "),
        };
        let mut lead = first_lead.as_str();
        let (mut start, mut last_space, mut in_code) = (0, None, false);
        for (at, byte) in text.bytes().chain(*b" ").enumerate() {
            in_code ^= byte == b'`';
            if byte != b' ' || (in_code && at < text.len()) {
                continue;
            }
            let overflows = self.indent.len() + lead.len() + at - start > WIDTH;
            if let Some(space) = last_space.filter(|_| overflows) {
                self.line(&[(lead, BOLD), (&text[start..space], PLAIN)]);
                (start, lead) = (space + 1, later_lead);
            }
            last_space = Some(at);
        }
        self.line(&[(lead, BOLD), (&text[start..], PLAIN)]);
    }
}
