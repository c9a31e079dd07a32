//! The words of names, in lower case, by what they say of a value.

/// These tell anywhere in a name.
#[rustfmt::skip]
pub const SECRET_WORDS: &[&str] = &[
    "pat", "jwt", "dsn", "sas", "psk", "otp", "totp", "salt", "pepper", "cred", "bearer",
    "hmac", "mnemonic", "kubeconfig", "keytab", "pkey", "privk",
];

/// So does a word that ends in one of these: `PGPASSWORD`, `DBPASS`, `clientsecret`.
#[rustfmt::skip]
pub const SECRET_ENDS: &[&str] = &[
    "pass", "pwd", "psw", "pswd", "passw", "pword", "passwort", "passcode", "secret", "secrets",
    "token", "credential", "credentials", "creds", "authorization", "connectionstring",
    "connstring", "connstr", "webhook", "cookie", "pw", "kennwort", "contrasena", "senha",
    "pincode", "passwrd", "pasword", "keyphrase", "pwhash", "hubpat", "labpat", "wachtwoord",
];

/// These tell inside a longer word too.
#[rustfmt::skip]
pub const STEMS: &[&str] = &[
    "password", "passwd", "passphrase", "secret", "token", "credential", "apikey", "accesskey",
    "privatekey", "authkey", "webhook", "connectionstring",
];

/// These tell at the end of a name: `REDIS_AUTH`, but not `auth.mode`.
#[rustfmt::skip]
pub const SECRET_LAST: &[&str] = &[
    "auth", "signature", "encrypt", "plaintext",
];

/// Two words that tell together.
#[rustfmt::skip]
pub const SECRET_PAIRS: &[(&str, &str)] = &[
    ("external", "id"), ("connection", "string"), ("conn", "string"), ("conn", "str"),
    ("auth", "header"), ("auth", "headers"), ("auth", "string"), ("auth", "code"),
    ("auth", "config"), ("auth", "info"), ("user", "info"), ("pass", "phrase"), ("pass", "word"),
    ("pass", "code"), ("access", "code"), ("activation", "code"), ("recovery", "code"),
    ("recovery", "codes"), ("seed", "phrase"), ("recovery", "phrase"), ("key", "material"),
    ("session", "id"), ("honeycomb", "team"), ("snmp", "community"), ("community", "string"),
    ("connection", "strings"), ("pin", "code"), ("license", "code"), ("de", "passe"),
];

/// These may tell, anywhere in a name.
#[rustfmt::skip]
pub const DOUBTFUL_WORDS: &[&str] = &[
    "auth", "cookies", "hook",
];

/// These may tell, at the end of a name.
#[rustfmt::skip]
pub const DOUBTFUL_LAST: &[&str] = &[
    "sig", "pin", "license", "licence", "seed", "nonce", "session", "sessionid", "jsessionid",
    "phpsessid", "private", "tok", "sec", "sk", "authz", "login", "ticket",
];

/// Words that only end like a secret.
#[rustfmt::skip]
pub const LOOKALIKES: &[&str] = &[
    "bypass", "compass", "surpass", "overpass", "multipass", "lowpass", "highpass", "monkey",
    "turkey", "hockey", "hotkey", "jockey", "donkey", "valkey", "whiskey", "tokenizer",
    "tokenizers", "tokenize", "tokenization", "secretary", "secretsmanager", "passwordless",
    "oldpwd",
];

/// At the end of a name these change nothing: `FERNET_KEY_OLD`.
#[rustfmt::skip]
pub const QUALIFIERS: &[&str] = &[
    "old", "new", "next", "prev", "previous", "current", "primary", "secondary", "backup", "live",
    "test", "prod", "production", "dev", "stage", "staging", "qa", "uat", "sandbox", "base",
    "hex", "raw", "pem", "json", "plain", "enc", "encoded", "encrypted", "value", "val",
    "data", "ro", "rw", "eu", "us", "uk", "ap", "east", "west", "north", "south", "central",
];

/// A name that ends in one of these is about a secret, and does not hold it.
#[rustfmt::skip]
pub const ABOUT_A_SECRET: &[&str] = &[
    "arn", "arns", "name", "names", "path", "file", "filename", "dir", "prefix", "provider",
    "parameter", "enabled", "disabled", "required", "ttl", "timeout", "length", "size", "bits",
    "limit", "count", "type", "region", "endpoint", "class", "mode", "stdin", "algorithm",
    "serializer", "deserializer", "converter", "usage", "spec", "schema", "duration", "seconds",
    "minutes", "hours", "days", "units", "len", "param", "alg",
];

/// These mostly are.
#[rustfmt::skip]
pub const MOSTLY_ABOUT_A_SECRET: &[&str] = &[
    "env", "environment", "version", "policy", "method", "methods", "scheme", "format",
    "location", "source", "store", "backend", "engine", "manager", "mount", "namespace",
    "project", "bucket", "table", "alias", "ref", "field", "column", "user", "username", "host",
    "port", "domain", "issuer", "audience", "scope", "scopes", "expiry", "expiration", "validity",
    "lifetime", "age", "interval", "period", "rotation", "strategy", "status", "state",
    "providers", "through",
];

/// A name that starts with one of these is mostly a switch or a count.
#[rustfmt::skip]
pub const SWITCHES: &[&str] = &[
    "use", "enable", "disable", "no", "skip", "ask", "allow", "require", "is", "has", "max",
    "min", "num", "rotate",
];

/// Tokens that a language model counts.
#[rustfmt::skip]
pub const COUNTED: &[&str] = &[
    "max", "min", "num", "new", "input", "output", "total", "prompt", "completion", "context",
    "http",
];

/// Kinds of key that are credentials, whatever follows.
#[rustfmt::skip]
pub const SECRET_KEYS: &[&str] = &[
    "access", "api", "private", "priv", "account", "auth", "signing", "secret", "shared",
    "master", "encryption", "license", "subscription",
];

/// Kinds of key that are no secret.
#[rustfmt::skip]
pub const HARMLESS_KEYS: &[&str] = &[
    "partition", "sort", "foreign", "s3", "object", "hash", "range", "cache", "kms", "public",
    "pub", "idempotency", "row", "tag", "join", "input", "output", "file", "record",
    "shard", "ec2", "dedup", "merge", "unique", "source", "target", "index", "topology", "label",
    "dist", "business", "precombine",
];

/// Kinds of key that may be either. The first is a bare `key`.
#[rustfmt::skip]
pub const DOUBTFUL_KEYS: &[&str] = &[
    "", "primary", "secondary", "routing", "state", "lookup", "message", "project", "condition",
    "metric", "config", "route", "queue", "lock", "group",
];

/// These secrets are never plain words, so before another word they only may tell: `TOKEN_EXPIRES_IN`.
#[rustfmt::skip]
pub const NEVER_PLAIN: &[&str] = &[
    "token", "cookie", "salt", "jwt", "webhook", "credential", "credentials",
];

/// Values that are settings under any name. Hiding them would protect nothing.
#[rustfmt::skip]
pub const SETTINGS: &[&str] = &[
    "true", "false", "none", "null", "yes", "no", "on", "off", "enabled", "disabled", "required",
    "optional", "default", "iam", "production", "staging", "development",
];

/// How the names of files end. Plain words with one of these point at a file.
#[rustfmt::skip]
pub const FILE_ENDINGS: &[&str] = &[
    ".json", ".yaml", ".yml", ".csv", ".parquet", ".txt", ".xml", ".sql", ".py", ".sh", ".jar",
    ".zip", ".gz", ".pem", ".jks", ".p12", ".keytab", ".tfstate",
];
