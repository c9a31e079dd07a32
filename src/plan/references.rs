//! Follows references through variables and module outputs, to the resources that feed a value.

use super::configuration::{Block, Configuration, MOST_REFERENCES, references};
use crate::model::address::{Address, Part, in_modules, parts};
use crate::model::value::{ABSENT, Value};
use foldhash::HashSet;

/// Where the references in an expression lead.
#[derive(Default)]
pub struct Trail {
    pub targets: Vec<Target>,
    /// The configuration has an expression for the value.
    pub is_written: bool,
    /// It has at least the block around the value, so that block is not `dynamic`.
    pub is_in_static_block: bool,
    /// A reference, such as one to a local, could not be followed.
    pub has_dead_end: bool,
    /// Somebody's own value is among the inputs: a module argument or a root variable.
    pub meets_input: bool,
    /// One of the inputs is, or may be, null.
    pub meets_null: bool,
    /// One of the inputs is neither a constant nor a reference, so it calls a function.
    pub meets_bare_call: bool,
}

/// A resource, and as much of its instance keys as the reference gives.
pub struct Target {
    pub in_configuration: String,
    pub prefix: String,
    pub attribute: Option<String>,
}

impl Target {
    pub fn is_data_source(&self) -> bool {
        self.in_configuration.rsplit('.').nth(2) == Some("data")
            && self.in_configuration.split('.').count() % 2 == 1
    }
}

/// A module instance. A call whose key is not known has `None`.
type Scope<'a> = Vec<(&'a str, Option<&'a str>)>;

fn names<'a>(scope: &Scope<'a>) -> Vec<&'a str> {
    scope.iter().map(|call| call.0).collect()
}

fn target(scope: &Scope, resource: &str, key: &str, rest: &[Part]) -> Target {
    let mut prefix = String::new();
    let whole = scope.iter().all(|(name, key)| {
        prefix.extend([
            "module.",
            name,
            key.unwrap_or("["),
            if key.is_some() { "." } else { "" },
        ]);
        key.is_some()
    });
    if whole {
        prefix.extend([resource, key]);
    }
    Target {
        in_configuration: in_modules(&names(scope), resource),
        prefix,
        attribute: rest.first().map(|part| part.name.to_owned()),
    }
}

/// The expression for a path of attribute names, or the nearest one above it.
fn expressions_at<'a>(expression: &'a Value, path: &[&str]) -> Vec<&'a Value> {
    match path.split_first() {
        Some(_) if expression.is_list() => expression
            .items()
            .iter()
            .flat_map(|block| expressions_at(block, path))
            .collect(),
        Some((name, rest)) if expression.get("references").is_absent() => {
            expressions_at(expression.get(name), rest)
        }
        _ => vec![expression],
    }
}

struct Pending<'a> {
    scope: Scope<'a>,
    expression: &'a Value,
    /// What `each.value` stands for in the expression.
    for_each: &'a Value,
}

/// `expression` is that of one of the block's attributes, and `path` leads into it.
pub fn trace(
    configuration: &Configuration,
    block: &Block,
    address: &Address,
    expression: &Value,
    path: &[&str],
) -> Trail {
    let mut trail = Trail::default();
    if expression.is_absent() {
        return trail;
    }
    let scope: Scope = address
        .modules
        .iter()
        .map(|module| (module.name, Some(module.key)))
        .collect();
    let start = |expression| Pending {
        scope: scope.clone(),
        expression,
        for_each: block.for_each_expression.get(),
    };
    let mut pending: Vec<_> = expressions_at(expression, path)
        .into_iter()
        .map(start)
        .collect();
    trail.is_in_static_block = true;
    trail.is_written = pending.iter().any(|start| !start.expression.is_absent());
    let mut seen = HashSet::default();
    while let Some(next) = pending.pop() {
        let listed = references(next.expression);
        let constant = next.expression.get("constant_value");
        trail.meets_bare_call |= next.expression.is_object() && next.expression.is_empty();
        trail.meets_null |=
            next.expression.is_absent() || (!constant.is_absent() && constant.scalar().is_none());
        for (at, reference) in listed.iter().enumerate() {
            // Terraform lists each prefix of a reference after it.
            let repeats = at > 0
                && listed[at - 1]
                    .strip_prefix(reference)
                    .is_some_and(|rest| rest.starts_with(['.', '[']));
            if seen.len().max(listed.len()) >= MOST_REFERENCES {
                trail.has_dead_end = true;
                return trail;
            }
            if !repeats
                && seen.insert((
                    next.scope.clone(),
                    *reference,
                    std::ptr::from_ref(next.for_each),
                ))
            {
                follow(
                    configuration,
                    &next,
                    &parts(reference),
                    &mut trail,
                    &mut pending,
                );
            }
        }
    }
    trail.targets.shrink_to_fit();
    trail
}

fn follow<'a>(
    configuration: &'a Configuration,
    from: &Pending<'a>,
    reference: &[Part<'a>],
    trail: &mut Trail,
    pending: &mut Vec<Pending<'a>>,
) {
    let scope = &from.scope;
    let call_of = |scope: &Scope| {
        configuration
            .calls(&names(scope))
            .get(scope.len().wrapping_sub(1))
            .copied()
    };
    match (reference[0].name, &reference[1..]) {
        ("count" | "path" | "terraform", _) => {}
        ("each", [what, ..]) if what.name == "key" => {}
        ("each", _) => pending.push(Pending {
            scope: scope.clone(),
            expression: from.for_each,
            for_each: &ABSENT,
        }),
        ("var", [variable, ..]) => match call_of(scope) {
            Some(call) => {
                let expression = call.expressions.get().get(variable.name);
                trail.meets_input |= !expression.is_absent() && references(expression).is_empty();
                pending.push(Pending {
                    scope: scope[..scope.len() - 1].to_vec(),
                    expression,
                    for_each: call.for_each_expression.get(),
                });
            }
            None => {
                trail.meets_input = true;
                trail.meets_null |= configuration
                    .root_module
                    .variables
                    .get()
                    .get(variable.name)
                    .get("default")
                    .scalar()
                    .is_none();
            }
        },
        ("module", [child, output @ ..]) => {
            // A reference to an output with no key before it means that the call has none.
            let key = (!child.key.is_empty() || !output.is_empty()).then_some(child.key);
            let mut inner: Scope = scope.iter().copied().chain([(child.name, key)]).collect();
            let Some(call) = call_of(&inner) else {
                trail.has_dead_end = true;
                return;
            };
            if key.is_none()
                && call.for_each_expression.get().is_unset()
                && call.count_expression.get().is_unset()
            {
                inner[scope.len()].1 = Some("");
            }
            let outputs = call.module.outputs.get();
            let outputs: Vec<_> = output.first().map_or_else(
                || outputs.children().collect(),
                |output| vec![outputs.get(output.name)],
            );
            pending.extend(outputs.into_iter().map(|output| Pending {
                scope: inner.clone(),
                expression: output.get("expression"),
                for_each: &ABSENT,
            }));
        }
        ("data", [kind, name, rest @ ..]) => trail.targets.push(target(
            scope,
            &format!("data.{}.{}", kind.name, name.name),
            name.key,
            rest,
        )),
        (kind, [name, rest @ ..]) if !matches!(kind, "local" | "self" | "ephemeral") => {
            trail.targets.push(target(
                scope,
                &format!("{kind}.{}", name.name),
                name.key,
                rest,
            ))
        }
        _ => trail.has_dead_end = true,
    }
}
