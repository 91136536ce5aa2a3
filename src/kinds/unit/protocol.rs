//! What `judge` and a harness say to each other.
//!
//! A harness reads lists of fields from standard input: the number of fields on a line, and then each field's size on
//! a line and its bytes. The first field is a token, which it reads before any of the submission's code runs.
//!
//! It prints events. Each is a line with the token and then fields in hexadecimal, so no other output passes for one.
//!
//! | Event | Meaning |
//! |---|---|
//! | `ready` | The framework works. None of the submission's code has run yet |
//! | `test KEY OWNER FUNCTION LABEL` | It has found this test |
//! | `listed` | It has found them all |
//! | `unlisted STATUS MESSAGE` | It cannot load the file whose tests it should list |
//! | `start` | The next test that was asked for begins |
//! | `end STATUS MICROSECONDS KIB MESSAGE OUTPUT` | That test has ended |

use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::sandbox::{Attempt, Ending, Limits, Run};
use crate::store::Hash;
use crate::units::ByteSize;

/// What a harness is asked to do.
pub struct Request<'a> {
    pub token: String,
    /// The file of the first test, or the one whose tests are to be listed.
    pub file: &'a str,
    /// The tests to run. Without any, it lists them. A key of several lines names earlier tests to run first, with
    /// no fresh start between them.
    pub keys: Vec<&'a str>,
    /// Where it stops one test.
    pub limits: Limits,
    pub attempt: Attempt,
}

impl Request<'_> {
    /// The two lists that a request starts with, given what the harness calls the file.
    pub fn lists_for(&self, file: &str) -> Lists {
        let (cpu, output) = (self.limits.cpu.as_millis().to_string(), self.limits.output.0.to_string());
        Lists::default().with([&self.token, file, &cpu, &output]).with(&self.keys)
    }

    /// The limits of a whole run, whose harness needs this much of its own.
    pub fn limits_with(&self, time: Duration, memory: ByteSize) -> Limits {
        let Limits { cpu, wall, output, disk, .. } = self.limits;
        let memory = ByteSize(self.limits.memory.0 + memory.0);
        Limits { cpu: cpu + time, wall: wall + time / 2, memory, output: output.max(ByteSize::mib(64)), disk }
    }
}

/// It has 32 characters.
pub fn new_token() -> Result<String> {
    Ok(Hash::random()?.short())
}

#[derive(Default)]
pub struct Lists(pub Vec<u8>);

impl Lists {
    pub fn with(mut self, fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let fields = fields.into_iter().collect_vec();
        self.0.extend(format!("{}\n", fields.len()).bytes());
        for field in fields {
            self.0.extend(format!("{}\n", field.as_ref().len()).bytes());
            self.0.extend(field.as_ref());
        }
        self
    }
}

/// The fields of a line, if it is an event.
pub fn event(token: &str, line: &[u8]) -> Option<Vec<Vec<u8>>> {
    let byte = |digits: &[u8]| u8::from_str_radix(digits.to_str().ok()?, 16).ok();
    let fields = line.strip_prefix(token.as_bytes())?.strip_prefix(b" ")?.split_str(" ");
    fields.map(|field| field.chunks(2).map(byte).collect()).collect()
}

/// A test, as its framework names it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Found {
    /// What its harness is asked for.
    pub key: String,
    /// The class, suite or module that it is in, if any.
    pub owner: String,
    pub function: String,
    /// What tells it from its function's other cases, if there are any.
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Passed,
    /// An assertion does not hold.
    Failed,
    /// An exception escaped.
    Error,
    Skipped,
    /// The framework did not run it to its end.
    Absent,
    TooMuchOutput,
    /// Its own process ended first.
    Ended(Ending),
}

#[derive(Clone, Debug)]
pub struct Report {
    pub status: Status,
    pub cpu: Duration,
    /// Zero where it has no process of its own.
    pub memory: ByteSize,
    pub message: String,
    pub output: String,
}

impl Report {
    pub fn new(status: Status, message: &str) -> Self {
        Self { status, cpu: Duration::ZERO, memory: ByteSize(0), message: message.into(), output: String::new() }
    }

    fn read(status: &str, micros: &str, kib: &str, message: &str, output: &str) -> Option<Self> {
        let report = match status {
            "passed" => Self::new(Status::Passed, ""),
            "failed" => Self::new(Status::Failed, message),
            "error" => Self::new(Status::Error, message),
            "skipped" => Self::new(Status::Skipped, ""),
            "output" => Self::new(Status::TooMuchOutput, ""),
            "ended" => {
                let code: i32 = message.parse().ok()?;
                let ending = if code < 0 { Ending::Signal(code.saturating_neg()) } else { Ending::Exit(code) };
                Self::new(Status::Ended(ending), "")
            }
            _ => Self::new(Status::Absent, ""),
        };
        let cpu = Duration::from_micros(micros.parse().ok()?);
        let memory = ByteSize::kib(kib.parse::<u32>().ok()?.into());
        Some(Self { cpu, memory, output: output.into(), ..report })
    }
}

/// A harness's run, and what it said.
#[derive(Default)]
pub struct Transcript {
    pub run: Run,
    pub is_ready: bool,
    pub found: Vec<Found>,
    pub is_listed: bool,
    /// Why the file cannot be loaded, if it was to be listed.
    pub unlisted: Option<Report>,
    /// How many tests began.
    pub started: usize,
    /// Of the first tests, in order.
    pub reports: Vec<Report>,
    /// Whatever else came on standard output.
    pub printed: String,
}

impl Transcript {
    pub fn read(token: &str, run: Run) -> Result<Self> {
        let mut transcript = Self::default();
        for line in run.stdout.bytes()?.lines() {
            match event(token, line) {
                Some(fields) => transcript.add(&fields),
                None if line.is_empty() => {}
                None => transcript.printed.extend([&line.to_str_lossy(), "\n"]),
            }
        }
        Ok(Self { run, ..transcript })
    }

    /// For a test that had the whole run to itself.
    pub fn charge_whole_run(&mut self) {
        for report in &mut self.reports {
            report.cpu = self.run.facts.cpu;
        }
    }

    fn add(&mut self, fields: &[Vec<u8>]) {
        let texts = fields.iter().map(|field| field.to_str_lossy()).collect_vec();
        match texts.iter().map(|text| &**text).collect_vec()[..] {
            ["ready"] => self.is_ready = true,
            ["test", key, owner, function, label] => {
                let [key, owner, function, label] = [key, owner, function, label].map(String::from);
                self.found.push(Found { key, owner, function, label });
            }
            ["unlisted", status, message] => self.unlisted = Report::read(status, "0", "0", message, ""),
            ["listed"] => self.is_listed = true,
            ["start"] => self.started += 1,
            ["end", status, micros, kib, message, output] if self.reports.len() + 1 == self.started => {
                self.reports.extend(Report::read(status, micros, kib, message, output));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(token: &str, fields: &str) -> String {
        let hex = |field: &str| field.bytes().map(|byte| format!("{byte:02x}")).join("");
        format!("{token} {}\n", fields.split(' ').map(hex).join(" "))
    }

    #[test]
    fn only_one_report_with_the_token_counts_for_a_test() {
        let lines = [
            line("t", "start"),
            line("other", "end passed 0 0  "),
            line("t", "end failed 5 7 why "),
            line("t", "end passed 0 0  "),
        ];
        let transcript = Transcript::read("t", Run { stdout: lines.concat().into(), ..Run::default() }).unwrap();
        let reports = transcript.reports.iter().map(|report| (report.status, &*report.message)).collect_vec();
        assert_eq!(reports, [(Status::Failed, "why")]);
    }
}
