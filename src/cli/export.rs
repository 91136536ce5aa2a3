//! `judge export`.

use std::path::PathBuf;
use std::slice;
use std::time::Duration;

use anyhow::Result;

use super::{Exit, Global, note, output, task};
use crate::export::{gradescope, icpc, public};
use crate::units;

/// Write a problem for students, or for another system
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge export sum --to public --out ../sum-template
  judge export sum --to gradescope --out autograder.zip
  judge export sum --to icpc --out sum.zip")]
pub struct Args {
    /// A name under problems/, or the path of a problem
    problem: String,
    /// Who it is for
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Format,
    /// A new folder, or a .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// For Gradescope: when to stop and report what is finished; keep it below the assignment's timeout
    #[arg(long, value_name = "TIME", default_value = "9m", value_parser = units::parse_duration)]
    deadline: Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A course for students, with public tests only
    Public,
    /// An autograder zip, with the hidden tests
    Gradescope,
    /// A package for Kattis or DOMjudge, with the hidden tests
    Icpc,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let problem = global.problem(&course, &args.problem)?;
    let runner = global.runner(&course, slice::from_ref(&problem), slice::from_ref(&args.out))?;
    let task = task(&runner, &course, problem)?;
    let bundle = match args.to {
        Format::Public => public::bundle(&course, &task)?,
        Format::Gradescope => gradescope::bundle(&course, &task, args.deadline)?,
        Format::Icpc => icpc::bundle(&runner, &task)?,
    };
    let advice = match (args.to, &task.problem.check.checker) {
        (Format::Public, Some(_)) => "It has no hidden test, but students can read the problem's checker.",
        (Format::Public, None) => "It has no secret, hidden test, reference or solution.",
        (Format::Gradescope | Format::Icpc, _) => "It holds the hidden tests: keep it from students.",
    };
    let (manual, policy) = (&task.problem.manual_groups, &task.problem.policy);
    if !manual.is_empty() || policy.late.is_some() {
        let points = task.problem.groups.root.points;
        note(format_args!(
            "The export gives the tests' {points} points, with no manual points and no cost for lateness."
        ));
    }
    bundle.save(&args.out, &output::ledger(&course))?;
    let json = serde_json::json!({ "problem": task.problem.id, "path": args.out });
    global.print_either(&json, format!("Wrote {}. {advice}\n", args.out.display()))?;
    Ok(Exit::Yes)
}
