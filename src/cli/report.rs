//! `judge report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::output::{self, Destination, OutputArgs};
use super::{Exit, Global};
use crate::report::{history, merge};

/// Merge stored results, apply adjustments.csv and write the reports, without running anything
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge report results/shards/*
  judge report results --gradebook export.csv --column \"Lab 3\"
  judge report results --junit junit.xml")]
pub struct Args {
    /// Files named results.json, or their folders [default: results/]
    results: Vec<PathBuf>,
    /// Where to write the reports [default: the one folder that is named, or else results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A problem that counts in the gradebook, if the results have several; may be repeated
    #[arg(short, long = "problem", value_name = "PROBLEM", requires = "gradebook")]
    problems: Vec<String>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let mut paths: Vec<_> = args.results.iter().map(|path| global.path(path)).collect();
    if paths.is_empty() {
        paths.push(global.course()?.path("results"));
    }
    let out = match (args.out, &paths[..]) {
        (Some(out), _) => out,
        // The one shard of a class is merged like any others.
        (None, [folder]) if folder.is_dir() && !folder.parent().is_some_and(|it| it.ends_with("shards")) => {
            folder.clone()
        }
        (None, _) => global.course()?.path("results"),
    };
    let mut destination = Destination::open(out, &args.output, global)?;
    destination.is_history = paths.iter().all(|path| history::holds(path));
    let results = merge::merge(&paths)?;
    let mut problems = results.results.iter().map(|graded| &graded.problem).unique().cloned().collect_vec();
    for problem in &args.problems {
        ensure!(problems.contains(problem), "the results have no problem `{problem}`, only {}", problems.join(", "));
    }
    if !args.problems.is_empty() {
        problems.retain(|problem| args.problems.contains(problem));
    } else if destination.gradebook.is_some() {
        output::ensure_one_problem(&problems)?;
    }
    destination.publish(results, &problems, false)
}
