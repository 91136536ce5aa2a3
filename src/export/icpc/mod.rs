//! A problem as a legacy ICPC package, the version that both Kattis and DOMjudge take.

mod data;
mod programs;
mod statement;
mod validator;

use std::collections::BTreeSet;
use std::path::Path;
use std::slice;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Bundle;
use crate::class::Submission;
use crate::compare;
use crate::data::Data;
use crate::grade::{self, Task};
use crate::kinds::SourceRules;
use crate::language::{Source, notebook};
use crate::problem::{Problem, Scoring};
use crate::results::{Graded, Verdict};
use crate::runner::Runner;
use crate::store::Key;
use crate::store::listing::file_name;
use crate::test::{AnswerForm, Check, Setup, Test};
use crate::text;
use crate::units::ByteSize;

struct Writer<'a> {
    runner: &'a Runner,
    task: &'a Task,
    problem: &'a Problem,
    bundle: Bundle,
}

pub fn bundle(runner: &Runner, task: &Task) -> Result<Bundle> {
    let problem = &task.problem;
    // What no spec can state came from a package already.
    crate::problem::write_spec(problem, &[], &[])?;
    if let Some(work) = problem.kind.description()?.not_a_program {
        anyhow::bail!("{} takes {work}, and a package takes whole programs", problem.id);
    }
    let SourceRules { taken, staff_files, rules, uses_keyboard, .. } = &problem.source_rules;
    let features = [
        (
            task.set.tests.iter().any(has_more_than_an_answer),
            "tests with arguments, files, exit codes or partial answers",
        ),
        (*uses_keyboard, "`prompts: ignore`"),
        (!staff_files.provided.is_empty() || taken.values().any(|change| !change.is_empty()), "a build of its own"),
        (!rules.is_empty() || problem.groups.iter().any(|group| !group.rules.is_empty()), "`rules`"),
    ];
    if let Some((_, feature)) = features.iter().find(|(is_used, _)| *is_used) {
        anyhow::bail!("{} has {feature}, which a legacy package cannot hold", problem.id);
    }
    let passes = problem.check.checker.as_ref().map_or(1, |checker| checker.passes);
    ensure!(passes == 1, "{} has several passes, which a legacy package cannot hold", problem.id);
    let mut writer = Writer { runner, task, problem, bundle: Bundle::default() };
    writer.settings()?;
    writer.statement()?;
    writer.data();
    writer.input_validators()?;
    problem.check.checker.iter().try_for_each(|checker| writer.checker(checker))?;
    writer.submissions()?;
    Ok(writer.bundle)
}

fn has_more_than_an_answer(test: &Test) -> bool {
    let Setup { arguments, files, exit, writes, answer_form, .. } = &*test.setup;
    !arguments.is_empty() || !files.is_empty() || *exit != 0 || !writes.is_empty() || *answer_form != AnswerForm::Whole
}

