//! Holds each of a package's jury submissions to what is expected of it.

use std::slice;

use anyhow::{Result, bail};

use super::solutions::margin;
use super::{SolutionCheck, Verification};
use crate::build::{Built, Program};
use crate::grade::{Mark, Task};
use crate::problem::package::{Bound, Jury, Package, Rule, Scores};
use crate::results::Verdict;
use crate::runner::{Outcome, Runner};
use crate::units::{Points, show_duration};

/// What became of one submission.
struct Hearing {
    check: SolutionCheck,
    faults: Vec<String>,
    warnings: Vec<String>,
    /// Its slowest run among those that bound the time limit from below.
    slowest_ms: Option<f64>,
}

struct Court<'a> {
    runner: &'a Runner,
    task: &'a Task,
    package: &'a Package,
}

pub fn check(runner: &Runner, task: &Task, package: &Package, found: &mut Verification) -> Result<()> {
    let court = Court { runner, task, package };
    let hearings = runner.map(&package.jury, |jury| Ok(court.hear(jury)))?;
    let mut times = Vec::new();
    for (jury, hearing) in package.jury.iter().zip(hearings) {
        let about = |what: String| format!("submissions/{} {what}", jury.name);
        match hearing {
            Ok(Hearing { check, faults, warnings, slowest_ms }) => {
                found.solutions.push(check);
                found.faults.extend(faults.into_iter().map(about));
                found.warnings.extend(warnings.into_iter().map(about));
                times.extend(slowest_ms.map(|ms| (jury.name.clone(), ms)));
            }
            Err(why) => found.not_run.push(format!("submissions/{}: {}", jury.name, first_line(&why))),
        }
    }
    if !found.solutions.iter().any(|check| check.verdict == Verdict::Ac) {
        found.faults.push("no jury submission that could be run is accepted".into());
    }
    let slowest = times.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    found.time = slowest.map(|slowest| {
        let suggested_ms = package.timing.limit_for(slowest.1).as_millis() as u64;
        super::Margin { suggested_ms, ..margin(&task.problem, slowest, false) }
    });
    Ok(())
}

