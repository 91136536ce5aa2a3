//! Samples and hand-written tests: checked against the description and the reference, once.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::oracle::Oracle;
use crate::data::Data;
use crate::problem::{Problem, StoredTest};
use crate::results::Verdict;
use crate::runner::Runner;
use crate::store::{self, Key};
use crate::test::{SAMPLES, Test};

/// What is wrong with a problem's tests. No student is graded on them.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct Faults(pub Vec<String>);

/// `key` covers the description and the problem's programs, and the secret if there is a reference.
pub fn tests(runner: &Runner, problem: &Problem, key: Key) -> Result<Vec<Test>> {
    let mut key = key.hash(problem.verdict_key(runner));
    for stored in &problem.stored {
        let answer = stored.answer.as_ref().map(Data::hash).transpose()?;
        key = key.settings(&(stored.group, stored.input.hash()?, answer));
    }
    let home = runner.cache.join("checked").join(key.finish().short());
    let computed = |index: usize| home.join(format!("{index}.ans"));
    let read = |(index, stored): (usize, &StoredTest)| {
        as_test(stored, stored.answer.clone().unwrap_or_else(|| Data::File(computed(index))))
    };
    let hashes = |tests: &[Test]| tests.iter().map(|test| test.hash).collect_vec();
    if let Ok(tests) = problem.stored.iter().enumerate().map(read).collect::<Result<Vec<_>>>()
        && (tests.is_empty() || store::load(&home.join("record")) == Some(hashes(&tests)))
    {
        return Ok(tests);
    }
    let tests = check_all(runner, problem)?;
    for (index, test) in tests.iter().enumerate().filter(|(index, _)| problem.stored[*index].answer.is_none()) {
        store::write_with(&computed(index), |file| test.answer.copy_to(file))?;
    }
    store::save(&home.join("record"), &hashes(&tests))?;
    Ok(tests)
}

fn as_test(stored: &StoredTest, answer: Data) -> Result<Test> {
    let test = Test::new(&stored.name, stored.group, stored.hidden, stored.input.clone(), answer)?;
    Ok(Test { charged_to: stored.charged_to, ..test })
}

fn check_all(runner: &Runner, problem: &Problem) -> Result<Vec<Test>> {
    let oracle = Oracle::new(runner, problem)?;
    let checked = runner.map(&problem.stored, |stored| {
        let path = stored.path.display();
        Ok(check(&oracle, stored).with_context(|| path.to_string())?.map_err(|fault| format!("{path} {fault}")))
    })?;
    let (tests, faults): (_, Vec<_>) = checked.into_iter().partition_result();
    if faults.is_empty() { Ok(tests) } else { Err(Faults(faults).into()) }
}

fn check(oracle: &Oracle, stored: &StoredTest) -> Result<Result<Test, String>> {
    let (problem, is_hidden) = (oracle.problem, stored.group != SAMPLES);
    let group = &problem.groups[stored.group];
    if let Some(input) = &group.input
        && let Err(invalid) = input.validate(&stored.input.bytes()?)
    {
        let of_group =
            if is_hidden && problem.groups.len() > 2 { format!(" of group `{}`", group.name) } else { String::new() };
        return Ok(Err(format!("is not a valid input{of_group}: {invalid}")));
    }
    if let Some(objection) = oracle.objection(&stored.input, is_hidden)? {
        return Ok(Err(format!("is not a valid input: {objection}")));
    }
    let Some(answer) = &stored.answer else { return as_test(stored, oracle.answer(&stored.input, is_hidden)?).map(Ok) };
    let test = as_test(stored, answer.clone())?;
    if problem.reference.is_some() {
        let reference = oracle.reference()?;
        let outcome = problem.judge_within(oracle.runner, reference, &test, oracle.limits(reference))?;
        if outcome.verdict != Verdict::Ac {
            // If the reference itself failed, this says how.
            oracle.answer(&stored.input, is_hidden)?;
            let difference = outcome.detail.filter(|_| !is_hidden).map(|detail| format!(": {}", detail.message));
            let difference = difference.unwrap_or_default();
            return Ok(Err(format!("has an answer that disagrees with the reference{difference}")));
        }
    }
    Ok(Ok(test))
}
