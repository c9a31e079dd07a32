//! Differences to verdicts, one resource at a time; then renames and chains across the plan.

mod assessment;
mod causes;
mod chains;
mod flags;
mod origins;
mod pending;
pub mod reasons;
mod renames;
mod verdict;

pub use assessment::{Assessment, ChangeId, Move, Role, Verdict, Weighed};
pub use origins::{Deferral, Origin};

use crate::compare::{self, Difference, Site};
use crate::limits::{JSON_DEPTH, is_too_deep};
use crate::model::path::Path;
use crate::model::value::{ABSENT, Str, Value};
use crate::model::{Action, Kind};
use crate::plan::{Actions, ResourceChange};
use crate::prose::{code, shorten};
use crate::resource::{Context, Resource};
use crate::rules::ResourceType;
use crate::secrets::Known;
use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use origins::OpenValue;

/// Below this many resources, threads cost more than they save.
const ENOUGH_FOR_THREADS: usize = 128;
const PRINT_IT_AGAIN: &str = "Print it again with `terraform show -json tfplan`.";

/// An assessment that other resources may still change.
struct Draft<'a> {
    assessment: Assessment<'a>,
    rules: Option<&'static ResourceType>,
    /// The causes that are not known until apply.
    open: Vec<OpenValue>,
    /// What it is called in AWS, and the old values by which others refer to it.
    name: Str,
    identities: Vec<Str>,
}

/// The assessments of one plan, and an error for each resource that could not be judged.
pub fn judge<'a>(context: &'a Context<'a>) -> (Vec<Assessment<'a>>, Vec<anyhow::Error>) {
    let is_due = |change: &&ResourceChange| match change.action() {
        Some(Action::Read | Action::Forget) => false,
        Some(Action::Replace) | None => true,
        Some(_) => change.is_managed() && ResourceType::named(&change.type_name).is_some(),
    };
    let due = context.plan.changes().iter().filter(is_due).collect_vec();
    let drafts = crate::parallel::map(&due, ENOUGH_FOR_THREADS, |change| assess(context, change));
    let (mut drafts, errors): (Vec<_>, Vec<_>) = drafts.into_iter().partition_result();
    renames::find(context, &mut drafts);
    chains::follow(context.plan, &mut drafts);
    (
        drafts.into_iter().map(|draft| draft.assessment).collect(),
        errors,
    )
}

/// What Terraform shows as changing and never causes anything. Assessments leave it out.
pub fn noise(context: &Context, assessment: &Assessment) -> Vec<Difference> {
    let resource = Resource::new(context, assessment.change, assessment.action).ok();
    let rules = ResourceType::named(&assessment.change.type_name);
    let mut all = resource
        .zip(rules)
        .map_or_default(|(it, rules)| differences(&it, rules, true));
    all.retain(Difference::is_noise);
    all
}

fn differences(resource: &Resource, rules: &ResourceType, keeps_noise: bool) -> Vec<Difference> {
    if !matches!(resource.action, Action::Update | Action::Replace) {
        return Vec::new();
    }
    compare::differences(
        &Site::root(resource, &resource.before, &resource.after),
        &rules.shape,
        keeps_noise,
    )
}

