//! Runs the reference again and grades the known solutions: their verdicts, and the room under the time limit.

use std::slice;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Serialize;

use super::Verification;
use crate::class::Submission;
use crate::generate::Oracle;
use crate::grade::{self, Task};
use crate::problem::{KnownSolution, Problem};
use crate::results::{Graded, Verdict};
use crate::runner::Runner;
use crate::sandbox::Facts;
use crate::units::{ByteSize, Points, show_duration};

/// A suggested limit is this many times what the slowest right program needs.
const HEADROOM: f64 = 3.0;

#[derive(Debug, Serialize)]
pub struct SolutionCheck {
    pub name: String,
    pub expected: Vec<Verdict>,
    pub verdict: Verdict,
    /// Whether it does all that is expected of it.
    pub holds: bool,
    /// In a package that gives points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Points>,
    /// The first test that it fails.
    pub test: Option<String>,
}

/// Times are divided by the language's time factor.
#[derive(Debug, Serialize)]
pub struct Margin {
    pub limit_ms: u64,
    /// The slowest of the reference and the accepted solutions, and its slowest run.
    pub slowest: String,
    pub slowest_ms: f64,
    pub suggested_ms: u64,
    #[serde(skip)]
    pub is_repeatable: bool,
}

pub fn check(runner: &Runner, task: &Task, found: &mut Verification) -> Result<()> {
    let problem = &task.problem;
    let reference = problem.reference.as_ref().map(|_| rerun_reference(runner, task, found)).transpose()?;
    let mut times = Vec::new();
    for (solution, graded) in problem.solutions.iter().zip(grade_known(runner, task)?) {
        let check = checked(solution, &graded);
        let SolutionCheck { name, verdict, test, .. } = &check;
        if !solution.expected.contains(verdict) {
            let place = test.as_ref().map(|test| format!(" on test {test}")).unwrap_or_default();
            let why = graded.message.as_ref().map(|message| format!(":\n{message}")).unwrap_or_default();
            found
                .faults
                .push(format!("solutions/{name} should get {}, but gets {verdict}{place}{why}", solution.expected[0]));
        }
        if solution.expected == [Verdict::Ac] && matches!(verdict, Verdict::Ac | Verdict::Tle) {
            let language = graded.language.as_deref().and_then(|id| runner.languages.get(id));
            let factor = language.and_then(|language| language.rules.time_factor).unwrap_or(1.0);
            times.push((name.clone(), graded.tests.iter().map(|test| test.cpu_ms / factor).fold(0.0, f64::max)));
        }
        found.solutions.push(check);
    }
    let limit_ms = problem.limits.time.as_secs_f64() * 1e3;
    match reference {
        // A slow but plain reference is a good oracle, if an accepted solution shows that the limit can be met.
        Some((ms, _)) if ms > limit_ms && !times.is_empty() => {}
        Some((ms, _)) => {
            times.push(("the reference".into(), ms));
            if ms > limit_ms {
                let took = show_duration(Duration::from_secs_f64(ms / 1e3));
                found.faults.push(format!(
                    "the reference needs {took}, and no accepted solution shows that the limit can be met"
                ));
            }
        }
        None => {}
    }
    let is_repeatable = reference.is_some_and(|(_, is_repeatable)| is_repeatable);
    found.time =
        times.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|slowest| margin(problem, slowest, is_repeatable));
    Ok(())
}

/// One result for each known solution. A judge error is an error.
pub fn grade_known(runner: &Runner, task: &Task) -> Result<Vec<Graded>> {
    let submission = |known: &KnownSolution| Submission::single(&known.name, &task.problem.id, &known.path);
    let submissions: Vec<_> = task.problem.solutions.iter().map(submission).collect();
    let results = grade::grade(runner, slice::from_ref(task), &submissions, grade::Options::default(), |_| {})?.results;
    if let Some(broken) = results.iter().find(|graded| graded.verdict == Verdict::Je) {
        bail!("cannot judge solutions/{}: {}", broken.student, broken.message.as_deref().unwrap_or_default());
    }
    Ok(results)
}

fn checked(solution: &KnownSolution, graded: &Graded) -> SolutionCheck {
    let test = graded.first_failure().map(|test| test.name.clone());
    let (expected, verdict) = (solution.expected.to_vec(), graded.verdict);
    SolutionCheck {
        name: solution.name.clone(),
        holds: expected.contains(&verdict),
        expected,
        verdict,
        score: None,
        test,
    }
}

/// Its slowest time, and whether it gave every answer again.
fn rerun_reference(runner: &Runner, task: &Task, found: &mut Verification) -> Result<(f64, bool)> {
    let oracle = Oracle::new(runner, &task.problem)?;
    let reference = oracle.reference()?;
    let limits = oracle.limits(reference);
    let runs = runner.map(&task.set.tests, |test| {
        if task.problem.checker.is_some() {
            let outcome = runner.judge_within(reference, &task.problem, test, limits)?;
            let facts = Facts { cpu: outcome.cpu(), memory: ByteSize::kib(outcome.memory_kib), ..Facts::default() };
            return Ok((facts, outcome.verdict == Verdict::Ac));
        }
        let (run, failure) = runner.run(reference, &test.input, limits)?;
        // A typed answer may be spaced differently, and has been compared already.
        let is_typed = task.problem.has_typed_answer(test);
        Ok((run.facts, failure.is_none() && (is_typed || run.stdout.hash()? == test.answer.hash()?)))
    })?;
    let changed = runs.iter().position(|(_, is_same)| !is_same);
    if let Some(at) = changed {
        let name = &task.set.tests[at].name;
        found.faults.push(match task.problem.checker {
            Some(_) => format!("the reference is not accepted on test {name}"),
            None => format!("the reference is not deterministic: on test {name} it does not repeat its answer"),
        });
    }
    let (memory, limit) =
        (runs.iter().map(|(facts, _)| facts.memory).max().unwrap_or_default(), task.problem.limits.memory);
    let has_accepted = task.problem.solutions.iter().any(|known| known.expected == [Verdict::Ac]);
    if memory.0 > limit.0 + reference.source.language.rules.extra_memory.0 && !has_accepted {
        found
            .faults
            .push(format!("the reference needs {memory}, and no accepted solution shows that {limit} is enough"));
    }
    let slowest = runs.iter().map(|(facts, _)| facts.cpu).max().unwrap_or_default();
    Ok((slowest.as_secs_f64() * 1e3 / reference.source.language.rules.time_factor.unwrap_or(1.0), changed.is_none()))
}

pub fn margin(problem: &Problem, (slowest, slowest_ms): (String, f64), is_repeatable: bool) -> Margin {
    let needed = (slowest_ms * HEADROOM).ceil() as u64;
    let suggested_ms =
        [500, 1000, 1500].into_iter().find(|round| *round >= needed).unwrap_or(needed.next_multiple_of(1000));
    let slowest_ms = (slowest_ms * 10.0).round() / 10.0;
    Margin { limit_ms: problem.limits.time.as_millis() as u64, slowest, slowest_ms, suggested_ms, is_repeatable }
}
