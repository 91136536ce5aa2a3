//! What each framework has to give, and what they share.

use std::fmt::Debug;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::protocol::{Request, Transcript};
use super::suite::{Suite, View};
use crate::build::{Built, Program};
use crate::data::Data;
use crate::language::{Language, Languages, Rules, Source, SourceFile, Words};
use crate::runner::Runner;
use crate::sandbox::{Command, Facts};
use crate::store::Hash;

pub trait Framework: Debug + Send + Sync {
    /// The student's files and the provided ones, as something to build. It holds no test, so all of its compiler's
    /// messages may be shown.
    fn source(&self, files: Vec<SourceFile>) -> Result<Source>;

    fn may_hold_tests(&self, file: &SourceFile) -> Result<bool>;

    /// Changes whenever the framework or its harness does. It fails if the framework is missing.
    fn identity(&self, runner: &Runner) -> Result<Hash>;

    /// Called before the first submission is built.
    fn speed_up_builds(&self, _runner: &Runner) {}

    /// Builds one file's tests against a program.
    fn prepare(&self, runner: &Runner, program: &Program, view: &View, file: &str) -> Result<Prepared>;
}

/// The error is what the compiler said of the tests.
pub type Prepared = Result<Arc<dyn Harness>, String>;

/// Tests that are ready to run on one program.
pub trait Harness: Send + Sync {
    /// Whether one run can go on to a test of this file.
    fn goes_on_to(&self, _file: &str) -> bool {
        false
    }

    /// Whether it loads a whole file before the first test starts, so that a failure there is each test's.
    fn loads_first(&self) -> bool {
        false
    }

    /// Whether the submission may be why a run ended before the harness had started.
    fn may_fail_to_start(&self, _facts: &Facts) -> bool {
        false
    }

    fn run(&self, runner: &Runner, request: &Request) -> Result<Transcript>;
}

/// What a framework knows of its problem.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub id: String,
    pub languages: Languages,
    /// The names of the student's files.
    pub submit: Vec<String>,
    pub provided: Vec<SourceFile>,
    pub suite: Suite,
}

impl Assignment {
    pub fn language(&self, id: &str) -> Result<&Arc<Language>> {
        self.languages.get(id).with_context(|| format!("these unit tests need the language `{id}`"))
    }

    /// Whether a file of a program is the student's.
    pub fn is_submitted(&self, name: &str) -> bool {
        Source::is_own(name) && self.provided.iter().all(|file| file.name != name)
    }
}

/// A course's language with another compile command, which makes no whole program.
pub fn compiling(language: &Language, compile: Vec<String>, change: impl FnOnce(&mut Rules)) -> Arc<Language> {
    let mut changed = Language::default();
    changed.id = language.id.clone();
    changed.root = language.root.clone();
    changed.rules = Rules {
        // A language's `hello` is tried once under each name.
        name: format!("{} for unit tests", language.rules.name),
        run: Words::default(),
        compile: Words(compile),
        shortcuts: Vec::new(),
        short_run: Words::default(),
        precompile: Words::default(),
        ..language.rules.clone()
    };
    change(&mut changed.rules);
    Arc::new(changed)
}

/// A course's language with a command that makes a program of tests. A framework's example is what tries it.
pub fn linking(language: &Language, link: Vec<String>, change: impl FnOnce(&mut Rules)) -> Arc<Language> {
    compiling(language, link, |rules| {
        rules.name += ", linking";
        rules.hello.clear();
        // A problem may give the framework an option there.
        let is_direct = language.rules.run.first().is_some_and(|word| word == "{binary}");
        rules.run = if is_direct { language.rules.run.clone() } else { Words(words("{binary}")) };
        change(rules);
    })
}

pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

/// The error is the compiler's messages.
pub fn build(runner: &Runner, source: &Source) -> Result<Result<Arc<Program>, String>> {
    Ok(match runner.builder.build(source)? {
        Built::Program(program) => Ok(program),
        Built::Failed(messages) => Err(messages),
    })
}

/// Runs a harness in a new folder with these files.
pub fn run_among(
    runner: &Runner,
    files: &[SourceFile],
    mut command: Command,
    input: Data,
    request: &Request,
) -> Result<Transcript> {
    let folder = runner.sandbox.folder()?;
    for file in files {
        file.data.save(&folder.path().join(&file.name))?;
        command.limits.disk.0 += file.data.size()?;
    }
    command.dir = Some(folder.path().into());
    Transcript::read(&request.token, runner.sandbox.run(&command, &input, request.attempt)?)
}
