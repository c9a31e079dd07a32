//! Finds the secrets inside a longer text, by the table in `patterns.rs` and by their looks.

use super::names::Telling;
use super::patterns::{Cue, PATTERNS, Pattern, Reach, SHORTHANDS};
use super::{Names, extent, looks};
use regex::bytes::{Captures, Regex, RegexBuilder};
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

const HIDDEN: &str = "(sensitive)";
/// No issuer's token is shorter, so a shorter single word needs no search.
const SHORTEST_TOKEN: usize = 16;
/// A value that is shown is searched again for names, which for longer ones could take quadratic time.
const LONGEST_PLAIN_VALUE: usize = 512;

/// The cue words by their first byte, each with the number of its pattern. An automaton would take longer to build
/// than a small plan takes to judge.
static CUES: LazyLock<[Cues; 256]> = LazyLock::new(|| {
    let mut by_first_byte: [Cues; _] = std::array::from_fn(|_| Cues::default());
    for (number, pattern) in PATTERNS.iter().enumerate() {
        if let Cue::Text(words) | Cue::Program(words) = pattern.cue {
            for word in words {
                let cues = &mut by_first_byte[usize::from(word.as_bytes()[0])];
                cues.second_bytes |= word.as_bytes().get(1).map_or(u64::MAX, bit);
                cues.words.push((word, number));
            }
        }
    }
    by_first_byte
});

#[derive(Default)]
struct Cues {
    /// The [`bit`] of each byte that may come next.
    second_bytes: u64,
    words: Vec<(&'static str, usize)>,
}

fn bit(byte: &u8) -> u64 {
    1 << (byte.to_ascii_lowercase() % 64)
}

/// Where each cue starts in the text, and the number of its pattern.
fn cues_in(text: &str) -> Vec<(usize, usize)> {
    let (bytes, table) = (text.as_bytes(), &*CUES);
    let (mut found, mut follows_letter) = (Vec::new(), false);
    for (at, byte) in bytes.iter().enumerate() {
        let is_letter = byte.is_ascii_alphanumeric();
        if std::mem::replace(&mut follows_letter, is_letter) && is_letter {
            continue;
        }
        let cues = &table[usize::from(byte.to_ascii_lowercase())];
        if cues.second_bytes & bytes.get(at + 1).map_or(u64::MAX, bit) != 0 {
            let is_here = |word: &str| {
                bytes
                    .get(at..at + word.len())
                    .is_some_and(|here| here.eq_ignore_ascii_case(word.as_bytes()))
            };
            found.extend(
                cues.words
                    .iter()
                    .filter(|it| is_here(it.0))
                    .map(|it| (at, it.1)),
            );
        }
    }
    found
}

fn compiled(number: usize) -> &'static Regex {
    static COMPILED: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; _];
    COMPILED[number].get_or_init(|| {
        let Pattern { name, regex, .. } = PATTERNS[number];
        let expand = |regex: String, (short, long): &(&str, &str)| regex.replace(short, long);
        RegexBuilder::new(&SHORTHANDS.iter().fold(regex.to_owned(), expand))
            .unicode(false)
            .build()
            .unwrap_or_else(|error| panic!("the pattern `{name}` is wrong: {error}"))
    })
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// The text with its secret parts hidden, if it has any.
pub fn hide(text: &str, names: &Names) -> Option<String> {
    if text.len() < SHORTEST_TOKEN && text.chars().all(is_in_name) {
        return None;
    }
    let mut secrets = by_pattern(text, names);
    secrets.extend(looks::random_parts(text));
    secrets.sort_by_key(|secret| secret.start);
    let (mut shown, mut copied) = (String::new(), 0);
    for secret in secrets {
        if secret.start > copied || shown.is_empty() {
            shown.extend([&text[copied..secret.start], HIDDEN]);
        }
        copied = copied.max(secret.end);
    }
    (copied > 0).then(|| shown + &text[copied..])
}

