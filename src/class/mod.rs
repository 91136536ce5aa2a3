//! Folders, LMS downloads and gradebooks become students and submissions.

pub mod attempts;
pub mod files;
pub mod gradebook;
mod lms;
pub mod names;
mod options;
pub mod pick;
pub mod sheet;
pub mod students;
mod submission;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, izip};

use crate::results::Shard;
use crate::store::{Key, listing};
pub use options::ReadOptions;
use pick::AttemptFiles;
use students::{Attempts, Students};
pub use submission::{Submission, Work};

#[derive(Debug)]
pub struct Class {
    /// By student, then by problem, then from the latest attempt.
    pub submissions: Vec<Submission>,
    /// Files in the source that belong to no student.
    pub ignored: Vec<String>,
}

impl Class {
    /// Reads a folder or a zip. Whatever is wrong with one student's files makes only that student's work a REVIEW.
    pub fn read(source: &Path, options: &ReadOptions) -> Result<Self> {
        let students = find_students(source, options).with_context(|| format!("cannot read {}", source.display()))?;
        ensure!(
            !students.by_name.is_empty(),
            "{} has no students; it should be an LMS download, or hold a folder for each student",
            source.display()
        );
        let mut class = Self { submissions: Vec::new(), ignored: students.ignored.into_iter().collect() };
        let mut named = BTreeSet::new();
        for (student, attempts) in students.by_name {
            class.add(&student, attempts, options, &mut named)?;
        }
        if !options.only && !options.takes_any_file() {
            class.submissions.retain(|submission| named.contains(&*submission.problem));
            ensure!(
                !class.submissions.is_empty(),
                "no file in {} is named after a problem; say which this is with --problem ({})",
                source.display(),
                options.problems.join(", ")
            );
        }
        Ok(class)
    }

    /// Takes, for each problem, the latest attempt that has work on it, or every such attempt.
    fn add<'a>(
        &mut self,
        student: &str,
        attempts: Attempts,
        options: &'a ReadOptions,
        named: &mut BTreeSet<&'a str>,
    ) -> Result<()> {
        let count = attempts.len();
        let is_unordered = count > 1 && attempts.values().any(|attempt| attempt.time.is_none());
        let mut attempts: Vec<_> = attempts.into_values().collect();
        let missing =
            |problem: &String| Submission { work: Work::Missing, ..Submission::single(student, problem, "".as_ref()) };
        let origin = attempts.last().and_then(|attempt| attempt.origin.clone());
        let takes_all = |problem: &String| count > 1 && !is_unordered && options.every_attempt.contains(problem);
        let mut found = vec![Vec::<Submission>::new(); options.problems.len()];
        // For each problem, a later upload with no source in it, such as a report.
        let mut passed_over = vec![None::<Submission>; options.problems.len()];

        while let Some(attempt) = attempts.pop() {
            let number = attempts.len() + 1;
            let open = options.problems.iter().zip(&mut found).enumerate();
            let open = open.filter(|(_, (problem, found))| found.is_empty() || takes_all(problem)).collect_vec();
            if open.is_empty() {
                break;
            }
            let completed = attempts::complete(&attempt, &attempts, options);
            let dated = attempts.last().filter(|_| completed.was_whole).unwrap_or(&attempt);
            let files = AttemptFiles::new(completed.files, attempt.origin.is_some(), options);
            named.extend(options.problems.iter().map(String::as_str).filter(|problem| files.names(problem)));
            for (at, (problem, found)) in open {
                let dir = options.scratch.join(format!("work-{}-{number}", self.submissions.len() + at));
                let attempt_number = takes_all(problem).then_some(number);
                let mut submission =
                    Submission { origin: dated.origin.clone(), attempt: attempt_number, ..missing(problem) };
                submission.work = match is_unordered {
                    true => Work::Review(format!("cannot tell which of {count} attempts is the latest")),
                    false => files.work(&mut submission, &dir)?,
                };
                if count > 1 && matches!(submission.work, Work::Path(_)) {
                    let taken = format!("took attempt {number} of {count}, the latest with this work");
                    submission.repairs.extend((completed.guess.is_none() && !takes_all(problem)).then_some(taken));
                    submission.guess = completed.guess.clone().or(submission.guess.take());
                }
                if matches!(submission.work, Work::Review(_))
                    && !is_unordered
                    && !files.has_work()
                    && !takes_all(problem)
                {
                    passed_over[at].get_or_insert(submission);
                    continue;
                }
                if let Some(Work::Review(why)) = passed_over[at].as_ref().map(|later| &later.work) {
                    submission.guess.get_or_insert(format!("a later upload was passed over: {why}"));
                }
                found.extend((submission.work != Work::Missing).then_some(submission));
            }
        }
        for (problem, found, passed_over) in izip!(&options.problems, found, passed_over) {
            let otherwise = || passed_over.unwrap_or_else(|| Submission { origin: origin.clone(), ..missing(problem) });
            self.submissions.extend(found.is_empty().then(otherwise));
            self.submissions.extend(found);
        }
        Ok(())
    }

    /// Keeps share `index` of `count`. A student's share depends on nothing but their name.
    pub fn keep_shard(&mut self, index: usize, count: usize) -> Shard {
        let add = |key: Key, each: &Submission| key.bytes(&each.student).bytes(&each.problem);
        let class = self.submissions.iter().fold(Key::new("class"), add).finish().short();
        let total = self.submissions.iter().map(|it| (&it.student, &it.problem)).dedup().count();
        self.submissions.retain(|submission| {
            let hash = Key::new("shard").bytes(&submission.student).finish().0;
            u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) as usize % count + 1 == index
        });
        Shard { index, count, class, total }
    }
}

fn find_students(source: &Path, options: &ReadOptions) -> Result<Students> {
    if let Some(student) = &options.student {
        let mut students = Students::default();
        students.attempt(student, "").files = files::list(source, false)?;
        return Ok(students);
    }
    let entries = match source.is_file() {
        true => files::list_download(source).context("it should be a folder or a zip")?,
        false => files::list(source, true)?,
    };
    Ok(Students::find(&listing::file_name(&source.canonicalize()?), &entries, options))
}
