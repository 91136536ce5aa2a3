//! The filters that keep hidden tests hidden. Each format takes one of these two types, so none can bypass them.

use derive_more::Deref;

use crate::results::{Graded, Results, TestResult, Verdict};

/// Who is shown the hidden tests.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Audience {
    /// In the terminal, results.json and report.html
    Staff,
    /// Also in feedback, and in what CI and platforms show
    Students,
}

/// Results for staff.
#[derive(Deref)]
pub struct Shown {
    #[deref]
    results: Results,
    reveal: Option<Audience>,
}

/// Results for feedback, and for every format that students may see.
#[derive(Deref)]
pub struct ForStudents {
    #[deref]
    results: Results,
    /// Whether a deadline ended the grading.
    pub is_cut_short: bool,
}

fn hidden_tests(results: &mut Results) -> impl Iterator<Item = &mut TestResult> {
    let tests = results.results.iter_mut().flat_map(|Graded { tests, other_attempts, .. }| {
        tests.iter_mut().chain(other_attempts.iter_mut().flat_map(|attempt| &mut attempt.tests))
    });
    tests.filter(|test| test.hidden)
}

impl Shown {
    /// Without `reveal`, drops everything that quotes a hidden test or what a program printed on it.
    pub fn new(mut results: Results, reveal: Option<Audience>) -> Self {
        if reveal.is_none() {
            hidden_tests(&mut results).for_each(|test| test.detail = None);
        }
        results.revealed = reveal.is_some();
        Self { results, reveal }
    }

    /// Also drops what a program could set to a number from its input: its time, its memory, and the exit code,
    /// signal number or line in the reason for a crash.
    pub fn for_students(&self) -> ForStudents {
        let mut results = self.results.clone();
        results.revealed = self.reveal == Some(Audience::Students);
        if !results.revealed {
            for test in hidden_tests(&mut results) {
                test.detail = None;
                if matches!(test.verdict, Verdict::Re | Verdict::Je) {
                    test.reason = test.public_reason.take();
                }
                test.cpu_ms = 0.0;
                test.wall_ms = 0.0;
                test.memory_kib = 0;
            }
        }
        ForStudents { results, is_cut_short: false }
    }
}
