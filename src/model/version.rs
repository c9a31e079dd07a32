//! The versions of the AWS provider that a plan could come from.

/// Major, minor and patch.
pub type Version = [u32; 3];

/// From `floor` up to, but not including, `ceiling`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Versions {
    floor: Version,
    ceiling: Version,
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    let release = text.trim_start_matches('v').split(['-', '+']).next()?;
    release
        .split('.')
        .map(|part| part.parse().ok())
        .collect::<Option<Vec<_>>>()
        .filter(|parts| parts.len() <= 3)
}

fn padded(parts: &[u32]) -> Version {
    std::array::from_fn(|at| parts.get(at).copied().unwrap_or(0))
}

/// The first version after all those that start with `parts`.
fn following(parts: &[u32]) -> Version {
    let mut version = padded(parts);
    version[parts.len() - 1] = version[parts.len() - 1].saturating_add(1);
    version
}

impl Versions {
    pub const ANY: Self = Self {
        floor: [0; 3],
        ceiling: [u32::MAX; 3],
    };

    /// Narrows by a Terraform constraint such as `>= 4.0, ~> 5.1`. What cannot be read narrows nothing.
    pub fn constrained(mut self, constraint: &str) -> Self {
        let mut operator = "";
        for word in constraint.split([',', ' ']).filter(|word| !word.is_empty()) {
            let version = word.trim_start_matches(['<', '>', '=', '~', '!']);
            if version.len() < word.len() {
                operator = &word[..word.len() - version.len()];
            }
            if version.is_empty() {
                continue;
            }
            let operator = std::mem::take(&mut operator);
            let Some(parts) = numbers(version) else {
                continue;
            };
            let (exact, any) = (padded(&parts), Self::ANY);
            let (floor, ceiling) = match operator {
                "" | "=" => (exact, following(&exact)),
                ">=" => (exact, any.ceiling),
                ">" => (following(&exact), any.ceiling),
                "<=" => (any.floor, following(&exact)),
                "<" => (any.floor, exact),
                "~>" => (exact, following(&parts[..(parts.len() - 1).max(1)])),
                _ => continue,
            };
            self = Self {
                floor: self.floor.max(floor),
                ceiling: self.ceiling.min(ceiling),
            };
        }
        self
    }

    /// Narrows to the lock file's version, unless the plan cannot have come from it.
    pub fn locked(self, version: &str) -> Self {
        Some(self.constrained(version))
            .filter(|narrowed| narrowed.floor < narrowed.ceiling)
            .unwrap_or(self)
    }

    pub fn all_from(self, version: Version) -> bool {
        self.floor >= version
    }

    pub fn all_before(self, version: Version) -> bool {
        self.ceiling <= version
    }
}

#[cfg(test)]
mod tests {
    use super::Versions;

    #[test]
    fn constraints_give_a_range() {
        for (constraint, floor, ceiling) in [
            ("~> 5.0", [5, 0, 0], [6, 0, 0]),
            ("~> 5", [5, 0, 0], [6, 0, 0]),
            ("~>5.28.1", [5, 28, 1], [5, 29, 0]),
            (">= 4.1, < 5.36, != 5.0.0", [4, 1, 0], [5, 36, 0]),
            ("> 4.1.0 <= 5.2.0", [4, 1, 1], [5, 2, 1]),
            ("5.28.0", [5, 28, 0], [5, 28, 1]),
            ("nonsense = 6.0.0-beta1", [6, 0, 0], [6, 0, 1]),
        ] {
            assert_eq!(
                Versions::ANY.constrained(constraint),
                Versions { floor, ceiling },
                "{constraint}"
            );
        }
    }

    #[test]
    fn a_lock_file_counts_only_inside_the_constraint() {
        let five = Versions::ANY.constrained("~> 5.0");
        assert!(five.locked("5.36.0").all_from([5, 36, 0]));
        assert!(five.locked("5.35.9").all_before([5, 36, 0]));
        assert_eq!(five.locked("6.0.0"), five);
    }
}
