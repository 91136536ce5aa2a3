//! One run with a test's arguments and files, and all that it leaves.

use anyhow::Result;

use super::{Runner, runs};
use crate::build::Program;
use crate::compare::prompts::{Transcript, Wait};
use crate::data::Data;
use crate::language::{Finding, SourceFile, paths};
use crate::results::Verdict;
use crate::sandbox::{Attempt, Command, Ending, Limits, Run, ScratchFolder};
use crate::test::{Product, Setup};
use crate::verdict::Failure;

pub struct Execution {
    pub run: Run,
    /// Why it fails whatever it printed. Any exit code but 0 is such a reason.
    pub failure: Option<Failure>,
    /// Its exit code, if it chose to end with one: it passed no limit, and no sanitizer stopped it.
    pub exit: Option<i32>,
    /// Whether its language reported an uncaught error.
    pub has_crashed: bool,
    /// Those of its files that were asked for.
    pub written: Vec<SourceFile>,
    waits: Vec<Wait>,
}

impl Execution {
    /// Looks at its output, with the lines that could be prompts.
    pub fn with_transcript<T>(&self, program: &Program, look: impl FnOnce(&Transcript) -> T) -> Result<T> {
        Ok(look(&Transcript::new(&self.run.stdout.bytes()?, &self.waits, program.strings())))
    }

    /// What a test would expect, were this the reference. After a failure that is only the exit code.
    pub fn product(&self, program: &Program) -> Result<Product> {
        let exit = self.exit.unwrap_or_default();
        if exit != 0 {
            return Ok(Product { exit, ..Product::default() });
        }
        Ok(Product { stdout: self.output(program)?, exit, files: self.written.clone() })
    }

    /// What it printed, without what surely is a prompt.
    pub fn output(&self, program: &Program) -> Result<Data> {
        match self.has_waited() {
            true => self.with_transcript(program, |transcript| transcript.without_prompts().into()),
            false => Ok(self.run.stdout.clone()),
        }
    }

    pub fn has_waited(&self) -> bool {
        !self.waits.is_empty()
    }
}

impl Runner {
    /// Runs a program with a setup, and keeps the files that fit `writes`.
    pub fn execute(&self, program: &Program, setup: &Setup, writes: &[String], limits: Limits) -> Result<Execution> {
        let stdin = setup.stdin.clone().unwrap_or_default();
        let run = |program: &Program| {
            runs::settle(program, &limits, |command, attempt| {
                let call = ProgramCall { program, limits, setup, stdin: &stdin, writes };
                let execution = call.attempt(self, command, attempt)?;
                Ok((execution.run.facts, execution.failure.is_none(), execution))
            })
        };
        self.confirm_failure(program, run, |it| it.failure.as_ref().map_or(Verdict::Ac, |failure| failure.verdict))
    }

    /// Adds a setup's arguments to a command, and gives it a folder if files go in or come out.
    pub(super) fn set_up(
        &self,
        command: &mut Command,
        setup: &Setup,
        writes: &[String],
    ) -> Result<Option<ScratchFolder>> {
        command.argv.extend(setup.arguments.iter().cloned());
        // A warm interpreter serves only one command line.
        command.warm &= setup.arguments.is_empty();
        if setup.files.is_empty() && writes.is_empty() {
            return Ok(None);
        }
        let folder = self.sandbox.folder()?;
        for file in &setup.files {
            file.data.save(&folder.path().join(&file.name))?;
            command.limits.disk.0 += file.data.size()?;
        }
        for name in writes.iter().filter(|name| !paths::folder(name).contains('*')) {
            std::fs::create_dir_all(folder.path().join(paths::folder(name)))?;
        }
        command.dir = Some(folder.path().into());
        command.warm = false;
        Ok(Some(folder))
    }
}

pub(super) struct ProgramCall<'a> {
    pub program: &'a Program,
    pub limits: Limits,
    pub setup: &'a Setup,
    pub stdin: &'a Data,
    /// Names or patterns.
    pub writes: &'a [String],
}

impl ProgramCall<'_> {
    pub fn attempt(&self, runner: &Runner, mut command: Command, attempt: Attempt) -> Result<Execution> {
        let Self { program, limits, setup, stdin, writes } = *self;
        let folder = runner.set_up(&mut command, setup, writes)?;
        let (mut run, waits) = runner.run_on(program, command, stdin, attempt)?;
        let failure = runs::failure(program, &limits, &mut run);
        let stderr = if failure.is_some() { String::from_utf8_lossy(&run.stderr) } else { "".into() };
        let is_own_choice = failure.as_ref().is_none_or(|failure| {
            failure.verdict == Verdict::Re
                && run.facts.exceeded.is_none()
                && Finding::in_report(&stderr, &program.source).is_none()
        });
        let exit = if let (Ending::Exit(code), true) = (run.facts.ending, is_own_choice) { Some(code) } else { None };
        // A program's own `Error: ...` has no line that says where.
        let crash = failure.as_ref().and_then(|_| program.source.language.rules.crash.last_match(&stderr));
        let has_crashed = crash.is_some_and(|message| message.contains('\n'));
        let written = folder.map(|folder| written_files(&folder, writes)).unwrap_or_default();
        Ok(Execution { run, failure, exit, has_crashed, written, waits })
    }
}

/// A file that the program has made unreadable counts as missing.
fn written_files(folder: &ScratchFolder, writes: &[String]) -> Vec<SourceFile> {
    let mut files = if writes.is_empty() { Vec::new() } else { folder.files().unwrap_or_default() };
    files.retain(|(name, _)| writes.iter().any(|pattern| paths::fits(name, pattern)));
    files.into_iter().filter_map(|(name, data)| Some(SourceFile::new(name, data.bytes().ok()?))).collect()
}
