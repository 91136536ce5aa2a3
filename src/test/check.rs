//! What decides whether an output is right.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::StatedLimits;
use crate::language::Source;
use crate::units::ByteSize;

#[derive(Clone, Debug, Default)]
pub struct Check {
    pub compare: Compare,
    /// Whether people typed the answers, so that the white space at the end of a file says nothing.
    pub forgives_file_ends: bool,
    /// Whether the spec leaves open if the layout of an output counts.
    pub is_layout_unstated: bool,
    /// Whether input is typed to a program, and what it prints to ask for it does not count.
    pub ignores_prompts: bool,
    /// Takes the place of `compare`.
    pub checker: Option<Checker>,
}

impl Check {
    /// The reference cannot be run on such a problem's input alone, so its answers are empty unless stored.
    pub fn is_interactive(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| checker.interactor.is_some())
    }

    /// Whether a run gives one output, which can be judged without the program.
    pub fn has_one_output(&self) -> bool {
        !self.is_interactive() && self.checker.iter().all(|checker| checker.passes == 1)
    }

    pub fn programs(&self) -> impl Iterator<Item = &StaffProgram> {
        self.checker.iter().flat_map(|checker| checker.interactor.iter().chain(&checker.programs))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Compare {
    Tokens(Tokens),
    Exact,
}

impl Default for Compare {
    fn default() -> Self {
        Self::Tokens(Tokens::default())
    }
}

impl Compare {
    /// The same as far as tokens can say it.
    pub fn as_tokens(&self) -> Tokens {
        match self {
            Self::Tokens(rules) => *rules,
            Self::Exact => Tokens { spaces_count: true, ..Tokens::default() },
        }
    }

    pub fn spaces_count(&self) -> bool {
        self.as_tokens().spaces_count
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub ignore_case: bool,
    pub spaces_count: bool,
    /// Where they count, all but those at the end of a line or of the output.
    pub forgives_line_ends: bool,
    /// Tolerances for numbers. Meeting either is enough.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub numbers: Numbers,
}

impl Tokens {
    pub fn has_tolerance(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }
}

/// When two numbers are alike.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Numbers {
    /// A number may stand inside a token, a zero may have a sign, and two integers must be equal.
    #[default]
    InText,
    /// A tolerance covers each token that is a number, integers too, and nothing else.
    WholeTokens,
}

#[derive(Clone, Debug)]
pub struct Checker {
    /// Talks to the submission, which then never sees the input.
    pub interactor: Option<StaffProgram>,
    /// Each must accept the output.
    pub programs: Vec<StaffProgram>,
    pub protocol: Protocol,
    /// How often the submission may be run on one test.
    pub passes: u32,
    pub limits: StatedLimits,
    pub scores: Scores,
}

impl Checker {
    pub const USUAL_LIMITS: StatedLimits =
        StatedLimits { time: Duration::from_secs(10), memory: ByteSize::mib(2048), output: ByteSize::mib(8) };
}

/// How a checker is called, and what its exit code means. The codes clash, so it is never guessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `INPUT ANSWER FEEDBACK/`, with the output on standard input. 42 accepts and 43 rejects.
    #[default]
    Kattis,
    /// `INPUT OUTPUT ANSWER`. 0 accepts; 1 and 2 reject.
    Testlib,
}

/// What a checker's `score.txt` means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scores {
    /// A share of what the test is worth. To earn nothing is to be wrong.
    Shares,
    Ignored,
    OptionalPoints,
    RequiredPoints,
}

type LazySource = LazyLock<Result<Source, String>, Box<dyn FnOnce() -> Result<Source, String> + Send>>;

/// A checker, interactor, grader or input validator. It is read when it is first needed.
#[derive(Clone)]
pub struct StaffProgram {
    pub path: PathBuf,
    source: Arc<LazySource>,
}

impl StaffProgram {
    pub fn new(path: &Path, read: impl FnOnce(&Path) -> Result<Source> + Send + 'static) -> Self {
        let own = path.to_path_buf();
        let read = move || read(&own).map_err(|error| format!("{error:#}"));
        Self { path: path.into(), source: Arc::new(LazyLock::new(Box::new(read))) }
    }

    pub fn source(&self) -> Result<&Source> {
        (**self.source).as_ref().map_err(|why| anyhow!("{why}"))
    }
}

/// Without the path, which decides no verdict and so belongs in no cache key.
impl fmt::Debug for StaffProgram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("StaffProgram")
    }
}
