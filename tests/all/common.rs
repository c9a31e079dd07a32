use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tfverdict::{Format, Style};

pub const CLUSTER: &str = "aws_emr_cluster";
pub const JOB: &str = "aws_batch_job_definition";
pub const TASK: &str = "aws_ecs_task_definition";
pub const SEEDS: &str = "seeds-aws6.46.0-tf1.15.5";
pub const SHAPES: &str = "shapes-aws6.46.0-tf1.15.5";
pub const MODULES: &str = "modules-aws6.46.0-tf1.15.5";
pub const EDGES: &str = "edges-aws6.46.0-tf1.15.5";
pub const EMR: &str = "emr-aws6.46.0-tf1.15.5";
pub const BATCH: &str = "batch-aws6.46.0-tofu1.11.5";
pub const ECS: &str = "ecs-aws6.46.0-tf1.15.5";
pub const FORMATS: [Format; 6] = [
    Format::Text,
    Format::Markdown,
    Format::Json,
    Format::Sarif,
    Format::Github,
    Format::Gitlab,
];

pub const CREATE: &[&str] = &["create"];
pub const UPDATE: &[&str] = &["update"];
pub const DELETE: &[&str] = &["delete"];
pub const REPLACE: &[&str] = &["delete", "create"];
pub const CREATE_FIRST: &[&str] = &["create", "delete"];

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn recording(name: &str) -> PathBuf {
    root().join("fixtures/plans").join(name)
}

pub fn recordings() -> Vec<PathBuf> {
    let mut folders: Vec<_> = std::fs::read_dir(recording(""))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    folders.sort();
    folders
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

pub fn plan_text(name: &str) -> String {
    read(recording(name).join("plan.json"))
}

pub fn plan_of(name: &str) -> Value {
    serde_json::from_str(&plan_text(name)).unwrap()
}

pub fn render(text: &str, source: &Path, format: Format, verbose: bool) -> String {
    let report = tfverdict::judge_text(text, source, verbose);
    report.render(
        format,
        &Style {
            color: false,
            verbose,
            comment_id: None,
            max_bytes: usize::MAX,
        },
    ) + &report.diagnostics()
}

pub fn no_source() -> &'static Path {
    Path::new("no-such-folder")
}

/// The JSON report.
pub struct Judged(pub Value);

pub fn judge_with(text: &str, source: &Path, verbose: bool) -> Judged {
    let output = render(text, source, Format::Json, verbose);
    Judged(
        serde_json::Deserializer::from_str(&output)
            .into_iter()
            .next()
            .unwrap()
            .unwrap(),
    )
}

pub fn judge(plan: &Value) -> Judged {
    judge_with(&plan.to_string(), no_source(), false)
}

/// The verdict on a lone change to a resource named `it`.
pub fn verdict_of(change: Value) -> Value {
    judge(&plan([change])).verdict("it").clone()
}

pub fn judge_recording(name: &str) -> Judged {
    judge_with(&plan_text(name), &recording(name), false)
}

