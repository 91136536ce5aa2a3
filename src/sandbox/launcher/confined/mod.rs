//! The confined executor, for Linux: namespaces, Landlock or both, and a seccomp filter.
//!
//! What is costly is set up once for the launcher. With namespaces, the launcher is their process 1.

mod attributes;
mod broker;
mod caller;
mod chroot;
mod identity;
mod landlock;
mod locks;
mod seccomp;
mod sockets;
mod stat;
mod tmp;
mod view;

use std::fs::{self, File};
use std::mem;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::fs::{Mode, OFlags, open};
use rustix::process::{self, Pid};
use walkdir::WalkDir;

pub use landlock::abi as landlock_abi;

use super::child::ChildSetup;
use super::executor::Executor;
use super::prepared::PreparedCommand;
use super::workdir::{Mount, Workdir};
use crate::sandbox::linux::{self, ChildMonitor, ChildStack};
use crate::sandbox::posix::{StepResult, step};
use crate::sandbox::wire::LauncherConfig;
use crate::sandbox::{Command, Facts, Limits, Protection};
use crate::units::ByteSize;
use broker::RunState;
use caller::RunPaths;
use chroot::{AddedMounts, Chroot};
use identity::Identity;
use landlock::{CommandRules, Landlock};
use seccomp::{KernelSupport, SeccompFilter};
use view::View;

/// The supervisor's part: the next process that it forks starts in the new namespaces.
pub fn before_fork(protection: Protection) -> Result<Identity> {
    let mut identity = Identity::current()?;
    if protection.namespaces {
        chroot::unshare_processes(&mut identity)?;
    }
    Ok(identity)
}

pub struct ConfinedExecutor {
    last: Option<ConfinedCommand>,
    scratch: PathBuf,
    private: Vec<PathBuf>,
    system: View,
    identity: Identity,
    chroot: Option<Chroot>,
    landlock: Option<Landlock>,
    filter: Rc<SeccompFilter>,
    monitor: Rc<ChildMonitor>,
    child_stack: ChildStack,
}

/// The mounts come last, so that they are removed after the interpreter that uses them.
struct ConfinedCommand {
    prepared: PreparedCommand,
    rules: Option<CommandRules>,
    _mounts: AddedMounts,
}

impl Executor for ConfinedExecutor {
    fn run(&mut self, command: &Command, streams: [BorrowedFd; 3]) -> Result<Facts> {
        let reused = self.last.take().filter(|last| last.prepared.renew_for(command));
        let mut confined = reused.map_or_else(|| self.prepare(command), Ok)?;
        let mut facts = confined.prepared.run(streams, |setup, fds| {
            // SAFETY: `execute` makes one system call.
            unsafe { self.spawn(confined.rules.as_ref(), setup, fds, &|| setup.execute()) }
        })?;
        let is_reusable = confined.prepared.workdir.is_reusable();
        let observed = mem::take(&mut self.filter.state().observed);
        facts.refused_memory = observed.refused_memory;
        ensure!(
            facts.succeeded() || !observed.lacked_tmp_folder,
            "the program failed after trying to make a folder in /tmp, which Landlock alone cannot allow; \
             grade it on a machine that has user namespaces"
        );
        self.last = (is_reusable && !observed.lacked_tmp_folder).then_some(confined);
        Ok(facts)
    }
}

impl ConfinedExecutor {
    pub fn new(config: LauncherConfig, scratch: PathBuf, mut identity: Identity) -> Result<Self> {
        let LauncherConfig { protection, private, .. } = config;
        let system = View::system(&private);
        let chroot = protection.namespaces.then(|| Chroot::new(&scratch, &system)).transpose()?;
        let landlock = protection.landlock.then(|| Landlock::new(&system, chroot.as_ref())).transpose()?;
        let support = KernelSupport {
            has_chroot: chroot.is_some(),
            reads_callers: chroot.is_some() || caller::can_be_read(),
            confines_truncate: chroot.is_some() || landlock.as_ref().is_some_and(Landlock::confines_truncate),
            confines_signals: chroot.is_some() || landlock.as_ref().is_some_and(Landlock::scopes_signals),
        };
        // Both before the filter starts the broker, which must be the same user and block the same signals.
        identity.drop_privileges()?;
        let root = chroot.as_ref().map_or("/".into(), |chroot| chroot.root.clone());
        let monitor = ChildMonitor::new(root, identity.shares_task_limit)?.into();
        let filter = SeccompFilter::install(support)?.into();
        let child_stack = ChildStack::new()?;
        let executor =
            Self { last: None, scratch, private, system, identity, chroot, landlock, filter, monitor, child_stack };
        executor.self_test()?;
        Ok(executor)
    }

