//! The strength of a set: how many slips in the reference its tests catch.

use anyhow::Result;

use super::findings::{Mutant, Strength};
use super::mutation::{self, Mutation};
use crate::generate::Oracle;
use crate::grade::Task;
use crate::language::Source;
use crate::results::Verdict;
use crate::runner::Runner;
use crate::sandbox::Limits;
use crate::syntax::Grammar;
use crate::test::Test;

/// Tries at most `most` mutants, spread evenly over the source. `None` if the reference has no source to change.
pub fn strength(runner: &Runner, task: &Task, most: usize) -> Result<Option<Strength>> {
    let oracle = Oracle::new(runner, &task.problem)?;
    let source = &oracle.reference()?.source;
    let grammar = source.language.grammar().unwrap_or(Grammar::Cpp);
    let mut all = Vec::new();
    let is_setters = |name: &str| {
        source.language.owns(name) && Source::is_own(name) && !source.choice.provided.iter().any(|it| it == name)
    };
    for (index, file) in source.files.iter().enumerate().filter(|(_, file)| is_setters(&file.name)) {
        all.extend(mutation::mutations(&file.text()?, grammar).into_iter().map(|it| (index, it)));
    }
    let count = most.min(all.len());
    if count == 0 {
        return Ok(None);
    }
    let mut tests = task.set.tests.clone();
    // Unit tests keep their order, in which they share runs.
    if !task.problem.kind.reads_test_folders() {
        tests.sort_by_cached_key(|test| test.input.size().unwrap_or(0));
    }
    let limits = limits(&oracle, &tests)?;
    let chosen: Vec<_> = (0..count).map(|step| &all[step * all.len() / count]).collect();
    let results = runner.map(&chosen, |(file, mutation)| {
        let Some(mutant) = build(runner, source.clone(), *file, mutation)? else { return Ok(None) };
        let mut left = &tests[..];
        while !left.is_empty() {
            let outcomes = task.problem.judge_first(runner, &mutant.program, left, limits)?;
            if outcomes.iter().any(|outcome| outcome.verdict != Verdict::Ac) {
                return Ok(Some((mutant, true)));
            }
            left = &left[outcomes.len()..];
        }
        Ok(Some((mutant, false)))
    })?;
    let mutants = results.iter().flatten().count();
    let survivors: Vec<_> = results.into_iter().flatten().filter(|(_, is_killed)| !is_killed).map(|it| it.0).collect();
    Ok(Some(Strength { mutants, killed: mutants - survivors.len(), survivors }))
}

/// The problem's limits, raised if the reference itself needs more, so that no mutant dies of being like it.
fn limits(oracle: &Oracle, tests: &[Test]) -> Result<Limits> {
    let reference = oracle.reference()?;
    let (usual, generous) = (oracle.problem.limits_for(&reference.source.language), oracle.limits(reference));
    let time = |test: &Test| Ok(oracle.problem.judge_within(oracle.runner, reference, test, generous)?.cpu());
    let times = oracle.runner.map(tests, time)?;
    Ok(Limits::new(usual.cpu.max(times.into_iter().max().unwrap_or_default() * 3), generous.memory, usual.output))
}

/// `None` if it does not compile.
fn build(runner: &Runner, mut source: Source, file: usize, mutation: &Mutation) -> Result<Option<Mutant>> {
    let (name, code) = (source.files[file].name.clone(), source.files[file].text()?);
    source.files[file].data = mutation.apply(&code).into_bytes().into();
    let (line, before, after) = mutation.first_change(&code);
    Ok(runner.builder.build(&source)?.program().map(|program| Mutant { file: name, line, before, after, program }))
}
