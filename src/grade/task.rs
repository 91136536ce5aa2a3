//! A problem with its tests.

use anyhow::Result;

use super::rules::Standing;
use super::score::{self, Marks};
use super::{code, grader};
use crate::build::Program;
use crate::problem::Problem;
use crate::results::{GroupInfo, ProblemInfo};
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
        let tested = problem.groups.iter().filter(|group| group.is_reported);
        let tested = tested.map(|group| GroupInfo { name: group.name.clone(), max_score: group.points, manual: false });
        ProblemInfo {
            problem: problem.id.clone(),
            name: problem.name.clone(),
            set: self.set.id.clone(),
            max_score: problem.max_score(),
            time_limit_ms: problem.limits.time.as_millis() as u64,
            memory_limit_kib: problem.limits.memory.0 >> 10,
            groups: tested.chain(problem.manual_groups.iter().cloned()).collect(),
            policy: problem.policy.clone(),
            starter: code::starter(problem),
        }
    }

    /// The outcome of the test at `at`, and of as many more as the same run answers.
    pub(super) fn judge_from(&self, runner: &Runner, program: &Program, at: usize) -> Result<Vec<Outcome>> {
        let limits = self.problem.limits_for(&program.source.language);
        self.problem.judge_first(runner, program, &self.set.tests[at..], limits)
    }

    /// An error is a JE.
    pub fn marks(&self, runner: &Runner, outcomes: &[Outcome], standing: &Standing) -> Result<Marks> {
        let ask_grader = |program: &_, arguments: &_, marks: &_| grader::ask(runner, program, arguments, marks);
        score::marks(&self.problem.groups, &self.set.tests, outcomes, standing, &ask_grader)
    }
}