fn assess<'a>(context: &'a Context<'a>, change: &'a ResourceChange<'a>) -> Result<Draft<'a>> {
    let action = action_of(change)?;
    let rules = ResourceType::named(&change.type_name);
    let assessment = Assessment {
        change,
        action,
        verdict: None,
        flags: Vec::new(),
        recurs_as: Action::Replace,
        secrets: Known::default(),
    };
    let mut draft = Draft {
        assessment,
        rules,
        open: Vec::new(),
        name: Str::default(),
        identities: Vec::new(),
    };
    let Some(rules) = rules else {
        draft.assessment.verdict = Some(unjudged(change));
        return Ok(draft);
    };
    let resource = read(context, change, action)?;
    let mut differences = differences(&resource, rules, false);
    differences.retain(|difference| !difference.is_noise());
    let assessment = &mut draft.assessment;
    assessment.flags = flags::raise(&resource, rules, &differences);
    assessment.recurs_as = flags::recurrence(&resource, rules, &assessment.flags);
    assessment.verdict = verdict::judge(&resource, rules, differences);
    if assessment.verdict.is_some() || !assessment.flags.is_empty() {
        assessment.secrets = Known::of([&*resource.before, &*resource.after]);
    }
    draft.open = assessment
        .verdict
        .as_ref()
        .map_or_default(|it| OpenValue::all(&resource, it));
    draft.name = renames::identity(
        if action == Action::Delete {
            &resource.before
        } else {
            &resource.after
        },
        rules,
    );
    let identities =
        ["id", "arn", "name", "master_public_dns"].map(|name| resource.before.get(name));
    draft.identities = identities
        .iter()
        .filter_map(|value| value.as_str())
        .map(Str::from)
        .collect();
    Ok(draft)
}

/// A replacement of a type without rules, whose values are never parsed.
fn unjudged<'a>(change: &ResourceChange) -> Verdict<'a> {
    let forcing = change.forcing_paths();
    // Stands in for the values, so that the keys of a marked map are hidden.
    let attributes = forcing
        .iter()
        .filter_map(|path| path.first().cloned())
        .unique();
    let mut marks = Value::object(attributes.map(|name| (name, ABSENT.clone())).collect());
    for mask in [
        change.change.before_sensitive,
        change.change.after_sensitive,
    ] {
        marks.apply_sensitive(&Value::parse_mask(mask).unwrap_or(true.into()));
    }
    let cause = |names: &Vec<Str>| Weighed {
        difference: Difference {
            path: Path::of(names, &marks),
            rule: None,
            forces: true,
            before: ABSENT.clone(),
            after: ABSENT.clone(),
            edit: compare::Edit::Prose,
            is_item: false,
            spelling: None,
        },
        role: Role::Cause,
    };
    Verdict {
        kind: Kind::Unjudged,
        reason: reasons::of_replacement(change),
        differences: forcing.iter().map(cause).collect(),
        rules: Vec::new(),
        is_explained: false,
        cost: "",
        advice: Vec::new(),
        origins: Vec::new(),
        is_teardown: false,
        is_requested: false,
        follows: None,
        twin: None,
    }
}

fn named(change: &ResourceChange) -> String {
    code(shorten(change.address.to_string(), 200))
}

fn action_of(change: &ResourceChange) -> Result<Action> {
    match &change.change.actions {
        Actions::Single(action) => Ok(*action),
        Actions::Replace { .. } => Ok(Action::Replace),
        Actions::Unfamiliar(words) => bail!(
            "{} has actions that Terraform does not print, {}. {PRINT_IT_AGAIN} If they come from a newer Terraform, upgrade tfverdict.",
            named(change),
            code(format_args!("[{words}]"))
        ),
    }
}

fn read<'a>(
    context: &'a Context<'a>,
    change: &'a ResourceChange<'a>,
    action: Action,
) -> Result<Resource<'a>> {
    let resource = Resource::new(context, change, action).map_err(|error| match is_too_deep(&error) {
        true => anyhow!(
            "{} holds JSON that is nested more than {JSON_DEPTH} deep, which is the limit. Flatten it, or leave it out of the plan with `-target`.",
            named(change)
        ),
        false => anyhow!("{} holds a string that is not valid Unicode. {PRINT_IT_AGAIN}", named(change)),
    })?;
    let is_whole = (action == Action::Create || resource.before.is_object())
        && (action == Action::Delete || resource.after.is_object());
    ensure!(
        is_whole || action == Action::NoOp,
        "{} lacks its `before` or `after` values. {PRINT_IT_AGAIN}",
        named(change)
    );
    Ok(resource)
}
