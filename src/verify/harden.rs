//! Searches for hidden tests that kill the surviving mutants and the wrong solutions that pass.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::findings::Mutant;
use super::mutants;
use crate::build::Program;
use crate::generate::hardening::Hardening;
use crate::generate::{InputSource, Oracle, Reach, Recipe};
use crate::grade::Task;
use crate::problem::{Course, KnownSolution};
use crate::results::Verdict;
use crate::runner::Runner;
use crate::test::{SAMPLES, Test};

/// For each group: how many inputs are tried, a batch at a time, and the bytes after which only small ones are.
const INPUTS: u16 = 1000;
const BATCH: usize = 20;
const BYTES: u64 = 128 << 20;
const SMALL: u64 = 16 << 10;

#[derive(Debug, Default, Serialize)]
pub struct Hardened {
    pub added: usize,
    pub killed: Vec<String>,
    pub alive: Vec<String>,
}

struct Target {
    name: String,
    program: Arc<Program>,
}

/// Adds to the problem's `hardening.json`. The next set made has the new tests.
pub fn harden(runner: &Runner, course: &Course, task: &Task, most_mutants: usize) -> Result<Hardened> {
    let problem = &task.problem;
    ensure!(problem.is_generated(), "problem {} has no `input` and `reference` to make tests from", problem.id);
    let (oracle, recipe, secret) = (Oracle::new(runner, problem)?, Recipe::of(course, problem)?, course.secret()?);
    let mut targets = targets(runner, task, most_mutants)?;
    let mut hardening = Hardening::read(problem)?;
    let mut done = Hardened::default();
    for group in &problem.groups[SAMPLES + 1..] {
        let supply = InputSource::secret(&oracle, group, recipe, secret.expose());
        for (number, killed) in search(&supply, &mut targets)? {
            done.added += usize::from(hardening.groups.entry(group.name.clone()).or_default().insert(number));
            done.killed.push(killed);
        }
    }
    if done.added > 0 {
        hardening.write(problem)?;
    }
    Ok(Hardened { alive: targets.into_iter().map(|target| target.name).collect(), ..done })
}

fn targets(runner: &Runner, task: &Task, most_mutants: usize) -> Result<Vec<Target>> {
    let problem = &task.problem;
    let is_wrong = |known: &&KnownSolution| known.expected.iter().any(|it| matches!(it, Verdict::Wa | Verdict::Re));
    let passes = |program: &Arc<_>| task.outcomes(runner, program, false).iter().all(|it| it.verdict == Verdict::Ac);
    let passing = runner.map(&Vec::from_iter(problem.expectations.solutions.iter().filter(is_wrong)), |known| {
        let program = runner.builder.build(&known.source(&*problem.kind, &problem.source_rules)?)?.program();
        Ok(program.filter(passes).map(|program| Target { name: known.label(), program }))
    })?;
    let survivors = mutants::strength(runner, task, most_mutants)?.into_iter().flat_map(|strength| strength.survivors);
    let target = |it: Mutant| Target { name: format!("{}:{}: {}", it.file, it.line, it.after), program: it.program };
    Ok(passing.into_iter().flatten().chain(survivors.map(target)).collect())
}

/// Takes out the targets that it kills, and gives each one's name with the number of the first input that does.
fn search(supply: &InputSource, targets: &mut Vec<Target>) -> Result<Vec<(u16, String)>> {
    let runner = supply.oracle.runner;
    let (mut kills, mut bytes) = (Vec::new(), 0);
    for batch in Vec::from_iter(0..INPUTS).chunks(BATCH) {
        if targets.is_empty() {
            break;
        }
        let size_limit = if bytes < BYTES { u64::MAX } else { SMALL };
        let tests: Vec<_> =
            runner.map(batch, |number| test(supply, *number, size_limit))?.into_iter().flatten().collect();
        bytes += tests.iter().map(|(_, test)| Ok(test.input.size()? + test.answer.size()?)).sum::<Result<u64>>()?;
        let killers = runner.map(targets, |target| first_kill(supply.oracle, &target.program, &tests))?;
        kills.extend(targets.iter().zip(&killers).filter_map(|(it, &killer)| Some((killer?, it.name.clone()))));
        let mut killers = killers.into_iter();
        targets.retain(|_| killers.next().flatten().is_none());
    }
    Ok(kills)
}

fn test(supply: &InputSource, number: u16, size_limit: u64) -> Result<Option<(u16, Test)>> {
    match supply.explore(number.into(), Reach::Full)? {
        Some(candidate) if candidate.input.size()? <= size_limit => {
            let answer = supply.oracle.answer(&candidate.input, true)?;
            Ok(Some((number, Test::new("", SAMPLES, true, candidate.input, answer)?)))
        }
        _ => Ok(None),
    }
}

/// Only a wrong answer or a crash counts: a kill by time or memory might not happen on another machine.
fn first_kill(oracle: &Oracle, program: &Program, tests: &[(u16, Test)]) -> Result<Option<u16>> {
    for (number, test) in tests {
        match oracle.problem.judge(oracle.runner, program, test)?.verdict {
            Verdict::Wa | Verdict::Re => return Ok(Some(*number)),
            Verdict::Ac => {}
            _ => break,
        }
    }
    Ok(None)
}
