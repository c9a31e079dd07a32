//! A default that depends on other values is edited only where no variable can make those differ.

use super::Left;
use super::place::written_in_place;
use crate::compare::{Difference, Edit};
use crate::model::address::Address;
use crate::source::Source;
use crate::source::written::{Data, Form, Written};

fn of(difference: &Difference) -> &'static [&'static str] {
    match difference.edit {
        Edit::Rename(_) => &[],
        _ => crate::rules::premises(&difference.path),
    }
}

/// Checks those that are attributes of the resource.
pub fn in_resource(
    source: &Source,
    address: &Address,
    difference: &Difference,
) -> Result<(), Left> {
    let written = of(difference)
        .iter()
        .filter_map(|name| source.written(address, name));
    written
        .filter(|it| it.origin.span.is_some() || !it.is_null())
        .try_for_each(|it| fixed(&it))
}

/// Checks those that are beside the field in `object`. The field has to stay with them, and so be no variable either.
pub fn in_object(object: &Written, difference: &Difference) -> Result<(), Left> {
    let own = difference.path.steps.last().and_then(|step| step.name());
    let members = object.as_object().map_or_default(|it| &it.members[..]);
    let values = |name: &str| {
        let named = members
            .iter()
            .filter(|it| it.name.eq_ignore_ascii_case(name));
        named.map(|it| &it.value).collect::<Vec<_>>()
    };
    let premises: Vec<_> = of(difference)
        .iter()
        .flat_map(|name| values(name))
        .collect();
    if premises.is_empty() {
        return Ok(());
    }
    let around = object
        .origin
        .span
        .as_ref()
        .filter(|_| object.origin.form != Form::Computed);
    for value in premises.into_iter().chain(values(own.unwrap_or_default())) {
        fixed(value)?;
        let is_inside = around
            .zip(value.origin.span.as_ref())
            .is_some_and(|(around, it)| around.holds(it));
        is_inside
            .ok_or_else(|| Left::Depends(object.origin.span.as_ref().map(|it| it.location())))?;
    }
    Ok(())
}

/// Of an object it matters only that it is there.
fn fixed(value: &Written) -> Result<(), Left> {
    let (span, member) = (value.origin.span.as_ref(), value.origin.member.as_ref());
    let is_fixed = match value.data {
        Data::Object(_) => {
            value.origin.form == Form::Literal
                && span.zip(member).is_none_or(|(span, it)| span.holds(it))
        }
        _ => matches!(written_in_place(value), Ok(_) | Err(Left::Comment)),
    };
    is_fixed.ok_or_else(|| Left::Depends(member.or(span).map(|it| it.location())))
}
