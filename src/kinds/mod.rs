//! What students hand in. Each kind of problem is a folder here, with one type that implements [`Kind`].

pub mod class;
pub mod function;
pub mod program;
pub mod proof;
pub mod unit;

use std::fmt::Debug;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use itertools::Itertools;

pub use class::{Calls, Method, Sifted};
pub use function::signature::Argument;

use crate::language::{
    DRIVER, Gathered, Languages, Sanitize, Selection, Source, SourceFile, StaffFiles, Unclear, Wanted, notebook,
};
use crate::rules::CodeRules;
use crate::runner::{Outcome, Runner, TestRun};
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

    /// Set if each test is a sequence of calls, which is drawn and explained in a way of its own.
    fn calls(&self) -> Option<&Calls> {
        None
    }

    /// For such a kind, the reference with a driver that tells which calls throw. See [`Calls::sift`].
    fn catching_reference(&self, _files: Vec<SourceFile>, _source_rules: &SourceRules) -> Result<Option<Source>> {
        Ok(None)
    }

    /// Its own tests, in place of the problem's.
    fn tests(&self) -> Result<Option<TestSet>> {
        Ok(None)
    }

    /// The same, where something has to be run to list them.
    fn list_tests(
        &self,
        _runner: &Runner,
        _source_rules: &SourceRules,
        _limits: StatedLimits,
    ) -> Result<Option<TestSet>> {
        Ok(None)
    }

    /// Whether it reads `samples/` and `tests/` itself.
    fn reads_test_folders(&self) -> bool {
        false
    }

    /// What an export holds of these tests, by paths in the problem's folder, if that is not inputs and answers.
    fn test_files(&self, _tests: &[&Test]) -> Result<Option<Vec<SourceFile>>> {
        Ok(None)
    }

    /// The files besides a source's own that call the student's functions.
    fn callers(&self) -> &[SourceFile] {
        &[]
    }

    /// The names that a function may have, if this group scores it alone.
    fn function_of(&self, _group: &str) -> Option<Vec<String>> {
        None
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

    /// Whether the work reads and prints by itself, so that it can have prompts, arguments and files.
    fn is_whole_program(&self) -> bool {
        false
    }

    /// Whether wrong results can have the right tokens, so that `compare: lines` is the default.
    fn needs_lines(&self) -> bool {
        false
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
    /// The only languages that it takes, by their ids, each with the problem's own change to it. Empty for all.
    pub taken: IndexMap<String, toml::Table>,
    pub staff_files: StaffFiles,
    pub rules: CodeRules,
    /// On standard input.
    pub takes_no_input: bool,
    pub takes_files_or_arguments: bool,
    /// Whether input is typed to the program.
    pub uses_keyboard: bool,
    pub sanitize: Option<Sanitize>,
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
    /// With no rule at all.
    pub fn new(languages: Languages, problem: &str) -> Self {
        Self {
            languages,
            problem: problem.into(),
            taken: IndexMap::new(),
            staff_files: StaffFiles::default(),
            rules: CodeRules::default(),
            takes_no_input: false,
            takes_files_or_arguments: false,
            uses_keyboard: false,
            sanitize: None,
            start: None,
        }
    }

    /// The student's files that count, in their places and without the staff's.
    pub fn gather(&self, mut files: Vec<SourceFile>) -> Result<Gathered> {
        for file in &mut files {
            // A driver quotes these names, and has some of its own.
            file.name =
                file.name.replace(|c: char| c.is_control() || "\"\\".contains(c), "_").replace(DRIVER, "judge-driver");
        }
        let doubt = notebook::doubt(&files);
        let gathered = self.staff_files.gather(files)?;
        Ok(Gathered { guess: gathered.guess.or(doubt), ..gathered })
    }

    /// Finds the work among the files. `functions` are the names that it may have, if it is not a program.
    pub fn select(&self, files: Vec<SourceFile>, functions: &[String], handouts: &[SourceFile]) -> Result<Selection> {
        let taken: Vec<_> = self.taken.keys().cloned().collect();
        let mut handouts = [handouts, &self.staff_files.starter].concat();
        // A starter that cannot be read only goes unrecognised.
        let _ = notebook::convert(&mut handouts);
        let wanted = Wanted {
            problem: &self.problem,
            takes_no_input: self.takes_no_input,
            takes_files_or_arguments: self.takes_files_or_arguments,
            functions,
            handouts: &handouts,
            start: self.start.as_deref(),
            provided: &self.staff_files.provided,
            languages: &taken,
        };
        let mut selection = Selection::of(self.gather(files)?, &self.languages, &wanted)?;
        let language = &selection.language;
        let names = taken.iter().filter_map(|id| self.languages.get(id)).map(|it| &it.rules.name).join(" or ");
        let is_taken = taken.is_empty() || taken.contains(&language.id);
        ensure!(is_taken, Unclear(format!("it is in {}, and the problem takes only {names}", language.rules.name)));
        if let Some(sanitize) = self.sanitize {
            selection.language = selection.language.with_sanitizers(sanitize);
        }
        Ok(selection)
    }

    /// The rules for a reference with these files. It need keep none of the students' rules, nor their language.
    pub fn for_reference(&self, files: &[SourceFile]) -> Self {
        let mut relaxed = Self { taken: IndexMap::new(), rules: CodeRules::default(), ..self.clone() };
        let language = |name: &str| self.languages.of_file(name).map(|language| &language.id);
        let is_like_theirs = |name: &String| files.iter().any(|it| language(&it.name) == language(name));
        let named = || self.staff_files.submit.iter().filter(|name| language(name).is_some());
        if named().next().is_some() && !named().any(is_like_theirs) {
            relaxed.staff_files.submit.clear();
            relaxed.start = None;
        }
        relaxed
    }
}
