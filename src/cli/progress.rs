//! Grading with a progress bar on standard error.

use std::time::Instant;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::note;
use crate::class::Submission;
use crate::grade::{self, Event, Options, Task};
use crate::results::Results;
use crate::runner::Runner;
use crate::text::count;
use crate::units::show_duration;

pub fn grade(runner: &Runner, tasks: &[Task], submissions: &[Submission], options: Options) -> Result<Results> {
    let started = Instant::now();
    let tests_of = |submission: &Submission| {
        tasks.iter().find(|task| task.problem.id == submission.problem).map_or(0, |task| task.set.tests.len())
    };
    let bar = ProgressBar::new(submissions.iter().map(tests_of).sum::<usize>() as u64)
        .with_style(ProgressStyle::with_template("Grading [{bar:40}] {percent:>3}%  {msg}")?.progress_chars("=> "));
    bar.tick();
    let built_before = runner.builder.made();
    let (mut done, mut runs, mut recalled) = (0, 0, 0);
    let results = grade::grade(runner, tasks, submissions, options, |event| match event {
        Event::Progress(tests) => bar.inc(*tests as u64),
        Event::Finished { ran, cached, .. } => {
            done += 1;
            runs += ran;
            recalled += cached;
            bar.set_message(format!("{done} of {}", count(submissions.len(), "submission")));
        }
    });
    bar.finish_and_clear();
    note(format_args!(
        "Graded {} in {}: {}, {}, {recalled} from the cache. Sandbox: {}.",
        count(done, "submission"),
        show_duration(started.elapsed()),
        count(runner.builder.made() - built_before, "build"),
        count(runs, "run"),
        runner.sandbox.protection(),
    ));
    results
}

/// Shows that `work` is under way, on a terminal.
pub fn spin<T>(message: String, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(std::time::Duration::from_millis(120));
    }
    work()
}
