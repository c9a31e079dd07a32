//! The flags on the keys of one API object: those that never reach AWS, and those that come back in another case.

use super::general::{KEY_DROPPED, KEY_TOO_NEW};
use super::inspect::Pass;
use super::keys::{self, Stray};
use super::shape::{Api, Fields, Shape};
use super::site::{Site, Via};
use super::{Edit, Flag};
use crate::model::path::Step;
use crate::model::value::{ABSENT, Value};
use crate::model::version::Version;
use crate::model::{Kind, Piece, Rule, Sentence, say};
use crate::prose::{code, first_few};

/// The shapes list every key that an earlier provider has.
const ALL_KEYS_LISTED_BEFORE: Version = [6, 62, 0];

pub(super) fn keys(object: &Site, fields: &Fields, pass: Pass) -> Vec<Flag> {
    let Some(api) = &fields.api else {
        return Vec::new();
    };
    let keys = Keys {
        object,
        fields,
        api,
        pass,
    };
    let entries = object.after.entries().iter();
    entries
        .filter(|(_, value)| !value.is_unset())
        .filter_map(|(key, value)| keys.check(key, value))
        .collect()
}

struct Keys<'a> {
    object: &'a Site<'a>,
    fields: &'a Fields,
    api: &'a Api,
    pass: Pass,
}

impl Keys<'_> {
    fn check(&self, key: &str, value: &Value) -> Option<Flag> {
        let Some(at) = self.fields.position(key) else {
            return self.unlisted(&self.object.child(Via::Key(key), &ABSENT, value));
        };
        let (name, shape) = &self.fields.known[at];
        let site = self.object.child(Via::Field(name), &ABSENT, value);
        if *name != key && self.has_rival(name, value) {
            let message = say!(
                "{} is spelt in two ways with two values, and one is never sent to AWS.",
                site.place()
            );
            let lost = value.described("(written twice)");
            return Some(Flag::new(&site.with(&ABSENT, &lost), &KEY_DROPPED, message));
        }
        let recurs = self.api.case_recurs && self.pass == Pass::Sent && *name != key;
        if recurs && value != &Value::list([]) {
            let difference = site.difference_of_spelling(self.api.case, name, key);
            return Some(Flag::perpetual(difference));
        }
        self.too_new(&site, shape)
    }

    /// The API's own spelling of the field, or the first, has another value. Only objects are merged.
    fn has_rival(&self, name: &str, value: &Value) -> bool {
        let replaces =
            |value: &Value| !value.is_object() && !value.is_unset() && !value.holds_unknown();
        let rivals = [self.object.after.get(name), self.object.after.field(name)];
        replaces(value) && rivals.iter().any(|its| replaces(its) && *its != value)
    }

    /// The provider has returned or encoded the key, so it knows it.
    fn is_seen_kept(&self, key: &str) -> bool {
        let other = self.object.before.field(key);
        !other.is_absent() && !other.is_unknown()
    }

    /// The plan lacks a key that is written, and nothing but the provider can have taken it out.
    fn is_seen_discarded(&self, site: &Site) -> bool {
        let resource = site.resource;
        self.pass == Pass::Written
            && self.object.before.is_object()
            && !site.after.is_zero()
            && (resource.action.creates() || (resource.has_source() && site.is_kept()))
    }

    fn too_new(&self, site: &Site, shape: &Shape) -> Option<Flag> {
        let since = shape.since.filter(|_| !self.is_seen_kept(site.name()))?;
        let versions = site.resource.versions();
        let is_lacking = versions.all_before(since)
            || (!versions.all_from(since) && self.is_seen_discarded(site));
        let [major, minor, _] = since;
        (is_lacking && !site.after.is_zero() && !site.is_equivalent(shape)).then(|| {
            let advice = say!("No provider before {major}.{minor} knows the key.");
            never_sent(site, &KEY_TOO_NEW, advice, Edit::Prose)
        })
    }

    fn unlisted(&self, site: &Site) -> Option<Flag> {
        let key = site.name();
        if !self.api.closed && self.is_seen_kept(key) {
            return None;
        }
        let is_unknown_to_provider = || {
            site.resource.versions().all_before(ALL_KEYS_LISTED_BEFORE)
                || self.is_seen_discarded(site)
        };
        let names = || self.fields.known.iter().map(|field| field.0);
        let stray = keys::stray(key, self.fields, self.api);
        let is_recognised = match stray {
            Some(Stray::Foreign) => false,
            Some(_) => true,
            None => {
                keys::nearest(key, self.fields).is_some_and(|nearest| nearest.len() >= key.len())
            }
        };
        let (advice, edit) = match stray {
            // Renaming it would give the object the same key twice.
            Some(Stray::Misspelt(meant)) if !self.object.after.field(meant).is_absent() => (
                say!("The key that was meant is `{meant}`, which is there too."),
                Edit::Prose,
            ),
            Some(Stray::Misspelt(meant)) => (
                say!("The key that was meant is `{meant}`."),
                self.renaming(site, meant),
            ),
            Some(Stray::Misplaced(home)) => (say!("It belongs {home}."), Edit::Prose),
            Some(Stray::Inside(field)) => (say!("It belongs inside `{field}`."), Edit::Prose),
            Some(Stray::Foreign) => {
                let all = first_few(names().map(code), 9);
                (say!("The API has only {all}."), Edit::Prose)
            }
            None if keys::may_fold(key) || !is_unknown_to_provider() => return None,
            None => match keys::nearest(key, self.fields) {
                Some(nearest) => (say!("The nearest key is `{nearest}`."), Edit::Prose),
                None => (say!("The provider has no such key."), Edit::Prose),
            },
        };
        let mut flag = never_sent(site, &KEY_DROPPED, advice, edit);
        if is_recognised {
            show_last_key(&mut flag);
        }
        Some(flag)
    }

    /// What is inside the key is then sent too, so it has to be right.
    fn renaming(&self, site: &Site, meant: &str) -> Edit {
        let shape = self
            .fields
            .position(meant)
            .map(|at| &self.fields.known[at].1);
        let inner = shape.map_or_default(|shape| site.flags(shape));
        match inner.iter().all(|flag| flag.kind == Kind::Perpetual) {
            true => Edit::Rename(meant.into()),
            false => Edit::Prose,
        }
    }
}

fn never_sent(site: &Site, rule: &'static Rule, advice: Sentence, edit: Edit) -> Flag {
    // Under a key that is not the API's, nothing says which values are secret.
    let value = site.after.described("(never sent)");
    let message = say!("{} is never sent to AWS. {}", site.place(), advice);
    Flag::new(&site.with(&ABSENT, &value), rule, message).mended_by(edit)
}

/// A key that is nearly one of the API's is no secret, even in a marked document. Waivers tell flags apart by it.
fn show_last_key(flag: &mut Flag) {
    let places = flag.message.0.iter_mut().filter_map(|piece| match piece {
        Piece::Place(path) => Some(path),
        _ => None,
    });
    for path in places.chain([&mut flag.at.path]) {
        if let Some(Step::Key { secret, .. }) = path.steps.last_mut() {
            *secret = false;
        }
    }
}
