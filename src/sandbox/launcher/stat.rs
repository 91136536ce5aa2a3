//! `stat` on a program's behalf, where there is no jail.
//!
//! Landlock lets `stat` through, and the size of an answer file tells `true` from `false`. Only
//! vetting the path would not do, since another thread could change it before the kernel reads it.

use std::ffi::OsString;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use libc::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW, c_long};
use rustix::fs::{FileType, Mode, OFlags, fstat, open, readlink};
use rustix::io::Errno;

use super::processes;
use super::view::View;

pub const CALLS: &[c_long] = &[
    libc::SYS_statx,
    libc::SYS_newfstatat,
    libc::SYS_fstat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_stat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lstat,
];

/// Names that mean something else to each process, and what they mean within its folder in `/proc`.
const OWN: &[(&str, &str)] = &[
    ("/proc/self/", ""),
    ("/proc/thread-self/", ""),
    ("/dev/fd/", "fd/"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];

/// Whether this machine lets a process reach into its children. Call it while there is one thread.
pub fn is_possible() -> bool {
    let mut byte = [0];
    // SAFETY: the child only waits to be killed, which the parent does to no other process.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::sleep(10);
            libc::_exit(0);
        }
        child > 0 && {
            let is_readable = copy(libc::process_vm_readv, child, byte.as_ptr() as u64, &mut byte).is_ok();
            libc::kill(child, libc::SIGKILL);
            processes::wait(child, 0);
            is_readable
        }
    }
}

/// Makes the call and writes its result to the caller. A file outside the view does not exist.
pub fn on_behalf(
    pid: i32,
    call: c_long,
    arguments: [u64; 6],
    view: &View,
    is_waiting: impl Fn() -> bool,
) -> Result<(), Errno> {
    let (dir, path, flags, result) = match (call, arguments) {
        (libc::SYS_statx, [dir, path, flags, _, result, _])
        | (libc::SYS_newfstatat, [dir, path, result, flags, ..]) => (dir as i32, path, flags as i32, result),
        (libc::SYS_fstat, [file, result, ..]) => (file as i32, 0, AT_EMPTY_PATH, result),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_lstat, [path, result, ..]) => (AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, result),
        (_, [path, result, ..]) => (AT_FDCWD, path, 0, result),
    };
    let path = if path == 0 && flags & AT_EMPTY_PATH != 0 { Vec::new() } else { read_path(pid, path)? };
    if path.is_empty() && flags & AT_EMPTY_PATH == 0 {
        return Err(Errno::NOENT);
    }
    let mut how = OFlags::PATH | OFlags::CLOEXEC;
    how.set(OFlags::NOFOLLOW, flags & AT_SYMLINK_NOFOLLOW != 0 && !path.is_empty());
    let file = open(as_seen_by(pid, dir, &path), how, Mode::empty());
    let file = file.map_err(|error| if path.is_empty() { Errno::BADF } else { error })?;
    if FileType::from_raw_mode(fstat(&file)?.st_mode) == FileType::RegularFile {
        let real =
            OsString::from_vec(readlink(format!("/proc/self/fd/{}", file.as_raw_fd()), Vec::new())?.into_bytes());
        let real = Path::new(&real);
        if !(view.shows(real) || real.starts_with("/proc") || real == processes::INPUT) {
            return Err(Errno::NOENT);
        }
    }
    let mut bytes = [0u8; 256];
    let (file, buffer) = (file.as_raw_fd(), bytes.as_mut_ptr());
    // SAFETY: `bytes` is as large as a `statx`, which is larger than a `stat`.
    let (size, made) = unsafe {
        match call {
            libc::SYS_statx => {
                (bytes.len(), libc::syscall(call, file, c"".as_ptr(), AT_EMPTY_PATH, arguments[3], buffer))
            }
            _ => (size_of::<libc::stat>(), libc::syscall(libc::SYS_fstat, file, buffer)),
        }
    };
    // Before Linux 5.19 a signal can end the caller's wait, and its buffer is then no longer ours to fill.
    if made != 0 || !is_waiting() {
        return Err(Errno::INVAL);
    }
    copy(libc::process_vm_writev, pid, result, &mut bytes[..size])
}

fn as_seen_by(pid: i32, dir: i32, path: &[u8]) -> Vec<u8> {
    let own = OWN.iter().find_map(|(name, meaning)| Some((meaning, path.strip_prefix(name.as_bytes())?)));
    let separator = if path.is_empty() { "" } else { "/" };
    let (start, rest) = match own {
        Some((meaning, rest)) => (format!("/proc/{pid}/{meaning}"), rest),
        None if path.starts_with(b"/") => (String::new(), path),
        None if dir == AT_FDCWD => (format!("/proc/{pid}/cwd{separator}"), path),
        None => (format!("/proc/{pid}/fd/{dir}{separator}"), path),
    };
    [start.as_bytes(), rest].concat()
}

fn read_path(pid: i32, address: u64) -> Result<Vec<u8>, Errno> {
    const PAGE: usize = 4096;
    let mut path = Vec::new();
    while path.len() < libc::PATH_MAX as usize {
        // A read must not cross into a page that may not be there.
        let at = address.wrapping_add(path.len() as u64);
        let piece = &mut [0; PAGE][at as usize % PAGE..];
        copy(libc::process_vm_readv, pid, at, piece)?;
        let end = memchr::memchr(0, piece);
        path.extend(&piece[..end.unwrap_or(piece.len())]);
        if end.is_some() {
            return Ok(path);
        }
    }
    Err(Errno::NAMETOOLONG)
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
