//! Follows references through variables and module outputs, to the resources that feed a value.

use super::configuration::{Configuration, MOST_REFERENCES, references};
use crate::model::address::{Address, Part, in_modules, parts};
use crate::model::value::{ABSENT, Value};
use foldhash::HashSet;

#[derive(Default)]
pub struct Trail {
    pub targets: Vec<Target>,
    /// The modules in which a reference, such as a local, could not be followed.
    pub dead_ends: Vec<Target>,
    /// Somebody's own value is among the inputs: a module argument or a root variable.
    pub meets_input: bool,
}

/// A resource or a module, and as much of its instance keys as the reference gives.
#[derive(PartialEq)]
pub struct Target {
    pub in_configuration: String,
    pub prefix: String,
}

impl Target {
    pub fn type_name(&self) -> &str {
        self.in_configuration.rsplit('.').nth(1).unwrap_or_default()
    }

    pub fn is_data_source(&self) -> bool {
        self.in_configuration.rsplit('.').nth(2) == Some("data")
            && self.in_configuration.split('.').count() % 2 == 1
    }

    pub fn covers(&self, address: &str) -> bool {
        address.starts_with(&self.prefix)
    }
}

/// A module instance. A call whose key is not known has `None`.
type Scope<'a> = Vec<(&'a str, Option<&'a str>)>;

fn names<'a>(scope: &Scope<'a>) -> Vec<&'a str> {
    scope.iter().map(|call| call.0).collect()
}

fn target(scope: &Scope, resource: &str, key: &str) -> Target {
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

pub fn trace<'a>(configuration: &'a Configuration, address: &Address<'a>, path: &[&str]) -> Trail {
    let mut trail = Trail::default();
    let Some(block) = configuration.block(address) else {
        return trail;
    };
    let Some((attribute, path)) = path.split_first() else {
        return trail;
    };
    let expression = block.expressions.member(attribute);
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
    let mut pending: Vec<_> = expressions_at(&expression, path)
        .into_iter()
        .map(start)
        .collect();
    let mut seen = HashSet::default();
    while let Some(next) = pending.pop() {
        let listed = references(next.expression);
        for (at, reference) in listed.iter().enumerate() {
            // Terraform lists each prefix of a reference after it.
            let repeats = at > 0
                && listed[at - 1]
                    .strip_prefix(reference)
                    .is_some_and(|rest| rest.starts_with(['.', '[']));
            if seen.len().max(listed.len()) >= MOST_REFERENCES {
                trail.dead_ends.push(target(&next.scope, "", ""));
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
            None => trail.meets_input = true,
        },
        ("module", [child, output @ ..]) => {
            // A reference to an output with no key before it means that the call has none.
            let key = (!child.key.is_empty() || !output.is_empty()).then_some(child.key);
            let mut inner: Scope = scope.iter().copied().chain([(child.name, key)]).collect();
            let Some(call) = call_of(&inner) else {
                return trail.dead_ends.push(target(scope, "", ""));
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
        ("data", [kind, name, ..]) => trail.targets.push(target(
            scope,
            &format!("data.{}.{}", kind.name, name.name),
            name.key,
        )),
        (kind, [name, ..]) if !matches!(kind, "local" | "self" | "ephemeral") => trail
            .targets
            .push(target(scope, &format!("{kind}.{}", name.name), name.key)),
        _ => trail.dead_ends.push(target(scope, "", "")),
    }
}
