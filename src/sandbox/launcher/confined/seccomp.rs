//! The system-call filter, which guards what a view of files does not.
//!
//! It is loaded once, in the launcher, and programs inherit it: loading it for each run would
//! double a run's cost. The launcher passes its own filter with a random word in a spare argument.
//! A refused call fails with an error and never kills, so a new C library cannot fail a class.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use libc::*;
use rustix::process::{self, Pid};

use super::broker::{self, RunState};
use super::identity::random;
use super::{attributes, stat, tmp};
use crate::sandbox::launcher::executor::{GuardedCalls, ObservedCalls};
use crate::sandbox::posix::check;

#[cfg(target_arch = "x86_64")]
const ARCH: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCH: u32 = 0xc000_00b7;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp, SYS_migrate_pages, SYS_move_pages,
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setparam, SYS_sched_setscheduler, SYS_sched_setattr,
    // A run is one process group, so that one signal ends it.
    SYS_setpgid,
    // State that outlives a process, or that two runs could share.
    SYS_add_key, SYS_request_key, SYS_keyctl, SYS_mq_open, SYS_mq_unlink,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    // Changes of owner, and an old way to set times, which Landlock does not see.
    SYS_fchownat,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
    #[cfg(target_arch = "x86_64")] SYS_futimesat,
    // Ways to learn names, or to open files, that go round the view.
    SYS_inotify_add_watch, SYS_fanotify_init, SYS_name_to_handle_at, SYS_open_by_handle_at,
    // Parts of the kernel that no exercise needs.
    SYS_unshare, SYS_setns, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog, SYS_sync, SYS_syncfs,
];

/// Refused as on a file system that lacks them, which libraries and tools cope with.
#[rustfmt::skip]
const UNSUPPORTED: &[c_long] = &[
    // It would take space faster than it is measured.
    SYS_fallocate,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
];

const LAUNCHER_ONLY: &[c_long] = &[SYS_setsid, SYS_fchown];
const SIGNALLING: &[c_long] = &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// From this number on, calls are unknown unless listed. That covers io_uring, `clone3`, pidfds,
/// the x32 calls, and whatever later kernels add.
const FIRST_RECENT: u32 = 424;
const RECENT: &[c_long] = &[
    SYS_close_range,
    SYS_faccessat2,
    SYS_epoll_pwait2,
    SYS_landlock_create_ruleset,
    SYS_landlock_add_rule,
    SYS_landlock_restrict_self,
];

const IOCTLS: &[u32] = &[FIONREAD as u32, FIONBIO as u32, FIOCLEX as u32, FIONCLEX as u32];

const F_SETOWN_EX: c_int = 15;
/// They signal other processes or watch folders.
const FCNTLS_REFUSED: &[c_int] = &[F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY];
const FCNTLS_LOCKING: &[c_int] = &[F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW];

const CLONES_REFUSED: c_int = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP
    | CLONE_PARENT;

/// What the rest of the sandbox can do on this machine.
#[derive(Clone, Copy)]
pub struct KernelSupport {
    pub has_chroot: bool,
    /// The broker may try to read a program's memory.
    pub reads_callers: bool,
    pub confines_truncate: bool,
    pub confines_signals: bool,
}

pub struct SeccompFilter {
    password: u64,
    /// Without one, the broker hears of no call.
    pub has_listener: bool,
    state: Arc<Mutex<RunState>>,
}

impl SeccompFilter {
    /// Passes the broker the calls that are safe only for some files or targets. gVisor and some
    /// container runtimes allow no listener; something else must then confine signals.
    pub fn install(support: KernelSupport) -> Result<Self> {
        let password = random()?;
        let state = Arc::<Mutex<RunState>>::default();
        let to_broker = broker::start(state.clone())?;
        if let Ok(fd) = load(&program(password, support, true), SECCOMP_FILTER_FLAG_NEW_LISTENER) {
            // SAFETY: with that flag the call returns a new descriptor.
            to_broker.send(unsafe { OwnedFd::from_raw_fd(fd as i32) })?;
            return Ok(Self { password, has_listener: true, state });
        }
        ensure!(support.confines_signals, "this kernel cannot keep a program from signalling others");
        load(&program(password, support, false), 0).context("cannot load a seccomp filter")?;
        Ok(Self { password, has_listener: false, state })
    }

