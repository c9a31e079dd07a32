//! Damaged source gives no panic, and no place outside its file. `PROPTEST_CASES=100000` makes a fuzzer of this.

use super::{Scratch, fixture, with_source};
use crate::source::written::Written;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::sync::LazyLock;

static EXPRESSIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let table = std::fs::read_to_string(fixture("source/console/expressions.txt")).unwrap();
    let entries = regex::Regex::new(r"(?m)^([^#\n][^⇒]*)⇒").unwrap();
    entries
        .captures_iter(&table)
        .map(|it| it[1].to_owned())
        .collect()
});

#[rustfmt::skip]
const SPLINTERS: &[&str] = &[
    "", "é", "\u{feff}", "\r\n", "\n", "\"", "\\", "\\u", "${", "%{", "~}", "#", "/*", "<<", "-", "0", "9999999999999999999",
    "null", "[]", "{}", "...", "[*]", "uuid()", "${uuid()}", "%", "&a ", "*a", ": ", "(", ",",
];
#[rustfmt::skip]
const FILES: &[&str] = &[
    "main.tf", "variables.tf", "terraform.tfvars", "generated.tf.json", "main_override.tf", "modules/job/main.tf",
    "data/emr.yaml", "data/job.json", "data/job.tftpl",
];

/// Where to cut, how many bytes, and what to put there.
type Splice = (Index, usize, String);

fn splices() -> impl Strategy<Value = Vec<Splice>> {
    let put =
        prop_oneof![3 => select(SPLINTERS).prop_map(str::to_owned), 1 => select(&EXPRESSIONS[..])];
    prop::collection::vec((any::<Index>(), 0..3_usize, put), 1..3)
}

fn spliced(text: &str, splices: &[Splice]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (at, length, put) in splices {
        let start = at.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), put.bytes());
    }
    bytes
}

fn assert_placed_within_files(value: &Written) {
    for span in [&value.origin.span, &value.origin.member]
        .into_iter()
        .flatten()
    {
        assert!(span.file.bytes.get(span.range.clone()).is_some());
    }
    let members = value.document().as_ref().unwrap_or(value).pairs();
    for (_, member) in members.unwrap_or_default() {
        assert_placed_within_files(&member);
    }
}

proptest! {
    #[test]
    fn a_damaged_expression(expression in select(&EXPRESSIONS[..]), splices in splices()) {
        let scratch = Scratch::copy_of("source/console");
        scratch.write("it.tf", [b"locals {\nit = (", &*spliced(&expression, &splices), b")\n}\n"].concat());
        assert_placed_within_files(&with_source(&scratch.root(), |source| source.local("it")));
    }

    #[test]
    fn a_damaged_file(file in select(FILES), splices in splices()) {
        let scratch = Scratch::copy_of("source/ways");
        scratch.write(file, spliced(&scratch.read(file), &splices));
        for reading in with_source(&scratch.root(), |source| source.readings()) {
            assert_placed_within_files(&reading.value);
        }
    }
}
