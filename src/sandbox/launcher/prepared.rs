//! One command's working folder and warm interpreter. They serve its runs for as long as those leave no trace.

use std::ffi::CString;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::process::Pid;

use super::child::{CStrings, ChildSetup};
use super::watcher::{self, RunWatcher, WarmInterpreter};
use super::workdir::Workdir;
use crate::sandbox::linux::ChildMonitor;
use crate::sandbox::{Command, Facts, Limits, wire};

pub struct PreparedCommand {
    command: Command,
    pub setup: ChildSetup,
    pub is_warm: bool,
    interpreter: Option<WarmInterpreter>,
    monitor: Rc<ChildMonitor>,
    pub workdir: Workdir,
}

impl PreparedCommand {
    pub fn new(command: &Command, workdir: Workdir, monitor: Rc<ChildMonitor>, may_be_warm: bool) -> Result<Self> {
        ensure!(!command.argv.is_empty(), "an empty command");
        workdir.fill().context("cannot fill the working folder")?;
        let is_warm = may_be_warm && command.warm && monitor.children().is_some();
        let mut env = command.env.clone();
        env.extend(["HOME", "TMPDIR"].map(|name| format!("{name}={}", workdir.path.display())));
        env.extend(is_warm.then(|| "JUDGE_WARM=3".into()));
        let setup = ChildSetup {
            argv: CStrings::new(command.argv.clone())?,
            env: CStrings::new(env)?,
            dir: CString::new(workdir.path.as_os_str().as_bytes())?,
            limits: Limits { disk: workdir.capacity, ..command.limits },
            other_tasks: monitor.other_tasks(),
        };
        Ok(Self { command: command.clone(), setup, is_warm, interpreter: None, monitor, workdir })
    }

    /// `spawn` starts the program, as the leader of a new process group, on the given descriptors.
    pub fn run(
        &mut self,
        streams: [BorrowedFd; 3],
        spawn: impl Fn(&ChildSetup, &[BorrowedFd]) -> Result<Pid>,
    ) -> Result<Facts> {
        self.setup.other_tasks = self.monitor.other_tasks();
        let watcher = RunWatcher::start(&self.monitor, &self.workdir, &self.setup);
        let start = |fds: &[BorrowedFd]| {
            retry_while_busy(|| spawn(&self.setup, fds)).with_context(|| format!("cannot run {}", self.command.argv[0]))
        };
        if self.is_warm && self.interpreter.is_none() {
            let (control, theirs) = wire::pair()?;
            let pid = start(&[streams[0], streams[1], streams[2], theirs.as_fd()])?;
            self.interpreter = Some(WarmInterpreter::new(pid, control));
        }
        let leader = match &self.interpreter {
            Some(interpreter) => interpreter.start_run(&streams),
            None => start(&streams)?,
        };
        let facts = watcher.until_ended(leader, &mut self.interpreter)?;
        if !facts.succeeded() {
            self.workdir.ensure_room()?;
        }
        Ok(facts)
    }

    /// Gets ready for another run, and says whether it can be one of `command`.
    pub fn renew_for(&self, command: &Command) -> bool {
        self.command == *command && self.workdir.renew().is_ok()
    }
}

impl Drop for PreparedCommand {
    fn drop(&mut self) {
        if let Some(interpreter) = &self.interpreter {
            watcher::kill_group(&*self.workdir.calls, interpreter.pid);
        }
    }
}

/// A process that `judge` forked while it wrote a program holds that file open for a moment.
fn retry_while_busy(spawn: impl Fn() -> Result<Pid>) -> Result<Pid> {
    let is_busy = |error: &io::Error| error.kind() == ErrorKind::ExecutableFileBusy;
    for _ in 0..100 {
        match spawn() {
            Err(error) if error.downcast_ref().is_some_and(is_busy) => thread::sleep(Duration::from_millis(10)),
            result => return result,
        }
    }
    spawn()
}
