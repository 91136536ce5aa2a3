//! Samples and hand-written tests: checked against the description and the reference, once.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::oracle::{Oracle, check_typed_size};
use crate::compare;
use crate::data::Data;
use crate::problem::{NamedTest, Problem, StoredTest};
use crate::results::Verdict;
use crate::runner::Runner;
use crate::store::{self, Key};
use crate::test::{AnswerForm, Compare, Product, SAMPLES, Setup, Test};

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
        if let Some(NamedTest { setup, exit, writes }) = &stored.named {
            let given = Test::new("", SAMPLES, false, Data::default(), Data::default())?.with_setup(setup.clone())?;
            key = key.hash(given.hash).settings(&(exit, writes));
        }
    }
    let home = runner.cache.join("checked").join(key.finish().short());
    let path = |index: usize| home.join(format!("{index}.ans"));
    let read = |(index, stored): (usize, &StoredTest)| {
        as_test(problem, stored, is_completed(problem, stored).then(|| Data::File(path(index))))
    };
    let read_all = || problem.stored.iter().enumerate().map(read).collect::<Result<Vec<_>>>();
    let hashes = |tests: &[Test]| tests.iter().map(|test| test.hash).collect_vec();
    if let Ok(tests) = read_all()
        && (tests.is_empty() || store::load(&home.join("record")) == Some(hashes(&tests)))
    {
        return Ok(tests);
    }
    for (index, computed) in check_all(runner, problem)?.iter().enumerate() {
        computed.iter().try_for_each(|answer| store::write_with(&path(index), |file| answer.copy_to(file)))?;
    }
    let tests = read_all()?;
    store::save(&home.join("record"), &hashes(&tests))?;
    Ok(tests)
}

/// Whether it is only an input and an answer.
fn is_plain(problem: &Problem, stored: &StoredTest) -> bool {
    stored.named.is_none() && problem.channels.is_empty()
}

/// Whether the reference gives some of what it expects.
fn is_completed(problem: &Problem, stored: &StoredTest) -> bool {
    let may_lack = stored.answer.is_none() || !is_plain(problem, stored) || problem.check.ignores_prompts;
    may_lack && problem.reference.is_some() && problem.check.has_one_output()
        || stored.answer.is_none() && is_plain(problem, stored)
}

fn setup(problem: &Problem, stored: &StoredTest) -> Result<Setup> {
    match &stored.named {
        Some(named) => Ok(named.setup.clone()),
        None => problem.channels.setup(problem.input.as_ref(), &stored.input),
    }
}

/// `computed` is what the reference gave: the answer of a plain test, and else a packed [`Product`].
fn as_test(problem: &Problem, stored: &StoredTest, computed: Option<Data>) -> Result<Test> {
    let answer = computed.clone().or(stored.answer.clone()).unwrap_or_default();
    let test = Test::new(&stored.name, stored.group, stored.hidden, stored.input.clone(), answer)?;
    let test = Test { charged_to: stored.charged_to, ..test };
    if is_plain(problem, stored) {
        return Ok(test);
    }
    let mut setup = setup(problem, stored)?;
    let exit = stored.named.as_ref().and_then(|named| named.exit).unwrap_or(0);
    let stated = || Ok(Product { stdout: test.answer.clone(), exit, files: Vec::new() });
    let mut product = computed.as_ref().map_or_else(stated, Product::unpack)?;
    product.files.extend(setup.writes.clone());
    if stored.answer.is_none() && (product.exit != 0 || computed.is_none()) {
        setup.answer_form = AnswerForm::Any;
    }
    test.expecting(setup, product)
}

