//! A source becomes a runnable program, inside the sandbox. Builds are cached by all that they depend on.
//!
//! Shortcuts make builds and runs quicker, but only the language's plain commands can fail a submission.

mod archive;
mod cache;
mod compile;
mod headers;
mod program;
mod shortcut_cache;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

pub use cache::OncePerKey;
pub use program::Program;

use crate::data::Data;
use crate::language::{Language, Source, SourceFile, Startup};
use crate::sandbox::{Attempt, Command, Limit, Limits, Run, Sandbox, ScratchFolder};
use crate::store::{self, EntryName, Hash, Key};
use crate::text;
use crate::units::ByteSize;
use cache::BuildRecord;
use compile::Compiled;
use shortcut_cache::ShortcutCache;

#[derive(Clone, Debug)]
pub enum Built {
    Program(Arc<Program>),
    /// The compiler's first messages.
    Failed(String),
}

pub struct Builder {
    sandbox: Arc<Sandbox>,
    dir: PathBuf,
    shortcut_cache: ShortcutCache,
    /// Only each failure's messages, so that a class's sources are not all held at once.
    builds: OncePerKey<Hash, Result<Option<String>, String>>,
    language_checks: OncePerKey<String, Result<(), String>>,
    /// The languages whose `shortcuts` have been tested, after a build failed only with one.
    shortcuts_tried: OncePerKey<String, ()>,
    made: AtomicUsize,
    retries_failures: AtomicBool,
}

