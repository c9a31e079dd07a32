//! The smallest edit that ends some differences: a short diff where that can be exact, else only sentences.

use super::{Fix, Subject};
use crate::compare::{Difference, Edit};
use crate::model::path::Step;
use crate::model::value::{Data, Value};
use crate::prose::{code, distinct, first_few};
use crate::secrets::{Secrets, object_key};
use foldhash::HashMap;

const MOST_EDITS: usize = 12;
pub(super) const LONGEST_LINE: usize = 800;

pub fn build(
    subject: &Subject,
    sentences: impl IntoIterator<Item = &'static str>,
    differences: &[&Difference],
) -> Fix {
    let text = distinct(sentences).join(" ");
    let text = subject
        .context
        .remote_module(&subject.address)
        .map_or(text.clone(), |module| {
            format!("In the call to {}: {text}", code(module))
        });
    // A part of an edit would mislead, so one secret makes the whole fix prose.
    Fix {
        code: diff(differences, subject.secrets).unwrap_or_default(),
        ..Fix::sentence(text)
    }
}

/// Offers `ignore_changes` to those who can write it.
pub fn last_resort(subject: &Subject, differences: &[&Difference]) -> Option<String> {
    let attributes = distinct(differences.iter().map(|difference| ignorable(difference)));
    if attributes.is_empty() || !subject.context.is_editable(&subject.address) {
        return None;
    }
    let place = if subject.address.modules.is_empty() {
        ""
    } else {
        " inside the module, if it is yours,"
    };
    let them = if attributes.len() == 1 { "it" } else { "them" };
    let ignore = code(format_args!("ignore_changes = [{}]", attributes.join(", ")));
    Some(format!(
        "{ignore}{place} hides this, and every later edit to {them}, until some other replacement applies them all."
    ))
}

/// The narrowest name that `ignore_changes` takes: through single blocks, and no further than a list, a map or a document.
fn ignorable(difference: &Difference) -> String {
    let fields = difference.path.steps[..difference.path.outer]
        .iter()
        .take_while(|step| matches!(step, Step::Field(_)));
    fields
        .filter_map(Step::name)
        .collect::<Vec<_>>()
        .join("[0].")
}

fn diff(differences: &[&Difference], secrets: Secrets) -> Option<Vec<String>> {
    let (mut edits, mut places) = (Vec::new(), HashMap::<Vec<String>, Vec<String>>::default());
    for difference in differences
        .iter()
        .filter(|difference| !matches!(difference.edit, Edit::Prose))
    {
        let steps = &difference.path.steps;
        if steps.iter().any(|step| secrets.hides(step)) {
            return None;
        }
        let lines = lines(difference, secrets)
            .filter(|lines| lines.iter().all(|line| line.len() <= LONGEST_LINE))?;
        let around = match (&difference.edit, steps.last()) {
            (Edit::Rename(_), _) if difference.rule.is_some() => &[],
            (Edit::Reorder, _) | (_, Some(Step::Member { .. } | Step::Index(_))) => &steps[..],
            _ if difference.is_item => &steps[..],
            _ => &steps[..steps.len().saturating_sub(1)],
        };
        // A path inside a document is clear enough without the attribute.
        let around = if around.len() > difference.path.outer {
            &around[difference.path.outer..]
        } else {
            around
        };
        let known = places.entry(lines).or_insert_with_key(|lines| {
            edits.push(lines.clone());
            Vec::new()
        });
        known.extend((!around.is_empty()).then(|| secrets.path(around)));
    }
    let mut code = Vec::new();
    for lines in edits.iter().take(MOST_EDITS) {
        code.extend(
            (!places[lines].is_empty())
                .then(|| format!("# in {}", first_few(distinct(&places[lines]), 4))),
        );
        code.extend(lines.iter().cloned());
    }
    code.extend(
        (edits.len() > MOST_EDITS)
            .then(|| format!("# and {} more like these", edits.len() - MOST_EDITS)),
    );
    Some(code)
}

fn lines(difference: &Difference, secrets: Secrets) -> Option<Vec<String>> {
    let hcl = |value: &Value| {
        Some(secrets.redact(value))
            .filter(|shown| shown.is_whole && !matches!(value.data, Data::Phrase(_)))
            .map(|shown| shown.hcl())
    };
    let last = difference
        .path
        .steps
        .last()
        .and_then(Step::name)
        .filter(|_| !difference.is_item);
    let name = difference
        .spelling
        .as_deref()
        .or(last)
        .map(|name| object_key(name).replace("${", "$${").replace("%{", "%%{"));
    let is_in_document = difference.path.steps.len() > difference.path.outer;
    let line = |sign: char, value: &Value| {
        let is_unwritten = if is_in_document {
            value.is_absent()
        } else {
            value.is_zero()
        };
        let assigned = name
            .as_ref()
            .map(|name| format!("{name} = "))
            .unwrap_or_default();
        if is_unwritten {
            Some(None)
        } else {
            hcl(value).map(|value| Some(format!("{sign} {assigned}{value}")))
        }
    };
    let swap = |wanted: &Value| {
        Some(
            [line('-', &difference.after)?, line('+', wanted)?]
                .into_iter()
                .flatten()
                .collect(),
        )
    };
    match &difference.edit {
        Edit::Prose => None,
        Edit::Restore => swap(&difference.before),
        Edit::Write(wanted) => swap(wanted),
        Edit::Reorder => Some(vec![
            format!("- {}", hcl(&difference.after)?),
            format!("+ {}", hcl(&difference.before)?),
        ]),
        Edit::Rename(wanted) => Some(vec![format!("- {} = …", name?), format!("+ {wanted} = …")]),
        Edit::ReadInto(attribute) => Some(vec![
            line('-', &difference.after)??,
            format!("+ {attribute} = file({})", hcl(&difference.after)?),
        ]),
        Edit::Blocks(_) if difference.after.secret => None,
        Edit::Blocks(blocks) => {
            let name = name?;
            let mut lines = vec![format!("- {name} {{ … }}")];
            for block in blocks {
                lines.push(format!("+ {name} {{"));
                for (key, value) in block.entries().iter().filter(|entry| !entry.1.is_zero()) {
                    lines.push(format!("+   {key} = {}", hcl(value)?));
                }
                lines.push("+ }".to_owned());
            }
            Some(lines)
        }
    }
}
