mod compute_environment;
mod container;
mod eks;
mod images;
mod job_definition;
mod job_queue;
mod nodes;

use crate::model::define_rules;

define_rules! {
    ENUM_CASE = "batch-enum-case", Spurious {
        summary: "the provider reads this value in any case",
        example: "`type` goes from `ec2` to `EC2`; a retry `action` from `retry` to `RETRY`.",
        reason: "The provider changes the case before it compares or stores the value.",
        near_miss: "The case of a retry condition's `on_reason`.",
        fix: "Write it in upper case, as the API does.",
        evidence: "The provider's schema.",
    }
    DEFAULT = "batch-default", Spurious {
        summary: "the documented default, written on one side only",
        example: "`allocation_strategy = \"BEST_FIT\"`, `bid_percentage = 100` or a retry strategy of one attempt is added.",
        reason: "AWS documents the value as what applies when none is given.",
        near_miss: "Any other strategy, percentage or number of attempts.",
        fix: "Write it as it was applied.",
        evidence: "The API reference for ComputeResource; the Batch guide on job retries.",
    }
}
