//! Checking a spec, and those that it extends, into a [`Problem`].

mod named;
mod raw;
mod staff;
mod stored;
mod unread;
mod write;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, bail, ensure};
use itertools::Itertools;

pub use named::write as write_named_tests;
pub use raw::RawSpec;
pub use write::write;

use super::checked::{NamedTest, Problem, StoredTest};
use super::expectations::Expectations;
use super::groups::{Group, Groups, Scoring};
use super::yaml::Document;
use crate::input::{Fault, Input};
use crate::kinds::function::Function;
use crate::kinds::program::WholeProgram;
use crate::kinds::proof::Proof;
use crate::kinds::unit::{Unit, UnitSpec};
use crate::kinds::{Kind, SourceRules};
use crate::language::{Languages, Source, StaffFiles, paths};
use crate::store::listing;
use crate::syntax::Grammar;
use crate::test::{Channels, Check, Checker, Compare, Protocol, SAMPLES, Scores, StaffProgram, StatedLimits, Tokens};
use crate::text;
use crate::units::parse_duration;
use raw::{Prompts, RawCompare, RawGroup, RawSanitize};

pub const SPEC: &str = "problem.yaml";
const NO_INPUT: &str = "there is no `input` for these to be about";

/// A problem's own spec, and then each that it extends.
struct Lineage(Vec<Layer>);

struct Layer {
    dir: PathBuf,
    document: Document,
    spec: RawSpec,
}

pub fn load(dir: &Path, id: &str, languages: &Languages) -> Result<Problem> {
    let lineage = Lineage::read(dir)?;
    let spec = lineage.0.iter().map(|layer| layer.spec.clone()).fold(RawSpec::default(), RawSpec::extending);
    let spec = spec.for_its_kind();
    let dirs: Vec<_> = lineage.0.iter().map(|layer| layer.dir.clone()).collect();
    let input = lineage.input(&spec)?;
    let groups = lineage.groups(&spec, input.as_ref())?;
    let limits = lineage.limits(&spec)?;
    let raw = spec.compare.clone().unwrap_or_default().0;
    let forgives_file_ends = spec.reference.is_none() && spec.verbatim != Some(true);
    let compare = lineage.compare(&raw)?;
    let checker = lineage.checker(&raw, &limits, languages)?;
    let is_layout_unstated =
        checker.is_none() && !raw.tokens && !raw.lines && !raw.exact && !raw.ignore_case && raw.tolerance.is_none();
    let ignores_prompts = raw.prompts == Some(Prompts::Ignore);
    let check = Check { compare, forgives_file_ends, is_layout_unstated, ignores_prompts, checker };
    let channels = lineage.channels(&spec, input.as_ref())?;
    let program = |key, name: &Option<String>| name.as_ref().map(|name| lineage.file(&[key], name)).transpose();
    let reference = program("reference", &spec.reference)?;
    let generator = program("generator", &spec.generator)?;
    let is_answered = generator.is_none() || reference.is_some();
    ensure!(is_answered, lineage.fault(&["generator"], "there is no `reference` to answer its inputs"));
    let mut source_rules = lineage.source_rules(&spec, &dirs, SourceRules::new(languages.clone(), id))?;
    source_rules.uses_keyboard = ignores_prompts;
    let unit = spec.unit.as_ref().map(|raw| UnitSpec {
        raw,
        dirs: &dirs,
        groups: groups.iter().map(|group| (&*group.name, &*group.patterns)).collect(),
        reference: reference.as_deref(),
        public: spec.public.as_deref().unwrap_or_default(),
        order: spec.order.as_deref().unwrap_or_default(),
        source_rules: &source_rules,
    });
    let kind = lineage.kind(&spec, unit, input.as_ref(), &check).map_err(|fault| lineage.input_fault(&[], fault))?;
    let complete_set = kind.tests()?;
    let context = named::Context {
        compare: (spec.verbatim != Some(true)).then_some(&check.compare),
        arguments: channels.fixed_arguments(input.as_ref()).unwrap_or_default(),
        writes: &channels.writes,
        provided: &source_rules.staff_files.provided,
    };
    let has_own_tests = complete_set.is_some() || kind.reads_test_folders();
    let stored = if has_own_tests { Vec::new() } else { lineage.stored(&spec, &dirs, &groups, &check, &context)? };
    lineage.refuse_pairs(&spec, &*kind, &check, &stored)?;

    let is_blank = |test: &StoredTest| test.input.head(16).is_ok_and(|head| head.trim_ascii().is_empty());
    let makes_inputs = input.is_some() || generator.is_some() || check.is_interactive();
    let has_channels = !channels.is_empty() || stored.iter().any(|test| test.named.is_some());
    source_rules.takes_no_input = !makes_inputs && !has_channels && stored.iter().all(is_blank);
    source_rules.staff_files.of_tests = files_of_tests(&channels, &stored);
    Ok(Problem {
        id: id.into(),
        name: spec.name.unwrap_or_else(|| id.into()),
        dir: dir.into(),
        parents: dirs[1..].into(),
        archive: None,
        statement: dirs.iter().map(|dir| dir.join("statement.md")).find(|path| path.exists()),
        limits: kind.limits().unwrap_or(limits),
        kind,
        source_rules,
        timing: None,
        check,
        groups,
        complete_set,
        input,
        typed_input: spec.input.map(|raw| (raw, spec.require.unwrap_or_default())),
        channels,
        reference,
        generator,
        validator: program("validator", &spec.validator)?,
        counts: spec.tests.unwrap_or_default(),
        stored,
        constant_answer: spec.constant_answer.unwrap_or(false),
        expectations: Expectations { solutions: stored::solutions(dir)?, ..Expectations::default() },
    })
}

