//! Compares two objects that the provider decodes into an API type, whose keys match in any case.

use super::general::{JSON_LAYOUT, KEY_IGNORED, KEY_REPEATED, KEY_UNRECOGNISED};
use super::shape::{Api, Fields, Shape};
use super::site::{Site, Via};
use super::walk::{PLAIN, Walk};
use super::{Edit, keys};
use crate::model::value::{ABSENT, Value, side_by_side};

/// A key as it is written, with its value on each side.
struct Entry<'a> {
    /// Its place among the API's fields, if it is one.
    field: Option<usize>,
    key: &'a str,
    before: &'a Value,
    after: &'a Value,
}

/// Every way in which the two sides spell one of the API's fields.
struct Spellings<'a> {
    name: &'static str,
    shape: &'a Shape,
    entries: &'a [Entry<'a>],
}

impl<'a> Spellings<'a> {
    fn before(&self) -> impl Iterator<Item = &'a Entry<'a>> {
        self.entries
            .iter()
            .filter(|entry| !entry.before.is_absent())
    }

    fn after(&self) -> impl Iterator<Item = &'a Entry<'a>> {
        self.entries.iter().filter(|entry| !entry.after.is_absent())
    }

    fn is_repeated(&self) -> bool {
        self.before().count() > 1 || self.after().count() > 1
    }

    /// The old key and the new one, where they differ.
    fn respelling(&self) -> Option<(&'a str, &'a str)> {
        let (old, new) = (self.before().last()?.key, self.after().last()?.key);
        (old != new).then_some((old, new))
    }
}

impl Walk {
    pub(super) fn api_fields(&mut self, site: &Site, fields: &Fields, api: &Api) {
        let mut entries: Vec<_> = side_by_side(site.before, site.after)
            .map(|(key, before, after)| Entry {
                field: fields.position(key),
                key,
                before,
                after,
            })
            .collect();
        entries.sort_by_key(|entry| entry.field);
        for entries in entries.chunk_by(|a, b| a.field.is_some() && a.field == b.field) {
            if entries.iter().all(|entry| entry.before == entry.after) {
                continue;
            }
            let Entry {
                field,
                key,
                before,
                after,
            } = entries[0];
            match field.map(|at| &fields.known[at]) {
                Some((name, shape)) => self.api_field(
                    site,
                    &Spellings {
                        name,
                        shape,
                        entries,
                    },
                    api,
                ),
                None => self.unlisted_key(&site.child(Via::Key(key), before, after), fields, api),
            }
        }
    }

    fn api_field(&mut self, object: &Site, spellings: &Spellings, api: &Api) {
        let site = object.child(
            Via::Field(spellings.name),
            spellings
                .before()
                .last()
                .map_or(&ABSENT, |entry| entry.before),
            spellings
                .after()
                .last()
                .map_or(&ABSENT, |entry| entry.after),
        );
        if spellings.is_repeated() {
            return self.report(&site, &KEY_REPEATED);
        }
        if let Some((old, new)) = spellings.respelling() {
            self.found
                .push(site.difference_of_spelling(api.case, old, new));
        }
        self.compare(&site, spellings.shape);
    }

    fn unlisted_key(&mut self, site: &Site, fields: &Fields, api: &Api) {
        // What AWS returned is a key that the provider knows.
        if !site.before.is_absent() && !api.closed {
            self.compare(site, &PLAIN);
        } else if site.after.is_unset() && site.before.is_unset() {
            self.report(site, &JSON_LAYOUT);
        } else if keys::stray(site.name(), fields, api).is_some() {
            let never_sent = site.after.described("(never sent)");
            self.found.push(
                site.with(&ABSENT, &never_sent)
                    .difference(Some(&KEY_IGNORED))
                    .mended_by(Edit::Prose),
            );
        } else {
            self.report(site, &KEY_UNRECOGNISED);
        }
    }
}
