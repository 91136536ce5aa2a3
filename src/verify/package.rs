//! Checks a package: its inputs, its checker's own tests, and the jury's submissions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Verification, jury};
use crate::build::Program;
use crate::data::Data;
use crate::grade::{Task, TimeLimit};
use crate::problem::package::Package;
use crate::problem::{Checker, Problem, Test};
use crate::runner::{CheckerFault, Runner};
use crate::sandbox::{Ending, Limits};
use crate::text::{self, count};

pub fn check(runner: &Runner, mut task: Task, package: &Package, reveal: bool, found: &mut Verification) -> Result<()> {
    found.faults.extend(package.notes.faults.iter().cloned());
    found.warnings.extend(package.notes.caveats.iter().chain(&package.notes.warnings).cloned());
    inputs(runner, &task, package, reveal, found)?;
    let deciders = task.problem.checker.iter().flat_map(Checker::paths).chain(&package.grader);
    for path in deciders {
        if build(runner, &task.problem, package, path, found).is_none() {
            found.faults.push(format!("nothing can be judged without {}", package.files.name(path).display()));
            return Ok(());
        }
    }
    outputs(runner, &task, package, found)?;
    let origin = task.settle_time_limit(runner, || {})?;
    found.warnings.extend((origin == TimeLimit::Guessed).then(|| task.time_limit_note(origin)));
    jury::check(runner, &task, package, found)
}

/// One of the package's own programs, or else a note of why there is none.
fn build(
    runner: &Runner,
    problem: &Problem,
    package: &Package,
    path: &Path,
    found: &mut Verification,
) -> Option<Program> {
    let name = package.files.name(path).display();
    let tool = [("ctd", "checktestdata"), ("viva", "VIVA")]
        .into_iter()
        .find(|(own, _)| path.extension() == Some(own.as_ref()));
    let usable = || runner.own_source(problem, path)?.language.toolchain().map(drop);
    if let Some((_, tool)) = tool {
        found.not_run.push(format!("{name}: `judge` does not run {tool} scripts"));
    } else if let Err(why) = usable() {
        found.not_run.push(format!("{name}: {}", jury::first_line(&why)));
    } else {
        match runner.own_program(problem, path) {
            Ok(program) => return Some(Program::clone(&program)),
            Err(error) => {
                let said = error.downcast_ref::<CheckerFault>().map_or("", |fault| &fault.said);
                found.faults.push(format!("{error:#}\n{said}"));
            }
        }
    }
    None
}

fn inputs(runner: &Runner, task: &Task, package: &Package, reveal: bool, found: &mut Verification) -> Result<()> {
    if package.validators.is_empty() {
        found.warnings.push("there is no input validator".into());
    }
    let mut unrefused = stored_inputs(package, "invalid_input")?;
    let mut all_ran = true;
    for path in &package.validators {
        let Some(validator) = build(runner, &task.problem, package, path, found) else {
            all_ran = false;
            continue;
        };
        let mut seen = BTreeSet::new();
        let cases = task.set.tests.iter().zip(&package.cases).map(|(test, case)| (test, case.validator_args.of(path)));
        let cases: Vec<_> = cases.filter(|(test, args)| seen.insert((test.hash, args.clone()))).collect();
        let objections = runner.map(&cases, |(test, args)| objection(runner, &validator, args, &test.input))?;
        let refused: Vec<_> =
            cases.iter().zip(objections).filter_map(|((test, _), said)| Some((test, said?))).collect();
        if let [(test, said), others @ ..] = &refused[..] {
            let others =
                if others.is_empty() { String::new() } else { format!(" and {}", count(others.len(), "other")) };
            let said = if test.hidden && !reveal || said.is_empty() { String::new() } else { format!(":\n{said}") };
            found.faults.push(format!(
                "{} refuses test {}{others}{said}",
                package.files.name(path).display(),
                test.name
            ));
        }
        let objections =
            runner.map(&unrefused, |input| objection(runner, &validator, &[], &Data::File(input.clone())))?;
        unrefused =
            unrefused.into_iter().zip(objections).filter(|(_, said)| said.is_none()).map(|(input, _)| input).collect();
    }
    for input in unrefused.iter().filter(|_| all_ran) {
        found.faults.push(format!("no input validator refuses {}", package.files.name(input).display()));
    }
    Ok(())
}

/// What a validator says, if it does not accept the input.
fn objection(runner: &Runner, validator: &Program, args: &[String], input: &Data) -> Result<Option<String>> {
    let usual = Checker::USUAL_LIMITS;
    let mut command = validator.command(Limits::new(usual.time * 6, usual.memory, usual.output))?;
    command.argv.extend(args.iter().cloned());
    command.warm = validator.can_stay_warm();
    let run = runner.run_own(&command, input)?;
    let said = [run.stdout.head(1000)?, validator.without_paths(&run.stderr)].concat();
    Ok((run.facts.ending != Ending::Exit(42)).then(|| text::excerpt(said.trim_ascii(), 12, 1000)))
}

/// The outputs that the package itself says are right or wrong.
fn outputs(runner: &Runner, task: &Task, package: &Package, found: &mut Verification) -> Result<()> {
    for (folder, is_right) in [("valid_output", true), ("invalid_output", false)] {
        for input in stored_inputs(package, folder)? {
            let (output, answer) = (input.with_extension("out"), input.with_extension("ans"));
            let name = package.files.name(&output).display();
            if task.problem.is_interactive() || !output.exists() || !answer.exists() {
                found.not_run.push(format!("{name}: it needs an .out and an .ans file, and no interactor"));
                continue;
            }
            let test = Test::new(folder, 0, false, Data::File(input), Data::File(answer))?;
            let test = test.with_setup(package.cases[0].setup.clone())?;
            match runner.accepts(&task.problem, &test, &Data::File(output.clone())) {
                Ok(accepts) if accepts == is_right => {}
                Ok(_) => found.faults.push(format!("{name} is {}", if is_right { "rejected" } else { "accepted" })),
                Err(error) => found.faults.push(format!("{name}: {error:#}")),
            }
        }
    }
    Ok(())
}

fn stored_inputs(package: &Package, folder: &str) -> Result<Vec<PathBuf>> {
    let dir = package.files.dir.join("data").join(folder);
    let files = if dir.is_dir() { package.files.beneath(&dir)? } else { Vec::new() };
    let mut inputs: Vec<_> =
        files.iter().filter(|file| file.name.ends_with(".in")).map(|file| dir.join(&file.name)).collect();
    inputs.sort();
    Ok(inputs)
}
