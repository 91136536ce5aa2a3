//! The strength of a set: how many slips in the reference its tests catch.

use anyhow::Result;

use super::findings::{Strength, Survivor};
use super::mutation::{self, Mutation};
use crate::build::Built;
use crate::generate::Oracle;
use crate::grade::Task;
use crate::language::Source;
use crate::results::Verdict;
use crate::runner::Runner;
use crate::sandbox::Limits;
use crate::syntax::Grammar;
use crate::test::Test;

enum MutantResult {
    DoesNotCompile,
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
    let results = runner.map(&chosen, |(file, mutation)| result(&oracle, *file, mutation, &tests, limits))?;
    let mutants = results.iter().filter(|result| !matches!(result, MutantResult::DoesNotCompile)).count();
    let survivor = |result| if let MutantResult::Survived(survivor) = result { Some(survivor) } else { None };
    let survivors: Vec<_> = results.into_iter().filter_map(survivor).collect();
    Ok(Some(Strength { mutants, killed: mutants - survivors.len(), survivors }))
}

/// The problem's limits, raised if the reference itself needs more, so that no mutant dies of being like it.
fn limits(oracle: &Oracle, tests: &[&Test]) -> Result<Limits> {
    let reference = oracle.reference()?;
    let (usual, generous) = (oracle.problem.limits_for(&reference.source.language), oracle.limits(reference));
    let time = |test: &&Test| Ok(oracle.problem.judge_within(oracle.runner, reference, test, generous)?.cpu());
    let times = oracle.runner.map(tests, time)?;
    Ok(Limits::new(usual.cpu.max(times.into_iter().max().unwrap_or_default() * 3), generous.memory, usual.output))
}

fn result(oracle: &Oracle, file: usize, mutation: &Mutation, tests: &[&Test], limits: Limits) -> Result<MutantResult> {
    let mut source = oracle.reference()?.source.clone();
    let (name, code) = (source.files[file].name.clone(), source.files[file].text()?);
    source.files[file].data = mutation.apply(&code).into_bytes().into();
    let Built::Program(program) = oracle.runner.builder.build(&source)? else {
        return Ok(MutantResult::DoesNotCompile);
    };
    for test in tests {
        if oracle.problem.judge_within(oracle.runner, &program, test, limits)?.verdict != Verdict::Ac {
            return Ok(MutantResult::Killed);
        }
    }
    let (line, before, after) = mutation.first_change(&code);
    Ok(MutantResult::Survived(Survivor { file: name, line, before, after, program }))
}
