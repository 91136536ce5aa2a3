//! A run's working folder and its `/tmp`: the only places where it can write.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::executor::GuardedCalls;
use crate::sandbox::Command;
use crate::units::ByteSize;

/// Entries in a folder that has no file system of its own to count them.
const MAX_ENTRIES: usize = 20_000;
const MODE: u32 = 0o700;

/// Puts an empty file system of this size at this path.
pub type Mount<'a> = &'a mut dyn FnMut(&Path, ByteSize) -> Result<()>;

pub struct Workdir {
    pub calls: Rc<dyn GuardedCalls>,
    /// Holds `tmp`, and `path` unless that is given.
    top: PathBuf,
    /// Whether `top` is a file system of its own, which keeps the size limit.
    is_mounted: bool,
    pub path: PathBuf,
    /// Where the files of a confined run's `/tmp` really lie.
    pub tmp: PathBuf,
    /// Whether `path` is a folder of `judge`'s.
    is_given: bool,
    data: Option<PathBuf>,
    /// The limit for all of its files, the copies of data files included.
    pub capacity: ByteSize,
}

impl Workdir {
    /// Makes the folders, empty.
    pub fn new(scratch: &Path, command: &Command, calls: Rc<dyn GuardedCalls>, mount: Option<Mount>) -> Result<Self> {
        let top = scratch.join("run");
        let data_size = command.data.as_deref().map_or(Some(0), size_of_copy).context("cannot read data files")?;
        let capacity = ByteSize(command.limits.disk.0 + data_size);
        let mounted = mount.map(|mount| mount(&top, capacity)).transpose()?;
        let workdir = Self {
            calls,
            is_mounted: mounted.is_some(),
            path: command.dir.clone().unwrap_or_else(|| top.join("work")),
            tmp: top.join("tmp"),
            top,
            is_given: command.dir.is_some(),
            data: command.data.clone(),
            capacity,
        };
        let folders = [(&workdir.top, workdir.is_mounted), (&workdir.tmp, false), (&workdir.path, workdir.is_given)];
        for (folder, _) in folders.into_iter().filter(|(_, exists)| !exists) {
            fs::DirBuilder::new().mode(MODE).create(folder).context("cannot make a working folder")?;
        }
        Ok(workdir)
    }

    /// Copies the data files in, and sets both folders' times to zero. Any use moves one of those off zero.
    pub fn fill(&self) -> Result<()> {
        if let Some(data) = &self.data {
            copy_missing(data, &self.path).context("cannot copy data files")?;
        }
        self.calls.zero_times(&self.path)?;
        Ok(self.calls.zero_times(&self.tmp)?)
    }

    /// Whether the last run left no trace but in its data files.
    pub fn is_reusable(&self) -> bool {
        // Measuring the data files lists both folders.
        let was_listed = self.data.is_some();
        let is_unchanged = |folder: &Path| {
            fs::metadata(folder).is_ok_and(|meta| {
                meta.mtime() == 0 && (was_listed || meta.atime() == 0) && meta.mode() & 0o7777 == MODE
            })
        };
        !self.is_given && !self.calls.observed().set_times && is_unchanged(&self.path) && is_unchanged(&self.tmp)
    }

    /// Replaces the data files before the folder is used again. A write through `mmap` may leave no sign of itself.
    pub fn renew(&self) -> Result<()> {
        if self.data.is_none() {
            return Ok(());
        }
        for entry in self.path.read_dir()? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                remove_tree(&*self.calls, &entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        self.fill()
    }

    /// Whether the folder's size has to be watched.
    pub fn is_on_disk(&self) -> bool {
        self.is_given || !self.is_mounted
    }

    fn was_written(&self) -> bool {
        let has_moved = |folder| fs::metadata(folder).is_ok_and(|meta| meta.mtime() != 0);
        self.calls.observed().set_times || has_moved(&self.path) || has_moved(&self.tmp)
    }

    /// What its files take. A folder that cannot be measured counts as too large.
    pub fn size(&self) -> u64 {
        if !self.is_given && self.data.is_none() && !self.was_written() {
            return 0;
        }
        let mut size = 0;
        let entries = [&self.path, &self.tmp].into_iter().flat_map(|folder| WalkDir::new(folder).min_depth(1));
        for (count, entry) in entries.enumerate() {
            match entry.map_err(io::Error::from).and_then(|entry| entry.path().symlink_metadata()) {
                _ if count >= MAX_ENTRIES => return u64::MAX,
                Ok(meta) if meta.is_dir() => {}
                Ok(meta) => size += meta.blocks() * 512,
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(_) => return u64::MAX,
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

impl Drop for Workdir {
    fn drop(&mut self) {
        if !self.is_mounted {
            // If this fails, so does making the next one: no run ever gets a used folder.
            let _ = remove_tree(&*self.calls, &self.top);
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
pub fn remove_tree(calls: &dyn GuardedCalls, top: &Path) -> io::Result<()> {
    if fs::remove_dir_all(top).is_ok() {
        return Ok(());
    }
    calls.set_mode(top, MODE)?;
    // Moving each folder up to the top keeps paths short and descriptors few.
    let mut pending = vec![top.to_path_buf()];
    while let Some(dir) = pending.pop() {
        for entry in dir.read_dir()?.collect::<io::Result<Vec<_>>>()? {
            if entry.file_type()?.is_dir() {
                calls.set_mode(&entry.path(), MODE)?;
                let target = top.join(RandomState::new().hash_one(entry.path()).to_string());
                fs::rename(entry.path(), &target)?;
                pending.push(target);
            }
        }
    }
    fs::remove_dir_all(top)
}
