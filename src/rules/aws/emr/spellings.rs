//! EMR arguments that can be written in more than one way.

use crate::compare::shape::{Shape, plain, set_in_any_case};
use crate::compare::{Edit, Ruling, Site};
use crate::model::define_rules;
use crate::model::value::Value;
use std::collections::BTreeSet;

pub fn applications() -> Shape {
    set_in_any_case(&APPLICATION_CASE)
}

pub fn bid_price() -> Shape {
    plain().same_meaning(&BID_PRICE, crate::rules::aws::decimal)
}

pub fn security_groups() -> Shape {
    let members = |text: &str| {
        Some(
            text.split(',')
                .map(|group| group.trim().to_owned())
                .collect::<BTreeSet<_>>(),
        )
    };
    let trimmed = |site: &Site| {
        Some(
            site.after
                .as_str()?
                .split(',')
                .map(str::trim)
                .collect::<Vec<_>>()
                .join(",")
                .as_str()
                .into(),
        )
    };
    plain()
        .same_meaning(&GROUP_LIST, members)
        .returned_as(&GROUP_LIST, trimmed)
}

pub fn instance_profile() -> Shape {
    let trimmed = plain().same_meaning(&TRIMMED, |text| Some(text.trim().to_owned()));
    trimmed
        .returned_as(&TRIMMED, |site| Some(site.after.as_str()?.trim().into()))
        .when(&NAME_OR_ARN, is_short_and_long_form)
}

pub fn name_or_arn() -> Shape {
    plain().when(&NAME_OR_ARN, is_short_and_long_form)
}

/// An alias can point at any key.
pub fn kms_key() -> Shape {
    let is_alias = |text: &str| text.starts_with("alias/") || text.contains(":alias/");
    name_or_arn().when(&NAME_OR_ARN, move |site| {
        site.texts()
            .is_some_and(|(a, b)| !a.is_empty() && !b.is_empty() && is_alias(a) != is_alias(b))
    })
}

fn is_short_and_long_form(site: &Site) -> bool {
    let is_arn = |text: &str| text.starts_with("arn:");
    site.texts().is_some_and(|(a, b)| {
        is_arn(a) != is_arn(b) && a.rsplit('/').next() == b.rsplit('/').next()
    })
}

pub fn log_uri() -> Shape {
    let ruling = move |site: &Site| {
        let (before, after) = site.texts()?;
        let (old, new) = (
            log_folder(before, &["s3", "s3n"])?,
            log_folder(after, &["s3", "s3n"])?,
        );
        let rule = if before.ends_with('/') == after.ends_with('/') {
            &LOG_SCHEME
        } else {
            &LOG_SLASH
        };
        let edit = if after.ends_with('/') {
            Edit::Restore
        } else {
            Edit::Write(with_slash(after))
        };
        (old == new).then(|| Ruling::from(site.difference(Some(rule)).mended_by(edit)))
    };
    let roughly = |text: &str| {
        Some(
            log_folder(text, &["s3", "s3n", "s3a"])?
                .split('/')
                .filter(|part| !part.is_empty())
                .map(str::to_owned)
                .collect::<Vec<_>>(),
        )
    };
    plain()
        .judged_by(ruling)
        .same_meaning(&LOG_UNUSUAL, roughly)
        .returned_as(&LOG_SLASH, move |site| {
            site.after
                .as_str()
                .filter(|text| text.contains("://"))
                .map(with_slash)
        })
}

fn with_slash(uri: &str) -> Value {
    format!("{}/", uri.trim_suffix('/')).as_str().into()
}

fn log_folder<'a>(uri: &'a str, schemes: &[&str]) -> Option<&'a str> {
    let (scheme, folder) = uri.split_once("://")?;
    schemes.contains(&scheme).then(|| folder.trim_suffix('/'))
}

define_rules! {
    APPLICATION_CASE = "emr-application-case", Spurious {
        summary: "application names match in any case",
        example: "`Spark` becomes `spark`.",
        reason: "EMR reads application names in any case.",
        near_miss: "An application is added or removed, even `Hadoop`.",
        fix: "Spell the names as they were applied.",
        evidence: "The API reference for RunJobFlow.",
    }
    BID_PRICE = "emr-bid-price", Spurious {
        summary: "the same price",
        example: "`\"0.30\"` becomes `\"0.3\"`, as it does when the quotes are left off.",
        reason: "The provider compares prices as text.",
        near_miss: "Another price; or none, which switches between Spot and On-Demand.",
        fix: "Write the price in quotes, as it was applied.",
        evidence: "The provider's acceptance tests read a price back as it was written.",
    }
    GROUP_LIST = "emr-security-group-list", Spurious {
        summary: "the same security groups",
        example: "`\"sg-1,sg-2\"` becomes `\"sg-2, sg-1\"`.",
        reason: "The provider splits the text at commas and trims each part, and security groups have no order.",
        near_miss: "A group is added or removed.",
        fix: "List them as EMR returns them, without spaces.",
        evidence: "The provider's code for the create request.",
    }
    TRIMMED = "emr-profile-spaces", Spurious {
        summary: "the spaces around it are not sent",
        example: "`instance_profile` ends in a newline from `file()`.",
        reason: "The provider trims the name before sending it.",
        near_miss: "Another profile.",
        fix: "Trim the name.",
        evidence: "The provider's code for the create request.",
    }
    NAME_OR_ARN = "emr-name-or-arn", Unknown {
        summary: "a short name on one side, an ARN or key on the other",
        example: "`EMR_DefaultRole` becomes `arn:aws:iam::123456789012:role/EMR_DefaultRole`.",
        reason: "A name, an id or an alias proves neither the account nor the path.",
        near_miss: "The final names differ.",
        leans: "spurious, if the ARN is in the provider's own account.",
        check: "Look the short form up with `aws iam get-role`, `aws iam get-instance-profile` or `aws kms describe-key`.",
        fix: "If both name one thing, write it as it was applied. If not, apply.",
        evidence: "The API reference for RunJobFlow.",
        restores: true,
    }
    LOG_SCHEME = "emr-log-uri-scheme", Spurious {
        summary: "EMR answers `s3://` as `s3n://`",
        example: "`s3n://logs/` goes to `s3://logs/`.",
        reason: "Both schemes name the same folder, and the provider knows it.",
        near_miss: "Another bucket or prefix.",
        fix: "Write it as EMR returns it.",
        evidence: "#1374.",
        forgiven_from: crate::model::EVERY_VERSION,
    }
    LOG_SLASH = "emr-log-uri-slash", Spurious {
        summary: "EMR adds a final slash",
        example: "`s3n://logs/emr/` goes to `s3://logs/emr`.",
        reason: "EMR answers with one final slash, and the provider forgives only the scheme.",
        near_miss: "Another bucket, prefix or letter case.",
        fix: "End it with a slash.",
        evidence: "cloudposse/terraform-aws-emr-cluster#8, cloudposse/terraform-aws-emr-cluster#60.",
    }
    LOG_UNUSUAL = "emr-log-uri-unusual", Unknown {
        summary: "`s3a://` or a doubled slash",
        example: "`s3n://logs/emr/` goes to `s3a://logs//emr/`.",
        reason: "Nothing shows what EMR makes of these spellings, and in S3 a doubled slash is another prefix.",
        near_miss: "Another bucket or prefix.",
        leans: "spurious, if the doubled slash is a slip in a template.",
        check: "See where the running cluster writes its logs.",
        fix: "If that is the place you want, write it as it was applied. If not, apply.",
        evidence: "No report covers them.",
        restores: true,
    }
}
