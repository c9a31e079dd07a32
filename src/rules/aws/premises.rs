//! The defaults that hold only beside certain other values.

use crate::model::path::{Path, Step};

/// A field, and what its default depends on: other fields of its object, or attributes of the resource.
const PREMISES: &[(&str, &[&str])] = &[
    ("allocation_strategy", &["eks_configuration"]),
    ("bid_price_as_percentage_of_on_demand_price", &["bid_price"]),
    ("cpuArchitecture", &["platform_capabilities"]),
    ("cpu_architecture", &["requires_compatibilities"]),
    ("dnsPolicy", &["hostNetwork"]),
    ("dns_policy", &["host_network"]),
    ("hostPort", &["containerPort", "network_mode"]),
    ("imagePullPolicy", &["image"]),
    ("image_pull_policy", &["image"]),
    ("operatingSystemFamily", &["platform_capabilities"]),
    ("operating_system_family", &["requires_compatibilities"]),
    ("runtimePlatform", &["platform_capabilities"]),
    ("runtime_platform", &["requires_compatibilities"]),
    ("user", &["firelensConfiguration"]),
];

/// What has to be the same in every environment, if the default at `path` is to be written out or taken away.
pub fn premises(path: &Path) -> &'static [&'static str] {
    let is_last = |name: &str| matches!(path.steps.last(), Some(Step::Field(last)) if last == name);
    let found = PREMISES.iter().find(|(name, _)| is_last(name));
    found.map_or_default(|(_, premises)| *premises)
}
