//! Finding, measuring, killing and reaping the processes of a run, which are one process group.

use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io, mem};

use anyhow::Result;
use rustix::process::{Pid, getpid, set_child_subreaper};

use super::seccomp::Filter;
use super::{check, number};
use crate::sandbox::Ending;
use crate::sandbox::gate::field;
use crate::sandbox::proc_stat::ProcStat;

/// What `/proc` calls a run's input.
pub const INPUT: &str = "/memfd:input (deleted)";

/// A process that has ended, with all that it had waited for.
pub struct Reaped {
    pub pid: i32,
    pub ending: Ending,
    pub cpu: Duration,
    pub memory: u64,
}

/// A process as it is now.
pub struct Sample {
    pub pid: i32,
    pub cpu: Duration,
    pub children_cpu: Duration,
    pub threads: u64,
    pub memory: u64,
}

/// Adopts orphans and hears when a child ends.
pub struct Reaper {
    signals: OwnedFd,
    proc: PathBuf,
    children: PathBuf,
}

impl Reaper {
    pub fn new(proc: PathBuf) -> Result<Self> {
        set_child_subreaper(Some(getpid()))?;
        let set = block_child_signal(true)?;
        // SAFETY: `set` is initialised, and the call returns a new descriptor.
        let signals = unsafe {
            OwnedFd::from_raw_fd(check(libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK).into())? as i32)
        };
        Ok(Self { signals, children: proc.join("thread-self/children"), proc })
    }

    /// Clears the news, so that the descriptor is readable again only when there is more.
    pub fn acknowledge(&self) {
        let _ = rustix::io::read(&self.signals, &mut [0; size_of::<libc::signalfd_siginfo>()]);
    }

    pub fn lists_children(&self) -> bool {
        self.children.exists()
    }

    pub fn is_only_child(&self, pid: Pid) -> bool {
        fs::read_to_string(&self.children).is_ok_and(|children| children.trim() == pid.as_raw_pid().to_string())
    }

    pub fn sample(&self, group: Pid) -> Vec<Sample> {
        let pids = self.proc.read_dir().into_iter().flatten().filter_map(|entry| number(&entry.ok()?));
        pids.filter(|&pid| group_of(pid) == Some(group)).filter_map(|pid| self.sample_one(pid)).collect()
    }

    fn sample_one(&self, pid: i32) -> Option<Sample> {
        let stat = ProcStat::read(&self.proc.join(pid.to_string()))?;
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        let (threads, mut pages) = (stat.threads, stat.resident_pages);
        if pages == 0 && threads > 1 {
            // The main thread has ended, and only the others still show the memory.
            let resident = |task| self.read(pid, &format!("task/{task}/statm"))?.split(' ').nth(1)?.parse().ok();
            pages = self.tasks(pid).filter_map(resident).max().unwrap_or(0);
        }
        Some(Sample {
            pid,
            cpu: time(stat.ticks),
            children_cpu: time(stat.children_ticks),
            threads,
            memory: pages * rustix::param::page_size() as u64,
        })
    }

    /// Its memory, with each shared page divided among those that share it. Slow.
    pub fn own_memory(&self, pid: i32) -> u64 {
        let share = self.read(pid, "smaps_rollup").and_then(|table| field(&table, "Pss:"));
        share.map(|kib| kib << 10).or_else(|| Some(self.sample_one(pid)?.memory)).unwrap_or(0)
    }

    /// The longest that one of its threads has been ready to run but had no core.
    pub fn time_queued(&self, pid: i32) -> Duration {
        let queued = |task| self.read(pid, &format!("task/{task}/schedstat"))?.split(' ').nth(1)?.parse().ok();
        Duration::from_nanos(self.tasks(pid).filter_map(queued).max().unwrap_or(0))
    }

    /// Whether one of its threads has a core or is waiting for one. The kernel counts a wait only once it ends.
    pub fn is_runnable(&self, pid: i32) -> bool {
        let stat = |task| ProcStat::read(&self.proc.join(format!("{pid}/task/{task}")));
        self.tasks(pid).filter_map(stat).any(|stat| stat.state == 'R')
    }

    /// The files that it has deleted but still has open, apart from its input.
    pub fn deleted_files(&self, pid: i32) -> impl Iterator<Item = fs::Metadata> {
        let fds = self.proc.join(format!("{pid}/fd")).read_dir().into_iter().flatten().flatten();
        let on_disk = |fd: &PathBuf| fd.read_link().is_ok_and(|file| file != *INPUT);
        fds.map(|fd| fd.path()).filter(on_disk).filter_map(|fd| fd.metadata().ok()).filter(|meta| meta.nlink() == 0)
    }

    fn tasks(&self, pid: i32) -> impl Iterator<Item = i32> {
        self.proc.join(format!("{pid}/task")).read_dir().into_iter().flatten().filter_map(|task| number(&task.ok()?))
    }

    fn read(&self, pid: i32, file: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&fs::read(self.proc.join(format!("{pid}/{file}"))).ok()?).into_owned())
    }
}

impl AsFd for Reaper {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.signals.as_fd()
    }
}

pub fn group_of(pid: i32) -> Option<Pid> {
    // SAFETY: the call takes no pointer.
    Pid::from_raw(unsafe { libc::getpgid(pid) }.max(0))
}

/// Makes `SIGCHLD` the only blocked signal, or blocks none.
pub fn block_child_signal(block: bool) -> io::Result<libc::sigset_t> {
    // SAFETY: all zeroes is an empty set, and the calls touch nothing else.
    unsafe {
        let mut set = mem::zeroed();
        if block {
            libc::sigaddset(&mut set, libc::SIGCHLD);
        }
        check(libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut()).into()).map(|_| set)
    }
}

/// `wait4`. `None` if there is no such child or, with `WNOHANG`, none has ended.
pub fn wait(which: i32, flags: i32) -> Option<Reaped> {
    let mut status = 0;
    // SAFETY: all zeroes is a valid `rusage`, and both pointers are to live values.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(which, &mut status, flags | libc::__WALL, &mut usage), usage)
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let (cpu, memory) = (time(usage.ru_utime) + time(usage.ru_stime), (usage.ru_maxrss as u64) << 10);
    (pid > 0).then(|| Reaped { pid, ending: ending(status), cpu, memory })
}

pub fn ending(status: i32) -> Ending {
    if libc::WIFSIGNALED(status) {
        Ending::Signal(libc::WTERMSIG(status))
    } else {
        Ending::Exit(libc::WEXITSTATUS(status))
    }
}

/// Kills a group, and returns once all of it is gone.
pub fn kill_group(filter: &Filter, group: Pid, mut reaped: impl FnMut(Reaped)) {
    let group = -group.as_raw_pid();
    // SAFETY: `kill` takes no pointer.
    if unsafe { filter.call(libc::SYS_kill, [group as usize, libc::SIGKILL as usize, 0, 0]) }.is_ok() {
        while let Some(process) = wait(group, 0) {
            reaped(process);
        }
    }
}
