//! The rules that the walks apply to every resource type.

use crate::model::{EVERY_VERSION, define_rules};

define_rules! {
    pub UNSET = "unset", Spurious {
        summary: "an empty value is the same as none",
        example: "`log_uri` goes from `\"\"` to null.",
        reason: "The provider stores an unset argument as `\"\"`, 0, false or an empty list, and a replacement is planned afresh with null.",
        near_miss: "A tag with an empty value is removed.",
        fix: "Nothing: it causes no change.",
        evidence: "Terraform plans a replacement a second time, without the prior state.",
        noise: true,
    }
    pub COMPUTED = "computed", Spurious {
        summary: "AWS or the provider fills this in",
        example: "`arn` goes to `(known after apply)`.",
        reason: "Every value that AWS reports, or chooses when none is given, is unknown until a new object exists.",
        near_miss: "A value that somebody once chose turns unknown, or the attribute itself forces the replacement.",
        fix: "Nothing: it causes no change.",
        evidence: "The provider's schema marks the attribute as computed.",
        noise: true,
    }
    pub NO_LONGER_SET = "no-longer-set", Unknown {
        summary: "its value may have been chosen, and the plan gives none",
        example: "A 2000 GiB `ebs_config` goes to `(known after apply)`.",
        reason: "Removing an argument that AWS can fill in plans nothing. A new object then gets the default, and the plan does not say what that is.",
        near_miss: "The old value is the default anyway, which is noise. A security group that EMR made cannot be told from a chosen one, so it is shown.",
        leans: "real: the new object will probably not have the old value.",
        check: "See whether the configuration still sets it.",
        fix: "To keep the old value, write it down. Otherwise expect the default.",
        evidence: "The provider's schema marks the attribute as optional and computed.",
    }
    pub KNOWN_AFTER_APPLY = "known-after-apply", Unknown {
        summary: "not known until apply",
        example: "`release_label` comes from a data source that `depends_on` defers.",
        reason: "Terraform counts an unknown value as a change, even if it turns out the same. One unknown input makes a whole JSON document unknown.",
        near_miss: "The value is the id of a resource that is being replaced: then the verdict is that resource's.",
        leans: "neither way, as the new value is not in the plan.",
        check: "Find what it refers to in this plan, and see whether that gives it another value.",
        fix: "If the value should stay, pass it in so that it is known when planning. If it should change, apply.",
        evidence: "#42322; hashicorp/terraform#27858.",
    }
    pub NOT_VISIBLE = "cause-not-visible", Unknown {
        summary: "the plan does not show what differs",
        example: "An attribute forces replacement, and is equal before and after.",
        reason: "Terraform keeps only the second of its two plans for a replacement, and the difference was in the first. A sanitiser can also take a value out.",
        near_miss: "Any visible difference at the forcing path is judged as it stands.",
        leans: "real: Terraform did see a difference.",
        check: "Plan with `TF_LOG=debug`, and judge the plan as Terraform printed it.",
        fix: "If nobody changed the attribute, hold the apply until the cause is known. Otherwise apply.",
        evidence: "Terraform's planning of a resource instance keeps a path only if the first plan differs there.",
    }
    pub JSON_LAYOUT = "json-layout", Spurious {
        summary: "only spacing, key order or nulls differ",
        example: "`{\"image\": \"a\", \"user\": null}` and `{\"image\":\"a\"}`.",
        reason: "The provider decodes the text before it sends anything, and null is the same as a missing key.",
        near_miss: "Spacing inside a string, or a null under one of your own keys.",
        fix: "Write the document as it was applied.",
        evidence: "The provider decodes these documents with Go's JSON decoder.",
        forgiven_from: EVERY_VERSION,
    }
    pub KEY_IGNORED = "json-key-ignored", Spurious {
        summary: "the API has no such key",
        example: "`Propertes` is in the configuration, and not in what AWS returns.",
        reason: "The provider discards a key that the API does not have, so a new object would lack it too.",
        near_miss: "The correct key was applied before: misspelling it really removes its value.",
        fix: "Correct or remove the key. Correcting it is a real change.",
        evidence: "#43217, #34947.",
    }
    pub KEY_DROPPED = "json-key-dropped", Dropped {
        summary: "a misspelt or misplaced key is never sent",
        example: "`enviroment` in `container_properties`; `entryPoint`, which only ECS has; `Memory` beside `memory`.",
        reason: "The provider decodes the JSON straight into the API's types, and discards other keys without a warning.",
        near_miss: "A key that resembles no known one may be newer than tfverdict. It is flagged only if the provider is not, or the plan shows that the provider discarded it.",
        fix: "Correct, move or remove the key.",
        evidence: "#43217, #34947, #40747.",
    }
    pub KEY_TOO_NEW = "json-key-too-new", Dropped {
        summary: "the provider is older than this key, and never sends it",
        example: "`restartPolicy` in `container_definitions`, on provider 5.28.",
        reason: "The provider decodes the JSON into the API's types as they were when it was built.",
        near_miss: "The key holds its default, or the provider has it.",
        fix: "Upgrade the provider. The next plan then adds the key, which is a real change.",
        evidence: "#30274, #11551; the day on which each key came into the API model.",
    }
    pub KEY_MISSING = "json-key-missing", Invalid {
        summary: "a required key is missing",
        example: "A member of `secrets` without `valueFrom`; a scaling rule without a `Trigger`.",
        reason: "Planning does not look for required keys. The provider does when it sends the request, and stops.",
        near_miss: "The key is there, in any case.",
        fix: "Add the key.",
        evidence: "The API models; a run of provider 6.46.0 against a stand-in API.",
    }
    pub EMPTY_BLOCK = "empty-block", Spurious {
        summary: "a block with nothing set is never sent",
        example: "`timeout { attempt_duration_seconds = null }`, as a module writes it when it is given no timeout.",
        reason: "The provider leaves the block out of the request and reads none back, so every plan adds it again.",
        near_miss: "The block had a value, which is now null.",
        fix: "Leave the block out when it has nothing to set.",
        evidence: "terraform-aws-modules/terraform-aws-batch#22; runs of providers 5.28.0 and 6.46.0 against a stand-in API.",
    }
    pub EDIT_IGNORED = "edit-ignored", Dropped {
        summary: "the provider does not compare this, so the edit plans nothing",
        example: "A node range's `instanceTypes`; before provider 5.84, a task's Docker volume.",
        reason: "The edit is sent only when something else changes the resource.",
        near_miss: "The same edit beside one that is planned.",
        fix: "Apply with `-replace`, or write what AWS has. For a Docker volume, provider 5.84 and later plan the edit.",
        evidence: "#15810, #40853; the provider's comparison of node properties.",
    }
    pub REMOVAL_IGNORED = "removal-ignored", Dropped {
        summary: "deleting this argument plans nothing",
        example: "A launch template's `version = \"5\"`, or a task's `network_mode = \"host\"`, is deleted.",
        reason: "The provider takes a deleted argument for one that AWS should fill in, and keeps the old value until the next replacement.",
        near_miss: "AWS has the value that it would have filled in.",
        fix: "Write the value that you want, even if it is the default. If you want the one that AWS has, write that, or the next replacement loses it.",
        evidence: "The provider's schema marks the attribute as optional and computed.",
    }
    pub KEY_UNRECOGNISED = "json-key-unrecognised", Unknown {
        summary: "this key is not one that tfverdict knows",
        example: "`quantumMode` is added to `container_properties`.",
        reason: "The provider sends the key if it is a new API field, and discards it if not.",
        near_miss: "A key that AWS already returns is compared as it stands.",
        leans: "real, if you took it from the API reference.",
        check: "Look for the key in the API reference, and in the provider's changelog.",
        fix: "If the API has it, apply. If not, remove it.",
        evidence: "#30274, #11551.",
    }
    pub KEY_REPEATED = "json-key-repeated", Unknown {
        summary: "one object spells this key in two ways",
        example: "Both `Properties` and `properties` in one entry.",
        reason: "The decoder reads both into one field, merging maps and letting the later one win.",
        near_miss: "One spelling on each side is compared as usual.",
        leans: "real: one of the two was probably meant to add something.",
        check: "Compare both values with what AWS has.",
        fix: "Keep one spelling, and plan again.",
        evidence: "Go's JSON decoder matches field names in any case.",
    }
    pub MEMBER_REPEATED = "member-repeated", Unknown {
        summary: "several members have the same name",
        example: "Two `LOG_LEVEL` variables change places.",
        reason: "AWS does not say which of two members with one name wins.",
        near_miss: "Lists that are the same member for member are equal, and a value that none of them had before is real.",
        leans: "real, if the repeated members differ.",
        check: "See which value the running job or cluster has.",
        fix: "Keep one member for each name, and plan again.",
        evidence: "#5205; the provider's sort is not stable.",
    }
    pub ORDER_UNSTATED = "order-unstated", Unknown {
        summary: "the same members in another order",
        example: "Two EMR classifications, or two `mountPoints`, change places.",
        reason: "AWS keeps the order and does not say that it is free. Nested mount paths, for one, may depend on it.",
        near_miss: "A member added, removed or changed is real.",
        leans: "spurious, unless the members overlap.",
        check: "See whether any two members set the same thing.",
        fix: "Unless the order matters to you, put it back as it was applied. If it does, apply.",
        evidence: "No report shows AWS reordering these lists, and the provider keeps their order.",
        restores: true,
    }
}
