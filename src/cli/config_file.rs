//! One `.tfverdict.toml`. Users keep this file, so every later release has to read all that this one does.

use super::config::{Config, reason, rule};
use crate::gate::{Pinned, Place, Trigger, Waiver};
use anyhow::{Result, anyhow};
use jiff::civil::Date;
use serde::Deserialize;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use toml::Spanned;

pub const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    fail_on: Option<Spanned<Words>>,
    #[serde(default)]
    hide: Vec<String>,
    #[serde(default)]
    show: Vec<String>,
    #[serde(default)]
    allow: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Entry {
    address: Spanned<String>,
    kind: Option<Spanned<String>>,
    rule: Option<Spanned<Words>>,
    plan: Option<String>,
    fingerprint: Option<Spanned<String>>,
    written_in: Option<String>,
    reason: Spanned<String>,
    until: Option<Spanned<toml::Value>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Words {
    One(String),
    Many(Vec<String>),
}

impl Words {
    fn joined(&self) -> String {
        match self {
            Self::One(word) => word.clone(),
            Self::Many(words) => words.join(","),
        }
    }
}

/// Where in the file, and what is wrong there.
type Fault = (Range<usize>, String);

fn check<T, R>(value: &Spanned<T>, read: impl FnOnce(&T) -> Result<R, String>) -> Result<R, Fault> {
    read(value.get_ref()).map_err(|message| (value.span(), message))
}

/// The settings in the text of the file at `path`.
pub fn parse(text: &str, path: &Path) -> Result<Config> {
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let file: Arc<Path> = path.into();
    let place = |offset: usize| Place {
        file: file.clone(),
        line: line_ends.partition_point(|end| *end < offset) + 1,
    };
    let mut config = settings(text, &place).map_err(|(span, message)| {
        anyhow!("line {}: {}.", place(span.start).line, message.trim_end())
    })?;
    config.files.push(path.to_owned());
    Ok(config)
}

fn settings(text: &str, place: &impl Fn(usize) -> Place) -> Result<Config, Fault> {
    let file: File = toml::from_str(text)
        .map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()))?;
    if let Some(version) = file
        .version
        .filter(|version| *version.get_ref() != FORMAT_VERSION)
    {
        return Err((
            version.span(),
            format!("this tfverdict reads version {FORMAT_VERSION} of the file; upgrade it"),
        ));
    }
    let fail_on = file
        .fail_on
        .map(|words| check(&words, |words| words.joined().parse()));
    let waivers = file.allow.into_iter().map(|entry| waiver(entry, place));
    Ok(Config {
        fail_on: fail_on.transpose()?,
        waivers: waivers.collect::<Result<_, _>>()?,
        hide: file.hide,
        show: file.show,
        files: Vec::new(),
    })
}

fn waiver(entry: Entry, place: &impl Fn(usize) -> Place) -> Result<Waiver, Fault> {
    if entry.address.get_ref().trim().is_empty() {
        return Err((entry.address.span(), "`address` must not be empty".into()));
    }
    let rules = |ids: &Words| ids.joined().split(',').map(|id| rule(id.trim())).collect();
    let kind = entry
        .kind
        .map(|kind| check(&kind, |kind| Trigger::parse(kind, "")));
    Ok(Waiver {
        reason: check(&entry.reason, |text| reason(text))?,
        kind: kind.transpose()?,
        rules: entry.rule.map(|ids| check(&ids, rules)).transpose()?,
        until: entry.until.map(|until| check(&until, date)).transpose()?,
        plan: entry.plan,
        pinned: entry.fingerprint.map(|fingerprint| Pinned {
            span: fingerprint.span(),
            fingerprint: fingerprint.into_inner(),
        }),
        written_in: entry.written_in,
        place: Some(place(entry.address.span().start)),
        address: entry.address.into_inner(),
    })
}

fn date(value: &toml::Value) -> Result<Date, String> {
    let text = value
        .as_str()
        .map(str::to_owned)
        .or_else(|| Some(value.as_datetime()?.to_string()));
    text.and_then(|text| text.parse().ok())
        .ok_or_else(|| "`until` must be a date such as 2027-03-31".to_owned())
}