/// Where the table's patterns find secrets, in no order. The places may overlap.
pub fn by_pattern(text: &str, names: &Names) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let has_telling_name = text
        .split(|c| !is_in_name(c))
        .any(|name| (1..text.len()).contains(&name.len()) && names.telling(name) != Telling::No);
    if has_telling_name {
        for (number, pattern) in PATTERNS.iter().enumerate() {
            if let Cue::TellingName(signs) = pattern.cue
                && signs.iter().any(|sign| text.contains(sign))
            {
                search(number, text, 0..text.len(), names, &mut secrets);
            }
        }
    }
    let mut searched_to = [0; PATTERNS.len()];
    for (start, number) in cues_in(text) {
        if start < searched_to[number] {
            continue;
        }
        let part = match PATTERNS[number].cue {
            Cue::Program(_) => start..start + extent::of_command(&text[start..]),
            _ => 0..text.len(),
        };
        searched_to[number] = part.end;
        // A program's name by itself has no arguments.
        if matches!(PATTERNS[number].cue, Cue::Text(_)) || text[part.clone()].contains(' ') {
            search(number, text, part, names, &mut secrets);
        }
    }
    secrets
}

fn search(
    number: usize,
    text: &str,
    part: Range<usize>,
    names: &Names,
    secrets: &mut Vec<Range<usize>>,
) {
    let (pattern, regex) = (&PATTERNS[number], compiled(number));
    let (offset, haystack) = (part.start, &text[part]);
    let mut at = 0;
    while let Some(found) = regex.captures_at(haystack.as_bytes(), at) {
        let whole = found.get_match();
        // The space that ends one match may begin the next.
        at = (whole.end() - 1).max(whole.start() + 1);
        if let Some((secret, telling)) = candidate(pattern, &found, haystack, names) {
            let value = haystack[secret.clone()].trim_end_matches([',', ';']);
            let value = value.trim_matches(['"', '\'', '\\']);
            if secret.len() > LONGEST_PLAIN_VALUE || (!value.is_empty() && telling.hides(value)) {
                secrets.push(offset + secret.start..offset + secret.end);
                at = at.max(secret.end - 1);
            }
        }
    }
}

/// The value that a match points at, and how sure it is that it is a secret.
fn candidate(
    pattern: &Pattern,
    found: &Captures,
    text: &str,
    names: &Names,
) -> Option<(Range<usize>, Telling)> {
    let name = found.name("name").or(found.name("name2"));
    let telling = match name.map(|name| names.telling(&text[name.range()])) {
        Some(Telling::No) => return None,
        Some(Telling::Always) => Telling::Always,
        Some(telling) => telling.min(pattern.telling),
        None => pattern.telling,
    };
    let whole = found.get_match();
    let start = found
        .name("start")
        .or(found.name("start2"))
        .map_or(whole.end(), |start| start.start());
    let secret = match pattern.reach {
        Reach::Group => found.name("secret")?.range(),
        Reach::Word => extent::of_word(text, start),
        Reach::Line => extent::of_line(text, start),
        Reach::Assigned => extent::of_assigned(text, whole.start(), start),
    };
    let secret = text.floor_char_boundary(secret.start)..text.ceil_char_boundary(secret.end);
    Some((secret, telling))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for (number, pattern) in PATTERNS.iter().enumerate() {
            let has_group = compiled(number)
                .capture_names()
                .any(|name| name == Some("secret"));
            assert_eq!(has_group, pattern.reach == Reach::Group, "{}", pattern.name);
        }
    }

    #[test]
    fn hides_the_value_and_keeps_the_rest() {
        for (text, shown) in [
            ("spark.db.password=a b&c", "spark.db.password=*"),
            ("run --password x --memory 4", "run --password * --memory 4"),
            ("run --api-key='x y' -v", "run --api-key=* -v"),
            (r#"run -Ddb.password="x \" y" -v"#, "run -Ddb.password=* -v"),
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
                r#"cfg {"token": "x y", "n": 1}"#,
                r#"cfg {"token": * "n": 1}"#,
            ),
            ("a\npassword = x y\nb", "a\npassword = *\nb"),
            (
                "a:\n  token: |\n    x\n    y\n  b: 1",
                "a:\n  token: *\n  b: 1",
            ),
            ("token = <<-END\nx\n  END\nb", "token = *\nb"),
            (r#"["--token", "x"]"#, r#"["--token", *"#),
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
            (
                "mysql -uroot -p'x y' db && mkdir -p a",
                "mysql -uroot -p* db && mkdir -p a",
            ),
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
            ("run --token é€ -v", "run --token * -v"),
            ("id AKIAABCDEFGHIJKLMNOP end", "id * end"),
            (
                "<a><password>x y</password></a>",
                "<a><password>*</password></a>",
            ),
            ("-----BEGIN RSA PRIVATE KEY-----\nabc", "*"),
        ] {
            assert_eq!(
                hide(text, &Names::default()),
                Some(shown.replace('*', HIDDEN)),
                "{text}"
            );
        }
    }
}
