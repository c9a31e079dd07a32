//! Tells a key that the provider discards from one that may be newer than these rules.

use super::shape::{Api, Fields, Form};

pub(super) enum Stray {
    Misspelt(&'static str),
    Misplaced(&'static str),
    Inside(&'static str),
    /// The type will never have another key.
    Foreign,
}

fn letters(key: &str) -> String {
    key.chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

/// Go folds a few other letters onto ASCII ones, so such a key may be valid after all.
pub(super) fn may_fold(key: &str) -> bool {
    key.contains(['\u{17f}', '\u{212a}'])
}

/// A field that begins as the key does, or that the key begins with: `environment` for `env`.
pub(super) fn nearest(key: &str, fields: &Fields) -> Option<&'static str> {
    let written = letters(key);
    let is_near = |name: &&str| {
        let name = letters(name);
        written.len() > 2 && (name.starts_with(&written) || written.starts_with(&name))
    };
    let names = fields.known.iter().map(|field| field.0);
    names
        .filter(is_near)
        .min_by_key(|name| name.len().abs_diff(written.len()))
}

/// Why a key that is not among `fields` is certainly discarded.
pub(super) fn stray(key: &str, fields: &Fields, api: &Api) -> Option<Stray> {
    if may_fold(key) {
        return None;
    }
    let written = letters(key);
    let is_written = |name: &str| letters(name) == written;
    let most_typos = match written.len() {
        0..4 | 40.. => 0,
        4..9 => 1,
        _ => 2,
    };
    let names = || fields.known.iter().map(|field| field.0);
    let typos = |name: &str| strsim::osa_distance(&letters(name), &written);
    let holds_it = |form: &Form| matches!(form, Form::Struct(inner) if inner.known.iter().any(|field| is_written(field.0)));
    (names().find(|name| is_written(name)).map(Stray::Misspelt))
        .or_else(|| {
            api.misplaced
                .iter()
                .find(|misplaced| misplaced.keys.iter().copied().any(is_written))
                .map(|misplaced| Stray::Misplaced(misplaced.home))
        })
        .or_else(|| {
            names()
                .filter(|name| most_typos > 0 && typos(name) <= most_typos)
                .min_by_key(|name| typos(name))
                .map(Stray::Misspelt)
        })
        .or_else(|| {
            fields
                .known
                .iter()
                .find(|field| holds_it(&field.1.form))
                .map(|field| Stray::Inside(field.0))
        })
        .or(api.closed.then_some(Stray::Foreign))
}
