//! What students hand in. Each kind of problem is a folder here, with one type that implements [`Kind`].

pub mod function;
pub mod program;
pub mod proof;

use std::fmt::Debug;
use std::path::PathBuf;

use anyhow::Result;

use crate::language::{DRIVER, Languages, Selection, Source, SourceFile, Wanted};
use crate::runner::{Outcome, TestRun};
use crate::test::{StatedLimits, Test, TestSet};

/// All that the rest of `judge` may ask of a problem's kind.
pub trait Kind: Debug + Send + Sync {
    /// Turns a student's files into something to build.
    fn source(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Source>;

    /// The reference as such a source, unless it is a whole program that is built as it is.
    fn reference(&self, _files: Vec<SourceFile>, _source_rules: &SourceRules) -> Result<Option<Source>> {
        Ok(None)
    }

    /// What the setter wrote that shapes the answers of such a reference. Set ids hold it, so it must never change.
    fn answer_identity(&self, _reference: &Source) -> Result<String> {
        Ok(String::new())
    }

    /// Its own tests, in place of the problem's.
    fn tests(&self) -> Result<Option<TestSet>> {
        Ok(None)
    }

    /// Its own limits, in place of the problem's.
    fn limits(&self) -> Option<StatedLimits> {
        None
    }

    /// The outcome of the run's test, and then of as many of the `later` tests as the same run answered.
    fn judge(&self, test_run: &TestRun, _later: &[Test]) -> Result<Vec<Outcome>> {
        Ok(vec![test_run.outcome(&|outcome, _| Ok(outcome))?])
    }

    /// Whatever `judge` depends on besides the built program and the run, for the cache key.
    fn verdict_settings(&self) -> &dyn Debug {
        &()
    }

    /// The files that students start from.
    fn handouts(&self) -> Vec<SourceFile> {
        Vec::new()
    }

    /// How a spec asks for it.
    fn description(&self) -> Result<Description>;
}

/// What a problem of any kind says about the work that it takes.
#[derive(Clone, Debug)]
pub struct SourceRules {
    pub languages: Languages,
    /// The problem's id, which files may be named after.
    pub problem: String,
    pub takes_no_input: bool,
    pub sanitize: bool,
    /// The file to start in, if that is known.
    pub start: Option<String>,
}

#[derive(Default)]
pub struct Description {
    /// The kind's keys in `problem.yaml`.
    pub keys: serde_yaml::Mapping,
    /// The files that they name: as it is written there, and where it lies.
    pub files: Vec<(String, PathBuf)>,
    /// The Debian packages that judging needs besides the languages.
    pub packages: &'static str,
    /// Set if a contest system cannot take the work as it is handed in: what it is.
    pub not_a_program: Option<&'static str>,
}

impl SourceRules {
    /// Finds the work among the files. `functions` are the names that it may have, if it is not a program.
    pub fn select(
        &self,
        mut files: Vec<SourceFile>,
        functions: &[String],
        handouts: &[SourceFile],
    ) -> Result<Selection> {
        for file in &mut files {
            // A driver quotes these names, and has some of its own.
            file.name =
                file.name.replace(|c: char| c.is_control() || "\"\\".contains(c), "_").replace(DRIVER, "judge-driver");
        }
        let Self { languages, problem, takes_no_input, sanitize, start } = self;
        let wanted = Wanted { problem, takes_no_input: *takes_no_input, functions, handouts, start: start.as_deref() };
        let mut selection = Selection::new(files, languages, &wanted)?;
        if *sanitize {
            selection.language = selection.language.with_sanitizers();
        }
        Ok(selection)
    }
}
