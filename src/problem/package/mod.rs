//! ICPC and Kattis problem packages, legacy and 2025-09, read into the same [`Problem`] as a spec.
//!
//! Real packages stray from the format, so only what would change a grade is an error.

mod archive;
mod data;
mod files;
mod flags;
mod jury;
mod pattern;
mod settings;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use archive::{is_archive, unpack};
pub use data::{Case, ValidatorArgs};
pub use files::Files;
pub use jury::{Bound, Jury, Rule};
pub use tree::{Aggregate, Branch, Child, Grader, Tree, Verdicts};

use super::{Checker, Compare, Form, Problem, Protocol, RawSpec, Test};
use crate::language::Languages;
use crate::text;
use crate::units::ByteSize;
use settings::Settings;

/// What a package has beyond what every problem has.
#[derive(Clone, Debug)]
pub struct Package {
    pub files: Files,
    /// The zip that it was unpacked from.
    pub archive: Option<PathBuf>,
    /// One for each of the problem's stored tests.
    pub cases: Vec<Case>,
    pub tree: Tree,
    /// It has points of its own, and is not merely passed or failed.
    pub is_scored: bool,
    pub scores: Scores,
    pub grader: Option<PathBuf>,
    pub timing: Timing,
    pub validators: Vec<PathBuf>,
    pub jury: Vec<Jury>,
    /// The only languages that it takes, by their ids. Empty for all.
    pub languages: Vec<String>,
    pub notes: Notes,
}

/// What becomes of a score that the checker gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scores {
    Ignored,
    Optional,
    Required,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub stated: Option<Duration>,
    /// From the slowest run of a right solution to the limit.
    pub multiplier: f64,
    /// From the limit to what a slow solution should still exceed.
    pub margin: f64,
    /// A derived limit is a multiple of these seconds.
    pub resolution: f64,
}

