//! Which names tell that their value is a secret.

use super::looks;
use super::vocabulary::*;
use crate::model::value::Str;
use crate::wildcard;
use std::cell::RefCell;

/// More names than any plan's attributes and variables. Past it, they are words of some long text.
const MOST_REMEMBERED: usize = 1 << 16;

/// The config file's patterns, in lower case. `hide` outranks `show`.
#[derive(Default)]
pub struct Names {
    hide: Vec<String>,
    show: Vec<String>,
}

/// What a name says of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Telling {
    No,
    /// Such as `PRIMARY_KEY`, which may hold a column's name or a credential.
    Maybe,
    Yes,
    /// Whatever it looks like, as for a name that the config file lists under `hide`.
    Always,
}

impl Telling {
    /// Whether a text under such a name is a secret.
    pub fn hides(self, text: &str) -> bool {
        match self {
            Self::No => false,
            Self::Maybe => !looks::like_pointer(text) && !looks::plain(text),
            Self::Yes => !looks::like_pointer(text) && !looks::like_setting(text),
            Self::Always => true,
        }
    }
}

impl Names {
    pub fn new(hide: &[String], show: &[String]) -> Self {
        let lower = |patterns: &[String]| patterns.iter().map(|text| text.to_lowercase()).collect();
        Self {
            hide: lower(hide),
            show: lower(show),
        }
    }

    pub(super) fn telling(&self, name: &str) -> Telling {
        let is_in = |patterns: &[String]| {
            !patterns.is_empty() && {
                let name = name.to_lowercase();
                patterns.iter().any(|text| wildcard::matches(text, &name))
            }
        };
        if is_in(&self.hide) {
            return Telling::Always;
        }
        match remembered(name) {
            Telling::No => Telling::No,
            _ if is_in(&self.show) => Telling::No,
            telling => telling,
        }
    }
}

/// Nearly all names are the same few attributes, over and over.
fn remembered(name: &str) -> Telling {
    thread_local!(static SEEN: RefCell<foldhash::HashMap<Str, Telling>> = RefCell::default());
    SEEN.with_borrow_mut(|seen| {
        if let Some(telling) = seen.get(name) {
            return *telling;
        }
        let telling = by_its_words(name);
        if seen.len() < MOST_REMEMBERED {
            seen.insert(name.into(), telling);
        }
        telling
    })
}

fn by_its_words(name: &str) -> Telling {
    let spaced = spaced(name);
    let mut words: Vec<&str> = spaced.split_ascii_whitespace().map(unnumbered).collect();
    while words.len() > 1 && words.pop_if(|last| is_qualifier(last)).is_some() {}
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return Telling::No;
    };
    let telling = (0..words.len())
        .map(|at| word_in_place(&words[..at], words[at], &words[at + 1..]))
        .fold(Telling::No, Telling::max);
    if telling == Telling::No || ABOUT_A_SECRET.contains(last) {
        Telling::No
    } else if words == ["secret", "id"]
        || SWITCHES.contains(first)
        || MOSTLY_ABOUT_A_SECRET.contains(last)
    {
        Telling::Maybe
    } else {
        telling
    }
}

fn word_in_place(earlier: &[&str], word: &str, later: &[&str]) -> Telling {
    let previous = earlier.last().copied().unwrap_or_default();
    if LOOKALIKES.iter().any(|other| word.ends_with(other)) {
        return Telling::No;
    }
    let is_qualified = !later.is_empty() && NEVER_PLAIN.contains(&word);
    if is_qualified || (word == "tokens" && COUNTED.contains(&previous)) {
        return Telling::Maybe;
    }
    if SECRET_WORDS.contains(&word)
        || SECRET_ENDS.iter().any(|end| word.ends_with(end))
        || STEMS.iter().any(|stem| word.ends_with(stem))
        || SECRET_PAIRS.contains(&(previous, word))
    {
        return Telling::Yes;
    }
    if let Some(kind) = word.trim_suffix("s").strip_suffix("key") {
        return key(
            if kind.is_empty() { previous } else { kind },
            earlier,
            later,
        );
    }
    // Words that run together: `SECRETKEYBASE`, `DBPASSWORDPROD`, but not `SECRETNAME`.
    let stem = STEMS
        .iter()
        .find(|stem| word.len() > stem.len() && word.contains(*stem));
    if let Some((_, rest)) = stem.and_then(|stem| word.rsplit_once(stem)) {
        let rest = rest.trim_prefix("s");
        let is_about = ABOUT_A_SECRET
            .iter()
            .any(|about| rest.ends_with(about.trim_prefix("s")));
        return if is_about { Telling::No } else { Telling::Yes };
    }
    let is_before_qualifier = |qualifier: &&str| {
        let mut ends = SECRET_ENDS.iter().chain(&["key"]);
        word.strip_suffix(qualifier)
            .is_some_and(|rest| ends.any(|end| rest.ends_with(end)))
    };
    if QUALIFIERS.iter().any(is_before_qualifier) {
        return Telling::Yes;
    }
    let is_last = later.is_empty();
    if is_last && SECRET_LAST.iter().any(|end| word.ends_with(end)) {
        Telling::Yes
    } else if DOUBTFUL_WORDS.contains(&word) || (is_last && DOUBTFUL_LAST.contains(&word)) {
        Telling::Maybe
    } else {
        Telling::No
    }
}

/// Any kind of key that is not known to be harmless is taken for a credential.
fn key(kind: &str, earlier: &[&str], later: &[&str]) -> Telling {
    if SECRET_KEYS.iter().any(|secret| kind.ends_with(secret)) && !earlier.contains(&"kms") {
        Telling::Yes
    } else if HARMLESS_KEYS.contains(&kind) || matches!(later, [.., "id" | "ids"]) {
        Telling::No
    } else if DOUBTFUL_KEYS.contains(&kind) || !later.is_empty() {
        Telling::Maybe
    } else {
        Telling::Yes
    }
}

fn is_qualifier(word: &str) -> bool {
    word.len() < 2 || QUALIFIERS.contains(&word)
}

/// `key2` is `key`, but `s3` stays.
fn unnumbered(word: &str) -> &str {
    match word {
        "s3" | "ec2" => word,
        _ => word.trim_end_matches(|c: char| c.is_ascii_digit()),
    }
}

/// Lower case, with a space at each separator and at each hump of camel case.
fn spaced(name: &str) -> String {
    let bytes = name.as_bytes();
    let mut words = String::with_capacity(name.len() + 8);
    for (at, byte) in bytes.iter().enumerate() {
        let after_lower = at > 0 && !bytes[at - 1].is_ascii_uppercase();
        let before_lower = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        if byte.is_ascii_uppercase() && (after_lower || before_lower) {
            words.push(' ');
        }
        words.push(if byte.is_ascii_alphanumeric() {
            byte.to_ascii_lowercase().into()
        } else {
            ' '
        });
    }
    words
}

#[cfg(test)]
mod tests {
    use super::{Names, Telling};

    #[test]
    fn the_config_file_adds_and_removes_names() {
        let names = Names::new(&["ACME_*".into()], &["*_TOKEN".into()]);
        assert_eq!(names.telling("acme_handle"), Telling::Always);
        assert_eq!(names.telling("ACME_TOKEN"), Telling::Always);
        assert_eq!(names.telling("PAGE_TOKEN"), Telling::No);
        assert_eq!(names.telling("DB_PASSWORD"), Telling::Yes);
    }
}
