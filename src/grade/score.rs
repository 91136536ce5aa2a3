//! From the outcomes of tests to a verdict and a score.

use super::Task;
use crate::problem::package::Package;
use crate::problem::{Group, Problem, SAMPLES, Scoring, Test};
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
        let Outcome { verdict, cpu_ms, wall_ms, memory_kib, reason, public_reason, mut detail, .. } =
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
        graded.tests.push(TestResult {
            name,
            group,
            hidden,
            verdict,
            cpu_ms,
            wall_ms,
            memory_kib,
            reason,
            public_reason,
            detail,
        });
    }
}

/// What a group's score is made from.
#[derive(Clone, Default)]
struct Tally {
    /// Of its samples, and then of its own tests.
    verdicts: Vec<Verdict>,
    /// What each of its own tests earned, from 0 to 1.
    shares: Vec<f64>,
    failed_samples: usize,
}

impl Tally {
    fn with_samples(&self, samples: &[Verdict]) -> Self {
        let failed_samples = self.failed_samples + samples.iter().filter(|verdict| verdict.is_failure()).count();
        Self { verdicts: [samples, &self.verdicts].concat(), shares: self.shares.clone(), failed_samples }
    }

    /// A sample earns nothing, and failing it costs as much as failing one of the group's tests.
    fn points(&self, group: &Group) -> f64 {
        let shares = self.shares.iter().copied();
        let share = match group.scoring {
            Scoring::Each if !self.shares.is_empty() => {
                (shares.sum::<f64>() - self.failed_samples as f64).max(0.0) / self.shares.len() as f64
            }
            _ if self.failed_samples > 0 => 0.0,
            _ => shares.fold(1.0, f64::min),
        };
        group.points.0 * share
    }
}

fn tallies(task: &Task, results: &[TestResult], outcomes: &[Option<Outcome>]) -> Vec<Tally> {
    let groups = &task.problem.groups;
    let mut tallies = vec![Tally::default(); groups.len()];
    let mut unplaced = Vec::new();
    for ((test, result), outcome) in task.set.tests.iter().zip(results).zip(outcomes) {
        if test.group == SAMPLES {
            match test.charged_to {
                Some(at) => tallies[at] = tallies[at].with_samples(&[result.verdict]),
                None => unplaced.push(result.verdict),
            }
            continue;
        }
        tallies[test.group].verdicts.push(result.verdict);
        tallies[test.group].shares.push(match outcome.as_ref().and_then(|outcome| outcome.score) {
            Some(Score::Share(share)) if result.verdict == Verdict::Ac => share,
            _ => f64::from(result.verdict == Verdict::Ac),
        });
    }
    // A guess must not cost marks, so samples of no known group count where they cost this submission least.
    let cost = |at: usize| tallies[at].points(&groups[at]) - tallies[at].with_samples(&unplaced).points(&groups[at]);
    let with_points = (0..groups.len()).filter(|at| groups[*at].points.0 > 0.0);
    if let Some(at) = with_points.min_by(|a, b| cost(*a).total_cmp(&cost(*b))) {
        tallies[at] = tallies[at].with_samples(&unplaced);
    }
    tallies
}

fn score_by_groups(graded: &mut Graded, task: &Task, outcomes: &[Option<Outcome>]) {
    let tallies = tallies(task, &graded.tests, outcomes);
    for (group, tally) in task.problem.groups.iter().zip(&tallies).skip(SAMPLES + 1) {
        let verdict = overall(tally.verdicts.iter().copied());
        let score = (verdict != Verdict::Je).then(|| Points::new(tally.points(group)));
        graded.groups.push(GroupResult { name: group.name.clone(), verdict, score, max_score: group.points });
    }
    if graded.verdict == Verdict::Je {
        graded.score = None;
        return;
    }
    let total = Points::new(graded.groups.iter().filter_map(|group| group.score).map(|score| score.0).sum());
    graded.score = Some(total);
    // Only a group without points can have failed, and its own row says so.
    if total.0 > 0.0 && graded.groups.iter().all(|group| group.verdict == Verdict::Ac || group.max_score.0 == 0.0) {
        graded.verdict = Verdict::Ac;
    }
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
