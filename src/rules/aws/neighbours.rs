//! The false replacements that people report most, in types that otherwise have no rules.

use crate::compare::{Difference, Edit, Flag, Ruling, Site};
use crate::model::path::Path;
use crate::model::value::{ABSENT, Value};
use crate::model::{Rule, define_rules};
use crate::resource::Resource;
use std::collections::BTreeSet;

/// One forcing attribute that can be spelt in more than one way.
struct Spelling {
    types: &'static [&'static str],
    path: &'static [&'static str],
    ruling: fn(&Site) -> Option<Ruling>,
    /// The rule by which AWS will return `after` in another form.
    recurs: Option<fn(&Value) -> Option<&'static Rule>>,
}

const KEYED_STORES: &[&str] = &[
    "aws_ebs_volume",
    "aws_rds_cluster",
    "aws_db_instance",
    "aws_docdb_cluster",
];
const EVENT_TYPES: &[&str] = &["aws_cloudwatch_event_rule", "aws_cloudwatch_event_target"];
const RULE_TYPE: &[&str] = &["aws_security_group_rule"];

const fn spelling(
    types: &'static [&'static str],
    path: &'static [&'static str],
    ruling: fn(&Site) -> Option<Ruling>,
) -> Spelling {
    Spelling {
        types,
        path,
        ruling,
        recurs: None,
    }
}

static SPELLINGS: &[Spelling] = &[
    Spelling {
        recurs: Some(holds_group_ids),
        ..spelling(&["aws_instance"], &["security_groups"], group_ids)
    },
    spelling(
        &["aws_instance"],
        &["associate_public_ip_address"],
        address_while_stopped,
    ),
    Spelling {
        recurs: Some(is_no_key_arn),
        ..spelling(
            &["aws_instance"],
            &["root_block_device", "kms_key_id"],
            kms_key,
        )
    },
    Spelling {
        recurs: Some(is_no_key_arn),
        ..spelling(KEYED_STORES, &["kms_key_id"], kms_key)
    },
    Spelling {
        recurs: Some(has_few_zones),
        ..spelling(
            &["aws_rds_cluster", "aws_docdb_cluster"],
            &["availability_zones"],
            zones,
        )
    },
    spelling(RULE_TYPE, &["cidr_blocks"], range_order),
    spelling(RULE_TYPE, &["ipv6_cidr_blocks"], range_order),
    spelling(&["aws_ecs_service"], &["cluster"], name_or_arn),
    spelling(EVENT_TYPES, &["event_bus_name"], name_or_arn),
];

fn spellings_of(type_name: &str) -> impl Iterator<Item = &'static Spelling> {
    SPELLINGS
        .iter()
        .filter(move |spelling| spelling.types.contains(&type_name))
}

fn spelling_at(type_name: &str, path: &Path) -> Option<&'static Spelling> {
    spellings_of(type_name).find(|spelling| path.names().eq(spelling.path.iter().copied()))
}

pub fn has_checks(type_name: &str) -> bool {
    spellings_of(type_name).any(|spelling| spelling.recurs.is_some())
}

pub fn is_forcing(type_name: &str, path: &Path) -> bool {
    spelling_at(type_name, path).is_some()
}

pub fn ruling(site: &Site) -> Option<Ruling> {
    let type_name = &site.resource.change.type_name;
    spellings_of(type_name).find(|spelling| spelling.path.last() == Some(&site.name()))?;
    (spelling_at(type_name, &site.path())?.ruling)(site)
}

pub fn flags(resource: &Resource) -> Vec<Flag> {
    let root = Site::root(resource, &ABSENT, &resource.after);
    let flag = |spelling: &Spelling| {
        let outer = root.attribute(spelling.path[0]);
        let block = outer.with(&ABSENT, resource.after.block(spelling.path[0]));
        let site = spelling
            .path
            .get(1)
            .map_or(outer, |name| block.attribute(name));
        let rule = spelling.recurs?(site.after)?;
        let returned = ABSENT.described("(AWS's answer)");
        Some(Flag::perpetual(
            site.with(&returned, site.after)
                .difference(Some(rule))
                .mended_by(Edit::Prose),
        ))
    };
    spellings_of(&resource.change.type_name)
        .filter_map(flag)
        .collect()
}

