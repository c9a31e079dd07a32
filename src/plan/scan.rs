//! Reads a plan out of text. Nearly all the time goes on checking JSON that is then skipped,
//! so a large plan is cut between its top-level members and the parts are read side by side.

use super::Plan;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// In Terraform's order, each with the first character of its value.
const PART_STARTS: [(&str, char); 3] = [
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
    let (mut parts, mut rest) = (Vec::new(), text.strip_prefix('{')?);
    for (key, opener) in PART_STARTS {
        if let Some((before, from_key)) = cut_before(rest, key, opener) {
            parts.push(before);
            rest = from_key;
        }
    }
    parts.push(rest);
    // Two cores each take two neighbours, and the first and last parts together are about half.
    parts.rotate_right(1);
    let mut read = crate::parallel::map(&parts, 2, |part| members(part)).into_iter();
    let (mut plan, after_last) = read.next()??;
    // Each part has to end between two members, or the cut was inside something else.
    let is_sound = after_last.starts_with('}')
        && read.all(|part| {
            part.is_some_and(|(part, left_over)| left_over.is_empty() && plan.absorb(part))
        });
    is_sound.then(|| (plan, text.len() - after_last.len() + 1))
}

/// Splits at the comma before the first member that looks like this one.
fn cut_before<'a>(text: &'a str, key: &str, opener: char) -> Option<(&'a str, &'a str)> {
    memchr::memmem::find_iter(text.as_bytes(), key).find_map(|at| {
        let before = text[..at].trim_end_matches(JSON_SPACE).strip_suffix(',')?;
        text[at + key.len()..]
            .trim_start_matches(JSON_SPACE)
            .starts_with(opener)
            .then(|| (before, &text[at..]))
    })
}

/// Reads `"key":value` pairs for as long as commas join them.
fn members(mut text: &str) -> Option<(Plan<'_>, &str)> {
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
            Some(rest) => text = rest,
            None => return Some((plan, text)),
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
