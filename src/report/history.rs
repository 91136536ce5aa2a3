//! Earlier results: where they are kept, and what a regrade changed.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::results::{ProblemInfo, Results, Verdict};
use crate::units::Points;

pub type Standing = (Verdict, Option<Points>);

#[derive(Default)]
pub struct Regrade {
    /// Before and after, by student and problem. A side is `None` when those results do not have the submission.
    pub changes: BTreeMap<(String, String), [Option<Standing>; 2]>,
    /// The problems whose tests are not those of the earlier results.
    pub new_tests: Vec<String>,
}

impl Regrade {
    /// Whose score differs. Problems that only one side has are no regrade, and are left out.
    pub fn between(earlier: &Results, now: &Results) -> Self {
        let has_new_tests = |old: &&ProblemInfo| now.problem(&old.problem).is_some_and(|new| new.set != old.set);
        let new_tests = earlier.problems.iter().filter(has_new_tests).map(|info| info.problem.clone()).collect();
        let mut changes = BTreeMap::<_, [Option<Standing>; 2]>::new();
        for (side, results) in [earlier, now].into_iter().enumerate() {
            for it in &results.results {
                changes.entry((it.student.clone(), it.problem.clone())).or_default()[side] =
                    Some((it.verdict, it.score));
            }
        }
        let has = |side: &Results, problem: &str| side.results.iter().any(|it| it.problem == problem);
        let score = |side: &Option<Standing>| side.and_then(|(_, score)| score);
        changes.retain(|(_, problem), [before, after]| {
            score(before) != score(after) && has(earlier, problem) && has(now, problem)
        });
        Self { changes, new_tests }
    }
}

const HISTORY: &str = "history";

/// Whether a folder of results, or its `results.json`, is one of the history's.
pub fn holds(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_default();
    path.ancestors().nth(if path.is_dir() { 1 } else { 2 }).is_some_and(|parent| parent.ends_with(HISTORY))
}

pub fn folders(out: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(out.join(HISTORY)).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Makes a new folder in the history, numbered from 1.
pub fn next_folder(out: &Path) -> Result<PathBuf> {
    let history = out.join(HISTORY);
    let cannot = || format!("cannot write {}", history.display());
    fs::create_dir_all(&history).with_context(cannot)?;
    let numbers = folders(out).filter_map(|dir| dir.file_name()?.to_str()?.parse::<u32>().ok());
    let mut number = u64::from(numbers.max().unwrap_or(0));
    loop {
        number += 1;
        let dir = history.join(format!("{number:03}"));
        match fs::create_dir(&dir) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map(|()| dir).with_context(cannot),
        }
    }
}
