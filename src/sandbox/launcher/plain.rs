//! The executor of `--sandbox none`: limits, a fresh folder and an empty environment, and no confinement.

use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use rustix::fs::{AtFlags, CWD, Mode, Timespec, Timestamps};
use rustix::process::{self, Pid, Signal};

use super::child::{ChildSetup, step};
use super::executor::{Executor, GuardedCalls, ObservedCalls};
use super::prepared::PreparedCommand;
use super::workdir::Workdir;
use crate::sandbox::linux::{self, ChildMonitor};
use crate::sandbox::{Command, Facts, posix};

pub struct PlainExecutor {
    scratch: PathBuf,
    monitor: Rc<ChildMonitor>,
    last: Option<PreparedCommand>,
}

impl PlainExecutor {
    pub fn new(scratch: PathBuf) -> Result<Self> {
        Ok(Self { scratch, monitor: ChildMonitor::new("/".into(), true)?.into(), last: None })
    }

    fn prepare(&self, command: &Command) -> Result<PreparedCommand> {
        let workdir = Workdir::new(&self.scratch, command, Rc::new(Unfiltered), None)?;
        PreparedCommand::new(command, workdir, self.monitor.clone(), true)
    }
}

impl Executor for PlainExecutor {
    fn run(&mut self, command: &Command, streams: [BorrowedFd; 3]) -> Result<Facts> {
        let reused = self.last.take().filter(|last| last.renew_for(command));
        let mut prepared = reused.map_or_else(|| self.prepare(command), Ok)?;
        let facts = prepared.run(streams, spawn)?;
        self.last = prepared.is_reusable().then_some(prepared);
        Ok(facts)
    }
}

fn spawn(setup: &ChildSetup, fds: &[BorrowedFd]) -> Result<Pid> {
    // A successful `execve` closes the pipe. Otherwise the child writes its `errno` there.
    let (mut reader, mut writer) = io::pipe()?;
    // SAFETY: a plain launcher has one thread.
    let Some(pid) = (unsafe { posix::fork() })? else {
        let start = || {
            step("start a session", process::setsid())?;
            step("enter the working folder", process::chdir(&setup.dir))?;
            setup.apply(fds)?;
            setup.execute()
        };
        let errno = start().err().and_then(|(_, error)| error.raw_os_error()).unwrap_or(libc::EIO);
        let _ = writer.write_all(&errno.to_ne_bytes());
        // SAFETY: the call takes no pointer. It runs no destructor, which would remove the launcher's folders.
        unsafe { libc::_exit(1) }
    };
    drop(writer);
    let mut errno = [0; 4];
    if reader.read_exact(&mut errno).is_err() {
        return Ok(pid);
    }
    linux::wait(pid.as_raw_pid(), 0);
    Err(io::Error::from_raw_os_error(i32::from_ne_bytes(errno)).into())
}

/// For a process that has no seccomp filter.
pub struct Unfiltered;

impl GuardedCalls for Unfiltered {
    fn kill_group(&self, group: Pid) -> io::Result<()> {
        Ok(process::kill_process_group(group, Signal::KILL)?)
    }

    fn set_mode(&self, path: &Path, mode: u32) -> io::Result<()> {
        Ok(rustix::fs::chmod(path, Mode::from_raw_mode(mode as _))?)
    }

    fn zero_times(&self, path: &Path) -> io::Result<()> {
        let zero = Timestamps { last_access: Timespec::default(), last_modification: Timespec::default() };
        Ok(rustix::fs::utimensat(CWD, path, &zero, AtFlags::empty())?)
    }

    fn observed(&self) -> ObservedCalls {
        ObservedCalls::default()
    }
}
