//! JSON to [`Value`], and the marks that a plan keeps beside its values.

use crate::limits;
use crate::model::value::{Data, Document, Str, Value, key_order};
use crate::plan::Raw;
use compact_str::ToCompactString;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use std::sync::OnceLock;

/// With `arbitrary_precision`, serde_json hands over a float or a long integer as a map with this key.
const NUMBER_KEY: &str = "$serde_json::private::Number";
/// An attribute holds a document, whose environment variable may hold another.
const DOCUMENTS_IN_DOCUMENTS: usize = 3;
/// Few attributes take less, with their values.
const BYTES_IN_A_MEMBER: usize = 20;

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ValueVisitor::<false>::INNER.deserialize(deserializer)
    }
}

/// Of a mask, it keeps only the parts that mark something.
struct ValueVisitor<const IS_MASK: bool> {
    /// How many members an object is expected to have.
    room: usize,
}

impl<const IS_MASK: bool> ValueVisitor<IS_MASK> {
    const INNER: Self = Self { room: 8 };

    fn read(raw: Option<Raw>) -> serde_json::Result<Value> {
        raw.map_or(Ok(Value::new(Data::Null)), |raw| {
            let room = (raw.get().len() / BYTES_IN_A_MEMBER).clamp(4, 64);
            Self { room }.deserialize(&mut serde_json::Deserializer::from_str(raw.get()))
        })
    }
}

impl<'de, const IS_MASK: bool> DeserializeSeed<'de> for ValueVisitor<IS_MASK> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, const IS_MASK: bool> Visitor<'de> for ValueVisitor<IS_MASK> {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::new(Data::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::new(Data::Number(number.to_compact_string())))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(Self::INNER)? {
            items.push(item);
        }
        if IS_MASK && items.iter().all(Value::is_zero) {
            items.clear();
        }
        Ok(Value::new(Data::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries: Vec<(Str, Value)> = Vec::new();
        while let Some(key) = map.next_key()? {
            let value = map.next_value_seed(Self::INNER)?;
            if IS_MASK && value.is_zero() {
                continue;
            }
            if entries.is_empty() {
                entries = Vec::with_capacity(self.room);
            }
            entries.push((key, value));
        }
        Ok(match entries.as_slice() {
            [
                (
                    key,
                    Value {
                        data: Data::Text(digits),
                        ..
                    },
                ),
            ] if key == NUMBER_KEY => Value::new(Data::Number(digits.clone())),
            _ => Value::object(entries),
        })
    }
}

/// Reads an object up to the member with this name.
struct MemberVisitor<'v> {
    name: &'v str,
    found: &'v mut Option<Value>,
}

