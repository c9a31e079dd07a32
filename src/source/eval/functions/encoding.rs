//! Encodings and hashes.

use super::{Function, Reads, only};
use crate::source::written::{
    Entry, Language, ListKind, OVER_BUDGET, Outcome, Stop, Type, Written, json,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::Digest;

const NOT_IN_A_QUERY: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "jsonencode" => (Reads::AllOrHoles, |it| json::encode(only(it)?)),
        "csvdecode" => (Reads::All, csvdecode),
        "base64decode" => (Reads::All, base64decode),
        "urlencode" => (Reads::All, urlencode),
        _ => return None,
    })
}

/// The function of bytes that has this name, with or without `file` before it.
pub fn of_bytes(name: &str) -> Option<fn(&[u8]) -> String> {
    fn hex<Hash: Digest>(bytes: &[u8]) -> String {
        format!("{:02x}", Hash::digest(bytes).iter().format(""))
    }
    Some(match name {
        "md5" | "filemd5" => hex::<md5::Md5>,
        "sha1" | "filesha1" => hex::<sha1::Sha1>,
        "sha256" | "filesha256" => hex::<sha2::Sha256>,
        "sha512" | "filesha512" => hex::<sha2::Sha512>,
        "base64encode" | "filebase64" => |bytes| BASE64_STANDARD.encode(bytes),
        "base64sha256" | "filebase64sha256" => {
            |it| BASE64_STANDARD.encode(sha2::Sha256::digest(it))
        }
        "base64sha512" | "filebase64sha512" => {
            |it| BASE64_STANDARD.encode(sha2::Sha512::digest(it))
        }
        _ => return None,
    })
}

pub fn jsondecode(string: &Written) -> Outcome {
    json::decode(string, Language::Json)
}

fn base64decode(arguments: &[Written]) -> Outcome {
    let encoded = only(arguments)?.string()?.replace(['\r', '\n'], "");
    let bytes = BASE64_STANDARD.decode(encoded).map_err(|_| Stop::Fails)?;
    Ok(String::from_utf8(bytes).map_err(|_| Stop::Fails)?.into())
}

fn urlencode(arguments: &[Written]) -> Outcome {
    let encoded = utf8_percent_encode(&only(arguments)?.string()?, NOT_IN_A_QUERY).to_string();
    Ok(encoded.replace("%20", "+").into())
}

fn csvdecode(arguments: &[Written]) -> Outcome {
    let text = only(arguments)?.string()?;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let names = reader.headers().map_err(|_| Stop::Fails)?.clone();
    (!names.is_empty() && names.iter().all_unique()).ok_or(Stop::Fails)?;
    let (mut rows, mut weight) = (Vec::new(), 0);
    for record in reader.records() {
        let record = record.map_err(|_| Stop::Fails)?;
        let entries = names
            .iter()
            .zip(&record)
            .map(|(name, it)| Entry::new(name, it.into()));
        weight += rows.push_mut(Written::object(entries.collect())?).weight();
        (weight <= crate::limits::VALUE_WEIGHT).ok_or(OVER_BUDGET)?;
    }
    let of = rows.first().map_or(Type::Any, Written::type_of);
    Written::list(rows, ListKind::List(of))
}
