//! The files of one program, ready to build.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use walkdir::WalkDir;

use super::{DriverSetup, EXECUTABLE, Keyboard, Language, Languages, Selection, Wanted, litter, notebook, paths};
use crate::data::Data;
use crate::store::{Hash, Key};
use crate::text;

const MAX_FILES: usize = 1000;
/// With build output and generated files.
const MAX_ENTRIES: usize = 100_000;

/// The files do not make one program, and a person must look.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unclear(pub String);

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative, with `/` between folders.
    pub name: String,
    pub data: Data,
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub language: Arc<Language>,
    /// All that lie in the folder of the build, sorted by name.
    pub files: Vec<SourceFile>,
    /// The file where the program starts.
    pub main: String,
    /// The class where it starts, in a language that has them.
    pub class: String,
    /// The edition of Rust that its `Cargo.toml` asks for.
    pub edition: Option<String>,
    pub repairs: Vec<String>,
    pub choice: Choice,
    pub driver: DriverSetup,
    /// Set if its input is typed to it.
    pub keyboard: Option<Keyboard>,
}

/// What was made of the files that were handed in.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// The files that make up the program, as the student named them.
    pub judged: Vec<String>,
    /// The program's sources, the staff's among them, before any repair or driver changed them.
    pub written: Vec<SourceFile>,
    /// The staff's files.
    pub provided: Vec<String>,
    /// Sources that are no part of the program, or that another file includes.
    pub uncompiled: Vec<String>,
    /// Its data files, under the names that they have in a run's working folder.
    pub data: Vec<SourceFile>,
    /// What `judge` had to guess. If the program then fails, the verdict is REVIEW.
    pub guess: Option<String>,
    /// Why it may build on the student's machine and not here. A compile error is then REVIEW.
    pub unportable: Option<String>,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, data: impl Into<Data>) -> Self {
        Self { name: name.into(), data: data.into() }
    }

    pub fn text(&self) -> Result<String> {
        Ok(text::decode(&self.data.bytes()?))
    }
}

impl Source {
    /// Reads a file or a folder. The error is an [`Unclear`] when the files are at fault.
    pub fn read(path: &Path, languages: &Languages) -> Result<Self> {
        Self::from_files(Self::list(path)?, languages)
    }

    /// The files at `path`, with each notebook as its code.
    pub fn list(path: &Path) -> Result<Vec<SourceFile>> {
        let mut files = Self::list_as_saved(path)?;
        notebook::convert(&mut files)?;
        Ok(files)
    }

    /// Links inside a folder are not followed: one could point at the reference.
    fn list_as_saved(path: &Path) -> Result<Vec<SourceFile>> {
        let cannot = || format!("cannot read {}", path.display());
        let file = |name: &Path, path: &Path| SourceFile::new(name.to_string_lossy(), Data::File(path.into()));
        if fs::metadata(path).with_context(cannot)?.is_file() {
            return Ok(vec![file(path.file_name().unwrap_or_default().as_ref(), path)]);
        }
        let entries = WalkDir::new(path).min_depth(1).into_iter();
        let entries = entries.filter_entry(|entry| !litter::is_litter(&entry.file_name().to_string_lossy()));
        let entries = entries.take(MAX_ENTRIES).collect::<Result<Vec<_>, _>>().with_context(cannot)?;
        let mut files = Vec::new();
        for entry in entries.iter().filter(|entry| entry.file_type().is_file()) {
            files.push(file(entry.path().strip_prefix(path)?, entry.path()));
        }
        litter::drop_generated(&mut files, |file| &file.name);
        files.retain(|file| !litter::is_built(paths::extension(&file.name)));
        let is_small = files.len() <= MAX_FILES && entries.len() < MAX_ENTRIES;
        ensure!(is_small, Unclear(format!("it has more than {MAX_FILES} files")));
        Ok(files)
    }

    /// A whole program. Its language comes from the files' names.
    pub fn from_files(files: Vec<SourceFile>, languages: &Languages) -> Result<Self> {
        Selection::new(files, languages, &Wanted::default())?.program()
    }

    /// A whole program in a language that is already known.
    pub fn new(language: &Arc<Language>, files: Vec<SourceFile>) -> Result<Self> {
        Self::from_files(files, &Languages::only(language))
    }

    /// The files as they are, for a caller that will say where the program starts.
    pub fn bare(language: &Arc<Language>, mut files: Vec<SourceFile>) -> Self {
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Self { language: language.clone(), files, ..Self::default() }
    }

    pub fn edition(&self) -> &str {
        self.edition.as_deref().unwrap_or("2021")
    }

    /// The files that are compiled, as against headers, data and what is no part of the program.
    pub fn code(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|SourceFile { name, .. }| {
            let is_source = self.language.id == EXECUTABLE || self.language.owns(name);
            is_source && !self.driver.included.contains(name) && !self.choice.uncompiled.contains(name)
        })
    }

    /// Equal for equal contents, whatever the files are called.
    pub fn hash(&self) -> Result<Hash> {
        let own = self.files.iter().filter(|file| Self::is_own(&file.name));
        let mut hashes = own.map(|file| file.data.hash()).collect::<Result<Vec<_>>>()?;
        hashes.sort();
        Ok(hashes.into_iter().fold(Key::new("source"), Key::hash).finish())
    }
}

pub(super) fn list_names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names = names.sorted().join(", ");
    if names.is_empty() { "no files".into() } else { text::excerpt(names.as_bytes(), 1, 200) }
}
