//! The thread that answers the filter's questions. It starts before the filter is loaded, and so is
//! free of it.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::{io, thread};

use rustix::io::Errno;

use super::caller::{self, Answer, Caller, Places};
use super::processes::group_of;
use super::view::View;
use super::{attributes, locks, sockets, stat, tmp};

/// The run under way.
#[derive(Default)]
pub struct Case {
    /// All that it may see, its working folder too.
    pub view: View,
    pub places: Places,
    /// Whether its group's leader is a warm interpreter.
    pub is_warm: bool,
    pub refused_memory: bool,
    pub signalled: bool,
    /// It has set a file's times, so its folders' times no longer tell whether it used them.
    pub has_set_times: bool,
    /// It was refused a folder in `/tmp`, which a jail would have allowed.
    pub lacked_tmp_folder: bool,
}

#[derive(Default)]
pub struct Clerk(Arc<Mutex<Case>>);

impl Clerk {
    /// Starts the thread, which waits to be sent the filter's listener.
    pub fn start(&self) -> io::Result<mpsc::Sender<OwnedFd>> {
        let (sender, listener) = mpsc::channel::<OwnedFd>();
        let case = self.0.clone();
        thread::Builder::new().spawn(move || listener.recv().map(|listener| serve(listener.as_fd(), &case)))?;
        Ok(sender)
    }

    /// Make no call that the filter asks about while holding this.
    pub fn case(&self) -> MutexGuard<'_, Case> {
        self.0.lock().unwrap()
    }
}

/// Returns only if the listener breaks. Closing it then makes the calls that wait for an answer fail.
fn serve(listener: BorrowedFd, case: &Mutex<Case>) {
    caller::prefer_quick_wake_ups(listener);
    let launcher = rustix::process::getpid().as_raw_pid();
    loop {
        let caller = match Caller::next(listener) {
            Ok(caller) => caller,
            // The caller was killed meanwhile, or the wait was interrupted.
            Err(Errno::NOENT | Errno::INTR) => continue,
            Err(_) => return,
        };
        let answer =
            if caller.pid == launcher { Ok(Answer::Proceed) } else { decide(&caller, &mut case.lock().unwrap()) };
        caller.answer(answer);
    }
}

fn decide(caller: &Caller, case: &mut Case) -> Result<Answer, Errno> {
    let (call, places) = (caller.call, &case.places);
    match (call, caller.arguments) {
        (libc::SYS_mmap, [_, size, ..]) | (libc::SYS_mremap, [_, _, size, ..]) => {
            let machine = rustix::system::sysinfo();
            let all = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
            case.refused_memory |= size > all;
            Ok(Answer::Proceed)
        }
        (libc::SYS_flock | libc::SYS_fcntl, _) => locks::vet(caller, places),
        (libc::SYS_bind, _) => sockets::bind(caller, places),
        (libc::SYS_connect, _) => sockets::connect(caller, places),
        _ if stat::CALLS.contains(&call) => stat::on_behalf(caller, places, &case.view),
        _ if attributes::MODE_CALLS.contains(&call) => attributes::set_mode(caller, places),
        _ if attributes::TIME_CALLS.contains(&call) => {
            case.has_set_times = true;
            attributes::set_times(caller, places)
        }
        _ if tmp::OPEN_CALLS.contains(&call) || tmp::CALLS.contains(&call) => {
            case.lacked_tmp_folder |= tmp::asks_for_folder(caller);
            tmp::redirect(caller, &places.tmp)
        }
        (_, [target, ..]) => vet_signal(caller.pid, target as i32, case).map(|()| Answer::Proceed),
    }
}

/// A run may signal itself, and nothing else.
fn vet_signal(caller: i32, target: i32, case: &mut Case) -> Result<(), Errno> {
    case.signalled = true;
    let leader = group_of(caller).ok_or(Errno::SRCH)?;
    let is_allowed = match target {
        _ if target == 0 || target.wrapping_abs() == leader.as_raw_pid() => !case.is_warm || caller == target,
        ..0 => false,
        _ => group_of(target).ok_or(Errno::SRCH)? == leader,
    };
    if is_allowed { Ok(()) } else { Err(Errno::PERM) }
}
