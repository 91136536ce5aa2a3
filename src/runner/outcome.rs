//! The verdict on one run, with what is needed to explain it. This is what the cache keeps.

use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::checker::{CheckerFault, Score};
use crate::build::Program;
use crate::data::Data;
use crate::language::{DRIVER, Finding, SourceFile};
use crate::results::{Detail, Verdict};
use crate::sandbox::{Facts, Run};
use crate::test::saved::is_binary_file;
use crate::test::{AnswerForm, Test};
use crate::text;
use crate::verdict::Failure;

/// How much of a test or an output is quoted.
const EXCERPT_LINES: usize = 12;
const EXCERPT_SIZE: usize = 600;
const EXCERPT_FILES: usize = 4;
/// Of a binary file.
const EXCERPT_BYTES: usize = 128;

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub reason: Option<String>,
    pub public_reason: Option<String>,
    pub detail: Option<Box<Detail>>,
    pub score: Option<Score>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sanitizer_finding: bool,
}

impl Outcome {
    pub fn new(verdict: Verdict, facts: &Facts) -> Self {
        let ms = |time: Duration| (time.as_secs_f64() * 1e4).round() / 10.0;
        let memory_kib = facts.memory.0 >> 10;
        Self { verdict, cpu_ms: ms(facts.cpu), wall_ms: ms(facts.wall), memory_kib, ..Self::default() }
    }

    /// Whether a failure's excerpt of `data` is all of it.
    pub fn quotes_all_of(data: &Data) -> Result<bool> {
        let head = data.head(EXCERPT_SIZE + 1)?;
        Ok(head.len() <= EXCERPT_SIZE && head.split_inclusive(|byte| *byte == b'\n').count() <= EXCERPT_LINES)
    }

    pub fn cpu(&self) -> Duration {
        Duration::from_secs_f64(self.cpu_ms / 1e3)
    }

    /// Limits start afresh in each pass, so the highest use is what counts.
    pub fn after(self, earlier: Option<Self>) -> Self {
        let Some(earlier) = earlier else { return self };
        let (cpu_ms, wall_ms) = (self.cpu_ms.max(earlier.cpu_ms), self.wall_ms.max(earlier.wall_ms));
        Self { cpu_ms, wall_ms, memory_kib: self.memory_kib.max(earlier.memory_kib), ..self }
    }

    pub fn judge_error(error: &anyhow::Error) -> Self {
        let said = error.downcast_ref::<CheckerFault>().map(|fault| fault.said.clone()).filter(|said| !said.is_empty());
        Self {
            detail: said.map(|message| Box::new(Detail { message, ..Detail::default() })),
            reason: Some(text::printable(format!("{error:#}").as_bytes())),
            ..Self::new(Verdict::Je, &Facts::default())
        }
    }

    pub fn wrong(program: &Program, test: &Test, run: &Run, detail: Detail) -> Result<Self> {
        Ok(Self { detail: Some(with_excerpts(detail, program, test, run)?), ..Self::new(Verdict::Wa, &run.facts) })
    }

    pub fn failed(program: &Program, test: &Test, run: &Run, failure: Failure) -> Result<Self> {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let own = without_driver(&run.stderr);
        let own = String::from_utf8_lossy(&own);
        let crash = program.source.language.rules.crash.last_match(&own).unwrap_or_default();
        let detail = Detail { message: text::excerpt(crash.as_bytes(), 8, EXCERPT_SIZE), ..Detail::default() };
        // How far a program had got when it was stopped differs from run to run.
        let shown = if failure.verdict == Verdict::Tle { &Run::default() } else { run };
        let mut detail = with_excerpts(detail, program, test, shown)?;
        let Failure { verdict, reason, public_reason } = failure;
        let mut outcome = Self { reason: Some(reason), public_reason, ..Self::new(verdict, &run.facts) };
        if let Some(found) = Finding::in_report(&stderr, &program.source).filter(|_| verdict == Verdict::Re) {
            outcome.reason = Some(found.reason);
            outcome.public_reason = Some(found.public_reason);
            outcome.is_sanitizer_finding = true;
            detail.message = found.headline;
            detail.stderr = found.report;
        }
        Ok(Self { detail: Some(detail), ..outcome })
    }
}

fn with_excerpts(detail: Detail, program: &Program, test: &Test, run: &Run) -> Result<Box<Detail>> {
    let (input, output) = (start_of(test.stdin())?, start_of(&run.stdout)?);
    let answer = if test.setup.answer_form == AnswerForm::Whole { start_of(&test.answer)? } else { String::new() };
    let (command, files) = (command_line(program, &test.setup.arguments), files_shown(&test.setup.files)?);
    Ok(Box::new(Detail {
        command,
        files,
        input,
        answer,
        output,
        stderr: end_of(&without_driver(&run.stderr)),
        ..detail
    }))
}

fn start_of(data: &Data) -> Result<String> {
    Ok(text::excerpt(&data.head(EXCERPT_SIZE + 1)?, EXCERPT_LINES, EXCERPT_SIZE))
}

fn command_line(program: &Program, arguments: &[String]) -> String {
    if arguments.is_empty() {
        return String::new();
    }
    let words = program.usual_command().into_iter().chain(arguments.iter().cloned());
    text::excerpt(words.map(|word| text::shell_word(&word)).join(" ").as_bytes(), 4, EXCERPT_SIZE)
}

fn files_shown(files: &[SourceFile]) -> Result<String> {
    let mut shown = String::new();
    for file in files.iter().take(EXCERPT_FILES) {
        let size = file.data.size()? as usize;
        let mut content = start_of(&file.data)?;
        if is_binary_file(file)? {
            content = file.data.head(EXCERPT_BYTES)?.chunks(16).map(text::hexadecimal).join("\n");
            content.extend((size > EXCERPT_BYTES).then_some('…'));
        }
        shown += &format!("{} ({})\n", text::printable(file.name.as_bytes()), text::count(size, "byte"));
        shown.extend(content.lines().map(|line| format!("  {line}\n")));
    }
    Ok(shown)
}

/// Without the frames of a traceback that are in `judge`'s own files. Python quotes a frame's code beneath it.
fn without_driver(stderr: &[u8]) -> Vec<u8> {
    let mut is_in_driver = false;
    let is_kept = |line: &&[u8]| {
        let is_frame = line.starts_with(b"  File \"") || line.starts_with(b"\tat ");
        is_in_driver = if is_frame { line.contains_str(DRIVER) } else { is_in_driver && line.starts_with(b"    ") };
        !is_in_driver
    };
    stderr.lines_with_terminator().filter(is_kept).collect_vec().concat()
}

/// A crash is reported last.
fn end_of(stderr: &[u8]) -> String {
    let line = memchr::memrchr_iter(b'\n', stderr).nth(EXCERPT_LINES).map_or(0, |at| at + 1);
    let from = line.max(stderr.len().saturating_sub(2 * EXCERPT_SIZE));
    format!("{}{}", if from > 0 { "…" } else { "" }, text::printable(&stderr[from..]))
}