pub fn cost(resource: &Resource) -> Option<&'static str> {
    let creates_first = resource.change.creates_first();
    Some(match resource.change.type_name.as_str() {
        "aws_instance" => {
            "This terminates the instance, and loses each volume that has `delete_on_termination`."
        }
        "aws_ecs_service" if !creates_first => "This stops every task of the service.",
        "aws_security_group_rule" if !creates_first => {
            "This revokes the rule, and cuts off what it allows."
        }
        name if EVENT_TYPES.contains(&name) && !creates_first => {
            "This removes it, and events are lost until another is made."
        }
        name if EVENT_TYPES.contains(&name) => {
            "This creates another first. If that has the same name and bus, deleting the old one removes the new one too."
        }
        _ => return None,
    })
}

pub fn advice(resource: &Resource, causes: &[&Difference]) -> Vec<String> {
    let only = |attribute: &str| {
        causes
            .iter()
            .all(|cause| cause.path.attribute() == attribute)
    };
    let advice = match resource.change.type_name.as_str() {
        "aws_instance"
            if only("security_groups")
                && holds_group_ids(resource.after.get("security_groups")).is_some() =>
        {
            "Under `vpc_security_group_ids` this change is made in place."
        }
        "aws_security_group"
            if only("description")
                && resource.after.get("description") == &"Managed by Terraform".into() =>
        {
            "`Managed by Terraform` is the provider's default. To keep the group, write its old `description`."
        }
        "aws_glue_catalog_table"
            if only("partition_index") && resource.before.get("partition_index").is_empty() =>
        {
            "An `aws_glue_partition_index` resource adds the index and keeps the table."
        }
        _ => return Vec::new(),
    };
    vec![advice.to_owned()]
}

fn texts(list: &Value) -> Option<BTreeSet<&str>> {
    list.items()
        .iter()
        .map(Value::as_str)
        .collect::<Option<BTreeSet<_>>>()
        .filter(|texts| !texts.is_empty())
}

fn holds_group_ids(groups: &Value) -> Option<&'static Rule> {
    let is_id = |group: &Value| group.as_str().is_some_and(|group| group.starts_with("sg-"));
    groups.items().iter().any(is_id).then_some(&GROUP_IDS)
}

fn group_ids(site: &Site) -> Option<Ruling> {
    holds_group_ids(site.after)?;
    let attached = site.parent().before.get("vpc_security_group_ids");
    let difference = match texts(site.after)? == texts(attached)? {
        true => site.difference(Some(&GROUP_IDS)).mended_by(Edit::Prose),
        false => site.with(attached, site.after).difference(None),
    };
    Some(difference.into())
}

fn address_while_stopped(site: &Site) -> Option<Ruling> {
    let is_stopped = site.parent().before.get("instance_state").as_str() == Some("stopped");
    (is_stopped && site.before.is_false() && site.after.is_true()).then_some(())?;
    let had_one = site
        .resource
        .last_applied(site.name())
        .is_some_and(|applied| applied.is_true());
    let rule = if had_one {
        &ADDRESS_RELEASED
    } else {
        &ADDRESS_UNSEEN
    };
    Some(site.difference(Some(rule)).mended_by(Edit::Prose).into())
}

fn is_alias(key: &str) -> bool {
    key.starts_with("alias/") || key.contains(":alias/")
}

fn is_no_key_arn(key: &Value) -> Option<&'static Rule> {
    let key = key.as_str().filter(|key| !key.is_empty())?;
    (is_alias(key) || !key.starts_with("arn:")).then_some(&KEY_SPELLING)
}

fn kms_key(site: &Site) -> Option<Ruling> {
    let (old, new) = site.texts()?;
    let (home, id) = old.split_once(":key/")?;
    if !is_alias(new) {
        let is_at_home = own_home(site.resource) == home_of(old);
        return (new == id && is_at_home).then_some(Ruling::By(&KEY_SPELLING));
    }
    let arn = if new.starts_with("arn:") {
        new.to_owned()
    } else {
        format!("{home}:{new}")
    };
    match site
        .resource
        .context
        .settled(&arn)
        .map(|alias| alias.get("target_key_arn"))
    {
        Some(target) if target.as_str() == Some(old) => Some(Ruling::By(&KEY_SPELLING)),
        Some(target) if target.as_str().is_some() => None,
        _ => Some(Ruling::By(&ALIAS_UNSEEN)),
    }
}

