//! Holds each known solution to what is expected of it, and measures the room under the time limit.

use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::findings::{Margin, SolutionCheck, Verification};
use crate::build::{Built, Program};
use crate::grade::{Marks, Standing, Task};
use crate::problem::{Bound, KnownSolution, Problem, Rule};
use crate::results::Verdict;
use crate::runner::{Outcome, Runner};
use crate::test::{Scores, Test};
use crate::units::{Points, show_duration};

/// A suggested limit is this many times what the slowest right program needs.
const HEADROOM: f64 = 3.0;

/// What was found about one solution.
struct Report {
    check: SolutionCheck,
    faults: Vec<String>,
    warnings: Vec<String>,
    /// Its slowest run among those that bound the time limit from below.
    slowest_ms: Option<f64>,
}

/// One built solution on a problem.
struct Solution<'a> {
    runner: &'a Runner,
    task: &'a Task,
    known: &'a KnownSolution,
    program: &'a Program,
    standing: &'a Standing,
}

pub fn check(runner: &Runner, task: &Task, reference_ms: Option<f64>, found: &mut Verification) -> Result<()> {
    let (problem, solutions) = (&task.problem, &task.problem.expectations.solutions);
    let mut times = Vec::new();
    for (known, report) in solutions.iter().zip(runner.map(solutions, |known| Ok(report(runner, task, known)))?) {
        let about = |what: String| format!("{} {what}", known.label());
        match report {
            Ok(Report { check, faults, warnings, slowest_ms }) => {
                found.solutions.push(check);
                found.faults.extend(faults.into_iter().map(about));
                found.warnings.extend(warnings.into_iter().map(about));
                times.extend(slowest_ms.map(|ms| (known.name.clone(), ms)));
            }
            Err(why) => found.add_not_run(&known.label(), &why),
        }
    }
    if problem.timing.is_some() && !found.solutions.iter().any(|check| check.verdict == Verdict::Ac) {
        found.faults.push("no jury submission that could be run is accepted".into());
    }
    // A slow but plain reference is a good oracle, if an accepted solution shows that the limit can be met.
    let is_slow = |ms: f64| ms / 1e3 > problem.limits.time.as_secs_f64();
    if let Some(ms) = reference_ms.filter(|ms| !is_slow(*ms) || times.is_empty()) {
        times.push(("the reference".into(), ms));
        let took = show_duration(Duration::from_secs_f64(ms / 1e3));
        let fault = format!("the reference needs {took}, and no accepted solution shows that the limit can be met");
        found.faults.extend(is_slow(ms).then_some(fault));
    }
    let slowest = times.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    found.time = slowest.filter(|_| problem.kind.limits().is_none()).map(|(name, ms)| margin(problem, name, ms));
    Ok(())
}

fn margin(problem: &Problem, slowest: String, ms: f64) -> Margin {
    let needed = (ms * HEADROOM).ceil() as u64;
    let round = [500, 1000, 1500].into_iter().find(|round| *round >= needed).unwrap_or(needed.next_multiple_of(1000));
    let suggested_ms = problem.timing.map_or(round, |timing| timing.limit_for(ms).as_millis() as u64);
    let limit_ms = problem.limits.time.as_millis() as u64;
    Margin { limit_ms, slowest, slowest_ms: (ms * 10.0).round() / 10.0, suggested_ms }
}

/// An error says why it could not be run.
fn report(runner: &Runner, task: &Task, known: &KnownSolution) -> Result<Report> {
    let shown = known.rules.first().map(|rule| if rule.required.is_empty() { &rule.permitted } else { &rule.required });
    let is_stated = shown.is_some() || !known.expected.is_empty();
    ensure!(is_stated, "neither its folder nor submissions.yaml says what to expect of it");
    let (name, expected) = (known.name.clone(), shown.unwrap_or(&known.expected).clone());
    let check = SolutionCheck { name, expected, verdict: Verdict::Ce, score: None, test: None, holds: true };
    let mut report = Report { check, faults: Vec::new(), warnings: Vec::new(), slowest_ms: None };
    let source = known.source(&*task.problem.kind, &task.problem.source_rules)?;
    let standing = &Standing::of(&task.problem, &source)?;
    let refusal = standing.refusal();
    match refusal.clone().map_or_else(|| runner.builder.build(&source), |reasons| Ok(Built::Failed(reasons)))? {
        Built::Failed(_) if known.expected.contains(&Verdict::Ce) => {}
        Built::Failed(reasons) if refusal.is_some() => report.faults.push(format!("breaks a rule:\n{reasons}")),
        Built::Failed(messages) => report.faults.push(format!("does not compile:\n{messages}")),
        Built::Program(program) => {
            if let Err(error) = (Solution { runner, task, known, program: &program, standing }).judge(&mut report) {
                report.check.verdict = Verdict::Je;
                report.faults.push(format!("gets JE: {error:#}"));
            }
        }
    }
    report.check.holds = report.faults.is_empty();
    Ok(report)
}

