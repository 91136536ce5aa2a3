//! A small failing input for the feedback, when no public test shows the student what is wrong.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::stress::{Budget, Stress};
use crate::build::Built;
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
        let needy = all.filter(|(_, graded)| graded.problem == problem.id && needs_example(graded)).collect();
        let _ = add_for_problem(runner, course, problem, needy);
    }
}

fn needs_example(graded: &Graded) -> bool {
    let is_wrong = |hidden| {
        graded.tests.iter().any(|test| test.hidden == hidden && matches!(test.verdict, Verdict::Wa | Verdict::Re))
    };
    graded.score.is_some() && is_wrong(true) && !is_wrong(false)
}

fn add_for_problem(
    runner: &Runner,
    course: &Course,
    problem: &Problem,
    needy: Vec<(&Submission, &mut Graded)>,
) -> Result<()> {
    if needy.is_empty() {
        return Ok(());
    }
    let recipe = Recipe::of(course, problem)?;
    // By cache file, so that identical submissions share one search.
    let mut missing = BTreeMap::<PathBuf, (Source, Vec<&mut Graded>)>::new();
    for (submission, graded) in needy {
        let Work::Path(path) = &submission.work else { continue };
        let source = problem.read_source(path)?;
        let key = Key::new("example").hash(recipe.0).hash(runner.builder.key(&source)?);
        let key =
            key.settings(&(problem.verdict_key(runner), problem.limits_for(&source.language), &source.language.rules));
        let path = runner.cache.join("examples").join(key.finish().short());
        match store::load(&path) {
            Some(example) => graded.example = example,
            None => missing.entry(path).or_insert((source, Vec::new())).1.push(graded),
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    let oracle = Oracle::new(runner, problem)?;
    let stress = Stress::new(&oracle, 0)?;
    let searches: Vec<_> = missing.iter().map(|(path, (source, _))| (path, source)).collect();
    let examples = runner.map(&searches, |(path, source)| {
        Ok(search(runner, &stress, source).ok().inspect(|example| drop(store::save(path, example))).flatten())
    })?;
    for ((_, waiting), example) in missing.into_values().zip(examples) {
        waiting.into_iter().for_each(|graded| graded.example = example.clone());
    }
    Ok(())
}

fn search(runner: &Runner, stress: &Stress, source: &Source) -> Result<Option<Example>> {
    let Built::Program(program) = runner.builder.build(source)? else { return Ok(None) };
    let Some(failure) = stress.run(&program, BUDGET)?.1 else { return Ok(None) };
    // An input that had to be cut short could not be tried by the student.
    let is_useful =
        matches!(failure.outcome.verdict, Verdict::Wa | Verdict::Re) && Outcome::quotes_all_of(&failure.test.input)?;
    Ok(is_useful.then(|| failure.example()))
}
