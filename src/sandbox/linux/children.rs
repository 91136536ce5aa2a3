//! Finding and reaping the processes of a run, which are one process group.

use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, mem};

use anyhow::Result;
use rustix::process::{Pid, getpid, set_child_subreaper};

use super::procfs::{ProcDir, numbered_entries};
use crate::sandbox::Ending;
use crate::sandbox::posix::{block_only, check, group_of};

/// Adopts orphans. Its descriptor becomes readable when a child has ended.
pub struct ChildMonitor {
    signals: OwnedFd,
    proc: PathBuf,
    /// Whether `RLIMIT_NPROC` counts all of the user's tasks, and not only this launcher's.
    shares_task_limit: bool,
}

impl ChildMonitor {
    /// `root` is the programs' root folder.
    pub fn new(root: PathBuf, shares_task_limit: bool) -> Result<Self> {
        set_child_subreaper(Some(getpid()))?;
        let set = block_only(Some(libc::SIGCHLD))?;
        // SAFETY: `set` is initialised, and the call returns a new descriptor.
        let signals =
            unsafe { OwnedFd::from_raw_fd(check(libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?) };
        Ok(Self { signals, proc: root.join("proc"), shares_task_limit })
    }

    /// Makes the descriptor unreadable until another child ends.
    pub fn acknowledge(&self) {
        let _ = rustix::io::read(&self.signals, &mut [0; size_of::<libc::signalfd_siginfo>()]);
    }

    /// `None` where the kernel does not list them.
    pub fn children(&self) -> Option<Vec<i32>> {
        let list = fs::read_to_string(self.proc.join("thread-self/children")).ok()?;
        list.split_whitespace().map(|pid| pid.parse().ok()).collect()
    }

    /// In the order of their ids.
    pub fn members(&self, group: Pid) -> impl Iterator<Item = (i32, ProcDir)> {
        let pids = numbered_entries(&self.proc).into_iter().flatten().filter(move |&pid| group_of(pid) == Some(group));
        pids.map(|pid| (pid, ProcDir(self.proc.join(pid.to_string()))))
    }

    /// The number of tasks on the machine, if the user's other tasks count against a program's limit.
    pub fn other_tasks(&self) -> Option<u64> {
        self.shares_task_limit.then(|| rustix::system::sysinfo().procs.into())
    }
}

impl AsFd for ChildMonitor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.signals.as_fd()
    }
}

/// A process that has ended. Its figures include all that it had waited for.
#[derive(Clone, Copy)]
pub struct Reaped {
    pub pid: i32,
    pub ending: Ending,
    pub cpu: Duration,
    pub memory: u64,
}

/// `wait4`. `None` if there is no such child or, with `WNOHANG`, none has ended.
pub fn wait(which: i32, flags: i32) -> Option<Reaped> {
    let mut status = 0;
    // SAFETY: all zeroes is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live values.
    let pid = unsafe { libc::wait4(which, &mut status, flags | libc::__WALL, &mut usage) };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    (pid > 0).then(|| Reaped { pid, ending: Ending::from_status(status), cpu, memory: (usage.ru_maxrss as u64) << 10 })
}
