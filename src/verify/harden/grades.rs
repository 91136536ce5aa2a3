//! A class's grades before and after hardening.

use std::slice;

use anyhow::Result;
use serde::Serialize;

use crate::class::Submission;
use crate::grade::{self, Options, Task};
use crate::results::{Graded, Verdict};
use crate::runner::Runner;
use crate::units::Points;

#[derive(Debug, Serialize)]
pub struct GradeChange {
    pub student: String,
    pub before: Grade,
    pub after: Grade,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: Option<Points>,
}

/// In the order of `submissions`. The runs are cached as those of `judge grade` are.
pub fn of(runner: &Runner, task: &Task, submissions: &[Submission]) -> Result<Vec<Graded>> {
    Ok(grade::grade(runner, slice::from_ref(task), submissions, Options::default(), |_| {})?.results)
}

pub fn changes(before: &[Graded], after: &[Graded]) -> Vec<GradeChange> {
    let grade = |graded: &Graded| Grade { verdict: graded.verdict, score: graded.score };
    let change = |(before, after): (&Graded, &Graded)| GradeChange {
        student: before.student.clone(),
        before: grade(before),
        after: grade(after),
    };
    let pairs = before.iter().zip(after);
    // With no score on either side, as while manual points are awaited, only the verdict can tell.
    let differs =
        |it: &GradeChange| it.before.score != it.after.score || it.after.score.is_none() && it.before != it.after;
    pairs.map(change).filter(differs).collect()
}
