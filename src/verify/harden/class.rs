//! The fewest tests that fail the submissions which pass a group today and are wrong all the same.
//!
//! In a large class, each program first gets its own share of a group's inputs. Students make the same mistakes, so all
//! then get the inputs that any has failed.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;
use itertools::{Itertools, izip};

use super::search::{Found, Search};
use super::trial::{self, Verdicts};
use super::vote::{self, Dispute, Voter};
use super::{Addition, ClassFindings, SetAside, cover};
use crate::build::Program;
use crate::class::{Submission, Work};
use crate::generate::{InputSource, Oracle};
use crate::grade::Task;
use crate::results::{Graded, Verdict};
use crate::runner::Runner;
use crate::store::{Hash, Key};
use crate::test::Test;
use crate::text;
use crate::units::ByteSize;

/// For the larger inputs of each group. Every program that passes reads all of them.
const ROOM: ByteSize = ByteSize::mib(4);
/// The runs of the first round, for a class of compiled programs and for one of those that start a runtime.
const RUNS: usize = 60_000;
const RUNS_WITH_RUNTIME: usize = 15_000;
/// The inputs that a program gets of each group, however large the class is.
const LEAST_SHARE: usize = 150;
/// About how many inputs the second round has.
const MOST_FAILED: usize = 100;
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
    oracle: &'a Oracle<'a>,
    task: &'a Task,
    entries: Vec<Entry<'a>>,
    /// The hashes of today's inputs and of those chosen. A set takes no input twice, not even in two groups.
    used: HashSet<Hash>,
    /// Entries times groups. Who passes has no part in it, so that hardening twice gives a program the same share.
    shares: usize,
}

/// `graded` has today's result of each submission. There are no additions if the reference is suspect.
pub fn additions(
    oracle: &Oracle,
    task: &Task,
    sources: &[(usize, InputSource)],
    submissions: &[Submission],
    graded: &[Graded],
    findings: &mut ClassFindings,
) -> Result<Vec<Addition>> {
    let entries = entries(oracle.runner, task, submissions, graded)?;
    let used = task.set.tests.iter().map(|test| test.input.hash()).try_collect()?;
    let mut hunt = Hunt { oracle, task, shares: entries.len() * sources.len(), entries, used };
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
        vote::dispute(self.oracle.runner, &self.task.problem, test, &voters.collect_vec())
    }

    /// If the reference is wrong on one of today's tests, those that pass share its mistake, and no search would tell.
    fn dispute_of_a_test(&self) -> Result<Option<Dispute>> {
        let wrong = |test: &Test| {
            let is_wrong = |entry: &&Entry| entry.has_vote && verdict_on(entry.graded, test) == Verdict::Wa;
            self.entries.iter().filter(is_wrong).map(|entry| entry.students.len()).sum()
        };
        // A named test may have any input, so it cannot be asked as a generated one.
        let is_named = |test: &&Test| self.task.problem.stored_as(test).is_some_and(|stored| stored.named.is_some());
        let tests = self.task.set.tests.iter().filter(|test| !is_named(test)).cloned().collect_vec();
        for test in most_often_wrong(&tests, wrong) {
            let answer = self.oracle.answer(&test.input, true)?;
            let whole = Test::new(&test.name, test.group, true, test.input.clone(), answer)?;
            let is_accepted = |index: usize| verdict_on(self.entries[index].graded, test) == Verdict::Ac;
            if let Some(dispute) = self.vote(&whole, test.group, is_accepted)? {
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
        let mut found = inputs(source)?;
        let count = found.len();
        found.retain(|it| !self.used.contains(&it.input_hash));
        let tests = found.iter().map(|it| it.test.clone()).collect_vec();
        let mut verdicts = vec![Verdicts::new(); self.entries.len()];
        let shares = self.shares;
        self.run(group, &tests, &mut verdicts, |entry, at| entry.has_in_share(found[at].number, count, shares))?;
        let failed = failed_inputs(&verdicts);
        self.run(group, &tests, &mut verdicts, |_, at| failed.contains(&at))?;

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
            self.used.insert(found[at].input_hash);
            catches[at].iter().for_each(|index| self.entries[*index].is_caught = true);
        }
        Ok(Ok(chosen.into_iter().map(|at| found[at].number).collect()))
    }

    /// Runs the entries that pass the group on the tests that `is_chosen` gives them, and adds to their `verdicts`.
    fn run(
        &mut self,
        group: usize,
        tests: &[Test],
        verdicts: &mut [Verdicts],
        is_chosen: impl Fn(&Entry, usize) -> bool + Sync,
    ) -> Result<()> {
        let results =
            self.oracle.runner.map(&self.entries.iter().zip(&*verdicts).collect_vec(), |(entry, known)| {
                if !self.passes(entry, group) || entry.set_aside.is_some() {
                    return Ok(Ok(Verdicts::new()));
                }
                let chosen =
                    (0..tests.len()).filter(|at| !known.contains_key(at) && is_chosen(entry, *at)).collect_vec();
                Ok(trial::verdicts(self.oracle.runner, &self.task.problem, &entry.program, tests, &chosen))
            })?;
        for (entry, known, result) in izip!(&mut self.entries, verdicts, results) {
            match result {
                Ok(more) => known.extend(more),
                Err(error) => {
                    entry.set_aside = Some(text::printable(format!("{error:#}").as_bytes()));
                    known.clear();
                }
            }
        }
        Ok(())
    }
}

impl Entry<'_> {
    /// Whether it gets this one of `count` inputs. That depends on its source, and not on names or the compiler.
    fn has_in_share(&self, number: u16, count: usize, shares: usize) -> bool {
        let runs = if self.program.needs_runtime() { RUNS_WITH_RUNTIME } else { RUNS };
        let source = self.graded.source_hash.as_deref().unwrap_or_default();
        let hash = Key::new("share").bytes(source).bytes(number.to_le_bytes()).finish().0;
        usize::from(u16::from_le_bytes([hash[0], hash[1]])) % count < LEAST_SHARE.max(runs / shares)
    }
}

/// Each once. The smallest come first, since they make the better tests and are the easier to check by hand.
fn inputs(source: &InputSource) -> Result<Vec<Found>> {
    let mut search = Search::new(source, ROOM);
    let mut found = Vec::new();
    while let Some(batch) = search.next_batch()? {
        found.extend(batch);
    }
    Ok(found.into_iter().unique_by(|it| it.input_hash).sorted_by_key(|it| it.size).collect())
}

/// The first failures of each program, equally many of each.
fn failed_inputs(verdicts: &[Verdicts]) -> BTreeSet<usize> {
    let failures = |own: &Verdicts| own.keys().copied().filter(|at| own[at].is_failure()).collect_vec();
    let failing = verdicts.iter().map(failures).filter(|failures| !failures.is_empty()).collect_vec();
    let each = MOST_FAILED.div_ceil(failing.len().max(1));
    failing.into_iter().flat_map(|failures| failures.into_iter().take(each)).collect()
}

/// Those worth a vote, given how many students get each wrong. Among equals, the order is kept.
fn most_often_wrong<T>(inputs: &[T], wrong: impl Fn(&T) -> usize) -> impl Iterator<Item = &T> {
    let counted = inputs.iter().map(|input| (input, wrong(input))).filter(|(_, wrong)| *wrong > 1);
    counted.sorted_by_key(|(_, wrong)| std::cmp::Reverse(*wrong)).map(|(input, _)| input).take(MOST_VOTES)
}
