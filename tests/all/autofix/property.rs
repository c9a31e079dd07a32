//! A document with random respellings, in a random way of writing, is mended to the spelling that EMR returns.
//! Seeded, so a failure comes back. `PROPTEST_CASES` asks for more cases.

use super::*;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Random choices, drawn one at a time.
struct Dice(std::iter::Cycle<std::vec::IntoIter<u8>>);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        usize::from(self.0.next().unwrap()) % sides
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.roll(choices.len())]
    }
}

/// JSON whose keys have an order.
#[derive(Clone)]
enum Node {
    Scalar(Value),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
}

impl Node {
    fn value(&self) -> Value {
        match self {
            Self::Scalar(value) => value.clone(),
            Self::List(items) => items.iter().map(Self::value).collect(),
            Self::Object(entries) => entries.iter().map(|(key, it)| (key, it.value())).collect(),
        }
    }

    fn is_flat(&self) -> bool {
        let value = self.value();
        matches!(self, Self::Scalar(_)) || value == json!([]) || value == json!({})
    }
}

/// A list of entries as EMR returns it, and as somebody wrote it.
fn entries(dice: &mut Dice, depth: usize) -> (Value, Node) {
    let entry = |at| {
        let texts = [
            "1",
            "é # not a comment",
            "a, \"b\"",
            "classification",
            "}",
            "x = y",
        ];
        let property = |name: &&str| ((*name).to_owned(), Node::Scalar(dice.pick(&texts).into()));
        let names = &["a.b", "properties"][..at % 3];
        let properties = Node::Object(names.iter().map(property).collect());
        let mut returned =
            json!({"Classification": format!("c{at}"), "Properties": properties.value()});
        let mut members = vec![("Classification", Node::Scalar(format!("c{at}").into()))];
        match dice.roll(3) {
            0 if names.is_empty() => {}
            1 if names.is_empty() => members.push(("Properties", Node::Scalar(Value::Null))),
            _ => members.push(("Properties", properties)),
        }
        match dice.roll(4) {
            0 if depth > 0 => {
                let (inner, written) = entries(dice, depth - 1);
                returned["Configurations"] = inner;
                members.push(("Configurations", written));
            }
            1 => members.push(("Configurations", Node::List(Vec::new()))),
            2 => members.push(("Configurations", Node::Scalar(Value::Null))),
            _ => {}
        }
        let turn = dice.roll(members.len());
        members.rotate_left(turn);
        let respelt = |(key, node): (&str, Node)| {
            (
                dice.pick(&[str::to_owned, str::to_lowercase, str::to_uppercase])(key),
                node,
            )
        };
        (
            returned,
            Node::Object(members.into_iter().map(respelt).collect()),
        )
    };
    let (returned, written): (Vec<_>, _) = (depth..2 * depth + 1)
        .chain([3])
        .unique()
        .map(entry)
        .unzip();
    (returned.into(), Node::List(written))
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Hcl,
    Json,
    Yaml,
}

struct Writer<'a> {
    dice: &'a mut Dice,
    syntax: Syntax,
    unit: &'a str,
}

impl Writer<'_> {
    fn comment(&mut self) -> &'static str {
        if self.syntax == Syntax::Json {
            ""
        } else {
            self.dice.pick(&["", "", " # stays"])
        }
    }

    fn key(&mut self, key: &str) -> String {
        let is_bare = self.syntax != Syntax::Json && !key.contains('.') && self.dice.roll(3) > 0;
        let separator = if self.syntax == Syntax::Hcl {
            self.dice.pick(&[" = ", " = ", " : "])
        } else {
            ": "
        };
        if is_bare {
            format!("{key}{separator}")
        } else {
            format!("\"{key}\"{separator}")
        }
    }

    /// With brackets. Without an indentation, on one line.
    fn bracketed(&mut self, node: &Node, indent: Option<&str>) -> String {
        if node.is_flat() {
            return node.value().to_string();
        }
        let indent = indent.filter(|_| self.dice.roll(3) > 0);
        let inner = indent.map(|it| format!("{it}{}", self.unit));
        let (opener, members, closer): (_, Vec<_>, _) = match node {
            Node::List(items) => (
                "[",
                items
                    .iter()
                    .map(|it| self.bracketed(it, inner.as_deref()))
                    .collect(),
                "]",
            ),
            Node::Object(entries) => (
                "{",
                entries
                    .iter()
                    .map(|(key, it)| self.key(key) + &self.bracketed(it, inner.as_deref()))
                    .collect(),
                "}",
            ),
            Node::Scalar(_) => unreachable!(),
        };
        let (Some(indent), Some(inner)) = (indent, &inner) else {
            return format!("{opener} {} {closer}", members.join(", "));
        };
        let is_hcl = self.syntax == Syntax::Hcl;
        let between = if is_hcl && opener == "{" {
            self.dice.pick(&["", ","])
        } else {
            ","
        };
        let last = if is_hcl {
            self.dice.pick(&["", between])
        } else {
            ""
        };
        let line = |(at, member): (usize, &String)| {
            let comma = if at + 1 == members.len() {
                last
            } else {
                between
            };
            format!("{inner}{member}{comma}{}\n", self.comment())
        };
        format!(
            "{opener}\n{}{indent}{closer}",
            members.iter().enumerate().map(line).collect::<String>()
        )
    }

    /// YAML's block style, from a column that the first line has already reached.
    fn indented(&mut self, node: &Node, column: usize) -> String {
        let lines: Vec<_> = match node {
            Node::List(items) => items
                .iter()
                .map(|it| format!("- {}", self.indented(it, column + 2)))
                .collect(),
            Node::Object(entries) if self.dice.roll(4) > 0 => {
                let entry = |(key, it): &(String, Node)| match it.is_flat() {
                    true => format!("{}{}{}", self.key(key), it.value(), self.comment()),
                    false => format!(
                        "{}\n{:width$}{}",
                        self.key(key).trim_end(),
                        "",
                        self.indented(it, column + 2),
                        width = column + 2
                    ),
                };
                entries.iter().map(entry).collect()
            }
            _ => vec![self.bracketed(node, None)],
        };
        lines.join(&format!("\n{:column$}", ""))
    }
}

