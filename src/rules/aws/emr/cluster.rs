//! `aws_emr_cluster`.

use super::written_volumes::EDIT_IGNORED;
use super::{
    autoscaling, configurations, fleet, imports, legacy, nodes, spellings, steps, volumes,
};
use crate::compare::shape::{Shape, attributes, block, computed, json, ordered, plain, set};
use crate::compare::{Difference, Edit, Flag, Site};
use crate::model::Action;
use crate::model::define_rules;
use crate::model::path::Path;
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::model::version::Version;
use crate::resource::Resource;
use crate::rules::aws::{Fields, NEWEST_RECORDED, is_one_of, resource};
use crate::rules::{Teardown, resource_type};
use std::sync::LazyLock;

resource_type! {
    name: "aws_emr_cluster",
    shape: LazyLock::new(shape),
    identity: &["name"],
    teardown: Teardown::Always,
    cost: |cluster| match cluster.action {
        Action::Update => "This updates the cluster in place.",
        Action::Delete => "This destroys the cluster, its HDFS and any running steps.",
        _ => "This destroys the cluster, its HDFS and any running steps, and builds a new one.",
    },
    updates_in_place,
    advice,
}

fn shape() -> Shape {
    let never_read = || plain().judged_by(imports::left_out);
    let own = [
        ("applications", spellings::applications()),
        (
            "configurations",
            legacy::attribute().judged_by(imports::left_out),
        ),
        (
            "configurations_json",
            configurations::document()
                .judged_by(legacy::moved)
                .judged_by(imports::left_out),
        ),
        (
            "additional_info",
            json(plain()).judged_by(imports::left_out).uninspected(),
        ),
        ("log_uri", spellings::log_uri()),
        ("log_encryption_kms_key_id", spellings::kms_key()),
        ("service_role", spellings::name_or_arn()),
        ("autoscaling_role", spellings::name_or_arn()),
        (
            "os_release_label",
            plain()
                .when(&OS_RELEASE, is_no_longer_given)
                .checked_by(check_os_release),
        ),
        (
            "ebs_root_volume_size",
            plain().when(&ROOT_VOLUME, is_no_longer_given),
        ),
        (
            "keep_job_flow_alive_when_no_steps",
            never_read()
                .filled_in(|site| site.before.is_false())
                .kept_when_deleted(|site| site.before.is_false()),
        ),
        (
            "termination_protection",
            plain().filled_in(|site| site.before.is_true()),
        ),
        (
            "scale_down_behavior",
            plain().filled_in(|site| site.before.as_str() != Some("TERMINATE_AT_TASK_COMPLETION")),
        ),
        ("list_steps_states", set()),
        ("auto_termination_policy", block([]).unsent_when_empty()),
        (
            "placement_group_config",
            ordered(attributes([(
                "placement_strategy",
                plain().filled_in(|site| site.before.as_str() != Some("SPREAD")),
            )])),
        ),
        ("ec2_attributes", ec2_attributes()),
        (
            "kerberos_attributes",
            block(
                [
                    "kdc_admin_password",
                    "ad_domain_join_user",
                    "ad_domain_join_password",
                    "cross_realm_trust_principal_password",
                ]
                .map(|name| (name, never_read())),
            ),
        ),
        (
            "bootstrap_action",
            ordered(attributes([(
                "args",
                ordered(plain()).checked_by(check_bootstrap_arguments),
            )])),
        ),
        ("step", steps::attribute()),
        ("master_instance_group", group(Vec::new())),
        (
            "core_instance_group",
            group(vec![("autoscaling_policy", autoscaling::policy())])
                .against_written(check_deleted),
        ),
        (
            "master_instance_fleet",
            block(fleet::fields()).filled_in(|_| true),
        ),
        (
            "core_instance_fleet",
            block(fleet::fields())
                .filled_in(|_| true)
                .against_written(check_deleted),
        ),
    ];
    resource(&["cluster_state", "master_public_dns"], own)
        .checked_by(legacy::check)
        .checked_by(check_protection)
        .checked_by(check_bootstrap)
}

