//! Which folders hold a problem's set. A stored set stays in use, whichever version of the generator made it.

use anyhow::Result;

use super::folder::TestFolder;
use super::hardening::Hardening;
use super::oracle::Oracle;
use super::recipe::{Recipe, VERSION};
use crate::problem::{Course, Problem};
use crate::runner::Runner;
use crate::store::Key;

pub struct Location<'a> {
    /// Of the generator.
    pub version: u32,
    pub public: TestFolder<'a>,
    pub hidden: TestFolder<'a>,
}

impl<'a> Location<'a> {
    /// The stored set of a version from `oldest` on, or else the place for a new one. `key` covers the secret and the
    /// hand-written tests.
    pub fn find(
        runner: &'a Runner,
        course: &Course,
        problem: &'a Problem,
        recipe: Recipe,
        key: Key,
        oldest: u32,
    ) -> Result<Self> {
        let home = recipe.home(course, problem);
        let hardening = Hardening::read(problem)?.identity()?;
        let mut all = Vec::new();
        for version in (oldest..=VERSION).rev() {
            // A recipe does not say whether there is an interactor, which leaves the answers empty. So a set that
            // differs only in this from a stored one has a second name.
            let first_name = if version == VERSION { recipe.0 } else { Recipe::under(version, course, problem)?.0 };
            let second_name =
                Key::new("answers").hash(first_name).bytes([problem.check.is_interactive().into()]).finish();
            for name in [first_name, second_name] {
                let id = key.clone().hash(name).bytes(&hardening).finish().short();
                let public = TestFolder { runner, problem, path: home.join("public"), id: name.short(), public: None };
                let path = home.join("hidden").join(&id);
                let hidden = TestFolder { runner, problem, path, id, public: Some(name.short()) };
                all.push(Self { version, public, hidden });
            }
        }
        // The public tests come first: they are in git, so all clones agree.
        let (mut by_public, mut by_hidden) = (Vec::new(), Vec::new());
        for (index, location) in all.iter().enumerate() {
            by_public.extend(location.public.exists()?.then_some(index));
            by_hidden.extend(location.hidden.exists()?.then_some(index));
        }
        for index in by_public.into_iter().chain(by_hidden).chain([0]) {
            if !has_stale_answers(&all[index].public)? && !has_stale_answers(&all[index].hidden)? {
                return Ok(all.swap_remove(index));
            }
        }
        Ok(all.swap_remove(1))
    }
}

/// Whether the tests were stored with an interactor that the problem no longer has, or without one that it has now.
fn has_stale_answers(folder: &TestFolder) -> Result<bool> {
    let tests = folder.load().unwrap_or_default();
    let has_answers = tests.iter().any(|test| test.answer.size().is_ok_and(|size| size > 0));
    if has_answers || tests.is_empty() || folder.problem.check.is_interactive() {
        return Ok(has_answers && folder.problem.check.is_interactive());
    }
    // Every right answer may be empty, so the reference decides.
    let oracle = Oracle::new(folder.runner, folder.problem)?;
    for test in tests {
        if oracle.answer(&test.input, test.hidden)?.size()? > 0 {
            return Ok(true);
        }
    }
    Ok(false)
}
