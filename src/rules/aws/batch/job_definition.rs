//! `aws_batch_job_definition`.

use super::{DEFAULT, ENUM_CASE, container, eks, nodes};
use crate::compare::shape::{Shape, attributes, block, json, map, ordered, plain, set};
use crate::compare::{Difference, Edit, Flag, Ruling, Site};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::resource::Resource;
use crate::rules::aws::{NEWEST_RECORDED, is_one_of, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

const TYPES: [&str; 2] = ["container", "multinode"];

resource_type! {
    name: "aws_batch_job_definition",
    shape: LazyLock::new(shape),
    identity: &["name"],
    teardown: Teardown::Never,
    cost,
    updates_in_place: |job, path| is_one_of(path, &["tags", "tags_all"]) || (updates_by_revision(job) && !is_one_of(path, &["name", "region"])),
    advice,
}

fn shape() -> Shape {
    let condition = attributes([("action", plain().any_case(&ENUM_CASE))]);
    let own = [
        (
            "container_properties",
            json(container::properties()).checked_by(needs_type("container")),
        ),
        (
            "ecs_properties",
            json(container::ecs_properties()).checked_by(needs_type("container")),
        ),
        (
            "node_properties",
            json(nodes::properties()).checked_by(needs_type("multinode")),
        ),
        (
            "eks_properties",
            eks::block_properties().checked_by(needs_type("container")),
        ),
        ("parameters", map(plain())),
        (
            "platform_capabilities",
            set().when(&LIKELY_SAME, |site| {
                site.lone()
                    .is_some_and(|(given, _)| given.items() == ["EC2".into()])
            }),
        ),
        (
            "type",
            plain().any_case(&LIKELY_SAME).checked_by(check_type),
        ),
        (
            "retry_strategy",
            block([("evaluate_on_exit", ordered(condition))])
                .judged_by(single_attempt)
                .unsent_when_empty(),
        ),
        ("timeout", block([]).unsent_when_empty()),
        (
            "scheduling_priority",
            plain().against_written(check_priority),
        ),
    ];
    resource(&["arn_prefix", "revision"], own)
}

/// The attribute came with provider 5.44, which made every change a new revision instead of a replacement.
fn updates_by_revision(job: &Resource) -> bool {
    [&job.before, &job.after]
        .iter()
        .any(|side| !side.get("deregister_on_new_revision").is_absent())
}

fn cost(job: &Resource) -> &'static str {
    match job.action {
        Action::Update
            if !job.after.get("arn").is_unknown() && job.only_changes(&["tags", "tags_all"]) =>
        {
            "This updates the job definition in place."
        }
        Action::Update if job.after.get("deregister_on_new_revision").is_false() => {
            "This registers a new revision."
        }
        Action::Delete if updates_by_revision(job) => {
            "This deregisters every active revision of that name."
        }
        Action::Delete => "This deregisters the revision.",
        Action::Replace if updates_by_revision(job) => {
            "This deregisters every active revision of that name, and registers a new one."
        }
        _ => "This registers a new revision and deregisters the old one.",
    }
}

fn advice(job: &Resource, causes: &[&Difference]) -> Vec<String> {
    let is_reserved = |cause: &&Difference| {
        cause
            .after
            .field("name")
            .as_str()
            .is_some_and(|name| name.starts_with("AWS_BATCH"))
            && !cause.after.secret
    };
    let clears_its_successor = job.change.creates_first()
        && updates_by_revision(job)
        && job.before.get("name") == job.after.get("name");
    let advice = [
        (
            causes.iter().any(is_reserved),
            "Batch reserves variables whose names start with `AWS_BATCH`, and clears them when a job starts.",
        ),
        (
            clears_its_successor,
            "The new revision is registered first under the same name, so it will probably be deregistered with the old ones.",
        ),
    ];
    advice
        .into_iter()
        .filter(|advice| advice.0)
        .map(|advice| advice.1.to_owned())
        .collect()
}

fn single_attempt(site: &Site) -> Option<Ruling> {
    let [strategy] = site.lone()?.0.items() else {
        return None;
    };
    let is_default = strategy.get("attempts").as_integer() == Some(1)
        && strategy.children().filter(|field| !field.is_zero()).count() == 1;
    let edit = Edit::Blocks(site.before.items().to_vec());
    is_default.then(|| site.difference(Some(&DEFAULT)).mended_by(edit).into())
}

