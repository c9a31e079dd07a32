//! Resource addresses and references, whose instance keys may hold dots and brackets.

use std::borrow::Cow;

/// One dotted part, such as `etl["eu.west"]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part<'a> {
    pub name: &'a str,
    /// With its brackets; empty if there is none.
    pub key: &'a str,
    /// Where the part ends in the whole text.
    pub end: usize,
}

pub fn parts(text: &str) -> Vec<Part<'_>> {
    let (mut found, mut start) = (Vec::with_capacity(4), 0);
    while start <= text.len() {
        let rest = &text.as_bytes()[start..];
        let name = memchr::memchr2(b'.', b'[', rest).unwrap_or(rest.len());
        let end = start + name + up_to_dot(&rest[name..]);
        let (name, key) = text[start..end].split_at(name);
        found.push(Part { name, key, end });
        start = end + 1;
    }
    found
}

/// The length of some keys, which end at the first dot outside quotes.
fn up_to_dot(keys: &[u8]) -> usize {
    let (mut quoted, mut escaped) = (false, false);
    let is_end = |byte: &u8| {
        quoted ^= *byte == b'"' && !escaped;
        escaped = *byte == b'\\' && !escaped;
        *byte == b'.' && !quoted
    };
    keys.iter().position(is_end).unwrap_or(keys.len())
}

#[derive(Clone)]
pub struct Address<'a> {
    pub text: &'a str,
    /// The module calls, outermost first.
    pub modules: Vec<Part<'a>>,
    /// As the configuration has it: `aws_emr_cluster.etl`.
    pub resource: &'a str,
    /// The instance key, with its brackets.
    pub key: &'a str,
}

impl<'a> Address<'a> {
    pub fn parse(text: &'a str) -> Self {
        let parts = parts(text);
        let key = parts.last().map_or("", |last| last.key);
        let outer = &parts[..parts.len() - 1];
        let modules: Vec<_> = outer
            .as_chunks::<2>()
            .0
            .iter()
            .take_while(|pair| pair[0].name == "module")
            .map(|pair| pair[1])
            .collect();
        let start = modules.last().map_or(0, |module| module.end + 1);
        Self {
            text,
            modules,
            resource: &text[start..text.len() - key.len()],
            key,
        }
    }

    /// The instance of the module that is `depth` calls below the root; empty for the root.
    pub fn module_at(&self, depth: usize) -> &'a str {
        &self.text[..self.modules[..depth].last().map_or(0, |module| module.end)]
    }

    pub fn module_names(&self) -> Vec<&'a str> {
        self.modules.iter().map(|module| module.name).collect()
    }

    /// A string key as `each.key` gives it.
    pub fn string_key(&self) -> Option<String> {
        serde_json::from_str(self.key.strip_circumfix('[', ']')?).ok()
    }
}

/// An address without any instance key.
pub fn in_configuration(address: &str) -> Cow<'_, str> {
    if !address.contains('[') {
        return address.into();
    }
    let address = Address::parse(address);
    in_modules(&address.module_names(), address.resource).into()
}

pub fn in_modules(modules: &[&str], rest: &str) -> String {
    let calls = modules.iter().flat_map(|name| ["module.", name, "."]);
    calls.chain([rest]).collect::<Vec<_>>().concat()
}

#[cfg(test)]
mod tests {
    use super::Address;

    #[test]
    fn keys_may_hold_dots_quotes_and_brackets() {
        let address = Address::parse(r#"module.a["x.\"].y"].module.b.aws_emr_cluster.c["k.["]"#);
        assert_eq!(
            super::in_configuration(address.text),
            "module.a.module.b.aws_emr_cluster.c"
        );
        assert_eq!(address.module_at(1), r#"module.a["x.\"].y"]"#);
        assert_eq!(address.string_key().as_deref(), Some("k.["));
    }

    #[test]
    fn malformed_addresses_have_no_modules() {
        for text in ["", "module", "module.a", "a[\"open.b"] {
            assert!(Address::parse(text).modules.is_empty(), "{text}");
        }
    }
}
