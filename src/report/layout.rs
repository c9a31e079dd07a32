//! Tells one cause once: the arrangement that the formats for people share.

use super::lines::{self, Line};
use super::{Entry, Report};
use crate::findings::Finding;
use crate::parallel::ENOUGH_FOR_THREADS;
use foldhash::HashMap;
use foldhash::fast::FixedState;
use std::hash::{BuildHasher, Hash, Hasher};

/// Past this many, the rest of a list is only counted, unless `--verbose` asks for all.
const MOST_LISTED: usize = 10;

/// Findings that share one explanation, and those that are listed under them.
pub struct Section<'a> {
    pub members: Vec<&'a Entry>,
    /// Followers with something of their own to explain.
    pub followers: Vec<Section<'a>>,
    /// Followers that take one line each.
    pub brief: Vec<&'a Entry>,
}

impl<'a> Section<'a> {
    fn new() -> Self {
        Self {
            members: Vec::new(),
            followers: Vec::new(),
            brief: Vec::new(),
        }
    }

    /// The member whose explanation stands for all.
    pub fn first(&self) -> &'a Entry {
        self.members[0]
    }

    /// The members' differences. What is hidden is counted only for a single member, as it may vary.
    pub fn lines(&self, verbose: bool) -> Vec<Line> {
        let finding = &self.first().finding;
        let hidden = (self.members.len() == 1)
            .then(|| lines::hidden(finding))
            .flatten();
        lines::differences(finding, verbose)
            .into_iter()
            .chain(hidden)
            .collect()
    }
}

/// The entries that are shown, and how many more there are.
pub fn listed<'a, 'b>(entries: &'b [&'a Entry], verbose: bool) -> (&'b [&'a Entry], usize) {
    // A line that says "and 1 more" saves nothing.
    let is_whole = verbose || entries.len() <= MOST_LISTED + 1;
    let shown = if is_whole {
        entries
    } else {
        &entries[..MOST_LISTED]
    };
    (shown, entries.len() - shown.len())
}

/// Sections in the order of their worst entries. `report` is sorted, so a leader comes before its followers.
pub fn sections(report: &Report) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    let mut of_leader = HashMap::<_, usize>::default();
    #[expect(
        clippy::mutable_key_type,
        reason = "a plan's name is no part of the key"
    )]
    let mut by_explanation = HashMap::<(Option<usize>, Explanation), usize>::default();
    for explanation in crate::parallel::map(&report.entries, ENOUGH_FOR_THREADS, Explanation::of) {
        let entry = explanation.entry;
        let finding = &entry.finding;
        let follows = finding.follows.as_ref();
        let under = follows
            .and_then(|follows| of_leader.get(&(entry.plan.number, &follows.first)).copied());
        let siblings: &mut Vec<Section> = match under {
            Some(at) if follows.is_some_and(|follows| follows.brief.is_some()) => {
                sections[at].brief.push(entry);
                continue;
            }
            Some(at) => &mut sections[at].followers,
            None => &mut sections,
        };
        let at = *by_explanation
            .entry((under, explanation))
            .or_insert_with(|| {
                siblings.push(Section::new());
                siblings.len() - 1
            });
        siblings[at].members.push(entry);
        if under.is_none() && finding.kind.is_verdict() && finding.deposed.is_none() {
            of_leader.insert((entry.plan.number, &finding.address), at);
        }
    }
    for section in &mut sections {
        section
            .brief
            .sort_by_key(|entry| (!entry.fails(), entry.finding.stake.is_none()));
    }
    sections
}

/// All that is said of an entry, but for its address and its place.
struct Explanation<'a> {
    entry: &'a Entry,
    hash: u64,
}

impl<'a> Explanation<'a> {
    fn of(entry: &'a Entry) -> Self {
        let (finding, mut state) = (&entry.finding, FixedState::default().build_hasher());
        (
            finding.kind,
            &finding.message,
            &finding.notes,
            &finding.fix,
            entry.waiver(),
        )
            .hash(&mut state);
        for shown in &finding.differences {
            (&shown.path, &shown.before, &shown.after).hash(&mut state);
        }
        Self {
            entry,
            hash: state.finish(),
        }
    }
}

impl PartialEq for Explanation<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (a, b): (&Finding, &Finding) = (&self.entry.finding, &other.entry.finding);
        (a.kind, a.action, a.stake, &a.message) == (b.kind, b.action, b.stake, &b.message)
            && (&a.differences, &a.notes, &a.fix) == (&b.differences, &b.notes, &b.fix)
            && self.entry.status == other.entry.status
            && outlook(a) == outlook(b)
    }
}

impl Eq for Explanation<'_> {}

impl Hash for Explanation<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

fn outlook(finding: &Finding) -> Option<impl PartialEq> {
    let mend = finding.mend.as_ref()?;
    Some((mend.applicability, mend.ended_by, &mend.outlook))
}
