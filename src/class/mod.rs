//! Folders, LMS downloads and gradebooks become students and submissions.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::results::{Graded, Origin, Verdict};
use crate::units::Points;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The problems to grade.
    pub problems: Vec<String>,
    /// Whether the teacher named the problems, so that with one of them any file may be the work.
    pub only: bool,
    /// The source extensions of the known languages, without the dot.
    pub extensions: Vec<String>,
    /// A private folder to unpack into. It must outlive the grading.
    pub scratch: PathBuf,
}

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
    pub repairs: Vec<String>,
}

impl Submission {
    pub fn single(student: &str, problem: &str, path: &Path) -> Self {
        let work = Work::Path(path.into());
        Self { student: student.into(), problem: problem.into(), work, origin: None, repairs: Vec::new() }
    }

    /// A result with no score and no tests yet. Add to its `repairs`; do not replace them.
    pub fn result(&self, verdict: Verdict, max_score: Points) -> Graded {
        let mut graded = Graded::new(&self.student, &self.problem, verdict, max_score);
        graded.origin = self.origin.clone();
        graded.repairs = self.repairs.clone();
        if let Work::Review(reason) = &self.work {
            graded.message = Some(reason.clone());
        }
        graded
    }
}

#[derive(Debug)]
pub struct Class {
    /// By student, then by problem.
    pub submissions: Vec<Submission>,
}

impl Class {
    pub fn read(source: &Path, options: &Options) -> Result<Self> {
        let mut submissions = Vec::new();
        for folder in list(source)?.iter().filter(|path| path.is_dir()) {
            let student = folder.file_name().unwrap_or_default().to_string_lossy();
            let files = list(folder)?;
            for problem in &options.problems {
                let found = files.iter().find(|path| path.file_stem().is_some_and(|stem| stem == problem.as_str()));
                let work = found.map_or(Work::Missing, |path| Work::Path(path.clone()));
                submissions.push(Submission { work, ..Submission::single(&student, problem, folder) });
            }
        }
        let handed_in: Vec<_> =
            submissions.iter().filter(|each| each.work != Work::Missing).map(|each| each.problem.clone()).collect();
        submissions.retain(|each| options.only || handed_in.contains(&each.problem));
        Ok(Self { submissions })
    }
}

fn list(dir: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(dir).with_context(|| format!("cannot read {}", dir.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}
