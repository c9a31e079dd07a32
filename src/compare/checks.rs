//! The checks that a shape can carry, which raise flags.

use super::general::{EMPTY_BLOCK, KEY_MISSING, REMOVAL_IGNORED};
use super::site::Via;
use super::{Edit, Flag, Shape, Site};
use crate::model::value::{ABSENT, Value};
use crate::model::version::Version;
use crate::model::{Action, Rule, say};

impl Shape {
    /// Looks at what is about to be sent. On the resource's own shape it runs for every action.
    pub fn checked_by(
        mut self,
        check: impl Fn(&Site, &mut Vec<Flag>) + Send + Sync + 'static,
    ) -> Self {
        self.checks.push(Box::new(check));
        self
    }

    /// Compares what is written, the site's `after`, with what is sent or held, its `before`.
    /// It runs whether or not anything is planned, and either side may be unknown.
    pub fn against_written(
        mut self,
        check: impl Fn(&Site, &mut Vec<Flag>) + Send + Sync + 'static,
    ) -> Self {
        self.written_checks.push(Box::new(check));
        self.reads_written = true;
        self
    }

    /// For an attribute whose flags one of the resource's own checks raises.
    pub fn uninspected(mut self) -> Self {
        self.is_inspected = false;
        self
    }

    /// For a document that the provider decodes and encodes anew, so that no plan shows the keys that it discards.
    pub fn reencoded(mut self) -> Self {
        self.is_reencoded = true;
        self
    }

    /// For a key that no provider before this version has in its API types.
    pub fn since(mut self, version: Version) -> Self {
        self.since = Some(version);
        self
    }

    /// The providers before this version plan nothing for an edit here.
    pub fn overlooked_before(mut self, version: Version) -> Self {
        self.overlooked_before = Some(version);
        self.reads_written = true;
        self
    }

    /// Flags as perpetual a value for which AWS will return the other one that `returned` gives.
    pub fn returned_as(self, rule: &'static Rule, returned: fn(&Site) -> Option<Value>) -> Self {
        self.checked_by(move |site, flags| {
            let returned = returned(site)
                .filter(|returned| returned != site.after && !site.after.is_unknown());
            flags.extend(returned.map(|returned| {
                Flag::perpetual(site.with(&returned, site.after).difference(Some(rule)))
            }));
        })
    }

    /// For a block that the provider neither sends nor reads back if it has nothing set.
    pub fn unsent_when_empty(self) -> Self {
        self.empty_is_absent(&EMPTY_BLOCK)
            .checked_by(|site, flags| {
                if matches!(site.after.items(), [block] if block.is_zero() || (block.is_object() && block.children().all(Value::is_zero)))
                {
                    let difference = site.with(&ABSENT, site.after).difference(Some(&EMPTY_BLOCK));
                    flags.push(Flag::perpetual(difference.mended_by(Edit::Blocks(Vec::new()))));
                }
            })
    }

    /// For an argument that AWS can fill in, so that deleting it plans nothing.
    /// `was_written` holds only for a value that AWS would not have filled in.
    pub fn kept_when_deleted(self, was_written: fn(&Site) -> bool) -> Self {
        self.against_written(move |site, flags| {
            if site.after.is_unset()
                && !site.before.is_empty()
                && site.is_kept()
                && was_written(site)
                && site.resource.has_source()
            {
                let message = say!(
                    "{} is not set, but AWS still has an earlier value. The provider plans nothing when it is deleted.",
                    site.place()
                );
                flags.push(Flag::new(site, &REMOVAL_IGNORED, message));
            }
        })
    }

    /// For a key without which the provider refuses to send the request.
    pub fn required(self) -> Self {
        self.checked_by(|site, flags| {
            let object = site.parent();
            // The provider takes an empty member out of some lists.
            let is_empty_member =
                matches!(object.via, Via::Index(_)) && object.after.children().all(Value::is_unset);
            if site.after.is_unset() && !is_empty_member {
                let message = say!(
                    "{} is missing, so the apply {}.",
                    site.place(),
                    site.failure()
                );
                let at = site.with(&ABSENT, &ABSENT);
                flags.push(Flag::new(&at, &KEY_MISSING, message));
            }
        })
    }

    /// For a value that is decoded only at apply. `wanted` ends the sentence "It is not".
    pub fn must_be(
        self,
        rule: &'static Rule,
        wanted: &'static str,
        is_right: fn(&Value) -> bool,
    ) -> Self {
        self.checked_by(move |site, flags| {
            if !is_right(site.after) && !site.after.is_unset() && !site.after.is_unknown() {
                let message = say!(
                    "{} is not {wanted}, so the apply {}.",
                    site.place(),
                    site.failure()
                );
                flags.push(Flag::new(&site.with(&ABSENT, site.after), rule, message));
            }
        })
    }
}

impl Site<'_> {
    /// The resource stays as it is here, and not because somebody asked for that.
    pub fn is_kept(&self) -> bool {
        let resource = self.resource;
        matches!(resource.action, Action::NoOp | Action::Update)
            && resource.change.change.importing.is_none()
            && !resource.ignores(self.path().attribute())
    }

    /// Ends the clause "the apply", for a request that cannot be sent.
    pub fn failure(&self) -> &'static str {
        match self.resource.action {
            Action::Replace if !self.resource.change.creates_first() => {
                "fails after the old one is gone"
            }
            _ => "fails",
        }
    }
}
