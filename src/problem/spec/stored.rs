//! What lies in a problem's folder: samples, hand-written tests and known solutions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use itertools::Itertools;

use super::named::{self, Context};
use super::unread;
use crate::data::Data;
use crate::language::{Source, paths};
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
pub fn tests(dirs: &[PathBuf], groups: &[Group], context: &Context) -> Result<Vec<StoredTest>> {
    let mut tests: Vec<StoredTest> = Vec::new();
    for dir in dirs.iter().rev() {
        let (samples, hidden) = (dir.join("samples"), dir.join("tests"));
        let mut reader = FolderReader { groups, context, used: Vec::new(), tests: Vec::new() };
        let folders: Vec<_> = list(&hidden)?.into_iter().filter(|path| path.is_dir()).collect();
        // Named tests come first, since a file that one of them uses is no test itself.
        for read in [FolderReader::named_tests, FolderReader::pairs] {
            read(&mut reader, &samples, Place::Samples)?;
            read(&mut reader, &hidden, Place::Tests)?;
            folders.iter().try_for_each(|folder| read(&mut reader, folder, Place::Group))?;
        }
        unread::check(dir, &reader.used)?;
        let found = reader.tests;
        if let Some(test) =
            found.iter().duplicates_by(|test| (test.group == SAMPLES, &test.name)).find(|it| it.named.is_some())
        {
            bail!("{} has a test `{}`, and so has another file; rename one", test.path.display(), test.name);
        }
        tests.retain(|old| !found.iter().any(|new| (new.group, &new.name) == (old.group, &old.name)));
        tests.extend(found);
    }
    tests.sort_by_key(|test| test.group);
    for test in tests.iter_mut().filter(|test| test.group == SAMPLES) {
        test.charged_to = test.charged_to.or(group_of_sample(groups, test)?);
        // Reports tell tests apart by name.
        if !test.name.to_lowercase().starts_with("sample") {
            test.name.insert_str(0, "sample-");
        }
    }
    Ok(tests)
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Samples,
    Tests,
    /// A folder in `tests/`.
    Group,
}

struct FolderReader<'a> {
    groups: &'a [Group],
    context: &'a Context<'a>,
    /// The files that named tests use.
    used: Vec<PathBuf>,
    tests: Vec<StoredTest>,
}

impl FolderReader<'_> {
    fn is_used(&self, path: &Path) -> bool {
        !self.used.is_empty() && path.canonicalize().is_ok_and(|path| self.used.contains(&path))
    }

    fn named_tests(&mut self, dir: &Path, place: Place) -> Result<()> {
        for path in list(dir)?.iter().filter(|path| named::is_yaml(path)) {
            if self.is_used(path) {
                continue;
            }
            let found = named::read(path, self.context)?;
            self.used.extend(found.used);
            for (test, group) in found.tests {
                let stated = group.map(|name| group_called(self.groups, &name, path)).transpose()?;
                self.add(test, dir, place, stated)?;
            }
        }
        Ok(())
    }

    fn pairs(&mut self, dir: &Path, place: Place) -> Result<()> {
        let mut entries = list(dir)?;
        entries.retain(|path| !self.is_used(path));
        let inputs: Vec<_> = entries.iter().filter(|path| has_extension(path, "in") && path.is_file()).collect();
        let names: BTreeSet<_> = inputs.iter().map(|path| stem(path)).collect();
        let answers = files::answers(&entries);
        for (name, paths) in &answers {
            let first = paths[0].display();
            ensure!(paths.len() == 1, "{first} and {} answer the same test; keep one", paths[1].display());
            ensure!(names.contains(name), "{first} has no {name}.in beside it");
        }
        let compare = self.context.compare;
        let read = |path: &Path, repairs: fn(&Compare) -> Cleanup| match compare {
            Some(compare) => repairs(compare).read(path),
            None => Ok(Data::File(path.into())),
        };
        for path in inputs {
            let input = read(path, |_| Cleanup::OF_INPUT)?;
            let answer = answers.get(&stem(path)).map(|paths| read(&paths[0], Cleanup::of_answer)).transpose()?;
            let (name, path) = (stem(path), path.clone());
            let test =
                StoredTest { name, group: SAMPLES, charged_to: None, hidden: false, path, input, answer, named: None };
            self.add(test, dir, place, None)?;
        }
        Ok(())
    }

    fn add(&mut self, mut test: StoredTest, dir: &Path, place: Place, stated: Option<usize>) -> Result<()> {
        match place {
            Place::Samples => test.charged_to = stated,
            Place::Tests => test.group = stated.map_or_else(|| choose_group(self.groups, &test), Ok)?,
            Place::Group => {
                let only = (self.groups.len() == 2).then_some(1);
                test.group = stated.or(only).map_or_else(|| group_called(self.groups, &file_name(dir), dir), Ok)?;
                test.name = format!("{}-{}", file_name(dir), test.name);
            }
        }
        test.hidden = place != Place::Samples;
        self.tests.push(test);
        Ok(())
    }
}

