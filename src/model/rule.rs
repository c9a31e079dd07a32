//! A rule: one reason for a verdict or a flag, with the text that explains it.

use super::version::Version;
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

/// What a finding says: a verdict on a change, or a flag. Worst first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Invalid,
    Spurious,
    Dropped,
    Unknown,
    Real,
    Perpetual,
    Untracked,
    Unjudged,
}

impl Kind {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_verdict(self) -> bool {
        matches!(
            self,
            Self::Spurious | Self::Real | Self::Unknown | Self::Unjudged
        )
    }
}

/// One reason for a verdict or a flag.
#[derive(Debug)]
pub struct Rule {
    /// Waivers name it, so it never changes.
    pub id: &'static str,
    pub kind: Kind,
    /// A clause to stand beside a difference.
    pub summary: &'static str,
    pub example: &'static str,
    pub reason: &'static str,
    pub near_miss: &'static str,
    /// Must not suggest `lifecycle`, which not every user can write. The judge offers that.
    pub fix: &'static str,
    /// `#n` is an issue in hashicorp/terraform-provider-aws.
    pub evidence: &'static str,
    /// For an unknown: which way it leans, and how to find out.
    pub leans: &'static str,
    pub check: &'static str,
    /// For an unknown that can be foreseen: the fix for a resource that does not exist yet.
    pub prevention: &'static str,
    /// For an unknown: writing the applied value ends it.
    pub restores: bool,
    /// Terraform shows it, but it never causes anything.
    pub noise: bool,
    /// The provider itself takes the two for equal from this version, so there they need no edit.
    pub forgiven_from: Option<Version>,
    /// Where it is declared, which decides its chapter in the manual.
    pub module: &'static str,
}

pub const EVERY_VERSION: Option<Version> = Some([0; 3]);

impl Rule {
    pub const BLANK: Self = Self {
        id: "",
        kind: Kind::Real,
        summary: "",
        example: "",
        reason: "",
        near_miss: "",
        fix: "",
        evidence: "",
        leans: "",
        check: "",
        prevention: "",
        restores: false,
        noise: false,
        forgiven_from: None,
        module: "",
    };

    /// Sorted by id.
    pub fn all() -> Vec<&'static Self> {
        let mut rules: Vec<_> = inventory::iter::<&'static Rule>
            .into_iter()
            .copied()
            .collect();
        rules.sort_by_key(|rule| rule.id);
        rules
    }

    pub fn named(id: &str) -> Option<&'static Self> {
        inventory::iter::<&'static Rule>
            .into_iter()
            .copied()
            .find(|rule| rule.id == id)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

inventory::collect!(&'static Rule);

/// Declares rules, and lists them for `tfverdict rules`, `explain` and the config file.
macro_rules! define_rules {
    ($($visibility:vis $name:ident = $id:literal, $kind:ident { $($field:ident: $value:expr,)* })*) => {$(
        $visibility static $name: $crate::model::Rule =
            $crate::model::Rule { id: $id, kind: $crate::model::Kind::$kind, module: module_path!(), $($field: $value,)* ..$crate::model::Rule::BLANK };
        inventory::submit!(&$name);
    )*};
}

pub(crate) use define_rules;
