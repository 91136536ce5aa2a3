//! Runs a program against the reference on fresh inputs. Neither the secret nor any test has a part in it.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::shorten::{Trial, shorten};
use super::shrink::shrink;
use crate::build::Program;
use crate::data::Data;
use crate::generate::{self, Drawn, InputSource, Oracle, Reach};
use crate::results::{Detail, Example, Verdict};
use crate::runner::Outcome;
use crate::store::Hash;
use crate::test::{SAMPLES, Test};

/// Answers are kept for other programs when input and answer are at most this large.
const REMEMBERED: u64 = 8 << 10;

#[derive(Clone, Copy)]
pub struct Budget {
    /// Runs of the program spent on finding a failure, and on shrinking it.
    pub search: usize,
    pub shrink: usize,
    pub reach: Reach,
    /// Inputs tried at once. It does not change the result.
    pub batch: usize,
    /// How long each of the two may take. Without it the result repeats.
    pub time: Option<std::time::Duration>,
}

pub struct Counterexample {
    pub test: Test,
    pub outcome: Outcome,
}

pub struct Stress<'a> {
    supply: InputSource<'a>,
    answers: Mutex<HashMap<Hash, Data>>,
    searched: OnceLock<Vec<Test>>,
}

impl Counterexample {
    /// With excerpts of the input, the answer and the output.
    pub fn example(&self) -> Example {
        let Outcome { verdict, reason, detail, .. } = self.outcome.clone();
        let Detail { command, files, input, answer, output, message, hint, .. } = *detail.unwrap_or_default();
        let reason = reason.filter(|_| verdict != Verdict::Wa || message.is_empty());
        let message = reason.into_iter().chain([message, hint]).filter(|it| !it.is_empty()).join("\n");
        Example { verdict, command, files, input, answer, output, message }
    }
}

impl<'a> Stress<'a> {
    pub fn new(oracle: &'a Oracle, seed: u64) -> Result<Self> {
        let problem = oracle.problem;
        ensure!(
            !problem.kind.reads_test_folders(),
            "problem {} has unit tests, which have no input to vary",
            problem.id
        );
        ensure!(problem.is_generated(), "problem {} has no `input` and `reference` to make inputs from", problem.id);
        Ok(Self { supply: InputSource::fresh(oracle, seed), answers: Mutex::default(), searched: OnceLock::new() })
    }

    /// How many inputs it passed, and the smallest failure found.
    pub fn run(&self, program: &Program, budget: Budget) -> Result<(usize, Option<Counterexample>)> {
        let started = Instant::now();
        let is_in_time = || budget.time.is_none_or(|time| started.elapsed() < time);
        let mut passed = 0;
        for batch in Vec::from_iter(0..budget.search).chunks(budget.batch).take_while(|_| is_in_time()) {
            // All answers first: each change of program costs a launcher its set-up.
            let runner = self.supply.oracle.runner;
            let test =
                |&number: &_| self.supply.explore(number, budget.reach)?.map(|it| self.answered(it.input)).transpose();
            let tests: Vec<_> = runner.map(batch, test)?.into_iter().flatten().collect();
            for trial in runner.map(&tests, |test| self.trial(program, test.clone()))? {
                match trial {
                    Some(failure) => return Ok((passed, Some(self.shrunk(program, failure, budget)?))),
                    None => passed += 1,
                }
            }
        }
        if passed == 0 {
            self.supply.check()?;
        }
        Ok((passed, None))
    }

    /// The smallest failure among the rare inputs that a search of the reference finds. All programs share that search.
    pub fn run_rare(&self, program: &Program, budget: Budget) -> Result<Option<Counterexample>> {
        for test in self.searched.get_or_init(|| generate::searched(&self.supply).unwrap_or_default()) {
            if let Some(failure) = self.trial(program, test.clone())? {
                return self.shrunk(program, failure, budget).map(Some);
            }
        }
        Ok(None)
    }

    fn answered(&self, input: Data) -> Result<Test> {
        let oracle = self.supply.oracle;
        let hash = input.hash()?;
        let known = self.answers.lock().unwrap().get(&hash).cloned();
        let answer = known.map_or_else(|| oracle.answer(&input, false), Ok)?;
        if input.size()? + answer.size()? <= REMEMBERED {
            self.answers.lock().unwrap().insert(hash, answer.clone());
        }
        Test::new("stress", SAMPLES, false, input, answer)
    }

    fn trial(&self, program: &Program, test: Test) -> Result<Option<Counterexample>> {
        let oracle = self.supply.oracle;
        let outcome = oracle.problem.judge(oracle.runner, program, &test)?;
        Ok((outcome.verdict != Verdict::Ac).then_some(Counterexample { test, outcome }))
    }

    fn shrunk(&self, program: &Program, mut best: Counterexample, budget: Budget) -> Result<Counterexample> {
        let oracle = self.supply.oracle;
        // Only a validator can say whether a changed input still keeps its generator's promises.
        let is_checkable = oracle.problem.generator.is_none() || oracle.problem.validator.is_some();
        let is_timed = |failure: &Counterexample| !matches!(failure.outcome.verdict, Verdict::Wa | Verdict::Re);
        let is_affordable = budget.time.is_some() || !is_timed(&best);
        let Some(input) = oracle.problem.input.as_ref().filter(|_| is_checkable && is_affordable) else {
            return Ok(best);
        };
        let bytes = best.test.input.bytes()?.into_owned();
        let (started, mut runs) = (Instant::now(), 0);
        let mut failing = Drawn { values: input.validate(&bytes)?, bytes };
        let mut try_input = |drawn: Drawn| {
            runs += 1;
            if runs > budget.shrink || budget.time.is_some_and(|time| started.elapsed() > time) {
                return Ok(Trial::OutOfBudget);
            }
            let Some(drawn) = oracle.without_thrown(input, drawn, false)? else { return Ok(Trial::Passes) };
            let candidate = Data::from(drawn.bytes.clone());
            if oracle.objection(&candidate, true)?.is_some() {
                return Ok(Trial::Passes);
            }
            Ok(match self.trial(program, self.answered(candidate)?)? {
                Some(failure) if is_timed(&failure) && budget.time.is_none() => Trial::OutOfBudget,
                Some(failure) => {
                    best = failure;
                    Trial::Fails(drawn)
                }
                None => Trial::Passes,
            })
        };
        if let Some(calls) = oracle.problem.kind.calls() {
            failing = shorten(calls, input, failing, &mut try_input)?;
        }
        shrink(input, failing, &mut |bytes| {
            Ok(match try_input(Drawn { values: input.validate(bytes)?, bytes: bytes.into() })? {
                Trial::Fails(_) => Some(true),
                Trial::Passes => Some(false),
                Trial::OutOfBudget => None,
            })
        })?;
        Ok(best)
    }
}
