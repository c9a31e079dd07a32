//! Managed scaling policies, job templates and Serverless applications.

use super::{At, Flagged, Pair};
use crate::common::{CREATE, UPDATE};

const SCALING: &str = "aws_emr_managed_scaling_policy";
const TEMPLATE: &str = "aws_emrcontainers_job_template";
const SERVERLESS: &str = "aws_emrserverless_application";

#[rustfmt::skip]
pub const PAIRS: &[(At, &[Pair])] = &[
    (At(SERVERLESS, r#"{"maximum_capacity": [{"cpu": @}]}"#), &[
        ("emr-serverless-units", r#""16 vCPU""#, r#""16vcpu""#, r#""160 vCPU""#),
    ]),
    (At(SERVERLESS, r#"{"type": @}"#), &[
        ("emr-serverless-type-case", r#""spark""#, r#""Spark""#, r#""hive""#),
    ]),
    (At(TEMPLATE, r#"{"job_template_data": [{"configuration_overrides": [{"application_configuration": [@]}]}]}"#), &[
        ("emr-template-nested-configurations", r#"{"classification": "a", "configurations": []}"#,
            r#"{"classification": "a", "configurations": [{"classification": "export"}]}"#, r#"{"classification": "b", "configurations": []}"#),
    ]),
];

#[rustfmt::skip]
pub const FLAGGED: &[(At, &[Flagged])] = &[
    (At(SCALING, r#"{"compute_limits": @}"#), &[
        ("emr-scaling-on-demand-dropped", CREATE, "null",
            r#"[{"maximum_core_capacity_units": 2, "maximum_ondemand_capacity_units": 0}]"#, r#"[{"maximum_ondemand_capacity_units": 0}]"#),
        ("emr-scaling-limits-repeated", CREATE, "null", r#"[{"unit_type": "VCPU"}, {"unit_type": "Instances"}]"#, r#"[{"unit_type": "VCPU"}]"#),
    ]),
    (At(TEMPLATE, r#"{"job_template_data": [{"job_driver": [{"spark_submit_job_driver": [{"entry_point_arguments": @}]}]}]}"#), &[
        ("emr-template-arguments-scrambled", CREATE, "null", r#"["--from", "1"]"#, r#"["--from=1"]"#),
    ]),
    (At(SERVERLESS, r#"{"initial_capacity": @}"#), &[
        ("emr-serverless-removal-ignored", UPDATE, r#"[{"initial_capacity_type": "Driver"}, {"initial_capacity_type": "Executor"}]"#,
            "[]", r#"[{"initial_capacity_type": "Driver"}]"#),
    ]),
];
