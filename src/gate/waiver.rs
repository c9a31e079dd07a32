//! One waiver, and whether it covers a finding.

use super::Trigger;
use crate::findings::{Finding, Pin};
use crate::model::Rule;
use crate::prose::code;
use crate::wildcard;
use jiff::civil::Date;
use std::fmt::{self, Display, Formatter};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// An `[[allow]]` entry, or an `--allow`.
#[derive(Default)]
pub struct Waiver {
    pub address: String,
    pub kind: Option<Trigger>,
    pub rules: Option<Vec<&'static Rule>>,
    pub plan: Option<String>,
    pub pinned: Option<Pinned>,
    /// The folder of the plan that it was written for.
    pub written_in: Option<String>,
    pub reason: String,
    /// The last day on which it applies, in UTC.
    pub until: Option<Date>,
    pub place: Option<Place>,
}

/// A waiver's fingerprint, and where it stands in the file's text.
pub struct Pinned {
    pub fingerprint: String,
    pub span: Range<usize>,
}

/// Where a waiver is written.
pub struct Place {
    pub file: Arc<Path>,
    pub line: usize,
}

/// The names by which a waiver may know a plan.
pub struct PlanNames<'a> {
    /// As the user gave it, and from the repository's root.
    pub paths: [&'a str; 2],
    pub folder: &'a str,
}

/// Why a waiver does not cover a finding at its address. The nearest miss is the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Miss {
    Kind(&'static str),
    Object,
    Change,
    Causes,
    Rider,
}

/// In UTC.
pub fn today() -> Date {
    jiff::tz::Offset::UTC
        .to_datetime(jiff::Timestamp::now())
        .date()
}

impl Waiver {
    pub(super) fn is_about(&self, address: &str, plan: &PlanNames) -> bool {
        wildcard::matches(&self.address, address) && self.is_about_plan(plan)
    }

    pub(super) fn is_about_plan(&self, plan: &PlanNames) -> bool {
        let is_named = |pattern: &String| {
            plan.paths
                .iter()
                .any(|path| wildcard::matches(pattern.trim_prefix("./"), path))
        };
        self.plan.as_ref().is_none_or(is_named)
    }

    /// False where it is known to be another environment's.
    pub(super) fn is_at_home(&self, plan: &PlanNames) -> bool {
        self.written_in
            .as_ref()
            .is_none_or(|folder| folder == plan.folder)
    }

    /// The start of the digest of the object that it is pinned to.
    pub(super) fn object(&self) -> Option<&str> {
        Pin::object_in(&self.pinned.as_ref()?.fingerprint)
    }

    pub(super) fn is_of_kind(&self, finding: &Finding) -> bool {
        match self.kind {
            // A lock file or the source may change the verdict on one and the same teardown.
            Some(Trigger::Kind(kind)) if self.object().is_some() => {
                kind.is_verdict() == finding.kind.is_verdict()
            }
            kind => kind.is_none_or(|kind| kind.describes(finding)),
        }
    }

    /// For a finding that it is about.
    pub(super) fn covers(&self, finding: &Finding, plan: &PlanNames) -> Result<(), Miss> {
        self.is_of_kind(finding)
            .ok_or(Miss::Kind(finding.kind.name()))?;
        if let Some(pinned) = &self.pinned {
            if let (Some(own), Some(object)) = (self.object(), &finding.pin.object) {
                let is_namesake = object.is_only_named && !self.is_at_home(plan);
                (object.digest.starts_with(own) && !is_namesake).ok_or(Miss::Object)?;
            }
            finding
                .pin
                .accepts(&pinned.fingerprint)
                .ok_or(Miss::Change)?;
        }
        self.accounts_for(finding)
    }

    /// Whether its rules, if it names any, explain all of the finding.
    pub(super) fn accounts_for(&self, finding: &Finding) -> Result<(), Miss> {
        if let Some(rules) = &self.rules {
            let are_listed = finding.rules.iter().all(|rule| rules.contains(rule));
            (finding.is_explained && !finding.rules.is_empty() && are_listed)
                .ok_or(Miss::Causes)?;
            (!finding.pin.has_rider).ok_or(Miss::Rider)?;
        }
        Ok(())
    }
}

/// As the subject of a sentence.
impl Display for Waiver {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "The waiver for {}", code(&self.address))?;
        if let Some(Place { file, line }) = &self.place {
            let file = crate::repository::relative(file);
            write!(f, " at {}", code(format_args!("{file}:{line}")))?;
        }
        Ok(())
    }
}
