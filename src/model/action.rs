//! What a plan does to a resource.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    Delete,
    Forget,
    Replace,
}

impl Action {
    /// Whether the provider builds a new object from `after`.
    pub fn creates(self) -> bool {
        matches!(self, Self::Create | Self::Replace)
    }

    pub fn destroys(self) -> bool {
        matches!(self, Self::Replace | Self::Delete)
    }
}
