//! What `--fix` leaves alone, because an edit could change something else.

use super::*;

/// A cluster whose document is `local.list`, with more blocks beside it.
fn beside(blocks: &str) -> Workspace {
    let workspace = cluster();
    workspace
        .write(
            "locals.tf",
            format!("locals {{\n  it   = jsonencode(local.list)\n  list = {SMALL}\n}}\n"),
        )
        .write("more.tf", blocks);
    workspace
}

/// A cluster whose document is `a.json`, at the root of a repository.
fn reading_a_file() -> Workspace {
    let workspace = cluster();
    workspace
        .write(".git/HEAD", "")
        .write("locals.tf", locals(r#"file("a.json")"#))
        .write("a.json", in_small_letters()["$json"].to_string());
    workspace
}

/// Adds a resource of that plan, such as `block` writes.
fn add_cluster(plan: &mut Value, name: &str, change: Value) {
    plan["resource_changes"]
        .as_array_mut()
        .unwrap()
        .push(change);
    let resources = plan["configuration"]["root_module"]["resources"].as_array_mut();
    resources.unwrap().push(configured(name, "log_uri"));
}

#[test]
fn another_reader_of_the_place_stops_the_edit() {
    for (blocks, why) in [
        (
            r#"output "a" { value = local.list }"#,
            "also change `output.a`",
        ),
        (
            r#"output "a" { value = md5(local.it) }"#,
            "also change `output.a`",
        ),
        (
            r#"output "a" { value = filemd5("locals.tf") }"#,
            "also change `output.a`",
        ),
        (
            r#"output "a" { value = provider::b::c(local.list) }"#,
            "also change `output.a`",
        ),
        (
            r#"output "a" { value = "${timestamp()}${local.it}" }"#,
            "also change `output.a`",
        ),
        (
            r#"output "a" { value = lookup(local.list[0], "classification", "") }"#,
            "also change `output.a`",
        ),
        (
            "locals { unused = local.list[0].classification }",
            "`local.unused` would not evaluate",
        ),
        (
            "resource \"a_b\" \"c\" {\n count = 0\n d = local.list[0].classification\n}",
            "`a_b.c` would not evaluate",
        ),
        (
            "resource \"a_b\" \"c\" { for_each = local.list[0] }",
            "also change `a_b.c",
        ),
        (
            "module \"a\" {\n source = \"b/c/d\"\n list = local.list\n}",
            "also change `module.a`",
        ),
        ("resource \"a_b\" \"c\" {", "`more.tf` cannot be evaluated"),
    ] {
        assert_leaves(&beside(blocks), "plan.json", why);
    }
}

#[test]
fn a_reader_that_the_edit_does_not_reach_is_no_obstacle() {
    let workspace =
        beside("output \"a\" { value = length(local.list) }\nlocals { unused = local.list }\n");
    workspace.run("--fix plan.json");
    assert_holds(read(workspace.path("locals.tf")), &[CAPITAL]);
}

#[test]
fn a_file_that_a_provider_reads_by_its_name_is_left() {
    for argument in [
        r#"source = "emr/a.json""#,
        r#"source_dir = "${path.module}/emr""#,
    ] {
        let workspace = cluster();
        workspace
            .write("locals.tf", locals(r#"file("emr/a.json")"#))
            .write("emr/a.json", in_small_letters()["$json"].to_string())
            .write(
                "more.tf",
                format!("resource \"a_b\" \"c\" {{ {argument} }}"),
            );
        assert_leaves(&workspace, "plan.json", "also change `a_b.c`");
    }
}

#[test]
fn a_parameter_that_happens_to_be_empty_is_not_deleted() {
    let planned =
        json!([{"Classification": "spark", "Configurations": [], "Properties": {"a": "1"}}]);
    let workspace = resource(IT, DOCUMENT, returned(), json!({"$json": planned}));
    let entry = |nested| {
        format!(
            r#"jsonencode([{{ Classification = "spark", Properties = {{ a = "1" }}, Configurations = {nested} }}])"#
        )
    };
    workspace.write("more.tf", "locals { nested = [] }");
    for (nested, why) in [
        ("local.nested", "computes the value"),
        ("[ /* none yet */ ]", "comment"),
    ] {
        assert_leaves(
            workspace.write("locals.tf", locals(&entry(nested))),
            "plan.json",
            why,
        );
    }
}

#[test]
fn source_that_is_not_the_planned_one_is_left() {
    let changed = cluster();
    assert_leaves(
        changed.edit("locals.tf", "spark", "hive"),
        "plan.json",
        "no longer what was planned",
    );
    let rewired = cluster();
    assert_leaves(
        rewired.edit("main.tf", "local.it", "local.other"),
        "plan.json",
        "no longer what was planned",
    );
}

#[test]
fn caches_and_generated_files_are_left() {
    let workspace = cluster();
    workspace
        .write(
            "locals.tf",
            locals(r#"file(".terraform/modules/a/a.json")"#),
        )
        .write(
            ".terraform/modules/a/a.json",
            in_small_letters()["$json"].to_string(),
        );
    assert_leaves(&workspace, "plan.json", "a remote module or a cache");
    let workspace = cluster();
    assert_leaves(
        workspace.edit("locals.tf", "locals", "# Generated by a script.\nlocals"),
        "plan.json",
        "`locals.tf` is generated",
    );
}

/// A root module in `prod/`, whose cluster is in the module `shared/` beside it.
fn with_shared_module(attribute: &str, before: Value, after: Value) -> Workspace {
    shared(IT, attribute, before, after)
}

fn shared(address: &str, attribute: &str, before: Value, after: Value) -> Workspace {
    let mut plan = plan_for(address, attribute, before, after);
    let module = plan["configuration"]["root_module"].take();
    plan["configuration"]["root_module"] =
        json!({"module_calls": {"emr": {"source": "../shared", "module": module}}});
    plan["resource_changes"][0]["address"] = format!("module.emr.{address}").into();
    let workspace = Workspace::new();
    workspace
        .write(".git/HEAD", "")
        .write(
            "prod/main.tf",
            "module \"emr\" {\n  source = \"../shared\"\n}\n",
        )
        .write("prod/plan.json", plan.to_string())
        .write("shared/main.tf", block(address, attribute));
    workspace
}

#[test]
fn a_shared_module_gets_only_the_spelling_of_aws() {
    let workspace = with_shared_module(DOCUMENT, returned(), in_small_letters());
    workspace.write("shared/locals.tf", locals(&format!("jsonencode({SMALL})")));
    workspace.run("--fix prod/plan.json");
    assert_holds(read(workspace.path("shared/locals.tf")), &[CAPITAL]);

    let workspace = with_shared_module("applications", json!(["Spark"]), json!(["spark"]));
    workspace.write("shared/locals.tf", locals(r#"["spark"]"#));
    assert_leaves(
        &workspace,
        "prod/plan.json",
        "outside the root module's folder",
    );

    // Another caller may pass a folder with its slash.
    let workspace = with_shared_module("log_uri", "s3n://logs/".into(), "s3://logs".into());
    workspace.write("shared/locals.tf", locals(r#""s3://${lower("LOGS")}""#));
    assert_leaves(
        &workspace,
        "prod/plan.json",
        "outside the root module's folder",
    );
}

#[test]
fn two_plans_are_heard_before_either_gets_its_edit() {
    let applied = |name: &str| plan_for(IT, "applications", json!([name]), json!(["spark"]));
    let workspace = resource(IT, "applications", json!(["Spark"]), json!(["spark"]));
    workspace.write("locals.tf", locals(r#"["spark"]"#));

    workspace.write("other.json", applied("SPARK").to_string());
    assert_leaves(
        &workspace,
        "plan.json other.json",
        "a different edit in the same place",
    );
    let offered = workspace.run("--format json plan.json other.json").json();
    assert_eq!(offered.0["summary"]["fixable"]["safe"], 0);

    let mut content = applied("spark");
    content["resource_changes"][0] = acting(content["resource_changes"][0].take(), &["no-op"]);
    workspace.write("other.json", content.to_string());
    assert_leaves(
        &workspace,
        "plan.json other.json",
        "also change the plan `other.json`",
    );

    workspace.write("other.json", "{");
    assert_eq!(workspace.run("--fix plan.json other.json").code, 2);
    assert_eq!(read(workspace.path("locals.tf")), locals(r#"["spark"]"#));

    workspace.write("other.json", applied("Spark").to_string());
    workspace.run("--fix plan.json other.json");
    assert_eq!(read(workspace.path("locals.tf")), locals(r#"["Spark"]"#));
}

#[test]
fn resources_that_share_a_place_are_mended_together_or_not_at_all() {
    let (other, [returned, written]) = ("aws_emr_cluster.other", ["s3n://logs/", "s3://logs"]);
    for (action, after) in [(REPLACE, "s3://logs/"), (&["no-op"][..], written)] {
        let mut plan = plan_for(IT, "log_uri", returned.into(), written.into());
        let sibling = change(
            other,
            json!({"log_uri": returned}),
            json!({"log_uri": written}),
        );
        add_cluster(&mut plan, other, acting(sibling, action));
        let workspace = Workspace::new();
        workspace
            .write("main.tf", block(IT, "log_uri") + &block(other, "log_uri"))
            .write("plan.json", plan.to_string());
        assert_mends(
            &workspace,
            "locals.tf",
            &locals("\"s3://logs\""),
            &locals(&format!("\"{after}\"")),
        );
    }
}

#[test]
fn the_harmful_edits_are_singled_out_among_many() {
    const MANY: usize = 60;
    let (seen, hashed) = ([7, 8, 40], [13, 59]);
    let changes = (0..MANY).map(|at| {
        change(
            &format!("{IT}[{at}]"),
            json!({DOCUMENT: returned()}),
            json!({DOCUMENT: in_small_letters()}),
        )
    });
    let mut plan = plan(changes);
    plan["configuration"] = json!({"root_module": {"resources": [{
        "address": IT,
        "count_expression": {"constant_value": MANY},
        "expressions": {DOCUMENT: {"references": ["local.it", "count.index"]}},
    }]}});
    let readers = seen.iter().map(|at| format!("local.it[{at}]")).chain(
        hashed
            .iter()
            .map(|at| format!("md5(jsonencode(local.it[{at}]))")),
    );
    let outputs: String = readers
        .enumerate()
        .map(|(at, value)| format!("output \"o{at}\" {{ value = {value} }}\n"))
        .collect();
    let main = block(IT, DOCUMENT).replace(
        "local.it",
        &format!("jsonencode(local.it[count.index])\n  count = {MANY}"),
    );
    let workspace = Workspace::new();
    workspace
        .write("main.tf", main + &outputs)
        .write("plan.json", plan.to_string());
    let list = |is_small: &dyn Fn(usize) -> bool| {
        let lines =
            (0..MANY).map(|at| format!("    {},\n", if is_small(at) { SMALL } else { CAPITAL }));
        locals(&format!("[\n{}  ]", lines.collect::<String>()))
    };
    assert_mends(
        &workspace,
        "locals.tf",
        &list(&|_| true),
        &list(&|at| seen.contains(&at) || hashed.contains(&at)),
    );
}

#[test]
fn a_null_that_only_a_type_supplies_has_no_edit() {
    let written = json!([{"Classification": "spark", "Properties": {"a": "1"}}]);
    let mut planned = written.clone();
    planned[0]["Configurations"] = Value::Null;
    let mut plan = plan_for(IT, DOCUMENT, returned(), json!({"$json": planned}));
    plan["variables"] = json!({"list": {"value": written}});
    let of = "{ Classification = string, Properties = map(string), Configurations = optional(list(string)) }";
    let workspace = cluster();
    workspace
        .write("plan.json", plan.to_string())
        .write("locals.tf", locals("jsonencode(var.list)"))
        .write(
            "more.tf",
            format!("variable \"list\" {{\n type = list(object({of}))\n default = {CAPITAL}\n}}"),
        );
    assert_leaves(&workspace, "plan.json", "computes the value");
}

#[test]
fn another_root_module_that_reads_the_file_is_heard() {
    for argument in [r#"source = "../a.json""#, r#"etag = filemd5("../a.json")"#] {
        let workspace = reading_a_file();
        workspace
            .write(
                "other/main.tf",
                format!("resource \"a_b\" \"c\" {{ {argument} }}"),
            )
            .write("other/plan.json", plan([]).to_string());
        assert_leaves(
            &workspace,
            "plan.json other/plan.json",
            "also change the plan `other/plan.json`",
        );
    }
}

const TASK_IT: &str = "aws_ecs_task_definition.it";

#[test]
fn a_default_that_depends_on_other_values_is_not_added_to_a_shared_module() {
    let router = json!({"name": "a", "image": "a", "firelensConfiguration": {"type": "fluentbit"}});
    let mut returned = router.clone();
    returned["user"] = "0".into();
    let [before, after] = [returned, router].map(|it| json!({"$json": [it]}));
    let source = locals(
        r#"jsonencode([{ name = "a", image = "a", firelensConfiguration = { type = "fluentbit" } }])"#,
    );

    let workspace = shared(
        TASK_IT,
        "container_definitions",
        before.clone(),
        after.clone(),
    );
    workspace.write("shared/locals.tf", &source);
    assert_leaves(
        &workspace,
        "prod/plan.json",
        "outside the root module's folder",
    );

    let own = resource(TASK_IT, "container_definitions", before, after);
    own.write("locals.tf", &source).run("--fix plan.json");
    assert_holds(read(own.path("locals.tf")), &[r#"user = "0""#]);
}

#[test]
fn no_edit_finishes_a_word_that_an_expression_begins() {
    for (address, attribute, applied, planned, written) in [
        (TASK_IT, "memory", "2048", "2GB", r#""${1 + 1}GB""#),
        (TASK_IT, "cpu", "1024", "1 vCPU", r#""${2 - 1} vCPU""#),
        (
            "aws_emr_instance_group.it",
            "bid_price",
            "00.50",
            "0.5",
            r#""${1 - 1}.${2 + 3}""#,
        ),
        (
            "aws_emr_instance_group.it",
            "bid_price",
            "0.50",
            "0.5",
            r#""0.${2 + 3}""#,
        ),
    ] {
        let workspace = resource(address, attribute, applied.into(), planned.into());
        workspace.write("locals.tf", locals(written));
        assert_leaves(&workspace, "plan.json", "expression");
    }
}

#[test]
fn no_edit_papers_over_a_stray_key() {
    let [before, after] = [
        json!({"Classification": "a", "Properties": {}}),
        json!({"Classification": "a", "Property": {"b": "1"}}),
    ];
    let workspace = resource(
        IT,
        DOCUMENT,
        json!({"$json": [before]}),
        json!({"$json": [after]}),
    );
    workspace.write(
        "locals.tf",
        locals(r#"jsonencode([{ Classification = "a", Property = { b = "1" } }])"#),
    );
    assert_leaves(&workspace, "plan.json", "");

    let task =
        |environment| json!({"$json": [{"name": "a", "image": "a", "environment": environment}]});
    let workspace = resource(
        TASK_IT,
        "container_definitions",
        task(json!([])),
        task(json!([{"name": "A"}])),
    );
    let source = locals(
        r#"jsonencode([{ name = "a", image = "a", environment = [{ name = "A", vaule = "1" }] }])"#,
    );
    workspace.write("locals.tf", &source);
    assert_lacks(
        workspace.run("--fix plan.json").stdout,
        "no longer what was planned",
    );
    assert_eq!(read(workspace.path("locals.tf")), source);
}

#[test]
fn a_line_that_has_another_attributes_value_is_not_shown() {
    for other in ["\"CANARY-bind\"", "90210", r#""${lower("CANARY-bind")}""#] {
        let workspace = cluster();
        let source = format!(
            "locals {{\n  it  = jsonencode(local.all.list)\n  all = {{ list = {SMALL}, bind = {other} }}\n}}\n"
        );
        let report = workspace.write("locals.tf", source).run("plan.json").stdout;
        assert_holds(&report, &["locals.tf:3 (not shown)"]);
        assert_lacks(&report, other);
    }
}

#[test]
fn a_key_that_is_also_a_value_of_the_same_document_is_left() {
    let document =
        |key: &str| json!({"$json": [{key: "spark", "Properties": {"a": "classification"}}]});
    let workspace = resource(
        IT,
        DOCUMENT,
        document("Classification"),
        document("classification"),
    );
    let source = r#"jsonencode([for key in ["classification"] : { (key) = "spark", Properties = { a = key } }])"#;
    workspace.write("locals.tf", locals(source));
    assert_leaves(&workspace, "plan.json", "would not give exactly that value");
}

#[test]
fn a_block_without_instances_is_heard_unless_it_needs_the_same_edit() {
    let dormant = |type_name: &str, attribute: &str| {
        beside(&format!(
            "resource \"{type_name}\" \"b\" {{\n count = 0\n {attribute} = local.it\n}}"
        ))
    };
    assert_leaves(
        &dormant("a_b", DOCUMENT),
        "plan.json",
        "also change `a_b.b`",
    );
    assert_leaves(
        &dormant(CLUSTER, "name"),
        "plan.json",
        "also change `aws_emr_cluster.b`",
    );
    let variant = dormant(CLUSTER, DOCUMENT);
    variant.run("--fix plan.json");
    assert_holds(read(variant.path("locals.tf")), &[CAPITAL]);
}

#[test]
fn a_file_that_a_root_module_without_a_plan_reads_is_left() {
    let with_other = |path: &str| {
        let workspace = reading_a_file();
        workspace.write("other/a.json", "[]").write(
            "other/main.tf",
            format!("output \"a\" {{ value = length(jsondecode(file(\"{path}\"))) }}"),
        );
        workspace
    };
    let is_mended = |workspace: &Workspace, plans: &str| {
        workspace.run(&format!("--fix {plans}"));
        read(workspace.path("a.json")).contains("Classification")
    };
    for path in ["../a.json", "${path.module}/../a.json"] {
        let workspace = with_other(path);
        assert_leaves(
            &workspace,
            "plan.json",
            "`other/main.tf` reads the same file",
        );
        workspace.write("other/plan.json", plan([]).to_string());
        assert!(is_mended(&workspace, "plan.json other/plan.json"));
    }
    assert!(is_mended(&with_other("a.json"), "plan.json"));
}

#[test]
fn a_file_is_left_whatever_kind_of_block_or_configuration_file_names_it() {
    let in_json = r#"{"output": {"a": {"value": "${file(\"../a.json\")}"}}}"#;
    for (file, text, why) in [
        ("other/main.tofu.json", in_json, "reads the same file"),
        ("other/main.tf.json", in_json, "reads the same file"),
        (
            "upload.tf",
            "resource \"a_b\" \"c\" {\n count = 0\n source = \"a.json\"\n}",
            "also change `a_b.c`",
        ),
    ] {
        let workspace = reading_a_file();
        workspace.write(file, text);
        assert_leaves(&workspace, "plan.json", why);
    }
}

#[test]
fn a_default_is_not_written_where_a_variable_can_change_what_it_depends_on() {
    let router = json!({"name": "a", "firelensConfiguration": {"type": "fluentbit"}});
    let mut as_root = router.clone();
    as_root["user"] = "0".into();
    let ports = |mapping| json!({"name": "a", "portMappings": [mapping]});
    let (one_port, both) = (
        ports(json!({"containerPort": 80})),
        ports(json!({"containerPort": 80, "hostPort": 80})),
    );
    let others = r#"locals {
      nothing = null
      port    = 80
      lens    = { type = "fluentbit" }
      mode    = "host"
    }"#;
    let (lens, port) = (
        r#"firelensConfiguration = { type = "fluentbit" }"#,
        "portMappings = [{ containerPort = 80 }]",
    );
    for (before, after, fields, mode, edit) in [
        (&as_root, &router, lens, "local.mode", Some(r#"user = "0""#)),
        (
            &as_root,
            &router,
            &format!("{lens}, user = null"),
            "local.mode",
            Some(r#"user = "0""#),
        ),
        (
            &as_root,
            &router,
            &format!("{lens}, user = local.nothing"),
            "local.mode",
            None,
        ),
        (
            &as_root,
            &router,
            "firelensConfiguration = local.lens",
            "local.mode",
            None,
        ),
        (&both, &one_port, port, r#""host""#, Some("hostPort = 80")),
        (&both, &one_port, port, "local.mode", None),
        (
            &both,
            &one_port,
            "portMappings = [{ containerPort = local.port }]",
            r#""host""#,
            None,
        ),
    ] {
        let [before, after] = [before, after]
            .map(|it| json!({"network_mode": "host", "container_definitions": {"$json": [it]}}));
        let mut plan = plan([change(TASK_IT, before, after)]);
        let mut resource = configured(TASK_IT, "container_definitions");
        resource["expressions"]["network_mode"] = match mode {
            "local.mode" => json!({"references": [mode]}),
            _ => json!({"constant_value": "host"}),
        };
        plan["configuration"] = json!({"root_module": {"resources": [resource]}});
        let workspace = Workspace::new();
        workspace
            .write("plan.json", plan.to_string())
            .write("others.tf", others)
            .write(
                "main.tf",
                block(
                    TASK_IT,
                    &format!("network_mode = {mode}\n container_definitions"),
                ),
            )
            .write(
                "locals.tf",
                locals(&format!(r#"jsonencode([{{ name = "a", {fields} }}])"#)),
            );
        match edit {
            Some(edit) => {
                workspace.run("--fix plan.json");
                assert_holds(read(workspace.path("locals.tf")), &[edit]);
            }
            None => assert_leaves(&workspace, "plan.json", "suits only today's value"),
        }
    }
}

#[test]
fn to_give_up_on_what_is_dropped_is_a_choice() {
    let step = |args| json!([{"name": "a", "hadoop_jar_step": [{"args": args}]}]);
    let workspace = resource(
        IT,
        "step",
        step(json!(["a", "b"])),
        step(json!(["a", "", "b"])),
    );
    let source = locals(r#"[{ name = "a", hadoop_jar_step = [{ args = ["a", "", "b"] }] }]"#);
    workspace.write("locals.tf", &source).run("--fix plan.json");
    assert_eq!(read(workspace.path("locals.tf")), source);
    workspace.run("--fix=all plan.json");
    assert_holds(read(workspace.path("locals.tf")), &[r#"["a", "b"]"#]);
}

#[test]
fn a_long_chain_of_locals_does_not_stop_an_edit() {
    let link = |at: usize| format!("a{:04} = merge(local.a{at:04}, {{}})\n", at + 1);
    let chain: String = (0..900).map(link).collect();
    let workspace = beside(&format!("locals {{\na0000 = {{}}\n{chain}}}"));
    workspace.run("--fix plan.json");
    assert_holds(read(workspace.path("locals.tf")), &[CAPITAL]);
}