impl<'de> Visitor<'de> for MemberVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<Str>()? {
            if key == self.name {
                *self.found = Some(map.next_value()?);
                break;
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

impl Value {
    pub fn parse(raw: Option<Raw>) -> serde_json::Result<Self> {
        ValueVisitor::<false>::read(raw)
    }

    /// One member of an object, which is absent if there is no such member or no object.
    pub fn parse_member(raw: Option<Raw>, name: &str) -> serde_json::Result<Self> {
        // Terraform escapes nothing in a name, and a search is much quicker than a parse.
        let key = Str::from_iter(["\"", name, "\""]);
        let may_have_it = |text: &&str| text.starts_with('{') && text.contains(key.as_str());
        let Some(text) = raw.map(Raw::get).filter(may_have_it) else {
            return Ok(Self::new(Data::Absent));
        };
        let mut found = None;
        let visitor = MemberVisitor {
            name,
            found: &mut found,
        };
        let outcome = serde_json::Deserializer::from_str(text).deserialize_map(visitor);
        // To serde_json, an object that is left early is malformed.
        found.map_or_else(|| outcome.map(|()| Self::new(Data::Absent)), Ok)
    }

    /// Reads `after_unknown` or a sensitivity mask, unless it marks nothing.
    pub fn parse_mask(raw: Option<Raw>) -> serde_json::Result<Self> {
        ValueVisitor::<true>::read(raw.filter(|raw| raw.may_mark()))
    }

    /// Parses each string that holds JSON. Fails only on nesting past the limit.
    pub fn open_documents(&mut self) -> serde_json::Result<()> {
        self.open_to_depth(DOCUMENTS_IN_DOCUMENTS)
    }

    fn open_to_depth(&mut self, depth: usize) -> serde_json::Result<()> {
        // Terraform has one type of number, and a tool that rewrites a plan may print 32 as 32.0.
        if let (Data::Number(digits), DOCUMENTS_IN_DOCUMENTS) = (&mut self.data, depth) {
            digits.truncate(digits.trim_suffix(".0").len());
        }
        let Data::Text(text) = &mut self.data else {
            let mut result = Ok(());
            self.for_each_child(|child| {
                if result.is_ok() {
                    result = child.open_to_depth(depth);
                }
            });
            return result;
        };
        let trimmed = text.trim_ascii();
        if depth > 0 && (trimmed.starts_with(['[', '{']) || trimmed == "null") {
            match serde_json::from_str::<Value>(text) {
                Ok(mut root) => {
                    root.open_to_depth(depth - 1)?;
                    if self.secret {
                        root.mark_secret();
                    }
                    self.data = Data::Document(Box::new(Document {
                        text: std::mem::take(text),
                        root,
                    }));
                }
                Err(error) if limits::is_too_deep(&error) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// An unknown is missing from its object, and null in its list.
    pub fn apply_unknown(&mut self, mask: &Value) {
        match &mut self.data {
            data if mask.is_true() => *data = Data::Unknown,
            Data::List(items) => items
                .iter_mut()
                .zip(mask.items())
                .for_each(|(item, mask)| item.apply_unknown(mask)),
            Data::Object(entries) => {
                let marked = mask
                    .entries()
                    .iter()
                    .filter(|entry| entry.1.holds(&Value::is_true));
                let mut marked = marked.peekable();
                if marked.peek().is_none() {
                    return;
                }
                let mut all = Vec::with_capacity(entries.len() + mask.entries().len());
                let unknown = |(key, _): &(Str, Value)| (key.clone(), Value::new(Data::Unknown));
                for (key, mut value) in entries.drain(..) {
                    while let Some(missing) = marked.next_if(|it| key_order(&it.0, &key).is_lt()) {
                        all.push(unknown(missing));
                    }
                    if let Some((_, mask)) = marked.next_if(|it| it.0 == key) {
                        value.apply_unknown(mask);
                    }
                    all.push((key, value));
                }
                all.extend(marked.map(unknown));
                *entries = all;
            }
            data if mask.holds(&Value::is_true) => *data = Data::Unknown,
            _ => {}
        }
    }

    pub fn apply_sensitive(&mut self, mask: &Value) {
        match (&mut self.data, &mask.data) {
            (Data::List(items), Data::List(masks)) => items
                .iter_mut()
                .zip(masks)
                .for_each(|(item, mask)| item.apply_sensitive(mask)),
            (Data::Object(entries), Data::Object(_)) => entries
                .iter_mut()
                .for_each(|(key, value)| value.apply_sensitive(mask.get(key))),
            _ if mask.holds(&Value::is_true) => self.mark_secret(),
            _ => {}
        }
    }
}

/// A part of the plan that is parsed when it is first wanted, and once.
#[derive(Default, serde::Deserialize)]
#[serde(transparent)]
pub struct Lazy<'a> {
    #[serde(borrow)]
    raw: Option<Raw<'a>>,
    #[serde(skip)]
    parsed: OnceLock<Box<Value>>,
}

impl Lazy<'_> {
    /// One member of an object, without parsing or keeping the rest.
    pub fn member(&self, name: &str) -> Value {
        match self.parsed.get() {
            Some(parsed) => parsed.get(name).clone(),
            None => Value::parse_member(self.raw, name).unwrap_or(Value::new(Data::Unknown)),
        }
    }

    pub fn get(&self) -> &Value {
        self.parsed
            .get_or_init(|| Box::new(Value::parse(self.raw).unwrap_or(Value::new(Data::Unknown))))
    }
}
