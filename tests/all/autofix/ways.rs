//! Source before and after, for each kind of edit and each way of writing.

use super::*;

/// A cluster whose document is `planned`, where EMR has `returned()`.
fn cluster_with(planned: Value) -> Workspace {
    resource(IT, DOCUMENT, returned(), json!({"$json": planned}))
}

fn with_empty_list() -> Workspace {
    cluster_with(
        json!([{"Classification": "spark", "Configurations": [], "Properties": {"a": "1"}}]),
    )
}

fn task(before: Value, after: Value) -> Workspace {
    let [before, after] = [before, after].map(|mut container| {
        container["name"] = "app".into();
        json!({"$json": [container]})
    });
    resource(
        "aws_ecs_task_definition.it",
        "container_definitions",
        before,
        after,
    )
}

#[track_caller]
fn assert_local(workspace: &Workspace, before: &str, after: &str) {
    assert_mends(workspace, "locals.tf", &locals(before), &locals(after));
}

#[test]
fn a_recorded_configuration_is_mended_where_each_value_is_written() {
    let workspace = Workspace::with(WRITTEN);
    let before = snapshot(&workspace);
    assert_eq!(workspace.run("--fix=all plan.json").code, 1);
    let diff = |((name, old), (_, new)): (&Saved, &Saved)| {
        let [old, new] = [old, new].map(|it| String::from_utf8_lossy(it).replace('\r', "␍"));
        let diff = similar::TextDiff::from_lines(&old, &new);
        diff.unified_diff()
            .context_radius(0)
            .header(name, name)
            .to_string()
    };
    let after = snapshot(&workspace);
    insta::assert_snapshot!(before.iter().zip(&after).map(diff).collect::<String>());
    workspace.run("--fix=all plan.json");
    assert!(snapshot(&workspace) == after);
}

#[test]
fn recorded_findings_of_every_rule_with_an_exact_edit_are_ended() {
    for (name, due) in [(EMR, 15), (BATCH, 7), (ECS, 5), (EDGES, 6)] {
        let workspace = Workspace::with(name);
        let report = workspace.run("--fix --format json plan.json").json();
        assert!(
            report.0["summary"]["fixable"]["safe"].as_u64().unwrap() >= due,
            "{name}: {}",
            report.0["summary"]
        );
        let again = workspace.run("--fix --format json plan.json").json();
        assert_eq!(again.0["summary"]["changed_files"], json!([]), "{name}");
    }
}

#[test]
fn a_member_goes_with_its_comma_and_its_line() {
    let (first, last) = (r#"Classification = "spark""#, r#"Properties = { a = "1" }"#);
    let kept = format!("jsonencode([{{ {first}, {last} }}])");
    for members in [
        format!("Configurations = [], {first}, {last}"),
        format!("{first}, Configurations = [], {last}"),
        format!("{first}, {last}, Configurations = []"),
    ] {
        assert_local(
            &with_empty_list(),
            &format!("jsonencode([{{ {members} }}])"),
            &kept,
        );
    }
    assert_local(
        &with_empty_list(),
        &format!("jsonencode([{{\n\t{first},\n\t{last},\n\tConfigurations = [\n\t]\n}}])"),
        &format!("jsonencode([{{\n\t{first},\n\t{last},\n}}])"),
    );
}

#[test]
fn comments_stay_and_columns_are_lined_up_again() {
    let container = json!({"image": "a", "cpu": 1});
    let with_default = json!({"image": "a", "cpu": 1, "versionConsistency": "enabled"});
    assert_local(
        &task(container.clone(), with_default.clone()),
        r#"jsonencode([{
    name               = "app" # short
    versionConsistency = "enabled" # the default
    image              = "a" // long
    cpu = 1
  }])"#,
        r#"jsonencode([{
    name               = "app" # short
    # the default
    image              = "a" // long
    cpu = 1
  }])"#,
    );
    assert_local(
        &task(container, with_default),
        r#"jsonencode([{
    name               = "app" # short
    cpu                = 1     # one
    versionConsistency = "enabled"
    image              = "${"a"}" // a = b
  }])"#,
        r#"jsonencode([{
    name  = "app"    # short
    cpu   = 1        # one
    image = "${"a"}" // a = b
  }])"#,
    );
}

