//! One program on one test, through all of its passes, to an outcome.

use std::path::Path;

use anyhow::{Result, bail};

use super::checker::{Call, CheckerFault, Pass, Ruling};
use super::{Attempt, Outcome, Runner, dialogue};
use crate::build::Program;
use crate::compare;
use crate::data::Data;
use crate::problem::{Checker, Problem, Protocol, Test};
use crate::results::{Detail, Verdict};
use crate::sandbox::{Command, Limit, Limits, Run};
use crate::verdict::Failure;

pub struct Trial<'a> {
    pub runner: &'a Runner,
    pub program: &'a Program,
    pub problem: &'a Problem,
    pub test: &'a Test,
    pub limits: Limits,
}

/// A run that failed by itself, or else what was made of its output.
type Finding = (Run, Result<Ruling, Failure>);

impl Trial<'_> {
    pub fn outcome(&self) -> Result<Outcome> {
        let passes = self.problem.checker.as_ref().map_or(1, |checker| checker.passes);
        let mut pass = Pass { input: self.test.input.clone(), feedback: Vec::new() };
        let mut earlier = None;
        for _ in 0..passes {
            let (run, finding) = Attempt::settle(self.program, &self.limits, |attempt| {
                let (run, finding) = self.attempt(attempt, &pass)?;
                Ok((run.facts, finding.as_ref().is_ok_and(|ruling| ruling.is_accepted), (run, finding)))
            })?;
            let (outcome, next) = match finding {
                Err(failure) => (Outcome::failed(self.program, self.test, &run, failure)?, None),
                Ok(ruling) if !ruling.is_accepted => {
                    let wrong = Outcome::wrong(self.test, &run, ruling.detail)?;
                    (wrong.with_clauses(self.problem, self.test, &run.stdout)?, None)
                }
                Ok(Ruling { detail, score, next, .. }) => {
                    // `verify` may look for the checker's message.
                    let detail = (detail != Detail::default() && self.problem.package.is_some()).then(|| detail.into());
                    (Outcome { score, detail, ..Outcome::new(Verdict::Ac, &run.facts) }, next)
                }
            };
            let outcome = outcome.after(earlier.take());
            let Some(next) = next else { return Ok(outcome) };
            (pass, earlier) = (next, Some(outcome));
        }
        bail!(CheckerFault {
            reason: format!("the checker asked for a pass beyond the limit of {passes}"),
            said: String::new()
        })
    }

    fn attempt(&self, attempt: Attempt, pass: &Pass) -> Result<Finding> {
        let Self { runner, program, problem, test, limits } = *self;
        let mut command = attempt.command(program, limits)?;
        command.argv.extend(test.setup.args.iter().cloned());
        let folder = (!test.setup.files.is_empty()).then(|| runner.sandbox.folder()).transpose()?;
        if let Some(folder) = &folder {
            for file in &test.setup.files {
                file.data.save(&folder.path().join(&file.name))?;
                command.limits.disk.0 += file.data.size()?;
            }
            (command.dir, command.warm) = (Some(folder.path().into()), false);
        }
        if let Some(checker @ Checker { interactor: Some(interactor), .. }) = &problem.checker {
            return self.converse(checker, interactor, &command, attempt, pass);
        }
        let mut run = runner.sandbox.run(&command, &pass.input, attempt.company())?;
        let finding = match super::failure(program, &limits, &mut run) {
            Some(failure) => Err(failure),
            None => Ok(runner.rule_on(problem, test, pass, &run.stdout)?),
        };
        Ok((run, finding))
    }

    /// A fault of the interactor comes first, then its rejection, and then a failure of the submission.
    fn converse(
        &self,
        checker: &Checker,
        path: &Path,
        command: &Command,
        attempt: Attempt,
        pass: &Pass,
    ) -> Result<Finding> {
        let Self { runner, program, problem, test, limits } = *self;
        let call = Call::new(runner, problem, checker, path, test, pass, None)?;
        let accepts = if checker.protocol == Protocol::Kattis { 42 } else { 0 };
        let (mut run, theirs) = dialogue::hold(&runner.sandbox, [command, &call.command], accepts, attempt.company())?;
        let ruling = theirs.map(|theirs| call.ruling(&theirs)).transpose()?;
        let finding = match (ruling, super::failure(program, &limits, &mut run)) {
            (Some(ruling), _) if !ruling.is_accepted => {
                // It was stopped for this, so how it ended says nothing.
                run.facts.disturbed = false;
                Ok(ruling)
            }
            (_, Some(mut failure)) => {
                if run.facts.exceeded == Some(Limit::Wall) {
                    failure.reason += "; does it flush its output after each line?";
                }
                Err(failure)
            }
            (Some(ruling), None) if checker.programs.is_empty() => Ok(ruling),
            (Some(_), None) => Ok(runner.check(problem, checker, test, pass, &call.output()?)?),
            (None, None) => bail!("the interactor was stopped before it had decided"),
        };
        Ok((run, finding))
    }
}

impl Runner {
    /// Whether a given output would be accepted on a test, or in its first pass.
    pub fn accepts(&self, problem: &Problem, test: &Test, output: &Data) -> Result<bool> {
        let pass = Pass { input: test.input.clone(), feedback: Vec::new() };
        Ok(self.rule_on(problem, test, &pass, output)?.is_accepted)
    }

    fn rule_on(&self, problem: &Problem, test: &Test, pass: &Pass, output: &Data) -> Result<Ruling> {
        if let Some(checker) = &problem.checker {
            return self.check(problem, checker, test, pass, output);
        }
        let how = test.setup.compare.as_ref().unwrap_or(&problem.compare);
        let is_typed = problem.reference.is_none() && problem.package.is_none();
        Ok(match compare::compare(how, &test.answer, output)? {
            Some(mismatch) if !(is_typed && compare::differs_only_at_the_end(how, &test.answer, output)?) => {
                Ruling { detail: compare::explain(how, mismatch, &test.answer, output)?, ..Ruling::default() }
            }
            _ => Ruling { is_accepted: true, ..Ruling::default() },
        })
    }
}