fn check_type(site: &Site, flags: &mut Vec<Flag>) {
    let Some(written) = site.after.as_str() else {
        return;
    };
    if let Some(meant) = TYPES
        .into_iter()
        .find(|name| *name != written && name.eq_ignore_ascii_case(written))
    {
        let message = say!(
            "`type` is {}, and the provider (as of {NEWEST_RECORDED}) sends the job's properties only for `{meant}`.",
            site.quote(site.after)
        );
        let flag = Flag::new(&site.with(&ABSENT, site.after), &TYPE_CASE, message);
        flags.push(flag.mended_by(Edit::Write(Value::from(meant))));
    }
}

fn needs_type(needed: &'static str) -> impl Fn(&Site, &mut Vec<Flag>) {
    move |site, flags| {
        let given = site.resource.after.get("type").as_str();
        if site.after.is_empty()
            || !given.is_some_and(|given| given != needed && TYPES.contains(&given))
        {
            return;
        }
        let (rule, outcome) = match site.resource.action {
            Action::Update => (
                &OTHER_TYPE_UNSENT,
                "registers the revision without it".into(),
            ),
            _ => (
                &OTHER_TYPE,
                say!("refuses it, so the apply {}", site.failure()),
            ),
        };
        let message = say!(
            "{} needs `type = \"{needed}\"`. The provider {}.",
            site.place(),
            outcome
        );
        let never_sent = site.after.described("(never sent)");
        flags.push(Flag::new(&site.with(&ABSENT, &never_sent), rule, message));
    }
}

/// A plan shows a priority of 0 as it shows none.
fn check_priority(site: &Site, flags: &mut Vec<Flag>) {
    if site.after.as_integer() == Some(0) && site.before.is_zero() {
        let message = say!(
            "`scheduling_priority` is 0, which the provider (as of {NEWEST_RECORDED}) does not send. A fair-share queue refuses a job that has no priority."
        );
        flags.push(Flag::new(
            &site.with(&ABSENT, site.after),
            &ZERO_PRIORITY,
            message,
        ));
    }
}

define_rules! {
    LIKELY_SAME = "batch-job-likely-same", Unknown {
        summary: "probably the same, spelt another way",
        example: "`platform_capabilities = [\"EC2\"]` is added; `type` changes its case.",
        reason: "Batch stores either spelling as it is given, and the provider builds its request by the exact `type`.",
        near_miss: "`[\"FARGATE\"]` is added or removed.",
        leans: "spurious for the platform, real for the type.",
        check: "Compare the two revisions with `aws batch describe-job-definitions`.",
        fix: "Unless you meant a change, write it as it was applied.",
        evidence: "The provider's code for the register request.",
        restores: true,
    }
    ZERO_PRIORITY = "batch-job-zero-priority", Dropped {
        summary: "a scheduling priority of 0 is never sent",
        example: "`scheduling_priority = 0`.",
        reason: "The provider takes 0 for unset.",
        near_miss: "A priority of 1, or none.",
        fix: "Use 1 as the lowest priority, or remove the argument if the queue has no fair-share policy.",
        evidence: "#31226; the provider's code for the register request.",
    }
    OTHER_TYPE = "batch-job-other-type", Invalid {
        summary: "the properties are those of the other type of job",
        example: "`container_properties` on a new job with `type = \"multinode\"`.",
        reason: "The provider checks that only when it creates the job definition.",
        near_miss: "`node_properties` with that type.",
        fix: "Use `node_properties` for a `multinode` job, and any other properties for a `container` job.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
    OTHER_TYPE_UNSENT = "batch-job-other-type-unsent", Dropped {
        summary: "an update leaves out the properties of the other type of job",
        example: "`container_properties` gives way to `node_properties`, and `type` stays `container`.",
        reason: "The provider sends only the properties that go with `type`.",
        near_miss: "`type` changes with them.",
        fix: "Change `type` too.",
        evidence: "The provider's code for updating a job definition.",
    }
    TYPE_CASE = "batch-job-type-case", Dropped {
        summary: "a capitalised `type` sends no properties",
        example: "`type = \"Container\"`.",
        reason: "The provider accepts the type in any case, but matches it exactly when it builds the request.",
        near_miss: "`type = \"container\"`.",
        fix: "Write the type in lower case.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
}
