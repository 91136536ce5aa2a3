//! Starting a child that borrows the launcher's memory until it calls `execve`, as with `vfork`.
//! `fork` would do the same, but slows a short run by half.

use std::ffi::{c_int, c_void};
use std::{io, ptr};

use anyhow::{Result, anyhow};
use rustix::process::Pid;

use super::children::wait;
use crate::sandbox::posix::{StepResult, check};

const STACK_SIZE: usize = 64 << 10;

/// It lies above a page that cannot be touched, so an overflow kills the child and spares the launcher's memory.
/// A launcher makes one, and never unmaps it.
pub struct ChildStack {
    top: *mut c_void,
}

impl ChildStack {
    pub fn new() -> io::Result<Self> {
        let guard = rustix::param::page_size();
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new anonymous mapping overlaps nothing.
        let start = unsafe { libc::mmap(ptr::null_mut(), guard + STACK_SIZE, access, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: this is the first page of that mapping, which nothing uses yet.
        check(unsafe { libc::mprotect(start, guard, libc::PROT_NONE) })?;
        Ok(Self { top: start.wrapping_byte_add(guard + STACK_SIZE) })
    }

    /// Returns once the child has started a program, or `steps` has returned.
    ///
    /// # Safety
    /// `steps` may only make system calls: it must not allocate, lock or panic.
    pub unsafe fn spawn(&self, steps: &dyn Fn() -> StepResult) -> Result<Pid> {
        let mut outcome = Ok(());
        let mut child = || outcome = steps();
        let mut child: &mut dyn FnMut() = &mut child;
        extern "C" fn enter(child: *mut c_void) -> c_int {
            // SAFETY: `spawn` passes a pointer to its closure, and is suspended until we exec or exit.
            unsafe { (*child.cast::<&mut dyn FnMut()>())() };
            0
        }
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the stack and the closure outlive the child's use of them, because of `CLONE_VFORK`.
        // This type is not `Sync`, so no other child is on the stack.
        let pid = unsafe { libc::clone(enter, self.top, flags, (&raw mut child).cast()) };
        let pid = check(pid).map_err(|error| anyhow!("cannot start a process: {error}"))?;
        if let Err((step, error)) = outcome {
            wait(pid, 0);
            return Err(anyhow!(error).context(format!("cannot {step}")));
        }
        Ok(Pid::from_raw(pid).expect("the child does not return here"))
    }
}
