//! A course whose one problem has its tests as files. It needs no secret, reference or generator, and has none.

use std::collections::BTreeSet;
use std::iter::repeat;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::Bundle;
use crate::data::Data;
use crate::language::{SourceFile, StaffFiles};
use crate::problem::{self, Course, Group, Problem};
use crate::store::Hash;
use crate::test::{self, SAMPLES, Test};
use crate::text;
use crate::units::ByteSize;

/// Any machine that has the languages has these.
const SYSTEM: [&str; 8] = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/dev", "/opt"];

pub fn course(course: &Course, problem: &Problem, tests: &[&Test]) -> Result<Bundle> {
    let (mut bundle, home) = (Bundle::default(), format!("problems/{}", problem.id));
    add_settings(course, &mut bundle)?;
    if let Some(statement) = &problem.statement {
        bundle.add(format!("{home}/statement.md"), Data::File(statement.into()));
    }
    // A kind's own tests come from the spec.
    let tests = if problem.kind.tests()?.is_some() { &[] } else { tests };
    let has_tests = |at: &usize| tests.iter().any(|test| test.group == *at);
    let is_kept = |at: &usize| {
        has_tests(at) || !problem.groups[*at].rules.is_empty() && tests.iter().any(|it| it.group != SAMPLES)
    };
    let groups: Vec<_> = (SAMPLES + 1..problem.groups.len()).filter(is_kept).map(|at| &problem.groups[at]).collect();
    let (files, names) = match problem.kind.test_files(tests)? {
        Some(files) => (files, tests.iter().map(|test| (test.name.clone(), test.hidden)).collect()),
        None => test_files(problem, &groups, tests)?,
    };
    files.into_iter().for_each(|file| bundle.add(format!("{home}/{}", file.name), file.data));
    let (spec, named) = problem::write_spec(problem, &groups, &names)?;
    bundle.add(format!("{home}/problem.yaml"), spec);
    let programs = [&problem.reference, &problem.generator].into_iter().flatten().cloned();
    let folders = problem.paths().flat_map(|dir| ["solutions", "tests"].map(|name| dir.join(name)));
    let private: Vec<_> = programs.chain(folders).collect();
    named.iter().try_for_each(|(name, path)| add_named(&mut bundle, &home, name, path, &private))?;
    let StaffFiles { provided, starter, .. } = &problem.source_rules.staff_files;
    for (folder, file) in itertools::chain(repeat("provided").zip(provided), repeat("starter").zip(starter)) {
        let is_copy = |path: &&PathBuf| Hash::of_file(path).ok() == file.data.hash().ok();
        if let Some(path) = problem.reference.iter().find(is_copy) {
            bail!("{folder}/{} cannot be exported, because that would give away {}", file.name, path.display());
        }
        bundle.add(format!("{home}/{folder}/{}", file.name), file.data.clone());
    }
    Ok(bundle)
}

/// Each with whether it is hidden.
type TestNames = Vec<(String, bool)>;

/// The files of the tests, and the names that those in `tests/` then have.
fn test_files(problem: &Problem, groups: &[&Group], tests: &[&Test]) -> Result<(Vec<SourceFile>, TestNames)> {
    let (mut files, mut names) = (Vec::new(), Vec::new());
    let (mut named_samples, mut named_tests) = (Vec::new(), Vec::new());
    let mut taken = BTreeSet::new();
    for &test in tests {
        let group = &problem.groups[test.group].name;
        // With no other test, the samples have to carry the points.
        let is_sample = test.group == SAMPLES && !groups.is_empty();
        let (file, name) = match test {
            _ if is_sample => (format!("samples/{}", test.name), test.name.clone()),
            _ if groups.len() < 2 || !test.is_plain() => (format!("tests/{}", test.name), test.name.clone()),
            _ => {
                // A test in a group's folder gets the group's name before its own.
                let short = test.name.replacen(&format!("{group}-"), "", 1);
                let short = if tests.iter().any(|other| other.name == short) { test.name.clone() } else { short };
                (format!("tests/{group}/{short}"), format!("{group}-{short}"))
            }
        };
        ensure!(taken.insert(file.clone()), "{} has two tests called `{}`; rename one", problem.id, test.name);
        names.extend((!is_sample).then(|| (name.clone(), test.hidden)));
        let stated = if is_sample { test.charged_to } else { Some(test.group) }.map(|at| &*problem.groups[at].name);
        let stated = stated.filter(|name| groups.iter().any(|group| group.name == *name));
        match (test.is_plain(), is_sample) {
            (true, _) => files.extend(test::files::of(&file, test)),
            (false, true) => named_samples.push((name, stated, test)),
            (false, false) => named_tests.push((name, stated, test)),
        }
    }
    files.extend(problem::write_named_tests("samples/named.yaml", &named_samples)?);
    files.extend(problem::write_named_tests("tests/named.yaml", &named_tests)?);
    Ok((files, names))
}

/// The course's languages with the files that they name, without its pinned secret or its comments.
fn add_settings(course: &Course, bundle: &mut Bundle) -> Result<()> {
    let path = course.path("judge.toml");
    let mut settings: toml::Table =
        if path.exists() { text::read(&path, ByteSize::mib(1))?.parse()? } else { toml::Table::new() };
    settings.remove("secret_fingerprint");
    bundle.add("judge.toml", settings.to_string());
    let private = Course::FOLDERS.map(|name| course.root.join(name));
    let is_own = |path: &&PathBuf| path.starts_with(&course.root) || !SYSTEM.iter().any(|dir| path.starts_with(dir));
    for language in course.languages.iter() {
        for path in language.named_files().iter().filter(is_own) {
            let name = path.to_string_lossy();
            ensure!(
                path.is_relative(),
                "judge.toml names {name} under [languages.{}], and no other machine will have that; \
                 keep it in the course, list it in `reads` and write {{course}}/PATH in commands, or take it out for the export",
                language.id
            );
            add_named(bundle, "", &name, &course.root.join(path), &private)?;
        }
    }
    Ok(())
}

/// A checker or a compiler's wrapper has to go along. The reference, a solution or a test must not go with it.
fn add_named(bundle: &mut Bundle, home: &str, name: &str, path: &Path, private: &[PathBuf]) -> Result<()> {
    let inside: PathBuf = Path::new(name).components().filter(|part| *part != Component::CurDir).collect();
    let is_inside = inside.components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(is_inside, "`{name}` cannot be exported; give it a file or folder of its own, with no `..` in its name");
    let real = path.canonicalize()?;
    let files: Vec<_> = WalkDir::new(path).into_iter().flatten().flat_map(|it| Hash::of_file(it.path())).collect();
    let is_copied = |other: &Path| Hash::of_file(other).is_ok_and(|hash| files.contains(&hash));
    let overlaps = |other: &&PathBuf| {
        is_copied(other) || other.canonicalize().is_ok_and(|it| it.starts_with(&real) || real.starts_with(it))
    };
    if let Some(other) = private.iter().find(overlaps) {
        bail!("{} cannot be exported, because that would give away {}", path.display(), other.display());
    }
    bundle.copy(&Path::new(home).join(inside).to_string_lossy(), path)
}