/// The names of the files that tests bring or ask for.
fn files_of_tests(channels: &Channels, stored: &[StoredTest]) -> Vec<String> {
    let named = || stored.iter().filter_map(|test| test.named.as_ref());
    let stated = named().flat_map(|test| test.setup.files.iter().chain(&test.setup.writes)).map(|file| &file.name);
    let names =
        channels.files.keys().chain(&channels.writes).chain(named().flat_map(|test| &test.writes)).chain(stated);
    names
        .filter(|name| Grammar::of_extension(paths::extension(name)).is_none() && *name != "*")
        .unique()
        .cloned()
        .collect()
}

/// What a test leaves to the reference.
fn gap(test: &StoredTest, context: &named::Context) -> Option<String> {
    let Some(NamedTest { setup, exit, writes }) = &test.named else {
        let files = context.writes.first().map(|name| format!(" cannot say what is in {name}; add a named test"));
        return test.answer.is_none().then(|| " has no .ans or .out file; add one".into()).or(files);
    };
    let name = &test.name;
    if let Some(file) = writes.first().filter(|_| exit.is_none_or(|exit| exit == 0)) {
        return Some(format!(
            ": `{name}` does not say what is in {file}; add `writes: {{ {file}: {{ file: NAME }} }}`"
        ));
    }
    (test.answer.is_none() && exit.is_none() && setup.writes.is_empty())
        .then(|| format!(": `{name}` checks nothing; add an `answer`"))
}

impl Lineage {
    fn read(dir: &Path) -> Result<Self> {
        let (mut layers, mut next) = (Vec::<Layer>::new(), Some(dir.to_path_buf()));
        while let Some(dir) = next.take() {
            let document = Document::read(&dir.join(SPEC))?;
            let spec = document.parse::<Option<RawSpec>>()?.unwrap_or_default();
            if let Some(parent) = &spec.extends {
                let path = dir.with_file_name(parent);
                let fault = |message| document.fault(&["extends"], message);
                ensure!(path.join(SPEC).exists(), fault(format!("there is no problem `{parent}` beside this one")));
                let is_parent = |dir: &Path| dir.canonicalize().ok() == path.canonicalize().ok();
                let circular = is_parent(&dir) || layers.iter().any(|layer| is_parent(&layer.dir));
                ensure!(!circular, fault(format!("`{parent}` leads back to this problem")));
                next = Some(path);
            }
            layers.push(Layer { dir, document, spec });
        }
        Ok(Self(layers))
    }

    fn kind(
        &self,
        spec: &RawSpec,
        unit: Option<UnitSpec>,
        input: Option<&Input>,
        check: &Check,
    ) -> Result<Arc<dyn Kind>, Fault> {
        Ok(match (&spec.proof, &spec.function, unit) {
            (Some(raw), ..) => Arc::new(Proof::new(raw, &self.giver(&["proof"]).dir)?),
            (_, Some(_), Some(_)) => return Err(Fault::at(&["unit"], "a problem has `unit` or `function`, not both")),
            (_, Some(raw), _) => Arc::new(Function::new(raw, input, check, &self.giver(&["function"]).dir)?),
            (.., Some(unit)) => Arc::new(Unit::new(unit)?),
            _ => Arc::new(WholeProgram::default()),
        })
    }

