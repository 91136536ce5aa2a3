//! GoogleTest. Each file of tests becomes a program, which is run once for each test.

use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::framework::{self, Assignment, Framework, Harness, Prepared};
use super::protocol::{Found, Request, Transcript};
use super::suite::View;
use crate::build::Program;
use crate::data::Data;
use crate::language::{DRIVER, Language, Source, SourceFile, paths};
use crate::runner::Runner;
use crate::sandbox::{Ending, Facts};
use crate::store::{Hash, Key};
use crate::syntax::{self, Grammar, Outline};

const MACROS: &str = "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P GTEST_TEST GTEST_TEST_F";
const CODE: [&str; 7] = ["c", "cc", "cpp", "cxx", "h", "hh", "hpp"];

/// The first definition of a name counts. So a `main` of the student's is left out, and so is a second copy of a
/// file that a test includes. The framework comes before the student's code, which then cannot replace it.
const LINK: &str = "-o {binary} -s -Wl,--wrap=main,--allow-multiple-definition {sources} -lgmock -lgtest {included}";

/// Where the framework's files lie, so that a new version is noticed.
fn installed() -> Vec<String> {
    let libraries = ["lib".into(), "lib64".into(), format!("lib/{}-linux-gnu", env::consts::ARCH)];
    let parts = |name| libraries.iter().map(move |dir| format!("{dir}/lib{name}.a")).chain([format!("include/{name}")]);
    let parts = ["gtest", "gmock"].into_iter().flat_map(parts);
    let paths = parts.flat_map(|part| ["/usr", "/usr/local"].map(|prefix| format!("{prefix}/{part}")));
    paths.filter(|path| Path::new(path).exists()).collect()
}

#[derive(Debug)]
pub struct GoogleTest {
    assignment: Arc<Assignment>,
    /// For the student's code, which may be C.
    language: Arc<Language>,
    /// For the tests.
    compiler: Arc<Language>,
    linker: Arc<Language>,
    harness: Source,
    /// The suite's sources that hold tests. The others are helpers.
    test_files: BTreeSet<String>,
    /// Those that have a `main`.
    main_files: BTreeSet<String>,
    /// What they define for the linker.
    symbols: BTreeSet<String>,
}

impl GoogleTest {
    pub fn new(assignment: Arc<Assignment>) -> Result<Self> {
        let cpp = assignment.language("cpp")?;
        let work = || assignment.submit.iter().chain(assignment.provided.iter().map(|file| &file.name));
        let is_c = work().any(|name| name.ends_with(".c")) && !work().any(|name| cpp.owns(name));
        let own = if is_c { assignment.language("c")? } else { cpp };
        let folders = work()
            .filter(|name| is_header(name) || name.ends_with('/'))
            .filter_map(|name| Some(name.rsplit_once('/')?.0));
        let includes = folders.chain(["."]).unique().map(|folder| format!("-I{folder}")).collect_vec();
        let to_objects = [includes, framework::words("-c {sources}")].concat();
        let language = framework::compiling(own, [flags(own)?, to_objects.clone()].concat(), |_| ());

        // The optimiser would take longer than the tests do. The course's warnings are for students' code.
        let plain = flags(cpp)?.into_iter().filter(|flag| !flag.starts_with("-O") && !flag.starts_with("-Werror"));
        let plain = plain.collect_vec();
        let compiler = framework::compiling(cpp, [plain.clone(), to_objects].concat(), |rules| {
            rules.reads.extend(installed());
        });
        let libraries = cpp.rules.compile.iter().filter(|word| word.starts_with("-l")).cloned().collect();
        let linker = framework::linking(cpp, [plain, framework::words(LINK), libraries].concat(), |rules| {
            rules.extensions = vec!["o".into()];
            rules.reads.extend(installed());
        });
        let files = [("harness.cpp", include_str!("harness.cpp")), ("main.cpp", include_str!("main.cpp"))];
        let harness = Source::bare(&compiler, files.map(|(name, code)| SourceFile::new(name, code)).into());

        let [mut test_files, mut main_files, mut symbols] = <[BTreeSet<String>; 3]>::default();
        for file in assignment.suite.files.iter().filter(|file| cpp.owns(&file.name)) {
            let outline = Grammar::Cpp.parse(&file.text()?).outline();
            test_files.extend(outline.mentions(MACROS).then(|| file.name.clone()));
            main_files.extend(outline.can_start.then(|| file.name.clone()));
            symbols.extend(defined(outline));
        }
        Ok(Self { assignment, language, compiler, linker, harness, test_files, main_files, symbols })
    }

