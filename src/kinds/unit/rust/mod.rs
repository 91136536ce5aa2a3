//! Rust's `#[test]`. The submission is a library, and each file of tests is a program that uses it, as under Cargo.

use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::framework::{self, Assignment, Framework, Harness, Prepared};
use super::protocol::{Found, Report, Request, Status, Transcript};
use super::suite::View;
use crate::build::Program;
use crate::data::Data;
use crate::language::{DRIVER, Language, Source, SourceFile, paths};
use crate::runner::Runner;
use crate::sandbox::{Ending, Facts};
use crate::store::{Hash, Key};
use crate::syntax::{Grammar, Token};

const HARNESS: &str = include_str!("templates/harness.rs");

/// As with `cargo test`, an overflow panics.
const FLAGS: &str = "--edition {edition} -C debug-assertions=on -C codegen-units=1 --cap-lints allow";

/// The exit code after a test has failed.
const FAILED: Ending = Ending::Exit(101);

#[derive(Debug)]
pub struct Rust {
    assignment: Arc<Assignment>,
    /// The library's first file, and the name that the tests know it by.
    root: String,
    name: String,
    edition: Option<String>,
    language: Arc<Language>,
    /// For the tests.
    compiler: Arc<Language>,
}

impl Rust {
    pub fn new(assignment: Arc<Assignment>) -> Result<Self> {
        let work = || assignment.submit.iter().chain(assignment.provided.iter().map(|file| &file.name));
        let first = work().find(|name| name.ends_with(".rs") || name.ends_with('/'));
        let first = first.context("`submit` names no Rust file")?;
        let root = match work().find(|name| paths::file_name(name) == "lib.rs") {
            Some(root) => root.clone(),
            None if first.ends_with('/') || first.contains('*') => paths::join(paths::folder(first), "lib.rs"),
            None => first.clone(),
        };
        let manifest = assignment.provided.iter().find(|file| file.name == "Cargo.toml");
        let manifest: toml::Table =
            manifest.map_or(Ok(String::new()), SourceFile::text)?.parse().context("provided/Cargo.toml")?;
        let said = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let stem = Some(paths::file_name(&root).trim_end_matches(".rs")).filter(|stem| !["lib", "main"].contains(stem));
        let name = said("lib", "name").or(said("package", "name")).or(stem).unwrap_or(&assignment.id).replace('-', "_");
        let edition = said("package", "edition").map(String::from);

        let rust = assignment.language("rust")?;
        let rustc = rust.rules.compile.first().filter(|word| word.contains("rustc")).map_or("rustc", String::as_str);
        let compile = format!("{rustc} {FLAGS} -O --crate-type lib --crate-name {name} -o lib{name}.rlib {{main}}");
        let language = framework::compiling(rust, framework::words(&compile), |_| ());
        let link = format!(
            "{rustc} {FLAGS} --test --crate-name {DRIVER} --extern {name}=lib{name}.rlib -C strip=symbols -C link-arg=-Wl,--wrap=main \
             -o {{binary}} {{main}}"
        );
        let compiler = framework::linking(rust, framework::words(&link), |_| ());
        Ok(Self { assignment, root, name, edition, language, compiler })
    }

    /// The file that `rustc` starts in, for a file of tests.
    fn start(&self, tests: &SourceFile) -> Result<SourceFile> {
        let code = tests.text()?;
        let mut harness = format!("\nmod {DRIVER}_harness {{\n{HARNESS}}}\n");
        // These editions insist on words that older compilers refuse.
        if self.edition.as_deref() >= Some("2024") {
            harness =
                harness.replace("extern \"C\" {", "unsafe extern \"C\" {").replace("no_mangle", "unsafe(no_mangle)");
        }
        let names_library = |(before, word, after): (Token, Token, Token)| {
            word.text == self.name && (["use", "mod", "crate"].contains(&before.text) || after.text == "::")
        };
        if Grammar::Rust.parse(&code).code_tokens().into_iter().tuple_windows().any(names_library) {
            return Ok(SourceFile::new(&tests.name, code + &harness));
        }
        // It was written as a module of the library, and starts with `use super::*` or `use crate::`.
        let (name, path) = (&self.name, &tests.name);
        let module = format!("pub use {name}::*;\n#[path = {path:?}]\nmod {DRIVER};");
        Ok(SourceFile::new(format!("{DRIVER}.rs"), module + &harness))
    }
}

impl Framework for Rust {
    fn source(&self, files: Vec<SourceFile>) -> Result<Source> {
        Ok(Source { main: self.root.clone(), edition: self.edition.clone(), ..Source::bare(&self.language, files) })
    }

    fn may_hold_tests(&self, file: &SourceFile) -> Result<bool> {
        let is_crate = file.name.ends_with(".rs") && !file.name.ends_with("/mod.rs");
        Ok(is_crate && Grammar::Rust.parse(&file.text()?).outline().mentions("test"))
    }

    fn identity(&self, _: &Runner) -> Result<Hash> {
        let key = Key::new("rust").hash(self.language.toolchain()?.identity);
        Ok(key.settings(&self.compiler.rules).bytes(HARNESS).finish())
    }