/// What the reference gave for each test.
fn check_all(runner: &Runner, problem: &Problem) -> Result<Vec<Option<Data>>> {
    let oracle = Oracle::new(runner, problem)?;
    let checked = runner.map(&problem.stored, |stored| {
        let name = stored.named.as_ref().map(|_| format!(": `{}`", stored.name.trim_start_matches("sample-")));
        let path = format!("{}{}", stored.path.display(), name.unwrap_or_default());
        Ok(check(&oracle, stored).with_context(|| path.clone())?.map_err(|fault| format!("{path} {fault}")))
    })?;
    let (tests, faults): (_, Vec<_>) = checked.into_iter().partition_result();
    if faults.is_empty() { Ok(tests) } else { Err(Faults(faults).into()) }
}

fn check(oracle: &Oracle, stored: &StoredTest) -> Result<Result<Option<Data>, String>> {
    let (problem, is_hidden) = (oracle.problem, stored.group != SAMPLES);
    if let Some(fault) = invalid_input(oracle, stored)? {
        return Ok(Err(fault));
    }
    let computed = is_completed(problem, stored).then(|| complete(oracle, stored)).transpose()?;
    let test = as_test(problem, stored, computed.clone())?;
    if problem.reference.is_some() && (stored.answer.is_some() || stored.named.is_some()) {
        let reference = oracle.reference()?;
        let outcome = problem.judge_within(oracle.runner, reference, &test, oracle.limits(reference))?;
        if outcome.verdict != Verdict::Ac {
            if computed.is_none() {
                // If the reference itself failed, this says how.
                oracle.answer(&stored.input, is_hidden)?;
            }
            let message =
                outcome.detail.filter(|_| !is_hidden).map(|detail| detail.message).filter(|it| !it.is_empty());
            let difference = message.or(outcome.reason).map(|message| format!(": {message}")).unwrap_or_default();
            return Ok(Err(format!("has an answer that disagrees with the reference{difference}")));
        }
    }
    Ok(Ok(computed))
}

fn invalid_input(oracle: &Oracle, stored: &StoredTest) -> Result<Option<String>> {
    let (problem, is_hidden) = (oracle.problem, stored.group != SAMPLES);
    if problem.check.ignores_prompts {
        check_typed_size(&stored.input)?;
    }
    if stored.named.is_some() {
        return Ok(None);
    }
    let group = &problem.groups[stored.group];
    if let Some(input) = &group.input
        && let Err(invalid) = input.validate(&stored.input.bytes()?)
    {
        let of_group =
            if is_hidden && problem.groups.len() > 2 { format!(" of group `{}`", group.name) } else { String::new() };
        return Ok(Some(format!("is not a valid input{of_group}: {invalid}")));
    }
    Ok(oracle.objection(&stored.input, is_hidden)?.map(|objection| format!("is not a valid input: {objection}")))
}

/// What the test states, with what the reference gives for the rest.
fn complete(oracle: &Oracle, stored: &StoredTest) -> Result<Data> {
    let (problem, is_hidden) = (oracle.problem, stored.group != SAMPLES);
    if stored.answer.is_none() && is_plain(problem, stored) {
        return oracle.answer(&stored.input, is_hidden);
    }
    let setup = setup(problem, stored)?;
    let writes = stored.named.as_ref().map_or(&problem.channels.writes, |named| &named.writes);
    let stated_exit = stored.named.as_ref().and_then(|named| named.exit);
    let writes = if stated_exit.is_some_and(|exit| exit != 0) { &[] } else { &writes[..] };
    let may_exit = |exit| stored.named.is_some() || problem.channels.exits.contains(&exit);
    let execution = oracle.execute(&setup, writes, &may_exit, &stored.input, is_hidden)?;
    let mut product = execution.product(oracle.reference()?)?;
    product.exit = stated_exit.unwrap_or(product.exit);
    if let Some(typed) = &stored.answer {
        // An answer that was saved from a run has the reference's prompts in it.
        let is_transcript = setup.answer_form == AnswerForm::Whole
            && execution.has_waited()
            && compare::compare(&Compare::default(), typed, &execution.run.stdout)?.is_none();
        product.stdout = if is_transcript { execution.output(oracle.reference()?)? } else { typed.clone() };
    }
    if is_plain(problem, stored) { Ok(product.stdout) } else { product.pack() }
}
