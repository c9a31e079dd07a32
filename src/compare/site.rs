//! One place in a resource during a walk: both values there, and the way back up.

use super::{Difference, Edit};
use crate::model::path::{Path, Step};
use crate::model::value::{ABSENT, Value};
use crate::model::{Action, Kind, Piece, Rule};
use crate::resource::Resource;

#[derive(Clone, Copy)]
pub(super) enum Via<'a> {
    Field(&'a str),
    Key(&'a str),
    /// A list member, by the value that names it.
    Member(&'a Value),
    Index(usize),
    /// A member of a set of strings, which is its own name.
    Item,
    /// The one member of a block.
    Block,
    /// The JSON inside a string.
    Document,
}

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub resource: &'a Resource<'a>,
    pub before: &'a Value,
    pub after: &'a Value,
    pub secret: bool,
    pub(super) in_document: bool,
    pub(super) via: Via<'a>,
    parent: Option<&'a Site<'a>>,
}

impl<'a> Site<'a> {
    pub fn root(resource: &'a Resource<'a>, before: &'a Value, after: &'a Value) -> Self {
        Self {
            resource,
            before,
            after,
            secret: before.secret || after.secret,
            in_document: false,
            via: Via::Block,
            parent: None,
        }
    }

    pub(super) fn child(&'a self, via: Via<'a>, before: &'a Value, after: &'a Value) -> Self {
        let (secret, in_document) = (
            self.secret || before.secret || after.secret,
            self.in_document || matches!(via, Via::Document),
        );
        Self {
            resource: self.resource,
            before,
            after,
            secret,
            in_document,
            via,
            parent: Some(self),
        }
    }

    /// The same place with other values, to compare them or to report them.
    pub fn with(&self, before: &'a Value, after: &'a Value) -> Self {
        Self {
            before,
            after,
            secret: self.secret || before.secret || after.secret,
            ..*self
        }
    }

    pub fn attribute(&'a self, name: &'a str) -> Self {
        self.child(
            Via::Field(name),
            self.before.get(name),
            self.after.get(name),
        )
    }

    /// A member of this list that `name` identifies.
    pub fn member(&'a self, name: &'a Value) -> Self {
        self.child(Via::Member(name), &ABSENT, &ABSENT)
    }

    /// The object, map or list that holds this value.
    pub fn parent(&self) -> &Site<'a> {
        self.parent.unwrap_or(self)
    }

    /// The field name or map key of this value.
    pub fn name(&self) -> &'a str {
        match self.via {
            Via::Field(name) | Via::Key(name) => name,
            _ => "",
        }
    }

    pub fn sides(&self) -> [&'a Value; 2] {
        [self.before, self.after]
    }

    /// Whether a value here counts as not given.
    pub fn is_blank(&self, value: &Value) -> bool {
        if self.in_document {
            value.is_unset()
        } else {
            value.is_zero()
        }
    }

    /// Where only one side gives a value: that value, and the object around it.
    pub fn lone(&self) -> Option<(&'a Value, &'a Value)> {
        match (self.is_blank(self.before), self.is_blank(self.after)) {
            (false, true) => Some((self.before, self.parent().before)),
            (true, false) => Some((self.after, self.parent().after)),
            _ => None,
        }
    }

    pub fn texts(&self) -> Option<(&'a str, &'a str)> {
        self.before.as_str().zip(self.after.as_str())
    }

    pub fn path(&self) -> Path {
        self.path_with_room(0)
    }

    fn path_with_room(&self, room: usize) -> Path {
        let Some(parent) = self.parent else {
            return Path {
                steps: Vec::with_capacity(room),
                outer: 0,
            };
        };
        let is_step = !matches!(self.via, Via::Item | Via::Block | Via::Document);
        let mut path = parent.path_with_room(room + usize::from(is_step));
        match self.via {
            Via::Field(name) => path.steps.push(Step::Field(name.into())),
            Via::Key(key) => path.steps.push(Step::Key {
                text: key.into(),
                secret: parent.secret,
            }),
            Via::Member(name) => path.steps.push(Step::Member {
                text: name.scalar().unwrap_or_default().into(),
                secret: parent.secret || name.secret,
            }),
            Via::Index(at) => path.steps.push(Step::Index(at)),
            Via::Item | Via::Block | Via::Document => {}
        }
        if !self.in_document {
            path.outer = path.steps.len();
        }
        path
    }

    /// Terraform names this very value, or a part of it, as forcing the replacement.
    pub fn is_forced(&self) -> bool {
        let forcing = &self.resource.forcing;
        !forcing.is_empty() && self.path().leads_to(forcing)
    }

    /// It is unknown only because nothing is given for a new object.
    pub fn is_left_to_aws(&self) -> bool {
        self.after.is_unknown() && self.resource.action != Action::Update && !self.is_forced()
    }

    /// The difference here. One without a rule is real.
    pub fn difference(&self, rule: Option<&'static Rule>) -> Difference {
        let copy = |value: &Value| {
            let mut copy = value.clone();
            if self.secret {
                copy.mark_secret();
            }
            copy
        };
        let restores = rule.is_some_and(|rule| rule.restores || rule.kind == Kind::Spurious);
        let path = self.path();
        let written = |name| {
            self.parent()
                .after
                .entries()
                .iter()
                .map(|entry| &entry.0)
                .find(|key| key.eq_ignore_ascii_case(name))
                .cloned()
        };
        Difference {
            spelling: if let (Via::Field(name), true) = (self.via, self.in_document) {
                written(name)
            } else {
                None
            },
            forces: path.meets(&self.resource.forcing),
            edit: if restores { Edit::Restore } else { Edit::Prose },
            is_item: matches!(self.via, Via::Item),
            lacked_around: std::iter::successors(self.parent, |it| it.parent)
                .take_while(|it| it.before.is_absent())
                .count(),
            before: copy(self.before),
            after: copy(self.after),
            path,
            rule,
        }
    }

    /// Where this is, for a sentence.
    pub fn place(&self) -> Piece {
        Piece::Place(self.path())
    }

    /// A value from here, for a sentence.
    pub fn quote(&self, value: &Value) -> Piece {
        Piece::Value(self.with(value, value).difference(None).after)
    }
}
