//! Lists of command-line arguments, from which the provider removes the empty strings.

use super::NEWEST_RECORDED;
use crate::compare::shape::{Shape, ordered, plain};
use crate::compare::{Flag, Site};
use crate::model::value::{ABSENT, Value};
use crate::model::{Rule, say};

/// `ignored` is the rule for the difference that an empty string makes, and `dropped` the one for its flag.
pub fn without_empty(ignored: &'static Rule, dropped: &'static Rule) -> Shape {
    let same_when_sent =
        move |site: &Site| has_empty(site.after) && sent(site.before).eq(sent(site.after));
    ordered(plain()).when(ignored, same_when_sent).checked_by(move |site, flags| {
        if has_empty(site.after) {
            let message = say!(
                "{} holds an empty string. The provider (as of {NEWEST_RECORDED}) leaves it out, so the later arguments shift left.",
                site.place()
            );
            flags.push(Flag::new(&site.with(&ABSENT, site.after), dropped, message));
        }
    })
}

fn sent(arguments: &Value) -> impl Iterator<Item = &Value> {
    arguments
        .items()
        .iter()
        .filter(|argument| !argument.is_empty())
}

fn has_empty(arguments: &Value) -> bool {
    arguments.items().iter().any(Value::is_empty)
}
