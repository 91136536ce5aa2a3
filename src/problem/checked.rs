//! A problem as every loader gives it.

use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::expectations::{Expectations, KnownSolution};
use super::groups::Groups;
use crate::build::Program;
use crate::data::Data;
use crate::input::{Input, RawInput};
use crate::kinds::{Kind, SourceRules};
use crate::language::{Language, Source};
use crate::results::{GroupInfo, Policy};
use crate::runner::{Outcome, Runner, TestRun};
use crate::sandbox::Limits;
use crate::store::{Hash, Key};
use crate::test::{Channels, Check, Setup, StatedLimits, Test, TestSet};
use crate::units::Points;

#[derive(Clone, Debug)]
pub struct Problem {
    /// The name of its folder.
    pub id: String,
    pub name: String,
    pub dir: PathBuf,
    /// The folders of the problems that it extends, nearest first.
    pub parents: Vec<PathBuf>,
    /// The zip that it was unpacked from.
    pub archive: Option<PathBuf>,
    pub statement: Option<PathBuf>,

    pub kind: Arc<dyn Kind>,
    pub source_rules: SourceRules,
    pub limits: StatedLimits,
    /// Set if the time limit follows a contest's rules: it is the same for every language, and may be derived.
    pub timing: Option<Timing>,
    pub check: Check,
    pub groups: Groups,
    /// Groups without tests, whose points come on top of those of `groups`.
    pub manual_groups: Vec<GroupInfo>,
    pub policy: Policy,

    /// Set if the tests need neither making nor checking. The fields down to `stored` are then empty.
    pub complete_set: Option<TestSet>,
    pub input: Option<Input>,
    /// The same as it was typed, with its conditions.
    pub typed_input: Option<(RawInput, Vec<String>)>,
    pub channels: Channels,
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub counts: Counts,
    /// Samples and hand-written tests.
    pub stored: Vec<StoredTest>,
    /// Whether all tests may have the same answer.
    pub constant_answer: bool,

    pub expectations: Expectations,
}

// How many tests are generated, where that is not the usual number. The published schema calls it `RawCounts`.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename = "RawCounts", deny_unknown_fields, expecting = "counts, like `{ public: 6, hidden: 68 }`")]
pub struct Counts {
    /// Tests that students may see, shared among the groups. 6 by default.
    pub public: Option<u16>,
    /// Hidden tests, shared among the groups. 68 by default. The bounds are tested even if that takes more.
    pub hidden: Option<u16>,
    /// The most runs of the reference spent on finding rare answers at each size. 256 by default.
    pub search: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub is_stated: bool,
    /// From the slowest run of a right solution to the limit.
    pub multiplier: f64,
    /// From the limit to what a slow solution should still exceed.
    pub margin: f64,
    /// A derived limit is a multiple of these seconds.
    pub resolution: f64,
}

impl Timing {
    /// The limit that suits a right solution whose slowest run takes this long.
    pub fn limit_for(&self, slowest_ms: f64) -> Duration {
        let steps = (slowest_ms / 1e3 * self.multiplier / self.resolution).ceil().max(1.0);
        Duration::from_secs_f64(steps * self.resolution)
    }
}

/// A test that lies in the problem's folder.
#[derive(Clone, Debug)]
pub struct StoredTest {
    pub name: String,
    pub group: usize,
    /// As in [`Test`].
    pub charged_to: Option<usize>,
    pub hidden: bool,
    /// Its `.in` file, or the YAML file that it is in.
    pub path: PathBuf,
    pub input: Data,
    /// Without one, the reference gives it.
    pub answer: Option<Data>,
    pub named: Option<NamedTest>,
}

/// What a test in a YAML file has besides. It is not held to the problem's `input`.
#[derive(Clone, Debug, Default)]
pub struct NamedTest {
    /// With the files that it must write whose contents are stated.
    pub setup: Setup,
    /// Without one, the reference gives it.
    pub exit: Option<i32>,
    /// The names or patterns of the files whose contents the reference gives.
    pub writes: Vec<String>,
}

impl Problem {
    /// Whether `judge` can make new inputs and answer them.
    pub fn is_generated(&self) -> bool {
        self.reference.is_some() && (self.input.is_some() || self.generator.is_some())
    }

