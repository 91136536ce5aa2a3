//! Landlock rules for a view. Rules can only grant, so a folder that holds a private path is
//! granted entry by entry.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustix::fs::{FileType, Mode, OFlags, fstat, open};

use super::caller::RunPaths;
use super::chroot::Chroot;
use super::view::{DEVICES, View};
use crate::sandbox::posix::check;

const EXECUTE: u64 = 1;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const MAKE_SOCKET: u64 = 1 << 9;
const TRUNCATE: u64 = 1 << 14;
/// The rights that apply to what is not a folder.
const ON_FILES: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
const READ: u64 = EXECUTE | READ_FILE | READ_DIR;
/// Abstract Unix sockets and signals.
const SCOPES: u64 = 0b11;

/// Runtimes size their heaps and caches by these.
const MACHINE_FACTS: &[&str] = &["/proc/cpuinfo", "/proc/meminfo"];

/// The kernel's Landlock version, or 0.
pub fn abi() -> u32 {
    // SAFETY: with the version flag the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1usize) }.max(0) as u32
}

pub struct PathRule {
    file: OwnedFd,
    rights: u64,
}

/// The rules for one command's processes.
pub enum CommandRules {
    /// In a chroot, one ruleset serves them all.
    Lasting(OwnedFd),
    /// Elsewhere each process adds a rule for its own folder in `/proc`, so it needs a new ruleset.
    PerProcess(Vec<PathRule>),
}

pub struct Landlock {
    handled: u64,
    scopes: u64,
    system: Vec<PathRule>,
}

impl Landlock {
    pub fn new(system: &View, chroot: Option<&Chroot>) -> Result<Self> {
        let abi = abi();
        ensure!(abi > 0, "this kernel has no Landlock, or it is turned off");
        let rights = [13, 14, 15, 15, 16][abi.min(5) as usize - 1];
        let mut landlock = Self { handled: (1 << rights) - 1, scopes: SCOPES, system: Vec::new() };
        // Ask rather than trust the version: some kernels claim scopes that they lack.
        if landlock.ruleset(&[]).is_err() {
            landlock.scopes = 0;
        }
        let mut rules = rules_for(system);
        rules.extend(DEVICES.iter().filter_map(|path| rule(path.as_ref(), READ_FILE | WRITE_FILE | TRUNCATE)));
        match chroot {
            Some(chroot) => rules.extend(rule(&chroot.inside("/proc".as_ref()), READ)),
            None => rules.extend(MACHINE_FACTS.iter().filter_map(|path| rule(path.as_ref(), READ))),
        }
        landlock.system = rules;
        Ok(landlock)
    }

    pub fn scopes_signals(&self) -> bool {
        self.scopes != 0
    }

    pub fn confines_truncate(&self) -> bool {
        self.handled & TRUNCATE != 0
    }

    pub fn rules_for_run(&self, view: &View, paths: &RunPaths) -> Result<CommandRules> {
        let writable = |path| rule(path, u64::MAX).context("cannot open the working folder");
        let mut rules = rules_for(view);
        rules.push(writable(&paths.workdir)?);
        if paths.chroot.is_none() {
            // Only the broker may make files in `tmp`, so that it meets no links there.
            return Ok(CommandRules::PerProcess(rules));
        }
        rules.push(writable(&paths.tmp)?);
        Ok(CommandRules::Lasting(self.ruleset(&rules).context("cannot make Landlock rules")?))
    }

    /// The system's rules and `more`.
    pub fn ruleset(&self, more: &[PathRule]) -> io::Result<OwnedFd> {
        let attributes = [self.handled, 0, self.scopes];
        // SAFETY: the kernel reads `attributes`, whose size is given, and returns a new descriptor.
        let ruleset = unsafe {
            let size = size_of_val(&attributes);
            let fd = check(libc::syscall(libc::SYS_landlock_create_ruleset, attributes.as_ptr(), size, 0usize))?;
            OwnedFd::from_raw_fd(fd as i32)
        };
        for rule in self.system.iter().chain(more) {
            add(ruleset.as_fd(), rule.file.as_fd(), rule.rights & self.handled)?;
        }
        Ok(ruleset)
    }
}

fn rules_for(view: &View) -> Vec<PathRule> {
    let mut rules = Vec::new();
    let mut pending = view.shown.clone();
    while let Some(path) = pending.pop() {
        if !view.hidden.iter().any(|hidden| hidden.starts_with(&path)) {
            rules.extend(rule(&path, READ));
        } else if !view.hidden.contains(&path) {
            pending.extend(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
    rules
}

/// A link gets no rule: what it points at is shown or hidden by its own rule.
fn rule(path: &Path, rights: u64) -> Option<PathRule> {
    let file = open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()).ok()?;
    match FileType::from_raw_mode(fstat(&file).ok()?.st_mode) {
        FileType::Symlink => None,
        FileType::Directory => Some(PathRule { file, rights }),
        _ => Some(PathRule { file, rights: rights & ON_FILES }),
    }
}

fn add(ruleset: BorrowedFd, file: BorrowedFd, rights: u64) -> io::Result<()> {
    #[repr(C, packed)]
    struct PathBeneath(u64, i32);
    let rule = PathBeneath(rights, file.as_raw_fd());
    // SAFETY: rule type 1 makes the kernel read one `PathBeneath`.
    check(unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), 1usize, &raw const rule, 0usize) })
        .map(drop)
}

/// Outside a chroot, `/proc` shows other users' command lines, so a program gets only its own entry.
pub fn grant_own_proc(ruleset: BorrowedFd) -> io::Result<()> {
    add(ruleset, open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?.as_fd(), READ)
}

/// From now on, the calling thread can make sockets' files only beneath `folder`.
pub fn confine_sockets(folder: &Path) -> io::Result<()> {
    let landlock = Landlock { handled: MAKE_SOCKET, scopes: 0, system: Vec::new() };
    restrict(landlock.ruleset(rule(folder, MAKE_SOCKET).as_slice())?.as_fd())
}

pub fn restrict(ruleset: BorrowedFd) -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0usize) }).map(drop)
}
