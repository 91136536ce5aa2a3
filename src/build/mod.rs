//! A source becomes a runnable program, inside the sandbox. Builds are cached by all that they depend on.

mod headers;
mod program;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

pub use program::Program;

use crate::data::Data;
use crate::language::{Language, Source, SourceFile, Startup};
use crate::sandbox::{Command, Company, Ending, Folder, Limit, Limits, Run, Sandbox};
use crate::store::{self, Hash, Key};
use crate::text;
use crate::units::{ByteSize, show_duration};
use headers::Headers;

const COMPILE_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(40),
    memory: ByteSize::mib(2048),
    output: ByteSize::mib(1),
    disk: ByteSize::mib(512),
};

const STARTUP_PY: &str = include_str!("startup.py");

#[derive(Clone, Debug)]
pub enum Built {
    Program(Arc<Program>),
    /// The compiler's first messages.
    Failed(String),
}

/// Kept beside a build's files.
#[derive(Serialize, Deserialize)]
enum Record {
    Files(BTreeMap<String, Hash>),
    Failed(String),
}

/// Work that is done once per key, by the first thread that needs it.
pub struct Once<K, V>(Mutex<BTreeMap<K, Arc<OnceLock<V>>>>);

impl<K: Ord, V: Clone> Once<K, V> {
    pub(crate) fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap().entry(key).or_default().clone();
        cell.get_or_init(work).clone()
    }
}

pub struct Builder {
    sandbox: Arc<Sandbox>,
    dir: PathBuf,
    headers: Headers,
    /// Only the outcome, so that a class's sources are not all held at once.
    builds: Once<Hash, Result<Option<String>, String>>,
    vouched: Once<String, Result<(), String>>,
    made: AtomicUsize,
}

impl Builder {
    pub fn new(sandbox: Arc<Sandbox>, cache: &Path) -> Self {
        let (dir, headers) = (cache.join("builds"), Headers::new(cache.join("headers")));
        Self { sandbox, dir, headers, builds: Once::new(), vouched: Once::new(), made: AtomicUsize::new(0) }
    }

