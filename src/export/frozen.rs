//! A course whose one problem has its tests as files. It needs no secret, reference or generator, and has none.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use serde_yaml::{Mapping, Value};

use super::Bundle;
use crate::data::Data;
use crate::problem::saved::Repairs;
use crate::problem::yaml::Document;
use crate::problem::{Course, Problem, SAMPLES, Test};
use crate::text;
use crate::units::ByteSize;

/// Keys that say how tests are made.
const DROPPED: &[&str] = &["extends", "reference", "generator", "validator", "tests", "public"];
/// Keys whose words are never the names of files.
const PLAIN: &[&str] = &["name", "limits", "input", "require", "groups"];

pub fn course(course: &Course, problem: &Problem, tests: &[&Test]) -> Result<Bundle> {
    ensure!(
        problem.package.is_none(),
        "{} is an ICPC package; only problems in judge's own form can go there",
        problem.id
    );
    // A proof's one test comes from its spec.
    let tests = if problem.form.proof.is_some() { &[] } else { tests };
    let (mut bundle, home) = (Bundle::default(), format!("problems/{}", problem.id));
    bundle.add("judge.toml", settings(course)?);
    if let Some(statement) = &problem.statement {
        bundle.add(format!("{home}/statement.md"), Data::File(statement.as_path().into()));
    }
    let mut spec = spec(problem, &mut bundle, &home)?;
    if problem.form.proof.is_some() {
        spec.retain(|key, _| key == "name" || key == "proof");
        bundle.add(format!("{home}/problem.yaml"), serde_yaml::to_string(&spec)?);
        return Ok(bundle);
    }
    for test in tests {
        // What a program printed, or what has been repaired once, must not be repaired when the export is read.
        let answer = Repairs::of_answer(&problem.compare);
        if Repairs::OF_INPUT.apply(&test.input)?.is_some() || answer.apply(&test.answer)?.is_some() {
            spec.insert("verbatim".into(), true.into());
            break;
        }
    }
    let mut add = |name: String, test: &Test| {
        bundle.add(format!("{home}/{name}.in"), test.input.clone());
        bundle.add(format!("{home}/{name}.ans"), test.answer.clone());
    };

    let (samples, mut scored): (Vec<&Test>, Vec<&Test>) = tests.iter().partition(|test| test.group == SAMPLES);
    let groups: HashSet<_> = scored.iter().map(|test| &*problem.groups[test.group].name).collect();
    if scored.is_empty() {
        // Something has to carry the points.
        spec.remove("groups");
        scored = samples;
    } else {
        samples.iter().for_each(|test| add(format!("samples/{}", test.name), test));
    }
    if let Some(Value::Mapping(listed)) = spec.get_mut("groups") {
        listed.retain(|name, _| {
            groups.contains(serde_yaml::to_string(name).unwrap_or_default().trim().trim_matches('\''))
        });
    }
    let mut public = Vec::new();
    for test in scored {
        // A test in a group's folder gets the group's name before its own.
        let (file, name) = match &problem.groups[test.group].name {
            _ if groups.len() < 2 => (test.name.clone(), test.name.clone()),
            group => {
                let short = test.name.replacen(&format!("{group}-"), "", 1);
                let short = if tests.iter().any(|other| other.name == short) { test.name.clone() } else { short };
                (format!("{group}/{short}"), format!("{group}-{short}"))
            }
        };
        add(format!("tests/{file}"), test);
        public.extend((!test.hidden).then(|| Value::from(name)));
    }
    if !public.is_empty() {
        spec.insert("public".into(), public.into());
    }
    bundle.add(format!("{home}/problem.yaml"), serde_yaml::to_string(&spec)?);
    Ok(bundle)
}

/// The course's languages, without its pinned secret or its comments.
fn settings(course: &Course) -> Result<String> {
    let path = course.path("judge.toml");
    let mut settings: toml::Table =
        if path.exists() { text::read(&path, ByteSize::mib(1))?.parse()? } else { toml::Table::new() };
    settings.remove("secret_fingerprint");
    Ok(settings.to_string())
}

/// One spec in place of the problem's and its parents', without comments. Adds the files that it names.
fn spec(problem: &Problem, bundle: &mut Bundle, home: &str) -> Result<Mapping> {
    let mut spec = Mapping::new();
    for dir in [&problem.dir].into_iter().chain(&problem.parents) {
        let layer: Option<Mapping> = Document::read(&dir.join("problem.yaml"))?.parse()?;
        for (key, mut value) in layer.into_iter().flatten() {
            let name = key.as_str().unwrap_or_default();
            if DROPPED.contains(&name) || value.is_null() {
                continue;
            }
            if let Some(nearer) = spec.get_mut(&key) {
                if let ("limits", Value::Mapping(nearer), Value::Mapping(farther)) = (name, nearer, value) {
                    farther.into_iter().for_each(|(key, value)| _ = nearer.entry(key).or_insert(value));
                }
                continue;
            }
            let mut words = Vec::new();
            visit(&mut value, &mut words);
            for word in
                words.iter().filter(|word| !PLAIN.contains(&name) && !word.is_empty() && dir.join(word).exists())
            {
                let file = word.trim_start_matches("./");
                check_public(problem, dir, file)?;
                bundle.copy(&format!("{home}/{}", file.trim_end_matches('/')), &dir.join(file))?;
            }
            spec.insert(key, value);
        }
    }
    Ok(spec)
}

/// Collects the strings in `value`, and keeps a bound such as `2e5` an integer.
fn visit(value: &mut Value, words: &mut Vec<String>) {
    match value {
        Value::String(word) => words.push(word.clone()),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 9e18);
            whole.into_iter().for_each(|float| *number = (float as i64).into());
        }
        Value::Sequence(items) => items.iter_mut().for_each(|item| visit(item, words)),
        Value::Mapping(entries) => entries.values_mut().for_each(|item| visit(item, words)),
        _ => {}
    }
}

/// A checker or a driver has to go along. The reference, a solution or a test must not go with it.
fn check_public(problem: &Problem, dir: &Path, file: &str) -> Result<()> {
    let is_inside = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(is_inside, "`{file}` cannot be exported; give it a file or folder of its own inside {}", dir.display());
    let path = dir.join(file).canonicalize()?;
    let programs = [&problem.reference, &problem.generator].into_iter().flatten().cloned();
    let private: Vec<PathBuf> = programs.chain(["solutions", "tests"].map(|name| dir.join(name))).collect();
    let overlaps =
        |other: &&PathBuf| other.canonicalize().is_ok_and(|it| it.starts_with(&path) || path.starts_with(it));
    match private.iter().find(overlaps) {
        Some(other) => anyhow::bail!("`{file}` cannot be exported, because that would give away {}", other.display()),
        None => Ok(()),
    }
}
