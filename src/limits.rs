//! What is refused, well above real use. `docs/reference.md` states the same figures.

pub const PLAN_BYTES: u64 = 1 << 30;
/// For a `.tf` file, a lock file, a module manifest and the config file.
pub const SMALL_FILE_BYTES: u64 = 16 << 20;
/// serde_json's own limit, for a plan's values and for JSON inside a string.
pub const JSON_DEPTH: usize = 128;

// The evaluator's budgets, which `docs/source.md` states. What exceeds one is unknown.
/// For one value: its parts, with 16 bytes of text counting as one.
pub const VALUE_WEIGHT: usize = 1 << 19;
/// Expressions within expressions, through locals, variables and outputs.
pub const EVALUATION_DEPTH: usize = 200;
/// For one attribute, local, variable or output.
pub const EVALUATION_STEPS: usize = 1 << 20;
pub const PLAN_STEPS: usize = 1 << 22;
/// What each resource in a plan adds to `PLAN_STEPS`.
pub const RESOURCE_STEPS: usize = 1 << 13;

pub fn is_too_deep(error: &serde_json::Error) -> bool {
    error.is_syntax() && error.to_string().starts_with("recursion limit")
}
