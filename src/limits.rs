//! What is refused, well above real use. `docs/reference.md` states the same figures.

pub const PLAN_BYTES: u64 = 1 << 30;
/// For a `.tf` file, a lock file, a module manifest and the config file.
pub const SMALL_FILE_BYTES: u64 = 16 << 20;
/// serde_json's own limit, for a plan's values and for JSON inside a string.
pub const JSON_DEPTH: usize = 128;

pub fn is_too_deep(error: &serde_json::Error) -> bool {
    error.is_syntax() && error.to_string().starts_with("recursion limit")
}
