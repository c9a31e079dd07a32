//! The `actions` list of a change.

use crate::model::Action;
use crate::model::value::Str;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(from = "Vec<Str>")]
pub enum Actions {
    Single(Action),
    /// With `lifecycle { destroy = false }` the old object is forgotten, and not deleted.
    Replace {
        creates_first: bool,
        deletes: bool,
    },
    Unfamiliar(Box<str>),
}

impl From<Vec<Str>> for Actions {
    fn from(words: Vec<Str>) -> Self {
        let word = |at: usize| words.get(at).map(Str::as_str);
        match (word(0), word(1), word(2)) {
            // OpenTofu 1.11 opens ephemeral resources.
            (Some("no-op" | "open"), None, _) => Self::Single(Action::NoOp),
            (Some("create"), None, _) => Self::Single(Action::Create),
            (Some("read"), None, _) => Self::Single(Action::Read),
            (Some("update"), None, _) => Self::Single(Action::Update),
            (Some("delete"), None, _) => Self::Single(Action::Delete),
            (Some("forget"), None, _) => Self::Single(Action::Forget),
            (Some(old @ ("delete" | "forget")), Some("create"), None) => Self::Replace {
                creates_first: false,
                deletes: old == "delete",
            },
            (Some("create"), Some(old @ ("delete" | "forget")), None) => Self::Replace {
                creates_first: true,
                deletes: old == "delete",
            },
            _ => Self::Unfamiliar(crate::prose::shorten(words.join(", "), 40).into()),
        }
    }
}
