//! `aws_emrcontainers_job_template`: a job template of EMR on EKS.

use crate::compare::shape::{Shape, attributes, block, map, ordered, plain, set};
use crate::compare::{Edit, Flag, Site};
use crate::model::value::{ABSENT, Value};
use crate::model::version::Version;
use crate::model::{Action, define_rules, say};
use crate::rules::aws::{NEWEST_RECORDED, resource};
use crate::rules::{Teardown, no_advice, resource_type};
use std::sync::LazyLock;

const DATA: &str = "job_template_data";
const TO_ARGUMENTS: [&str; 3] = [DATA, "job_driver", "spark_submit_job_driver"];
const ARGUMENTS: &str = "entry_point_arguments";
const OVERRIDES_WORK_FROM: Version = [6, 21, 0];

resource_type! {
    name: "aws_emrcontainers_job_template",
    shape: LazyLock::new(shape),
    identity: &["name"],
    teardown: Teardown::Never,
    cost: |template| match template.action {
        Action::Update => "This updates the template in place.",
        Action::Delete => "This deletes the template, so jobs can no longer be started from it.",
        _ => "This deletes the template and makes one with a new id, which callers must switch to.",
    },
    updates_in_place: |_, _| false,
    advice: no_advice,
}

fn shape() -> Shape {
    let is_unread = |site: &Site| site.before.is_empty() && !site.after.items().is_empty();
    let nested = plain()
        .when(&NESTED_NOT_READ, is_unread)
        .checked_by(|site, flags| {
            let difference = || {
                site.with(&ABSENT, site.after)
                    .difference(Some(&NESTED_NOT_READ))
                    .mended_by(Edit::Prose)
            };
            flags.extend((!site.after.items().is_empty()).then(|| Flag::perpetual(difference())));
        });
    let application = ordered(attributes([
        ("properties", map(plain())),
        ("configurations", nested),
    ]));
    let monitoring = block([
        (
            "cloud_watch_monitoring_configuration",
            block([]).checked_by(check_old_provider),
        ),
        ("s3_monitoring_configuration", block([])),
        (
            "persistent_app_ui",
            plain().filled_in(|site| site.before.as_str() != Some("ENABLED")),
        ),
    ]);
    let overrides = [
        (
            "application_configuration",
            application.checked_by(check_old_provider),
        ),
        ("monitoring_configuration", monitoring),
    ];
    let drivers = [
        ("spark_sql_job_driver", block([])),
        ("spark_submit_job_driver", block([(ARGUMENTS, set())])),
    ];
    let data = [
        ("configuration_overrides", block(overrides)),
        ("job_driver", block(drivers)),
        ("job_tags", map(plain())),
    ];
    resource(&[], [(DATA, block(data))]).checked_by(check_arguments)
}

fn check_old_provider(site: &Site, flags: &mut Vec<Flag>) {
    if !site.after.items().is_empty() && site.resource.versions().all_before(OVERRIDES_WORK_FROM) {
        let message = say!(
            "With a provider before 6.21.0, {} makes the apply fail.",
            site.place()
        );
        flags.push(Flag::new(
            &site.with(&ABSENT, &site.after.described("(given)")),
            &OLD_PROVIDER,
            message,
        ));
    }
}

fn check_arguments(template: &Site, flags: &mut Vec<Flag>) {
    let driver_in = |data: &Value| {
        TO_ARGUMENTS[1..]
            .iter()
            .fold(data.items().first().unwrap_or(&ABSENT), |outer, name| {
                outer.block(name)
            })
            .clone()
    };
    let planned = driver_in(template.after.get(DATA));
    // A set holds one of each, so an argument that is only repeated shows in what is written alone.
    let count = match planned.get(ARGUMENTS).items().len() {
        1 => driver_in(&template.resource.written(DATA))
            .get(ARGUMENTS)
            .items()
            .len(),
        count => count,
    };
    if count > 1 {
        let data = template.attribute(TO_ARGUMENTS[0]);
        let drivers = data.attribute(TO_ARGUMENTS[1]);
        let driver = drivers.attribute(TO_ARGUMENTS[2]);
        let driver = driver.with(&ABSENT, &planned);
        let message = say!(
            "The provider (as of {NEWEST_RECORDED}) keeps `{ARGUMENTS}` as a set, so the job gets them in another order and without repeats. Reordering them plans nothing."
        );
        flags.push(Flag::new(
            &driver.attribute(ARGUMENTS),
            &ARGUMENTS_SCRAMBLED,
            message,
        ));
    }
}

define_rules! {
    ARGUMENTS_SCRAMBLED = "emr-template-arguments-scrambled", Dropped {
        summary: "a job template's arguments lose their order and their repeats",
        example: "`entry_point_arguments = [\"--from\", \"1\", \"--to\", \"1\"]`.",
        reason: "The provider's schema makes them a set.",
        near_miss: "One argument.",
        fix: "Pass one argument that the job splits, or give the arguments when the job is started.",
        evidence: "The provider's schema; a run of provider 6.46.0 against a stand-in API.",
    }
    NESTED_NOT_READ = "emr-template-nested-configurations", Unknown {
        summary: "the provider never reads these back",
        example: "An `application_configuration` with a `configurations` block inside it.",
        reason: "The state is always empty here, so every plan replaces the template, and an edit looks the same.",
        near_miss: "The outer `properties` are read back and compared.",
        leans: "spurious, unless the nested blocks were edited.",
        check: "Compare them with `aws emr-containers describe-job-template`.",
        fix: "If they match, hold the apply. If not, apply.",
        prevention: "Give the nested configurations when the job is started.",
        evidence: "The provider's code for reading a template.",
    }
    OLD_PROVIDER = "emr-template-old-provider", Invalid {
        summary: "providers before 6.21 cannot create a template with these overrides",
        example: "`cloud_watch_monitoring_configuration` or `application_configuration`, with provider 5.100.0.",
        reason: "The provider leaves `log_group_name` out of the request, which AWS refuses, and fails to read an `application_configuration` back.",
        near_miss: "The same with provider 6.21.0 or later.",
        fix: "Upgrade the provider to 6.21.0 or later.",
        evidence: "The provider's changelog for 6.21.0.",
    }
}
