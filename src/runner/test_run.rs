//! One program on one test, through all of its passes, to an outcome.

use anyhow::{Result, bail};

use super::checker::{Call, CheckResult, CheckerFault, Pass};
use super::execution::{Execution, ProgramCall};
use super::outcome::Outcome;
use super::{Runner, dialogue, runs, sanitized};
use crate::build::Program;
use crate::compare;
use crate::data::Data;
use crate::results::{Detail, Verdict};
use crate::sandbox::{Attempt, Command, Limit, Limits, Run};
use crate::test::{AnswerForm, Check, Checker, Protocol, Test};
use crate::verdict::Failure;

#[derive(Clone, Copy)]
pub struct TestRun<'a> {
    pub runner: &'a Runner,
    pub program: &'a Program,
    pub check: &'a Check,
    pub test: &'a Test,
    pub limits: Limits,
}

/// Adds to the outcome of a wrong answer, given the whole output.
type Explain<'a> = &'a dyn Fn(Outcome, &Data) -> Result<Outcome>;

/// A run, and either its own failure or what was made of its output.
type Judged = (Run, Result<CheckResult, Failure>);

impl TestRun<'_> {
    pub fn outcome(&self, explain: Explain) -> Result<Outcome> {
        let confirmed = |program: &Program, limits| TestRun { program, limits, ..*self }.confirmed(explain);
        let outcome = sanitized::judge(&self.runner.builder, self.program, self.limits, confirmed)?;
        // A runtime that cannot start looks like a program that crashes.
        if outcome.verdict == Verdict::Re && self.program.needs_runtime() {
            self.runner.builder.ensure_works(&self.program.source.language)?;
        }
        Ok(outcome)
    }

    fn confirmed(&self, explain: Explain) -> Result<Outcome> {
        let run = |program: &Program| TestRun { program, ..*self }.all_passes(explain);
        self.runner.confirm_failure(self.program, run, |outcome| outcome.verdict)
    }

    fn all_passes(&self, explain: Explain) -> Result<Outcome> {
        let passes = self.check.checker.as_ref().map_or(1, |checker| checker.passes);
        let mut pass = Pass::first(self.test);
        let mut earlier = None;
        for _ in 0..passes {
            let (run, checked) = runs::settle(self.program, &self.limits, |command, attempt| {
                let (run, checked) = self.attempt(command, attempt, &pass)?;
                Ok((run.facts, checked.as_ref().is_ok_and(|checked| checked.is_accepted), (run, checked)))
            })?;
            let (outcome, next) = match checked {
                Err(failure) => (Outcome::failed(self.program, self.test, &run, failure)?, None),
                Ok(checked) if !checked.is_accepted => {
                    (explain(Outcome::wrong(self.program, self.test, &run, checked.detail)?, &run.stdout)?, None)
                }
                Ok(CheckResult { detail, score, next, .. }) => {
                    // `verify` may look for the checker's message.
                    let detail = (detail != Detail::default()).then(|| detail.into());
                    (Outcome { score, detail, ..Outcome::new(Verdict::Ac, &run.facts) }, next)
                }
            };
            let outcome = outcome.after(earlier.take());
            let Some(next) = next else { return Ok(outcome) };
            pass = next;
            earlier = Some(outcome);
        }
        let reason = format!("the checker asked for a pass beyond the limit of {passes}");
        bail!(CheckerFault { reason, said: String::new() })
    }

    fn attempt(&self, mut command: Command, attempt: Attempt, pass: &Pass) -> Result<Judged> {
        let Self { runner, program, check, test, limits } = *self;
        if let Some(checker @ Checker { interactor: Some(interactor), .. }) = &check.checker {
            let _folder = runner.set_up(&mut command, &test.setup, &[])?;
            let call = Call::new(runner, checker, interactor, test, pass, None)?;
            return self.converse(&call, &command, attempt, pass);
        }
        let writes: Vec<_> =
            test.setup.writes.iter().map(|file| &file.name).chain(&test.setup.patterns).cloned().collect();
        let call = ProgramCall { program, limits, setup: &test.setup, stdin: &pass.input, writes: &writes };
        let mut execution = call.attempt(runner, command, attempt)?;
        let expected = test.setup.exit;
        let checked = match (execution.exit, execution.failure.take()) {
            (Some(exit), _) if exit == expected => Ok(self.check_product(&mut execution, pass)?),
            (_, Some(failure)) if expected == 0 || execution.exit.is_none() || execution.has_crashed => Err(failure),
            (exit, _) => {
                let message = format!("expected exit code {expected}, got {}", exit.unwrap_or_default());
                Ok(rejection(Detail { message, ..Detail::default() }))
            }
        };
        Ok((execution.run, checked))
    }

    /// The output, and then the files. The output loses its prompts, so that feedback shows what was compared.
    fn check_product(&self, execution: &mut Execution, pass: &Pass) -> Result<CheckResult> {
        let Self { runner, program, check, test, .. } = *self;
        let check_output = |output: &Data| runner.check_output(check, test, pass, output);
        let is_compared = check.checker.is_none() && test.setup.answer_form == AnswerForm::Whole;
        let mut checked = None;
        let mut hint = None;
        if execution.has_waited() {
            let answer = is_compared.then(|| test.answer.bytes()).transpose()?;
            checked = execution.with_transcript(program, |transcript| {
                hint = answer.as_ref().and_then(|answer| transcript.usual_slip(answer, program.strings()));
                let mut results = transcript.readings(answer.as_deref()).map(|output| check_output(&output.into()));
                results.find(|result| !result.as_ref().is_ok_and(|checked| !checked.is_accepted)).transpose()
            })??;
            execution.run.stdout = execution.output(program)?;
        }
        let mut checked = checked.map_or_else(|| check_output(&execution.run.stdout), Ok)?;
        if !checked.is_accepted && test.setup.exit != 0 && !execution.has_crashed {
            // The message of a program that gives up belongs on standard error just as well.
            let both = [&*execution.run.stdout.bytes()?, &execution.run.stderr].concat();
            checked = check_output(&both.into())?;
        }
        if !checked.is_accepted {
            checked.detail.hint = hint.unwrap_or(checked.detail.hint);
            return Ok(checked);
        }
        let wrong_file = compare::files::first_wrong(&check.compare, &test.setup.writes, &execution.written)?;
        Ok(wrong_file.map_or(checked, rejection))
    }

    /// A fault of the interactor comes first, then its rejection, and then a failure of the submission.
    fn converse(&self, call: &Call, command: &Command, attempt: Attempt, pass: &Pass) -> Result<Judged> {
        let Self { runner, program, test, limits, .. } = *self;
        let accepts = if call.checker.protocol == Protocol::Kattis { 42 } else { 0 };
        let (mut run, theirs) = dialogue::run(&runner.sandbox, [command, &call.command], accepts, attempt)?;
        let checked = theirs.map(|theirs| call.checked(&theirs)).transpose()?;
        let checked = match (checked, runs::failure(program, &limits, &mut run)) {
            (Some(checked), _) if !checked.is_accepted => {
                // It was stopped for this, so how it ended says nothing.
                run.facts.disturbed = false;
                Ok(checked)
            }
            (_, Some(mut failure)) => {
                if run.facts.exceeded == Some(Limit::Wall) {
                    failure.reason += "; does it flush its output after each line?";
                }
                Err(failure)
            }
            (Some(checked), None) if call.checker.programs.is_empty() => Ok(checked),
            (Some(_), None) => Ok(runner.ask_checker(call.checker, test, pass, &call.output()?)?),
            (None, None) => bail!("the interactor was stopped before it had decided"),
        };
        Ok((run, checked))
    }
}

