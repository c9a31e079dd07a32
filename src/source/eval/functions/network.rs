//! Functions on IPv4 networks.

use super::{Function, Reads, exactly, only};
use crate::source::written::{Outcome, Stop, UNSUPPORTED, Written};
use ipnet::Ipv4Net;
use std::net::Ipv4Addr;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "cidrhost" => (Reads::All, cidrhost),
        "cidrnetmask" => (Reads::All, |it| {
            Ok(network(only(it)?)?.netmask().to_string().into())
        }),
        "cidrsubnet" => (Reads::All, cidrsubnet),
        "cidrsubnets" => (Reads::All, cidrsubnets),
        _ => return None,
    })
}

fn network(prefix: &Written) -> Outcome<Ipv4Net> {
    prefix.string()?.parse().map_err(|_| UNSUPPORTED)
}

/// The start of one of the equal parts, of `2 ^ bits` addresses, into which a network divides.
fn part(network: Ipv4Net, bits: u8, number: i64) -> Outcome<Ipv4Addr> {
    (0..1 << (32 - network.prefix_len() - bits))
        .contains(&number)
        .ok_or(Stop::Fails)?;
    Ok((network.network().to_bits() + (number << bits) as u32).into())
}

fn cidrhost(arguments: &[Written]) -> Outcome {
    let [prefix, host] = exactly(arguments)?;
    let (network, mut host) = (network(prefix)?, host.integer()?);
    if host < 0 {
        host += 1 << (32 - network.prefix_len());
    }
    Ok(part(network, 0, host)?.to_string().into())
}

fn cidrsubnet(arguments: &[Written]) -> Outcome {
    let [prefix, new_bits, number] = exactly(arguments)?;
    let network = network(prefix)?;
    let length @ ..=32 = new_bits
        .natural()?
        .saturating_add(network.prefix_len().into())
    else {
        return Err(Stop::Fails);
    };
    let start = part(network, 32 - length as u8, number.integer()?)?;
    Ok(format!("{start}/{length}").into())
}

/// Each starts at the first boundary of its size after the one before.
fn cidrsubnets(arguments: &[Written]) -> Outcome {
    let (prefix, sizes) = arguments.split_first().ok_or(Stop::Fails)?;
    let (free_bits, mut used) = (32 - usize::from(network(prefix)?.prefix_len()), 0_u64);
    let next = |new_bits: &Written| {
        let bits = free_bits.checked_sub(new_bits.natural()?);
        let size = 1 << bits.filter(|bits| *bits < free_bits).ok_or(Stop::Fails)?;
        let at = used.div_ceil(size);
        used = (at + 1) * size;
        cidrsubnet(&[prefix.clone(), new_bits.clone(), (at as usize).into()])
    };
    Written::strings(sizes.iter().map(next).collect::<Outcome<_>>()?)
}
