//! The executor of `--sandbox none`: limits, a fresh folder and an empty environment, and no confinement.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use rustix::fs::{AtFlags, CWD, Mode, Timespec, Timestamps};
use rustix::process::{self, Pid, Signal};

use super::child::ChildSetup;
use super::executor::{Executor, GuardedCalls, ObservedCalls};
use super::prepared::PreparedCommand;
use super::workdir::Workdir;
use crate::sandbox::linux::{ChildMonitor, ChildStack};
use crate::sandbox::posix::step;
use crate::sandbox::{Command, Facts};

pub struct PlainExecutor {
    scratch: PathBuf,
    monitor: Rc<ChildMonitor>,
    child_stack: ChildStack,
    last: Option<PreparedCommand>,
}

impl PlainExecutor {
    pub fn new(scratch: PathBuf) -> Result<Self> {
        let monitor = ChildMonitor::new("/".into(), true)?.into();
        Ok(Self { scratch, monitor, child_stack: ChildStack::new()?, last: None })
    }

    fn prepare(&self, command: &Command) -> Result<PreparedCommand> {
        let workdir = Workdir::new(&self.scratch, command, Rc::new(Unfiltered), None)?;
        PreparedCommand::new(command, workdir, self.monitor.clone(), true)
    }

    fn spawn(&self, setup: &ChildSetup, fds: &[BorrowedFd]) -> Result<Pid> {
        let child = || {
            step("start a session", process::setsid())?;
            step("enter the working folder", process::chdir(&*setup.dir))?;
            setup.apply(fds)?;
            setup.execute()
        };
        // SAFETY: each step only makes system calls, on paths that are C strings already.
        unsafe { self.child_stack.spawn(&child) }
    }
}

impl Executor for PlainExecutor {
    fn run(&mut self, command: &Command, streams: [BorrowedFd; 3]) -> Result<Facts> {
        let reused = self.last.take().filter(|last| last.renew_for(command));
        let mut prepared = reused.map_or_else(|| self.prepare(command), Ok)?;
        let facts = prepared.run(streams, |setup, fds| self.spawn(setup, fds))?;
        self.last = prepared.workdir.is_reusable().then_some(prepared);
        Ok(facts)
    }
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
