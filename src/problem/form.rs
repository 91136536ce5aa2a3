//! What a submission to a problem is, and how its files become the source that is built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Limits, Problem, RawSpec, SAMPLES, StoredTest, Test, TestSet};
use crate::data::Data;
use crate::input::{Fault, Input};
use crate::kinds::function::Function;
use crate::kinds::proof::{self, Proof};
use crate::language::{DRIVER, Languages, Selection, Source, SourceFile, Wanted};

/// By default, a submission is a whole program that is built as it is.
#[derive(Clone, Debug, Default)]
pub struct Form {
    /// Files that join a submission, by the id of its language. They replace its files of the same name.
    pub include: BTreeMap<String, Vec<SourceFile>>,
    pub function: Option<Function>,
    pub proof: Option<Proof>,
    pub sanitize: bool,
}

impl Form {
    /// `dir_of` gives the folder of the spec that a key came from.
    pub(super) fn new(spec: &RawSpec, input: Option<&Input>, dir_of: impl Fn(&str) -> PathBuf) -> Result<Self, Fault> {
        let compare = spec.compare.clone().unwrap_or_default().0;
        if let Some(raw) = &spec.function {
            let fault = |message: &str| Err(Fault { path: vec!["function".into()], message: message.into() });
            if compare.interactor.is_some() {
                return fault("a function cannot talk to an `interactor`");
            }
            if raw.returns_floats() && compare.tolerance.is_none() && compare.checker.is_none() {
                return fault("languages print floats differently; add `compare: { tolerance: 1e-6 }`");
            }
        }
        Ok(Self {
            include: BTreeMap::new(),
            function: spec.function.as_ref().map(|raw| Function::new(raw, input, &dir_of("function"))).transpose()?,
            proof: spec.proof.as_ref().map(|raw| Proof::new(raw, &dir_of("proof"))).transpose()?,
            sanitize: spec.sanitize.unwrap_or(false),
        })
    }

    /// What a proof's reports give as its limits: the guards on each goal.
    pub(super) fn proof_limits(&self) -> Option<Limits> {
        let guards = proof::tools::goal_limits(self.proof.as_ref()?.steps);
        Some(Limits { time: guards.cpu, memory: guards.memory, output: guards.output })
    }

    /// The files that students start from.
    pub fn starters(&self) -> Vec<SourceFile> {
        self.function.iter().flat_map(Function::starters).chain(self.proof.iter().flat_map(Proof::handouts)).collect()
    }
}

impl RawSpec {
    /// A proof is about all inputs, so it keeps nothing that makes or judges tests.
    pub(super) fn for_its_form(self) -> Self {
        match self.proof {
            Some(_) => Self { name: self.name, extends: self.extends, proof: self.proof, ..Self::default() },
            None => self,
        }
    }
}

impl Problem {
    /// Reads a submission or a known solution. The reference is a whole program, and does not come this way.
    pub fn read_source(&self, path: &Path, languages: &Languages) -> Result<Source> {
        let jury = self.package.as_ref().and_then(|package| Some((package, package.jury_at(path)?)));
        match jury {
            Some((package, jury)) => jury.source(self, &package.files, languages),
            None => self.source(Source::list(path)?, languages),
        }
    }

    pub fn source(&self, mut files: Vec<SourceFile>, languages: &Languages) -> Result<Source> {
        let form = &self.form;
        for file in &mut files {
            // A driver quotes these names, and has some of its own.
            file.name = file.name.replace(|c: char| c.is_control() || "\"\\".contains(c), "_");
            file.name = file.name.replace(DRIVER, "judge-driver");
        }
        let is_driver = |file: &SourceFile| form.function.as_ref().is_some_and(|function| function.is_driver(file));
        if !files.iter().all(is_driver) {
            files.retain(|file| !is_driver(file));
        }
        let proved = form.proof.iter().flat_map(Proof::contracts).map(|(name, _)| name.to_string());
        let functions: Vec<_> = form.function.iter().flat_map(Function::names).chain(proved).collect();
        let is_blank = |test: &StoredTest| test.input.head(16).is_ok_and(|head| head.trim_ascii().is_empty());
        let takes_no_input = !self.is_generated() && !self.is_interactive() && self.stored.iter().all(is_blank);
        let wanted = Wanted { problem: &self.id, takes_no_input, functions: &functions, handouts: &form.starters() };
        let mut selection = Selection::new(files, languages, &wanted)?;
        if form.sanitize {
            selection.language = selection.language.with_sanitizers();
        }
        match (&form.function, &form.proof, form.include.get(&selection.language.id)) {
            (_, Some(proof), _) => proof.source(selection.verbatim()),
            (Some(function), ..) => function.source(selection.library()?),
            (.., Some(included)) => self.adopt(with_helpers(selection, included)?, languages),
            _ => self.adopt(selection.program()?, languages),
        }
    }

    /// A package has a say in how a source is run.
    pub fn adopt(&self, source: Source, languages: &Languages) -> Result<Source> {
        match &self.package {
            Some(package) => package.adopt(source, languages),
            None => Ok(source),
        }
    }

    /// A proof is judged as one public test, whose input is the limit that it is held to.
    pub fn proof_tests(&self) -> Result<Option<TestSet>> {
        let Some(proof) = &self.form.proof else { return Ok(None) };
        let input = format!("{} steps\n", proof.steps).into_bytes().into();
        let test = Test::new("proof", SAMPLES + 1, false, input, Data::default())?;
        Ok(Some(TestSet { id: test.hash.short(), tests: vec![test] }))
    }
}

/// Where no included file is plainly a driver, the program starts in the submission's own.
fn with_helpers(selection: Selection, included: &[SourceFile]) -> Result<Source> {
    let own = selection.program()?;
    let mut files = own.files.clone();
    files.retain(|file| included.iter().all(|other| other.name != file.name));
    files.extend_from_slice(included);
    let mut source = Source::new(&own.language, files.clone()).unwrap_or(Source { files, ..own.clone() });
    source.repairs = own.repairs;
    source.choice.judged = own.choice.judged;
    source.choice.guess = own.choice.guess;
    Ok(source)
}
