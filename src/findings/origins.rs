//! Says where a change comes from.

use super::Subject;
use crate::judge::{Deferral, Origin};
use crate::model::Action;
use crate::model::path::Path;
use crate::prose::{code, first_few};
use itertools::Itertools;

pub fn word(subject: &Subject, origin: &Origin) -> String {
    let place = |path: &Path| code(subject.secrets.path(&path.steps));
    match origin {
        Origin::Drift(paths) => format!(
            "Not your edit: {} changed outside Terraform, as `resource_drift` shows. Applying puts the configuration's value back.",
            first_few(paths.iter().map(place).unique(), 3)
        ),
        Origin::DataSource { path, source } => format!(
            "Probably not your edit: {} comes from {}, whose answer can change at any time. To stay as it is, pin the old value.",
            place(path),
            code(source)
        ),
        Origin::Deferred { path, deferral } => {
            format!("{} is unknown because {}.", place(path), deferred(deferral))
        }
        Origin::Pending { path, sources, .. } => {
            let with_action = |source: &&crate::plan::ResourceChange| {
                let action = match source.action() {
                    Some(Action::Create) => "created",
                    Some(Action::Replace) => "replaced",
                    Some(Action::Read) => "read at apply",
                    _ => "updated",
                };
                format!("{} (being {action})", code(&source.address))
            };
            let sources = first_few(sources.iter().map(with_action).unique(), 3);
            format!("{} depends on {sources}.", place(path))
        }
    }
}

/// A plan does not say what `replace_triggered_by` names, and the source does.
pub fn triggers(subject: &Subject) -> Option<String> {
    let triggers = subject
        .context
        .source
        .declared(&subject.address)?
        .replace_triggered_by();
    let named = first_few(triggers.iter().map(code), 3);
    (!triggers.is_empty()).then(|| format!("Its `replace_triggered_by` names {named}."))
}

fn deferred(deferral: &Deferral) -> String {
    let since = deferral.waiting.map_or_default(|waiting| {
        let awaited = first_few(waiting.depends_on.iter().map(code), 3);
        format!(
            ", since {} has `depends_on` on {awaited}",
            code(waiting.module)
        )
    });
    format!("{} is not read until apply{since}", code(deferral.read))
}
