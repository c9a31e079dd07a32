//! Which config files apply, and how `allow` edits them.

use crate::common::*;
use serde_json::json;

const CONFIG: &str = ".tfverdict.toml";

fn fixture(name: &str) -> String {
    read(root().join("fixtures/config").join(name))
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A repository in `repo`, with a plan in `repo/envs/prod`.
fn repository() -> Workspace {
    let side = |value| json!({"parameters": {"ACME_HANDLE": value, "PAGE_TOKEN": "next"}});
    let plan = plan([change(
        "aws_batch_job_definition.it",
        side("old-handle"),
        side("new-handle"),
    )]);
    let workspace = Workspace::new();
    workspace
        .write("repo/.git/HEAD", "")
        .write("repo/envs/prod/plan.json", plan.to_string());
    workspace
}

#[test]
fn files_add_up_from_the_root_and_the_nearest_fail_on_wins() {
    let workspace = repository();
    let run =
        |arguments: &str| workspace.run_in("repo/envs/prod", &format!("plan.json {arguments}"));
    workspace
        .write(CONFIG, "above the repository, and never read")
        .write(
            "repo/.tfverdict.toml",
            "fail-on = 'real'\nhide = ['ACME_*']",
        )
        .write("repo/envs/prod/.tfverdict.toml", "hide = ['OTHER']");
    assert_eq!(run("").code, 1);
    assert_holds(run("").stdout, &["ACME_HANDLE  (sensitive value), changed"]);
    for format in ["text", "markdown"] {
        assert_holds(
            run(&format!("--format {format}")).stdout,
            &["Config: `.tfverdict.toml`, `envs/prod/.tfverdict.toml`."],
        );
    }
    workspace.write("repo/envs/.tfverdict.toml", "fail-on = 'never'");
    let summary = &run("--format json").json().0["summary"];
    assert_eq!(summary["passed"], true);
    assert_eq!(
        summary["config"],
        json!([CONFIG, "envs/.tfverdict.toml", "envs/prod/.tfverdict.toml"])
    );
    assert_holds(run("--config .tfverdict.toml").stdout, &["new-handle"]);
}

#[test]
fn write_starts_a_file_at_the_root_and_then_appends_to_the_nearest() {
    let workspace = repository();
    let run = |arguments: &str| {
        workspace.run_in(
            "repo/envs/prod",
            &format!("{arguments} --fail-on real plan.json"),
        )
    };
    assert_holds(
        run("allow --write --reason Agreed --until 2999-01-31").stdout,
        &["Added 1 waiver to `.tfverdict.toml`"],
    );
    let started = read(workspace.path("repo/.tfverdict.toml"));
    assert_holds(
        &started,
        &[
            "version = 1\n\n[[allow]]\n",
            "reason = \"Agreed\"\nuntil = 2999-01-31\n",
        ],
    );
    assert_eq!(run("").code, 0);
    assert_holds(
        run("allow --write --reason Again").stdout,
        &["Nothing needs"],
    );
    assert_eq!(read(workspace.path("repo/.tfverdict.toml")), started);

    let (nearest, kept) = (
        "repo/envs/.tfverdict.toml",
        "\u{feff}# Ours\r\nhide = ['A']",
    );
    workspace
        .write("repo/.tfverdict.toml", "")
        .write(nearest, kept);
    assert_eq!(
        (run("allow --write --reason Agreed").code, run("").code),
        (0, 0)
    );
    let appended = read(workspace.path(nearest));
    assert!(
        appended.starts_with(&format!("{kept}\r\n\r\n[[allow]]\r\n")),
        "{appended}"
    );
    assert_eq!(
        appended.matches('\n').count(),
        appended.matches("\r\n").count()
    );
}

#[test]
fn a_file_is_left_whole_where_it_cannot_be_edited() {
    let workspace = Workspace::with(SEEDS);
    for (config, arguments, cause) in [
        ("allow = []", "--reason a", "`[[allow]]` tables"),
        (
            "# Ours",
            "--reason a missing.json",
            "not everything could be judged",
        ),
        ("# Ours", "--reason TODO", "still `TODO`"),
        ("# Ours", "--reason a --until 2001-01-01", "has passed"),
    ] {
        let output = workspace
            .write(CONFIG, config)
            .run(&format!("allow --write plan.json {arguments}"));
        assert_eq!(
            (output.code, read(workspace.path(CONFIG))),
            (2, config.to_owned())
        );
        assert_holds(output.stderr, &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn an_edit_keeps_a_files_permissions_and_the_link_to_it() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let workspace = Workspace::with(SEEDS);
    let real = workspace.write("shared.toml", "").path("shared.toml");
    symlink(&real, workspace.path(CONFIG)).unwrap();
    for (mode, code) in [(0o440, 2), (0o640, 0)] {
        std::fs::set_permissions(&real, PermissionsExt::from_mode(mode)).unwrap();
        assert_eq!(
            workspace.run("allow --write --reason a plan.json").code,
            code
        );
        assert_eq!(read(&real).contains("[[allow]]"), code == 0);
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
    assert!(workspace.path(CONFIG).is_symlink());
}

/// Users keep these files. This one, and its fingerprints, must work in every later release.
#[test]
fn pinned_fingerprints_still_match() {
    let workspace = Workspace::new();
    let plan = fixture("pinned.json");
    let output = workspace
        .write(CONFIG, fixture("pinned.toml"))
        .pipe("--format json", plan);
    assert_eq!((output.code, output.stderr.as_str()), (0, ""));
    assert_eq!(
        output.json().0["summary"]["waived"],
        fixture("pinned.toml").matches("[[allow]]").count()
    );
}

#[test]
fn a_file_of_the_first_release_opens_whole_and_is_renewed_in_place() {
    let old = format!(
        "\u{feff}{}",
        fixture("version-1.toml").replace('\n', " # kept\r\n")
    );
    let (workspace, as_utf16) = (Workspace::with(SHAPES), Workspace::with(SHAPES));
    let before = workspace.write(CONFIG, &old).run("plan.json");
    assert_eq!(before.code, 1);
    assert_holds(
        before.stdout,
        &[
            "waived: `Mended at the next rebuild`",
            "waived: `Scratch clusters`",
        ],
    );
    assert_holds(
        before.stderr,
        &[
            "`aws_emr_cluster.removed` at `.tfverdict.toml:57` no longer matches",
            "--renew",
        ],
    );

    assert_holds(
        workspace.run("allow --renew plan.json").stdout,
        &["is renewed: `8643640fa3b635df` is now"],
    );
    let after = workspace.run("plan.json");
    assert_eq!((after.code, after.stderr.as_str()), (0, ""));
    let new = read(workspace.path(CONFIG));
    assert_eq!(old.lines().count(), new.lines().count());
    for (old, new) in old.split('\n').zip(new.split('\n')) {
        assert_eq!(old != new, old.starts_with("fingerprint"), "{new}");
        assert!(new.is_empty() || new.ends_with(" # kept\r"));
    }
    assert_holds(
        workspace.run("allow --renew plan.json").stdout,
        &["No waiver was renewed"],
    );

    as_utf16
        .write(CONFIG, utf16(&old))
        .run("allow --renew plan.json");
    assert_eq!(std::fs::read(as_utf16.path(CONFIG)).unwrap(), utf16(&new));
}

#[test]
fn renew_does_not_choose_between_two_plans() {
    let workspace = Workspace::new();
    let config =
        "[[allow]]\naddress = 'aws_emr_cluster.lowercase_keys'\nfingerprint = '0'\nreason = 'a'";
    workspace
        .write(CONFIG, config)
        .write("a.json", plan_text(SEEDS))
        .write("b.json", plan_text(SEEDS));
    assert_holds(
        workspace.run("allow --renew a.json b.json").stderr,
        &["fits several plans"],
    );
    assert_eq!(read(workspace.path(CONFIG)), config);
    let output = workspace.run("allow --renew --write --reason Rest a.json");
    assert_holds(output.stdout, &["is renewed", "Added 1 waiver"]);
    assert_eq!(workspace.run("a.json").code, 0);
}
