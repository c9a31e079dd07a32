//! A cluster's steps. The state lists every step that EMR has, whoever submitted it.

use crate::compare::general::{COMPUTED, NO_LONGER_SET};
use crate::compare::shape::{Shape, attributes, block, map, ordered, plain, shared};
use crate::compare::{Edit, Ruling, Site};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::value::Value;
use crate::prose::count;
use crate::rules::aws::arguments;
use foldhash::HashMap;
use std::sync::LazyLock;

static STEP: LazyLock<Shape> = LazyLock::new(|| {
    let arguments = arguments::without_empty(&EMPTY_ARGUMENT_IGNORED, &EMPTY_ARGUMENT);
    attributes([(
        "hadoop_jar_step",
        block([("args", arguments), ("properties", map(plain()))]),
    )])
});

pub fn attribute() -> Shape {
    ordered(shared(|| &STEP)).judged_by(judge)
}

fn judge(site: &Site) -> Option<Ruling> {
    let (listed, written) = (site.before.items(), site.after.items());
    let is_same = |old: &Value, new: &Value| site.with(old, new).is_equivalent(&STEP);
    let begins = |steps: &[Value]| {
        steps.len() >= written.len()
            && steps
                .iter()
                .zip(written)
                .all(|(old, new)| is_same(old, new))
    };
    let appeared_outside = || {
        site.resource
            .last_applied("step")
            .is_some_and(|steps| steps.items().len() == written.len() && begins(steps.items()))
    };
    let rule = if site.after.is_unknown() {
        if site.is_forced() || site.resource.action == Action::Update {
            return None;
        } else if listed.is_empty() {
            return Some(Ruling::By(&COMPUTED));
        }
        if appeared_outside() {
            &SUBMITTED
        } else {
            &NO_LONGER_SET
        }
    } else if listed.len() > written.len() && begins(listed) {
        if appeared_outside() {
            &SUBMITTED
        } else {
            &EXTRA
        }
    } else if is_filtered(site) && listed.len() < written.len() {
        let by_name: HashMap<_, _> = written
            .iter()
            .map(|step| (step.get("name").as_str(), step))
            .collect();
        listed
            .iter()
            .all(|old| {
                by_name
                    .get(&old.get("name").as_str())
                    .is_none_or(|new| is_same(old, new))
            })
            .then_some(&FILTERED)?
    } else {
        return None;
    };
    let [before, after] = site.sides().map(|side| {
        side.described(if side.is_unknown() {
            "none written".into()
        } else {
            count(side.items().len(), "step")
        })
    });
    Some(
        site.with(&before, &after)
            .difference(Some(rule))
            .mended_by(Edit::Prose)
            .into(),
    )
}

fn is_filtered(site: &Site) -> bool {
    !site.resource.before.get("list_steps_states").is_empty()
}

define_rules! {
    SUBMITTED = "emr-step-submitted", Spurious {
        summary: "not your edit: these steps were submitted outside Terraform",
        example: "A scheduler adds a step to a cluster that has a `step` block, and `resource_drift` shows it.",
        reason: "The provider reads back every step, and takes the extra ones for steps that you deleted.",
        near_miss: "Without that drift it is unknown. An edited or added step is real.",
        fix: "Submit every step outside Terraform, and take the `step` blocks out.",
        evidence: "The API reference for ListSteps.",
    }
    EXTRA = "emr-step-extra", Unknown {
        summary: "the cluster has more steps than the configuration",
        example: "The state has the configured steps and then some more.",
        reason: "The provider reads back every step, whoever submitted it. Deleting the last `step` block looks the same.",
        near_miss: "A step is edited, added or moved.",
        leans: "spurious, unless this edit deletes a `step` block.",
        check: "See who submitted the last steps, with `aws emr list-steps`.",
        fix: "A step that has run cannot be taken back, so there is rarely cause to apply. Submit every step outside Terraform, and take the `step` blocks out.",
        evidence: "The API reference for ListSteps.",
    }
    FILTERED = "emr-step-filtered", Unknown {
        summary: "`list_steps_states` may hide steps that have run",
        example: "With `list_steps_states = [\"RUNNING\"]`, a finished step looks newly added.",
        reason: "The state holds only the steps in the listed states.",
        near_miss: "A step that is still listed is edited.",
        leans: "spurious, unless this edit adds a `step` block.",
        check: "Look for the steps in `aws emr list-steps`.",
        fix: "If they have run, remove `list_steps_states`. If not, apply.",
        evidence: "The provider passes `list_steps_states` to ListSteps.",
    }
    EMPTY_ARGUMENT_IGNORED = "emr-step-argument-ignored", Spurious {
        summary: "empty arguments are never sent",
        example: "`[\"a\", \"b\"]` goes to `[\"a\", \"\", \"b\"]`.",
        reason: "A new cluster's step would get the same arguments as the old one's.",
        near_miss: "An argument that is one space.",
        fix: "Remove the empty argument.",
        evidence: "The provider's code for the create request.",
    }
    pub EMPTY_ARGUMENT = "emr-step-argument-dropped", Dropped {
        summary: "an empty step argument is left out",
        example: "`args = [\"load\", \"\", \"--all\"]`.",
        reason: "The provider removes empty strings from a step's arguments, and then every plan shows them as added.",
        near_miss: "From provider 5.12, a bootstrap action keeps its empty arguments.",
        fix: "Pass a placeholder in its place, or remove it.",
        evidence: "The provider's code for the create request; #32956 mended it for bootstrap actions only.",
    }
}
