//! A job definition's `container_properties` and `ecs_properties`.

use crate::compare::Site;
use crate::compare::shape::{Misplaced, Shape, keyed, ordered, plain};
use crate::model::value::Value;
use crate::model::{EVERY_VERSION, Rule, define_rules};
use crate::rules::aws::containers::{
    self, DEFAULT, EMPTY, EMPTY_KEPT, FILLED_IN, LIKELY_DEFAULT, default, likely_default, listed,
    named, object, object_without, required,
};
use crate::rules::aws::{Fields, decimal};

const IN_ECS: &str = "to ECS task definitions; Batch has no such field";
const ECS_ONLY: &[&str] = &[
    "entryPoint",
    "workingDirectory",
    "portMappings",
    "environmentFiles",
    "healthCheck",
    "dockerLabels",
    "cpu",
    "memoryReservation",
    "volumesFrom",
];
const IN_DEFINITION: Misplaced = Misplaced {
    keys: &[
        "retryStrategy",
        "timeout",
        "parameters",
        "platformCapabilities",
        "propagateTags",
        "tags",
        "jobDefinitionName",
    ],
    home: "in an argument of the resource itself",
};

pub fn properties() -> Shape {
    let misplaced = &[
        Misplaced {
            keys: ECS_ONLY,
            home: IN_ECS,
        },
        Misplaced {
            keys: &["name", "essential", "taskRoleArn", "dependsOn"],
            home: IN_ECS,
        },
        IN_DEFINITION,
        Misplaced {
            keys: &["containerProperties"],
            home: "nowhere: its content goes at the top level",
        },
    ];
    let fargate = object(
        &[],
        [("platformVersion", plain().defaults_to("LATEST", &FILLED_IN))],
    )
    .empty_is_absent(&FILLED_IN);
    let described = container_fields(&EMPTY)
        .into_iter()
        .chain(task_fields())
        .chain([("fargatePlatformConfiguration", fargate)]);
    object_without(
        misplaced,
        &[
            "image",
            "vcpus",
            "memory",
            "jobRoleArn",
            "executionRoleArn",
            "user",
            "instanceType",
        ],
        described,
    )
    .empty_is_absent(&EMPTY)
}

pub fn ecs_properties() -> Shape {
    const IN_CONTAINER_PROPERTIES: Misplaced = Misplaced {
        keys: &[
            "jobRoleArn",
            "vcpus",
            "memory",
            "fargatePlatformConfiguration",
        ],
        home: "to `container_properties`, not to `ecs_properties`",
    };
    let own = [
        ("essential", plain().defaults_to(true, &FILLED_IN)),
        (
            "dependsOn",
            listed("containerName", object(&["containerName", "condition"], [])),
        ),
        (
            "firelensConfiguration",
            containers::firelens().since([5, 93, 0]),
        ),
        ("startTimeout", plain().since([6, 42, 0])),
        ("stopTimeout", likely_default(30).since([6, 42, 0])),
    ];
    let misplaced = &[
        Misplaced {
            keys: ECS_ONLY,
            home: IN_ECS,
        },
        IN_CONTAINER_PROPERTIES,
        Misplaced {
            keys: &[
                "executionRoleArn",
                "taskRoleArn",
                "volumes",
                "networkConfiguration",
                "runtimePlatform",
            ],
            home: "on the task",
        },
    ];
    let container = object_without(
        misplaced,
        &["name", "image", "user"],
        container_fields(&EMPTY_KEPT).into_iter().chain(own),
    );
    let own = [
        ("containers", named("name", container)),
        ("networkMode", likely_default("host").since([6, 58, 0])),
        ("platformVersion", plain().defaults_to("LATEST", &FILLED_IN)),
    ];
    let misplaced = &[
        IN_CONTAINER_PROPERTIES,
        IN_DEFINITION,
        Misplaced {
            keys: &[
                "image",
                "command",
                "environment",
                "secrets",
                "resourceRequirements",
                "logConfiguration",
                "mountPoints",
            ],
            home: "inside a container",
        },
    ];
    let task = object_without(
        misplaced,
        &["executionRoleArn", "taskRoleArn", "ipcMode", "pidMode"],
        task_fields().into_iter().chain(own),
    );
    object_without(
        &[
            Misplaced {
                keys: &["containers"],
                home: "inside `taskProperties`",
            },
            IN_DEFINITION,
        ],
        &[],
        [("taskProperties", ordered(task))],
    )
}

