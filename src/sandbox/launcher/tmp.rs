//! A run's `/tmp` and `/dev/shm`, where there is no jail to mount them in.
//!
//! The C library makes `tmpfile()` and semaphores there whatever `TMPDIR` says. The clerk keeps
//! such files in a folder that the program cannot change itself, and which so holds only regular
//! files. Every other call proceeds, and is left to Landlock.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use libc::c_long;
use rustix::fs::{Access, CWD, Mode, OFlags, RenameFlags, access, link, open, renameat_with, unlink};
use rustix::io::Errno;

use super::caller::{Answer, Caller, as_path};
use super::view::TMP;

const FOLDERS: [&str; 2] = [TMP, "/dev/shm"];

pub const OPEN_CALLS: &[c_long] = &[
    libc::SYS_openat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_open,
];

#[rustfmt::skip]
pub const CALLS: &[c_long] = &[
    libc::SYS_faccessat, libc::SYS_faccessat2, libc::SYS_unlinkat, libc::SYS_linkat, libc::SYS_renameat2, libc::SYS_mkdirat,
    #[cfg(target_arch = "x86_64")] libc::SYS_creat,
    #[cfg(target_arch = "x86_64")] libc::SYS_access,
    #[cfg(target_arch = "x86_64")] libc::SYS_unlink,
    #[cfg(target_arch = "x86_64")] libc::SYS_link,
    #[cfg(target_arch = "x86_64")] libc::SYS_rename,
    #[cfg(target_arch = "x86_64")] libc::SYS_renameat,
    #[cfg(target_arch = "x86_64")] libc::SYS_mkdir,
];

/// A call, with the addresses of its paths. Only absolute paths matter here.
enum Call {
    Open { path: u64, flags: u64, mode: u64 },
    Access { path: u64, mode: u64 },
    Unlink { path: u64 },
    Link { old: u64, new: u64 },
    Rename { old: u64, new: u64, flags: u64 },
    MakeFolder { path: u64 },
}

impl Call {
    fn of(caller: &Caller) -> Option<Self> {
        Some(match (caller.call, caller.arguments) {
            (libc::SYS_openat, [_, path, flags, mode, ..]) => Self::Open { path, flags, mode },
            (libc::SYS_faccessat | libc::SYS_faccessat2, [_, path, mode, ..]) => Self::Access { path, mode },
            (libc::SYS_unlinkat, [_, path, ..]) => Self::Unlink { path },
            (libc::SYS_linkat, [_, old, _, new, ..]) => Self::Link { old, new },
            (libc::SYS_renameat2, [_, old, _, new, flags, _]) => Self::Rename { old, new, flags },
            (libc::SYS_mkdirat, [_, path, ..]) => Self::MakeFolder { path },
            _ => return Self::of_old(caller),
        })
    }

    #[cfg(target_arch = "x86_64")]
    fn of_old(caller: &Caller) -> Option<Self> {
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

    #[cfg(not(target_arch = "x86_64"))]
    fn of_old(_: &Caller) -> Option<Self> {
        None
    }
}

/// Makes the call in `tmp` if it is about a file there.
pub fn redirect(caller: &Caller, tmp: &Path) -> Result<Answer, Errno> {
    let made = Call::of(caller).and_then(|call| make(caller, call, tmp));
    made.unwrap_or(Ok(Answer::Proceed))
}

fn make(caller: &Caller, call: Call, tmp: &Path) -> Option<Result<Answer, Errno>> {
    let path_at = |address| caller.read_path(address).ok();
    let old_file = |address| existing(tmp, &path_at(address)?);
    let new_file = |address| stand_in(tmp, &path_at(address)?);
    let result = match call {
        Call::Open { path, flags, mode } => {
            let flags = OFlags::from_bits_retain(flags as u32);
            let file = if flags.contains(OFlags::TMPFILE) {
                is_folder(as_path(&path_at(path)?)).then(|| tmp.into())?
            } else if flags.contains(OFlags::CREATE) {
                new_file(path)?
            } else {
                old_file(path)?
            };
            return Some(open_for(caller, &file, flags, mode));
        }
        Call::Access { path, mode } => access(old_file(path)?, Access::from_bits_retain(mode as _)),
        Call::Unlink { path } => unlink(old_file(path)?),
        Call::Link { old, new } => link(old_file(old)?, new_file(new)?),
        Call::Rename { old, new, flags } => {
            let flags = RenameFlags::from_bits_retain(flags as u32) & RenameFlags::NOREPLACE;
            let old = old_file(old)?;
            new_file(new).map_or(Err(Errno::XDEV), |new| renameat_with(CWD, old, CWD, new, flags))
        }
        Call::MakeFolder { .. } => return None,
    };
    Some(result.map(|()| Answer::DONE))
}

fn open_for(caller: &Caller, file: &Path, flags: OFlags, mode: u64) -> Result<Answer, Errno> {
    let allowed = OFlags::RWMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC | OFlags::APPEND | OFlags::TMPFILE;
    let file = open(file, flags & allowed | OFlags::CLOEXEC, Mode::from_raw_mode(mode as u32 & 0o777))?;
    caller.give(file.as_fd(), None, flags).map(|number| Answer::Value(number.into()))
}

/// Whether the call would make a new folder right in `/tmp`.
pub fn asks_for_folder(caller: &Caller) -> bool {
    let Some(Call::MakeFolder { path }) = Call::of(caller) else { return false };
    caller.read_path(path).is_ok_and(|path| as_path(&path).parent().is_some_and(is_folder) && !as_path(&path).exists())
}

/// The file that the run has made under this path, if any.
pub fn existing(tmp: &Path, path: &[u8]) -> Option<PathBuf> {
    stand_in(tmp, path).filter(|file| file.exists())
}

fn stand_in(tmp: &Path, path: &[u8]) -> Option<PathBuf> {
    let path = as_path(path);
    path.parent().filter(|parent| is_folder(parent))?;
    // A path that ends in `..` has no name.
    Some(tmp.join(path.file_name()?))
}

fn is_folder(path: &Path) -> bool {
    FOLDERS.iter().any(|folder| path == Path::new(folder))
}
