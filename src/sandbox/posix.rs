//! The POSIX calls that the sandbox needs and `rustix` lacks.

use std::{io, mem, ptr};

use rustix::process::Pid;

/// Turns a negative result into the error in `errno`.
pub fn check<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Of a step in starting a child. A failure names the step.
pub type StepResult = Result<(), (&'static str, io::Error)>;

pub fn step<T, E: Into<io::Error>>(name: &'static str, result: Result<T, E>) -> StepResult {
    result.map(drop).map_err(|error| (name, error.into()))
}

pub fn group_of(pid: i32) -> Option<Pid> {
    // SAFETY: the call takes no pointer.
    Pid::from_raw(unsafe { libc::getpgid(pid) }.max(0))
}

/// Blocks this signal, if any, and unblocks all others.
pub fn block_only(signal: Option<i32>) -> io::Result<libc::sigset_t> {
    // SAFETY: all zeroes is an empty set, and the calls touch nothing else.
    unsafe {
        let mut set = mem::zeroed();
        if let Some(signal) = signal {
            libc::sigaddset(&mut set, signal);
        }
        check(libc::sigprocmask(libc::SIG_SETMASK, &set, ptr::null_mut())).map(|_| set)
    }
}
