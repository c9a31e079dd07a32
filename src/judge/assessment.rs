//! What judging yields: data, with the plan's own values in it, and no prose.

use super::origins::Origin;
use crate::compare::general::KNOWN_AFTER_APPLY;
use crate::compare::{Difference, Flag};
use crate::model::value::{Str, Value};
use crate::model::{Action, Kind, Rule, Stake};
use crate::plan::ResourceChange;
use crate::resource::Unchecked;
use crate::secrets::Known;

/// An assessment's place among those of its plan.
pub type ChangeId = usize;

/// All that was found out about one planned change.
pub struct Assessment<'a> {
    pub change: &'a ResourceChange<'a>,
    pub action: Action,
    pub old: Identity,
    /// Where the gate guards the old object: those of its attributes that tell it from all others.
    pub birthmarks: Value,
    pub verdict: Option<Box<Verdict<'a>>>,
    pub flags: Box<[Flag]>,
    /// What every later plan will do, if some of the flags are perpetual.
    pub recurs_as: Action,
    pub unchecked: Option<Unchecked>,
    /// The resource's own secrets, for hiding their copies.
    pub secrets: Known,
}

/// The values by which others refer to the object that exists now. They may be secrets.
pub struct Identity {
    pub id: Option<Str>,
    pub arn: Option<Str>,
    pub name: Option<Str>,
}

/// Whether a replacement, a deletion or an update is needed.
pub struct Verdict<'a> {
    pub kind: Kind,
    /// Why it happens, where that lies outside its values.
    pub reason: Option<&'static Rule>,
    pub differences: Vec<Weighed>,
    /// The rules behind its causes, and behind those of what it follows.
    pub rules: Vec<&'static Rule>,
    /// Those rules account for every cause.
    pub is_explained: bool,
    /// What the change does, and how it could cost less, in the words of the type's rules.
    pub cost: &'static str,
    pub advice: Vec<String>,
    pub origins: Vec<Origin<'a>>,
    pub stake: Option<Stake>,
    /// It is a `-replace`, or follows from one.
    pub is_requested: bool,
    pub follows: Option<Follows>,
    pub twin: Option<Twin<'a>>,
    pub shift: Option<Shift<'a>>,
}

/// A difference, and the part that it plays in the verdict.
pub struct Weighed {
    pub difference: Difference,
    pub role: Role,
}

/// The part that a difference plays.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It forces the replacement, or is a part of the update.
    Cause,
    /// It changes nothing and needs no edit: it is spurious and no cause, or the provider forgives it.
    Idle,
    /// It is no cause, and would be applied without the replacement too.
    RidesInPlace,
    /// It is no cause, and only a replacement applies it.
    RidesOnReplacement,
}

/// The change happens only because another resource, its leader, is replaced or renamed.
pub struct Follows {
    /// The worst of `all` its leaders.
    pub leader: ChangeId,
    pub all: Vec<ChangeId>,
    /// Where that chain begins.
    pub first: ChangeId,
}

/// The object that is destroyed is created again at another address.
pub struct Twin<'a> {
    pub new: ChangeId,
    pub address: &'a str,
    /// It is known which new object it is, and what differs can be updated in place.
    pub could_be_kept: bool,
    /// The `moved` block that would keep it.
    pub moved: Option<Move<'a>>,
}

/// A `moved` block, which may cover several resources.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub from: &'a str,
    pub to: &'a str,
    /// The first of those resources, whose finding shows it.
    pub shown_by: ChangeId,
    /// The first whose block moves between the same two declarations, for a short report.
    pub listed_under: ChangeId,
    /// Every object that it moves is spuriously destroyed.
    pub is_proven: bool,
}

/// The instance is destroyed because the indexes of its resource or module call have shifted.
pub struct Shift<'a> {
    /// What the object is, such as its name.
    pub label: Value,
    /// The first of the shifted instances, which alone has the `rekeying`.
    pub shown_by: ChangeId,
    pub rekeying: Option<Rekeying<'a>>,
}

/// How to give each instance of a resource or module call a key that does not shift.
pub struct Rekeying<'a> {
    pub collection: &'a str,
    /// Each instance that should stay: its key today, with brackets, and its label.
    pub kept: Vec<(&'a str, Value)>,
}

impl Identity {
    pub fn of(values: &Value) -> Self {
        let text = |name| {
            values
                .get(name)
                .as_str()
                .filter(|text| !text.is_empty())
                .map(Str::from)
        };
        Self {
            id: text("id"),
            arn: text("arn"),
            name: text("name"),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.id, &self.arn, &self.name]
            .into_iter()
            .flatten()
            .map(Str::as_str)
    }

    /// Whether `text` is the value of that attribute, or of any of the three.
    pub fn is_called(&self, text: &str, attribute: Option<&str>) -> bool {
        match attribute {
            Some("id") => self.id.as_deref() == Some(text),
            Some("arn") => self.arn.as_deref() == Some(text),
            Some("name") => self.name.as_deref() == Some(text),
            Some(_) => false,
            None => self.names().any(|name| name == text),
        }
    }
}

impl Verdict<'_> {
    /// Makes it unknown, for a reason that lies outside its values.
    pub fn doubt(&mut self, reason: &'static Rule) {
        (self.kind, self.reason, self.follows) = (Kind::Unknown, Some(reason), None);
        self.rules = vec![reason];
    }

    /// Whether a cause is only its leader's new identity, and so ends when that stays.
    pub fn inherits(&self, cause: &Difference) -> bool {
        self.follows.is_some()
            && [Some(&KNOWN_AFTER_APPLY), Some(&super::reasons::FOLLOWS)].contains(&cause.rule)
    }

    pub fn causes(&self) -> impl Iterator<Item = &Difference> + Clone {
        let causes = self
            .differences
            .iter()
            .filter(|weighed| weighed.role == Role::Cause);
        causes.map(|weighed| &weighed.difference)
    }
}

impl Role {
    pub fn rides_along(self) -> bool {
        matches!(self, Self::RidesInPlace | Self::RidesOnReplacement)
    }
}
