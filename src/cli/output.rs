//! Where results go: the options and steps that `grade`, `run` and `report` share.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::{Exit, Global, note, print, print_json};
use crate::class::gradebook::{Gradebook, Roster};
use crate::report::ci::{github, junit, platforms};
use crate::report::{Shown, folder, terminal};
use crate::results::{Results, Verdict};
use crate::store;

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

    pub fn read(&self, global: &Global, out: &Path) -> Result<Option<Gradebook>> {
        let Some(path) = self.gradebook.as_ref().map(|path| global.path(path)) else { return Ok(None) };
        let is_written = path.canonicalize().is_ok_and(|it| out.join("gradebook.csv").canonicalize().ok() == Some(it));
        ensure!(!is_written, "{} is where the filled gradebook goes; move or rename the export", path.display());
        let roster = self.roster.as_ref().map(|path| Roster::read(&global.path(path))).transpose()?;
        Gradebook::read(&path, self.column.as_deref(), self.out_of, roster.unwrap_or_default()).map(Some)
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
    pub fn write(&self, results: &Shown, is_cut_short: bool) -> Result<()> {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        if let Some(path) = &self.junit {
            store::write_with(path, |file| junit::write(results, file))?;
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
            store::write(path, format!("{:#}\n", platforms::gradescope(results, is_cut_short)?))?;
        }
        if let Some(path) = &self.classroom50 {
            let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
            store::write(path, format!("{:#}\n", platforms::classroom50(results, variable, &now)?))?;
        }
        Ok(())
    }
}

/// Writes the folder of results and prints the class.
pub fn publish(
    mut results: Results,
    out: &Path,
    gradebook: Option<Gradebook>,
    global: &Global,
) -> Result<(Shown, Exit)> {
    gradebook.iter().for_each(|gradebook| gradebook.mark_late(&mut results));
    let results = Shown::new(results, global.reveal);
    let filled = gradebook.map(|gradebook| gradebook.fill(&results)).transpose()?;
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
