//! One program through a task's tests, for a caller that needs each outcome whole.

use anyhow::{Context, Result};

use super::memory::Memory;
use super::{Task, score};
use crate::build::Program;
use crate::results::Verdict;
use crate::runner::{Outcome, Runner};

impl Task {
    /// A test that is left nothing to decide has none, unless `all_tests` is set. An error is a JE.
    pub fn outcomes(&self, runner: &Runner, program: &Program, all_tests: bool) -> Result<Vec<Option<Outcome>>> {
        let mut memory = Memory::open(runner, &self.problem, &program.source.language, program.key, false);
        let (mut outcomes, mut failed) = (Vec::new(), Vec::new());
        for test in &self.set.tests {
            if !all_tests && failed.iter().any(|failed| score::makes_moot(&self.problem, failed, test)) {
                outcomes.push(None);
                continue;
            }
            let outcome = match memory.recall(test) {
                Some(outcome) => outcome,
                None => {
                    let outcome = runner.judge(program, &self.problem, test);
                    outcome
                        .inspect(|outcome| memory.keep(test, outcome))
                        .with_context(|| format!("test {}", test.name))?
                }
            };
            if outcome.verdict != Verdict::Ac {
                failed.push(test.clone());
            }
            outcomes.push(Some(outcome));
        }
        memory.save();
        Ok(outcomes)
    }
}
