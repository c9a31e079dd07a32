//! `regex`, `regexall` and `replace`.

use super::strings::{spliced, text_of};
use super::{exactly, go_regex};
use crate::limits::VALUE_WEIGHT;
use crate::source::eval::Evaluator;
use crate::source::written::{
    Entry, ListKind, OVER_BUDGET, Outcome, Stop, Type, UNSUPPORTED, Why, Written,
};
use foldhash::HashMap;
use itertools::Itertools;
use regex::{Captures, Regex, RegexBuilder};
use std::cell::RefCell;
use std::rc::Rc;

const LONGEST_PATTERN: usize = 1 << 12;
pub const STEPS_FOR_A_PATTERN: usize = 1 << 10;
const BYTES_SEARCHED_IN_A_STEP: usize = 256;
const MOST_COMPILED: usize = 64;
const LARGEST_COMPILED: usize = 1 << 20;

thread_local! {
    static COMPILED: RefCell<HashMap<String, Option<Rc<Regex>>>> = RefCell::default();
}

impl Evaluator<'_, '_> {
    /// `None` if no function here has that name.
    pub(super) fn with_pattern(&mut self, name: &str, arguments: &[Written]) -> Option<Outcome> {
        let function = match name {
            "regex" => regex,
            "regexall" => regexall,
            "replace" => replace,
            _ => return None,
        };
        let mut apply = || {
            if let Some(why) = Why::among(arguments.iter().filter_map(Written::why)) {
                return Err(Stop::Unknown(why));
            }
            self.spend(arguments.iter().map(Written::weight).sum())?;
            let mut result = function(self, arguments)?;
            result.secret |= arguments.iter().any(Written::holds_secret);
            self.spend(result.weight()).and(Ok(result))
        };
        Some(apply())
    }

    fn compile(&mut self, pattern: &str) -> Outcome<Rc<Regex>> {
        (pattern.len() <= LONGEST_PATTERN).ok_or(OVER_BUDGET)?;
        COMPILED.with_borrow_mut(|compiled| {
            if !compiled.contains_key(pattern) {
                self.spend(STEPS_FOR_A_PATTERN)?;
                if compiled.len() > MOST_COMPILED {
                    compiled.clear();
                }
                let mut builder = RegexBuilder::new(&go_regex::translated(pattern));
                let regex = builder.size_limit(LARGEST_COMPILED).build();
                compiled.insert(pattern.to_owned(), regex.ok().map(Rc::new));
            }
            compiled[pattern].clone().ok_or(UNSUPPORTED)
        })
    }

    /// To settle each match, the search may read on to the end of the text.
    fn matches<'t>(&mut self, regex: &Regex, text: &'t str) -> Outcome<Vec<Captures<'t>>> {
        let cost = regex.captures_len() + text.len() / BYTES_SEARCHED_IN_A_STEP;
        let paid = |found| self.spend(cost).and(Ok(found));
        regex.captures_iter(text).map(paid).collect()
    }
}

/// The whole match, or its groups as a list or, if they have names, as an object.
fn matched(regex: &Regex, captures: &Captures) -> Outcome {
    let group = |found: Option<regex::Match>| match found {
        Some(found) => Ok(found.as_str().into()),
        None => Written::null().convert(&Type::String),
    };
    let names = regex.capture_names().flatten().collect_vec();
    match (names.len(), captures.len() - 1) {
        (_, 0) => group(captures.get(0)),
        (0, _) => Written::tuple(captures.iter().skip(1).map(group).try_collect()?),
        (named, all) if named == all => {
            let entry = |name| Ok(Entry::new(name, group(captures.name(name))?));
            Written::object(names.into_iter().map(entry).try_collect()?)
        }
        _ => Err(Stop::Fails),
    }
}

fn regex(evaluator: &mut Evaluator, arguments: &[Written]) -> Outcome {
    let [pattern, subject] = exactly(arguments)?;
    let subject = subject.string()?;
    let regex = evaluator.compile(&pattern.string()?)?;
    matched(&regex, &regex.captures(&subject).ok_or(Stop::Fails)?)
}

fn regexall(evaluator: &mut Evaluator, arguments: &[Written]) -> Outcome {
    let [pattern, subject] = exactly(arguments)?;
    let subject = subject.string()?;
    let regex = evaluator.compile(&pattern.string()?)?;
    let (mut found, mut weight) = (Vec::new(), 0);
    for captures in evaluator.matches(&regex, &subject)? {
        weight += found.push_mut(matched(&regex, &captures)?).weight();
        (weight <= VALUE_WEIGHT / 4).ok_or(OVER_BUDGET)?;
    }
    let of = found.first().map_or(Type::Any, Written::type_of);
    Written::list(found, ListKind::List(of))
}

fn replace(evaluator: &mut Evaluator, arguments: &[Written]) -> Outcome {
    let [value, old, new] = exactly(arguments)?;
    let (old, new) = (old.string()?, new.string()?);
    let text = text_of(value)?;
    let subject = text.as_str();
    let Some(pattern) = old.strip_circumfix('/', '/') else {
        if !subject.contains(&*old) {
            return value.convert(&Type::String);
        }
        let found = subject.match_indices(&*old);
        return spliced(
            &text,
            found.map(|(at, _)| (at..at + old.len(), new.clone())),
        );
    };
    (new.matches('$').count().saturating_mul(subject.len()) / 16 < VALUE_WEIGHT)
        .ok_or(OVER_BUDGET)?;
    let regex = evaluator.compile(pattern)?;
    let change = |captures: Captures| {
        let mut expanded = String::new();
        captures.expand(&new, &mut expanded);
        (captures.get_match().range(), expanded.into())
    };
    spliced(
        &text,
        evaluator.matches(&regex, subject)?.into_iter().map(change),
    )
}