    /// Whether one of the suite's files is compiled with this file of tests.
    fn goes_with(&self, other: &str, file: &str) -> bool {
        other == file || !self.test_files.contains(other)
    }

    /// Compiles one file of tests, and the helpers beside it.
    fn compile(&self, runner: &Runner, work: &[SourceFile], view: &View, file: &str) -> Result<Objects> {
        let staff = view.merged().into_iter().filter(|(name, _)| CODE.contains(&paths::extension(name)));
        let staff = staff.filter(|(_, it)| self.goes_with(&it.name, file));
        // They lie in one folder beside the student's files, so `#include "../stack.h"` works too.
        let place = |(name, it): (&str, &SourceFile)| SourceFile::new(format!("{}/{name}", top(view)), it.data.clone());
        let staff = staff.map(place).collect_vec();
        let attempt = |work: Vec<SourceFile>| {
            let uncompiled = work.iter().map(|file| file.name.clone()).collect();
            let mut source =
                Source { main: file.into(), ..Source::bare(&self.compiler, [work, staff.clone()].concat()) };
            source.choice.uncompiled = uncompiled;
            objects(runner, &source)
        };
        // Tests that include only the staff's files are compiled once for the whole class.
        attempt(self.assignment.provided.clone())?.map_or_else(|_| attempt(work.into()), |objects| Ok(Ok(objects)))
    }
}

fn defined(outline: Outline) -> impl Iterator<Item = String> {
    let functions =
        outline.functions.into_iter().filter(|it| !it.is_private && it.owners.is_empty() && it.name != "main");
    functions.map(|function| function.name).chain(outline.globals)
}

fn top<'a>(view: &View<'a>) -> &'a str {
    view.folder.split('/').next().unwrap_or_default()
}

fn is_header(name: &str) -> bool {
    syntax::is_header(paths::extension(name))
}

/// A language's compiler and its flags, without its files.
fn flags(language: &Language) -> Result<Vec<String>> {
    let compile = &language.rules.compile;
    let takes_sources = compile.iter().any(|word| word == "{sources}");
    ensure!(takes_sources, "GoogleTest needs a `compile` for {} that takes {{sources}}", language.rules.name);
    let is_flag = |word: &&String| !["-o", "{binary}", "{sources}"].contains(&word.as_str()) && !word.starts_with("-l");
    Ok(compile.iter().filter(is_flag).cloned().collect())
}

/// The error is the compiler's messages.
type Objects = Result<Vec<Data>, String>;

fn objects(runner: &Runner, source: &Source) -> Result<Objects> {
    Ok(framework::build(runner, source)?.map(|program| objects_of(&program)))
}

/// In the order of their sources.
fn objects_of(program: &Program) -> Vec<Data> {
    let object = |file: &SourceFile| program.dir.join(paths::file_name(&file.name)).with_extension("o");
    program.source.code().map(|file| Data::File(object(file))).collect()
}

impl Framework for GoogleTest {
    fn source(&self, mut files: Vec<SourceFile>) -> Result<Source> {
        let names = files.iter().map(|file| file.name.clone());
        let own = names.filter(|name| self.assignment.is_submitted(name)).collect_vec();
        // An error in a header that nothing else includes is a compile error too.
        let is_alone = !files.iter().any(|file| self.language.owns(&file.name));
        if is_alone {
            let headers = own.iter().filter(|name| paths::extension(name).starts_with('h'));
            let includes = headers.map(|name| format!("#include \"{name}\"\n")).join("");
            files.push(SourceFile::new(format!("{DRIVER}.cpp"), includes));
        }
        let mut source =
            Source { main: own.first().cloned().unwrap_or_default(), ..Source::bare(&self.language, files) };
        for file in source.files.iter().filter(|file| own.contains(&file.name) && self.language.owns(&file.name)) {
            if let Some(name) =
                defined(Grammar::Cpp.parse(&file.text()?).outline()).find(|it| self.symbols.contains(it))
            {
                source.choice.guess = Some(format!("it defines `{name}`, as the tests do, and theirs was used"));
            }
        }
        Ok(source)
    }

