//! A cell: one command's view, working folder and warm interpreter.
//!
//! It serves that command's runs for as long as they leave no trace in it.

use std::ffi::CString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result, ensure};
use rustix::fs::{Mode, OFlags, open};
use rustix::process::Pid;

use super::caller::Places;
use super::clerk::Case;
use super::jail::Additions;
use super::landlock::{self, Rule};
use super::spawn::{self, Entry, Words};
use super::view::View;
use super::watch::{Interpreter, Watch};
use super::workdir::Workdir;
use super::{Launcher, processes};
use crate::sandbox::{Command, Facts, Limits, wire};
use crate::units::ByteSize;

pub struct Cell<'a> {
    launcher: &'a Launcher,
    argv: Words,
    env: Words,
    program: String,
    limits: Limits,
    warm: bool,
    root: Option<CString>,
    dir: CString,
    rules: Vec<Rule>,
    ruleset: Option<OwnedFd>,
    interpreter: Option<Interpreter>,
    workdir: Workdir<'a>,
    _additions: Additions,
}

impl<'a> Cell<'a> {
    pub fn new(launcher: &'a Launcher, command: &Command) -> Result<Self> {
        let view = launcher.system.widened(&command.reads, &launcher.private);
        let mut additions = Additions::default();
        let workdir = Workdir::new(launcher, command, &view, &mut additions)?;
        let mut rules = Vec::new();
        if launcher.landlock.is_some() {
            rules = landlock::rules_for(&view);
            rules.push(landlock::rule_for_workdir(workdir.path())?);
            // Without a jail, only the clerk makes files there, so it need not fear links.
            if launcher.jail.is_some() {
                rules.push(landlock::rule_for_workdir(workdir.tmp())?);
            }
        }
        // Without a listener, nothing would keep a run from signalling its interpreter.
        let warm = command.warm && launcher.reaper.lists_children() && !launcher.filter.is_deaf;
        let shown = [&launcher.system.shown[..], &view.shown, &[workdir.path().into(), workdir.tmp().into()]].concat();
        let view = View { shown, hidden: [&launcher.system.hidden[..], &view.hidden].concat(), named: Vec::new() };
        let places = Places {
            proc: launcher.inside("/proc".as_ref()),
            jail: launcher.jail.as_ref().map(|jail| jail.root().into()),
            workdir: workdir.path().into(),
            tmp: workdir.tmp().into(),
        };
        *launcher.clerk.case() = Case { view, places, is_warm: warm, ..Case::default() };
        let own = ["HOME", "TMPDIR"].map(|name| format!("{name}={}", workdir.path().display()));
        let env = command.env.iter().cloned().chain(own).chain(warm.then(|| "JUDGE_WARM=3".into()));
        let c_path = |path: &Path| CString::new(path.as_os_str().as_bytes());
        Ok(Self {
            launcher,
            argv: Words::new(command.argv.iter().cloned())?,
            env: Words::new(env)?,
            program: command.argv.first().context("an empty command")?.clone(),
            limits: Limits { disk: workdir.capacity(), ..command.limits },
            warm,
            root: launcher.jail.as_ref().map(|jail| c_path(jail.root())).transpose()?,
            dir: c_path(workdir.path())?,
            rules,
            ruleset: None,
            interpreter: None,
            workdir,
            _additions: additions,
        })
    }

    pub fn run(&mut self, streams: [BorrowedFd; 3]) -> Result<Facts> {
        let watch = Watch::start(self.launcher, self.limits);
        let leader = match &self.interpreter {
            Some(interpreter) => interpreter.pid,
            None if self.warm => {
                let (control, theirs) = wire::pair()?;
                let pid = self.execute(&[streams[0], streams[1], streams[2], theirs.as_fd()])?;
                self.interpreter.insert(Interpreter::new(pid, control)).pid
            }
            None => self.execute(&streams)?,
        };
        if let Some(interpreter) = &self.interpreter {
            interpreter.fork(&streams);
        }
        let facts = watch.until_ended(leader, &mut self.interpreter, &self.workdir)?;
        if !facts.succeeded() {
            self.workdir.ensure_room()?;
            ensure!(
                !self.launcher.clerk.case().lacked_tmp_folder,
                "the program failed after trying to make a folder in /tmp, which Landlock alone cannot allow; \
                 grade it on a machine that has user namespaces"
            );
        }
        Ok(facts)
    }

    pub fn is_reusable(&self) -> bool {
        self.workdir.is_reusable() && !self.launcher.clerk.case().lacked_tmp_folder
    }

    /// Gets it ready for another run.
    pub fn renewed(self) -> Option<Self> {
        self.workdir.renew().is_ok().then_some(self)
    }

    fn execute(&mut self, fds: &[BorrowedFd]) -> Result<Pid> {
        self.prepare_ruleset()?;
        let mut tries = 1;
        loop {
            // SAFETY: `execute` makes one system call.
            match unsafe { self.entry(fds).spawn(&|| spawn::execute(&self.argv, &self.env)) } {
                // A process that `judge` forked while it wrote this program holds it open for a moment.
                Err(error)
                    if tries < 100
                        && error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::ExecutableFileBusy) =>
                {
                    tries += 1;
                    thread::sleep(Duration::from_millis(10));
                }
                result => return result.with_context(|| format!("cannot run {}", self.program)),
            }
        }
    }

    /// Outside a jail each process adds a rule of its own, so a ruleset serves only once.
    fn prepare_ruleset(&mut self) -> Result<()> {
        if let Some(landlock) =
            self.launcher.landlock.as_ref().filter(|_| self.ruleset.is_none() || self.root.is_none())
        {
            self.ruleset = Some(landlock.ruleset(&self.rules).context("cannot make Landlock rules")?);
        }
        Ok(())
    }

    fn entry<'b>(&'b self, fds: &'b [BorrowedFd]) -> Entry<'b> {
        let (root, ruleset) = (self.root.as_deref(), self.ruleset.as_ref());
        Entry { launcher: self.launcher, root, dir: &self.dir, ruleset, limits: &self.limits, fds }
    }
}

impl Drop for Cell<'_> {
    fn drop(&mut self) {
        if let Some(interpreter) = &self.interpreter {
            processes::kill_group(&self.launcher.filter, interpreter.pid, |_| {});
        }
    }
}

/// Builds the whole sandbox, and sees that what should open does and what should not does not.
pub fn try_out(launcher: &Launcher) -> Result<()> {
    let limits = Limits::new(Duration::from_secs(1), ByteSize::mib(8), ByteSize(0));
    let command = Command::new(vec![String::new()], limits);
    let mut cell = Cell::new(launcher, &command)?;
    cell.prepare_ruleset()?;
    let read = |path| open(path, OFlags::RDONLY, Mode::empty());
    let look = || {
        spawn::step("open the working folder", read(c"."))?;
        spawn::step("open /dev/null", read(c"/dev/null"))?;
        let hidden = read(c"/etc/passwd").is_err() && read(c"/sys").is_err();
        spawn::step("hide files", if hidden { Ok(()) } else { Err(rustix::io::Errno::NOTSUP) })
    };
    // SAFETY: `look` only opens files, by paths that are C strings already.
    let pid = unsafe { cell.entry(&[]).spawn(&look) }?;
    processes::wait(pid.as_raw_pid(), 0);
    Ok(())
}
