//! Whether a class agrees against the reference on an input.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::build::Program;
use crate::data::Data;
use crate::problem::Problem;
use crate::results::Verdict;
use crate::runner::Runner;
use crate::store;
use crate::test::Test;

/// How many of the commonest answers are held against the others. Answers that agree need not be equal.
const MOST_ANSWERS: usize = 4;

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

/// `test` is as it is generated, with one input and one answer.
///
/// The class disagrees if one answer has most of it, or has most of those that pass today and more students than the
/// reference. The second rule keeps broken programs from drowning out the sound ones.
pub fn dispute(runner: &Runner, problem: &Problem, test: &Test, voters: &[Voter]) -> Result<Option<Dispute>> {
    let everyone: Vec<_> = voters.iter().collect();
    let (mut with_reference, unknown): (Vec<_>, Vec<_>) = voters.iter().partition(|voter| voter.is_accepted);
    if problem.check.is_interactive() || !is_most(&unknown, &everyone) {
        return Ok(None);
    }
    let mut against = Vec::new();
    for (voter, verdict) in unknown.iter().zip(verdicts(runner, problem, &unknown, test)?) {
        match verdict {
            Verdict::Ac => with_reference.push(voter),
            Verdict::Wa | Verdict::Je => against.push(*voter),
            _ => {}
        }
    }
    let with_reference = students(&with_reference);
    let wins = |side: &[&Voter]| is_most(side, &everyone) && students(side) > with_reference;
    if !wins(&against) {
        return Ok(None);
    }
    for answer in commonest_answers(runner, problem, &against, test)? {
        let theirs = Test::new(&test.name, test.group, true, test.input.clone(), answer)?;
        let judged = against.iter().zip(verdicts(runner, problem, &against, &theirs)?);
        let side = judged.filter(|(_, verdict)| *verdict == Verdict::Ac).map(|(voter, _)| *voter).collect_vec();
        if wins(&side) {
            return saved(runner, problem, test, &theirs.answer, &side, with_reference).map(Some);
        }
    }
    Ok(None)
}

/// A checker may fail on an output that is better than the answer. That is a JE here, and no error.
fn verdicts(runner: &Runner, problem: &Problem, voters: &[&Voter], test: &Test) -> Result<Vec<Verdict>> {
    runner.map(voters, |voter| Ok(problem.judge(runner, voter.program, test).map_or(Verdict::Je, |it| it.verdict)))
}

/// As a generated test would hold them. Among equally common ones, those of voters that pass come first.
fn commonest_answers(runner: &Runner, problem: &Problem, voters: &[&Voter], test: &Test) -> Result<Vec<Data>> {
    let channels = &problem.channels;
    let setup = channels.setup(problem.input.as_ref(), &test.input)?;
    let answer = |program: &Program| {
        let limits = problem.limits_for(&program.source.language);
        let product = runner.execute(program, &setup, &channels.writes, limits)?.product(program)?;
        let answer = if channels.packs_answers() { product.pack()? } else { product.stdout };
        anyhow::Ok((answer.hash()?, answer))
    };
    let voters = voters.iter().sorted_by_key(|voter| !voter.is_passing).collect_vec();
    let answers = runner.map(&voters, |voter| Ok(answer(voter.program).ok()))?;
    let mut counted = IndexMap::new();
    for (voter, answer) in voters.iter().zip(answers) {
        if let Some((hash, answer)) = answer {
            counted.entry(hash).or_insert((0, answer)).0 += voter.students.len();
        }
    }
    let commonest = counted.into_values().sorted_by_key(|(students, _)| Reverse(*students));
    Ok(commonest.map(|(_, answer)| answer).take(MOST_ANSWERS).collect())
}

fn saved(
    runner: &Runner,
    problem: &Problem,
    test: &Test,
    answer: &Data,
    side: &[&Voter],
    with_reference: usize,
) -> Result<Dispute> {
    let save = |extension: &str, data: &Data| {
        let path = runner.cache.join("disputed").join(format!("{}.{extension}", problem.id));
        store::write_with(&path, |file| data.copy_to(file))?;
        anyhow::Ok(path)
    };
    Ok(Dispute {
        students: side.iter().flat_map(|voter| voter.students).cloned().sorted().collect(),
        with_reference,
        input: save("in", &test.input)?,
        reference_answer: save("ans", &test.answer)?,
        class_answer: save("class", answer)?,
    })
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
