//! Where results go: the options and steps that `grade`, `run` and `report` share.

use std::fs::{File, OpenOptions};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Exit, Global, note, print, print_json};
use crate::class::gradebook::{Gradebook, Roster};
use crate::problem::Course;
use crate::report::ci::{github, junit, platforms};
use crate::report::{Shown, folder, safe, terminal};
use crate::results::{Results, Verdict};
use crate::store::{self, Foreign, Ledger};

#[derive(clap::Args)]
#[command(next_help_heading = "Gradebook")]
pub struct GradebookArgs {
    /// An export from the LMS, to fill in as gradebook.csv
    #[arg(long, value_name = "EXPORT")]
    gradebook: Option<PathBuf>,
    /// The assignment's column in it, if there is more than one
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// The column's points possible, if the export does not say
    #[arg(long, value_name = "POINTS", requires = "gradebook", value_parser = positive)]
    out_of: Option<f64>,
    /// A CSV that maps students, in its first column, to the gradebook's ids
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    roster: Option<PathBuf>,
    /// Also replace the grades in the export that judge did not give
    #[arg(long, requires = "gradebook")]
    replace_grades: bool,
}

/// A gradebook to fill.
pub struct Export {
    book: Gradebook,
    replace_grades: bool,
}

/// Which problems make up a grade is for the teacher to say, since what was handed in is up to the students.
pub fn ensure_one_problem(problems: &[String]) -> Result<()> {
    ensure!(
        problems.len() <= 1,
        "say which problems the gradebook's column is for, with a --problem for each one to add up: {}",
        problems.join(", ")
    );
    Ok(())
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points: &f64| points.is_finite() && *points > 0.0)
        .ok_or("write a number above 0, like 20")
}

impl GradebookArgs {
    /// The files that no program may read.
    pub fn paths(&self, global: &Global) -> impl Iterator<Item = PathBuf> {
        self.gradebook.iter().chain(&self.roster).map(|path| global.path(path))
    }

    pub fn read(&self, global: &Global, out: &Path) -> Result<Option<Export>> {
        let Some(path) = self.gradebook.as_ref().map(|path| global.path(path)) else { return Ok(None) };
        let outputs: Vec<_> = folder::CONTENTS.iter().filter_map(|it| out.join(it.0).canonicalize().ok()).collect();
        for input in self.paths(global) {
            let is_output = input.canonicalize().is_ok_and(|input| outputs.contains(&input));
            ensure!(!is_output, "{} is where results go; move or rename it", input.display());
        }
        let roster = self.roster.as_ref().map(|path| Roster::read(&global.path(path))).transpose()?;
        let book = Gradebook::read(&path, self.column.as_deref(), self.out_of, roster.unwrap_or_default())?;
        Ok(Some(Export { book, replace_grades: self.replace_grades }))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "CI and autograders")]
pub struct CiArgs {
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also annotate a GitHub Actions job, and add to $GITHUB_STEP_SUMMARY
    #[arg(long)]
    github: bool,
    /// Also write one student's results.json for Gradescope
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Also write one student's result.json for Classroom 50
    #[arg(long, value_name = "FILE")]
    classroom50: Option<PathBuf>,
}

impl CiArgs {
    pub fn write(&self, results: &Shown, is_cut_short: bool, ledger: &Ledger) -> Result<()> {
        if self.junit.is_none() && !self.github && self.gradescope.is_none() && self.classroom50.is_none() {
            return Ok(());
        }
        let results = &results.for_students();
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        if let Some(path) = &self.junit {
            save(ledger, path, |file| junit::write(results, file))?;
        }
        if self.github {
            // The runner reads commands from both streams, and standard output may be JSON.
            github::annotations(results).lines().for_each(note);
            if let Some(path) = variable("GITHUB_STEP_SUMMARY") {
                (OpenOptions::new().create(true).append(true).open(&path))
                    .and_then(|mut file| file.write_all(github::summary(results).as_bytes()))
                    .with_context(|| format!("cannot write {path}"))?;
            }
        }
        if let Some(path) = &self.gradescope {
            let document = platforms::gradescope(results, is_cut_short)?;
            save(ledger, path, |file| Ok(writeln!(file, "{document:#}")?))?;
        }
        if let Some(path) = &self.classroom50 {
            let now = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
            let document = platforms::classroom50(results, variable, &now)?;
            save(ledger, path, |file| Ok(writeln!(file, "{document:#}")?))?;
        }
        Ok(())
    }
}

/// The record of the single files that commands in this course wrote.
pub fn ledger(course: &Course) -> Ledger {
    let dir = course.path(".judge");
    // Without the folder there is no record, and files are only kept more often.
    let _ = store::ignore_in_git(&dir);
    Ledger::open(&dir)
}

/// Writes a file, and says where the one before it went if that was not `judge`'s.
pub fn save(ledger: &Ledger, path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    if let Some(copy) = ledger.write(path, Foreign::KeepCopy, fill)? {
        note(safe::line(&format!("The earlier {} may be yours, so it is kept as {}.", path.display(), copy.display())));
    }
    Ok(())
}

/// Writes the folder of results and prints the class. The gradebook gets the sum over `problems`.
pub fn publish(
    mut results: Results,
    out: &Path,
    gradebook: Option<Export>,
    problems: &[String],
    global: &Global,
) -> Result<(Shown, Exit)> {
    gradebook.iter().for_each(|export| export.book.mark_late(&mut results));
    let results = Shown::new(results, global.reveal);
    let fill = |export: Export| {
        let given = (!export.replace_grades).then(|| folder::given(out, &export.book));
        export.book.fill(&results, problems, given.as_ref())
    };
    let filled = gradebook.map(fill).transpose()?;
    let written = folder::write(out, &results, filled.as_ref())?;
    let news = terminal::news(&written, filled.as_ref());
    if global.json {
        print_json(&*results)?;
        note(news.trim_end());
    } else {
        print(format_args!("{}\n{news}", terminal::class(&results)))?;
    }
    let is_strange = filled.is_some_and(|filled| filled.matched == 0);
    if is_strange {
        note("No student matches a row of the gradebook. Is it this class's? If so, map the students with --roster.");
    }
    let has_error = results.results.iter().any(|graded| graded.verdict == Verdict::Je);
    Ok((results, if has_error || is_strange { Exit::Incomplete } else { Exit::Yes }))
}
