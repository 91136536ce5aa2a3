//! What a harness's run means for each of its tests. Pure: nothing here runs or reads anything.
//!
//! A run that several tests share has the limits of one test, and room for the framework. So what a test reports
//! holds for a run of its own too. A failure of the run itself counts only against its first test: a later one is
//! run again, as the first.

use std::time::Duration;

use super::protocol::{Report, Status, Transcript};
use crate::language::Rules;
use crate::results::{Detail, Verdict};
use crate::runner::Outcome;
use crate::sandbox::{Doubt, Ending, Facts, Limit, Limits};
use crate::text;
use crate::verdict::{self, Failure};

/// As for a program, a test may go this far past its time limit. If it ends there, it is run again on its own.
pub const GRACE: f64 = 1.5;

const SIGKILL: Ending = Ending::Signal(libc::SIGKILL);

/// A test's outcome, and whether the framework skipped it.
#[derive(Clone)]
pub struct Judged {
    pub outcome: Outcome,
    pub was_skipped: bool,
}

pub struct Reading<'a> {
    pub transcript: &'a Transcript,
    /// Of one test.
    pub limits: Limits,
    pub language: &'a Rules,
}

impl Reading<'_> {
    /// The outcomes of at least the first test, and why that one's may not count.
    pub fn outcomes(&self) -> (Vec<Judged>, Option<Doubt>) {
        let Transcript { run, reports, started, .. } = self.transcript;
        let facts = run.facts;
        // If the run failed between its tests or after them, any of them may be the cause.
        let is_sound = facts.succeeded() || *started > reports.len();
        let sure = reports.iter().take_while(|report| is_sound && !self.is_doubtful(report));
        let sure: Vec<_> = sure.map(|report| self.reported(report)).collect();
        if !sure.is_empty() {
            return (sure, None);
        }
        let is_borderline = facts.exceeded == Some(Limit::Wall) || reports.iter().any(|it| self.is_doubtful(it));
        let doubt = facts.doubt().or((is_borderline || *started > 1).then_some(Doubt::Load));
        let first = match reports.first() {
            Some(report) if facts.succeeded() => self.reported(report),
            // A program with a failed test ends with an exit code.
            Some(report) if facts.exceeded.is_none() && report.status == Status::Failed => self.reported(report),
            _ => self.unreported(),
        };
        (vec![first], doubt)
    }

    fn is_doubtful(&self, report: &Report) -> bool {
        let is_borderline = report.cpu > self.limits.cpu && report.cpu < self.limits.cpu.mul_f64(GRACE);
        let ran_out = self.transcript.run.facts.exceeded == Some(Limit::Memory);
        is_borderline || ran_out && report.memory > self.limits.memory || report.status == Status::Ended(SIGKILL)
    }

    fn reported(&self, report: &Report) -> Judged {
        let memory = if report.memory.0 == 0 { self.transcript.run.facts.memory } else { report.memory };
        let mut facts = Facts { cpu: report.cpu, wall: report.cpu, memory, ..Facts::default() };
        match report.status {
            Status::Ended(ending) => facts.ending = ending,
            Status::TooMuchOutput => facts.exceeded = Some(Limit::Output),
            _ => {}
        }
        let failure = verdict::failure(&facts, &self.limits, self.language, "").or_else(|| match report.status {
            Status::Passed => None,
            Status::Failed => Some(failure(Verdict::Wa, "an assertion does not hold")),
            Status::Skipped => Some(failure(Verdict::Wa, "it was skipped, so it has not passed")),
            Status::Error => Some(self.exception(&report.message)),
            Status::Absent => Some(failure(Verdict::Re, "it was not run to its end")),
            Status::Ended(_) | Status::TooMuchOutput => Some(early_exit()),
        });
        // It tells grading that the submission may need a library which this machine lacks.
        let lacked = report.message.lines().find(|line| self.language.unportable.last_match(line).is_some());
        let detail = Detail {
            message: excerpt(lacked.filter(|_| report.status == Status::Error).unwrap_or_default()),
            assertion: excerpt(&report.message),
            output: excerpt(&report.output),
            ..Detail::default()
        };
        Judged { outcome: outcome(&facts, failure, detail), was_skipped: report.status == Status::Skipped }
    }

    /// The exception is named only from the language's own list: the submission chooses the rest of its message.
    fn exception(&self, message: &str) -> Failure {
        let heading = message.lines().find(|line| !line.starts_with(' ')).unwrap_or_default();
        let name = self.language.errors.iter().find(|name| heading.contains(*name));
        failure(
            Verdict::Re,
            &name.map_or("an exception ended it".into(), |name| format!("an exception ended it ({name})")),
        )
    }

    fn unreported(&self) -> Judged {
        let run = &self.transcript.run;
        let stderr = String::from_utf8_lossy(&run.stderr);
        // The run's time includes the framework's own.
        let facts = Facts { cpu: Duration::ZERO, ..run.facts };
        let failure = verdict::failure(&facts, &self.limits, self.language, &stderr).unwrap_or_else(early_exit);
        let detail =
            Detail { output: excerpt(&self.transcript.printed), stderr: excerpt(&stderr), ..Detail::default() };
        Judged { outcome: outcome(&run.facts, Some(failure), detail), was_skipped: false }
    }
}

/// Of a test whose file does not compile against the submission.
pub fn uncompiled(messages: &str) -> Judged {
    let failure = failure(Verdict::Ce, "its file does not compile against this submission");
    let detail = Detail { assertion: messages.into(), ..Detail::default() };
    Judged { outcome: outcome(&Facts::default(), Some(failure), detail), was_skipped: false }
}

fn early_exit() -> Failure {
    failure(Verdict::Re, "the program exited before the test had ended")
}

fn failure(verdict: Verdict, reason: &str) -> Failure {
    Failure { verdict, reason: reason.into(), public_reason: (verdict == Verdict::Re).then(|| reason.into()) }
}

fn outcome(facts: &Facts, failure: Option<Failure>, detail: Detail) -> Outcome {
    let Some(Failure { verdict, reason, public_reason }) = failure else { return Outcome::new(Verdict::Ac, facts) };
    // How far it had got when it was stopped differs from run to run.
    let detail = if verdict == Verdict::Tle { Detail::default() } else { detail };
    Outcome { reason: Some(reason), public_reason, detail: Some(detail.into()), ..Outcome::new(verdict, facts) }
}

fn excerpt(text: &str) -> String {
    text::excerpt(text.trim_end().as_bytes(), 24, 1600)
}
