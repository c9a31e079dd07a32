//! `.tfverdict.toml`. Users keep this file, so every later release has to read all that this one does.

use crate::gate::{FILE_NAME, FailOn, Trigger, Waiver};
use crate::model::Rule;
use crate::prose::code;
use anyhow::{Context, Result, anyhow};
use jiff::civil::Date;
use serde::Deserialize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::Spanned;

const FORMAT_VERSION: u32 = 1;

#[derive(Default)]
pub struct Config {
    pub fail_on: Option<FailOn>,
    pub waivers: Vec<Waiver>,
    pub hide: Vec<String>,
    pub show: Vec<String>,
}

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
#[serde(deny_unknown_fields)]
struct Entry {
    address: Spanned<String>,
    kind: Option<Spanned<String>>,
    rule: Option<Spanned<Words>>,
    plan: Option<String>,
    fingerprint: Option<String>,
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

impl Config {
    /// The nearest config file, from the current folder upwards.
    pub fn find() -> Option<PathBuf> {
        std::env::current_dir()
            .ok()?
            .ancestors()
            .map(|folder| folder.join(FILE_NAME))
            .find(|path| path.symlink_metadata().is_ok())
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text =
            crate::plan::input::read_small(path).context("The config file cannot be read")?;
        Self::parse(&text).map_err(|(span, message)| {
            let line = text
                .bytes()
                .take(span.start)
                .filter(|byte| *byte == b'\n')
                .count()
                + 1;
            anyhow!("line {line}: {}.", message.trim_end())
        })
    }

    fn parse(text: &str) -> Result<Self, Fault> {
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
        Ok(Self {
            fail_on: file
                .fail_on
                .map(|words| check(&words, |words| words.joined().parse()))
                .transpose()?,
            waivers: file
                .allow
                .into_iter()
                .map(waiver)
                .collect::<Result<_, _>>()?,
            hide: file.hide,
            show: file.show,
        })
    }
}

fn waiver(entry: Entry) -> Result<Waiver, Fault> {
    let given = |name: &'static str| {
        move |text: &String| {
            if text.trim().is_empty() {
                Err(format!("`{name}` must not be empty"))
            } else {
                Ok(text.clone())
            }
        }
    };
    Ok(Waiver {
        address: check(&entry.address, given("address"))?,
        reason: check(&entry.reason, given("reason"))?,
        kind: entry
            .kind
            .map(|kind| check(&kind, |kind| Trigger::parse(kind, "")))
            .transpose()?,
        rules: entry
            .rule
            .map(|ids| {
                check(&ids, |ids| {
                    ids.joined().split(',').map(|id| rule(id.trim())).collect()
                })
            })
            .transpose()?,
        until: entry.until.map(|until| check(&until, date)).transpose()?,
        plan: entry.plan,
        fingerprint: entry.fingerprint,
    })
}

pub fn rule(id: &str) -> Result<&'static Rule, String> {
    Rule::named(id).ok_or_else(|| {
        let ids: Vec<_> = Rule::all().iter().map(|rule| rule.id).collect();
        let nearest = ids
            .iter()
            .min_by_key(|known| strsim::osa_distance(known, id))
            .copied()
            .unwrap_or_default();
        format!(
            "unknown rule {}; the nearest is `{nearest}`. Choose from {}",
            code(id),
            ids.join(", ")
        )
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
