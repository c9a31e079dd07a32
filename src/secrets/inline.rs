//! Secrets inside a longer string: `name=value`, `--name value`, `"name": "value"` and passwords in URLs.

use super::Names;
use super::arguments::Command;
use std::ops::Range;

const HIDDEN: &str = "(sensitive)";
/// Starts of tokens whose issuers make them recognisable.
const TOKEN_STARTS: &[&str] = &[
    "AKIA",
    "ASIA",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "sk_live_",
    "eyJ",
];
const SHORTEST_TOKEN: usize = 20;

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The text with its secret parts hidden, if it has any.
pub fn hide(text: &str, names: &Names) -> Option<String> {
    if text.contains("PRIVATE KEY-----") {
        return Some(HIDDEN.to_owned());
    }
    let command = Command::new(names, |part| text.contains(part));
    let (mut shown, mut copied, mut at) = (String::new(), 0, 0);
    while let Some(skipped) = text[at..].bytes().position(is_name_byte) {
        let start = at + skipped;
        at = start
            + text[start..]
                .bytes()
                .take_while(|byte| is_name_byte(*byte))
                .count();
        if let Some(secret) =
            secret_at(text, start..at, &command).filter(|secret| !secret.is_empty())
        {
            shown.extend([&text[copied..secret.start], HIDDEN]);
            (copied, at) = (secret.end, secret.end);
        }
    }
    (copied > 0).then(|| shown + &text[copied..])
}

/// The secret that the word at `word` is, or introduces.
fn secret_at(text: &str, word: Range<usize>, command: &Command) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    if name.len() >= SHORTEST_TOKEN && TOKEN_STARTS.iter().any(|start| name.starts_with(start)) {
        return Some(word);
    }
    if let Some(offset) = command.attached_secret(&text[word.start..]) {
        let start = word.start + offset;
        return Some(start..start + value_length(&text[start..], false));
    }
    in_address(text, word.clone()).or_else(|| after_name(text, word, command))
}

/// The password in a URL or a database's address, or the path of a Slack webhook.
fn in_address(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (earlier, name, rest) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    // A password may hold `/` and `@`, so it runs to the last `@` before the next address.
    let login = |start: usize, next: &str| {
        let address = text[start..]
            .split(next)
            .next()?
            .split(char::is_whitespace)
            .next()?;
        address.rfind('@').map(|end| start..start + end)
    };
    if rest.starts_with("://") {
        let login = login(word.end + 3, "://")?;
        let named = &text[login.clone()];
        let user = named
            .find([':', '/'])
            .map_or(Some(0), |at| named[at..].starts_with(':').then_some(at + 1))?;
        Some(login.start + user..login.end)
    } else if rest.starts_with('/')
        && ["oracle:thin:", "oracle:oci:"]
            .iter()
            .any(|driver| earlier.ends_with(driver))
    {
        login(word.end + 1, "oracle:")
    } else if rest.starts_with('/') && name == "hooks.slack.com" {
        Some(word.end + 1..word.end + value_length(rest, false))
    } else if rest.starts_with(':') && earlier == "//" {
        login(word.end + 1, "://")
    } else if rest.starts_with(':') && earlier.is_empty() {
        rest.rfind("@tcp(").map(|end| word.end + 1..word.end + end) // Go's MySQL driver
    } else {
        None
    }
}

/// The value that follows a telling name.
fn after_name(text: &str, word: Range<usize>, command: &Command) -> Option<Range<usize>> {
    let (earlier, name, rest) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let unquoted = rest.trim_start_matches(['\\', '"', '\'']);
    let separated = unquoted.trim_start();
    let (is_quoted, is_spaced) = (
        unquoted.len() < rest.len(),
        separated.len() < unquoted.len(),
    );
    let opens_text = earlier.is_empty() || earlier.ends_with(['"', '\'']);
    let (value, to_line_end, tells) = if let Some(value) = separated.strip_prefix('=') {
        (
            value,
            earlier.is_empty() || is_spaced,
            command.names.is_telling(name),
        )
    } else if let Some(value) = separated
        .strip_prefix(':')
        .filter(|value| is_quoted || value.starts_with(' ') || opens_text)
    {
        (value, true, command.names.is_telling(name))
    } else if earlier.ends_with(['$', '/']) {
        return None;
    } else if is_spaced {
        (
            separated,
            false,
            name.eq_ignore_ascii_case("bearer") || command.precedes_secret(name),
        )
    } else {
        (
            separated.strip_prefix(',').filter(|_| is_quoted)?,
            false,
            command.precedes_secret(name),
        )
    };
    // A backslash at the end of a line continues the command.
    let value = value.trim_start();
    let value = value
        .strip_prefix('\\')
        .filter(|next| next.starts_with(['\r', '\n']))
        .map_or(value, str::trim_start);
    let start = text.len() - value.len();
    tells.then(|| start..start + value_length(value, to_line_end))
}

