//! The fewest tests that fail the submissions which pass a group today and are wrong all the same.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::search::{Found, Search};
use super::trial::{self, Verdicts};
use super::vote::{self, Dispute, Voter};
use super::{Addition, ClassFindings, SetAside, cover};
use crate::build::Program;
use crate::class::{Submission, Work};
use crate::generate::InputSource;
use crate::grade::Task;
use crate::results::{Graded, Verdict};
use crate::runner::Runner;
use crate::store::Hash;
use crate::test::Test;
use crate::text;
use crate::units::ByteSize;

/// For the larger inputs of each group. Every program that passes reads all of them.
const ROOM: ByteSize = ByteSize::mib(4);
/// Of the inputs that many submissions get wrong, the class votes on this many.
const MOST_VOTES: usize = 8;

/// A program of the class. Identical submissions share one, and are run once.
struct Entry<'a> {
    program: Arc<Program>,
    students: Vec<String>,
    /// The result of the first of them.
    graded: &'a Graded,
    /// Whether it is right wherever staff wrote the answer. Otherwise it is known to be wrong, whatever the reference says.
    has_vote: bool,
    /// Why no test is added for it.
    set_aside: Option<String>,
    is_caught: bool,
}

struct Hunt<'a> {
    runner: &'a Runner,
    task: &'a Task,
    entries: Vec<Entry<'a>>,
    /// The hashes of today's tests and of those chosen. A set takes no test twice, not even in two groups.
    used: HashSet<Hash>,
}

/// `graded` has today's result of each submission. There are no additions if the reference is suspect.
pub fn additions(
    runner: &Runner,
    task: &Task,
    sources: &[(usize, InputSource)],
    submissions: &[Submission],
    graded: &[Graded],
    findings: &mut ClassFindings,
) -> Result<Vec<Addition>> {
    let entries = entries(runner, task, submissions, graded)?;
    let mut hunt = Hunt { runner, task, entries, used: task.set.tests.iter().map(|test| test.hash).collect() };
    let is_tried = |entry: &&Entry| sources.iter().any(|(group, _)| hunt.passes(entry, *group));
    findings.tried = hunt.entries.iter().filter(is_tried).map(|entry| entry.students.len()).sum();
    findings.suspect = hunt.dispute_of_a_test()?;

    let mut additions = Vec::new();
    for (group, source) in sources {
        if findings.suspect.is_none() {
            match hunt.in_group(*group, source)? {
                Ok(numbers) => additions.extend(numbers.into_iter().map(|number| (*group, number))),
                Err(dispute) => findings.suspect = Some(dispute),
            }
        }
    }
    if findings.suspect.is_some() {
        return Ok(Vec::new());
    }
    for entry in hunt.entries {
        if entry.is_caught {
            findings.caught.extend(entry.students);
        } else if let Some(reason) = entry.set_aside {
            let set_aside = |student| SetAside { student, reason: reason.clone() };
            findings.set_aside.extend(entry.students.into_iter().map(set_aside));
        }
    }
    findings.caught.sort();
    findings.set_aside.sort_by(|a, b| a.student.cmp(&b.student));
    Ok(additions)
}

/// The submissions that were judged to the end.
fn entries<'a>(
    runner: &Runner,
    task: &Task,
    submissions: &[Submission],
    graded: &'a [Graded],
) -> Result<Vec<Entry<'a>>> {
    let judged = submissions.iter().zip(graded).filter(|(_, graded)| !graded.groups.is_empty()).collect_vec();
    let built = runner.map(&judged, |(submission, graded)| {
        let Work::Path(path) = &submission.work else { return Ok(None) };
        let program = runner.builder.build(&task.problem.read_source(path)?)?.program();
        Ok(program.map(|program| (program, *graded)))
    })?;
    let mut entries: Vec<Entry> = Vec::new();
    for (program, graded) in built.into_iter().flatten() {
        match entries.iter_mut().find(|entry| entry.program.key == program.key) {
            Some(entry) => entry.students.push(graded.student.clone()),
            None => {
                let students = vec![graded.student.clone()];
                let has_vote = passes_typed_tests(runner, task, &program, graded);
                entries.push(Entry { program, students, graded, has_vote, set_aside: None, is_caught: false });
            }
        }
    }
    Ok(entries)
}

fn passes_typed_tests(runner: &Runner, task: &Task, program: &Program, graded: &Graded) -> bool {
    let mut typed = task.set.tests.iter().filter(|test| task.problem.has_typed_answer(test));
    typed.all(|test| match verdict_on(graded, test) {
        Verdict::Skipped => task.problem.judge(runner, program, test).is_ok_and(|it| it.verdict == Verdict::Ac),
        verdict => verdict == Verdict::Ac,
    })
}

fn verdict_on(graded: &Graded, test: &Test) -> Verdict {
    graded.tests.iter().find(|result| result.name == test.name).map_or(Verdict::Skipped, |result| result.verdict)
}

