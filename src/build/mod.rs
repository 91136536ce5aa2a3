//! A source becomes a runnable program, inside the sandbox. Builds are cached by all that they depend on.
//!
//! Shortcuts make builds and runs quicker, but only the language's plain commands can fail a submission.

mod archive;
mod cache;
mod compile;
mod headers;
mod leaks;
mod program;
mod sanitizers;
mod shortcut_cache;
mod tool;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

pub use cache::OncePerKey;
pub use program::Program;

use crate::data::Data;
use crate::language::{Language, Source, SourceFile, Startup};
use crate::sandbox::{Attempt, Command, Limit, Limits, Sandbox, ScratchFolder};
use crate::store::{self, EntryName, Hash, Key};
use crate::text;
use crate::units::ByteSize;
use compile::Compiled;
use shortcut_cache::ShortcutCache;

#[derive(Clone, Debug)]
pub enum Built {
    Program(Arc<Program>),
    /// The compiler's first messages.
    Failed(String),
}

impl Built {
    pub fn program(self) -> Option<Arc<Program>> {
        if let Self::Program(program) = self { Some(program) } else { None }
    }
}

/// Makes the files that a language's `compile` would, sooner. Where it gives none, that command decides.
pub type QuickCompiler = Arc<dyn Fn(&Source) -> Option<Vec<SourceFile>> + Send + Sync>;