/// The expression for `local.it`, and the content of the file `a`.
fn write(document: &Node, dice: &mut Dice) -> (String, String) {
    let (way, unit) = (dice.roll(8), dice.pick(&["  ", "    ", "\t"]));
    let syntax = match way {
        0..3 => Syntax::Hcl,
        3..7 => Syntax::Json,
        _ => Syntax::Yaml,
    };
    let mut writer = Writer { dice, syntax, unit };
    let text = match way {
        3 => writer.bracketed(document, None),
        7 => writer.indented(document, 0) + "\n",
        _ => writer.bracketed(document, Some("  ")),
    };
    let expression = match way {
        0 => format!("jsonencode({text})"),
        1 => format!("jsonencode(local.list)\n\n  list = {text}"),
        2 => format!("jsonencode([for entry in concat([], {text}) : entry])"),
        3 => Value::from(text.as_str()).to_string(),
        4 => format!("<<-JSON\n  {text}\n  JSON"),
        5 => r#"file("a")"#.to_owned(),
        6 => r#"templatefile("a", {})"#.to_owned(),
        _ => r#"jsonencode(yamldecode(file("a")))"#.to_owned(),
    };
    (expression, if way > 4 { text } else { String::new() })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(11), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn random_respellings_are_mended_to_the_same_meaning(rolls in prop::collection::vec(any::<u8>(), 211)) {
        let dice = &mut Dice(rolls.into_iter().cycle());
        let depth = dice.roll(3);
        let (returned, document) = entries(dice, depth);
        let (expression, file) = write(&document, dice);
        let line_end = dice.pick(&["\n", "\r\n"]);
        let workspace = resource(IT, DOCUMENT, json!({"$json": returned}), json!({"$json": document.value()}));
        let before = [locals(&expression), file].map(|it| it.replace('\n', line_end));
        workspace.write("locals.tf", &before[0]).write("a", &before[1]);
        prop_assume!(document.value() != returned);

        let report = workspace.run("--fix plan.json").stdout;
        let after = ["locals.tf", "a"].map(|it| read(workspace.path(it)));
        let (before, after) = (before.concat(), after.concat());
        prop_assert!(report.contains("to end 1 finding"), "{before}\n{report}");
        prop_assert_eq!(after.matches("# stays").count(), before.matches("# stays").count());
        prop_assert_eq!(after.matches(line_end).count(), after.matches('\n').count());

        // An independent reading of the result. The way of writing comes off, which leaves JSON or YAML.
        let mended = match after.split_once("it = ").unwrap().1 {
            rest if rest.starts_with('"') => serde_json::from_str::<String>(rest.lines().next().unwrap()).unwrap(),
            rest if rest.starts_with("<<") => rest.split("JSON").nth(1).unwrap().to_owned(),
            rest if rest.contains("(\"a\"") => read(workspace.path("a")),
            rest => as_json(rest),
        };
        prop_assert_eq!(read_yaml(&mended), returned, "{}\n{}", before, after);
    }
}

/// The one long list in some HCL.
fn as_json(source: &str) -> String {
    use hcl_edit::expr::{Expression, ObjectKey};
    fn convert(expression: &Expression) -> Value {
        let key = |key: &ObjectKey| {
            key.as_ident().map_or_else(
                || key.as_expr().unwrap().as_str().unwrap().to_owned(),
                ToString::to_string,
            )
        };
        match expression {
            Expression::Array(items) => items.iter().map(convert).collect(),
            Expression::Object(entries) => entries
                .iter()
                .map(|(name, it)| (key(name).trim().to_owned(), convert(it.expr())))
                .collect(),
            Expression::FuncCall(call) => convert(call.args.iter().last().unwrap()),
            Expression::ForExpr(each) => convert(&each.intro.collection_expr),
            other => other.as_str().into(),
        }
    }
    let body = hcl_edit::parser::parse_body(&format!("locals {{\nit = {source}")).unwrap();
    convert(
        &body
            .blocks()
            .next()
            .unwrap()
            .body
            .attributes()
            .last()
            .unwrap()
            .value,
    )
    .to_string()
}

/// Every scalar is a string.
fn read_yaml(text: &str) -> Value {
    use saphyr_parser::Event;
    fn next<'a>(events: &mut impl Iterator<Item = Event<'a>>) -> Option<Value> {
        match events.next()? {
            Event::Scalar(text, ..) => Some(text.into()),
            Event::SequenceStart(..) => Some(std::iter::from_fn(|| next(events)).collect()),
            Event::MappingStart(..) => {
                let entries = std::iter::from_fn(|| {
                    Some((next(events)?.as_str()?.to_owned(), next(events)?))
                });
                Some(entries.collect())
            }
            Event::SequenceEnd | Event::MappingEnd => None,
            _ => next(events),
        }
    }
    serde_json::from_str(text).unwrap_or_else(|_| {
        next(&mut saphyr_parser::Parser::new_from_str(text).map(|it| it.unwrap().0)).unwrap()
    })
}
