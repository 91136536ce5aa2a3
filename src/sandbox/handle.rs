//! `judge`'s end of one launcher.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Stdio};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;

use super::wire::{self, LauncherConfig, Reply, Request};
use super::{Command, launcher, linux};

const GONE: &str = "the sandbox's launcher has stopped";

pub struct LauncherHandle {
    socket: OwnedFd,
    pub supervisor: Child,
    last: Option<Command>,
}

impl LauncherHandle {
    pub fn start(config: &LauncherConfig) -> Result<Self> {
        let (socket, theirs) = wire::pair()?;
        let supervisor = process::Command::new(linux::OWN_BINARY)
            .arg0(launcher::NAME)
            .env_clear()
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of reach of Ctrl-C, so that it lives to clean up.
            .process_group(0)
            .spawn()
            .context("cannot start the sandbox's launcher")?;
        let handle = Self { socket, supervisor, last: None };
        wire::send(handle.as_fd(), config, &[]).context(GONE)?;
        handle.receive::<()>()?;
        Ok(handle)
    }

    pub fn is_ready_for(&self, command: &Command) -> bool {
        self.last.as_ref().is_some_and(|last| last.argv == command.argv && last.dir == command.dir)
    }

    /// Whether it has nothing prepared that a later run could use.
    pub fn is_unprepared(&self) -> bool {
        self.last.as_ref().is_none_or(|last| last.dir.is_some())
    }

    pub fn run(&mut self, command: &Command, streams: [BorrowedFd; 3]) -> Result<()> {
        let request = match &self.last {
            Some(last) if last == command => Request::Again,
            _ => Request::Run(self.last.insert(command.clone()).clone()),
        };
        wire::send(self.as_fd(), &request, &streams).context(GONE)
    }

    pub fn send(&self, request: &Request) -> Result<()> {
        wire::send(self.as_fd(), request, &[]).context(GONE)
    }

    pub fn receive<T: DeserializeOwned>(&self) -> Result<T> {
        let (reply, _) = wire::receive::<Reply<T>>(self.as_fd(), &mut [0; 8192]).context(GONE)?.context(GONE)?;
        reply.map_err(|why| anyhow!(why))
    }
}

impl AsFd for LauncherHandle {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for LauncherHandle {
    fn drop(&mut self) {
        let _ = self.send(&Request::Quit);
        let _ = self.supervisor.wait();
    }
}
