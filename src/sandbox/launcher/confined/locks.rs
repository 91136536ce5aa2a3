//! Locks on a run's own files. One on any other file would reach other runs, and the user's programs.

use rustix::io::Errno;

use super::caller::{Caller, Response, RunPaths};
use crate::sandbox::linux::ProcDir;

/// A lock belongs to the process that takes it, so the broker cannot take it for the caller.
pub fn check(caller: &Caller, paths: &RunPaths) -> Result<Response, Errno> {
    // Counted first: while the only thread waits, nothing can change its descriptors.
    let is_alone = ProcDir(caller.entry(paths, "")).usage().is_some_and(|usage| usage.threads == 1);
    if !paths.holds(&caller.descriptor(paths, caller.arguments[0] as i32)?)? {
        return Err(Errno::PERM);
    }
    // Another thread could put any file behind the descriptor, so then no lock is really taken.
    Ok(if is_alone { Response::Proceed } else { Response::DONE })
}
