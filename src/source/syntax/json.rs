//! The JSON syntax: `.tf.json` and `.tfvars.json` files.

use super::{Attribute, Block, Body, Expr, Item, Kind, hcl};
use crate::model::value::Str;
use crate::source::written::{Data, Entry, Language, Text, Why, Written, json};
use std::sync::Arc;

fn parse(text: &Arc<Text>, language: Language) -> Result<Vec<Entry>, String> {
    json::decode(&Written::new(Data::Text(text.clone())), language)
        .and_then(|root| root.entries())
        .map_err(|_| "it is not a JSON object that can be read".to_owned())
}

pub fn parse_configuration(text: &Arc<Text>) -> Result<Body, String> {
    let mut body = Body::default();
    for entry in parse(text, Language::HclJson)? {
        let labels = match entry.name.as_str() {
            "resource" | "data" | "ephemeral" | "action" => 2,
            "module" | "variable" | "output" | "provider" | "check" => 1,
            _ => 0,
        };
        add_blocks(&entry.name, &entry, &[], labels, &mut body.blocks);
    }
    Ok(body)
}

pub fn parse_variables(text: &Arc<Text>) -> Result<Body, String> {
    let entries = parse(text, Language::Json)?;
    Ok(Body {
        attributes: entries.iter().map(|it| attribute(it, constant)).collect(),
        blocks: Vec::new(),
    })
}

impl Attribute {
    /// What this is if the provider's schema has blocks under its name.
    pub fn as_blocks(&self) -> Option<Vec<Arc<Block>>> {
        let json = self.json.as_ref()?;
        let all_objects = objects(json).iter().all(|it| it.as_object().is_ok());
        let entry = Entry {
            name: self.name.clone(),
            key: self.key.clone(),
            value: json.clone(),
        };
        let mut blocks = Vec::new();
        add_blocks(&self.name, &entry, &[], 0, &mut blocks);
        all_objects.then_some(blocks)
    }
}

/// Wherever an object is due, a list of them may stand.
fn objects(value: &Written) -> &[Written] {
    value
        .as_list()
        .map_or(std::slice::from_ref(value), |list| &list.members)
}

fn add_blocks(name: &str, entry: &Entry, labels: &[Str], due: usize, blocks: &mut Vec<Arc<Block>>) {
    for value in objects(&entry.value) {
        let Ok(object) = value.as_object() else {
            continue;
        };
        if labels.len() < due {
            for inner in &object.members {
                let labels = [labels, std::slice::from_ref(&inner.name)].concat();
                add_blocks(name, inner, &labels, due, blocks);
            }
            continue;
        }
        blocks.push(Arc::new(Block {
            name: name.into(),
            labels: labels.to_vec(),
            key: entry.key.clone(),
            span: value.origin.span.clone(),
            body: body(name, &object.members),
        }));
    }
}

fn body(block: &str, entries: &[Entry]) -> Body {
    let mut body = Body::default();
    for entry in entries.iter().filter(|entry| entry.name != "//") {
        match (block, entry.name.as_str()) {
            ("variable", "default" | "type") => body.attributes.push(attribute(entry, constant)),
            ("locals" | "module", _) => body.attributes.push(attribute(entry, expression)),
            (_, "dynamic") | ("resource", "provisioner") => {
                add_blocks(&entry.name, entry, &[], 1, &mut body.blocks);
            }
            ("resource" | "data", "lifecycle" | "connection") | ("dynamic", "content") => {
                add_blocks(&entry.name, entry, &[], 0, &mut body.blocks);
            }
            _ => body.attributes.push(attribute(entry, expression)),
        }
    }
    body
}

fn attribute(entry: &Entry, read: fn(&Written) -> Expr) -> Arc<Attribute> {
    Arc::new(Attribute {
        name: entry.name.clone(),
        key: entry.key.clone(),
        value: read(&entry.value),
        json: Some(entry.value.clone()),
    })
}

fn constant(value: &Written) -> Expr {
    Expr {
        kind: Kind::Constant(value.clone()),
        span: value.origin.span.clone(),
    }
}

fn expression(value: &Written) -> Expr {
    let item = |entry: &Entry| Item {
        key: expression(&entry.key_as_value()),
        value: expression(&entry.value),
        span: entry.key.member.clone(),
    };
    let span = value.origin.span.clone();
    let kind = match &value.data {
        Data::List(list) => Kind::Tuple(list.members.iter().map(expression).collect()),
        Data::Object(object) => Kind::Object(object.members.iter().map(item).collect()),
        Data::Text(text) => match hcl::parse_template(text).map(|template| template.kind) {
            Some(Kind::Constant(string)) => Kind::Constant(value.with(string.data)),
            Some(kind) => kind,
            None => Kind::Constant(Written::unknown(Why::Unsupported)),
        },
        _ => return constant(value),
    };
    Expr { kind, span }
}
