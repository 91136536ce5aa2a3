//! A test: what goes into a run, what must come out, and how the two are compared.

mod check;
pub mod files;
pub mod saved;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub use check::{Check, Checker, Compare, Numbers, Protocol, Scores, StaffProgram, Tokens};

use crate::data::Data;
use crate::language::SourceFile;
use crate::sandbox;
use crate::store::{Hash, Key};
use crate::units::ByteSize;

/// The index of the samples among a problem's groups.
pub const SAMPLES: usize = 0;

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    /// An index into the problem's groups.
    pub group: usize,
    /// The group whose points a failed sample costs, if that can be told.
    pub charged_to: Option<usize>,
    pub hidden: bool,
    pub input: Data,
    pub answer: Data,
    pub setup: Arc<Setup>,
    /// Of the input, the answer and the setup. Stored sets hold it, so it must never change.
    pub hash: Hash,
}

/// What a test has besides standard input and output.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The submission's command line.
    pub arguments: Vec<String>,
    /// Put in the submission's working folder.
    pub files: Vec<SourceFile>,
    /// In place of the problem's. It follows from `checker_arguments`.
    pub compare: Option<Compare>,
    pub checker_arguments: Vec<String>,
}

impl Test {
    pub fn new(name: &str, group: usize, hidden: bool, input: Data, answer: Data) -> Result<Self> {
        let hash = Key::new("test").hash(input.hash()?).hash(answer.hash()?).finish();
        Ok(Self { name: name.into(), group, charged_to: None, hidden, input, answer, setup: Arc::default(), hash })
    }

    pub fn with_setup(mut self, setup: Setup) -> Result<Self> {
        let Setup { arguments, files, compare: _, checker_arguments } = &setup;
        let mut key = Key::new("setup").hash(self.hash).bytes(serde_json::to_vec(&[checker_arguments, arguments])?);
        for file in files {
            key = key.bytes(&file.name).hash(file.data.hash()?);
        }
        self.hash = key.finish();
        self.setup = setup.into();
        Ok(self)
    }
}

#[derive(Clone, Debug)]
pub struct TestSet {
    pub id: String,
    /// In the order in which they are judged.
    pub tests: Vec<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatedLimits {
    pub time: Duration,
    pub memory: ByteSize,
    pub output: ByteSize,
}

impl Default for StatedLimits {
    fn default() -> Self {
        Self { time: Duration::from_secs(1), memory: ByteSize::mib(256), output: ByteSize::mib(64) }
    }
}

impl StatedLimits {
    pub fn of_run(self) -> sandbox::Limits {
        sandbox::Limits::new(self.time, self.memory, self.output)
    }
}
