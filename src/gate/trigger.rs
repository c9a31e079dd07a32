//! What `--fail-on` lists.

use crate::findings::Finding;
use crate::model::{Kind, Stake};
use crate::prose::code;

/// One word of `--fail-on`, or a waiver's `kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    Kind(Kind),
    Stake(Stake),
}

impl Trigger {
    pub fn all() -> impl Iterator<Item = Self> {
        Kind::ALL
            .iter()
            .copied()
            .map(Self::Kind)
            .chain([Stake::Teardown, Stake::DataLoss].map(Self::Stake))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Kind(kind) => kind.name(),
            Self::Stake(stake) => stake.name(),
        }
    }

    pub fn parse(word: &str, also: &str) -> Result<Self, String> {
        let choices = || Self::all().map(Self::name).collect::<Vec<_>>().join(", ");
        Self::all()
            .find(|trigger| trigger.name() == word)
            .ok_or_else(|| {
                format!(
                    "unknown kind {}; choose from {}{also}",
                    code(word),
                    choices()
                )
            })
    }

    pub(super) fn describes(self, finding: &Finding) -> bool {
        match self {
            Self::Kind(kind) => finding.kind == kind,
            Self::Stake(stake) => finding.stake == Some(stake),
        }
    }
}

/// The triggers that fail the gate.
#[derive(Clone, Debug)]
pub struct FailOn(Vec<Trigger>);

impl FailOn {
    /// A verdict counts only where something is destroyed.
    pub(super) fn fired_by(&self, finding: &Finding) -> Vec<Trigger> {
        let counts = !finding.kind.is_verdict() || finding.action.destroys();
        let fired = self
            .0
            .iter()
            .filter(|trigger| counts && trigger.describes(finding));
        fired.copied().collect()
    }
}

impl Default for FailOn {
    fn default() -> Self {
        Self(vec![
            Trigger::Kind(Kind::Spurious),
            Trigger::Kind(Kind::Dropped),
            Trigger::Kind(Kind::Invalid),
            Trigger::Stake(Stake::Teardown),
            Trigger::Stake(Stake::DataLoss),
        ])
    }
}

impl std::str::FromStr for FailOn {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        if list.trim() == "never" {
            return Ok(Self(Vec::new()));
        }
        list.split(',')
            .map(|word| Trigger::parse(word.trim(), ", or never by itself"))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}
