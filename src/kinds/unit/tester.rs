//! Lists and runs a problem's tests on a program, through its framework.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::framework::{self, Assignment, Framework, Harness, Prepared};
use super::frameworks::{EXAMPLES, Example, RawUnit};
use super::outcome::{self, GRACE, Judged, Reading};
use super::protocol::{self, Found, Request, Status, Transcript};
use super::suite::{PUBLIC, Suite};
use crate::build::Program;
use crate::language::{Languages, SourceFile};
use crate::results::Verdict;
use crate::runner::Runner;
use crate::sandbox::{Attempt, Limits};
use crate::store::Hash;
use crate::test::StatedLimits;
use crate::text;

/// How many builds of tests are remembered: enough for the submissions that are under way at once.
const REMEMBERED: usize = 256;

/// Listing may run all of a file's tests.
const TIME_TO_LIST: Duration = Duration::from_secs(120);

/// Where a test is, and what its harness calls it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestId {
    pub file: String,
    pub key: String,
}

type Shared<T> = Arc<OnceLock<Result<T, String>>>;

pub struct Tester {
    pub unit: RawUnit,
    pub assignment: Arc<Assignment>,
    pub framework: Box<dyn Framework>,
    /// By the program's key and the file.
    prepared: Mutex<VecDeque<(Hash, String, Shared<Prepared>)>>,
    works: Shared<()>,
}

impl fmt::Debug for Tester {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.unit)
    }
}

impl Tester {
    pub fn new(unit: RawUnit, assignment: Assignment) -> Result<Self> {
        let assignment = Arc::new(assignment);
        let framework = unit.framework(assignment.clone())?;
        Ok(Self { unit, assignment, framework, prepared: Mutex::default(), works: Arc::default() })
    }

    /// The tests of a file. The inner error says why it cannot be loaded, and may quote it.
    pub fn find(
        &self,
        runner: &Runner,
        program: &Program,
        file: &str,
        limits: Limits,
    ) -> Result<Result<Vec<Found>, String>> {
        let harness = match self.prepared(runner, program, file)? {
            Ok(harness) => harness,
            Err(messages) => return self.ensure_works(runner).map(|()| Err(messages)),
        };
        let limits = Limits::new(TIME_TO_LIST.max(limits.cpu), limits.memory, limits.output);
        let transcript = self.ask(runner, &*harness, file, Vec::new(), limits, Attempt::Plain)?;
        Ok(match transcript.unlisted {
            Some(report) if report.status == Status::Skipped => Ok(Vec::new()),
            Some(report) => Err(report.message),
            None if transcript.is_listed && transcript.run.facts.succeeded() => Ok(transcript.found),
            None => Err(format!("it ended early\n{}", text::excerpt(&transcript.run.stderr, 20, 2000))),
        })
    }

    /// The outcome of the first test, and of as many more as the same run answers.
    pub fn judge(&self, runner: &Runner, program: &Program, tests: &[TestId], limits: Limits) -> Result<Vec<Judged>> {
        let file = &tests[0].file;
        let in_file = tests.iter().take_while(|test| test.file == *file).count();
        let harness = match self.prepared(runner, program, file)? {
            Ok(harness) => harness,
            Err(messages) => return self.ensure_works(runner).map(|()| vec![outcome::uncompiled(&messages); in_file]),
        };
        let sharing = 1 + tests[1..].iter().take_while(|test| harness.goes_on_to(&test.file)).count();
        let with_grace = Limits { cpu: limits.cpu.mul_f64(GRACE), ..limits };
        Attempt::Plain.settle(&program.name(), |attempt| {
            let count = if attempt == Attempt::Alone { 1 } else { sharing };
            let keys = tests[..count].iter().map(|test| &*test.key).collect();
            let mut transcript = self.ask(runner, &*harness, file, keys, with_grace, attempt)?;
            transcript.reports.truncate(count);
            let reading = Reading { transcript: &transcript, limits, language: &program.source.language.rules };
            let (mut judged, doubt) = reading.outcomes();
            if transcript.started == 0 && harness.loads_first() {
                judged.resize(in_file, judged[0].clone());
            }
            Ok((judged, doubt))
        })
    }

    /// Whether a file's tests can be run one after another in one process.
    pub fn can_chain(&self, runner: &Runner, program: &Program, file: &str) -> Result<bool> {
        Ok(self.prepared(runner, program, file)?.is_ok_and(|harness| harness.goes_on_to(file)))
    }

