//! Writes a `moved` block, after the block that declares the new address.

use super::edit::Edit;
use super::remedy::Basis;
use super::{Left, place, spell};
use crate::judge::Move;
use crate::model::address::{Address, Part, parts};
use crate::source::Source;
use foldhash::HashSet;

/// The addresses that the configuration's own `moved` blocks have, from the root module.
#[derive(Default)]
pub struct Existing {
    from: HashSet<String>,
    to: HashSet<String>,
}

impl Existing {
    /// Those in the modules on the way to these resources.
    pub fn around<'a>(source: &Source, resources: impl Iterator<Item = &'a str>) -> Self {
        let (from, to) = source
            .moves(resources.map(Address::parse))
            .into_iter()
            .unzip();
        Self { from, to }
    }
}

/// `resource` is the new address of one of the objects that the block moves.
pub fn edit(
    source: &Source,
    moved: Move,
    resource: &Address,
    existing: &Existing,
) -> Result<Edit, Left> {
    let Move { from, to, .. } = moved;
    [from, to]
        .into_iter()
        .flat_map(parts)
        .all(is_valid)
        .ok_or(Left::Layout)?;
    // Terraform refuses two blocks from one address or to one address, and a cycle.
    let is_taken =
        existing.from.contains(from) || existing.to.contains(to) || existing.from.contains(to);
    (!is_taken).ok_or(Left::AlreadyMoved)?;
    let is_whole = !from.contains('[') && !to.ends_with(']');
    (!(is_whole && source.declares(from))).ok_or(Left::Differs)?;
    let (file, after) = source.home_for_moves(resource).ok_or(Left::Differs)?;
    place::admit(source, &file, Basis::Applied)?;
    let at = file.line_end(after);
    let lines = [
        "",
        "",
        "moved {",
        &format!("  from = {from}"),
        &format!("  to   = {to}"),
        "}",
    ];
    Ok(Edit {
        moves: Some([from.into(), to.into()]),
        ..Edit::new(&file, at..at, lines.join(file.newline(at)))
    })
}

/// Whether a part of an address from a plan is read as that in a file, and as nothing more.
fn is_valid(part: Part) -> bool {
    let is_name = part
        .name
        .starts_with(|it: char| it.is_alphabetic() || it == '_')
        && part
            .name
            .chars()
            .all(|it| it.is_alphanumeric() || matches!(it, '_' | '-'));
    let is_key = |key: &str| {
        let name = serde_json::from_str::<String>(&key.replace("$${", "${").replace("%%{", "%{"));
        key.parse::<usize>().is_ok()
            || name.is_ok_and(|name| {
                spell::string(&name, crate::source::written::Language::Hcl) == key
            })
    };
    is_name && (part.key.is_empty() || part.key.strip_circumfix('[', ']').is_some_and(is_key))
}
