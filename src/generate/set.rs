//! A problem's test set: what names it, where it lies, and how its parts are made.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::folder::Folder;
use super::hardening::Hardening;
use super::oracle::Oracle;
use super::select::{self, Case, Selection, Share, Taken};
use super::supply::{Reach, Supply};
use super::{Faults, VERSION, counts, soundness, stored};
use crate::input::Input;
use crate::language::Source;
use crate::problem::{Course, Problem, SAMPLES, Test, TestSet};
use crate::runner::Runner;
use crate::store::{Hash, Key};

/// Samples, generated public tests, hand-written tests, then generated hidden ones. Only what is missing is made.
pub fn tests(runner: &Runner, course: &Course, problem: &Problem) -> Result<TestSet> {
    if let Some(set) = problem.proof_tests()? {
        return Ok(set);
    }
    let set = || {
        if let Some(package) = &problem.package {
            let tests = runner.map(&Vec::from_iter(0..problem.stored.len()), |at| package.test(problem, *at))?;
            let id = tests.iter().fold(Key::new("package"), |key, test| key.bytes(&test.name).hash(test.hash));
            return Ok(TestSet { id: id.finish().short(), tests });
        }
        let recipe = Recipe::of(course, problem)?;
        let secret = problem.reference.as_ref().map(|_| course.secret()).transpose()?;
        let secret = secret.as_ref().map_or("", |secret| secret.expose());
        let mut stored = stored::tests(runner, problem, Key::new("stored").hash(recipe.0).bytes(secret))?;
        stored::show(&mut stored, problem.spec.public.as_deref().unwrap_or_default())?;
        let id = stored.iter().fold(Key::new("set").bytes(secret), |key, test| key.hash(test.hash));
        let set = match problem.is_generated() {
            true => Maker { runner, problem, recipe, secret, stored: &stored }.set(course, id)?,
            false => TestSet { id: id.finish().short(), tests: stored },
        };
        for (index, group) in problem.groups.iter().enumerate().skip(SAMPLES + 1) {
            ensure!(set.tests.iter().any(|test| test.group == index), "the group `{}` has no tests", group.name);
        }
        let faults = soundness::faults(runner, problem, recipe, &set)?;
        ensure!(faults.is_empty(), Faults(faults));
        Ok(set)
    };
    set().with_context(|| format!("problem {}", problem.id))
}

/// Names everything but the secret that a problem's inputs and answers are made from.
#[derive(Clone, Copy, PartialEq)]
pub struct Recipe(pub Hash);

impl Recipe {
    pub fn of(course: &Course, problem: &Problem) -> Result<Self> {
        let counts = problem.spec.tests.clone().unwrap_or_default();
        let mut key =
            Key::new("recipe").bytes(format!("{VERSION} {:?}", [counts.public, counts.hidden, counts.search]));
        for group in &problem.groups {
            key = key.bytes(&group.name).bytes(group.input.as_ref().map_or("", Input::identity));
        }
        for path in [&problem.reference, &problem.generator, &problem.validator] {
            let Some(path) = path else {
                key = key.bytes("");
                continue;
            };
            let source =
                Source::read(path, &course.languages).with_context(|| format!("cannot use {}", path.display()))?;
            // Git may have changed the line ends.
            let texts = source.files.iter().map(|file| Ok(Hash::of(file.text()?.replace("\r\n", "\n").as_bytes())));
            key = texts.collect::<Result<BTreeSet<_>>>()?.into_iter().fold(key.bytes(&source.language.id), Key::hash);
        }
        if let Some(source) = problem.driven_reference(&course.languages)? {
            key = key.bytes(problem.driver_identity(&source.language.id)?);
        }
        Ok(Self(key.finish()))
    }

    /// The folder under `testdata/`: that of the farthest problem it extends with the same recipe, or its own.
    fn home(self, course: &Course, problem: &Problem) -> PathBuf {
        let is_same = |parent: &Problem| Self::of(course, parent).is_ok_and(|theirs| theirs == self);
        let mut parents = problem.parents.iter().rev().filter_map(|dir| course.problem(dir.to_str()?).ok());
        let parent = parents.find(is_same);
        let Problem { id, dir, .. } = parent.as_ref().unwrap_or(problem);
        // A problem from elsewhere must not replace the public tests of one in the course.
        let has_namesake =
            course.path("problems").join(id).canonicalize().is_ok_and(|own| Some(own) != dir.canonicalize().ok());
        course.path(if has_namesake { ".judge/testdata" } else { "testdata" }).join(id)
    }
}

