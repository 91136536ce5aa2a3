//! Grading submissions: worker threads, one stream of events, and scores.
//!
//! A worker takes a whole submission, so that its launcher stays set up for that program. When none
//! is left, workers join those still under way. Results do not depend on who ran what.

mod cache;
mod grader;
mod job;
mod score;
mod timing;
mod worklist;

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};

pub use job::{Event, Options};
pub use score::{Mark, Marks};
pub use timing::TimeLimit;

use crate::build::Program;
use crate::class::Submission;
use crate::problem::Problem;
use crate::results::{ProblemInfo, Results};
use crate::runner::{Outcome, Runner};
use crate::test::TestSet;
use job::Job;
use worklist::Worklist;

/// A problem with its tests.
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

    /// The outcome of the test at `at`, and of as many more as the same run answers.
    fn judge_from(&self, runner: &Runner, program: &Program, at: usize) -> Result<Vec<Outcome>> {
        let limits = self.problem.limits_for(&program.source.language);
        self.problem.judge_first(runner, program, &self.set.tests[at..], limits)
    }

    /// One program's outcome on each test, for a caller that needs them whole.
    pub fn outcomes(&self, runner: &Runner, program: &Program, all_tests: bool) -> Vec<Outcome> {
        let mut worklist = Worklist::new(runner, self, &program.source.language, program.key, all_tests);
        while let Some(at) = worklist.next_to_run() {
            worklist.record(at, self.judge_from(runner, program, at));
        }
        worklist.finish()
    }

    /// An error is a JE.
    pub fn marks(&self, runner: &Runner, outcomes: &[Outcome]) -> Result<Marks> {
        let ask_grader = |program: &_, arguments: &_, marks: &_| grader::ask(runner, program, arguments, marks);
        score::marks(&self.problem.groups, &self.set.tests, outcomes, &ask_grader)
    }
}

/// Grades each submission against the task that it names. `observe` sees every event, on the calling thread.
pub fn grade(
    runner: &Runner,
    tasks: &[Task],
    submissions: &[Submission],
    options: Options,
    mut observe: impl FnMut(&Event),
) -> Result<Results> {
    if options.rerun {
        runner.builder.retry_failures();
    }
    let indexed: Vec<_> = submissions.iter().enumerate().collect();
    let mut jobs = runner.map(&indexed, |&(index, submission)| {
        let task = tasks.iter().find(|task| task.problem.id == submission.problem);
        let task = task.with_context(|| format!("no problem `{}`", submission.problem))?;
        Ok(Job::new(runner, task, submission, index, options))
    })?;
    // Start what others share first, and what waits for it last, so that no worker stands idle.
    let mut started = BTreeSet::new();
    let ranks: Vec<_> =
        jobs.iter().map(|job| job.shared_work.map_or(1, |work| if started.insert(work) { 0 } else { 2 })).collect();
    jobs.sort_by_key(|job| ranks[job.index]);

    // Each job comes round once for each worker, so that all can join the last ones.
    let turns: Vec<_> = jobs.iter().cycle().take(jobs.len() * runner.jobs).collect();
    let (sender, events) = mpsc::channel();
    let mut results = vec![None; submissions.len()];
    thread::scope(|scope| {
        let emit = move |event| drop(sender.send(event));
        scope.spawn(move || {
            runner.map(&turns, |job| {
                job.work(&emit);
                Ok(())
            })
        });
        for event in events {
            observe(&event);
            if let Event::Finished { index, graded, .. } = event {
                results[index] = Some(*graded);
            }
        }
    });
    let results = results.into_iter().collect::<Option<_>>().context("a submission was left ungraded")?;
    Ok(Results::new(&runner.sandbox.protection().to_string(), tasks.iter().map(Task::info).collect(), results))
}
