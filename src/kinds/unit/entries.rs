//! The name and the group of each test. An export has no reference, so it carries these in a file.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::list::Passed;
use super::protocol::Found;
use super::suite::{HIDDEN, PUBLIC, Suite};
use super::tester::TestId;
use crate::language::paths;
use crate::text;

pub const FILE: &str = "unit-tests.json";

/// The most characters of a case's label that its name has.
const LABEL: usize = 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub group: String,
    #[serde(flatten)]
    pub id: TestId,
}

/// A scored group.
#[derive(Clone, Debug)]
pub struct GroupRule {
    pub name: String,
    pub patterns: Vec<String>,
    /// A group of rules needs no tests.
    pub has_rules: bool,
}

pub fn entries(tests: &[Passed], suite: &Suite, groups: &[GroupRule]) -> Result<Vec<Entry>> {
    ensure!(!tests.is_empty(), "no unit test was found in {PUBLIC}/ or {HIDDEN}/");
    let names = names(tests);
    for group in groups {
        let is_idle = |pattern: &&String| !tests.iter().zip(&names).any(|(test, name)| fits(test, name, pattern));
        if let Some(pattern) = group.patterns.iter().find(is_idle) {
            let suggestion = text::suggestion(pattern, tests.iter().map(|test| &test.found.function));
            bail!("`{pattern}` in the group `{}` fits no test{suggestion}", group.name);
        }
    }
    let has_folder = |group: &GroupRule| tests.iter().any(|test| suite.group_of(&test.file) == Some(&group.name));
    let takes_the_rest = |group: &&GroupRule| group.patterns.is_empty() && (groups.len() == 1 || !has_folder(group));
    let rest = groups.iter().filter(takes_the_rest).min_by_key(|group| group.has_rules).map(|group| &group.name);
    let entry = |(test, name): (&Passed, String)| {
        let named = groups.iter().find(|group| group.patterns.iter().any(|pattern| fits(test, &name, pattern)));
        let group = match suite.group_of(&test.file).or(named.map(|group| &group.name)).or(rest) {
            Some(group) => group,
            None if !Suite::is_hidden(&test.file) => PUBLIC,
            None => bail!(
                "`{name}` in {} is in no group; name it in a group's `tests`, or move it to a folder such as {HIDDEN}/{}/",
                test.file,
                groups[0].name
            ),
        };
        Ok(Entry { name, group: group.into(), id: TestId { file: test.file.clone(), key: test.found.key.clone() } })
    };
    tests.iter().zip(names).map(entry).collect()
}

fn function_name(Found { owner, function, .. }: &Found) -> String {
    [owner, function].into_iter().filter(|part| !part.is_empty()).join(".")
}

/// A pattern may be for the test's name, its function, its class or its file.
fn fits(test: &Passed, name: &str, pattern: &str) -> bool {
    let Passed { file, found } = test;
    let whole = function_name(found);
    let names = [name, &whole, &found.function, &found.owner, file, paths::file_name(file), paths::stem(file)];
    names.iter().any(|name| !name.is_empty() && paths::fits(name, pattern))
}

/// No two are alike.
fn names(tests: &[Passed]) -> Vec<String> {
    let function = |test: &Passed| (test.file.clone(), function_name(&test.found));
    let cases = tests.iter().map(function).counts();
    let mut seen = BTreeMap::<_, usize>::new();
    let mut taken = BTreeSet::new();
    let name = |test: &Passed| {
        let key = function(test);
        let number = *seen.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
        let label: String = test.found.label.chars().filter(|c| !c.is_control()).take(LABEL).collect();
        let case = match label.is_empty() {
            true if cases[&key] == 1 => String::new(),
            // A label quotes the case's arguments.
            false if !Suite::is_hidden(&test.file) => format!("[{label}]"),
            _ => format!("[{number}]"),
        };
        let (file, function) = key;
        let choices = [format!("{function}{case}"), format!("{file}::{function}{case}")].into_iter();
        let mut choices = choices.chain((number..).map(|number| format!("{file}::{function}[{number}]")));
        choices.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    tests.iter().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_differ_and_quote_no_hidden_case() {
        let test = |file: &str, function: &str, label: &str| Passed {
            file: file.into(),
            found: Found { function: function.into(), label: label.into(), ..Found::default() },
        };
        let tests = [
            test("samples/a.py", "f", ""),
            test("samples/a.py", "g", "1-2"),
            test("tests/a.py", "f", ""),
            test("tests/a.py", "g", "7-8"),
            test("tests/a.py", "g", "9-9"),
        ];
        assert_eq!(names(&tests), ["f", "g[1-2]", "tests/a.py::f", "g[1]", "g[2]"]);
    }
}
