//! `judge grade`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Exit, Global, print, print_json, progress, task};
use crate::class::{self, Class};
use crate::grade::Options;
use crate::results::Verdict;
use crate::{report, store};

/// Grade a class
#[derive(clap::Args)]
pub struct Args {
    /// The class's work [default: submissions/]
    source: Option<PathBuf>,
    /// Grade only this problem; may be repeated
    #[arg(short, long = "problem", value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Where to write the results [default: results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run every test again, even if its result is cached
    #[arg(long)]
    rerun: bool,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let source = args.source.map_or_else(|| course.path("submissions"), |typed| global.path(&typed));
    let out = args.out.unwrap_or_else(|| course.path("results"));
    let only = !args.problems.is_empty();
    let names = if only { args.problems } else { course.problem_ids()? };
    ensure!(!names.is_empty(), "{} has no problems; start a course with `judge init`", course.root.display());
    let mut problems = names.iter().map(|name| global.problem(&course, name)).collect::<Result<Vec<_>>>()?;

    let runner = global.runner(&course, &problems, &[source.clone(), out.clone()])?;
    let ids = problems.iter().map(|problem| problem.id.clone()).collect();
    let scratch = runner.sandbox.scratch().into();
    let class = Class::read(
        &source,
        &class::Options { problems: ids, only, extensions: course.languages.extensions(), scratch },
    )?;
    problems.retain(|problem| class.submissions.iter().any(|submission| submission.problem == problem.id));
    let tasks = problems.into_iter().map(|problem| task(&runner, &course, problem)).collect::<Result<Vec<_>>>()?;

    let options = Options { rerun: args.rerun, ..Options::default() };
    let mut results = progress::grade(&runner, &tasks, &class.submissions, options, |_, _| {})?;
    crate::verify::add_examples(&runner, &course, &tasks, &class.submissions, &mut results);
    if !global.reveal {
        report::conceal(&mut results);
    }
    store::ignore_in_git(&out)?;
    store::write_with(&out.join("results.json"), |file| Ok(serde_json::to_writer(file, &results)?))?;
    if global.json { print_json(&results) } else { print(report::terminal::class(&results)) }?;
    Ok(if results.results.iter().any(|graded| graded.verdict == Verdict::Je) { Exit::Incomplete } else { Exit::Yes })
}
