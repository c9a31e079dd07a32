//! Names what was passed in place of a plan, and the command that mends it. Nothing here quotes a value.

use super::other::Other;
use super::{InFolder, Refusal};
use crate::limits::{JSON_DEPTH, is_too_deep};
use crate::model::value::Value;
use crate::plan::Plan;
use crate::prose::{code, first_few, shorten};

const MAKE_ONE: &str =
    "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan | tfverdict`.";
const PRINT_AGAIN: &str = "Print it again with `terraform show -json tfplan`.";
const PLAN_KEYS: [&str; 2] = ["\"resource_changes\"", "\"planned_values\""];
/// How a plan begins, as printed or with its keys sorted.
const PLAN_STARTS: [&str; 8] = [
    "format_version",
    "plan_format_version",
    "terraform_version",
    "applyable",
    "checks",
    "complete",
    "configuration\":{\"provider_config",
    "configuration\":{\"root_module",
];

pub fn by_first_bytes(text: &str) -> Option<Refusal> {
    Some(Refusal::new(if text.trim_ascii_start().is_empty() {
        format!("It is empty, so the command before it probably failed. {MAKE_ONE}")
    } else if text.starts_with("PK\u{3}\u{4}") {
        "It is a binary plan file. Turn it into JSON with `terraform show -json tfplan | tfverdict`.".to_owned()
    } else if text.bytes().take(4).any(|byte| byte == 0) {
        format!(
            "It is binary, UTF-32, or UTF-16 without a byte-order mark. {PRINT_AGAIN} Save that as UTF-8."
        )
    } else {
        return None;
    }))
}

pub fn has_plan_keys(text: &str) -> bool {
    PLAN_KEYS.iter().any(|key| text.contains(key))
}

pub fn is_error_line(line: &str) -> bool {
    line.contains("Error: ")
        && anstream::adapter::strip_str(line)
            .to_string()
            .trim_start_matches(['│', ' '])
            .starts_with("Error: ")
}

pub fn error_output() -> Refusal {
    Refusal::new(
        "It holds an `Error:` from Terraform, so a plan is missing. Mend that error, then run `terraform show -json tfplan` again.",
    )
}

pub fn entangled() -> Refusal {
    Refusal::new(format!(
        "It holds a plan inside an array or other text, or one whose start is missing. {PRINT_AGAIN}"
    ))
}

pub fn unusable(plan: &Plan) -> Option<Refusal> {
    let version = plan
        .format_version
        .as_ref()
        .and_then(Value::scalar)
        .unwrap_or("1");
    if plan.errored == Some(true) {
        Some(Refusal::new(format!(
            "Planning failed (the plan is marked `errored`), so its changes are incomplete. Mend the error that Terraform printed. {MAKE_ONE}"
        )))
    } else if plan.lacks_its_changes() {
        Some(Refusal::new(format!(
            "It plans resources and has no `resource_changes`, so something has removed them. {PRINT_AGAIN}"
        )))
    } else if plan.changes().any(|change| change.address.is_empty()) {
        Some(Refusal::new(format!(
            "One of its `resource_changes` has no `address`. {PRINT_AGAIN}"
        )))
    } else if !matches!(version.split('.').next(), Some("0" | "1")) {
        Some(Refusal::new(format!(
            "Its `format_version` is {}, and this tfverdict reads 0.x and 1.x. Upgrade tfverdict.",
            code(shorten(version.to_owned(), 12))
        )))
    } else {
        None
    }
}

fn position(error: &serde_json::Error, lines_before: usize) -> String {
    format!(
        "line {}, column {}",
        error.line() + lines_before,
        error.column()
    )
}

/// Well-formed JSON in the wrong shape. serde's own message may quote a value, so only its harmless forms are kept.
pub fn malformed(error: Option<&serde_json::Error>, lines_before: usize) -> Refusal {
    let Some(error) = error else {
        return Refusal::new(format!(
            "Its `planned_values` is not an object. {PRINT_AGAIN}"
        ));
    };
    if is_too_deep(error) {
        return Refusal::new(format!(
            "It is nested more than {JSON_DEPTH} deep, which is the limit (about 40 modules inside one another). Flatten the configuration."
        ));
    }
    let text = error.to_string();
    let is_harmless = text.starts_with("missing field") || text.starts_with("duplicate field");
    let cause = text
        .split(" at line")
        .next()
        .filter(|_| is_harmless)
        .unwrap_or("a value has the wrong type");
    Refusal::new(format!(
        "It is not a plan as Terraform prints one: {cause} at {}. {PRINT_AGAIN}",
        position(error, lines_before)
    ))
}

