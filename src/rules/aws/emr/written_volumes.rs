//! Volumes that are written and that the nodes do not get. On a live cluster the plan only copies the state.

use super::default_volumes::{are_default, count_and_size, has_instance_store};
use super::lost_arguments;
use super::nodes::{self, Nodes};
use super::volumes::{Volumes, describe, per_instance};
use crate::compare::{Edit, Flag, Site};
use crate::model::value::{ABSENT, Value};
use crate::model::{Sentence, define_rules, say};
use crate::rules::aws::NEWEST_RECORDED;
use itertools::Itertools;

/// Where the blocks were read.
#[derive(Clone, Copy, PartialEq)]
pub enum Account {
    Written,
    /// A module's argument, whose missing fields get the module's defaults and not the provider's.
    Argument,
}

impl Account {
    /// Without source, an argument stands in for blocks that the plan does not show.
    pub fn choose<'a>(site: &Site<'a>, in_argument: &'a Value) -> (Self, &'a Value) {
        match site.after.is_unknown() && !in_argument.is_unset() && !site.resource.has_source() {
            true => (Self::Argument, in_argument),
            false => (Self::Written, site.after),
        }
    }
}

/// The `ebs_config` blocks of a group, or of one instance type in a fleet.
pub struct Request<'a> {
    /// From what the nodes have, or on a create what the provider was given, to what is written.
    pub site: Site<'a>,
    pub account: Account,
    pub instance_type: &'a Value,
    /// Begins a sentence.
    pub subject: Sentence,
}

pub fn check_group(site: &Site, flags: &mut Vec<Flag>) {
    let nodes = Nodes::around(site);
    let mut argument = nodes.argument("ebs_config");
    if argument.is_absent() {
        argument = nodes.argument("instance_type");
    }
    let (account, written) = Account::choose(site, argument.get("ebs_config"));
    let request = Request {
        site: site.with(site.before, written),
        account,
        instance_type: site.parent().before.get("instance_type"),
        subject: nodes.subject().into(),
    };
    let lost = lost_arguments::check(&request, &argument);
    flags.extend(
        lost.or_else(|| request.identical())
            .or_else(|| request.deleted()),
    );
}

