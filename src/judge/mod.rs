//! Differences to verdicts, one resource at a time; then renames and chains across the plan.

mod chains;
mod finding;
mod fix;
mod flags;
mod origins;
mod pending;
mod reasons;
mod renames;
mod unjudged;
mod verdict;

pub use finding::{Finding, Fingerprint, Fix, Role, Shown};

use crate::limits::{JSON_DEPTH, is_too_deep};
use crate::model::Action;
use crate::model::Kind;
use crate::model::value::Str;
use crate::plan::{Actions, ResourceChange};
use crate::prose::{code, shorten};
use crate::resource::{Context, Resource};
use crate::rules::ResourceType;
use anyhow::{Result, anyhow, bail, ensure};
use verdict::Draft;

/// Below this many resources, threads cost more than they save.
const ENOUGH_FOR_THREADS: usize = 128;
const PRINT_IT_AGAIN: &str = "Print it again with `terraform show -json tfplan`.";

struct Judged<'a> {
    change: &'a ResourceChange<'a>,
    action: Action,
    rules: Option<&'static ResourceType>,
    verdict: Option<Draft>,
    flags: Vec<Finding>,
    identity: Str,
    /// For a deletion that is a rename, the new address.
    twin: Option<&'a str>,
}

/// The findings of one plan, and an error for each resource that could not be judged.
pub fn judge<'a>(context: &'a Context<'a>) -> (Vec<Finding>, Vec<anyhow::Error>) {
    let is_due = |change: &&ResourceChange| match change.action() {
        Some(Action::Read | Action::Forget) => false,
        Some(Action::Replace) | None => true,
        Some(_) => change.is_managed() && ResourceType::named(&change.type_name).is_some(),
    };
    let due: Vec<_> = context.plan.changes().iter().filter(is_due).collect();
    let (mut judged, mut errors) = (Vec::with_capacity(due.len()), Vec::new());
    for result in crate::parallel::map(&due, ENOUGH_FOR_THREADS, |change| {
        judge_one(context, change)
    }) {
        match result {
            Ok(one) => judged.push(one),
            Err(error) => errors.push(error),
        }
    }
    renames::find(context, &mut judged);
    chains::follow(context.plan, &mut judged);
    (
        judged.into_iter().flat_map(Judged::into_findings).collect(),
        errors,
    )
}

fn judge_one<'a>(context: &'a Context<'a>, change: &'a ResourceChange<'a>) -> Result<Judged<'a>> {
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
    let rules = ResourceType::named(&change.type_name);
    let mut judged = Judged {
        change,
        action,
        rules,
        verdict: None,
        flags: Vec::new(),
        identity: Str::default(),
        twin: None,
    };
    let Some(rules) = rules else {
        judged.flags.push(unjudged::finding(context, change));
        return Ok(judged);
    };
    let resource = Resource::new(context, change, action).map_err(|error| match is_too_deep(&error) {
        true => anyhow!("{} holds JSON that is nested more than {JSON_DEPTH} deep, which is the limit. Flatten it, or leave it out of the plan with `-target`.", address()),
        false => anyhow!("{} holds a string that is not valid Unicode. {PRINT_IT_AGAIN}", address()),
    })?;
    let is_whole = (action == Action::Create || resource.before.is_object())
        && (action == Action::Delete || resource.after.is_object());
    ensure!(
        is_whole || action == Action::NoOp,
        "{} lacks its `before` or `after` values. {PRINT_IT_AGAIN}",
        address()
    );

    let mut differences = if matches!(action, Action::Update | Action::Replace) {
        verdict::differences(&resource, rules, context.verbose)
    } else {
        Vec::new()
    };
    judged.verdict = verdict::judge(&resource, rules, &mut differences);
    judged.flags = flags::raise(&resource, rules, &differences);
    judged.identity = renames::identity(
        if action == Action::Delete {
            &resource.before
        } else {
            &resource.after
        },
        rules,
    );
    Ok(judged)
}

impl Judged<'_> {
    fn into_findings(mut self) -> impl Iterator<Item = Finding> {
        let verdict = self.verdict.map(|draft| draft.finding);
        if let Some(verdict) = &verdict {
            // Such a verdict already says what recurs, and how to end it.
            let is_said = |flag: &Finding| {
                verdict.kind == Kind::Spurious
                    || (verdict.kind == Kind::Unknown
                        && flag
                            .rules
                            .iter()
                            .all(|rule| rule.kind == Kind::Unknown && verdict.rules.contains(rule)))
            };
            self.flags
                .retain(|flag| flag.kind != Kind::Perpetual || !is_said(flag));
        }
        verdict.into_iter().chain(self.flags)
    }
}
