//! Building programs and judging their runs: what generation, grading and verifying all stand on.

mod checker;
mod dialogue;
mod execution;
mod keyboard;
mod outcome;
mod runs;
mod sanitized;
mod test_run;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result, bail};

pub use checker::{CheckerFault, Score};
pub use execution::Execution;
pub use outcome::Outcome;
pub use test_run::TestRun;

use crate::build::{Builder, Built, OncePerKey, Program};
use crate::language::Source;
use crate::sandbox::Sandbox;

pub struct Runner {
    pub sandbox: Arc<Sandbox>,
    pub builder: Builder,
    pub jobs: usize,
    /// The course's `.judge`.
    pub cache: PathBuf,
    /// The builds of checkers and the like, by their paths.
    staff_builds: OncePerKey<PathBuf, Result<Built, String>>,
}

impl Runner {
    pub fn new(sandbox: Sandbox, cache: PathBuf, jobs: Option<usize>) -> Self {
        let sandbox = Arc::new(sandbox);
        // This heeds CPU affinity and a container's quota.
        let jobs = jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
        let builder = Builder::new(sandbox.clone(), &cache);
        Self { builder, sandbox, jobs, cache, staff_builds: OncePerKey::default() }
    }

    /// Builds a program that has to compile, such as the reference.
    pub fn build_or_fail(&self, source: Result<Source>, path: &Path) -> Result<Arc<Program>> {
        let built = source.and_then(|source| self.builder.build(&source));
        match built.with_context(|| format!("cannot build {}", path.display()))? {
            Built::Program(program) => Ok(program),
            Built::Failed(messages) => bail!("{} does not compile:\n{messages}", path.display()),
        }
    }

    /// Does `work` on every item. The results, and the error if there is one, are those of doing it in order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
        let mut results: Vec<_> = items.iter().map(|_| None).collect();
        let pending = Mutex::new(items.iter().zip(&mut results));
        let has_failed = AtomicBool::new(false);
        let take = || if has_failed.load(Relaxed) { None } else { pending.lock().unwrap().next() };
        let worker = || {
            while let Some((item, result)) = take() {
                has_failed.fetch_or(result.insert(work(item)).is_err(), Relaxed);
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.jobs.min(items.len()) {
                scope.spawn(worker);
            }
            worker();
        });
        results.into_iter().flatten().collect()
    }
}