struct Maker<'a> {
    runner: &'a Runner,
    problem: &'a Problem,
    recipe: Recipe,
    secret: &'a str,
    stored: &'a [Test],
}

impl Maker<'_> {
    fn set(&self, course: &Course, id: Key) -> Result<TestSet> {
        let Self { runner, problem, recipe, .. } = *self;
        let (home, hardening) = (recipe.home(course, problem), Hardening::read(problem)?);
        let id = id.hash(recipe.0).bytes(serde_json::to_vec(&hardening.groups)?).finish().short();
        let public = Folder { runner, problem, path: home.join("public"), id: recipe.0.short(), public: None };
        let hidden = Folder {
            runner,
            problem,
            path: home.join("hidden").join(&id),
            id: id.clone(),
            public: Some(public.id.clone()),
        };
        let public = public.tests(|| self.public())?;
        let hidden = hidden.tests(|| self.hidden(&public, &hardening))?;
        let (written, samples): (Vec<_>, Vec<_>) = self.stored.iter().cloned().partition(|test| test.hidden);
        Ok(TestSet { id, tests: [samples, public, written, hidden].concat() })
    }

    fn public(&self) -> Result<Vec<Test>> {
        let (oracle, groups) = (Oracle::new(self.runner, self.problem)?, counts::ranked_groups(self.problem));
        let (mut taken, mut chosen) = (Taken::default(), Vec::new());
        for (rank, index) in groups.iter().copied().enumerate() {
            let group = &self.problem.groups[index];
            let count = counts::asked_for(self.problem, rank, false);
            let cases = select::public(&Supply::public(&oracle, group), &mut taken, count);
            chosen.push((index, cases.with_context(|| format!("group `{}`", group.name))?));
        }
        self.named(chosen, false)
    }

    fn hidden(&self, public: &[Test], hardening: &Hardening) -> Result<Vec<Test>> {
        let (oracle, groups) = (Oracle::new(self.runner, self.problem)?, counts::ranked_groups(self.problem));
        let mut taken = Taken::default();
        for test in self.stored.iter().chain(public) {
            if test.hidden { &mut taken.hidden } else { &mut taken.shown }.insert(test.input.hash()?);
        }
        let supplies: Vec<_> = groups
            .iter()
            .map(|at| Supply::secret(&oracle, &self.problem.groups[*at], self.recipe, self.secret))
            .collect();
        let mut chosen = Vec::new();
        for (rank, supply) in supplies.iter().enumerate() {
            let name = &self.problem.groups[groups[rank]].name;
            let cases = self.choose(supply, &mut taken, &groups, rank).with_context(|| format!("group `{name}`"))?;
            chosen.push((groups[rank], cases));
        }
        // These come last, so that hardening changes no other test.
        for (supply, (index, cases)) in supplies.iter().zip(&mut chosen) {
            let mut selection = Selection::new(supply, &mut taken)?;
            let numbers = hardening.groups.get(&self.problem.groups[*index].name).into_iter().flatten();
            let orders: Vec<_> = numbers.map(|number| supply.exploring(usize::from(*number), Reach::Full)).collect();
            selection.add(&orders)?;
            cases.extend(selection.kept);
        }
        self.named(chosen, true)
    }

    fn choose(&self, supply: &Supply, taken: &mut Taken, groups: &[usize], rank: usize) -> Result<Vec<Case>> {
        let count = counts::asked_for(self.problem, rank, true);
        let narrower: Vec<_> = groups[..rank].iter().filter_map(|at| self.problem.groups[*at].input.as_ref()).collect();
        let patience = self.problem.spec.tests.as_ref().and_then(|counts| counts.search).map_or(256, usize::from);
        select::hidden(supply, taken, Share { count, patience, narrower: &narrower, is_alone: groups.len() == 1 })
    }

    fn named(&self, mut chosen: Vec<(usize, Vec<Case>)>, hidden: bool) -> Result<Vec<Test>> {
        chosen.sort_by_key(|(group, _)| *group);
        let mut cases = Vec::new();
        for (group, of_group) in chosen {
            let prefix = format!("{}{}", if hidden { "" } else { "public-" }, self.problem.groups[group].name);
            let is_free = |name: &String| !hidden || self.stored.iter().all(|test| test.name != *name);
            let names = (1..).map(|number| format!("{prefix}-{number:02}")).filter(is_free);
            cases.extend(of_group.into_iter().zip(names).map(|(case, name)| (name, group, case)));
        }
        self.runner
            .map(&cases, |(name, group, case)| Test::new(name, *group, hidden, case.input.clone(), case.answer.clone()))
    }
}
