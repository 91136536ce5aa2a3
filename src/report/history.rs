//! Earlier results: where they are kept, and what a regrade changed.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::results::{ProblemInfo, Results, Verdict};
use crate::units::Points;

pub type Standing = (Verdict, Option<Points>);

/// A side is `None` when those results do not have the submission.
pub struct ScoreChange {
    pub student: String,
    pub problem: String,
    pub before: Option<Standing>,
    pub after: Option<Standing>,
}

#[derive(Default)]
pub struct Regrade {
    pub changes: Vec<ScoreChange>,
    /// The problems whose tests are not those of the earlier results.
    pub new_tests: Vec<String>,
}

impl Regrade {
    /// Whose score differs. Problems that only one side has are no regrade, and are left out.
    pub fn between(earlier: &Results, now: &Results) -> Self {
        let has_new_tests = |old: &&ProblemInfo| now.problem(&old.problem).is_some_and(|new| new.set != old.set);
        let new_tests = earlier.problems.iter().filter(has_new_tests).map(|info| info.problem.clone()).collect();
        let mut sides = BTreeMap::<_, [Option<Standing>; 2]>::new();
        for (side, results) in [earlier, now].into_iter().enumerate() {
            for it in &results.results {
                sides.entry((&it.student, &it.problem)).or_default()[side] = Some((it.verdict, it.score));
            }
        }
        let has = |side: &Results, problem: &str| side.results.iter().any(|it| it.problem == problem);
        let score = |side: &Option<Standing>| side.and_then(|(_, score)| score);
        let mut changes = Vec::new();
        for ((student, problem), [before, after]) in sides {
            if score(&before) != score(&after) && has(earlier, problem) && has(now, problem) {
                changes.push(ScoreChange { student: student.clone(), problem: problem.clone(), before, after });
            }
        }
        Self { changes, new_tests }
    }
}

const HISTORY: &str = "history";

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
