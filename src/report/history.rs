//! Earlier results: keeping them, and saying what a regrade changed.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Shown, merge};
use crate::results::Verdict;
use crate::store;
use crate::units::Points;

/// As much of `results.json` as a comparison needs.
#[derive(Default, Deserialize)]
pub struct Earlier {
    #[serde(default)]
    revealed: bool,
    results: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    student: String,
    problem: String,
    verdict: Verdict,
    score: Option<Points>,
}

pub type Standing = (Verdict, Option<Points>);

/// A side is `None` when those results do not have the submission.
pub struct Change {
    pub student: String,
    pub problem: String,
    pub before: Option<Standing>,
    pub after: Option<Standing>,
}

impl Earlier {
    /// A file that is not results has nothing to compare, though it is kept all the same.
    pub fn parse(bytes: &[u8]) -> Self {
        serde_json::from_slice(bytes).unwrap_or_default()
    }

    pub fn students(&self) -> impl Iterator<Item = &str> {
        self.results.iter().map(|outcome| outcome.student.as_str())
    }

    /// Whose score differs. Problems that only one side has are no regrade, and are left out.
    pub fn changes(&self, now: &Shown) -> Vec<Change> {
        let mut sides = BTreeMap::<_, [Option<Standing>; 2]>::new();
        for it in &self.results {
            sides.entry((&it.student, &it.problem)).or_default()[0] = Some((it.verdict, it.score));
        }
        for it in &now.results {
            sides.entry((&it.student, &it.problem)).or_default()[1] = Some((it.verdict, it.score));
        }
        let in_both = |problem: &String| {
            self.results.iter().any(|it| it.problem == *problem) && now.results.iter().any(|it| it.problem == *problem)
        };
        let score = |side: &Option<Standing>| side.and_then(|(_, score)| score);
        (sides.into_iter().filter(|((_, problem), [before, after])| score(before) != score(after) && in_both(problem)))
            .map(|((student, problem), [before, after])| Change {
                student: student.clone(),
                problem: problem.clone(),
                before,
                after,
            })
            .collect()
    }

    /// Copies `files` from `out` to a new folder under `out/history`, numbered from 1. The first is the results.
    pub fn keep(&self, out: &Path, files: &[&str]) -> Result<PathBuf> {
        let history = out.join("history");
        let dir = next_folder(&history).with_context(|| format!("cannot write {}", history.display()))?;
        for name in files.iter().filter(|name| out.join(name).is_file()) {
            let (from, to) = (out.join(name), dir.join(name));
            if self.revealed && *name == files[0] {
                // What was revealed once must not linger in a folder that is now taken for safe.
                let results = Shown::new(merge::read(&from)?, false);
                store::write_with(&to, |file| Ok(serde_json::to_writer(file, &*results)?))?;
            } else {
                let kept = fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop));
                kept.with_context(|| format!("cannot write {}", to.display()))?;
            }
        }
        Ok(dir)
    }
}

fn next_folder(history: &Path) -> std::io::Result<PathBuf> {
    fs::create_dir_all(history)?;
    let numbers = fs::read_dir(history)?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse::<u32>().ok());
    let mut number = u64::from(numbers.max().unwrap_or(0));
    loop {
        number += 1;
        let dir = history.join(format!("{number:03}"));
        match fs::create_dir(&dir) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map(|()| dir),
        }
    }
}
