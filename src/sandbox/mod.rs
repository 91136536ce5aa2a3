//! Confined, measured runs: a command in, facts out. All of the crate's `unsafe` code is here.
//!
//! Programs are started by launchers: small, long-lived copies of this binary that hold no test
//! and no secret. `docs/sandbox.md` says what each mode guarantees.

mod activity;
mod capture;
mod command;
mod gate;
mod launcher;
mod link;
mod proc_stat;
mod retry;
mod wire;

use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fmt};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub use activity::Activity;
pub use capture::{Stderr, pipe};
pub use command::{Command, Ending, Facts, Limit, Limits, MAX_TASKS, Run};
pub use gate::{Company, Permit, available_memory};
pub use launcher::{landlock_abi, serve_if_launcher};
pub use retry::{Attempt, Doubt};

use crate::data::Data;
use crate::store;
use crate::units::ByteSize;
use gate::Gate;
use link::Link;
use wire::{Request, Setup};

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
    setup: Setup,
    /// Why each stronger protection does not work here.
    refusals: Vec<(Protection, String)>,
    idle: Mutex<Vec<Link>>,
    gate: Gate,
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
            let setup = Setup { protection, scratch: scratch.path().into(), private: private.clone() };
            match Link::start(&setup) {
                Ok(link) => {
                    return Ok(Self { setup, refusals, idle: Mutex::new(vec![link]), gate: Gate::new(), scratch });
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
        self.setup.protection
    }

    pub fn refusals(&self) -> &[(Protection, String)] {
        &self.refusals
    }

    /// A folder that no program can read, and that goes when `judge` does.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A new folder to fill, give to one command, and then read with [`Folder::files`].
    pub fn folder(&self) -> Result<Folder> {
        Ok(Folder(store::temp_dir_in(self.scratch())?.keep()))
    }

    /// Runs a command on `input`, once there is room for it.
    pub fn run(&self, command: &Command, input: &Data, company: Company) -> Result<Run> {
        let stdin = capture::sealed(input)?;
        let permit = self.admit(command.limits.memory, company);
        let ((stdout, stdout_end), (stderr, stderr_end)) = (pipe()?, pipe()?);
        let running = self.start(&permit, command, [stdin.as_fd(), stdout_end.as_fd(), stderr_end.as_fd()])?;
        // The write ends stay open here, so that the pipes wake us for data only.
        capture::collect(running, stdout, Stderr::new(stderr), command.limits.output, self.scratch())
    }

    /// Waits until `memory` is free, or until nothing else runs.
    pub fn admit(&self, memory: ByteSize, company: Company) -> Permit<'_> {
        self.gate.enter(memory, company)
    }

    /// Starts a command on the caller's own standard streams. The output limit is the caller's to keep.
    pub fn start(&self, _permit: &Permit, command: &Command, streams: [BorrowedFd; 3]) -> Result<Running<'_>> {
        log::info!("running {}", command.argv.join(" "));
        let mut link = self.launcher_for(command)?;
        link.run(command, streams)?;
        Ok(Running { sandbox: self, link })
    }

    /// Prefers a launcher that is already set up for this program, then one with nothing to lose.
    fn launcher_for(&self, command: &Command) -> Result<Link> {
        let mut idle = self.idle.lock().unwrap();
        let ready = idle.iter().position(|link| link.is_ready_for(command));
        match ready.or_else(|| idle.iter().position(Link::is_blank)) {
            Some(at) => Ok(idle.remove(at)),
            // A few spares, so that programs which take turns, like a submission and the reference, all stay set up.
            None if idle.len() > 2 => Ok(idle.remove(0)),
            None => {
                drop(idle);
                Link::start(&self.setup)
            }
        }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let idle = self.idle.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner());
        // Tell all before waiting for any.
        idle.iter().for_each(|link| drop(link.send(&Request::Quit)));
    }
}

/// A run under way. Its descriptor becomes readable when it has ended; dropping it kills it.
pub struct Running<'a> {
    sandbox: &'a Sandbox,
    link: Link,
}

impl Running<'_> {
    /// Asks for it to be killed.
    pub fn stop(&self) -> Result<()> {
        self.link.send(&Request::Stop)
    }

    /// Waits until it and everything that it started are gone.
    pub fn finish(self) -> Result<Facts> {
        let facts = self.link.receive()?;
        self.sandbox.idle.lock().unwrap().push(self.link);
        Ok(facts)
    }
}

impl AsFd for Running<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.link.as_fd()
    }
}

/// A working folder that outlasts its run. What a program left in it is not to be trusted.
pub struct Folder(PathBuf);

impl Folder {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Its regular files, by relative name. Links are left out, so none can lead `judge` elsewhere.
    pub fn files(&self) -> Result<Vec<(String, Data)>> {
        let (mut files, mut pending) = (Vec::new(), vec![self.0.clone()]);
        while let Some(dir) = pending.pop() {
            for entry in dir.read_dir()? {
                let entry = entry?;
                let (kind, path) = (entry.file_type()?, entry.path());
                if kind.is_dir() {
                    pending.push(path);
                } else if kind.is_file() {
                    files.push((path.strip_prefix(&self.0)?.to_string_lossy().into_owned(), Data::File(path)));
                }
            }
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(files)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = launcher::remove_tree(&self.0);
    }
}
