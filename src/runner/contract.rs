//! Naming the clauses of a function's contract that a wrong output breaks.

use std::ops::Range;

use anyhow::Result;

use super::Outcome;
use crate::compare;
use crate::data::Data;
use crate::kinds::function::{Clause, Function};
use crate::problem::{Problem, Test};
use crate::text;

impl Outcome {
    /// For a wrong answer. Only the spec's own words go into the reason.
    pub(super) fn with_clauses(mut self, problem: &Problem, test: &Test, output: &Data) -> Result<Self> {
        let Some(Function { clauses, .. }) = &problem.form.function else { return Ok(self) };
        let start = String::from_utf8_lossy(&output.head(4096)?).into_owned();
        let is_reported =
            |clause: &&Clause| start.lines().any(|line| line.strip_prefix("broken ") == Some(&clause.name));
        let mut broken: Vec<_> = clauses.iter().filter(|clause| clause.lines.is_none()).filter(is_reported).collect();
        // A driver's report takes the place of the output, so there is no difference to show.
        let has_report = !broken.is_empty();
        // A program that ended inside the function printed nothing, and only a checker can read its own outputs.
        for clause in clauses.iter().filter(|_| !has_report && !start.is_empty() && problem.checker.is_none()) {
            let Some(range) = &clause.lines else { continue };
            let mismatch = compare::compare(&problem.compare, &lines(&test.answer, range)?, &lines(output, range)?)?;
            broken.extend(mismatch.map(|_| clause));
        }
        if broken.is_empty() {
            return Ok(self);
        }
        let named: Vec<_> =
            broken.iter().map(|clause| format!("broke the clause `{}`: {}", clause.name, clause.says)).collect();
        let reason = text::printable(named.join("\n").as_bytes());
        if let Some(detail) = &mut self.detail {
            detail.message = if has_report { reason.clone() } else { format!("{reason}\n{}", detail.message) };
            if has_report {
                (detail.hint, detail.diff, detail.answer, detail.output) = Default::default();
            }
        }
        Ok(Self { reason: Some(reason), ..self })
    }
}

fn lines(data: &Data, range: &Range<usize>) -> Result<Data> {
    let bytes = data.bytes()?;
    let lines = bytes.split_inclusive(|byte| *byte == b'\n').skip(range.start).take(range.len());
    Ok(lines.collect::<Vec<_>>().concat().into())
}
