//! ICPC and Kattis problem packages, legacy and 2025-09, read into the same [`Problem`] as a spec.
//!
//! Real packages stray from the format, so only what would change a grade is an error.

mod archive;
mod data;
mod files;
mod flags;
mod jury;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;

pub use archive::{is_archive, unpack};

use super::checked::{Counts, Problem};
use super::expectations::{Expectations, KnownOutput, Notes, Validator};
use crate::data::Data;
use crate::kinds::SourceRules;
use crate::kinds::program::WholeProgram;
use crate::language::Languages;
use crate::store::Key;
use crate::store::listing::file_name;
use crate::test::{Channels, Check, Checker, Compare, Protocol, SAMPLES, Test, TestSet};
use crate::text;
use crate::units::ByteSize;
use data::arguments_for;
use files::Files;
use settings::Settings;

pub fn is_package(dir: &Path) -> bool {
    let signs = ["data/secret", "data/sample", "problem_statement", "domjudge-problem.ini"];
    let has_version = |text: String| text.lines().any(|line| line.starts_with("problem_format_version"));
    signs.iter().any(|name| dir.join(name).exists())
        || text::read(&dir.join("problem.yaml"), ByteSize::mib(1)).is_ok_and(has_version)
}

pub fn load(dir: &Path, id: &str, archive: Option<&Path>, languages: &Languages) -> Result<Problem> {
    let mut notes = Notes::default();
    let settings = Settings::read(dir, &mut notes)?;
    let files = Files::new(dir, settings.constants.clone(), languages)?;
    ensure!(
        !dir.join("static_validator").exists(),
        "{} has a static validator, which `judge` does not run; remove it to grade by the tests alone",
        dir.display()
    );
    let checker = checker(&files, &settings, &mut notes)?;
    let data = data::read(&files, &settings, checker.is_some(), &mut notes)?;
    let statements = [files.list("statement")?, files.list("problem_statement")?].concat();
    let statement = ["problem.en.md", "problem.md", "problem.en.tex", "problem.tex", "problem.en.pdf", "problem.pdf"]
        .iter()
        .find_map(|name| statements.iter().find(|path| path.ends_with(name)))
        .or_else(|| statements.iter().find(|path| file_name(path).starts_with("problem.")));
    if statement.is_none() {
        notes.warnings.push("there is no statement".into());
    }
    let compare = data.tests[0].setup.compare.clone().unwrap_or(Compare::Exact);
    let check = Check { compare, checker, ..Check::default() };
    let labelled = |path: PathBuf| (files.label(&path), Data::File(path));
    let expectations = Expectations {
        solutions: jury::read(&files, settings.version, &mut notes)?,
        shows_scores: settings.is_scored,
        validators: validators(&files, &data, &mut notes)?,
        illegal_inputs: inputs_in(&files, "invalid_input")?.into_iter().map(labelled).collect(),
        outputs: known_outputs(&files, &check, &data.tests[0], &mut notes)?,
        notes,
    };
    let set_id = data.tests.iter().fold(Key::new("package"), |key, test| key.bytes(&test.name).hash(test.hash));
    let takes_no_input =
        !check.is_interactive() && data.tests.iter().all(|test| test.input.size().is_ok_and(|size| size == 0));
    let kind = WholeProgram { provided: files.includes()?, languages: settings.languages, uses_contest_python: true };
    let source_rules = SourceRules { takes_no_input, ..SourceRules::new(files.languages, id) };
    Ok(Problem {
        id: id.into(),
        name: settings.name.or_else(|| title(statement?)).unwrap_or_else(|| id.into()),
        dir: dir.into(),
        parents: Vec::new(),
        archive: archive.map(Into::into),
        statement: statement.cloned(),
        kind: Arc::new(kind),
        source_rules,
        limits: settings.limits,
        timing: Some(settings.timing),
        check,
        groups: data.groups,
        manual_groups: Vec::new(),
        policy: Default::default(),
        complete_set: Some(TestSet { id: set_id.finish().short(), tests: data.tests }),
        input: None,
        channels: Channels::default(),
        typed_input: None,
        reference: None,
        generator: None,
        validator: None,
        counts: Counts::default(),
        stored: Vec::new(),
        constant_answer: true,
        expectations,
    })
}

