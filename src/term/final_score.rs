//! One student's final score on one problem. Pure.

use std::collections::HashMap;

use itertools::Itertools;
use jiff::SignedDuration;
use jiff::civil::DateTime;

use crate::results::{AttemptRule, Graded, GroupInfo, GroupResult, Lms, Policy, ProblemInfo, Step, Verdict};
use crate::units::Points;
use crate::{dates, text};

const DAY_SECONDS: u64 = 24 * 60 * 60;

/// All that the teacher has said about one submission.
#[derive(Default)]
pub struct Adjustment {
    pub groups: HashMap<String, Points>,
    pub score: Option<Points>,
    pub due: Option<DateTime>,
    pub comments: Vec<String>,
}

struct Scorer<'a> {
    groups: &'a [GroupInfo],
    /// With the student's own due time.
    policy: Policy,
    adjustment: &'a Adjustment,
}

/// The attempt that counts, with the others in it. `attempts` has at least one, and the earliest first.
pub fn of(mut attempts: Vec<Graded>, info: Option<&ProblemInfo>, adjustment: &Adjustment) -> Graded {
    let mut policy = info.map(|info| info.policy.clone()).unwrap_or_default();
    policy.due = adjustment.due.or(policy.due);
    let scorer = Scorer { groups: info.map_or(&[], |info| &info.groups), policy, adjustment };
    attempts.iter_mut().for_each(|graded| scorer.reset(graded));
    let (chosen, why) = scorer.choose(&attempts);
    let mut graded = attempts.remove(chosen);
    let which = format!(", on attempt {} of {}, {why}", chosen + 1, attempts.len() + 1);
    scorer.score(&mut graded, if attempts.is_empty() { "" } else { &which });
    if scorer.policy.attempt == AttemptRule::Best && graded.raw_score.is_none() {
        let known = attempts.iter().filter_map(|it| Some((it.attempt?, it.raw_score?.0 - scorer.late_cost(it))));
        if let Some((number, points)) = known.max_by(|a, b| a.1.total_cmp(&b.1)) {
            let points = Points::new(points.max(0.0));
            graded.fallback = Some(format!("attempt {number} earns {points} from the tests, after any lateness"));
        }
    }
    graded.other_attempts = attempts;
    graded
}

fn step(what: String, change: Option<f64>) -> Step {
    Step { what, change: change.map(Points::new) }
}

fn sum(steps: &[Step]) -> Option<f64> {
    steps.iter().map(|step| Some(step.change?.0)).sum()
}

