//! Checking a spec, and those that it extends, into a [`Problem`].

mod check;
mod lineage;
mod named;
mod pairs;
mod policy;
mod raw;
mod staff;
mod stored;
mod unread;
mod write;
mod written_tests;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

pub use lineage::SPEC;
pub use named::write as write_named_tests;
pub use raw::RawSpec;
pub use write::write;

use super::checked::{Problem, StoredTest};
use super::expectations::Expectations;
use super::groups::{Group, Groups, Scoring};
use crate::input::{Fault, Input};
use crate::kinds::class::Class;
use crate::kinds::function::{Function, Functions};
use crate::kinds::program::WholeProgram;
use crate::kinds::proof::Proof;
use crate::kinds::unit::{GroupRule, Unit, UnitSpec};
use crate::kinds::{Kind, SourceRules};
use crate::language::Languages;
use crate::results::GroupInfo;
use crate::test::{Channels, Check, SAMPLES, StatedLimits};
use crate::units::{Points, parse_duration};
use lineage::Lineage;
use raw::RawGroup;

const NO_INPUT: &str = "there is no `input` for these to be about";

/// Only its `submit`.
pub fn submitted(dir: &Path) -> Result<Vec<String>> {
    Ok(Lineage::read(dir)?.spec().submitted())
}

