//! Checks a problem's own programs: its input validators, its checker and its graders.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::findings::Verification;
use crate::build::Program;
use crate::data::Data;
use crate::grade::Task;
use crate::problem::{KnownOutput, Problem};
use crate::runner::{CheckerFault, Runner};
use crate::sandbox::Ending;
use crate::test::{Checker, StaffProgram, StatedLimits, Test};
use crate::text::{self, count};

/// Says whether anything can be judged.
pub fn check(runner: &Runner, task: &Task, reveal: bool, found: &mut Verification) -> Result<bool> {
    let problem = &task.problem;
    inputs(runner, task, reveal, found)?;
    for program in problem.check.programs().chain(problem.groups.graders()) {
        if build(runner, problem, program, found).is_none() {
            found.faults.push(format!("nothing can be judged without {}", name(problem, program)));
            return Ok(false);
        }
    }
    for KnownOutput { test, output, is_right } in &problem.expectations.outputs {
        match runner.accepts(&problem.check, test, output) {
            Ok(accepts) if accepts == *is_right => {}
            Ok(_) => found.faults.push(format!("{} is {}", test.name, if *is_right { "rejected" } else { "accepted" })),
            Err(error) => found.faults.push(format!("{}: {error:#}", test.name)),
        }
    }
    Ok(true)
}

fn name(problem: &Problem, program: &StaffProgram) -> String {
    program.path.strip_prefix(&problem.dir).unwrap_or(&program.path).display().to_string()
}

/// The built program, or else a note of why there is none.
fn build(runner: &Runner, problem: &Problem, program: &StaffProgram, found: &mut Verification) -> Option<Arc<Program>> {
    let usable = program.source().and_then(|source| source.language.toolchain());
    usable.inspect_err(|why| found.add_not_run(&name(problem, program), why)).ok()?;
    let note = |error: &anyhow::Error| {
        let said = error.downcast_ref::<CheckerFault>().map_or("", |fault| &fault.said);
        found.faults.push(format!("{error:#}\n{said}"));
    };
    runner.build_staff_program(program).inspect_err(note).ok()
}

fn inputs(runner: &Runner, Task { problem, set }: &Task, reveal: bool, found: &mut Verification) -> Result<()> {
    let mut unrefused: Vec<_> = problem.expectations.illegal_inputs.iter().collect();
    let mut all_ran = true;
    for validator in &problem.expectations.validators {
        let Some(program) = build(runner, problem, &validator.program, found) else {
            all_ran = false;
            continue;
        };
        let arguments = |test: &Test| &validator.arguments[&test.name];
        let tests = set.tests.iter().unique_by(|test| (test.hash, arguments(test))).collect_vec();
        let objections = runner.map(&tests, |test| objection(runner, &program, arguments(test), &test.input))?;
        let refused: Vec<_> = tests.iter().zip(objections).filter_map(|(test, said)| Some((test, said?))).collect();
        if let [(test, said), others @ ..] = &refused[..] {
            let others =
                if others.is_empty() { String::new() } else { format!(" and {}", count(others.len(), "other")) };
            let said = if test.hidden && !reveal || said.is_empty() { String::new() } else { format!(":\n{said}") };
            let validator = name(problem, &validator.program);
            found.faults.push(format!("{validator} refuses test {}{others}{said}", test.name));
        }
        let mut objections = runner.map(&unrefused, |(_, input)| objection(runner, &program, &[], input))?.into_iter();
        unrefused.retain(|_| objections.next().flatten().is_none());
    }
    if all_ran {
        found.faults.extend(unrefused.iter().map(|(name, _)| format!("no input validator refuses {name}")));
    }
    Ok(())
}

/// What a validator says, if it does not accept the input.
fn objection(runner: &Runner, validator: &Program, arguments: &[String], input: &Data) -> Result<Option<String>> {
    let usual = Checker::USUAL_LIMITS;
    let mut command = validator.command(StatedLimits { time: usual.time * 6, ..usual }.of_run())?;
    command.argv.extend_from_slice(arguments);
    command.warm = validator.can_stay_warm();
    let run = runner.sandbox.run_with_retries(&command, input)?;
    let said = [run.stdout.head(1000)?, validator.without_paths(&run.stderr)].concat();
    Ok((run.facts.ending != Ending::Exit(42)).then(|| text::excerpt(said.trim_ascii(), 12, 1000)))
}
