//! Secrets inside a longer string: `name=value`, `--name value`, `"name": "value"` and passwords in URLs.

use super::Names;
use std::ops::Range;

const HIDDEN: &str = "(sensitive)";
/// Starts of tokens whose issuers make them recognisable.
const TOKEN_STARTS: &[&str] =
    &["AKIA", "ASIA", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk_live_", "eyJ"];
const SHORTEST_TOKEN: usize = 20;

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// The text with its secret parts hidden, if it has any.
pub fn hide(text: &str, names: &Names) -> Option<String> {
    if text.contains("PRIVATE KEY-----") {
        return Some(HIDDEN.to_owned());
    }
    let (mut shown, mut copied, mut at) = (String::new(), 0, 0);
    while let Some(skipped) = text[at..].bytes().position(is_name_byte) {
        let start = at + skipped;
        at = start + text[start..].bytes().take_while(|byte| is_name_byte(*byte)).count();
        if let Some(secret) = secret_at(text, start..at, names).filter(|secret| !secret.is_empty()) {
            shown.extend([&text[copied..secret.start], HIDDEN]);
            (copied, at) = (secret.end, secret.end);
        }
    }
    (copied > 0).then(|| shown + &text[copied..])
}

/// The secret that the word at `word` is, or introduces.
fn secret_at(text: &str, word: Range<usize>, names: &Names) -> Option<Range<usize>> {
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
    let from = |rest: &str| text.len() - rest.len();
    if name.len() >= SHORTEST_TOKEN && TOKEN_STARTS.iter().any(|start| name.starts_with(start)) {
        return Some(word);
    }
    if let Some(url) = rest.strip_prefix("://") {
        let url = &url[..url.find("://").unwrap_or(url.len())];
        // A password may hold `/` and `@`, so it runs to the last `@`.
        let (login, _) = url.split(char::is_whitespace).next()?.rsplit_once('@')?;
        let user = login.find([':', '/']).map_or(Some(0), |at| login[at..].starts_with(':').then_some(at + 1))?;
        return Some(word.end + 3 + user..word.end + 3 + login.len());
    }
    let unquoted = rest.trim_start_matches(['\\', '"', '\'']);
    let is_quoted = unquoted.len() < rest.len();
    let separated = unquoted.trim_start();
    let (value, to_line_end) = if let Some(value) = separated.strip_prefix('=') {
        (value, word.start == 0 || separated.len() < unquoted.len())
    } else if let Some(value) = separated.strip_prefix(':').filter(|value| is_quoted || value.starts_with(' ') || word.start == 0)
    {
        (value, true)
    } else if separated.len() < unquoted.len() && (name.starts_with('-') || name.eq_ignore_ascii_case("bearer")) {
        (separated, false)
    } else if name.starts_with('-') && is_quoted {
        (separated.strip_prefix(',')?, false)
    } else {
        return None;
    };
    let value = value.trim_start();
    names.is_telling(name).then(|| from(value)..from(value) + value_length(value, to_line_end))
}

/// A value runs to the first space, or line end, that is outside quotes and not escaped.
fn value_length(value: &str, to_line_end: bool) -> usize {
    let (mut quote, mut escaped) = (None, false);
    let to_line_end = to_line_end && !value.starts_with(['"', '\'']);
    let ends = |c: char| {
        let ends = quote.is_none() && !escaped && if to_line_end { c == '\n' } else { c.is_whitespace() };
        if matches!(c, '"' | '\'') && (!escaped || quote.is_none()) && quote.is_none_or(|open| open == c) {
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
            ("run -Ddb.password=\"x \\\" y\" -v", "run -Ddb.password=* -v"),
            ("jdbc:mysql://h/db?user=u&password=x", "jdbc:mysql://h/db?user=u&password=*"),
            ("postgres://u:p/a@ss@host/db next", "postgres://u:*@host/db next"),
            ("https://token@github.com/a", "https://*@github.com/a"),
            ("curl -H 'Authorization: Basic x'", "curl -H 'Authorization: *"),
            ("cfg {\"token\": \"x y\", \"n\": 1}", "cfg {\"token\": * \"n\": 1}"),
            ("a\npassword = x y\nb", "a\npassword = *\nb"),
            ("[\"--token\", \"x\"]", "[\"--token\", *"),
            ("id AKIAABCDEFGHIJKLMNOP end", "id * end"),
            ("-----BEGIN RSA PRIVATE KEY-----\nabc", "*"),
        ] {
            assert_eq!(hide(text, &Names::default()), Some(shown.replace('*', HIDDEN)), "{text}");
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
        ] {
            assert_eq!(hide(text, &Names::default()), None, "{text}");
        }
    }
}
