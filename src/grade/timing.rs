//! A time limit that is not stated: a multiple of the slowest run of the known right solutions.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::Task;
use super::cache::RunCache;
use crate::build::Program;
use crate::problem::{Bound, KnownSolution};
use crate::results::Verdict;
use crate::runner::{Outcome, Runner};
use crate::store::{self, Key};
use crate::test::{StatedLimits, Test};
use crate::units::show_duration;

/// A run that takes longer says nothing about the limit.
const LONGEST_RUN: Duration = Duration::from_secs(60);

/// Where a problem's time limit comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Stated,
    Derived,
    /// Derived on an earlier day, so that a regrade has the same one.
    Recalled,
    /// No jury submission could be run.
    Guessed,
}

impl Task {
    /// Derives the time limit if need be. `announce` is called before any measuring.
    pub fn settle_time_limit(&mut self, runner: &Runner, announce: impl FnOnce()) -> Result<TimeLimit> {
        let Some(timing) = self.problem.timing.filter(|timing| !timing.is_stated) else {
            return Ok(TimeLimit::Stated);
        };
        let bounds = |jury: &&KnownSolution| self.set.tests.iter().any(|test| jury.bounds(Bound::Lower, &test.name));
        let jury: Vec<_> = self.problem.expectations.solutions.iter().filter(bounds).collect();
        // Neither the machine nor its toolchains are in this key.
        let mut key = Key::new("time limit").bytes(format!("{} {}", timing.multiplier, timing.resolution));
        key = self.set.tests.iter().map(|test| test.hash).fold(key, Key::hash);
        for file in jury.iter().flat_map(|jury| jury.files.iter().flatten()) {
            key = key.hash(file.data.hash()?);
        }
        let path = runner.cache.join("time-limits").join(key.finish().short());
        if let Some(seconds) = store::load(&path) {
            self.problem.limits.time = Duration::from_secs_f64(seconds);
            return Ok(TimeLimit::Recalled);
        }

        announce();
        let measured = runner.map(&jury, |jury| Ok(self.measure(runner, jury)))?;
        let times = measured.iter().flatten().flat_map(|(_, runs)| runs).map(|(_, outcome)| outcome.cpu_ms);
        let Some(slowest) = times.reduce(f64::max) else { return Ok(TimeLimit::Guessed) };
        // Another process may have got there first, and all must agree.
        let seconds = store::load(&path).unwrap_or(timing.limit_for(slowest).as_secs_f64());
        store::save(&path, &seconds)?;
        self.problem.limits.time = Duration::from_secs_f64(seconds);
        measured.iter().flatten().for_each(|(program, runs)| self.remember(runner, program, runs));
        Ok(TimeLimit::Derived)
    }

    pub fn time_limit_note(&self, origin: TimeLimit) -> String {
        let limit = show_duration(self.problem.limits.time);
        let is_guessed = origin == TimeLimit::Guessed;
        let how = if is_guessed { "as no jury submission could be timed" } else { "from the jury's submissions" };
        format!("the time limit is {limit}, {how}; to choose one, put its seconds in the package's .timelimit file")
    }

    /// Its runs that bound the limit, if it can be run here and ends in reasonable time.
    fn measure(&self, runner: &Runner, jury: &KnownSolution) -> Option<Measured> {
        let source = jury.source(&*self.problem.kind, &self.problem.source_rules).ok()?;
        let program = runner.builder.build(&source).ok()?.program()?;
        let limits = StatedLimits { time: LONGEST_RUN, ..self.problem.limits }.of_run();
        let tests =
            self.set.tests.iter().filter(|test| jury.bounds(Bound::Lower, &test.name)).unique_by(|test| test.hash);
        let run = |test: &Test| {
            let outcome = self.problem.judge_within(runner, &program, test, limits).ok()?;
            (outcome.verdict != Verdict::Tle).then(|| (test.clone(), outcome))
        };
        Some((program.clone(), tests.map(run).collect::<Option<_>>()?))
    }

    /// These runs need not be made again under the limit that they led to.
    fn remember(&self, runner: &Runner, program: &Program, runs: &[(Test, Outcome)]) {
        let limits = self.problem.limits_for(&program.source.language);
        let mut cache = RunCache::open(runner, &self.problem, &program.source.language, program.key);
        let is_within = |ms: f64, limit: Duration| ms / 1e3 <= limit.as_secs_f64();
        for (test, outcome) in runs {
            if is_within(outcome.cpu_ms, limits.cpu) && is_within(outcome.wall_ms, limits.wall) {
                cache.keep(test, outcome);
            }
        }
        cache.save();
    }
}

type Measured = (Arc<Program>, Vec<(Test, Outcome)>);
