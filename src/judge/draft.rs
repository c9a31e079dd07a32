//! One resource, judged by its own values.

use super::assessment::{Assessment, Identity, Verdict};
use super::likeness::{Likeness, Traits};
use super::open::{Awaited, OpenValue};
use super::{Court, flags, verdict};
use crate::limits::{JSON_DEPTH, is_too_deep};
use crate::model::Action;
use crate::model::value::ABSENT;
use crate::plan::{Actions, ResourceChange};
use crate::prose::{code, shorten};
use crate::resource::Resource;
use crate::rules::{Knowledge, birthmarks};
use crate::secrets::Known;
use anyhow::{Result, anyhow, bail, ensure};

const PRINT_IT_AGAIN: &str = "Print it again with `terraform show -json tfplan`.";

/// An assessment that other resources may still change.
pub struct Draft<'a> {
    pub assessment: Assessment<'a>,
    /// The causes of its own verdict that are not known until apply.
    pub open: Vec<OpenValue<'a>>,
    /// Where a twin is sought: what the old object is like, and what the new one is.
    pub old_traits: Option<Box<Traits>>,
    pub new_traits: Option<Box<Traits>>,
    /// What the new one's unknown values wait for.
    pub awaited: Vec<Awaited<'a>>,
    /// The old object beside the one that may be its twin, whose verdict outranks its own.
    pub twin: Option<Box<Likeness<'a>>>,
}

impl<'a> Draft<'a> {
    pub fn new(court: &Court<'a>, change: &'a ResourceChange<'a>) -> Result<Self> {
        let knowledge = Knowledge::of(&change.type_name);
        let resource = read(court, change, knowledge)?;
        let differences = knowledge.differences(&resource);
        let mut flags = flags::raise(&resource, knowledge, &differences);
        let mut recurs_as = flags::recurrence(&resource, knowledge, &flags);
        let verdict = verdict::judge(&resource, knowledge, differences);
        let open = verdict
            .as_ref()
            .map_or_default(|verdict| OpenValue::all(court, &resource, verdict));
        for flag in open
            .iter()
            .filter_map(|value| value.impurity(verdict.as_ref()?))
        {
            flags.push(flag);
            recurs_as = Action::Replace;
        }
        let secrets = match verdict.is_some() || !flags.is_empty() {
            true => Known::of([&*resource.before, &*resource.after]),
            false => Known::default(),
        };
        let may_have_twin = court.twins.may_have(change);
        let traits = |values| Box::new(Traits::of(change, knowledge, values));
        let action = resource.action;
        Ok(Self {
            old_traits: (may_have_twin && action.destroys()).then(|| traits(&resource.before)),
            new_traits: (may_have_twin && action.creates()).then(|| traits(&resource.after)),
            awaited: match may_have_twin && action.creates() {
                true => Awaited::all(court, &resource),
                false => Vec::new(),
            },
            assessment: Assessment {
                change,
                action,
                old: Identity::of(&resource.before),
                birthmarks: match verdict.as_ref().and_then(|it| it.stake) {
                    Some(_) => birthmarks::of(&resource.before),
                    None => ABSENT.clone(),
                },
                verdict: verdict.map(Box::new),
                flags: flags.into(),
                recurs_as,
                unchecked: resource.unchecked(),
                secrets,
            },
            open,
            twin: None,
        })
    }

    /// The verdict that stands so far.
    pub fn verdict(&self) -> Option<&Verdict<'a>> {
        self.twin
            .as_ref()
            .map(|twin| &twin.verdict)
            .or(self.assessment.verdict.as_deref())
    }

    pub fn verdict_mut(&mut self) -> Option<&mut Verdict<'a>> {
        self.twin
            .as_mut()
            .map(|twin| &mut twin.verdict)
            .or(self.assessment.verdict.as_deref_mut())
    }

    /// The causes of that verdict that are not known until apply.
    pub fn open_values(&self) -> &[OpenValue<'a>] {
        self.twin.as_ref().map_or(&self.open, |twin| &twin.open)
    }
}

fn read<'a>(
    court: &Court<'a>,
    change: &'a ResourceChange<'a>,
    knowledge: Knowledge,
) -> Result<Resource<'a>> {
    let address = || code(shorten(change.address.to_string(), 200));
    let action = match &change.change.actions {
        Actions::Single(action) => *action,
        Actions::Replace { .. } => Action::Replace,
        Actions::Unfamiliar(words) => bail!(
            "{} has actions that Terraform does not print, {}. {PRINT_IT_AGAIN} If they come from a newer Terraform, upgrade tfverdict.",
            address(),
            code(format_args!("[{words}]"))
        ),
    };
    let resource = Resource::new(court.context, change, action).map_err(|error| match is_too_deep(&error) {
        true => anyhow!(
            "{} holds JSON that is nested more than {JSON_DEPTH} deep, which is the limit. Flatten it, or leave it out of the plan with `-target`.",
            address()
        ),
        false => anyhow!("{} holds a string that is not valid Unicode. {PRINT_IT_AGAIN}", address()),
    })?;
    let is_whole = (action == Action::Create || resource.before.is_object())
        && (action == Action::Delete || resource.after.is_object());
    ensure!(
        is_whole || action == Action::NoOp || !knowledge.is_full(),
        "{} lacks its `before` or `after` values. {PRINT_IT_AGAIN}",
        address()
    );
    Ok(resource)
}
