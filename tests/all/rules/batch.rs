use super::{At, CREATE, Flagged, Pair, UPDATE};
use crate::common::JOB;

const ARGUMENTS: At = At(JOB, "@");
const CONTAINER: At = At(JOB, r#"{"container_properties": {"$json": @}}"#);
const ON_FARGATE: At = At(
    JOB,
    r#"{"platform_capabilities": ["FARGATE"], "container_properties": {"$json": @}}"#,
);
const ECS_TASK: At = At(
    JOB,
    r#"{"ecs_properties": {"$json": {"taskProperties": [@]}}}"#,
);
const NODES: At = At(JOB, r#"{"node_properties": {"$json": @}}"#);
const POD: At = At(
    JOB,
    r#"{"node_properties": {"$json": {"nodeRangeProperties": [{"eksProperties": {"podProperties": @}}]}}}"#,
);
const POD_CONTAINER: At = At(
    JOB,
    r#"{"node_properties": {"$json": {"nodeRangeProperties": [{"eksProperties": {"podProperties": {"containers": [@]}}}]}}}"#,
);
const POD_BLOCK: At = At(JOB, r#"{"eks_properties": [{"pod_properties": [@]}]}"#);
const ENVIRONMENT: At = At("aws_batch_compute_environment", "@");
const RESOURCES: At = At(
    "aws_batch_compute_environment",
    r#"{"compute_resources": [@]}"#,
);
const QUEUE: At = At("aws_batch_job_queue", "@");

#[rustfmt::skip]
pub const PAIRS: &[(At, &[Pair])] = &[
    (CONTAINER, &[
        ("container-key-case", r#"{"image":"a"}"#, r#"{"Image":"a"}"#, r#"{"Image":"A"}"#),
        ("container-key-case", r#"{"logConfiguration":{"options":{"a":"1"}}}"#, r#"{"LogConfiguration":{"Options":{"a":"1"}}}"#, r#"{"logConfiguration":{"options":{"A":"1"}}}"#),
        ("json-layout", r#"{"image":"a"}"#, r#"{"image":"a","user":null,"novel":null}"#, r#"{"image":"a","user":""}"#),
        ("container-empty", r#"{"command":[],"secrets":[]}"#, "{}", r#"{"command":[""]}"#),
        ("container-empty", r#"{"logConfiguration":{"options":{}}}"#, r#"{"logConfiguration":{}}"#, r#"{"logConfiguration":{"options":{"a":""}}}"#),
        ("container-environment-order", r#"{"environment":[{"name":"A","value":"1"},{"name":"B","value":"2"}]}"#, r#"{"environment":[{"name":"B","value":"2"},{"name":"A","value":"1"}]}"#, r#"{"environment":[{"name":"B","value":"1"},{"name":"A","value":"2"}]}"#),
        ("batch-empty-variable", r#"{"environment":[{"name":"A","value":"1"}]}"#, r#"{"environment":[{"name":"A","value":"1"},{"name":"B","value":""}]}"#, r#"{"environment":[{"name":"A","value":""}]}"#),
        ("batch-empty-variable", "{}", r#"{"environment":[{"name":"B"}]}"#, r#"{"environment":[{"name":"B","Value":" "}]}"#),
        ("batch-empty-variable", r#"{"environment":[{"name":"B","value":""}]}"#, r#"{"environment":[{"name":"B"}]}"#, r#"{"environment":["B"]}"#),
        ("member-repeated", r#"{"environment":[{"name":"A","value":"1"}]}"#, r#"{"environment":[{"name":"A","value":"1"},{"name":"A","value":"2"}]}"#, r#"{"environment":[{"name":"A","value":"2"},{"name":"A","value":"3"}]}"#),
        ("member-repeated", r#"{"environment":[{"name":"A","value":"1"},{"name":"A","value":"2"},{"name":"B","value":"1"}]}"#, r#"{"environment":[{"name":"B","value":"1"},{"name":"A","value":"1"},{"name":"A","value":"2"}]}"#, r#"{"environment":[{"name":"A","value":"1"},{"name":"A","value":"3"},{"name":"B","value":"1"}]}"#),
        ("container-named-order", r#"{"resourceRequirements":[{"type":"VCPU","value":"1"},{"type":"GPU","value":"2"}]}"#, r#"{"resourceRequirements":[{"type":"GPU","value":"2"},{"type":"VCPU","value":"1"}]}"#, r#"{"resourceRequirements":[{"type":"GPU","value":"1"},{"type":"VCPU","value":"2"}]}"#),
        ("batch-amount-spelling", r#"{"resourceRequirements":[{"type":"VCPU","value":"1"}]}"#, r#"{"resourceRequirements":[{"type":"VCPU","value":"1.0"}]}"#, r#"{"resourceRequirements":[{"type":"VCPU","value":"10"}]}"#),
        ("container-filled-in", r#"{"fargatePlatformConfiguration":{"platformVersion":"LATEST"}}"#, "{}", r#"{"fargatePlatformConfiguration":{"platformVersion":"1.4.0"}}"#),
        ("container-default", "{}", r#"{"privileged":false}"#, r#"{"privileged":"false"}"#),
        ("container-default", r#"{"linuxParameters":{"devices":[{"hostPath":"/d"}]}}"#, r#"{"linuxParameters":{"devices":[{"hostPath":"/d","containerPath":"/d"}]}}"#, r#"{"linuxParameters":{"devices":[{"hostPath":"/d","containerPath":"/e"}]}}"#),
        ("container-default", r#"{"linuxParameters":{"devices":[{"hostPath":"/d"}]}}"#, r#"{"linuxParameters":{"devices":[{"hostPath":"/d","permissions":["MKNOD","READ","WRITE"]}]}}"#, r#"{"linuxParameters":{"devices":[{"hostPath":"/d","permissions":["READ","WRITE"]}]}}"#),
        ("container-default", r#"{"volumes":[{"name":"v","efsVolumeConfiguration":{"fileSystemId":"f"}}]}"#, r#"{"volumes":[{"name":"v","efsVolumeConfiguration":{"fileSystemId":"f","rootDirectory":"/","transitEncryption":"DISABLED","authorizationConfig":{"iam":"DISABLED"}}}]}"#, r#"{"volumes":[{"name":"v","efsVolumeConfiguration":{"fileSystemId":"f","authorizationConfig":{"iam":"ENABLED"}}}]}"#),
        ("container-likely-default", "{}", r#"{"readonlyRootFilesystem":false}"#, r#"{"readonlyRootFilesystem":true}"#),
        ("container-likely-default", "{}", r#"{"linuxParameters":{"tmpfs":[]}}"#, r#"{"linuxParameters":{"swappiness":0}}"#),
        ("container-likely-default", "{}", r#"{"logConfiguration":{"logDriver":"awslogs","options":{}}}"#, r#"{"logConfiguration":{"logDriver":"awslogs","options":{"a":"b"}}}"#),
        ("container-likely-default", "{}", r#"{"logConfiguration":{"logDriver":"awslogs"}}"#, r#"{"logConfiguration":{"logDriver":"splunk"}}"#),
        ("container-likely-default", "{}", r#"{"runtimePlatform":{"cpuArchitecture":"X86_64"}}"#, r#"{"ephemeralStorage":{}}"#),
        ("order-unstated", r#"{"mountPoints":[{"containerPath":"/a"},{"containerPath":"/b"}]}"#, r#"{"mountPoints":[{"containerPath":"/b"},{"containerPath":"/a"}]}"#, r#"{"mountPoints":[{"containerPath":"/a"}]}"#),
        ("json-key-ignored", "{}", r#"{"entryPoint":["a"]}"#, r#"{"command":["a"]}"#),
        ("json-key-ignored", r#"{"imagf":1}"#, r#"{"imagf":1,"mount_points":[1]}"#, r#"{"imagf":2}"#),
        ("json-key-unrecognised", r#"{"novel":1}"#, r#"{"novel":1,"quantumMode":true}"#, "{}"),
        ("json-key-unrecognised", "{}", r#"{"u\u017fer":"root"}"#, r#"{"user":"root"}"#),
        ("json-key-unrecognised", "{}", r#"{"usxx":1}"#, r#"{"vcpus":1}"#),
        ("json-key-unrecognised", "{}", r#"{"usr":1}"#, r#"{"vcpus":1}"#),
        ("json-key-unrecognised", "{}", r#"{"privilexxx":1}"#, r#"{"vcpus":1}"#),
        ("json-key-ignored", "{}", r#"{"usex":1,"privilegxx":1}"#, r#"{"vcpus":1}"#),
        ("json-layout", "{}", r#"{"linuxParameters":null}"#, r#"{"linuxParameters":1}"#),
        ("json-layout", r#"{"secrets":"a"}"#, r#"{"secrets":"a","user":null}"#, r#"{"secrets":"b"}"#),
        ("json-layout", r#"{"ephemeralStorage":1}"#, r#"{"ephemeralStorage":1,"user":null}"#, r#"{"ephemeralStorage":2}"#),
    ]),
    (ON_FARGATE, &[
        ("container-default", "{}", r#"{"runtimePlatform":{"operatingSystemFamily":"LINUX","cpuArchitecture":"X86_64"}}"#, r#"{"runtimePlatform":{"cpuArchitecture":"ARM64"}}"#),
    ]),
    (ECS_TASK, &[
        ("container-named-order", r#"{"containers":[{"name":"a"},{"name":"b"}]}"#, r#"{"containers":[{"name":"b"},{"name":"a"}]}"#, r#"{"containers":[{"name":"b"},{"name":"c"}]}"#),
        ("member-repeated", r#"{"containers":[{"image":"a"},{"image":"b"}]}"#, r#"{"containers":[{"image":"b"},{"image":"a"}]}"#, r#"{"containers":[{"image":"a"},{"image":"c"}]}"#),
        ("container-filled-in", r#"{"platformVersion":"LATEST","containers":[{"essential":true}]}"#, r#"{"containers":[{}]}"#, r#"{"containers":[{"essential":false}]}"#),
        ("container-empty-nested", r#"{"containers":[{}]}"#, r#"{"containers":[{"resourceRequirements":[]}]}"#, r#"{"containers":[{"resourceRequirements":[{"type":"GPU","value":"1"}]}]}"#),
    ]),
    (NODES, &[
        ("batch-node-range", r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":"0:"}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":":"}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":"0:3"}]}"#),
        ("batch-node-range", r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":"0:3"}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":":3"}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":"0:"}]}"#),
        ("batch-node-single", r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":"2"}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":"2:2"}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":"2:3"}]}"#),
        ("container-empty", r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":":"}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":":","instanceTypes":[]}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":":","instanceTypes":["p4d"]}]}"#),
    ]),
    (POD, &[
        ("container-filled-in", r#"{"hostNetwork":true}"#, "{}", r#"{"hostNetwork":false}"#),
        ("container-default", r#"{"hostNetwork":false}"#, r#"{"hostNetwork":false,"dnsPolicy":"ClusterFirst"}"#, r#"{"hostNetwork":false,"dnsPolicy":"ClusterFirstWithHostNet"}"#),
        ("container-likely-default", "{}", r#"{"dnsPolicy":"ClusterFirst"}"#, r#"{"dnsPolicy":"Default"}"#),
        ("container-named-order", r#"{"containers":[{"name":"a"},{"name":"b"}],"initContainers":[{"name":"c"},{"name":"d"}]}"#, r#"{"containers":[{"name":"b"},{"name":"a"}],"initContainers":[{"name":"c"},{"name":"d"}]}"#, r#"{"containers":[{"name":"a"},{"name":"b"}],"initContainers":[{"name":"d"},{"name":"c"}]}"#),
    ]),
    (POD_CONTAINER, &[
        ("container-default", r#"{"name":"Default"}"#, "{}", r#"{"name":"main"}"#),
        ("container-default", r#"{"image":"a:latest"}"#, r#"{"image":"a:latest","imagePullPolicy":"Always"}"#, r#"{"image":"a:latest","imagePullPolicy":"IfNotPresent"}"#),
        ("container-likely-default", r#"{"image":"host:5000/a"}"#, r#"{"image":"host:5000/a","imagePullPolicy":"IfNotPresent"}"#, r#"{"image":"host:5000/a","imagePullPolicy":"Never"}"#),
        ("container-environment-order", r#"{"env":[{"name":"A","value":"1"},{"name":"B","value":"2"}]}"#, r#"{"env":[{"name":"B","value":"2"},{"name":"A","value":"1"}]}"#, r#"{"env":[{"name":"B","value":"2"}]}"#),
        ("batch-eks-environment", r#"{"env":[{"name":"A","value":"1"},{"name":"B","value":"$(A)"}]}"#, r#"{"env":[{"name":"B","value":"$(A)"},{"name":"A","value":"1"}]}"#, r#"{"env":[{"name":"B","value":"$(A)"},{"name":"A","value":"2"}]}"#),
        ("batch-eks-environment", "{}", r#"{"env":[{"name":"A","value":""}]}"#, r#"{"env":[{"name":"A","value":"1"}]}"#),
    ]),
    (POD_BLOCK, &[
        ("container-default", r#"{"containers":[{"name":"Default"}]}"#, r#"{"containers":[{"name":null}]}"#, r#"{"containers":[{"name":"a"}]}"#),
        ("known-after-apply", r#"{"containers":[{"env":[{"name":"A","value":"1"}]}]}"#, r#"{"containers":[{"env":[{"name":"$unknown","value":"1"}]}]}"#, r#"{"containers":[{"env":[{"name":"B","value":"1"}]}]}"#),
    ]),
    (ARGUMENTS, &[
        ("batch-default", r#"{"retry_strategy":[]}"#, r#"{"retry_strategy":[{"attempts":1,"evaluate_on_exit":[]}]}"#, r#"{"retry_strategy":[{"attempts":2}]}"#),
        ("batch-default", r#"{"retry_strategy":[]}"#, r#"{"retry_strategy":[{"attempts":1}]}"#, r#"{"retry_strategy":[{"attempts":1,"evaluate_on_exit":[{"action":"exit"}]}]}"#),
        ("batch-enum-case", r#"{"retry_strategy":[{"evaluate_on_exit":[{"action":"exit","on_reason":"a"}]}]}"#, r#"{"retry_strategy":[{"evaluate_on_exit":[{"action":"EXIT","on_reason":"a"}]}]}"#, r#"{"retry_strategy":[{"evaluate_on_exit":[{"action":"exit","on_reason":"A"}]}]}"#),
        ("batch-job-likely-same", r#"{"platform_capabilities":[]}"#, r#"{"platform_capabilities":["EC2"]}"#, r#"{"platform_capabilities":["FARGATE"]}"#),
        ("batch-job-likely-same", r#"{"type":"container","parameters":{}}"#, r#"{"type":"Container"}"#, r#"{"type":"container","parameters":{"a":""}}"#),
        ("container-empty", r#"{"container_properties":"{}"}"#, r#"{"container_properties":""}"#, r#"{"container_properties":"{"}"#),
    ]),
    (RESOURCES, &[
        ("batch-default", r#"{"bid_percentage":0}"#, r#"{"bid_percentage":100}"#, r#"{"bid_percentage":60}"#),
        ("batch-enum-case", r#"{"type":"spot"}"#, r#"{"type":"SPOT"}"#, r#"{"type":"EC2"}"#),
        ("batch-template-id-or-name", r#"{"launch_template":[{"launch_template_id":"a","launch_template_name":""}]}"#, r#"{"launch_template":[{"launch_template_name":"b"}]}"#, r#"{"launch_template":[{"launch_template_id":"b"}]}"#),
    ]),
    (ENVIRONMENT, &[
        ("batch-default", r#"{"compute_resources":[{}]}"#, r#"{"compute_resources":[{"allocation_strategy":"BEST_FIT"}]}"#, r#"{"compute_resources":[]}"#),
    ]),
    (QUEUE, &[
        ("batch-queue-ranking", r#"{"compute_environments":["a","b"]}"#, r#"{"compute_environment_order":[{"order":2,"compute_environment":"b"},{"order":1,"compute_environment":"a"}]}"#, r#"{"compute_environment_order":[{"order":1,"compute_environment":"b"},{"order":2,"compute_environment":"a"}]}"#),
    ]),
    (CONTAINER, &[
        ("container-default", r#"{"linuxParameters":{"maxSwap":1}}"#, r#"{"linuxParameters":{"maxSwap":1,"swappiness":60}}"#, r#"{"linuxParameters":{"maxSwap":1,"swappiness":0}}"#),
    ]),
    (POD_CONTAINER, &[
        ("container-default", r#"{"securityContext":{"runAsUser":1}}"#, r#"{"securityContext":{"runAsUser":1,"privileged":false,"readOnlyRootFilesystem":false}}"#, r#"{"securityContext":{"runAsUser":1,"allowPrivilegeEscalation":false}}"#),
    ]),
    (POD_BLOCK, &[
        ("batch-eks-argument-ignored", r#"{"containers":[{"args":["a"]}]}"#, r#"{"containers":[{"args":["","a"]}]}"#, r#"{"containers":[{"args":[" ","a"]}]}"#),
    ]),
    (ARGUMENTS, &[
        ("empty-block", r#"{"timeout":[]}"#, r#"{"timeout":[{"attempt_duration_seconds":null}]}"#, r#"{"timeout":[{"attempt_duration_seconds":60}]}"#),
        ("empty-block", r#"{"retry_strategy":[]}"#, r#"{"retry_strategy":[{"attempts":null,"evaluate_on_exit":[]}]}"#, r#"{"retry_strategy":[{"attempts":"$unknown"}]}"#),
    ]),
    (RESOURCES, &[
        ("batch-default", r#"{"launch_template":[{"version":""}]}"#, r#"{"launch_template":[{"version":"$Default"}]}"#, r#"{"launch_template":[{"version":"$Latest"}]}"#),
        ("batch-desired-vcpus", r#"{"desired_vcpus":12,"max_vcpus":16}"#, r#"{"desired_vcpus":4,"max_vcpus":16}"#, r#"{"desired_vcpus":4,"max_vcpus":8}"#),
    ]),
    (ENVIRONMENT, &[
        ("batch-default", r#"{"update_policy":[]}"#, r#"{"update_policy":[{"job_execution_timeout_minutes":30,"terminate_jobs_on_update":false}]}"#, r#"{"update_policy":[{"job_execution_timeout_minutes":30,"terminate_jobs_on_update":true}]}"#),
    ]),
];

#[rustfmt::skip]
pub const FLAGGED: &[(At, &[Flagged])] = &[
    (CONTAINER, &[
        ("json-key-dropped", CREATE, "null", r#"{"enviroment":[]}"#, r#"{"quantumMode":[]}"#),
        ("json-key-dropped", CREATE, "null", r#"{"devices":[]}"#, r#"{"linuxParameters":{"devices":[]}}"#),
        ("json-key-dropped", CREATE, "null", r#"{"containerProperties":{}}"#, r#"{"Image":"a"}"#),
        ("json-key-dropped", UPDATE, r#"{"imagf":1}"#, r#"{"imagf":1,"usr":1,"uesr":1}"#, r#"{"imagf":2}"#),
    ]),
    (ECS_TASK, &[
        ("json-key-dropped", CREATE, "null", r#"{"taskRoleArn ":"a"}"#, r#"{"taskRoleArn":"a"}"#),
    ]),
    (NODES, &[
        ("json-key-dropped", CREATE, "null", r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":":","environment":[]}]}"#, r#"{"numNodes":4,"nodeRangeProperties":[{"targetNodes":":","container":{"environment":[]}}]}"#),
    ]),
    (ARGUMENTS, &[
        ("batch-job-type-case", CREATE, "{}", r#"{"type":"MultiNode"}"#, r#"{"type":"multinode"}"#),
    ]),
    (RESOURCES, &[
        ("batch-desired-vcpus-lowered", UPDATE, r#"{"desired_vcpus":12}"#, r#"{"desired_vcpus":4}"#, r#"{"desired_vcpus":16}"#),
        ("batch-desired-vcpus-lowered", UPDATE, r#"{"desired_vcpus":12}"#, r#"{"desired_vcpus":0}"#, r#"{"desired_vcpus":13}"#),
        ("batch-desired-vcpus-lowered", UPDATE, r#"{"desired_vcpus":12}"#, r#"{"desired_vcpus":11}"#, r#"{"desired_vcpus":12,"max_vcpus":20}"#),
    ]),
    (ENVIRONMENT, &[
        ("batch-environment-name-clash", &["create", "delete"], r#"{"name":"a"}"#, r#"{"name":"a","type":"b"}"#, r#"{"name":"$unknown","type":"b"}"#),
    ]),
    (CONTAINER, &[
        ("json-key-dropped", CREATE, "null", r#"{"environment":[{"LOG_LEVEL":"debug"}]}"#, r#"{"environment":[{"Name":"LOG_LEVEL","Value":"debug"}]}"#),
        ("json-key-missing", CREATE, "null", r#"{"secrets":[{"name":"A"}]}"#, r#"{"secrets":[{"name":"A","ValueFrom":"a"}]}"#),
    ]),
    (POD_BLOCK, &[
        ("batch-eks-argument-dropped", CREATE, "{}", r#"{"init_containers":[{"command":["a",""]}]}"#, r#"{"init_containers":[{"command":["a"," "]}]}"#),
    ]),
    (ARGUMENTS, &[
        ("empty-block", CREATE, "{}", r#"{"timeout":[{"attempt_duration_seconds":null}]}"#, r#"{"timeout":[{"attempt_duration_seconds":"$unknown"}]}"#),
        ("batch-job-other-type", CREATE, "{}", r#"{"type":"multinode","container_properties":"{}"}"#, r#"{"type":"container","container_properties":"{}"}"#),
        ("batch-job-other-type-unsent", UPDATE, r#"{"type":"container"}"#, r#"{"type":"container","node_properties":"{}"}"#, r#"{"type":"multinode","node_properties":"{}"}"#),
    ]),
    (RESOURCES, &[
        ("batch-instance-order-lost", CREATE, "{}", r#"{"allocation_strategy":"BEST_FIT_PROGRESSIVE_ORDERED","instance_type":["c5","r5"]}"#, r#"{"allocation_strategy":"BEST_FIT_PROGRESSIVE_ORDERED","instance_type":["c5"]}"#),
        ("batch-update-refused", UPDATE, r#"{"type":"EC2"}"#, r#"{"type":"SPOT"}"#, r#"{"type":"ec2","max_vcpus":2}"#),
        ("batch-update-refused", UPDATE, r#"{"allocation_strategy":"BEST_FIT","ec2_configuration":[{},{"image_id_override":"a"}]}"#, r#"{"allocation_strategy":"BEST_FIT","ec2_configuration":[{},{"image_id_override":"b"}]}"#, r#"{"allocation_strategy":"BEST_FIT","max_vcpus":2,"ec2_configuration":[{},{"image_id_override":"a"}]}"#),
        ("batch-update-becomes-replacement", UPDATE, r#"{"allocation_strategy":"SPOT_PRICE_CAPACITY_OPTIMIZED"}"#, r#"{"allocation_strategy":"BEST_FIT","launch_template":[{"version":"$unknown"}]}"#, r#"{"allocation_strategy":"SPOT_PRICE_CAPACITY_OPTIMIZED","launch_template":[{"version":"$unknown"}]}"#),
    ]),
    (QUEUE, &[
        ("batch-queue-removal-ignored", UPDATE, r#"{"scheduling_policy_arn":"a"}"#, r#"{"scheduling_policy_arn":null}"#, r#"{"scheduling_policy_arn":"b"}"#),
        ("batch-queue-removal-ignored", UPDATE, r#"{"job_state_time_limit_action":[{"reason":"a"},{"reason":"b"}]}"#, r#"{"job_state_time_limit_action":[]}"#, r#"{"job_state_time_limit_action":[{"reason":"a"}]}"#),
        ("batch-queue-removal-ignored", UPDATE, r#"{"compute_environment_order":[{"order":1}]}"#, r#"{"compute_environment_order":[]}"#, r#"{"compute_environment_order":[],"compute_environments":["a"]}"#),
    ]),
    (POD_BLOCK, &[
        ("batch-eks-empty-block", CREATE, "{}", r#"{"metadata":[{"labels":null}]}"#, r#"{"metadata":[{"labels":"$unknown"}]}"#),
        ("batch-eks-empty-block", CREATE, "{}", r#"{"containers":[{"security_context":[{"privileged":null}]}]}"#, r#"{"containers":[{"security_context":[{"privileged":true}]}]}"#),
    ]),
    (RESOURCES, &[
        ("batch-max-vcpus-zero", CREATE, "{}", r#"{"max_vcpus":0}"#, r#"{"max_vcpus":1}"#),
    ]),
];
