//! One student's program on the inputs of a search. Only a failure that is sure to repeat counts.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use crate::build::Program;
use crate::problem::Problem;
use crate::results::Verdict;
use crate::runner::{Outcome, Runner};
use crate::sandbox::Limits;
use crate::test::Test;
use crate::units::ByteSize;

/// How often wrong answers and crashes must repeat. A program that fails half of its runs gets through once in 4,096.
const REPEATS: usize = 12;
/// A program must be over its time or memory limit by this factor, so that it fails on a faster machine too.
const MARGIN: u32 = 3;
/// A run that is stopped at a limit is dear. After this many, the rest of the inputs are left untried.
const MOST_STOPPED: usize = 3;

/// The verdicts that can be relied on, by the index of the test.
pub type Verdicts = BTreeMap<usize, Verdict>;

/// Runs it on the `chosen` ones of the tests. An error is the reason why none of its verdicts can be relied on.
pub fn verdicts(
    runner: &Runner,
    problem: &Problem,
    program: &Program,
    tests: &[Test],
    chosen: &[usize],
) -> Result<Verdicts> {
    let queue: Vec<_> = chosen.iter().map(|at| tests[*at].clone()).collect();
    let limits = problem.limits_for(&program.source.language);
    let mut verdicts = Verdicts::new();
    let mut stopped = Verdicts::new();
    let mut done = 0;
    while done < queue.len() && stopped.len() < MOST_STOPPED {
        for Outcome { verdict, .. } in problem.judge_first(runner, program, &queue[done..], limits)? {
            let is_stopped = matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole);
            let list = if is_stopped { &mut stopped } else { &mut verdicts };
            list.insert(chosen[done], verdict);
            done += 1;
        }
    }

    let fails =
        |at: usize, limits| anyhow::Ok(problem.judge_within(runner, program, &tests[at], limits)?.verdict.is_failure());
    let failed = verdicts.iter().filter(|(_, verdict)| verdict.is_failure());
    for (&at, _) in failed.clone().cycle().take(REPEATS) {
        ensure!(fails(at, limits)?, "it passes and fails the same input from run to run");
    }
    if failed.count() > 0 || stopped.is_empty() {
        return Ok(verdicts);
    }
    let generous = Limits::new(limits.cpu * MARGIN, ByteSize(limits.memory.0 * u64::from(MARGIN)), limits.output);
    for (at, verdict) in stopped {
        if fails(at, generous)? {
            verdicts.insert(at, verdict);
            return Ok(verdicts);
        }
    }
    bail!("it is only a little over a limit, and might not be on another machine")
}
