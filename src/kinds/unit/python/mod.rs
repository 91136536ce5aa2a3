//! pytest, unittest and doctest.
//!
//! The command is the same for every submission, and the files come on standard input. So one warm interpreter, with
//! the framework loaded, serves a whole class.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::framework::{self, Assignment, Framework, Harness, Prepared};
use super::protocol::{Request, Transcript};
use super::suite::{HIDDEN, PUBLIC, Suite, View};
use crate::build::Program;
use crate::language::{Source, SourceFile, Unclear, paths};
use crate::runner::Runner;
use crate::sandbox::Attempt;
use crate::store::{Hash, Key};
use crate::units::ByteSize;

/// What the interpreter and the framework may take besides the limits of a test.
const OWN_TIME: Duration = Duration::from_secs(2);
const OWN_MEMORY: ByteSize = ByteSize::mib(48);

/// As in `with_doctest.py`.
const COPY: &str = ".docstrings";

/// Files by which a submission could change how its tests are run.
const SETTINGS: [&str; 7] =
    ["conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini"];

macro_rules! harness {
    ($($name:literal),*) => { [$(($name, include_str!($name))),*] };
}

const HARNESS: [(&str, &str); 9] = harness!(
    "start.py",
    "judge_driver/__init__.py",
    "judge_driver/missing.py",
    "judge_driver/modules.py",
    "judge_driver/result.py",
    "judge_driver/session.py",
    "judge_driver/with_doctest.py",
    "judge_driver/with_pytest.py",
    "judge_driver/with_unittest.py"
);

#[derive(Debug)]
pub struct Python {
    /// The module that runs the tests.
    module: String,
    assignment: Arc<Assignment>,
    harness: Source,
}

impl Python {
    pub fn new(module: String, assignment: Arc<Assignment>) -> Result<Self> {
        let files = HARNESS.iter().map(|(name, code)| SourceFile::new(*name, *code)).collect();
        let mut harness = Source { main: "start.py".into(), ..Source::bare(assignment.language("python")?, files) };
        harness.choice.data.push(SourceFile::new("run/work/.empty", ""));
        Ok(Self { module, assignment, harness })
    }

    /// The staff's copy of a file that students hand in must never be imported in place of theirs.
    fn name_in_run(file: &str, own: &[String]) -> String {
        if Suite::is_copy(file, own) { format!("{file}{COPY}") } else { file.into() }
    }
}

impl Framework for Python {
    fn source(&self, mut files: Vec<SourceFile>) -> Result<Source> {
        let is_submitted = |file: &SourceFile| self.assignment.is_submitted(&file.name);
        files.retain(|file| !(is_submitted(file) && SETTINGS.contains(&paths::file_name(&file.name))));
        let code = files.iter().filter(|file| is_submitted(file) && file.name.ends_with(".py"));
        let mut names = code.map(|file| file.name.clone());
        let main = names.next().ok_or_else(|| Unclear("it has no Python file".into()))?;
        let included = names.collect();
        let mut source = Source { main, ..Source::bare(self.assignment.language("python")?, files) };
        source.driver.included = included;
        Ok(source)
    }

    fn may_hold_tests(&self, file: &SourceFile) -> Result<bool> {
        let name = paths::file_name(&file.name).to_lowercase();
        Ok(match &*self.module {
            "doctest" => {
                let is_text = ["py", "txt", "rst", "md", "doctest"].contains(&paths::extension(&name));
                is_text && file.text()?.contains(">>> ")
            }
            _ => name.ends_with(".py") && name.contains("test") && name != "conftest.py",
        })
    }

    fn identity(&self, runner: &Runner) -> Result<Hash> {
        let harness = Key::new("python").hash(runner.builder.key(&self.harness)?);
        Ok(harness.settings(&(&self.module, &self.assignment.submit)).finish())
    }

    fn prepare(&self, runner: &Runner, program: &Program, view: &View, file: &str) -> Result<Prepared> {
        let harness = framework::build(runner, &self.harness)?.map_err(|messages| anyhow!(messages))?;
        let work = &program.source.files;
        let own: Vec<_> = work.iter().map(|it| it.name.clone()).filter(|it| self.assignment.is_submitted(it)).collect();
        let copied = [&own[..], &self.assignment.submit].concat();
        let mut files = view.working_folder(work, &["py"]);
        for file in files.iter_mut().filter(|file| view.files.iter().any(|other| other.name == file.name)) {
            file.name = Self::name_in_run(&file.name, &copied);
        }
        // The fixtures of the public tests serve the hidden ones too, unless those have their own.
        let conftest = |folder| files.iter().find(|file| file.name == format!("{folder}/conftest.py"));
        if let (Some(public), None, true) = (conftest(PUBLIC), conftest(HIDDEN), Suite::is_hidden(file)) {
            files.push(SourceFile::new(format!("{HIDDEN}/conftest.py"), public.data.clone()));
        }
        let is_plain = !files.iter().any(changes_pytests_start);
        let (file, loaded) = (file.into(), Self::name_in_run(file, &copied));
        Ok(Ok(Arc::new(TestFile {
            is_plain,
            module: self.module.clone(),
            harness,
            file,
            loaded,
            files,
            own,
            asked_for: self.assignment.submit.clone(),
        })))
    }
}

/// A `conftest.py` with only fixtures does not, since pytest reads it when it comes to its folder.
fn changes_pytests_start(file: &SourceFile) -> bool {
    let has_only_fixtures = || file.text().is_ok_and(|code| !code.contains("pytest_"));
    SETTINGS.contains(&paths::file_name(&file.name)) && !(file.name.ends_with("/conftest.py") && has_only_fixtures())
}

struct TestFile {
    /// Whether no file changes how pytest starts.
    is_plain: bool,
    module: String,
    harness: Arc<Program>,
    file: String,
    /// Its name among `files`.
    loaded: String,
    files: Vec<SourceFile>,
    /// The names of the student's.
    own: Vec<String>,
    /// Those in `submit`.
    asked_for: Vec<String>,
}

impl Harness for TestFile {
    fn goes_on_to(&self, file: &str) -> bool {
        file == self.file
    }

    fn loads_first(&self) -> bool {
        true
    }

    fn run(&self, runner: &Runner, request: &Request) -> Result<Transcript> {
        let contents = self.files.iter().map(|file| file.data.bytes()).collect::<Result<Vec<_>>>()?;
        let names = self.files.iter().map(|file| &file.name);
        let input = request.lists_for(&self.loaded).with(names).with(&contents).with(&self.own).with(&self.asked_for).0;

        let mut command = self.harness.command(request.limits_with(OWN_TIME, OWN_MEMORY))?;
        // Rounded up, so that the command stays the same.
        command.limits.disk.0 += (input.len() as u64).next_multiple_of(ByteSize::mib(16).0);
        // The harness runs `startup.py` itself, once it has loaded the framework.
        let startup = command.env.extract_if(.., |it| it.starts_with("PYTHONPATH=")).next();
        let startup = startup.context("unit tests need `startup = \"python\"` under [languages.python]")?;
        command.argv.extend([&self.module, &startup["PYTHONPATH=".len()..]].map(String::from));
        command.argv.extend(self.is_plain.then(|| "plain".into()));
        // Python's own limit, as where the student runs the tests.
        command.env.retain(|it| !it.starts_with("JUDGE_DEPTH="));
        command.env.push("JUDGE_DEPTH=1000".into());
        command.warm = request.attempt != Attempt::Alone;
        Transcript::read(&request.token, runner.sandbox.run(&command, &input.into(), request.attempt)?)
    }
}
