//! The launcher: this binary started again, to run `judge`'s commands with an [`Executor`].
//!
//! ```text
//! judge ── supervisor ── launcher ── program ── what the program starts
//!   └────── socket ────────┘
//! ```
//!
//! The launcher stays small, because a child's peak memory starts from its parent's. It kills the run and
//! exits when the socket closes. The supervisor then removes its files, from outside any namespaces.

mod child;
mod confined;
mod executor;
mod plain;
mod prepared;
mod watcher;
mod workdir;

use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::{env, io, process};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, WaitOptions};

pub use confined::landlock_abi;

use super::wire::{self, LauncherConfig, Reply, Request};
use super::{Command, Facts, linux, posix};
use confined::ConfinedExecutor;
use executor::Executor;
use plain::{PlainExecutor, Unfiltered};

/// Unlike `judge`, so that `pkill judge` leaves launchers to clean up.
pub const NAME: &str = "run-launcher";

/// The launcher's exit code when `judge` has died.
const ORPHANED: i32 = 3;

/// Call this first in `main`. In a launcher it never returns.
pub fn serve_if_launcher() {
    if env::args_os().next().is_some_and(|name| name == NAME) {
        if let Err(error) = supervise() {
            reply::<()>(Err(error));
        }
        process::exit(0);
    }
}

/// Sending fails only if `judge` has gone, which the next receive finds out.
fn reply<T: serde::Serialize>(result: Result<T>) {
    let reply: Reply<T> = result.map_err(|error| format!("{error:#}"));
    let _ = wire::send(wire::to_judge(), &reply, &[]);
}

fn supervise() -> Result<()> {
    let mut buffer = vec![0; 256 << 10];
    let (config, _): (LauncherConfig, _) = wire::receive(wire::to_judge(), &mut buffer)?.context("no settings")?;
    reset_inherited_state()?;
    let scratch = tempfile::tempdir_in(&config.scratch).context("cannot make a scratch folder")?.keep();
    let identity = config.protection.confines().then(|| confined::before_fork(config.protection)).transpose()?;
    // SAFETY: this process has one thread.
    let Some(launcher) = Pid::from_raw(posix::check(unsafe { libc::fork() })?) else {
        rustix::process::setsid()?;
        return match identity {
            Some(identity) => serve(ConfinedExecutor::new(config, scratch, identity)?, &mut buffer),
            None => serve(PlainExecutor::new(scratch)?, &mut buffer),
        };
    };
    // `judge` must see the socket close when the launcher dies.
    rustix::stdio::dup2_stdin(rustix::stdio::stdout())?;
    let status = rustix::process::waitpid(Some(launcher), WaitOptions::empty())?;
    let orphaned = status.and_then(|(_, status)| status.exit_status()) == Some(ORPHANED);
    Ok(remove_tree(if orphaned { &config.scratch } else { &scratch })?)
}

/// Drops the descriptors, ignored signals, umask and folder of whoever started `judge`.
fn reset_inherited_state() -> Result<()> {
    // SAFETY: nothing in this process owns a descriptor above 2 yet, or has a signal handler that it needs.
    unsafe {
        for fd in linux::open_descriptors()?.into_iter().filter(|&fd| fd > 2) {
            libc::close(fd);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
    linux::mark_as_launcher(NAME)?;
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    Ok(env::set_current_dir("/")?)
}

fn serve(mut executor: impl Executor, buffer: &mut [u8]) -> Result<()> {
    // Only now, since a change of user undoes it.
    linux::die_with_parent()?;
    reply(Ok(()));
    let mut command = None;
    while let Ok(Some((request, streams))) = wire::receive(wire::to_judge(), buffer) {
        match request {
            Request::Run(new) => command = Some(new),
            Request::Again => {}
            // The run that it was meant for has already ended.
            Request::Stop => continue,
            Request::Quit => return Ok(()),
        }
        reply(run(&mut executor, command.as_ref().context("no command")?, streams));
    }
    drop(executor);
    process::exit(ORPHANED)
}

/// Closes the streams before `judge` hears that the run has ended.
fn run(executor: &mut impl Executor, command: &Command, streams: Vec<OwnedFd>) -> Result<Facts> {
    let [stdin, stdout, stderr] = &streams[..] else { bail!("a run needs three streams") };
    executor.run(command, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])
}

/// Removes whatever a program left, however deep or locked, without following links.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    workdir::remove_tree(&Unfiltered, path)
}
