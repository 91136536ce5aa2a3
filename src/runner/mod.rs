//! Building programs and judging their runs: what generation, grading and verifying all stand on.

mod checker;
mod contract;
mod dialogue;
mod outcome;
mod parallel;
mod prove;
mod sanitized;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

pub use checker::CheckerFault;
pub use outcome::{Outcome, Score};

use crate::build::{Builder, Built, Once, Program};
use crate::data::Data;
use crate::language::{Languages, Source};
use crate::problem::{Course, Problem, Test};
use crate::results::Verdict;
use crate::sandbox::{self, Company, Facts, Limit, Limits, Mode, Run, Sandbox};
use crate::store::Hash;
use crate::verdict::{self, Failure};
use trial::Trial;

/// Runs beside each other share caches and slow each other down, so a run may go this far past its
/// time limit. If it ends there it is borderline, and is run again on its own.
const GRACE: f64 = 1.5;

pub struct Runner {
    pub sandbox: Arc<Sandbox>,
    pub builder: Builder,
    pub languages: Languages,
    pub jobs: usize,
    /// The course's `.judge`.
    pub cache: PathBuf,
    /// Checkers and the like, and the keys of their builds, by their paths.
    own: Once<PathBuf, Result<Built, String>>,
    own_keys: Once<PathBuf, Option<Hash>>,
}

/// One way to make a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attempt {
    /// Beside others, with every shortcut.
    Quick,
    /// Beside others, with none.
    Plain,
    Alone,
}

impl Attempt {
    /// Makes attempts until one counts. Each gives its facts, whether it passed, and a result.
    fn settle<T>(program: &Program, limits: &Limits, make: impl Fn(Self) -> Result<(Facts, bool, T)>) -> Result<T> {
        let mut attempt = if program.has_quick_start() { Self::Quick } else { Self::Plain };
        loop {
            let (facts, passed, result) = make(attempt)?;
            match attempt.next(program, limits, &facts, passed)? {
                Some(next) => attempt = next,
                None => return Ok(result),
            }
        }
    }

    pub fn company(self) -> Company {
        if self == Self::Alone { Company::Alone } else { Company::Shared }
    }

    pub fn command(self, program: &Program, mut limits: Limits) -> Result<sandbox::Command> {
        if self != Self::Alone {
            limits.cpu = limits.cpu.mul_f64(GRACE);
        }
        if self == Self::Quick { program.quick_command(limits) } else { program.command(limits) }
    }

    /// The attempt that has to confirm this one's facts before they count, if any.
    pub fn next(self, program: &Program, limits: &Limits, facts: &Facts, passed: bool) -> Result<Option<Self>> {
        let borderline = facts.exceeded.map_or(facts.cpu > limits.cpu, |limit| limit == Limit::Wall);
        if self == Self::Alone {
            ensure!(
                !facts.disturbed,
                "something outside `judge` keeps killing the program; is the machine out of memory?"
            );
            return Ok(None);
        }
        if borderline || facts.disturbed {
            return Ok(Some(Self::Alone));
        }
        Ok((self == Self::Quick && !program.trusts_quick_run(facts, limits, passed)).then_some(Self::Plain))
    }
}

impl Runner {
    /// No program may read the course, or anything beneath `private`.
    pub fn new(course: &Course, mode: Mode, jobs: Option<usize>, private: &[PathBuf]) -> Result<Self> {
        let cache = course.cache()?;
        let sandbox = Arc::new(Sandbox::new(mode, &[private, &course.private_paths()].concat())?);
        // This heeds CPU affinity and a container's quota.
        let jobs = jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Ok(Self {
            builder: Builder::new(sandbox.clone(), &cache),
            sandbox,
            languages: course.languages.clone(),
            jobs,
            cache,
            own: Once::new(),
            own_keys: Once::new(),
        })
    }

    /// Builds one of the problem's own programs, such as its reference. If it fails, that is an error.
    pub fn build_own(&self, path: &Path) -> Result<Arc<Program>> {
        let built = Source::read(path, &self.languages).and_then(|source| self.builder.build(&source));
        match built.with_context(|| format!("cannot build {}", path.display()))? {
            Built::Program(program) => Ok(program),
            Built::Failed(messages) => bail!("{} does not compile:\n{messages}", path.display()),
        }
    }

    /// Runs a program on an input, with the reason why it failed if it did. Load cannot change that.
    pub fn run(&self, program: &Program, input: &Data, limits: Limits) -> Result<(Run, Option<Failure>)> {
        let run = |program: &Program| {
            Attempt::settle(program, &limits, |attempt| {
                let mut run = self.sandbox.run(&attempt.command(program, limits)?, input, attempt.company())?;
                let failure = failure(program, &limits, &mut run);
                Ok((run.facts, failure.is_none(), (run, failure)))
            })
        };
        self.confirm_failure(program, run, |(_, failure)| failure.as_ref().map_or(Verdict::Ac, |it| it.verdict))
    }

    /// Makes a run. If it fails and the build took a shortcut, it is made again with a plain build, which counts.
    fn confirm_failure<T>(
        &self,
        program: &Program,
        run: impl Fn(&Program) -> Result<T>,
        verdict: impl Fn(&T) -> Verdict,
    ) -> Result<T> {
        if program.prefers_plain_build()
            && let Some(plain) = self.builder.build_plain(program)?
        {
            return run(&plain);
        }
        let first = run(program)?;
        if verdict(&first) == Verdict::Ac {
            return Ok(first);
        }
        let Some(plain) = self.builder.build_plain(program)? else { return Ok(first) };
        let second = run(&plain)?;
        if verdict(&first) == Verdict::Tle && verdict(&second) == Verdict::Tle {
            program.prefer_plain_build();
        }
        Ok(second)
    }

    /// Runs a program on a test and gives the verdict. An error is a JE.
    pub fn judge(&self, program: &Program, problem: &Problem, test: &Test) -> Result<Outcome> {
        self.judge_within(program, problem, test, problem.limits_for(&program.source.language))
    }

    /// Like [`judge`](Self::judge), under other limits than the problem's.
    pub fn judge_within(&self, program: &Program, problem: &Problem, test: &Test, limits: Limits) -> Result<Outcome> {
        let trial = |program: &Program, limits| {
            let run = |program: &Program| Trial { runner: self, program, problem, test, limits }.outcome();
            self.confirm_failure(program, run, |outcome| outcome.verdict)
        };
        let outcome = match &problem.form.proof {
            Some(proof) => self.prove(&program.source, proof)?,
            None if program.source.language.is_sanitized => self.judge_sanitized(program, limits, trial)?,
            None => trial(program, limits)?,
        };
        // A runtime that cannot start looks like a program that crashes.
        if outcome.verdict == Verdict::Re && program.needs_runtime() {
            self.builder.vouch_for(&program.source.language)?;
        }
        Ok(outcome)
    }
}

/// Why a run fails whatever it printed. Its standard error is tidied on the way.
fn failure(program: &Program, limits: &Limits, run: &mut Run) -> Option<Failure> {
    run.stderr = program.without_paths(&run.stderr);
    let stderr = if run.facts.succeeded() { String::new() } else { String::from_utf8_lossy(&run.stderr).into() };
    verdict::failure(&run.facts, limits, &program.source.language.rules, &stderr)
}