/// A value runs to the first space, or line end, that is outside quotes and not escaped.
fn value_length(value: &str, to_line_end: bool) -> usize {
    let (mut quote, mut escaped) = (None, false);
    let to_line_end = to_line_end && !value.starts_with(['"', '\'']);
    let ends = |c: char| {
        let ends = quote.is_none()
            && !escaped
            && if to_line_end {
                c == '\n'
            } else {
                c.is_whitespace()
            };
        if matches!(c, '"' | '\'')
            && (!escaped || quote.is_none())
            && quote.is_none_or(|open| open == c)
        {
            quote = quote.xor(Some(c));
        }
        escaped = c == '\\' && !escaped;
        ends
    };
    value.find(ends).unwrap_or(value.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hides_the_value_and_keeps_the_rest() {
        for (text, shown) in [
            ("spark.db.password=a b&c", "spark.db.password=*"),
            ("run --password x --memory 4", "run --password * --memory 4"),
            ("run --api-key='x y' -v", "run --api-key=* -v"),
            (
                "run -Ddb.password=\"x \\\" y\" -v",
                "run -Ddb.password=* -v",
            ),
            (
                "jdbc:mysql://h/db?user=u&password=x",
                "jdbc:mysql://h/db?user=u&password=*",
            ),
            (
                "postgres://u:p/a@ss@host/db next",
                "postgres://u:*@host/db next",
            ),
            ("https://token@github.com/a", "https://*@github.com/a"),
            (
                "curl -H 'Authorization: Basic x'",
                "curl -H 'Authorization: *",
            ),
            (
                "cfg {\"token\": \"x y\", \"n\": 1}",
                "cfg {\"token\": * \"n\": 1}",
            ),
            ("a\npassword = x y\nb", "a\npassword = *\nb"),
            ("[\"--token\", \"x\"]", "[\"--token\", *"),
            (
                "jdbc:oracle:thin:scott/t@ger@//db:1521/a",
                "jdbc:oracle:thin:scott/*@//db:1521/a",
            ),
            ("app:x/y@tcp(db:3306)/a", "app:*@tcp(db:3306)/a"),
            ("//u:x@host/db", "//u:*@host/db"),
            (
                "https://hooks.slack.com/services/T0/B0/x next",
                "https://hooks.slack.com/* next",
            ),
            ("curl -u admin:x h", "curl -u * h"),
            (
                "curl --user=admin:x --user-agent a",
                "curl --user=* --user-agent a",
            ),
            ("mysql -uroot -p'x y' db", "mysql -uroot -p* db"),
            ("docker login -u a -p x host", "docker login -u a -p * host"),
            (
                "aws configure set aws_secret_access_key x && run",
                "aws configure set aws_secret_access_key * && run",
            ),
            (
                "spark.hadoop.fs.s3a.secret.key  x",
                "spark.hadoop.fs.s3a.secret.key  *",
            ),
            ("curl -H \"X-Api-Key:x\"", "curl -H \"X-Api-Key:*"),
            ("run --token \\\n  x -v", "run --token \\\n  * -v"),
            ("id AKIAABCDEFGHIJKLMNOP end", "id * end"),
            ("-----BEGIN RSA PRIVATE KEY-----\nabc", "*"),
        ] {
            assert_eq!(
                hide(text, &Names::default()),
                Some(shown.replace('*', HIDDEN)),
                "{text}"
            );
        }
    }

    #[test]
    fn leaves_harmless_text() {
        for text in [
            "--max-tokens 5",
            "arn:aws:secretsmanager:us-east-1:1:secret:db",
            "s3://b/a@b",
            "repo/app@sha256:ab",
            "é=ü --password",
            "app:1.2@sha256:ab",
            "jdbc:oracle:thin:@//db:1521/a",
            "mkdir -p /data && docker run -u 1000:1000 -p 80:80 app",
            "python rotate_password.py 5",
            "echo $DB_PASSWORD | run",
            "cat /run/db_password /etc/hosts",
            "--partition_key day",
        ] {
            assert_eq!(hide(text, &Names::default()), None, "{text}");
        }
    }
}