    fn channels(&self, spec: &RawSpec, input: Option<&Input>) -> Result<Channels> {
        let files = spec.files.iter().flat_map(|files| files.0.clone());
        let channels = Channels {
            arguments: spec.arguments.clone().unwrap_or_default(),
            files: files.map(|(name, variables)| (name, variables.unwrap_or_default())).collect(),
            writes: spec.writes.clone().unwrap_or_default(),
            exits: spec.exits.iter().flatten().copied().filter(|exit| *exit != 0).collect(),
        };
        channels.check(input).map_err(|fault| self.input_fault(&[], fault))?;
        Ok(channels)
    }

    fn source_rules(&self, spec: &RawSpec, dirs: &[PathBuf], mut source_rules: SourceRules) -> Result<SourceRules> {
        // Backwards, since each is put first.
        for (typed, change) in spec.languages.iter().flat_map(|languages| languages.0.iter().rev()) {
            let change = change.clone().unwrap_or_default();
            let fault = |error: Error| self.fault(&["languages", typed], error.root_cause());
            let id = source_rules.languages.take(typed, change.clone()).map_err(fault)?;
            source_rules.taken.shift_insert(0, id, change);
        }
        let (provided, starter) = (staff::files(dirs, "provided")?, staff::files(dirs, "starter")?);
        let submit: Vec<_> = spec.submit.iter().flatten().map(|name| name.replace('\\', "/")).collect();
        for name in &submit {
            paths::check_relative(name).map_err(|why| self.fault(&["submit"], why))?;
            let message = format!("provided/{name} would replace every student's; move it to starter/");
            ensure!(provided.iter().all(|file| file.name != *name), self.fault(&["submit"], message));
        }
        if let Some(start) = &spec.start {
            let known = || provided.iter().map(|file| &file.name).chain(&submit);
            let message = format!("`{start}` is in neither provided/ nor `submit`{}", text::suggestion(start, known()));
            ensure!(known().contains(start), self.fault(&["start"], message));
        }
        let rules = spec.rules.clone().unwrap_or_default();
        rules.check().map_err(|fault| self.input_fault(&["rules"], fault))?;
        Ok(SourceRules {
            staff_files: StaffFiles { provided, starter, submit, of_tests: Vec::new() },
            rules,
            sanitize: spec.sanitize.as_ref().and_then(RawSanitize::checked),
            start: spec.start.clone(),
            ..source_rules
        })
    }

    /// Features that cannot work together.
    fn refuse_pairs(&self, spec: &RawSpec, kind: &dyn Kind, check: &Check, stored: &[StoredTest]) -> Result<()> {
        let of_inputs = [
            ("input", spec.input.is_some()),
            ("generator", spec.generator.is_some()),
            ("validator", spec.validator.is_some()),
            ("tests", spec.tests.is_some()),
            ("compare", check.checker.is_some()),
        ];
        if let Some((key, _)) = of_inputs.into_iter().find(|(_, is_given)| *is_given && kind.reads_test_folders()) {
            return Err(self.fault(&[key], "unit tests bring their own inputs and checks; remove this"));
        }
        let outputs =
            [("writes", spec.writes.is_some()), ("exits", spec.exits.is_some()), ("compare", check.ignores_prompts)];
        let inputs = [("arguments", spec.arguments.is_some()), ("files", spec.files.is_some())];
        let why = match (kind.is_whole_program(), check.has_one_output()) {
            (true, true) => return Ok(()),
            (false, _) => "only a whole program has prompts, arguments, files or an exit code",
            (true, false) => "with an interactor or several passes, there are no prompts, files or exit codes to check",
        };
        let mut keys = outputs.into_iter().chain(inputs.into_iter().filter(|_| !kind.is_whole_program()));
        if let Some((key, _)) = keys.find(|(_, is_given)| *is_given) {
            return Err(self.fault(&[key], why));
        }
        let asks_more = |NamedTest { setup, exit, writes }: &NamedTest| {
            let has_outputs = exit.is_some_and(|exit| exit != 0) || !writes.is_empty() || !setup.writes.is_empty();
            has_outputs || !kind.is_whole_program() && (!setup.arguments.is_empty() || !setup.files.is_empty())
        };
        match stored.iter().find(|test| test.named.as_ref().is_some_and(asks_more)) {
            Some(test) => bail!("{}: `{}`: {why}", test.path.display(), test.name),
            None => Ok(()),
        }
    }

