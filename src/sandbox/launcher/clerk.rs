//! The thread that answers the filter's questions. It starts before the filter is loaded, and so is
//! free of it.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::{io, mem, thread};

use rustix::io::Errno;

use super::processes::group_of;
use super::stat;
use super::view::View;

const RECEIVE: u32 = 0xc050_2100;
const SEND: u32 = 0xc018_2101;
const IS_WAITING: u32 = 0x4008_2102;
const SET_FLAGS: u32 = 0x4008_2104;

/// The run under way.
#[derive(Default)]
pub struct Case {
    /// All that it may see, its working folder too.
    pub view: View,
    /// Whether its group's leader is a warm interpreter.
    pub is_warm: bool,
    pub refused_memory: bool,
    pub signalled: bool,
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

fn serve(listener: BorrowedFd, case: &Mutex<Case>) {
    // SAFETY: each caller passes the structure that its request takes.
    let request = |code: u32, argument: usize| unsafe { libc::ioctl(listener.as_raw_fd(), code as _, argument) == 0 };
    // From Linux 6.6, this hands the core straight to us and back.
    request(SET_FLAGS, 1);
    let launcher = rustix::process::getpid().as_raw_pid();
    loop {
        // SAFETY: all zeroes is a valid `seccomp_notif`.
        let mut asked: libc::seccomp_notif = unsafe { mem::zeroed() };
        // It fails if the caller has been killed meanwhile.
        if !request(RECEIVE, &raw mut asked as usize) {
            continue;
        }
        let (caller, call, arguments) = (asked.pid as i32, asked.data.nr.into(), asked.data.args);
        let go_on = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let decision = match (call, arguments) {
            _ if caller == launcher => Ok(go_on),
            (libc::SYS_mmap, [_, size, ..]) | (libc::SYS_mremap, [_, _, size, ..]) => {
                let machine = rustix::system::sysinfo();
                let all = (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit);
                case.lock().unwrap().refused_memory |= size > all;
                Ok(go_on)
            }
            _ if stat::CALLS.contains(&call) => {
                let is_waiting = || request(IS_WAITING, &raw const asked.id as usize);
                stat::on_behalf(caller, call, arguments, &case.lock().unwrap().view, is_waiting).map(|()| 0)
            }
            (_, [target, ..]) => vet_signal(caller, target as i32, &mut case.lock().unwrap()).map(|()| go_on),
        };
        let (error, flags) = decision.map_or_else(|error| (-error.raw_os_error(), 0), |flags| (0, flags));
        let mut answer = libc::seccomp_notif_resp { id: asked.id, val: 0, error, flags };
        request(SEND, &raw mut answer as usize);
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