const ZONES_OF_A_CLUSTER: usize = 3;

fn has_few_zones(zones: &Value) -> Option<&'static Rule> {
    (1..ZONES_OF_A_CLUSTER)
        .contains(&zones.items().len())
        .then_some(&ZONES_ADDED)
}

fn zones(site: &Site) -> Option<Ruling> {
    let (old, new) = (texts(site.before)?, texts(site.after)?);
    (old.len() == ZONES_OF_A_CLUSTER && new.is_subset(&old)).then_some(())?;
    let applied = site.resource.last_applied(site.name());
    let were_added = applied.is_some_and(|applied| texts(&applied) == Some(new));
    Some(Ruling::By(if were_added {
        &ZONES_ADDED
    } else {
        &ZONES_FEWER
    }))
}

fn range_order(site: &Site) -> Option<Ruling> {
    (texts(site.before)? == texts(site.after)?).then_some(Ruling::By(&RANGE_ORDER))
}

/// The region and the account in an ARN.
pub fn home_of(arn: &str) -> Option<(&str, &str)> {
    let mut parts = arn.strip_prefix("arn:")?.split(':').skip(2);
    parts.next().zip(parts.next())
}

fn own_home<'a>(resource: &'a Resource) -> Option<(&'a str, &'a str)> {
    ["arn", "id"]
        .iter()
        .find_map(|name| home_of(resource.before.get(name).as_str()?))
}

fn name_or_arn(site: &Site) -> Option<Ruling> {
    let (old, new) = site.texts()?;
    let (name, arn) = if old.starts_with("arn:") {
        (new, old)
    } else {
        (old, new)
    };
    (arn.split_once('/')?.1 == name).then_some(())?;
    // A target's `arn` is that of what it calls. Its rule, which is on the same bus, tells where that bus is.
    let is_at_home = match site.resource.change.type_name.as_str() {
        "aws_cloudwatch_event_target" => rule_is_on(site.resource, arn, name),
        _ => own_home(site.resource).map(|home| Some(home) == home_of(arn)),
    };
    is_at_home.map_or(Some(Ruling::By(&HOME_UNSEEN)), |is_at_home| {
        is_at_home.then_some(Ruling::By(&NAME_OR_ARN))
    })
}

fn rule_is_on(target: &Resource, bus_arn: &str, bus: &str) -> Option<bool> {
    let (home, _) = bus_arn.split_once(":event-bus/")?;
    let rule = target.before.get("rule").as_str()?;
    let rule_arn = match bus {
        "default" => format!("{home}:rule/{rule}"),
        _ => format!("{home}:rule/{bus}/{rule}"),
    };
    let is_in_plan = target.context.settled(&rule_arn).is_some();
    (is_in_plan || own_home(target).is_some_and(|own| Some(own) == home_of(bus_arn)))
        .then_some(true)
}

