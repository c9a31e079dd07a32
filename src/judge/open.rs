//! Causes that are not known until apply.

use super::pending::{Feed, Feeder};
use super::{Court, Verdict, reasons};
use crate::compare::general::KNOWN_AFTER_APPLY;
use crate::compare::{Difference, Flag};
use crate::model::path::Path;
use crate::model::value::{Str, Value};
use crate::model::{Kind, Piece, say};
use crate::plan::configuration::{Block, Configuration, references};
use crate::plan::references::{Trail, trace};
use crate::resource::Resource;
use crate::rules::Arity;
use crate::source::written::{Why, Written};
use foldhash::HashSet;
use itertools::Itertools;

/// An unknown cause, and what it may come from.
pub struct OpenValue<'a> {
    pub path: Path,
    /// The old strings that turn unknown, one for each unknown. For matching only, as they may be secrets.
    pub old: Vec<Str>,
    pub arity: Arity,
    pub feed: Feed<'a>,
    pub spelling: Spelling,
}

/// What the source shows of an unknown value, where a plan has only its references.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// There is no source, or it tells no more.
    Unseen,
    /// Text is joined to what it refers to, or it refers to nothing that is unknown.
    NoPlainReference,
    /// It calls a function such as `uuid()`.
    Impure,
}

impl Spelling {
    fn of(written: &Written) -> Self {
        match written.why() {
            Some(Why::Impure(_)) => Self::Impure,
            _ if written.is_unknown() && written.partial_text().is_none() => Self::Unseen,
            Some(_) if !written.is_unknown() => Self::Unseen,
            _ => Self::NoPlainReference,
        }
    }
}

impl<'a> OpenValue<'a> {
    pub fn all(court: &Court<'a>, resource: &Resource, verdict: &Verdict) -> Vec<Self> {
        let open = verdict
            .causes()
            .filter(|cause| cause.rule == Some(&KNOWN_AFTER_APPLY));
        open.map(|cause| Self::new(court, resource, cause))
            .collect()
    }

    fn new(court: &Court<'a>, resource: &Resource, cause: &Difference) -> Self {
        let (arity, old) = match cause.after.is_list() {
            true => (Arity::List, members_that_turn_unknown(cause)),
            false => (
                Arity::One,
                cause.before.as_str().map(Str::from).into_iter().collect(),
            ),
        };
        Self {
            path: cause.path.clone(),
            old,
            arity,
            feed: court.pending.feed(&trail(resource, &cause.path)),
            spelling: written(resource, &cause.path)
                .as_ref()
                .map_or(Spelling::Unseen, Spelling::of),
        }
    }

    /// If nothing that it refers to is unknown, the plan alone shows that it calls a function such as `uuid()`.
    fn is_impure(&self) -> bool {
        self.spelling == Spelling::Impure || (self.feed.is_complete && !self.feed.meets_change)
    }

    /// The flag for a forcing value that no plan will ever know.
    pub fn impurity(&self, verdict: &Verdict) -> Option<Flag> {
        self.is_impure().then_some(())?;
        let cause = verdict
            .causes()
            .find(|cause| cause.forces && cause.path == self.path)?;
        Some(Flag {
            kind: Kind::Perpetual,
            rule: &reasons::IMPURE,
            message: say!(
                "{} comes from a function such as `timestamp()` or `uuid()`, so every plan will replace it again.",
                Piece::Place(self.path.clone())
            ),
            at: cause.clone(),
        })
    }
}

/// A change that an unknown value of a new object may come from.
pub struct Awaited<'a> {
    pub field: Str,
    pub feeder: Feeder<'a>,
}

impl<'a> Awaited<'a> {
    pub fn all(court: &Court<'a>, resource: &Resource) -> Vec<Self> {
        let Some((configuration, block)) = configured(resource) else {
            return Vec::new();
        };
        let mut all = Vec::new();
        for (attribute, value) in resource
            .after
            .entries()
            .iter()
            .filter(|it| it.1.holds_unknown())
        {
            let expression = block.expressions.member(attribute);
            if references(&expression).is_empty() {
                continue;
            }
            let mut paths = Vec::new();
            unknown_paths(value, &mut Vec::new(), &mut paths);
            for path in paths.iter().unique() {
                let trail = trace(configuration, block, &resource.address, &expression, path);
                let field = path.last().copied().unwrap_or(attribute);
                let feeders = court.pending.feed(&trail).feeders.into_iter();
                all.extend(feeders.map(|feeder| Self {
                    field: field.into(),
                    feeder,
                }));
            }
        }
        all
    }
}

/// The names that lead to each unknown in a value.
fn unknown_paths<'v>(value: &'v Value, path: &mut Vec<&'v str>, found: &mut Vec<Vec<&'v str>>) {
    if value.is_unknown() {
        found.push(path.clone());
    }
    for item in value.items() {
        unknown_paths(item, path, found);
    }
    for (name, inner) in value.entries() {
        path.push(name);
        unknown_paths(inner, path, found);
        path.pop();
    }
}

/// Empty unless the list keeps its length and all its known members.
fn members_that_turn_unknown(cause: &Difference) -> Vec<Str> {
    let (before, after) = (cause.before.items(), cause.after.items());
    let kept: HashSet<&str> = after.iter().filter_map(Value::as_str).collect();
    let gone = before
        .iter()
        .filter_map(Value::as_str)
        .filter(|old| !kept.contains(old));
    let gone: Vec<Str> = gone.map(Str::from).collect();
    let unknowns = after.iter().filter(|member| member.is_unknown()).count();
    let is_swap = before.len() == after.len()
        && gone.len() == unknowns
        && kept.len() + unknowns == after.len();
    if is_swap { gone } else { Vec::new() }
}

fn configured<'a>(resource: &Resource<'a>) -> Option<(&'a Configuration<'a>, &'a Block<'a>)> {
    resource
        .context
        .plan
        .configuration
        .as_ref()
        .zip(resource.configured_block())
}

pub fn trail(resource: &Resource, path: &Path) -> Trail {
    let names: Vec<_> = path.names().skip(1).collect();
    configured(resource).map_or_default(|(configuration, block)| {
        let expression = block.expressions.member(path.attribute());
        trace(configuration, block, &resource.address, &expression, &names)
    })
}

/// The value at `path` in the source, or the unknown that it lies in. `None` without source, and if it is left out.
pub fn written(resource: &Resource, path: &Path) -> Option<Written> {
    let source = &resource.context.source;
    let mut found = source
        .written_block(&resource.address, path.attribute())?
        .follow(&path.steps);
    let is_whole_path = found.len() == path.steps.len();
    let value = found.pop()?.value;
    (!value.is_null() && (is_whole_path || value.is_unknown())).then_some(value)
}
