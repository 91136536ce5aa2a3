//! The launcher: this binary started again, to start programs and measure them.
//!
//! ```text
//! judge ── keeper ── launcher ── program ── what the program starts
//!   └──── socket ──────┘
//! ```
//!
//! The keeper makes the namespaces, waits, and cleans up from outside them. The launcher is their
//! process 1. It sets up once what is costly, and stays small, because a
//! child's peak memory starts from its parent's. It kills the run and leaves when the socket closes.

mod attributes;
mod caller;
mod cell;
mod clerk;
mod identity;
mod jail;
mod landlock;
mod locks;
mod processes;
mod seccomp;
mod sockets;
mod spawn;
mod stack;
mod stat;
mod tmp;
mod view;
mod watch;
mod workdir;

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

use anyhow::{Context, Result};
use rustix::fs::Mode;
use rustix::process::{Pid, Signal, WaitOptions};

pub use landlock::abi as landlock_abi;
pub use workdir::remove_tree;

use super::wire::{self, Reply, Request, Setup};
use super::{Command, Facts};
use cell::Cell;
use clerk::Clerk;
use identity::Identity;
use jail::Jail;
use landlock::Landlock;
use processes::Reaper;
use seccomp::{Filter, Support};
use stack::ChildStack;
use view::View;

/// Unlike `judge`, so that `pkill judge` leaves launchers to clean up.
pub const NAME: &str = "run-launcher";

/// The launcher's exit code when `judge` has died.
const ORPHANED: i32 = 3;

/// Call this first in `main`. In a launcher it never returns.
pub fn serve_if_launcher() {
    if env::args_os().next().is_some_and(|name| name == NAME) {
        if let Err(error) = keep() {
            let _ = reply::<()>(Err(error));
        }
        process::exit(0);
    }
}

fn socket() -> BorrowedFd<'static> {
    rustix::stdio::stdin()
}

fn reply<T: serde::Serialize>(result: Result<T>) -> io::Result<()> {
    let reply: Reply<T> = result.map_err(|error| format!("{error:#}"));
    wire::send(socket(), &reply, &[])
}

fn keep() -> Result<()> {
    let mut buffer = vec![0; 256 << 10];
    let (setup, _): (Setup, _) = wire::receive(socket(), &mut buffer)?.context("no setup")?;
    forget_inheritance()?;
    let home = tempfile::tempdir_in(&setup.scratch).context("cannot make a scratch folder")?.keep();
    let mut identity = Identity::current()?;
    if setup.protection.namespaces {
        jail::unshare_processes(&mut identity)?;
    }
    // SAFETY: this process has one thread, so the child may go on with anything.
    let Some(launcher) = Pid::from_raw(check(unsafe { libc::fork() }.into())? as i32) else {
        return Launcher::new(&setup, home, identity)?.serve(&mut buffer);
    };
    // `judge` must see the socket close when the launcher dies.
    rustix::stdio::dup2_stdin(rustix::stdio::stdout())?;
    let status = rustix::process::waitpid(Some(launcher), WaitOptions::empty())?;
    let orphaned = status.and_then(|(_, status)| status.exit_status()) == Some(ORPHANED);
    Ok(remove_tree(if orphaned { &setup.scratch } else { &home })?)
}

/// Sheds what came from whoever started `judge`: its terminal, descriptors and ignored signals.
fn forget_inheritance() -> Result<()> {
    let fds: Vec<i32> = fs::read_dir("/proc/self/fd")?.filter_map(|fd| number(&fd.ok()?)).collect();
    // SAFETY: nothing in this process owns a descriptor above 2 yet, or has a signal handler that it needs.
    unsafe {
        for fd in fds.into_iter().filter(|&fd| fd > 2) {
            libc::close(fd);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
    rustix::thread::set_name(&std::ffi::CString::new(NAME)?)?;
    rustix::process::umask(Mode::from_raw_mode(0o022));
    // When memory runs out, the kernel should pick a program and not the teacher's editor.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    Ok(env::set_current_dir("/")?)
}

/// What is set up once.
struct Launcher {
    home: PathBuf,
    private: Vec<PathBuf>,
    system: View,
    identity: Identity,
    jail: Option<Jail>,
    landlock: Option<Landlock>,
    filter: Filter,
    clerk: Clerk,
    reaper: Reaper,
    child_stack: ChildStack,
}

impl Launcher {
    fn new(setup: &Setup, home: PathBuf, mut identity: Identity) -> Result<Self> {
        let protection = setup.protection;
        rustix::process::setsid()?;
        let system = View::system(&setup.private);
        let jail = protection.namespaces.then(|| Jail::new(&home, &system)).transpose()?;
        let landlock = protection.landlock.then(|| Landlock::new(&system, jail.as_ref())).transpose()?;
        // Before the clerk starts, since it must block the same signals and be the same user.
        let reaper = Reaper::new(jail.as_ref().map_or("/proc".into(), |jail| jail.inside("/proc".as_ref())))?;
        let (mut filter, clerk) = (Filter::default(), Clerk::default());
        if protection.confines() {
            let support = Support {
                has_jail: jail.is_some(),
                reads_callers: jail.is_some() || caller::can_be_read(),
                confines_truncate: jail.is_some() || landlock.as_ref().is_some_and(Landlock::confines_truncate),
                fences_signals: jail.is_some() || landlock.as_ref().is_some_and(Landlock::scopes_signals),
            };
            identity.set_apart()?;
            filter = Filter::install(&clerk, support)?;
        }
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let launcher = Self {
            home,
            private: setup.private.clone(),
            system,
            identity,
            jail,
            landlock,
            filter,
            clerk,
            reaper,
            child_stack: ChildStack::new()?,
        };
        if protection.confines() {
            cell::try_out(&launcher)?;
        }
        Ok(launcher)
    }

    fn serve(&self, buffer: &mut [u8]) -> Result<()> {
        let (mut command, mut cell) = (None, None);
        // A failed reply is no news: the next receive finds that `judge` has gone.
        let _ = reply(Ok(()));
        while let Ok(Some((request, streams))) = wire::receive(socket(), buffer) {
            match request {
                Request::Quit => return Ok(()),
                // The run that it was meant for has already ended.
                Request::Stop => continue,
                Request::Run(new) => (command, cell) = (Some(new), None),
                Request::Again => {}
            }
            let _ = reply(self.run(command.as_ref().context("no command")?, &mut cell, streams));
        }
        drop(cell);
        process::exit(ORPHANED)
    }

    /// Runs in the last run's cell if that run left no trace in it.
    fn run<'a>(&'a self, command: &Command, kept: &mut Option<Cell<'a>>, streams: Vec<OwnedFd>) -> Result<Facts> {
        let [stdin, stdout, stderr] = &streams[..] else { anyhow::bail!("a run needs three streams") };
        let mut cell = kept.take().and_then(Cell::renewed).map_or_else(|| Cell::new(self, command), Ok)?;
        let facts = cell.run([stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        *kept = cell.is_reusable().then_some(cell);
        Ok(facts)
    }

    /// Where the launcher finds what a program sees at `path`.
    fn inside(&self, path: &Path) -> PathBuf {
        self.jail.as_ref().map_or_else(|| path.into(), |jail| jail.inside(path))
    }
}

fn check(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// The name of an entry in `/proc`, if it is a number.
fn number(entry: &fs::DirEntry) -> Option<i32> {
    entry.file_name().to_str()?.parse().ok()
}
