//! Confined, measured runs: a command in, facts out. All of the crate's `unsafe` code is here.
//!
//! Programs are started by launchers: small, long-lived copies of this binary that hold no test
//! and no secret. Each has an executor, confined or plain. `docs/sandbox.md` says what each mode guarantees.

mod budget;
mod capture;
mod command;
mod handle;
mod keyboard;
mod launcher;
mod linux;
mod posix;
mod retry;
mod wire;

use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fmt};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

pub use budget::Reservation;
pub use capture::{OutputPipe, wait_readable};
pub use command::{Command, Ending, Facts, Limit, Limits, MAX_TASKS, Run};
pub use launcher::{landlock_abi, serve_if_launcher};
pub use linux::{Activity, available_memory};
pub use retry::{Attempt, Doubt};

use crate::data::Data;
use crate::store;
use crate::units::ByteSize;
use budget::MemoryBudget;
use handle::LauncherHandle;
use wire::{LauncherConfig, Request};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// Namespaces and Landlock, or whichever of them works here
    #[default]
    Auto,
    /// Namespaces alone
    Namespaces,
    /// Landlock alone
    Landlock,
    /// No confinement: programs can do whatever you can
    None,
}

/// The mechanisms in force. Seccomp comes with either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protection {
    pub namespaces: bool,
    pub landlock: bool,
}

impl Protection {
    pub fn confines(self) -> bool {
        self.namespaces || self.landlock
    }
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match (self.namespaces, self.landlock) {
            (true, true) => "namespaces+landlock",
            (true, false) => "namespaces",
            (false, true) => "landlock",
            (false, false) => "none",
        })
    }
}

impl Mode {
    /// Strongest first.
    fn choices(self) -> impl Iterator<Item = Protection> {
        let choices: &[_] = match self {
            Self::Auto => &[(true, true), (true, false), (false, true)],
            Self::Namespaces => &[(true, false)],
            Self::Landlock => &[(false, true)],
            Self::None => &[(false, false)],
        };
        choices.iter().map(|&(namespaces, landlock)| Protection { namespaces, landlock })
    }
}

pub struct Sandbox {
    config: LauncherConfig,
    /// Why each stronger protection does not work here.
    refusals: Vec<(Protection, String)>,
    idle: Mutex<Vec<LauncherHandle>>,
    budget: MemoryBudget,
    scratch: TempDir,
}

impl Sandbox {
    /// Finds the strongest protection that works. No program may read beneath a `private` path.
    pub fn new(mode: Mode, private: &[PathBuf]) -> Result<Self> {
        let temp = env::temp_dir();
        let scratch = store::temp_dir_in(&temp.canonicalize().unwrap_or(temp))?;
        let always = [env::home_dir(), Some(scratch.path().into())];
        let private: Vec<_> =
            private.iter().chain(always.iter().flatten()).filter_map(|path| path.canonicalize().ok()).collect();
        let mut refusals = Vec::new();
        for protection in mode.choices() {
            let config = LauncherConfig { protection, scratch: scratch.path().into(), private: private.clone() };
            match LauncherHandle::start(&config) {
                Ok(handle) => {
                    let budget = MemoryBudget::new(available_memory());
                    return Ok(Self { config, refusals, idle: Mutex::new(vec![handle]), budget, scratch });
                }
                Err(error) => refusals.push((protection, format!("{error:#}"))),
            }
        }
        let causes: String = refusals.iter().map(|(protection, why)| format!("\n  {protection}: {why}")).collect();
        bail!(
            "programs cannot be confined on this machine{causes}\n\
             Allow user namespaces, or use Linux 5.13 or later with Landlock turned on.\n\
             To run code that you trust without confinement, pass `--sandbox none`."
        )
    }

    pub fn protection(&self) -> Protection {
        self.config.protection
    }

    pub fn refusals(&self) -> &[(Protection, String)] {
        &self.refusals
    }

    /// A folder that no program can read, and that goes when `judge` does.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A new folder to fill, give to one command, and then read with [`ScratchFolder::files`].
    pub fn folder(&self) -> Result<ScratchFolder> {
        Ok(ScratchFolder(store::temp_dir_in(self.scratch())?.keep()))
    }

    /// Runs a command on `input`, once there is room for it.
    pub fn run(&self, command: &Command, input: &Data, attempt: Attempt) -> Result<Run> {
        let stdin = linux::input_file(input)?;
        let reservation = self.reserve(command.limits.memory, attempt);
        capture::Capture::start(self, &reservation, command, stdin.as_fd())?.until_ended()
    }

    /// Waits until `memory` is free or, for an attempt alone, until nothing else runs.
    pub fn reserve(&self, memory: ByteSize, attempt: Attempt) -> Reservation<'_> {
        self.budget.reserve(if attempt == Attempt::Alone { ByteSize(u64::MAX) } else { memory })
    }

    /// Starts a command on the caller's own standard streams. The output limit is the caller's to keep.
    pub fn start(&self, _: &Reservation, command: &Command, streams: [BorrowedFd; 3]) -> Result<Running<'_>> {
        log::info!("running {}", command.argv.join(" "));
        let mut handle = self.launcher_for(command)?;
        handle.run(command, streams)?;
        Ok(Running { sandbox: self, handle })
    }

    /// Prefers a launcher that is already set up for this program, then one that is set up for none.
    fn launcher_for(&self, command: &Command) -> Result<LauncherHandle> {
        let mut idle = self.idle.lock().unwrap();
        let ready = idle.iter().position(|handle| handle.is_ready_for(command));
        match ready.or_else(|| idle.iter().position(LauncherHandle::is_unprepared)) {
            Some(at) => Ok(idle.remove(at)),
            // A few spares, so that programs which take turns, like a submission and the reference, all stay set up.
            None if idle.len() > 2 => Ok(idle.remove(0)),
            None => {
                drop(idle);
                LauncherHandle::start(&self.config)
            }
        }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let idle = self.idle.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner());
        // Tell all before waiting for any.
        idle.iter().for_each(|handle| drop(handle.send(&Request::Quit)));
    }
}

/// A run under way. Its descriptor becomes readable when it has ended; dropping it kills it.
pub struct Running<'a> {
    sandbox: &'a Sandbox,
    handle: LauncherHandle,
}

impl Running<'_> {
    pub fn activity(&self) -> Activity {
        Activity::under(self.handle.supervisor.id())
    }

    /// Asks for it to be killed.
    pub fn stop(&self) -> Result<()> {
        self.handle.send(&Request::Stop)
    }

    /// Waits until it and everything that it started are gone.
    pub fn finish(self) -> Result<Facts> {
        let facts = self.handle.receive()?;
        self.sandbox.idle.lock().unwrap().push(self.handle);
        Ok(facts)
    }
}

impl AsFd for Running<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.handle.as_fd()
    }
}

/// A working folder that outlasts its run. A program may have left links in it.
pub struct ScratchFolder(PathBuf);

impl ScratchFolder {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Its regular files, by relative name. Symlinks are left out, so none can lead `judge` elsewhere.
    pub fn files(&self) -> Result<Vec<(String, Data)>> {
        let mut files = Vec::new();
        for entry in WalkDir::new(&self.0) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&self.0)?.to_string_lossy().into_owned();
                files.push((name, Data::File(entry.into_path())));
            }
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(files)
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        let _ = launcher::remove_tree(&self.0);
    }
}