/// `empty` is the rule for the lists that the provider forgives in `container_properties` only.
fn container_fields(empty: &'static Rule) -> Fields {
    let value = plain().when(&EMPTY_VARIABLE, |site| {
        site.sides().into_iter().all(Value::is_empty)
    });
    let variable = containers::variable(value).when(&EMPTY_VARIABLE, |site| {
        site.lone()
            .is_some_and(|(variable, _)| has_no_value(variable))
    });
    let requirement = object(
        &[],
        [
            ("type", plain().required()),
            ("value", plain().same_meaning(&AMOUNT, decimal).required()),
        ],
    );
    let logging = containers::log_configuration(empty).when(&LIKELY_DEFAULT, |site| {
        site.lone()
            .is_some_and(|(logging, _)| is_bare_awslogs(logging))
    });
    let misplaced = &[
        Misplaced {
            keys: &["capabilities"],
            home: IN_ECS,
        },
        Misplaced {
            keys: &["privileged", "readonlyRootFilesystem", "ulimits"],
            home: "on the container",
        },
    ];
    vec![
        ("command", containers::strings()),
        ("environment", containers::environment(variable)),
        (
            "resourceRequirements",
            named("type", requirement).empty_is_absent(empty),
        ),
        ("secrets", named("name", containers::secret())),
        ("ulimits", named("name", containers::ulimit())),
        (
            "mountPoints",
            listed("containerPath", containers::mount_point()),
        ),
        ("privileged", default(false)),
        ("readonlyRootFilesystem", likely_default(false)),
        (
            "linuxParameters",
            containers::linux_parameters(empty, misplaced, Vec::new()),
        ),
        ("logConfiguration", logging),
        (
            "repositoryCredentials",
            object(&[], required(["credentialsParameter"])).since([5, 37, 0]),
        ),
    ]
}

fn task_fields() -> Fields {
    let platform = |value| {
        plain()
            .defaults_where(value, &DEFAULT, is_on_fargate)
            .defaults_to(value, &LIKELY_DEFAULT)
    };
    let authorization =
        object(&["accessPointId"], [("iam", default("DISABLED"))]).empty_is_absent(&DEFAULT);
    let efs = [
        ("rootDirectory", default("/")),
        ("transitEncryption", default("DISABLED")),
        ("authorizationConfig", authorization),
    ];
    let volume = [
        (
            "host",
            object(&["sourcePath"], []).empty_is_absent(&LIKELY_DEFAULT),
        ),
        (
            "efsVolumeConfiguration",
            object(&["fileSystemId", "transitEncryptionPort"], efs),
        ),
        (
            "s3filesVolumeConfiguration",
            object(
                &["fileSystemArn", "transitEncryptionPort", "accessPointArn"],
                [("rootDirectory", likely_default("/"))],
            )
            .since([6, 42, 0]),
        ),
    ];
    vec![
        (
            "volumes",
            keyed("name", object(&["name"], volume))
                .reordered(&crate::compare::general::ORDER_UNSTATED)
                .empty_is_absent(&EMPTY),
        ),
        (
            "networkConfiguration",
            object(&[], [("assignPublicIp", default("DISABLED"))]).empty_is_absent(&DEFAULT),
        ),
        (
            "runtimePlatform",
            object(
                &[],
                [
                    ("operatingSystemFamily", platform("LINUX")),
                    ("cpuArchitecture", platform("X86_64")),
                ],
            )
            .empty_is_absent(&DEFAULT)
            .since([5, 7, 0]),
        ),
        (
            "ephemeralStorage",
            object(&[], required(["sizeInGiB"])).since([4, 60, 0]),
        ),
        (
            "enableExecuteCommand",
            likely_default(false).since([5, 93, 0]),
        ),
    ]
}

/// Every spelling of `value` counts, so a second one cannot hide a value.
pub fn has_no_value(variable: &Value) -> bool {
    variable.is_object()
        && variable
            .entries()
            .iter()
            .all(|(key, value)| !key.eq_ignore_ascii_case("value") || value.is_empty())
}

fn is_bare_awslogs(logging: &Value) -> bool {
    logging.field("logDriver").as_str() == Some("awslogs")
        && logging.children().filter(|field| !field.is_empty()).count() == 1
}

fn is_on_fargate(site: &Site) -> bool {
    [&site.resource.before, &site.resource.after]
        .iter()
        .all(|side| side.get("platform_capabilities").items() == ["FARGATE".into()])
}

define_rules! {
    EMPTY_VARIABLE = "batch-empty-variable", Spurious {
        summary: "Batch discards a variable without a value",
        example: "`{ name = \"EXTRA\", value = \"\" }` is in the configuration only.",
        reason: "Batch stores no empty variable, so the job does not have it either way.",
        near_miss: "A variable that had a value is emptied, or the value is one space.",
        fix: "Remove the empty variable, or upgrade the provider to 4.58 or later.",
        evidence: "#26960.",
        forgiven_from: EVERY_VERSION,
    }
    AMOUNT = "batch-amount-spelling", Unknown {
        summary: "the same amount in other digits",
        example: "`VCPU` goes from `\"1\"` to `\"1.0\"`.",
        reason: "The API takes the amount as text, and does not say which spellings it accepts.",
        near_miss: "`\"0.25\"` becomes `\"0.5\"`.",
        leans: "spurious.",
        check: "See the amount in `aws batch describe-job-definitions`.",
        fix: "Write it as it was applied.",
        evidence: "The API reference for ResourceRequirement.",
        restores: true,
    }
}
