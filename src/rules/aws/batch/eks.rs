//! A job definition's EKS properties: as JSON in a node range, and as the `eks_properties` block.

use crate::compare::general::ORDER_UNSTATED;
use crate::compare::shape::{
    Misplaced, Shape, attributes, block, keyed, loosely_keyed, map, ordered, plain,
};
use crate::compare::{Site, is_reordering};
use crate::model::define_rules;
use crate::model::value::Value;
use crate::rules::aws::containers::{
    self, DEFAULT, EMPTY, EMPTY_KEPT, FILLED_IN, LIKELY_DEFAULT, NAMED_ORDER, default,
    likely_default, listed, object, strings,
};

pub fn json_properties() -> Shape {
    let labels = || map(plain()).empty_is_absent(&EMPTY_KEPT);
    let volume = [
        ("hostPath", object(&["path"], [])),
        ("emptyDir", object(&["medium", "sizeLimit"], [])),
        ("secret", object(&["secretName", "optional"], [])),
        (
            "persistentVolumeClaim",
            object(&["claimName", "readOnly"], []),
        ),
    ];
    let pod = [
        ("hostNetwork", plain().defaults_to(true, &FILLED_IN)),
        ("dnsPolicy", dns_policy("hostNetwork")),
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
                &["namespace"],
                [("labels", labels()), ("annotations", labels())],
            )
            .empty_is_absent(&LIKELY_DEFAULT),
        ),
        (
            "securityContext",
            object(
                &["runAsUser", "runAsGroup", "runAsNonRoot", "fsGroup"],
                [seccomp_profile()],
            ),
        ),
    ];
    object(
        &[],
        [(
            "podProperties",
            object(&["serviceAccountName", "shareProcessNamespace"], pod),
        )],
    )
}

fn seccomp_profile() -> (&'static str, Shape) {
    ("seccompProfile", object(&["type", "localhostProfile"], []))
}

fn json_container() -> Shape {
    let variable = object(&["name", "value"], []).when(&ENVIRONMENT, |site| {
        site.lone()
            .is_some_and(|(variable, _)| super::container::has_no_value(variable))
    });
    let amounts = || map(plain()).empty_is_absent(&EMPTY_KEPT);
    let security = &[
        "runAsUser",
        "runAsGroup",
        "privileged",
        "allowPrivilegeEscalation",
        "readOnlyRootFilesystem",
        "runAsNonRoot",
    ];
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
                    &["name", "mountPath", "subPath"],
                    [("readOnly", likely_default(false))],
                ),
            ),
        ),
        (
            "securityContext",
            object(
                security,
                [
                    ("capabilities", object(&["add", "drop"], [])),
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
    let container = || {
        attributes([
            ("name", default("Default")),
            ("image_pull_policy", pull_policy()),
            ("env", keyed("name", attributes([]))),
            (
                "resources",
                block([("limits", map(plain())), ("requests", map(plain()))]),
            ),
            ("security_context", block([])),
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
        ("metadata", block([("labels", map(plain()))])),
    ];
    block([("pod_properties", block(pod))])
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
