//! `judge report`.

use std::path::PathBuf;

use anyhow::Result;

use super::output::{self, CiArgs, GradebookArgs};
use super::{Exit, Global};
use crate::report::merge;

/// Merge and render stored results, without running anything
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge report results/shards/*
  judge report results --gradebook export.csv --column \"Lab 3\"
  judge report results --junit junit.xml")]
pub struct Args {
    /// Files named results.json, or their folders
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Where to write the reports [default: results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    gradebook: GradebookArgs,
    #[command(flatten)]
    ci: CiArgs,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let out = args.out.map_or_else(|| global.course().map(|course| course.path("results")), Ok)?;
    let gradebook = args.gradebook.read(global, &out)?;
    let paths: Vec<_> = args.results.iter().map(|path| global.path(path)).collect();
    let (results, exit) = output::publish(merge::merge(&paths)?, &out, gradebook, global)?;
    args.ci.write(&results, false).map(|()| exit)
}
