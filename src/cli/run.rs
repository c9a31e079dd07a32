//! From the command line's inputs to a finished report.

use super::config::Config;
use super::fix::Fixing;
use super::options::Judging;
use crate::findings::{self, Detail};
use crate::fix::Proposals;
use crate::gate::{FILE_NAME, Gate, Waiver, Waivers};
use crate::judge::Assessment;
use crate::plan::Plan;
use crate::plan::input::{self, Input, Opened, Refusal};
use crate::report::{Entry, PlanName, Problem, Report};
use crate::resource::Context;
use crate::secrets::Names;
use crate::source::{Folders, Source};
use foldhash::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A damaged plan can have one for each resource.
const MOST_ERRORS_IN_A_PLAN: usize = 5;

/// The settings of one run, which all its plans share.
pub struct Run<'a> {
    pub gate: Gate,
    pub config_files: Vec<PathBuf>,
    names: Names,
    source: Option<&'a Path>,
    folders: Folders,
    /// `None` where no report will show edits.
    pub fixing: Option<Fixing>,
    detail: Detail,
    /// It has one input, so the process is about to end once that is judged.
    is_lone: bool,
}

/// Judges one input with the default settings. For tests, which then need no process.
pub fn judge_text(text: &str, source: &Path, verbose: bool) -> Report {
    let mut run =
        Run::with(Config::default(), Some(source), verbose).expect("no waivers need no index");
    run.fixing = Some(Fixing::default());
    let mut report = Report::default();
    run.judge_documents(
        &Input {
            path: None,
            found_in: None,
            fault: None,
        },
        0,
        input::plans_in(text),
        &mut report,
    );
    report.sort();
    report
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Judging, verbose: bool) -> Result<Self, Problem> {
        if let Some(source) = options.source.as_ref().filter(|source| !source.is_dir()) {
            return Err(Problem::new(
                source,
                "`--source` must name the root module's folder, and this is none.",
            ));
        }
        let mut config = Config::in_force(options.config.as_deref())?;
        config.fail_on = options.fail_on.clone().or(config.fail_on);
        config
            .waivers
            .extend(options.allow.iter().map(|address| Waiver {
                address: address.clone(),
                reason: "--allow".to_owned(),
                ..Waiver::default()
            }));
        Self::with(config, options.source.as_deref(), verbose)
            .map_err(|error| Problem::new(Path::new(FILE_NAME), error))
    }

    fn with(config: Config, source: Option<&'a Path>, verbose: bool) -> anyhow::Result<Self> {
        let gate = Gate {
            fail_on: config.fail_on.unwrap_or_default(),
            waivers: Waivers::new(config.waivers)?,
        };
        let source = source.map(|folder| folder.trim_prefix("."));
        Ok(Self {
            gate,
            config_files: config.files,
            names: Names::new(&config.hide, &config.show),
            source,
            folders: Folders::default(),
            is_lone: false,
            fixing: None,
            detail: if verbose {
                Detail::Verbose
            } else {
                Detail::Brief
            },
        })
    }

    pub fn judge(&mut self, paths: &[PathBuf]) -> Report {
        let stdin = [PathBuf::from("-")];
        let inputs: Vec<_> = input::find(if paths.is_empty() { &stdin } else { paths })
            .into_iter()
            .enumerate()
            .collect();
        self.is_lone = inputs.len() == 1;
        let (mut report, mut fruitful) = (Report::default(), HashSet::default());
        for ((_, input), part) in
            inputs
                .iter()
                .zip(crate::parallel::map(&inputs, 4, |(number, input)| {
                    self.judge_input(input, *number)
                }))
        {
            fruitful.extend(
                input
                    .found_in
                    .as_ref()
                    .filter(|_| part.plans + part.problems.len() > 0),
            );
            report.plans += part.plans;
            report.unchecked.extend(part.unchecked);
            report.entries.extend(part.entries);
            report.problems.extend(part.problems);
            report.warnings.extend(part.warnings);
        }
        let barren = paths
            .iter()
            .filter(|path| path.as_os_str() != "-" && path.is_dir() && !fruitful.contains(path));
        report.problems.extend(barren.map(|folder| {
            Problem::new(
                folder,
                "There is no plan in this folder. Save each as a `.json` file, with `terraform show -json tfplan > plan.json`.",
            )
        }));
        if let Some(fixing) = self.fixing.take() {
            fixing.finish(&self.folders, &mut report);
        }
        report
            .warnings
            .extend(std::mem::take(&mut self.folders).into_warnings());
        report.config_files = self
            .config_files
            .iter()
            .map(|file| crate::repository::relative(file))
            .collect();
        report.sort();
        report
    }

    fn judge_input(&self, input: &Input, number: usize) -> Report {
        let mut report = Report::default();
        if let Err(refusal) = self.read_and_judge(input, number, &mut report) {
            report = Report::default();
            refuse(input, input.name(), refusal, &mut report);
        }
        report
    }

    fn read_and_judge(
        &self,
        input: &Input,
        number: usize,
        report: &mut Report,
    ) -> Result<(), Refusal> {
        let mut opened = input
            .refusal()
            .map_or_else(|| Opened::new(input.path.as_deref()), Err)?;
        // `--fix` keeps each input's text, to try on its plans what other plans want.
        let keeper = self.fixing.as_ref().filter(|it| it.level.is_some());
        if (keeper.is_none() || self.is_lone)
            && let Some(plan) = opened.large_plan()
        {
            self.judge_documents(input, number, vec![Ok(plan)], report);
            return Ok(());
        }
        let bytes = opened.whole()?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        if let Some(fixing) = keeper {
            fixing.add_input(number, &text, self.source.unwrap_or(input.folder()));
        }
        self.judge_documents(input, number, input::plans_in(&text), report);
        // Two different characters that were both lost would compare equal.
        (!is_damaged || report.plans == 0).ok_or_else(|| {
            Refusal::new("It is not valid UTF-8 or UTF-16. Save the output of `terraform show -json tfplan` as UTF-8.")
        })
    }

    fn judge_documents(
        &self,
        input: &Input,
        number: usize,
        documents: Vec<Result<Plan, Refusal>>,
        report: &mut Report,
    ) {
        let is_stream = documents.len() > 1;
        for (at, document) in documents.into_iter().enumerate() {
            let name = PlanName::new(input, (number, at), is_stream);
            match document {
                Ok(plan) => {
                    let is_last = self.is_lone && !is_stream;
                    let root = input.source(self.source);
                    let context =
                        Context::new(&plan, Source::new(&root, &plan, &self.folders), &self.names);
                    let assessments = self.judge_plan(&context, &Arc::new(name), report);
                    // Freeing a large plan's small parts takes a tenth of its run.
                    if is_last {
                        std::mem::forget(assessments);
                        std::mem::forget(context);
                        std::mem::forget(plan);
                    }
                }
                Err(refusal) => refuse(input, name.shown, refusal, report),
            }
        }
    }

    fn judge_plan<'c>(
        &self,
        context: &'c Context<'c>,
        name: &Arc<PlanName>,
        report: &mut Report,
    ) -> Vec<Assessment<'c>> {
        let (assessments, errors) = crate::judge::judge(context);
        let proposals = (self.fixing.as_ref()).map_or_default(|fixing| {
            Proposals::new(context, &assessments, &self.folders, fixing.level)
        });
        let mut findings = findings::word(context, &assessments, &proposals, self.detail);
        if let Some(fixing) = &self.fixing {
            fixing.add_plan(name, proposals);
        }
        report.plans += 1;
        report
            .unchecked
            .extend(assessments.iter().filter_map(|it| it.unchecked));
        report.problems.extend(
            errors
                .iter()
                .take(MOST_ERRORS_IN_A_PLAN)
                .map(|error| Problem {
                    input: name.shown.clone(),
                    message: error.to_string(),
                }),
        );
        let statuses = self
            .gate
            .decide(&mut findings, context, || name.for_waivers());
        let entry = |(finding, status)| Entry {
            plan: name.clone(),
            finding,
            status,
        };
        report
            .entries
            .extend(findings.into_iter().zip(statuses).map(entry));
        report
            .warnings
            .extend(findings::incompleteness(context.plan, &name.shown));
        assessments
    }
}

fn refuse(input: &Input, name: String, refusal: Refusal, report: &mut Report) {
    if input.was_meant_for_a_plan(&refusal) {
        report.problems.push(Problem {
            input: name,
            message: refusal.message,
        });
    }
}
