//! The two-sided walk, which finds the differences.

use super::general::{JSON_LAYOUT, KNOWN_AFTER_APPLY, NOT_VISIBLE, UNSET};
use super::shape::{Fields, Form, Identity, List, Ruling, Shape, plain};
use super::site::{Site, Via};
use super::{Difference, Edit};
use crate::model::value::{ABSENT, Value, side_by_side};
use crate::model::{Kind, Rule};
use std::sync::LazyLock;

pub(super) static PLAIN: LazyLock<Shape> = LazyLock::new(plain);
static PLAIN_LIST: LazyLock<List> = LazyLock::new(|| List {
    member: Box::new(plain()),
    identity: Identity::Position,
    reordered: None,
    repeats: None,
});

pub(super) struct Walk {
    pub found: Vec<Difference>,
    keeps_noise: bool,
}

pub fn differences(site: &Site, shape: &Shape, keeps_noise: bool) -> Vec<Difference> {
    let mut walk = Walk {
        found: Vec::new(),
        keeps_noise,
    };
    walk.compare(site, shape);
    walk.found
}

/// A list of arguments that comes or goes, or a short one that is shuffled.
fn reads_best_whole(site: &Site) -> bool {
    const SHORT: usize = 8;
    let [before, after] = site
        .sides()
        .map(|side| side.items().iter().take(SHORT + 1).collect::<Vec<_>>());
    before.is_empty() != after.is_empty()
        || (before.len() <= SHORT
            && !site.after.holds_unknown()
            && super::is_reordering(&before, &after))
}

impl Site<'_> {
    /// Every difference here is spurious.
    pub fn is_equivalent(&self, shape: &Shape) -> bool {
        differences(self, shape, false)
            .iter()
            .all(|difference| difference.kind() == Kind::Spurious)
    }
}

impl Walk {
    pub fn report(&mut self, site: &Site, rule: &'static Rule) {
        if self.keeps_noise || !rule.noise {
            self.found.push(site.difference(Some(rule)));
        }
    }

    pub fn compare(&mut self, site: &Site, shape: &Shape) {
        let Site { before, after, .. } = *site;
        if before == after {
            return;
        }
        if before.is_unknown() {
            let withheld = before.described("(withheld)");
            return self.report(&site.with(&withheld, &withheld), &NOT_VISIBLE);
        }
        match shape
            .normalizers
            .iter()
            .find_map(|normalizer| normalizer(site))
        {
            Some(Ruling::By(rule)) => return self.report(site, rule),
            Some(Ruling::As(difference)) => return self.found.push(*difference),
            Some(Ruling::All(differences)) => return self.found.extend(differences),
            None if after.is_unknown() => return self.report(site, &KNOWN_AFTER_APPLY),
            None => {}
        }
        // A map's key or a list's member is there or not, whatever it holds.
        let is_membership = !matches!(site.via, Via::Field(_) | Via::Block | Via::Document)
            && (before.is_absent() || after.is_absent());
        if !is_membership && site.is_blank(before) && site.is_blank(after) {
            let rule = shape
                .empty
                .filter(|rule| rule.kind == Kind::Spurious)
                .unwrap_or(&JSON_LAYOUT);
            return self.report(site, if site.in_document { rule } else { &UNSET });
        }
        if is_membership || !self.descend(site, shape) {
            self.found.push(site.difference(None));
        }
    }

    /// False where the two values cannot be compared part by part.
    fn descend(&mut self, site: &Site, shape: &Shape) -> bool {
        let both = |is_form: fn(&Value) -> bool| site.sides().into_iter().all(is_form);
        let both_or_unset = |is_form: fn(&Value) -> bool| {
            site.sides()
                .iter()
                .all(|side| is_form(side) || side.is_unset())
        };
        let start = self.found.len();
        match &shape.form {
            Form::Shared(get) => self.compare(site, get()),
            Form::Json(root) => return self.documents(site, root),
            Form::Plain if both(Value::is_object) => self.entries(site, shape),
            Form::Plain if both(Value::is_list) => self.list(site, &PLAIN_LIST),
            Form::Map(value) if both_or_unset(Value::is_object) => self.entries(site, value),
            Form::Block(inner) if both(|side| side.items().len() == 1) => {
                self.compare(
                    &site.child(Via::Block, &site.before.items()[0], &site.after.items()[0]),
                    inner,
                );
            }
            Form::Block(inner) if let Some(empty) = shape.empty => {
                return self.lone_block(site, inner, empty);
            }
            Form::List(list) if both_or_unset(Value::is_list) => {
                if matches!(
                    (list.identity, &list.member.form),
                    (Identity::Position, Form::Plain)
                ) && reads_best_whole(site)
                {
                    return false;
                }
                self.list(site, list);
            }
            Form::Struct(fields)
                if both(Value::is_object)
                    || (shape.empty.is_some() && both_or_unset(Value::is_object)) =>
            {
                self.fields(site, fields)
            }
            _ => return false,
        }
        if site.in_document
            && !matches!(shape.form, Form::Shared(_))
            && site.sides().iter().any(|side| side.is_unset())
        {
            return self.presence(site, shape, start);
        }
        true
    }

    /// One side lacks a list or an object. If nothing in the other counted, its being there is the difference.
    fn presence(&mut self, site: &Site, shape: &Shape, start: usize) -> bool {
        let inside = &self.found[start..];
        if inside
            .iter()
            .any(|difference| difference.kind() != Kind::Spurious)
        {
            return true;
        }
        let Some(rule) = shape.empty else {
            return false;
        };
        if inside.is_empty() || rule.kind != Kind::Spurious {
            self.report(site, rule);
        }
        true
    }

    /// A block that only one side has is no real difference if it holds nothing but defaults.
    fn lone_block(&mut self, site: &Site, inner: &Shape, empty: &'static Rule) -> bool {
        let Some([block]) = site.lone().map(|(blocks, _)| blocks.items()) else {
            return false;
        };
        let nothing = Value::object(Vec::new());
        let inside = differences(&site.child(Via::Block, &nothing, block), inner, false);
        if block.holds_unknown() || inside.iter().any(|it| it.rule.is_none()) {
            return false;
        }
        let rules = inside.iter().filter_map(|difference| difference.rule);
        let rule = rules.max_by_key(|rule| rule.kind != Kind::Spurious);
        let edit = Edit::Blocks(site.before.items().to_vec());
        self.found
            .push(site.difference(rule.or(Some(empty))).mended_by(edit));
        true
    }

    fn documents(&mut self, site: &Site, root: &Shape) -> bool {
        let [Some(before), Some(after)] = site
            .sides()
            .map(|side| side.document().or(side.is_empty().then_some(&ABSENT)))
        else {
            return false;
        };
        let start = self.found.len();
        self.compare(&site.child(Via::Document, before, after), root);
        if self.found.len() == start {
            self.found
                .push(site.difference(Some(&JSON_LAYOUT)).mended_by(Edit::Prose));
        }
        true
    }

    fn entries(&mut self, site: &Site, value: &Shape) {
        for (key, before, after) in side_by_side(site.before, site.after) {
            self.compare(&site.child(Via::Key(key), before, after), value);
        }
    }

    fn fields(&mut self, site: &Site, fields: &Fields) {
        if let Some(api) = &fields.api {
            return self.api_fields(site, fields, api);
        }
        for (name, before, after) in
            side_by_side(site.before, site.after).filter(|(_, before, after)| before != after)
        {
            let shape = fields
                .position(name)
                .map_or(&*PLAIN, |at| &fields.known[at].1);
            self.compare(&site.child(Via::Field(name), before, after), shape);
        }
    }
}
