//! What to look for in a class's files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::files::{ListedFile, Storage};
use crate::language::{is_version_of, notebook};
use crate::problem::{Course, Problem};
use crate::syntax;

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The problems to grade.
    pub problems: Vec<String>,
    /// The course's other problems, whose files are not taken for these.
    pub others: Vec<String>,
    /// Whether the teacher named the problems. If not, those that nobody handed in are left out.
    pub only: bool,
    /// Set when the source is this one student's work.
    pub student: Option<String>,
    /// The problems for which each attempt is a submission, and not only the latest.
    pub every_attempt: Vec<String>,
    /// The source extensions of the known languages, without the dot.
    pub extensions: Vec<String>,
    /// Each problem's `submit`, by its id.
    pub submitted: BTreeMap<String, Vec<String>>,
    /// A private folder to unpack into. It must outlive the grading.
    pub scratch: PathBuf,
}

impl ReadOptions {
    /// For these of a course's problems, with the extensions and the names of files that they ask for.
    pub fn of(course: &Course, problems: &[Problem]) -> Result<Self> {
        let rules = || problems.iter().map(|problem| &problem.source_rules);
        let mut others = course.problem_ids()?;
        others.retain(|id| problems.iter().all(|problem| problem.id != *id));
        let submitted = rules().map(|rules| (rules.problem.clone(), rules.staff_files.submit.clone()));
        Ok(Self {
            problems: problems.iter().map(|problem| problem.id.clone()).sorted().dedup().collect(),
            extensions: rules().flat_map(|rules| rules.languages.extensions()).collect(),
            submitted: submitted.chain(others.iter().map(|id| (id.clone(), course.submitted(id)))).collect(),
            others,
            ..Self::default()
        })
    }

    /// Whether the problem's `submit` has this file's name.
    pub(super) fn submits(&self, problem: &str, path: &str) -> bool {
        self.submitted
            .get(problem)
            .is_some_and(|names| names.iter().any(|name| is_version_of(&notebook::converted_name(path), name)))
    }

    pub(super) fn known(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().chain(&self.others).map(String::as_str)
    }

    pub(super) fn problem_named(&self, name: &str) -> Option<&str> {
        self.known().find(|problem| problem.eq_ignore_ascii_case(name))
    }

    pub(super) fn takes_any_file(&self) -> bool {
        self.problems.len() == 1
    }

    pub(super) fn is_code(&self, entry: &ListedFile) -> bool {
        self.may_be_work(entry) || syntax::is_header(&entry.extension())
    }

    /// A source, or something that could hold one.
    pub(super) fn may_be_work(&self, entry: &ListedFile) -> bool {
        let extension = entry.extension();
        matches!(entry.content, Storage::Refused(_))
            || entry.archive_stem().is_some()
            || !entry.is_folder() && self.extensions.iter().any(|known| known.eq_ignore_ascii_case(&extension))
    }
}