fn rejection(detail: Detail) -> CheckResult {
    CheckResult { detail, ..CheckResult::default() }
}

impl Runner {
    /// Whether a given output would be accepted on a test, or in its first pass.
    pub fn accepts(&self, check: &Check, test: &Test, output: &Data) -> Result<bool> {
        Ok(self.check_output(check, test, &Pass::first(test), output)?.is_accepted)
    }

    fn check_output(&self, check: &Check, test: &Test, pass: &Pass, output: &Data) -> Result<CheckResult> {
        let how = test.setup.compare.as_ref().unwrap_or(&check.compare);
        let accepted = || CheckResult { is_accepted: true, ..CheckResult::default() };
        match (test.setup.answer_form, &check.checker) {
            (AnswerForm::Whole, None) => {}
            (AnswerForm::Whole, Some(checker)) => return self.ask_checker(checker, test, pass, output),
            (AnswerForm::Any, _) => return Ok(accepted()),
            (form, _) => {
                return Ok(compare::partial::lack(how, form, &test.answer, output)?.map_or_else(accepted, rejection));
            }
        }
        let forgives_end = check.forgives_file_ends && how.spaces_count();
        Ok(match compare::compare(how, &test.answer, output)? {
            Some(mismatch) if !(forgives_end && compare::differs_only_at_the_end(how, &test.answer, output)?) => {
                rejection(compare::explain(how, mismatch, &test.answer, output)?)
            }
            _ => accepted(),
        })
    }

    /// Has each of the checker's programs look at an output, until one rejects it.
    fn ask_checker(&self, checker: &Checker, test: &Test, pass: &Pass, output: &Data) -> Result<CheckResult> {
        let mut checked = CheckResult { is_accepted: true, ..CheckResult::default() };
        for program in &checker.programs {
            let call = Call::new(self, checker, program, test, pass, Some(output))?;
            let input = if checker.protocol == Protocol::Kattis { output } else { &Data::default() };
            let own = call.checked(&self.sandbox.run_with_retries(&call.command, input)?)?;
            checked = CheckResult { score: own.score.or(checked.score), ..own };
            if !checked.is_accepted {
                break;
            }
        }
        Ok(checked)
    }
}
