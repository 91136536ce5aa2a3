//! A built program, and the commands that a language's templates stand for.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;
use regex_lite::Captures;

use super::leaks;
use crate::language::{PLACEHOLDER, Source, Startup, Words, paths};
use crate::sandbox::{Command, Facts, Limit, Limits};
use crate::store::Hash;
use crate::units::ByteSize;

/// What `{binary}` is called. No handed-in file starts with a dot.
pub const BINARY: &str = ".program";
/// Where a program's folder keeps `startup.py`.
pub const STARTUP: &str = ".startup/sitecustomize.py";
/// Where it keeps the files that each run's working folder starts with.
pub const DATA: &str = ".data-files";
/// An empty file, there if it was built with one of the language's `shortcuts`.
pub const SHORTCUT: &str = ".shortcut";

/// What a level of Python recursion takes, with its share of a traceback.
const PYTHON_FRAME: u64 = 400;

/// A `short_run` gets at most this, and a quarter of the real limits, so it passes only far from them.
const SHORT_TIME: Duration = Duration::from_millis(400);
pub const SHORT_MEMORY: ByteSize = ByteSize::mib(32);

#[derive(Debug)]
pub struct Program {
    pub source: Source,
    /// Covers everything that it was built from.
    pub key: Hash,
    pub dir: PathBuf,
    pub took_shortcut: bool,
    data: Option<PathBuf>,
    archive: Option<PathBuf>,
    /// Set once a quick run has had to be made again, so that its other runs are not made twice.
    no_quick_start: AtomicBool,
    /// Set once both its builds have run out of time, for the same reason.
    pub prefers_plain_build: AtomicBool,
}

impl Program {
    pub fn new(source: Source, key: Hash, dir: PathBuf, archive: Option<PathBuf>) -> Self {
        let took_shortcut = dir.join(SHORTCUT).exists();
        let data = Some(dir.join(DATA)).filter(|data| data.exists());
        let (no_quick_start, prefers_plain_build) = Default::default();
        Self { source, key, dir, took_shortcut, data, archive, no_quick_start, prefers_plain_build }
    }

    /// For messages.
    pub fn name(&self) -> String {
        format!("{} ({})", self.source.main, self.key.tag())
    }

    /// The command that runs it, with no shortcut.
    pub fn command(&self, limits: Limits) -> Result<Command> {
        self.command_from(&self.source.language.rules.run, limits)
    }

    /// Whether it has a quicker way to start: a warm interpreter, or the language's `short_run`.
    pub fn has_quick_start(&self) -> bool {
        let has_one = self.can_stay_warm() || !self.source.language.rules.short_run.is_empty();
        has_one && !self.no_quick_start.load(Relaxed)
    }

    pub fn can_stay_warm(&self) -> bool {
        self.source.language.rules.startup == Startup::Python
    }

    pub fn quick_command(&self, limits: Limits) -> Result<Command> {
        let short_run = &self.source.language.rules.short_run;
        if short_run.is_empty() {
            return Ok(Command { warm: self.can_stay_warm(), ..self.command(limits)? });
        }
        let cpu = SHORT_TIME.min(limits.cpu / 4);
        let memory = SHORT_MEMORY.min(ByteSize(limits.memory.0 / 4));
        let mut command = self.command_from(short_run, Limits { cpu, memory, ..limits })?;
        command.reads.extend(self.archive.clone());
        Ok(command)
    }

    /// Whether a quick run's result stands. If not, the plain command decides, from now on.
    pub fn trusts_quick_run(&self, facts: &Facts, limits: &Limits, passed: bool) -> bool {
        let trusted = match self.source.language.rules.short_run.0[..] {
            // A warm interpreter's figure for memory can be a little low.
            [] if passed => facts.memory.0 + (8 << 20) <= limits.memory.0,
            // It uses the same CPU time as a fresh one, so a run that timed out need not be repeated.
            [] => facts.exceeded == Some(Limit::Cpu),
            _ => passed,
        };
        self.no_quick_start.fetch_or(!trusted, Relaxed);
        trusted
    }

    /// The language's own overhead is added to the memory limit.
    fn command_from(&self, template: &Words, mut limits: Limits) -> Result<Command> {
        let rules = &self.source.language.rules;
        let memory = limits.memory;
        limits.memory.0 += rules.extra_memory.0;
        let placeholders =
            Placeholders { source: &self.source, dir: &self.dir, memory, archive: self.archive.as_deref() };
        let mut command = placeholders.command(template, limits)?;
        if self.source.language.of_course.is_some() {
            command.argv.iter_mut().skip(1).for_each(|word| *word = self.with_built_paths(word));
        }
        command.reads.push(self.dir.clone());
        command.data = self.data.clone();
        command.env.extend(leaks::settings(&self.source));
        if rules.startup == Startup::Python {
            let startup = self.dir.join(STARTUP).with_file_name("");
            command.env.insert(0, format!("PYTHONPATH={}", startup.components().as_path().display()));
            command.env.push(format!("JUDGE_DEPTH={}", (memory.0 / PYTHON_FRAME).clamp(1000, 1 << 30)));
        }
        Ok(command)
    }

