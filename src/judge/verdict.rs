//! From one resource's differences to its verdict.

use super::finding::{Finding, Role, Shown};
use super::origins::{self, OpenValue};
use super::{fix, reasons};
use crate::compare::general::{KEY_IGNORED, KNOWN_AFTER_APPLY, NOT_VISIBLE};
use crate::compare::{self, Difference, Site};
use crate::model::Action;
use crate::model::path::Path;
use crate::model::value::{ABSENT, Str};
use crate::model::{EVERY_VERSION, Kind, Rule};
use crate::prose::distinct;
use crate::resource::Resource;
use crate::rules::{ResourceType, Teardown};
use foldhash::HashSet;

/// A verdict that other resources may still change.
pub struct Draft {
    pub finding: Finding,
    pub cost: &'static str,
    /// The causes that are not known until apply.
    pub open: Vec<OpenValue>,
    /// Some other cause cannot be decided.
    pub has_doubts: bool,
    /// It is a `-replace`, or follows from one.
    pub is_requested: bool,
    /// The old values by which others refer to it.
    pub identities: Vec<Str>,
}

pub fn differences(
    resource: &Resource,
    rules: &ResourceType,
    keeps_noise: bool,
) -> Vec<Difference> {
    compare::differences(
        &Site::root(resource, &resource.before, &resource.after),
        &rules.shape,
        keeps_noise,
    )
}

pub fn judge(
    resource: &Resource,
    rules: &ResourceType,
    differences: &mut Vec<Difference>,
) -> Option<Draft> {
    let change = resource.change;
    let reason = match resource.action {
        Action::Delete => Some(if change.deposed.is_some() {
            &reasons::DEPOSED
        } else {
            &reasons::DELETED
        }),
        Action::Replace => reasons::of_replacement(change.action_reason),
        Action::Update if differences.iter().any(|difference| !difference.is_noise()) => None,
        _ => return None,
    };
    if resource.action == Action::Replace && reason.is_none() {
        add_invisible_causes(resource, differences);
    }
    let mut draft = draft(
        resource,
        rules,
        differences,
        reason,
        resource.action == Action::Update,
    );
    draft.is_requested = reason == Some(&reasons::REQUESTED);
    let is_spared = draft.is_requested
        || change.deposed.is_some()
        || (rules.teardown == Teardown::UnlessSuccessorIsFirst && change.creates_first());
    draft.finding.is_teardown = change.deletes() && rules.teardown != Teardown::Never && !is_spared;
    if resource.action == Action::Replace && !change.deletes() {
        draft.cost = "This builds a new one, and leaves the old one running outside Terraform.";
        draft.finding.message = message(draft.cost, draft.finding.kind, resource.action, reason);
    }
    Some(draft)
}

/// Terraform saw a difference at each forcing path, so one that shows none is undecidable.
fn add_invisible_causes(resource: &Resource, differences: &mut Vec<Difference>) {
    if differences
        .iter()
        .any(|difference| difference.forces && difference.kind() == Kind::Real)
    {
        return;
    }
    let unnamed = [vec![Str::from("replace_paths")]];
    for forcing in if resource.forcing.is_empty() {
        &unnamed[..]
    } else {
        &resource.forcing
    } {
        if !differences
            .iter()
            .any(|difference| !difference.is_noise() && difference.path.meets(forcing))
        {
            let difference = Site::root(resource, &ABSENT, &ABSENT).difference(Some(&NOT_VISIBLE));
            differences.push(Difference {
                path: Path::of(forcing, &resource.after),
                forces: true,
                ..difference
            });
        }
    }
}

/// One real cause makes it real; otherwise one undecidable cause makes it unknown.
fn worst(kinds: impl Iterator<Item = Kind> + Clone) -> Kind {
    [Kind::Real, Kind::Unknown]
        .into_iter()
        .find(|worse| kinds.clone().any(|kind| kind == *worse))
        .unwrap_or(Kind::Spurious)
}

fn message(cost: &str, kind: Kind, action: Action, reason: Option<&Rule>) -> String {
    let judgement = match (reason, kind) {
        (Some(reason), _) => reason.summary,
        (_, Kind::Spurious) if action == Action::Update => "Nothing really changes.",
        (_, Kind::Spurious) => "Nothing that forces it really changes.",
        (_, Kind::Unknown) => "The plan cannot show whether that is needed.",
        _ => return cost.to_owned(),
    };
    format!("{cost} {judgement}")
}

