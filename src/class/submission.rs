//! One student's work on one problem.

use std::path::{Path, PathBuf};

use crate::results::{Graded, Origin, Verdict};
use crate::units::Points;

#[derive(Clone, Debug, PartialEq)]
pub enum Work {
    /// A file, a folder or an executable.
    Path(PathBuf),
    Missing,
    /// Why a person must look.
    Review(String),
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub student: String,
    pub problem: String,
    pub work: Work,
    pub origin: Option<Origin>,
    /// As in [`Graded`].
    pub attempt: Option<usize>,
    pub repairs: Vec<String>,
    /// What `judge` had to guess to find this work. If the work then fails, the verdict is REVIEW.
    pub guess: Option<String>,
}

impl Submission {
    pub fn single(student: &str, problem: &str, path: &Path) -> Self {
        let work = Work::Path(path.into());
        Self {
            student: student.into(),
            problem: problem.into(),
            work,
            origin: None,
            attempt: None,
            repairs: Vec::new(),
            guess: None,
        }
    }

    /// A result with no score and no tests yet. Add to its `repairs`; do not replace them.
    pub fn result(&self, verdict: Verdict, max_score: Points) -> Graded {
        let Self { student, problem, work, origin, attempt, repairs, .. } = self.clone();
        let message = if let Work::Review(reason) = work { Some(reason) } else { None };
        Graded { student, problem, verdict, max_score, origin, attempt, repairs, message, ..Graded::default() }
    }
}
