//! Files that the binary prints are kept current. Each failure names the command that mends it.

use crate::common::*;

#[test]
fn the_rule_reference_and_completions_are_current() {
    for (arguments, file) in [
        ("rules --markdown", "docs/rules.md"),
        ("completions bash", "completions/tfverdict.bash"),
        ("completions zsh", "completions/_tfverdict"),
        ("completions fish", "completions/tfverdict.fish"),
        ("completions powershell", "completions/_tfverdict.ps1"),
    ] {
        assert!(
            Workspace::new().run(arguments).stdout == read(root().join(file)),
            "run: cargo run -- {arguments} > {file}"
        );
    }
}

#[test]
fn the_readmes_sample_is_real_output() {
    let readme = read(root().join("README.md"));
    let sample = readme
        .split("```text\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let output = Workspace::with("seeds-aws5.28.0-tf1.5.7")
        .run("plan.json")
        .stdout;
    sample
        .lines()
        .filter(|line| line.trim() != "…")
        .for_each(|line| assert_holds(&output, &[line]));
    assert!(sample.lines().count() > 10);
}
