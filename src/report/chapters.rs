//! How the manual groups the rules: by resource type, each with an example in HCL.

use crate::model::Rule;

pub struct Chapter {
    pub title: &'static str,
    pub types: &'static [&'static str],
    /// It holds the rules that are declared in these modules or below, unless another chapter names a nearer one.
    modules: &'static [&'static str],
    /// Each comment starts with the rule that the line meets.
    pub example: &'static str,
}

impl Chapter {
    /// Sorted by id.
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        let nearness = |chapter: &Chapter, rule: &Rule| {
            let around = chapter
                .modules
                .iter()
                .filter(|module| rule.module.contains(*module));
            around.map(|module| module.len()).max()
        };
        let is_own = move |rule: &&Rule| {
            let nearest = CHAPTERS
                .iter()
                .max_by_key(|chapter| nearness(chapter, rule));
            nearest.is_some_and(|chapter| chapter.title == self.title)
        };
        Rule::all().into_iter().filter(is_own)
    }
}

pub const CHAPTERS: &[Chapter] = &[
    Chapter {
        title: "EMR clusters, groups and fleets",
        types: &[
            "aws_emr_cluster",
            "aws_emr_instance_group",
            "aws_emr_instance_fleet",
        ],
        modules: &["aws::emr"],
        example: r#"resource "aws_emr_cluster" "etl" {
  log_uri = "s3://logs/etl" # emr-log-uri-slash: EMR returns it with a slash at the end

  configurations_json = jsonencode([{
    classification = "spark-defaults" # emr-config-key-case: EMR returns `Classification`
    Properties     = { "spark.executor.memory" = "4g" }
  }])

  core_instance_fleet {
    instance_type_configs {
      instance_type = "c5.xlarge"
      ebs_config { # emr-fleet-volumes-dropped: with two blocks, the provider sends neither
        size = 128
        type = "gp2"
      }
      ebs_config {
        size = 512
        type = "gp2"
      }
    }
  }
}"#,
    },
    Chapter {
        title: "EMR security configurations",
        types: &["aws_emr_security_configuration"],
        modules: &["aws::emr::security_configuration"],
        example: r#"resource "aws_emr_security_configuration" "etl" {
  name          = "etl"
  configuration = file("security.json") # emr-security-respelt: indenting the file anew replaces it
}"#,
    },
    Chapter {
        title: "EMR managed scaling",
        types: &["aws_emr_managed_scaling_policy"],
        modules: &["aws::emr::managed_scaling"],
        example: r#"resource "aws_emr_managed_scaling_policy" "etl" {
  cluster_id = aws_emr_cluster.etl.id
  compute_limits {
    unit_type                       = "Instances"
    minimum_capacity_units          = 2
    maximum_capacity_units          = 20
    maximum_core_capacity_units     = 2
    maximum_ondemand_capacity_units = 0 # emr-scaling-on-demand-dropped: never sent
  }
}"#,
    },
    Chapter {
        title: "EMR on EKS",
        types: &["aws_emrcontainers_job_template"],
        modules: &["aws::emr::job_template"],
        example: r#"spark_submit_job_driver {
  entry_point           = "s3://jobs/etl.py"
  entry_point_arguments = ["--from", "1", "--to", "1"] # emr-template-arguments-scrambled: a set
}"#,
    },
    Chapter {
        title: "EMR Serverless",
        types: &["aws_emrserverless_application"],
        modules: &["aws::emr::serverless"],
        example: r#"maximum_capacity {
  cpu    = "16vcpu" # emr-serverless-units: it was applied as "16 vCPU"
  memory = "64 GB"
}"#,
    },
    Chapter {
        title: "Batch job definitions",
        types: &["aws_batch_job_definition"],
        modules: &["aws::batch"],
        example: r#"resource "aws_batch_job_definition" "ingest" {
  name = "ingest"
  type = "container"
  container_properties = jsonencode({
    image       = "ingest:1"
    environment = [{ name = "FLAGS", value = "" }] # batch-empty-variable: Batch leaves it out
  })
}"#,
    },
    Chapter {
        title: "Batch compute environments and queues",
        types: &["aws_batch_compute_environment", "aws_batch_job_queue"],
        modules: &["aws::batch::compute_environment", "aws::batch::job_queue"],
        example: r#"resource "aws_batch_compute_environment" "spot" {
  name = "spot" # batch-environment-name-clash: its successor cannot have the same name
  type = "MANAGED"
  lifecycle {
    create_before_destroy = true
  }
}"#,
    },
    Chapter {
        title: "ECS task definitions",
        types: &["aws_ecs_task_definition"],
        modules: &["aws::ecs"],
        example: r#"resource "aws_ecs_task_definition" "web" {
  family = "web"
  cpu    = "1 vCPU" # ecs-size-units: ECS returns "1024"
}"#,
    },
    Chapter {
        title: "Containers, in Batch and ECS",
        types: &["aws_batch_job_definition", "aws_ecs_task_definition"],
        modules: &["aws::containers"],
        example: r#"container_definitions = jsonencode([{
  name        = "web"
  Image       = "web:1" # container-key-case: AWS returns `image`
  mountPoints = []      # container-empty: the same as none
}])"#,
    },
    Chapter {
        title: "Other AWS types",
        types: &[
            "aws_instance",
            "aws_ebs_volume",
            "aws_db_instance",
            "aws_rds_cluster",
            "aws_docdb_cluster",
            "aws_security_group_rule",
            "aws_ecs_service",
            "aws_cloudwatch_event_rule",
            "aws_cloudwatch_event_target",
        ],
        modules: &["aws::neighbours"],
        example: r#"resource "aws_instance" "bastion" {
  security_groups = [aws_security_group.ssh.id] # instance-security-group-ids: it takes names
}"#,
    },
    Chapter {
        title: "Any type",
        types: &[],
        modules: &[""],
        example: r#"resource "aws_subnet" "private" { # renamed: it was `aws_subnet.a`
  cidr_block = "10.0.1.0/24"
}

resource "aws_emr_cluster" "etl" {
  ec2_attributes {
    subnet_id = aws_subnet.private.id # follows-replacement: it stays if the subnet does
  }
}"#,
    },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::ResourceType;

    #[test]
    fn every_type_has_a_chapter_and_every_example_names_its_own_rules() {
        for rules in ResourceType::all() {
            assert!(
                CHAPTERS.iter().any(|it| it.types.contains(&rules.name)),
                "{}",
                rules.name
            );
        }
        for chapter in CHAPTERS {
            for comment in chapter.example.split("# ").skip(1) {
                let id = comment.split(':').next().unwrap();
                assert!(chapter.rules().any(|rule| rule.id == id), "{id}");
            }
        }
    }
}
