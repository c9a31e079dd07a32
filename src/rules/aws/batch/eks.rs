//! A job definition's EKS properties: as JSON in a node range, and as the `eks_properties` block.

use crate::compare::general::ORDER_UNSTATED;
use crate::compare::shape::{
    Misplaced, Shape, attributes, block, keyed, loosely_keyed, map, ordered, plain,
};
use crate::compare::{Flag, Site, is_reordering};
use crate::model::value::{ABSENT, Value};
use crate::model::{define_rules, say};
use crate::rules::aws::containers::{
    self, DEFAULT, EMPTY, EMPTY_KEPT, FILLED_IN, LIKELY_DEFAULT, NAMED_ORDER, default,
    likely_default, listed, object, strings,
};
use crate::rules::aws::{NEWEST_RECORDED, arguments};

pub fn json_properties() -> Shape {
    let labels = || map(plain()).empty_is_absent(&EMPTY_KEPT);
    let volume = [
        ("hostPath", object(&["path"], [])),
        (
            "emptyDir",
            object(&["sizeLimit"], [("medium", default(""))]),
        ),
        (
            "secret",
            object(&["secretName"], [("optional", likely_default(false))]),
        ),
        (
            "persistentVolumeClaim",
            object(&["claimName"], [("readOnly", default(false))]).since([5, 82, 0]),
        ),
    ];
    let pod = [
        ("hostNetwork", plain().defaults_to(true, &FILLED_IN)),
        ("dnsPolicy", dns_policy("hostNetwork")),
        ("shareProcessNamespace", likely_default(false)),
        (
            "containers",
            loosely_keyed("name", json_container())
                .reordered(&NAMED_ORDER)
                .empty_is_absent(&EMPTY),
        ),
        (
            "initContainers",
            ordered(json_container()).empty_is_absent(&EMPTY),
        ),
        ("imagePullSecrets", listed("name", object(&["name"], []))),
        ("volumes", listed("name", object(&["name"], volume))),
        (
            "metadata",
            object(
                &[],
                [
                    ("labels", labels()),
                    ("annotations", labels().since([5, 82, 0])),
                    ("namespace", plain().since([5, 82, 0])),
                ],
            )
            .empty_is_absent(&LIKELY_DEFAULT),
        ),
        (
            "securityContext",
            object(
                &["runAsUser", "runAsGroup", "runAsNonRoot", "fsGroup"],
                [seccomp_profile()],
            )
            .since([6, 58, 0]),
        ),
    ];
    object(
        &[],
        [("podProperties", object(&["serviceAccountName"], pod))],
    )
}

fn seccomp_profile() -> (&'static str, Shape) {
    (
        "seccompProfile",
        object(&["type", "localhostProfile"], []).since([6, 58, 0]),
    )
}

fn json_container() -> Shape {
    let variable = containers::variable(plain()).when(&ENVIRONMENT, |site| {
        site.lone()
            .is_some_and(|(variable, _)| super::container::has_no_value(variable))
    });
    let amounts = || map(plain()).empty_is_absent(&EMPTY_KEPT);
    // Batch gives false as the default of `allowPrivilegeEscalation`, and Kubernetes true.
    let security = &["runAsUser", "runAsGroup", "allowPrivilegeEscalation"];
    let described = [
        ("name", default("Default")),
        ("imagePullPolicy", pull_policy()),
        ("command", strings()),
        ("args", strings()),
        (
            "env",
            containers::environment(variable).when(&ENVIRONMENT, is_reordered_with_references),
        ),
        (
            "resources",
            object(&[], [("limits", amounts()), ("requests", amounts())]),
        ),
        (
            "volumeMounts",
            listed(
                "mountPath",
                object(
                    &["name", "mountPath"],
                    [
                        ("readOnly", default(false)),
                        ("subPath", plain().since([5, 82, 0])),
                    ],
                ),
            ),
        ),
        (
            "securityContext",
            object(
                security,
                [
                    ("privileged", default(false)),
                    ("readOnlyRootFilesystem", default(false)),
                    ("runAsNonRoot", likely_default(false)),
                    (
                        "capabilities",
                        object(&["add", "drop"], []).since([6, 58, 0]),
                    ),
                    seccomp_profile(),
                ],
            ),
        ),
    ];
    containers::object_without(
        &[
            Misplaced {
                keys: &["environment"],
                home: "under the key `env`",
            },
            Misplaced {
                keys: &["resourceRequirements"],
                home: "under the key `resources`",
            },
        ],
        &["image"],
        described,
    )
}

