//! The thread that decides the calls which the filter passes on. It starts before the filter is
//! loaded, so the filter does not apply to it.

use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::io::Errno;

use super::caller::{self, Caller, Response, RunPaths};
use super::view::View;
use super::{attributes, locks, sockets, stat, tmp};
use crate::sandbox::launcher::executor::ObservedCalls;
use crate::sandbox::posix::group_of;
use crate::sandbox::wait_readable;

const RETRY_AFTER: Duration = Duration::from_millis(2);

/// The run under way.
#[derive(Default)]
pub struct RunState {
    /// All that it may see, its working folder too.
    pub view: View,
    pub paths: RunPaths,
    /// Whether its group's leader is a warm interpreter.
    pub is_warm: bool,
    pub observed: ObservedCalls,
}

/// Starts the thread, which waits to be sent the filter's listener.
pub fn start(state: Arc<Mutex<RunState>>) -> io::Result<mpsc::Sender<OwnedFd>> {
    let (sender, listener) = mpsc::channel::<OwnedFd>();
    thread::Builder::new().spawn(move || listener.recv().map(|listener| serve(listener.as_fd(), &state)))?;
    Ok(sender)
}

/// Returns only if the listener breaks. Closing it then makes the calls that wait for a response fail.
fn serve<'a>(listener: BorrowedFd<'a>, state: &Mutex<RunState>) -> anyhow::Result<()> {
    caller::prefer_quick_wake_ups(listener);
    let launcher = rustix::process::getpid().as_raw_pid();
    let answer = |caller: Caller<'a>| {
        let response =
            if caller.pid == launcher { Ok(Response::Proceed) } else { decide(&caller, &mut state.lock().unwrap()) };
        caller.respond(response).map(|caller| (Instant::now() + RETRY_AFTER, caller))
    };
    // The calls that wait for a lock, each with the time of its next try. The earliest is first.
    let mut postponed = VecDeque::new();
    // New calls and postponed ones take turns, so that neither kind can hold up the other.
    loop {
        let next_try = postponed.front().map(|&(at, _)| at);
        if next_try.is_none() || wait_readable([Some(listener)], next_try)? == [true] {
            postponed.extend(Caller::next(listener)?.and_then(answer));
        }
        if next_try.is_some_and(|at| at <= Instant::now()) {
            let caller = postponed.pop_front().map(|(_, caller)| caller);
            postponed.extend(caller.filter(Caller::is_waiting).and_then(answer));
        }
    }
}

fn decide(caller: &Caller, state: &mut RunState) -> Result<Response, Errno> {
    let call = caller.call;
    let paths = &state.paths;
    match (call, caller.arguments) {
        (libc::SYS_mmap, [_, size, ..]) | (libc::SYS_mremap, [_, _, size, ..]) => {
            let machine = rustix::system::sysinfo();
            let all = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
            state.observed.refused_memory |= size > all;
            Ok(Response::Proceed)
        }
        (libc::SYS_flock | libc::SYS_fcntl, _) => locks::take(caller, paths),
        (libc::SYS_bind, _) => sockets::bind(caller, paths),
        (libc::SYS_connect, _) => sockets::connect(caller, paths),
        _ if stat::CALLS.contains(&call) => stat::on_behalf(caller, paths, &state.view),
        _ if attributes::MODE_CALLS.contains(&call) => attributes::set_mode(caller, paths),
        _ if attributes::TIME_CALLS.contains(&call) => {
            state.observed.set_times = true;
            attributes::set_times(caller, paths)
        }
        _ if tmp::CALLS.contains(&call) => {
            state.observed.lacked_tmp_folder |= tmp::asks_for_folder(caller);
            tmp::redirect(caller, &paths.tmp)
        }
        (_, [target, ..]) => check_signal(caller.pid, target as i32, state).map(|()| Response::Proceed),
    }
}

/// A run may signal itself, and nothing else.
fn check_signal(caller: i32, target: i32, state: &mut RunState) -> Result<(), Errno> {
    state.observed.sent_signal = true;
    let leader = group_of(caller).ok_or(Errno::SRCH)?;
    let is_allowed = match target {
        _ if target == 0 || target.wrapping_abs() == leader.as_raw_pid() => !state.is_warm || caller == target,
        ..0 => false,
        _ => group_of(target).ok_or(Errno::SRCH)? == leader,
    };
    if is_allowed { Ok(()) } else { Err(Errno::PERM) }
}
