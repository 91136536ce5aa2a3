//! `judge stress`.

use std::path::PathBuf;
use std::slice;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::{Exit, Global, note, output, print, print_json, progress};
use crate::build::{Built, Program};
use crate::data::Data;
use crate::generate::{Oracle, Reach};
use crate::report::terminal;
use crate::runner::Outcome;
use crate::text;
use crate::units::parse_duration;
use crate::verify::{Budget, Counterexample, Stress};

/// The most that is quoted of what a program printed.
const OUTPUT_SIZE: usize = 1 << 20;

/// Find a smallest input that a submission fails, without using the secret or the hidden tests
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge stress sum solution.py\n  judge stress sum solution.py --runs 20000 --time 5m --save failing.in"
)]
pub struct Args {
    /// A name under problems/, or the path of a problem
    problem: String,
    /// A source file, a folder of them, or an executable
    path: PathBuf,
    /// The most inputs to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    runs: u32,
    /// The longest to search, and then to shrink
    #[arg(long, default_value = "10s", value_parser = parse_duration)]
    time: Duration,
    /// Another number gives other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let problem = global.problem(&course, &args.problem)?;
    let path = global.path(&args.path);
    ensure!(path.exists(), "there is no {}", args.path.display());
    let runner = global.runner(&course, slice::from_ref(&problem), slice::from_ref(&path))?;
    let oracle = Oracle::new(&runner, &problem)?;
    let stress = Stress::new(&oracle, args.seed)?;
    let program = match runner.builder.build(&problem.read_source(&path)?)? {
        Built::Program(program) => program,
        Built::Failed(messages) => bail!("{} does not compile:\n{messages}", args.path.display()),
    };
    let budget = Budget {
        search: args.runs as usize,
        shrink: 2000,
        reach: Reach::Full,
        batch: 4 * runner.jobs,
        time: Some(args.time),
    };
    let (passed, failure) = progress::spin("Searching".into(), || stress.run(&program, budget))?;
    let text = terminal::stress(passed, failure.as_ref().map(Counterexample::example).as_ref());
    let Some(failure) = failure else {
        return global.print_either(&json!({ "found": false, "passed": passed }), text).map(|()| Exit::Yes);
    };
    if let Some(path) = &args.save {
        output::save(&output::ledger(&course), path, |file| failure.test.input.copy_to(file))?;
    } else if !global.json && !Outcome::quotes_all_of(&failure.test.input)? {
        note("`--save FILE` writes all of the input.");
    }
    if global.json { print_json(&whole(&oracle, &program, &failure, passed)?) } else { print(text) }?;
    Ok(Exit::No)
}

/// With the input and the answer uncut.
fn whole(oracle: &Oracle, program: &Program, failure: &Counterexample, passed: usize) -> Result<Value> {
    let (test, example) = (&oracle.problem.routed(&failure.test)?, failure.example());
    let all = |data: &Data| data.bytes().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    // The outcome has only an excerpt of the output.
    let mut output = example.output;
    if !output.is_empty() {
        let setup = test.whole_setup();
        let execution =
            oracle.runner.execute(program, &setup, &[], oracle.problem.limits_for(&program.source.language))?;
        output = text::excerpt(&execution.output(program)?.head(OUTPUT_SIZE + 1)?, usize::MAX, OUTPUT_SIZE);
    }
    let mut found = json!({
        "found": true, "arguments": test.setup.arguments, "input": all(&test.input)?, "answer": all(&test.answer)?, "output": output,
        "verdict": example.verdict, "message": example.message, "passed": passed,
    });
    if oracle.problem.kind.calls().is_some() {
        found["calls"] = example.input.into();
    }
    Ok(found)
}
