//! The one-sided walk, which raises the flags.

use super::general::KEY_DROPPED;
use super::keys::{self, Stray};
use super::shape::{Api, Fields, Form, Shape};
use super::site::{Site, Via};
use super::{Edit, Flag};
use crate::model::Action;
use crate::model::say;
use crate::model::value::{ABSENT, Value};
use crate::resource::Resource;

struct Inspection {
    flags: Vec<Flag>,
    /// What is not about to be sent can only have lost keys.
    keys_only: bool,
}

pub fn flags(resource: &Resource, shape: &Shape) -> Vec<Flag> {
    let root = Site::root(resource, &resource.before, &resource.after);
    let mut inspection = Inspection {
        flags: Vec::new(),
        keys_only: false,
    };
    shape
        .checks
        .iter()
        .for_each(|check| check(&root, &mut inspection.flags));
    let Form::Struct(fields) = &shape.form else {
        return inspection.flags;
    };
    for (name, shape) in fields.known.iter().filter(|field| field.1.is_inspected) {
        let (site, start) = (root.attribute(name), inspection.flags.len());
        inspection.keys_only = false;
        if resource.action.creates()
            || (resource.action == Action::Update && site.before != site.after)
        {
            inspection.visit(&site, shape);
        }
        // Once applied, and on ECS always, `after` has lost the keys that the provider discards.
        let may_hide_keys = matches!(shape.form, Form::Json(_))
            && !site.after.is_empty()
            && inspection.flags[start..]
                .iter()
                .all(|flag| flag.rule != &KEY_DROPPED);
        if may_hide_keys && let Some(written) = resource.written_document(name) {
            inspection.keys_only = true;
            inspection.visit(&site.with(site.before, &written), shape);
        }
    }
    inspection.flags
}

impl Site<'_> {
    /// The flags for `after` here, were it sent as `shape` describes.
    pub fn flags(&self, shape: &Shape) -> Vec<Flag> {
        let mut inspection = Inspection {
            flags: Vec::new(),
            keys_only: false,
        };
        inspection.visit(self, shape);
        inspection.flags
    }
}

/// Stands in for the old member that matches a new one, and is only used to learn which keys AWS returns.
fn any_member(list: &Value) -> &Value {
    list.items().first().unwrap_or(&ABSENT)
}

impl Inspection {
    fn visit(&mut self, site: &Site, shape: &Shape) {
        if !self.keys_only {
            shape
                .checks
                .iter()
                .for_each(|check| check(site, &mut self.flags));
        }
        match &shape.form {
            Form::Plain => {}
            Form::Shared(get) => self.visit(site, get()),
            Form::Json(root) => {
                if let Some(after) = site.after.document() {
                    self.visit(
                        &site.child(
                            Via::Document,
                            site.before.document().unwrap_or(&ABSENT),
                            after,
                        ),
                        root,
                    );
                }
            }
            Form::Block(inner) => site.after.items().iter().for_each(|after| {
                self.visit(
                    &site.child(Via::Block, any_member(site.before), after),
                    inner,
                )
            }),
            Form::Map(value) => site.after.entries().iter().for_each(|(key, after)| {
                self.visit(&site.child(Via::Key(key), &ABSENT, after), value)
            }),
            Form::List(list) => {
                for (at, after) in site.after.items().iter().enumerate() {
                    self.visit(
                        &site.child(list.identity.via(after, at), any_member(site.before), after),
                        &list.member,
                    );
                }
            }
            Form::Struct(fields) if site.after.is_object() => self.fields(site, fields),
            Form::Struct(_) => {}
        }
    }

    fn fields(&mut self, site: &Site, fields: &Fields) {
        for (name, shape) in fields
            .known
            .iter()
            .filter(|field| !matches!(field.1.form, Form::Plain) || !field.1.checks.is_empty())
        {
            self.visit(
                &site.child(
                    Via::Field(name),
                    site.before.get(name),
                    site.after.field(name),
                ),
                shape,
            );
        }
        let Some(api) = &fields.api else { return };
        for (key, after) in site.after.entries() {
            match fields.position(key).map(|at| fields.known[at].0) {
                Some(name)
                    if api.case_recurs
                        && name != key
                        && !self.keys_only
                        && !after.is_unset()
                        && after != &Value::list([]) =>
                {
                    self.flags.push(Flag::perpetual(
                        site.child(Via::Field(name), &ABSENT, after)
                            .difference_of_spelling(api.case, name, key),
                    ));
                }
                None if !after.is_unset() && (api.closed || site.before.get(key).is_absent()) => {
                    self.flags.extend(dropped_key(
                        &site.child(Via::Key(key), &ABSENT, after),
                        fields,
                        api,
                    ));
                }
                _ => {}
            }
        }
    }
}

fn dropped_key(site: &Site, fields: &Fields, api: &Api) -> Option<Flag> {
    let (advice, edit) = match keys::stray(site.name(), fields, api)? {
        Stray::Misspelt(meant) => (
            format!("The key that was meant is `{meant}`."),
            Edit::Rename(meant.into()),
        ),
        Stray::Misplaced(home) => (format!("It belongs {home}."), Edit::Prose),
        Stray::Inside(field) => (format!("It belongs inside `{field}`."), Edit::Prose),
        Stray::Foreign => (
            format!(
                "The API has only {}.",
                crate::prose::first_few(
                    fields.known.iter().map(|field| crate::prose::code(field.0)),
                    5
                )
            ),
            Edit::Prose,
        ),
    };
    // Under a key that is not the API's, nothing says which values are secret.
    let never_sent = site.after.described("(never sent)");
    let mut flag = Flag::new(
        &site.with(&ABSENT, &never_sent),
        &KEY_DROPPED,
        say!("{} is never sent to AWS. {advice}", site.place()),
    );
    flag.at.edit = edit;
    Some(flag)
}
