//! Landlock rules for a view. Rules can only grant, so a folder that holds a private path is
//! granted entry by entry.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustix::fs::{FileType, Mode, OFlags, fstat, open};

use super::check;
use super::jail::Jail;
use super::view::{DEVICES, View};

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

pub struct Rule {
    file: OwnedFd,
    rights: u64,
}

pub struct Landlock {
    handled: u64,
    scopes: u64,
    system: Vec<Rule>,
}

impl Landlock {
    pub fn new(system: &View, jail: Option<&Jail>) -> Result<Self> {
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
        match jail {
            Some(jail) => rules.extend(rule(&jail.inside("/proc".as_ref()), READ)),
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

    /// The system's rules and `more`.
    pub fn ruleset(&self, more: &[Rule]) -> io::Result<OwnedFd> {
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

pub fn rules_for(view: &View) -> Vec<Rule> {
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

pub fn rule_for_workdir(path: &Path) -> Result<Rule> {
    rule(path, u64::MAX).context("cannot open the working folder")
}

/// A link gets no rule: what it points at is shown or hidden on its own account.
fn rule(path: &Path, rights: u64) -> Option<Rule> {
    let file = open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()).ok()?;
    match FileType::from_raw_mode(fstat(&file).ok()?.st_mode) {
        FileType::Symlink => None,
        FileType::Directory => Some(Rule { file, rights }),
        _ => Some(Rule { file, rights: rights & ON_FILES }),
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

/// Outside a jail, `/proc` shows other users' command lines, so a program gets only its own entry.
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