    fn prepare(&self, command: &Command) -> Result<ConfinedCommand> {
        let view = self.system.widened(&command.reads, &self.private);
        let mut mounts = AddedMounts::default();
        let mount: Mount = &mut |top, size| chroot::mount_tmpfs(top, size, &mut mounts);
        let workdir =
            Workdir::new(&self.scratch, command, self.filter.clone(), self.chroot.is_some().then_some(mount))?;
        if let Some(dir) = &command.dir {
            self.take_ownership(dir).context("cannot take over a working folder")?;
        }
        if let Some(chroot) = &self.chroot {
            chroot.show_run(&view, &workdir.path, &workdir.tmp, &mut mounts).context("cannot make a working folder")?;
        }
        let root = self.chroot.as_ref().map(|chroot| chroot.root.clone());
        let paths = RunPaths { chroot: root, workdir: workdir.path.clone(), tmp: workdir.tmp.clone() };
        let rules = self.landlock.as_ref().map(|landlock| landlock.rules_for_run(&view, &paths)).transpose()?;
        let shown = [&self.system.shown[..], &view.shown, &[paths.workdir.clone(), paths.tmp.clone()]].concat();
        let view = View { shown, hidden: [&self.system.hidden[..], &view.hidden].concat(), named: Vec::new() };
        // Without a listener, nothing would keep a run from signalling its interpreter.
        let prepared = PreparedCommand::new(command, workdir, self.monitor.clone(), self.filter.has_listener)?;
        *self.filter.state() = RunState { view, paths, is_warm: prepared.is_warm, ..RunState::default() };
        Ok(ConfinedCommand { prepared, rules, _mounts: mounts })
    }

    /// Root's programs run as another user, and only a file's owner may change its mode.
    fn take_ownership(&self, dir: &Path) -> Result<()> {
        if fs::metadata(dir)?.uid() == process::geteuid().as_raw() {
            return Ok(());
        }
        for entry in WalkDir::new(dir) {
            let entry = entry?;
            if entry.file_type().is_dir() || entry.file_type().is_file() {
                // If root lacks the capability for it, the files stay root's.
                let _ = self.filter.take_ownership(&File::open(entry.path())?);
            }
        }
        Ok(())
    }

    /// Starts a process in a group of its own, confines it, and has it call `then`.
    ///
    /// # Safety
    /// `then` runs in the launcher's memory. It may only make system calls: it must not allocate, lock or panic.
    unsafe fn spawn(
        &self,
        rules: Option<&CommandRules>,
        setup: &ChildSetup,
        fds: &[BorrowedFd],
        then: &dyn Fn() -> StepResult,
    ) -> Result<Pid> {
        let new_ruleset;
        let ruleset = match self.landlock.as_ref().zip(rules) {
            None => None,
            Some((_, CommandRules::Lasting(ruleset))) => Some(ruleset.as_fd()),
            Some((landlock, CommandRules::PerProcess(rules))) => {
                new_ruleset = landlock.ruleset(rules).context("cannot make Landlock rules")?;
                Some(new_ruleset.as_fd())
            }
        };
        let child = || {
            step("start a session", self.filter.start_session())?;
            if let Some(chroot) = &self.chroot {
                step("change the root folder", process::chroot(&*chroot.c_root))?;
            }
            step("enter the working folder", process::chdir(&*setup.dir))?;
            if let Some(ruleset) = ruleset {
                if self.chroot.is_none() {
                    step("open /proc/self", landlock::grant_own_proc(ruleset))?;
                }
                step("apply Landlock", landlock::restrict(ruleset))?;
            }
            step("drop capabilities", self.identity.drop_capabilities())?;
            setup.apply(fds)?;
            then()
        };
        // SAFETY: each step only makes system calls, on paths that are C strings already.
        unsafe { self.child_stack.spawn(&child) }
    }

    /// Builds the whole sandbox, and checks that allowed files open in it and others do not.
    fn self_test(&self) -> Result<()> {
        let limits = Limits::new(Duration::from_secs(1), ByteSize::mib(8), ByteSize(0));
        let confined = self.prepare(&Command::new(vec![String::new()], limits))?;
        let read = |path| open(path, OFlags::RDONLY, Mode::empty());
        let check = || {
            step("open the working folder", read(c"."))?;
            step("open /dev/null", read(c"/dev/null"))?;
            let hidden = read(c"/etc/passwd").is_err() && read(c"/sys").is_err();
            step("hide files", if hidden { Ok(()) } else { Err(rustix::io::Errno::NOTSUP) })
        };
        // SAFETY: `check` only opens files, by paths that are C strings already.
        let pid = unsafe { self.spawn(confined.rules.as_ref(), &confined.prepared.setup, &[], &check) }?;
        linux::wait(pid.as_raw_pid(), 0);
        Ok(())
    }
}
