//! A path as text. A map's key and a member's name can be secrets too.

use super::{Secrets, quoted};
use crate::model::path::Step;
use std::fmt::Write;

impl Secrets<'_> {
    pub fn hides(self, step: &Step) -> bool {
        matches!(step, Step::Key { text, secret } | Step::Member { text, secret }
            if *secret || !self.is_harmless(text))
    }

    pub fn path(self, steps: &[Step]) -> String {
        let is_plain = |text: &str| {
            !text.is_empty()
                && text
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"._-/".contains(&byte))
        };
        let mut shown = String::with_capacity(
            steps
                .iter()
                .map(|it| it.name().map_or(4, str::len) + 2)
                .sum(),
        );
        for step in steps {
            let dot = if shown.is_empty() { "" } else { "." };
            match step {
                _ if self.hides(step) => shown.push_str("[…]"),
                Step::Field(text) | Step::Key { text, .. } if is_plain(text) => {
                    shown.extend([dot, text])
                }
                Step::Member { text, .. } if is_plain(text) => shown.extend(["[", text, "]"]),
                Step::Field(text) | Step::Key { text, .. } | Step::Member { text, .. } => {
                    shown.extend(["[", &quoted(text), "]"])
                }
                Step::Index(at) => drop(write!(shown, "[{at}]")),
            }
        }
        shown
    }
}
