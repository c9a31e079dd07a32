//! What a plan is called, in reports and in waivers.

use crate::gate::PlanNames;
use crate::plan::input::Input;
use crate::repository;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub struct PlanName {
    /// As the user gave it, with `#2` for the second document in a stream.
    pub shown: String,
    pub file: Option<PathBuf>,
    /// Its place among the run's plans.
    pub number: (usize, usize),
    suffix: String,
    given_folder: PathBuf,
    // Finding the repository takes many system calls, and few plans of a folder need it.
    in_repository: OnceLock<String>,
    folder: OnceLock<String>,
}

impl PlanName {
    pub fn new(input: &Input, number: (usize, usize), is_in_stream: bool) -> Self {
        let suffix = match is_in_stream {
            true => format!("#{}", number.1 + 1),
            false => String::new(),
        };
        Self {
            shown: input.name() + &suffix,
            file: input.path.clone(),
            given_folder: Path::new(".").join(input.folder()),
            in_repository: OnceLock::new(),
            folder: OnceLock::new(),
            number,
            suffix,
        }
    }

    /// What is shown, from the repository's root.
    pub fn in_repository(&self) -> &str {
        match &self.file {
            Some(file) => self
                .in_repository
                .get_or_init(|| repository::relative(file) + &self.suffix),
            None => &self.shown,
        }
    }

    /// Its folder, or for standard input the current one, from the repository's root.
    pub fn folder(&self) -> &str {
        self.folder
            .get_or_init(|| repository::relative(&self.given_folder))
    }

    pub fn for_waivers(&self) -> PlanNames<'_> {
        PlanNames {
            paths: [&self.shown, self.in_repository()],
            folder: self.folder(),
        }
    }
}