impl Writer<'_> {
    /// With one group that is passed or failed, points add nothing.
    fn is_scored(&self) -> bool {
        !matches!(&self.problem.groups[..], [_, only] if only.scoring() == Scoring::All && only.points.0 == 100.0)
    }

    /// Numbered, since a package is judged in the order of its names.
    fn folder_of(&self, group: usize) -> String {
        let width = (self.problem.groups.len() - 1).to_string().len();
        format!("{group:0width$}-{}", plain(&self.problem.groups[group].name))
    }

    fn settings(&mut self) -> Result<()> {
        let Problem { id, name, limits, check, .. } = self.problem;
        let hash = Key::new("package uuid").bytes(id).bytes(name).finish().short();
        let uuid = format!("{}-{}-4{}-8{}-{}", &hash[..8], &hash[8..12], &hash[13..16], &hash[17..20], &hash[20..]);
        let mib = |size: ByteSize| size.0.div_ceil(1 << 20);
        // JSON's strings are YAML's too.
        let mut text = format!("name: {}\nuuid: {uuid}\n", json!(name));
        if self.is_scored() {
            text += "type: scoring\ngrading:\n  show_test_data_groups: true\n";
        }
        text += &match (&check.checker, flags(check)) {
            (Some(checker), _) if checker.interactor.is_some() => "validation: custom interactive\n".into(),
            (Some(_), _) => "validation: custom\n".into(),
            (None, flags) if flags.is_empty() => flags,
            (None, flags) => format!("validator_flags: {flags}\n"),
        };
        if self.needs_own_comparison()? {
            text += "validation: custom\n";
            self.bundle.add("output_validators/compare/compare.py", include_str!("compare.py"));
        }
        text += &format!("limits:\n  memory: {}\n  output: {}\n", mib(limits.memory), mib(limits.output));
        self.bundle.add("problem.yaml", text);
        Ok(())
    }

    /// Whether the format's default validator could give another verdict than `judge` does.
    fn needs_own_comparison(&self) -> Result<bool> {
        let Check { compare, checker, forgives_file_ends, .. } = &self.problem.check;
        let rules = compare.as_tokens();
        if checker.is_some() || rules.has_tolerance() || rules.forgives_line_ends {
            return Ok(checker.is_none());
        }
        if rules.spaces_count {
            let has_return = |test: &Test| Ok(test.answer.bytes()?.contains(&b'\r'));
            return Ok(*forgives_file_ends || self.runner.map(&self.task.set.tests, has_return)?.contains(&true));
        }
        let has_zero = |test: &Test| Ok(compare::has_signed_zero(&test.answer.bytes()?));
        Ok(self.runner.map(&self.task.set.tests, has_zero)?.contains(&true))
    }

    fn statement(&mut self) -> Result<()> {
        let path = self.problem.statement.as_deref();
        let markdown = path.map(|path| text::read(path, ByteSize::mib(1))).transpose()?.unwrap_or_default();
        let latex = statement::latex(&self.problem.name, &markdown.replace("\r\n", "\n"));
        let dir = path.and_then(Path::parent).unwrap_or(&self.problem.dir);
        for (image, name) in &latex.images {
            let path = dir.join(image);
            let home = dir.canonicalize()?;
            let is_own = path.canonicalize().is_ok_and(|real| real.starts_with(home));
            ensure!(is_own, "the statement shows `{image}`, which is not in {}", dir.display());
            self.bundle.add(format!("problem_statement/{name}"), Data::File(path));
        }
        self.bundle.add("problem_statement/problem.en.tex", latex.text);
        Ok(())
    }

    fn input_validators(&mut self) -> Result<()> {
        let problem = self.problem;
        if let Some(input) = &problem.input {
            let is_tidy = |test: &Test| {
                let bytes = test.input.bytes()?;
                Ok(input.validate(&bytes).is_ok_and(|values| input.render(&values) == *bytes))
            };
            let strict = !self.runner.map(&self.task.set.tests, is_tidy)?.contains(&false);
            let groups: Vec<_> =
                problem.groups.iter().enumerate().skip(1).map(|(at, group)| (self.folder_of(at), group)).collect();
            self.bundle.add("input_validators/validate.py", validator::program(input, &groups, strict));
        } else if problem.validator.is_none() {
            self.bundle.add("input_validators/validate.py", validator::ANY_TEXT);
        }
        problem.validator.iter().try_for_each(|path| self.own_validator(path))
    }

    /// Each goes where the package's own scoring will put it. One that does not do as expected is left out.
    fn submissions(&mut self) -> Result<()> {
        let Self { runner, task, problem, .. } = *self;
        let reference = problem.reference.iter().map(|path| (path, &[Verdict::Ac][..]));
        let known: Vec<_> =
            reference.chain(problem.expectations.solutions.iter().map(|it| (&it.path, &it.expected[..]))).collect();
        let submissions: Vec<_> =
            known.iter().map(|(path, _)| Submission::single(&path.to_string_lossy(), &problem.id, path)).collect();
        let results =
            grade::grade(runner, slice::from_ref(task), &submissions, grade::Options::default(), |_| {})?.results;
        let (mut limit, mut homes) = (problem.limits.time, BTreeSet::new());
        for ((path, expected), graded) in known.iter().zip(&results) {
            let why = graded.message.as_deref().unwrap_or_default();
            ensure!(graded.verdict != Verdict::Je, "cannot judge {}: {why}", path.display());
            let Some(folder) = self.folder_for(graded).filter(|_| expected.contains(&graded.verdict)) else { continue };
            let mut home = format!("submissions/{folder}/{}", plain(&notebook::converted_name(&file_name(path))));
            while !homes.insert(home.clone()) {
                home.insert_str(home.rfind('/').map_or(0, |at| at + 1), "other_");
            }
            for file in Source::list(path)? {
                self.bundle.add(if path.is_dir() { format!("{home}/{}", file.name) } else { home.clone() }, file.data);
            }
            // A package has one limit for all languages, and each right solution must meet it.
            let is_close = graded.tests.iter().any(|test| test.cpu_ms / 1e3 * 2.0 > problem.limits.time.as_secs_f64());
            let language = graded.language.as_deref().and_then(|id| problem.source_rules.languages.get(id));
            if let Some(language) = language.filter(|_| is_close && graded.verdict == Verdict::Ac) {
                limit = limit.max(problem.limits_for(language).cpu);
            }
        }
        self.bundle.add(".timelimit", format!("{}\n", limit.as_secs_f64()));
        self.bundle.add("domjudge-problem.ini", format!("timelimit='{}'\n", limit.as_secs_f64()));
        Ok(())
    }

    fn folder_for(&self, graded: &Graded) -> Option<&'static str> {
        let mut verdict = graded.verdict;
        if self.is_scored() && verdict != Verdict::Ac {
            verdict = graded.groups.iter().map(|group| group.verdict).find(|verdict| verdict.is_failure())?;
            let has_points = graded.groups.iter().any(|group| group.score.is_some_and(|score| score.0 > 0.0));
            if has_points || graded.groups.iter().any(|group| group.verdict == Verdict::Ac) {
                return Some("partially_accepted");
            }
        }
        match verdict {
            Verdict::Ac => Some("accepted"),
            Verdict::Wa => Some("wrong_answer"),
            Verdict::Tle => Some("time_limit_exceeded"),
            Verdict::Re | Verdict::Mle => Some("run_time_error"),
            _ => None,
        }
    }
}

fn flags(check: &Check) -> String {
    let rules = check.compare.as_tokens();
    let flags = [
        (!rules.ignore_case).then(|| "case_sensitive".into()),
        rules.spaces_count.then(|| "space_change_sensitive".into()),
        (rules.spaces_count && check.forgives_file_ends).then(|| "forgive_file_end".into()),
        rules.forgives_line_ends.then(|| "forgive_line_ends".into()),
        rules.absolute.map(|most| format!("float_absolute_tolerance {most:e}")),
        rules.relative.map(|most| format!("float_relative_tolerance {most:e}")),
    ];
    flags.into_iter().flatten().collect::<Vec<String>>().join(" ")
}

/// A name with only the characters that the format allows.
fn plain(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c), "_");
    if name.starts_with(|c: char| c.is_ascii_alphanumeric()) { name } else { format!("x{name}") }
}
