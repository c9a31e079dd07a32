//! Which names tell that their value is a secret.

use crate::model::value::Str;
use crate::wildcard;
use std::cell::RefCell;

/// The config file's patterns, in lower case. `hide` outranks `show`.
#[derive(Default)]
pub struct Names {
    hide: Vec<String>,
    show: Vec<String>,
}

/// A word that ends in one of these tells: `PGPASSWORD`, `clientsecret`.
const TELLING_ENDS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "secret",
    "secrets",
    "token",
    "credential",
    "credentials",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "authorization",
    "connectionstring",
];
const TELLING_WORDS: &[&str] = &[
    "pass", "pwd", "pw", "creds", "dsn", "pat", "jwt", "webhook", "cookie", "salt", "bearer",
];
/// These tell only at the end: `REDIS_AUTH`, but not `auth.mode`.
const TELLING_LAST: &[&str] = &["auth", "sig", "signature"];
/// A name that ends in one of these is about a secret, and does not hold it.
const HARMLESS_LAST: &[&str] = &[
    "arn",
    "name",
    "names",
    "path",
    "file",
    "dir",
    "prefix",
    "provider",
    "parameter",
    "enabled",
    "ttl",
    "timeout",
    "length",
    "limit",
    "count",
    "type",
    "region",
    "endpoint",
    "class",
    "mode",
];
/// Any other kind of key is taken for a credential.
const HARMLESS_KEYS: &[&str] = &[
    "partition",
    "sort",
    "primary",
    "foreign",
    "s3",
    "object",
    "hash",
    "range",
    "cache",
    "kms",
    "public",
    "routing",
    "idempotency",
    "row",
    "tag",
    "join",
    "group",
    "input",
    "output",
    "file",
    "record",
    "shard",
    "ec2",
    "dedup",
    "merge",
    "unique",
    "source",
    "target",
    "index",
];
const SECRET_KEYS: &[&str] = &["access", "api", "private", "account", "auth", "signing"];

impl Names {
    pub fn new(hide: &[String], show: &[String]) -> Self {
        let lower = |patterns: &[String]| {
            patterns
                .iter()
                .map(|pattern| pattern.to_lowercase())
                .collect()
        };
        Self {
            hide: lower(hide),
            show: lower(show),
        }
    }

    pub fn is_telling(&self, name: &str) -> bool {
        let listed = |patterns: &[String]| {
            patterns
                .iter()
                .any(|pattern| wildcard::matches(pattern, &name.to_lowercase()))
        };
        listed(&self.hide) || (tells_remembered(name) && !listed(&self.show))
    }
}

/// Nearly all names are the same few attributes, over and over.
fn tells_remembered(name: &str) -> bool {
    thread_local!(static SEEN: RefCell<foldhash::HashMap<Str, bool>> = RefCell::default());
    SEEN.with_borrow_mut(|seen| {
        seen.get(name)
            .copied()
            .unwrap_or_else(|| *seen.entry(name.into()).or_insert(tells(name)))
    })
}

fn tells(name: &str) -> bool {
    let words = words(name);
    let words: Vec<&str> = words.split(' ').filter(|word| !word.is_empty()).collect();
    let Some((last, earlier)) = words.split_last() else {
        return false;
    };
    if HARMLESS_LAST.contains(last) {
        return false;
    }
    let word_tells = |word: &&str| {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
        TELLING_WORDS.contains(&word) || TELLING_ENDS.iter().any(|end| word.ends_with(end))
    };
    let pair_tells = |pair: &[&str]| match pair {
        [kind, "key" | "keys" | "tokens"] => SECRET_KEYS.contains(kind),
        other => matches!(other, ["external", "id"] | ["connection", "string"]),
    };
    words.iter().any(word_tells)
        || words.windows(2).any(pair_tells)
        || TELLING_LAST.contains(last)
        || (*last == "key"
            && earlier
                .last()
                .is_none_or(|kind| !HARMLESS_KEYS.contains(kind)))
}

/// Lower case, with a space at each separator and at each hump of camel case.
fn words(name: &str) -> String {
    let bytes = name.as_bytes();
    let mut words = String::with_capacity(name.len() + 8);
    for (at, byte) in bytes.iter().enumerate() {
        let after_lower = at > 0 && !bytes[at - 1].is_ascii_uppercase();
        if byte.is_ascii_uppercase()
            && (after_lower || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        {
            words.push(' ');
        }
        words.push(if byte.is_ascii_alphanumeric() {
            byte.to_ascii_lowercase().into()
        } else {
            ' '
        });
    }
    words
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn telling_names() {
        let names = "DB_PASSWORD GITHUB_TOKEN fs.s3a.secret.key fs.s3a.access.key PGPASSWORD javax.jdo.option.ConnectionPassword apiKey \
            STRIPE_KEY AWS_SECRET_ACCESS_KEY db-pass DB_PWD ExternalId SENTRY_DSN PASSWORD2 APIToken API_TOKENS REDIS_AUTH Authorization \
            fs.azure.account.key.acme.blob.core.windows.net SECRET_KEY_BASE DB_PASSWORD_PROD";
        for name in names.split_whitespace() {
            assert!(Names::default().is_telling(name), "{name}");
        }
    }

    #[test]
    fn harmless_names() {
        let names = "S3_KEY_PREFIX MAX_TOKENS key_name PARTITION_KEY TOKENIZER BYPASS_CACHE SECRET_ARN log_encryption_kms_key_id \
            ec2_key_pair fs.s3a.aws.credentials.provider AUTHOR PATH spark.executor.memory";
        for name in names.split_whitespace() {
            assert!(!Names::default().is_telling(name), "{name}");
        }
    }

    #[test]
    fn the_config_file_adds_and_removes_names() {
        let names = Names::new(&["ACME_*".into()], &["*_TOKEN".into()]);
        assert!(names.is_telling("acme_handle") && names.is_telling("ACME_TOKEN"));
        assert!(!names.is_telling("PAGE_TOKEN"));
    }
}