fn ec2_attributes() -> Shape {
    // EMR reports both the list of subnets and the one that it picked, whichever was given.
    let neither_is_given = |site: &Site| {
        ["subnet_id", "subnet_ids"]
            .iter()
            .all(|name| site.parent().after.get(name).is_unknown())
    };
    // The id of a group that EMR made looks like that of one that somebody chose.
    let security_group = || plain().filled_in(|_| true);
    block([
        ("instance_profile", spellings::instance_profile()),
        (
            "additional_master_security_groups",
            spellings::security_groups(),
        ),
        (
            "additional_slave_security_groups",
            spellings::security_groups(),
        ),
        ("emr_managed_master_security_group", security_group()),
        ("emr_managed_slave_security_group", security_group()),
        ("service_access_security_group", security_group()),
        ("subnet_id", plain().filled_in(neither_is_given)),
        ("subnet_ids", set().filled_in(|_| false)),
    ])
}

fn group(own: Fields) -> Shape {
    let fields = [
        ("id", computed()),
        ("bid_price", spellings::bid_price()),
        ("ebs_config", volumes::in_group()),
    ];
    block(fields.into_iter().chain(own)).filled_in(|_| true)
}

fn is_no_longer_given(site: &Site) -> bool {
    !site.before.is_zero() && site.after.is_zero()
}

fn updates_in_place(_: &Resource, path: &Path) -> bool {
    let attributes = &[
        "tags",
        "tags_all",
        "termination_protection",
        "auto_termination_policy",
        "step_concurrency_level",
        "unhealthy_node_replacement",
        "visible_to_all_users",
        "list_steps_states",
    ];
    is_one_of(path, attributes)
        || ["instance_count", "autoscaling_policy"]
            .iter()
            .any(|name| path.starts_with(&["core_instance_group", name]))
}

fn advice(cluster: &Resource, causes: &[&Difference]) -> Vec<String> {
    let all = |test: fn(&Path) -> bool| {
        cluster.action == Action::Replace && causes.iter().all(|cause| test(&cause.path))
    };
    let advice = if all(|path| {
        ["target_on_demand_capacity", "target_spot_capacity"]
            .iter()
            .any(|name| path.starts_with(&["core_instance_fleet", name]))
    }) {
        "EMR can resize a core fleet in place, and the provider cannot. Resize it with `aws emr modify-instance-fleet` or managed scaling, and write the size that it then has."
    } else if all(|path| path.attribute() == "step")
        && causes.iter().all(|cause| cause.rule.is_none())
    {
        "A step can be added to the running cluster with `aws emr add-steps`. A new cluster runs every `step` block again."
    } else {
        return Vec::from_iter(autoscaling::advice(cluster, causes));
    };
    [advice.to_owned()]
        .into_iter()
        .chain(autoscaling::advice(cluster, causes))
        .collect()
}

/// The attribute is in the plan only from provider 6.2, and EMR reports a label only on these releases.
fn check_os_release(site: &Site, flags: &mut Vec<Flag>) {
    let label = site
        .resource
        .after
        .get("release_label")
        .as_str()
        .and_then(|label| label.strip_prefix("emr-"));
    let release: Vec<u32> = label
        .into_iter()
        .flat_map(|label| label.split('.'))
        .map_while(|part| part.parse().ok())
        .collect();
    if !site.after.is_absent()
        && site.after.is_empty()
        && (release >= vec![6, 6] || (release >= vec![5, 36] && release < vec![6]))
    {
        let chosen = ABSENT.described("(EMR's choice)");
        flags.push(Flag::perpetual(
            site.with(&chosen, site.after)
                .difference(Some(&OS_RELEASE))
                .mended_by(Edit::Prose),
        ));
    }
}

fn check_protection(cluster: &Site, flags: &mut Vec<Flag>) {
    let site = cluster.attribute("termination_protection");
    if site.before.is_true() && cluster.resource.change.deletes() {
        let message = "The cluster has `termination_protection`, which the provider does not lift. EMR will refuse to terminate it, and the apply will fail.";
        flags.push(Flag::new(&site, &PROTECTED, message.into()));
    }
}

