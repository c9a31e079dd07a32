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

/// Terraform's part of it is recorded in `fixtures/replanned/`.
#[test]
fn the_readmes_sample_is_real_output() {
    let readme = read(root().join("README.md"));
    let session = readme
        .split("```console\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let workspace = Workspace::with("example-aws6.46.0-tf1.15.5");
    let replanned = |name| read(root().join("fixtures/replanned").join(name));
    let fixed = workspace.pipe("--fix", read(workspace.path("plan.json")));
    let resource = |source: String| source.split_once("resource").unwrap().1.to_owned();
    assert_eq!(
        resource(read(workspace.path("main.tf"))),
        resource(replanned("main.tf"))
    );

    let outputs = [
        fixed.stdout,
        replanned("plan.txt"),
        workspace.pipe("", replanned("plan.json")).stdout,
    ];
    let steps: Vec<_> = session.split("$ ").skip(1).collect();
    assert_eq!(steps.len(), outputs.len());
    for (step, output) in steps.into_iter().zip(outputs) {
        let (_command, shown) = step.split_once('\n').unwrap();
        assert_holds(output, &[shown.trim_suffix("…\n")]);
    }
}
