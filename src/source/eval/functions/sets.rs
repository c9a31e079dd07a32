//! Functions on sets, and those that convert or mark a value.

use super::collections::as_list_of;
use super::{Function, Reads, exactly, only};
use crate::limits::VALUE_WEIGHT;
use crate::source::written::{
    Entry, ListKind, OVER_BUDGET, ObjectKind, Outcome, Stop, Type, UNSUPPORTED, Written,
};
use foldhash::HashSet;
use itertools::Itertools;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "distinct" => (Reads::All, distinct),
        "matchkeys" => (Reads::All, matchkeys),
        "setintersection" => (Reads::All, |it| filtered(it, |count, sets| count == sets)),
        "setsubtract" => (Reads::All, |it| {
            filtered(exactly::<2>(it)?, |count, _| count == 0)
        }),
        "setunion" => (Reads::All, setunion),
        "setproduct" => (Reads::AllOrHoles, setproduct),
        "transpose" => (Reads::All, transpose),
        "tobool" => (Reads::Little, |it| only(it)?.convert(&Type::Bool)),
        "tonumber" => (Reads::Little, |it| only(it)?.convert(&Type::Number)),
        "tostring" => (Reads::Little, |it| only(it)?.convert(&Type::String)),
        "tolist" => (Reads::Parts, |it| {
            only(it)?.convert(&Type::List(Type::Any.into()))
        }),
        "toset" => (Reads::Parts, |it| {
            only(it)?.convert(&Type::Set(Type::Any.into()))
        }),
        "tomap" => (Reads::Parts, |it| {
            only(it)?.convert(&Type::Map(Type::Any.into()))
        }),
        "issensitive" => (Reads::All, |it| Ok(only(it)?.secret.into())),
        "sensitive" => (Reads::Little, |it| {
            Ok(Written {
                secret: true,
                ..only(it)?.clone()
            })
        }),
        "nonsensitive" => (Reads::Little, |it| {
            Ok(Written {
                secret: false,
                ..only(it)?.clone()
            })
        }),
        _ => return None,
    })
}

fn distinct(arguments: &[Written]) -> Outcome {
    let list = as_list_of(only(arguments)?, Type::Any)?;
    let items = list.items()?.into_iter().unique_by(Written::digest);
    Written::list(items.collect(), list.as_list()?.kind.clone())
}

fn matchkeys(arguments: &[Written]) -> Outcome {
    let [values, keys, wanted] = exactly(arguments)?;
    let (values, (lists, _)) = (as_list_of(values, Type::Any)?, of_one_type([keys, wanted])?);
    (values.member_count() == lists[0].len()).ok_or(Stop::Fails)?;
    let wanted: HashSet<_> = lists[1].iter().map(Written::digest).collect();
    let pairs = values.items()?.into_iter().zip(&lists[0]);
    let found = pairs.filter(|(_, key)| wanted.contains(&key.digest()));
    Written::list(
        found.map(|it| it.0).collect(),
        values.as_list()?.kind.clone(),
    )
}

/// The members of each list, all converted to one type.
fn of_one_type<'a>(
    lists: impl IntoIterator<Item = &'a Written>,
) -> Outcome<(Vec<Vec<Written>>, Type)> {
    let lists: Vec<_> = lists.into_iter().map(Written::items).try_collect()?;
    let (all, of) = Written::convert_all(&lists.concat(), &Type::Any)?;
    let mut all = all.into_iter();
    let converted = lists
        .iter()
        .map(|list| all.by_ref().take(list.len()).collect());
    Ok((converted.collect(), of))
}

fn setunion(arguments: &[Written]) -> Outcome {
    let (lists, of) = of_one_type(arguments)?;
    Written::list(lists.concat(), ListKind::Set(of))
}

/// The first set's members, by how many of how many other sets they are in.
fn filtered(arguments: &[Written], keep: fn(usize, usize) -> bool) -> Outcome {
    let (lists, of) = of_one_type(arguments)?;
    let (first, others) = lists.split_first().ok_or(Stop::Fails)?;
    let digests = others
        .iter()
        .flat_map(|set| set.iter().map(Written::digest).unique());
    let counts = digests.counts();
    let count = |item: &Written| counts.get(&item.digest()).copied().unwrap_or(0);
    let kept = first.iter().filter(|item| keep(count(item), others.len()));
    Written::list(kept.cloned().collect(), ListKind::Set(of))
}

fn setproduct(arguments: &[Written]) -> Outcome {
    (arguments.len() >= 2).ok_or(Stop::Fails)?;
    let lists: Vec<_> = arguments
        .iter()
        .map(|it| as_list_of(it, Type::Any)?.items())
        .try_collect()?;
    let size = lists
        .iter()
        .fold(lists.len(), |size, it| size.saturating_mul(it.len()));
    (size <= VALUE_WEIGHT / 4).ok_or(OVER_BUDGET)?;
    let products = lists
        .into_iter()
        .multi_cartesian_product()
        .map(Written::tuple);
    let products: Vec<_> = products.try_collect()?;
    let of = products.first().map_or(Type::Any, Written::type_of);
    let is_set = |it: &Written| matches!(it.type_of(), Type::Set(_));
    if arguments.iter().any(is_set) {
        return Written::list(products, ListKind::Set(of));
    }
    // The order would depend on whether the plan's list is a set.
    (!arguments.iter().any(|it| it.type_of() == Type::Any)).ok_or(UNSUPPORTED)?;
    Written::list(products, ListKind::List(of))
}

fn transpose(arguments: &[Written]) -> Outcome {
    let mut pairs = Vec::new();
    for entry in only(arguments)?.entries()? {
        let key = entry.key_as_value();
        for item in entry.value.items()? {
            pairs.push((item.string()?, key.clone()));
        }
    }
    let groups = pairs.into_iter().into_group_map().into_iter();
    let entries = groups.map(|(name, keys)| Ok(Entry::new(name, Written::strings(keys)?)));
    let of = Type::List(Type::String.into());
    Written::mapping(entries.try_collect()?, ObjectKind::Map(of))
}
