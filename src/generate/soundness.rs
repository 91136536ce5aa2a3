//! Faults that would make a set give wrong grades. A stored set is checked too, since the problem may have changed.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::oracle::Oracle;
use super::presentation;
use super::recipe::Recipe;
use super::stored::Faults;
use crate::compare;
use crate::data::Data;
use crate::problem::{Group, Problem};
use crate::results::Verdict;
use crate::runner::{CheckerFault, Runner};
use crate::store::{self, Key};
use crate::test::{Compare, SAMPLES, Test, TestSet};

/// Each fault, with what to do about it. A set that has none is remembered.
pub fn faults(runner: &Runner, problem: &Problem, recipe: Recipe, set: &TestSet) -> Result<Vec<String>> {
    let key = Key::new("sound").hash(recipe.0).hash(problem.verdict_key(runner));
    let of_test = |test: &Test| (test.hash, test.group, problem.has_typed_answer(test));
    let key = key.settings(&problem.constant_answer).settings(&set.tests.iter().map(of_test).collect_vec());
    let record = runner.cache.join("sound").join(key.finish().short());
    if store::load(&record) == Some(true) {
        return Ok(Vec::new());
    }
    let mut faults = presentation::faults(runner, problem, set)?;
    if problem.is_generated() && problem.generator.is_none() {
        for group in &problem.groups[SAMPLES + 1..] {
            faults.extend(trivial_inputs(problem, group, set)?.filter(|fault| !faults.contains(fault)));
        }
    }
    faults.extend(uncalled_method(problem, set)?);
    if problem.check.checker.is_some() && problem.reference.is_some() {
        faults.extend(rejected_reference(runner, problem, set)?);
    } else if faults.is_empty() && !problem.constant_answer && problem.reference.is_some() {
        faults.extend(constant_answer(problem, set)?);
    }
    if faults.is_empty() {
        // A cache that cannot be written costs only time.
        let _ = store::save(&record, &true);
    }
    Ok(faults)
}

/// Asks the reference again about a few new tests. One that answers at random would fail the whole class.
pub fn check_repeatable(oracle: &Oracle, tests: &[Test]) -> Result<()> {
    let check = &oracle.problem.check;
    for test in tests.iter().take(3).filter(|_| check.checker.is_none()) {
        let is_same = oracle.runner.accepts(check, test, &oracle.answer(&test.input, true)?)?;
        let fault =
            "the reference is not deterministic: it gives two answers to one input. Mend it, or add a `checker`.";
        ensure!(is_same, Faults(vec![fault.into()]));
    }
    Ok(())
}

fn rejected_reference(runner: &Runner, problem: &Problem, set: &TestSet) -> Result<Option<String>> {
    let oracle = Oracle::new(runner, problem)?;
    let reference = oracle.reference()?;
    let objection = |test: &Test| -> Result<Option<String>> {
        if problem.has_typed_answer(test)
            || problem.check.has_one_output() && runner.accepts(&problem.check, test, &test.answer)?
        {
            return Ok(None);
        }
        let outcome = problem.judge_within(runner, reference, test, oracle.limits(reference))?;
        let is_accepted = outcome.verdict == Verdict::Ac && !problem.check.has_one_output();
        Ok((!is_accepted).then(|| outcome.detail.map(|detail| detail.message).unwrap_or_default()))
    };
    let role = if problem.check.is_interactive() { "interactor" } else { "checker" };
    let fault = |test: &Test| {
        let (what, said) = match objection(test) {
            Ok(None) => return Ok(None),
            Ok(Some(said)) => (format!("the {role} rejects the reference's own answer"), said),
            Err(error) => {
                let fault = error.downcast::<CheckerFault>().with_context(|| format!("test {}", test.name))?;
                (format!("{}, given the reference's own answer", fault.reason), fault.said)
            }
        };
        let said = if test.hidden || said.is_empty() { String::new() } else { format!(":\n{said}") };
        Ok(Some(format!("{what} on test {}{said}\nCorrect the {role} or the reference.", test.name)))
    };
    // In batches, so that a fault on the first test is told at once.
    for tests in set.tests.chunks(4 * runner.jobs) {
        if let Some(first) = runner.map(tests, fault)?.into_iter().flatten().next() {
            return Ok(Some(first));
        }
    }
    Ok(None)
}