#[test]
fn a_bom_crlf_and_tabs_stay() {
    let no_properties = || {
        let returned = json!({"$json": [{"Classification": "spark", "Properties": {}}]});
        resource(
            IT,
            DOCUMENT,
            returned,
            json!({"$json": [{"classification": "spark"}]}),
        )
    };
    assert_mends(
        &no_properties(),
        "locals.tf",
        "\u{feff}locals {\r\n\tit = jsonencode([{\r\n\t\tclassification = \"spark\" # é\r\n\t}])\r\n}",
        "\u{feff}locals {\r\n\tit = jsonencode([{\r\n\t\tClassification = \"spark\" # é\r\n\t\tProperties     = {}\r\n\t}])\r\n}",
    );
    assert_mends(
        no_properties().write("locals.tf", locals(r#"file("a.json")"#)),
        "a.json",
        "[{\r\n\t\"classification\": \"spark\"\r\n}]",
        "[{\r\n\t\"Classification\": \"spark\",\r\n\t\"Properties\": {}\r\n}]",
    );
}

#[test]
fn yaml_keeps_its_dashes_and_its_comments() {
    let workspace = with_empty_list();
    workspace.write(
        "locals.tf",
        locals(r#"jsonencode(yamldecode(file("a.yaml")))"#),
    );
    let kept = "- Classification: spark # one\n  Properties: {a: '1'}\n";
    for before in [
        "- Configurations: []\n  Classification: spark # one\n  Properties: {a: '1'}\n",
        "- Classification: spark # one\n  Configurations: []\n  Properties: {a: '1'}\n",
    ] {
        assert_mends(&workspace, "a.yaml", before, kept);
    }
    let kept = json!({"name": "B", "value": "b"});
    let workspace = task(
        json!({"environment": [kept]}),
        json!({"environment": [{"name": "A"}, kept]}),
    );
    workspace.write(
        "locals.tf",
        locals(r#"jsonencode(yamldecode(file("a.yaml")))"#),
    );
    assert_mends(
        &workspace,
        "a.yaml",
        "- name: app\n  environment:\n    - name: A\n    - name: B\n      value: b\n",
        "- name: app\n  environment:\n    - name: B\n      value: b\n",
    );
}

#[test]
fn items_move_with_their_comments_and_their_own_edits() {
    let limit = |name| json!({"name": name, "softLimit": 1});
    let workspace = task(
        json!({"ulimits": [limit("a"), limit("b")]}),
        json!({"ulimits": [limit("b"), limit("a")]}),
    );
    let list = |first, second| {
        format!("jsonencode([{{ name = \"app\", ulimits = [\n{first}{second}  ] }}])")
    };
    let a = "    # Above.\n    { name = \"a\", softLimit = 1 },\n";
    let b = "    { name = \"b\", softLimit = 1 }, # Beside.\n";
    assert_local(&workspace, &list(b, a), &list(a, b));

    let joined = r#"jsonencode([{ name = "app", ulimits = concat([{ name = "b", softLimit = 1 }], [{ name = "a", softLimit = 1 }]) }])"#;
    assert_leaves(
        workspace.write("locals.tf", locals(joined)),
        "plan.json",
        "The expression at `locals.tf:2`",
    );
}

#[test]
fn a_string_is_edited_where_it_is_spelt() {
    let logs = || {
        resource(
            IT,
            "log_uri",
            "s3n://logs/emr/".into(),
            "s3://logs/emr".into(),
        )
    };
    assert_local(&logs(), r#""s3://logs/emr""#, r#""s3://logs/emr/""#);
    assert_local(
        &logs(),
        r#""s3://${lower("LOGS/EMR")}""#,
        r#""s3://${lower("LOGS/EMR")}/""#,
    );
    assert_local(
        &logs(),
        r#"format("s3://%s/%s", "logs", "emr")"#,
        r#"format("s3://%s/%s/", "logs", "emr")"#,
    );
    assert_mends(
        logs().write("locals.tf", locals(r#"yamldecode(file("a.yaml")).logs"#)),
        "a.yaml",
        "logs: s3://logs/emr # here\n",
        "logs: s3://logs/emr/ # here\n",
    );
    assert_leaves(
        logs().write("locals.tf", locals(r#"lower("S3://LOGS/EMR")"#)),
        "plan.json",
        "computes the value",
    );
}

#[test]
fn text_from_a_plan_stays_text() {
    let applied = "{\"a\": \"${b} %{c}\",\n \"d\": 1}\n";
    let security = |planned: &str| {
        resource(
            "aws_emr_security_configuration.it",
            "configuration",
            applied.into(),
            planned.into(),
        )
    };
    let planned = r#"{"a":"${b} %{c}","d":1}"#;
    let as_heredoc = "{\"a\": \"$${b} %%{c}\",\n \"d\": 1}\n";
    assert_local(
        &security(planned),
        r#""{\"a\":\"$${b} %%{c}\",\"d\":1}""#,
        r#""{\"a\": \"$${b} %%{c}\",\n \"d\": 1}\n""#,
    );
    assert_local(
        &security(&format!("{planned}\n")),
        "<<-END\n    {\"a\":\"$${b} %%{c}\",\"d\":1}\n  END",
        "<<-END\n    {\"a\": \"$${b} %%{c}\",\n     \"d\": 1}\n  END",
    );
    assert_local(
        &security(planned),
        r#"jsonencode({ a = "$${b} %%{c}", d = 1 })"#,
        &format!("<<JSON\n{as_heredoc}JSON"),
    );
    let in_file = security(planned);
    assert_mends(
        in_file.write("locals.tf", locals(r#"file("a.json")"#)),
        "a.json",
        planned,
        applied,
    );

    let with_crlf = applied.replace('\n', "\r\n");
    let in_file = security(&with_crlf);
    in_file
        .write("locals.tf", locals(r#"file("a.json")"#))
        .write("a.json", with_crlf);
    assert_leaves(&in_file, "plan.json", "line ends");
}

#[test]
fn a_reference_moves_to_the_attribute_that_was_applied() {
    let arn = "arn:aws:events:us-east-1:123456789012:event-bus/jobs";
    let bus = json!({"arn": arn, "id": "jobs", "name": "jobs"});
    let (rule, attribute) = ("aws_cloudwatch_event_rule.it", "event_bus_name");
    let own_arn = "arn:aws:events:us-east-1:123456789012:rule/jobs/it";
    let mut plan = plan_for(rule, attribute, "jobs".into(), arn.into());
    plan["resource_changes"][0]["change"]["before"]["arn"] = own_arn.into();
    let stays = acting(
        change("aws_cloudwatch_event_bus.jobs", bus.clone(), bus),
        &["no-op"],
    );
    plan["resource_changes"].as_array_mut().unwrap().push(stays);
    let workspace = Workspace::new();
    workspace
        .write("main.tf", block(rule, attribute))
        .write("plan.json", plan.to_string());
    assert_local(
        &workspace,
        "aws_cloudwatch_event_bus.jobs.arn",
        "aws_cloudwatch_event_bus.jobs.name",
    );
}

#[test]
fn a_misspelt_key_is_corrected_only_by_choice() {
    let returned = json!({"$json": [{"Classification": "spark", "Properties": {}}]});
    let planned = json!({"$json": [{"Classification": "spark", "Propertes": {"a": "1"}}]});
    let workspace = resource(IT, DOCUMENT, returned, planned);
    let misspelt = r#"jsonencode([{ Classification = "spark", Propertes = { a = "1" } }])"#;
    assert_local(&workspace, misspelt, misspelt);
    workspace.run("--fix=all plan.json");
    assert_eq!(
        read(workspace.path("locals.tf")),
        locals(&format!("jsonencode({CAPITAL})"))
    );
}

#[test]
fn what_may_be_a_real_change_is_not_overwritten() {
    let arn = "arn:aws:iam::123456789012:role/emr";
    for (attribute, before, after) in [
        ("service_role", "emr", arn),
        ("release_label", "emr-6.5.0", "emr-6.6.0"),
    ] {
        let workspace = resource(IT, attribute, before.into(), after.into());
        let written = locals(&format!("\"{after}\""));
        assert_eq!(
            workspace
                .write("locals.tf", &written)
                .run("--fix=all plan.json")
                .code,
            1
        );
        assert_eq!(read(workspace.path("locals.tf")), written);
    }
}

#[test]
fn a_spelling_that_causes_nothing_is_not_edited() {
    let workspace = cluster();
    let mut plan = plan_for(IT, DOCUMENT, returned(), in_small_letters());
    let change = &mut plan["resource_changes"][0]["change"];
    (
        change["before"]["applications"],
        change["after"]["applications"],
    ) = (json!(["Spark"]), json!(["spark"]));
    plan["configuration"]["root_module"]["resources"][0]["expressions"]["applications"] =
        json!({"constant_value": ["spark"]});
    let main = block(IT, DOCUMENT).replace('}', "  applications = [\"spark\"]\n}");
    assert_mends(
        workspace.write("plan.json", plan.to_string()),
        "main.tf",
        &main,
        &main,
    );
    assert_holds(read(workspace.path("locals.tf")), &[CAPITAL]);
}

#[test]
fn an_object_that_only_held_a_default_goes_with_it() {
    let job = |returned: Value| {
        let planned = json!({"$json": {"image": "a", "networkConfiguration": {"assignPublicIp": "DISABLED"}}});
        resource(
            "aws_batch_job_definition.it",
            "container_properties",
            json!({"$json": returned}),
            planned,
        )
    };
    let written =
        r#"jsonencode({ image = "a", networkConfiguration = { assignPublicIp = "DISABLED" } })"#;
    assert_local(
        &job(json!({"image": "a"})),
        written,
        r#"jsonencode({ image = "a" })"#,
    );
    assert_local(
        &job(json!({"image": "a", "networkConfiguration": {}})),
        written,
        r#"jsonencode({ image = "a", networkConfiguration = {} })"#,
    );
}

#[test]
fn brackets_that_move_are_indented_as_terraform_fmt_does_it() {
    let limit = |name| json!({"name": name});
    assert_local(
        &task(
            json!({"ulimits": [limit("a"), limit("b"), limit("c")]}),
            json!({"ulimits": [limit("c"), limit("a"), limit("b")]}),
        ),
        r#"jsonencode([{ name = "app", ulimits = [{
    name = "c"
    }, {
    name = "a"
  }, { name = "b" }] }])"#,
        r#"jsonencode([{ name = "app", ulimits = [{
    name      = "a"
    }, { name = "b" }, {
    name      = "c"
  }] }])"#,
    );
}