impl Court<'_> {
    /// An error says why it could not be run.
    fn hear(&self, jury: &Jury) -> Result<Hearing> {
        if jury.rules.is_empty() {
            bail!("neither its folder nor submissions.yaml says what to expect of it");
        }
        let source = jury.source(&self.task.problem, &self.package.files, &self.runner.languages)?;
        let usual = if jury.rules[0].required.is_empty() { &jury.rules[0].permitted } else { &jury.rules[0].required };
        let (name, expected) = (jury.name.clone(), usual.clone());
        let check = SolutionCheck { name, expected, verdict: Verdict::Ce, score: None, test: None, holds: true };
        let mut hearing = Hearing { check, faults: Vec::new(), warnings: Vec::new(), slowest_ms: None };
        match self.runner.builder.build(&source)? {
            Built::Failed(_) if jury.enough.contains(&Verdict::Ce) => {}
            Built::Failed(messages) => hearing.faults.push(format!("does not compile:\n{messages}")),
            Built::Program(program) => {
                if let Err(error) = self.weigh(jury, &program, &mut hearing) {
                    hearing.check.verdict = Verdict::Je;
                    hearing.faults.push(format!("gets JE: {error:#}"));
                }
            }
        }
        hearing.check.holds = hearing.faults.is_empty();
        Ok(hearing)
    }

    fn weigh(&self, jury: &Jury, program: &Program, hearing: &mut Hearing) -> Result<()> {
        let Self { runner, task, package } = *self;
        let mut outcomes = task.outcomes(runner, program, false)?;
        let marks = task.marks(runner, package, &outcomes)?;
        let (Mark { verdict, score }, best) = (marks[0], task.problem.max_score());
        let runs =
            || task.set.tests.iter().zip(&outcomes).filter_map(|(test, outcome)| Some((test, outcome.as_ref()?)));
        let failure = runs().find(|(_, outcome)| outcome.verdict.is_failure());
        let timed = runs().filter(|(test, _)| jury.bounds(Bound::Lower, &test.name));
        hearing.slowest_ms = timed.map(|(_, outcome)| outcome.cpu_ms).reduce(f64::max);
        hearing.check.verdict = verdict;
        hearing.check.score = package.is_scored.then(|| Points::new(score));
        hearing.check.test = failure.map(|(test, _)| test.name.clone());

        let is_full = Points::new(score) >= best && failure.is_none();
        if jury.is_partial && verdict != Verdict::Ac {
            hearing.faults.push(format!("should earn a part of the points, but gets {verdict}"));
        } else if jury.is_partial && is_full && package.has_best_score() {
            hearing.warnings.push("earns all of the points".into());
        } else if jury.enough == [Verdict::Ac] && verdict == Verdict::Ac {
            if let Some((test, outcome)) = failure {
                hearing.warnings.push(format!("is accepted, but gets {} on test {}", outcome.verdict, test.name));
            } else if !is_full && package.scores != Scores::Ignored && package.has_best_score() {
                hearing.warnings.push(format!("earns only {} of {best}", Points::new(score)));
            }
        }
        if !is_among(verdict, &jury.enough) {
            // More tests cannot mend a verdict that is forbidden outright.
            if jury.rules.iter().all(|rule| self.forbidden(rule, &outcomes).is_none()) {
                outcomes = task.outcomes(runner, program, true)?;
            }
            hearing.faults.extend(jury.rules.iter().filter_map(|rule| self.breach(rule, &outcomes, &marks)));
        }
        if hearing.faults.is_empty() && jury.rules.iter().any(|rule| rule.bound() == Bound::Upper) {
            hearing.warnings.extend(self.narrow_escape(jury, program, &outcomes)?);
        }
        Ok(())
    }

    fn covered<'o>(
        &'o self,
        rule: &'o Rule,
        outcomes: &'o [Option<Outcome>],
    ) -> impl Iterator<Item = (&'o str, &'o Outcome)> {
        let runs = self.task.set.tests.iter().zip(outcomes).filter(|(test, _)| rule.covers(&test.name));
        runs.filter_map(|(test, outcome)| Some((test.name.as_str(), outcome.as_ref()?)))
    }

    fn forbidden(&self, rule: &Rule, outcomes: &[Option<Outcome>]) -> Option<String> {
        let is_forbidden = |verdict| !rule.permitted.is_empty() && !is_among(verdict, &rule.permitted);
        let (test, outcome) = self.covered(rule, outcomes).find(|(_, outcome)| is_forbidden(outcome.verdict))?;
        Some(format!("may get only {}, but gets {} on test {test}", either(&rule.permitted), outcome.verdict))
    }

    fn breach(&self, rule: &Rule, outcomes: &[Option<Outcome>], marks: &[Mark]) -> Option<String> {
        let place = rule.about.as_ref().map_or("any test".into(), |pattern| format!("`{}`", pattern.text));
        let any = |holds: &dyn Fn(&Outcome) -> bool| self.covered(rule, outcomes).any(|(_, outcome)| holds(outcome));
        if let Some(fault) = self.forbidden(rule, outcomes) {
            return Some(fault);
        } else if !rule.required.is_empty() && !any(&|outcome| is_among(outcome.verdict, &rule.required)) {
            return Some(format!("should get {}, but does not on {place}", either(&rule.required)));
        } else if let Some(message) = &rule.message
            && !any(&|outcome| outcome.detail.as_ref().is_some_and(|detail| detail.message.contains(message)))
        {
            return Some(format!("does not get the message `{message}` on {place}"));
        }
        let [least, most] = rule.score?;
        let branches = &self.package.tree.branches;
        let is_meant = |at: &usize| {
            rule.covers(&branches[*at].name)
                && branches[*at].parent.is_none_or(|parent| !rule.covers(&branches[parent].name))
        };
        let at =
            (0..marks.len()).filter(is_meant).find(|at| !(least - 1e-6..=most + 1e-6).contains(&marks[*at].score))?;
        let wanted = if least == most { least.to_string() } else { format!("from {least} to {most}") };
        let place = if at == 0 { String::new() } else { format!(" on {}", branches[at].name) };
        Some(format!("should earn {wanted}{place}, but earns {}", Points::new(marks[at].score)))
    }

    /// A slow submission that would pass with a little more time may pass on a faster machine.
    fn narrow_escape(&self, jury: &Jury, program: &Program, outcomes: &[Option<Outcome>]) -> Result<Option<String>> {
        let mut longer = Task { problem: self.task.problem.clone(), set: self.task.set.clone() };
        longer.problem.limits.time = longer.problem.limits.time.mul_f64(self.package.timing.margin);
        let may_be_slow = |at: &usize| outcomes[*at].as_ref().is_none_or(|outcome| outcome.verdict == Verdict::Tle);
        let tests = (0..outcomes.len()).filter(may_be_slow).map(|at| &self.task.set.tests[at]);
        for test in tests.filter(|test| jury.bounds(Bound::Upper, &test.name)) {
            longer.set.tests = slice::from_ref(test).into();
            if self.package.timing.margin <= 1.0
                || longer
                    .outcomes(self.runner, program, true)?
                    .iter()
                    .flatten()
                    .any(|run| is_among(run.verdict, &[Verdict::Tle]))
            {
                return Ok(None);
            }
        }
        Ok(Some(format!(
            "is only just too slow: no run of it needs more than {}",
            show_duration(longer.problem.limits.time)
        )))
    }
}

/// The format knows no MLE or OLE, and each judge counts them as something else.
fn is_among(verdict: Verdict, allowed: &[Verdict]) -> bool {
    let also: &[_] = match verdict {
        Verdict::Mle => &[Verdict::Re],
        Verdict::Ole => &[Verdict::Wa, Verdict::Tle, Verdict::Re],
        _ => &[],
    };
    allowed.iter().any(|own| *own == verdict || also.contains(own))
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or ")
}

pub fn first_line(error: &anyhow::Error) -> String {
    format!("{error:#}").lines().next().unwrap_or_default().into()
}
