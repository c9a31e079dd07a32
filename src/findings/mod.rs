//! Assessments to findings: the only place that words, redacts and fingerprints.

mod caveats;
mod finding;
mod fingerprint;
mod fix;
mod flags;
mod mend;
mod message;
mod object;
mod origins;
mod renames;
mod verdict;

pub use caveats::incompleteness;
pub use finding::{Finding, Fix, Places, Role, Shown};
pub use fingerprint::{Fingerprint, Pin};
pub use mend::{Mend, Outlook, ShownEdit};
pub use object::Object;

use crate::compare::{Difference, Edit};
use crate::fix::Proposals;
use crate::judge::{Assessment, ChangeId};
use crate::model::address::Address;
use crate::parallel::ENOUGH_FOR_THREADS;
use crate::resource::Context;
use crate::secrets::Secrets;
use itertools::Itertools;

/// How many of the differences a finding lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Those that may have an effect, or need an edit.
    Brief,
    Verbose,
}

/// One finding for each verdict, one for each rule that raised flags, and one for all that is perpetual.
#[expect(clippy::vec_box, reason = "each is large, and is moved several times")]
pub fn word(
    context: &Context,
    assessments: &[Assessment],
    proposals: &Proposals,
    detail: Detail,
) -> Vec<Box<Finding>> {
    let has_finding =
        |id: &ChangeId| assessments[*id].verdict.is_some() || !assessments[*id].flags.is_empty();
    let due: Vec<ChangeId> = (0..assessments.len()).filter(has_finding).collect();
    let mut findings = crate::parallel::map(&due, ENOUGH_FOR_THREADS, |id| {
        let assessment = &assessments[*id];
        let subject = Subject {
            context,
            all: assessments,
            id: *id,
            assessment,
            address: Address::parse(&assessment.change.address),
            secrets: context.secrets(&assessment.secrets),
        };
        let verdict = assessment
            .verdict
            .iter()
            .map(|it| verdict::word(&subject, it, detail));
        let mut findings = verdict
            .chain(flags::word(&subject, detail))
            .map(Box::new)
            .collect_vec();
        mend::attach(&subject, proposals, &mut findings);
        findings
    });
    for (at, id) in due.iter().enumerate() {
        let follows = assessments[*id]
            .verdict
            .as_ref()
            .and_then(|verdict| verdict.follows.as_ref());
        if let Some(first) = follows.and_then(|follows| due.binary_search(&follows.first).ok())
            && let Ok([follower, first]) = findings.get_disjoint_mut([at, first])
        {
            follower[0].pin.follow(&first[0].pin);
        }
    }
    findings.into_iter().flatten().collect()
}

/// The assessment that is being worded, and what is around it.
struct Subject<'a> {
    context: &'a Context<'a>,
    all: &'a [Assessment<'a>],
    id: ChangeId,
    assessment: &'a Assessment<'a>,
    address: Address<'a>,
    secrets: Secrets<'a>,
}

impl Subject<'_> {
    fn address_of(&self, id: ChangeId) -> &str {
        &self.all[id].change.address
    }

    /// Where the value of `difference` is written, and the resource's block if that is elsewhere.
    fn locate(&self, address: &Address, difference: Option<&Difference>) -> Places {
        let source = &self.context.source;
        let Some(Difference { path, edit, .. }) = difference else {
            return Places {
                value: source.locate(address, &[]),
                block: None,
            };
        };
        let written = match edit {
            Edit::Rename(_) => source.key_written_at(address, path),
            _ => source.written_at(address, path),
        };
        let Some(written) = written else {
            let names: Vec<_> = path.names().collect();
            return Places {
                value: source.locate(address, &names),
                block: None,
            };
        };
        let is_in_block = source
            .declared(address)
            .is_some_and(|block| block.holds(&written));
        let block = source
            .locate(address, &[])
            .filter(|block| !is_in_block && *block != written);
        Places {
            value: Some(written),
            block,
        }
    }
}
