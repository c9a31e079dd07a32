//! The copies of the state that a plan holds. What is needed of them is copied, so that their text can be let go.

use super::Raw;
use crate::model::value::Str;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

/// It only shows that a document is a plan, and a whole one.
pub struct PlannedValues {
    pub is_object: bool,
    pub has_resources: bool,
}

impl<'de> Deserialize<'de> for PlannedValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Raw::deserialize(deserializer)?.get();
        Ok(Self {
            is_object: text.starts_with('{'),
            has_resources: text.contains("\"provider_name\"") && text.contains("\"managed\""),
        })
    }
}

/// An object that the refresh found changed.
#[derive(Deserialize)]
pub struct Drift {
    /// Terraform 0.15 and 1.0 left it out.
    #[serde(default)]
    pub address: Box<str>,
    pub deposed: Option<IgnoredAny>,
    pub change: LastApplied,
}

#[derive(Deserialize)]
pub struct LastApplied {
    pub before: Option<Copied>,
    pub before_sensitive: Option<Copied>,
}

/// A [`Raw`] that owns its text.
pub struct Copied(Box<str>);

impl Copied {
    pub fn raw(&self) -> Raw<'_> {
        Raw(&self.0)
    }
}

impl From<Raw<'_>> for Copied {
    fn from(raw: Raw) -> Self {
        Self(raw.get().into())
    }
}

impl<'de> Deserialize<'de> for Copied {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Raw::deserialize(deserializer).map(Self::from)
    }
}

/// A data source that was read while planning, which is only in `prior_state`.
pub struct Answer {
    pub address: Box<str>,
    pub values: Option<Copied>,
    pub mask: Option<Copied>,
}

#[derive(Deserialize)]
pub struct PriorState {
    values: Option<Values>,
}

#[derive(Deserialize)]
struct Values {
    root_module: Option<Answers>,
}

/// Those of a module, and of all the modules in it.
struct Answers(Vec<Answer>);

#[derive(Deserialize)]
struct Module<'a> {
    #[serde(borrow)]
    resources: Option<Vec<Stored<'a>>>,
    child_modules: Option<Vec<Answers>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored<'a> {
    #[serde(borrow)]
    address: std::borrow::Cow<'a, str>,
    mode: Option<Str>,
    #[serde(borrow)]
    values: Option<Raw<'a>>,
    #[serde(borrow)]
    sensitive_values: Option<Raw<'a>>,
}

impl<'de> Deserialize<'de> for Answers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let module = Module::deserialize(deserializer)?;
        let answer = |stored: Stored| Answer {
            address: stored.address.into(),
            values: stored.values.map(Copied::from),
            mask: stored.sensitive_values.map(Copied::from),
        };
        let own = module.resources.into_iter().flatten();
        let own = own.filter(|it| it.mode.as_deref() == Some("data"));
        let inner = module.child_modules.into_iter().flatten();
        let all = own.map(answer).chain(inner.flat_map(|it| it.0));
        Ok(Self(all.collect()))
    }
}

impl PriorState {
    pub fn answers(&self) -> &[Answer] {
        let root = self.values.as_ref().and_then(|it| it.root_module.as_ref());
        root.map_or_default(|root| root.0.as_slice())
    }
}