    fn stored(
        &self,
        spec: &RawSpec,
        dirs: &[PathBuf],
        groups: &[Group],
        check: &Check,
        context: &named::Context,
    ) -> Result<Vec<StoredTest>> {
        let mut tests = stored::tests(dirs, groups, context)?;
        for test in tests.iter_mut().filter(|_| check.is_interactive()) {
            test.answer.get_or_insert_default();
        }
        for name in spec.public.iter().flatten() {
            let suggestion = || text::suggestion(name, tests.iter().map(|test| &test.name));
            let unknown = || self.fault(&["public"], format!("`{name}` is not a test in tests/{}", suggestion()));
            // A parent may have another test of this name, which stays hidden.
            let nearest = |dir| tests.iter().position(|test| test.name == *name && test.path.starts_with(dir));
            let at = dirs.iter().find_map(nearest).ok_or_else(unknown)?;
            tests[at].hidden = false;
        }
        // Public tests come first, so that their failures are seen.
        let order = spec.order.as_deref().unwrap_or_default();
        tests.sort_by_cached_key(|test| (test.hidden, order.iter().position(|name| *name == test.name)));
        if spec.reference.is_none() {
            let needs_reference = "there is no `reference` to give these";
            ensure!(spec.exits.is_none(), self.fault(&["exits"], needs_reference));
            if let Some((test, gap)) = tests.iter().find_map(|test| Some((test, gap(test, context)?))) {
                return Err(self.fault(&[], format!("{}{gap}, or a `reference`", test.path.display())));
            }
            let message =
                "there is nothing to score: give `input` and a `reference`, or put NAME.in and NAME.ans in tests/";
            ensure!(tests.iter().any(|test| test.group != SAMPLES), self.fault(&[], message));
        }
        Ok(tests)
    }

    /// The layer that a key's value came from.
    fn giver(&self, path: &[&str]) -> &Layer {
        self.0.iter().find(|layer| layer.document.has(&path[..path.len().min(1)])).unwrap_or(&self.0[0])
    }

    fn fault(&self, path: &[&str], message: impl Display) -> Error {
        self.giver(path).document.fault(path, message)
    }

    fn input_fault(&self, prefix: &[&str], fault: Fault) -> Error {
        let path: Vec<_> = prefix.iter().copied().chain(fault.path.iter().map(String::as_str)).collect();
        self.fault(&path, fault.message)
    }

    /// A file or folder that the key at `path` names.
    fn file(&self, path: &[&str], name: &str) -> Result<PathBuf> {
        let dir = &self.giver(path).dir;
        let file = dir.join(name.replace('\\', "/"));
        let others = || listing::list(dir).unwrap_or_default().into_iter().map(|path| listing::file_name(&path));
        let missing = || format!("there is no `{name}` in {}{}", dir.display(), text::suggestion(name, others()));
        ensure!(file.exists(), self.fault(path, missing()));
        Ok(file)
    }

    fn limits(&self, spec: &RawSpec) -> Result<StatedLimits> {
        let (typed, usual) = (spec.limits.clone().unwrap_or_default(), StatedLimits::default());
        let fault = |key| move |message: String| self.fault(&["limits", key], message);
        let time = typed.time.map_or(Ok(usual.time), |text| parse_duration(&text)).map_err(fault("time"))?;
        let memory = typed.memory.map_or(Ok(usual.memory), |text| text.parse()).map_err(fault("memory"))?;
        let output = typed.output.map_or(Ok(usual.output), |text| text.parse()).map_err(fault("output"))?;
        // Every program would fail under less.
        ensure!(memory.0 >= 16 << 20, fault("memory")("the least memory limit is 16MiB".into()));
        Ok(StatedLimits { time, memory, output })
    }

    fn input(&self, spec: &RawSpec) -> Result<Option<Input>> {
        let require = spec.require.as_deref().unwrap_or_default();
        match &spec.input {
            Some(raw) => Input::new(raw, require).map(Some).map_err(|fault| self.input_fault(&[], fault)),
            None if require.is_empty() => Ok(None),
            None => Err(self.fault(&["require"], NO_INPUT)),
        }
    }

