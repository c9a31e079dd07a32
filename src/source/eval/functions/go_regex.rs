//! Go's regular expressions, in the syntax of the `regex` crate.

/// Go's named classes are of ASCII alone, and it takes for plain characters some that are operators here.
pub fn translated(pattern: &str) -> String {
    let (mut out, mut rest) = (String::new(), pattern);
    // Whether the last thing in a class cannot start a range.
    let (mut in_class, mut after_set) = (false, false);
    while let Some(letter) = rest.chars().next() {
        let named_class = (in_class && rest.starts_with("[:")).then(|| rest.find(":]"));
        let length = match letter {
            '\\' if ["\\p{", "\\P{", "\\x{"]
                .iter()
                .any(|it| rest.starts_with(it)) =>
            {
                rest.find('}').map_or(rest.len(), |end| end + 1)
            }
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            '[' => named_class.flatten().map_or(1, |end| end + 2),
            _ => letter.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let set = ascii_class(token);
        match token {
            _ if let Some(set) = set => out.push_str(set),
            "\\b" | "\\B" => out.extend(["(?-u:", token, ")"]),
            "\\<" | "\\>" => out.push_str(&token[1..]),
            "[" | "&" | "~" if in_class => out.extend(["\\", token]),
            "-" if in_class && (after_set || out.ends_with('-')) => out.push_str("\\-"),
            "{" if !in_class && !is_repetition(rest) => out.push_str("\\{"),
            "[" => {
                // A `]` that comes first is a member.
                let after = rest.trim_prefix('^').trim_prefix(']');
                out.extend(["[", &rest[..rest.len() - after.len()]]);
                (rest, in_class) = (after, true);
            }
            _ => {
                in_class &= token != "]";
                out.push_str(token);
            }
        }
        after_set = set.is_some() || token.starts_with("[:");
    }
    out
}

fn ascii_class(escape: &str) -> Option<&'static str> {
    Some(match escape {
        "\\d" => "[0-9]",
        "\\D" => "[^0-9]",
        "\\w" => "[[:word:]]",
        "\\W" => "[[:^word:]]",
        "\\s" => r"[\t\n\f\r ]",
        "\\S" => r"[^\t\n\f\r ]",
        _ => return None,
    })
}

/// What follows a `{`: `2}`, `2,}` or `2,3}`.
fn is_repetition(rest: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let after = rest.trim_start_matches(is_digit).trim_prefix(',');
    rest.starts_with(is_digit) && after.trim_start_matches(is_digit).starts_with('}')
}
