//! Calling a checker or an interactor, confined like any program, and reading what it decided.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::Runner;
use crate::build::{Built, Program};
use crate::data::Data;
use crate::language::SourceFile;
use crate::results::Detail;
use crate::sandbox::{Command, Ending, Run, ScratchFolder};
use crate::test::{Checker, Protocol, Scores, StaffProgram, Test};
use crate::units::ByteSize;
use crate::{text, verdict};

const INPUT: &str = "input";
const ANSWER: &str = "answer";
const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";
const NEXT_INPUT: &str = "nextpass.in";
const MESSAGE_SIZE: usize = 2000;

/// One of the problem's own programs failed. What it said may quote a hidden test, so that is kept apart.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct CheckerFault {
    pub reason: String,
    pub said: String,
}

/// What a checker gives for an output that it accepts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Score {
    Points(f64),
    /// Of what the test is worth, from 0 to 1.
    Share(f64),
}

/// What a checker decided.
#[derive(Default)]
pub struct CheckResult {
    pub is_accepted: bool,
    /// Its message for staff, and its hint for the student.
    pub detail: Detail,
    pub score: Option<Score>,
    /// Set if it asks for another pass.
    pub next: Option<Pass>,
}

/// What a submission is run on, and what the checker has noted in the passes before.
pub struct Pass {
    pub input: Data,
    pub feedback: Vec<SourceFile>,
}

impl Pass {
    pub fn first(test: &Test) -> Self {
        Self { input: test.stdin().clone(), feedback: Vec::new() }
    }
}

/// One call of a checker or an interactor, in a folder of its own.
pub struct Call<'a> {
    pub command: Command,
    folder: ScratchFolder,
    pub checker: &'a Checker,
    role: &'static str,
}

impl Runner {
    /// Builds it once, since it is needed on every test.
    pub fn build_staff_program(&self, program: &StaffProgram) -> Result<Arc<Program>> {
        let build = || program.source().and_then(|source| self.builder.build(source)).map_err(|why| format!("{why:#}"));
        let path = program.path.display();
        let (reason, said) = match self.staff_builds.get(program.path.clone(), build) {
            Ok(Built::Program(program)) => return Ok(program),
            Ok(Built::Failed(messages)) => (format!("{path} does not compile"), messages),
            Err(why) => (format!("cannot build {path}: {why}"), String::new()),
        };
        bail!(CheckerFault { reason, said })
    }
}

impl<'a> Call<'a> {
    /// An interactor has no `output` to be given.
    pub fn new(
        runner: &Runner,
        checker: &'a Checker,
        program: &StaffProgram,
        test: &Test,
        pass: &Pass,
        output: Option<&Data>,
    ) -> Result<Self> {
        let (program, folder) = (runner.build_staff_program(program)?, runner.sandbox.folder()?);
        let mut files = vec![(INPUT.to_string(), &pass.input), (ANSWER.into(), &test.answer)];
        let args = match checker.protocol {
            Protocol::Kattis => {
                std::fs::create_dir(folder.path().join(FEEDBACK))?;
                files.extend(pass.feedback.iter().map(|file| (format!("{FEEDBACK}{}", file.name), &file.data)));
                [INPUT, ANSWER, FEEDBACK]
            }
            Protocol::Testlib => {
                files.extend(output.map(|output| (OUTPUT.into(), output)));
                [INPUT, OUTPUT, ANSWER]
            }
        };
        let mut limits = checker.limits.of_run();
        for (name, data) in files {
            data.save(&folder.path().join(name))?;
            limits.disk = ByteSize(limits.disk.0 + data.size()?);
        }
        let mut command = program.command(limits)?;
        command.argv.extend(args.map(String::from).into_iter().chain(test.setup.checker_arguments.iter().cloned()));
        command.dir = Some(folder.path().into());
        let role = if output.is_some() { "checker" } else { "interactor" };
        Ok(Self { command, folder, checker, role })
    }

    /// What a testlib interactor wrote for the checker. It lasts as long as this call.
    pub fn output(&self) -> Result<Data> {
        Ok(self.folder.files()?.into_iter().find(|(name, _)| name == OUTPUT).unwrap_or_default().1)
    }

