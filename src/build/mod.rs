//! A source becomes a runnable program, inside the sandbox. Builds are cached by all that they depend on.
//!
//! Shortcuts make builds and runs quicker, but only the language's plain commands can fail a submission.

mod archive;
mod cache;
mod compile;
mod headers;
mod program;
mod shared;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

pub use cache::Once;
pub use program::Program;

use crate::data::Data;
use crate::language::{Language, Source, SourceFile, Startup};
use crate::sandbox::{Command, Company, Folder, Limit, Limits, Run, Sandbox};
use crate::store::{self, Hash, Key};
use crate::text;
use crate::units::ByteSize;
use cache::Record;
use shared::Shared;

#[derive(Clone, Debug)]
pub enum Built {
    Program(Arc<Program>),
    /// The compiler's first messages.
    Failed(String),
}

pub struct Builder {
    sandbox: Arc<Sandbox>,
    dir: PathBuf,
    shared: Shared,
    /// Only each complaint, so that a class's sources are not all held at once.
    builds: Once<Hash, Result<Option<String>, String>>,
    vouched: Once<String, Result<(), String>>,
    /// The languages whose `shortcuts` have been tried out, after one was in doubt.
    shortcuts_tried: Once<String, ()>,
    made: AtomicUsize,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, cache: &Path) -> Self {
        let (dir, shared) = (cache.join("builds"), Shared::new(cache.join("shared")));
        let (builds, vouched, shortcuts_tried) = (Once::new(), Once::new(), Once::new());
        Self { sandbox, dir, shared, builds, vouched, shortcuts_tried, made: AtomicUsize::new(0) }
    }

    /// The [`Program::key`] that a source will have.
    pub fn key(&self, source: &Source) -> Result<Hash> {
        if let Some(why) = &source.fitting.refusal {
            return Ok(Key::new("refused").bytes(why).finish());
        }
        let rules = &source.language.rules;
        let mut key = Key::new(concat!("build ", env!("CARGO_PKG_VERSION")))
            .hash(source.language.toolchain()?.identity)
            .settings(&(&rules.compile, &rules.shortcuts, &rules.env, &rules.reads, &source.main, &source.class))
            .bytes(if rules.startup == Startup::Python { compile::STARTUP_PY } else { "" })
            // An unconfined compiler can include files that a confined one cannot.
            .settings(&self.sandbox.protection().confines());
        for file in &source.files {
            key = key.bytes(&file.name).hash(file.data.hash()?);
        }
        Ok(key.finish())
    }

    /// How many builds were not in the cache.
    pub fn made(&self) -> usize {
        self.made.load(Relaxed)
    }

    /// Announces a build to come, so that work which several share is done once for all.
    /// Returns what names that work, if there is any.
    pub fn expect(&self, source: &Source, build: Hash) -> Option<Hash> {
        if self.dir.join(build.short()).exists() {
            return None;
        }
        let work = headers::Header::of(source).map(|header| header.key).or_else(|| archive::key(&source.language))?;
        self.shared.expect(work, build);
        Some(work)
    }

    pub fn build(&self, source: &Source) -> Result<Built> {
        if let Some(why) = &source.fitting.refusal {
            return Ok(Built::Failed(why.clone()));
        }
        let key = self.key(source)?;
        let home = self.dir.join(key.short());
        let complaint = self.builds.get(key, || {
            let record = cache::load(&home).map_or_else(|| self.make(source, &home), Ok);
            record.map(Result::err).map_err(|error| format!("{error:#}"))
        });
        if let Some(messages) = complaint.map_err(|why| anyhow!(why))? {
            return Ok(Built::Failed(source.fitting.explain(messages)));
        }
        let archive = archive::get(&self.shared, &self.sandbox, &source.language);
        Ok(Built::Program(Arc::new(Program::new(source.clone(), key, cache::files(&home), archive))))
    }

    fn make(&self, source: &Source, home: &Path) -> Result<Record> {
        self.made.fetch_add(1, Relaxed);
        match self.compile(source)? {
            Ok(folder) => cache::save(home, Ok(folder.files()?)),
            Err(messages) => self.vouch_for(&source.language).and_then(|()| cache::save(home, Err(messages))),
        }
    }

    /// The folder after compiling, or the compiler's complaint.
    fn compile(&self, source: &Source) -> Result<Result<Folder, String>> {
        let language = &source.language;
        if language.rules.compile.0.is_empty() {
            return compile::lay_out(&self.sandbox, source).map(Ok);
        }
        let plain = compile::plain_command(source)?;
        let mut quick =
            with_shortcut(plain.clone(), language, store::load(&self.shortcut_note(language)?).unwrap_or(0));
        headers::apply(&self.shared, &self.sandbox, source, &mut quick);
        let has_shortcut = quick != plain;
        let (mut folder, mut run) = self.attempt(source, quick)?;
        // The plain command would take no less time.
        if has_shortcut && !run.facts.succeeded() && !matches!(run.facts.exceeded, Some(Limit::Cpu | Limit::Wall)) {
            (folder, run) = self.attempt(source, plain)?;
            if run.facts.succeeded() {
                self.shortcuts_tried
                    .get(language.id.clone() + &language.rules.name, || drop(self.choose_shortcut(language)));
            }
        }
        Ok(if run.facts.succeeded() { Ok(folder) } else { Err(compile::complaint(&run)?) })
    }

    fn attempt(&self, source: &Source, command: Command) -> Result<(Folder, Run)> {
        let folder = compile::lay_out(&self.sandbox, source)?;
        let run = compile::run_in(&self.sandbox, &folder, command)?;
        Ok((folder, run))
    }

    /// Notes the first shortcut that builds `hello`: not every machine has gold, or static libraries.
    fn choose_shortcut(&self, language: &Arc<Language>) -> Result<()> {
        let Some(source) = hello(language)? else { return Ok(()) };
        let (plain, count) = (compile::plain_command(&source)?, language.rules.shortcuts.len());
        let works = |&at: &usize| {
            self.attempt(&source, with_shortcut(plain.clone(), language, at))
                .is_ok_and(|(_, run)| run.facts.succeeded())
        };
        store::save(&self.shortcut_note(language)?, &(0..count).find(works).unwrap_or(count))
    }

    fn shortcut_note(&self, language: &Language) -> Result<PathBuf> {
        let key = Key::new("shortcut").hash(language.toolchain()?.identity);
        Ok(self.dir.join(key.settings(&(&language.rules.compile, &language.rules.shortcuts)).finish().short()))
    }

    /// Fails if the language cannot build and run its own smallest program here. A student is
    /// blamed for a compile error or a crash only after this has passed.
    pub fn vouch_for(&self, language: &Arc<Language>) -> Result<()> {
        let outcome = self.vouched.get(language.id.clone() + &language.rules.name, || {
            self.say_hello(language).map_err(|error| format!("{error:#}"))
        });
        outcome
            .map_err(|why| anyhow!("{} does not work on this machine (try `judge doctor`): {why}", language.rules.name))
    }

    /// Builds and runs the language's `hello`, if it has one, without the cache.
    pub fn say_hello(&self, language: &Arc<Language>) -> Result<()> {
        let Some(source) = hello(language)? else { return Ok(()) };
        let folder =
            self.compile(&source)?.map_err(|messages| anyhow!("a small program does not compile:\n{messages}"))?;
        if language.rules.run.0.is_empty() {
            return Ok(());
        }
        let draft = store::temp_dir_in(&self.dir)?;
        cache::copy_files(folder.files()?, draft.path())?;
        let program = Program::new(source.clone(), self.key(&source)?, draft.path().into(), None);
        let limits = Limits::new(Duration::from_secs(10), ByteSize::mib(256), ByteSize::kib(64));
        let run = self.sandbox.run(&program.command(limits)?, &Data::default(), Company::Shared)?;
        ensure!(
            run.facts.succeeded() && run.stdout.bytes()?.trim_ascii() == b"hello",
            "a small program fails ({:?}):\n{}",
            run.facts.ending,
            text::excerpt(&run.stderr, 10, 1000)
        );
        Ok(())
    }
}

fn with_shortcut(mut command: Command, language: &Language, at: usize) -> Command {
    command.argv.extend(language.rules.shortcuts.get(at).into_iter().flat_map(|words| words.0.clone()));
    command
}

fn hello(language: &Arc<Language>) -> Result<Option<Source>> {
    let rules = &language.rules;
    let extension = rules.extensions.first().filter(|_| !rules.hello.is_empty());
    extension
        .map(|extension| Source::new(language, vec![SourceFile::new(format!("Main.{extension}"), &*rules.hello)]))
        .transpose()
}