pub fn is_verdict(finding: &Value) -> bool {
    ["spurious", "real", "unknown", "unjudged"].contains(&text(&finding["kind"]))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Judged {
    pub fn findings(&self) -> &[Value] {
        list(&self.0["findings"])
    }

    /// The findings whose address ends in `.name`, or is `name`.
    pub fn of(&self, name: &str) -> Vec<&Value> {
        self.findings()
            .iter()
            .filter(|finding| {
                text(&finding["address"]) == name
                    || text(&finding["address"]).ends_with(&format!(".{name}"))
            })
            .collect()
    }

    pub fn kinds(&self, name: &str) -> Vec<&str> {
        self.of(name)
            .iter()
            .map(|finding| text(&finding["kind"]))
            .collect()
    }

    #[track_caller]
    pub fn verdict(&self, name: &str) -> &Value {
        self.of(name)
            .into_iter()
            .find(|finding| is_verdict(finding))
            .unwrap_or_else(|| panic!("no verdict for {name} in {}", self.0))
    }

    #[track_caller]
    pub fn flag(&self, name: &str) -> &Value {
        self.of(name)
            .into_iter()
            .find(|finding| !is_verdict(finding))
            .unwrap_or_else(|| panic!("no flag for {name} in {}", self.0))
    }
}

/// Turns `{"$json": X}` into a string of JSON, and takes each `"$unknown"` out. Returns `after_unknown`.
fn expand(value: &mut Value) -> Value {
    if let Some(document) = value.get("$json") {
        *value = document.to_string().into();
    }
    match value {
        Value::String(text) if text == "$unknown" => {
            *value = Value::Null;
            json!(true)
        }
        Value::Array(items) => items.iter_mut().map(expand).collect(),
        Value::Object(entries) => {
            let masks: serde_json::Map<_, _> = entries
                .iter_mut()
                .map(|(key, value)| (key.clone(), expand(value)))
                .collect();
            entries.retain(|key, _| masks[key] != true);
            masks.into()
        }
        _ => json!(false),
    }
}

/// A replacement that each differing attribute forces; or, where a side is null, a creation or a deletion.
pub fn change(address: &str, mut before: Value, mut after: Value) -> Value {
    expand(&mut before);
    let unknown = expand(&mut after);
    let names = [&before, &after, &unknown]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|side| side.keys());
    let forcing: Vec<_> = names
        .filter(|name| before[name] != after[name] || unknown[name] == true)
        .map(|name| [name])
        .collect();
    let (actions, forcing) = match (&before, &after) {
        (Value::Null, _) => (json!(["create"]), Vec::new()),
        (_, Value::Null) => (json!(["delete"]), Vec::new()),
        _ => (json!(["delete", "create"]), forcing),
    };
    let type_name = address
        .split('[')
        .flat_map(|part| part.split('.'))
        .filter(|part| part.contains('_'))
        .find(|part| part.starts_with("aws_") || part.starts_with("terraform_"));
    json!({"address": address, "mode": "managed", "type": type_name, "change":
        {"actions": actions, "before": before, "after": after, "after_unknown": unknown, "replace_paths": forcing}})
}

pub fn acting(mut change: Value, actions: &[&str]) -> Value {
    change["change"]["actions"] = json!(actions);
    if actions.len() == 1 {
        change["change"]["replace_paths"] = json!([]);
    }
    change
}

pub fn forced_by(mut change: Value, paths: Value) -> Value {
    change["change"]["replace_paths"] = paths;
    change
}

pub fn plan(changes: impl IntoIterator<Item = Value>) -> Value {
    json!({"format_version": "1.2", "resource_changes": changes.into_iter().collect::<Vec<_>>()})
}

/// A scratch folder in which the real binary runs.
pub struct Workspace(tempfile::TempDir);

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    fn of(command: &mut assert_cmd::Command, arguments: &str, stdin: impl Into<Vec<u8>>) -> Self {
        let output = command
            .args(arguments.split_whitespace())
            .write_stdin(stdin)
            .output()
            .unwrap();
        Output {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn json(&self) -> Judged {
        Judged(serde_json::from_str(&self.stdout).unwrap())
    }
}

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str) -> Self {
        let workspace = Self::new();
        workspace.copy(name, "");
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn copy(&self, name: &str, to: &str) {
        for entry in walkdir::WalkDir::new(recording(name))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let inside = Path::new(to).join(entry.path().strip_prefix(recording(name)).unwrap());
            self.write(
                inside.to_str().unwrap(),
                std::fs::read(entry.path()).unwrap(),
            );
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        let old = read(self.path(name));
        assert!(old.contains(from), "{name} lacks {from}");
        self.write(name, old.replace(from, to))
    }

    pub fn command(&self) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_tfverdict"));
        command
            .current_dir(self.0.path())
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("CLICOLOR");
        command
    }

    pub fn pipe(&self, arguments: &str, stdin: impl Into<Vec<u8>>) -> Output {
        Output::of(&mut self.command(), arguments, stdin)
    }

    /// Runs in one of its folders.
    pub fn run_in(&self, folder: &str, arguments: &str) -> Output {
        Output::of(self.command().current_dir(self.path(folder)), arguments, "")
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.pipe(arguments, "")
    }
}

#[track_caller]
pub fn assert_holds(whole: impl ToString, parts: &[&str]) {
    let whole = whole.to_string();
    parts
        .iter()
        .for_each(|part| assert!(whole.contains(part), "{part:?} is not in:\n{whole}"));
}

#[track_caller]
pub fn assert_lacks(whole: impl ToString, part: &str) {
    let whole = whole.to_string();
    assert!(!whole.contains(part), "{part:?} is in:\n{whole}");
}
