//! A part of a plan that is checked, and kept as text until somebody wants it.

use memchr::memmem::Finder;
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use std::sync::LazyLock;

/// The name under which serde_json hands over a value's text.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// Like serde_json's `&RawValue`, which checks its text twice and so doubles the time that a plan takes to read.
#[derive(Clone, Copy, PartialEq)]
pub struct Raw<'a>(pub &'a str);

impl<'a> Raw<'a> {
    pub fn get(self) -> &'a str {
        self.0
    }

    /// False for a mask of unknowns or of secrets that marks nothing, as most do.
    pub fn may_mark(self) -> bool {
        static TRUE: LazyLock<Finder> = LazyLock::new(|| Finder::new("true"));
        TRUE.find(self.0.as_bytes()).is_some()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW_VALUE, RawVisitor)
    }
}

struct RawVisitor;

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw<'de>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let entry = map.next_entry::<IgnoredAny, &str>()?;
        entry
            .map(|(_, text)| Raw(text))
            .ok_or_else(|| Error::missing_field(RAW_VALUE))
    }
}