    fn prepare(&self, runner: &Runner, program: &Program, view: &View, file: &str) -> Result<Prepared> {
        let work = &program.source.files;
        let tests = view.files.iter().find(|it| it.name == file).with_context(|| format!("{file} is missing"))?;
        let start = self.start(tests)?;
        let library = format!("lib{}.rlib", self.name);
        let library = SourceFile::new(&library, Data::File(program.dir.join(&library)));
        // `mod stack;` finds the student's file, and `mod common;` a helper from any of the folders.
        let own = work.iter().filter(|it| self.assignment.is_submitted(&it.name));
        let beside = own.map(|it| (paths::file_name(&it.name), it)).chain(view.merged());
        let beside = beside.map(|(name, it)| SourceFile::new(format!("{}/{name}", view.folder), it.data.clone()));
        let files = [start.clone(), library].into_iter().chain(beside).chain(work.iter().cloned());
        let files = files.unique_by(|file| file.name.clone()).collect();
        let source = Source { main: start.name, edition: self.edition.clone(), ..Source::bare(&self.compiler, files) };
        let working_folder = view.working_folder(work, &["rs"]);
        let own_tests = format!("{}::", paths::file_name(&self.root).trim_end_matches(".rs"));
        let is_module = Grammar::Rust
            .parse(&tests.text()?)
            .outline()
            .imports
            .iter()
            .any(|it| !it.is_library && it.name == self.name);
        let own_tests = is_module.then_some(own_tests);
        Ok(framework::build(runner, &source)?
            .map(|program| Arc::new(TestProgram { program, working_folder, own_tests }) as _))
    }
}

struct TestProgram {
    program: Arc<Program>,
    working_folder: Vec<SourceFile>,
    /// How the names of the submission's own tests start, if it is a module of this program.
    own_tests: Option<String>,
}

impl TestProgram {
    fn listed(&self, printed: &str) -> Vec<Found> {
        let keys = printed.lines().filter_map(|line| line.strip_suffix(": test"));
        let keys = keys.filter(|key| self.own_tests.as_ref().is_none_or(|start| !key.starts_with(start)));
        let found = |key: &str| {
            let name = key.trim_start_matches(&format!("{DRIVER}::"));
            let (owner, function) = name.rsplit_once("::").unwrap_or(("", name));
            Found { key: key.into(), owner: owner.replace("::", "."), function: function.into(), ..Found::default() }
        };
        keys.map(found).collect()
    }
}

impl Harness for TestProgram {
    fn may_fail_to_start(&self, facts: &Facts) -> bool {
        matches!(facts.ending, Ending::Signal(_))
    }

    fn run(&self, runner: &Runner, request: &Request) -> Result<Transcript> {
        let mut command = self.program.command(request.limits)?;
        command.argv.extend(match request.keys.first() {
            Some(key) => framework::words(&format!("{key} --exact --nocapture --test-threads=1 --format=terse")),
            None => framework::words("--list"),
        });
        let mut transcript =
            framework::run_among(runner, &self.working_folder, command, request.token.clone().into(), request)?;
        transcript.found = self.listed(if request.keys.is_empty() { &transcript.printed } else { "" });
        transcript.is_listed = true;
        let printed = std::mem::take(&mut transcript.printed);
        let summary = printed.lines().rfind(|line| line.starts_with("test result: ")).unwrap_or_default();
        // What is printed can turn a pass into a failure here, but never a failure into a pass.
        if transcript.run.facts.ending == FAILED && !summary.is_empty() && !request.keys.is_empty() {
            let stderr = String::from_utf8_lossy(&transcript.run.stderr);
            let report = Report::new(Status::Failed, &failure(&stderr, &printed));
            transcript.reports = vec![Report { output: output(&printed, request.keys[0]).into(), ..report }];
        } else if let Some(report) = transcript.reports.first_mut().filter(|_| !summary.contains(" 1 passed")) {
            report.status = if summary.contains(" 1 ignored") { Status::Skipped } else { Status::Absent };
        }
        transcript.charge_whole_run();
        Ok(transcript)
    }
}

/// What a failed test printed, between the framework's lines.
fn output<'a>(stdout: &'a str, key: &str) -> &'a str {
    let rest = stdout.split_once("running 1 test\n").unwrap_or_default().1;
    rest.rsplit_once(&format!("{key} --- FAILED")).or(rest.rsplit_once("F\nfailures:")).unwrap_or_default().0
}

/// The panic, or else what the framework says of a test that should have had one.
fn failure(stderr: &str, stdout: &str) -> String {
    let panic = stderr.rfind("thread '").and_then(|at| Some(stderr[at..].split_once("' ")?.1));
    // The number of the thread differs from run to run.
    let panic = panic.and_then(|panic| Some(&panic[panic.find("panicked at")?..])).unwrap_or(stderr);
    let lines = panic.lines().filter(|line| !line.contains("RUST_BACKTRACE"));
    lines.chain(stdout.lines().filter(|line| line.starts_with("note: "))).join("\n")
}