    fn ask(
        &self,
        runner: &Runner,
        harness: &dyn Harness,
        file: &str,
        keys: Vec<&str>,
        limits: Limits,
        attempt: Attempt,
    ) -> Result<Transcript> {
        let mut request = Request { token: protocol::new_token()?, file, keys, limits, attempt };
        let mut transcript = harness.run(runner, &request)?;
        // Load may have held up the framework's start.
        if !transcript.is_ready && attempt != Attempt::Alone {
            request.attempt = Attempt::Alone;
            transcript = harness.run(runner, &request)?;
        }
        let facts = transcript.run.facts;
        if !transcript.is_ready && !harness.may_fail_to_start(&facts) {
            // The submission may have printed a hidden file.
            let said = if Suite::is_hidden(file) { "".into() } else { String::from_utf8_lossy(&transcript.run.stderr) };
            let said = said.lines().rfind(|line| !line.starts_with([' ', '\t'])).unwrap_or("it does not start");
            let unlisted = transcript.unlisted.or(transcript.reports.into_iter().next());
            let said = unlisted.filter(|_| !Suite::is_hidden(file)).map_or(said.into(), |report| report.message);
            return Err(self.broken(anyhow!(text::excerpt(said.trim().as_bytes(), 5, 500))));
        }
        Ok(transcript)
    }

    fn broken(&self, cause: Error) -> Error {
        cause.context(format!("{} does not work on this machine; {}", self.unit, self.unit.how_to_install()))
    }

    fn prepared(&self, runner: &Runner, program: &Program, file: &str) -> Result<Prepared> {
        let mut all = self.prepared.lock().unwrap();
        let known = all.iter().find(|(key, name, _)| *key == program.key && name == file).map(|it| it.2.clone());
        let cell = known.unwrap_or_else(|| {
            let cell = Shared::default();
            all.truncate(REMEMBERED);
            all.push_front((program.key, file.into(), cell.clone()));
            cell
        });
        drop(all);
        let prepare = || self.framework.prepare(runner, program, &self.assignment.suite.view(file), file);
        let prepared = cell.get_or_init(|| prepare().map_err(|error| format!("{error:#}")));
        prepared.clone().map_err(|why| self.broken(anyhow!(why)))
    }

    /// A student is blamed for tests that do not build only after this has passed.
    fn ensure_works(&self, runner: &Runner) -> Result<()> {
        let jars: Vec<_> = self.assignment.provided.iter().filter(|it| it.name.ends_with(".jar")).cloned().collect();
        let any_works = || {
            let examples = EXAMPLES.iter().filter(|example| example.unit == self.unit);
            let mut results = examples.map(|example| example.run(runner, &self.assignment.languages, &jars));
            let first = results.next().unwrap_or(Ok(()));
            first.or_else(|error| results.find(Result::is_ok).unwrap_or(Err(error)))
        };
        let works = self.works.get_or_init(|| any_works().map_err(|error| error.root_cause().to_string()));
        works.clone().map_err(|why| self.broken(anyhow!(why)))
    }
}

impl Example {
    /// Fails unless its test is found and passes.
    pub fn run(&self, runner: &Runner, languages: &Languages, provided: &[SourceFile]) -> Result<()> {
        let [(name, code), (test, test_code)] = self.files;
        let file = format!("{PUBLIC}/{test}");
        let assignment = Assignment {
            id: "example".into(),
            languages: languages.clone(),
            submit: vec![name.into()],
            provided: provided.into(),
            suite: Suite { files: vec![SourceFile::new(&file, test_code)], groups: Vec::new() },
        };
        let tester = Tester::new(self.unit, assignment)?;
        let source = tester.framework.source([&[SourceFile::new(name, code)], provided].concat())?;
        let program = framework::build(runner, &source)?.map_err(Error::msg)?;
        if let Err(messages) = tester.prepared(runner, &program, &file)? {
            bail!(messages);
        }
        let limits = StatedLimits { time: Duration::from_secs(10), ..StatedLimits::default() }.of_run();
        let found = tester.find(runner, &program, &file, limits)?.map_err(Error::msg)?;
        let key = found.first().context("it finds no test")?.key.clone();
        let outcome = tester.judge(runner, &program, &[TestId { file, key }], limits)?.swap_remove(0).outcome;
        ensure!(outcome.verdict == Verdict::Ac, "a small test fails: {}", outcome.reason.unwrap_or_default());
        Ok(())
    }
}
