//! A run's working folder and its `/tmp`: the only places where it can write.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::process::{getegid, geteuid};
use walkdir::WalkDir;

use super::Launcher;
use super::jail::Additions;
use super::seccomp::Filter;
use super::view::{TMP, View};
use crate::sandbox::Command;
use crate::units::ByteSize;

/// Entries in a folder that has no file system of its own to count them.
const MAX_ENTRIES: u64 = 20_000;
const MODE: u32 = 0o700;

pub struct Workdir<'a> {
    launcher: &'a Launcher,
    /// Holds `tmp`, and `path` unless that is given. With a jail it is a tmpfs, which keeps the size limit.
    fresh: PathBuf,
    path: PathBuf,
    tmp: PathBuf,
    /// Whether `path` is a folder of `judge`'s.
    is_given: bool,
    data: Option<PathBuf>,
    capacity: ByteSize,
}

impl<'a> Workdir<'a> {
    /// With a jail, this also mounts `view`, which may lie beneath `/tmp` and above the working folder.
    pub fn new(launcher: &'a Launcher, command: &Command, view: &View, added: &mut Additions) -> Result<Self> {
        let fresh = launcher.home.join("run");
        let data_size = command.data.as_deref().map_or(Some(0), size_of_copy).context("cannot read data files")?;
        let workdir = Self {
            launcher,
            path: command.dir.clone().unwrap_or_else(|| fresh.join("work")),
            tmp: fresh.join("tmp"),
            fresh,
            is_given: command.dir.is_some(),
            data: command.data.clone(),
            capacity: ByteSize(command.limits.disk.0 + data_size),
        };
        workdir.make(view, added).context("cannot make a working folder")?;
        Ok(workdir)
    }

    fn make(&self, view: &View, added: &mut Additions) -> Result<()> {
        let make_dir = |path| fs::DirBuilder::new().mode(MODE).create(path);
        match &self.launcher.jail {
            Some(jail) => {
                fs::create_dir_all(&self.fresh)?;
                jail.mount_fresh(&self.fresh, self.capacity, added)?;
            }
            None => make_dir(&self.fresh)?,
        }
        make_dir(&self.tmp)?;
        if self.is_given {
            self.take_ownership()?;
        } else {
            make_dir(&self.path)?;
        }
        if let Some(jail) = &self.launcher.jail {
            if !view.shows(TMP.as_ref()) {
                jail.bind_tmp(&self.tmp, added)?;
            }
            jail.show(view, added)?;
            jail.bind(&self.path, &self.path, added)?;
        }
        self.fill()
    }

    /// Root's programs run as another user, and only a file's owner may change its mode.
    fn take_ownership(&self) -> Result<()> {
        let (user, group) = (geteuid().as_raw(), getegid().as_raw());
        if self.path.metadata()?.uid() == user {
            return Ok(());
        }
        for entry in WalkDir::new(&self.path) {
            let entry = entry?;
            if entry.file_type().is_dir() || entry.file_type().is_file() {
                let file = File::open(entry.path())?;
                let arguments = [file.as_raw_fd() as usize, user as usize, group as usize, 0];
                // SAFETY: `fchown` takes no pointer. If root lacks the capability for it, the files stay root's.
                let _ = unsafe { self.launcher.filter.call(libc::SYS_fchown, arguments) };
            }
        }
        Ok(())
    }

    /// Copies the data files in, and sets both folders' times to zero. Any use moves one of those off zero.
    fn fill(&self) -> Result<()> {
        if let Some(data) = &self.data {
            copy_missing(data, &self.path).context("cannot copy data files")?;
        }
        for folder in [&self.path, &self.tmp] {
            let path = CString::new(folder.as_os_str().as_bytes())?;
            let zero = [libc::timespec { tv_sec: 0, tv_nsec: 0 }; 2];
            let arguments = [libc::AT_FDCWD as usize, path.as_ptr() as usize, zero.as_ptr() as usize, 0];
            // SAFETY: `utimensat` reads a C string and two times, which are live.
            unsafe { self.launcher.filter.call(libc::SYS_utimensat, arguments) }?;
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the files of the run's `/tmp` really lie.
    pub fn tmp(&self) -> &Path {
        &self.tmp
    }

    /// The limit for all of its files, the copies of data files included.
    pub fn capacity(&self) -> ByteSize {
        self.capacity
    }

    /// Whether the last run left no trace but in its data files.
    pub fn is_reusable(&self) -> bool {
        let is_unchanged = |folder: &Path, was_listed: bool| {
            fs::metadata(folder).is_ok_and(|meta| {
                meta.mtime() == 0 && (was_listed || meta.atime() == 0) && meta.mode() & 0o7777 == MODE
            })
        };
        // Measuring the data files lists both folders.
        let was_listed = self.data.is_some();
        !self.is_given && !self.has_set_times() && [&self.path, &self.tmp].iter().all(|it| is_unchanged(it, was_listed))
    }

    /// Replaces the data files before the folder is used again. A write through `mmap` may leave no sign of itself.
    pub fn renew(&self) -> Result<()> {
        if self.data.is_none() {
            return Ok(());
        }
        for entry in self.path.read_dir()? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                remove(&self.launcher.filter, &entry.path())
            } else {
                fs::remove_file(entry.path())
            }?;
        }
        self.fill()
    }

