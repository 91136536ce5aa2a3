//! JUnit 4 and 5. One JVM runs many tests, each with classes that are loaded afresh.

mod compiler;
mod jars;
mod jvm;
mod names;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::framework::{self, Assignment, Framework, Harness, Prepared};
use super::protocol::{Request, Transcript};
use super::suite::View;
use crate::build::Program;
use crate::data::Data;
use crate::language::{Language, Languages, Source, SourceFile, paths};
use crate::runner::Runner;
use crate::store::Hash;
use crate::syntax::Grammar;
use crate::units::ByteSize;
use compiler::{Class, Compiled, Compilers};
use jars::Version;
use jvm::Jvm;
use names::TestNames;

/// What the JVM and JUnit may take besides the limits of a test.
const OWN_TIME: Duration = Duration::from_secs(4);
const OWN_MEMORY: ByteSize = ByteSize::mib(16);

const HARNESS: [(&str, &str); 6] = [
    ("Compiler.java", include_str!("Compiler.java")),
    ("Framework.java", include_str!("Framework.java")),
    ("Result.java", include_str!("Result.java")),
    ("Run.java", include_str!("Run.java")),
    ("TestLoader.java", include_str!("TestLoader.java")),
    ("Wire.java", include_str!("Wire.java")),
];

#[derive(Debug)]
pub struct JUnit {
    assignment: Arc<Assignment>,
    /// Java, with the jars on the compiler's class path.
    language: Arc<Language>,
    versions: Vec<&'static Version>,
    /// The provided ones, by their names, and then the machine's.
    jars: Vec<String>,
    /// It holds the provided jars too.
    harness: Source,
    /// For each of the suite's sources, the path that its package asks for.
    paths: BTreeMap<String, String>,
    names: TestNames,
    compilers: Arc<Compilers>,
    jvm: OnceLock<Arc<Jvm>>,
}

impl JUnit {
    pub fn new(assignment: Arc<Assignment>) -> Result<Self> {
        let mut names = TestNames::new(assignment.submit.iter().chain(assignment.provided.iter().map(|it| &it.name)));
        let mut paths = BTreeMap::new();
        for file in assignment.suite.files.iter().filter(|file| file.name.ends_with(".java")) {
            let outline = Grammar::Java.parse(&file.text()?).outline();
            let folders = outline.package.split('.').filter(|part| !part.is_empty());
            paths.insert(file.name.clone(), folders.chain([paths::file_name(&file.name)]).join("/"));
            names.add(outline);
        }
        let versions = jars::versions(&names.imports);
        let mut files: Vec<_> = assignment.provided.iter().filter(|it| it.name.ends_with(".jar")).cloned().collect();
        let of_machine = jars::of_machine(&versions, &files)?;
        let jars = files.iter().map(|jar| jar.name.clone()).chain(of_machine.clone()).collect_vec();

        let java = assignment.language("java")?;
        let mut compile = java.rules.compile.0.clone();
        compile.extend(["-cp".into(), jars.iter().map(String::as_str).chain(["."]).join(":")]);
        let language = framework::compiling(java, compile, |rules| {
            rules.reads.extend(of_machine);
            rules.run = java.rules.run.clone();
        });

        files.extend(HARNESS.iter().map(|(name, code)| SourceFile::new(*name, *code)));
        files.extend(versions.iter().map(|version| SourceFile::new(format!("{}.java", version.class), version.code)));
        // The course's own flags, such as `-Werror`, are for students' code.
        let mut plain = vec![language.rules.compile.first().cloned().unwrap_or("javac".into())];
        plain.extend(framework::words("-J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -XDstringConcat=inline"));
        plain.extend(framework::words("-proc:none -d . {sources} -cp"));
        plain.extend(language.rules.compile.last().cloned());
        let harness =
            Source::bare(&framework::compiling(&language, plain, |rules| rules.run = java.rules.run.clone()), files);
        Ok(Self {
            assignment,
            language,
            versions,
            jars,
            harness,
            paths,
            names,
            compilers: Arc::default(),
            jvm: OnceLock::new(),
        })
    }

    fn jvm(&self, runner: &Runner) -> Result<Arc<Jvm>> {
        if let Some(jvm) = self.jvm.get() {
            return Ok(jvm.clone());
        }
        let harness = framework::build(runner, &self.harness)?.map_err(|messages| anyhow!(messages))?;
        let versions = self.versions.iter().map(|version| version.class.into()).collect();
        Ok(self.jvm.get_or_init(|| Arc::new(Jvm::new(harness, &self.jars, versions))).clone())
    }

    /// Has the running compilers build the submissions too, unless the course has flags of its own for those.
    fn add_shortcut(&self, runner: &Runner) -> Result<()> {
        let usual = Languages::new(toml::Table::new(), "/".as_ref())?;
        if usual.get("java").map(|java| &java.rules.compile.0)
            != Some(&self.assignment.language("java")?.rules.compile.0)
        {
            return Ok(());
        }
        let (sandbox, compilers, command) =
            (runner.sandbox.clone(), self.compilers.clone(), self.jvm(runner)?.compiler()?);
        let compile = move |source: &Source| {
            let place = |file: &SourceFile| SourceFile::new(format!("sources/{}", file.name), file.data.clone());
            let named = source.code().map(|file| &*file.name).collect_vec();
            let classes = compilers.compile(&sandbox, &command, &named, &source.code().map(place).collect_vec());
            let file = |(name, class): (String, Class)| SourceFile::new(name.replace('.', "/") + ".class", class.code);
            Some(classes.ok()?.ok()?.into_iter().map(file).collect())
        };
        runner.builder.add_quick_compiler(&self.language, Arc::new(compile));
        Ok(())
    }