pub fn draft(
    resource: &Resource,
    rules: &ResourceType,
    differences: &[Difference],
    reason: Option<&'static Rule>,
    all_are_causes: bool,
) -> Draft {
    let is_cause =
        |difference: &Difference| !difference.is_noise() && (all_are_causes || difference.forces);
    let mut causes: Vec<&Difference> = differences
        .iter()
        .filter(|difference| is_cause(difference))
        .collect();
    let kind = worst(
        causes
            .iter()
            .map(|cause| cause.kind())
            .chain(reason.map(|reason| reason.kind)),
    );
    // What every provider forgives is a cause only if nothing else is.
    drop_forgiven(&mut causes, |rule| rule.forgiven_from == EVERY_VERSION);

    let cost = (rules.cost)(resource);
    let mut finding = Finding::new(
        resource.address.text,
        resource.action,
        kind,
        message(cost, kind, resource.action, reason),
    );
    finding.deposed = resource.change.deposed.clone();
    finding.rules = distinct(
        reason
            .into_iter()
            .chain(causes.iter().filter_map(|cause| cause.rule)),
    );
    finding.is_explained = causes.iter().all(|cause| cause.rule.is_some());
    let ids: Vec<_> = finding
        .rules
        .iter()
        .filter(|rule| rule.kind == kind)
        .map(|rule| rule.id)
        .collect();
    let (effective, mut spurious): (Vec<&Difference>, Vec<&Difference>) = causes
        .iter()
        .partition(|cause| cause.kind() != Kind::Spurious);
    let spelt: Vec<_> = spurious
        .iter()
        .filter(|_| kind == Kind::Spurious)
        .map(|cause| Shown::new(cause, Role::Changes, resource.secrets()).path)
        .collect();
    if kind == Kind::Real {
        spurious.clear();
    } else {
        drop_forgiven(&mut spurious, |rule| {
            rule.forgiven_from
                .is_some_and(|version| resource.versions().all_from(version))
        });
    }

    show(&mut finding, resource, rules, differences, &spurious);
    finding.take_fingerprint(
        &ids.into_iter()
            .chain(spelt.iter().map(String::as_str))
            .collect::<Vec<_>>(),
    );
    let first = causes.iter().find(|cause| cause.kind() == kind);
    finding.location = resource.context.source.locate(
        &resource.address,
        &first
            .map(|cause| cause.path.names().collect::<Vec<_>>())
            .unwrap_or_default(),
    );

    let (open, decided): (Vec<&Difference>, Vec<&Difference>) = effective
        .iter()
        .partition(|cause| cause.rule == Some(&KNOWN_AFTER_APPLY));
    origins::explain(&mut finding, resource, rules, &decided);
    if !effective.is_empty() {
        (rules.advice)(resource, &effective)
            .into_iter()
            .for_each(|advice| finding.note("note", advice));
    }
    if kind != Kind::Real {
        mend(&mut finding, resource, reason, &decided, &spurious);
    }
    Draft {
        open: open
            .iter()
            .map(|cause| OpenValue::new(resource, cause))
            .collect(),
        has_doubts: !decided.is_empty()
            || reason.is_some_and(|reason| reason.kind == Kind::Unknown),
        identities: ["id", "arn", "name", "master_public_dns"]
            .iter()
            .filter_map(|name| resource.before.get(name).as_str())
            .map(Str::from)
            .collect(),
        is_requested: false,
        finding,
        cost,
    }
}

fn drop_forgiven(causes: &mut Vec<&Difference>, is_forgiven: impl Fn(&Rule) -> bool) {
    let counts = |cause: &&Difference| !cause.rule.is_some_and(&is_forgiven);
    if causes.iter().any(counts) {
        causes.retain(counts);
    }
}

/// Shows every difference that may have an effect, and the spurious ones that need an edit.
fn show(
    finding: &mut Finding,
    resource: &Resource,
    rules: &ResourceType,
    differences: &[Difference],
    spurious: &[&Difference],
) {
    let mut spurious = spurious.iter().peekable();
    for difference in differences {
        let needs_edit = spurious
            .next_if(|next| std::ptr::eq(**next, difference))
            .is_some();
        if difference.kind() == Kind::Spurious && !needs_edit && !resource.context.verbose {
            finding
                .hidden
                .extend(difference.rule.filter(|rule| !rule.noise));
            continue;
        }
        let role = if difference.forces && !difference.is_noise() {
            Role::ForcesReplacement
        } else if resource.forcing.is_empty()
            || finding.kind == Kind::Real
            || difference.kind() == Kind::Spurious
        {
            Role::Changes
        } else if difference.rule != Some(&compare::general::NO_LONGER_SET)
            && (rules.updates_in_place)(resource, &difference.path)
            && !resource.ignores(difference.path.attribute())
        {
            Role::RidesInPlace
        } else {
            Role::RidesOnReplacement
        };
        finding
            .differences
            .push(Shown::new(difference, role, resource.secrets()));
    }
    finding.differences.sort_by_key(|shown| shown.role as u8);
}

pub fn explain_doubt(finding: &mut Finding, rule: &Rule) {
    finding.note("why", rule.reason);
    finding.note("leans", rule.leans);
    finding.note("check", rule.check);
}

fn mend(
    finding: &mut Finding,
    resource: &Resource,
    reason: Option<&'static Rule>,
    doubtful: &[&Difference],
    spurious: &[&Difference],
) {
    // Correcting a misspelt key also supplies the key that seems to be missing beside it.
    let parent =
        |cause: &Difference| cause.path.steps[..cause.path.steps.len().saturating_sub(1)].to_vec();
    let misspelt: HashSet<_> = spurious
        .iter()
        .filter(|cause| cause.rule == Some(&KEY_IGNORED))
        .map(|cause| parent(cause))
        .collect();
    let mut causes = [doubtful, spurious].concat();
    causes.retain(|cause| {
        misspelt.is_empty() || !cause.after.is_absent() || !misspelt.contains(&parent(cause))
    });
    let rules = distinct(
        reason
            .into_iter()
            .chain(causes.iter().filter_map(|cause| cause.rule)),
    );
    rules
        .iter()
        .filter(|rule| rule.kind == Kind::Unknown)
        .for_each(|rule| explain_doubt(finding, rule));
    if !rules.is_empty() {
        let mut fix = fix::build(resource, rules.iter().map(|rule| rule.fix), &causes);
        if resource.action == Action::Replace
            && reason.is_none()
            && !rules
                .iter()
                .any(|rule| [&NOT_VISIBLE, &KEY_IGNORED].contains(rule))
        {
            fix.last_resort = fix::last_resort(resource, &causes);
        }
        finding.fix = Some(fix);
    }
}
