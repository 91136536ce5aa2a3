//! A small failing input for the feedback, when no public test shows the student what is wrong.

use std::sync::LazyLock;

use anyhow::Result;

use super::stress::{Budget, Stress};
use crate::build::OncePerKey;
use crate::class::{Submission, Work};
use crate::generate::{Oracle, Reach, Recipe};
use crate::grade::Task;
use crate::language::Source;
use crate::problem::{Course, Problem};
use crate::results::{Example, Graded, Results, Verdict};
use crate::runner::{Outcome, Runner};
use crate::store::{self, Key};

const BUDGET: Budget = Budget { search: 80, shrink: 120, reach: Reach::Small, batch: 1, time: None };

/// Fills in `Graded::example`. `results` are those of `submissions`, in order. An example is an extra, so one that
/// cannot be made is left out.
pub fn add_examples(
    runner: &Runner,
    course: &Course,
    tasks: &[Task],
    submissions: &[Submission],
    results: &mut Results,
) {
    for problem in tasks.iter().map(|task| &task.problem).filter(|problem| problem.is_generated()) {
        let all = submissions.iter().zip(&mut results.results);
        let lacking = all.filter(|(_, graded)| graded.problem == problem.id && needs_example(problem, graded));
        let (failing, graded): (Vec<_>, Vec<_>) = lacking.unzip();
        let examples = examples(runner, course, problem, &failing).unwrap_or_default();
        for (graded, example) in graded.into_iter().zip(examples) {
            graded.example = example;
        }
    }
}

fn needs_example(problem: &Problem, graded: &Graded) -> bool {
    let is_wrong = |hidden| {
        graded.tests.iter().any(|test| test.hidden == hidden && matches!(test.verdict, Verdict::Wa | Verdict::Re))
    };
    // Even a public sequence of calls is far from the shortest.
    let is_lacking = if problem.kind.calls().is_some() {
        is_wrong(true) || is_wrong(false)
    } else {
        is_wrong(true) && !is_wrong(false)
    };
    graded.score.is_some() && is_lacking
}

fn examples(
    runner: &Runner,
    course: &Course,
    problem: &Problem,
    failing: &[&Submission],
) -> Result<Vec<Option<Example>>> {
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
            || search(runner, problem, stress.as_ref()?, &source).ok().inspect(|found| drop(store::save(&path, found)));
        searches.get(path.clone(), || store::load(&path).or_else(find))?
    };
    runner.map(failing, |submission| Ok(example(submission)))
}

fn search(runner: &Runner, problem: &Problem, stress: &Stress, source: &Source) -> Result<Option<Example>> {
    let Some(program) = runner.builder.build(source)?.program() else { return Ok(None) };
    let Some(failure) = stress.run(&program, budget(problem))?.1 else { return Ok(None) };
    // An input that had to be cut short could not be tried by the student.
    let is_whole = problem.kind.calls().is_some() || Outcome::quotes_all_of(&failure.test.input)?;
    let is_useful = matches!(failure.outcome.verdict, Verdict::Wa | Verdict::Re) && is_whole;
    Ok(is_useful.then(|| failure.example()))
}

/// A mistake in a class may show only once it has grown, so its sequences may be as long as is cheap.
fn budget(problem: &Problem) -> Budget {
    const CHEAP_CALLS: i128 = 2000;
    let Some(calls) = problem.kind.calls() else { return BUDGET };
    let is_cheap = calls.input.variables[calls.count].range.hi <= CHEAP_CALLS;
    Budget { reach: if is_cheap { Reach::Full } else { Reach::Small }, ..BUDGET }
}
