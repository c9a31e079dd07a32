//! The short hash by which a waiver knows one finding. Users keep these, so a test pins them.
//!
//! A fingerprint is taken from the assessment's data: never from wording, a location or the source.

use super::{Object, Subject};
use crate::compare::{Difference, Flag};
use crate::judge::{Origin, Role, Verdict};
use crate::model::path::Step;
use crate::model::value::{Data, Value};
use crate::model::{Action, Kind};
use crate::secrets::{Known, Names, Secrets};
use foldhash::HashMap;
use itertools::Itertools;
use sha2::{Digest as _, Sha256};
use std::fmt::{Display, Write};

/// How much of the object's digest starts a fingerprint.
const OBJECT_DIGITS: usize = 8;
/// Enough for most, as growing a text costs more than hashing it.
const BYTES_IN_A_PART: usize = 128;
/// These often change with every commit, the one that adds the waiver included.
const TAGS: &[&str] = &["tags", "tags_all"];

/// Which values a digest takes in. The most that are all free of secrets go into the fingerprint that is printed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    NoValues,
    /// Those of attributes and API fields, but none under a name that the user chose.
    Fields,
    #[default]
    AllValues,
}

/// All that waivers go by in a finding, beyond its address, kind and rules.
#[derive(Default)]
pub struct Pin {
    /// One for each depth. A waiver may hold any of them, so it lasts when `hide` changes what is secret.
    /// Those past `depth` take in secrets, and never leave this type.
    digests: [Digest; 3],
    depth: Depth,
    /// What the change destroys, where the gate guards that.
    pub object: Option<Object>,
    /// It happens only because the resource at this address is replaced, and has no change or flag of its own.
    pub leader: Option<String>,
    /// A change that is or may be real comes with it, and is none of its causes.
    pub has_rider: bool,
}

impl Pin {
    pub fn fingerprint(&self) -> String {
        let digest = &self.digests[self.depth as usize];
        match &self.object {
            Some(object) => format!("{}-{digest}", &object.digest[..OBJECT_DIGITS]),
            None => digest.to_string(),
        }
    }

    pub fn accepts(&self, fingerprint: &str) -> bool {
        let digest = fingerprint.rsplit('-').next();
        self.digests
            .iter()
            .any(|own| Some(&*own.to_string()) == digest)
    }

    /// The part of a fingerprint that names the object, if it is pinned to one.
    pub fn object_in(fingerprint: &str) -> Option<&str> {
        fingerprint.split_once('-').map(|(object, _)| object)
    }

    /// A follower's change is also that of the first in its chain.
    pub(super) fn follow(&mut self, first: &Self) {
        for (own, first) in self.digests.iter_mut().zip(&first.digests) {
            *own = Fingerprint::default().add(*own).add(first).digest();
        }
        self.depth = self.depth.min(first.depth);
    }
}

pub(super) fn of_verdict(subject: &Subject, verdict: &Verdict) -> Pin {
    let assessment = subject.assessment;
    let object = verdict
        .stake
        .is_some()
        .then(|| Object::with(subject.context, assessment.change, &assessment.birthmarks));
    let mut parts = Parts::new(subject);
    parts.head.add(if assessment.action == Action::Update {
        "update"
    } else {
        "destroy"
    });
    parts
        .head
        .add(verdict.reason.map_or_default(|reason| reason.id));
    parts
        .head
        .add(verdict.twin.as_ref().map_or_default(|twin| twin.address));
    // A lock file or the source may change the verdict on a teardown, which stays the same change.
    parts.head.add(
        object
            .as_ref()
            .map_or(verdict.kind.name(), |object| &object.digest),
    );

    // An unknown value is known by what it waits for.
    for origin in &verdict.origins {
        if let Origin::Pending { sources, .. } = origin {
            sources
                .iter()
                .fold(&mut parts.head, |head, source| head.add(&source.address));
        }
    }

    let mut has_rider = false;
    for weighed in verdict
        .differences
        .iter()
        .filter(|weighed| weighed.role != Role::Idle)
    {
        let (difference, role) = (&weighed.difference, weighed.role);
        has_rider |= role == Role::RidesOnReplacement
            || (role == Role::RidesInPlace && difference.kind() == Kind::Real);
        if object.is_some() {
            if role == Role::Cause || !TAGS.contains(&difference.path.attribute()) {
                parts.add(difference, "", &[&difference.before, &difference.after]);
            }
        } else if role != Role::RidesInPlace {
            let values: &[&Value] = match difference.kind() {
                Kind::Real => &[&difference.before, &difference.after],
                Kind::Spurious => &[],
                _ => &[&difference.after],
            };
            parts.add(
                difference,
                difference.rule.map_or_default(|rule| rule.id),
                values,
            );
        }
    }
    let only_follows = verdict
        .follows
        .as_ref()
        .filter(|follows| follows.all.len() == 1 && !has_rider && assessment.flags.is_empty());
    Pin {
        leader: only_follows.map(|follows| subject.address_of(follows.leader).to_owned()),
        object,
        has_rider,
        ..parts.finish()
    }
}

/// Takes in neither the action nor the values, which differ between the plan that creates a resource and later ones.
pub(super) fn of_flags(subject: &Subject, flags: &[&Flag]) -> Pin {
    let mut parts = Parts::new(subject);
    for flag in flags {
        parts.add(
            &flag.at,
            format_args!("{} {}", flag.kind.name(), flag.rule.id),
            &[],
        );
    }
    parts.finish()
}

/// One place in a finding, and then its values.
struct Part {
    text: String,
    place_length: usize,
    /// From here on the values are taken in.
    depth: Depth,
}