impl Scorer<'_> {
    /// Leaves what the tests gave, and marks lateness.
    fn reset(&self, graded: &mut Graded) {
        graded.score = graded.raw_score;
        graded.steps.clear();
        graded.fallback = None;
        graded.is_overridden = false;
        graded.comments.clear();
        graded.groups.retain(|group| !group.manual);
        let days = self.days_late(graded);
        if let Some(origin) = graded.origin.as_mut().filter(|_| self.policy.due.is_some()) {
            origin.late = days.map_or(origin.late, |days| days > 0);
            origin.may_be_late = days.is_none() && matches!(origin.lms, Lms::Blackboard | Lms::Brightspace);
        }
    }

    /// The days begun, if both times are known.
    fn days_late(&self, graded: &Graded) -> Option<u64> {
        let submitted: DateTime = graded.origin.as_ref()?.submitted.as_ref()?.parse().ok()?;
        let grace = SignedDuration::from_secs(self.policy.late.unwrap_or_default().grace_seconds.into());
        let late = submitted.duration_since(self.policy.due?) - grace;
        Some(u64::try_from(late.as_secs()).unwrap_or(0).div_ceil(DAY_SECONDS))
    }

    fn late_cost(&self, graded: &Graded) -> f64 {
        self.days_late(graded).unwrap_or(0) as f64 * self.policy.late.unwrap_or_default().per_day * graded.max_score.0
    }

    fn choose(&self, attempts: &[Graded]) -> (usize, &'static str) {
        let latest = (attempts.len() - 1, "the latest");
        match self.policy.attempt {
            AttemptRule::Latest => latest,
            AttemptRule::OnTime => {
                attempts.iter().rposition(|graded| !graded.is_late()).map_or(latest, |at| (at, "the latest on time"))
            }
            AttemptRule::Best => {
                let manual: f64 = self.groups.iter().filter(|group| group.manual).map(|group| group.max_score.0).sum();
                // An attempt without a score counts if it could be better than all that have one.
                let rank = |graded: &Graded| {
                    let known = graded.raw_score.map(|score| score.0);
                    (
                        Points::new(known.unwrap_or(graded.max_score.0 - manual) - self.late_cost(graded)),
                        known.is_some(),
                    )
                };
                let best =
                    attempts.iter().map(rank).position_max_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.1.cmp(&b.1)));
                best.map_or(latest, |at| (at, "the best"))
            }
        }
    }

    /// What the tests gave, and what the teacher changed of that.
    fn test_steps(&self, graded: &Graded, attempt: &str) -> Vec<Step> {
        let tested = || self.groups.iter().filter(|group| !group.manual);
        let set =
            tested().filter_map(|group| Some((&group.name, *self.adjustment.groups.get(&group.name)?))).collect_vec();
        let is_all_set = !set.is_empty() && set.len() == tested().count();
        let raw = graded.raw_score.map(|score| score.0).or(is_all_set.then_some(0.0));
        let change = |(name, points): (&String, Points)| {
            let own = graded.groups.iter().find(|group| group.name == *name && graded.raw_score.is_some());
            let before = own.and_then(|group| group.score).unwrap_or_default();
            step(format!("{name}, set to {points} by the teacher"), Some(points.0 - before.0))
        };
        [step(format!("From the tests{attempt}"), raw)].into_iter().chain(set.into_iter().map(change)).collect()
    }

    fn late_step(&self, graded: &Graded, so_far: Option<f64>) -> Option<Step> {
        let due = dates::show(self.policy.due?);
        let due = if self.adjustment.due.is_some() { format!("the extension to {due}") } else { due };
        let cost = self.late_cost(graded).min(so_far.unwrap_or(graded.max_score.0).max(0.0));
        let rule = self.policy.late.filter(|_| graded.verdict != Verdict::Missing)?;
        match self.days_late(graded)? {
            0 => self.adjustment.due.map(|_| step(format!("On time for {due}"), Some(0.0))),
            days => {
                let (days, percent) = (text::count(days as usize, "day"), Points::new(rule.per_day * 100.0));
                let floor = if cost < self.late_cost(graded) { ", down to 0" } else { "" };
                Some(step(format!("{days} late for {due}, at {percent}% a day{floor}"), Some(-cost)))
            }
        }
    }

    fn score(&self, graded: &mut Graded, attempt: &str) {
        let mut steps = self.test_steps(graded, attempt);
        for GroupInfo { name, max_score, .. } in self.groups.iter().filter(|group| group.manual).cloned() {
            let score = self.adjustment.groups.get(&name).copied();
            steps.push(step(format!("{name}, given by the teacher out of {max_score}"), score.map(|score| score.0)));
            graded.groups.push(GroupResult { name, verdict: Verdict::Skipped, score, max_score, manual: true });
        }
        steps.extend(self.late_step(graded, sum(&steps)));
        if let Some(score) = self.adjustment.score {
            graded.is_overridden = true;
            steps.retain(|step| step.change.is_some());
            steps.push(step(format!("Set to {score} by the teacher"), sum(&steps).map(|so_far| score.0 - so_far)));
        }
        graded.score = sum(&steps).map(Points::new);
        graded.comments.clone_from(&self.adjustment.comments);
        let is_plain = steps.len() == 1 && attempt.is_empty() && self.adjustment.score.is_none();
        let is_missing = graded.verdict == Verdict::Missing && graded.score.is_none();
        if !is_plain && !is_missing {
            graded.steps = steps;
        }
    }
}
