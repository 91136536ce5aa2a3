//! The kind: a submission becomes a library, and each test function a test.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::entries::{self, Entry, GroupRule};
use super::framework::Assignment;
use super::frameworks::RawUnit;
use super::suite::{PUBLIC, Suite};
use super::tester::{TestId, Tester};
use super::{leftovers, list};
use crate::input::Fault;
use crate::kinds::{Description, Kind, SourceRules};
use crate::language::{self, Gathered, Source, SourceFile, Unclear, paths};
use crate::runner::{Outcome, Runner, TestRun};
use crate::store::{self, Hash, Key};
use crate::syntax::Grammar;
use crate::test::{SAMPLES, StatedLimits, Test, TestSet};
use crate::text;
use crate::units::ByteSize;

/// What a spec says about its unit tests.
pub struct UnitSpec<'a> {
    pub raw: &'a RawUnit,
    /// The problem's folder, and then those that it extends.
    pub dirs: &'a [PathBuf],
    /// Without the samples.
    pub groups: Vec<GroupRule>,
    pub reference: Option<&'a Path>,
    /// The tests in `tests/` that students may see.
    pub public: &'a [String],
    pub source_rules: &'a SourceRules,
}

/// Where the list of tests comes from.
#[derive(Debug)]
enum Origin {
    Reference(PathBuf),
    Carried(Vec<Entry>),
}

#[derive(Debug)]
pub struct Unit {
    tester: Tester,
    origin: Origin,
    /// Without the samples.
    groups: Vec<GroupRule>,
    /// The framework's, once the tests have been listed.
    identity: OnceLock<Option<Hash>>,
}

impl Unit {
    pub fn new(spec: UnitSpec) -> Result<Self, Fault> {
        let fault = |error: anyhow::Error| Fault::at(&["unit"], format!("{error:#}"));
        let SourceRules { languages, problem, staff_files, sanitize, .. } = spec.source_rules;
        if staff_files.submit.is_empty() {
            return Err(Fault::at(&["unit"], "add `submit`, with the names of the files that the tests import"));
        }
        if sanitize.is_some() {
            return Err(Fault::at(&["sanitize"], "unit tests are not run with the sanitizers; remove this"));
        }
        if spec.reference.is_some() && !spec.public.is_empty() {
            return Err(Fault::at(&["public"], "a unit test is public if its file is in samples/; move it there"));
        }
        let groups = spec.groups;
        let mut suite =
            Suite::read(spec.dirs, groups.iter().map(|group| group.name.clone()).collect()).map_err(fault)?;
        // The tests would use such a file in place of every student's. Doctest reads only its docstrings.
        suite.files.retain(|file| *spec.raw == RawUnit::Doctest || !Suite::is_copy(&file.name, &staff_files.submit));
        let assignment = Assignment {
            id: problem.clone(),
            languages: languages.clone(),
            submit: staff_files.submit.clone(),
            provided: staff_files.provided.clone(),
            suite,
        };
        let origin = match spec.reference {
            Some(path) => Origin::Reference(path.into()),
            None => Origin::Carried(carried(spec.dirs).map_err(fault)?),
        };
        Ok(Self {
            tester: Tester::new(*spec.raw, assignment).map_err(fault)?,
            origin,
            groups,
            identity: OnceLock::new(),
        })
    }

    fn suite(&self) -> &Suite {
        &self.tester.assignment.suite
    }