impl Hunt<'_> {
    fn passes(&self, entry: &Entry, group: usize) -> bool {
        let name = &self.task.problem.groups[group].name;
        entry.graded.groups.iter().any(|result| result.name == *name && result.verdict == Verdict::Ac)
    }

    /// `is_accepted` tells, by its index, whether an entry is known to agree with the reference.
    fn vote(&self, test: &Test, group: usize, is_accepted: impl Fn(usize) -> bool) -> Result<Option<Dispute>> {
        let entries = self.entries.iter().enumerate().filter(|(_, entry)| entry.has_vote);
        let voters = entries.map(|(index, entry)| Voter {
            program: &entry.program,
            students: &entry.students,
            is_passing: self.passes(entry, group) && entry.set_aside.is_none(),
            is_accepted: is_accepted(index),
        });
        vote::dispute(self.runner, &self.task.problem, test, &voters.collect_vec())
    }

    /// If the reference is wrong on one of today's tests, those that pass share its mistake, and no search would tell.
    fn dispute_of_a_test(&self) -> Result<Option<Dispute>> {
        let wrong = |test: &Test| {
            let is_wrong = |entry: &&Entry| entry.has_vote && verdict_on(entry.graded, test) == Verdict::Wa;
            self.entries.iter().filter(is_wrong).map(|entry| entry.students.len()).sum()
        };
        for test in most_often_wrong(&self.task.set.tests, wrong) {
            let is_accepted = |index: usize| verdict_on(self.entries[index].graded, test) == Verdict::Ac;
            if let Some(dispute) = self.vote(test, test.group, is_accepted)? {
                return Ok(Some(dispute));
            }
        }
        Ok(None)
    }

    /// The numbers of the inputs to add to a group.
    fn in_group(&mut self, group: usize, source: &InputSource) -> Result<Result<Vec<u16>, Dispute>> {
        if !self.entries.iter().any(|entry| self.passes(entry, group)) {
            return Ok(Ok(Vec::new()));
        }
        let found = self.new_inputs(source)?;
        let tests = found.iter().map(|it| it.test.clone()).collect_vec();
        let verdicts = self.verdicts(group, &tests)?;
        let mut catches = vec![BTreeSet::new(); tests.len()];
        let mut wrong = vec![0; tests.len()];
        for (index, verdicts) in verdicts.iter().enumerate() {
            for (&at, &verdict) in verdicts.iter().filter(|(_, verdict)| verdict.is_failure()) {
                catches[at].insert(index);
                wrong[at] += if verdict == Verdict::Wa { self.entries[index].students.len() } else { 0 };
            }
        }
        let chosen = cover::fewest(&catches);

        let all = Vec::from_iter(0..tests.len());
        for &at in most_often_wrong(&all, |at| wrong[*at]).chain(&chosen).unique() {
            let is_accepted = |index: usize| verdicts[index].get(&at) == Some(&Verdict::Ac);
            if let Some(dispute) = self.vote(&tests[at], group, is_accepted)? {
                return Ok(Err(dispute));
            }
        }
        for &at in &chosen {
            self.used.insert(tests[at].hash);
            catches[at].iter().for_each(|index| self.entries[*index].is_caught = true);
        }
        Ok(Ok(chosen.into_iter().map(|at| found[at].number).collect()))
    }

    /// The smallest come first, since they make the better tests and are the easier to check by hand.
    fn new_inputs(&self, source: &InputSource) -> Result<Vec<Found>> {
        let mut search = Search::new(source, ROOM);
        let mut found = Vec::new();
        while let Some(batch) = search.next_batch()? {
            found.extend(batch);
        }
        let new = found.into_iter().filter(|it| !self.used.contains(&it.test.hash)).unique_by(|it| it.test.hash);
        Ok(new.sorted_by_key(|it| it.size).collect())
    }

    /// Those of each entry. One that does not pass the group today, or is set aside, has none.
    fn verdicts(&mut self, group: usize, tests: &[Test]) -> Result<Vec<Verdicts>> {
        let results = self.runner.map(&self.entries, |entry| {
            Ok(match self.passes(entry, group) && entry.set_aside.is_none() {
                true => trial::verdicts(self.runner, &self.task.problem, &entry.program, tests),
                false => Ok(Verdicts::new()),
            })
        })?;
        for (entry, result) in self.entries.iter_mut().zip(&results) {
            if let Err(error) = result {
                entry.set_aside = Some(text::printable(format!("{error:#}").as_bytes()));
            }
        }
        Ok(results.into_iter().map(Result::unwrap_or_default).collect())
    }
}

/// Those worth a vote, given how many students get each wrong. Among equals, the order is kept.
fn most_often_wrong<T>(inputs: &[T], wrong: impl Fn(&T) -> usize) -> impl Iterator<Item = &T> {
    let counted = inputs.iter().map(|input| (input, wrong(input))).filter(|(_, wrong)| *wrong > 1);
    counted.sorted_by_key(|(_, wrong)| std::cmp::Reverse(*wrong)).map(|(input, _)| input).take(MOST_VOTES)
}