    /// A problem's own `run` is written as for the folder of the build, as in `java -cp .:lib/a.jar Main`.
    fn with_built_paths(&self, word: &str) -> String {
        let is_built = |part: &str| {
            let is_code = self.source.language.owns(part) || paths::extension(part) == "jar";
            let path = self.dir.join(part.trim_end_matches('*'));
            !part.is_empty() && (path.is_dir() && part != self.source.class || is_code && path.is_file())
        };
        word.split(':')
            .map(|part| if is_built(part) { self.dir.join(part).display().to_string() } else { part.into() })
            .join(":")
    }

    /// Those of its source, if its input is typed to it.
    pub fn strings(&self) -> &str {
        self.source.keyboard.as_ref().map_or("", |keyboard| &keyboard.strings)
    }

    /// How a student would start it.
    pub fn usual_command(&self) -> Vec<String> {
        let Source { language, main, class, choice, .. } = &self.source;
        let start = if Source::is_own(main) { main } else { choice.judged.first().unwrap_or(main) };
        match language.rules.run.first() {
            Some(runtime) if self.needs_runtime() => {
                vec![paths::file_name(runtime).into(), if language.rules.classes { class } else { start }.clone()]
            }
            Some(path) if path.starts_with("{dir}/") => vec![path.replacen("{dir}", ".", 1)],
            _ => vec![format!("./{}", paths::stem(start))],
        }
    }

    /// Whether one of the machine's programs runs it.
    pub fn needs_runtime(&self) -> bool {
        self.source.language.rules.run.first().is_some_and(|word| !word.contains('{'))
    }

    /// A message of the program's, without the path of the cache that it lives in.
    pub fn without_paths(&self, message: &[u8]) -> Vec<u8> {
        message.replace(format!("{}/", self.dir.display()), "")
    }
}

/// What the placeholders of a template stand for.
pub struct Placeholders<'a> {
    pub source: &'a Source,
    /// Where the files lie. Empty for the working folder.
    pub dir: &'a Path,
    pub memory: ByteSize,
    pub archive: Option<&'a Path>,
}

impl Placeholders<'_> {
    pub fn command(&self, template: &Words, limits: Limits) -> Result<Command> {
        let toolchain = self.source.language.toolchain()?;
        let mut argv = Vec::new();
        let value = |found: &Captures| self.value(&found[1]).unwrap_or_else(|| found[0].into());
        for word in &template.0 {
            match word.as_str() {
                "{sources}" => argv.extend(self.source.code().map(|file| self.path(&file.name))),
                word if word.contains("{archive}") && self.archive.is_none() => {}
                "{included}" => argv.extend(self.source.driver.included.iter().map(|name| self.path(name))),
                word if argv.is_empty() && !word.contains('{') => argv.push(toolchain.program(word)),
                // In one pass, so that a file's name is never taken for a placeholder.
                word => argv.push(PLACEHOLDER.replace_all(word, value).into()),
            }
        }
        Ok(Command { env: toolchain.env.clone(), reads: toolchain.reads.clone(), ..Command::new(argv, limits) })
    }

    fn value(&self, name: &str) -> Option<String> {
        let mib = (self.memory.0 >> 20).max(1);
        Some(match name {
            "main" => self.path(&self.source.main),
            "binary" => self.path(BINARY),
            "dir" => self.path("."),
            "classpath" => {
                let jars = self.source.choice.provided.iter().filter(|name| paths::extension(name) == "jar");
                [self.path(".")].into_iter().chain(jars.map(|name| self.path(name))).join(":")
            }
            "course" => self.source.language.root.to_string_lossy().into_owned(),
            "class" => self.source.class.clone(),
            "edition" => self.source.edition().into(),
            "archive" => self.archive?.to_string_lossy().into_owned(),
            "memory_mib" => mib.to_string(),
            // The limit, and room for the JVM's young generation.
            "heap_mib" => (mib + 24).to_string(),
            // The JVM takes no more.
            "stack_mib" => mib.min(1024).to_string(),
            _ => return None,
        })
    }

    fn path(&self, name: &str) -> String {
        match self.dir.join(name).to_string_lossy() {
            // A file's name must not pass for an option.
            path if path.starts_with(['-', '@', '+']) => format!("./{path}"),
            path => path.into_owned(),
        }
    }
}
