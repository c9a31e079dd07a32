//! Finds the members of a written list by the names that paths give them.

use crate::model::path::Step;
use crate::model::value::Value;
use crate::source::written::List;
use foldhash::HashMap;
use itertools::Itertools;

/// A list's members, by each string that could be their name. A path does not say which field names them.
pub struct Names<'a> {
    count: usize,
    /// By name and then by field, which is empty for a member that is its own name.
    places: HashMap<String, HashMap<&'a str, Vec<usize>>>,
    /// How many different values each field has.
    variety: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    pub fn of(list: &'a List) -> Self {
        let mut places = HashMap::<String, HashMap<&str, Vec<usize>>>::default();
        let mut variety = HashMap::default();
        for (at, member) in list.members.iter().enumerate() {
            let entries = member.as_object().map_or(&[][..], |it| &it.members);
            let fields = entries.iter().map(|it| (it.name.as_str(), &it.value));
            for (field, value) in fields.chain([("", member)]) {
                let Ok(name) = value.string() else { continue };
                let namesakes = places
                    .entry(name.into())
                    .or_default()
                    .entry(field)
                    .or_default();
                *variety.entry(field).or_default() += usize::from(namesakes.is_empty());
                namesakes.push(at);
            }
        }
        Self {
            count: list.members.len(),
            places,
            variety,
        }
    }

    fn named(&self, name: &str) -> Vec<usize> {
        let Some(fields) = self.places.get(name) else {
            return Vec::new();
        };
        let rank = |field: &&'a str| {
            (
                field.eq_ignore_ascii_case("name"),
                self.variety[field],
                *field,
            )
        };
        let best = fields.keys().copied().max_by_key(rank).unwrap_or_default();
        let spellings = fields.iter().filter(|it| it.0.eq_ignore_ascii_case(best));
        spellings.flat_map(|it| it.1).copied().collect()
    }

    pub fn find(&self, step: &Step) -> Vec<usize> {
        match step {
            Step::Index(at) if *at < self.count => vec![*at],
            Step::Member { text, .. } => self.named(text),
            _ => Vec::new(),
        }
    }

    /// The order in which the members have these names. The others stay where they are.
    pub fn order(&self, names: &[Value]) -> Option<Vec<usize>> {
        let only = |name: &Value| self.named(name.scalar()?).into_iter().exactly_one().ok();
        let wanted: Vec<usize> = names.iter().map(only).collect::<Option<_>>()?;
        let mut order = (0..self.count).collect_vec();
        for (slot, at) in wanted.iter().sorted().zip(&wanted) {
            order[*slot] = *at;
        }
        wanted.iter().all_unique().then_some(order)
    }
}
