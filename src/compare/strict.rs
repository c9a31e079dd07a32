//! The walk for a type that has no shape. Without a schema, whatever differs counts.

use super::align::align;
use super::general::{COMPUTED, KNOWN_AFTER_APPLY, NOT_VISIBLE};
use super::site::{Site, Via};
use super::{Difference, Edit, Ruling};
use crate::model::value::{ABSENT, Value, side_by_side};
use crate::model::{Rule, define_rules};
use foldhash::HashSet;
use itertools::Itertools;

/// What is known of one provider's values, which is asked first at each place that differs.
pub type Habits = fn(&Site) -> Option<Ruling>;

/// Every difference, noise included.
pub fn differences(root: &Site, habits: Habits) -> Vec<Difference> {
    let mut walk = Walk {
        found: Vec::new(),
        habits,
    };
    for (name, before, after) in side_by_side(root.before, root.after) {
        walk.compare(&root.child(Via::Field(name), before, after));
    }
    walk.found
}

struct Walk {
    found: Vec<Difference>,
    habits: Habits,
}

impl Walk {
    fn compare(&mut self, site: &Site) {
        let Site { before, after, .. } = *site;
        let is_field = matches!(site.via, Via::Field(_));
        if before == after || (is_field && before.is_unset() && after.is_unset()) {
            return;
        }
        if before.is_unknown() {
            let withheld = before.described("(withheld)");
            return self.report(&site.with(&withheld, &withheld), &NOT_VISIBLE);
        }
        match (!site.in_document).then(|| (self.habits)(site)).flatten() {
            Some(Ruling::By(rule)) => self.found.push(site.difference(Some(rule))),
            Some(Ruling::As(difference)) => self.found.push(*difference),
            Some(Ruling::All(differences)) => self.found.extend(differences),
            None if after.is_unknown() && is_field && !site.is_forced() => {
                self.report(site, &COMPUTED)
            }
            None if after.is_unknown() || swaps_members_for_unknowns(site) => {
                self.report(site, &KNOWN_AFTER_APPLY)
            }
            None if is_field && after.is_unset() && !site.is_forced() => {
                self.report(site, &GOES_TO_NULL)
            }
            None => self.descend(site),
        }
    }

    fn report(&mut self, site: &Site, rule: &'static Rule) {
        self.found
            .push(site.difference(Some(rule)).mended_by(Edit::Prose));
    }

    fn descend(&mut self, site: &Site) {
        let start = self.found.len();
        if let (Some(before), Some(after)) = (site.before.document(), site.after.document())
            && !site.secret
        {
            self.compare(&site.child(Via::Document, before, after));
        } else if site.before.is_object() && site.after.is_object() {
            return self.objects(site);
        } else if site.before.is_list() && site.after.is_list() {
            return self.lists(site);
        }
        // Nothing says that a provider reads past the layout of a document.
        if self.found.len() == start {
            self.found.push(site.difference(None));
        }
    }

    /// An object in a list is taken for a block, and any other for a map with the user's own keys.
    fn objects(&mut self, site: &Site) {
        let is_block =
            matches!(site.via, Via::Block | Via::Index(_)) && !site.in_document && !site.secret;
        for (key, before, after) in side_by_side(site.before, site.after) {
            let is_name = key
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_');
            let via = if is_block && is_name {
                Via::Field(key)
            } else {
                Via::Key(key)
            };
            self.compare(&site.child(via, before, after));
        }
    }

    fn lists(&mut self, site: &Site) {
        let (before, after) = (site.before.items(), site.after.items());
        if let ([before], [after]) = (before, after)
            && before.is_object()
            && !site.in_document
        {
            return self.compare(&site.child(Via::Block, before, after));
        }
        let pairs = match before.len() == after.len() && before.iter().all(Value::is_object) {
            true => (0..before.len()).map(|at| (Some(at), Some(at))).collect(),
            false => align(&before.iter().collect_vec(), &after.iter().collect_vec()),
        };
        for (old, new) in pairs {
            let via = Via::Index(new.or(old).unwrap_or_default());
            let (old, new) = (
                old.map_or(&ABSENT, |at| &before[at]),
                new.map_or(&ABSENT, |at| &after[at]),
            );
            self.compare(&site.child(via, old, new));
        }
    }
}

/// A set puts its unknown members last, so they cannot be lined up with the old ones.
fn swaps_members_for_unknowns(site: &Site) -> bool {
    let (before, after) = (site.before.items(), site.after.items());
    if before.len() != after.len() || !after.iter().any(Value::is_unknown) {
        return false;
    }
    let old: HashSet<&str> = before.iter().filter_map(Value::as_str).collect();
    after
        .iter()
        .all(|new| new.is_unknown() || new.as_str().is_some_and(|text| old.contains(text)))
}

define_rules! {
    GOES_TO_NULL = "goes-to-null", Unknown {
        summary: "it had a value, and is not set now",
        example: "A renamed role's `permissions_boundary` goes from an ARN to null.",
        reason: "A default that the provider stored looks the same as a setting that was removed.",
        near_miss: "A default that tfverdict knows, such as a table's `table_class`, is noise.",
        leans: "real, unless the old value is the default.",
        check: "See whether the configuration used to set it.",
        fix: "To keep the old value, write it down.",
        evidence: "Plan JSON holds no schema, and so no defaults.",
    }
}
