//! Reads a large plan in parts, side by side, and lets go of the text that nothing needs: a third of most plans.

use super::cut::{Cutter, STARTS};
use crate::plan::Plan;
use std::io::Read;

/// The text of an input, as far as it has been cut. Each part is a JSON object by itself, if the cuts are right.
#[derive(Default)]
pub struct Parts([Vec<u8>; STARTS.len() + 1]);

struct Part<'a> {
    text: &'a mut Vec<u8>,
    is_state: bool,
}

/// The members in one part, and its text if they borrow none of it.
type Parsed<'a> = (Plan<'a>, Option<&'a mut Vec<u8>>);

impl Parts {
    /// `None` unless the input is one sound plan and nothing else. If it `can_be_reread`, some text is lost even then.
    pub fn read(
        &mut self,
        cutter: &mut Cutter<impl Read + Send>,
        can_be_reread: bool,
    ) -> Option<Plan<'_>> {
        let mut has_more = true;
        let parts = self.0.iter_mut().map_while(|text| {
            let is_state = has_more.then(|| cutter.is_at_state())?;
            let read = cutter.read_part(text);
            has_more = matches!(read, Ok(true));
            Some(read.ok().map(|_| Part { text, is_state }))
        });
        let parsed = crate::parallel::map_unordered(parts, |part| part?.parse(can_be_reread))?;
        let (plans, spent): (Vec<_>, Vec<_>) = parsed.into_iter().unzip();
        let plan = plans.into_iter().try_fold(Plan::default(), Plan::with)?;
        (plan.is_plan() && super::not_a_plan::unusable(&plan).is_none()).then_some(())?;
        spent
            .into_iter()
            .flatten()
            .for_each(|text| *text = Vec::new());
        Some(plan)
    }

    pub fn into_texts(self) -> impl Iterator<Item = Vec<u8>> {
        self.0.into_iter()
    }
}

impl<'a> Part<'a> {
    fn parse(self, can_be_reread: bool) -> Option<Parsed<'a>> {
        fn members(text: &[u8]) -> Option<Plan<'_>> {
            serde_json::from_str(str::from_utf8(text).ok()?).ok()
        }
        if self.is_state
            && let Some(state) = members(self.text)?.only_state()
        {
            if can_be_reread {
                *self.text = Vec::new();
            }
            return Some((state, Some(self.text)));
        }
        Some((members(self.text)?, None))
    }
}

impl Plan<'_> {
    /// `None` if it has a member that may borrow its text.
    fn only_state(self) -> Option<Plan<'static>> {
        let Plan {
            resource_changes: None,
            resource_drift,
            deferred_changes: None,
            configuration: None,
            variables: None,
            format_version,
            planned_values,
            prior_state,
            errored,
            complete,
        } = self
        else {
            return None;
        };
        Some(Plan {
            format_version,
            resource_drift,
            planned_values,
            prior_state,
            errored,
            complete,
            ..Plan::default()
        })
    }

    /// `None` if both have one of the members.
    fn with(self, other: Self) -> Option<Self> {
        fn either<T>(a: Option<T>, b: Option<T>) -> Option<Option<T>> {
            (a.is_none() || b.is_none()).then(|| a.or(b))
        }
        Some(Self {
            format_version: either(self.format_version, other.format_version)?,
            resource_changes: either(self.resource_changes, other.resource_changes)?,
            resource_drift: either(self.resource_drift, other.resource_drift)?,
            planned_values: either(self.planned_values, other.planned_values)?,
            deferred_changes: either(self.deferred_changes, other.deferred_changes)?,
            prior_state: either(self.prior_state, other.prior_state)?,
            configuration: either(self.configuration, other.configuration)?,
            variables: either(self.variables, other.variables)?,
            errored: either(self.errored, other.errored)?,
            complete: either(self.complete, other.complete)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reading it whole gives the same report, so no other test would notice if every cut failed.
    #[test]
    fn a_recorded_plan_is_read_in_parts_and_its_state_is_let_go() {
        let path = "/fixtures/plans/seeds-aws6.46.0-tf1.15.5/plan.json";
        let text = std::fs::read(env!("CARGO_MANIFEST_DIR").to_owned() + path).unwrap();
        let mut cutter = Cutter::new(text.take(u64::MAX), Vec::new(), None);
        let mut parts = Parts::default();
        assert_eq!(parts.read(&mut cutter, false).unwrap().changes().count(), 4);
        let kept = parts.into_texts().filter(|text| !text.is_empty());
        let starts: Vec<_> = kept.map(|text| text[..12].to_vec()).collect();
        assert_eq!(
            starts,
            [b"{\"format_ver", b"{\"resource_c", b"{\"configurat"]
        );
    }
}