fn validators(files: &Files, data: &data::Tests, notes: &mut Notes) -> Result<Vec<Validator>> {
    let paths = [files.programs("input_validators")?, files.programs("input_format_validators")?].concat();
    notes.warnings.extend(paths.is_empty().then(|| "there is no input validator".into()));
    let validator = |path: &PathBuf| {
        let arguments = data.validator_args.iter().map(|(test, given)| (test.clone(), arguments_for(path, given)));
        Validator { program: files.staff_program(path), arguments: arguments.collect() }
    };
    Ok(paths.iter().map(validator).collect())
}

/// They are compared as the package's `first` test is.
fn known_outputs(files: &Files, check: &Check, first: &Test, notes: &mut Notes) -> Result<Vec<KnownOutput>> {
    let mut outputs = Vec::new();
    for (folder, is_right) in [("valid_output", true), ("invalid_output", false)] {
        for input in inputs_in(files, folder)? {
            let (output, answer) = (input.with_extension("out"), input.with_extension("ans"));
            let name = files.label(&output);
            if check.is_interactive() || !output.exists() || !answer.exists() {
                notes.not_run.push(format!("{name}: it needs an .out and an .ans file, and no interactor"));
                continue;
            }
            let mut test = Test::new(&name, SAMPLES, false, Data::File(input), Data::File(answer))?;
            test.setup = first.setup.clone();
            outputs.push(KnownOutput { test, output: Data::File(output), is_right });
        }
    }
    Ok(outputs)
}

fn inputs_in(files: &Files, folder: &str) -> Result<Vec<PathBuf>> {
    let dir = files.dir.join("data").join(folder);
    let all = if dir.is_dir() { files.beneath(&dir)? } else { Vec::new() };
    Ok(all.iter().filter(|file| file.name.ends_with(".in")).map(|file| dir.join(&file.name)).sorted().collect())
}

fn checker(files: &Files, settings: &Settings, notes: &mut Notes) -> Result<Option<Checker>> {
    let mut programs = files.programs("output_validators")?;
    if !programs.is_empty() && !settings.is_custom && settings.version == settings::Version::Legacy {
        notes.warnings.push("output_validators/ is not used, since problem.yaml lacks `validation: custom`".into());
        programs.clear();
    }
    // This folder is itself the program. It may lie one level down, and reading a program sees to that.
    if !files.list("output_validator")?.is_empty() {
        programs = vec![files.dir.join("output_validator")];
    }
    let dir = files.dir.display();
    if programs.is_empty() {
        ensure!(
            !settings.is_custom,
            "{dir}: problem.yaml asks for an output validator, but output_validators/ has none"
        );
        return Ok(None);
    }
    let mut programs: Vec<_> = programs.iter().map(|path| files.staff_program(path)).collect();
    let interactor = settings.is_interactive.then(|| programs.remove(0));
    let has_others = interactor.is_some() && !programs.is_empty();
    ensure!(!has_others, "{dir}: an interactive problem has one output validator; remove the others");
    let Settings { passes, checker_limits: limits, scores, .. } = *settings;
    Ok(Some(Checker { interactor, programs, protocol: Protocol::Kattis, passes, limits, scores }))
}

/// A legacy package often names itself only in its statement.
fn title(statement: &Path) -> Option<String> {
    let text = text::read(statement, ByteSize::mib(1)).ok()?;
    let name = text.split_once("\\problemname{")?.1.split_once('}')?.0.trim();
    (!name.is_empty() && !name.contains(['\\', '{'])).then(|| name.into())
}
