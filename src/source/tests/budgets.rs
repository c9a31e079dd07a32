//! What would run away is unknown, and what is only shared is not.

use super::Scratch;

/// `it` at the end of a chain of locals, in each of which `@` is the one before.
fn chained(first: &str, step: &str, count: usize) -> String {
    let link = |at| {
        format!(
            "l{} = {}\n",
            at + 1,
            step.replace('@', &format!("local.l{at}"))
        )
    };
    let links: String = (0..count).map(link).collect();
    format!("l0 = {first}\n{links}it = local.l{count}")
}

/// With the stack that the program's threads have.
fn it(locals: String) -> String {
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    let evaluate = move || Scratch::new().it(&locals);
    thread.spawn(evaluate).unwrap().join().unwrap()
}

#[test]
fn what_runs_away_is_unknown() {
    let aliases = (0..40).map(|at| format!("k{}: &a{0} [*a{at}, *a{at}]\\n", at + 1));
    let aliases: String = aliases.collect();
    for locals in [
        "it = local.it".to_owned(),
        "a = [local.it, local.it]\nit = [local.a, local.a]".to_owned(),
        "t = \"$${templatestring(t, { t = t })}\"\nit = templatestring(local.t, { t = local.t })".to_owned(),
        chained("[1]", "[@, @]", 40),
        chained("[1]", "concat(@, @)", 40),
        chained("\"ab\"", "\"${@}${@}\"", 40),
        chained("\"ab\"", "replace(@, \"\", @)", 8),
        chained("\"\\\"\"", "jsonencode(@)", 40),
        chained("1", "@", 1000),
        chained("\"a\"", &format!("\"{}${{@}}{}\"", "%{if true}".repeat(50), "%{endif}".repeat(50)), 90),
        format!("it = regexall(\"A\", \"{}\")", "A".repeat(40_000)),
        "it = [for a in range(1000) : [for b in range(9) : regexall(\"${a}-${b}\", \"\")]]".to_owned(),
        format!("t = \"{}\"\nit = [for a in range(1000) : can({{}}[[local.t][a * 0]])]", "a".repeat(40_000)),
        "r = range(1000)\nit = setproduct(local.r, local.r, local.r)".to_owned(),
        "r = range(1000)\nit = [for a in local.r : [for b in local.r : [for c in local.r : 1 if false]]]".to_owned(),
        format!("it = yamldecode(\"k0: &a0 [1]\\n{aliases}\")"),
    ] {
        assert_eq!(it(locals.clone()), "Budget", "{locals:.200}");
    }
}

#[test]
fn a_local_is_evaluated_once_however_often_it_is_read() {
    assert_eq!(it(chained("1", "@ + @", 40)), (1u64 << 40).to_string());
}

#[test]
fn a_cycle_costs_only_what_reads_it() {
    let scratch = Scratch::new();
    scratch.write("main.tf", "locals {\na = local.a\nb = 1\n}");
    let values = super::with_source(&scratch.root(), |source| {
        ["a", "b"].map(|name| super::shown(&source.local(name)))
    });
    assert_eq!(values, ["Budget", "1"]);
}

#[test]
fn a_costly_call_in_a_loop_is_made_once_unless_it_reads_the_loops_names() {
    let each = |call: &str| {
        it(format!(
            "r = range(1000)\nit = sum(flatten([for a in range(2) : [for b in local.r : {call}]]))"
        ))
    };
    assert_eq!(each("length(reverse(local.r))"), "2000000");
    assert_eq!(each("length(concat(local.r, [b]))"), "Budget");
    assert_eq!(
        it("it = [for a in [1, 2] : sum(range(a * 500))]".to_owned()),
        "[124750,499500]"
    );
}

#[test]
fn an_object_too_large_to_parse_costs_its_file_and_a_block_of_that_size_does_not() {
    let items: String = (0..20_001).map(|at| format!("k{at} = 1\n")).collect();
    assert_eq!(it(format!("it = {{\n{items}}}")), "Unavailable");
    assert_eq!(it(format!("{items}it = local.k7")), "1");
}
