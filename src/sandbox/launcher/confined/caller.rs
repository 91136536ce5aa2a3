//! A program's thread that waits for the broker's response to a call: its memory, its files and its descriptors.
//!
//! Its other threads go on, and can change a path or a descriptor after the broker has looked. So
//! the broker either makes the call itself, on a file that it holds, or lets through only what is safe anyway.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::{fs, io, mem};

use libc::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW, c_int, c_long};
use rustix::fs::{Mode, OFlags, StatVfsMountFlags, fstatvfs, open};
use rustix::io::Errno;

use super::view::existing_tmp_file;
use crate::sandbox::linux;
use crate::sandbox::posix::check;

const RECEIVE: u32 = 0xc050_2100;
const SEND: u32 = 0xc018_2101;
const IS_WAITING: u32 = 0x4008_2102;
const ADD_DESCRIPTOR: u32 = 0x4018_2103;
const SET_FLAGS: u32 = 0x4008_2104;

/// Names that mean something else to each process, and what they mean within its folder in `/proc`.
const OWN: &[(&str, &str)] = &[
    ("/proc/self/", ""),
    ("/proc/thread-self/", ""),
    ("/dev/fd/", "fd/"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];

/// Where the broker finds a run's folders.
#[derive(Default)]
pub struct RunPaths {
    /// The root of the chroot, if there is one.
    pub chroot: Option<PathBuf>,
    pub workdir: PathBuf,
    pub tmp: PathBuf,
}

impl RunPaths {
    /// Whether a file lies in the run's working folder or its `/tmp`.
    pub fn holds(&self, file: &OwnedFd) -> Result<bool, Errno> {
        let real = real_path(file)?;
        Ok(match &self.chroot {
            Some(root) => real.starts_with(root) && !fstatvfs(file)?.f_flag.contains(StatVfsMountFlags::RDONLY),
            None => real.starts_with(&self.workdir) || real.starts_with(&self.tmp),
        })
    }
}

pub enum Response {
    /// The kernel makes the call.
    Proceed,
    /// The call returns this.
    Value(i64),
    /// The caller goes on waiting, and the call is decided again.
    Later,
}

impl Response {
    pub const DONE: Self = Self::Value(0);
}

pub struct Caller<'a> {
    listener: BorrowedFd<'a>,
    id: u64,
    pub pid: i32,
    pub call: c_long,
    pub arguments: [u64; 6],
}

impl<'a> Caller<'a> {
    /// Waits for a call. `None` if its caller was killed meanwhile, or the wait was interrupted.
    pub fn next(listener: BorrowedFd<'a>) -> Result<Option<Self>, Errno> {
        // SAFETY: all zeroes is a valid `seccomp_notif`.
        let mut notice: libc::seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: that is what this request fills.
        match unsafe { request(listener, RECEIVE, &raw mut notice as usize) } {
            Err(Errno::NOENT | Errno::INTR) => return Ok(None),
            received => received?,
        };
        let libc::seccomp_notif { id, pid, data, .. } = notice;
        Ok(Some(Self { listener, id, pid: pid as i32, call: data.nr.into(), arguments: data.args }))
    }

