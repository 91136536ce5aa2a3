//! What the compiler's warnings and the sanitizers say of a failing program. It changes no verdict.

use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;

use crate::class::{Submission, Work};
use crate::grade::Task;
use crate::language::{Sanitize, Source};
use crate::problem::Problem;
use crate::results::{Graded, Results, Verdict};
use crate::runner::{Outcome, Runner};
use crate::store::{self, Key};
use crate::test::Test;
use crate::text;

const MAX_WARNINGS: usize = 5;

/// Fills in `Graded::warnings` and `finding`. `results` are those of `submissions`, in order. They are extras, so
/// what cannot be had is left out.
pub fn add(
    runner: &Runner,
    tasks: &[Task],
    submissions: &[Submission],
    results: &mut Results,
    deadline: Option<Instant>,
) {
    let diagnose = |(submission, graded): &(&Submission, &Graded)| {
        let task = tasks.iter().find(|task| task.problem.id == graded.problem)?;
        let Work::Path(path) = &submission.work else { return None };
        let language = task.problem.source_rules.languages.get(graded.language.as_ref()?)?;
        let is_asked_for = !language.rules.warnings.is_empty() && !task.problem.kind.reads_test_folders();
        let test = failed_test(task, graded).filter(|_| is_asked_for && graded.score.is_some())?;
        let source = task.problem.read_source(path).ok().filter(|_| deadline.is_none_or(|it| Instant::now() < it))?;
        let key = Key::new("diagnosis").hash(runner.builder.key(&source).ok()?).hash(test.hash);
        let path = runner.cache.join("diagnoses").join(key.settings(&(test.hidden, &language.rules)).finish().short());
        let find = || of(runner, &task.problem, &source, test).ok().inspect(|found| drop(store::save(&path, found)));
        store::load(&path).or_else(find)
    };
    let found = runner.map(&submissions.iter().zip(&results.results).collect_vec(), |it| Ok(diagnose(it)));
    for (graded, found) in results.results.iter_mut().zip(found.unwrap_or_default()) {
        (graded.warnings, graded.finding) = found.unwrap_or_default();
    }
}

/// A public one if there is one. Limits say little about memory errors.
fn failed_test<'a>(task: &'a Task, graded: &Graded) -> Option<&'a Test> {
    let tests = task.set.tests.iter().zip(&graded.tests);
    let failed = tests.filter(|(_, result)| matches!(result.verdict, Verdict::Wa | Verdict::Re));
    failed.map(|(test, _)| test).min_by_key(|test| test.hidden)
}

fn of(runner: &Runner, problem: &Problem, source: &Source, test: &Test) -> Result<(String, String)> {
    let said = runner.builder.warnings(source)?;
    let is_own =
        |line: &&str| line.contains(": warning: ") && source.choice.judged.iter().any(|name| line.starts_with(name));
    let warnings = said.lines().filter(is_own).unique().take(MAX_WARNINGS).join("\n");
    let outcome = sanitized(runner, problem, source, test);
    // The line that a program fails at could tell of a hidden input.
    let finding = outcome.and_then(|it| if test.hidden { it.public_reason } else { it.reason });
    let finding = finding.map(|finding| format!("On test {}, {finding}.", test.name));
    Ok((text::excerpt(warnings.as_bytes(), MAX_WARNINGS, 1500), finding.unwrap_or_default()))
}

/// The run with the sanitizers, if they find a fault and the problem does not use them anyway.
pub fn sanitized(runner: &Runner, problem: &Problem, source: &Source, test: &Test) -> Option<Outcome> {
    let is_asked_for = !source.language.rules.warnings.is_empty() && !source.language.rules.sanitize.is_empty();
    if !is_asked_for || problem.source_rules.sanitize.is_some() {
        return None;
    }
    let source = Source { language: source.language.with_sanitizers(Sanitize::default()), ..source.clone() };
    let program = runner.builder.build(&source).ok()?.program()?;
    problem.judge(runner, &program, test).ok().filter(|outcome| outcome.is_sanitizer_finding)
}
