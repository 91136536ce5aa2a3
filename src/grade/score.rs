//! From the outcomes of tests to a verdict and a score.

use super::Task;
use crate::problem::{Problem, SAMPLES, Scoring, Test};
use crate::results::{Graded, GroupResult, TestResult, Verdict};
use crate::runner::Outcome;
use crate::sandbox::Facts;
use crate::units::Points;

/// How many public failures, and how many hidden ones, keep their excerpts.
const DETAILED: usize = 3;

/// Whether failing one test leaves a later one nothing to decide.
pub fn makes_moot(problem: &Problem, failed: &Test, later: &Test) -> bool {
    failed.group == later.group && problem.groups[failed.group].scoring == Scoring::All
}

/// A test with no outcome that is not moot was never reached, and leaves the score unknown.
pub fn fill_in(graded: &mut Graded, task: &Task, outcomes: Vec<Option<Outcome>>, all_tests: bool) {
    let problem = &task.problem;
    let (mut failed, mut detailed) = (Vec::<&Test>::new(), [0; 2]);
    let mut by_group = vec![Vec::new(); problem.groups.len()];
    graded.tests.reserve_exact(outcomes.len());
    for (test, outcome) in task.set.tests.iter().zip(outcomes) {
        // A second worker may have run it before the failure was known.
        let is_moot = failed.iter().any(|failed| makes_moot(problem, failed, test));
        let outcome = outcome.filter(|_| all_tests || !is_moot);
        let unrun = if is_moot { Verdict::Skipped } else { Verdict::Je };
        let Outcome { verdict, cpu_ms, wall_ms, memory_kib, reason, mut detail } =
            outcome.unwrap_or_else(|| Outcome::new(unrun, &Facts::default()));
        if verdict.is_failure() {
            failed.push(test);
            detailed[usize::from(test.hidden)] += 1;
            detail = detail.filter(|_| detailed[usize::from(test.hidden)] <= DETAILED);
        } else if verdict == Verdict::Je && graded.message.is_none() {
            graded.message = reason.clone();
        }
        by_group[test.group].push(verdict);
        let (name, group, hidden) = (test.name.clone(), problem.groups[test.group].name.clone(), test.hidden);
        graded.tests.push(TestResult { name, group, hidden, verdict, cpu_ms, wall_ms, memory_kib, reason, detail });
    }
    for (group, verdicts) in problem.groups.iter().zip(&by_group).skip(SAMPLES + 1) {
        let verdict = overall(verdicts.iter().copied());
        let share = match group.scoring {
            Scoring::Each if verdict != Verdict::Ac => {
                verdicts.iter().filter(|&&verdict| verdict == Verdict::Ac).count() as f64 / verdicts.len() as f64
            }
            _ => f64::from(verdict == Verdict::Ac),
        };
        let score = (verdict != Verdict::Je).then(|| Points::new(group.points.0 * share));
        graded.groups.push(GroupResult { name: group.name.clone(), verdict, score, max_score: group.points });
    }
    graded.verdict = overall(graded.tests.iter().map(|test| test.verdict));
    let total = graded.groups.iter().filter_map(|group| group.score).map(|score| score.0).sum();
    graded.score = (graded.verdict != Verdict::Je).then(|| Points::new(total));
}

/// JE if there is one, since the score is then unknown; else the first failure.
fn overall(mut verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    let unknown = verdicts.clone().find(|&verdict| verdict == Verdict::Je);
    unknown.or_else(|| verdicts.find(|verdict| verdict.is_failure())).unwrap_or(Verdict::Ac)
}
