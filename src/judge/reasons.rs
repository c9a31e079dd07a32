//! Reasons for a verdict that lie outside the resource's own values.

use crate::model::{Rule, define_rules};
use crate::plan::ResourceChange;

pub fn of_deletion(change: &ResourceChange) -> &'static Rule {
    if change.deposed.is_some() {
        &DEPOSED
    } else {
        &DELETED
    }
}

pub fn of_replacement(change: &ResourceChange) -> Option<&'static Rule> {
    match change.action_reason? {
        "replace_because_cannot_update" => None,
        "replace_because_tainted" => Some(&TAINTED),
        "replace_by_request" => Some(&REQUESTED),
        "replace_by_triggers" => Some(&TRIGGERED),
        _ => Some(&UNFAMILIAR),
    }
}

define_rules! {
    TAINTED = "replace-tainted", Real {
        summary: "It is tainted, so it is replaced whatever its values.",
        example: "A create failed halfway, or somebody ran `terraform taint`.",
        reason: "Terraform replaces a tainted object without asking the provider.",
        near_miss: "The same resource, untainted, is judged by its values.",
        fix: "If the object is sound, run `terraform untaint`.",
        evidence: "The plan's `action_reason` is `replace_because_tainted`.",
    }
    pub REQUESTED = "replace-requested", Real {
        summary: "It was asked for with `-replace`.",
        example: "`terraform plan -replace=aws_emr_cluster.etl`.",
        reason: "Somebody asked for it, so neither it nor what follows from it counts as a teardown.",
        near_miss: "A dependant with a real change of its own is a teardown.",
        fix: "Plan without `-replace`.",
        evidence: "The plan's `action_reason` is `replace_by_request`.",
    }
    pub TRIGGERED = "replace-triggered", Real {
        summary: "Its `replace_triggered_by` fired, so it is replaced whatever its values.",
        example: "A resource that `replace_triggered_by` names is updated.",
        reason: "The configuration asks for the replacement. Only the source names the trigger.",
        near_miss: "The trigger does not change, and the resource is judged by its values.",
        fix: "Undo the change to the trigger.",
        evidence: "The plan's `action_reason` is `replace_by_triggers`.",
    }
    UNFAMILIAR = "replace-reason-unknown", Unknown {
        summary: "Terraform gives a reason that tfverdict does not know.",
        example: "A newer Terraform adds a kind of `action_reason`.",
        reason: "The replacement may have a cause beyond the values in the plan.",
        near_miss: "`replace_because_cannot_update`, or no reason at all.",
        leans: "real.",
        check: "Read what `terraform show` says above the resource.",
        fix: "Judge it by that, and upgrade tfverdict.",
        evidence: "Terraform's JSON format says that new reasons may be added.",
    }
    pub DELETED = "deleted", Real {
        summary: "It is no longer in the configuration, or this is a destroy plan.",
        example: "The resource block, its module or its `for_each` key is removed.",
        reason: "Nothing in the plan takes its place.",
        near_miss: "An identical resource is created at another address.",
        fix: "To keep it running outside Terraform, use a `removed` block.",
        evidence: "The plan's action is `delete`.",
    }
    pub DEPOSED = "deposed", Real {
        summary: "It is an old object that an interrupted replacement left behind.",
        example: "With `create_before_destroy`, the new cluster was built and the old one failed to terminate.",
        reason: "Its successor already exists, so this is no teardown.",
        near_miss: "The live object at the same address is judged by itself.",
        fix: "Apply.",
        evidence: "The plan's entry has a `deposed` key.",
    }
    pub RENAMED = "renamed", Spurious {
        summary: "only the address changes",
        example: "`aws_emr_cluster.old` is deleted, and an identical `aws_emr_cluster.new` is created.",
        reason: "Terraform knows a resource by its address, and takes a new address for a new resource.",
        near_miss: "The two differ, are in different regions or accounts, or cannot be told from others.",
        fix: "Tell Terraform of the rename, in the root module.",
        evidence: "Terraform's guide to refactoring with `moved` blocks.",
    }
    pub TWINS_ALIKE = "twins-alike", Unknown {
        summary: "several objects look the same",
        example: "Two identical volumes are deleted, and two more are created.",
        reason: "The plan cannot show which new object is meant to be which old one.",
        near_miss: "A name, a tag or any other value tells them apart.",
        leans: "spurious, if as many are created as are destroyed.",
        check: "See what each old object holds, and what uses it.",
        fix: "Write a `moved` block for each old object that should stay.",
        evidence: "The objects are equal in all that the plan knows of the new ones.",
    }
    pub OTHER_PROVIDER = "twin-provider", Unknown {
        summary: "the new one may be in another account or region",
        example: "A role is deleted, and an identical one is created with `provider = aws.audit`.",
        reason: "A plan does not name the provider configuration of what it destroys, and this plan has several.",
        near_miss: "Another resource under that configuration has the old object's account and region in its ARN.",
        leans: "spurious, unless this edit changes its `provider`.",
        check: "See which provider configuration the old resource used.",
        fix: "If it is the same one, tell Terraform of the rename.",
        evidence: "Only the `configuration` section has `provider_config_key`.",
    }
    pub PROVISIONED = "twin-provisioner", Unknown {
        summary: "the new one has a provisioner, which the old one may not have run",
        example: "`terraform_data.seed_users` is deleted, and `terraform_data.seed_orders` is created with the same triggers.",
        reason: "A plan does not hold the provisioners of what it destroys, and a `moved` block keeps the new one's from running.",
        near_miss: "The two have the same name, or the new one has no provisioner.",
        leans: "spurious, if the provisioner is not edited.",
        check: "Compare the new block's provisioners with the old one's.",
        fix: "If they are the same, tell Terraform of the rename.",
        evidence: "Only the `configuration` section has `provisioners`.",
    }
    pub IMPURE = "impure-function", Perpetual {
        summary: "it is computed anew for every plan",
        example: "`bucket = \"acme-${uuid()}\"`.",
        reason: "`timestamp()`, `uuid()` and `bcrypt()` are unknown until apply, and an unknown value forces the replacement.",
        near_miss: "The same call in an attribute that does not force a replacement, or under `ignore_changes`.",
        fix: "Unless it is meant to be replaced every time, take the value from a `random_id` or `time_static` resource, which keeps it.",
        evidence: "Terraform's documentation of these functions.",
    }
    pub FOLLOWS = "follows-replacement", Spurious {
        summary: "it refers to a resource that is needlessly replaced",
        example: "A task group's `cluster_id` turns unknown because its cluster is replaced over key case.",
        reason: "The value is the id of that resource, and stays as it is once that resource does.",
        near_miss: "The value was another resource's id, could come from several instances, or is a name or a document in which an edit could hide: that is unknown.",
        fix: "Mend the resource that it follows.",
        evidence: "The references in the plan's `configuration`.",
    }
}
