//! Whether a class agrees against the reference on an input.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::build::Program;
use crate::data::Data;
use crate::problem::Problem;
use crate::runner::Runner;
use crate::store;
use crate::test::Test;

/// A program with a say in what the right answer is.
pub struct Voter<'a> {
    pub program: &'a Program,
    /// All who handed it in.
    pub students: &'a [String],
    /// Whether it passes the input's group today.
    pub is_passing: bool,
    /// Set if it is known to give the reference's answer, and so need not be run.
    pub is_accepted: bool,
}

/// An input on which the class has one answer and the reference another.
#[derive(Debug, Serialize)]
pub struct Dispute {
    /// The students who agree with each other.
    pub students: Vec<String>,
    /// How many agree with the reference.
    pub with_reference: usize,
    /// The input is hidden, so these are files and not quotations.
    pub input: PathBuf,
    pub reference_answer: PathBuf,
    pub class_answer: PathBuf,
}

/// Voters with one answer, which `test` holds.
struct Side<'a> {
    test: Test,
    voters: Vec<&'a Voter<'a>>,
}

/// The class disagrees if one answer has most of it, or has most of those that pass today and more students than the
/// reference. The second rule keeps broken programs from drowning out the sound ones.
pub fn dispute(runner: &Runner, problem: &Problem, test: &Test, voters: &[Voter]) -> Result<Option<Dispute>> {
    let everyone: Vec<_> = voters.iter().collect();
    let (mut with_reference, unknown): (Vec<_>, Vec<_>) = voters.iter().partition(|voter| voter.is_accepted);
    if problem.check.is_interactive() || !is_most(&unknown, &everyone) {
        return Ok(None);
    }
    let outputs = runner.map(&unknown, |voter| Ok(output(runner, problem, voter.program, test)))?;
    // A checker may fail when it is given a student's output as the answer, or one better than the answer.
    let agrees = |test: &Test, output: &Data| runner.accepts(&problem.check, test, output).unwrap_or(false);
    let mut sides: Vec<Side> = Vec::new();
    for (voter, output) in unknown.into_iter().zip(outputs) {
        let Some(output) = output else { continue };
        if agrees(test, &output) {
            with_reference.push(voter);
        } else if let Some(side) = sides.iter_mut().find(|side| agrees(&side.test, &output)) {
            side.voters.push(voter);
        } else {
            sides.push(Side { test: Test { answer: output, ..test.clone() }, voters: vec![voter] });
        }
    }
    let with_reference = students(&with_reference);
    let wins = |side: &Side| is_most(&side.voters, &everyone) && students(&side.voters) > with_reference;
    let Some(side) = sides.into_iter().find(wins) else { return Ok(None) };

    let save = |extension: &str, data: &Data| {
        let path = runner.cache.join("disputed").join(format!("{}.{extension}", problem.id));
        store::write_with(&path, |file| data.copy_to(file))?;
        anyhow::Ok(path)
    };
    Ok(Some(Dispute {
        students: side.voters.iter().flat_map(|voter| voter.students).cloned().collect(),
        with_reference,
        input: save("in", &test.input)?,
        reference_answer: save("ans", &test.answer)?,
        class_answer: save("class", &side.test.answer)?,
    }))
}

/// Whether `some` are several students, and more than half of the class or of those that pass.
fn is_most(some: &[&Voter], everyone: &[&Voter]) -> bool {
    let passing =
        |voters: &[&Voter]| voters.iter().filter(|it| it.is_passing).map(|it| it.students.len()).sum::<usize>();
    students(some) > 1 && (2 * students(some) > students(everyone) || 2 * passing(some) > passing(everyone))
}

fn students(voters: &[&Voter]) -> usize {
    voters.iter().map(|voter| voter.students.len()).sum()
}

/// `None` if it crashes, is over a limit or cannot be run.
fn output(runner: &Runner, problem: &Problem, program: &Program, test: &Test) -> Option<Data> {
    let (run, failure) = runner.run(program, &test.input, problem.limits_for(&program.source.language)).ok()?;
    failure.is_none().then_some(run.stdout)
}
