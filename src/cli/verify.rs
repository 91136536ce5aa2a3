//! `judge verify`.

use anyhow::Result;

use super::{Exit, Global, print, print_json, progress};
use crate::report;
use crate::verify::{self, Options};

/// Check problems and the strength of their tests
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge verify\n  judge verify sum --mutants 0")]
pub struct Args {
    /// Names under problems/, or paths of problems [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// The most mutants of the reference to try
    #[arg(long, value_name = "N", default_value_t = MUTANTS)]
    mutants: usize,
}

pub const MUTANTS: usize = 60;

pub fn main(args: Args, global: &Global) -> Result<Exit> {
    let course = global.course()?;
    let problems = global.problems(&course, &args.problems)?;
    let runner = global.runner(&course, &problems, &[])?;
    let options = Options { mutants: args.mutants, reveal: global.reveal.is_some() };
    let mut all = Vec::new();
    for problem in problems {
        let found =
            progress::spin(format!("Verifying {}", problem.id), || verify::verify(&runner, &course, problem, options))?;
        if !global.json {
            print(format_args!("{}{}", if all.is_empty() { "" } else { "\n" }, report::verify::verification(&found)))?;
        }
        all.push(found);
    }
    if global.json {
        print_json(&serde_json::json!({ "schema": 1, "problems": all }))?;
    }
    Ok(if all.iter().all(|found| found.faults.is_empty()) { Exit::Yes } else { Exit::No })
}
