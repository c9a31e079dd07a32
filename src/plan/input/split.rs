//! Finds the plans among log lines and other documents.

use super::not_a_plan;
use super::other::Other;
use super::{InFolder, Refusal};
use crate::plan::Plan;
use serde::Deserialize;

/// Each failure may have read to the end of the input, so only this many are tried.
const MOST_BROKEN: usize = 20;

/// Each plan, and a refusal for each that cannot be judged. Never empty.
pub fn plans_in(text: &str) -> Vec<Result<Plan<'_>, Refusal>> {
    if let Some(refusal) = not_a_plan::by_first_bytes(text) {
        return vec![Err(refusal)];
    }
    let mut split = Split {
        text,
        found: Vec::new(),
        others: Vec::new(),
        broken: 0,
        has_error_line: false,
    };
    let mut at = 0;
    while at < text.len() && split.broken < MOST_BROKEN {
        at = split.read_from(at);
    }
    split.finish()
}

/// The value at the start of `text`, and its length.
fn first_value<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values
        .next()
        .unwrap_or_else(|| Err(serde::de::Error::custom("nothing to read")))?;
    Ok((value, values.byte_offset()))
}

struct Split<'a> {
    text: &'a str,
    found: Vec<Result<Plan<'a>, Refusal>>,
    others: Vec<Other>,
    broken: usize,
    has_error_line: bool,
}

impl<'a> Split<'a> {
    fn end_of_line(&self, from: usize) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[from..])
            .map_or(self.text.len(), |at| from + at + 1)
    }

    /// Reads one document or one log line, and returns where the next begins.
    fn read_from(&mut self, at: usize) -> usize {
        let rest = self.text[at..].trim_start_matches([' ', '\t', '\r', '\u{feff}']);
        let start = self.text.len() - rest.len();
        // What is indented after a broken document is a part of it.
        let is_debris = self.broken > 0 && start > at;
        let opens_object = rest.strip_prefix('{').is_some_and(|inside| {
            inside
                .trim_ascii_start()
                .chars()
                .next()
                .is_none_or(|c| c == '"' || c == '}')
        });
        if opens_object && !is_debris {
            return self.document(start);
        }
        let end = self.end_of_line(start);
        let line = &self.text[start..end];
        // The setup-terraform wrapper repeats the whole output in a `::debug::` line.
        if !is_debris && !line.starts_with("::") {
            if let Some(offset) = line.find("{\"format_version\"") {
                return self.document(start + offset);
            }
            if not_a_plan::has_plan_keys(line) && self.broken == 0 {
                self.broken += 1;
                self.found.push(Err(not_a_plan::entangled()));
            }
            self.has_error_line |= not_a_plan::is_error_line(line);
        }
        end
    }

    fn document(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        let fault = match first_value::<Plan>(rest) {
            Ok((plan, length)) if plan.is_plan() => {
                self.found
                    .push(not_a_plan::unusable(&plan).map_or(Ok(plan), Err));
                return start + length;
            }
            Ok(_) => None,
            Err(error) => Some(error),
        };
        let lines_before = || memchr::memchr_iter(b'\n', &self.text.as_bytes()[..start]).count();
        match first_value::<Other>(rest) {
            Ok((other, length)) if other.claims_to_be_a_plan() => {
                self.broken += 1;
                self.found
                    .push(Err(not_a_plan::malformed(fault.as_ref(), lines_before())));
                start + length
            }
            Ok((other, length)) => {
                self.others.push(other);
                start + length
            }
            Err(error) => {
                self.broken += 1;
                self.found
                    .push(Err(not_a_plan::broken(rest, &error, lines_before())));
                self.end_of_line(start)
            }
        }
    }

    fn finish(mut self) -> Vec<Result<Plan<'a>, Refusal>> {
        if self.found.iter().all(|found| {
            found
                .as_ref()
                .is_err_and(|refusal| refusal.in_folder != InFolder::Error)
        }) {
            let broken = self.found.pop().and_then(Result::err);
            return vec![Err(not_a_plan::diagnose(
                self.text,
                &self.others,
                broken,
                self.has_error_line,
            ))];
        }
        // Beside a plan, each of these is another plan that did not arrive.
        self.found
            .iter_mut()
            .filter_map(|found| found.as_mut().err())
            .for_each(|refusal| refusal.in_folder = InFolder::Error);
        let missing = not_a_plan::in_place_of_a_plan(&self.others)
            .or(self.has_error_line.then(not_a_plan::error_output));
        self.found
            .extend(missing.map(|refusal| Err(Refusal::new(refusal.message))));
        self.found
    }
}
