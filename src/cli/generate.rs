//! `judge gen`.

use anyhow::Result;
use serde::Serialize;

use super::{Exit, Global, print, print_json, task};
use crate::grade::Task;
use crate::text::count;
use crate::units::ByteSize;

/// Generate and store the tests
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge gen\n  judge gen sum --harden")]
pub struct Args {
    /// Names under problems/, or paths of problems [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Summary {
    problem: String,
    set: String,
    public: usize,
    hidden: usize,
    bytes: u64,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let problems = global.problems(&course, &args.problems)?;
    let runner = global.runner(&course, &problems, &[])?;
    let mut summaries = Vec::new();
    for problem in problems {
        let task = task(&runner, &course, problem)?;
        let summary = summary(&task)?;
        if !global.json {
            let Summary { problem, set, public, hidden, bytes } = &summary;
            let tests = count(public + hidden, "test");
            print(format_args!(
                "{problem}: {tests} ({public} public, {hidden} hidden), {}, set {set}\n",
                ByteSize(*bytes)
            ))?;
        }
        summaries.push(summary);
    }
    if global.json {
        print_json(&serde_json::json!({ "schema": 1, "problems": summaries }))?;
    }
    Ok(Exit::Yes)
}

fn summary(Task { problem, set }: &Task) -> Result<Summary> {
    let hidden = set.tests.iter().filter(|test| test.hidden).count();
    let bytes = set.tests.iter().map(|test| Ok(test.input.size()? + test.answer.size()?)).sum::<Result<u64>>()?;
    Ok(Summary { problem: problem.id.clone(), set: set.id.clone(), public: set.tests.len() - hidden, hidden, bytes })
}
