//! Decides which findings fail the run: `--fail-on`, the config file and its waivers.

mod waivers;

pub use waivers::{Waiver, Waivers};

use crate::findings::Finding;
use crate::model::Kind;
use crate::prose::code;

/// The config file, where waivers are kept.
pub const FILE_NAME: &str = ".tfverdict.toml";

/// One word of `--fail-on`, or a waiver's `kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    Kind(Kind),
    Teardown,
}

impl Trigger {
    pub fn all() -> impl Iterator<Item = Self> {
        Kind::ALL
            .into_iter()
            .map(Self::Kind)
            .chain([Self::Teardown])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Kind(kind) => kind.name(),
            Self::Teardown => "teardown",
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

    fn fires_on(self, finding: &Finding) -> bool {
        match self {
            Self::Kind(kind) => {
                finding.kind == kind && (!kind.is_verdict() || finding.action.destroys())
            }
            Self::Teardown => finding.is_teardown,
        }
    }
}

#[derive(Clone, Debug)]
pub struct FailOn(Vec<Trigger>);

impl Default for FailOn {
    fn default() -> Self {
        Self(vec![
            Trigger::Kind(Kind::Spurious),
            Trigger::Kind(Kind::Dropped),
            Trigger::Kind(Kind::Invalid),
            Trigger::Teardown,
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

/// Worst first.
#[derive(Clone, PartialEq, Eq)]
pub enum Status {
    Fails(Vec<Trigger>),
    /// With the waiver's reason.
    Waived(String),
    Passes,
}

pub struct Gate {
    pub fail_on: FailOn,
    pub waivers: Waivers,
}

impl Gate {
    /// `plan_names` are the names by which a waiver may know the finding's plan.
    pub fn decide(&self, finding: &mut Finding, plan_names: &[&str]) -> Status {
        let fired: Vec<_> = self
            .fail_on
            .0
            .iter()
            .copied()
            .filter(|trigger| trigger.fires_on(finding))
            .collect();
        if fired.is_empty() {
            return Status::Passes;
        }
        let (expired, current): (Vec<&Waiver>, Vec<&Waiver>) = self
            .waivers
            .matching(finding, plan_names)
            .partition(|waiver| self.waivers.has_expired(waiver));
        if let Some(waiver) = current.first() {
            return Status::Waived(waiver.reason.clone());
        }
        for (waiver, until) in expired
            .iter()
            .filter_map(|waiver| Some((waiver, waiver.until?)))
            .take(1)
        {
            finding.note(
                "expired",
                format!("Its waiver ran out on {until}: {}", code(&waiver.reason)),
            );
        }
        Status::Fails(fired)
    }
}
