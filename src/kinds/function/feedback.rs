//! A failed test, written as a call in the student's language.

use anyhow::Result;
use itertools::Itertools;

use super::call::THROWS;
use super::literals;
use super::signature::{Argument, Signature};
use crate::data::Data;
use crate::input::Input;
use crate::results::{Detail, Verdict};
use crate::runner::{Outcome, TestRun};
use crate::syntax::Grammar;
use crate::text;

/// A longer call or value is left to the excerpts of the test.
const LONGEST: usize = 200;
const MAX_INPUT: u64 = 4 << 10;

pub struct Feedback<'a> {
    pub name: &'a str,
    pub signature: &'a Signature,
    pub input: &'a Input,
    pub grammar: Grammar,
    pub test_run: &'a TestRun<'a>,
}

/// The run's outcome. `explain` adds to a wrong answer after the call has been written.
pub fn outcome(
    feedback: Option<Feedback>,
    test_run: &TestRun,
    explain: &dyn Fn(Outcome, &Data) -> Result<Outcome>,
) -> Result<Outcome> {
    let Some(feedback) = feedback else { return test_run.outcome(explain) };
    let mut outcome = test_run.outcome(&|mut wrong, output| {
        wrong.detail.iter_mut().try_for_each(|detail| feedback.wrong(detail, output))?;
        explain(wrong, output)
    })?;
    if let Some(detail) = outcome.detail.as_mut().filter(|_| outcome.verdict != Verdict::Wa) {
        detail.command = feedback.call()?.unwrap_or_default();
        if test_run.test.answer.head(THROWS.len())? == THROWS.as_bytes() {
            detail.hint = format!("This call should throw {}.", feedback.error());
        }
    }
    Ok(outcome)
}

impl Feedback<'_> {
    /// For a wrong answer, given the driver's `output`.
    fn wrong(&self, detail: &mut Detail, output: &Data) -> Result<()> {
        // Those are about a program's output, and the student's is not what was compared.
        detail.hint.clear();
        let call = self.call()?.unwrap_or_else(|| format!("{}(…)", self.name));
        let (Some(given), Some(expected)) = (self.value(output)?, self.value(&self.test_run.test.answer)?) else {
            return Ok(());
        };
        let verb = if self.signature.changes.is_empty() { "returned" } else { "gave" };
        let said = match output.size()? {
            0 => format!("`{call}` ended the program"),
            _ if given == THROWS => format!("`{call}` threw an error"),
            _ => format!("`{call}` {verb} {given}"),
        };
        if self.test_run.check.checker.is_some() || given == expected {
            detail.message = format!("{said}. {}", detail.message);
            return Ok(());
        }
        let words = |text: &str| {
            text.split(|c: char| c.is_whitespace() || "[],'\"".contains(c)).filter(|it| !it.is_empty()).join(" ")
        };
        if given == "None" && !detail.stderr.is_empty() && words(&detail.stderr) == words(&expected) {
            detail.hint = format!("It printed {}: return it instead.", detail.stderr.trim());
        }
        let expected = if expected == THROWS { self.error() } else { &expected };
        detail.message = format!("{said}; expected {expected}.");
        detail.diff.clear();
        if output.head(1)? == b"<" {
            // The driver's mark for a value of another type.
            detail.output = given + "\n";
        }
        Ok(())
    }

    fn error(&self) -> &str {
        self.signature.error_in(&self.test_run.program.source.language.id)
    }

    /// `None` if it is long, or if the test's input is not a legal one.
    fn call(&self) -> Result<Option<String>> {
        let input = &self.test_run.test.input;
        let is_written_once = |argument: &Argument| self.input.variables[argument.variable].block == 0;
        if input.size()? > MAX_INPUT || !self.signature.arguments.iter().all(is_written_once) {
            return Ok(None);
        }
        let Ok(values) = self.input.validate(&input.bytes()?) else { return Ok(None) };
        let literal = |argument| literals::argument(self.input, &values, argument, 0, self.grammar);
        let call = format!("{}({})", self.name, self.signature.arguments.iter().map(literal).join(", "));
        Ok((call.len() <= LONGEST).then_some(call))
    }

    fn value(&self, printed: &Data) -> Result<Option<String>> {
        let head = printed.head(LONGEST + 1)?;
        let printed = text::printable(&head);
        let value = match printed.trim_end() {
            THROWS => THROWS.into(),
            _ => literals::result(&printed, self.signature, self.grammar),
        };
        Ok((head.len() <= LONGEST).then_some(value))
    }
}