    /// The program's classes, as files.
    fn classes_of(&self, program: &Program) -> Result<Vec<SourceFile>> {
        let mut classes = Vec::new();
        for entry in walkdir::WalkDir::new(&program.dir).sort_by_file_name() {
            let path = entry?.into_path();
            let name = path.strip_prefix(&program.dir)?.to_string_lossy().into_owned();
            let class = paths::file_name(&name).strip_suffix(".class");
            if !name.starts_with('.') && class.is_some_and(|class| !self.names.is_reserved(class)) {
                classes.push(SourceFile::new(name, Data::File(path).bytes()?.into_owned()));
            }
        }
        Ok(classes)
    }

    /// Compiles the `named` files of the view, and those that they need.
    fn compile(&self, runner: &Runner, classes: &[SourceFile], view: &View, named: &[&str]) -> Result<Compiled> {
        let mut files = BTreeMap::new();
        for file in view.files.iter().filter(|file| self.paths.contains_key(&file.name)) {
            files.insert(format!("sources/{}", self.paths[&file.name]), Data::from(file.text()?));
        }
        files.extend(classes.iter().map(|class| (format!("classes/{}", class.name), class.data.clone())));
        let files = files.into_iter().map(|(name, data)| SourceFile::new(name, data)).collect_vec();
        let named = named.iter().map(|name| &*self.paths[*name]).collect_vec();
        self.compilers.compile(&runner.sandbox, &self.jvm(runner)?.compiler()?, &named, &files)
    }
}

impl Framework for JUnit {
    fn source(&self, files: Vec<SourceFile>) -> Result<Source> {
        let main = files.iter().map(|file| file.name.clone()).find(|name| self.assignment.is_submitted(name));
        let mut source = Source { main: main.unwrap_or_default(), ..Source::bare(&self.language, files) };
        let is_own_code = |file: &SourceFile| file.name.ends_with(".java") && self.assignment.is_submitted(&file.name);
        for at in source.files.iter().positions(is_own_code).collect_vec() {
            self.names.fit(&mut source, at)?;
        }
        Ok(source)
    }

    fn may_hold_tests(&self, file: &SourceFile) -> Result<bool> {
        Ok(self.paths.contains_key(&file.name))
    }

    fn identity(&self, runner: &Runner) -> Result<Hash> {
        runner.builder.key(&self.harness)
    }

    fn speed_up_builds(&self, runner: &Runner) {
        // If JUnit is missing, the first test says so.
        let _ = self.add_shortcut(runner);
    }

    fn prepare(&self, runner: &Runner, program: &Program, view: &View, file: &str) -> Result<Prepared> {
        let own = self.classes_of(program)?;
        let names = view.files.iter().map(|file| &*file.name);
        let mut named =
            names.filter(|name| view.is_in_own_folder(name) && self.paths.contains_key(*name)).collect_vec();
        let mut compiled = self.compile(runner, &own, view, &named)?;
        // A method that the submission lacks costs only the files that call it.
        if compiled.is_err() && named.len() > 1 {
            named = vec![file];
            compiled = self.compile(runner, &own, view, &named)?;
        }
        let compiled = match compiled {
            Ok(compiled) => compiled,
            Err(messages) => return Ok(Err(messages)),
        };
        let classes_in = |file: &str| {
            compiled.iter().filter(|(_, class)| class.source == self.paths[file]).map(|it| it.0.clone()).collect()
        };
        let files = named.iter().map(|file| (file.to_string(), classes_in(file))).collect();
        let class_name = |file: &SourceFile| file.name.trim_end_matches(".class").replace('/', ".");
        let mut classes: BTreeMap<_, _> = own.iter().map(|file| (class_name(file), file.data.clone())).collect();
        classes.extend(compiled.into_iter().map(|(name, class)| (name, class.code.into())));
        let work = program.source.files.iter().filter(|file| !file.name.ends_with(".jar")).cloned().collect_vec();
        let working_folder = view.working_folder(&work, &["java"]);
        Ok(Ok(Arc::new(TestClasses { jvm: self.jvm(runner)?, files, classes, working_folder })))
    }
}

struct TestClasses {
    jvm: Arc<Jvm>,
    /// The files whose tests it can run, each with the names of its classes.
    files: BTreeMap<String, Vec<String>>,
    /// The submission's and the tests'.
    classes: BTreeMap<String, Data>,
    working_folder: Vec<SourceFile>,
}

impl Harness for TestClasses {
    fn goes_on_to(&self, file: &str) -> bool {
        self.files.contains_key(file)
    }

    fn run(&self, runner: &Runner, request: &Request) -> Result<Transcript> {
        let codes = self.classes.values().map(Data::bytes).collect::<Result<Vec<_>>>()?;
        let lists = request.lists_for(request.file).with(self.classes.keys()).with(codes);
        let input = lists.with(&self.files[request.file]).with(self.jvm.provided_jars().chain(["."])).0;
        let command = self.jvm.tests(runner, request.limits_with(OWN_TIME, OWN_MEMORY))?;
        framework::run_among(runner, &self.working_folder, command, input.into(), request)
    }
}
