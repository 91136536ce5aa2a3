//! The strength of a set: how many slips in the reference its tests catch.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::mutation::{self, Mutation};
use crate::build::{Built, Program};
use crate::generate::Oracle;
use crate::grade::Task;
use crate::language::Source;
use crate::problem::Test;
use crate::results::Verdict;
use crate::runner::Runner;
use crate::sandbox::Limits;
use crate::syntax::Grammar;

#[derive(Debug, Serialize)]
pub struct Strength {
    /// Those that compile.
    pub mutants: usize,
    pub killed: usize,
    pub survivors: Vec<Survivor>,
}

/// A mutant that passes every test. It may be equivalent to the reference.
#[derive(Debug, Serialize)]
pub struct Survivor {
    pub file: String,
    pub line: usize,
    pub before: String,
    pub after: String,
    #[serde(skip)]
    pub program: Arc<Program>,
}

enum Fate {
    Stillborn,
    Killed,
    Survived(Survivor),
}

/// Tries at most `most` mutants, spread evenly over the source. `None` if the reference has no source to change.
pub fn strength(runner: &Runner, task: &Task, most: usize) -> Result<Option<Strength>> {
    let oracle = Oracle::new(runner, &task.problem)?;
    let source = &oracle.reference()?.source;
    let mut all = Vec::new();
    let is_setters = |name: &str| source.language.owns(name) && Source::is_own(name);
    let grammar = source.language.grammar().unwrap_or(Grammar::Cpp);
    for (index, file) in source.files.iter().enumerate().filter(|(_, file)| is_setters(&file.name)) {
        all.extend(mutation::mutations(&file.text()?, grammar).into_iter().map(|it| (index, it)));
    }
    let count = most.min(all.len());
    if count == 0 {
        return Ok(None);
    }
    let mut tests: Vec<_> = task.set.tests.iter().collect();
    tests.sort_by_cached_key(|test| test.input.size().unwrap_or(0));
    let limits = limits(&oracle, &tests)?;
    let chosen: Vec<_> = (0..count).map(|step| &all[step * all.len() / count]).collect();
    let fates = runner.map(&chosen, |(file, mutation)| fate(&oracle, *file, mutation, &tests, limits))?;
    let mutants = fates.iter().filter(|fate| !matches!(fate, Fate::Stillborn)).count();
    let survivor = |fate| if let Fate::Survived(survivor) = fate { Some(survivor) } else { None };
    let survivors: Vec<_> = fates.into_iter().filter_map(survivor).collect();
    Ok(Some(Strength { mutants, killed: mutants - survivors.len(), survivors }))
}

/// The problem's limits, raised if the reference itself needs more, so that no mutant dies of being like it.
fn limits(oracle: &Oracle, tests: &[&Test]) -> Result<Limits> {
    let reference = oracle.reference()?;
    let (usual, generous) = (oracle.problem.limits.for_language(&reference.source.language), oracle.limits(reference));
    let time = |test: &&Test| Ok(oracle.runner.judge_within(reference, oracle.problem, test, generous)?.cpu());
    let times = oracle.runner.map(tests, time)?;
    Ok(Limits::new(usual.cpu.max(times.into_iter().max().unwrap_or_default() * 3), generous.memory, usual.output))
}

fn fate(oracle: &Oracle, file: usize, mutation: &Mutation, tests: &[&Test], limits: Limits) -> Result<Fate> {
    let mut source = oracle.reference()?.source.clone();
    let (name, code) = (source.files[file].name.clone(), source.files[file].text()?);
    source.files[file].data = mutation.apply(&code).into_bytes().into();
    let Built::Program(program) = oracle.runner.builder.build(&source)? else { return Ok(Fate::Stillborn) };
    for test in tests {
        if oracle.runner.judge_within(&program, oracle.problem, test, limits)?.verdict != Verdict::Ac {
            return Ok(Fate::Killed);
        }
    }
    let (line, before, after) = mutation.first_change(&code);
    Ok(Fate::Survived(Survivor { file: name, line, before, after, program }))
}