    /// Gives the caller back if it has to go on waiting.
    pub fn respond(self, result: Result<Response, Errno>) -> Option<Self> {
        let mut response = libc::seccomp_notif_resp { id: self.id, val: 0, error: 0, flags: 0 };
        match result {
            Ok(Response::Proceed) => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Response::Value(value)) => response.val = value,
            Ok(Response::Later) => return Some(self),
            Err(error) => response.error = -error.raw_os_error(),
        }
        // SAFETY: this request reads a `seccomp_notif_resp`. It fails only if the caller no longer waits.
        let _ = unsafe { request(self.listener, SEND, &raw mut response as usize) };
        None
    }

    pub fn is_waiting(&self) -> bool {
        // SAFETY: this request reads one `u64`.
        unsafe { request(self.listener, IS_WAITING, &raw const self.id as usize) }.is_ok()
    }

    /// Gives it a descriptor for `file`, in place of `number` if there is one, and returns the number.
    pub fn give(&self, file: BorrowedFd, number: Option<i32>, flags: OFlags) -> Result<i32, Errno> {
        let addition = libc::seccomp_notif_addfd {
            id: self.id,
            flags: if number.is_some() { libc::SECCOMP_ADDFD_FLAG_SETFD as u32 } else { 0 },
            srcfd: file.as_raw_fd() as u32,
            newfd: number.unwrap_or(0) as u32,
            newfd_flags: (flags & OFlags::CLOEXEC).bits(),
        };
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        unsafe { request(self.listener, ADD_DESCRIPTOR, &raw const addition as usize) }
    }

    /// An entry of its folder in `/proc`.
    pub fn entry(&self, paths: &RunPaths, name: &str) -> PathBuf {
        paths.chroot.as_deref().unwrap_or("/".as_ref()).join(format!("proc/{}/{name}", self.pid))
    }

    /// The file that one of its descriptors is open on.
    pub fn descriptor(&self, paths: &RunPaths, number: i32) -> Result<OwnedFd, Errno> {
        let link = self.entry(paths, &format!("fd/{number}"));
        open(link, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).map_err(|_| Errno::BADF)
    }

    /// The file that the arguments of a call like `fstatat` name, where there is no chroot.
    pub fn find(&self, paths: &RunPaths, dir: i32, path: u64, flags: c_int) -> Result<OwnedFd, Errno> {
        let may_be_empty = flags & AT_EMPTY_PATH != 0;
        let path = if path == 0 && may_be_empty { Vec::new() } else { self.read_path(path)? };
        let mut how = OFlags::PATH | OFlags::CLOEXEC;
        match path[..] {
            [] if !may_be_empty => return Err(Errno::NOENT),
            [] if dir != AT_FDCWD => return self.descriptor(paths, dir),
            [] => {}
            _ => how.set(OFlags::NOFOLLOW, flags & AT_SYMLINK_NOFOLLOW != 0),
        }
        match existing_tmp_file(&paths.tmp, &path) {
            Some(file) => open(file, how, Mode::empty()),
            None => open(self.translate(dir, &path), how, Mode::empty()),
        }
    }

    /// A path that means to the broker what `path` means to the caller.
    fn translate(&self, dir: i32, path: &[u8]) -> Vec<u8> {
        let pid = self.pid;
        let own = OWN.iter().find_map(|(name, meaning)| Some((meaning, path.strip_prefix(name.as_bytes())?)));
        let (start, rest) = match own {
            Some((meaning, rest)) => (format!("/proc/{pid}/{meaning}"), rest),
            None if path.starts_with(b"/") => (String::new(), path),
            None if dir == AT_FDCWD => (format!("/proc/{pid}/cwd/"), path),
            None => (format!("/proc/{pid}/fd/{dir}/"), path),
        };
        [start.as_bytes(), rest].concat()
    }

    pub fn read_path(&self, address: u64) -> Result<Vec<u8>, Errno> {
        const PAGE: usize = 4096;
        let mut path = Vec::new();
        while path.len() < libc::PATH_MAX as usize {
            // A read must not cross into a page that may not be there.
            let at = address.wrapping_add(path.len() as u64);
            let piece = &mut [0; PAGE][at as usize % PAGE..];
            self.read(at, piece)?;
            let end = memchr::memchr(0, piece);
            path.extend(&piece[..end.unwrap_or(piece.len())]);
            if end.is_some() {
                return Ok(path);
            }
        }
        Err(Errno::NAMETOOLONG)
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Errno> {
        copy(libc::process_vm_readv, self.pid, address, bytes)
    }

    pub fn write(&self, address: u64, bytes: &mut [u8]) -> Result<(), Errno> {
        // Before Linux 5.19 a signal can end the caller's wait, and its buffer is then no longer ours to fill.
        if !self.is_waiting() {
            return Err(Errno::NOENT);
        }
        copy(libc::process_vm_writev, self.pid, address, bytes)
    }
}

/// From Linux 6.6, a call then hands its core straight to the broker and back.
pub fn prefer_quick_wake_ups(listener: BorrowedFd) {
    // SAFETY: this request takes a plain number.
    let _ = unsafe { request(listener, SET_FLAGS, 1) };
}

/// # Safety
/// `argument` must be what the request `code` takes.
unsafe fn request(listener: BorrowedFd, code: u32, argument: usize) -> Result<i32, Errno> {
    let result = unsafe { libc::ioctl(listener.as_raw_fd(), code as _, argument) };
    check(result).map_err(errno)
}

pub fn errno(error: io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::IO)
}

/// A path that leads to this very file, wherever it has been moved.
pub fn handle_path(file: impl AsFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_fd().as_raw_fd()).into()
}

pub fn real_path(file: impl AsFd) -> Result<PathBuf, Errno> {
    fs::read_link(handle_path(file)).map_err(errno)
}

/// Whether this machine lets a process read its children's memory. Call it while there is one thread.
pub fn can_be_read() -> bool {
    let mut byte = [0];
    // SAFETY: the child only waits to be killed, which the parent does to no other process.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::sleep(10);
            libc::_exit(0);
        }
        if child < 0 {
            return false;
        }
        let is_readable = copy(libc::process_vm_readv, child, byte.as_ptr() as u64, &mut byte).is_ok();
        libc::kill(child, libc::SIGKILL);
        linux::wait(child, 0);
        is_readable
    }
}

type Transfer = unsafe extern "C" fn(i32, *const libc::iovec, u64, *const libc::iovec, u64, u64) -> isize;

/// Reads or writes all of `ours`, at `address` in another process.
fn copy(transfer: Transfer, pid: i32, address: u64, ours: &mut [u8]) -> Result<(), Errno> {
    let local = libc::iovec { iov_base: ours.as_mut_ptr().cast(), iov_len: ours.len() };
    let remote = libc::iovec { iov_base: address as *mut _, ..local };
    // SAFETY: the local span is `ours`. The kernel checks the other.
    let copied = unsafe { transfer(pid, &local, 1, &remote, 1, 0) };
    if copied == ours.len() as isize { Ok(()) } else { Err(Errno::FAULT) }
}
