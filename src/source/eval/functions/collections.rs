//! Functions on lists and maps. Members keep their origins.

use super::{Function, Reads, exactly, only};
use crate::source::written::{
    Data, Entry, ListKind, ObjectKind, Outcome, Stop, Type, UNSUPPORTED, Why, Written,
};
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "alltrue" => (Reads::Members, |it| any_is(false, only(it)?)),
        "anytrue" => (Reads::Members, |it| any_is(true, only(it)?)),
        "chunklist" => (Reads::Parts, chunklist),
        "coalesce" => (Reads::Types, coalesce),
        "coalescelist" => (Reads::Little, coalescelist),
        "compact" => (Reads::All, compact),
        "concat" => (Reads::Members, concat),
        "contains" => (Reads::Members, contains),
        "element" => (Reads::Little, element),
        "flatten" => (Reads::Parts, flatten),
        "index" => (Reads::All, index),
        "keys" => (Reads::Members, keys),
        "length" => (Reads::Little, length),
        "lookup" => (Reads::Little, lookup),
        "merge" => (Reads::Members, merge),
        "one" => (Reads::Little, one),
        "reverse" => (Reads::Members, reverse),
        "slice" => (Reads::Members, slice),
        "sort" => (Reads::All, sort),
        "values" => (Reads::Members, values),
        "zipmap" => (Reads::Members, zipmap),
        _ => return None,
    })
}

/// The kind of a list that is made of this one's members.
fn kind_like(list: &Written) -> Outcome<ListKind> {
    Ok(match &list.as_list()?.kind {
        ListKind::Set(of) => ListKind::List(of.clone()),
        ListKind::Untold => ListKind::List(Type::Any),
        kind => kind.clone(),
    })
}

pub fn as_list_of(value: &Written, of: Type) -> Outcome {
    value.as_list()?;
    value.convert(&Type::List(of.into()))
}

/// `decisive` if any member is. A null counts as false.
fn any_is(decisive: bool, list: &Written) -> Outcome {
    let list = as_list_of(list, Type::Bool)?;
    let is_decisive = |it: &Written| !it.is_unknown() && it.boolean().unwrap_or(false) == decisive;
    let is_decided = list.as_list()?.members.iter().any(is_decisive);
    if !is_decided {
        list.wholly_known()?;
    }
    Ok(Written {
        secret: list.holds_secret(),
        ..(is_decided == decisive).into()
    })
}

fn chunklist(arguments: &[Written]) -> Outcome {
    let [list, size] = exactly(arguments)?;
    let list = as_list_of(list, Type::Any)?;
    let size = Some(size.natural()?).filter(|size| *size > 0);
    let items = list.items()?;
    let chunks = items.chunks(size.unwrap_or(usize::MAX));
    let chunks = chunks.map(|chunk| Written::list(chunk.to_vec(), kind_like(&list)?));
    Written::list(chunks.try_collect()?, ListKind::List(list.type_of()))
}

fn coalesce(arguments: &[Written]) -> Outcome {
    let is_given = |it: &&Written| !it.is_null() && it.as_str() != Some("");
    let first = arguments.iter().find(is_given).ok_or(Stop::Fails)?;
    if first.is_unknown() {
        return Err(first.unusable());
    }
    let types = arguments.iter().map(Written::type_of).collect_vec();
    // Beside a bare `null`, Terraform leaves a collection's type as it is.
    if first.member_count() > 0 && types.contains(&Type::Any) {
        return Ok(first.clone());
    }
    match Type::unify(&types.iter().collect_vec()).ok_or(Stop::Fails)? {
        unified if unified != first.type_of() && unified.is_moderate() => first.convert(&unified),
        _ => Ok(first.clone()),
    }
}

fn is_bare_null(value: &Written) -> bool {
    matches!(value.data, Data::Null(Type::Any))
}

fn coalescelist(arguments: &[Written]) -> Outcome {
    (!arguments.iter().any(is_bare_null)).ok_or(Stop::Fails)?;
    for list in arguments.iter().filter(|it| !it.is_null()) {
        if !list.as_list()?.members.is_empty() {
            return Ok(list.clone());
        }
    }
    Err(Stop::Fails)
}

fn compact(arguments: &[Written]) -> Outcome {
    let mut items = as_list_of(only(arguments)?, Type::String)?.items()?;
    items.retain(|item| item.as_str().is_some_and(|text| !text.is_empty()));
    Written::strings(items)
}

fn concat(arguments: &[Written]) -> Outcome {
    let kinds: Vec<_> = arguments
        .iter()
        .map(|it| it.as_list().map(|it| &it.kind))
        .try_collect()?;
    let is_allowed = !kinds.is_empty() && !kinds.iter().any(|it| matches!(it, ListKind::Set(_)));
    is_allowed.ok_or(Stop::Fails)?;
    let items: Vec<_> = arguments
        .iter()
        .map(Written::items)
        .flatten_ok()
        .try_collect()?;
    let types = kinds.iter().map(|kind| match kind {
        ListKind::List(of) => Some(of),
        _ => None,
    });
    match types
        .collect::<Option<Vec<_>>>()
        .and_then(|it| Type::unify(&it))
    {
        Some(of) => as_list_of(&Written::tuple(items)?, of),
        None => Written::tuple(items),
    }
}

fn contains(arguments: &[Written]) -> Outcome {
    let [list, wanted] = exactly(arguments)?;
    // Terraform's versions differ on this.
    (!wanted.is_null()).ok_or(UNSUPPORTED)?;
    let mut found = Ok(false);
    for item in &list.as_list()?.members {
        match item.equals(wanted) {
            Ok(false) => {}
            other => found = other,
        }
        if matches!(found, Ok(true)) {
            break;
        }
    }
    Ok(Written {
        secret: list.holds_secret() || wanted.holds_secret(),
        ..found?.into()
    })
}

