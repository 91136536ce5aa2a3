//! A run's `/tmp` and `/dev/shm`, where there is no chroot to mount them in.
//!
//! The C library makes `tmpfile()` and semaphores there whatever `TMPDIR` says. The broker keeps
//! such files in a folder that the program cannot change itself, so it holds only regular
//! files. Every other call proceeds, and is left to Landlock.

use std::os::fd::AsFd;
use std::path::Path;

use libc::c_long;
use rustix::fs::{Access, CWD, Mode, OFlags, RenameFlags, access, link, open, renameat_with, unlink};
use rustix::io::Errno;

use super::caller::{Caller, Response};
use super::view::{as_path, existing_tmp_file, is_tmp, tmp_file};

#[rustfmt::skip]
pub const CALLS: &[c_long] = &[
    libc::SYS_openat,
    libc::SYS_faccessat, libc::SYS_faccessat2, libc::SYS_unlinkat, libc::SYS_linkat, libc::SYS_renameat2, libc::SYS_mkdirat,
    #[cfg(target_arch = "x86_64")] libc::SYS_open,
    #[cfg(target_arch = "x86_64")] libc::SYS_creat,
    #[cfg(target_arch = "x86_64")] libc::SYS_access,
    #[cfg(target_arch = "x86_64")] libc::SYS_unlink,
    #[cfg(target_arch = "x86_64")] libc::SYS_link,
    #[cfg(target_arch = "x86_64")] libc::SYS_rename,
    #[cfg(target_arch = "x86_64")] libc::SYS_renameat,
    #[cfg(target_arch = "x86_64")] libc::SYS_mkdir,
];

/// A call, with the addresses of its paths. Only absolute paths matter here.
enum FileCall {
    Open { path: u64, flags: u64, mode: u64 },
    Access { path: u64, mode: u64 },
    Unlink { path: u64 },
    Link { old: u64, new: u64 },
    Rename { old: u64, new: u64, flags: u64 },
    MakeFolder { path: u64 },
}

impl FileCall {
    fn of(caller: &Caller) -> Option<Self> {
        Some(match (caller.call, caller.arguments) {
            (libc::SYS_openat, [_, path, flags, mode, ..]) => Self::Open { path, flags, mode },
            (libc::SYS_faccessat | libc::SYS_faccessat2, [_, path, mode, ..]) => Self::Access { path, mode },
            (libc::SYS_unlinkat, [_, path, ..]) => Self::Unlink { path },
            (libc::SYS_linkat, [_, old, _, new, ..]) => Self::Link { old, new },
            (libc::SYS_renameat2, [_, old, _, new, flags, _]) => Self::Rename { old, new, flags },
            (libc::SYS_mkdirat, [_, path, ..]) => Self::MakeFolder { path },
            #[cfg(target_arch = "x86_64")]
            _ => return Self::of_x86_only(caller),
            #[cfg(not(target_arch = "x86_64"))]
            _ => return None,
        })
    }

    #[cfg(target_arch = "x86_64")]
    fn of_x86_only(caller: &Caller) -> Option<Self> {
        const CREATE: u64 = (libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC) as u64;
        Some(match (caller.call, caller.arguments) {
            (libc::SYS_open, [path, flags, mode, ..]) => Self::Open { path, flags, mode },
            (libc::SYS_creat, [path, mode, ..]) => Self::Open { path, flags: CREATE, mode },
            (libc::SYS_access, [path, mode, ..]) => Self::Access { path, mode },
            (libc::SYS_unlink, [path, ..]) => Self::Unlink { path },
            (libc::SYS_link, [old, new, ..]) => Self::Link { old, new },
            (libc::SYS_rename, [old, new, ..]) | (libc::SYS_renameat, [_, old, _, new, ..]) => {
                Self::Rename { old, new, flags: 0 }
            }
            (libc::SYS_mkdir, [path, ..]) => Self::MakeFolder { path },
            _ => return None,
        })
    }
}

/// Makes the call in `tmp` if it is about a file there.
pub fn redirect(caller: &Caller, tmp: &Path) -> Result<Response, Errno> {
    let made = FileCall::of(caller).and_then(|call| make(caller, call, tmp));
    made.unwrap_or(Ok(Response::Proceed))
}

fn make(caller: &Caller, call: FileCall, tmp: &Path) -> Option<Result<Response, Errno>> {
    let path_at = |address| caller.read_path(address).ok();
    let old_file = |address| existing_tmp_file(tmp, &path_at(address)?);
    let new_file = |address| tmp_file(tmp, &path_at(address)?);
    let result = match call {
        FileCall::Open { path, flags, mode } => {
            let flags = OFlags::from_bits_retain(flags as u32);
            let file = if flags.contains(OFlags::TMPFILE) {
                is_tmp(as_path(&path_at(path)?)).then(|| tmp.into())?
            } else if flags.contains(OFlags::CREATE) {
                new_file(path)?
            } else {
                old_file(path)?
            };
            return Some(open_for(caller, &file, flags, mode));
        }
        FileCall::Access { path, mode } => access(old_file(path)?, Access::from_bits_retain(mode as _)),
        FileCall::Unlink { path } => unlink(old_file(path)?),
        FileCall::Link { old, new } => link(old_file(old)?, new_file(new)?),
        FileCall::Rename { old, new, flags } => {
            let flags = RenameFlags::from_bits_retain(flags as u32) & RenameFlags::NOREPLACE;
            let old = old_file(old)?;
            new_file(new).map_or(Err(Errno::XDEV), |new| renameat_with(CWD, old, CWD, new, flags))
        }
        FileCall::MakeFolder { .. } => return None,
    };
    Some(result.map(|()| Response::DONE))
}

fn open_for(caller: &Caller, file: &Path, flags: OFlags, mode: u64) -> Result<Response, Errno> {
    let allowed = OFlags::RWMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC | OFlags::APPEND | OFlags::TMPFILE;
    let file = open(file, flags & allowed | OFlags::CLOEXEC, Mode::from_raw_mode(mode as u32 & 0o777))?;
    caller.give(file.as_fd(), None, flags).map(|number| Response::Value(number.into()))
}

/// Whether the call would make a new folder right in `/tmp`.
pub fn asks_for_folder(caller: &Caller) -> bool {
    let Some(FileCall::MakeFolder { path }) = FileCall::of(caller) else { return false };
    caller.read_path(path).is_ok_and(|path| as_path(&path).parent().is_some_and(is_tmp) && !as_path(&path).exists())
}
