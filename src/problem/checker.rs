//! The problem's own programs that decide a verdict, and what a single test can ask for.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Compare, Limits, Test};
use crate::language::SourceFile;
use crate::store::Key;
use crate::units::ByteSize;

/// Takes the place of the built-in comparison.
#[derive(Clone, Debug)]
pub struct Checker {
    /// Talks to the submission, which then never sees the input.
    pub interactor: Option<PathBuf>,
    /// Each must accept the output.
    pub programs: Vec<PathBuf>,
    pub protocol: Protocol,
    /// How often the submission may be run on one test.
    pub passes: u32,
    pub limits: Limits,
}

impl Checker {
    pub const USUAL_LIMITS: Limits =
        Limits { time: Duration::from_secs(10), memory: ByteSize::mib(2048), output: ByteSize::mib(8) };

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.interactor.iter().chain(&self.programs)
    }
}

/// How a checker is called, and what its exit code means. The codes clash, so it is never guessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `INPUT ANSWER FEEDBACK/`, with the output on standard input. 42 accepts and 43 rejects.
    #[default]
    Kattis,
    /// `INPUT OUTPUT ANSWER`. 0 accepts; 1 and 2 reject.
    Testlib,
}

/// What sets one test of a package apart from another, besides its input and answer.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// In place of the problem's.
    pub compare: Option<Compare>,
    pub checker_args: Vec<String>,
    /// The submission's command line.
    pub args: Vec<String>,
    /// Put in the submission's working folder.
    pub files: Vec<SourceFile>,
    /// An index into the package's tree. It decides the score, and nothing about the run.
    pub branch: usize,
}

impl Test {
    pub fn with_setup(mut self, setup: Setup) -> Result<Self> {
        // The comparison follows from the checker's arguments.
        let mut key = Key::new("setup").hash(self.hash).bytes(serde_json::to_vec(&[&setup.checker_args, &setup.args])?);
        for file in &setup.files {
            key = key.bytes(&file.name).hash(file.data.hash()?);
        }
        (self.hash, self.setup) = (key.finish(), setup.into());
        Ok(self)
    }
}