    /// The [`Program::key`] that a source will have.
    pub fn key(&self, source: &Source) -> Result<Hash> {
        let rules = &source.language.rules;
        let mut key = Key::new(concat!("build ", env!("CARGO_PKG_VERSION")))
            .hash(source.language.toolchain()?.identity)
            .settings(&(&rules.compile, &rules.shortcut, &rules.env, &rules.reads, &source.main, &source.class))
            .bytes(if rules.startup == Startup::Python { STARTUP_PY } else { "" })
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
    pub fn expect(&self, source: &Source, key: Hash) -> Option<Hash> {
        if self.dir.join(key.short()).exists() { None } else { self.headers.expect(source, key) }
    }

    pub fn build(&self, source: &Source) -> Result<Built> {
        let key = self.key(source)?;
        let home = self.dir.join(key.short());
        let outcome = self.builds.get(key, || {
            let record = match intact_record(&home) {
                Some(record) => record,
                None => self.make(source, &home).map_err(|error| format!("{error:#}"))?,
            };
            Ok(if let Record::Failed(messages) = record { Some(messages) } else { None })
        });
        Ok(match outcome.map_err(|why| anyhow!(why))? {
            Some(messages) => Built::Failed(messages),
            None => Built::Program(Arc::new(Program { source: source.clone(), key, dir: home.join("files") })),
        })
    }

    fn make(&self, source: &Source, home: &Path) -> Result<Record> {
        self.made.fetch_add(1, Relaxed);
        let compiled = self.compile(source)?;
        let draft = store::temp_dir_in(&self.dir)?;
        let record = match compiled {
            Ok(folder) => Record::Files(keep_files(&folder, &draft.path().join("files"))?),
            Err(messages) => {
                self.vouch_for(&source.language)?;
                Record::Failed(messages)
            }
        };
        store::save(&draft.path().join("record"), &record)?;
        store::publish_dir_over_damage(draft, home, || intact_record(home).is_some())?;
        Ok(record)
    }

    /// The folder after compiling, or the compiler's complaint.
    fn compile(&self, source: &Source) -> Result<Result<Folder, String>> {
        let rules = &source.language.rules;
        if rules.compile.0.is_empty() {
            return self.lay_out(source).map(Ok);
        }
        let plain = compile_command(source)?;
        let mut quick = plain.clone();
        quick.argv.extend(rules.shortcut.0.iter().cloned());
        self.headers.apply(&self.sandbox, source, &mut quick);
        // Only the plain command may fail a submission, so no shortcut can.
        if quick != plain {
            let folder = self.lay_out(source)?;
            let run = run_in(&self.sandbox, &folder, quick)?;
            match run.facts.exceeded {
                None if run.facts.succeeded() => return Ok(Ok(folder)),
                // The plain command does no less work.
                Some(Limit::Cpu | Limit::Wall) => return Ok(Err(complaint(&run)?)),
                _ => {}
            }
        }
        let folder = self.lay_out(source)?;
        let run = run_in(&self.sandbox, &folder, plain)?;
        Ok(if run.facts.succeeded() { Ok(folder) } else { Err(complaint(&run)?) })
    }

    fn lay_out(&self, source: &Source) -> Result<Folder> {
        let folder = self.sandbox.folder()?;
        let startup =
            (source.language.rules.startup == Startup::Python).then(|| SourceFile::new(program::STARTUP, STARTUP_PY));
        for file in source.files.iter().chain(&startup) {
            file.data.save(&folder.path().join(&file.name))?;
        }
        Ok(folder)
    }

    /// Fails if the language cannot build and run its own smallest program here. A student is
    /// blamed for a compile error or a crash only after this has passed.
    pub fn vouch_for(&self, language: &Arc<Language>) -> Result<()> {
        let outcome =
            self.vouched.get(language.id.clone(), || self.say_hello(language).map_err(|error| format!("{error:#}")));
        outcome
            .map_err(|why| anyhow!("{} does not work on this machine (try `judge doctor`): {why}", language.rules.name))
    }

    /// Builds and runs the language's `hello`, if it has one, without the cache.
    pub fn say_hello(&self, language: &Arc<Language>) -> Result<()> {
        let rules = &language.rules;
        let Some(extension) = rules.extensions.first().filter(|_| !rules.hello.is_empty()) else { return Ok(()) };
        let source = Source::new(language, vec![SourceFile::new(format!("Main.{extension}"), &*rules.hello)])?;
        let folder =
            self.compile(&source)?.map_err(|messages| anyhow!("a small program does not compile:\n{messages}"))?;
        let draft = store::temp_dir_in(&self.dir)?;
        keep_files(&folder, draft.path())?;
        let program = Program { key: self.key(&source)?, source, dir: draft.path().into() };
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

fn compile_command(source: &Source) -> Result<Command> {
    program::expand(&source.language.rules.compile, source, "".as_ref(), COMPILE_LIMITS.memory, COMPILE_LIMITS)
}

/// Runs a compiler, again on its own if the machine may have got in its way.
fn run_in(sandbox: &Sandbox, folder: &Folder, mut command: Command) -> Result<Run> {
    command.dir = Some(folder.path().into());
    for company in [Company::Shared, Company::Alone] {
        let run = sandbox.run(&command, &Data::default(), company)?;
        let starved = !run.facts.succeeded() && says(&run, "Killed signal terminated");
        if !run.facts.disturbed && (company == Company::Alone || !starved) {
            return Ok(run);
        }
    }
    bail!("something outside `judge` keeps killing {}; is the machine out of memory?", command.argv[0])
}

/// A compiler's driver turns the signal that ended one of its parts into a message.
fn says(run: &Run, words: &str) -> bool {
    memchr::memmem::find(&run.stderr, words.as_bytes()).is_some()
}

fn complaint(run: &Run) -> Result<String> {
    let limits = COMPILE_LIMITS;
    let exceeded = run.facts.exceeded.or(says(run, "File size limit exceeded").then_some(Limit::Disk));
    let cause = match (exceeded, run.facts.ending) {
        (Some(Limit::Cpu | Limit::Wall), _) => {
            format!("compiling took more than the limit of {}\n", show_duration(limits.cpu))
        }
        (Some(Limit::Memory), _) => format!("compiling took more than the limit of {} of memory\n", limits.memory),
        (Some(Limit::Disk), _) => format!("compiling wrote more than the limit of {}\n", limits.disk),
        (Some(Limit::Output), _) => format!("the compiler printed more than the limit of {}\n", limits.output),
        (Some(Limit::Tasks), _) => "compiling started too many processes\n".into(),
        (None, Ending::Signal(signal)) => format!("the compiler was ended by signal {signal}\n"),
        (None, Ending::Exit(_)) => String::new(),
    };
    let messages = [run.stdout.head(4096)?, run.stderr.clone()].concat();
    Ok((cause + &text::excerpt(&messages, 40, 4000)).trim_end().into())
}

/// Copies what a compiler left. Programs cannot set modes, so each file is made executable here.
fn keep_files(folder: &Folder, target: &Path) -> Result<BTreeMap<String, Hash>> {
    let keep = |(name, data): (String, Data)| {
        let path = target.join(&name);
        data.save(&path)?;
        fs::set_permissions(&path, Permissions::from_mode(0o755)).context("cannot keep a build")?;
        Ok((name, data.hash()?))
    };
    folder.files()?.into_iter().map(keep).collect()
}

fn intact_record(home: &Path) -> Option<Record> {
    let is_intact = |(name, hash): (&String, &Hash)| {
        let path = home.join("files").join(name);
        Hash::of_file(&path).is_ok_and(|found| found == *hash)
            && path.metadata().is_ok_and(|meta| meta.permissions().mode() & 0o100 != 0)
    };
    store::load(&home.join("record")).filter(|record| match record {
        Record::Files(files) => files.iter().all(is_intact),
        Record::Failed(_) => true,
    })
}
