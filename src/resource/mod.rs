//! One resource as rules see it: its values, and what the rest of the plan and the source say about it.

mod kept;
mod neighbourhood;
mod written;

pub use kept::Lookup;
pub use written::Unchecked;

use crate::model::Action;
use crate::model::address::Address;
use crate::model::value::{ABSENT, Data, Str, Value, side_by_side};
use crate::model::version::Versions;
use crate::plan::Raw;
use crate::plan::configuration::{Block, Configuration};
use crate::plan::{Copied, Drift, Plan, ResourceChange};
use crate::secrets::{Known, Names, Secrets};
use crate::source::{Declared, Source};
use foldhash::HashMap;
use memchr::memmem::Finder;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::LazyLock;

/// What sanitisers built on terraform-json put in place of a secret, on both sides.
const SANITISED: &str = "REDACTED_SENSITIVE";

/// No more objects with one name are looked at, which keeps each resource's cost flat.
const MOST_NAMESAKES: usize = 32;

/// What all the resources of one plan share.
pub struct Context<'a> {
    pub plan: &'a Plan<'a>,
    pub source: Source<'a>,
    names: &'a Names,
    pub variables: Value,
    sensitive_variables: Known,
    versions: Versions,
    neighbourhood: neighbourhood::Neighbourhood,
    kept: kept::Kept,
    drift: HashMap<&'a str, &'a Drift>,
}

impl<'a> Context<'a> {
    pub fn new(plan: &'a Plan<'a>, source: Source<'a>, names: &'a Names) -> Self {
        let variables = plan.variables();
        Self {
            sensitive_variables: Known::of([&variables]),
            versions: plan
                .configuration
                .as_ref()
                .map_or(Versions::ANY, Configuration::aws_versions),
            drift: plan
                .drift()
                .iter()
                .filter(|drift| drift.deposed.is_none())
                .map(|drift| (&*drift.address, drift))
                .collect(),
            neighbourhood: Default::default(),
            kept: Default::default(),
            plan,
            source,
            names,
            variables,
        }
    }

    /// The values of the object with this ARN, if the plan holds it and leaves it as it is.
    pub fn settled(&self, arn: &str) -> Option<&Value> {
        self.neighbourhood.settled(self, arn)
    }

    /// The outermost module call around a resource whose source is not local.
    pub fn remote_module<'b>(&self, address: &Address<'b>) -> Option<&'b str> {
        let calls = self
            .plan
            .configuration
            .as_ref()?
            .calls(&address.module_names());
        Some(address.module_at(calls.iter().position(|call| !call.is_local())? + 1))
    }

    /// Whether the user can edit a resource's block.
    pub fn is_editable(&self, address: &Address) -> bool {
        self.remote_module(address).is_none() && !self.source.is_fetched_by_unit(address)
    }

    /// What to hide in the findings of a resource whose own secrets are these.
    pub fn secrets<'b>(&'b self, own: &'b Known) -> Secrets<'b> {
        Secrets {
            names: self.names,
            known: [&self.sensitive_variables, own],
        }
    }
}

/// One side of a change, before its secrets are marked.
fn read(raw: Option<Raw>, unknown: &Value) -> serde_json::Result<Value> {
    let mut value = Value::parse(raw)?;
    value.apply_unknown(unknown);
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(SANITISED));
    if raw.is_some_and(|raw| FINDER.find(raw.get().as_bytes()).is_some()) {
        forget_sanitised(&mut value);
    }
    value.open_documents()?;
    Ok(value)
}

fn forget_sanitised(value: &mut Value) {
    if value.as_str() == Some(SANITISED) {
        value.data = Data::Unknown;
    }
    value.for_each_child(forget_sanitised);
}

/// One planned change, with its values parsed and marked.
pub struct Resource<'a> {
    pub context: &'a Context<'a>,
    pub change: &'a ResourceChange<'a>,
    pub address: Address<'a>,
    pub action: Action,
    /// Shared with `after` in a no-op.
    pub before: Rc<Value>,
    pub after: Rc<Value>,
    pub forcing: Vec<Vec<Str>>,
    /// That of the old object, which for a twin has another address.
    drift: Option<&'a Drift>,
    declared: OnceCell<Option<Declared>>,
    unchecked: Cell<Option<Unchecked>>,
}

