//! A run's working folder: the only place where it can write.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::Launcher;
use super::jail::Additions;
use super::seccomp::Filter;
use crate::sandbox::Command;
use crate::units::ByteSize;

/// Entries in a folder that has no file system of its own to count them.
const MAX_ENTRIES: u64 = 20_000;

#[derive(PartialEq)]
enum Kind {
    /// Fresh, on a tmpfs that keeps the size limit.
    Mounted,
    /// Fresh, on the machine's disk.
    Made,
    /// `judge`'s, on the machine's disk.
    Given,
}

pub struct Workdir<'a> {
    path: PathBuf,
    /// The same folder as the launcher reaches it.
    outer: PathBuf,
    kind: Kind,
    filter: &'a Filter,
}

impl<'a> Workdir<'a> {
    pub fn new(launcher: &'a Launcher, command: &Command, added: &mut Additions) -> Result<Self> {
        let path = command.dir.clone().unwrap_or_else(|| launcher.home.join("work"));
        let kind = match (&command.dir, &launcher.jail) {
            (Some(_), Some(jail)) => jail.bind(&path, &path, added).map(|()| Kind::Given)?,
            (Some(_), None) => Kind::Given,
            (None, Some(jail)) => jail.mount_fresh(&path, command.limits.disk, added).map(|()| Kind::Mounted)?,
            (None, None) => fs::create_dir(&path).map(|()| Kind::Made).context("cannot make a working folder")?,
        };
        let workdir = Self { outer: launcher.inside(&path), path, kind, filter: &launcher.filter };
        // Any use of the folder moves one of its times off zero, and programs cannot set times.
        let zero = [libc::timespec { tv_sec: 0, tv_nsec: 0 }; 2];
        call_on(workdir.filter, libc::SYS_utimensat, &workdir.outer, zero.as_ptr() as usize)?;
        Ok(workdir)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_untouched(&self) -> bool {
        self.kind != Kind::Given && fs::metadata(&self.outer).is_ok_and(|meta| meta.mtime() == 0 && meta.atime() == 0)
    }

    /// Whether the folder's size has to be watched.
    pub fn is_on_disk(&self) -> bool {
        self.kind != Kind::Mounted
    }

    fn was_written(&self) -> bool {
        fs::metadata(&self.outer).is_ok_and(|meta| meta.mtime() != 0)
    }

    /// What its files take. A folder that cannot be measured counts as too large.
    pub fn size(&self) -> u64 {
        let (mut size, mut entries) = (0, 0);
        let mut pending = Vec::from_iter(self.was_written().then(|| self.outer.clone()));
        while let Some(dir) = pending.pop() {
            let listing = match dir.read_dir() {
                Ok(listing) => listing,
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(_) => return u64::MAX,
            };
            for entry in listing.flatten() {
                entries += 1;
                match entry.metadata() {
                    _ if entries > MAX_ENTRIES => return u64::MAX,
                    Ok(meta) if meta.is_dir() => pending.push(entry.path()),
                    Ok(meta) => size += meta.blocks() * 512,
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    Err(_) => return u64::MAX,
                }
            }
        }
        size
    }

    /// A program that wrote files and failed on a full disk is not at fault.
    pub fn ensure_room(&self) -> Result<()> {
        if self.is_on_disk() && self.was_written() {
            let disk = rustix::fs::statvfs(&self.outer)?;
            let free = ByteSize(disk.f_bavail * disk.f_frsize);
            ensure!(
                free >= ByteSize::mib(32) && (disk.f_files == 0 || disk.f_favail >= 64),
                "the disk that holds temporary files is full ({free} left); free some space or set TMPDIR"
            );
        }
        Ok(())
    }
}

impl Drop for Workdir<'_> {
    fn drop(&mut self) {
        if self.kind == Kind::Made {
            // If this fails, so does making the next one: no run ever gets a used folder.
            let _ = remove(self.filter, &self.path);
        }
    }
}

/// Removes whatever a program left, however deep or locked, without following links.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    remove(&Filter::default(), path)
}

fn remove(filter: &Filter, top: &Path) -> io::Result<()> {
    if fs::remove_dir_all(top).is_ok() {
        return Ok(());
    }
    // Moving each folder up to the top keeps paths short and descriptors few.
    let mut pending = vec![top.to_path_buf()];
    while let Some(dir) = pending.pop() {
        for entry in dir.read_dir()?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                call_on(filter, libc::SYS_fchmodat, &entry.path(), 0o700)?;
                let target = top.join(super::seccomp::random()?.to_string());
                fs::rename(entry.path(), &target)?;
                pending.push(target);
            }
        }
    }
    fs::remove_dir_all(top)
}

/// Makes a call of the form `call(AT_FDCWD, path, argument, 0)`.
fn call_on(filter: &Filter, call: libc::c_long, path: &Path, argument: usize) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path is a live C string, and callers pass the argument that their call takes.
    unsafe { filter.call(call, [libc::AT_FDCWD as usize, path.as_ptr() as usize, argument, 0]) }.map(drop)
}