pub struct Builder {
    sandbox: Arc<Sandbox>,
    dir: PathBuf,
    shortcut_cache: ShortcutCache,
    /// Only each failure's messages, so that a class's sources are not all held at once.
    builds: OncePerKey<Hash, Result<Option<String>, String>>,
    working: OncePerKey<String, Result<(), String>>,
    /// The languages whose `shortcuts` have been tested, after a build failed only with one.
    shortcuts_tried: OncePerKey<String, ()>,
    quick_compilers: Mutex<Vec<(Arc<Language>, QuickCompiler)>>,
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
            working: OncePerKey::default(),
            shortcuts_tried: OncePerKey::default(),
            quick_compilers: Mutex::default(),
            made: AtomicUsize::new(0),
            retries_failures: AtomicBool::new(false),
        }
    }

    pub fn add_quick_compiler(&self, language: &Arc<Language>, compiler: QuickCompiler) {
        self.quick_compilers.lock().unwrap().push((language.clone(), compiler));
    }

    fn quick_compiler(&self, language: &Arc<Language>) -> Option<QuickCompiler> {
        let all = self.quick_compilers.lock().unwrap();
        all.iter().find(|(own, _)| Arc::ptr_eq(own, language)).map(|(_, compiler)| compiler.clone())
    }

    /// Ignores cached compile errors from now on: the machine may have gained a header or a library.
    pub fn retry_failures(&self) {
        self.retries_failures.store(true, Relaxed);
    }

    /// The [`Program::key`] that a source will have.
    pub fn key(&self, source: &Source) -> Result<Hash> {
        if let Some(why) = &source.driver.refusal {
            return Ok(Key::new("refused").bytes(why).finish());
        }
        Ok(self.entry(source, Shortcuts::On)?.hash())
    }

    fn entry(&self, source: &Source, shortcuts: Shortcuts) -> Result<EntryName> {
        let mut files = Key::new(concat!("build ", env!("CARGO_PKG_VERSION"))).settings(&(&source.main, &source.class));
        files = files.settings(&(
            source.keyboard.is_some(),
            source.language.has_build_tool().then_some(&source.language.rules.run),
        ));
        for file in source.files.iter().chain(&source.choice.data) {
            files = files.bytes(&file.name).hash(file.data.hash()?);
        }
        let rules = &source.language.rules;
        let startup = if rules.startup == Startup::Python { compile::STARTUP_PY } else { "" };
        Ok(EntryName::new("the source", files.finish())
            .with("the toolchain", &source.language.toolchain()?.identity)
            .with("the compile command", &(compile::plain_command(source)?, startup))
            .with("the sanitizers", &sanitizers::identity(&source.language))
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
        let work = headers::Header::of(source).map(|header| header.key).or_else(|| archive::key(&source.language))?;
        self.shortcut_cache.expect(work, entry.hash());
        Some(work)
    }

    pub fn build(&self, source: &Source) -> Result<Built> {
        if let Some(why) = &source.driver.refusal {
            return Ok(Built::Failed(why.clone()));
        }
        self.build_with(source, Shortcuts::On)
    }

    /// What the compiler says with the language's `warnings`, if it has any. They are not cached.
    pub fn warnings(&self, source: &Source) -> Result<String> {
        if source.language.rules.warnings.is_empty() || source.language.has_build_tool() {
            return Ok(String::new());
        }
        let mut command = compile::lenient_command(source)?;
        command.argv.extend(source.language.rules.warnings.iter().cloned());
        headers::apply(&self.shortcut_cache, &self.sandbox, source, &mut command);
        let (_, run) = compile::attempt(&self.sandbox, source, command)?;
        Ok(String::from_utf8_lossy(&run.stderr).into())
    }

    /// The same program without the language's `shortcuts`. `None` if it took none, or builds only with them.
    pub fn build_plain(&self, program: &Program) -> Result<Option<Arc<Program>>> {
        if !program.took_shortcut {
            return Ok(None);
        }
        self.build_with(&program.source, Shortcuts::Off).map(Built::program)
    }

    fn build_with(&self, source: &Source, shortcuts: Shortcuts) -> Result<Built> {
        let entry = self.entry(source, shortcuts)?;
        let ensure_built = || self.ensure_built(source, &entry, shortcuts).map_err(|error| format!("{error:#}"));
        if let Some(messages) = self.builds.get(entry.hash(), ensure_built).map_err(|why| anyhow!(why))? {
            return Ok(Built::Failed(source.driver.explain(messages)));
        }
        let dir = cache::files(&entry.path_in(&self.dir));
        let archive = archive::get(&self.shortcut_cache, &self.sandbox, &source.language);
        Ok(Built::Program(Arc::new(Program::new(source.clone(), entry.hash(), dir, archive))))
    }

    /// Makes the cache's entry if need be, and gives the compiler's messages if it failed.
    fn ensure_built(&self, source: &Source, entry: &EntryName, shortcuts: Shortcuts) -> Result<Option<String>> {
        let entry_dir = entry.path_in(&self.dir);
        let tag = entry.hash().tag();
        match cache::load(&entry_dir) {
            Some(record) if record.is_ok() || !self.retries_failures.load(Relaxed) => return Ok(record.err()),
            Some(_) => log::info!("building {} as {tag}: its compile error is tried again", source.main),
            None => log::info!("building {} as {tag}: {}", source.main, entry.why_missing(&self.dir)),
        }
        self.made.fetch_add(usize::from(shortcuts == Shortcuts::On), Relaxed);
        let record = match self.compile(source, shortcuts)? {
            Ok(compiled) => cache::save(&entry_dir, Ok(compiled.files(source)?)),
            Err(messages) => self.ensure_works(&source.language).and_then(|()| cache::save(&entry_dir, Err(messages))),
        };
        record.map(Result::err)
    }

    /// What the compiler made, or why it failed.
    fn compile(&self, source: &Source, shortcuts: Shortcuts) -> Result<Result<Compiled, String>> {
        let language = &source.language;
        if language.rules.compile.is_empty() {
            return Ok(Ok(Compiled { folder: compile::lay_out(&self.sandbox, source)?, took_shortcut: false }));
        }
        if let Some(made) = self.quick_compiler(language).and_then(|compiler| compiler(source)) {
            let folder = compile::lay_out(&self.sandbox, source)?;
            made.iter().try_for_each(|file| file.data.save(&folder.path().join(&file.name)))?;
            return Ok(Ok(Compiled { folder, took_shortcut: false }));
        }
        let mut plain = compile::plain_command(source)?;
        sanitizers::apply(self, source, &mut plain)?;
        let mut quick = plain.clone();
        // `stdbuf` does not reach a static program.
        if shortcuts == Shortcuts::On && source.keyboard.is_none() {
            quick = with_shortcut(quick, language, store::load(&self.shortcut_choice_file(language)?).unwrap_or(0));
        }
        let mut took_shortcut = quick != plain;
        headers::apply(&self.shortcut_cache, &self.sandbox, source, &mut quick);
        let is_plain = quick == plain;
        let (mut folder, mut run) = compile::attempt(&self.sandbox, source, quick)?;
        // The plain command would take no less time.
        if !is_plain && !run.facts.succeeded() && !matches!(run.facts.exceeded, Some(Limit::Cpu | Limit::Wall)) {
            log::info!("building {} again, without shortcuts: it failed with them", source.main);
            (folder, run) = compile::attempt(&self.sandbox, source, plain)?;
            took_shortcut = false;
            if run.facts.succeeded() {
                self.shortcuts_tried.get(full_name(language), || drop(self.choose_shortcut(language)));
            }
        }
        if !run.facts.succeeded() {
            let place = folder.path().display().to_string();
            return compile::failure_message(&run).map(|messages| Err(messages.replace(&place, ".")));
        }
        sanitizers::ensure_applied(source, &folder)?;
        let finished = if language.has_build_tool() { tool::finish(&folder, source)? } else { Ok(()) };
        Ok(finished.map(|()| Compiled { folder, took_shortcut }))
    }

    /// Notes the first shortcut that builds `hello`: not every machine has gold, or static libraries.
    fn choose_shortcut(&self, language: &Arc<Language>) -> Result<()> {
        let Some(source) = hello(language)? else { return Ok(()) };
        let plain = compile::plain_command(&source)?;
        let count = language.rules.shortcuts.len();
        let attempt = |at| compile::attempt(&self.sandbox, &source, with_shortcut(plain.clone(), language, at));
        let works = |&at: &usize| attempt(at).is_ok_and(|(_, run)| run.facts.succeeded());
        store::save(&self.shortcut_choice_file(language)?, &(0..count).find(works).unwrap_or(count))
    }

    fn shortcut_choice_file(&self, language: &Language) -> Result<PathBuf> {
        let key = Key::new("shortcut").hash(language.toolchain()?.identity);
        Ok(self.dir.join(key.settings(&(&language.rules.compile, &language.rules.shortcuts)).finish().short()))
    }

    /// Fails if the language cannot build and run its own smallest program here. A student is
    /// blamed for a compile error or a crash only after this has passed.
    pub fn ensure_works(&self, language: &Arc<Language>) -> Result<()> {
        // A problem's own commands may need its files.
        let language = language.of_course.as_ref().filter(|usual| usual.toolchain().is_ok()).unwrap_or(language);
        let run_hello = || self.run_hello(language).map_err(|error| format!("{error:#}"));
        let outcome = self.working.get(full_name(language), run_hello);
        let name = &language.rules.name;
        outcome.map_err(|why| anyhow!("{name} does not work on this machine (try `judge doctor`): {why}"))
    }

    /// Builds and runs the language's `hello`, if it has one, without the cache.
    pub fn run_hello(&self, language: &Arc<Language>) -> Result<()> {
        let Some(source) = hello(language)? else { return Ok(()) };
        let folder = self.compile_hello(&source)?;
        if language.rules.run.is_empty() {
            return Ok(());
        }
        let draft = store::temp_dir_in(&self.dir)?;
        cache::copy_files(folder.files()?, draft.path())?;
        let program = Program::new(source.clone(), self.key(&source)?, draft.path().into(), None);
        let limits = Limits::new(Duration::from_secs(10), ByteSize::mib(256), ByteSize::kib(64));
        let run = self.sandbox.run(&program.command(limits)?, &Data::default(), Attempt::Plain)?;
        let has_greeted = run.facts.succeeded() && run.stdout.bytes()?.trim_ascii() == b"hello";
        let said = text::excerpt(&run.stderr, 10, 1000);
        ensure!(has_greeted, "a small program fails ({:?}):\n{said}", run.facts.ending);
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
            let (folder, run) = compile::attempt(&self.sandbox, source, compile::lenient_command(source)?)?;
            if run.facts.succeeded() {
                return Ok(folder);
            }
        }
        bail!("a small program does not compile:\n{messages}")
    }
}

/// A language with the sanitizers, or with a problem's changes, has the id of the one without.
fn full_name(language: &Language) -> String {
    format!("{} {} {:?}", language.id, language.rules.name, language.rules.compile)
}

fn with_shortcut(mut command: Command, language: &Language, at: usize) -> Command {
    command.argv.extend(language.rules.shortcuts.get(at).into_iter().flat_map(|words| words.0.clone()));
    command
}

fn hello(language: &Arc<Language>) -> Result<Option<Source>> {
    let rules = &language.rules;
    let extension = rules.extensions.first().filter(|_| !rules.hello.is_empty());
    let file = extension.map(|extension| SourceFile::new(format!("Main.{extension}"), &*rules.hello));
    file.map(|file| Source::new(language, vec![file])).transpose()
}
