//! A task definition's `container_definitions`. The provider decodes and encodes it anew before it reaches a plan.

use crate::compare::general::{KNOWN_AFTER_APPLY, ORDER_UNSTATED};
use crate::compare::shape::{Misplaced, Shape, json, map, ordered, plain, set};
use crate::compare::{Edit, Flag, Site};
use crate::model::value::{ABSENT, Value};
use crate::model::version::Version;
use crate::model::{Rule, define_rules};
use crate::rules::aws::containers::{
    self, EMPTY, EMPTY_KEPT, FILLED_IN, LIKELY_DEFAULT, default, likely_default, listed, named,
    object, object_without, required, strings,
};
use foldhash::HashSet;

const HEALTH_FORGIVEN_FROM: Version = [5, 63, 0];

pub fn definitions() -> Shape {
    // The provider puts an empty list in place of text that it cannot decode.
    json(named("name", container()))
        .when(&KNOWN_AFTER_APPLY, |site| site.after.as_str() == Some("[]"))
        .reencoded()
}

fn container() -> Shape {
    let misplaced = &[
        Misplaced {
            keys: &[
                "networkMode",
                "volumes",
                "executionRoleArn",
                "taskRoleArn",
                "requiresCompatibilities",
                "runtimePlatform",
                "family",
                "ephemeralStorage",
            ],
            home: "in an argument of the task definition itself",
        },
        Misplaced {
            keys: &["containerDefinitions"],
            home: "nowhere: pass the list that is inside it",
        },
        Misplaced {
            keys: &["vcpus", "jobRoleArn"],
            home: "to Batch job definitions; ECS has no such field",
        },
        Misplaced {
            keys: &["cpus"],
            home: "in `cpu`, which counts 1,024 to a vCPU",
        },
        Misplaced {
            keys: &["containerPort", "hostPort"],
            home: "inside `portMappings`",
        },
    ];
    let is_log_router = |site: &Site| {
        site.parent()
            .after
            .field("firelensConfiguration")
            .is_object()
    };
    let stays_log_router = |site: &Site| {
        site.parent()
            .sides()
            .iter()
            .all(|container| container.field("firelensConfiguration").is_object())
    };
    let user = plain()
        .defaults_where("0", &LOG_ROUTER_USER, stays_log_router)
        .checked_by(move |site, flags| {
            flags.extend((site.after.is_unset() && is_log_router(site)).then(|| {
                Flag::perpetual(
                    site.with(&"0".into(), site.after)
                        .difference(Some(&LOG_ROUTER_USER)),
                )
            }))
        });
    let restart = [
        ("enabled", likely_default(false)),
        (
            "ignoredExitCodes",
            set()
                .reordered(&ORDER_UNSTATED)
                .empty_is_absent(&EMPTY_KEPT),
        ),
        ("restartAttemptPeriod", default(300)),
    ];
    let sharing = object(
        &[],
        [(
            "nvidiaMps",
            object(&["memory"], [("maxComputePercent", likely_default(100))]),
        )],
    );
    let described = [
        ("essential", plain().defaults_to(true, &FILLED_IN)),
        ("cpu", plain().defaults_to(0, &FILLED_IN)),
        ("user", user),
        ("environment", environment()),
        ("secrets", named("name", member(containers::secret()))),
        ("ulimits", named("name", member(containers::ulimit()))),
        (
            "portMappings",
            listed("containerPort", member(port_mapping())),
        ),
        (
            "mountPoints",
            listed("containerPath", member(containers::mount_point())),
        ),
        (
            "volumesFrom",
            listed(
                "sourceContainer",
                member(object(&["sourceContainer"], [("readOnly", default(false))])),
            ),
        ),
        (
            "dependsOn",
            listed(
                "containerName",
                member(object(&[], required(["containerName", "condition"]))),
            ),
        ),
        (
            "systemControls",
            listed("namespace", member(object(&["namespace", "value"], []))),
        ),
        (
            "extraHosts",
            listed(
                "hostname",
                member(object(&[], required(["hostname", "ipAddress"]))),
            ),
        ),
        (
            "resourceRequirements",
            listed(
                "type",
                member(object(
                    &["type", "value"],
                    [("sharingStrategy", sharing.since([6, 58, 0]))],
                )),
            ),
        ),
        (
            "environmentFiles",
            ordered(member(object(&[], required(["value", "type"])))).empty_is_absent(&EMPTY),
        ),
        ("dockerLabels", map(plain()).empty_is_absent(&EMPTY_KEPT)),
        ("healthCheck", health_check()),
        (
            "linuxParameters",
            containers::linux_parameters(
                &EMPTY_KEPT,
                &[Misplaced {
                    keys: &["privileged", "readonlyRootFilesystem", "ulimits"],
                    home: "on the container",
                }],
                vec![("capabilities", capabilities())],
            ),
        ),
        (
            "logConfiguration",
            containers::log_configuration(&EMPTY_KEPT),
        ),
        ("firelensConfiguration", containers::firelens()),
        (
            "repositoryCredentials",
            object(&[], required(["credentialsParameter"])),
        ),
        (
            "restartPolicy",
            object(&[], restart)
                .empty_is_absent(&LIKELY_DEFAULT)
                .since([5, 63, 0]),
        ),
        ("credentialSpecs", strings().since([5, 6, 0])),
        ("versionConsistency", default("enabled").since([5, 77, 0])),
        ("stopTimeout", likely_default(30)),
    ];
    let lists = [
        "command",
        "entryPoint",
        "links",
        "dnsServers",
        "dnsSearchDomains",
        "dockerSecurityOptions",
    ]
    .map(|name| (name, strings()));
    let switches = [
        "privileged",
        "readonlyRootFilesystem",
        "interactive",
        "pseudoTerminal",
        "disableNetworking",
    ]
    .map(|name| (name, likely_default(false)));
    object_without(
        misplaced,
        &[
            "name",
            "image",
            "memory",
            "memoryReservation",
            "startTimeout",
            "hostname",
            "workingDirectory",
        ],
        described.into_iter().chain(lists).chain(switches),
    )
}

