//! The folder of results.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::history::{Change, Earlier};
use super::{Shown, feedback, html, spreadsheet};
use crate::class::gradebook::Filled;
use crate::store;

pub const RESULTS: &str = "results.json";
const GRADES: &str = "grades.csv";
const GRADEBOOK: &str = "gradebook.csv";
const LEFT_OUT: &str = "left-out.csv";
const REPORT: &str = "report.html";

pub struct Written {
    /// Each path, and what it is for.
    pub files: Vec<(PathBuf, &'static str)>,
    /// Set when the folder had results already.
    pub regrade: Option<Regrade>,
}

#[derive(Default)]
pub struct Regrade {
    pub changes: Vec<Change>,
    /// Where the earlier results are now, unless they were the same.
    pub kept: Option<PathBuf>,
}

/// Writes every report, keeps earlier results, and leaves nothing of theirs that could pass for current.
pub fn write(out: &Path, results: &Shown, gradebook: Option<&Filled>) -> Result<Written> {
    // A folder that holds other things is the user's, and git should go on seeing them.
    if !fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_some()) {
        store::ignore_in_git(out)?;
    }
    let json = serde_json::to_vec(&**results)?;
    let regrade = fs::read(out.join(RESULTS)).ok().map(|old| {
        let old_gradebook = fs::read(out.join(GRADEBOOK)).ok();
        let is_same = old == json && old_gradebook.is_none_or(|old| gradebook.is_some_and(|new| new.bytes == old));
        if is_same { Ok(Regrade::default()) } else { retire(out, Earlier::parse(&old), results) }
    });
    let regrade = regrade.transpose()?;

    let mut files = Vec::new();
    let mut add = |name, purpose| {
        files.push((out.join(name), purpose));
        out.join(name)
    };
    store::write(&add(RESULTS, "every verdict, for `judge report` and for scripts"), json)?;
    store::write_with(&add(GRADES, "a score for each student and problem"), |file| spreadsheet::grades(results, file))?;
    store::write_with(&add(REPORT, "the class at a glance, for staff"), |file| html::write(results, file))?;
    add(feedback::FOLDER, "a text for each student");
    if feedback::write(results, out)? {
        add(feedback::ZIP, "the same, to upload to the LMS");
    }
    if let Some(filled) = gradebook {
        store::write_with(&add(GRADEBOOK, "the grades, to upload"), |file| Ok(file.write_all(&filled.bytes)?))?;
        store::write_with(&add(LEFT_OUT, "who is not in it, and why"), |file| {
            spreadsheet::left_out(&filled.left_out, file)
        })?;
    }
    Ok(Written { files, regrade })
}

fn retire(out: &Path, earlier: Earlier, results: &Shown) -> Result<Regrade> {
    let kept = earlier.keep(out, &[RESULTS, GRADES, GRADEBOOK, LEFT_OUT])?;
    let current: HashSet<_> = results.results.iter().map(|graded| graded.student.as_str()).collect();
    let gone = earlier.students().filter(|student| !current.contains(student)).map(|it| feedback::path(out, it));
    for stale in gone.chain([GRADEBOOK, LEFT_OUT, feedback::ZIP].map(|name| out.join(name))) {
        let _ = fs::remove_file(stale);
    }
    Ok(Regrade { changes: earlier.changes(results), kept: Some(kept) })
}
