//! Locks on a run's own files. One on any other file would reach other runs, and the user's programs.

use std::fs;

use rustix::io::Errno;

use super::caller::{Answer, Caller, Places, errno};
use crate::sandbox::gate::field;

/// A lock belongs to the process that takes it, so the clerk cannot take it for the caller.
pub fn vet(caller: &Caller, places: &Places) -> Result<Answer, Errno> {
    // Counted first: while the only thread waits, nothing can change its descriptors.
    let status = fs::read(caller.entry(places, "status")).map_err(errno)?;
    // The name comes first, on a line of its own, and the program chooses it.
    let is_alone = String::from_utf8_lossy(&status).lines().skip(1).find_map(|line| field(line, "Threads:")) == Some(1);
    if !places.holds(&caller.descriptor(places, caller.arguments[0] as i32)?)? {
        return Err(Errno::PERM);
    }
    // Another thread could put any file behind the descriptor, so then no lock is really taken.
    Ok(if is_alone { Answer::Proceed } else { Answer::DONE })
}