    fn groups(&self, spec: &RawSpec, input: Option<&Input>) -> Result<Groups> {
        let mut groups = vec![Group { input: input.cloned(), ..Group::samples() }];
        for (name, RawGroup { points, require, scoring, tests, rules }) in spec.groups.iter().flatten() {
            let is_plain =
                name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) && (1..=64).contains(&name.len());
            ensure!(is_plain, self.fault(&["groups", name], "a group's name is letters, digits, `-` and `_`"));
            ensure!(name != "samples", self.fault(&["groups", name], "that name is taken by the samples"));
            ensure!((0.0..=1e9).contains(points), self.fault(&["groups", name, "points"], "points are from 0 to 10^9"));
            ensure!(input.is_some() || require.is_empty(), self.fault(&["groups", name, "require"], NO_INPUT));
            let narrowed = input.map(|input| input.narrowed(require)).transpose();
            let input = narrowed.map_err(|fault| self.input_fault(&["groups", name], fault))?;
            rules.check().map_err(|fault| self.input_fault(&["groups", name, "rules"], fault))?;
            let (conditions, patterns, rules) = (require.clone(), tests.clone(), rules.clone());
            groups.push(Group { input, conditions, patterns, rules, ..Group::new(name, *points, *scoring) });
        }
        if groups.len() == 1 {
            groups.push(Group { input: input.cloned(), ..Group::new("all", 100.0, Scoring::All) });
        }
        Ok(Groups::flat(groups))
    }

    fn checker(&self, raw: &RawCompare, limits: &StatedLimits, languages: &Languages) -> Result<Option<Checker>> {
        let fault = |key, message| self.fault(&["compare", key], message);
        let named = |key, name: &Option<String>| -> Result<_> {
            let Some(name) = name else { return Ok(None) };
            let (path, languages) = (self.file(&["compare", key], name)?, languages.clone());
            Ok(Some(StaffProgram::new(&path, move |path| Source::read(path, &languages))))
        };
        let program = named("checker", &raw.checker)?;
        let interactor = named("interactor", &raw.interactor)?;
        if program.is_none() && interactor.is_none() {
            ensure!(raw.protocol.is_none(), fault("protocol", "there is no `checker` or `interactor`"));
            ensure!(raw.passes.is_none(), fault("passes", "there is no `checker` or `interactor`"));
            return Ok(None);
        }
        let (protocol, passes) = (raw.protocol.unwrap_or_default(), raw.passes.unwrap_or(1));
        let message = "a checker or interactor decides alone; remove `ignore_case`, `exact`, `lines` and `tolerance`";
        ensure!(
            !raw.ignore_case && !raw.exact && !raw.lines && raw.tolerance.is_none(),
            self.fault(&["compare"], message)
        );
        ensure!(
            protocol == Protocol::Testlib || program.is_none() || interactor.is_none(),
            fault("checker", "a `kattis` interactor gives the verdict itself; remove this, or say `protocol: testlib`")
        );
        ensure!((1..=100).contains(&passes), fault("passes", "there are from 1 to 100 passes"));
        ensure!(protocol == Protocol::Kattis || passes == 1, fault("passes", "only the `kattis` protocol has passes"));
        let limits = StatedLimits { time: Checker::USUAL_LIMITS.time + limits.time, ..Checker::USUAL_LIMITS };
        let programs = Vec::from_iter(program);
        Ok(Some(Checker { interactor, programs, protocol, passes, limits, scores: Scores::Shares }))
    }

    fn compare(&self, raw: &RawCompare) -> Result<Compare> {
        let RawCompare { tokens, lines, ignore_case, exact, tolerance, .. } = *raw;
        let ways = [tokens, lines, exact].into_iter().filter(|is_given| *is_given).count();
        ensure!(ways <= 1, self.fault(&["compare"], "keep one of `tokens`, `lines` and `exact`"));
        let is_usable = tolerance.is_none_or(|most| most.is_finite() && most >= 0.0);
        ensure!(is_usable, self.fault(&["compare", "tolerance"], "a tolerance is a number like 1e-6"));
        if exact && !ignore_case && tolerance.is_none() {
            return Ok(Compare::Exact);
        }
        let rules =
            Tokens { ignore_case, spaces_count: exact || lines, forgives_line_ends: lines, ..Tokens::default() };
        Ok(Compare::Tokens(Tokens { absolute: tolerance, relative: tolerance, ..rules }))
    }
}
