//! `judge run`.

use std::path::PathBuf;
use std::slice;

use anyhow::{Result, ensure};

use super::output::{self, CiArgs};
use super::{Exit, Global, progress, task};
use crate::class::{self, Class, Submission};
use crate::grade::Options;
use crate::report::{Shown, terminal};
use crate::results::Verdict;
use crate::store::listing::has_extension;
use crate::term::{self, Adjustments, Scope};
use crate::verify;

/// Judge one submission, in detail
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge run sum solution.py\n  judge run sum project/ --all-tests --reveal")]
pub struct Args {
    /// A name under problems/, or the path of a problem
    problem: String,
    /// A source file, a folder or an archive of them, or an executable
    path: PathBuf,
    /// Keep running a group's tests after one has failed
    #[arg(long)]
    all_tests: bool,
    /// Run every test again, even if its result is cached
    #[arg(long)]
    rerun: bool,
    #[command(flatten)]
    ci: CiArgs,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let problem = global.problem(&course, &args.problem)?;
    let path = global.path(&args.path);
    ensure!(path.exists(), "there is no {}", args.path.display());
    let runner = global.runner(&course, slice::from_ref(&problem), slice::from_ref(&path))?;
    let student = args.path.to_string_lossy();
    let is_archive = ["zip", "tar", "gz", "tgz"].iter().any(|ending| has_extension(&path, ending));
    // An archive, or a student's copy of the course, holds more than the work.
    let submission = if is_archive || path.join("judge.toml").exists() {
        let options = class::ReadOptions {
            student: Some(student.into()),
            scratch: runner.sandbox.scratch().into(),
            ..class::ReadOptions::of(&course, slice::from_ref(&problem))?
        };
        Class::read(&path, &options)?.submissions.remove(0)
    } else {
        Submission::single(&student, &problem.id, &path)
    };
    let tasks = [task(&runner, &course, problem)?];

    let options = Options { all_tests: args.all_tests, rerun: args.rerun, deadline: None };
    let mut results = progress::grade(&runner, &tasks, slice::from_ref(&submission), options)?;
    verify::add_examples(&runner, &course, &tasks, slice::from_ref(&submission), &mut results);
    verify::diagnosis::add(&runner, &tasks, &[submission], &mut results, None);
    term::settle(&mut results, &Adjustments::default(), &Scope::default())?;
    let results = Shown::new(results, global.reveal);
    let graded = &results.results[0];
    global.print_either(&*results, terminal::submission(&results, graded))?;
    args.ci.write(&results, false, &output::ledger(&course))?;
    Ok(match graded.verdict {
        Verdict::Ac => Exit::Yes,
        Verdict::Je => Exit::Incomplete,
        _ => Exit::No,
    })
}
