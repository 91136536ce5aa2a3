//! Starting one confined process.
//!
//! The child borrows the launcher's memory until it calls `execve`, as with `vfork`, so it may
//! only make system calls: no allocation, and nothing that the launcher would not expect to change.

use std::ffi::{CStr, CString, c_int, c_void};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::{io, ptr};

use anyhow::{Result, anyhow};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::{Launcher, check, landlock, processes};
use crate::sandbox::Limits;

/// A failure says which step it was.
pub type Step = Result<(), (&'static str, io::Error)>;

/// Everything that the child needs, made beforehand.
pub struct Entry<'a> {
    pub launcher: &'a Launcher,
    pub root: Option<&'a CStr>,
    pub dir: &'a CStr,
    pub ruleset: Option<&'a OwnedFd>,
    pub limits: &'a Limits,
    /// They become descriptors 0, 1 and so on.
    pub fds: &'a [BorrowedFd<'a>],
}

impl Entry<'_> {
    /// Starts a process in a group of its own, confines it, and has it call `then`.
    ///
    /// # Safety
    /// `then` runs in the launcher's memory. It may only make system calls: it must not allocate, lock or panic.
    pub unsafe fn spawn(&self, then: &dyn Fn() -> Step) -> Result<Pid> {
        let mut outcome = Ok(());
        let mut child = || outcome = self.confine().and_then(|()| then());
        let mut child: &mut dyn FnMut() = &mut child;
        extern "C" fn enter(child: *mut c_void) -> c_int {
            // SAFETY: `spawn` passes a pointer to its closure, and is suspended until we exec or exit.
            unsafe { (*child.cast::<&mut dyn FnMut()>())() };
            0
        }
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the stack and the closure outlive the child's use of them, because of `CLONE_VFORK`.
        // The launcher is not `Sync`, so no other child is on that stack.
        let pid = unsafe { libc::clone(enter, self.launcher.child_stack.top(), flags, (&raw mut child).cast()) };
        let pid = check(pid.into()).map_err(|error| anyhow!("cannot start a process: {error}"))?;
        let pid = Pid::from_raw(pid as i32).expect("the child does not return here");
        outcome.map(|()| pid).map_err(|(step, error)| {
            processes::wait(pid.as_raw_pid(), 0);
            anyhow!(error).context(format!("cannot {step}"))
        })
    }

    fn confine(&self) -> Step {
        let launcher = self.launcher;
        // SAFETY: `setsid` takes no arguments.
        step("start a session", unsafe { launcher.filter.call(libc::SYS_setsid, [0; 4]) })?;
        step("follow the launcher", rustix::process::set_parent_process_death_signal(Some(Signal::KILL)))?;
        step("set limits", self.set_limits())?;
        if let Some(root) = self.root {
            step("enter the jail", rustix::process::chroot(root))?;
        }
        step("enter the working folder", rustix::process::chdir(self.dir))?;
        if let Some(ruleset) = self.ruleset {
            if self.root.is_none() {
                step("open /proc/self", landlock::grant_own_proc(ruleset.as_fd()))?;
            }
            step("apply Landlock", landlock::restrict(ruleset.as_fd()))?;
        }
        step("drop capabilities", launcher.identity.drop_capabilities())?;
        for (number, fd) in self.fds.iter().enumerate() {
            // SAFETY: the table of descriptors is the child's own, and these lie above their targets.
            step("pass a stream", check(unsafe { libc::dup2(fd.as_raw_fd(), number as c_int) }.into()))?;
        }
        step("unblock signals", processes::block_child_signal(false))
    }

    fn set_limits(&self) -> rustix::io::Result<()> {
        let limits = self.limits;
        let bounds = [
            // The watch keeps the exact time. This ends a program that outlives its launcher, and is
            // generous because the kernel only samples the time for it, which under load runs fast.
            (Resource::Cpu, 3 * limits.cpu.as_secs() + 3),
            (Resource::Fsize, limits.disk.0),
            (Resource::Nproc, self.launcher.identity.task_limit()),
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

pub fn step<T, E: Into<io::Error>>(name: &'static str, result: Result<T, E>) -> Step {
    result.map(drop).map_err(|error| (name, error.into()))
}

/// Strings in the form that `execve` takes.
pub struct Words {
    pointers: Vec<*const libc::c_char>,
    _strings: Vec<CString>,
}

impl Words {
    pub fn new(words: impl IntoIterator<Item = String>) -> Result<Self> {
        let strings = words.into_iter().map(CString::new).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            pointers: strings.iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect(),
            _strings: strings,
        })
    }
}

pub fn execute(argv: &Words, env: &Words) -> Step {
    // SAFETY: both are null-terminated arrays of live C strings.
    step(
        "execute it",
        check(unsafe { libc::execve(argv.pointers[0], argv.pointers.as_ptr(), env.pointers.as_ptr()) }.into()),
    )
}
