//! What a new process does before it becomes the program, under either executor.
//!
//! These steps run in the launcher's own memory, so they must not allocate.

use std::ffi::{CString, c_char, c_int};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr;

use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::sandbox::posix::{StepResult, block_only, check, step};
use crate::sandbox::{Limits, MAX_TASKS, linux};

pub struct ChildSetup {
    /// Not empty.
    pub argv: CStrings,
    pub env: CStrings,
    pub dir: CString,
    pub limits: Limits,
    /// The tasks on the machine, if they may count against the process limit.
    pub other_tasks: Option<u64>,
}

impl ChildSetup {
    /// `fds` become descriptors 0, 1 and so on.
    pub fn apply(&self, fds: &[BorrowedFd]) -> StepResult {
        step("follow the launcher", linux::die_with_parent())?;
        step("set limits", self.set_limits())?;
        for (number, fd) in fds.iter().enumerate() {
            // SAFETY: the table of descriptors is the child's own, and these lie above their targets.
            step("pass a stream", check(unsafe { libc::dup2(fd.as_raw_fd(), number as c_int) }))?;
        }
        step("unblock signals", block_only(None))
    }

    /// Returns only if it fails.
    pub fn execute(&self) -> StepResult {
        let argv = &self.argv.pointers;
        // SAFETY: both are null-terminated arrays of live C strings.
        step("execute it", check(unsafe { libc::execve(argv[0], argv.as_ptr(), self.env.pointers.as_ptr()) }))
    }

    fn set_limits(&self) -> rustix::io::Result<()> {
        let limits = self.limits;
        let bounds = [
            // The watcher keeps the exact time. This ends a program that outlives its launcher, and is
            // generous because the kernel only samples the time for it, which under load runs fast.
            (Resource::Cpu, 3 * limits.cpu.as_secs() + 3),
            (Resource::Fsize, limits.disk.0),
            // Where other tasks count too, this is loose, and the watcher keeps the exact limit.
            (Resource::Nproc, self.other_tasks.map_or(MAX_TASKS, |others| others + 2 * MAX_TASKS)),
            (Resource::Nofile, 1024),
            // Unlike 0, a size of 1 also keeps a crash reporter from being started.
            (Resource::Core, 1),
        ];
        for (resource, value) in bounds {
            let value = Some(value.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            setrlimit(resource, Rlimit { current: value, maximum: value })?;
        }
        // Solutions often raise their own stack limit, so the hard one stays.
        let maximum = getrlimit(Resource::Stack).maximum;
        setrlimit(Resource::Stack, Rlimit { current: Some(limits.memory.0.min(maximum.unwrap_or(u64::MAX))), maximum })
    }
}

/// Strings in the form that `execve` takes.
pub struct CStrings {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl CStrings {
    pub fn new(words: impl IntoIterator<Item = String>) -> Result<Self> {
        let strings = words.into_iter().map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = strings.iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect();
        Ok(Self { pointers, _strings: strings })
    }
}
