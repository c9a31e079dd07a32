//! What a plan does to a resource.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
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

/// What goes with an object that is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stake {
    /// Work that is running, as on a cluster.
    Teardown,
    /// What it stores, as in a bucket.
    DataLoss,
}

impl Stake {
    pub fn name(self) -> &'static str {
        match self {
            Self::Teardown => "teardown",
            Self::DataLoss => "data-loss",
        }
    }
}
