//! A problem's test set.

use anyhow::{Context, Result, bail};

use crate::problem::{Course, Problem, SAMPLES, StoredTest, Test, TestSet};
use crate::runner::Runner;
use crate::store::Key;

pub fn tests(runner: &Runner, _course: &Course, problem: &Problem) -> Result<TestSet> {
    let tests = runner.map(&problem.stored, |stored| answered(runner, problem, stored))?;
    for (at, group) in problem.groups.iter().enumerate().skip(SAMPLES + 1) {
        if !tests.iter().any(|test| test.group == at) {
            bail!("problem {}: the group `{}` has no tests", problem.id, group.name);
        }
    }
    let id = tests.iter().fold(Key::new("set"), |key, test| key.hash(test.hash)).finish().short();
    Ok(TestSet { id, tests })
}

fn answered(runner: &Runner, problem: &Problem, stored: &StoredTest) -> Result<Test> {
    let answer = match &stored.answer {
        Some(answer) => answer.clone(),
        None => {
            let reference = runner.build_own(problem.reference.as_ref().context("no reference")?)?;
            match runner.run(&reference, &stored.input, problem.limits.for_language(&reference.source.language))? {
                (run, None) => run.stdout,
                (_, Some(failure)) => bail!("the reference fails on {}: {}", stored.path.display(), failure.reason),
            }
        }
    };
    Test::new(&stored.name, stored.group, stored.group != SAMPLES, stored.input.clone(), answer)
}
