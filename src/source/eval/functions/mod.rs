//! Terraform's built-in functions.

mod collections;
mod encoding;
mod files;
mod format;
mod go_regex;
mod network;
mod numbers;
mod patterns;
mod sets;
mod strings;

use super::{Evaluator, Scope, TYPES_IN_A_STEP};
use crate::source::syntax::{Call, Expr};
use crate::source::written::{Outcome, Stop, UNSUPPORTED, Why, Written};
use itertools::Itertools;

/// They answer differently in each run, or in each plan.
const IMPURE: &[&str] = &["timestamp", "plantimestamp", "uuid", "bcrypt"];

/// How much of its arguments a function reads. That decides what it costs, which marks it passes on,
/// and whether an unknown deep inside an argument stops it.
#[derive(Clone, Copy)]
enum Reads {
    /// It picks one member, or none.
    Little,
    /// It compares its arguments' types.
    Types,
    /// It moves members about without looking into them.
    Members,
    /// It converts or moves every part, and each keeps its own mark.
    Parts,
    /// It reads everything, and deals with unknowns itself.
    AllOrHoles,
    All,
}

/// A function that needs nothing but its arguments.
type Function = (Reads, fn(&[Written]) -> Outcome);

fn exactly<const N: usize>(arguments: &[Written]) -> Outcome<&[Written; N]> {
    arguments.as_array().ok_or(Stop::Fails)
}

fn only(arguments: &[Written]) -> Outcome<&Written> {
    Ok(&exactly::<1>(arguments)?[0])
}

fn find(name: &str) -> Option<Function> {
    let tables = [
        collections::find,
        sets::find,
        strings::find,
        encoding::find,
        format::find,
        numbers::find,
        network::find,
    ];
    tables.into_iter().find_map(|find| find(name))
}

impl Evaluator<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, scope: Scope) -> Outcome {
        match (call.name.as_str(), &call.arguments[..]) {
            ("try" | "can", _) if call.expands_last => return Err(UNSUPPORTED),
            ("try", choices) => return self.first_sound(choices, scope),
            ("can", [_]) => return self.can(&call.arguments, scope),
            _ => {}
        }
        let arguments = call.arguments.iter().map(|it| self.member(it, scope));
        let mut arguments: Vec<_> = arguments.try_collect()?;
        if let Some(last) = arguments.pop_if(|_| call.expands_last) {
            self.spend(last.member_count())?;
            arguments.extend(last.items()?);
        }
        self.apply(&call.name, &arguments, scope)
    }

    fn apply(&mut self, name: &str, arguments: &[Written], scope: Scope) -> Outcome {
        let unknown = Why::among(arguments.iter().filter_map(Written::why));
        if let Some(impure) = IMPURE.iter().find(|impure| **impure == name) {
            return Err(Stop::Unknown(Why::Impure(impure)));
        }
        if let Some(result) = self.source.terragrunt_function(name, arguments) {
            return result;
        }
        if let Some(result) = self.with_pattern(name, arguments) {
            return result;
        }
        if let Some(result) = self.with_context(name, arguments, scope) {
            return Ok(result?.marked_like(&arguments[0]));
        }
        let Some((reads, function)) = find(name) else {
            return Err(unknown.map_or(UNSUPPORTED, Stop::Unknown));
        };
        let cost = match reads {
            Reads::Little => Written::text_weight,
            Reads::Types => |it: &Written| it.weight() / TYPES_IN_A_STEP,
            Reads::Members => Written::member_count,
            Reads::Parts | Reads::All | Reads::AllOrHoles => Written::weight,
        };
        let is_deep = matches!(reads, Reads::All | Reads::AllOrHoles);
        let spent = arguments.iter().map(cost).sum();
        self.spend(spent)?;
        if let (Reads::All, Some(why)) = (reads, unknown) {
            return Err(Stop::Unknown(why));
        }
        let mut result = function(arguments)?;
        let made = if is_deep {
            result.weight()
        } else {
            cost(&result)
        };
        self.spend(made.saturating_sub(spent))?;
        let is_secret = |it: &Written| it.secret || (is_deep && it.holds_secret());
        result.secret |= name != "nonsensitive" && arguments.iter().any(is_secret);
        Ok(result)
    }

    /// `try`. Unlike Terraform it keeps a value with an unknown inside, if nothing was done to that unknown.
    fn first_sound(&mut self, choices: &[Expr], scope: Scope) -> Outcome {
        for (at, choice) in choices.iter().enumerate() {
            let doubts = self.doubts;
            match self.eval(choice, scope) {
                Ok(value) if self.doubts == doubts => return Ok(value),
                Err(_) if self.doubts == doubts => {}
                doubtful => {
                    if self.source.is_edited {
                        // Only to note what the others read.
                        _ = self.first_sound(&choices[at + 1..], scope);
                    }
                    let why = doubtful.ok().and_then(|value| value.why().map(Why::spread));
                    return Err(why.map_or(UNSUPPORTED, Stop::Unknown));
                }
            }
        }
        Err(Stop::Fails)
    }

    fn can(&mut self, choice: &[Expr], scope: Scope) -> Outcome {
        match self.first_sound(choice, scope) {
            Ok(_) => Ok(true.into()),
            Err(Stop::Fails) => Ok(false.into()),
            Err(unknown) => Err(unknown),
        }
    }
}
