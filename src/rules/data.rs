//! The types that hold data, and what destroying one loses.

use super::aws;
use crate::resource::Resource;

/// What a deletion or a replacement loses, by the old values. `None` for a type that holds no data.
pub fn loss(resource: &Resource) -> Option<&'static str> {
    let is_set = |attribute| resource.before.get(attribute).is_true();
    Some(match resource.change.type_name.as_str() {
        "google_storage_bucket" if is_set("force_destroy") => aws::data::BUCKET_AND_OBJECTS,
        "google_storage_bucket" => aws::data::BUCKET_IF_EMPTY,
        "azurerm_storage_account"
        | "azurerm_storage_container"
        | "azurerm_storage_share"
        | "azurerm_storage_data_lake_gen2_filesystem"
        | "google_filestore_instance" => "This destroys it, and every file in it.",
        "azurerm_managed_disk" | "google_compute_disk" | "google_compute_region_disk" => {
            "This destroys the disk, and the data on it."
        }
        "kubernetes_persistent_volume"
        | "kubernetes_persistent_volume_v1"
        | "kubernetes_persistent_volume_claim"
        | "kubernetes_persistent_volume_claim_v1" => {
            "This releases the volume, whose data is lost unless its reclaim policy is `Retain`."
        }
        "google_bigquery_table" if !resource.before.get("view").is_empty() => return None,
        "azurerm_cosmosdb_account"
        | "azurerm_cosmosdb_sql_container"
        | "azurerm_cosmosdb_sql_database"
        | "azurerm_mssql_database"
        | "azurerm_mssql_server"
        | "azurerm_mysql_flexible_database"
        | "azurerm_mysql_flexible_server"
        | "azurerm_postgresql_flexible_server"
        | "azurerm_postgresql_flexible_server_database"
        | "azurerm_storage_table"
        | "databricks_catalog"
        | "databricks_schema"
        | "databricks_sql_table"
        | "google_alloydb_cluster"
        | "google_bigquery_dataset"
        | "google_bigquery_table"
        | "google_bigtable_instance"
        | "google_bigtable_table"
        | "google_spanner_database"
        | "google_spanner_instance"
        | "google_sql_database"
        | "google_sql_database_instance"
        | "mongodbatlas_cluster"
        | "mongodbatlas_advanced_cluster"
        | "mysql_database"
        | "postgresql_database"
        | "postgresql_schema"
        | "snowflake_database"
        | "snowflake_schema"
        | "snowflake_table" => {
            if is_set("deletion_protection") {
                aws::data::PROTECTED
            } else {
                aws::data::ALL_DATA
            }
        }
        "azurerm_key_vault" | "azurerm_key_vault_key" | "google_kms_crypto_key" => aws::data::KEY,
        "kafka_topic" | "confluent_kafka_topic" => aws::data::RECORDS,
        type_name => return aws::data::loss(type_name, &resource.before),
    })
}
