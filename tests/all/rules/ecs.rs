use super::{At, CREATE, Flagged, Pair};
use crate::common::TASK;

const ARGUMENTS: At = At(TASK, "@");
const CONTAINER: At = At(
    TASK,
    r#"{"network_mode": "bridge", "container_definitions": {"$json": [{"name": "a", @}]}}"#,
);
const ON_AWSVPC: At = At(
    TASK,
    r#"{"network_mode": "awsvpc", "container_definitions": {"$json": [{"name": "a", @}]}}"#,
);
const ON_FARGATE: At = At(
    TASK,
    r#"{"requires_compatibilities": ["FARGATE"], "runtime_platform": @}"#,
);
const ON_HOST: At = At(
    TASK,
    r#"{"network_mode": "host", "container_definitions": {"$json": [{"name": "a", @}]}}"#,
);

#[rustfmt::skip]
pub const PAIRS: &[(At, &[Pair])] = &[
    (CONTAINER, &[
        ("container-filled-in", r#""essential":true,"cpu":0"#, r#""user":null"#, r#""essential":false"#),
        ("container-filled-in", r#""portMappings":[{"containerPort":80,"hostPort":0,"protocol":"tcp"}]"#, r#""portMappings":[{"containerPort":80}]"#, r#""portMappings":[{"containerPort":80,"hostPort":80}]"#),
        ("container-empty", r#""image":"a""#, r#""image":"a","mountPoints":[null,{"readOnly":null}]"#, r#""image":"a","mountPoints":[{"readOnly":false}]"#),
        ("container-empty-nested", r#""image":"a""#, r#""image":"a","dockerLabels":{}"#, r#""image":"a","dockerLabels":{"a":null}"#),
        ("container-default", r#""image":"a""#, r#""image":"a","versionConsistency":"enabled""#, r#""image":"a","versionConsistency":"disabled""#),
        ("container-default", r#""restartPolicy":{"enabled":true}"#, r#""restartPolicy":{"enabled":true,"restartAttemptPeriod":300}"#, r#""restartPolicy":{"enabled":true,"restartAttemptPeriod":60}"#),
        ("container-likely-default", r#""image":"a""#, r#""image":"a","privileged":false,"stopTimeout":30"#, r#""image":"a","stopTimeout":60"#),
        ("order-unstated", r#""linuxParameters":{"capabilities":{"add":["A","B"]}}"#, r#""linuxParameters":{"capabilities":{"add":["B","A"]}}"#, r#""linuxParameters":{"capabilities":{"add":["A"],"drop":["B"]}}"#),
        ("order-unstated", r#""portMappings":[{"containerPort":1},{"containerPort":2}],"dnsServers":["a","b"]"#, r#""portMappings":[{"containerPort":2},{"containerPort":1}],"dnsServers":["a","b"]"#, r#""portMappings":[{"containerPort":1},{"containerPort":2}],"dnsServers":["b","a"]"#),
        ("ecs-log-router-user", r#""firelensConfiguration":{"type":"fluentbit"},"user":"0""#, r#""firelensConfiguration":{"type":"fluentbit"}"#, r#""firelensConfiguration":{"type":"fluentbit"},"user":"1""#),
        ("ecs-capabilities-empty", r#""linuxParameters":{"capabilities":{"add":[],"drop":["A"]}}"#, r#""linuxParameters":{"capabilities":{"drop":["A"]}}"#, r#""linuxParameters":{"capabilities":{"add":["A"]}}"#),
        ("ecs-health-defaults", r#""healthCheck":{"interval":30,"timeout":5,"retries":3}"#, r#""healthCheck":{}"#, r#""healthCheck":null"#),
        ("ecs-variable-without-value", r#""environment":[{"name":"A","value":"1"}]"#, r#""environment":[{"name":"A","value":"1"},{"name":"B"}]"#, r#""environment":[{"name":"A"}]"#),
        ("ecs-variable-empty", r#""environment":[{"name":"A","value":""}]"#, r#""environment":[{"name":"A","value":""},{"name":"B","value":""}]"#, r#""environment":[]"#),
        ("ecs-variable-repeated", r#""environment":[{"name":"A","value":"1"}]"#, r#""environment":[{"name":"A","value":"1"},{"name":"A","value":"1"}]"#, r#""environment":[{"name":"A","value":"2"},{"name":"A","value":"2"}]"#),
        ("member-repeated", r#""environment":[{"name":"A","value":"1"},{"name":"A","value":"1"}]"#, r#""environment":[{"name":"A","value":"1"},{"name":"A","value":"1"},{"name":"A","value":"2"}]"#, r#""environment":[]"#),
    ]),
    (ON_AWSVPC, &[
        ("container-filled-in", r#""portMappings":[{"containerPort":80,"hostPort":80}]"#, r#""portMappings":[{"containerPort":80}]"#, r#""portMappings":[{"containerPort":80,"hostPort":81}]"#),
        ("container-filled-in", r#""portMappings":[{"containerPort":80}]"#, r#""portMappings":[{"containerPort":80,"hostPort":80}]"#, r#""portMappings":[{"containerPort":80,"hostPort":81}]"#),
    ]),
    (ON_HOST, &[
        ("ecs-host-port", r#""portMappings":[{"containerPort":80,"hostPort":80}]"#, r#""portMappings":[{"containerPort":80}]"#, r#""portMappings":[{"containerPort":81}]"#),
    ]),
    (ARGUMENTS, &[
        ("ecs-size-units", r#"{"cpu":"512"}"#, r#"{"cpu":"0.5 vCPU"}"#, r#"{"cpu":"0.5"}"#),
        ("ecs-size-units", r#"{"memory":"1024"}"#, r#"{"memory":"1GB"}"#, r#"{"memory":"1.0001 GB"}"#),
        ("known-after-apply", r#"{"container_definitions":"[{}]"}"#, r#"{"container_definitions":"[]"}"#, r#"{"container_definitions":"[{},{}]"}"#),
        ("container-default", r#"{"volume":[{"name":"a","docker_volume_configuration":[{"driver":"local","scope":"task"}]}]}"#, r#"{"volume":[{"name":"a","docker_volume_configuration":[{"driver":"","scope":""}]}]}"#, r#"{"volume":[{"name":"a","docker_volume_configuration":[{"driver":"local","scope":"shared"}]}]}"#),
    ]),
    (ON_FARGATE, &[
        ("container-default", "[]", r#"[{"operating_system_family":"LINUX","cpu_architecture":"X86_64"}]"#, r#"[{"operating_system_family":"LINUX","cpu_architecture":"ARM64"}]"#),
        ("container-default", r#"[{"operating_system_family":"LINUX","cpu_architecture":""}]"#, "[]", r#"[{"operating_system_family":"WINDOWS_SERVER_2022_CORE"}]"#),
    ]),
    (ARGUMENTS, &[
        ("container-likely-default", r#"{"runtime_platform":[]}"#, r#"{"runtime_platform":[{"cpu_architecture":"X86_64"}]}"#, r#"{"runtime_platform":[{"cpu_architecture":"ARM64"}]}"#),
    ]),
    (CONTAINER, &[
        ("container-likely-default", r#""image":"a""#, r#""image":"a","restartPolicy":{"enabled":false}"#, r#""image":"a","restartPolicy":{"enabled":true}"#),
    ]),
];

#[rustfmt::skip]
pub const FLAGGED: &[(At, &[Flagged])] = &[
    (CONTAINER, &[
        ("ecs-log-router-user", CREATE, r#""image":"a""#, r#""firelensConfiguration":{"type":"fluentbit"}"#, r#""firelensConfiguration":{"type":"fluentbit"},"user":"0""#),
        ("ecs-capabilities-empty", CREATE, r#""image":"a""#, r#""linuxParameters":{"capabilities":{"drop":["A"]}}"#, r#""linuxParameters":{"capabilities":{"add":[],"drop":["A"]}}"#),
        ("ecs-variable-without-value", CREATE, r#""image":"a""#, r#""environment":[{"name":"A"}]"#, r#""environment":[{"name":"A","value":""}]"#),
        ("ecs-variable-repeated", CREATE, r#""image":"a""#, r#""environment":[{"name":"A","value":"1"},{"name":"A","value":"1"}]"#, r#""environment":[{"name":"A","value":"1"},{"name":"B","value":"1"}]"#),
        ("json-key-dropped", CREATE, r#""image":"a""#, r#""logConfiguration":{"logDriver":"awslogs","mode":"non-blocking"}"#, r#""healthCheck":{"command":["CMD","a"]}"#),
    ]),
    (ARGUMENTS, &[
        ("ecs-size-units", CREATE, "{}", r#"{"memory":"2 GB"}"#, r#"{"memory":"2048"}"#),
    ]),
    (CONTAINER, &[
        ("json-key-missing", CREATE, r#""image":"a""#, r#""healthCheck":{"retries":3}"#, r#""secrets":[{}]"#),
    ]),
];
