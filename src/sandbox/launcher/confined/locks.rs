//! Locks on a run's own files. One on any other file would reach other runs, and the user's programs.

use std::os::fd::OwnedFd;

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::caller::{Caller, Response, RunPaths};
use crate::sandbox::linux::ProcDir;

pub fn take(caller: &Caller, paths: &RunPaths) -> Result<Response, Errno> {
    let [number, operation, ..] = caller.arguments.map(|argument| argument as i32);
    let thread = ProcDir(caller.entry(paths, ""));
    // Counted first: while the only thread waits, nothing can change its descriptors.
    let is_alone = thread.usage().is_some_and(|usage| usage.threads == 1);
    if !paths.holds(&caller.descriptor(paths, number)?)? {
        return Err(Errno::PERM);
    }
    if is_alone {
        return Ok(Response::Proceed);
    }
    // Another thread could put any file behind the descriptor, so the kernel must not make the call.
    // A lock of `flock` belongs to the open file, and the broker can take it through a copy of the descriptor.
    // One of `fcntl` belongs to the process that takes it, and is left untaken.
    match (caller.call == libc::SYS_flock).then(|| copy_descriptor(&thread, number)).flatten() {
        Some(file) if paths.holds(&file)? => try_flock(&file, operation),
        Some(_) => Err(Errno::PERM),
        None => Ok(Response::DONE),
    }
}

/// `None` where a container's own filter forbids it.
fn copy_descriptor(thread: &ProcDir, number: i32) -> Option<OwnedFd> {
    let process = pidfd_open(Pid::from_raw(thread.process_id()?)?, PidfdFlags::empty()).ok()?;
    pidfd_getfd(process, number, PidfdGetfdFlags::empty()).ok()
}

/// It does not block, because the broker must never wait for a program.
fn try_flock(file: &OwnedFd, operation: i32) -> Result<Response, Errno> {
    let without_waiting = match operation & !libc::LOCK_NB {
        libc::LOCK_SH => FlockOperation::NonBlockingLockShared,
        libc::LOCK_EX => FlockOperation::NonBlockingLockExclusive,
        _ => return Err(Errno::INVAL),
    };
    match flock(file, without_waiting) {
        Err(Errno::WOULDBLOCK) if operation & libc::LOCK_NB == 0 => Ok(Response::Later),
        taken => taken.map(|()| Response::DONE),
    }
}
