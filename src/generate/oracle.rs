//! A problem's own programs: the reference, and perhaps a generator and a validator.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::draw::Drawn;
use super::sifter::Sifter;
use crate::build::{Built, Program};
use crate::data::Data;
use crate::input::Input;
use crate::language::{Source, paths};
use crate::problem::Problem;
use crate::results::Verdict;
use crate::runner::{Execution, Runner};
use crate::sandbox::{Limits, Run};
use crate::test::Setup;
use crate::units::ByteSize;
use crate::verdict::Failure;
use crate::{store, text};

pub struct Oracle<'a> {
    pub runner: &'a Runner,
    pub problem: &'a Problem,
    reference: Option<Arc<Program>>,
    generator: Option<Arc<Program>>,
    validator: Option<Arc<Program>>,
    /// A class's reference as it tells which calls throw. It is built when first needed.
    catching: OnceLock<Result<Arc<Program>, String>>,
    sifter: Sifter,
}

impl<'a> Oracle<'a> {
    pub fn new(runner: &'a Runner, problem: &'a Problem) -> Result<Self> {
        let driven = problem.driven_reference()?;
        let whole = if driven.is_some() { &None } else { &problem.reference };
        let paths = [whole, &problem.generator, &problem.validator];
        let build = |path: &PathBuf| runner.build_or_fail(Source::read(path, &problem.source_rules.languages), path);
        let programs = runner.map(&paths, |path| path.as_ref().map(build).transpose())?;
        let [mut reference, generator, validator] = programs.into_iter().collect_array().expect("one for each path");
        if let Some(source) = driven {
            reference = match runner.builder.build(&source)? {
                Built::Program(program) => Some(program),
                Built::Failed(messages) if problem.kind.is_whole_program() => {
                    bail!("the reference does not compile:\n{messages}")
                }
                Built::Failed(messages) => bail!("the reference does not compile with its driver:\n{messages}"),
            };
        }
        Ok(Self {
            runner,
            problem,
            reference,
            generator,
            validator,
            catching: OnceLock::new(),
            sifter: Sifter::default(),
        })
    }

    pub fn reference(&self) -> Result<&Program> {
        self.reference.as_deref().with_context(|| format!("problem {} has no `reference`", self.problem.id))
    }

    /// Far above the problem's limits, so that a slow machine makes the same tests.
    pub fn limits(&self, program: &Program) -> Limits {
        let usual = self.problem.limits_for(&program.source.language);
        let time = (usual.cpu * 10).max(Duration::from_secs(10));
        Limits::new(time, usual.memory.max(ByteSize::mib(1024)), usual.output)
    }

    /// The reference's answer, as a generated test holds it.
    pub fn answer(&self, input: &Data, is_hidden: bool) -> Result<Data> {
        let Problem { channels, check, .. } = self.problem;
        if check.is_interactive() {
            return Ok(Data::default());
        }
        if let Some(answer) = self.sifter.take_answer(input)? {
            return Ok(answer);
        }
        let setup = channels.setup(self.problem.input.as_ref(), input)?;
        let execution =
            self.execute(&setup, &channels.writes, &|exit| channels.exits.contains(&exit), input, is_hidden)?;
        let product = execution.product(self.reference()?)?;
        if channels.packs_answers() { product.pack() } else { Ok(product.stdout) }
    }

    /// Runs the reference, which may end with 0 or with an exit code that `may_exit` allows.
    /// A failure quotes neither a hidden input nor what was printed on it.
    pub fn execute(
        &self,
        setup: &Setup,
        writes: &[String],
        may_exit: &dyn Fn(i32) -> bool,
        input: &Data,
        is_hidden: bool,
    ) -> Result<Execution> {
        let reference = self.reference()?;
        if let Some(stdin) = setup.stdin.as_ref().filter(|_| self.problem.check.ignores_prompts) {
            check_typed_size(stdin)?;
        }
        let execution = self.runner.execute(reference, setup, writes, self.limits(reference))?;
        let is_unwritten = |pattern: &&String| !execution.written.iter().any(|file| paths::fits(&file.name, pattern));
        let chosen_exit = execution.exit.filter(|_| !execution.has_crashed);
        let fault = match (&execution.failure, writes.iter().find(is_unwritten)) {
            (None, None) => return Ok(execution),
            (None, Some(name)) => format!("does not write {name}"),
            (Some(_), _) if chosen_exit.is_some_and(may_exit) => return Ok(execution),
            (Some(failure), _) => format!("fails with {}", explain(failure)),
        };
        let advice = chosen_exit.filter(|exit| *exit != 0 && !setup.arguments.is_empty());
        let advice = advice
            .map(|exit| format!("\nIf submissions should end so too, say `exits: [{exit}]`."))
            .unwrap_or_default();
        Err(self.fault(&fault, &execution.run, input, is_hidden, &advice)?)
    }

