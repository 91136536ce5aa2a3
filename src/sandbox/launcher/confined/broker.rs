//! The thread that decides the calls which the filter passes on. It starts before the filter is
//! loaded, so the filter does not apply to it.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::{io, mem, thread};

use rustix::io::Errno;

use super::caller::{self, Caller, Response, RunPaths};
use super::view::View;
use super::{attributes, locks, sockets, stat, tmp};
use crate::sandbox::launcher::executor::ObservedCalls;
use crate::sandbox::posix::group_of;

/// The run under way.
#[derive(Default)]
pub struct RunState {
    /// All that it may see, its working folder too.
    pub view: View,
    pub paths: RunPaths,
    /// Whether its group's leader is a warm interpreter.
    pub is_warm: bool,
    pub events: RunEvents,
}

/// What the broker has seen the run do.
#[derive(Default)]
pub struct RunEvents {
    pub calls: ObservedCalls,
    pub refused_memory: bool,
    /// It was refused a folder in `/tmp`, which a chroot would have allowed.
    pub lacked_tmp_folder: bool,
}

#[derive(Default)]
pub struct SyscallBroker(Arc<Mutex<RunState>>);

impl SyscallBroker {
    /// Starts the thread, which waits to be sent the filter's listener.
    pub fn start(&self) -> io::Result<mpsc::Sender<OwnedFd>> {
        let (sender, listener) = mpsc::channel::<OwnedFd>();
        let state = self.0.clone();
        thread::Builder::new().spawn(move || listener.recv().map(|listener| serve(listener.as_fd(), &state)))?;
        Ok(sender)
    }

    /// Make no call that the filter passes on while holding this.
    pub fn state(&self) -> MutexGuard<'_, RunState> {
        self.0.lock().unwrap()
    }

    pub fn take_events(&self) -> RunEvents {
        mem::take(&mut self.state().events)
    }
}

/// Returns only if the listener breaks. Closing it then makes the calls that wait for a response fail.
fn serve(listener: BorrowedFd, state: &Mutex<RunState>) {
    caller::prefer_quick_wake_ups(listener);
    let launcher = rustix::process::getpid().as_raw_pid();
    loop {
        let caller = match Caller::next(listener) {
            Ok(caller) => caller,
            // The caller was killed meanwhile, or the wait was interrupted.
            Err(Errno::NOENT | Errno::INTR) => continue,
            Err(_) => return,
        };
        let response =
            if caller.pid == launcher { Ok(Response::Proceed) } else { decide(&caller, &mut state.lock().unwrap()) };
        caller.respond(response);
    }
}

fn decide(caller: &Caller, state: &mut RunState) -> Result<Response, Errno> {
    let call = caller.call;
    let paths = &state.paths;
    match (call, caller.arguments) {
        (libc::SYS_mmap, [_, size, ..]) | (libc::SYS_mremap, [_, _, size, ..]) => {
            let machine = rustix::system::sysinfo();
            let all = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
            state.events.refused_memory |= size > all;
            Ok(Response::Proceed)
        }
        (libc::SYS_flock | libc::SYS_fcntl, _) => locks::check(caller, paths),
        (libc::SYS_bind, _) => sockets::bind(caller, paths),
        (libc::SYS_connect, _) => sockets::connect(caller, paths),
        _ if stat::CALLS.contains(&call) => stat::on_behalf(caller, paths, &state.view),
        _ if attributes::MODE_CALLS.contains(&call) => attributes::set_mode(caller, paths),
        _ if attributes::TIME_CALLS.contains(&call) => {
            state.events.calls.set_times = true;
            attributes::set_times(caller, paths)
        }
        _ if tmp::OPEN_CALLS.contains(&call) || tmp::CALLS.contains(&call) => {
            state.events.lacked_tmp_folder |= tmp::asks_for_folder(caller);
            tmp::redirect(caller, &paths.tmp)
        }
        (_, [target, ..]) => check_signal(caller.pid, target as i32, state).map(|()| Response::Proceed),
    }
}

/// A run may signal itself, and nothing else.
fn check_signal(caller: i32, target: i32, state: &mut RunState) -> Result<(), Errno> {
    state.events.calls.sent_signal = true;
    let leader = group_of(caller).ok_or(Errno::SRCH)?;
    let is_allowed = match target {
        _ if target == 0 || target.wrapping_abs() == leader.as_raw_pid() => !state.is_warm || caller == target,
        ..0 => false,
        _ => group_of(target).ok_or(Errno::SRCH)? == leader,
    };
    if is_allowed { Ok(()) } else { Err(Errno::PERM) }
}
