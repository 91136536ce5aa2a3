//! Whose files are whose.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use jiff::civil::DateTime;

use super::files::{self, ListedFile, Storage};
use super::lms::{self, TopEntries, Upload};
use super::options::ReadOptions;
use crate::dates;
use crate::language::litter::is_litter;
use crate::results::Origin;

#[derive(Default)]
pub struct StudentAttempt {
    pub origin: Option<Origin>,
    pub time: Option<DateTime>,
    pub files: Vec<ListedFile>,
}

impl StudentAttempt {
    pub fn label(&self) -> String {
        self.time.map_or("an unknown time".into(), dates::show)
    }
}

/// A student's attempts, the earliest first.
pub type Attempts = BTreeMap<String, StudentAttempt>;

#[derive(Default)]
pub struct Students {
    pub by_name: BTreeMap<String, Attempts>,
    /// Top entries that belong to nobody.
    pub ignored: BTreeSet<String>,
}

fn split_top(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn tops(entries: &[ListedFile]) -> TopEntries<'_> {
    entries.iter().rev().map(|entry| (split_top(&entry.path).0, entry)).collect()
}

impl Students {
    /// `root` is the name of the folder or zip that holds `entries`.
    pub fn find(root: &str, entries: &[ListedFile], options: &ReadOptions) -> Self {
        let uploads = lms::recognise(&tops(entries), options);
        if uploads.is_none()
            && let Some((root, inner)) = inner_class(entries, options)
        {
            return Self::find(root, &inner, options);
        }
        let uploads = uploads.unwrap_or_default();
        let mut students = Self::default();
        for entry in entries {
            let (top, rest) = split_top(&entry.path);
            if let Some(upload) = uploads.get(top) {
                students.add_upload(upload, rest, entry, options);
            } else if top != ".." && (!rest.is_empty() || entry.is_folder()) {
                students.add(without_assignment(top, root), "", rest, entry);
            } else if top != ".." && uploads.is_empty() && options.may_be_work(entry) {
                students.add(entry.archive_stem().unwrap_or(entry.stem()), "", top, entry);
            } else if entry.path != "index.html" {
                students.ignored.insert(entry.path.clone());
            }
        }
        students
    }

    fn add_upload(&mut self, upload: &Upload, rest: &str, entry: &ListedFile, options: &ReadOptions) {
        let path = format!("{}/{rest}", upload.file);
        let attempt = self.add(&upload.student, &upload.attempt, path.trim_matches('/'), entry);
        attempt.time = upload.time;
        let origin = attempt.origin.get_or_insert_with(|| upload.origin.clone());
        origin.late |= upload.origin.late;
        if origin.other_id != upload.origin.other_id {
            origin.other_id = None;
        }
        if feedback_rank(&upload.origin, options) > feedback_rank(origin, options) {
            origin.feedback_prefix.clone_from(&upload.origin.feedback_prefix);
            origin.feedback_name.clone_from(&upload.origin.feedback_name);
        }
    }

    pub fn attempt(&mut self, student: &str, attempt: &str) -> &mut StudentAttempt {
        self.by_name.entry(student.into()).or_default().entry(attempt.into()).or_default()
    }

    fn add(&mut self, student: &str, attempt: &str, path: &str, entry: &ListedFile) -> &mut StudentAttempt {
        let attempt = self.attempt(student, attempt);
        // An LMS's prefix can hide that a file is litter, such as `._Main.java`.
        let (top, _) = split_top(path);
        let is_usable = top != ".." && !is_litter(top);
        if !path.is_empty() && (is_usable || matches!(entry.content, Storage::Refused(_))) {
            attempt.files.push(ListedFile { path: path.into(), content: entry.content.clone() });
        }
        attempt
    }
}

/// Canvas names feedback after one of the student's uploads. The best is one whose name fits a text.
fn feedback_rank(origin: &Origin, options: &ReadOptions) -> Option<u8> {
    let name = origin.feedback_name.as_ref()?.to_lowercase();
    Some(match name.rsplit('.').next()? {
        "txt" => 3,
        extension if options.extensions.iter().any(|known| known == extension) => 2,
        "zip" => 1,
        _ => 0,
    })
}

/// The inside of a folder or zip that stands alone and holds a class, as against one student's work.
fn inner_class<'a>(entries: &'a [ListedFile], options: &ReadOptions) -> Option<(&'a str, Vec<ListedFile>)> {
    let counts = |entry: &&ListedFile| entry.path.contains('/') || options.may_be_work(entry);
    let name = entries.iter().filter(counts).map(|entry| split_top(&entry.path).0).all_equal_value().ok()?;
    let inner: Vec<_> = match entries.iter().find(|entry| entry.path == name && entry.archive_stem().is_some()) {
        Some(ListedFile { content: Storage::Disk(path), .. }) => files::list_download(path).ok()?,
        _ => (entries.iter().map(|entry| (split_top(&entry.path), &entry.content)))
            .filter(|((top, rest), _)| *top == name && !rest.is_empty())
            .map(|((_, rest), content)| ListedFile { path: rest.into(), content: content.clone() })
            .collect(),
    };
    let holders: BTreeSet<_> =
        inner.iter().filter(|entry| options.may_be_work(entry)).map(|entry| split_top(&entry.path)).collect();
    let is_student = |(top, rest): &(&str, &str)| {
        (!rest.is_empty() || top.ends_with(".zip")) && *top != "src" && options.problem_named(top).is_none()
    };
    let several = holders.first().map(|it| it.0) != holders.last().map(|it| it.0);
    let is_class = name.to_lowercase().contains("submissions")
        || (several && holders.iter().all(is_student))
        || lms::recognise(&tops(&inner), options).is_some();
    is_class.then_some((name, inner))
}

/// Git classrooms name each clone `<assignment>-<username>`, in a folder named after the assignment.
fn without_assignment<'a>(clone: &'a str, root: &str) -> &'a str {
    let assignment = root.split_once("_submissions_").or_else(|| root.split_once("-submissions"));
    let username = assignment.and_then(|(assignment, _)| clone.strip_prefix(assignment)?.strip_prefix('-'));
    username.filter(|name| !name.is_empty()).unwrap_or(clone)
}