    /// Runs the reference, unless it has passed the same tests before.
    fn entries_of(
        &self,
        path: &Path,
        runner: &Runner,
        rules: &SourceRules,
        limits: StatedLimits,
    ) -> Result<Vec<Entry>> {
        let files = Source::list(path)?;
        let rules = rules.for_reference(&files);
        let cannot = || format!("cannot use {}", path.display());
        let own = rules.gather(files.clone()).with_context(cannot)?.files.into_iter().map(|it| it.name).collect_vec();
        let is_copy = |file: &&SourceFile| self.tester.unit != RawUnit::Doctest && Suite::is_copy(&file.name, &own);
        if let Some(file) = self.suite().files.iter().find(is_copy) {
            bail!("the tests would use {} in place of each student's file; remove it", file.name);
        }
        let source = self.source(files, &rules).with_context(cannot)?;
        let time = limits.time.mul_f64(source.language.rules.time_factor.unwrap_or(1.0));
        let limits = StatedLimits { time, ..limits }.of_run();
        let key = Key::new("unit tests").hash(runner.builder.key(&source)?).hash(Suite::hash(&self.suite().files)?);
        let key = key.settings(&(&self.identity, &self.suite().groups, limits));
        let cached = runner.cache.join("unit-tests").join(key.finish().short());
        let passed = match store::load(&cached) {
            Some(passed) => passed,
            None => {
                let reference = runner.build_or_fail(Ok(source), path)?;
                let passed = list::passed_by(&reference, &self.tester, runner, limits)?;
                store::save(&cached, &passed)?;
                passed
            }
        };
        entries::entries(&passed, self.suite(), &self.groups)
    }

    fn set_of(&self, entries: &[Entry]) -> Result<TestSet> {
        // With no other test, the samples have to carry the points.
        let is_scored = entries.iter().any(|entry| entry.group != PUBLIC);
        let mut tests = Vec::new();
        for of_file in entries.chunk_by(|a, b| a.id.file == b.id.file) {
            let seen = Suite::hash(self.suite().view(&of_file[0].id.file).files)?.to_string();
            for Entry { name, group, id } in of_file {
                let group = match self.groups.iter().position(|rule| rule.name == *group) {
                    Some(at) => SAMPLES + 1 + at,
                    None if group == PUBLIC => SAMPLES + usize::from(!is_scored),
                    None => bail!("{} puts `{name}` in the group `{group}`, which the spec lacks", entries::FILE),
                };
                let input = serde_json::to_vec(id)?.into();
                tests.push(Test::new(name, group, Suite::is_hidden(&id.file), input, seen.clone().into())?);
            }
        }
        for (at, group) in self.groups.iter().enumerate().filter(|(_, group)| !group.has_rules) {
            ensure!(tests.iter().any(|test| test.group == SAMPLES + 1 + at), "the group `{}` has no tests", group.name);
        }
        let id = tests.iter().fold(Key::new("set"), |key, test| key.hash(test.hash));
        Ok(TestSet { id: id.finish().short(), tests })
    }
}

