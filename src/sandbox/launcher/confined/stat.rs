//! `stat` on a program's behalf, where there is no chroot.
//!
//! Landlock lets `stat` through, and the size of an answer file tells `true` from `false`. Only
//! checking the path would not do, since another thread could change it before the kernel reads it.

use std::os::fd::AsRawFd;

use libc::{AT_EMPTY_PATH, AT_FDCWD, c_long};
use rustix::fs::{FileType, fstat};
use rustix::io::Errno;

use super::caller::{Caller, Response, RunPaths, real_path};
use super::view::View;
use crate::sandbox::linux;

pub const CALLS: &[c_long] = &[
    libc::SYS_statx,
    libc::SYS_newfstatat,
    libc::SYS_fstat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_stat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lstat,
];

/// Makes the call and writes its result to the caller. A file outside the view does not exist.
pub fn on_behalf(caller: &Caller, paths: &RunPaths, view: &View) -> Result<Response, Errno> {
    let (dir, path, flags, result) = match (caller.call, caller.arguments) {
        (libc::SYS_statx, [dir, path, flags, _, result, _])
        | (libc::SYS_newfstatat, [dir, path, result, flags, ..]) => (dir as i32, path, flags as i32, result),
        (libc::SYS_fstat, [file, result, ..]) => (file as i32, 0, AT_EMPTY_PATH, result),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_lstat, [path, result, ..]) => (AT_FDCWD, path, libc::AT_SYMLINK_NOFOLLOW, result),
        (_, [path, result, ..]) => (AT_FDCWD, path, 0, result),
    };
    let file = caller.find(paths, dir, path, flags)?;
    if FileType::from_raw_mode(fstat(&file)?.st_mode) == FileType::RegularFile {
        let real = real_path(&file)?;
        if !(view.shows(&real) || real.starts_with("/proc") || real == *linux::INPUT_NAME) {
            return Err(Errno::NOENT);
        }
    }
    let mut bytes = [0u8; 256];
    let buffer = bytes.as_mut_ptr();
    let is_statx = caller.call == libc::SYS_statx;
    let size = if is_statx { bytes.len() } else { size_of::<libc::stat>() };
    // SAFETY: `bytes` is as large as a `statx`, which is larger than a `stat`.
    let made = unsafe {
        if is_statx {
            libc::syscall(libc::SYS_statx, file.as_raw_fd(), c"".as_ptr(), AT_EMPTY_PATH, caller.arguments[3], buffer)
        } else {
            libc::syscall(libc::SYS_fstat, file.as_raw_fd(), buffer)
        }
    };
    if made != 0 {
        return Err(Errno::INVAL);
    }
    caller.write(result, &mut bytes[..size]).map(|()| Response::DONE)
}
