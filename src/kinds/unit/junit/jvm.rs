//! The built harness, and the JVM's commands for it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::build::Program;
use crate::data::Data;
use crate::kinds::unit::protocol::Lists;
use crate::runner::Runner;
use crate::sandbox::{Command, Limits};
use crate::store;
use crate::units::ByteSize;

/// Making an archive takes about as long as it saves this many runs.
const RUNS_BEFORE_ARCHIVE: usize = 8;

#[derive(Debug)]
pub struct Jvm {
    harness: Arc<Program>,
    pub jars: Vec<String>,
    /// The harness's classes for the versions of JUnit.
    versions: Vec<String>,
    runs: AtomicUsize,
    /// JUnit's classes, as the JVM maps them without parsing. It does without one that no longer fits.
    archive: OnceLock<Option<PathBuf>>,
}

impl Jvm {
    /// A jar that is named by a relative path lies in the harness's folder.
    pub fn new(harness: Arc<Program>, jars: &[String], versions: Vec<String>) -> Self {
        let jars = jars.iter().map(|jar| harness.dir.join(jar).to_string_lossy().into_owned()).collect();
        Self { harness, jars, versions, runs: AtomicUsize::new(0), archive: OnceLock::new() }
    }

    pub fn provided_jars(&self) -> impl Iterator<Item = &str> {
        self.jars.iter().map(String::as_str).filter(|jar| Path::new(jar).starts_with(&self.harness.dir))
    }

    /// The course's command for Java, with one of the harness's classes in place of a program's.
    fn command(&self, class: &str, arguments: &[String], limits: Limits) -> Result<Command> {
        let mut command = self.harness.command(limits)?;
        let class_path = self.jars.iter().cloned().chain([self.harness.dir.to_string_lossy().into()]).join(":");
        // The harness has no `{class}`, and the last class path counts.
        command.argv.retain(|word| !word.is_empty());
        command.argv.extend(["-cp".into(), class_path, format!("judge_driver.{class}")]);
        command.argv.extend_from_slice(arguments);
        Ok(command)
    }

    /// Its limits are for all of one compiler's work.
    pub fn compiler(&self) -> Result<Command> {
        let limits = Limits::new(Duration::from_secs(60), ByteSize::mib(512), ByteSize::mib(64));
        let limits = Limits { wall: Duration::from_secs(600), disk: ByteSize::mib(256), ..limits };
        let mut command = self.command("Compiler", &self.jars, limits)?;
        // The optimising compiler would take longer than it saves.
        command.argv.insert(1, "-XX:TieredStopAtLevel=1".into());
        Ok(command)
    }

    pub fn tests(&self, runner: &Runner, limits: Limits) -> Result<Command> {
        let mut command = self.command("Run", &self.versions, limits)?;
        let path = runner.cache.join("shared").join(format!("junit-{}.jsa", self.harness.key.short()));
        // If making it fails, the runs only take longer.
        let find = || (path.exists() || self.make_archive(runner, &path).is_ok()).then(|| path.clone());
        let is_wanted = self.runs.fetch_add(1, Relaxed) >= RUNS_BEFORE_ARCHIVE || path.exists();
        if is_wanted && let Some(archive) = self.archive.get_or_init(find) {
            let options = ["-XX:+VerifySharedSpaces".into(), format!("-XX:SharedArchiveFile={}", archive.display())];
            command.argv.splice(1..1, options);
            command.reads.push(archive.clone());
        }
        Ok(command)
    }

    /// Lists the classes that a run without tests loads, and archives those.
    fn make_archive(&self, runner: &Runner, path: &Path) -> Result<()> {
        let folder = runner.sandbox.folder()?;
        let limits = Limits::new(Duration::from_secs(30), ByteSize::mib(512), ByteSize::mib(1));
        let mut list = Command { dir: Some(folder.path().into()), ..self.command("Run", &self.versions, limits)? };
        let mut dump = list.clone();
        list.argv.insert(1, "-XX:DumpLoadedClassList=list".into());
        dump.argv.retain(|word| word.starts_with("-X") || *word == list.argv[0]);
        let options = ["-Xshare:dump", "-XX:SharedClassListFile=list", "-XX:SharedArchiveFile=archive", "-cp"];
        dump.argv.extend(options.map(String::from).into_iter().chain([self.jars.join(":")]));
        let no_tests = (0..5).fold(Lists::default().with(["0"; 4]), |lists, _| lists.with([""; 0])).0.into();
        for step in [list, dump] {
            ensure!(runner.sandbox.run_with_retries(&step, &no_tests)?.facts.succeeded());
        }
        store::write_with(path, |file| Data::File(folder.path().join("archive")).copy_to(file))
    }
}
