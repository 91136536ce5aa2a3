//! A test on disk: `NAME.in` with `NAME.ans`. Problems, generated sets and exports all keep their tests so.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Test;
use crate::data::Data;
use crate::store::listing::{has_extension, stem};

/// The files that hold a test, if it is saved as `name`.
pub fn of(test: &Test, name: &str) -> [(String, Data); 2] {
    let [input, answer] = names(name);
    [(input, test.input.clone()), (answer, test.answer.clone())]
}

/// The files of its input and of its answer.
pub fn names(name: &str) -> [String; 2] {
    [format!("{name}.in"), format!("{name}.ans")]
}

/// The files of one test. A folder that people wrote may lack either.
#[derive(Default)]
pub struct Pair {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// An `.out` beside an `.ans`.
    pub second_answer: Option<PathBuf>,
}

/// The tests among a folder's entries, by their names.
pub fn pairs(entries: &[PathBuf]) -> BTreeMap<String, Pair> {
    let mut pairs = BTreeMap::<_, Pair>::new();
    for extension in ["in", "ans", "out"] {
        for path in entries.iter().filter(|path| has_extension(path, extension) && path.is_file()) {
            let pair = pairs.entry(stem(path)).or_default();
            let place = match extension {
                "in" => &mut pair.input,
                _ if pair.answer.is_none() => &mut pair.answer,
                _ => &mut pair.second_answer,
            };
            *place = Some(path.clone());
        }
    }
    pairs
}

impl Pair {
    /// Its input, if it has that and at most one answer.
    pub fn checked_input(&self) -> Result<&Path> {
        match (&self.input, &self.answer, &self.second_answer) {
            (_, Some(first), Some(second)) => {
                bail!("{} and {} answer the same test; keep one", first.display(), second.display())
            }
            (Some(input), ..) => Ok(input),
            (None, answer, _) => {
                let answer = answer.clone().unwrap_or_default();
                bail!("{} has no {}.in beside it", answer.display(), stem(&answer))
            }
        }
    }
}
