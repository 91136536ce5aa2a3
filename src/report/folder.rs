//! The folder of results. Whatever a new grading replaces there goes to `history/` first.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::feedback::{self, Contents};
use super::formats::{self, grades, html};
use super::history::{self, Regrade};
use super::merge::{self, RESULTS};
use super::shown::Shown;
use crate::class::gradebook::{FilledGradebook, GivenGrades, Gradebook};
use crate::results::Results;
use crate::store::{self, Hash, Ledger};
use crate::text;

const GRADEBOOK: &str = "gradebook.csv";
pub const MANUAL: &str = "manual.csv";
const LEFT_OUT: &str = "left-out.csv";

/// What the folder may hold, and what each is for.
pub fn contents() -> Vec<(&'static str, &'static str)> {
    let mut contents = vec![(RESULTS, "every verdict, for `judge report` and for scripts")];
    contents.extend(formats::STAFF.iter().map(|format| (format.file, format.purpose)));
    contents.push((MANUAL, "the manual points still to give; copy its rows to adjustments.csv"));
    contents.push((GRADEBOOK, "the grades, to upload"));
    contents.push((LEFT_OUT, "who is not in it, and why"));
    contents.push((feedback::FOLDER, "a text for each student"));
    contents.push((feedback::ZIP, "the same, to upload to the LMS"));
    contents
}

pub struct WrittenFolder {
    /// Each path, and what it is for.
    pub files: Vec<(PathBuf, &'static str)>,
    /// Set when the folder had results already.
    pub regrade: Option<Regrade>,
    /// Set when anything was replaced.
    pub kept: Option<KeptFiles>,
}

pub struct KeptFiles {
    pub dir: PathBuf,
    /// The replaced files that `judge` did not write as they were.
    pub foreign: Vec<String>,
    /// Whether those may quote hidden tests.
    pub is_revealed: bool,
}

/// Writes every report, keeps what it replaces, and leaves nothing earlier that could pass for current.
pub fn write(out: &Path, results: &Shown, gradebook: Option<&FilledGradebook>) -> Result<WrittenFolder> {
    // A folder that holds other things is the user's, and git should go on seeing them.
    if !fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_some()) {
        store::ignore_in_git(out)?;
    }
    let new = render(results, gradebook)?;
    let mut old = read(out, new.keys().cloned().chain([MANUAL, GRADEBOOK, LEFT_OUT, feedback::ZIP].map(String::from)))?;
    let earlier = old.get(RESULTS).filter(|old| **old != new[RESULTS]).and_then(|json| parse(json));
    let letters = earlier.iter().flat_map(Results::students).map(|student| feedback::name(&student[0].student));
    old.extend(read(out, letters.filter(|name| !new.contains_key(name)))?);
    // Opened after the files were read, so that it knows those that another process has just written.
    let ledger = Ledger::open(out);
    let had_results = earlier.is_some() || old.get(RESULTS) == new.get(RESULTS);
    old.retain(|name, _| new.contains_key(name) || had_results && ledger.may_have_written(name));

    let is_revealed = earlier.as_ref().map_or(had_results && results.revealed, |earlier| earlier.revealed);
    let is_replacing = old.iter().any(|(name, bytes)| new.get(name) != Some(bytes));
    let kept = is_replacing.then(|| keep(out, &old, &new, &ledger, is_revealed)).transpose()?;
    ledger.record(new.iter().map(|(name, bytes)| (name, Hash::of(bytes))));
    for stale in old.keys().filter(|name| !new.contains_key(*name)) {
        let _ = fs::remove_file(out.join(stale));
    }
    for (name, bytes) in new.iter().filter(|(name, bytes)| old.get(*name) != Some(bytes)) {
        store::write(&out.join(name), bytes)?;
    }

    let contents = contents().into_iter().filter(|(name, _)| *name == feedback::FOLDER || new.contains_key(*name));
    Ok(WrittenFolder {
        files: contents.map(|(name, purpose)| (out.join(name), purpose)).collect(),
        regrade: had_results.then(|| earlier.map(|earlier| Regrade::between(&earlier, results)).unwrap_or_default()),
        kept,
    })
}

fn parse(json: &[u8]) -> Option<Results> {
    serde_json::from_str(&text::decode(json)).ok()
}

fn render(results: &Shown, gradebook: Option<&FilledGradebook>) -> Result<Contents> {
    let mut files = feedback::files(&results.for_students())?;
    files.insert(RESULTS.into(), serde_json::to_vec(&**results)?);
    for format in formats::STAFF {
        files.insert(format.file.into(), (format.render)(results)?);
    }
    files.extend(grades::blank_sheet(results)?.map(|sheet| (MANUAL.into(), sheet)));
    if let Some(filled) = gradebook {
        files.insert(GRADEBOOK.into(), filled.bytes.clone());
        files.insert(LEFT_OUT.into(), grades::left_out(&filled.left_out)?);
    }
    Ok(files)
}

/// Those of the files that exist.
fn read(out: &Path, names: impl Iterator<Item = String>) -> Result<Contents> {
    let mut files = Contents::new();
    for name in names {
        let path = out.join(&name);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            bytes => drop(files.insert(name, bytes.with_context(|| format!("cannot read {}", path.display()))?)),
        }
    }
    Ok(files)
}

/// Copies the `old` files to a new folder of the history. Foreign ones are kept byte for byte.
fn keep(out: &Path, old: &Contents, new: &Contents, ledger: &Ledger, is_revealed: bool) -> Result<KeptFiles> {
    // The history must not keep hidden tests that an earlier `--reveal` quoted.
    let revealed = old.get(RESULTS).filter(|_| is_revealed).and_then(|json| parse(json));
    let hidden_again = revealed.map(|results| render(&Shown::new(results, None), None)).transpose()?;
    let mut kept = KeptFiles { dir: history::next_folder(out)?, foreign: Vec::new(), is_revealed };
    for (name, mut bytes) in old {
        if new.get(name) != Some(bytes) && !ledger.has(name, Hash::of(bytes)) {
            kept.foreign.push(name.clone());
        } else if name == html::FORMAT.file || name == feedback::ZIP {
            // `judge report` makes these again.
            continue;
        } else if let Some(hidden) = hidden_again.as_ref().and_then(|files| files.get(name)) {
            bytes = hidden;
        }
        store::write(&kept.dir.join(name), bytes)?;
    }
    Ok(kept)
}

/// The grades in `book`'s column that came from this folder, now or before a regrade.
pub fn given(out: &Path, book: &Gradebook) -> GivenGrades {
    let mut given = GivenGrades::default();
    if !book.has_grades() {
        return given;
    }
    let ledger = Ledger::open(out);
    for dir in history::folders(out).chain([out.into()]) {
        let path = dir.join(GRADEBOOK);
        let Ok(content) = Hash::of_file(&path) else { continue };
        if ledger.has(GRADEBOOK, content) {
            given.add(book, &path, None);
        } else if let Ok(results) = merge::read(&dir) {
            given.add(book, &path, Some(&results));
        }
    }
    given
}
