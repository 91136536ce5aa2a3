//! A small failing input for the feedback, when no small public test shows the student what is wrong.

use std::sync::LazyLock;

use anyhow::Result;

use super::diagnosis;
use super::stress::{Budget, Stress};
use crate::build::OncePerKey;
use crate::class::{Submission, Work};
use crate::generate::{Oracle, Reach, Recipe};
use crate::grade::Task;
use crate::language::Source;
use crate::problem::{Course, Problem};
use crate::results::{Example, Graded, Results, TestResult, Verdict};
use crate::runner::{Outcome, Runner};
use crate::store::{self, Key};
use crate::test::Test;

const BUDGET: Budget = Budget { search: 80, shrink: 300, reach: Reach::Small, batch: 1, time: None };
/// For a failure that needs a large input, where even the largest is cheap.
const FULL_BUDGET: Budget = Budget { search: 40, reach: Reach::Full, ..BUDGET };
const CHEAP_INPUT: u64 = 16 << 10;
/// A public input up to this size is small enough as it is.
const SMALL_INPUT: usize = 40;

/// Fills in `Graded::example`. `results` are those of `submissions`, in order. An example is an extra, so one that
/// cannot be made is left out.
pub fn add_examples(
    runner: &Runner,
    course: &Course,
    tasks: &[Task],
    submissions: &[Submission],
    results: &mut Results,
) {
    for task @ Task { problem, .. } in tasks.iter().filter(|task| task.problem.is_generated()) {
        let all = submissions.iter().zip(&mut results.results);
        let lacking = all.filter(|(_, graded)| graded.problem == problem.id && needs_example(problem, graded));
        let (failing, graded): (Vec<_>, Vec<_>) = lacking.unzip();
        let examples = examples(runner, course, task, &failing).unwrap_or_default();
        for (graded, example) in graded.into_iter().zip(examples) {
            let is_smaller = |example: &Example| public_size(graded).is_none_or(|size| example.input.len() < size);
            graded.example = example.filter(|example| problem.kind.calls().is_some() || is_smaller(example));
        }
    }
}

fn is_wrong(test: &TestResult) -> bool {
    matches!(test.verdict, Verdict::Wa | Verdict::Re)
}

/// Of the input that the feedback quotes anyway.
fn public_size(graded: &Graded) -> Option<usize> {
    let first = graded.tests.iter().find(|test| !test.hidden && is_wrong(test))?;
    Some(first.detail.as_ref()?.input.len())
}

fn needs_example(problem: &Problem, graded: &Graded) -> bool {
    // Even a public sequence of calls is far from the shortest.
    let is_lacking = problem.kind.calls().is_some() || public_size(graded).is_none_or(|size| size > SMALL_INPUT);
    graded.score.is_some() && graded.tests.iter().any(is_wrong) && is_lacking
}

fn examples(runner: &Runner, course: &Course, task: &Task, failing: &[&Submission]) -> Result<Vec<Option<Example>>> {
    let problem = &task.problem;
    // Nothing is built until an example is missing from the cache.
    let recipe = LazyLock::new(|| Recipe::of(course, problem).ok());
    let oracle = LazyLock::new(|| Oracle::new(runner, problem).ok());
    let stress = LazyLock::new(|| Stress::new(oracle.as_ref()?, 0).ok());
    // By cache file, so that identical submissions share one search.
    let searches = OncePerKey::default();
    let example = |submission: &Submission| {
        let Work::Path(path) = &submission.work else { return None };
        let source = problem.read_source(path).ok()?;
        let key = Key::new("example").hash(recipe.as_ref()?.0).hash(runner.builder.key(&source).ok()?);
        let settings = (problem.verdict_key(runner), problem.limits_for(&source.language), &source.language.rules);
        let path = runner.cache.join("examples").join(key.settings(&settings).finish().short());
        let find =
            || search(runner, task, stress.as_ref()?, &source).ok().inspect(|found| drop(store::save(&path, found)));
        searches.get(path.clone(), || store::load(&path).or_else(find))?
    };
    runner.map(failing, |submission| Ok(example(submission)))
}

fn search(runner: &Runner, Task { problem, set }: &Task, stress: &Stress, source: &Source) -> Result<Option<Example>> {
    let Some(program) = runner.builder.build(source)?.program() else { return Ok(None) };
    let budget = budget(problem);
    let mut failure = stress.run(&program, budget)?.1;
    let is_cheap = |test: &Test| test.input.size().is_ok_and(|size| size <= CHEAP_INPUT);
    if failure.is_none() && budget.reach == Reach::Small && set.tests.iter().all(is_cheap) {
        failure = stress.run(&program, FULL_BUDGET)?.1;
    }
    if failure.is_none() {
        failure = stress.run_rare(&program, budget)?;
    }
    let Some(failure) = failure else { return Ok(None) };
    // An input that had to be cut short could not be tried by the student.
    let is_whole = problem.kind.calls().is_some() || Outcome::quotes_all_of(&failure.test.input)?;
    let is_useful = matches!(failure.outcome.verdict, Verdict::Wa | Verdict::Re) && is_whole;
    Ok(is_useful.then(|| {
        let mut example = failure.example();
        let finding = diagnosis::sanitized(runner, problem, source, &failure.test).and_then(|outcome| outcome.reason);
        example.message.extend(finding.map(|finding| format!("\nOn this input, {finding}.")));
        example
    }))
}

/// A mistake in a class may show only once it has grown, so its sequences may be as long as is cheap.
fn budget(problem: &Problem) -> Budget {
    const CHEAP_CALLS: i128 = 2000;
    let Some(calls) = problem.kind.calls() else { return BUDGET };
    let is_cheap = calls.input.variables[calls.count].range.hi <= CHEAP_CALLS;
    Budget { reach: if is_cheap { Reach::Full } else { Reach::Small }, ..BUDGET }
}