define_rules! {
    GROUP_IDS = "instance-security-group-ids", Spurious {
        summary: "these are the groups that the instance has",
        example: "`security_groups = [\"sg-1\"]` on an `aws_instance` whose `vpc_security_group_ids` is `[\"sg-1\"]`.",
        reason: "`security_groups` takes names. EC2 accepts ids there, but the provider reads them back under `vpc_security_group_ids`.",
        near_miss: "One group more, or one fewer.",
        fix: "Write `vpc_security_group_ids` in place of `security_groups`.",
        evidence: "#9295.",
    }
    ADDRESS_RELEASED = "instance-address-released", Spurious {
        summary: "a stopped instance has no public address",
        example: "`associate_public_ip_address` goes from false to true, and `resource_drift` shows it turning false.",
        reason: "The provider reports whether the instance has a public address now, and not whether it was launched with one.",
        near_miss: "The same on a running instance.",
        fix: "Start the instance, and plan again.",
        evidence: "#33775.",
    }
    ADDRESS_UNSEEN = "instance-address-unseen", Unknown {
        summary: "a stopped instance shows no public address, whether or not it gets one",
        example: "`associate_public_ip_address` goes from false to true while `instance_state` is `stopped`.",
        reason: "The provider reports whether the instance has a public address now, and not whether it was launched with one.",
        near_miss: "The same on a running instance.",
        leans: "spurious, unless this edit makes the instance public.",
        check: "Start the instance, and plan again.",
        fix: "Hold the apply while the instance is stopped.",
        evidence: "#33775.",
    }
    KEY_SPELLING = "kms-key-spelling", Spurious {
        summary: "AWS answers with the key's ARN",
        example: "`kms_key_id` goes from a key's ARN to its bare id, or to an alias that the plan shows to point at it.",
        reason: "AWS stores the key's ARN whichever way it was named, and the provider compares the text.",
        near_miss: "Another key's id, or an alias of another key.",
        fix: "Write the key's ARN, such as an alias's `target_key_arn`.",
        evidence: "#2407, #13860.",
    }
    ALIAS_UNSEEN = "kms-alias-unseen", Unknown {
        summary: "the plan does not show which key the alias names",
        example: "`kms_key_id` goes from a key's ARN to `alias/aws/ebs`.",
        reason: "An alias can be pointed at another key, and this one is not in the plan, or is being changed.",
        near_miss: "The plan holds the alias, unchanged.",
        leans: "spurious, unless the alias is new or was pointed elsewhere.",
        check: "Look it up with `aws kms describe-key`.",
        fix: "If it is the same key, write that key's ARN. If not, apply.",
        evidence: "#2407, #13860.",
        restores: true,
    }
    ZONES_ADDED = "rds-zones-added", Spurious {
        summary: "RDS adds zones until there are three",
        example: "`availability_zones` goes from three to two of them, and `resource_drift` shows the third being added.",
        reason: "A cluster always spans three zones, and the provider takes the added ones for a change.",
        near_miss: "Any zone that the cluster is not in.",
        fix: "List all three zones.",
        prevention: "List three zones, or leave `availability_zones` out.",
        evidence: "#29149.",
    }
    ZONES_FEWER = "rds-zones-fewer", Unknown {
        summary: "some of the three zones that the cluster has",
        example: "`availability_zones` goes from three to two of them.",
        reason: "RDS adds zones until there are three. Removing one on purpose looks the same.",
        near_miss: "Any zone that the cluster is not in.",
        leans: "spurious, unless this edit removes a zone.",
        check: "See whether the configuration ever listed all three.",
        fix: "To keep the cluster, list all three zones.",
        evidence: "#29149.",
        restores: true,
    }
    RANGE_ORDER = "rule-range-order", Spurious {
        summary: "a rule's ranges have no order",
        example: "Two `cidr_blocks` of an `aws_security_group_rule` change places.",
        reason: "EC2 keeps one permission for each range, and the provider compares them as a list.",
        near_miss: "A range is added, removed or widened.",
        fix: "List the ranges in the order that was applied.",
        evidence: "#19082.",
    }
    NAME_OR_ARN = "name-or-own-arn", Spurious {
        summary: "one object, by its name and by its ARN",
        example: "A service's `cluster` goes from `apps` to `arn:aws:ecs:…:cluster/apps`; so does an `event_bus_name`.",
        reason: "A name means the object in the resource's own account and region, which is the one that the ARN names.",
        near_miss: "An ARN in another account, or one that merely ends in the name.",
        fix: "Write it as it was applied.",
        evidence: "#6694, #14428.",
    }
    HOME_UNSEEN = "name-or-some-arn", Unknown {
        summary: "a name, and an ARN that may be in another account",
        example: "An event target's `event_bus_name` goes from `jobs` to an ARN, and nothing shows the target's own account.",
        reason: "A name means the object in the resource's own account and region.",
        near_miss: "An ARN with another name.",
        leans: "spurious.",
        check: "Compare the ARN with the provider's account and region.",
        fix: "If they are the same, write it as it was applied. If not, apply.",
        evidence: "The EventBridge API reference for PutTargets.",
        restores: true,
    }
}
