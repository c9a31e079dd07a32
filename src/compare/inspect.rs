//! The walk that raises the flags: over what is about to be sent, and over what is written.

use super::general::EDIT_IGNORED;
use super::lists::Counterparts;
use super::shape::{Fields, Form, Shape};
use super::site::{Site, Via};
use super::{Flag, differences, unsent};
use crate::model::value::{ABSENT, UNKNOWN, Value};
use crate::model::{Action, Kind, say};
use crate::resource::{Resource, Unchecked};

/// What the two sides of a site are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// What AWS has, and what is about to be sent.
    Sent,
    /// What is planned, which for a settled resource is what AWS has, and what is written.
    Written,
}

struct Inspection<'f> {
    flags: &'f mut Vec<Flag>,
    pass: Pass,
}

pub fn flags(resource: &Resource, shape: &Shape) -> Vec<Flag> {
    let root = Site::root(resource, &resource.before, &resource.after);
    let mut flags = Vec::new();
    for check in &shape.checks {
        check(&root, &mut flags);
    }
    if let Form::Struct(fields) = &shape.form
        && resource.after.is_object()
    {
        let due = fields.known.iter().filter(|(_, shape)| {
            shape.is_inspected && (checks_what_is_sent(shape) || shape.reads_written)
        });
        for (name, shape) in due {
            inspect_attribute(&root.attribute(name), shape, &mut flags);
        }
    }
    flags
}

/// It has a check of its own, or parts that may have one.
fn checks_what_is_sent(shape: &Shape) -> bool {
    !shape.checks.is_empty() || !matches!(shape.form, Form::Plain)
}

fn inspect_attribute(site: &Site, shape: &Shape, flags: &mut Vec<Flag>) {
    let (resource, planned) = (site.resource, site.after);
    let mut inspect = |pass, site: &Site| Inspection { flags, pass }.visit(site, shape);
    let is_sent =
        resource.action.creates() || (resource.action == Action::Update && site.before != planned);
    let is_document = matches!(shape.form, Form::Json(_));
    let written = || {
        let written = resource.written(site.name());
        if written.is_unknown() && !matches!(shape.form, Form::Plain) {
            resource.leave_unchecked(Unchecked::UnknownValue);
        }
        written
    };
    if is_document && planned.is_unknown() {
        // One unknown input makes the whole document unknown in the plan, and not in the source.
        return inspect(Pass::Sent, &site.with(site.before, &written()));
    }
    if is_sent {
        inspect(Pass::Sent, site);
    }
    let may_differ_from_written = match shape.form {
        Form::Json(_) => !planned.is_empty() && (shape.is_reencoded || !is_sent),
        Form::Plain => shape.reads_written,
        _ => shape.reads_written && !planned.items().is_empty(),
    };
    if may_differ_from_written {
        inspect(Pass::Written, &site.with(planned, &written()));
    }
}

impl Site<'_> {
    /// The flags for `after` here, were it sent as `shape` describes.
    pub fn flags(&self, shape: &Shape) -> Vec<Flag> {
        let mut flags = Vec::new();
        let mut inspection = Inspection {
            flags: &mut flags,
            pass: Pass::Sent,
        };
        inspection.visit(self, shape);
        flags
    }
}

/// The one member of a block, which is as unknown as the block.
fn only(blocks: &Value) -> &Value {
    let missing = if blocks.is_unknown() {
        &UNKNOWN
    } else {
        &ABSENT
    };
    blocks.items().first().unwrap_or(missing)
}

impl Inspection<'_> {
    fn visit(&mut self, site: &Site, shape: &Shape) {
        let checks = match self.pass {
            Pass::Sent => &shape.checks,
            Pass::Written => &shape.written_checks,
        };
        checks.iter().for_each(|check| check(site, self.flags));
        if self.pass == Pass::Written {
            self.flags.extend(overlooked(site, shape));
        }
        let Site { before, after, .. } = *site;
        match &shape.form {
            Form::Plain => {}
            Form::Shared(get) => self.visit(site, get()),
            Form::Json(root) => {
                if let Some(after) = after.document() {
                    let before = before.document().unwrap_or(&ABSENT);
                    self.visit(&site.child(Via::Document, before, after), root);
                }
            }
            Form::Block(inner) if self.pass == Pass::Written && after.is_unknown() => {
                self.visit(&site.child(Via::Block, only(before), after), inner);
            }
            Form::Block(inner) => {
                for after in after.items() {
                    self.visit(&site.child(Via::Block, only(before), after), inner);
                }
            }
            Form::Map(value) => {
                for (key, after) in after.entries() {
                    self.visit(&site.child(Via::Key(key), &ABSENT, after), value);
                }
            }
            Form::List(list) => {
                let counterparts = Counterparts::new(list.identity, before);
                for (at, after) in after.items().iter().enumerate() {
                    let via = list.identity.via(after, at);
                    let before = counterparts.of(after, at).unwrap_or(match self.pass {
                        Pass::Sent => &ABSENT,
                        Pass::Written => &UNKNOWN,
                    });
                    self.visit(&site.child(via, before, after), &list.member);
                }
            }
            Form::Struct(fields) => {
                let may_be_recalled = self.pass == Pass::Written && !site.in_document;
                if after.is_object() || (after.is_unknown() && may_be_recalled) {
                    self.fields(site, fields);
                }
            }
        }
    }

    fn fields(&mut self, site: &Site, fields: &Fields) {
        for (name, shape) in &fields.known {
            let has_parts = !matches!(shape.form, Form::Plain);
            let is_due = match self.pass {
                Pass::Sent => checks_what_is_sent(shape),
                Pass::Written => shape.reads_written || (has_parts && site.in_document),
            };
            if is_due {
                let (before, after) = (site.before.field(name), site.after.field(name));
                self.visit(&site.child(Via::Field(name), before, after), shape);
            }
        }
        self.flags.extend(unsent::keys(site, fields, self.pass));
    }
}

/// The edits that are written, that AWS lacks, and that this provider does not notice.
fn overlooked(site: &Site, shape: &Shape) -> Vec<Flag> {
    let may_overlook = |mended| !site.resource.versions().all_from(mended) && site.is_kept();
    if site.before == site.after || !shape.overlooked_before.is_some_and(may_overlook) {
        return Vec::new();
    }
    // Terraform has not yet converted what is written to the attribute's type.
    let text = |value: &'_ Value| match value.scalar() {
        Some(text) => Some(text.to_owned()),
        None if value.is_true() || value.is_false() => Some(value.is_true().to_string()),
        None => value.is_unset().then(String::new),
    };
    let mut edits = differences(site, shape, false);
    edits.retain(|edit| {
        edit.kind() == Kind::Real
            && text(&edit.before).is_none_or(|it| Some(it) != text(&edit.after))
    });
    let flag = |at: super::Difference| Flag {
        kind: EDIT_IGNORED.kind,
        rule: &EDIT_IGNORED,
        message: say!(
            "{} is not what AWS has, and the provider plans nothing for this edit.",
            crate::model::Piece::Place(at.path.clone())
        ),
        at,
    };
    edits.into_iter().map(flag).collect()
}