    fn may_hold_tests(&self, file: &SourceFile) -> Result<bool> {
        Ok(self.test_files.contains(&file.name))
    }

    fn identity(&self, runner: &Runner) -> Result<Hash> {
        Ok(Key::new("googletest")
            .hash(runner.builder.key(&self.harness)?)
            .hash(self.linker.toolchain()?.identity)
            .settings(&self.linker.rules)
            .finish())
    }

    fn prepare(&self, runner: &Runner, program: &Program, view: &View, file: &str) -> Result<Prepared> {
        let harness = objects(runner, &self.harness)?.map_err(|messages| anyhow!(messages))?;
        let tests = match self.compile(runner, &program.source.files, view, file)? {
            Ok(tests) => tests,
            Err(messages) => return Ok(Err(messages)),
        };
        // A test that includes the student's file holds their `main`.
        let has_main =
            view.merged().values().any(|it| self.main_files.contains(&it.name) && self.goes_with(&it.name, file));
        let staff = if has_main { [tests, harness] } else { [harness, tests] }.into_iter().flatten().enumerate();
        let mut files = staff.map(|(at, data)| SourceFile::new(format!("tests-{at:03}.o"), data)).collect_vec();
        let own = objects_of(program).into_iter().enumerate();
        let own = own.map(|(at, data)| SourceFile::new(format!("submission-{at}.o"), data)).collect_vec();
        let included = own.iter().map(|file| file.name.clone()).collect();
        files.extend(own);
        let mut source = Source { main: file.into(), ..Source::bare(&self.linker, files) };
        source.driver.included = included;
        let working_folder = view.working_folder(&program.source.files, &CODE);
        Ok(framework::build(runner, &source)?.map(|program| Arc::new(TestProgram { program, working_folder }) as _))
    }
}

struct TestProgram {
    program: Arc<Program>,
    working_folder: Vec<SourceFile>,
}

impl Harness for TestProgram {
    fn may_fail_to_start(&self, facts: &Facts) -> bool {
        matches!(facts.ending, Ending::Signal(_))
    }

    fn run(&self, runner: &Runner, request: &Request) -> Result<Transcript> {
        let mut command = self.program.command(request.limits)?;
        command
            .argv
            .push(request.keys.first().map_or("--gtest_list_tests".into(), |key| format!("--gtest_filter={key}")));
        let mut transcript =
            framework::run_among(runner, &self.working_folder, command, request.token.clone().into(), request)?;
        if request.keys.is_empty() {
            transcript.found = listed(&transcript.printed).context("cannot read GoogleTest's list of tests")?;
            transcript.is_listed = true;
        }
        transcript.charge_whole_run();
        for report in &mut transcript.reports {
            report.output = transcript.printed.clone();
        }
        Ok(transcript)
    }
}

/// Reads what `--gtest_list_tests` prints: each suite, and its tests indented beneath it.
fn listed(printed: &str) -> Option<Vec<Found>> {
    let mut suite = None;
    let mut found = Vec::new();
    for line in printed.lines() {
        let (name, parameter) = line.split_once("  # ").unwrap_or((line, ""));
        match name.strip_prefix("  ") {
            None => suite = name.strip_suffix('.').or(suite),
            Some(test) => {
                // As in `Prefix/Suite.Test/0` for a value, and `Suite/0.Test` for a type.
                let is_number = |part: &&str| part.parse::<u32>().is_ok();
                let owner = suite?.split('/').rfind(|part| !is_number(part))?.into();
                let (function, case) = test.split_once('/').unwrap_or((test, ""));
                let label = parameter.strip_prefix("GetParam() = ").unwrap_or(case).into();
                found.push(Found { key: format!("{}.{test}", suite?), owner, function: function.into(), label });
            }
        }
    }
    Some(found)
}