fn element(arguments: &[Written]) -> Outcome {
    let [list, index] = exactly(arguments)?;
    let count = list.as_list()?.members.len() as i64;
    list.item(
        index
            .integer()?
            .checked_rem_euclid(count)
            .ok_or(Stop::Fails)? as usize,
    )
}

fn flatten(arguments: &[Written]) -> Outcome {
    fn add(list: &Written, flat: &mut Vec<Written>) -> Outcome<()> {
        for item in list.items()? {
            match &item.data {
                Data::List(_) => add(&item, flat)?,
                // It may be a list, of any length.
                Data::Unknown(_) if item.partial_text().is_none() => return Err(item.unusable()),
                _ => flat.push(item),
            }
        }
        Ok(())
    }
    let mut flat = Vec::new();
    add(only(arguments)?, &mut flat)?;
    Written::tuple(flat)
}

fn index(arguments: &[Written]) -> Outcome {
    let [list, wanted] = exactly(arguments)?;
    for at in 0.. {
        if list.item(at)?.equals(wanted)? {
            return Ok(at.into());
        }
    }
    Err(Stop::Fails)
}

fn keys(arguments: &[Written]) -> Outcome {
    let object = only(arguments)?.as_object()?;
    let keys = object.members.iter().map(Entry::key_as_value).collect();
    match object.kind {
        ObjectKind::Map(_) => Written::strings(keys),
        ObjectKind::Object => Written::tuple(keys),
    }
}

fn values(arguments: &[Written]) -> Outcome {
    let object = only(arguments)?.as_object()?;
    let value = |entry: &Entry| entry.value.clone().with_member(entry.key.member.clone());
    let values = object.members.iter().map(value).collect();
    match &object.kind {
        ObjectKind::Map(of) => Written::list(values, ListKind::List(of.clone())),
        ObjectKind::Object => Written::tuple(values),
    }
}

fn length(arguments: &[Written]) -> Outcome {
    let value = only(arguments)?;
    match &value.data {
        Data::Text(text) => Ok(text.as_str().graphemes(true).count().into()),
        // Unknown members of a set may turn out to be the same.
        Data::List(list) if matches!(list.kind, ListKind::Set(_)) && list.members.len() > 1 => {
            Ok(value.wholly_known()?.member_count().into())
        }
        Data::List(_) | Data::Object(_) => Ok(value.member_count().into()),
        _ => Err(value.unusable()),
    }
}

fn lookup(arguments: &[Written]) -> Outcome {
    let ([map, key] | [map, key, _]) = arguments else {
        return Err(Stop::Fails);
    };
    let default = match (&map.as_object()?.kind, arguments.get(2)) {
        (ObjectKind::Map(of), Some(default)) => Some(default.convert(of)?),
        (_, default) => default.cloned(),
    };
    map.get(&key.string()?)
        .or_else(|_| default.ok_or(Stop::Fails))
}

fn merge(arguments: &[Written]) -> Outcome {
    let unknowns = arguments.iter().filter(|it| it.is_unknown());
    if let Some(why) = Why::among(unknowns.filter_map(Written::why)) {
        return Err(Stop::Unknown(why));
    }
    let given = arguments.iter().filter(|it| !it.is_null());
    let entries: Vec<_> = given.map(Written::entries).flatten_ok().try_collect()?;
    match arguments.iter().map(Written::type_of).all_equal_value() {
        Ok(Type::Map(of)) => Written::mapping(entries, ObjectKind::Map(Type::clone(&of))),
        // Terraform's versions differ on this.
        Ok(Type::Any) => Err(UNSUPPORTED),
        _ => Written::object(entries),
    }
}

fn one(arguments: &[Written]) -> Outcome {
    let list = only(arguments)?;
    match &list.as_list()?.members[..] {
        [] => Ok(Written::null()),
        [only] => Ok(only.clone()),
        _ => list.wholly_known().and(Err(Stop::Fails)),
    }
}

fn reverse(arguments: &[Written]) -> Outcome {
    let list = only(arguments)?;
    Written::list(list.items()?.into_iter().rev().collect(), kind_like(list)?)
}

fn slice(arguments: &[Written]) -> Outcome {
    let [list, start, end] = exactly(arguments)?;
    let range = start.natural()?..end.natural()?;
    (range.start <= range.end && range.end <= list.as_list()?.members.len()).ok_or(Stop::Fails)?;
    Written::list(
        range.map(|at| list.item(at)).try_collect()?,
        kind_like(list)?,
    )
}

fn sort(arguments: &[Written]) -> Outcome {
    let mut items = as_list_of(only(arguments)?, Type::String)?.items()?;
    (!items.iter().any(Written::is_null)).ok_or(Stop::Fails)?;
    items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    Written::strings(items)
}

fn zipmap(arguments: &[Written]) -> Outcome {
    let [keys, values] = exactly(arguments)?;
    (keys.as_list()?.members.len() == values.as_list()?.members.len()).ok_or(Stop::Fails)?;
    let pairs = keys.items()?.into_iter().zip(values.items()?);
    let entries = pairs.map(|(key, value)| Entry::keyed(&key, value));
    let kind = match kind_like(values)? {
        ListKind::List(of) => ObjectKind::Map(of),
        _ => ObjectKind::Object,
    };
    Ok(Written {
        secret: keys.holds_secret(),
        ..Written::mapping(entries.try_collect()?, kind)?
    })
}