    /// With the manual points.
    pub fn max_score(&self) -> Points {
        Points::new(self.groups.root.points.0 + self.manual_groups.iter().map(|group| group.max_score.0).sum::<f64>())
    }

    /// `None` for a generated test.
    pub fn stored_as(&self, test: &Test) -> Option<&StoredTest> {
        self.stored.iter().find(|stored| stored.name == test.name)
    }

    /// Whether a person wrote the test's answer. The reference is judged on such a test when it is first read.
    pub fn has_typed_answer(&self, test: &Test) -> bool {
        self.stored_as(test).is_some_and(|stored| stored.answer.is_some())
    }

    /// Whether the test's answer is all that the reference prints, given only the test's input.
    pub fn is_plainly_compared(&self, test: &Test) -> bool {
        test.is_plain() && !self.check.ignores_prompts && !self.kind.reads_test_folders()
    }

    /// Where its files lie.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.parents.iter().chain([&self.dir]).chain(&self.archive)
    }

    pub fn time_factor(&self, language: &Language) -> f64 {
        language.rules.time_factor.filter(|_| self.timing.is_none()).unwrap_or(1.0)
    }

    pub fn limits_for(&self, language: &Language) -> Limits {
        StatedLimits { time: self.limits.time.mul_f64(self.time_factor(language)), ..self.limits }.of_run()
    }

    /// Reads a submission. A known solution may need what the problem says of it.
    pub fn read_source(&self, path: &Path) -> Result<Source> {
        let is_it = |known: &&KnownSolution| {
            known.path.file_name() == path.file_name() && known.path.canonicalize().ok() == path.canonicalize().ok()
        };
        match self.expectations.solutions.iter().find(is_it) {
            Some(known) => known.source(&*self.kind, &self.source_rules),
            None => self.kind.source(Source::list(path)?, &self.source_rules),
        }
    }

    /// The reference with its kind's driver or the problem's own build. `None` if it is built as it is.
    pub fn driven_reference(&self) -> Result<Option<Source>> {
        let Some(path) = &self.reference else { return Ok(None) };
        let files = Source::list(path)?;
        let source_rules = self.source_rules.for_reference(&files);
        self.kind.reference(files, &source_rules).with_context(|| format!("cannot use {}", path.display()))
    }

    /// For a class, the reference with a driver that tells which calls throw.
    pub fn catching_reference(&self) -> Result<Option<Source>> {
        let Some(path) = &self.reference else { return Ok(None) };
        let files = Source::list(path)?;
        let source_rules = SourceRules { sanitize: None, ..self.source_rules.for_reference(&files) };
        self.kind.catching_reference(files, &source_rules)
    }

    /// Runs a program on a test and gives the verdict. An error is a JE.
    pub fn judge(&self, runner: &Runner, program: &Program, test: &Test) -> Result<Outcome> {
        self.judge_within(runner, program, test, self.limits_for(&program.source.language))
    }

    /// Like [`judge`](Self::judge), under other limits than the problem's.
    pub fn judge_within(&self, runner: &Runner, program: &Program, test: &Test, limits: Limits) -> Result<Outcome> {
        self.judge_first(runner, program, slice::from_ref(test), limits)?.pop().context("a run has no outcome")
    }

    /// The outcome of the first test, and of as many more as the same run answers.
    pub fn judge_first(
        &self,
        runner: &Runner,
        program: &Program,
        tests: &[Test],
        limits: Limits,
    ) -> Result<Vec<Outcome>> {
        log::info!("judging {} on test {} of {}", program.name(), tests[0].name, self.id);
        let test = &self.routed(&tests[0])?;
        self.kind.judge(&TestRun { runner, program, check: &self.check, test, limits }, &tests[1..])
    }

    /// A generated test with its arguments, its files and its exit code apart.
    pub fn routed(&self, test: &Test) -> Result<Test> {
        self.channels.route(self.input.as_ref(), test)
    }

    /// Covers all that turns a run into a verdict, besides the program, the test and the limits. Nothing is built for it.
    pub fn verdict_key(&self, runner: &Runner) -> Hash {
        let mut key = Key::new("verdicts").settings(&(&self.check, self.kind.verdict_settings()));
        for program in self.check.programs() {
            // One that cannot be built gives only JE, which is never cached.
            let source = program.source().ok();
            key = key.settings(&source.map(|source| (runner.builder.key(source).ok(), &source.language.rules)));
        }
        key.finish()
    }
}
