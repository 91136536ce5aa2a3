//! Locks on a run's own files. One on any other file would reach other runs, and the user's programs.

use rustix::io::Errno;

use super::caller::{Answer, Caller, Places};
use crate::sandbox::proc_stat::ProcStat;

/// A lock belongs to the process that takes it, so the clerk cannot take it for the caller.
pub fn vet(caller: &Caller, places: &Places) -> Result<Answer, Errno> {
    // Counted first: while the only thread waits, nothing can change its descriptors.
    let is_alone = ProcStat::read(&caller.entry(places, "")).is_some_and(|stat| stat.threads == 1);
    if !places.holds(&caller.descriptor(places, caller.arguments[0] as i32)?)? {
        return Err(Errno::PERM);
    }
    // Another thread could put any file behind the descriptor, so then no lock is really taken.
    Ok(if is_alone { Answer::Proceed } else { Answer::DONE })
}
