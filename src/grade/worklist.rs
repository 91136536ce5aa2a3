//! Which of its tests a program must still be run on.

use anyhow::Result;

use super::Task;
use super::cache::RunCache;
use crate::language::Language;
use crate::results::Verdict;
use crate::runner::{Outcome, Runner};
use crate::store::Hash;
use crate::test::Test;

pub struct Worklist<'a> {
    task: &'a Task,
    /// Whether a test is run even when its group has already failed.
    all_tests: bool,
    pub cache: RunCache,
    outcomes: Vec<Option<Outcome>>,
    failed: Vec<&'a Test>,
    has_error: bool,
    /// The first test that nobody has taken.
    pub next: usize,
    pub ran: usize,
    pub cached: usize,
}

impl<'a> Worklist<'a> {
    pub fn new(runner: &Runner, task: &'a Task, language: &Language, program: Hash, all_tests: bool) -> Self {
        let cache = RunCache::open(runner, &task.problem, language, program);
        let outcomes = vec![None; task.set.tests.len()];
        Self { task, all_tests, cache, outcomes, failed: Vec::new(), has_error: false, next: 0, ran: 0, cached: 0 }
    }

    fn is_skipped(&self, test: &Test) -> bool {
        let problem = &self.task.problem;
        // Feedback explains every public unit test that fails.
        let is_always_run = self.all_tests || !test.hidden && problem.kind.reads_test_folders();
        !is_always_run && self.failed.iter().any(|failed| problem.groups.makes_moot(failed, test))
    }

    /// Takes the next test that is neither skipped nor cached. After a judge error there is none.
    pub fn next_to_run(&mut self) -> Option<usize> {
        while let Some(test) = self.task.set.tests.get(self.next).filter(|_| !self.has_error) {
            let at = self.next;
            self.next += 1;
            if self.is_skipped(test) {
                continue;
            }
            let Some(outcome) = self.cache.recall(test) else { return Some(at) };
            self.cached += 1;
            self.set(at, outcome);
        }
        None
    }

    /// Takes what a run on the test at `at` gave. Outcomes of later tests wait in the cache for their turn.
    pub fn record(&mut self, at: usize, result: Result<Vec<Outcome>>) {
        let tests = &self.task.set.tests[at..];
        self.ran += 1;
        match result {
            Ok(mut outcomes) => {
                tests.iter().zip(&outcomes).for_each(|(test, outcome)| self.cache.keep(test, outcome));
                self.set(at, outcomes.swap_remove(0));
            }
            Err(error) => self.set(at, Outcome::judge_error(&error.context(format!("test {}", tests[0].name)))),
        }
    }

    fn set(&mut self, at: usize, outcome: Outcome) {
        self.has_error |= outcome.verdict == Verdict::Je;
        self.failed.extend(outcome.verdict.is_failure().then_some(&self.task.set.tests[at]));
        self.outcomes[at] = Some(outcome);
    }

    /// An outcome for each test, as if they had been run one by one. A test that was never reached is JE.
    pub fn finish(mut self) -> Vec<Outcome> {
        self.cache.save();
        self.failed.clear();
        for (at, test) in self.task.set.tests.iter().enumerate() {
            // A second worker may have run it before the failure was known.
            let outcome = self.outcomes[at].take().filter(|_| !self.is_skipped(test));
            let verdict = if self.is_skipped(test) { Verdict::Skipped } else { Verdict::Je };
            self.set(at, outcome.unwrap_or(Outcome { verdict, ..Outcome::default() }));
        }
        self.outcomes.into_iter().flatten().collect()
    }
}
