//! The `moved` blocks that keep a renamed or shifted object.

use super::{Detail, Fix, Subject};
use crate::judge::{Move, Rekeying, Shift, Verdict, reasons};
use crate::model::Kind;
use crate::prose::code;

/// For a shift, unless `--verbose` asks for all.
const MOST_BLOCKS: usize = 3;

fn block(from: &str, to: &str) -> [String; 4] {
    [
        "moved {".to_owned(),
        format!("  from = {from}"),
        format!("  to   = {to}"),
        "}".to_owned(),
    ]
}

pub fn moved(subject: &Subject, verdict: &Verdict, moved: Move) -> Fix {
    let Move { from, to, .. } = moved;
    if moved.shown_by != subject.id {
        return Fix::sentence(format!(
            "The `moved` block from {} to {} covers this too.",
            code(from),
            code(to)
        ));
    }
    let text = match verdict.kind {
        _ if moved.is_proven => reasons::RENAMED.fix,
        Kind::Real => {
            "If it is meant to be the same object, tell Terraform of the rename, in the root module. The next plan shows whether the change can be made in place."
        }
        _ => "If it is the same object, tell Terraform of the rename, in the root module.",
    };
    Fix {
        code: block(from, to).into(),
        language: "hcl",
        ..Fix::sentence(text.to_owned())
    }
}

pub fn rekey(subject: &Subject, shift: &Shift, detail: Detail) -> Fix {
    let Some(Rekeying { collection, kept }) = &shift.rekeying else {
        let first = code(subject.address_of(shift.shown_by));
        return Fix::sentence(format!("The fix for {first} covers this too."));
    };
    let shown = if detail == Detail::Verbose {
        kept.len()
    } else {
        kept.len().min(MOST_BLOCKS)
    };
    let mut lines = Vec::new();
    for (key, label) in &kept[..shown] {
        let label = subject
            .secrets
            .redact(&label.scalar().unwrap_or_default().into());
        let new_key = if label.is_whole {
            label.hcl()
        } else {
            "\"KEY\"".to_owned()
        };
        lines.extend(block(
            &format!("{collection}{key}"),
            &format!("{collection}[{new_key}]"),
        ));
    }
    if shown < kept.len() {
        lines.push(format!(
            "# and {} more like these, which --verbose shows",
            kept.len() - shown
        ));
    }
    let text = format!(
        "Give {} a `for_each` whose keys name the objects, change the references to it, and move each instance to its key. Terraform refuses a `moved` block from an index that is still declared.",
        code(collection)
    );
    Fix {
        code: lines,
        language: "hcl",
        ..Fix::sentence(text)
    }
}