/// The provider removes a member that is null or has nothing set.
fn member(shape: Shape) -> Shape {
    shape.when(&EMPTY, |site| {
        site.sides().iter().all(|side| {
            side.is_unset() || (side.is_object() && side.children().all(Value::is_unset))
        })
    })
}

fn environment() -> Shape {
    let added = |site: &Site, test: fn(&Value) -> bool| {
        site.before.is_absent()
            && site.after.field("name").as_str().is_some()
            && site
                .after
                .entries()
                .iter()
                .all(|(key, value)| key.eq_ignore_ascii_case("name") || test(value))
    };
    let variable = member(containers::variable(plain()))
        .when(&NO_VALUE, move |site| added(site, Value::is_unset))
        .when(&EMPTY_VALUE, move |site| added(site, Value::is_empty))
        .returned_as(&NO_VALUE, |site| {
            (site.after.field("name").as_str().is_some() && site.after.field("value").is_unset())
                .then(|| ABSENT.clone())
        });
    containers::environment(variable)
        .repeats(repeats)
        .checked_by(check_repeats)
}

fn repeats(before: &[&Value], after: &[&Value]) -> Option<&'static Rule> {
    let is_one_value = !after.is_empty()
        && before
            .first()
            .is_some_and(|first| before.iter().chain(after).all(|other| other == first));
    if is_one_value {
        Some(&REPEATED)
    } else {
        containers::unknown_if_one_stays(before, after)
    }
}

fn check_repeats(site: &Site, flags: &mut Vec<Flag>) {
    let mut seen = HashSet::default();
    for variable in site.after.items().iter().filter(|variable| {
        !variable.holds_unknown()
            && !seen.insert(["name", "value"].map(|key| variable.field(key).as_str()))
    }) {
        flags.push(Flag::perpetual(
            site.member(variable.field("name"))
                .difference(Some(&REPEATED))
                .mended_by(Edit::Prose),
        ));
    }
}

fn port_mapping() -> Shape {
    let mirrors_container = |mode: &'static str| {
        move |site: &Site| {
            let (task, given) = (site.resource, site.sides().map(|port| !port.is_zero()));
            let (old_mode, new_mode) = (
                task.before.get("network_mode"),
                task.after.get("network_mode"),
            );
            let keeps_mode = old_mode == new_mode
                || (new_mode.is_unknown()
                    && task.forcing.iter().all(|path| path != &["network_mode"]));
            let mirrors = |side: usize| {
                !given[side]
                    || site.sides()[side] == site.parent().sides()[side].field("containerPort")
            };
            old_mode.as_str() == Some(mode)
                && keeps_mode
                && given[0] != given[1]
                && mirrors(0)
                && mirrors(1)
        }
    };
    let host_port = plain()
        .defaults_to(0, &FILLED_IN)
        .when(&FILLED_IN, mirrors_container("awsvpc"))
        .when(&HOST_PORT, mirrors_container("host"));
    object(
        &["containerPort"],
        [
            ("name", plain().since([4, 42, 0])),
            ("appProtocol", plain().since([4, 42, 0])),
            ("containerPortRange", plain().since([4, 47, 0])),
            ("protocol", plain().defaults_to("tcp", &FILLED_IN)),
            ("hostPort", host_port),
        ],
    )
}

