//! A program's standard streams, through descriptors that name no file.

use std::fs::File;
use std::io::Write;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, OFlags, SealFlags, fcntl_add_seals, fcntl_setfl, memfd_create, seek};
use rustix::io::{Errno, retry_on_intr};
use rustix::pipe::{PipeFlags, pipe_with};
use tempfile::NamedTempFile;

use super::{Limit, Run, Running};
use crate::data::Data;
use crate::units::ByteSize;

const CHUNK: usize = 1 << 16;
/// Longer output goes to a file.
const HELD: usize = 2 << 20;
/// How much of each end of standard error is kept.
const KEPT: usize = 16 << 10;

/// A copy of the input that the program can read and seek but not change.
pub fn sealed(input: &Data) -> Result<File> {
    let mut file = File::from(memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    input.copy_to(&mut file)?;
    fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
    seek(&file, rustix::fs::SeekFrom::Start(0))?;
    Ok(file)
}

/// A read end that never blocks, and an ordinary write end.
pub fn pipe() -> Result<(OwnedFd, OwnedFd)> {
    let (read, write) = pipe_with(PipeFlags::CLOEXEC)?;
    fcntl_setfl(&read, OFlags::NONBLOCK)?;
    Ok((read, write))
}

/// Appends what is waiting in `pipe`, and says whether there may be more.
fn read_into(pipe: &OwnedFd, buffer: &mut Vec<u8>) -> Result<bool> {
    buffer.reserve(CHUNK);
    match retry_on_intr(|| rustix::io::read(pipe, spare_capacity(buffer))) {
        Err(Errno::AGAIN) => Ok(false),
        size => Ok(size? >= CHUNK),
    }
}

pub fn collect(running: Running, stdout: OwnedFd, mut stderr: Stderr, limit: ByteSize, scratch: &Path) -> Result<Run> {
    let mut spool = Spool { pipe: stdout, held: Vec::new(), file: None, spilled: 0, scratch };
    // Most runs end before a pipe could fill, and then one wake-up is enough.
    let moment = Timespec { tv_sec: 0, tv_nsec: 2_000_000 };
    let mut ended = poll(&mut [PollFd::new(&running, PollFlags::IN)], Some(&moment)) == Ok(1);
    while !ended {
        let mut fds = [running.as_fd(), spool.pipe.as_fd(), stderr.as_fd()].map(readable);
        retry_on_intr(|| poll(&mut fds, None))?;
        let [done, printed, logged] = fds.map(|fd| !fd.revents().is_empty());
        ended = done;
        if printed {
            spool.read()?;
        }
        if logged {
            stderr.read()?;
        }
        if spool.size() > limit.0 {
            running.stop()?;
            break;
        }
    }
    let mut facts = running.finish()?;
    while spool.size() <= limit.0 && spool.read()? {}
    if spool.size() > limit.0 {
        facts.exceeded = Some(Limit::Output);
    }
    Ok(Run { facts, stdout: spool.finish()?, stderr: stderr.finish()? })
}

fn readable(fd: BorrowedFd) -> PollFd {
    PollFd::from_borrowed_fd(fd, PollFlags::IN)
}

struct Spool<'a> {
    pipe: OwnedFd,
    held: Vec<u8>,
    file: Option<NamedTempFile>,
    spilled: u64,
    scratch: &'a Path,
}

impl Spool<'_> {
    fn size(&self) -> u64 {
        self.spilled + self.held.len() as u64
    }

    fn read(&mut self) -> Result<bool> {
        if self.held.len() >= HELD {
            self.spill()?;
        }
        read_into(&self.pipe, &mut self.held)
    }

    fn spill(&mut self) -> Result<()> {
        let cannot = || format!("cannot keep a program's output in {}", self.scratch.display());
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(NamedTempFile::new_in(self.scratch).with_context(cannot)?),
        };
        file.write_all(&self.held).with_context(cannot)?;
        self.spilled += self.held.len() as u64;
        self.held.clear();
        Ok(())
    }

    fn finish(mut self) -> Result<Data> {
        if self.file.is_some() {
            self.spill()?;
        }
        self.held.shrink_to_fit();
        Ok(self.file.map_or_else(|| self.held.into(), |file| Data::Temp(Arc::new(file.into_temp_path()))))
    }
}

/// Keeps the start, for a compiler's first messages, and the end, for a traceback.
pub struct Stderr {
    pipe: OwnedFd,
    kept: Vec<u8>,
}

impl Stderr {
    /// Takes the read end of a [`pipe`].
    pub fn new(pipe: OwnedFd) -> Self {
        Self { pipe, kept: Vec::new() }
    }

    pub fn read(&mut self) -> Result<bool> {
        let more = read_into(&self.pipe, &mut self.kept)?;
        if self.kept.len() > 2 * KEPT + CHUNK {
            self.kept.splice(KEPT..self.kept.len() - KEPT, "\n…\n".bytes());
        }
        Ok(more)
    }

    /// Call it once the run has finished.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        // A pipe holds at most 1 MiB, and an unconfined program may still be writing.
        for _ in 0..=(1 << 20) / CHUNK {
            if !self.read()? {
                break;
            }
        }
        self.kept.shrink_to_fit();
        Ok(self.kept)
    }
}

impl AsFd for Stderr {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.pipe.as_fd()
    }
}
