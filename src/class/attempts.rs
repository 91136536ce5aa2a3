//! Brightspace and Blackboard keep each upload apart, so a file that was forgotten arrives as an attempt of its own.

use std::collections::{BTreeSet, HashMap};

use super::files::{self, ListedFile};
use super::options::ReadOptions;
use super::students::StudentAttempt;
use super::{names, pick};
use crate::language::project::Project;
use crate::language::{paths, sidework};

/// Work with more sources than this is not searched for what it lacks.
const MAX_SOURCES: usize = 100;

/// The files to judge for one attempt.
pub struct JoinedFiles {
    pub files: Vec<ListedFile>,
    /// See [`super::submission::Submission::guess`].
    pub guess: Option<String>,
    /// Whether the work was whole before the latest upload, which has only tests or scratch files.
    pub was_whole: bool,
}

/// The newest version of a file, and the number of the attempt that it came in.
struct FileVersion {
    entry: ListedFile,
    attempt: usize,
    replaces_earlier: bool,
}

/// Adds to `latest` the files of `earlier` attempts that it needs, or that need it. Work that is whole stays alone.
pub fn complete(latest: &StudentAttempt, earlier: &[StudentAttempt], options: &ReadOptions) -> JoinedFiles {
    let alone = |guess| JoinedFiles { files: latest.files.clone(), guess, was_whole: false };
    if earlier.is_empty() {
        return alone(None);
    }
    let attempts: Vec<_> = earlier.iter().chain([latest]).collect();
    let (code, data): (Vec<_>, Vec<_>) =
        overlay(&attempts, options).into_iter().partition(|it| options.is_code(&it.entry));
    let is_new = |version: &FileVersion| version.attempt == earlier.len();
    if code.len() > MAX_SOURCES || code.iter().chain(&data).all(is_new) {
        return alone(None);
    }
    let project = Project(code.iter().map(|version| version.entry.as_code()).collect());
    let needs = |start: usize| BTreeSet::from_iter(project.needs(start).files);
    let is_opened = |file: &FileVersion, users: &BTreeSet<usize>| {
        let mut strings = users.iter().flat_map(|&user| &project.0[user].outline().strings);
        strings.any(|string| paths::file_name(string) == file.entry.name())
    };
    let is_program = |&at: &usize| {
        let file = &project.0[at];
        file.outline().can_start && !sidework::is_test(&file.name, file.outline())
    };

    let new: BTreeSet<_> = (0..code.len()).filter(|&at| is_new(&code[at])).collect();
    let mut old_programs: Vec<_> = (0..code.len()).filter(|at| !new.contains(at)).filter(is_program).collect();
    old_programs.sort_by_key(|&at| std::cmp::Reverse(code[at].attempt));
    let uses_new_files = |program: &BTreeSet<usize>| match new.is_empty() {
        true => data.iter().any(|file| is_new(file) && is_opened(file, program)),
        false => program.is_superset(&new),
    };
    // One problem has one program, the newest. Several may share the file that was forgotten.
    let wanted = if options.takes_any_file() { 1 } else { usize::MAX };
    let users = old_programs.iter().map(|&start| needs(start)).filter(uses_new_files).take(wanted);
    let work: BTreeSet<_> = users.chain(new.iter().map(|&start| needs(start))).flatten().collect();

    let data = data.iter().filter(|file| is_new(file) || is_opened(file, &work));
    let taken: Vec<_> = work.iter().map(|&at| &code[at]).chain(data).collect();
    if taken.iter().all(|version| is_new(version)) {
        let stem = |at: usize| code[at].entry.stem();
        let replaces = |at: usize, old: usize| {
            is_program(&at) && (paths::mentions(stem(at), stem(old)) || options.problem_named(stem(at)).is_some())
        };
        let is_mended = |&at: &usize| is_program(&at) && code[at].replaces_earlier;
        let old = old_programs.first().filter(|&&old| !new.iter().any(|at| is_mended(at) || replaces(*at, old)));
        let guess = |&old: &usize| format!("the upload of {} was taken, not {}", latest.label(), code[old].entry.path);
        return alone(old.map(guess));
    }
    let joined: BTreeSet<_> = taken.iter().map(|version| attempts[version.attempt].label()).collect();
    let is_sidework = |&at: &usize| sidework::may_be_sidework(&project.0[at].name, project.0[at].outline());
    let is_needed = |at: &usize| old_programs.iter().any(|&start| needs(start).contains(at));
    JoinedFiles {
        was_whole: !new.is_empty() && new.iter().all(|at| is_sidework(at) && !is_needed(at)),
        files: taken.into_iter().map(|version| version.entry.clone()).collect(),
        guess: Some(format!("the uploads of {} were taken together", Vec::from_iter(joined).join(" and "))),
    }
}

/// Lays each attempt over those before it, without the folders around all of its code.
fn overlay(attempts: &[&StudentAttempt], options: &ReadOptions) -> Vec<FileVersion> {
    let mut versions = indexmap::IndexMap::<String, FileVersion>::new();
    for (number, attempt) in attempts.iter().enumerate() {
        let entries = files::open_archives(attempt.files.clone());
        let code = entries.iter().filter(|entry| options.is_code(entry)).map(|entry| entry.path.as_str());
        let root = names::common_prefix(code, '/').to_string();
        let by_name: HashMap<_, _> = versions.keys().map(|it| (paths::file_name(it).to_string(), it.clone())).collect();
        for mut entry in entries {
            entry.path = entry.path.strip_prefix(&root).unwrap_or(&entry.path).into();
            // A mended file that comes without its folder, or as `helper (1).py`, goes where its first version was.
            let original = pick::without_suffix(entry.stem()).map(|stem| format!("{stem}.{}", entry.extension()));
            let first = by_name.get(&entry.path).or_else(|| by_name.get(&original?));
            if let Some(path) = first.filter(|_| !versions.contains_key(&entry.path)) {
                entry.path.clone_from(path);
            }
            let replaces_earlier = versions.contains_key(&entry.path);
            versions.insert(entry.path.clone(), FileVersion { entry, attempt: number, replaces_earlier });
        }
    }
    versions.into_values().collect()
}
