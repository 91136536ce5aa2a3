//! `judge similar`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{Exit, Global, note, output};
use crate::class::{Class, ReadOptions, Work as HandedIn};
use crate::grade::code;
use crate::problem::{Course, Problem};
use crate::report::formats::html;
use crate::report::{merge, safe, similar};
use crate::results::CodeFile;
use crate::similarity::{Similarity, Work};
use crate::store::listing::file_name;

const TOP: usize = 20;
const TOP_IN_JSON: usize = 10_000;

/// List the submissions that are most alike
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge similar
  judge similar lms.zip --problem sum --with ../2026/lms.zip --html similar.html")]
pub struct Args {
    /// A class's work, as for `judge grade`, or its results [default: submissions/]
    source: Option<PathBuf>,
    /// Compare only this problem; may be repeated
    #[arg(short, long = "problem", value_name = "PROBLEM")]
    problems: Vec<String>,
    /// An earlier term's work or results, to compare with too; may be repeated
    #[arg(long, value_name = "EARLIER")]
    with: Vec<PathBuf>,
    /// How many pairs to list [default: 20, or 10000 with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Also write a page that shows each pair's code side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

struct Entry {
    student: String,
    problem: String,
    code: Vec<CodeFile>,
    is_earlier: bool,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let problems = global.problems(&course, &args.problems)?;
    let problems = problems.into_iter().unique_by(|problem| problem.id.clone()).collect_vec();
    let read = |path: &Path| read(path, &course, &problems, !args.problems.is_empty());
    let mut entries = read(&args.source.map_or_else(|| course.path("submissions"), |typed| global.path(&typed)))?;
    for path in &args.with {
        let earlier = |entry: Entry| Entry {
            student: format!("{}: {}", path.display(), entry.student),
            is_earlier: true,
            ..entry
        };
        entries.extend(read(&global.path(path))?.into_iter().map(earlier));
    }
    let unread = entries.extract_if(.., |entry| entry.code.is_empty()).map(|entry| entry.student).dedup().collect_vec();
    if !unread.is_empty() {
        note(format_args!("Not compared, since no code was found: {}", safe::list(&unread)));
    }

    let top = args.top.unwrap_or(if global.json { TOP_IN_JSON } else { TOP });
    let mut found = Similarity::default();
    for problem in &problems {
        let own = entries.iter().filter(|entry| entry.problem == problem.id);
        let works =
            own.map(|it| Work { student: &it.student, code: &it.code, is_earlier: it.is_earlier }).collect_vec();
        found = found.join(Similarity::of(&problem.id, &works, &code::starter(problem), top));
    }
    found.pairs.truncate(top);
    global.print_either(&found, similar::table(&found))?;
    if let Some(path) = &args.html {
        output::save(&output::ledger(&course), path, |file| Ok(file.write_all(&html::of_pairs(&found)?)?))?;
    }
    Ok(Exit::Yes)
}

fn read(source: &Path, course: &Course, problems: &[Problem], only: bool) -> Result<Vec<Entry>> {
    let problem = |id: &str| problems.iter().find(|problem| problem.id == id);
    let entry = |student, problem, code| Entry { student, problem, code, is_earlier: false };
    if source.join(merge::RESULTS).is_file() || file_name(source) == merge::RESULTS {
        let results = merge::read(source)?.results.into_iter();
        let results = results.filter(|graded| problem(&graded.problem).is_some() && !graded.code.is_empty());
        let entries = results.map(|graded| entry(graded.student, graded.problem, graded.code)).collect_vec();
        ensure!(!entries.is_empty(), "{} holds no code for these problems; name the students' work", source.display());
        return Ok(entries);
    }
    let scratch = tempfile::tempdir()?;
    let options = ReadOptions { only, scratch: scratch.path().into(), ..ReadOptions::of(course, problems)? };
    let mut entries = Vec::new();
    for submission in Class::read(source, &options)?.submissions {
        let code = match (&submission.work, problem(&submission.problem)) {
            (HandedIn::Missing, _) => continue,
            (HandedIn::Path(path), Some(problem)) => code::at(path, problem),
            _ => Vec::new(),
        };
        entries.push(entry(submission.student, submission.problem, code));
    }
    Ok(entries)
}
