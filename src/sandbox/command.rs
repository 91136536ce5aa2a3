//! What goes into the sandbox and what comes out.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::units::ByteSize;

/// Threads and processes that one run may have at a time.
pub const MAX_TASKS: u64 = 128;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The first word is a path: nothing is looked up.
    pub argv: Vec<String>,
    /// `NAME=value`. `HOME` and `TMPDIR` are the working folder.
    pub env: Vec<String>,
    /// What it may read besides the system's programs and libraries.
    pub reads: Vec<PathBuf>,
    /// A folder from [`Sandbox::folder`](super::Sandbox::folder) to work in, or else a fresh, empty one.
    pub dir: Option<PathBuf>,
    /// A folder whose files each run finds fresh copies of in its working folder. Those in `dir` are kept.
    pub data: Option<PathBuf>,
    pub limits: Limits,
    /// Whether it is an interpreter that can stay warm and fork once per run.
    pub warm: bool,
}

impl Command {
    pub fn new(argv: Vec<String>, limits: Limits) -> Self {
        Self { argv, env: Vec::new(), reads: Vec::new(), dir: None, data: None, limits, warm: false }
    }
}

/// Where a run is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Time spent waiting for a free core does not count.
    pub wall: Duration,
    /// Resident memory, and the size of the stack.
    pub memory: ByteSize,
    /// Standard output. Standard error has no limit: its middle is dropped.
    pub output: ByteSize,
    /// Files in the working folder and in `/tmp`, besides the copies of `data`.
    pub disk: ByteSize,
}

impl Limits {
    pub fn new(cpu: Duration, memory: ByteSize, output: ByteSize) -> Self {
        Self { cpu, wall: cpu * 2 + Duration::from_millis(500), memory, output, disk: ByteSize::mib(64) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Tasks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
}

impl Ending {
    /// From a status of `wait`.
    pub(super) fn from_status(status: i32) -> Self {
        let signal = libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status));
        signal.map_or(Self::Exit(libc::WEXITSTATUS(status)), Self::Signal)
    }
}

impl Default for Ending {
    fn default() -> Self {
        Self::Exit(0)
    }
}

/// What was measured. The program cannot write to any of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub ending: Ending,
    /// The limit at which it was stopped, or which it was found to have passed.
    pub exceeded: Option<Limit>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
    /// It asked for more memory at once than the machine has.
    pub refused_memory: bool,
    /// Something outside the program may have made it fail.
    pub disturbed: bool,
}

impl Facts {
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exit(0) && self.exceeded.is_none()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Run {
    pub facts: Facts,
    pub stdout: Data,
    /// The start and the end of it.
    pub stderr: Vec<u8>,
}