    /// What the broker works with. Make no call that the filter passes on while holding this.
    pub fn state(&self) -> MutexGuard<'_, RunState> {
        self.state.lock().unwrap()
    }

    pub fn start_session(&self) -> io::Result<()> {
        // SAFETY: `setsid` takes no arguments.
        unsafe { self.call(SYS_setsid, [0; 3]) }
    }

    pub fn take_ownership(&self, file: &File) -> io::Result<()> {
        let arguments = [file.as_raw_fd() as u32, process::geteuid().as_raw(), process::getegid().as_raw()];
        // SAFETY: `fchown` takes no pointer.
        unsafe { self.call(SYS_fchown, arguments.map(|argument| argument as usize)) }
    }

    /// Makes a call that programs may not.
    ///
    /// # Safety
    /// The arguments must be valid for that call, with 0 as a fourth.
    unsafe fn call(&self, number: c_long, [a, b, c]: [usize; 3]) -> io::Result<()> {
        check(unsafe { syscall(number, a, b, c, 0usize, self.password) }).map(drop)
    }
}

impl GuardedCalls for SeccompFilter {
    fn kill_group(&self, group: Pid) -> io::Result<()> {
        // SAFETY: `kill` takes no pointer.
        unsafe { self.call(SYS_kill, [-group.as_raw_pid() as usize, SIGKILL as usize, 0]) }
    }

    fn set_mode(&self, path: &Path, mode: u32) -> io::Result<()> {
        let path = CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: `fchmodat` reads only the path, which is a live C string.
        unsafe { self.call(SYS_fchmodat, [AT_FDCWD as usize, path.as_ptr() as usize, mode as usize]) }
    }

    fn zero_times(&self, path: &Path) -> io::Result<()> {
        let path = CString::new(path.as_os_str().as_bytes())?;
        let zero = [timespec { tv_sec: 0, tv_nsec: 0 }; 2];
        // SAFETY: `utimensat` reads a C string and two times, which are live.
        unsafe { self.call(SYS_utimensat, [AT_FDCWD as usize, path.as_ptr() as usize, zero.as_ptr() as usize]) }
    }

    fn observed(&self) -> ObservedCalls {
        self.state().observed
    }
}

fn load(code: &[sock_filter], flags: c_ulong) -> io::Result<c_long> {
    let program = sock_fprog { len: code.len() as u16, filter: code.as_ptr().cast_mut() };
    let load = |more: c_ulong| {
        // SAFETY: `program` points at `len` instructions, which the kernel copies.
        check(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | more, &raw const program) })
    };
    // Without this, older kernels slow every filtered program down against speculation attacks.
    let fast = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // From Linux 5.19, no signal interrupts a call once the broker has received it.
    load(fast | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_: io::Error| load(fast)).or_else(|_| load(0))
}

type Code = Vec<sock_filter>;

const ALLOW: u32 = SECCOMP_RET_ALLOW;
const ASK: u32 = SECCOMP_RET_USER_NOTIF;
const DENY: u32 = fail(EPERM);
/// The call succeeds and does nothing.
const SKIP: u32 = fail(0);

const fn fail(errno: c_int) -> u32 {
    SECCOMP_RET_ERRNO | errno as u32
}