    /// Whether the folder's size has to be watched.
    pub fn is_on_disk(&self) -> bool {
        self.is_given || self.launcher.jail.is_none()
    }

    fn has_set_times(&self) -> bool {
        self.launcher.clerk.case().has_set_times
    }

    fn was_written(&self) -> bool {
        let has_moved = |folder| fs::metadata(folder).is_ok_and(|meta| meta.mtime() != 0);
        self.has_set_times() || has_moved(&self.path) || has_moved(&self.tmp)
    }

    /// What its files take. A folder that cannot be measured counts as too large.
    pub fn size(&self) -> u64 {
        let (mut size, mut entries) = (0, 0);
        let may_hold_files = self.is_given || self.data.is_some() || self.was_written();
        let mut pending = if may_hold_files { vec![self.path.clone(), self.tmp.clone()] } else { Vec::new() };
        while let Some(dir) = pending.pop() {
            let listing = match dir.read_dir() {
                Ok(listing) => listing,
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(_) => return u64::MAX,
            };
            for entry in listing.flatten() {
                entries += 1;
                match entry.metadata() {
                    _ if entries > MAX_ENTRIES => return u64::MAX,
                    Ok(meta) if meta.is_dir() => pending.push(entry.path()),
                    Ok(meta) => size += meta.blocks() * 512,
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    Err(_) => return u64::MAX,
                }
            }
        }
        size
    }

    /// A program that wrote files and failed on a full disk is not at fault.
    pub fn ensure_room(&self) -> Result<()> {
        if self.is_on_disk() && self.was_written() {
            let disk = rustix::fs::statvfs(&self.path)?;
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
        if self.launcher.jail.is_none() {
            // If this fails, so does making the next one: no run ever gets a used folder.
            let _ = remove(&self.launcher.filter, &self.fresh);
        }
    }
}

/// The room that a copy of a folder's files takes, in whole pages.
fn size_of_copy(folder: &Path) -> Option<u64> {
    let page = rustix::param::page_size() as u64;
    WalkDir::new(folder).into_iter().map(|entry| Some(entry.ok()?.metadata().ok()?.len().next_multiple_of(page))).sum()
}

/// Copies each file beneath `source` whose name is free beneath `target`.
fn copy_missing(source: &Path, target: &Path) -> Result<()> {
    for entry in WalkDir::new(source).min_depth(1) {
        let entry = entry?;
        let copy = target.join(entry.path().strip_prefix(source)?);
        let made = if entry.file_type().is_dir() {
            fs::create_dir(copy)
        } else {
            File::create_new(copy).and_then(|mut copy| io::copy(&mut File::open(entry.path())?, &mut copy).map(drop))
        };
        match made {
            Err(error) if matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotADirectory) => {}
            made => made?,
        }
    }
    Ok(())
}

/// Removes whatever a program left, however deep or locked, without following links.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    remove(&Filter::default(), path)
}

fn remove(filter: &Filter, top: &Path) -> io::Result<()> {
    if fs::remove_dir_all(top).is_ok() {
        return Ok(());
    }
    unlock(filter, top)?;
    // Moving each folder up to the top keeps paths short and descriptors few.
    let mut pending = vec![top.to_path_buf()];
    while let Some(dir) = pending.pop() {
        for entry in dir.read_dir()?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                unlock(filter, &entry.path())?;
                let target = top.join(super::seccomp::random()?.to_string());
                fs::rename(entry.path(), &target)?;
                pending.push(target);
            }
        }
    }
    fs::remove_dir_all(top)
}

fn unlock(filter: &Filter, folder: &Path) -> io::Result<()> {
    let path = CString::new(folder.as_os_str().as_bytes())?;
    let arguments = [libc::AT_FDCWD as usize, path.as_ptr() as usize, MODE as usize, 0];
    // SAFETY: `fchmodat` reads only the path, which is a live C string.
    unsafe { filter.call(libc::SYS_fchmodat, arguments) }.map(drop)
}