pub fn load(dir: &Path, id: &str, languages: &Languages) -> Result<Problem> {
    let lineage = Lineage::read(dir)?;
    let spec = lineage.spec();
    let dirs: Vec<_> = lineage.0.iter().map(|layer| layer.dir.clone()).collect();
    lineage.refuse_two_kinds(&spec)?;
    let input = lineage.input(&spec)?;
    let (groups, manual_groups) = lineage.groups(&spec, input.as_ref())?;
    let policy = lineage.policy(&spec)?;
    let limits = lineage.limits(&spec)?;
    let check = lineage.check(&spec, &limits, languages)?;
    let channels = lineage.channels(&spec, input.as_ref())?;
    let program = |key, name: &Option<String>| name.as_ref().map(|name| lineage.file(&[key], name)).transpose();
    let reference = program("reference", &spec.reference)?;
    let generator = program("generator", &spec.generator)?;
    let is_answered = generator.is_none() || reference.is_some();
    ensure!(is_answered, lineage.fault(&["generator"], "there is no `reference` to answer its inputs"));
    let mut source_rules = lineage.source_rules(&spec, &dirs, SourceRules::new(languages.clone(), id))?;
    source_rules.uses_keyboard = check.ignores_prompts;
    let rule_of = |Group { name, patterns, rules, .. }: &Group| GroupRule {
        name: name.clone(),
        patterns: patterns.clone(),
        has_rules: !rules.is_empty(),
    };
    let unit = spec.unit.as_ref().map(|raw| UnitSpec {
        raw,
        dirs: &dirs,
        groups: groups[SAMPLES + 1..].iter().map(rule_of).collect(),
        reference: reference.as_deref(),
        public: spec.public.as_deref().unwrap_or_default(),
        source_rules: &source_rules,
    });
    let kind = lineage.kind(&spec, unit, input.as_ref(), &check).map_err(|fault| lineage.input_fault(&[], fault))?;
    let check = if kind.needs_lines() { lineage.with_lines(&spec, check)? } else { check };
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
    let leaves_stdin = channels.leaves_stdin(input.as_ref());
    let makes_inputs = leaves_stdin && (input.is_some() || generator.is_some()) || check.is_interactive();
    let has_stdin = |test: &StoredTest| !is_blank(test) && (leaves_stdin || test.named.is_some());
    source_rules.takes_no_input = !makes_inputs && !stored.iter().any(has_stdin);
    let mut setups = stored.iter().filter_map(|test| Some(&test.named.as_ref()?.setup));
    source_rules.takes_files_or_arguments =
        !channels.is_empty() || setups.any(|it| !it.arguments.is_empty() || !it.files.is_empty());
    source_rules.staff_files.of_tests = staff::files_of_tests(&channels, &stored);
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
        manual_groups,
        policy,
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

impl Lineage {
    fn kind(
        &self,
        spec: &RawSpec,
        unit: Option<UnitSpec>,
        input: Option<&Input>,
        check: &Check,
    ) -> Result<Arc<dyn Kind>, Fault> {
        if let Some((raw, input)) = spec.class.as_ref().zip(input) {
            return Ok(Arc::new(Class::new(raw, input, check)?));
        }
        if let Some(raw) = &spec.functions {
            return Ok(Arc::new(Functions::new(raw, check)?));
        }
        Ok(match (&spec.proof, &spec.function, unit) {
            (Some(raw), ..) => Arc::new(Proof::new(raw, &self.giver(&["proof"]).dir)?),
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
        let input = match (&spec.input, &spec.functions, &spec.class) {
            (Some(raw), ..) => Input::new(raw, require),
            (_, Some(functions), _) => functions.input(),
            (.., Some(class)) => class.input().and_then(|input| input.narrowed(require)),
            _ if require.is_empty() => return Ok(None),
            _ => return Err(self.fault(&["require"], NO_INPUT)),
        };
        input.map(Some).map_err(|fault| self.input_fault(&[], fault))
    }

    /// Those with tests, and the manual ones.
    fn groups(&self, spec: &RawSpec, input: Option<&Input>) -> Result<(Groups, Vec<GroupInfo>)> {
        let mut manual = Vec::new();
        let mut groups = vec![Group { input: input.cloned(), ..Group::samples() }];
        for (name, RawGroup { points, require, scoring, tests, rules }) in spec.groups.iter().flatten() {
            let is_plain =
                name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) && (1..=64).contains(&name.len());
            ensure!(is_plain, self.fault(&["groups", name], "a group's name is letters, digits, `-` and `_`"));
            ensure!(name != "samples", self.fault(&["groups", name], "that name is taken by the samples"));
            ensure!((0.0..=1e9).contains(points), self.fault(&["groups", name, "points"], "points are from 0 to 10^9"));
            if *scoring == Scoring::Manual {
                let has_tests = !require.is_empty() || !tests.is_empty() || !rules.is_empty();
                ensure!(
                    !has_tests,
                    self.fault(&["groups", name], "a manual group has no `require`, `tests` or `rules`")
                );
                manual.push(GroupInfo { name: name.clone(), max_score: Points(*points), manual: true });
                continue;
            }
            ensure!(input.is_some() || require.is_empty(), self.fault(&["groups", name, "require"], NO_INPUT));
            let own = spec.functions.as_ref().map(|functions| functions.input_of_group(name)).transpose();
            let own = own.map_err(|fault| self.input_fault(&[], fault))?;
            let narrowed = own.as_ref().or(input).map(|input| input.narrowed(require)).transpose();
            let input = narrowed.map_err(|fault| self.input_fault(&["groups", name], fault))?;
            rules.check().map_err(|fault| self.input_fault(&["groups", name, "rules"], fault))?;
            let (conditions, patterns, rules) = (require.clone(), tests.clone(), rules.clone());
            groups.push(Group { input, conditions, patterns, rules, ..Group::new(name, *points, *scoring) });
        }
        if let Some(functions) = &spec.functions {
            let lacking = functions.names().filter(|name| groups.iter().all(|group| group.name != **name));
            let lacking: Vec<_> = lacking.collect();
            if groups.len() == 1 {
                for name in &lacking {
                    let input = Some(functions.input_of_group(name).map_err(|fault| self.input_fault(&[], fault))?);
                    groups.push(Group { input, ..Group::new(name, 100.0 / lacking.len() as f64, Scoring::All) });
                }
            } else if let Some(name) = lacking.first().filter(|_| spec.reference.is_some()) {
                return Err(self.fault(&["groups"], format!("add the group `{name}`, with that function's points")));
            }
        }
        if groups.len() == 1 {
            let advice = "add a group for the tests, like `tests: { points: 90 }`; it may be worth 0";
            ensure!(manual.is_empty(), self.fault(&["groups"], format!("every group is manual; {advice}")));
            groups.push(Group { input: input.cloned(), ..Group::new("all", 100.0, Scoring::All) });
        }
        Ok((Groups::flat(groups), manual))
    }
}
