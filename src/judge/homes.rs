//! Whether a new object is made in the region and the account of an old one.
//!
//! A plan names the provider configuration of what is created, and not of what is destroyed.

use crate::model::Action;
use crate::model::address::Address;
use crate::model::value::Value;
use crate::plan::ResourceChange;
use crate::plan::configuration::{Configuration, references};
use crate::resource::{Context, Resource};
use crate::rules::home_of;
use foldhash::{HashMap, HashSet};
use std::sync::OnceLock;

/// The arguments by which the AWS provider chooses an account.
const CREDENTIALS: &[&str] = &[
    "access_key",
    "assume_role",
    "assume_role_with_web_identity",
    "profile",
    "shared_config_files",
    "shared_credentials_files",
    "allowed_account_ids",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Same,
    Unclear,
    Elsewhere,
}

/// The regions and accounts in the ARNs of the objects that exist under one provider configuration.
#[derive(Default)]
struct Witnesses {
    regions: HashSet<String>,
    accounts: HashSet<String>,
}

pub struct Homes<'a> {
    context: &'a Context<'a>,
    witnesses: OnceLock<HashMap<&'a str, Witnesses>>,
}

impl<'a> Homes<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            witnesses: OnceLock::new(),
        }
    }

    /// `pair` holds the values of `old` and of its would-be twin.
    pub fn compare(&self, old: &ResourceChange, pair: &Resource) -> Home {
        let regions = pair
            .before
            .get("region")
            .as_str()
            .zip(pair.after.get("region").as_str());
        if regions.is_some_and(|(old, new)| old != new) {
            return Home::Elsewhere;
        }
        let Some(configuration) = &self.context.plan.configuration else {
            return Home::Same;
        };
        let Some(key) = configuration.provider_key(&pair.address) else {
            return Home::Same;
        };
        let (region, account) = pair
            .before
            .get("arn")
            .as_str()
            .and_then(home_of)
            .unwrap_or_default();
        let provider = configuration.provider(key);
        let written = |provider: &Value, name| provider.get("expressions").get(name).clone();
        let new_region = self
            .resolve(&written(provider, "region"))
            .filter(|_| regions.is_none());
        if !region.is_empty() && new_region.as_ref().is_some_and(|new| new != region) {
            return Home::Elsewhere;
        }

        let rivals = configuration.rival_providers(key);
        let old_key = configuration.provider_key(&Address::parse(&old.address));
        if rivals.is_empty() {
            return Home::Same;
        }
        let witnesses = self
            .witnesses
            .get_or_init(|| self.gather(configuration))
            .get(key);
        let testify = |seen: fn(&Witnesses) -> &HashSet<String>, old: &str| {
            let seen = witnesses
                .map(seen)
                .filter(|seen| !seen.is_empty() && !old.is_empty())?;
            Some(if seen.contains(old) {
                Home::Same
            } else {
                Home::Elsewhere
            })
        };
        // Without a witness, the old object may have been under any configuration that differs.
        let presume = |differs: &dyn Fn(&Value) -> bool| match old_key == Some(key)
            || !rivals.iter().any(|rival| differs(rival))
        {
            true => Home::Same,
            false => Home::Unclear,
        };
        if provider.get("name").as_str() != Some("aws") {
            return presume(&|_| true);
        }
        let is_region_known = regions.is_some() || new_region.is_some() || region.is_empty();
        let by_region = match is_region_known {
            true => Home::Same,
            false => testify(|seen| &seen.regions, region).unwrap_or_else(|| {
                presume(&|rival| written(rival, "region") != written(provider, "region"))
            }),
        };
        let is_alias = provider.get("alias").as_str().is_some();
        let has_other_credentials = |rival: &Value| {
            is_alias
                || CREDENTIALS
                    .iter()
                    .any(|name| written(rival, name) != written(provider, name))
        };
        by_region.max(
            testify(|seen| &seen.accounts, account)
                .unwrap_or_else(|| presume(&has_other_credentials)),
        )
    }

    /// A constant, or a root variable by itself.
    fn resolve(&self, expression: &Value) -> Option<String> {
        let value = match references(expression).as_slice() {
            [only] => self.context.variables.get(only.strip_prefix("var.")?),
            _ => expression.get("constant_value"),
        };
        value.as_str().map(str::to_owned)
    }

    fn gather(&self, configuration: &'a Configuration<'a>) -> HashMap<&'a str, Witnesses> {
        let mut by_key = HashMap::<&str, Witnesses>::default();
        let stays = |change: &&ResourceChange| {
            matches!(change.action(), Some(Action::NoOp | Action::Update))
        };
        for change in self.context.plan.changes().filter(stays) {
            // A target's `arn` is that of what it calls.
            let is_own_arn = !change.type_name.ends_with("_target");
            if let Some(key) = configuration
                .provider_key(&Address::parse(&change.address))
                .filter(|_| is_own_arn)
                && let Ok(arn) = Value::parse_member(change.change.before, "arn")
                && let Some((region, account)) = arn.as_str().and_then(home_of)
            {
                let seen = by_key.entry(key).or_default();
                seen.regions
                    .extend((!region.is_empty()).then(|| region.to_owned()));
                seen.accounts
                    .extend((!account.is_empty()).then(|| account.to_owned()));
            }
        }
        by_key
    }
}
