//! How sound a problem is and how strong its tests are, and small inputs that a submission fails.

mod coverage;
mod example;
mod harden;
mod jury;
mod mutants;
mod mutation;
mod package;
mod shrink;
mod solutions;
mod stress;

use anyhow::Result;
use serde::Serialize;

pub use coverage::{Bound, GroupCoverage};
pub use example::add_examples;
pub use harden::{Hardened, harden};
pub use mutants::{Strength, Survivor};
pub use solutions::{Margin, SolutionCheck};
pub use stress::{Budget, Counterexample, Stress};

use crate::compare;
use crate::generate::{self, Faults};
use crate::grade::Task;
use crate::problem::{Course, Problem};
use crate::runner::Runner;

/// What `judge verify` found. It quotes no hidden test, unless told to reveal.
#[derive(Debug, Default, Serialize)]
pub struct Verification {
    pub problem: String,
    pub name: String,
    /// A problem with any of these should not be set.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// What could not be checked on this machine, and why. None of it has passed.
    pub not_run: Vec<String>,
    pub groups: Vec<GroupCoverage>,
    pub solutions: Vec<SolutionCheck>,
    pub time: Option<Margin>,
    pub strength: Option<Strength>,
}

#[derive(Clone, Copy)]
pub struct Options {
    /// The most mutants to try.
    pub mutants: usize,
    pub reveal: bool,
}

pub fn verify(runner: &Runner, course: &Course, problem: Problem, options: Options) -> Result<Verification> {
    let mut found = Verification { problem: problem.id.clone(), name: problem.name.clone(), ..Verification::default() };
    let task = match generate::tests(runner, course, &problem) {
        Ok(set) => Task { problem, set },
        Err(error) => return Ok(Verification { faults: error.downcast::<Faults>()?.0, ..found }),
    };
    found.warnings.extend(loose_integers(&task)?);
    if let Some(package) = task.problem.package.clone() {
        return package::check(runner, task, &package, options.reveal, &mut found).map(|()| found);
    }
    if task.problem.form.proof.is_some() {
        // It has no tests to measure, and its limit is in steps.
        solutions::check(runner, &task, &mut found)?;
        return Ok(Verification { time: None, ..found });
    }
    coverage::check(runner, &task, options.reveal, &mut found)?;
    solutions::check(runner, &task, &mut found)?;
    // Mutants of a reference that cannot repeat its own answers would all seem killed.
    if found.time.as_ref().is_some_and(|time| time.is_repeatable) {
        found.strength = mutants::strength(runner, &task, options.mutants)?;
    }
    Ok(found)
}

fn loose_integers(task: &Task) -> Result<Option<String>> {
    for test in task.set.tests.iter().filter(|_| task.problem.checker.is_none()) {
        if compare::mixes_numbers(test.setup.compare.as_ref().unwrap_or(&task.problem.compare), &test.answer)? {
            return Ok(Some(format!(
                "the answer to {} has both integers and fractions, and the tolerance lets a slightly wrong integer pass",
                test.name
            )));
        }
    }
    Ok(None)
}
