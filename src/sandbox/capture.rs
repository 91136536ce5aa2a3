//! Reading a program's standard output and standard error.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{Errno, retry_on_intr};
use tempfile::NamedTempFile;

use super::{Command, Limit, Reservation, Run, Running, Sandbox};
use crate::data::Data;
use crate::units::ByteSize;

const CHUNK: usize = 1 << 16;
/// Longer output goes to a file.
const HELD: usize = 2 << 20;
/// How much of each end of standard error is kept.
const KEPT: usize = 16 << 10;

/// Which of the descriptors are readable by `deadline`. It returns as soon as one is.
pub fn wait_readable<const N: usize>(fds: [Option<BorrowedFd>; N], deadline: Option<Instant>) -> Result<[bool; N]> {
    let timeout = deadline.map(|at| Timespec::try_from(at.saturating_duration_since(Instant::now()))).transpose()?;
    let mut polled: Vec<_> = fds.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    retry_on_intr(|| poll(&mut polled, timeout.as_ref()))?;
    let mut results = polled.iter().map(|fd| !fd.revents().is_empty());
    Ok(fds.map(|fd| fd.is_some() && results.next() == Some(true)))
}

/// A pipe from a program, and what has been read from it.
pub struct OutputPipe {
    /// It never blocks.
    pub reader: PipeReader,
    /// It stays open here too, so that the reader becomes readable for data only.
    pub writer: PipeWriter,
    buffer: Vec<u8>,
}

impl OutputPipe {
    pub fn new() -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok(Self { reader, writer, buffer: Vec::new() })
    }

    /// Takes what is waiting, and says whether there may be more.
    fn read(&mut self) -> Result<bool> {
        self.buffer.reserve(CHUNK);
        match retry_on_intr(|| rustix::io::read(&self.reader, spare_capacity(&mut self.buffer))) {
            Err(Errno::AGAIN) => Ok(false),
            size => Ok(size? >= CHUNK),
        }
    }

    /// For standard error: keeps the start, for a compiler's first messages, and the end, for a traceback.
    pub fn read_keeping_ends(&mut self) -> Result<bool> {
        let more = self.read()?;
        if self.buffer.len() > 2 * KEPT + CHUNK {
            self.buffer.splice(KEPT..self.buffer.len() - KEPT, "\n…\n".bytes());
        }
        Ok(more)
    }

    /// Call it once the run has finished.
    pub fn into_ends(mut self) -> Result<Vec<u8>> {
        // A pipe holds at most 1 MiB, and an unconfined program may still be writing.
        for _ in 0..=(1 << 20) / CHUNK {
            if !self.read_keeping_ends()? {
                break;
            }
        }
        self.buffer.shrink_to_fit();
        Ok(self.buffer)
    }
}

/// A run under way, and what it has printed so far.
pub struct Capture<'a> {
    pub running: Running<'a>,
    stdout: SpooledOutput<'a>,
    stderr: OutputPipe,
    limit: ByteSize,
}

impl<'a> Capture<'a> {
    pub fn start(
        sandbox: &'a Sandbox,
        reservation: &Reservation,
        command: &Command,
        stdin: BorrowedFd,
    ) -> Result<Self> {
        let stdout = OutputPipe::new()?;
        let stderr = OutputPipe::new()?;
        let running = sandbox.start(reservation, command, [stdin, stdout.writer.as_fd(), stderr.writer.as_fd()])?;
        let stdout = SpooledOutput { pipe: stdout, file: None, spilled: 0, scratch: sandbox.scratch() };
        Ok(Self { running, stdout, stderr, limit: command.limits.output })
    }

    /// Waits for output or for the end, at most until `deadline`. Says whether the run goes on.
    pub fn step(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let sources = [self.running.as_fd(), self.stdout.pipe.reader.as_fd(), self.stderr.reader.as_fd()];
        let [has_ended, printed, logged] = wait_readable(sources.map(Some), deadline)?;
        if printed {
            self.stdout.read()?;
        }
        if logged {
            self.stderr.read_keeping_ends()?;
        }
        if self.stdout.size() > self.limit.0 {
            return self.running.stop().map(|()| false);
        }
        Ok(!has_ended)
    }

    /// The size of all that it has printed.
    pub fn printed(&mut self) -> Result<u64> {
        self.stdout.drain(self.limit)?;
        Ok(self.stdout.size())
    }

    pub fn until_ended(mut self) -> Result<Run> {
        // Most runs end before a pipe could fill, and then one wake-up is enough.
        let soon = Instant::now() + Duration::from_millis(2);
        let [has_ended] = wait_readable([Some(self.running.as_fd())], Some(soon))?;
        while !has_ended && self.step(None)? {}
        self.finish()
    }

    pub fn finish(mut self) -> Result<Run> {
        let mut facts = self.running.finish()?;
        self.stdout.drain(self.limit)?;
        if self.stdout.size() > self.limit.0 {
            facts.exceeded = Some(Limit::Output);
        }
        Ok(Run { facts, stdout: self.stdout.finish()?, stderr: self.stderr.into_ends()? })
    }
}

/// Standard output: in memory while it is short, and then in a file.
struct SpooledOutput<'a> {
    pipe: OutputPipe,
    file: Option<NamedTempFile>,
    spilled: u64,
    scratch: &'a Path,
}

impl SpooledOutput<'_> {
    fn size(&self) -> u64 {
        self.spilled + self.pipe.buffer.len() as u64
    }

    fn read(&mut self) -> Result<bool> {
        if self.pipe.buffer.len() >= HELD {
            self.spill()?;
        }
        self.pipe.read()
    }

    fn drain(&mut self, limit: ByteSize) -> Result<()> {
        while self.size() <= limit.0 && self.read()? {}
        Ok(())
    }

    fn spill(&mut self) -> Result<()> {
        let cannot = || format!("cannot keep a program's output in {}", self.scratch.display());
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(NamedTempFile::new_in(self.scratch).with_context(cannot)?),
        };
        file.write_all(&self.pipe.buffer).with_context(cannot)?;
        self.spilled += self.pipe.buffer.len() as u64;
        self.pipe.buffer.clear();
        Ok(())
    }

    fn finish(mut self) -> Result<Data> {
        if self.file.is_some() {
            self.spill()?;
        }
        self.pipe.buffer.shrink_to_fit();
        Ok(self.file.map_or_else(|| self.pipe.buffer.into(), |file| Data::Temp(Arc::new(file.into_temp_path()))))
    }
}
