//! The short hash by which a waiver knows one finding.

use super::Finding;
use crate::compare::general::KNOWN_AFTER_APPLY;
use crate::judge::reasons::FOLLOWS;
use crate::judge::{Assessment, Verdict};
use crate::model::Kind;
use sha2::{Digest, Sha256};
use std::fmt::{Display, Write};

pub fn of_verdict(finding: &Finding, assessment: &Assessment, verdict: &Verdict) -> String {
    if verdict.follows.is_some() {
        return of(finding, Kind::Unknown, &[KNOWN_AFTER_APPLY.id]);
    }
    let own = verdict
        .rules
        .iter()
        .filter(|rule| rule.kind == verdict.kind);
    let spelt = finding.differences.iter().filter(|shown| {
        verdict.kind == Kind::Spurious && shown.kind == Kind::Spurious && shown.is_cause
    });
    let mut more: Vec<&str> = own.map(|rule| rule.id).collect();
    more.extend(spelt.map(|shown| shown.path.as_str()));
    if let Some(twin) = &verdict.twin {
        more = vec![twin.address];
    }
    if verdict.kind == Kind::Unjudged {
        more = vec![assessment.change.action_reason.unwrap_or_default()];
    }
    of(finding, finding.kind, &more)
}

/// A follower's change is its leader's too.
pub fn of_follower(own: &str, leader: &str) -> String {
    Fingerprint::default().add(own).add(leader).finish()
}

pub fn of_flags(finding: &Finding) -> String {
    of(
        finding,
        finding.kind,
        &finding.rules.iter().map(|rule| rule.id).collect::<Vec<_>>(),
    )
}

/// Waivers keep fingerprints, so this takes in no wording, no location and nothing that is hidden.
fn of(finding: &Finding, kind: Kind, more: &[&str]) -> String {
    let mut hash = Fingerprint::default();
    hash.add(&finding.address)
        .add(finding.deposed.as_deref().unwrap_or_default())
        .add(kind.name())
        .add(format_args!("{:?}", finding.action));
    more.iter().fold(&mut hash, Fingerprint::add);
    let mut differences: Vec<_> = finding.differences.iter().collect();
    differences.retain(|shown| {
        shown.kind != Kind::Spurious
            || shown.rule == Some(&FOLLOWS)
            || finding.kind == Kind::Perpetual
    });
    // The order in which they are shown can depend on the source.
    differences.sort_by_key(|difference| &difference.path);
    for difference in differences {
        hash.add(&difference.path)
            .add(&difference.before)
            .add(&difference.after)
            .add(difference.after.is_absent());
    }
    hash.finish()
}

/// A short hash of some parts.
#[derive(Default)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn add(&mut self, part: impl Display) -> &mut Self {
        let _ = write!(self.0, "{part}\0");
        self
    }

    pub fn finish(&self) -> String {
        let digest = Sha256::digest(&self.0);
        format!(
            "{:016x}",
            digest
                .iter()
                .take(8)
                .fold(0, |number, byte| number << 8 | u64::from(*byte))
        )
    }
}