    pub fn checked(&self, run: &Run) -> Result<CheckResult> {
        let in_feedback = |(name, data): (String, Data)| Some(SourceFile::new(name.strip_prefix(FEEDBACK)?, data));
        let feedback: Vec<_> = self.folder.files()?.into_iter().filter_map(in_feedback).collect();
        let read = |name: &str| {
            let head = feedback.iter().find(|file| file.name == name).map(|file| file.data.head(MESSAGE_SIZE + 1));
            anyhow::Ok(head.transpose()?.map(|head| excerpt(&head)))
        };
        let message = read("judgemessage.txt")?.filter(|text| !text.is_empty()).unwrap_or_else(|| excerpt(&run.stderr));
        let said = [read("judgeerror.txt")?.unwrap_or_default(), message.clone()].join("\n").trim().to_string();
        let fault = |what: &str| CheckerFault { reason: format!("the {} {what}", self.role), said: said.clone() };
        let code = match (run.facts.ending, run.facts.exceeded) {
            (Ending::Exit(code), None) => code,
            _ => {
                let failure = verdict::failure(&run.facts, &self.command.limits, &Default::default(), "");
                bail!(fault(&failure.map(|failure| failure.reason).unwrap_or_default()))
            }
        };
        let (is_accepted, scores) = match (self.checker.protocol, code) {
            (Protocol::Kattis, 42) => (true, [read("score.txt")?, read("score_multiplier.txt")?]),
            (Protocol::Testlib, 0) => (true, [None, None]),
            (Protocol::Testlib, 7) => (true, [None, Some(testlib_points(&message))]),
            (Protocol::Kattis, 43) | (Protocol::Testlib, 1 | 2 | 4 | 8) => (false, [None, None]),
            (Protocol::Kattis, _) if self.checker.scores == Scores::Shares && code < 3 => bail!(fault(&format!(
                "ended with exit code {code}, not 42 or 43; if it is written for testlib, say `protocol: testlib`"
            ))),
            (Protocol::Kattis, _) => bail!(fault(&format!("ended with exit code {code}, not 42 or 43"))),
            (Protocol::Testlib, _) => bail!(fault(&format!("failed with exit code {code}"))),
        };
        let detail = Detail { message, hint: read("teammessage.txt")?.unwrap_or_default(), ..Detail::default() };
        let next = next_pass(feedback)?;
        if next.is_some() && !is_accepted {
            bail!(fault("rejected the output, yet asked for another pass"));
        }
        let score = if is_accepted && next.is_none() { self.score(scores).map_err(fault)? } else { None };
        let earns_nothing = self.checker.scores == Scores::Shares && score == Some(Score::Share(0.0));
        Ok(CheckResult { is_accepted: is_accepted && !earns_nothing, detail, score, next })
    }

    fn score(&self, [points, share]: [Option<String>; 2]) -> Result<Option<Score>, &'static str> {
        let number = |text: String| text.parse().ok().filter(|number: &f64| number.is_finite());
        match (points, share, self.checker.scores) {
            (_, _, Scores::Ignored) => Ok(None),
            (None, None, Scores::RequiredPoints) => Err("wrote no score.txt"),
            (None, None, _) => Ok(None),
            (Some(_), Some(_), _) => Err("wrote both score.txt and score_multiplier.txt"),
            (Some(points), _, Scores::OptionalPoints | Scores::RequiredPoints) => {
                number(points).map(Score::Points).map(Some).ok_or("gave a score that is no number")
            }
            (Some(share), ..) | (_, Some(share), _) => {
                let share = number(share).filter(|share| (0.0..=1.0).contains(share));
                share.map(Score::Share).map(Some).ok_or("gave a share of the points that is not from 0 to 1")
            }
        }
    }
}

fn excerpt(message: &[u8]) -> String {
    text::excerpt(message.trim_ascii(), 20, MESSAGE_SIZE)
}

fn testlib_points(message: &str) -> String {
    message.split_whitespace().skip_while(|word| *word != "points").nth(1).unwrap_or_default().into()
}

/// The files are read now, since their folder goes with the call.
fn next_pass(mut feedback: Vec<SourceFile>) -> Result<Option<Pass>> {
    let Some(at) = feedback.iter().position(|file| file.name == NEXT_INPUT) else { return Ok(None) };
    for file in &mut feedback {
        file.data = file.data.bytes()?.into_owned().into();
    }
    Ok(Some(Pass { input: feedback.remove(at).data, feedback }))
}