impl Timing {
    /// The limit that suits a right solution whose slowest run takes this long.
    pub fn limit_for(&self, slowest_ms: f64) -> Duration {
        let steps = (slowest_ms / 1e3 * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::from_secs_f64(steps * self.resolution)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// It can be judged, but not as its setter meant.
    pub faults: Vec<String>,
    /// Warnings that whoever grades with it should see too.
    pub caveats: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn is_package(dir: &Path) -> bool {
    let signs = ["data/secret", "data/sample", "problem_statement", "domjudge-problem.ini"];
    let has_version = |text: String| text.lines().any(|line| line.starts_with("problem_format_version"));
    signs.iter().any(|name| dir.join(name).exists())
        || text::read(&dir.join("problem.yaml"), ByteSize::mib(1)).is_ok_and(has_version)
}

pub fn problem(dir: &Path, id: &str, archive: Option<&Path>, languages: &Languages) -> Result<Problem> {
    let mut notes = Notes::default();
    let settings = Settings::read(dir, &mut notes)?;
    let files = Files::new(dir, settings.constants.clone())?;
    ensure!(
        !dir.join("static_validator").exists(),
        "{} has a static validator, which `judge` does not run; remove it to grade by the tests alone",
        dir.display()
    );
    let checker = checker(&files, &settings, &mut notes)?;
    let data = data::read(&files, &settings, checker.is_some(), &mut notes)?;
    let grader = files.programs("graders")?.into_iter().next();
    ensure!(
        grader.is_some() || data.tree.branches.iter().all(|branch| !matches!(branch.grader, Grader::Custom(_))),
        "{} says `grading: custom`, but graders/ has no program",
        dir.display()
    );
    let statements = [files.list("statement")?, files.list("problem_statement")?].concat();
    let statement = ["problem.en.md", "problem.md", "problem.en.tex", "problem.tex", "problem.en.pdf", "problem.pdf"]
        .iter()
        .find_map(|name| statements.iter().find(|path| path.ends_with(name)))
        .or_else(|| statements.iter().find(|path| super::stored::file_name(path).starts_with("problem.")));
    if statement.is_none() {
        notes.warnings.push("there is no statement".into());
    }
    let form = Form { include: files.includes(languages)?, ..Form::default() };
    let package = Package {
        archive: archive.map(Into::into),
        cases: data.cases,
        tree: data.tree,
        is_scored: settings.is_scored,
        scores: settings.scores,
        grader,
        timing: settings.timing,
        validators: [files.programs("input_validators")?, files.programs("input_format_validators")?].concat(),
        jury: jury::read(&files, settings.version, &mut notes)?,
        languages: settings.languages,
        files,
        notes,
    };
    Ok(Problem {
        id: id.into(),
        name: settings.name.or_else(|| title(statement?)).unwrap_or_else(|| id.into()),
        dir: dir.into(),
        parents: Vec::new(),
        statement: statement.cloned(),
        limits: settings.limits,
        input: None,
        reference: None,
        generator: None,
        validator: None,
        compare: package.cases[0].setup.compare.clone().unwrap_or(Compare::Exact),
        checker,
        form,
        groups: data.groups,
        stored: data.stored,
        solutions: Vec::new(),
        spec: RawSpec::default(),
        package: Some(Arc::new(package)),
    })
}

fn checker(files: &Files, settings: &Settings, notes: &mut Notes) -> Result<Option<Checker>> {
    let mut programs = files.programs("output_validators")?;
    if !programs.is_empty() && !settings.is_custom && settings.version == settings::Version::Legacy {
        notes.warnings.push("output_validators/ is not used, since problem.yaml lacks `validation: custom`".into());
        programs.clear();
    }
    // This folder is itself the program. It may lie one level down, and reading a program sees to that.
    if !files.list("output_validator")?.is_empty() {
        programs = vec![files.dir.join("output_validator")];
    }
    if programs.is_empty() {
        ensure!(
            !settings.is_custom,
            "{}: problem.yaml asks for an output validator, but output_validators/ has none",
            files.dir.display()
        );
        return Ok(None);
    }
    let interactor = settings.is_interactive.then(|| programs.remove(0));
    ensure!(
        interactor.is_none() || programs.is_empty(),
        "{}: an interactive problem has one output validator; remove the others",
        files.dir.display()
    );
    let (passes, limits) = (settings.passes, settings.checker_limits);
    Ok(Some(Checker { interactor, programs, protocol: Protocol::Kattis, passes, limits }))
}

/// A legacy package often names itself only in its statement.
fn title(statement: &Path) -> Option<String> {
    let text = text::read(statement, ByteSize::mib(1)).ok()?;
    let name = text.split_once("\\problemname{")?.1.split_once('}')?.0.trim();
    (!name.is_empty() && !name.contains(['\\', '{'])).then(|| name.into())
}

impl Package {
    /// The jury's submission that a path names. It may need constants, or an entry point.
    pub fn jury_at(&self, path: &Path) -> Option<&Jury> {
        let real = path.canonicalize().ok()?;
        let mut namesakes = self.jury.iter().filter(|jury| jury.path.file_name() == path.file_name());
        namesakes.find(|jury| jury.path.canonicalize().is_ok_and(|own| own == real))
    }

    /// Whether no submission can earn more than the problem's maximum.
    pub fn has_best_score(&self) -> bool {
        let is_open = |branch: &Branch| branch.bound.is_infinite() && branch.name == "secret";
        self.scores == Scores::Ignored && self.grader.is_none() || !self.tree.branches.iter().any(is_open)
    }

    /// One of the problem's stored tests, by its index.
    pub fn test(&self, problem: &Problem, at: usize) -> Result<Test> {
        let (stored, case) = (&problem.stored[at], &self.cases[at]);
        let answer = stored.answer.clone().context("a package's test has no answer")?;
        Test::new(&stored.name, stored.group, case.hidden, stored.input.clone(), answer)?.with_setup(case.setup.clone())
    }
}
