//! A problem with its tests.

use anyhow::Result;

use super::grader;
use super::score::{self, Marks};
use super::worklist::Worklist;
use crate::build::Program;
use crate::problem::Problem;
use crate::results::ProblemInfo;
use crate::runner::{Outcome, Runner};
use crate::test::TestSet;

#[derive(Clone)]
pub struct Task {
    pub problem: Problem,
    pub set: TestSet,
}

impl Task {
    pub fn info(&self) -> ProblemInfo {
        let problem = &self.problem;
        ProblemInfo {
            problem: problem.id.clone(),
            name: problem.name.clone(),
            set: self.set.id.clone(),
            max_score: problem.groups.root.points,
            time_limit_ms: problem.limits.time.as_millis() as u64,
            memory_limit_kib: problem.limits.memory.0 >> 10,
        }
    }

    /// One program's outcome on each test, for a caller that needs them whole.
    pub fn outcomes(&self, runner: &Runner, program: &Program, all_tests: bool) -> Vec<Outcome> {
        let (problem, tests, language) = (&self.problem, &self.set.tests, &program.source.language);
        let mut worklist = Worklist::new(runner, problem, tests, language, program.key, all_tests);
        while let Some(at) = worklist.next_to_run() {
            worklist.record(at, problem.judge_first(runner, program, &tests[at..], problem.limits_for(language)));
        }
        worklist.finish()
    }

    /// An error is a JE.
    pub fn marks(&self, runner: &Runner, outcomes: &[Outcome]) -> Result<Marks> {
        let ask_grader = |program: &_, arguments: &_, marks: &_| grader::ask(runner, program, arguments, marks);
        score::marks(&self.problem.groups, &self.set.tests, outcomes, &ask_grader)
    }
}
