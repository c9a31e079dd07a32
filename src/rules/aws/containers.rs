//! What Batch's and ECS's container documents have in common.

use super::Fields;
use crate::compare::general::{MEMBER_REPEATED, ORDER_UNSTATED};
use crate::compare::shape::{
    Api, Misplaced, Shape, api, keyed, loosely_keyed, map, ordered, plain, set,
};
use crate::compare::{Site, digest};
use crate::model::value::Value;
use crate::model::{EVERY_VERSION, Rule, define_rules};
use foldhash::HashSet;

pub fn object(
    plain_keys: &[&'static str],
    described: impl IntoIterator<Item = (&'static str, Shape)>,
) -> Shape {
    object_without(&[], plain_keys, described)
}

/// An object in which people put keys that belong elsewhere.
pub fn object_without(
    misplaced: &'static [Misplaced],
    plain_keys: &[&'static str],
    described: impl IntoIterator<Item = (&'static str, Shape)>,
) -> Shape {
    api(
        Api {
            case: &KEY_CASE,
            closed: false,
            case_recurs: false,
            misplaced,
        },
        plain_keys,
        described,
    )
}

/// An object that will never have another key.
pub fn closed_object(described: impl IntoIterator<Item = (&'static str, Shape)>) -> Shape {
    let keys = Api {
        case: &KEY_CASE,
        closed: true,
        case_recurs: false,
        misplaced: &[],
    };
    api(keys, &[], described)
}

pub fn required<const N: usize>(keys: [&'static str; N]) -> [(&'static str, Shape); N] {
    keys.map(|key| (key, plain().required()))
}

pub fn variable(value: Shape) -> Shape {
    closed_object([("name", plain()), ("value", value)])
}

pub fn strings() -> Shape {
    ordered(plain()).empty_is_absent(&EMPTY)
}

/// Members are told apart by `key`, and their order is free.
pub fn named(key: &'static str, member: Shape) -> Shape {
    keyed(key, member)
        .reordered(&NAMED_ORDER)
        .empty_is_absent(&EMPTY)
}

/// Members are told apart by `key`, and their order may matter.
pub fn listed(key: &'static str, member: Shape) -> Shape {
    loosely_keyed(key, member)
        .reordered(&ORDER_UNSTATED)
        .empty_is_absent(&EMPTY)
}

pub fn default(value: impl Into<Value>) -> Shape {
    plain().defaults_to(value, &DEFAULT)
}

pub fn likely_default(value: impl Into<Value>) -> Shape {
    plain().defaults_to(value, &LIKELY_DEFAULT)
}

pub fn environment(variable: Shape) -> Shape {
    keyed("name", variable)
        .reordered(&ENVIRONMENT_ORDER)
        .empty_is_absent(&EMPTY)
        .repeats(unknown_if_one_stays)
}

/// Which of several values wins is not documented, so the one that both sides have may be it.
pub fn unknown_if_one_stays(before: &[&Value], after: &[&Value]) -> Option<&'static Rule> {
    let old: HashSet<_> = before.iter().copied().map(digest).collect();
    after
        .iter()
        .any(|member| old.contains(&digest(member)))
        .then_some(&MEMBER_REPEATED)
}

pub fn secret() -> Shape {
    closed_object(required(["name", "valueFrom"]))
}

pub fn ulimit() -> Shape {
    object(&["name", "softLimit", "hardLimit"], [])
}

pub fn mount_point() -> Shape {
    object(
        &["containerPath", "sourceVolume"],
        [("readOnly", default(false))],
    )
}

pub fn firelens() -> Shape {
    object(
        &[],
        [
            ("type", plain().required()),
            ("options", map(plain()).empty_is_absent(&EMPTY_KEPT)),
        ],
    )
}

/// `empty` is the rule for the lists inside, which the provider forgives in some documents only.
pub fn log_configuration(empty: &'static Rule) -> Shape {
    const OPTIONS: &[&str] = &[
        "mode",
        "max-buffer-size",
        "awslogs-group",
        "awslogs-region",
        "awslogs-stream-prefix",
        "awslogs-create-group",
    ];
    let described = [
        ("logDriver", plain().required()),
        ("options", map(plain()).empty_is_absent(empty)),
        (
            "secretOptions",
            named("name", secret()).empty_is_absent(empty),
        ),
    ];
    object_without(
        &[Misplaced {
            keys: OPTIONS,
            home: "inside `options`",
        }],
        &[],
        described,
    )
}

pub fn linux_parameters(
    empty: &'static Rule,
    misplaced: &'static [Misplaced],
    more: Fields,
) -> Shape {
    let is_host_path = |site: &Site| {
        site.lone()
            .is_some_and(|(path, device)| path == device.field("hostPath"))
    };
    let are_all = |site: &Site| {
        site.lone().is_some_and(|(given, _)| {
            ["READ", "WRITE", "MKNOD"].iter().all(|all| {
                given.items().iter().any(|one| {
                    one.as_str()
                        .is_some_and(|one| one.eq_ignore_ascii_case(all))
                })
            })
        })
    };
    let permissions = set()
        .reordered(&ORDER_UNSTATED)
        .empty_is_absent(empty)
        .when(&DEFAULT, are_all);
    let device = object(
        &["hostPath"],
        [
            ("containerPath", plain().when(&DEFAULT, is_host_path)),
            ("permissions", permissions),
        ],
    );
    let tmpfs = object(
        &["containerPath", "size"],
        [(
            "mountOptions",
            set().reordered(&ORDER_UNSTATED).empty_is_absent(empty),
        )],
    );
    let described = [
        ("devices", listed("hostPath", device).empty_is_absent(empty)),
        (
            "tmpfs",
            listed("containerPath", tmpfs).empty_is_absent(empty),
        ),
        ("initProcessEnabled", likely_default(false)),
        ("swappiness", default(60)),
    ];
    object_without(
        misplaced,
        &["sharedMemorySize", "maxSwap"],
        described.into_iter().chain(more),
    )
    .empty_is_absent(&LIKELY_DEFAULT)
}

define_rules! {
    KEY_CASE = "container-key-case", Spurious {
        summary: "the provider reads these keys in any case",
        example: "`Image` in the configuration, `image` in the state.",
        reason: "The provider decodes the document into the API's types, whose field names match in any case.",
        near_miss: "The case of a variable's name, a label or a log option. Underscores do not fold: `mount_points` is dropped.",
        fix: "Spell the keys as AWS does.",
        evidence: "Go's JSON decoder; #38804 for the keys that must keep their case.",
        forgiven_from: EVERY_VERSION,
    }
    pub EMPTY = "container-empty", Spurious {
        summary: "empty is the same as none",
        example: "`mountPoints = []` in the state, and no such key in the configuration.",
        reason: "AWS returns an empty list for each one that was left out.",
        near_miss: "`command = [\"\"]`, or a list that had members.",
        fix: "Write the empty lists as AWS returns them.",
        evidence: "#11998, #13629, #16014, #19624.",
        forgiven_from: EVERY_VERSION,
    }
    pub EMPTY_KEPT = "container-empty-nested", Spurious {
        summary: "empty is the same as none",
        example: "`dockerLabels = {}` or `secretOptions = []` is added to an ECS container.",
        reason: "An empty collection configures nothing, but the provider does not forgive these ones.",
        near_miss: "Any member.",
        fix: "Write the empty values as they were applied.",
        evidence: "Inferred from the same types in Batch, where the provider forgives them; AWS does not state it.",
    }
    pub ENVIRONMENT_ORDER = "container-environment-order", Spurious {
        summary: "variables have no order",
        example: "AWS returns `environment` shuffled.",
        reason: "Each variable is set by its name.",
        near_miss: "Two names swap their values. A repeated name is unknown.",
        fix: "List the variables in the order that was applied.",
        evidence: "#34947, #11463.",
        forgiven_from: EVERY_VERSION,
    }
    pub NAMED_ORDER = "container-named-order", Spurious {
        summary: "the same members in another order",
        example: "`VCPU` and `MEMORY` change places in `resourceRequirements`; so do containers, `secrets` or `ulimits`.",
        reason: "Each member is identified by its name or type.",
        near_miss: "A value moves to another name. The order of `command` is real.",
        fix: "List the members in the order that was applied. In an ECS task definition, provider 5.39 and later ignore the order of containers and `secrets`.",
        evidence: "#35792, #36029 for ECS. For Batch it is inferred from the API's keyed shapes.",
    }
    pub FILLED_IN = "container-filled-in", Spurious {
        summary: "AWS fills in this default",
        example: "`essential = true`, `cpu = 0`, `protocol = \"tcp\"` or `platformVersion = \"LATEST\"` in the state only.",
        reason: "AWS returns the documented default for a key that was left out.",
        near_miss: "Any other value, such as `udp` or `1.4.0`.",
        fix: "Write the defaults as AWS returns them.",
        evidence: "#19180, #19207; the provider's own comparison.",
        forgiven_from: EVERY_VERSION,
    }
    pub DEFAULT = "container-default", Spurious {
        summary: "the documented default, written on one side only",
        example: "`privileged = false` or `assignPublicIp = \"DISABLED\"` is added.",
        reason: "AWS documents the value as what applies when none is given.",
        near_miss: "Any other value is added or removed.",
        fix: "Write it as it was applied.",
        evidence: "The Batch and ECS API references.",
    }
    pub LIKELY_DEFAULT = "container-likely-default", Unknown {
        summary: "probably the default, written on one side only",
        example: "`readonlyRootFilesystem = false` or `linuxParameters = {}` is added.",
        reason: "AWS states no default for it, or the default depends on the host.",
        near_miss: "`true` is removed, or `swappiness = 0` is added.",
        leans: "spurious.",
        check: "Look at a running container with `aws ecs describe-tasks` or `docker inspect`.",
        fix: "If you only meant to spell out the default, write it as it was applied. Otherwise apply.",
        evidence: "The Batch and ECS API references give no default.",
        restores: true,
    }
}
