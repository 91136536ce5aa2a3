//! Grading submissions: worker threads, one stream of events, and scores.
//!
//! A worker takes a whole submission, so that its launcher stays set up for that program. When none
//! is left, workers join those still under way. Results do not depend on who ran what.

mod behaviour;
mod cache;
pub mod code;
mod grader;
mod job;
mod rules;
mod score;
mod task;
mod timing;
mod worklist;

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};

pub use job::{Event, Options};
pub use rules::Standing;
pub use score::Marks;
pub use task::Task;
pub use timing::TimeLimit;

use crate::build::Program;
use crate::class::Submission;
use crate::results::Results;
use crate::runner::{Outcome, Runner};
use job::Job;
use worklist::Worklist;

impl Task {
    /// One program's outcome on each test, for a caller that needs them whole.
    pub fn outcomes(&self, runner: &Runner, program: &Program, all_tests: bool) -> Vec<Outcome> {
        let mut worklist = Worklist::new(runner, self, &program.source.language, program.key, all_tests);
        while let Some(at) = worklist.next_to_run() {
            worklist.record(at, self.judge_from(runner, program, at));
        }
        worklist.finish()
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
