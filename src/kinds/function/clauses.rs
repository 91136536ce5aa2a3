//! The clauses of a function's contract. They come from the spec, so one can be named even for a hidden test.

use std::ops::Range;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::input::Fault;
use crate::results::Detail;
use crate::runner::{Outcome, TestRun};
use crate::{compare, text};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a clause, like `{ says: the list is unchanged }`")]
pub struct RawClause {
    /// What must hold, as the student will read it.
    pub says: String,
    /// The first line of the output that it is about; it runs up to the next clause's. A clause without one is
    /// checked by the driver, which prints `broken NAME` in place of the output.
    pub line: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub name: String,
    pub says: String,
    /// The lines of the output, counted from 0, if it is about any.
    pub lines: Option<Range<usize>>,
}

pub fn check(raw: &IndexMap<String, RawClause>) -> Result<Vec<Clause>, Fault> {
    let clause = |(name, clause): (&String, &RawClause)| {
        if !text::is_identifier(name) {
            return Err(Fault::at(&["function", "clauses", name], "a clause's name is letters, digits and `_`"));
        }
        let starts = || raw.values().filter_map(|other| other.line);
        if clause.line.is_some_and(|line| line == 0 || starts().filter(|other| *other == line).count() > 1) {
            let message = "lines count from 1, and each starts only one clause";
            return Err(Fault::at(&["function", "clauses", name, "line"], message));
        }
        let end = |line| starts().filter(|other| *other > line).min().map_or(usize::MAX, |next| next - 1);
        Ok(Clause { name: name.clone(), says: clause.says.clone(), lines: clause.line.map(|line| line - 1..end(line)) })
    };
    raw.iter().map(clause).collect()
}

/// Says which clauses a wrong output breaks. Only the spec's own words go into the reason.
pub fn name_broken(clauses: &[Clause], test_run: &TestRun, mut wrong: Outcome, output: &Data) -> Result<Outcome> {
    let start = String::from_utf8_lossy(&output.head(4096)?).into_owned();
    let is_reported = |clause: &&Clause| start.lines().any(|line| line.strip_prefix("broken ") == Some(&clause.name));
    let mut broken: Vec<_> = clauses.iter().filter(|clause| clause.lines.is_none()).filter(is_reported).collect();
    // A driver's report takes the place of the output, so there is no difference to show.
    let has_report = !broken.is_empty();
    // A program that ended inside the function printed nothing, and only a checker can read its own outputs.
    for clause in clauses.iter().filter(|_| !has_report && !start.is_empty() && test_run.check.checker.is_none()) {
        let Some(range) = &clause.lines else { continue };
        let mismatch =
            compare::compare(&test_run.check.compare, &lines(&test_run.test.answer, range)?, &lines(output, range)?)?;
        broken.extend(mismatch.map(|_| clause));
    }
    if broken.is_empty() {
        return Ok(wrong);
    }
    let mut named = broken.iter().map(|clause| format!("broke the clause `{}`: {}", clause.name, clause.says));
    let reason = text::printable(named.join("\n").as_bytes());
    if let Some(detail) = &mut wrong.detail {
        if has_report {
            let Detail { input, stderr, .. } = std::mem::take(&mut **detail);
            **detail = Detail { message: reason.clone(), input, stderr, ..Detail::default() };
        } else {
            detail.message = format!("{reason}\n{}", detail.message);
        }
    }
    Ok(Outcome { reason: Some(reason), ..wrong })
}

fn lines(data: &Data, range: &Range<usize>) -> Result<Data> {
    let bytes = data.bytes()?;
    let lines = bytes.split_inclusive(|byte| *byte == b'\n').skip(range.start).take(range.len());
    Ok(lines.collect::<Vec<_>>().concat().into())
}
