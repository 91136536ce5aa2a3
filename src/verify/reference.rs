//! Runs the reference again: whether it repeats its answers, and what it needs.

use anyhow::Result;

use super::findings::Verification;
use crate::generate::Oracle;
use crate::grade::Task;
use crate::results::Verdict;
use crate::runner::Runner;
use crate::sandbox::Facts;
use crate::units::ByteSize;

#[derive(Clone, Copy)]
pub struct Rerun {
    /// Divided by the language's time factor.
    pub slowest_ms: f64,
    pub is_repeatable: bool,
}

pub fn rerun(runner: &Runner, task: &Task, found: &mut Verification) -> Result<Rerun> {
    let oracle = Oracle::new(runner, &task.problem)?;
    let reference = oracle.reference()?;
    let limits = oracle.limits(reference);
    let runs = runner.map(&task.set.tests, |test| {
        if task.problem.check.checker.is_some() || !task.problem.is_plainly_compared(test) {
            let outcome = task.problem.judge_within(runner, reference, test, limits)?;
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
        found.faults.push(match task.problem.check.checker {
            Some(_) => format!("the reference is not accepted on test {name}"),
            None => format!("the reference is not deterministic: on test {name} it does not repeat its answer"),
        });
    }
    let memory = runs.iter().map(|(facts, _)| facts.memory).max().unwrap_or_default();
    let limit = task.problem.limits.memory;
    let has_accepted = task.problem.expectations.solutions.iter().any(|known| known.expected == [Verdict::Ac]);
    if memory.0 > limit.0 + reference.source.language.rules.extra_memory.0 && !has_accepted {
        let fault = format!("the reference needs {memory}, and no accepted solution shows that {limit} is enough");
        found.faults.push(fault);
    }
    let slowest = runs.iter().map(|(facts, _)| facts.cpu).max().unwrap_or_default();
    let slowest_ms = slowest.as_secs_f64() * 1e3 / task.problem.time_factor(&reference.source.language);
    Ok(Rerun { slowest_ms, is_repeatable: changed.is_none() })
}
