//! What a text looks like: plain words, a pointer to a secret, or random.

use super::vocabulary::{FILE_ENDINGS, SETTINGS};
use itertools::Itertools;
use std::ops::Range;

/// Shorter random text cannot be told from a name.
const SHORTEST_RANDOM: usize = 20;
/// In one case there is less to go by, and AWS's own ids have up to 21 such characters.
const SHORTEST_RANDOM_IN_ONE_CASE: usize = 24;
const SHORTEST_GENERATED_PASSWORD: usize = 16;
/// MD5, SHA-1 and the SHA-2 family, in hex digits.
const DIGEST_LENGTHS: &[usize] = &[32, 40, 56, 64, 96, 128];
/// What follows one of these is public, however random it looks.
const BEFORE_PUBLIC_TEXT: &[&str] = &[
    "ssh-rsa ",
    "ssh-ed25519 ",
    "nistp256 ",
    "SHA256:",
    "sha256:",
    "h1:",
];
/// How digests and AWS's longer ids begin.
const PUBLIC_STARTS: &[&str] = &[
    "sha256-",
    "sha384-",
    "sha512-",
    "db-",
    "cluster-",
    "terraform-",
    "tf-",
];

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|part| !part.is_empty())
}

fn has(text: &str, class: fn(&u8) -> bool) -> bool {
    text.as_bytes().iter().any(class)
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_in_both_cases(text: &str) -> bool {
    has(text, u8::is_ascii_lowercase) && has(text, u8::is_ascii_uppercase)
}

/// Words and numbers as people write them in a name, a path or a sentence: `order_date`, `exports/2027/a.csv`.
pub fn plain(text: &str) -> bool {
    let is_word = |part: &str| {
        let letters = part.trim_matches(|c: char| c.is_ascii_digit());
        let is_numbered = letters.len() < part.len();
        let is_pronounceable = !is_in_both_cases(letters)
            || letters.len() < 4
            || wordy_share(letters) > 0.5
            || has_short_humps(letters);
        letters.chars().all(char::is_alphabetic)
            && is_pronounceable
            && part.len() <= if is_numbered { 12 } else { 30 }
            && (!is_numbered || letters.len() <= 4 || letters == "oauth")
    };
    // People keep to one case in a name, though not in a sentence.
    let keeps_its_case = |word: &str| {
        let shouts =
            |part: &str| part.len() > 4 && part.bytes().all(|byte| byte.is_ascii_uppercase());
        !parts(word).any(shouts) || !has(word, u8::is_ascii_lowercase)
    };
    parts(text).all(is_word)
        && text.split_whitespace().all(keeps_its_case)
        && !text
            .trim_end_matches(['!', '?'])
            .contains(['!', '#', '$', '%', '^'])
}

/// A short name in camel case whose every word has a vowel: `JobFlowId`.
fn has_short_humps(letters: &str) -> bool {
    let mut humps = letters
        .as_bytes()
        .chunk_by(|_, next| next.is_ascii_lowercase());
    let is_word =
        |hump: &[u8]| hump.len() > 1 && hump.iter().any(|it| b"aeiouyAEIOUY".contains(it));
    letters.len() <= 12 && humps.all(is_word)
}

pub fn like_setting(text: &str) -> bool {
    SETTINGS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// An ARN, a file or a variable: it says where a secret is kept, which a reviewer needs to see.
pub fn like_pointer(text: &str) -> bool {
    let is_variable = |name: &str| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    };
    let is_relative_path = !text.contains([':', '@', '=', '?'])
        && text
            .split_once('/')
            .is_some_and(|(_, rest)| rest.contains(['/', '.']));
    let is_file =
        !text.contains([':', '@', '?']) && FILE_ENDINGS.iter().any(|end| text.ends_with(end));
    let is_path = is_relative_path
        || is_file
        || ["/", "./", "~/", "file:/", "s3://"]
            .iter()
            .any(|start| text.starts_with(start));
    let is_one_word = !text.contains(char::is_whitespace);
    is_one_word
        && (text.starts_with("arn:aws")
            || (is_path && plain(text))
            || text
                .strip_circumfix("${", "}")
                .or(text.strip_prefix('$'))
                .is_some_and(is_variable))
}

/// The share of the text that lies in runs of four or more letters of one case, with vowels enough.
fn wordy_share(text: &str) -> f32 {
    let same_case = |a: &u8, b: &u8| {
        (a.is_ascii_lowercase() && b.is_ascii_lowercase())
            || (a.is_ascii_uppercase() && b.is_ascii_uppercase())
    };
    let (mut wordy, mut capital) = (0, None);
    for run in text.as_bytes().chunk_by(same_case) {
        let word = capital
            .iter()
            .filter(|_| run[0].is_ascii_lowercase())
            .chain(run);
        let length = word.clone().count();
        let vowels = word.filter(|byte| b"aeiouyAEIOUY".contains(byte)).count();
        if length >= 4 && vowels * 6 >= length {
            wordy += length;
        }
        capital = Some(run[0]).filter(|first| run.len() == 1 && first.is_ascii_uppercase());
    }
    wordy as f32 / text.len() as f32
}

/// How often a digit meets a letter, or a capital follows a small letter.
fn switches(text: &str) -> usize {
    let switches = |[a, b]: &&[u8; 2]| {
        a.is_ascii_digit() != b.is_ascii_digit()
            || (a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    text.as_bytes().array_windows().filter(switches).count()
}

fn is_random(token: &str) -> bool {
    let is_ulid =
        token.len() == 26 && token.starts_with("01") && !has(token, u8::is_ascii_lowercase);
    if is_ulid || PUBLIC_STARTS.iter().any(|start| token.starts_with(start)) {
        return false;
    }
    let is_random_in_one_case = |part: &str| {
        if is_hex(part) {
            part.len() > 32 && !DIGEST_LENGTHS.contains(&part.len()) && switches(part) >= 4
        } else {
            part.len() >= SHORTEST_RANDOM_IN_ONE_CASE
                && !is_in_both_cases(part)
                && switches(part) >= 5
        }
    };
    if parts(token).any(is_random_in_one_case) {
        return true;
    }
    // The rest of a path or a name is in one case, and must not water the random part down.
    let mixed = parts(token).filter(|part| is_in_both_cases(part)).join("");
    let is_padded = token.ends_with('=');
    let switch_rate = switches(&mixed) as f32 / mixed.len() as f32;
    let is_base64 = token.trim_prefix("+").contains('+');
    let most_wordy = match mixed.len() {
        32.. if is_base64 => 0.75,
        32.. => 0.6,
        _ if switch_rate > 0.2 => 0.6,
        _ => 0.4,
    };
    let has_long_part = parts(token).any(|part| part.len() >= 12 && is_in_both_cases(part));
    mixed.len() + 2 * usize::from(is_padded) >= SHORTEST_RANDOM
        && (has_long_part || is_base64 || mixed.len() >= 28)
        && (switch_rate > 0.33 || wordy_share(&mixed) < most_wordy)
}

/// As `random_password` makes them, with symbols.
fn is_generated_password(text: &str) -> bool {
    (SHORTEST_GENERATED_PASSWORD..=64).contains(&text.len())
        && text.contains(['!', '#', '$', '%', '&', '*', '?'])
        && !text.contains([' ', '\n', '\\', '"', '/', ',', '.'])
        && !["a-z", "0-9", "%Y"]
            .iter()
            .any(|pattern| text.contains(pattern))
        && (is_in_both_cases(text)
            || (text.len() >= SHORTEST_RANDOM_IN_ONE_CASE && switches(text) * 4 > text.len()))
        && has(text, u8::is_ascii_digit)
        && wordy_share(text) < 0.4
}

/// Where the text has long random-looking strings that are no digest, UUID or AWS id.
pub fn random_parts(text: &str) -> Vec<Range<usize>> {
    if is_generated_password(text) {
        return vec![Range {
            start: 0,
            end: text.len(),
        }];
    }
    let mut found = Vec::new();
    let is_in_token = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '_' | '-');
    for word in text.split([' ', '\n', '"', ',']) {
        if word.len() < SHORTEST_RANDOM || word.starts_with("arn:aws") {
            continue;
        }
        for token in word
            .split(|c| !is_in_token(c))
            .filter(|token| token.len() + 2 >= SHORTEST_RANDOM)
        {
            let Some(place) = text.substr_range(token) else {
                continue;
            };
            let (earlier, later) = (&text[..place.start], &text[place.end..]);
            let padding = later
                .bytes()
                .take(2)
                .take_while(|byte| *byte == b'=')
                .count();
            let is_host = token.starts_with("//") && later.starts_with('.');
            let place = place.start..place.end + padding;
            if !is_host
                && !BEFORE_PUBLIC_TEXT
                    .iter()
                    .any(|start| earlier.ends_with(start))
                && is_random(&text[place.clone()])
            {
                found.push(place);
            }
        }
    }
    found
}
