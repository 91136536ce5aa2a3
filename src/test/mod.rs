//! A test: what goes into a run, what must come out, and how the two are compared.

mod channels;
mod check;
pub mod files;
mod product;
pub mod saved;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub use channels::Channels;
pub use check::{Check, Checker, Compare, Numbers, Protocol, Scores, StaffProgram, Tokens};
pub use product::Product;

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
    /// In place of the test's `input`, some of which has gone into the arguments or the files.
    pub stdin: Option<Data>,
    pub exit: i32,
    /// The files that the submission must leave in its working folder.
    pub writes: Vec<SourceFile>,
    /// It may write no other file that fits one of these.
    pub patterns: Vec<String>,
    pub answer_form: AnswerForm,
    /// In place of the problem's. It follows from `checker_arguments`.
    pub compare: Option<Compare>,
    pub checker_arguments: Vec<String>,
}

/// What a test's answer says about the output. Set ids hold its number, so a new one goes last.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AnswerForm {
    #[default]
    Whole,
    /// A part of it.
    Contains,
    /// A regular expression that matches somewhere in it.
    Matches,
    /// Nothing: any output will do.
    Any,
}

impl Test {
    pub fn new(name: &str, group: usize, hidden: bool, input: Data, answer: Data) -> Result<Self> {
        let hash = Key::new("test").hash(input.hash()?).hash(answer.hash()?).finish();
        Ok(Self { name: name.into(), group, charged_to: None, hidden, input, answer, setup: Arc::default(), hash })
    }

    pub fn with_setup(mut self, setup: Setup) -> Result<Self> {
        let Setup { arguments, files, stdin, exit, writes, patterns, answer_form, compare: _, checker_arguments } =
            &setup;
        let mut key = Key::new("setup").hash(self.hash).bytes(serde_json::to_vec(&[checker_arguments, arguments])?);
        for file in files {
            key = key.bytes(&file.name).hash(file.data.hash()?);
        }
        if let Some(stdin) = stdin {
            key = key.hash(stdin.hash()?).bytes(serde_json::to_vec(&(exit, patterns, *answer_form as u8))?);
            for file in writes {
                key = key.bytes(&file.name).hash(file.data.hash()?);
            }
        }
        self.hash = key.finish();
        self.setup = setup.into();
        Ok(self)
    }

    /// The same test with this setup, and with `product` as what must come out.
    pub fn expecting(self, mut setup: Setup, product: Product) -> Result<Self> {
        let Product { stdout, exit, files } = product;
        if exit != 0 {
            setup.patterns.clear();
        }
        setup.stdin.get_or_insert_with(|| self.input.clone());
        let test = Self::new(&self.name, self.group, self.hidden, self.input, stdout)?;
        Self { charged_to: self.charged_to, ..test }.with_setup(Setup { exit, writes: files, ..setup })
    }

    pub fn stdin(&self) -> &Data {
        self.setup.stdin.as_ref().unwrap_or(&self.input)
    }

    /// Its setup, with its standard input.
    pub fn whole_setup(&self) -> Setup {
        Setup { stdin: Some(self.stdin().clone()), ..(*self.setup).clone() }
    }

    /// Whether it is only an input and an answer, which a pair of files can hold.
    pub fn is_plain(&self) -> bool {
        self.setup.stdin.is_none()
    }

    /// Equal for two tests that ask for the same.
    pub fn expectation(&self) -> Result<Hash> {
        if self.is_plain() {
            return self.answer.hash();
        }
        Product { stdout: self.answer.clone(), exit: self.setup.exit, files: self.setup.writes.clone() }.pack()?.hash()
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
