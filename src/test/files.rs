//! A test on disk: `NAME.in` with `NAME.ans`. Problems, generated sets and exports all keep their tests so.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Test;
use crate::language::SourceFile;
use crate::store::listing::{has_extension, stem};

/// The files of the input and of the answer of a test that is saved as `name`.
pub fn names(name: &str) -> [String; 2] {
    [format!("{name}.in"), format!("{name}.ans")]
}

pub fn of(name: &str, test: &Test) -> [SourceFile; 2] {
    let [input, answer] = names(name);
    [SourceFile::new(input, test.input.clone()), SourceFile::new(answer, test.answer.clone())]
}

/// The answers among a folder's entries, by the names of their tests. An `.ans` comes before an `.out`.
pub fn answers(entries: &[PathBuf]) -> BTreeMap<String, Vec<PathBuf>> {
    let mut answers = BTreeMap::<_, Vec<_>>::new();
    for extension in ["ans", "out"] {
        for path in entries.iter().filter(|path| has_extension(path, extension) && path.is_file()) {
            answers.entry(stem(path)).or_default().push(path.clone());
        }
    }
    answers
}
