//! `judge gen --harden`: searches for hidden tests that fail programs which pass today.
//!
//! `search` gives the inputs. `known` tries them on mutants and wrong solutions, and `class` on students' work.

mod class;
mod cover;
mod grades;
mod known;
mod search;
mod trial;
mod vote;

use anyhow::{Result, ensure};
use serde::Serialize;

pub use grades::{Grade, GradeChange};
pub use vote::Dispute;

use crate::class::Submission;
use crate::generate::hardening::Hardening;
use crate::generate::{self, InputSource, Oracle, Recipe};
use crate::grade::Task;
use crate::problem::Course;
use crate::runner::Runner;
use crate::test::SAMPLES;

/// What the new tests should fail.
#[derive(Clone, Copy)]
pub struct Targets<'a> {
    /// The wrong solutions that pass, and the survivors among at most this many mutants.
    pub known: Option<usize>,
    /// The submissions to this problem.
    pub class: Option<&'a [Submission]>,
}

#[derive(Debug, Default, Serialize)]
pub struct Hardened {
    pub added: usize,
    pub killed: Vec<String>,
    pub alive: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<ClassFindings>,
}

#[derive(Debug, Default, Serialize)]
pub struct ClassFindings {
    /// How many submissions pass some group today, and so were tried.
    pub tried: usize,
    /// The students whose submissions fail an input of a group that they pass today.
    pub caught: Vec<String>,
    pub set_aside: Vec<SetAside>,
    /// If there is one, nothing was added.
    pub suspect: Option<Dispute>,
    pub changes: Vec<GradeChange>,
}

/// A submission for which no test is added, although it may be wrong.
#[derive(Debug, Serialize)]
pub struct SetAside {
    pub student: String,
    pub reason: String,
}

/// An input of the search, by its group's index and its number.
type Addition = (usize, u16);

/// Adds to the problem's `hardening.json`, and gives `task` the set that follows from it.
pub fn harden(runner: &Runner, course: &Course, task: &mut Task, targets: Targets) -> Result<Hardened> {
    let problem = &task.problem;
    ensure!(problem.is_generated(), "problem {} has no `input` and `reference` to make tests from", problem.id);
    let oracle = Oracle::new(runner, problem)?;
    let recipe = Recipe::of(course, problem)?;
    let secret = course.secret()?;
    let source = |group: usize| (group, InputSource::secret(&oracle, &problem.groups[group], recipe, secret.expose()));
    let has_tests = |group: &usize| task.set.tests.iter().any(|test| test.group == *group);
    let sources: Vec<_> = (SAMPLES + 1..problem.groups.len()).filter(has_tests).map(source).collect();

    let mut hardened = Hardened::default();
    let mut additions = Vec::new();
    let before = targets.class.map(|submissions| grades::of(runner, task, submissions)).transpose()?;
    if let Some((submissions, before)) = targets.class.zip(before.as_ref()) {
        let findings = hardened.class.insert(ClassFindings::default());
        additions = class::additions(&oracle, task, &sources, submissions, before, findings)?;
        if findings.suspect.is_some() {
            return Ok(hardened);
        }
    }
    if let Some(most_mutants) = targets.known {
        additions.extend(known::additions(runner, task, &sources, most_mutants, &mut hardened)?);
    }

    let mut hardening = Hardening::read(problem)?;
    for (group, number) in additions {
        let numbers = hardening.groups.entry(problem.groups[group].name.clone()).or_default();
        hardened.added += usize::from(numbers.insert(number));
    }
    if hardened.added == 0 && !hardening.is_outdated() {
        return Ok(hardened);
    }
    hardening.write(problem)?;
    task.set = generate::tests(runner, course, problem)?;
    if let (Some(submissions), Some(before), Some(findings)) = (targets.class, before, &mut hardened.class) {
        findings.changes = grades::changes(&before, &grades::of(runner, task, submissions)?);
    }
    Ok(hardened)
}
