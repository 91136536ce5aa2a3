//! Asking a problem's own grader for a group's verdict and score.

use anyhow::{Context, Result, bail};

use super::score::{Mark, WORST_FIRST};
use crate::results::Verdict;
use crate::runner::Runner;
use crate::test::{Checker, StaffProgram};
use crate::verdict;

/// As the package format spells it.
fn spelling(verdict: Verdict) -> String {
    match verdict {
        Verdict::Re => "RTE".into(),
        _ if WORST_FIRST.contains(&verdict) => verdict.to_string(),
        _ => "WA".into(),
    }
}

pub fn ask(runner: &Runner, grader: &StaffProgram, arguments: &[String], marks: &[Mark]) -> Result<Mark> {
    let limits = Checker::USUAL_LIMITS.of_run();
    let mut command = runner.build_staff_program(grader)?.command(limits)?;
    command.argv.extend_from_slice(arguments);
    let lines: String = marks.iter().map(|mark| format!("{} {}\n", spelling(mark.verdict), mark.score)).collect();
    let run = runner.sandbox.run_with_retries(&command, &lines.into())?;
    if let Some(failure) = verdict::failure(&run.facts, &limits, &Default::default(), "") {
        bail!("the grader {} {}", grader.path.display(), failure.reason);
    }
    let said = String::from_utf8_lossy(&run.stdout.head(1000)?).into_owned();
    let read = || {
        let [word, score] = said.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let verdict = WORST_FIRST.into_iter().find(|verdict| spelling(*verdict) == word)?;
        Some(Mark { verdict, score: score.parse().ok().filter(|score: &f64| score.is_finite())? })
    };
    read().with_context(|| format!("the grader {} gave no verdict and score", grader.path.display()))
}