impl<'a> Resource<'a> {
    pub fn new(
        context: &'a Context<'a>,
        change: &'a ResourceChange<'a>,
        action: Action,
    ) -> serde_json::Result<Self> {
        let resource = Self::read(context, change, change, action)?;
        Ok(Self {
            forcing: change.forcing_paths(),
            ..resource
        })
    }

    /// The old object of one change as it would be replaced by the new object of another.
    pub fn between(
        context: &'a Context<'a>,
        old: &ResourceChange,
        new: &'a ResourceChange<'a>,
    ) -> serde_json::Result<Self> {
        Self::read(context, old, new, Action::Replace)
    }

    fn read(
        context: &'a Context<'a>,
        old: &ResourceChange,
        change: &'a ResourceChange<'a>,
        action: Action,
    ) -> serde_json::Result<Self> {
        let (old_mask, new_mask) = (old.change.before_sensitive, change.change.after_sensitive);
        // Each mask marks both sides, so one of two that are alike will do.
        let masks = [
            Value::parse_mask(old_mask)?,
            Value::parse_mask(new_mask.filter(|_| new_mask != old_mask))?,
        ];
        let unknown = Value::parse_mask(change.change.after_unknown)?;
        let mut after = read(change.change.after, &unknown)?;
        let mut before = match action {
            Action::NoOp => ABSENT.clone(),
            _ => read(old.change.before, &ABSENT)?,
        };
        context
            .secrets(&Known::default())
            .mark(&mut before, &mut after, &masks);
        let after = Rc::new(after);
        Ok(Self {
            before: match action {
                Action::NoOp => after.clone(),
                _ => Rc::new(before),
            },
            address: Address::parse(&change.address),
            forcing: Vec::new(),
            drift: context.drift.get(&*old.address).copied(),
            declared: OnceCell::new(),
            unchecked: Cell::new(None),
            context,
            change,
            action,
            after,
        })
    }

    /// An attribute as it was before this plan's refresh, where `resource_drift` has the resource.
    pub fn last_applied(&self, attribute: &str) -> Option<Value> {
        let drift = &self.drift?.change;
        let mut value = Value::parse_member(drift.before.as_ref().map(Copied::raw), attribute)
            .ok()
            .filter(|value| !value.is_absent())?;
        let mask = drift
            .before_sensitive
            .as_ref()
            .map(Copied::raw)
            .filter(|mask| mask.may_mark());
        value.apply_sensitive(&Value::parse_member(mask, attribute).ok()?);
        Some(self.marked_like(attribute, value))
    }

    /// The objects with this value that the plan keeps, and that the same provider configuration manages in the same region.
    pub fn kept(&self, by: Lookup, value: &str) -> impl Iterator<Item = Resource<'a>> {
        let context = self.context;
        let provider =
            move |address: &Address| context.plan.configuration.as_ref()?.provider_key(address);
        let changes = context.kept.find(context.plan, by, value).iter();
        changes
            .take(MOST_NAMESAKES)
            .filter_map(move |at| context.plan.change(*at))
            .filter_map(move |change| Self::new(context, change, change.action()?).ok())
            .filter(move |other| {
                let providers = provider(&self.address).zip(provider(&other.address));
                other.before.get("region") == self.before.get("region")
                    && providers.is_none_or(|(own, others)| own == others)
            })
    }

    pub fn only_changes(&self, attributes: &[&str]) -> bool {
        side_by_side(&self.before, &self.after).all(|(name, old, new)| {
            old == new || (old.is_zero() && new.is_zero()) || attributes.contains(&name)
        })
    }

    pub fn versions(&self) -> Versions {
        let mut versions = self.context.versions;
        if !self.after.get("region").is_absent() {
            versions = versions.constrained(">= 6.0"); // the version that gave every resource this argument
        }
        self.context
            .source
            .locked_version(&self.address)
            .map_or(versions, |version| versions.locked(version))
    }

    /// Its block in the plan's `configuration`.
    pub fn configured_block(&self) -> Option<&'a Block<'a>> {
        self.context
            .plan
            .configuration
            .as_ref()?
            .block(&self.address)
    }

    pub fn declared(&self) -> Option<&Declared> {
        self.declared
            .get_or_init(|| self.context.source.declared(&self.address))
            .as_ref()
    }

    /// Whether the source shows `ignore_changes` on the attribute, or on a part of it.
    pub fn ignores(&self, attribute: &str) -> bool {
        self.declared()
            .is_some_and(|declared| declared.ignores(attribute))
    }
}
