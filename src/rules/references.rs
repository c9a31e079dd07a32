//! Which attributes can hold nothing but the id, name or ARN of another resource.
//!
//! A plan's references are the same for `x.id` and `"${x.id}-spot"`. The second is a fine name for a group, and no
//! subnet at all. So an attribute is trusted only if its name says that it names an object of the leader's type.

use crate::model::path::{Path, Step};

/// How many objects a value names.
#[derive(Clone, Copy, PartialEq)]
pub enum Arity {
    One,
    List,
}

pub fn only_names(follower_type: &str, path: &Path, arity: Arity, leader_type: &str) -> bool {
    let mut steps = path
        .steps
        .iter()
        .rev()
        .filter(|step| !matches!(step, Step::Index(_)));
    let Some(Step::Field(attribute)) = steps.next().filter(|_| path.outer == path.steps.len())
    else {
        return false;
    };
    // A plural that holds one string is a list with commas, to which anything can be added.
    let singular = match arity {
        Arity::One => attribute.as_str(),
        Arity::List => attribute.trim_suffix('s'),
    };
    // Another service may make up a log group or a stream under any name that it is given.
    let service = |type_name| -> Vec<&str> { str::split(type_name, '_').take(2).collect() };
    let by_name = if service(follower_type) == service(leader_type) {
        "_name"
    } else {
        "_id"
    };
    let suffixes = ["_id", "_arn", "_identifier", by_name];
    let noun = suffixes
        .iter()
        .find_map(|suffix| singular.strip_suffix(suffix))
        .unwrap_or(singular);
    let is_own_name = follower_type.ends_with(noun);
    !is_own_name && noun.rsplit('_').next() == leader_type.rsplit('_').next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::value::ABSENT;

    #[test]
    fn an_attribute_is_trusted_only_for_the_type_that_it_names() {
        use Arity::{List, One};
        for (follower, attribute, arity, leader, is_trusted) in [
            (
                "aws_emr_instance_group",
                "cluster_id",
                One,
                "aws_emr_cluster",
                true,
            ),
            (
                "aws_emr_instance_group",
                "name",
                One,
                "aws_emr_cluster",
                false,
            ),
            ("aws_emr_cluster", "service_role", One, "aws_iam_role", true),
            ("aws_emr_cluster", "log_uri", One, "aws_s3_bucket", false),
            (
                "aws_emr_cluster",
                "additional_master_security_groups",
                One,
                "aws_security_group",
                false,
            ),
            (
                "aws_lb",
                "security_groups",
                List,
                "aws_security_group",
                true,
            ),
            ("aws_lb", "subnet_ids", List, "aws_vpc", false),
            (
                "aws_s3_bucket_versioning",
                "bucket",
                One,
                "aws_s3_bucket",
                true,
            ),
            ("aws_s3_bucket", "bucket", One, "aws_s3_bucket", false),
            (
                "aws_rds_cluster",
                "cluster_identifier",
                One,
                "aws_rds_cluster",
                false,
            ),
            (
                "aws_flow_log",
                "log_group_name",
                One,
                "aws_cloudwatch_log_group",
                false,
            ),
            (
                "aws_glue_catalog_table",
                "database_name",
                One,
                "aws_glue_catalog_database",
                true,
            ),
            (
                "aws_api_gateway_stage",
                "resource_arn",
                One,
                "aws_s3_bucket",
                false,
            ),
        ] {
            let path = Path::of(&[attribute.into()], &ABSENT);
            assert_eq!(
                only_names(follower, &path, arity, leader),
                is_trusted,
                "{follower}.{attribute}"
            );
        }
    }
}
