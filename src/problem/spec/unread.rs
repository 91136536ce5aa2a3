//! Files that were meant as tests, but whose name or place keeps them from being read.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::data::Data;
use crate::store::listing::{file_name, has_extension, list, stem};

/// The folders that are read, and how deep.
const FOLDERS: [(&str, usize); 2] = [("samples", 1), ("tests", 2)];
/// Words in the names of folders that people keep tests in.
const FOLDER_WORDS: &[&str] = &["test", "testcase", "case", "sample", "example", "hidden", "secret", "public"];
/// Words for one side of a test, and for a test.
const SIDE_WORDS: &[&str] = &["in", "inp", "input", "out", "output", "ans", "answer", "expected"];
const TEST_WORDS: &[&str] = &["t", "tc", "test", "testcase", "case", "sample", "example"];
const DATA_EXTENSIONS: &[&str] = &["txt", "text", "dat", "data", "a"];
/// What editors and Windows leave beside a file.
const COPY_ENDINGS: &[&str] = &["~", ".bak", ".orig", ".swp", "zone.identifier"];
const MOST_NAMED: usize = 8;

/// Fails if the problem in `dir` has such a file, since a class would be graded without it.
/// `used` are the files that named tests use.
pub fn check(dir: &Path, used: &[PathBuf]) -> Result<()> {
    let mut unread = Vec::new();
    for entry in list(dir)? {
        if entry.is_dir() {
            unread.extend(in_folder(dir, &entry));
        } else if has_extension(&entry, "in") && entry.with_extension("ans").exists() {
            unread.push(entry);
        }
    }
    unread.retain(|path| !path.canonicalize().is_ok_and(|path| used.contains(&path)));
    if unread.is_empty() {
        return Ok(());
    }
    let mut names: Vec<_> = unread.iter().take(MOST_NAMED).map(|path| format!("  `{}`", path.display())).collect();
    if unread.len() > MOST_NAMED {
        names.push(format!("  and {} more", unread.len() - MOST_NAMED));
    }
    bail!(
        "these files look like tests, but would not be read:\n{}\nA test is NAME.in, with NAME.ans, directly in \
         samples/, tests/ or tests/GROUP/. Rename or move them; if they are no tests, move them to a folder such as notes/.",
        names.join("\n")
    )
}

fn in_folder(problem: &Path, folder: &Path) -> Vec<PathBuf> {
    // On a drive that ignores letter case, `Tests` is `tests`.
    let inode = |path: &Path| path.metadata().ok().map(|meta| meta.ino());
    let known = FOLDERS.iter().find(|(name, _)| inode(&problem.join(name)) == inode(folder));
    let name = file_name(folder).to_lowercase();
    let depth_read = match known {
        Some((_, depth)) => *depth,
        None if words(&name).any(|word| FOLDER_WORDS.contains(&word.trim_end_matches('s'))) => 0,
        None => return Vec::new(),
    };
    let is_read = |path: &Path, depth| {
        depth <= depth_read && ["in", "ans", "out", "yaml", "yml"].iter().any(|it| has_extension(path, it))
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let visible = walk.filter_entry(|entry| !file_name(entry.path()).starts_with('.')).flatten();
    let files = visible.filter(|entry| entry.file_type().is_file() && !is_read(entry.path(), entry.depth()));
    files.map(|entry| entry.into_path()).filter(|path| looks_like_a_test(path)).collect()
}

fn looks_like_a_test(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    if COPY_ENDINGS.iter().any(|ending| name.ends_with(ending)) || is_program(path) {
        return false;
    }
    let is_side = |word: Option<&str>| word.is_some_and(|word| SIDE_WORDS.contains(&word));
    if super::named::is_yaml(path) {
        return true;
    }
    let extensions: Vec<_> = name.split('.').skip(1).map(str::trim).collect();
    if extensions.iter().any(|extension| is_side(words(extension).next())) {
        return true;
    }
    let is_data = extensions.last().is_none_or(|last| DATA_EXTENSIONS.contains(last) || words(last).next().is_none());
    let stem = stem(path).to_lowercase();
    let is_numbered = name.contains(|c: char| c.is_ascii_digit()) && words(&stem).all(|it| TEST_WORDS.contains(&it));
    is_data && (is_numbered || is_side(words(&stem).next()) || is_side(words(&stem).last()))
}

fn is_program(path: &Path) -> bool {
    Data::File(path.into()).head(4).is_ok_and(|head| head.starts_with(b"#!/") || head == b"\x7fELF")
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}