pub fn block_properties() -> Shape {
    let arguments = || arguments::without_empty(&EMPTY_ARGUMENT_IGNORED, &EMPTY_ARGUMENT);
    let container = || {
        attributes([
            ("name", default("Default")),
            ("image_pull_policy", pull_policy()),
            ("command", arguments()),
            ("args", arguments()),
            ("env", keyed("name", attributes([]))),
            (
                "resources",
                block([("limits", map(plain())), ("requests", map(plain()))])
                    .checked_by(check_filled),
            ),
            ("security_context", block([]).checked_by(check_filled)),
            (
                "volume_mounts",
                loosely_keyed("mount_path", attributes([])).reordered(&ORDER_UNSTATED),
            ),
        ])
    };
    let pod = [
        ("dns_policy", dns_policy("host_network")),
        (
            "containers",
            loosely_keyed("name", container()).reordered(&NAMED_ORDER),
        ),
        ("init_containers", ordered(container())),
        (
            "volumes",
            loosely_keyed("name", attributes([])).reordered(&ORDER_UNSTATED),
        ),
        (
            "metadata",
            block([("labels", map(plain()))]).checked_by(check_filled),
        ),
    ];
    block([("pod_properties", block(pod))])
}

fn check_filled(site: &Site, flags: &mut Vec<Flag>) {
    if matches!(site.after.items(), [block] if !block.is_unknown() && block.children().all(Value::is_unset))
    {
        let message = say!(
            "{} has nothing set, which crashes the provider (as of {NEWEST_RECORDED}), so the apply {}.",
            site.place(),
            site.failure()
        );
        flags.push(Flag::new(
            &site.with(&ABSENT, site.after),
            &EMPTY_BLOCK,
            message,
        ));
    }
}

fn dns_policy(host_network: &'static str) -> Shape {
    let has_own_network = move |site: &Site| {
        site.parent()
            .sides()
            .iter()
            .all(|pod| pod.field(host_network).is_false())
    };
    let is_given_once = |site: &Site, policy| {
        site.lone()
            .is_some_and(|(given, _)| given.as_str() == Some(policy))
    };
    plain()
        .when(&DEFAULT, move |site| {
            is_given_once(site, "ClusterFirst") && has_own_network(site)
        })
        .when(&LIKELY_DEFAULT, move |site| {
            !has_own_network(site)
                && (is_given_once(site, "ClusterFirst")
                    || is_given_once(site, "ClusterFirstWithHostNet"))
        })
}

/// The default depends on the tag of the image on the side that gives no policy.
fn pull_policy() -> Shape {
    plain().judged_by(|site| {
        let policy = site.lone()?.0.as_str()?;
        let container = if site.is_blank(site.before) {
            site.parent().before
        } else {
            site.parent().after
        };
        let name = container.field("image").as_str()?.rsplit('/').next()?;
        let rule = match (
            name.split_once(':')
                .filter(|_| !name.contains('@'))
                .map(|(_, tag)| tag == "latest"),
            policy,
        ) {
            (Some(true), "Always") | (Some(false), "IfNotPresent") => &DEFAULT,
            (None, "Always" | "IfNotPresent") => &LIKELY_DEFAULT,
            _ => return None,
        };
        Some(crate::compare::Ruling::By(rule))
    })
}

fn is_reordered_with_references(site: &Site) -> bool {
    let [before, after] = site
        .sides()
        .map(|side| side.items().iter().collect::<Vec<&Value>>());
    site.after
        .holds(&|value| value.as_str().is_some_and(|text| text.contains("$(")))
        && is_reordering(&before, &after)
}

define_rules! {
    EMPTY_ARGUMENT_IGNORED = "batch-eks-argument-ignored", Spurious {
        summary: "empty arguments are never sent",
        example: "In `eks_properties`, `args` goes from `[\"a\", \"b\"]` to `[\"a\", \"\", \"b\"]`.",
        reason: "A new revision would get the same arguments as the old one.",
        near_miss: "An argument that is one space.",
        fix: "Remove the empty argument.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
    EMPTY_ARGUMENT = "batch-eks-argument-dropped", Dropped {
        summary: "an empty argument in `eks_properties` is left out",
        example: "`args = [\"--prefix\", \"\", \"--all\"]`.",
        reason: "The provider removes empty strings from `command` and `args`, and then every plan shows them as added.",
        near_miss: "`command` in `container_properties` keeps its empty strings.",
        fix: "Pass a placeholder in its place, or remove it.",
        evidence: "A run of provider 6.46.0 against a stand-in API.",
    }
    EMPTY_BLOCK = "batch-eks-empty-block", Invalid {
        summary: "an empty block in `eks_properties` crashes the provider",
        example: "`metadata {}`, `resources {}` or `security_context {}`, or one whose arguments are all null.",
        reason: "The provider reads the block without checking that it holds anything.",
        near_miss: "One argument is set.",
        fix: "Leave the block out when it has nothing to set.",
        evidence: "Runs of provider 6.46.0 against a stand-in API.",
    }
    ENVIRONMENT = "batch-eks-environment", Unknown {
        summary: "Kubernetes may see a difference that the provider does not",
        example: "Variables change places while one holds `$(OTHER)`; an empty variable is added.",
        reason: "Kubernetes expands references in list order, and an empty variable is not an unset one.",
        near_miss: "Variables without references change places, which is spurious.",
        leans: "spurious, unless a variable now comes before one that it refers to.",
        check: "Print the environment from a job's pod.",
        fix: "If the job does not depend on it, write the variables as they were applied. Otherwise apply.",
        evidence: "The provider sorts the variables and strips the empty ones; Batch's own handling is not documented.",
    }
}
