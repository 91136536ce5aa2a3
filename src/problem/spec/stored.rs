//! What lies in a problem's folder: samples, hand-written tests and known solutions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use crate::data::Data;
use crate::language::Source;
use crate::problem::checked::StoredTest;
use crate::problem::expectations::KnownSolution;
use crate::problem::groups::Group;
use crate::results::Verdict;
use crate::store::listing::{file_name, has_extension, list, stem};
use crate::test::saved::Cleanup;
use crate::test::{Compare, SAMPLES, files};
use crate::text;

const EXPECTED: &[(&str, &[Verdict])] = &[
    ("accepted", &[Verdict::Ac]),
    ("wrong_answer", &[Verdict::Wa]),
    ("time_limit_exceeded", &[Verdict::Tle]),
    ("memory_limit_exceeded", &[Verdict::Mle]),
    ("run_time_error", &[Verdict::Re, Verdict::Mle]),
    ("compile_error", &[Verdict::Ce]),
];

/// The tests of a problem and of its parents. A nearer test replaces a farther one of the same name.
/// Without a comparison to repair them for, the files are used as they are.
pub fn tests(dirs: &[PathBuf], groups: &[Group], compare: Option<&Compare>) -> Result<Vec<StoredTest>> {
    let mut tests: Vec<StoredTest> = Vec::new();
    for dir in dirs.iter().rev() {
        let mut found = read_folder(&dir.join("samples"), "", compare, &|_, _| Ok(SAMPLES))?;
        let hidden = dir.join("tests");
        found.extend(read_folder(&hidden, "", compare, &|path, input| choose_group(groups, path, input))?);
        for folder in list(&hidden)?.iter().filter(|path| path.is_dir()) {
            let name = file_name(folder);
            let scored = || groups.iter().skip(1).map(|group| &group.name);
            let Some(at) =
                scored().position(|group| group.eq_ignore_ascii_case(&name)).or((groups.len() == 2).then_some(0))
            else {
                bail!("{} is not named after a group{}", folder.display(), text::suggestion(&name, scored()));
            };
            found.extend(read_folder(folder, &format!("{name}-"), compare, &|_, _| Ok(at + 1))?);
        }
        tests.retain(|old| !found.iter().any(|new| (new.group, &new.name) == (old.group, &old.name)));
        tests.extend(found);
    }
    tests.sort_by_key(|test| test.group);
    for test in tests.iter_mut().filter(|test| test.group == SAMPLES) {
        test.charged_to = group_of_sample(groups, test)?;
        // Reports tell tests apart by name.
        if !test.name.to_lowercase().starts_with("sample") {
            test.name.insert_str(0, "sample-");
        }
    }
    Ok(tests)
}

fn read_folder(
    dir: &Path,
    prefix: &str,
    compare: Option<&Compare>,
    group: &dyn Fn(&Path, &Data) -> Result<usize>,
) -> Result<Vec<StoredTest>> {
    let entries = list(dir)?;
    let inputs: Vec<_> = entries.iter().filter(|path| has_extension(path, "in") && path.is_file()).collect();
    let names: BTreeSet<_> = inputs.iter().map(|path| stem(path)).collect();
    let answers = files::answers(&entries);
    for (name, paths) in &answers {
        let first = paths[0].display();
        ensure!(paths.len() == 1, "{first} and {} answer the same test; keep one", paths[1].display());
        ensure!(names.contains(name), "{first} has no {name}.in beside it");
    }
    let read = |path: &Path, repairs: fn(&Compare) -> Cleanup| match compare {
        Some(compare) => repairs(compare).read(path),
        None => Ok(Data::File(path.into())),
    };
    let mut tests = Vec::new();
    for path in inputs {
        let input = read(path, |_| Cleanup::OF_INPUT)?;
        let answer = answers.get(&stem(path)).map(|paths| read(&paths[0], Cleanup::of_answer)).transpose()?;
        let (name, group) = (format!("{prefix}{}", stem(path)), group(path, &input)?);
        let hidden = group != SAMPLES;
        tests.push(StoredTest { name, group, charged_to: None, hidden, path: path.clone(), input, answer });
    }
    Ok(tests)
}

/// The group that a test's name starts with, or else the first whose requirements it meets.
fn choose_group(groups: &[Group], path: &Path, input: &Data) -> Result<usize> {
    let scored = || groups.iter().enumerate().skip(1);
    if let Some(at) = named_group(groups, &stem(path)).or((groups.len() == 2).then_some(1)) {
        return Ok(at);
    }
    ensure!(
        groups[SAMPLES].input.is_some(),
        "{} is in no group; move it to a folder such as tests/{}/",
        path.display(),
        groups[1].name
    );
    let bytes = input.bytes()?;
    // One that fits no group is invalid, and is reported when the set is made.
    let fits = |group: &Group| group.input.as_ref().is_some_and(|input| input.validate(&bytes).is_ok());
    Ok(scored().find(|(_, group)| fits(group)).map_or(groups.len() - 1, |(at, _)| at))
}

fn named_group(groups: &[Group], name: &str) -> Option<usize> {
    let is_named =
        |at: &usize| name.strip_prefix(&groups[*at].name).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    (SAMPLES + 1..groups.len()).filter(is_named).max_by_key(|at| groups[*at].name.len())
}

/// As for a hand-written test, but only a name can put a sample in a group that has no points.
fn group_of_sample(groups: &[Group], sample: &StoredTest) -> Result<Option<usize>> {
    let bytes = sample.input.bytes()?;
    let fits = |at: &usize| groups[*at].input.as_ref().is_none_or(|input| input.validate(&bytes).is_ok());
    // An export saves a sample under its name in reports.
    let name = sample.name.strip_prefix("sample-").unwrap_or(&sample.name);
    if let Some(at) = named_group(groups, name).filter(fits) {
        return Ok(Some(at));
    }
    let with_points: Vec<_> = (0..groups.len()).filter(|at| groups[*at].points.0 > 0.0).collect();
    Ok(match with_points[..] {
        [only] => Some(only),
        _ if groups[SAMPLES].input.is_none() => None,
        _ => with_points.into_iter().find(fits),
    })
}

pub fn solutions(dir: &Path) -> Result<Vec<KnownSolution>> {
    let mut solutions = Vec::new();
    for folder in list(&dir.join("solutions"))?.iter().filter(|path| path.is_dir()) {
        let kind = file_name(folder);
        let kinds = || EXPECTED.iter().map(|(kind, _)| *kind);
        let Some((_, expected)) = EXPECTED.iter().find(|(known, _)| kind.eq_ignore_ascii_case(known)) else {
            bail!("{} is not one of {}{}", folder.display(), kinds().join(", "), text::suggestion(&kind, kinds()));
        };
        let is_solution = |path: &&PathBuf| !has_extension(path, "md") && !path.ends_with("__pycache__");
        for path in list(folder)?.iter().filter(is_solution) {
            solutions.push(KnownSolution::new("solutions", path, Source::list(path), expected.to_vec()));
        }
    }
    Ok(solutions)
}
