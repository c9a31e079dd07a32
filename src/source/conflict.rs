//! Whether a written value contradicts the planned one. A plan shows no locals and no files, so only this catches an edit to those.

use crate::model::value::{Data, Value};
use foldhash::{HashMap, HashSet};

/// No more pairs of values than this are tried for being two spellings of one.
const MOST_TRIED: usize = 32;

/// The provider does not compare these keys of a Batch node range, so an edit to one plans nothing.
const OVERLOOKED: &[&str] = &["instancetypes", "consumableresourceproperties"];

/// The provider drops values, adds defaults, reorders lists and changes case. It does not put one value in the place
/// of another. So the two conflict where, at one path, each has a value that the other lacks.
pub fn conflicts(written: &Value, planned: &Value) -> bool {
    let (written, planned) = (Leaves::of(written), Leaves::of(planned));
    written.values.iter().any(|(path, own)| {
        let Some(others) = planned.values.get(path) else {
            return false;
        };
        let only_planned: Vec<_> = others.difference(own).take(MOST_TRIED).collect();
        let is_replaced =
            |value: &String| only_planned.iter().all(|other| !are_alike(value, other));
        !only_planned.is_empty()
            && !written.may_hide(path)
            && !path.iter().any(|key| OVERLOOKED.contains(&key.as_str()))
            && own.difference(others).any(is_replaced)
    })
}

/// The scalars in a value, in lower case, by paths that leave out list indexes.
#[derive(Default)]
struct Leaves {
    values: HashMap<Vec<String>, HashSet<String>>,
    unknown: HashSet<Vec<String>>,
}

impl Leaves {
    fn of(value: &Value) -> Self {
        let mut leaves = Self::default();
        leaves.add(value, &mut Vec::new());
        leaves
    }

    fn add(&mut self, value: &Value, path: &mut Vec<String>) {
        let scalar = match &value.data {
            Data::Object(entries) => {
                for (name, inner) in entries {
                    path.push(name.to_lowercase().into());
                    self.add(inner, path);
                    path.pop();
                }
                return;
            }
            Data::Unknown => {
                self.unknown.insert(path.clone());
                return;
            }
            Data::Bool(flag) => flag.to_string(),
            Data::Number(text) | Data::Text(text) if !value.is_zero() => {
                let number = text.trim().parse::<f64>();
                number.map_or_else(|_| text.trim().to_lowercase(), |number| number.to_string())
            }
            _ => return value.children().for_each(|inner| self.add(inner, path)),
        };
        match self.values.get_mut(path) {
            Some(values) => _ = values.insert(scalar),
            None => {
                _ = self
                    .values
                    .insert(path.clone(), HashSet::from_iter([scalar]))
            }
        }
    }

    fn may_hide(&self, path: &[String]) -> bool {
        (0..=path.len()).any(|length| self.unknown.contains(&path[..length]))
    }
}

/// A name and its ARN, two schemes of one URL, a text and its hash, or two layouts of one long text.
fn are_alike(written: &str, planned: &str) -> bool {
    let segments = |text: &str| {
        let path = text.split_once("://").map_or(text, |(_, path)| path);
        format!("/{}/", path.trim_matches('/').replace(':', "/"))
    };
    let is_hash =
        matches!(planned.len(), 40 | 64) && planned.bytes().all(|it| it.is_ascii_hexdigit());
    let (own, other) = (segments(written), segments(planned));
    is_hash || written.contains('\n') || own.contains(&other) || other.contains(&own)
}
