//! What a launcher needs of a way to run programs.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;

use anyhow::Result;
use rustix::process::Pid;

use crate::sandbox::{Command, Facts};

pub trait Executor {
    /// Runs a command on these standard streams until it ends, passes a limit, or `judge` sends a message.
    /// When this returns, the run's process group is gone. An `Err` is never the program's fault.
    fn run(&mut self, command: &Command, streams: [BorrowedFd; 3]) -> Result<Facts>;
}

/// The calls that a seccomp filter guards. The code that both executors share makes them through this.
pub trait GuardedCalls {
    fn kill_group(&self, group: Pid) -> io::Result<()>;
    fn set_mode(&self, path: &Path, mode: u32) -> io::Result<()>;
    fn zero_times(&self, path: &Path) -> io::Result<()>;
    /// What the current run has asked for, as far as is known.
    fn observed(&self) -> ObservedCalls;
}

#[derive(Clone, Copy, Default)]
pub struct ObservedCalls {
    pub sent_signal: bool,
    /// If so, its folders' times no longer tell whether it used them.
    pub set_times: bool,
    pub refused_memory: bool,
    /// It was refused a folder in `/tmp`, which a chroot would have allowed.
    pub lacked_tmp_folder: bool,
}