impl Request<'_> {
    /// `applied` are the blocks as they were last applied, where the plan shows them.
    pub fn in_fleet(&self, applied: &Value) -> Option<Flag> {
        let Site {
            before: planned,
            after: written,
            ..
        } = self.site;
        if planned.items().len() > 1 {
            return Some(self.none_sent(planned));
        }
        if self.site.resource.action.creates() {
            return self.identical();
        }
        let has_defaults = self.has_defaults() != Some(false);
        match written.items() {
            [] if written.is_unset()
                && let Some(flag) = self.deleted() =>
            {
                Some(flag)
            }
            [] => (applied.items().len() > 1 && has_defaults && written.is_unknown())
                .then(|| self.none_sent(applied)),
            [only] => {
                (self.differs(only) && nodes::are_kept(&self.site)).then(|| self.edit_ignored())
            }
            _ if let Some(flag) = self.identical() => Some(flag),
            _ if !has_defaults => Some(self.several_ignored()),
            several if written.holds_unknown() && applied.items().len() == several.len() => {
                Some(self.none_sent(applied))
            }
            _ => Some(self.none_sent(written)),
        }
    }

    fn has_defaults(&self) -> Option<bool> {
        are_default(self.site.resource, self.site.before, self.instance_type)
    }

    /// Blocks that the provider takes for one, as members of a set.
    fn identical(&self) -> Option<Flag> {
        let (site, written) = (&self.site, self.site.after);
        let known = written
            .items()
            .iter()
            .filter(|block| !block.holds_unknown());
        if known.map(Volumes::identity).all_unique() {
            return None;
        }
        let asked = describe(written);
        let message = say!(
            "{} has identical `ebs_config` blocks ({}), which the provider (as of {NEWEST_RECORDED}) counts as one.",
            self.subject.clone(),
            site.quote(&asked)
        );
        let flag = Flag::new(&site.with(&ABSENT, &asked), &IDENTICAL, message);
        let is_whole =
            |block: &Value| !block.holds_unknown() && block.get("type").as_str().is_some();
        Some(match written.items().iter().all(is_whole) {
            true => flag.mended_by(Edit::Blocks(Volumes::of(written).as_blocks())),
            false => flag,
        })
    }

    fn deleted(&self) -> Option<Flag> {
        let site = &self.site;
        let is_deleted = site.after.is_unset()
            && self.has_defaults() == Some(false)
            && nodes::are_kept(site)
            && site.resource.has_source();
        is_deleted.then(|| {
            let has = describe(site.before);
            let message = say!(
                "{} has no `ebs_config` block, but its nodes have {}. The provider (as of {NEWEST_RECORDED}) plans nothing when the block is deleted.",
                self.subject.clone(),
                site.quote(&has)
            );
            Flag::new(&site.with(&has, &ABSENT), &EDIT_IGNORED, message)
        })
    }

    fn differs(&self, block: &Value) -> bool {
        let [live] = self.site.before.items() else {
            return block.get("size").scalar().is_some();
        };
        let differs = |name| {
            let asked = block.get(name).scalar();
            asked.is_some_and(|asked| live.get(name).scalar().unwrap_or("0") != asked)
        };
        let count_is_default =
            block.get("volumes_per_instance").is_unset() && self.account == Account::Written;
        ["size", "type", "iops", "volumes_per_instance"]
            .into_iter()
            .any(differs)
            || (count_is_default && per_instance(live) != 1)
    }

    fn asks(&self, asked: &Value) -> Sentence {
        let has_size = |block: &Value| block.get("size").scalar().is_some();
        let sizes = match asked.items().iter().all(has_size) {
            true => say!(" ({})", self.site.quote(&describe(asked))),
            false => Sentence::default(),
        };
        say!(
            "{} has {} `ebs_config` blocks{}",
            self.subject.clone(),
            asked.items().len(),
            sizes
        )
    }

    fn none_sent(&self, asked: &Value) -> Flag {
        let (site, planned) = (&self.site, self.site.before);
        let (has, outcome) = if planned.items().len() > 1 {
            (ABSENT.clone(), self.default_to_come())
        } else {
            let has = describe(planned);
            let outcome = say!("Its nodes have EMR's default, {}.", site.quote(&has));
            (has, outcome)
        };
        let none = match asked.items().len() {
            2 => "neither",
            _ => "none of them",
        };
        let message = say!(
            "{}, and the provider (as of {NEWEST_RECORDED}) sends {none}. {}",
            self.asks(asked),
            outcome
        );
        Flag::new(&site.with(&has, &describe(asked)), &NONE_SENT, message)
    }

    fn default_to_come(&self) -> Sentence {
        match count_and_size(self.site.resource, self.instance_type) {
            _ if has_instance_store(self.instance_type) => {
                say!("Its nodes get only their instance store.")
            }
            Some((count, size)) => say!("Its nodes get EMR's default, {count} × {size} GiB."),
            None => say!("Its nodes get EMR's default."),
        }
    }

    fn several_ignored(&self) -> Flag {
        let (site, has) = (&self.site, describe(self.site.before));
        let message = say!(
            "{}, but nothing is planned and its nodes keep {}. On a rebuild the provider (as of {NEWEST_RECORDED}) would send no volumes at all.",
            self.asks(site.after),
            site.quote(&has)
        );
        Flag::new(&site.with(&has, &describe(site.after)), &NONE_SENT, message)
    }

    fn edit_ignored(&self) -> Flag {
        let [has, asked] = self.site.sides().map(describe);
        let message = say!(
            "{} asks for {}, but its nodes have {}. The provider (as of {NEWEST_RECORDED}) plans nothing for an edit to a fleet's volumes.",
            self.subject.clone(),
            self.site.quote(&asked),
            self.site.quote(&has)
        );
        Flag::new(&self.site.with(&has, &asked), &EDIT_IGNORED, message)
    }
}

define_rules! {
    NONE_SENT = "emr-fleet-volumes-dropped", Dropped {
        summary: "a fleet with several `ebs_config` blocks gets none of them",
        example: "Blocks of 128 and 512 GiB in one `instance_type_configs`: the nodes get 2 × 32 GiB.",
        reason: "The provider sends a fleet's volumes only if there is exactly one block. Later plans are empty.",
        near_miss: "One block in each of two instance types, or two blocks in an instance group.",
        fix: "Use one block with `volumes_per_instance`, or an instance group. On a live cluster, then apply with `-replace`.",
        evidence: "#34666, #15627.",
    }
    IDENTICAL = "emr-volumes-identical", Dropped {
        summary: "identical `ebs_config` blocks count as one",
        example: "Two blocks of 100 GiB gp2 give one volume.",
        reason: "The blocks are a set.",
        near_miss: "Blocks of different sizes in an instance group are all sent.",
        fix: "Write one block with `volumes_per_instance`. On a live cluster that takes a replacement.",
        evidence: "The provider's schema.",
    }
    pub EDIT_IGNORED = "emr-edit-ignored", Dropped {
        summary: "the edit plans nothing",
        example: "A fleet's volume grows from 128 to 256 GiB; its per-type `configurations` are edited; the only `ebs_config`, or the core group, is deleted.",
        reason: "The provider leaves volumes and configurations out when it compares a fleet's instance types, and takes a deleted block for one that EMR should fill in.",
        near_miss: "Resizing an instance group's volume plans a replacement.",
        fix: "Apply with `-replace` to get what is written, which destroys the nodes, or write what they have.",
        evidence: "The provider's schema, and its hash of an instance type.",
    }
}
