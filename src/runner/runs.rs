//! Running a built program so that neither load nor a shortcut decides how it ends.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::Runner;
use crate::build::Program;
use crate::data::Data;
use crate::results::Verdict;
use crate::sandbox::{Attempt, Command, Doubt, Facts, Limit, Limits, Run};
use crate::verdict::{self, Failure};

/// Runs beside each other share caches and slow each other down, so a run may go this far past its
/// time limit. If it ends there it is borderline, and is run again on its own.
const GRACE: f64 = 1.5;

/// How often in a row the plain build must pass a test that the build with a shortcut failed.
const PASSES_TO_OVERRULE: usize = 8;

impl Runner {
    /// Runs a program on an input, with the reason why it failed if it did.
    pub fn run(&self, program: &Program, input: &Data, limits: Limits) -> Result<(Run, Option<Failure>)> {
        let run = |program: &Program| {
            settle(program, &limits, |command, attempt| {
                let mut run = self.sandbox.run(&command, input, attempt)?;
                let failure = failure(program, &limits, &mut run);
                Ok((run.facts, failure.is_none(), (run, failure)))
            })
        };
        self.confirm_failure(program, run, |(_, failure)| failure.as_ref().map_or(Verdict::Ac, |it| it.verdict))
    }

    /// Makes a run. If it fails and the build took a shortcut, it is made again with a plain build, which counts.
    pub(super) fn confirm_failure<T>(
        &self,
        program: &Program,
        run: impl Fn(&Program) -> Result<T>,
        verdict: impl Fn(&T) -> Verdict,
    ) -> Result<T> {
        if program.prefers_plain_build.load(Relaxed)
            && let Some(plain) = self.builder.build_plain(program)?
        {
            return run(&plain);
        }
        let first = run(program)?;
        if verdict(&first) == Verdict::Ac {
            return Ok(first);
        }
        let Some(plain) = self.builder.build_plain(program)? else { return Ok(first) };
        log::info!("running {} again with a plain build: it got {}", program.name(), verdict(&first));
        let mut second = run(&plain)?;
        // A program that passes only by chance must gain nothing from a second try.
        for _ in 1..PASSES_TO_OVERRULE {
            if verdict(&second) == Verdict::Ac {
                second = run(&plain)?;
            }
        }
        if verdict(&first) == Verdict::Tle && verdict(&second) == Verdict::Tle {
            program.prefers_plain_build.store(true, Relaxed);
        }
        Ok(second)
    }
}

/// Makes attempts until one counts. Each gives its facts, whether it passed, and a result.
pub fn settle<T>(
    program: &Program,
    limits: &Limits,
    make: impl Fn(Command, Attempt) -> Result<(Facts, bool, T)>,
) -> Result<T> {
    let first = if program.has_quick_start() { Attempt::Quick } else { Attempt::Plain };
    first.settle(&program.name(), |attempt| {
        let with_grace = Limits { cpu: limits.cpu.mul_f64(GRACE), ..*limits };
        let command = match attempt {
            Attempt::Quick => program.quick_command(with_grace),
            Attempt::Plain => program.command(with_grace),
            Attempt::Alone => program.command(*limits),
        };
        let (facts, passed, result) = make(command?, attempt)?;
        let is_borderline = facts.exceeded.map_or(facts.cpu > limits.cpu, |limit| limit == Limit::Wall);
        let is_untrusted = || attempt == Attempt::Quick && !program.trusts_quick_run(&facts, limits, passed);
        let doubt = facts.doubt().or(is_borderline.then_some(Doubt::Load));
        Ok((result, doubt.or_else(|| is_untrusted().then_some(Doubt::Shortcut))))
    })
}

/// Why a run fails whatever it printed. Its standard error is tidied on the way.
pub fn failure(program: &Program, limits: &Limits, run: &mut Run) -> Option<Failure> {
    run.stderr = program.without_paths(&run.stderr);
    let stderr = if run.facts.succeeded() { "".into() } else { String::from_utf8_lossy(&run.stderr) };
    verdict::failure(&run.facts, limits, &program.source.language.rules, &stderr)
}
