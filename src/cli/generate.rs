//! `judge gen`.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::{Exit, Global, print, print_json, progress, task};
use crate::generate::{self, EarlierSet};
use crate::grade::Task;
use crate::report::safe;
use crate::text::count;
use crate::units::ByteSize;
use crate::verify::{self, Hardened};

/// Generate and store the tests
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge gen\n  judge gen sum --harden")]
pub struct Args {
    /// Names under problems/, or paths of problems [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Add tests that kill the reference's surviving mutants and the wrong solutions that pass
    #[arg(long)]
    harden: bool,
    /// Make the tests with this release's generator, if an earlier one made them. Grades may change
    #[arg(long)]
    renew: bool,
    /// The most mutants to harden against
    #[arg(long, value_name = "N", default_value_t = super::verify::MUTANTS, requires = "harden")]
    mutants: usize,
}

#[derive(Serialize)]
struct Summary {
    problem: String,
    set: String,
    public: usize,
    hidden: usize,
    bytes: u64,
    /// Where fewer tests were made than were asked for, and why.
    shortfalls: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hardened: Option<Hardened>,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let problems = global.problems(&course, &args.problems)?;
    let runner = global.runner(&course, &problems, &[])?;
    let mut summaries = Vec::new();
    for problem in problems {
        let mut made = progress::spin(format!("Generating {}", problem.id), || {
            if args.renew || args.harden {
                let earlier = if args.renew { EarlierSet::Renew } else { EarlierSet::Refuse };
                generate::tests_with(&runner, &course, &problem, earlier)?;
            }
            task(&runner, &course, problem)
        })?;
        let mut hardened = None;
        if args.harden && (made.problem.is_generated() || !args.problems.is_empty()) {
            let harden = || verify::harden(&runner, &course, &made, args.mutants);
            hardened = Some(progress::spin(format!("Hardening {}", made.problem.id), harden)?);
            made = task(&runner, &course, made.problem)?;
        }
        let summary = summary(&made, hardened)?;
        if !global.json {
            print(&summary)?;
        }
        summaries.push(summary);
    }
    if global.json {
        print_json(&serde_json::json!({ "schema": 1, "problems": summaries }))?;
    }
    Ok(Exit::Yes)
}

fn summary(Task { problem, set }: &Task, hardened: Option<Hardened>) -> Result<Summary> {
    let hidden = set.tests.iter().filter(|test| test.hidden).count();
    let bytes = set.tests.iter().map(|test| Ok(test.input.size()? + test.answer.size()?)).sum::<Result<u64>>()?;
    Ok(Summary {
        problem: problem.id.clone(),
        set: set.id.clone(),
        public: set.tests.len() - hidden,
        hidden,
        bytes,
        shortfalls: generate::shortfalls(problem, set)?,
        hardened,
    })
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { problem, set, public, hidden, bytes, shortfalls, hardened } = self;
        let (problem, tests) = (safe::line(problem), count(public + hidden, "test"));
        writeln!(f, "{problem}: {tests} ({public} public, {hidden} hidden), {}, set {set}", ByteSize(*bytes))?;
        shortfalls.iter().try_for_each(|remark| writeln!(f, "  {}", safe::line(remark)))?;
        let Some(Hardened { added, killed, alive }) = hardened else { return Ok(()) };
        let advice = if *added > 0 { "; commit hardening.json to keep them" } else { "" };
        writeln!(f, "  Hardening added {}{advice}.", count(*added, "test"))?;
        killed.iter().try_for_each(|name| writeln!(f, "  killed    {}", safe::line(name)))?;
        alive.iter().try_for_each(|name| writeln!(f, "  survives  {}", safe::line(name)))
    }
}
