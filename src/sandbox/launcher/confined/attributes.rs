//! Modes and times of a run's own files. Landlock does not see these calls, so without a chroot the broker makes them.

use std::os::fd::OwnedFd;

use libc::{AT_EMPTY_PATH, AT_FDCWD, c_long};
use rustix::fs::{AtFlags, CWD, FileType, Mode, Timespec, Timestamps, UTIME_NOW, chmod, fstat, utimensat};
use rustix::io::Errno;

use super::caller::{Caller, Response, RunPaths, handle_path};

pub const MODE_CALLS: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

pub const TIME_CALLS: &[c_long] = &[
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
];

pub fn set_mode(caller: &Caller, paths: &RunPaths) -> Result<Response, Errno> {
    let (file, mode) = match (caller.call, caller.arguments) {
        (libc::SYS_fchmod, [file, mode, ..]) => (caller.descriptor(paths, file as i32)?, mode),
        (libc::SYS_fchmodat, [dir, path, mode, ..]) => (caller.find(paths, dir as i32, path, 0)?, mode),
        (_, [path, mode, ..]) => (caller.find(paths, AT_FDCWD, path, 0)?, mode),
    };
    change(paths, &file, || chmod(handle_path(&file), Mode::from_raw_mode(mode as u32 & 0o1777)))
}

pub fn set_times(caller: &Caller, paths: &RunPaths) -> Result<Response, Errno> {
    if paths.chroot.is_some() {
        // All but its own files are read-only there.
        return Ok(Response::Proceed);
    }
    let (file, times) = match (caller.call, caller.arguments) {
        (libc::SYS_utimensat, [file, 0, times, ..]) => (caller.find(paths, file as i32, 0, AT_EMPTY_PATH)?, times),
        (libc::SYS_utimensat, [dir, path, times, flags, ..]) => {
            (caller.find(paths, dir as i32, path, flags as i32)?, times)
        }
        (_, [path, times, ..]) => (caller.find(paths, AT_FDCWD, path, 0)?, times),
    };
    let times = read_times(caller, times)?;
    change(paths, &file, || utimensat(CWD, handle_path(&file), &times, AtFlags::empty()))
}

fn change(paths: &RunPaths, file: &OwnedFd, call: impl FnOnce() -> Result<(), Errno>) -> Result<Response, Errno> {
    if !paths.holds(file)? {
        return Err(Errno::PERM);
    }
    // A link's own times are left, so that no call can go on to its target.
    if FileType::from_raw_mode(fstat(file)?.st_mode) != FileType::Symlink {
        call()?;
    }
    Ok(Response::DONE)
}

fn read_times(caller: &Caller, address: u64) -> Result<Timestamps, Errno> {
    let word = |at: u64| {
        let mut bytes = [0; 8];
        caller.read(address.wrapping_add(8 * at), &mut bytes).map(|()| i64::from_ne_bytes(bytes))
    };
    let time = |at: u64| -> Result<Timespec, Errno> {
        Ok(match caller.call {
            _ if address == 0 => Timespec { tv_sec: 0, tv_nsec: UTIME_NOW },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_utime => Timespec { tv_sec: word(at)?, tv_nsec: 0 },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_utimes => Timespec { tv_sec: word(2 * at)?, tv_nsec: word(2 * at + 1)?.saturating_mul(1000) },
            _ => Timespec { tv_sec: word(2 * at)?, tv_nsec: word(2 * at + 1)? },
        })
    };
    Ok(Timestamps { last_access: time(0)?, last_modification: time(1)? })
}
