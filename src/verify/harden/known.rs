//! Tests that kill the surviving mutants and the wrong solutions that pass.

use std::sync::Arc;

use anyhow::Result;

use super::search::{Found, Search};
use super::{Addition, Hardened};
use crate::build::Program;
use crate::generate::{InputSource, Oracle};
use crate::grade::Task;
use crate::problem::KnownSolution;
use crate::results::Verdict;
use crate::runner::Runner;
use crate::units::ByteSize;
use crate::verify::{Mutant, mutants};

/// For the larger inputs of each group.
const ROOM: ByteSize = ByteSize::mib(128);

struct Target {
    name: String,
    program: Arc<Program>,
}

/// The first input that kills each target. `hardened` is told which are killed and which stay alive.
pub fn additions(
    runner: &Runner,
    task: &Task,
    sources: &[(usize, InputSource)],
    most_mutants: usize,
    hardened: &mut Hardened,
) -> Result<Vec<Addition>> {
    let mut targets = targets(runner, task, most_mutants)?;
    let mut additions = Vec::new();
    for (group, source) in sources {
        for (number, killed) in kills(source, &mut targets)? {
            additions.push((*group, number));
            hardened.killed.push(killed);
        }
    }
    hardened.alive = targets.into_iter().map(|target| target.name).collect();
    Ok(additions)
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
fn kills(source: &InputSource, targets: &mut Vec<Target>) -> Result<Vec<(u16, String)>> {
    let mut search = Search::new(source, ROOM);
    let mut kills = Vec::new();
    while !targets.is_empty()
        && let Some(batch) = search.next_batch()?
    {
        let killers = source.oracle.runner.map(targets, |target| first_kill(source.oracle, &target.program, &batch))?;
        kills.extend(targets.iter().zip(&killers).filter_map(|(it, &killer)| Some((killer?, it.name.clone()))));
        let mut killers = killers.into_iter();
        targets.retain(|_| killers.next().flatten().is_none());
    }
    Ok(kills)
}

/// Only a wrong answer or a crash counts: a kill by time or memory might not happen on another machine.
fn first_kill(oracle: &Oracle, program: &Program, batch: &[Found]) -> Result<Option<u16>> {
    for Found { number, test, .. } in batch {
        match oracle.problem.judge(oracle.runner, program, test)?.verdict {
            Verdict::Wa | Verdict::Re => return Ok(Some(*number)),
            Verdict::Ac => {}
            _ => break,
        }
    }
    Ok(None)
}