fn group_called(groups: &[Group], name: &str, place: &Path) -> Result<usize> {
    let scored = || groups.iter().skip(1).map(|group| &group.name);
    let fault =
        if place.is_dir() { " is not named after a group".into() } else { format!(": there is no group `{name}`") };
    let unknown = || format!("{}{fault}{}", place.display(), text::suggestion(name, scored()));
    Ok(scored().position(|group| group.eq_ignore_ascii_case(name)).with_context(unknown)? + 1)
}

/// The first group with a pattern for this name or else, if any has patterns, the first that has none.
fn group_by_pattern(groups: &[Group], name: &str) -> Option<usize> {
    let scored = || SAMPLES + 1..groups.len();
    let fits =
        |at: &usize| groups[*at].patterns.iter().any(|it| paths::fits(&name.replace('/', " "), &it.replace('/', " ")));
    let has_patterns = scored().any(|at| !groups[at].patterns.is_empty());
    let rest = scored().filter(|at| has_patterns && groups[*at].patterns.is_empty());
    // A group of rules alone needs no tests.
    scored().find(fits).or(rest.min_by_key(|at| !groups[*at].rules.is_empty()))
}

/// The group that a test's name starts with, or else the first whose requirements it meets.
fn choose_group(groups: &[Group], test: &StoredTest) -> Result<usize> {
    let StoredTest { name, path, input, named, .. } = test;
    let scored = || groups.iter().enumerate().skip(1);
    let by_name = named_group(groups, name).or_else(|| named_group(groups, &stem(path)));
    // A group of rules alone needs no tests.
    let only = scored().filter(|(_, group)| group.rules.is_empty()).exactly_one().ok().map(|(at, _)| at);
    let only = only.filter(|_| groups.len() == 2 || named.is_some() || groups[SAMPLES].input.is_none());
    if let Some(at) = by_name.or_else(|| group_by_pattern(groups, name)).or(only).or((groups.len() == 2).then_some(1)) {
        return Ok(at);
    }
    let first = &groups[1].name;
    ensure!(named.is_none(), "{}: `{name}` is in no group; give it one, like `group: {first}`", path.display());
    let is_described = groups[SAMPLES].input.is_some();
    ensure!(is_described, "{} is in no group; move it to a folder such as tests/{first}/", path.display());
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
    let is_described = groups[SAMPLES].input.is_some() && sample.named.is_none();
    let fits =
        |at: &usize| !is_described || groups[*at].input.as_ref().is_none_or(|input| input.validate(&bytes).is_ok());
    // An export saves a sample under its name in reports.
    let name = sample.name.strip_prefix("sample-").unwrap_or(&sample.name);
    if let Some(at) = named_group(groups, name).or_else(|| group_by_pattern(groups, name)).filter(fits) {
        return Ok(Some(at));
    }
    let with_points: Vec<_> = (0..groups.len()).filter(|at| groups[*at].points.0 > 0.0).collect();
    Ok(match with_points[..] {
        [only] => Some(only),
        _ if !is_described => None,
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