impl Solution<'_> {
    fn outcomes(&self, all_tests: bool) -> Result<Vec<Outcome>> {
        let outcomes = self.task.outcomes(self.runner, self.program, all_tests);
        let error = outcomes.iter().filter(|outcome| outcome.verdict == Verdict::Je).find_map(|it| it.reason.clone());
        error.map_or(Ok(outcomes), |reason| anyhow::bail!(reason))
    }

    /// The tests that were run, with their outcomes.
    fn runs<'o>(&'o self, outcomes: &'o [Outcome]) -> impl Iterator<Item = (&'o Test, &'o Outcome)> {
        self.task.set.tests.iter().zip(outcomes).filter(|(_, outcome)| outcome.verdict != Verdict::Skipped)
    }

    fn judge(&self, report: &mut Report) -> Result<()> {
        let Self { runner, task, known, program, standing } = *self;
        let (problem, mut outcomes) = (&task.problem, self.outcomes(false)?);
        let marks = task.marks(runner, &outcomes, standing)?;
        if let Some(doubt) = standing.doubt(marks.root.score, marks.groups.iter().map(|mark| mark.score)) {
            report.check.verdict = Verdict::Review;
            report.faults.push(format!("gets REVIEW: {doubt}"));
            return Ok(());
        }
        // Rules speak of the root's verdict, which may be AC with only a part of the points.
        let verdict = if known.rules.is_empty() { marks.verdict } else { marks.root.verdict };
        let (score, best) = (Points::new(marks.root.score), problem.groups.root.points);
        let failure = self.runs(&outcomes).find(|(_, outcome)| outcome.verdict.is_failure());
        let timed = self.runs(&outcomes).filter(|(test, _)| known.bounds(Bound::Lower, &test.name));
        let factor = problem.time_factor(&program.source.language);
        report.slowest_ms = timed.map(|(_, outcome)| outcome.cpu_ms / factor).reduce(f64::max);
        report.check.verdict = verdict;
        report.check.score = problem.expectations.shows_scores.then_some(score);
        report.check.test = failure.map(|(test, _)| test.name.clone());

        let is_full = score >= best && failure.is_none();
        let can_be_full = problem.groups.has_best_score;
        if known.is_partial && verdict != Verdict::Ac {
            report.faults.push(format!("should earn a part of the points, but gets {verdict}"));
        } else if known.is_partial && is_full && can_be_full {
            report.warnings.push("earns all of the points".into());
        } else if known.expected == [Verdict::Ac] && verdict == Verdict::Ac {
            let is_scored = problem.check.checker.as_ref().is_some_and(|checker| checker.scores != Scores::Ignored);
            if let Some((test, outcome)) = failure {
                report.warnings.push(format!("is accepted, but gets {} on test {}", outcome.verdict, test.name));
            } else if !is_full && is_scored && can_be_full {
                report.warnings.push(format!("earns only {score} of {best}"));
            }
        }
        if known.rules.is_empty() && !known.expected.contains(&verdict) {
            let by_rule = || standing.broken_rules(problem).first().map(|rule| format!(", since {}", rule.reason));
            let place = report.check.test.as_ref().map(|test| format!(" on test {test}"));
            let place = place.or_else(by_rule).unwrap_or_default();
            report.faults.push(format!("should get {}, but gets {verdict}{place}", known.expected[0]));
        } else if !is_among(verdict, &known.expected) {
            // More tests cannot mend a verdict that is forbidden outright.
            if known.rules.iter().all(|rule| self.forbidden(rule, &outcomes).is_none()) {
                outcomes = self.outcomes(true)?;
            }
            report.faults.extend(known.rules.iter().filter_map(|rule| self.breach(rule, &outcomes, &marks)));
        }
        if report.faults.is_empty() && known.rules.iter().any(|rule| rule.bound() == Bound::Upper) {
            report.warnings.extend(self.barely_too_slow(&outcomes));
        }
        Ok(())
    }

    fn forbidden(&self, rule: &Rule, outcomes: &[Outcome]) -> Option<String> {
        let is_forbidden = |verdict| !rule.permitted.is_empty() && !is_among(verdict, &rule.permitted);
        let (test, outcome) =
            self.runs(outcomes).find(|(test, it)| rule.covers(&test.name) && is_forbidden(it.verdict))?;
        let permitted = rule.permitted.iter().join(" or ");
        Some(format!("may get only {permitted}, but gets {} on test {}", outcome.verdict, test.name))
    }

    fn breach(&self, rule: &Rule, outcomes: &[Outcome], marks: &Marks) -> Option<String> {
        let place = rule.about.as_ref().map_or("any test".into(), |pattern| format!("`{}`", pattern.text));
        let any = |holds: &dyn Fn(&Outcome) -> bool| {
            self.runs(outcomes).any(|(test, it)| rule.covers(&test.name) && holds(it))
        };
        if let Some(fault) = self.forbidden(rule, outcomes) {
            return Some(fault);
        } else if !rule.required.is_empty() && !any(&|outcome| is_among(outcome.verdict, &rule.required)) {
            return Some(format!("should get {}, but does not on {place}", rule.required.iter().join(" or ")));
        } else if let Some(message) = &rule.message
            && !any(&|outcome| outcome.detail.as_ref().is_some_and(|detail| detail.message.contains(message)))
        {
            return Some(format!("does not get the message `{message}` on {place}"));
        }
        let [least, most] = rule.score?;
        let groups = &self.task.problem.groups;
        let outermost =
            groups.iter().zip(&marks.groups).filter(|(group, _)| !rule.covers(&groups.at(group.parent).path));
        let (group, mark) = [(&groups.root, &marks.root)]
            .into_iter()
            .chain(outermost)
            .find(|(group, mark)| rule.covers(&group.path) && !(least - 1e-6..=most + 1e-6).contains(&mark.score))?;
        let wanted = if least == most { least.to_string() } else { format!("from {least} to {most}") };
        let place = if group.path.is_empty() { String::new() } else { format!(" on {}", group.path) };
        Some(format!("should earn {wanted}{place}, but earns {}", Points::new(mark.score)))
    }

    /// A slow solution that would pass with a little more time may pass on a faster machine.
    fn barely_too_slow(&self, outcomes: &[Outcome]) -> Option<String> {
        let margin = self.task.problem.timing.map(|timing| timing.margin).filter(|margin| *margin > 1.0)?;
        let mut longer = self.task.clone();
        longer.problem.limits.time = longer.problem.limits.time.mul_f64(margin);
        let tests = self.task.set.tests.iter().zip(outcomes);
        let may_be_slow = tests.filter(|(_, it)| matches!(it.verdict, Verdict::Tle | Verdict::Skipped));
        for (test, _) in may_be_slow.filter(|(test, _)| self.known.bounds(Bound::Upper, &test.name)) {
            longer.set.tests = vec![test.clone()];
            if is_among(longer.outcomes(self.runner, self.program, true)[0].verdict, &[Verdict::Tle]) {
                return None;
            }
        }
        let limit = show_duration(longer.problem.limits.time);
        Some(format!("is only just too slow: no run of it needs more than {limit}"))
    }
}

/// The package format knows no MLE or OLE, and each judge counts them as something else.
fn is_among(verdict: Verdict, allowed: &[Verdict]) -> bool {
    let also: &[_] = match verdict {
        Verdict::Mle => &[Verdict::Re],
        Verdict::Ole => &[Verdict::Wa, Verdict::Tle, Verdict::Re],
        _ => &[],
    };
    allowed.iter().any(|own| *own == verdict || also.contains(own))
}
