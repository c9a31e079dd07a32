//! The plan's `configuration` section: static blocks, constants and references, without `dynamic` blocks or locals.

use super::parse::Lazy;
use crate::model::address::Address;
use crate::model::value::{Data, Str, Value};
use crate::model::version::Versions;
use foldhash::HashMap;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

/// No more are read, and a trail with this many counts as a dead end. That keeps each resource's cost flat.
pub const MOST_REFERENCES: usize = 500;

#[derive(Deserialize)]
pub struct Configuration<'a> {
    #[serde(borrow, default)]
    provider_config: Lazy<'a>,
    #[serde(borrow, default)]
    pub root_module: Module<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Module<'a> {
    #[serde(borrow, deserialize_with = "sorted")]
    resources: Vec<Block<'a>>,
    #[serde(borrow)]
    module_calls: Option<HashMap<Str, Box<Call<'a>>>>,
    #[serde(borrow)]
    pub variables: Lazy<'a>,
    #[serde(borrow)]
    pub outputs: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(borrow)]
    address: std::borrow::Cow<'a, str>,
    provider_config_key: Str,
    provisioners: Option<IgnoredAny>,
    #[serde(borrow)]
    pub expressions: Lazy<'a>,
    #[serde(borrow)]
    pub for_each_expression: Lazy<'a>,
    #[serde(borrow)]
    pub count_expression: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Call<'a> {
    pub source: Str,
    pub depends_on: Vec<Str>,
    #[serde(borrow)]
    pub expressions: Lazy<'a>,
    #[serde(borrow)]
    pub for_each_expression: Lazy<'a>,
    #[serde(borrow)]
    pub count_expression: Lazy<'a>,
    #[serde(borrow)]
    pub module: Module<'a>,
}

fn sorted<'de: 'a, 'a, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Block<'a>>, D::Error> {
    let mut blocks = Option::<Vec<Block>>::deserialize(deserializer)?.unwrap_or_default();
    blocks.sort_by(|a, b| a.address.cmp(&b.address));
    blocks.shrink_to_fit();
    Ok(blocks)
}

impl<'a> Module<'a> {
    pub fn block(&self, resource: &str) -> Option<&Block<'a>> {
        self.resources
            .binary_search_by(|block| (*block.address).cmp(resource))
            .ok()
            .map(|at| &self.resources[at])
    }

    pub fn call(&self, name: &str) -> Option<&Call<'a>> {
        self.module_calls.as_ref()?.get(name).map(Box::as_ref)
    }
}

impl<'a> Configuration<'a> {
    /// The calls that lead to a module, outermost first, as far as they exist.
    pub fn calls(&self, names: &[&str]) -> Vec<&Call<'a>> {
        let mut module = &self.root_module;
        let next = |name: &&str| module.call(name).inspect(|call| module = &call.module);
        names.iter().map_while(next).collect()
    }

    pub fn module(&self, names: &[&str]) -> Option<&Module<'a>> {
        names.iter().try_fold(&self.root_module, |module, name| {
            Some(&module.call(name)?.module)
        })
    }

    pub fn block(&self, address: &Address) -> Option<&Block<'a>> {
        let mut calls = address.modules.iter();
        let module = calls.try_fold(&self.root_module, |module, call| {
            Some(&module.call(call.name)?.module)
        })?;
        module.block(address.resource)
    }

    /// One version of the provider serves every module, so all their constraints hold.
    pub fn aws_versions(&self) -> Versions {
        let is_aws = |provider: &&Value| match provider.get("full_name").as_str() {
            Some(name) => name.ends_with("/hashicorp/aws"),
            None => provider.get("name").as_str() == Some("aws"),
        };
        let constraints = self
            .provider_config
            .get()
            .children()
            .filter(is_aws)
            .filter_map(|p| p.get("version_constraint").as_str());
        constraints.fold(Versions::ANY, Versions::constrained)
    }

    /// A plan does not say which of the two made it, but their registries differ.
    pub fn is_opentofu(&self) -> bool {
        let providers = self.provider_config.get().children();
        providers
            .filter_map(|provider| provider.get("full_name").as_str())
            .any(|name| name.starts_with("registry.opentofu.org/"))
    }

    pub fn provider_key(&self, address: &Address) -> Option<&str> {
        let key = self.block(address)?.provider_config_key.as_str();
        // An older Terraform puts the module's name before a configuration that the module only inherits.
        let is_own = !self.provider(key).get("expressions").is_absent();
        Some(if is_own {
            key
        } else {
            key.rsplit(':').next().unwrap_or(key)
        })
    }

    pub fn provider(&self, key: &str) -> &Value {
        self.provider_config.get().get(key)
    }

    /// The other configurations of the same provider.
    pub fn rival_providers(&self, key: &str) -> Vec<&Value> {
        let name = self.provider(key).get("name");
        let is_configured = |other: &Value| {
            !other.get("expressions").is_absent() || !other.get("alias").is_absent()
        };
        let others = self
            .provider_config
            .get()
            .entries()
            .iter()
            .filter(|(other_key, other)| {
                other_key != key
                    && other.get("name") == name
                    && (!other_key.contains(':') || is_configured(other))
            });
        others.map(|(_, other)| other).collect()
    }
}

impl Block<'_> {
    pub fn has_provisioners(&self) -> bool {
        self.provisioners.is_some()
    }
}

impl Call<'_> {
    pub fn is_local(&self) -> bool {
        ["./", "../", ".\\", "..\\"]
            .iter()
            .any(|prefix| self.source.starts_with(prefix))
    }
}

/// An expression or nested blocks as a value: its constants, and unknown for the rest.
pub fn constants(expression: &Value) -> Value {
    let body = |block: &Value| {
        Value::object(
            block
                .entries()
                .iter()
                .map(|(name, inner)| (name.clone(), constants(inner)))
                .collect(),
        )
    };
    match (&expression.data, expression.get("constant_value")) {
        (Data::List(blocks), _) => Value::list(blocks.iter().map(body)),
        (Data::Object(_), constant) if !constant.is_absent() => constant.clone(),
        (Data::Object(_), _) => Value::new(Data::Unknown),
        _ => expression.clone(),
    }
}

/// What an expression refers to, or any expression in these blocks.
pub fn references(expression: &Value) -> Vec<&str> {
    match expression.get("references") {
        listed if listed.is_list() => listed
            .items()
            .iter()
            .take(MOST_REFERENCES)
            .filter_map(Value::as_str)
            .collect(),
        _ if !expression.get("constant_value").is_absent() => Vec::new(),
        _ => expression.children().flat_map(references).collect(),
    }
}
