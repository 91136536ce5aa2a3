//! Checking a spec, and those that it extends, into a [`Problem`].

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};

use super::spec::{RawCompare, RawGroup, RawSpec};
use super::yaml::Document;
use super::{Checker, Compare, Form, Group, Limits, Numbers, Problem, Protocol, Scoring, Tokens, stored, unread};
use crate::input::{Fault, Input};
use crate::text;
use crate::units::{Points, parse_duration};

pub const SPEC: &str = "problem.yaml";

/// A problem's own spec, and then each that it extends.
struct Lineage(Vec<Layer>);

struct Layer {
    dir: PathBuf,
    document: Document,
    spec: RawSpec,
}

pub fn problem(dir: &Path, id: &str) -> Result<Problem> {
    let lineage = Lineage::read(dir)?;
    let spec = lineage.merged().for_its_form();
    let input = lineage.input(&spec)?;
    let groups = lineage.groups(&spec, input.as_ref())?;
    let limits = lineage.limits(&spec)?;
    let typed = spec.compare.clone().unwrap_or_default().0;
    let (compare, checker) = (lineage.compare(&typed)?, lineage.checker(&typed, &limits)?);
    let program = |key, name: &Option<String>| name.as_ref().map(|name| lineage.file(&[key], name)).transpose();
    let reference = program("reference", &spec.reference)?;
    let (generator, validator) = (program("generator", &spec.generator)?, program("validator", &spec.validator)?);
    let is_answered = generator.is_none() || reference.is_some();
    ensure!(is_answered, lineage.fault(&["generator"], "there is no `reference` to answer its inputs"));
    let dirs: Vec<_> = lineage.0.iter().map(|layer| layer.dir.clone()).collect();
    let form = Form::new(&spec, input.as_ref(), |key| lineage.giver(&[key]).dir.clone());
    let form = form.map_err(|fault| lineage.input_fault(&[], fault))?;
    let test_dirs = if form.proof.is_some() { &[][..] } else { &dirs };
    test_dirs.iter().try_for_each(|dir| unread::check(dir))?;
    let is_verbatim = spec.verbatim.unwrap_or(false);
    let mut stored = stored::tests(test_dirs, &groups, (!is_verbatim).then_some(&compare))?;
    if typed.interactor.is_some() {
        stored.iter_mut().for_each(|test| test.answer = Some(test.answer.take().unwrap_or_default()));
    }
    if reference.is_none() && form.proof.is_none() {
        if let Some(test) = stored.iter().find(|test| test.answer.is_none()) {
            let message = format!("{} has no .ans or .out file; add one, or a `reference`", test.path.display());
            return Err(lineage.fault(&[], message));
        }
        if stored.iter().all(|test| test.group == super::SAMPLES) {
            let message =
                "there is nothing to score: give `input` and a `reference`, or put NAME.in and NAME.ans in tests/";
            return Err(lineage.fault(&[], message));
        }
    }
    Ok(Problem {
        id: id.into(),
        name: spec.name.clone().unwrap_or_else(|| id.into()),
        dir: dir.into(),
        parents: dirs[1..].into(),
        statement: dirs.iter().map(|dir| dir.join("statement.md")).find(|path| path.exists()),
        limits: form.proof_limits().unwrap_or(limits),
        input,
        reference,
        generator,
        validator,
        compare,
        checker,
        form,
        groups,
        stored,
        solutions: stored::solutions(dir)?,
        spec,
        package: None,
    })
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

    /// For each key, the nearest value.
    fn merged(&self) -> RawSpec {
        macro_rules! nearest {
            ($($key:ident),*) => {
                RawSpec { $($key: self.0.iter().find_map(|layer| layer.spec.$key.clone()),)* }
            };
        }
        let mut spec = nearest!(
            name,
            extends,
            reference,
            generator,
            validator,
            tests,
            public,
            limits,
            input,
            require,
            groups,
            compare,
            function,
            proof,
            sanitize,
            constant_answer,
            verbatim
        );
        if let Some(limits) = &mut spec.limits {
            for farther in self.0.iter().filter_map(|layer| layer.spec.limits.clone()) {
                limits.time = limits.time.take().or(farther.time);
                limits.memory = limits.memory.take().or(farther.memory);
                limits.output = limits.output.take().or(farther.output);
            }
        }
        spec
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
        let others =
            || dir.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
        ensure!(
            file.exists(),
            self.fault(path, format!("there is no `{name}` in {}{}", dir.display(), text::suggestion(name, others())))
        );
        Ok(file)
    }

    fn limits(&self, spec: &RawSpec) -> Result<Limits> {
        let (typed, usual) = (spec.limits.clone().unwrap_or_default(), Limits::default());
        let fault = |key| move |message: String| self.fault(&["limits", key], message);
        Ok(Limits {
            time: typed.time.map_or(Ok(usual.time), |text| parse_duration(&text)).map_err(fault("time"))?,
            memory: typed.memory.map_or(Ok(usual.memory), |text| text.parse()).map_err(fault("memory"))?,
            output: typed.output.map_or(Ok(usual.output), |text| text.parse()).map_err(fault("output"))?,
        })
        .and_then(|limits| {
            // Every program would fail under less.
            ensure!(limits.memory.0 >= 16 << 20, fault("memory")("the least memory limit is 16MiB".into()));
            Ok(limits)
        })
    }

    fn input(&self, spec: &RawSpec) -> Result<Option<Input>> {
        let require = spec.require.as_deref().unwrap_or_default();
        match &spec.input {
            Some(raw) => Input::new(raw, require).map(Some).map_err(|fault| self.input_fault(&[], fault)),
            None if require.is_empty() => Ok(None),
            None => Err(self.fault(&["require"], "there is no `input` for these to be about")),
        }
    }

    fn groups(&self, spec: &RawSpec, input: Option<&Input>) -> Result<Vec<Group>> {
        let whole = |name: &str, points, scoring| Group {
            name: name.into(),
            points: Points(points),
            scoring,
            input: input.cloned(),
        };
        let mut groups = vec![whole("samples", 0.0, Scoring::Each)];
        for (name, RawGroup { points, require, scoring }) in spec.groups.iter().flatten() {
            let is_plain =
                name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) && (1..=64).contains(&name.len());
            ensure!(is_plain, self.fault(&["groups", name], "a group's name is letters, digits, `-` and `_`"));
            ensure!(name != "samples", self.fault(&["groups", name], "that name is taken by the samples"));
            ensure!((0.0..=1e9).contains(points), self.fault(&["groups", name, "points"], "points are from 0 to 10^9"));
            ensure!(
                input.is_some() || require.is_empty(),
                self.fault(&["groups", name, "require"], "there is no `input` for these to be about")
            );
            let narrowed = input.map(|input| input.narrowed(require)).transpose();
            let input = narrowed.map_err(|fault| self.input_fault(&["groups", name], fault))?;
            groups.push(Group { input, ..whole(name, *points, *scoring) });
        }
        if groups.len() == 1 {
            groups.push(whole("all", 100.0, Scoring::All));
        }
        Ok(groups)
    }

    fn checker(&self, raw: &RawCompare, limits: &Limits) -> Result<Option<Checker>> {
        let fault = |key, message| self.fault(&["compare", key], message);
        let file =
            |key, name: &Option<String>| name.as_ref().map(|name| self.file(&["compare", key], name)).transpose();
        let (program, interactor) = (file("checker", &raw.checker)?, file("interactor", &raw.interactor)?);
        if program.is_none() && interactor.is_none() {
            let key = if raw.protocol.is_some() { "protocol" } else { "passes" };
            ensure!(
                raw.protocol.is_none() && raw.passes.is_none(),
                fault(key, "there is no `checker` or `interactor`")
            );
            return Ok(None);
        }
        let (protocol, passes) = (raw.protocol.unwrap_or_default(), raw.passes.unwrap_or(1));
        ensure!(
            !raw.ignore_case && !raw.exact && raw.tolerance.is_none(),
            self.fault(
                &["compare"],
                "a checker or interactor decides alone; remove `ignore_case`, `exact` and `tolerance`"
            )
        );
        ensure!(
            protocol == Protocol::Testlib || program.is_none() || interactor.is_none(),
            fault("checker", "a `kattis` interactor gives the verdict itself; remove this, or say `protocol: testlib`")
        );
        ensure!((1..=100).contains(&passes), fault("passes", "there are from 1 to 100 passes"));
        ensure!(protocol == Protocol::Kattis || passes == 1, fault("passes", "only the `kattis` protocol has passes"));
        let limits = Limits { time: Checker::USUAL_LIMITS.time + limits.time, ..Checker::USUAL_LIMITS };
        Ok(Some(Checker { interactor, programs: program.into_iter().collect(), protocol, passes, limits }))
    }

    fn compare(&self, raw: &RawCompare) -> Result<Compare> {
        let RawCompare { ignore_case, exact, tolerance, .. } = *raw;
        let is_usable = tolerance.is_none_or(|most| most.is_finite() && most >= 0.0);
        ensure!(is_usable, self.fault(&["compare", "tolerance"], "a tolerance is a number like 1e-6"));
        Ok(if exact && !ignore_case && tolerance.is_none() {
            Compare::Exact
        } else {
            Compare::Tokens(Tokens {
                ignore_case,
                spaces_count: exact,
                absolute: tolerance,
                relative: tolerance,
                numbers: Numbers::Spec,
            })
        })
    }
}
