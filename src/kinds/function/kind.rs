//! A student's function, made into a program.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::clauses::{self, Clause};
use super::definition::Definition;
use super::driver::{CALLEE, Driver};
use super::feedback::{self, Feedback};
use super::results;
use super::signature::Signature;
use super::spec::{RawFunction, Version};
use crate::input::{Fault, Input};
use crate::kinds::{Description, Kind, SourceRules};
use crate::language::{Source, SourceFile};
use crate::runner::{Outcome, TestRun};
use crate::syntax::Grammar;
use crate::test::{Check, Test};

#[derive(Clone, Debug)]
pub struct Function {
    raw: RawFunction,
    /// Where the files that it names lie.
    dir: PathBuf,
    versions: Vec<Version>,
    clauses: Vec<Clause>,
    /// Unless all of its drivers are written by hand.
    signature: Option<(Signature, Input)>,
    needs_lines: bool,
}

impl Kind for Function {
    fn source(&self, mut files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Source> {
        // A student may hand a driver back, beside their own work.
        let is_driver = |file: &SourceFile| self.raw.drivers.values().any(|driver| *driver == file.name);
        if !files.iter().all(is_driver) {
            files.retain(|file| !is_driver(file));
        }
        let names: Vec<_> = self.versions.iter().flat_map(|version| version.names.clone()).collect();
        self.with_driver(source_rules.select(files, &names, &self.handouts())?.library()?)
    }

    fn reference(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Option<Source>> {
        for file in &files {
            let Some(language) = source_rules.languages.of_file(&file.name) else { continue };
            let Some(grammar) = language.grammar() else { return Ok(None) };
            if starts_a_program(grammar, &file.text()?) {
                return Ok(None);
            }
        }
        Ok(Some(self.source(files, source_rules)?).filter(|source| source.driver.refusal.is_none()))
    }

    fn answer_identity(&self, reference: &Source) -> Result<String> {
        let RawFunction { arguments, returns, changes, throws, booleans, drivers, .. } = &self.raw;
        let by_hand = self.version_for(reference).filter(|version| drivers.contains_key(version.dialect.id));
        let driver = by_hand.map(|version| version.driver.code.replace("\r\n", "\n")).unwrap_or_default();
        let mut identity = serde_json::to_string(&(arguments, returns, booleans))? + &driver;
        if !changes.is_empty() || throws.is_some() {
            identity += &serde_json::to_string(&(changes, throws))?;
        }
        Ok(identity)
    }

    fn judge(&self, test_run: &TestRun, _later: &[Test]) -> Result<Vec<Outcome>> {
        let explain = |wrong, output: &_| clauses::name_broken(&self.clauses, test_run, wrong, output);
        Ok(vec![feedback::outcome(self.feedback(test_run), test_run, &explain)?])
    }

    fn verdict_settings(&self) -> &dyn Debug {
        &self.clauses
    }

    fn handouts(&self) -> Vec<SourceFile> {
        let starter = |version: &Version| SourceFile::new(version.dialect.starter_file, &*version.starter);
        self.versions.iter().map(starter).collect()
    }

    fn needs_lines(&self) -> bool {
        self.needs_lines
    }

    fn description(&self) -> Result<Description> {
        let files = self.raw.drivers.values().chain(self.raw.starters.values());
        Ok(Description {
            keys: [("function".into(), serde_yaml::to_value(&self.raw)?)].into_iter().collect(),
            files: files.map(|name| (name.clone(), self.dir.join(name))).collect(),
            packages: "",
            not_a_program: Some("a function"),
        })
    }
}

/// Whether it has a `main` or, in Python, which needs none, reads standard input.
fn starts_a_program(grammar: Grammar, code: &str) -> bool {
    let outline = grammar.parse(code).outline();
    if grammar == Grammar::Python { outline.reads_input && outline.can_start } else { outline.can_start }
}

impl Function {
    pub fn new(raw: &RawFunction, input: Option<&Input>, check: &Check, dir: &Path) -> Result<Self, Fault> {
        let signature = raw.signature(input)?;
        results::check_judging(&signature, check, "function")?;
        let versions = raw.versions(signature.as_ref().zip(input), dir)?;
        // A function without nodes may extend a problem whose answers are laid out in another way.
        let needs_lines = signature.as_ref().is_some_and(|it| it.prints_layout() && !Signature::nodes([it]).is_empty());
        let signature = signature.zip(input.cloned());
        Ok(Self {
            raw: raw.clone(),
            dir: dir.into(),
            versions,
            clauses: clauses::check(&raw.clauses)?,
            signature,
            needs_lines,
        })
    }

    /// `None` where a hand-written driver decides what is printed.
    fn feedback<'a>(&'a self, test_run: &'a TestRun) -> Option<Feedback<'a>> {
        let (signature, input) = self.signature.as_ref()?;
        let Version { dialect, names, .. } = self.version_for(&test_run.program.source)?;
        let feedback = Feedback { name: &names[0], signature, input, grammar: dialect.grammar, test_run };
        (!self.raw.drivers.contains_key(dialect.id)).then_some(feedback)
    }

    fn version_for(&self, source: &Source) -> Option<&Version> {
        self.versions.iter().find(|version| Some(version.dialect.grammar) == source.language.grammar())
    }

    /// A student's files with the driver, or else refused.
    fn with_driver(&self, mut source: Source) -> Result<Source> {
        let Some(Version { dialect, names, heading, driver, .. }) = self.version_for(&source) else {
            let languages = self.versions.iter().map(|version| version.dialect.name).join(" or ");
            return Ok(source.refused(format!("this problem asks for the source of a function in {languages}")));
        };
        let found = match Definition::find(&source, dialect.grammar, names, heading)? {
            Ok(found) => found,
            Err(missing) => return Ok(source.refused(missing)),
        };
        let wanted = format!("The function cannot be called with the signature that it has. It must be: {heading}");
        source.driver.advice = Some(found.advice(dialect.grammar, wanted));
        let driver = Driver { code: driver.code.replace(CALLEE, &(dialect.callee)(&found)), ..driver.clone() };
        dialect.complete(source, &[found], &driver)
    }
}
