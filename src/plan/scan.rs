//! Reads a plan out of text. Nearly all the time goes on checking JSON that is then skipped,
//! so a large plan is cut between its top-level members and the parts are read side by side.

use super::Plan;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// A member's key, and the first character of its value.
type Start = (&'static str, char);

/// In Terraform's order.
const PART_STARTS: [Start; 3] = [
    ("\"resource_changes\":", '['),
    ("\"prior_state\":", '{'),
    ("\"configuration\":", '{'),
];
const JSON_SPACE: [char; 4] = [' ', '\t', '\r', '\n'];
const WORTH_TWO_CORES: usize = 4 << 20;

/// The value at the start of `text`, and its length.
pub fn first_value<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values
        .next()
        .unwrap_or_else(|| Err(serde::de::Error::custom("nothing to read")))?;
    Ok((value, values.byte_offset()))
}

/// The plan at the start of `text`, and its length. `None` for all that is not a large, sound plan,
/// which [`first_value`] then reads, with its errors.
pub fn in_parts(text: &str) -> Option<(Plan<'_>, usize)> {
    if text.len() < WORTH_TWO_CORES {
        return None;
    }
    let (plan, rest) = parts(text.strip_prefix('{')?, &PART_STARTS)?;
    let rest = rest.strip_prefix('}')?;
    Some((plan, text.len() - rest.len()))
}

/// Reads up to the first of `starts` while another thread searches for it, and goes on from there.
fn parts<'a>(text: &'a str, starts: &[Start]) -> Option<(Plan<'a>, &'a str)> {
    let later = || {
        let found = |(at, start)| Some((from_member(text, start)?, &starts[at + 1..]));
        let (cut, starts) = starts.iter().copied().enumerate().find_map(found)?;
        Some((cut, parts(cut, starts)))
    };
    let (first, later) = crate::parallel::join(true, || members(text, starts), later);
    let (mut plan, left_over) = first?;
    let Some((cut, later)) = later else {
        return Some((plan, left_over));
    };
    // Where the two did not meet, the search was misled by something inside a member.
    let (later, rest) = later.filter(|_| cut.len() == left_over.len())?;
    plan.absorb(later).then_some((plan, rest))
}

/// The text from the first member that looks like this one.
fn from_member(text: &str, (key, opener): Start) -> Option<&str> {
    memchr::memmem::find_iter(text.as_bytes(), key).find_map(|at| {
        let follows_comma = text[..at].trim_end_matches(JSON_SPACE).ends_with(',');
        let value = text[at + key.len()..].trim_start_matches(JSON_SPACE);
        (follows_comma && value.starts_with(opener)).then(|| &text[at..])
    })
}

/// Reads `"key":value` pairs for as long as commas join them, up to one of `stops`.
fn members<'a>(mut text: &'a str, stops: &[Start]) -> Option<(Plan<'a>, &'a str)> {
    fn take<'a, T: Deserialize<'a>>(text: &mut &'a str) -> Option<T> {
        let (value, length) = first_value(text).ok()?;
        *text = text[length..].trim_start_matches(JSON_SPACE);
        Some(value)
    }
    let mut plan = Plan::default();
    loop {
        let (key, mut member) = (take::<&str>(&mut text)?, Plan::default());
        text = text.strip_prefix(':')?;
        match key {
            "format_version" | "plan_format_version" => member.format_version = take(&mut text)?,
            "resource_changes" => member.resource_changes = take(&mut text)?,
            "resource_drift" => member.resource_drift = take(&mut text)?,
            "planned_values" => member.planned_values = take(&mut text)?,
            "deferred_changes" => member.deferred_changes = take(&mut text)?,
            "prior_state" => member.prior_state = take(&mut text)?,
            "configuration" => member.configuration = take(&mut text)?,
            "variables" => member.variables = take(&mut text)?,
            "complete" => member.complete = take(&mut text)?,
            "errored" => member.errored = take(&mut text)?,
            _ => drop(take::<IgnoredAny>(&mut text)?),
        }
        plan.absorb(member).then_some(())?;
        match text.strip_prefix(',') {
            Some(rest) => text = rest.trim_start_matches(JSON_SPACE),
            None => return Some((plan, text)),
        }
        if stops.iter().any(|(key, _)| text.starts_with(key)) {
            return Some((plan, text));
        }
    }
}

impl Plan<'_> {
    /// False if both have one of the members.
    fn absorb(&mut self, other: Self) -> bool {
        fn fill<T>(slot: &mut Option<T>, value: Option<T>) -> bool {
            value.is_none_or(|value| slot.replace(value).is_none())
        }
        let Self {
            format_version,
            resource_changes,
            resource_drift,
            planned_values,
            deferred_changes,
            prior_state,
            configuration,
            variables,
            errored,
            complete,
        } = other;
        fill(&mut self.format_version, format_version)
            && fill(&mut self.resource_changes, resource_changes)
            && fill(&mut self.resource_drift, resource_drift)
            && fill(&mut self.planned_values, planned_values)
            && fill(&mut self.deferred_changes, deferred_changes)
            && fill(&mut self.prior_state, prior_state)
            && fill(&mut self.configuration, configuration)
            && fill(&mut self.variables, variables)
            && fill(&mut self.errored, errored)
            && fill(&mut self.complete, complete)
    }
}