fn carried(dirs: &[PathBuf]) -> Result<Vec<Entry>> {
    let path = dirs.iter().map(|dir| dir.join(entries::FILE)).find(|path| path.exists());
    let path = path.context("add a `reference`; the tests are those that it passes")?;
    serde_json::from_str(&text::read(&path, ByteSize::mib(64))?)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// A test's input says where it is. Its answer is the hash of the files that it sees.
fn id_of(test: &Test) -> Result<TestId> {
    Ok(serde_json::from_slice(&test.input.bytes()?)?)
}

/// As UTF-8, which every compiler takes. It is read once, so that what is hashed is what is built.
fn as_code(file: SourceFile, repairs: &mut Vec<String>) -> Result<SourceFile> {
    let Some(grammar) = Grammar::of_extension(paths::extension(&file.name)) else { return Ok(file) };
    let bytes = file.data.bytes()?;
    let mut code = text::decode(&bytes);
    if code.as_bytes() != &*bytes {
        repairs.push(format!("saved {} as plain UTF-8", file.name));
        code = if grammar == Grammar::Python { language::declared_as_utf8(&code) } else { code };
    }
    Ok(SourceFile::new(&file.name, code))
}

impl Kind for Unit {
    fn source(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Source> {
        let mut gathered = source_rules.gather(files)?;
        leftovers::leave_out(&mut gathered, &self.tester)?;
        let Gathered { files, mut repairs, guess } = gathered;
        ensure!(!files.is_empty(), Unclear("it has only copies of the problem's tests".into()));
        let provided = &self.tester.assignment.provided;
        let own = files.into_iter().map(|file| as_code(file, &mut repairs)).collect::<Result<Vec<_>>>()?;
        let mut source = self.tester.framework.source([&own[..], provided].concat())?;
        let is_kept = |name: &String| source.files.iter().any(|file| file.name == *name);
        source.choice.judged = own.into_iter().map(|file| file.name).filter(is_kept).collect();
        source.choice.provided = provided.iter().map(|file| file.name.clone()).collect();
        source.choice.guess = guess.or(source.choice.guess);
        source.repairs.splice(..0, repairs);
        Ok(source)
    }

    fn reference(&self, files: Vec<SourceFile>, source_rules: &SourceRules) -> Result<Option<Source>> {
        self.source(files, source_rules).map(Some)
    }

    fn list_tests(&self, runner: &Runner, source_rules: &SourceRules, limits: StatedLimits) -> Result<Option<TestSet>> {
        // Without one, every run is a JE that says why.
        self.identity.get_or_init(|| self.tester.framework.identity(runner).ok());
        self.tester.framework.speed_up_builds(runner);
        match &self.origin {
            Origin::Reference(path) => self.set_of(&self.entries_of(path, runner, source_rules, limits)?).map(Some),
            Origin::Carried(entries) => self.set_of(entries).map(Some),
        }
    }

    fn reads_test_folders(&self) -> bool {
        true
    }

    fn callers(&self) -> &[SourceFile] {
        &self.suite().files
    }

    fn test_files(&self, tests: &[&Test]) -> Result<Option<Vec<SourceFile>>> {
        let entry = |test: &&Test| {
            let group = test.group.checked_sub(SAMPLES + 1).map_or(PUBLIC, |at| &self.groups[at].name);
            Ok(Entry { name: test.name.clone(), group: group.into(), id: id_of(test)? })
        };
        let entries = tests.iter().map(entry).collect::<Result<Vec<_>>>()?;
        let has_hidden = tests.iter().any(|test| test.hidden);
        let mut files = self.suite().files.clone();
        files.retain(|file| has_hidden || !Suite::is_hidden(&file.name));
        if let Origin::Reference(path) = &self.origin {
            let answers = Source::list(path)?.into_iter().filter(|it| it.data.size().is_ok_and(|size| size > 0));
            let answers = answers.map(|file| file.data.hash()).collect::<Result<Vec<_>>>()?;
            let is_answer = |file: &&SourceFile| file.data.hash().is_ok_and(|hash| answers.contains(&hash));
            if let Some(file) = files.iter().filter(|file| !Suite::is_hidden(&file.name)).find(is_answer) {
                bail!("{} cannot be exported, because that would give away {}", file.name, path.display());
            }
        }
        files.push(SourceFile::new(entries::FILE, serde_json::to_string_pretty(&entries)? + "\n"));
        Ok(Some(files))
    }

    fn judge(&self, test_run: &TestRun, later: &[Test]) -> Result<Vec<Outcome>> {
        let TestRun { runner, program, test, limits, .. } = *test_run;
        let alike = later.iter().take_while(|other| other.hidden == test.hidden);
        let ids = [test].into_iter().chain(alike).map(id_of).collect::<Result<Vec<_>>>()?;
        let judged = self.tester.judge(runner, program, &ids, limits)?;
        let mut outcomes = judged.into_iter().map(|judged| judged.outcome).collect_vec();
        for (detail, id) in outcomes.iter_mut().zip(ids).filter_map(|(it, id)| Some((it.detail.as_mut()?, id))) {
            detail.test_file = id.file;
        }
        Ok(outcomes)
    }

    fn verdict_settings(&self) -> &dyn Debug {
        &self.identity
    }

    fn description(&self) -> Result<Description> {
        Ok(Description {
            keys: [("unit".into(), serde_yaml::to_value(self.tester.unit)?)].into_iter().collect(),
            packages: self.tester.unit.packages(),
            not_a_program: Some("code for unit tests"),
            ..Description::default()
        })
    }
}
