//! The ways in which people write a value, on the recording in `fixtures/source/ways`.

use super::{Scratch, path_of, shown, with_source};
use crate::model::address::Address;
use serde_json::{Value, json};

fn ways() -> Scratch {
    Scratch::copy_of("source/ways")
}

fn address(name: &str) -> String {
    match name.starts_with("module.") {
        true => format!("{name}.terraform_data.this"),
        false => format!("terraform_data.{name}"),
    }
}

/// A resource, a path in it, the file with that value, and the value, which is written nowhere else.
#[rustfmt::skip]
const PLACES: &[[&str; 4]] = &[
    ["local", "input.1.size", "main.tf", "102"],
    ["counted[0]", "input.size", "main.tf", "101"],
    ["default", "input", "variables.tf", "201"],
    ["tfvars", "input.size", "terraform.tfvars", "202"],
    ["automatic", "input.size", "sizes.auto.tfvars.json", "203"],
    ["var_file", "input.size", "envs/prod.tfvars", "204"],
    ["optional", "input.size", "terraform.tfvars", "205"],
    ["optional", "input.iops", "variables.tf", "206"],
    ["keyed[\"eu.west\"]", "input.size", "main.tf", "301"],
    ["keyed[\"a\\\"$${b}\"]", "input.size", "main.tf", "302"],
    ["overridden", "input.size", "main_override.tf", "401"],
    ["overridden", "triggers_replace.size", "main_override.tf", "403"],
    ["heredoc", "input.memroy", "main.tf", "501"],
    ["heredoc", "input.image", "variables.tf", "201"],
    ["yaml", "input.size", "data/emr.yaml", "502"],
    ["json_file", "input.memroy", "data/job.json", "503"],
    ["late_in_object", "input.memroy", "main.tf", "601"],
    ["late_in_template", "input.memroy", "data/job.tftpl", "602"],
    ["late_in_yaml", "input.memroy", "main.tf", "603"],
    ["late_or_null", "input.memroy", "main.tf", "604"],
    ["late_and_filtered", "input.memroy", "main.tf", "605"],
    ["module.single", "input.size", "main.tf", "701"],
    ["module.counted[1]", "input.size", "main.tf", "102"],
    ["module.outer[\"etl\"].module.inner", "input.size", "main.tf", "702"],
    ["module.nulled", "input.size", "modules/job/main.tf", "703"],
    ["output", "input.keyed.etl", "main.tf", "702"],
    ["in_json[0]", "input.local.size", "generated.tf.json", "801"],
    ["in_json[0]", "input.variable.0", "generated.tf.json", "802"],
    ["in_json[0]", "triggers_replace.0.size", "generated.tf.json", "803"],
    ["module.in_json", "input.size", "generated.tf.json", "804"],
];

/// The value is right, and its span is exactly the bytes that spell it.
fn assert_places(scratch: &Scratch) {
    for [name, dotted, file, due] in PLACES {
        let (address, path) = (address(name), path_of(dotted));
        let block = with_source(&scratch.root(), |source| {
            source.written_block(&Address::parse(&address), path.attribute())
        });
        let trail = block.expect(name).follow(&path.steps);
        let value = &trail.get(path.steps.len() - 1).expect(name).value;
        assert_eq!(shown(value).trim_matches('"'), *due, "{name}");
        let span = value.origin.span.as_ref().expect(name);
        let spelt = str::from_utf8(&span.file.bytes[span.range.clone()]).unwrap();
        assert_eq!(spelt.trim_matches('"'), *due, "{name}");
        let (found, line) = scratch.place(&address, dotted);
        assert!(
            found == *file && line.contains(due),
            "{name}: {found}: {line}"
        );
    }
}

#[test]
fn each_value_knows_where_it_is_written() {
    assert_places(&ways());
}

#[test]
fn a_bom_and_crlf_move_no_place() {
    let scratch = ways();
    for name in [
        "main.tf",
        "variables.tf",
        "terraform.tfvars",
        "data/emr.yaml",
    ] {
        scratch.write(
            name,
            "\u{feff}".to_owned() + &scratch.read(name).replace('\n', "\r\n"),
        );
    }
    assert_places(&scratch);
}

