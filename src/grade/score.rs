//! From the outcomes of tests to a verdict and a score.

use super::Task;
use crate::problem::package::Package;
use crate::problem::{Problem, SAMPLES, Scoring, Test};
use crate::results::{Graded, GroupResult, TestResult, Verdict};
use crate::runner::{Outcome, Runner, Score};
use crate::sandbox::Facts;
use crate::text;
use crate::units::Points;

/// How many public failures, and how many hidden ones, keep their excerpts.
const DETAILED: usize = 3;

/// Whether failing one test leaves a later one nothing to decide.
pub fn makes_moot(problem: &Problem, failed: &Test, later: &Test) -> bool {
    match &problem.package {
        Some(package) => package.tree.makes_moot(failed, later),
        None => failed.group == later.group && problem.groups[failed.group].scoring == Scoring::All,
    }
}

/// A test with no outcome that is not moot was never reached, and leaves the score unknown.
pub fn fill_in(runner: &Runner, graded: &mut Graded, task: &Task, outcomes: Vec<Option<Outcome>>, all_tests: bool) {
    list_tests(graded, task, &outcomes, all_tests);
    graded.verdict = overall(graded.tests.iter().map(|test| test.verdict));
    match &task.problem.package {
        Some(_) if graded.verdict == Verdict::Je => {}
        Some(package) => score_by_tree(runner, graded, task, package, &outcomes),
        None => score_by_groups(graded, task, &outcomes),
    }
}

fn list_tests(graded: &mut Graded, task: &Task, outcomes: &[Option<Outcome>], all_tests: bool) {
    let problem = &task.problem;
    let (mut failed, mut detailed) = (Vec::<&Test>::new(), [0; 2]);
    graded.tests.reserve_exact(outcomes.len());
    for (test, outcome) in task.set.tests.iter().zip(outcomes) {
        // A second worker may have run it before the failure was known.
        let is_moot = failed.iter().any(|failed| makes_moot(problem, failed, test));
        let outcome = outcome.clone().filter(|_| all_tests || !is_moot);
        let unrun = if is_moot { Verdict::Skipped } else { Verdict::Je };
        let Outcome { verdict, cpu_ms, wall_ms, memory_kib, reason, mut detail, .. } =
            outcome.unwrap_or_else(|| Outcome::new(unrun, &Facts::default()));
        if verdict.is_failure() {
            failed.push(test);
            detailed[usize::from(test.hidden)] += 1;
            detail = detail.filter(|_| detailed[usize::from(test.hidden)] <= DETAILED);
        } else if verdict != Verdict::Je {
            detail = None;
        } else if graded.message.is_none() {
            graded.message = reason.clone();
        }
        let (name, group, hidden) = (test.name.clone(), problem.groups[test.group].name.clone(), test.hidden);
        graded.tests.push(TestResult { name, group, hidden, verdict, cpu_ms, wall_ms, memory_kib, reason, detail });
    }
}

fn score_by_groups(graded: &mut Graded, task: &Task, outcomes: &[Option<Outcome>]) {
    let mut by_group = vec![Vec::new(); task.problem.groups.len()];
    for ((test, result), outcome) in task.set.tests.iter().zip(&graded.tests).zip(outcomes) {
        let share = match outcome.as_ref().and_then(|outcome| outcome.score) {
            Some(Score::Share(share)) if result.verdict == Verdict::Ac => share,
            _ => f64::from(result.verdict == Verdict::Ac),
        };
        by_group[test.group].push((result.verdict, share));
    }
    for (group, tests) in task.problem.groups.iter().zip(&by_group).skip(SAMPLES + 1) {
        let verdict = overall(tests.iter().map(|(verdict, _)| *verdict));
        let shares = tests.iter().map(|(_, share)| *share);
        let share = match group.scoring {
            Scoring::Each if !tests.is_empty() => shares.sum::<f64>() / tests.len() as f64,
            _ => shares.fold(1.0, f64::min),
        };
        let score = (verdict != Verdict::Je).then(|| Points::new(group.points.0 * share));
        graded.groups.push(GroupResult { name: group.name.clone(), verdict, score, max_score: group.points });
    }
    let total = graded.groups.iter().filter_map(|group| group.score).map(|score| score.0).sum();
    graded.score = (graded.verdict != Verdict::Je).then(|| Points::new(total));
}

fn score_by_tree(runner: &Runner, graded: &mut Graded, task: &Task, package: &Package, outcomes: &[Option<Outcome>]) {
    let marks = match task.marks(runner, package, outcomes) {
        Ok(marks) => marks,
        Err(error) => {
            (graded.verdict, graded.message) = (Verdict::Je, Some(text::printable(format!("{error:#}").as_bytes())));
            return;
        }
    };
    for (branch, mark) in package.tree.branches.iter().zip(&marks) {
        if let Some(group) = branch.group.map(|at| &task.problem.groups[at]) {
            let (name, score) = (group.name.clone(), Some(Points::new(mark.score)));
            graded.groups.push(GroupResult { name, verdict: mark.verdict, score, max_score: group.points });
        }
    }
    let score = Points::new(marks[0].score);
    graded.score = Some(score);
    // The format calls a part of the points "accepted". Here the first failure says why the rest is missing.
    if marks[0].verdict.is_failure() || score >= graded.max_score && package.has_best_score() {
        graded.verdict = marks[0].verdict;
    }
}

/// JE if there is one, since the score is then unknown; else the first failure.
fn overall(mut verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    let unknown = verdicts.clone().find(|&verdict| verdict == Verdict::Je);
    unknown.or_else(|| verdicts.find(|verdict| verdict.is_failure())).unwrap_or(Verdict::Ac)
}
