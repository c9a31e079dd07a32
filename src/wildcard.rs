//! Patterns in which `*` is the only wildcard, since addresses hold brackets and dots.

pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    text.strip_prefix(first)
        .and_then(|text| text.strip_suffix(last))
        .and_then(|text| {
            middle
                .split('*')
                .try_fold(text, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn only_the_star_is_special() {
        assert!(matches("a.b[\"x\"]", "a.b[\"x\"]"));
        assert!(matches("module.*.this[*]", "module.a.b.this[0]"));
        assert!(matches("*", ""));
        assert!(!matches("a.b", "a.bc"));
        assert!(!matches("a.?", "a.b"));
        assert!(!matches("ab*ba", "aba"));
        assert!(!matches("*b*a*", "ab"));
    }
}