fn health_check() -> Shape {
    let filled_in = |default: i64| {
        plain()
            .defaults_to(default, &HEALTH_DEFAULTS)
            .checked_by(move |site, flags| {
                if site.after.is_unset()
                    && site.resource.versions().all_before(HEALTH_FORGIVEN_FROM)
                {
                    flags.push(Flag::perpetual(
                        site.with(&default.into(), site.after)
                            .difference(Some(&HEALTH_DEFAULTS)),
                    ));
                }
            })
    };
    object(
        &[],
        [
            ("command", plain().required()),
            ("interval", filled_in(30)),
            ("timeout", filled_in(5)),
            ("retries", filled_in(3)),
            ("startPeriod", likely_default(0)),
        ],
    )
}

fn capabilities() -> Shape {
    let list = || {
        set()
            .reordered(&ORDER_UNSTATED)
            .empty_is_absent(&CAPABILITIES)
            .returned_as(&CAPABILITIES, |site| {
                site.after.is_unset().then(|| Value::list([]))
            })
    };
    object(&[], [("add", list()), ("drop", list())]).empty_is_absent(&CAPABILITIES)
}

define_rules! {
    LOG_ROUTER_USER = "ecs-log-router-user", Spurious {
        summary: "ECS runs a FireLens container as user 0",
        example: "Only the state has `user = \"0\"`, on a container with `firelensConfiguration`.",
        reason: "ECS adds the user to a log router, and the provider does not know it.",
        near_miss: "The same on any other container, where root is not the image's own user.",
        fix: "Set the log router's `user` to `\"0\"`.",
        evidence: "#41394; cloudposse/terraform-aws-ecs-container-definition#97.",
    }
    CAPABILITIES = "ecs-capabilities-empty", Spurious {
        summary: "ECS returns both lists of capabilities",
        example: "Only the state has `capabilities.add = []`.",
        reason: "ECS fills in the list that was left out, and the provider does not know it.",
        near_miss: "A capability is added, removed or moved to the other list.",
        fix: "Write both `add` and `drop`, even if one is empty.",
        evidence: "braintrustdata/terraform-aws-braintrust-data-plane#335.",
    }
    HEALTH_DEFAULTS = "ecs-health-defaults", Spurious {
        summary: "ECS fills in this default",
        example: "Only the state has `interval = 30`, `timeout = 5` and `retries = 3`.",
        reason: "ECS returns a health check's defaults, which providers before 5.63 take for a change.",
        near_miss: "Any other number.",
        fix: "Write the defaults out, or upgrade the provider to 5.63 or later.",
        evidence: "#38872.",
        forgiven_from: Some(HEALTH_FORGIVEN_FROM),
    }
    HOST_PORT = "ecs-host-port", Spurious {
        summary: "in host mode the host's port is the container's",
        example: "Only the state has `hostPort = 80` beside `containerPort = 80`.",
        reason: "ECS fills the port in, and the provider forgives that only in `awsvpc` mode.",
        near_miss: "The same in `bridge` mode, where no `hostPort` means a dynamic one.",
        fix: "Set `hostPort` to the same number as `containerPort`.",
        evidence: "The API reference for PortMapping.",
    }
    NO_VALUE = "ecs-variable-without-value", Spurious {
        summary: "ECS discards a variable without a value",
        example: "`{ name = \"EXTRA\", value = null }` is in the configuration only.",
        reason: "ECS does not store it, and the provider does not know that.",
        near_miss: "The variable had a value.",
        fix: "Remove the variable, or give it a value.",
        evidence: "#39533; pulumi/pulumi-aws#4576.",
    }
    REPEATED = "ecs-variable-repeated", Spurious {
        summary: "ECS keeps one of two equal variables",
        example: "`STAGE = \"prod\"` is listed twice.",
        reason: "Setting a variable twice to one value is the same as setting it once.",
        near_miss: "The two values differ, which is unknown.",
        fix: "List the variable once.",
        evidence: "#5205.",
    }
    EMPTY_VALUE = "ecs-variable-empty", Unknown {
        summary: "ECS may or may not keep an empty variable",
        example: "`{ name = \"EXTRA\", value = \"\" }` is in the configuration only.",
        reason: "Reports conflict on whether ECS discards it, and an empty variable is not an unset one.",
        near_miss: "An empty variable that ECS did store is removed.",
        leans: "real if this edit adds the variable, spurious if the diff keeps coming back.",
        check: "After one apply, look for it in `aws ecs describe-task-definition`.",
        fix: "If ECS discards it, remove it. If not, one apply ends the diff.",
        evidence: "#39533 against aws/amazon-ecs-cli#167.",
    }
}
