//! Describes an attribute as data: what it holds, and the normalizers and checks that apply to it.

use super::general::{COMPUTED, NO_LONGER_SET};
use super::{Difference, Flag, Site};
use crate::model::Rule;
use crate::model::value::Value;
use crate::model::version::Version;

/// What a normalizer makes of two values that differ.
pub enum Ruling {
    By(&'static Rule),
    /// A difference that the normalizer has put in its own words.
    As(Box<Difference>),
    /// The differences between two other values, which stand for these.
    All(Vec<Difference>),
}

impl From<Difference> for Ruling {
    fn from(difference: Difference) -> Self {
        Self::As(Box::new(difference))
    }
}

type Normalizer = Box<dyn Fn(&Site) -> Option<Ruling> + Send + Sync>;
type Check = Box<dyn Fn(&Site, &mut Vec<Flag>) + Send + Sync>;
/// Rules on the members that share one name, given those of each side.
pub type Repeats = fn(&[&Value], &[&Value]) -> Option<&'static Rule>;

/// What an attribute holds, which of its differences mean nothing, and what to check in it.
pub struct Shape {
    pub(super) form: Form,
    /// Tried in order; the first ruling stands.
    pub(super) normalizers: Vec<Normalizer>,
    pub(super) checks: Vec<Check>,
    pub(super) written_checks: Vec<Check>,
    /// It, or a part of it outside any document, is compared with what is written.
    pub(super) reads_written: bool,
    /// The rule by which it is the same empty as absent.
    pub(super) empty: Option<&'static Rule>,
    pub(super) is_inspected: bool,
    pub(super) is_reencoded: bool,
    pub(super) since: Option<Version>,
    pub(super) overlooked_before: Option<Version>,
}

pub(super) enum Form {
    /// Compared as it stands, all the way down.
    Plain,
    Struct(Fields),
    /// A Terraform block of which there is at most one.
    Block(Box<Shape>),
    Map(Box<Shape>),
    List(List),
    /// JSON in a string.
    Json(Box<Shape>),
    /// A shape that holds itself, or that a normalizer needs too.
    Shared(fn() -> &'static Shape),
}

pub(super) struct Fields {
    pub known: Vec<(&'static str, Shape)>,
    pub api: Option<Api>,
}

/// An object that the provider decodes into an API type: its keys match in any case, and others are discarded.
pub struct Api {
    pub case: &'static Rule,
    /// No other key will ever be valid.
    pub closed: bool,
    /// AWS's spelling comes back, and the provider takes any other for a change.
    pub case_recurs: bool,
    pub misplaced: &'static [Misplaced],
}

/// Keys that people put in one object, and that belong elsewhere.
pub struct Misplaced {
    pub keys: &'static [&'static str],
    /// Ends the sentence "It belongs".
    pub home: &'static str,
}

pub(super) struct List {
    pub member: Box<Shape>,
    pub identity: Identity,
    /// The rule for the same members in another order. Terraform's sets need none.
    pub reordered: Option<&'static Rule>,
    pub repeats: Option<Repeats>,
}

#[derive(Clone, Copy)]
pub(super) enum Identity {
    Position,
    /// By a field that names the member.
    Name(&'static str),
    /// By a field that can be edited: a member that is left over on each side is one whose field changed.
    Setting(&'static str),
    Itself,
    ItselfInAnyCase,
}

fn shape(form: Form) -> Shape {
    let reads_written = match &form {
        Form::Struct(fields) => fields.known.iter().any(|field| field.1.reads_written),
        Form::Block(inner) | Form::Map(inner) => inner.reads_written,
        Form::List(list) => list.member.reads_written,
        Form::Plain | Form::Json(_) | Form::Shared(_) => false,
    };
    Shape {
        form,
        normalizers: Vec::new(),
        checks: Vec::new(),
        written_checks: Vec::new(),
        reads_written,
        empty: None,
        is_inspected: true,
        is_reencoded: false,
        since: None,
        overlooked_before: None,
    }
}

fn list_of(member: Shape, identity: Identity) -> Shape {
    shape(Form::List(List {
        member: Box::new(member),
        identity,
        reordered: None,
        repeats: None,
    }))
}

pub fn plain() -> Shape {
    shape(Form::Plain)
}

/// A Terraform resource or block. Attributes that are not listed are [`plain`].
pub fn attributes(known: impl IntoIterator<Item = (&'static str, Shape)>) -> Shape {
    shape(Form::Struct(Fields {
        known: known.into_iter().collect(),
        api: None,
    }))
}

pub fn block(known: impl IntoIterator<Item = (&'static str, Shape)>) -> Shape {
    shape(Form::Block(Box::new(attributes(known))))
}

/// Every valid key is listed: the [`plain`] ones in `plain_keys`.
pub fn api(
    api: Api,
    plain_keys: &[&'static str],
    described: impl IntoIterator<Item = (&'static str, Shape)>,
) -> Shape {
    let known = plain_keys
        .iter()
        .map(|key| (*key, plain()))
        .chain(described)
        .collect();
    shape(Form::Struct(Fields {
        known,
        api: Some(api),
    }))
}

/// The user's own keys, whose case matters.
pub fn map(value: Shape) -> Shape {
    shape(Form::Map(Box::new(value)))
}

pub fn json(root: Shape) -> Shape {
    shape(Form::Json(Box::new(root)))
}

pub fn shared(get: fn() -> &'static Shape) -> Shape {
    shape(Form::Shared(get))
}

pub fn ordered(member: Shape) -> Shape {
    list_of(member, Identity::Position)
}

/// Members are matched by a field, and their order means nothing unless [`Shape::reordered`] says so.
pub fn keyed(name: &'static str, member: Shape) -> Shape {
    list_of(member, Identity::Name(name))
}

/// Like [`keyed`], for a field that is also a setting, such as a port.
pub fn loosely_keyed(name: &'static str, member: Shape) -> Shape {
    list_of(member, Identity::Setting(name))
}

pub fn set() -> Shape {
    list_of(plain(), Identity::Itself)
}

pub fn set_in_any_case(rule: &'static Rule) -> Shape {
    list_of(plain().any_case(rule), Identity::ItselfInAnyCase)
}

/// Only ever reported by AWS.
pub fn computed() -> Shape {
    plain().when(&COMPUTED, |_| true)
}

impl Shape {
    pub fn judged_by(
        mut self,
        normalizer: impl Fn(&Site) -> Option<Ruling> + Send + Sync + 'static,
    ) -> Self {
        self.normalizers.push(Box::new(normalizer));
        self
    }

    pub fn when(
        self,
        rule: &'static Rule,
        applies: impl Fn(&Site) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.judged_by(move |site| applies(site).then_some(Ruling::By(rule)))
    }

    pub fn defaults_to(self, default: impl Into<Value>, rule: &'static Rule) -> Self {
        self.defaults_where(default, rule, |_| true)
    }

    pub fn defaults_where(
        self,
        default: impl Into<Value>,
        rule: &'static Rule,
        holds: fn(&Site) -> bool,
    ) -> Self {
        let default = default.into();
        self.when(rule, move |site| {
            site.lone().is_some_and(|(value, _)| *value == default) && holds(site)
        })
    }

    /// Two strings are the same if they have the same meaning, and both have one.
    pub fn same_meaning<T: PartialEq + 'static>(
        self,
        rule: &'static Rule,
        meaning: fn(&str) -> Option<T>,
    ) -> Self {
        self.when(rule, move |site| {
            site.texts().is_some_and(|(before, after)| {
                meaning(before).is_some_and(|meant| Some(meant) == meaning(after))
            })
        })
    }

    pub fn any_case(self, rule: &'static Rule) -> Self {
        self.same_meaning(rule, |text| Some(text.to_ascii_lowercase()))
    }

    /// For an object or a block, empty means that each of its fields is the same as absent.
    pub fn empty_is_absent(mut self, rule: &'static Rule) -> Self {
        self.empty = Some(rule);
        self
    }

    /// AWS chooses it when it is not given, so it turns unknown on a replacement.
    /// That is noise unless somebody had chosen the old value.
    pub fn filled_in(self, was_chosen: fn(&Site) -> bool) -> Self {
        self.judged_by(move |site| {
            site.is_left_to_aws().then(|| {
                Ruling::By(if !site.before.is_empty() && was_chosen(site) {
                    &NO_LONGER_SET
                } else {
                    &COMPUTED
                })
            })
        })
    }

    pub fn reordered(self, rule: &'static Rule) -> Self {
        self.with_list(|list| list.reordered = Some(rule))
    }

    pub fn repeats(self, repeats: Repeats) -> Self {
        self.with_list(|list| list.repeats = Some(repeats))
    }

    fn with_list(mut self, edit: impl FnOnce(&mut List)) -> Self {
        let Form::List(list) = &mut self.form else {
            unreachable!("only a list has members")
        };
        edit(list);
        self
    }
}

impl Fields {
    pub fn position(&self, key: &str) -> Option<usize> {
        self.known.iter().position(|(name, _)| {
            if self.api.is_some() {
                name.eq_ignore_ascii_case(key)
            } else {
                *name == key
            }
        })
    }
}

#[cfg(test)]
impl Shape {
    /// The dotted path of each Terraform attribute that it names, after `prefix`.
    pub fn attribute_paths(&self, prefix: &str) -> Vec<String> {
        match &self.form {
            Form::Struct(fields) => {
                let with_parts = |(name, shape): &(&str, Shape)| {
                    let path = format!("{prefix}.{name}");
                    [shape.attribute_paths(&path), vec![path]].concat()
                };
                fields.known.iter().flat_map(with_parts).collect()
            }
            Form::Block(inner) => inner.attribute_paths(prefix),
            Form::List(list) => {
                let name = match list.identity {
                    Identity::Name(name) | Identity::Setting(name) => {
                        Some(format!("{prefix}.{name}"))
                    }
                    _ => None,
                };
                name.into_iter()
                    .chain(list.member.attribute_paths(prefix))
                    .collect()
            }
            Form::Shared(get) => get().attribute_paths(prefix),
            Form::Plain | Form::Map(_) | Form::Json(_) => Vec::new(),
        }
    }
}