pub fn broken(document: &str, error: &serde_json::Error, lines_before: usize) -> Refusal {
    let start: String = document
        .chars()
        .filter(|c| !c.is_whitespace())
        .skip(2)
        .take(40)
        .collect();
    let is_plan = PLAN_STARTS
        .iter()
        .any(|key| start.starts_with(key) || key.starts_with(&start))
        || has_plan_keys(document);
    let in_folder = if is_plan {
        InFolder::Error
    } else {
        InFolder::ByName
    };
    if error.is_data() {
        return Refusal {
            in_folder,
            ..malformed(Some(error), lines_before)
        };
    }
    let cause = if error.is_eof() {
        "The JSON is cut off".to_owned()
    } else {
        format!(
            "The JSON is cut off or broken at {}",
            position(error, lines_before)
        )
    };
    Refusal {
        message: format!("{cause}. {PRINT_AGAIN} Keep standard error out of it."),
        in_folder,
    }
}

/// Terraform's own output that shows a failure, or a wrong command.
pub fn in_place_of_a_plan(others: &[Other]) -> Option<Refusal> {
    let errors: Vec<_> = others.iter().flat_map(Other::errors).collect();
    if let Some(error) = errors
        .iter()
        .find(|error| is_list_for_configurations(error))
    {
        return Some(Refusal::new(format!(
            "There is no plan: `configurations`{} was given a list, and takes only a path, a URL or a JSON string. \
             Use `configurations_json = jsonencode([{{ Classification = \"spark-defaults\", Properties = {{ … }} }}])` instead. \
             Capitalise `Classification` and `Properties`: in lower case they would replace the cluster on every plan.",
            place(error)
        )));
    }
    if !errors.is_empty() {
        let named = errors.iter().map(|error| {
            code(shorten(
                error.get("summary").as_str().unwrap_or("error").to_owned(),
                80,
            )) + &place(error)
        });
        return Some(Refusal::new(format!(
            "There is no plan, because Terraform reported errors: {}. Mend them. {MAKE_ONE}",
            first_few(named, 3)
        )));
    }
    others
        .iter()
        .find_map(Other::what_it_is)
        .map(|what| Refusal::new(format!("{what} {MAKE_ONE}")))
}

fn is_list_for_configurations(error: &Value) -> bool {
    error.get("detail").as_str().is_some_and(|detail| {
        detail.contains("attribute \"configurations\"") && detail.contains("string required")
    })
}

fn place(error: &Value) -> String {
    let range = error.get("range");
    let place = range
        .get("filename")
        .as_str()
        .zip(range.get("start").get("line").as_integer());
    place
        .map(|(file, line)| format!(" at {}", code(format_args!("{file}:{line}"))))
        .unwrap_or_default()
}

/// For input in which there is no plan at all.
pub fn diagnose(
    text: &str,
    others: &[Other],
    broken: Option<Refusal>,
    has_error_line: bool,
) -> Refusal {
    const FOR_PEOPLE: [&str; 4] = [
        "will perform the following actions",
        "used the selected providers",
        "No changes. ",
        ": Refreshing state...",
    ];
    let is_json = text.trim_ascii_start().starts_with(['{', '[']);
    if let Some(refusal) = in_place_of_a_plan(others) {
        refusal
    } else if others.iter().any(Other::is_event) {
        Refusal::new(format!(
            "It is the event stream of `terraform plan -json` or `apply -json`, which has no values to judge. {MAKE_ONE}"
        ))
    } else if is_own_report(text) {
        Refusal {
            message: format!("It is one of tfverdict's reports, not a plan. {MAKE_ONE}"),
            in_folder: InFolder::PassOver,
        }
    } else if is_json && let Some(what) = by_its_keys(text) {
        Refusal::new(format!("{what} {MAKE_ONE}"))
    } else if has_error_line {
        error_output()
    } else if !is_json && FOR_PEOPLE.iter().any(|phrase| text.contains(phrase)) {
        Refusal::new(format!(
            "It is the plan as Terraform shows it to people, not JSON. {MAKE_ONE}"
        ))
    } else {
        let what = if is_json {
            "It is JSON, but not a plan: it has no `resource_changes` or `planned_values`."
        } else {
            "It is not JSON."
        };
        broken.unwrap_or(Refusal {
            message: format!("{what} {MAKE_ONE}"),
            in_folder: InFolder::ByName,
        })
    }
}

/// By how the JSON, SARIF and Code Quality reports begin.
fn is_own_report(text: &str) -> bool {
    let start: String = text
        .chars()
        .filter(|c| !c.is_whitespace())
        .take(2000)
        .collect();
    start.starts_with(r#"{"version":1,"findings":["#)
        || (start.contains("sarif-2.1.0") && text.contains("\"tfverdict\""))
        || (start.starts_with(r#"[{"description":"#) && text.contains("\"check_name\""))
}

/// Terraform's output inside other JSON, where a tool or an API has put it.
fn by_its_keys(text: &str) -> Option<&'static str> {
    let has = |key: &str| text.contains(&format!("\"{key}\""));
    if has_plan_keys(text) && has("format_version") {
        Some("It holds a plan inside other JSON. Take the plan out, or make it again.")
    } else if has("terraform.ui") && has("@level") {
        Some(
            "It holds the events of `terraform plan -json` or `apply -json`, which have no values to judge.",
        )
    } else {
        None
    }
}
