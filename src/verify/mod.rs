//! How sound a problem is and how strong its tests are, and small inputs that a submission fails.

mod coverage;
pub mod diagnosis;
mod example;
mod findings;
mod harden;
mod mutants;
mod mutation;
mod prompts;
mod reference;
mod shorten;
mod shrink;
mod solutions;
mod staff;
mod stress;

use anyhow::Result;

pub use example::add_examples;
pub use findings::{Bound, GroupCoverage, Margin, Mutant, SolutionCheck, Strength, Verification};
pub use harden::{ClassFindings, Dispute, Grade, GradeChange, Hardened, SetAside, Targets, harden};
pub use prompts::note as prompts_note;
pub use stress::{Budget, Counterexample, Stress};

use crate::compare;
use crate::generate::{self, Faults};
use crate::grade::{Task, TimeLimit};
use crate::problem::{Course, Notes, Problem};
use crate::runner::Runner;

#[derive(Clone, Copy)]
pub struct Options {
    /// The most mutants to try.
    pub mutants: usize,
    pub reveal: bool,
}

pub fn verify(runner: &Runner, course: &Course, problem: Problem, options: Options) -> Result<Verification> {
    let Notes { faults, caveats, warnings, not_run } = problem.expectations.notes.clone();
    let warnings = [caveats, warnings].concat();
    let name = problem.name.clone();
    let mut found = Verification { problem: problem.id.clone(), name, faults, warnings, not_run, ..Default::default() };
    let mut task = match generate::tests(runner, course, &problem) {
        Ok(set) => Task { problem, set },
        Err(error) => return Ok(Verification { faults: error.downcast::<Faults>()?.0, ..found }),
    };
    found.warnings.extend(loose_integers(&task)?);
    if !staff::check(runner, &task, options.reveal, &mut found)? {
        return Ok(found);
    }
    let origin = task.settle_time_limit(runner, || {})?;
    found.warnings.extend((origin == TimeLimit::Guessed).then(|| task.time_limit_note(origin)));
    if task.problem.complete_set.is_none() && !task.problem.kind.reads_test_folders() {
        coverage::check(runner, &task, options.reveal, &mut found)?;
    }
    let reference = task.problem.reference.as_ref().map(|_| reference::rerun(runner, &task, &mut found)).transpose()?;
    solutions::check(runner, &task, reference.map(|run| run.slowest_ms), &mut found)?;
    // Mutants of a reference that cannot repeat its own answers would all seem killed.
    if reference.is_some_and(|run| run.is_repeatable) {
        found.strength = mutants::strength(runner, &task, options.mutants)?;
    }
    Ok(found)
}

fn loose_integers(task: &Task) -> Result<Option<String>> {
    let check = &task.problem.check;
    for test in task.set.tests.iter().filter(|_| check.checker.is_none()) {
        if compare::mixes_numbers(test.setup.compare.as_ref().unwrap_or(&check.compare), &test.answer)? {
            return Ok(Some(format!(
                "the answer to {} has both integers and fractions, and the tolerance lets a slightly wrong integer pass",
                test.name
            )));
        }
    }
    Ok(None)
}
