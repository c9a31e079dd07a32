//! From one resource's differences to its verdict.

use super::assessment::{Role, Verdict, Weighed};
use super::causes::{self, Scope};
use super::{origins, reasons};
use crate::compare::Difference;
use crate::model::{Action, Kind, Rule};
use crate::resource::Resource;
use crate::rules::Knowledge;
use itertools::Itertools;

const LEAVES_IT_RUNNING: &str =
    "This builds a new one, and leaves the old one running outside Terraform.";

/// `None` where nothing is destroyed and nothing differs.
pub fn judge<'a>(
    resource: &Resource<'a>,
    knowledge: Knowledge,
    mut differences: Vec<Difference>,
) -> Option<Verdict<'a>> {
    let change = resource.change;
    let (reason, scope) = match resource.action {
        Action::Delete => (Some(reasons::of_deletion(change)), Scope::All),
        Action::Replace => (reasons::of_replacement(change), Scope::Forcing),
        Action::Update if !differences.is_empty() => (None, Scope::All),
        _ => return None,
    };
    if scope == Scope::Forcing && reason.is_none() {
        differences.extend(causes::invisible(resource, &differences));
    }
    let differences = causes::weigh(resource, knowledge, differences, scope);
    let mut verdict = from_causes(resource, knowledge, differences, reason);
    verdict.is_requested = reason == Some(&reasons::REQUESTED);
    let is_spared = verdict.is_requested || !change.deletes() || change.deposed.is_some();
    verdict.stake = (!is_spared).then(|| knowledge.stake(resource)).flatten();
    if verdict.kind == Kind::Real && reason.is_none() && !knowledge.is_full() {
        verdict.kind = Kind::Unjudged;
    }
    if resource.action == Action::Replace && !change.deletes() {
        verdict.cost = LEAVES_IT_RUNNING;
    }
    Some(verdict)
}

pub fn from_causes<'a>(
    resource: &Resource<'a>,
    knowledge: Knowledge,
    differences: Vec<Weighed>,
    reason: Option<&'static Rule>,
) -> Verdict<'a> {
    let causes = differences
        .iter()
        .filter(|weighed| weighed.role == Role::Cause);
    let causes = causes.map(|weighed| &weighed.difference);
    let kinds = causes.clone().map(Difference::kind);
    let cause_rules = causes.clone().filter_map(|cause| cause.rule);
    let effective = causes
        .clone()
        .filter(|cause| cause.kind() != Kind::Spurious)
        .collect_vec();
    Verdict {
        kind: causes::worst(kinds.chain(reason.map(|reason| reason.kind))),
        rules: reason.into_iter().chain(cause_rules).unique().collect(),
        is_explained: causes.clone().all(|cause| cause.rule.is_some()),
        cost: knowledge.cost(resource),
        advice: knowledge.advice(resource, &effective),
        origins: origins::of_real_causes(resource, knowledge, &effective),
        stake: None,
        is_requested: false,
        follows: None,
        twin: None,
        shift: None,
        reason,
        differences,
    }
}