fn constant_answer(problem: &Problem, set: &TestSet) -> Result<Option<String>> {
    let scored: Vec<_> = set.tests.iter().filter(|test| test.group != SAMPLES).collect();
    let Some(first) = scored.iter().find(|test| !problem.has_typed_answer(test)) else { return Ok(None) };
    // An exit code or a file may be all that a test is about.
    let has_more = scored.iter().any(|test| test.setup.exit != 0 || !test.setup.writes.is_empty());
    if has_more && (!problem.is_generated() || !scored.iter().map(|test| test.expectation().ok()).all_equal()) {
        return Ok(None);
    }
    let all_accept = |how: &Compare, output: &Data| {
        let mismatches = scored.iter().map(|test| compare::compare(how, &test.answer, output));
        mismatches.process_results(|mut mismatches| mismatches.all(|mismatch| mismatch.is_none()))
    };
    if !has_more && all_accept(&Compare::default(), &Data::default())? {
        let advice = "Make it read the input and print the answer. If it is only a function, the spec's `function` must name it.";
        return Ok(Some(format!("the reference prints nothing, so an empty program would get full marks.\n{advice}")));
    }
    let has_several = scored.iter().any(|test| test.hash != first.hash);
    if !problem.is_generated() || !has_several || !all_accept(&problem.check.compare, &first.answer)? {
        return Ok(None);
    }
    Ok(Some(format!(
        "all {} scored tests have the same answer, so a program that prints a constant would get full marks.\n\
         Check the reference and `input`, ask for more in the output, or put a test with another answer in tests/. \
         If it is meant, say `constant_answer: true`.",
        scored.len()
    )))
}

/// A size that the description lets grow, but that a condition on other variables keeps at its least in every test.
fn trivial_inputs(problem: &Problem, group: &Group, set: &TestSet) -> Result<Option<String>> {
    let Some(input) = &group.input else { return Ok(None) };
    let conditions: Vec<_> = input.rules.iter().filter(|rule| input.bounds_sizes_indirectly(rule)).collect();
    if conditions.is_empty() && problem.validator.is_none() {
        return Ok(None);
    }
    let ranges = input.directly_stated_ranges();
    let trivial = |id: usize| ranges[id].lo.max(1);
    let mut stuck: Vec<_> = input.sizes().filter(|id| ranges[*id].hi > trivial(*id)).collect();
    // A test that two groups could have is given to one, so all are looked at.
    for test in set.tests.iter().filter(|test| problem.stored_as(test).is_none()) {
        if stuck.is_empty() {
            break;
        }
        if let Ok(values) = input.validate(&test.input.bytes()?) {
            stuck.retain(|id| values.column(*id).iter().all(|value| i128::from(*value) <= trivial(*id)));
        }
    }
    let Some(&id) = stuck.first() else { return Ok(None) };
    let closest = conditions.iter().rfind(|rule| input.bears_on(rule, id)).or(conditions.last());
    let cause = closest.map_or("the validator".into(), |rule| format!("the condition {}", rule.text));
    let (name, least) = (&input.variables[id].name, trivial(id));
    Ok(Some(format!(
        "{cause} leaves only trivial inputs: no generated test has {name} above {least}.\n\
         Correct it, or write a `generator`. If it is meant, also require `{name} <= {least}`."
    )))
}

/// A method that always throws in the reference is always left out, and so anything would pass for it.
fn uncalled_method(problem: &Problem, set: &TestSet) -> Result<Option<String>> {
    let Some(calls) = problem.kind.calls().filter(|_| problem.is_generated()) else { return Ok(None) };
    let mut uncalled: Vec<_> = calls.methods.iter().collect();
    for test in set.tests.iter().filter(|test| test.group != SAMPLES) {
        if uncalled.is_empty() {
            break;
        }
        if let Ok(values) = calls.input.validate(&test.input.bytes()?) {
            uncalled.retain(|method| !values.column(calls.method).contains(&method.word));
        }
    }
    Ok(uncalled.first().map(|method| {
        format!(
            "no scored test calls `{}`, so anything would pass for it.\n\
             Check that the reference does not always throw there, and that a group's `require` allows it.",
            method.name
        )
    }))
}
