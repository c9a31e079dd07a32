//! What judging yields: data, with the plan's own values in it, and no prose.

use super::origins::Origin;
use crate::compare::{Difference, Flag};
use crate::model::{Action, Kind, Rule};
use crate::plan::ResourceChange;
use crate::secrets::Known;

/// An assessment's place among those of its plan.
pub type ChangeId = usize;

/// All that was found out about one planned change.
pub struct Assessment<'a> {
    pub change: &'a ResourceChange<'a>,
    pub action: Action,
    pub verdict: Option<Verdict<'a>>,
    pub flags: Vec<Flag>,
    /// What every later plan will do, if some of the flags are perpetual.
    pub recurs_as: Action,
    /// The resource's own secrets, for hiding their copies.
    pub secrets: Known,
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
    pub is_teardown: bool,
    /// It is a `-replace`, or follows from one.
    pub is_requested: bool,
    pub follows: Option<Follows>,
    pub twin: Option<Twin<'a>>,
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
#[derive(Clone, Copy)]
pub struct Follows {
    pub leader: ChangeId,
    /// Where that chain begins.
    pub first: ChangeId,
}

/// The object that is destroyed is created again at another address.
pub struct Twin<'a> {
    pub address: &'a str,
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
}

impl Verdict<'_> {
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
