//! What destroying one of AWS's stores loses.

use crate::model::value::Value;

pub const BUCKET_AND_OBJECTS: &str =
    "This destroys the bucket and, as `force_destroy` is set, every object in it.";
pub const BUCKET_IF_EMPTY: &str =
    "This destroys the bucket. Without `force_destroy` the apply fails unless it is empty.";
pub const PROTECTED: &str =
    "This would destroy it with all its data. It has deletion protection, so the apply will fail.";
pub const ALL_DATA: &str = "This destroys it, and all the data in it.";
pub const KEY: &str =
    "This destroys the key. Once that is final, nothing that it encrypted can be read.";
pub const RECORDS: &str = "This destroys it, and the records that are waiting in it.";

pub fn loss(type_name: &str, old: &Value) -> Option<&'static str> {
    let is_set = |attribute| old.get(attribute).is_true();
    let is_protected = is_set("deletion_protection") || is_set("deletion_protection_enabled");
    Some(match type_name {
        "aws_s3_bucket" | "aws_s3_directory_bucket" | "aws_s3tables_table_bucket" => {
            if is_set("force_destroy") {
                BUCKET_AND_OBJECTS
            } else {
                BUCKET_IF_EMPTY
            }
        }
        "aws_dynamodb_table" if is_protected => PROTECTED,
        "aws_dynamodb_table" if old.block("point_in_time_recovery").get("enabled").is_true() => {
            "This destroys the table and its items. Point-in-time recovery keeps a backup for 35 days."
        }
        "aws_dynamodb_table" => "This destroys the table and its items.",
        "aws_db_instance" if !old.get("replicate_source_db").is_empty() => return None,
        "aws_rds_cluster"
        | "aws_db_instance"
        | "aws_docdb_cluster"
        | "aws_neptune_cluster"
        | "aws_redshift_cluster" => {
            match (
                is_protected,
                is_set("skip_final_snapshot"),
                old.get("final_snapshot_identifier").is_empty(),
            ) {
                (true, ..) => PROTECTED,
                (_, true, _) => {
                    "This destroys the database and, as `skip_final_snapshot` is set, takes no final snapshot."
                }
                (_, _, true) => {
                    "This would destroy the database. With neither `skip_final_snapshot` nor `final_snapshot_identifier` in the state, the apply will fail."
                }
                _ => "This destroys the database, after taking a final snapshot.",
            }
        }
        "aws_ebs_volume" if is_set("final_snapshot") => {
            "This destroys the volume, after taking a final snapshot."
        }
        "aws_ebs_volume" => "This destroys the volume and the data on it, and takes no snapshot.",
        "aws_efs_file_system"
        | "aws_fsx_lustre_file_system"
        | "aws_fsx_ontap_file_system"
        | "aws_fsx_ontap_volume"
        | "aws_fsx_openzfs_file_system"
        | "aws_fsx_openzfs_volume"
        | "aws_fsx_windows_file_system" => "This destroys the file system, and every file in it.",
        "aws_ecr_repository" if is_set("force_delete") => {
            "This destroys the repository and, as `force_delete` is set, every image in it."
        }
        "aws_ecr_repository" => {
            "This destroys the repository. Without `force_delete` the apply fails unless it is empty."
        }
        "aws_glue_catalog_table" if old.get("table_type").as_str() == Some("VIRTUAL_VIEW") => {
            return None;
        }
        "aws_glue_catalog_table" => {
            "This destroys the table, its partitions and its versions. The files stay."
        }
        "aws_glue_catalog_database" => {
            "This destroys the database, with its tables and partitions. The files stay."
        }
        "aws_cloudwatch_log_group" if is_set("skip_destroy") => return None,
        "aws_cloudwatch_log_group" => "This destroys the log group, and every event in it.",
        "aws_kinesis_stream"
        | "aws_sqs_queue"
        | "aws_msk_cluster"
        | "aws_msk_serverless_cluster"
        | "aws_mq_broker" => RECORDS,
        "aws_kms_key" => KEY,
        "aws_secretsmanager_secret"
            if old.get("recovery_window_in_days").as_integer() == Some(0) =>
        {
            "This destroys the secret and all its versions, with no recovery window."
        }
        "aws_secretsmanager_secret" => {
            "This destroys the secret and all its versions, once its recovery window ends."
        }
        "aws_cognito_user_pool" => "This destroys the pool, and every user in it.",
        "aws_backup_vault"
        | "aws_codecommit_repository"
        | "aws_db_cluster_snapshot"
        | "aws_db_snapshot"
        | "aws_ebs_snapshot"
        | "aws_elasticache_cluster"
        | "aws_elasticache_replication_group"
        | "aws_elasticache_serverless_cache"
        | "aws_elasticsearch_domain"
        | "aws_glacier_vault"
        | "aws_keyspaces_table"
        | "aws_memorydb_cluster"
        | "aws_opensearch_domain"
        | "aws_opensearchserverless_collection"
        | "aws_redshiftserverless_namespace"
        | "aws_s3tables_table"
        | "aws_timestreamwrite_table" => ALL_DATA,
        _ => return None,
    })
}