fn program(password: u64, support: KernelSupport, has_listener: bool) -> Code {
    let ask_or = |otherwise| if has_listener { ASK } else { otherwise };
    let ask = ask_or(ALLOW);
    // The broker reads these calls' paths, and makes them for the program.
    let delegate_or = |otherwise| if support.reads_callers { ask_or(otherwise) } else { otherwise };
    let without_chroot = |action| if support.has_chroot { ALLOW } else { action };
    let by_path = without_chroot(delegate_or(ALLOW));

    let launcher = when(low(4), BPF_JEQ, password as u32, when(high(4), BPF_JEQ, (password >> 32) as u32, end(ALLOW)));
    let is = |argument: u32, value: u32, action: u32| when(low(argument), BPF_JEQ, value, end(action));
    let has = |argument: u32, bits: c_int, action: u32| when(low(argument), BPF_JSET, bits as u32, end(action));
    let if_huge = |size| [when(high(size), BPF_JGE, 1, end(ask)), when(low(size), BPF_JGE, 1 << 30, end(ask))].concat();
    // Before its third version, Landlock lets a file that is opened for reading be truncated.
    let opening = |flags| {
        let never_in_tmp = has(flags, O_PATH, ALLOW);
        vec![has(flags, O_WRONLY | O_RDWR, by_path), has(flags, O_TRUNC, DENY), never_in_tmp]
    };
    // A stream reaches only what it is connected to. A datagram could be sent to any named socket.
    let unix_stream = when(low(0), BPF_JEQ, AF_UNIX as u32, [has(1, SOCK_DGRAM, DENY), end(ALLOW)].concat());
    let refused_fcntls = FCNTLS_REFUSED.iter().map(|&command| is(1, command as u32, DENY));
    let locking_fcntls = FCNTLS_LOCKING.iter().map(|&command| is(1, command as u32, ask_or(SKIP)));

    let mut rules: Vec<(c_long, Vec<Code>, u32)> = vec![
        (SYS_openat, opening(2), by_path),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, opening(1), by_path),
        (SYS_mmap, vec![has(3, MAP_NORESERVE, ALLOW), when(low(2), BPF_JSET, PROT_WRITE as u32, if_huge(1))], ALLOW),
        (SYS_mremap, vec![if_huge(2)], ALLOW),
        (SYS_ioctl, IOCTLS.iter().map(|&request| is(1, request, ALLOW)).collect(), fail(ENOTTY)),
        (SYS_fcntl, refused_fcntls.chain(locking_fcntls).collect(), ALLOW),
        (SYS_flock, vec![has(1, LOCK_UN, ALLOW)], ask_or(SKIP)),
        // Only threads may share descriptors, which `locks` relies on.
        (SYS_clone, vec![has(0, CLONES_REFUSED, DENY), has(0, CLONE_THREAD, ALLOW), has(0, CLONE_FILES, DENY)], ALLOW),
        (SYS_prlimit64, vec![is(0, 0, ALLOW)], DENY),
        (SYS_sched_setaffinity, vec![is(0, 0, ALLOW)], DENY),
        (SYS_socket, vec![unix_stream.clone()], DENY),
        (SYS_socketpair, vec![unix_stream], DENY),
        (SYS_bind, vec![], without_chroot(delegate_or(DENY))),
        (SYS_connect, vec![], delegate_or(DENY)),
        (SYS_truncate, vec![], if support.confines_truncate { ALLOW } else { DENY }),
        // It would take space that is not measured. Libraries fall back on this error.
        (SYS_memfd_create, vec![], fail(ENOSYS)),
    ];
    rules.extend(UNSUPPORTED.iter().map(|&call| (call, vec![], fail(EOPNOTSUPP))));
    let set_times = delegate_or(SKIP);
    for &call in attributes::MODE_CALLS {
        // The broker drops these bits. In a chroot the kernel makes the call, so they are refused.
        let mode = if call == SYS_fchmodat { 2 } else { 1 };
        let set_id = has(mode, (S_ISUID | S_ISGID) as c_int, if support.has_chroot { DENY } else { set_times });
        rules.push((call, vec![launcher.clone(), set_id], without_chroot(set_times)));
    }
    rules.extend(attributes::TIME_CALLS.iter().map(|&call| (call, vec![launcher.clone()], set_times)));
    // The first rule for a call decides it, so these leave the rules for opening above as they are.
    rules.extend(stat::CALLS.iter().chain(tmp::CALLS).map(|&call| (call, vec![], by_path)));
    rules.extend(REFUSED.iter().map(|&call| (call, vec![], DENY)));
    rules.extend(LAUNCHER_ONLY.iter().map(|&call| (call, vec![launcher.clone()], DENY)));
    rules.extend(SIGNALLING.iter().map(|&call| (call, vec![launcher.clone()], ask)));
    rules.extend(RECENT.iter().map(|&call| (call, vec![], ALLOW)));

    let mut code = vec![read(4), instruction(BPF_JMP | BPF_JEQ, ARCH, 1, 0)];
    code.extend(end(fail(ENOSYS)));
    code.push(read(0));
    for (call, checks, otherwise) in rules {
        code.extend(branch(BPF_JEQ, call as u32, [checks.concat(), end(otherwise)].concat()));
    }
    [code, branch(BPF_JGE, FIRST_RECENT, end(fail(ENOSYS))), end(ALLOW)].concat()
}

/// Offsets of an argument's halves in `seccomp_data`.
fn low(argument: u32) -> u32 {
    16 + 8 * argument
}

fn high(argument: u32) -> u32 {
    low(argument) + 4
}

fn when(offset: u32, test: u32, value: u32, then: Code) -> Code {
    [vec![read(offset)], branch(test, value, then)].concat()
}

fn branch(test: u32, value: u32, then: Code) -> Code {
    let skip = u8::try_from(then.len()).expect("a BPF branch skips at most 255 instructions");
    [vec![instruction(BPF_JMP | test, value, 0, skip)], then].concat()
}

fn read(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0)
}

fn end(action: u32) -> Code {
    vec![instruction(BPF_RET, action, 0, 0)]
}

fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { code: code as u16, jt, jf, k }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "at most 255")]
    fn a_branch_that_is_too_long_is_not_cut_short() {
        branch(BPF_JEQ, 0, vec![read(0); 256]);
    }
}