fn check_bootstrap(cluster: &Site, flags: &mut Vec<Flag>) {
    let site = cluster.attribute("bootstrap_action");
    let is_edited = |(old, new): (&Value, &Value)| {
        ["name", "path"]
            .iter()
            .any(|name| old.get(name) != new.get(name))
    };
    if cluster.resource.action == Action::Update
        && site
            .before
            .items()
            .iter()
            .zip(site.after.items())
            .any(is_edited)
    {
        let message = say!(
            "The edit to `bootstrap_action` is planned as an update, for which the provider (as of {NEWEST_RECORDED}) sends nothing. Every later plan will show it again."
        );
        flags.push(Flag::new(&site, &BOOTSTRAP_IGNORED, message));
    }
}

fn check_bootstrap_arguments(site: &Site, flags: &mut Vec<Flag>) {
    const EMPTY_SENT_FROM: Version = [5, 12, 0];
    if site.after.items().iter().any(Value::is_empty)
        && site.resource.versions().all_before(EMPTY_SENT_FROM)
    {
        let message = say!(
            "{} holds an empty string. Providers before 5.12 leave it out, so the later arguments shift left.",
            site.place()
        );
        flags.push(Flag::new(
            &site.with(&ABSENT, site.after),
            &steps::EMPTY_ARGUMENT,
            message,
        ));
    }
}

fn check_deleted(site: &Site, flags: &mut Vec<Flag>) {
    if site.after.is_unset() && nodes::are_kept(site) && site.resource.has_source() {
        let message = say!(
            "The configuration has no {} block, but the cluster has one. The provider (as of {NEWEST_RECORDED}) plans nothing when the block is deleted.",
            site.place()
        );
        let running = site.before.described("running");
        flags.push(Flag::new(
            &site.with(&running, &ABSENT),
            &EDIT_IGNORED,
            message,
        ));
    }
}

define_rules! {
    OS_RELEASE = "emr-os-release", Unknown {
        summary: "EMR picked this label, and the provider plans to remove it",
        example: "`os_release_label` goes from `2023.7.20250609.0` to null.",
        reason: "From provider 6.2.0 (and still in 6.46.0) a cluster without `os_release_label` is replaced on every plan. Removing a pin to get a newer OS looks the same.",
        near_miss: "One label becomes another.",
        leans: "spurious, almost always.",
        check: "See whether this edit removes an `os_release_label`.",
        fix: "Unless you want a newer OS, pin the label that the cluster has. Later clusters then stay on it.",
        prevention: "Set `os_release_label` to one of the labels that `aws emr describe-release-label` lists.",
        evidence: "terraform-aws-modules/terraform-aws-emr#40; the API reference for Cluster.",
        restores: true,
    }
    ROOT_VOLUME = "emr-root-volume", Unknown {
        summary: "it may be a default that EMR reported",
        example: "`ebs_root_volume_size` goes from 15 to null.",
        reason: "The plan does not show whether the size was chosen, or what a new cluster would get.",
        near_miss: "One size becomes another.",
        leans: "real, if this edit removes the argument.",
        check: "See whether the configuration ever set it.",
        fix: "To keep the size, write it down. To get the default, apply.",
        evidence: "The provider stores whatever EMR reports; no report shows what that is for a default.",
        restores: true,
    }
    PROTECTED = "emr-termination-protection", Invalid {
        summary: "a protected cluster cannot be destroyed",
        example: "A cluster with `termination_protection = true` is replaced.",
        reason: "The provider does not lift the protection to delete, even if the same plan turns it off.",
        near_miss: "Protection that is only turned on for the new cluster.",
        fix: "If the cluster should go, apply `termination_protection = false` by itself first.",
        evidence: "The API reference for SetTerminationProtection.",
    }
    BOOTSTRAP_IGNORED = "emr-bootstrap-ignored", Dropped {
        summary: "an edit to a bootstrap action's name or path is never sent",
        example: "`path` changes from `a.sh` to `b.sh`.",
        reason: "The schema lets both change in place, and EMR has no call for that.",
        near_miss: "An edit to `args`, or to the number of actions, replaces the cluster.",
        fix: "Apply with `-replace`, or undo the edit. With the script's hash in `args`, later edits replace the cluster by themselves.",
        evidence: "The provider's update has no branch for it.",
    }
}
