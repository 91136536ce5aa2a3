//! What `judge verify` found. It quotes no hidden test, unless told to reveal.

use std::sync::Arc;

use serde::Serialize;

use crate::build::Program;
use crate::results::Verdict;
use crate::units::Points;

#[derive(Debug, Default, Serialize)]
pub struct Verification {
    pub problem: String,
    pub name: String,
    /// A problem with any of these should not be set.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// What could not be checked on this machine, and why. None of it has passed.
    pub not_run: Vec<String>,
    pub groups: Vec<GroupCoverage>,
    pub solutions: Vec<SolutionCheck>,
    pub time: Option<Margin>,
    pub strength: Option<Strength>,
}

impl Verification {
    pub(super) fn add_not_run(&mut self, name: &str, why: &anyhow::Error) {
        self.not_run.push(format!("{name}: {}", format!("{why:#}").lines().next().unwrap_or_default()));
    }
}

#[derive(Debug, Serialize)]
pub struct GroupCoverage {
    pub name: String,
    pub tests: usize,
    pub distinct_answers: usize,
    /// How many tests have the most common answer.
    pub most_common: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_common_answer: Option<String>,
    pub bounds: Vec<Bound>,
}

#[derive(Debug, Serialize)]
pub struct Bound {
    pub variable: String,
    /// `min` or `max`.
    pub end: &'static str,
    pub value: String,
    /// By a scored test of this group, or of another if it is a legal input of this one too.
    pub reached: bool,
}

#[derive(Debug, Serialize)]
pub struct SolutionCheck {
    pub name: String,
    pub expected: Vec<Verdict>,
    pub verdict: Verdict,
    /// Whether it does all that is expected of it.
    pub holds: bool,
    /// Where the problem gives points of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Points>,
    /// The first test that it fails.
    pub test: Option<String>,
}

/// Times are divided by the language's time factor.
#[derive(Debug, Serialize)]
pub struct Margin {
    pub limit_ms: u64,
    /// The slowest of the reference and the accepted solutions, and its slowest run.
    pub slowest: String,
    pub slowest_ms: f64,
    pub suggested_ms: u64,
}

#[derive(Debug, Serialize)]
pub struct Strength {
    /// Those that compile.
    pub mutants: usize,
    pub killed: usize,
    /// They pass every test, and may be equivalent to the reference.
    pub survivors: Vec<Mutant>,
}

/// The reference with one slip.
#[derive(Debug, Serialize)]
pub struct Mutant {
    pub file: String,
    pub line: usize,
    pub before: String,
    pub after: String,
    #[serde(skip)]
    pub program: Arc<Program>,
}
