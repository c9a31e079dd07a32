//! `regex`, `regexall` and `replace`.

use super::strings::{spliced, text_of};
use super::{Function, Reads, exactly};
use crate::limits::VALUE_WEIGHT;
use crate::source::written::{
    Entry, ListKind, OVER_BUDGET, Outcome, Stop, Type, UNSUPPORTED, Written,
};
use foldhash::HashMap;
use itertools::Itertools;
use regex::{Captures, Regex, RegexBuilder};
use std::cell::RefCell;
use std::rc::Rc;

const LONGEST_PATTERN: usize = 1 << 12;
const MOST_COMPILED: usize = 64;
const LARGEST_COMPILED: usize = 1 << 20;

thread_local! {
    static COMPILED: RefCell<HashMap<String, Option<Rc<Regex>>>> = RefCell::default();
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "regex" => (Reads::All, regex),
        "regexall" => (Reads::All, regexall),
        "replace" => (Reads::AllOrHoles, replace),
        _ => return None,
    })
}

fn compile(pattern: &str) -> Outcome<Rc<Regex>> {
    (pattern.len() <= LONGEST_PATTERN).ok_or(OVER_BUDGET)?;
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > MOST_COMPILED {
            compiled.clear();
        }
        let build = || {
            RegexBuilder::new(&super::go_regex::translated(pattern))
                .size_limit(LARGEST_COMPILED)
                .build()
        };
        let regex = compiled
            .entry(pattern.to_owned())
            .or_insert_with(|| build().ok().map(Rc::new));
        regex.clone().ok_or(UNSUPPORTED)
    })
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

fn regex(arguments: &[Written]) -> Outcome {
    let [pattern, subject] = exactly(arguments)?;
    let subject = subject.string()?;
    let regex = compile(&pattern.string()?)?;
    matched(&regex, &regex.captures(&subject).ok_or(Stop::Fails)?)
}

fn regexall(arguments: &[Written]) -> Outcome {
    let [pattern, subject] = exactly(arguments)?;
    let subject = subject.string()?;
    let regex = compile(&pattern.string()?)?;
    let (mut found, mut weight) = (Vec::new(), 0);
    for captures in regex.captures_iter(&subject) {
        weight += found.push_mut(matched(&regex, &captures)?).weight();
        (weight <= VALUE_WEIGHT / 4).ok_or(OVER_BUDGET)?;
    }
    let of = found.first().map_or(Type::Any, Written::type_of);
    Written::list(found, ListKind::List(of))
}

fn replace(arguments: &[Written]) -> Outcome {
    let [value, old, new] = exactly(arguments)?;
    let (old, new) = (old.string()?, new.string()?);
    let text = text_of(value.wholly_known()?)?;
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
    let regex = compile(pattern)?;
    let change = |captures: Captures| {
        let mut expanded = String::new();
        captures.expand(&new, &mut expanded);
        (captures.get_match().range(), expanded.into())
    };
    spliced(&text, regex.captures_iter(subject).map(change))
}
