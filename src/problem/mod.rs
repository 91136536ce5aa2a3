//! A course and its problems. A spec is checked once, into a [`Problem`]; later code never sees YAML.

mod checker;
mod course;
mod form;
mod load;
pub mod package;
mod reference;
pub mod saved;
mod spec;
mod stored;
mod unread;
pub mod yaml;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

pub use checker::{Checker, Protocol, Setup};
pub use course::{Course, Secret};
pub use form::Form;
pub use spec::{RawCounts, RawSpec};

use crate::data::Data;
use crate::input::Input;
use crate::language::Language;
use crate::results::Verdict;
use crate::sandbox;
use crate::store::{Hash, Key};
use crate::units::{ByteSize, Points};
use package::Package;

/// The index of the samples among a problem's groups.
pub const SAMPLES: usize = 0;

#[derive(Clone, Debug)]
pub struct Problem {
    /// The name of its folder.
    pub id: String,
    pub name: String,
    pub dir: PathBuf,
    /// The folders of the problems that it extends, nearest first.
    pub parents: Vec<PathBuf>,
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    pub input: Option<Input>,
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub compare: Compare,
    pub checker: Option<Checker>,
    pub form: Form,
    /// The samples come first, and earn nothing.
    pub groups: Vec<Group>,
    /// Samples and hand-written tests.
    pub stored: Vec<StoredTest>,
    pub solutions: Vec<KnownSolution>,
    /// The spec as typed, with what it takes over from its parents.
    pub spec: RawSpec,
    /// Set if it is an ICPC package. Then there is no spec, and the jury's submissions are in here.
    pub package: Option<Arc<Package>>,
}

impl Problem {
    /// The reference cannot be run on such a problem's input alone, so its answers are empty unless stored.
    pub fn is_interactive(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| checker.interactor.is_some())
    }

    /// Whether a run gives one output, which can be judged without the program.
    pub fn has_one_output(&self) -> bool {
        !self.is_interactive() && self.checker.iter().all(|checker| checker.passes == 1)
    }

    /// Whether `judge` can make new inputs and answer them.
    pub fn is_generated(&self) -> bool {
        self.reference.is_some() && (self.input.is_some() || self.generator.is_some())
    }

    /// `None` for a generated test.
    pub fn stored_as(&self, test: &Test) -> Option<&StoredTest> {
        self.stored.iter().find(|stored| stored.name == test.name)
    }

    /// Whether a person wrote the test's answer. The reference is judged on such a test when it is first read.
    pub fn has_typed_answer(&self, test: &Test) -> bool {
        self.stored_as(test).is_some_and(|stored| stored.answer.is_some())
    }

    pub fn max_score(&self) -> Points {
        let sum = || self.groups.iter().map(|group| group.points.0).sum();
        Points::new(self.package.as_ref().map_or_else(sum, |package| package.tree.root().best))
    }

    /// A package's time limit is the same for every language.
    pub fn limits_for(&self, language: &Language) -> sandbox::Limits {
        let Limits { time, memory, output } = self.limits;
        if self.package.is_some() {
            sandbox::Limits::new(time, memory, output)
        } else {
            self.limits.for_language(language)
        }
    }

    /// Where its files lie.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.parents.iter().chain([&self.dir]).chain(self.package.iter().flat_map(|package| &package.archive))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub time: Duration,
    pub memory: ByteSize,
    pub output: ByteSize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(1), memory: ByteSize::mib(256), output: ByteSize::mib(64) }
    }
}

impl Limits {
    /// With the language's time factor.
    pub fn for_language(&self, language: &Language) -> sandbox::Limits {
        sandbox::Limits::new(self.time.mul_f64(language.rules.time_factor.unwrap_or(1.0)), self.memory, self.output)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Compare {
    Tokens(Tokens),
    Exact,
}

impl Compare {
    pub fn spaces_count(&self) -> bool {
        !matches!(self, Self::Tokens(rules) if !rules.spaces_count)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub ignore_case: bool,
    pub spaces_count: bool,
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

/// Whose rules say when two numbers are alike.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Numbers {
    /// A number may stand inside a token, a zero may have a sign, and two integers must be equal.
    #[default]
    Spec,
    /// A tolerance covers each token that is a number, integers too, and nothing else.
    Icpc,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub points: Points,
    pub scoring: Scoring,
    /// The problem's input, with the group's own requirements.
    pub input: Option<Input>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The points are earned only when all tests pass.
    #[default]
    All,
    /// Each test earns an equal share.
    Each,
}

/// A test that lies in the problem's folder.
#[derive(Clone, Debug)]
pub struct StoredTest {
    pub name: String,
    pub group: usize,
    /// As in [`Test`].
    pub charged_to: Option<usize>,
    /// Its `.in` file.
    pub path: PathBuf,
    pub input: Data,
    /// Without one, the reference gives it.
    pub answer: Option<Data>,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    /// An index into [`Problem::groups`].
    pub group: usize,
    /// The group whose points a failed sample costs, if that can be told.
    pub charged_to: Option<usize>,
    pub hidden: bool,
    pub input: Data,
    pub answer: Data,
    pub setup: Arc<Setup>,
    /// Of the input, the answer and the setup.
    pub hash: Hash,
}

impl Test {
    pub fn new(name: &str, group: usize, hidden: bool, input: Data, answer: Data) -> Result<Self> {
        let hash = Key::new("test").hash(input.hash()?).hash(answer.hash()?).finish();
        Ok(Self { name: name.into(), group, charged_to: None, hidden, input, answer, setup: Arc::default(), hash })
    }
}

#[derive(Clone, Debug)]
pub struct TestSet {
    pub id: String,
    /// In the order in which they are judged.
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug)]
pub struct KnownSolution {
    /// Like `wrong_answer/greedy.py`.
    pub name: String,
    pub path: PathBuf,
    /// The verdicts that its folder allows.
    pub expected: &'static [Verdict],
}