    /// Saves the input that the reference failed on.
    fn fault(&self, fault: &str, run: &Run, input: &Data, is_hidden: bool, advice: &str) -> Result<Error> {
        let path = self.runner.cache.join("failed").join(format!("{}.in", store::Hash::random()?.short()));
        store::write_with(&path, |file| input.copy_to(file))?;
        let name = self.problem.reference.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let said = complaint(run, is_hidden);
        Ok(anyhow!("the reference {name} {fault}{said}\nThe input is saved as {}{advice}", path.display()))
    }

    /// A class's input without the calls on which the reference throws, or `None` if what is left is not a legal
    /// input. Any other input stays as it is.
    pub fn without_thrown(&self, input: &Input, drawn: Drawn, is_hidden: bool) -> Result<Option<Drawn>> {
        let Some(calls) = self.problem.kind.calls() else { return Ok(Some(drawn)) };
        self.sifter.without_thrown(calls, input, drawn, &|input| self.run_catching(input, is_hidden))
    }

    fn run_catching(&self, input: &Data, is_hidden: bool) -> Result<Data> {
        let build = || {
            let source = self.problem.catching_reference().and_then(|it| it.context("it is not a class"));
            self.runner.build_or_fail(source, "the reference".as_ref()).map_err(|error| format!("{error:#}"))
        };
        let program = self.catching.get_or_init(build).as_deref().map_err(|error| anyhow!("{error}"))?;
        let (run, failure) = self.runner.run(program, input, self.limits(program))?;
        let Some(failure) = failure else { return Ok(run.stdout) };
        let advice = "\nOn a call that is not allowed it must throw, before it changes anything.";
        Err(self.fault(&format!("fails with {}", explain(&failure)), &run, input, is_hidden, advice)?)
    }

    /// What the generator prints when it reads `request`.
    pub fn generate(&self, request: &str, is_hidden: bool) -> Result<Data> {
        let generator = self.generator.as_ref().context("the problem has no `generator`")?;
        let limits = Limits { output: ByteSize::mib(512), ..self.limits(generator) };
        let (run, failure) = self.runner.run(generator, &request.into(), limits)?;
        let Some(failure) = failure else { return Ok(run.stdout) };
        bail!(
            "the generator{} fails with {}{}",
            given(request, is_hidden),
            explain(&failure),
            complaint(&run, is_hidden)
        )
    }

    /// Why the validator refuses an input, if there is one and it does.
    pub fn objection(&self, input: &Data, is_hidden: bool) -> Result<Option<String>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let (run, failure) = self.runner.run(validator, input, self.limits(validator))?;
        let Some(failure) = failure else { return Ok(None) };
        ensure!(failure.verdict == Verdict::Re, "the validator fails with {}", explain(&failure));
        Ok(Some(format!("the validator refuses it{}", complaint(&run, is_hidden))))
    }
}

/// Each line costs a program a wait.
pub fn check_typed_size(input: &Data) -> Result<()> {
    const MAX_LINES: usize = 2000;
    const MAX_SIZE: ByteSize = ByteSize::kib(256);
    let fits = input.size()? <= MAX_SIZE.0 && memchr::memchr_iter(b'\n', &input.bytes()?).count() <= MAX_LINES;
    ensure!(
        fits,
        "with `prompts: ignore` an input has at most {MAX_LINES} lines and {MAX_SIZE}; lower a `max`, or shorten the test"
    );
    Ok(())
}

fn explain(failure: &Failure) -> String {
    format!("{} ({})", failure.verdict, failure.reason)
}

/// Quotes what the generator read, unless it made a hidden input of that.
pub fn given(request: &str, is_hidden: bool) -> String {
    if is_hidden { String::new() } else { format!(", given `{}`,", request.trim()) }
}

fn complaint(run: &Run, is_hidden: bool) -> String {
    let said = text::excerpt(run.stderr.trim_ascii(), 12, 1000);
    if is_hidden || said.is_empty() { String::new() } else { format!(":\n{said}") }
}
