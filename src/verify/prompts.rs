//! How many students would pass if prompts did not count.

use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::build::Program;
use crate::class::{Submission, Work};
use crate::compare::prompts::asks;
use crate::generate::check_typed_size;
use crate::grade::Task;
use crate::language::Source;
use crate::problem::Problem;
use crate::results::{Results, Verdict};
use crate::runner::Runner;
use crate::store::{self, Key};
use crate::test::{AnswerForm, Test};
use crate::text;

/// What to tell the teacher, if any do. `results` are those of `submissions`, in order.
/// It is an extra, so a submission that cannot be tried is not counted.
pub fn note(runner: &Runner, task: &Task, submissions: &[Submission], results: &Results) -> Option<String> {
    let Task { problem, set } = task;
    let can_ignore = problem.kind.is_whole_program() && problem.timing.is_none() && problem.check.checker.is_none();
    if !can_ignore || problem.check.ignores_prompts {
        return None;
    }
    let mut lenient = problem.clone();
    lenient.check.ignores_prompts = true;
    lenient.source_rules.uses_keyboard = true;
    let with_verdict = |verdict| {
        let all = submissions.iter().zip(&results.results);
        let found = all.filter(move |(_, graded)| graded.problem == problem.id && graded.verdict == verdict);
        found.filter_map(|(submission, _)| if let Work::Path(path) = &submission.work { Some(path) } else { None })
    };
    let wrong = with_verdict(Verdict::Wa).collect_vec();
    wrong.first()?;
    // Without a reference, a right submission shows which parts of the answers are prompts.
    let right = || with_verdict(Verdict::Ac).find_map(|path| lenient.read_source(path).ok());
    let model = lenient.driven_reference().ok()?.or_else(right);
    let model_asks = model.as_ref().is_some_and(has_prompts);
    let tests =
        LazyLock::new(|| without_prompts(runner, &lenient, &set.tests, model.as_ref().filter(|_| model_asks)).ok());
    let passes = |path: &&std::path::PathBuf| {
        let source = lenient.read_source(path).ok().filter(|source| model_asks || has_prompts(source))?;
        let key = Key::new("prompts")
            .hash(runner.builder.key(&source).ok()?)
            .hash(problem.verdict_key(runner))
            .bytes(&set.id);
        let record = runner.cache.join("prompts").join(key.settings(&problem.limits).finish().short());
        let find =
            || passes_all(runner, &lenient, &source, tests.as_ref()?).ok().inspect(|it| drop(store::save(&record, it)));
        store::load(&record).or_else(find)
    };
    let count =
        runner.map(&wrong, |path| Ok(passes(path))).ok()?.into_iter().filter(|passes| *passes == Some(true)).count();
    let verb = if count == 1 { "fails" } else { "fail" };
    let reference = if model_asks && problem.reference.is_none() { ", and name a `reference`" } else { "" };
    let advice =
        format!("If prompts should not count, say `compare: {{ prompts: ignore }}` in its problem.yaml{reference}.");
    (count > 0).then(|| format!("{}: {} {verb} only for prompts. {advice}", problem.id, text::count(count, "student")))
}

fn has_prompts(source: &Source) -> bool {
    let strings = source.keyboard.as_ref().map_or("", |keyboard| &keyboard.strings);
    strings.lines().any(asks)
        || source.code().any(|file| file.text().is_ok_and(|code| code.contains("input(\"") || code.contains("input('")))
}

fn built(runner: &Runner, source: &Source) -> Result<Arc<Program>> {
    runner.builder.build(source)?.program().context("it does not compile")
}

/// The tests that are small enough to type, with the answers that `model` gives without its prompts.
fn without_prompts(runner: &Runner, problem: &Problem, tests: &[Test], model: Option<&Source>) -> Result<Vec<Test>> {
    let mut tests = tests.iter().filter(|test| check_typed_size(test.stdin()).is_ok()).cloned().collect_vec();
    tests.first().context("no test is small enough")?;
    let Some(model) = model.map(|source| built(runner, source)).transpose()? else { return Ok(tests) };
    for test in tests.iter_mut().filter(|test| test.setup.answer_form == AnswerForm::Whole) {
        let setup = test.whole_setup();
        test.answer =
            runner.execute(&model, &setup, &[], problem.limits_for(&model.source.language))?.output(&model)?;
    }
    Ok(tests)
}

fn passes_all(runner: &Runner, problem: &Problem, source: &Source, tests: &[Test]) -> Result<bool> {
    let program = built(runner, source)?;
    let verdicts = tests.iter().map(|test| problem.judge(runner, &program, test).map(|outcome| outcome.verdict));
    verdicts.process_results(|mut verdicts| verdicts.all(|verdict| verdict == Verdict::Ac))
}