/// Whether a build may take the language's `shortcuts`.
#[derive(Clone, Copy, PartialEq)]
enum Shortcuts {
    On,
    Off,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, cache: &Path) -> Self {
        Self {
            sandbox,
            dir: cache.join("builds"),
            shortcut_cache: ShortcutCache::new(cache.join("shared")),
            builds: OncePerKey::default(),
            language_checks: OncePerKey::default(),
            shortcuts_tried: OncePerKey::default(),
            made: AtomicUsize::new(0),
            retries_failures: AtomicBool::new(false),
        }
    }

    /// Ignores cached compile errors from now on: the machine may have gained a header or a library.
    pub fn retry_failures(&self) {
        self.retries_failures.store(true, Relaxed);
    }

    /// The [`Program::key`] that a source will have.
    pub fn key(&self, source: &Source) -> Result<Hash> {
        if let Some(why) = &source.fitting.refusal {
            return Ok(Key::new("refused").bytes(why).finish());
        }
        Ok(self.entry(source, Shortcuts::On)?.hash())
    }

    fn entry(&self, source: &Source, shortcuts: Shortcuts) -> Result<EntryName> {
        let mut files = Key::new(concat!("build ", env!("CARGO_PKG_VERSION"))).settings(&(&source.main, &source.class));
        for file in source.files.iter().chain(&source.choice.data) {
            files = files.bytes(&file.name).hash(file.data.hash()?);
        }
        let rules = &source.language.rules;
        let startup = if rules.startup == Startup::Python { compile::STARTUP_PY } else { "" };
        Ok(EntryName::new("the source", files.finish())
            .with("the toolchain", &source.language.toolchain()?.identity)
            .with("the compile command", &(compile::plain_command(source)?, startup))
            .with("the use of shortcuts", &(shortcuts == Shortcuts::On).then_some(&rules.shortcuts))
            // An unconfined compiler can include files that a confined one cannot.
            .with("the sandbox", &self.sandbox.protection().confines()))
    }

    /// How many sources had no build in the cache.
    pub fn made(&self) -> usize {
        self.made.load(Relaxed)
    }

    /// Announces a build to come, so that work which several share is done once for all.
    /// Returns what names that work, if there is any.
    pub fn expect(&self, source: &Source) -> Option<Hash> {
        let entry = self.entry(source, Shortcuts::On).ok().filter(|entry| !entry.path_in(&self.dir).exists())?;
        let work = headers::PrecompiledHeader::of(source)
            .map(|header| header.key)
            .or_else(|| archive::key(&source.language))?;
        self.shortcut_cache.expect(work, entry.hash());
        Some(work)
    }

    pub fn build(&self, source: &Source) -> Result<Built> {
        if let Some(why) = &source.fitting.refusal {
            return Ok(Built::Failed(why.clone()));
        }
        self.build_with(source, Shortcuts::On)
    }

    /// The same program without the language's `shortcuts`. `None` if it took none, or builds only with them.
    pub fn build_plain(&self, program: &Program) -> Result<Option<Arc<Program>>> {
        if !program.took_shortcut {
            return Ok(None);
        }
        Ok(match self.build_with(&program.source, Shortcuts::Off)? {
            Built::Program(plain) => Some(plain),
            Built::Failed(_) => None,
        })
    }

    fn build_with(&self, source: &Source, shortcuts: Shortcuts) -> Result<Built> {
        let entry = self.entry(source, shortcuts)?;
        let key = entry.hash();
        let entry_dir = entry.path_in(&self.dir);
        let failure = self.builds.get(key, || {
            let why = match cache::load(&entry_dir) {
                Some(Err(_)) if self.retries_failures.load(Relaxed) => Some("its compile error is tried again"),
                Some(record) => return Ok(record.err()),
                None => None,
            };
            let why = || why.map_or_else(|| entry.why_missing(&self.dir), String::from);
            log::info!("building {} as {}: {}", source.main, key.tag(), why());
            self.make(source, &entry_dir, shortcuts).map(Result::err).map_err(|error| format!("{error:#}"))
        });
        if let Some(messages) = failure.map_err(|why| anyhow!(why))? {
            return Ok(Built::Failed(source.fitting.explain(messages)));
        }
        let archive = archive::get(&self.shortcut_cache, &self.sandbox, &source.language);
        Ok(Built::Program(Arc::new(Program::new(source.clone(), key, cache::files(&entry_dir), archive))))
    }

    fn make(&self, source: &Source, entry_dir: &Path, shortcuts: Shortcuts) -> Result<BuildRecord> {
        self.made.fetch_add(usize::from(shortcuts == Shortcuts::On), Relaxed);
        match self.compile(source, shortcuts)? {
            Ok(compiled) => cache::save(entry_dir, Ok(compiled.files(source)?)),
            Err(messages) => {
                self.ensure_language_works(&source.language).and_then(|()| cache::save(entry_dir, Err(messages)))
            }
        }
    }

    /// What the compiler made, or why it failed.
    fn compile(&self, source: &Source, shortcuts: Shortcuts) -> Result<Result<Compiled, String>> {
        let language = &source.language;
        if language.rules.compile.0.is_empty() {
            return Ok(Ok(Compiled { folder: compile::lay_out(&self.sandbox, source)?, took_shortcut: false }));
        }
        let plain = compile::plain_command(source)?;
        let mut quick = plain.clone();
        if shortcuts == Shortcuts::On {
            quick = with_shortcut(quick, language, store::load(&self.shortcut_choice_file(language)?).unwrap_or(0));
        }
        let mut took_shortcut = quick != plain;
        headers::apply(&self.shortcut_cache, &self.sandbox, source, &mut quick);
        let is_plain = quick == plain;
        let (mut folder, mut run) = self.run_compiler(source, quick)?;
        // The plain command would take no less time.
        if !is_plain && !run.facts.succeeded() && !matches!(run.facts.exceeded, Some(Limit::Cpu | Limit::Wall)) {
            log::info!("building {} again, without shortcuts: it failed with them", source.main);
            (folder, run) = self.run_compiler(source, plain)?;
            took_shortcut = false;
            if run.facts.succeeded() {
                self.shortcuts_tried
                    .get(language.id.clone() + &language.rules.name, || drop(self.choose_shortcut(language)));
            }
        }
        Ok(if run.facts.succeeded() {
            Ok(Compiled { folder, took_shortcut })
        } else {
            Err(compile::failure_message(&run)?)
        })
    }

    fn run_compiler(&self, source: &Source, command: Command) -> Result<(ScratchFolder, Run)> {
        let folder = compile::lay_out(&self.sandbox, source)?;
        let run = compile::run_in(&self.sandbox, &folder, command)?;
        Ok((folder, run))
    }

    /// Notes the first shortcut that builds `hello`: not every machine has gold, or static libraries.
    fn choose_shortcut(&self, language: &Arc<Language>) -> Result<()> {
        let Some(source) = hello(language)? else { return Ok(()) };
        let plain = compile::plain_command(&source)?;
        let count = language.rules.shortcuts.len();
        let works = |&at: &usize| {
            self.run_compiler(&source, with_shortcut(plain.clone(), language, at))
                .is_ok_and(|(_, run)| run.facts.succeeded())
        };
        store::save(&self.shortcut_choice_file(language)?, &(0..count).find(works).unwrap_or(count))
    }

    fn shortcut_choice_file(&self, language: &Language) -> Result<PathBuf> {
        let key = Key::new("shortcut").hash(language.toolchain()?.identity);
        Ok(self.dir.join(key.settings(&(&language.rules.compile, &language.rules.shortcuts)).finish().short()))
    }

    /// Fails if the language cannot build and run its own smallest program here. A student is
    /// blamed for a compile error or a crash only after this has passed.
    pub fn ensure_language_works(&self, language: &Arc<Language>) -> Result<()> {
        let outcome = self.language_checks.get(language.id.clone() + &language.rules.name, || {
            self.run_hello(language).map_err(|error| format!("{error:#}"))
        });
        outcome
            .map_err(|why| anyhow!("{} does not work on this machine (try `judge doctor`): {why}", language.rules.name))
    }

    /// Builds and runs the language's `hello`, if it has one, without the cache.
    pub fn run_hello(&self, language: &Arc<Language>) -> Result<()> {
        let Some(source) = hello(language)? else { return Ok(()) };
        let folder = self.compile_hello(&source)?;
        if language.rules.run.0.is_empty() {
            return Ok(());
        }
        let draft = store::temp_dir_in(&self.dir)?;
        cache::copy_files(folder.files()?, draft.path())?;
        let program = Program::new(source.clone(), self.key(&source)?, draft.path().into(), None);
        let limits = Limits::new(Duration::from_secs(10), ByteSize::mib(256), ByteSize::kib(64));
        let run = self.sandbox.run(&program.command(limits)?, &Data::default(), Attempt::Plain)?;
        ensure!(
            run.facts.succeeded() && run.stdout.bytes()?.trim_ascii() == b"hello",
            "a small program fails ({:?}):\n{}",
            run.facts.ending,
            text::excerpt(&run.stderr, 10, 1000)
        );
        Ok(())
    }

    /// A course may make an error of any warning. A compiler that rejects `hello` only for a warning works.
    fn compile_hello(&self, source: &Source) -> Result<ScratchFolder> {
        let messages = match self.compile(source, Shortcuts::On)? {
            Ok(compiled) => return Ok(compiled.folder),
            Err(messages) => messages,
        };
        // Messages that name no line of it are about the flags themselves.
        if messages.contains(&format!("{}:", source.main)) {
            let (folder, run) = self.run_compiler(source, compile::lenient_command(source)?)?;
            if run.facts.succeeded() {
                return Ok(folder);
            }
        }
        bail!("a small program does not compile:\n{messages}")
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
