//! The hash of what a problem's tests are made from. Stored sets are named after it, so how it is made is a stored format.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use walkdir::{DirEntry, WalkDir};

use crate::input::Input;
use crate::kinds::SourceRules;
use crate::language::{Languages, Source, StaffFiles, paths};
use crate::problem::{Counts, Course, Group, Problem};
use crate::store::{Hash, Key};
use crate::syntax::Grammar;

/// Raised whenever the same spec, reference and secret would give other tests. Sets of earlier versions stay in use.
pub const VERSION: u32 = 3;

/// What a program's hash leaves out. This is part of the stored format, and so does not follow `language`'s rules.
const UNHASHED_NAMES: [&str; 6] = ["__MACOSX", "__pycache__", "node_modules", "venv", "target", "CMakeFiles"];
const UNHASHED_ENDINGS: [&str; 6] = [".class", ".o", ".obj", ".pyc", ".exe", ".gch"];

/// Names everything but the secret that a problem's inputs and answers are made from.
#[derive(Clone, Copy, PartialEq)]
pub struct Recipe(pub Hash);

impl Recipe {
    pub fn of(course: &Course, problem: &Problem) -> Result<Self> {
        Self::under(VERSION, course, problem)
    }

    /// As that version of the generator had it. Each new field of a problem needs a decision here.
    pub(super) fn under(version: u32, course: &Course, problem: &Problem) -> Result<Self> {
        #[rustfmt::skip]
        let Problem {
            groups, reference, generator, validator, kind, channels, source_rules, counts: Counts { public, hidden, search },
            // Covered by each group's input, and by the ids in `location`.
            input: _, typed_input: _, check: _, stored: _, complete_set: _,
            // These change no input and no answer.
            id: _, name: _, dir: _, parents: _, archive: _, statement: _, limits: _, timing: _,
            constant_answer: _, expectations: _, manual_groups: _, policy: _,
        } = problem;
        let mut key = Key::new("recipe").bytes(format!("{version} {:?}", [public, hidden, search]));
        for Group { name, input, .. } in groups.iter() {
            key = key.bytes(name).bytes(input.as_ref().map_or("", Input::identity));
        }
        let driven = problem.driven_reference()?;
        for (path, source) in [(reference, driven.as_ref()), (generator, None), (validator, None)] {
            key = match path {
                Some(path) => with_program(key, path, source, &course.languages)
                    .with_context(|| format!("cannot use {}", path.display()))?,
                None => key.bytes(""),
            };
        }
        if let Some(source) = driven {
            key = key.bytes(kind.answer_identity(&source)?);
        }
        if !channels.is_empty() {
            key = key.bytes(serde_json::to_vec(channels)?);
        }
        key = with_build(key, source_rules)?;
        Ok(Self(key.finish()))
    }

    /// The folder under `testdata/`: that of the farthest problem it extends with the same tests, or its own.
    pub(super) fn home(self, course: &Course, problem: &Problem) -> PathBuf {
        let is_same = |parent: &Problem| {
            parent.check.is_interactive() == problem.check.is_interactive()
                && Self::of(course, parent).is_ok_and(|theirs| theirs == self)
        };
        let mut parents = problem.parents.iter().rev().filter_map(|dir| course.problem(dir.to_str()?).ok());
        let parent = parents.find(is_same);
        let Problem { id, dir, .. } = parent.as_ref().unwrap_or(problem);
        // A problem from elsewhere must not replace the public tests of one in the course.
        let has_namesake =
            course.path("problems").join(id).canonicalize().is_ok_and(|own| Some(own) != dir.canonicalize().ok());
        course.path(if has_namesake { ".judge/testdata" } else { "testdata" }).join(id)
    }
}

/// Adds how the reference is built and run, where that is not the usual way.
fn with_build(mut key: Key, source_rules: &SourceRules) -> Result<Key> {
    #[rustfmt::skip]
    let SourceRules {
        taken, uses_keyboard, start, staff_files: StaffFiles { provided, submit, starter: _, of_tests: _ },
        // These change no answer.
        languages: _, problem: _, rules: _, sanitize: _, takes_no_input: _, takes_files_or_arguments: _,
    } = source_rules;
    if *uses_keyboard {
        key = key.bytes("prompts are ignored");
    }
    for (id, change) in taken.iter().filter(|(_, change)| !change.is_empty()) {
        key = key.bytes(id).bytes(serde_json::to_vec(change)?);
    }
    if !provided.is_empty() {
        key = key.bytes(serde_json::to_vec(&(start, submit))?);
    }
    for file in provided {
        // Git may have changed the line ends, which mean nothing in code.
        let is_code = Grammar::of_extension(paths::extension(&file.name)).is_some();
        let bytes = file.data.bytes()?;
        key = key.bytes(&file.name).bytes(if is_code { bytes.replace("\r\n", "\n") } else { bytes.into() });
    }
    Ok(key)
}

/// Adds a program's language, and its files as they were saved: a repair must not change a set's name.
fn with_program(key: Key, path: &Path, source: Option<&Source>, languages: &Languages) -> Result<Key> {
    let source = source.map_or_else(|| Source::read(path, languages), |source| Ok(source.clone()))?;
    let is_executable = !source.language.owns(&source.main);
    let mut hashes = BTreeSet::new();
    for entry in WalkDir::new(path).into_iter().filter_entry(is_hashed) {
        let entry = entry?;
        let is_file = if entry.depth() == 0 { path.is_file() } else { entry.file_type().is_file() };
        if is_file && (!is_executable || entry.path().ends_with(&source.main)) {
            // Not `text::decode`, whose guess at an old encoding may improve. Git may have changed the line ends.
            let text = encoding_rs::UTF_8.decode(&std::fs::read(entry.path())?).0.replace("\r\n", "\n");
            hashes.insert(Hash::of(text.as_bytes()));
        }
    }
    Ok(hashes.into_iter().fold(key.bytes(&source.language.id), Key::hash))
}

fn is_hashed(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_built = entry.file_type().is_file() && UNHASHED_ENDINGS.iter().any(|ending| name.ends_with(ending));
    entry.depth() == 0 || !(name.starts_with('.') || UNHASHED_NAMES.contains(&&*name) || is_built)
}
