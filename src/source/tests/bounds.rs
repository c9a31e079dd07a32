//! Nothing outside the repository is read, or shown to exist.

use super::Scratch;

const READS: &[&str] = &[
    r#"file("PATH")"#,
    r#"templatefile("PATH", {})"#,
    r#"filesha1("PATH")"#,
    r#"fileexists("PATH")"#,
    r#"try(file("PATH.missing"), 1)"#,
    r#"fileset(dirname("PATH"), "*.txt")"#,
];

fn readable(scratch: &Scratch, path: &str) -> Vec<bool> {
    let read = |call: &&str| scratch.it(&format!("it = {}", call.replace("PATH", path)));
    READS.iter().map(|it| read(it) != "Unavailable").collect()
}

#[test]
fn a_file_beside_the_root_module_is_read_only_within_a_repository() {
    let scratch = Scratch::new();
    scratch
        .write("../shared/a.txt", "a")
        .write("own/a.txt", "a");
    let absolute = scratch.path("../shared/a.txt");
    let paths = [
        "../shared/a.txt",
        &absolute.to_str().unwrap().replace('\\', "/"),
    ];
    assert_eq!(readable(&scratch, "own/a.txt"), [true; 6]);
    assert_eq!(paths.map(|it| readable(&scratch, it)), [[false; 6]; 2]);
    scratch.write("../.git/a.txt", "a");
    assert_eq!(paths.map(|it| readable(&scratch, it)), [[true; 6]; 2]);
    assert_eq!(readable(&scratch, "../.git/a.txt"), [false; 6]);
    scratch.write(".git", "the root module is now a repository of its own");
    assert_eq!(paths.map(|it| readable(&scratch, it)), [[false; 6]; 2]);
}

#[cfg(unix)]
#[test]
fn no_link_leads_out() {
    let scratch = Scratch::new();
    scratch
        .write(".git/HEAD", "")
        .write("../outside/a.txt", "a")
        .write("../outside/a.tf", "locals { a = 1 }")
        .write("inside/a.txt", "a");
    for (target, link) in [
        ("../outside", "out"),
        ("inside", "in"),
        ("../outside/a.txt", "a.txt"),
        ("../outside/a.tf", "a.tf"),
    ] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    assert_eq!(readable(&scratch, "in/a.txt"), [true; 6]);
    assert_eq!(readable(&scratch, "out/a.txt"), [false; 6]);
    assert_eq!(scratch.it(r#"it = file("a.txt")"#), "Unavailable");
    assert_eq!(scratch.it("it = local.a"), "Unavailable");
}

#[test]
fn a_module_outside_the_repository_is_not_read() {
    let scratch = Scratch::copy_of("source/ways");
    std::fs::rename(scratch.path("modules/job"), scratch.path("../job")).unwrap();
    for name in ["main.tf", "plan.json"] {
        scratch.edit(name, "./modules/job", "../job");
    }
    scratch.edit("plan.json", "modules/job", "../job");
    let is_read = || {
        scratch
            .written("module.single.terraform_data.this", "input")
            .is_some()
    };
    assert!(is_read());
    scratch.write(".git/HEAD", "");
    assert!(!is_read());
}
