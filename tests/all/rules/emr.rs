use super::{At, CREATE, Flagged, Pair, UPDATE};
use crate::common::CLUSTER;

const ARGUMENTS: At = At(CLUSTER, "@");
const CONFIGURATIONS: At = At(CLUSTER, r#"{"configurations_json": {"$json": @}}"#);
const PROPERTIES: At = At(
    CLUSTER,
    r#"{"configurations_json": {"$json": [{"Classification": "a", "Properties": @}]}}"#,
);
const LEGACY: At = At(CLUSTER, r#"{"configurations": @}"#);
const LOG_URI: At = At(CLUSTER, r#"{"log_uri": @}"#);
const EC2: At = At(CLUSTER, r#"{"ec2_attributes": [@]}"#);
const STEPS: At = At(CLUSTER, r#"{"step": @}"#);
const FILTERED_STEPS: At = At(CLUSTER, r#"{"list_steps_states": ["RUNNING"], "step": @}"#);
const IMPORTED: At = At(CLUSTER, r#"{"keep_job_flow_alive_when_no_steps": null, @}"#);
const VOLUMES: At = At(
    CLUSTER,
    r#"{"core_instance_group": [{"instance_type": "m5.xlarge", "ebs_config": @}]}"#,
);
const GROUP: At = At("aws_emr_instance_group", "@");
const POLICY: At = At(
    "aws_emr_instance_group",
    r#"{"autoscaling_policy": {"$json": @}}"#,
);
const ALARM: At = At(
    "aws_emr_instance_group",
    r#"{"autoscaling_policy": {"$json": {"Constraints": {"MinCapacity": 1, "MaxCapacity": 2}, "Rules": [{"Name": "a",
        "Action": {"SimpleScalingPolicyConfiguration": {"ScalingAdjustment": 1}},
        "Trigger": {"CloudWatchAlarmDefinition": {"ComparisonOperator": "LESS_THAN", "MetricName": "m", "Period": 300, @}}}]}}}"#,
);
const FLEET_TYPE: At = At(
    "aws_emr_instance_fleet",
    r#"{"instance_type_configs": [{"instance_type": "m5.xlarge", @}]}"#,
);
const SPOT: At = At(
    "aws_emr_instance_fleet",
    r#"{"launch_specifications": [{"spot_specification": @}]}"#,
);
const SECURITY: At = At("aws_emr_security_configuration", r#"{"configuration": @}"#);
const SECURITY_DOCUMENT: At = At(
    "aws_emr_security_configuration",
    r#"{"configuration": {"$json": @}}"#,
);

#[rustfmt::skip]
pub const PAIRS: &[(At, &[Pair])] = &[
    (CONFIGURATIONS, &[
        ("emr-config-key-case", r#"[{"Classification":"a","Properties":{"k":"v"}}]"#, r#"[{"CLASSIFICATION":"a","properties":{"k":"v"}}]"#, r#"[{"Classification":"A","Properties":{"k":"v"}}]"#),
        ("emr-config-empty", r#"[{"Classification":"b","Properties":{}}]"#, r#"[{"Classification":"b","Configurations":[]}]"#, r#"[{"Classification":"b","Configurations":[{}]}]"#),
        ("emr-config-empty", r#"[{"Classification":"b","Properties":{}}]"#, r#"[{"Classification":"b","Properties":null}]"#, r#"[{"Classification":"b","Properties":[]}]"#),
        ("emr-config-empty", "[]", "null", r#"[{"Classification":"b","Properties":{}}]"#),
        ("order-unstated", r#"[{"Classification":"a","Properties":{"k":"v"}},{"Classification":"b","Properties":{}}]"#, r#"[{"Classification":"b","Properties":{}},{"Classification":"a","Properties":{"k":"v"}}]"#, r#"[{"Classification":"b","Properties":{},"Configurations":[{"Classification":"a","Properties":{"k":"v"}}]}]"#),
        ("member-repeated", r#"[{"Classification":"a","Properties":{"k":"v"}},{"Classification":"a"}]"#, r#"[{"Classification":"a"},{"Classification":"a","Properties":{"k":"v"}}]"#, r#"[{"Classification":"a","Properties":{"k":"v"}}]"#),
        ("order-unstated", r#"[{"Classification":"a","Properties":{"k":"v"}},{"Classification":"a","Properties":{"k":"v"}},{"Classification":"b","Properties":{}}]"#, r#"[{"Classification":"b","Properties":{}},{"Classification":"a","Properties":{"k":"v"}},{"Classification":"a","Properties":{"k":"v"}}]"#, r#"[{"Classification":"a","Properties":{"k":"v"}},{"Classification":"a","Properties":{"K":"v"}},{"Classification":"b","Properties":{}}]"#),
        ("json-key-repeated", r#"[{"Classification":"a","Properties":{"k":"v"}}]"#, r#"[{"Classification":"a","Properties":{"k":"v"},"properties":{"j":"w"}}]"#, r#"[{"Classification":"a","properties":{"j":"w"}}]"#),
        ("json-key-ignored", r#"[{"Classification":"b","Properties":{}}]"#, r#"[{"Classification":"b","Properties":{},"Anything":1}]"#, r#"[{"Clasification":"b","Properties":{}}]"#),
    ]),
    (PROPERTIES, &[
        ("emr-config-masked", r#"{"p":"********"}"#, r#"{"p":"x"}"#, "{}"),
        ("emr-config-masked", r#"{"p":"********","u":"a"}"#, r#"{"p":"x","u":"a"}"#, r#"{"p":"x","u":"b"}"#),
        ("emr-config-secret-reference", r#"{"k":"arn:1"}"#, r#"{"EMR.secret@k":"arn:1"}"#, r#"{"EMR.secret@k":"arn:2"}"#),
        ("emr-config-secret-reference", r#"{"k":"********"}"#, r#"{"EMR.secret@k":"arn:1"}"#, r#"{"EMR.secret@k":"arn:1","k":"********"}"#),
        ("emr-config-null-property", r#"{"k":""}"#, r#"{"k":null}"#, "{}"),
        ("emr-config-null-property", r#"{"k":""}"#, r#"{"k":null}"#, r#"{"k":" "}"#),
    ]),
    (LEGACY, &[
        ("emr-legacy-respelt", r#"{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}"#, r#"{"$json":[{"classification":"a","properties":{"k":"v"}}]}"#, r#"{"$json":[{"Classification":"b","Properties":{}}]}"#),
        ("emr-legacy-unreadable", r#"{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}"#, r#""a.json""#, r#""not JSON""#),
        ("emr-legacy-unreadable", r#"{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}"#, r#""https://example.com/a""#, "null"),
    ]),
    (LOG_URI, &[
        ("emr-log-uri-scheme", r#""s3n://b/p/""#, r#""s3://b/p/""#, r#""s3://b/P/""#),
        ("emr-log-uri-slash", r#""s3n://b/p/""#, r#""s3://b/p""#, r#""s3://b/pq""#),
        ("emr-log-uri-unusual", r#""s3n://b/p/""#, r#""s3a://b/p/""#, r#""hdfs://b/p/""#),
        ("emr-log-uri-unusual", r#""s3n://b/p/""#, r#""s3://b/p//""#, r#""s3://b//q/""#),
    ]),
    (EC2, &[
        ("emr-security-group-list", r#"{"additional_slave_security_groups":"a,b"}"#, r#"{"additional_slave_security_groups":"b, a"}"#, r#"{"additional_slave_security_groups":"a,c"}"#),
        ("emr-profile-spaces", r#"{"instance_profile":"p"}"#, r#"{"instance_profile":" p\n"}"#, r#"{"instance_profile":"P"}"#),
        ("emr-name-or-arn", r#"{"instance_profile":"arn:aws:iam::1:instance-profile/p"}"#, r#"{"instance_profile":"p"}"#, r#"{"instance_profile":"arn:aws:iam::2:instance-profile/p"}"#),
    ]),
    (ARGUMENTS, &[
        ("emr-application-case", r#"{"applications":["Hive","Spark"]}"#, r#"{"applications":["Spark","hive"]}"#, r#"{"applications":["spark"]}"#),
        ("emr-name-or-arn", r#"{"log_encryption_kms_key_id":"arn:aws:kms:r:1:key/k"}"#, r#"{"log_encryption_kms_key_id":"alias/logs"}"#, r#"{"log_encryption_kms_key_id":"j"}"#),
        ("emr-name-or-arn", r#"{"log_encryption_kms_key_id":"alias/logs"}"#, r#"{"log_encryption_kms_key_id":"k"}"#, r#"{"log_encryption_kms_key_id":""}"#),
        ("emr-os-release", r#"{"os_release_label":"1"}"#, r#"{"os_release_label":null}"#, r#"{"os_release_label":"2"}"#),
        ("emr-root-volume", r#"{"ebs_root_volume_size":15}"#, r#"{"ebs_root_volume_size":null}"#, r#"{"ebs_root_volume_size":30}"#),
        ("known-after-apply", r#"{"name":"a","new_argument":1}"#, r#"{"name":"$unknown","new_argument":1}"#, r#"{"name":"$unknown","new_argument":2}"#),
        ("known-after-apply", r#"{"scale_down_behavior":"TERMINATE_AT_TASK_COMPLETION"}"#, r#"{"scale_down_behavior":"$unknown"}"#, r#"{"scale_down_behavior":"OTHER"}"#),
        ("json-layout", r#"{"additional_info":"{\"a\": 1}"}"#, r#"{"additional_info":{"$json":{"a":1}}}"#, r#"{"additional_info":{"$json":{"a":1,"b":null}}}"#),
        ("emr-legacy-moved", r#"{"configurations":{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}}"#, r#"{"configurations_json":{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}}"#, r#"{"configurations":{"$json":[{"Classification":"a","Properties":{"k":"v"}}]},"configurations_json":{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}}"#),
        ("emr-legacy-moved", r#"{"configurations":{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}}"#, r#"{"configurations_json":{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}}"#, r#"{"configurations_json":{"$json":[{"Classification":"a","Properties":{"k":"w"}}]}}"#),
        ("emr-legacy-unreadable", r#"{"configurations":{"$json":[{"Properties":{"k":1}}]}}"#, r#"{"configurations_json":{"$json":[{"Properties":{"k":1}}]}}"#, "{}"),
    ]),
    (IMPORTED, &[
        ("emr-imported", r#""additional_info":null"#, r#""additional_info":"{}""#, r#""additional_info":null,"name":"b""#),
        ("emr-imported", r#""kerberos_attributes":[{"kdc_admin_password":"","realm":"A"}]"#, r#""kerberos_attributes":[{"kdc_admin_password":"x","realm":"A"}]"#, r#""kerberos_attributes":[{"kdc_admin_password":"x","realm":"B"}]"#),
        ("emr-imported", r#""configurations_json":null,"additional_info":"[1]""#, r#""configurations_json":"[{}]","additional_info":"[1]""#, r#""configurations_json":null,"additional_info":"[2]""#),
    ]),
    (STEPS, &[
        ("emr-step-extra", r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]},{"name":"b","hadoop_jar_step":[{"args":["x"]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]}]"#, r#"[{"name":"b","hadoop_jar_step":[{"args":["x"]}]}]"#),
        ("emr-step-extra", r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]},{"name":"b","hadoop_jar_step":[{"args":["x"]}]}]"#, "[]", r#"[{"name":"b","hadoop_jar_step":[{"args":["x"]}]},{"name":"a","hadoop_jar_step":[{"args":["x"]}]}]"#),
        ("emr-step-argument-ignored", r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":["","x"]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":[" ","x"]}]}]"#),
        ("emr-step-argument-ignored", r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":["x",""]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":["y",""]}]}]"#),
    ]),
    (FILTERED_STEPS, &[
        ("emr-step-filtered", r#"[{"name":"b","hadoop_jar_step":[{"args":["x"]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]},{"name":"b","hadoop_jar_step":[{"args":["x"]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]},{"name":"b","hadoop_jar_step":[{"args":["y"]}]}]"#),
        ("emr-step-filtered", r#"[{"name":"b","hadoop_jar_step":[{"args":["x"]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]},{"name":"b","hadoop_jar_step":[{"args":["x"]}]}]"#, r#"[{"name":"c","hadoop_jar_step":[{"args":["x"]}]}]"#),
    ]),
    (VOLUMES, &[
        ("emr-volumes-split", r#"[{"size":64,"type":"gp2","volumes_per_instance":3}]"#, r#"[{"size":64,"type":"gp2","volumes_per_instance":1},{"size":64,"type":"gp2","volumes_per_instance":2}]"#, r#"[{"size":64,"type":"gp2","volumes_per_instance":1},{"size":64,"type":"gp3","volumes_per_instance":2}]"#),
        ("emr-volumes-split", r#"[{"size":64,"type":"gp2","volumes_per_instance":3}]"#, r#"[{"size":64,"type":"gp2","volumes_per_instance":1},{"size":64,"type":"gp2","volumes_per_instance":2}]"#, r#"[{"size":64,"type":"gp2","volumes_per_instance":1},{"size":64,"type":"gp2","volumes_per_instance":2,"new_argument":1}]"#),
        ("emr-volumes-gp3-defaults", r#"[{"size":64,"type":"gp3","volumes_per_instance":1}]"#, r#"[{"size":64,"type":"gp3","volumes_per_instance":1,"iops":3000}]"#, r#"[{"size":64,"type":"gp3","volumes_per_instance":1,"throughput":250}]"#),
        ("emr-volumes-gp3-defaults", r#"[{"size":64,"type":"gp3","volumes_per_instance":1,"throughput":125}]"#, r#"[{"size":64,"type":"gp3","volumes_per_instance":1}]"#, r#"[{"size":64,"type":"io1","volumes_per_instance":1,"throughput":125}]"#),
        ("emr-volumes-throughput", r#"[{"size":64,"type":"gp3","volumes_per_instance":2,"throughput":500}]"#, r#"[{"size":64,"type":"gp3","volumes_per_instance":1,"throughput":250},{"size":64,"type":"gp3","volumes_per_instance":1,"throughput":500}]"#, r#"[{"size":64,"type":"gp3","volumes_per_instance":1,"throughput":250},{"size":64,"type":"gp3","volumes_per_instance":1,"throughput":300}]"#),
        ("known-after-apply", r#"[{"size":64,"type":"gp2","volumes_per_instance":1}]"#, r#"[{"size":"$unknown","type":"gp2"}]"#, r#"[{"size":65,"type":"gp2","volumes_per_instance":1}]"#),
    ]),
    (GROUP, &[
        ("emr-bid-price", r#"{"bid_price":"0.30"}"#, r#"{"bid_price":".3"}"#, r#"{"bid_price":"0.03"}"#),
        ("emr-bid-price", r#"{"bid_price":"10"}"#, r#"{"bid_price":"10.0"}"#, r#"{"bid_price":"1"}"#),
        ("emr-bid-price", r#"{"bid_price":"0"}"#, r#"{"bid_price":"0.0"}"#, r#"{"bid_price":""}"#),
        ("emr-ebs-optimized", r#"{"ebs_optimized":true,"name":"a"}"#, r#"{"ebs_optimized":null,"name":"a"}"#, r#"{"ebs_optimized":true,"name":"b"}"#),
    ]),
    (FLEET_TYPE, &[
        ("emr-fleet-configurations", r#""configurations":[]"#, r#""configurations":[{"classification":"a"}]"#, r#""configurations":[],"weighted_capacity":2"#),
    ]),
    (SPOT, &[
        ("emr-fleet-strategy", r#"[{"allocation_strategy":"capacity-optimized"}]"#, r#"[{"allocation_strategy":"lowest-price"}]"#, "[]"),
    ]),
    (SECURITY, &[
        ("emr-security-respelt", r#""{\"a\": [1, 2], \"b\": true}""#, r#""{\"b\":true,\"a\":[1,2]}""#, r#""{\"b\":true,\"a\":[2,1]}""#),
        ("emr-security-respelt", r#""{\"a\": true}""#, r#""{\"a\":true}""#, r#""{\"A\":true}""#),
        ("emr-security-respelt", r#""{\"a\": {}}""#, r#""{\"a\":{}}""#, r#""{\"a\":null}""#),
        ("emr-security-respelt", r#""{\"a\": 1}""#, r#""{\"a\":1}""#, r#""{\"a\":1,\"a\":2}""#),
        ("emr-security-respelt", r#""[ 100000000000000000000001]""#, r#""[100000000000000000000001]""#, r#""[100000000000000000000002]""#),
    ]),
    (SECURITY_DOCUMENT, &[
        ("emr-security-external-id", r#"{"AuthorizationConfiguration":{"IAMConfiguration":{"ApplicationScopedIAMRoleConfiguration":{"ExternalId":"e"}}}}"#, r#"{"AuthorizationConfiguration":{"IAMConfiguration":{"ApplicationScopedIAMRoleConfiguration":{}}}}"#, r#"{"AuthorizationConfiguration":{"IAMConfiguration":{"ApplicationScopedIAMRoleConfiguration":{"ExternalId":"f"}}}}"#),
        ("emr-security-external-id", r#"{"AuthorizationConfiguration":{"IAMConfiguration":{"ApplicationScopedIAMRoleConfiguration":{"ExternalId":"e","Other":1}}}}"#, r#"{"AuthorizationConfiguration":{"IAMConfiguration":{"ApplicationScopedIAMRoleConfiguration":{"Other":1}}}}"#, r#"{"AuthorizationConfiguration":{"IAMConfiguration":{"ApplicationScopedIAMRoleConfiguration":{}}}}"#),
    ]),
    (ALARM, &[
        ("emr-policy-key-case", r#""Threshold":1,"Unit":"PERCENT""#, r#""Threshold":1,"unit":"PERCENT""#, r#""Threshold":1,"Unit":"percent""#),
        ("emr-policy-threshold", r#""Threshold":20"#, r#""Threshold":20.0"#, r#""Threshold":20.5"#),
        ("emr-default", r#""Statistic":"AVERAGE","EvaluationPeriods":1"#, r#""Namespace":"AWS/ElasticMapReduce""#, r#""EvaluationPeriods":2"#),
        ("emr-policy-dimension", r#""Threshold":1"#, r#""Threshold":1,"Dimensions":[{"Key":"JobFlowId","Value":"${emr.clusterId}"}]"#, r#""Threshold":1,"Dimensions":[{"Key":"JobFlowId","Value":"j-2"}]"#),
        ("emr-policy-dimension-among-others", r#""Dimensions":[{"Key":"a","Value":"b"}]"#, r#""Dimensions":[{"Key":"JobFlowId","Value":"${emr.clusterId}"},{"Key":"a","Value":"b"}]"#, r#""Dimensions":[{"Key":"JobFlowId","Value":"${emr.clusterId}"}]"#),
    ]),
    (FLEET_TYPE, &[
        ("emr-default", r#""bid_price_as_percentage_of_on_demand_price":100"#, r#""bid_price_as_percentage_of_on_demand_price":0"#, r#""bid_price_as_percentage_of_on_demand_price":0,"bid_price":"1""#),
    ]),
    (SPOT, &[
        ("emr-fleet-specification-unsent", r#"[{"timeout_duration_minutes":10}]"#, r#"[{"timeout_duration_minutes":10},{"timeout_duration_minutes":20}]"#, r#"[{"timeout_duration_minutes":20},{"timeout_duration_minutes":10}]"#),
    ]),
    (ARGUMENTS, &[
        ("empty-block", r#"{"auto_termination_policy":[]}"#, r#"{"auto_termination_policy":[{"idle_timeout":null}]}"#, r#"{"auto_termination_policy":[{"idle_timeout":60}]}"#),
    ]),
];

#[rustfmt::skip]
pub const FLAGGED: &[(At, &[Flagged])] = &[
    (CONFIGURATIONS, &[
        ("emr-config-key-case", CREATE, "null", r#"[{"classification":"a","Properties":{}}]"#, r#"[{"Classification":"b","Properties":{}}]"#),
        ("emr-config-empty", CREATE, "null", r#"[{"Classification":"a"}]"#, "[]"),
        ("emr-config-empty", CREATE, "null", r#"[{"Classification":"a","Properties":{},"configurations":[]}]"#, r#"[{"Classification":"a","Properties":{},"Configurations":[{"Classification":"b","Properties":{}}]}]"#),
        ("emr-config-wrong-type", CREATE, "null", r#"{"Classification":"a"}"#, "null"),
        ("emr-config-wrong-type", CREATE, "null", r#"["a"]"#, r#"[{"Classification":"a","Properties":{"k":"v"}}]"#),
        ("json-key-dropped", CREATE, "null", r#"[{"Classification":"a","Properties":{},"ConfigurationProperties":{}}]"#, r#"[{"Classification":"a","Properties":{},"Unused":null}]"#),
    ]),
    (PROPERTIES, &[
        ("emr-config-wrong-type", CREATE, "null", r#"{"k":2}"#, r#"{"k":"2"}"#),
        ("emr-config-masked", CREATE, "null", r#"{"javax.jdo.option.ConnectionPassword":"x"}"#, r#"{"javax.jdo.option.ConnectionUserName":"x"}"#),
        ("emr-config-secret-reference", CREATE, "null", r#"{"EMR.secret@k":"arn:1"}"#, r#"{"k":"arn:1"}"#),
    ]),
    (LEGACY, &[
        ("emr-legacy-untracked", CREATE, "null", r#""https://example.com/a""#, r#"{"$json":[{"classification":"a"}]}"#),
        ("emr-legacy-not-loaded", CREATE, "null", r#""s3://b/a.json""#, r#""""#),
        ("emr-legacy-not-loaded", CREATE, "null", r#""httpfs-site.json""#, r#""[]""#),
        ("emr-legacy-not-loaded", CREATE, "null", r#""a.txt""#, r#""$unknown""#),
        ("emr-legacy-not-loaded", CREATE, "null", r#"{"$json":[{"Properties":{"k":1}}]}"#, r#"{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}"#),
        ("json-key-dropped", CREATE, "null", r#"{"$json":[{"Property":{}}]}"#, r#"{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}"#),
    ]),
    (LOG_URI, &[
        ("emr-log-uri-slash", CREATE, "null", r#""s3://b/p""#, r#""s3://b/p/""#),
    ]),
    (EC2, &[
        ("emr-security-group-list", CREATE, "{}", r#"{"additional_master_security_groups":"a, b"}"#, r#"{"additional_master_security_groups":"b,a"}"#),
        ("emr-profile-spaces", CREATE, "{}", r#"{"instance_profile":"p "}"#, r#"{"instance_profile":"p"}"#),
    ]),
    (ARGUMENTS, &[
        ("emr-os-release", CREATE, "{}", r#"{"release_label":"emr-6.6.0","os_release_label":null}"#, r#"{"release_label":"emr-6.5.0","os_release_label":null}"#),
        ("emr-os-release", CREATE, "{}", r#"{"release_label":"emr-5.36.1","os_release_label":null}"#, r#"{"release_label":"emr-6.0.0","os_release_label":null}"#),
        ("emr-os-release", CREATE, "{}", r#"{"release_label":"emr-5.36.0","os_release_label":null}"#, r#"{"release_label":"emr-7.0.0"}"#),
        ("emr-bootstrap-ignored", UPDATE, r#"{"bootstrap_action":[{"name":"a","path":"a"}]}"#, r#"{"bootstrap_action":[{"name":"a","path":"b"}]}"#, r#"{"bootstrap_action":[{"name":"a","path":"a"}],"tags":{"a":"b"}}"#),
    ]),
    (STEPS, &[
        ("emr-step-argument-dropped", CREATE, "[]", r#"[{"name":"a","hadoop_jar_step":[{"args":["","x"]}]}]"#, r#"[{"name":"a","hadoop_jar_step":[{"args":["x"]}]}]"#),
    ]),
    (VOLUMES, &[
        ("emr-volumes-split", CREATE, "[]", r#"[{"size":64,"type":"gp2","volumes_per_instance":1},{"size":64,"type":"gp2","volumes_per_instance":2}]"#, r#"[{"size":64,"type":"gp2","volumes_per_instance":1},{"size":65,"type":"gp2","volumes_per_instance":2}]"#),
    ]),
    (GROUP, &[
        ("emr-group-configurations-removed", UPDATE, r#"{"configurations_json":{"$json":[{"Classification":"a","Properties":{"k":"v"}}]}}"#, r#"{"configurations_json":""}"#, r#"{"configurations_json":{"$json":[{"Classification":"b","Properties":{}}]}}"#),
    ]),
    (FLEET_TYPE, &[
        ("emr-fleet-volumes-dropped", CREATE, r#""ebs_config":[]"#, r#""ebs_config":[{"size":1,"type":"gp2","volumes_per_instance":1},{"size":2,"type":"gp2","volumes_per_instance":1},{"size":3,"type":"gp2","volumes_per_instance":1}]"#, r#""ebs_config":[{"size":1,"type":"gp2","volumes_per_instance":3}]"#),
        ("emr-fleet-two-bids", CREATE, r#""bid_price":"""#, r#""bid_price":"1","bid_price_as_percentage_of_on_demand_price":100"#, r#""bid_price":"1","bid_price_as_percentage_of_on_demand_price":0"#),
    ]),
    (SPOT, &[
        ("emr-fleet-specification-repeated", CREATE, "[]", "[{},{}]", r#"[{"allocation_strategy":"lowest-price"}]"#),
    ]),
    (ALARM, &[
        ("emr-policy-key-case", CREATE, r#""Threshold":1"#, r#""threshold":1"#, r#""Threshold":1"#),
        ("emr-policy-wrong-type", CREATE, r#""Threshold":1"#, r#""Threshold":"1""#, r#""Threshold":1.5"#),
        ("emr-policy-wrong-type", CREATE, r#""Threshold":1"#, r#""Threshold":1,"EvaluationPeriods":1.5"#, r#""Threshold":-1,"EvaluationPeriods":2"#),
        ("emr-policy-dimension", CREATE, r#""Threshold":1"#, r#""Threshold":1,"Dimensions":[]"#, r#""Threshold":1,"Dimensions":[{"Key":"a","Value":"b"}]"#),
        ("json-key-dropped", CREATE, r#""Threshold":1"#, r#""Threshold":1,"AlarmName":"a""#, r#""Threshold":1,"AlarmName":null"#),
        ("json-key-missing", CREATE, r#""Threshold":1"#, r#""Threshold":null"#, r#""Threshold":0"#),
    ]),
    (POLICY, &[
        ("json-key-missing", CREATE, "null", r#"{"Rules":[]}"#, r#"{"Rules":[],"Constraints":{"MinCapacity":0,"MaxCapacity":1}}"#),
    ]),
    (GROUP, &[
        ("emr-group-policy-removed", UPDATE, r#"{"autoscaling_policy":"{}"}"#, r#"{"autoscaling_policy":null}"#, r#"{"autoscaling_policy":"{}","instance_count":2}"#),
    ]),
    (SECURITY_DOCUMENT, &[
        ("emr-security-external-id", CREATE, "null", r#"{"AuthorizationConfiguration":{"IAMConfiguration":{"ApplicationScopedIAMRoleConfiguration":{}}}}"#, r#"{"AuthorizationConfiguration":{"IAMConfiguration":{"Other":{}}}}"#),
    ]),
    (GROUP, &[
        ("emr-config-empty", CREATE, "{}", r#"{"configurations_json":"[]"}"#, r#"{"configurations_json":null}"#),
        ("emr-group-configurations-removed", UPDATE, r#"{"configurations_json":"[{}]"}"#, r#"{"configurations_json":"null"}"#, r#"{"configurations_json":"[]"}"#),
        ("emr-group-zero-volumes", CREATE, "{}", r#"{"ebs_config":[{"size":1,"volumes_per_instance":0}]}"#, r#"{"ebs_config":[{"size":1,"volumes_per_instance":1}]}"#),
    ]),
];