/// Terraform refuses such a file, so it cannot be the one that was planned.
#[test]
fn source_in_utf16_gives_nothing() {
    let scratch = ways();
    let text = format!("\u{feff}{}", scratch.read("main.tf"));
    scratch.write(
        "main.tf",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert!(scratch.written("terraform_data.local", "input").is_none());
    assert!(
        scratch
            .written("terraform_data.in_json[0]", "input")
            .is_some()
    );
}

#[test]
fn a_value_from_the_command_line_is_not_placed_in_a_file_that_has_another() {
    let scratch = ways();
    scratch.edit("envs/prod.tfvars", "204", "1");
    let written = scratch.written("terraform_data.var_file", "input").unwrap();
    assert_eq!(shown(&written), r#"{"size":204}"#);
    let (file, line) = scratch.place("terraform_data.var_file", "input.size");
    assert_eq!(
        [&*file, line.trim()],
        ["main.tf", "input = var.from_var_file"]
    );
}

#[test]
fn marks_travel_with_values_and_no_further() {
    let written = ways().written("terraform_data.marked", "input").unwrap();
    let marks = ["open", "variable", "output"].map(|name| written.get(name).unwrap().secret);
    assert_eq!(marks, [false, true, true]);
}

#[test]
fn an_unknown_names_what_it_waits_for() {
    let written = ways().written("terraform_data.late_in_object", "input");
    let image = written.unwrap().document().unwrap().get("image").unwrap();
    assert_eq!(
        format!("{:?}", image.why().unwrap()),
        r#"Reference(Reference { address: "terraform_data.local", attribute: "id" })"#
    );
}

#[test]
fn source_that_is_not_what_was_planned_gives_no_value() {
    #[rustfmt::skip]
    let edits = [
        ("local", "main.tf", "size = 101", "size = 111"),
        ("local", "main.tf", "input = local.volumes\n", "input = local.overridden\n"),
        ("local", "main.tf", "input = local.volumes\n", "input = local.volumes\ntriggers_replace = 1\n"),
        ("overridden", "main_override.tf", "401", "411"),
        ("counted[1]", "main.tf", "    { size = 102 },\n", ""),
        ("keyed[\"eu.west\"]", "main.tf", "\"eu.west\"  =", "\"eu.east\" ="),
        ("yaml", "data/emr.yaml", "502", "512"),
        ("json_file", "data/job.json", "503", "513"),
        ("module.single", "main.tf", "701", "711"),
        ("module.single", "main.tf", "./modules/job", "./modules/outer"),
        ("module.nulled", "modules/job/main.tf", "703", "713"),
    ];
    for (name, file, from, to) in edits {
        let written = ways().edit(file, from, to).written(&address(name), "input");
        assert!(written.is_none_or(|it| it.is_unknown()), "{name}: {to}");
    }
}

#[test]
fn the_workspace_is_the_selected_one() {
    let scratch = Scratch::new();
    assert_eq!(scratch.it("it = terraform.workspace"), "\"default\"");
    scratch.write(".terraform/environment", "prod\n");
    assert_eq!(scratch.it("it = terraform.workspace"), "\"prod\"");
}

#[test]
fn a_tofu_file_hides_its_twin_only_from_opentofu() {
    for (registry, due) in [
        ("registry.opentofu.org", "2"),
        ("registry.terraform.io", "1"),
    ] {
        let provider = json!({"full_name": format!("{registry}/hashicorp/aws")});
        let plan = json!({"configuration": {"provider_config": {"aws": provider}}});
        let scratch = Scratch::new();
        scratch
            .write("plan.json", plan.to_string())
            .write("a.tf", "locals { a = 1 }")
            .write("a.tofu", "locals { a = 2 }");
        assert_eq!(scratch.it("it = local.a"), due);
    }
}

#[test]
fn a_repeated_key_costs_nothing_beside_it() {
    for key in [
        "a",
        "\"a\"",
        "1",
        "\"\"",
        "\"é\"",
        "\"-\"",
        "(local.b)",
        "\"${local.b}\"",
        "true",
    ] {
        let repeated = format!("{key} = 1\n{key} = 2\n{key} = 3");
        let locals = format!("b = \"k\"\nit = values({{\n{repeated}\n}})");
        assert_eq!(Scratch::new().it(&locals), "[3]", "{key}");
    }
}

/// A plan's `configuration` shows nothing of `dynamic` blocks.
fn blocks_in(file: &str, source: &str) -> Value {
    let block = json!({"address": "aws_x.it", "expressions": {}});
    let plan = json!({"configuration": {"root_module": {"resources": [block]}}});
    let scratch = Scratch::new();
    scratch
        .write("plan.json", plan.to_string())
        .write(file, source);
    let shown = shown(&scratch.written("aws_x.it", "fleet").unwrap());
    serde_json::from_str(&shown).unwrap_or(shown.into())
}

#[test]
fn dynamic_blocks_nest_and_name_their_iterators() {
    let source = r#"resource "aws_x" "it" {
      dynamic "fleet" {
        for_each = { b = [], a = [64, 128] }
        content {
          name = fleet.key
          dynamic "volume" {
            for_each = fleet.value
            iterator = size
            content {
              label = "${fleet.key}${size.key}-${size.value}"
            }
          }
        }
      }
    }"#;
    let first = json!({"name": "a", "volume": [{"label": "a0-64"}, {"label": "a1-128"}]});
    assert_eq!(blocks_in("main.tf", source), json!([first, {"name": "b"}]));
    let untold = source.replace("{ b = [], a = [64, 128] }", "[timestamp()][*].a[0]");
    assert_eq!(blocks_in("main.tf", &untold), "Impure(\"timestamp\")");
}

#[test]
fn dynamic_blocks_are_read_in_the_json_syntax() {
    let fleet =
        json!({"for_each": "${[1, 2]}", "iterator": "it", "content": {"size": "${it.value}"}});
    let source = json!({"resource": {"aws_x": {"it": {"dynamic": {"fleet": fleet}}}}});
    let blocks = blocks_in("main.tf.json", &source.to_string());
    assert_eq!(blocks, json!([{"size": 1}, {"size": 2}]));
}

#[test]
fn a_terragrunt_units_inputs_are_placed_even_where_they_cannot_be_evaluated() {
    let scratch = ways();
    for name in ["terraform.tfvars", "envs/prod.tfvars"] {
        std::fs::remove_file(scratch.path(name)).unwrap();
    }
    scratch
        .write(
            "common.hcl",
            "inputs = {\nvolume = { size = 205, throughput = 250 }\nfrom_tfvars = 0\n}",
        )
        .write(
            "terragrunt.hcl",
            r#"include { path = "common.hcl" }
            locals { sized = { size = 202 } }
            inputs = merge(read_terragrunt_config("a.hcl").locals, {
              from_tfvars   = local.sized
              from_var_file = dependency.disks.outputs
            })"#,
        );
    for (name, due_file, due) in [
        ("terraform_data.tfvars", "terragrunt.hcl", "202"),
        (
            "terraform_data.var_file",
            "terragrunt.hcl",
            "dependency.disks",
        ),
        ("terraform_data.optional", "common.hcl", "205"),
    ] {
        let (file, line) = scratch.place(name, "input.size");
        assert!(
            file == due_file && line.contains(due),
            "{name}: {file}: {line}"
        );
    }
    let filled = scratch.written("terraform_data.var_file", "input").unwrap();
    assert_eq!(shown(&filled), r#"{"size":204}"#);
}

#[test]
fn dynamic_blocks_are_placed_at_what_they_are_made_from() {
    let block = json!({"address": "aws_x.it", "expressions": {}});
    let plan = json!({"configuration": {"root_module": {"resources": [block]}}});
    let source = "resource \"aws_x\" \"it\" {\ndynamic \"volume\" {\nfor_each = yamldecode(file(\"a.yaml\"))\ncontent {}\n}\n}";
    let scratch = Scratch::new();
    scratch
        .write("plan.json", plan.to_string())
        .write("main.tf", source)
        .write("a.yaml", "\n- 64\n- 128");
    assert_eq!(
        scratch.place("aws_x.it", "volume"),
        ("a.yaml".into(), "- 64".into())
    );
}
