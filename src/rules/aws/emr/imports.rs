//! What an import leaves out of a cluster's state.

use crate::compare::{Ruling, Site};
use crate::model::define_rules;
use crate::model::value::Data;
use crate::resource::Resource;

/// Creating a cluster always fills this attribute, and importing never does.
pub fn is_imported(cluster: &Resource) -> bool {
    cluster.change.change.importing.is_some()
        || matches!(
            cluster.before.get("keep_job_flow_alive_when_no_steps").data,
            Data::Null
        )
}

pub fn left_out(site: &Site) -> Option<Ruling> {
    let is_given = !site.after.is_empty() && !site.after.is_unknown();
    (site.before.is_empty() && is_given && is_imported(site.resource))
        .then_some(Ruling::By(&IMPORTED))
}

define_rules! {
    IMPORTED = "emr-imported", Unknown {
        summary: "importing the cluster left this out of the state",
        example: "`configurations_json` goes from null to your document, on a cluster that was imported.",
        reason: "Import does not fill the configurations, `additional_info`, `keep_job_flow_alive_when_no_steps` or the Kerberos secrets, so the plan cannot show what the cluster has.",
        near_miss: "The same on a cluster that Terraform created.",
        leans: "spurious, if the configuration was written to match the cluster.",
        check: "Compare it with `aws emr describe-cluster`.",
        fix: "If they match, hold the apply, or leave the argument out until the next rebuild. If not, apply.",
        evidence: "#41988.",
    }
}