/// What a finding's digests are taken from.
struct Parts<'a> {
    subject: &'a Subject<'a>,
    head: Fingerprint,
    parts: Vec<Part>,
    depth: Depth,
    /// How often each place with a secret name in it has come up.
    nameless: HashMap<String, usize>,
    /// Terraform's marks, read when a path first has a name that the user chose.
    masks: std::cell::OnceCell<[Value; 2]>,
}

impl<'a> Parts<'a> {
    fn new(subject: &'a Subject<'a>) -> Self {
        let change = subject.assessment.change;
        let mut head = Fingerprint::default();
        head.add(&change.address)
            .add(change.deposed.as_deref().unwrap_or_default());
        Self {
            subject,
            head,
            parts: Vec::new(),
            depth: Depth::AllValues,
            nameless: HashMap::default(),
            masks: Default::default(),
        }
    }

    fn add(&mut self, difference: &Difference, label: impl Display, values: &[&Value]) {
        let steps = &difference.path.steps;
        let is_chosen = |step: &Step| matches!(step, Step::Key { .. } | Step::Member { .. });
        let (first_depth, lesser) = match steps.iter().any(is_chosen) {
            true => (Depth::AllValues, Depth::Fields),
            false => (Depth::Fields, Depth::NoValues),
        };
        if values
            .iter()
            .any(|value| self.subject.secrets.hides_any_of(value))
        {
            self.depth = self.depth.min(lesser);
        }
        let mut text = String::with_capacity(BYTES_IN_A_PART);
        let _ = write!(text, "{label}\0{}", self.place(difference));
        let place_length = text.len();
        values
            .iter()
            .for_each(|value| write_value(value, &mut text));
        self.parts.push(Part {
            text,
            place_length,
            depth: first_depth,
        });
    }

    /// The path, without indexes, which shift, and without the names that are secret whatever the config file says.
    fn place(&mut self, difference: &Difference) -> String {
        let (unlisted, none) = (Names::default(), Known::default());
        let secrets = Secrets {
            names: &unlisted,
            ..self.subject.context.secrets(&none)
        };
        let is_marked = || {
            let change = &self.subject.assessment.change.change;
            let read = |raw| Value::parse_mask(raw).unwrap_or(true.into());
            let masks = self
                .masks
                .get_or_init(|| [change.before_sensitive, change.after_sensitive].map(read));
            let marks = |mask: &Value| {
                mask.is_true() || mask.get(difference.path.attribute()).holds(&Value::is_true)
            };
            masks.iter().any(marks)
        };
        let (mut place, mut is_nameless) = (String::with_capacity(BYTES_IN_A_PART), false);
        for step in &difference.path.steps {
            match step {
                Step::Field(name) => place.extend([".", name]),
                Step::Key { text, secret } | Step::Member { text, secret } => {
                    let is_secret = (*secret && is_marked()) || !secrets.is_harmless(text);
                    is_nameless |= is_secret;
                    // Written as a field is, since in a type without rules `hide` can turn one into the other.
                    place.extend([".", if is_secret { "" } else { text }]);
                }
                Step::Index(_) => {}
            }
        }
        // Such places look alike, so they are counted.
        if is_nameless {
            let count = self.nameless.entry(place.clone()).or_default();
            place.extend((*count > 0).then(|| format!("#{count}")));
            *count += 1;
        }
        place
    }

    fn finish(self) -> Pin {
        let digest = |depth: Depth| {
            let texts = self.parts.iter().map(|part| match depth < part.depth {
                true => &part.text[..part.place_length],
                false => &part.text,
            });
            let mut hash = self.head.clone();
            texts
                .sorted_unstable()
                .dedup()
                .fold(&mut hash, Fingerprint::add)
                .digest()
        };
        Pin {
            digests: [Depth::NoValues, Depth::Fields, Depth::AllValues].map(digest),
            depth: self.depth,
            ..Pin::default()
        }
    }
}

/// Each text has its length in front, so that two values never read alike.
fn write_value(value: &Value, out: &mut String) {
    let _ = match &value.data {
        Data::Absent | Data::Null => write!(out, "-"),
        Data::Unknown => write!(out, "?"),
        Data::Bool(flag) => write!(out, "{flag}"),
        Data::Number(text) | Data::Text(text) | Data::Phrase(text) => {
            write!(out, "{}:{text}", text.len())
        }
        Data::Document(document) => return write_value(&document.root, out),
        Data::List(items) => {
            out.push('[');
            items.iter().for_each(|item| write_value(item, out));
            write!(out, "]")
        }
        Data::Object(entries) => {
            out.push('{');
            for (key, inner) in entries.iter().filter(|entry| !entry.1.is_unset()) {
                let _ = write!(out, "{}:{key}", key.len());
                write_value(inner, out);
            }
            write!(out, "}}")
        }
    };
}

/// A short hash of some parts.
#[derive(Clone, Default)]
pub struct Fingerprint(Sha256);

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.update(text);
        Ok(())
    }
}

impl Fingerprint {
    pub fn add(&mut self, part: impl Display) -> &mut Self {
        let _ = write!(self, "{part}\0");
        self
    }

    fn digest(&self) -> Digest {
        let bytes = self.0.clone().finalize().into_iter().take(8);
        Digest(bytes.fold(0, |number, byte| number << 8 | u64::from(byte)))
    }

    pub fn finish(&self) -> String {
        self.digest().to_string()
    }
}

/// The start of a SHA-256 hash.
#[derive(Clone, Copy, Default)]
struct Digest(u64);

impl Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
