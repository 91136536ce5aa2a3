//! `judge`'s end of one launcher.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Stdio};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;

use super::wire::{self, Reply, Request, Setup};
use super::{Command, launcher};

const GONE: &str = "the sandbox's launcher has stopped";

pub struct Link {
    socket: OwnedFd,
    process: Child,
    last: Option<Command>,
}

impl Link {
    pub fn start(setup: &Setup) -> Result<Self> {
        let (socket, theirs) = wire::pair()?;
        let process = process::Command::new("/proc/self/exe")
            .arg0(launcher::NAME)
            .env_clear()
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of reach of Ctrl-C, so that it lives to clean up.
            .process_group(0)
            .spawn()
            .context("cannot start the sandbox's launcher")?;
        let link = Self { socket, process, last: None };
        wire::send(link.as_fd(), setup, &[]).context(GONE)?;
        link.receive::<()>()?;
        Ok(link)
    }

    /// The process that the launcher is the only child of.
    pub fn keeper(&self) -> u32 {
        self.process.id()
    }

    pub fn is_ready_for(&self, command: &Command) -> bool {
        self.last.as_ref().is_some_and(|last| last.argv == command.argv && last.dir == command.dir)
    }

    pub fn is_blank(&self) -> bool {
        self.last.as_ref().is_none_or(|last| last.dir.is_some())
    }

    pub fn run(&mut self, command: &Command, streams: [BorrowedFd; 3]) -> Result<()> {
        let request = if self.last.as_ref() == Some(command) {
            Request::Again
        } else {
            Request::Run(self.last.insert(command.clone()).clone())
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

impl AsFd for Link {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let _ = self.send(&Request::Quit);
        let _ = self.process.wait();
    }
}
