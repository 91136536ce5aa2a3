//! A problem's test set, and how its parts are made.

use anyhow::{Context, Result, bail, ensure};

use super::folder::TestFolder;
use super::group_tests::{DraftTest, GroupTests, UsedInputs};
use super::hardening::Hardening;
use super::input_source::{InputSource, Reach};
use super::location::Location;
use super::oracle::Oracle;
use super::recipe::{Recipe, VERSION};
use super::select::{self, Quota};
use super::stored::{self, Faults};
use super::{counts, soundness};
use crate::problem::{Course, Problem};
use crate::results::extra_name;
use crate::runner::Runner;
use crate::store::Key;
use crate::test::{SAMPLES, Test, TestSet};

/// What to do with a stored set that an earlier version of the generator made.
#[derive(Clone, Copy, PartialEq)]
pub enum EarlierSet {
    Use,
    Renew,
    Refuse,
}

/// Samples, generated public tests, hand-written tests, then generated hidden ones. Only what is missing is made.
pub fn tests(runner: &Runner, course: &Course, problem: &Problem) -> Result<TestSet> {
    tests_with(runner, course, problem, EarlierSet::Use)
}

pub fn tests_with(runner: &Runner, course: &Course, problem: &Problem, earlier: EarlierSet) -> Result<TestSet> {
    if let Some(set) = &problem.complete_set {
        return Ok(set.clone());
    }
    let set = || {
        if let Some(set) = problem.kind.list_tests(runner, &problem.source_rules, problem.limits)? {
            return Ok(set);
        }
        let recipe = Recipe::of(course, problem)?;
        let secret = problem.reference.as_ref().map(|_| course.secret()).transpose()?;
        let secret = secret.as_ref().map_or("", |secret| secret.expose());
        let stored = stored::tests(runner, problem, Key::new("stored").hash(recipe.0).bytes(secret))?;
        let id = stored.iter().fold(Key::new("set").bytes(secret), |key, test| key.hash(test.hash));
        let mut set = match problem.is_generated() {
            true => SetBuilder { runner, problem, recipe, secret, stored: &stored }.set(course, id, earlier)?,
            false => TestSet { id: id.finish().short(), tests: stored },
        };
        if !problem.channels.is_empty() {
            set.tests = runner.map(&set.tests, |test| problem.routed(test))?;
        }
        for (index, group) in problem.groups.iter().enumerate().skip(SAMPLES + 1) {
            // Rules can stand in for a group's own tests, but not for all tests.
            let is_enough = |test: &Test| test.group == index || !group.rules.is_empty();
            ensure!(set.tests.iter().any(is_enough), "the group `{}` has no tests", group.name);
        }
        let faults = soundness::faults(runner, problem, recipe, &set)?;
        ensure!(faults.is_empty(), Faults(faults));
        Ok(set)
    };
    set().with_context(|| format!("problem {}", problem.id))
}

/// What the search for extra tests finds among the inputs of `source`, the smallest first. None if a set has no extra tests.
pub fn searched(source: &InputSource) -> Result<Vec<Test>> {
    let allowance = counts::allowance_among(source.oracle.problem, 1);
    let mut found = if allowance.most_extra > 0 { select::extra(source, allowance)? } else { Vec::new() };
    found.sort_by_key(|test| test.size);
    found.into_iter().map(|test| Test::new("stress", SAMPLES, false, test.input, test.answer)).collect()
}

struct SetBuilder<'a> {
    runner: &'a Runner,
    problem: &'a Problem,
    recipe: Recipe,
    secret: &'a str,
    stored: &'a [Test],
}

impl SetBuilder<'_> {
    fn set(&self, course: &Course, key: Key, earlier: EarlierSet) -> Result<TestSet> {
        let oldest = if earlier == EarlierSet::Renew { VERSION } else { 1 };
        let Location { version, public, hidden } =
            Location::find(self.runner, course, self.problem, self.recipe, key, oldest)?;
        let id = hidden.id.clone();
        let renew = format!("`judge gen {} --renew`", self.problem.id);
        let (public, hidden) = if version == VERSION {
            let public = public.tests(|| self.public())?;
            let hidden = hidden.tests(|| self.hidden(&public))?;
            (public, hidden)
        } else if earlier == EarlierSet::Refuse {
            bail!("an earlier release of judge made its tests, and this one cannot add to them; first run {renew}");
        } else {
            let lost = |folder: &TestFolder| {
                format!(
                    "an earlier release of judge made its tests, and {} is missing or damaged.\n\
                     To grade on the same tests, copy that folder from a machine that has it, or run `judge gen` with \
                     that release. To change to new tests, as after a change to the secret or to the hand-written \
                     tests, run {renew}.",
                    folder.path.display()
                )
            };
            let public = public.tests(|| public.archived().with_context(|| lost(&public)))?;
            (public, hidden.tests(|| bail!(lost(&hidden)))?)
        };
        let hidden = counts::without_outweighing(self.problem, hidden);
        let (written, samples): (Vec<_>, Vec<_>) = self.stored.iter().cloned().partition(|test| test.hidden);
        Ok(TestSet { id, tests: [samples, public, written, hidden].concat() })
    }

    fn public(&self) -> Result<Vec<Test>> {
        let oracle = Oracle::new(self.runner, self.problem)?;
        let (mut used, mut chosen) = (UsedInputs::default(), Vec::new());
        for (rank, index) in counts::ranked_groups(self.problem).into_iter().enumerate() {
            let group = &self.problem.groups[index];
            let count = counts::asked_for(self.problem, rank, false);
            let tests = select::public(&InputSource::public(&oracle, group), &mut used, count);
            chosen.push((index, tests.with_context(|| format!("group `{}`", group.name))?));
        }
        self.named(chosen, false)
    }

    fn hidden(&self, public: &[Test]) -> Result<Vec<Test>> {
        let hardening = Hardening::read(self.problem)?;
        let oracle = Oracle::new(self.runner, self.problem)?;
        let groups = counts::ranked_groups(self.problem);
        let mut used = UsedInputs::default();
        for test in self.stored.iter().chain(public) {
            used.insert(test.input.hash()?, test.hidden);
        }
        let source = |at: &usize| InputSource::secret(&oracle, &self.problem.groups[*at], self.recipe, self.secret);
        let sources: Vec<_> = groups.iter().map(source).collect();
        let (patience, allowance) = (counts::patience(self.problem), counts::allowance(self.problem));
        let (mut chosen, mut narrower) = (Vec::new(), Vec::new());
        for (rank, source) in sources.iter().enumerate() {
            let group = &self.problem.groups[groups[rank]];
            let count = counts::asked_for(self.problem, rank, true);
            let quota = Quota { count, patience, narrower: &narrower, is_alone: groups.len() == 1, allowance };
            let tests = select::hidden(source, &mut used, quota).with_context(|| format!("group `{}`", group.name))?;
            chosen.push((groups[rank], tests));
            narrower.extend(&group.input);
        }
        // These come last, so that hardening changes no other test.
        for (source, (index, tests)) in sources.iter().zip(&mut chosen) {
            let mut added = GroupTests::new(source, &mut used)?;
            let numbers = hardening.groups.get(&self.problem.groups[*index].name).into_iter().flatten();
            let requests: Vec<_> = numbers.map(|number| source.exploring(usize::from(*number), Reach::Full)).collect();
            added.add(&requests)?;
            tests.extend(added.kept);
        }
        let tests = self.named(chosen, true)?;
        soundness::check_repeatable(&oracle, &tests)?;
        Ok(tests)
    }

    fn named(&self, mut chosen: Vec<(usize, Vec<DraftTest>)>, hidden: bool) -> Result<Vec<Test>> {
        chosen.sort_by_key(|(group, _)| *group);
        let mut tests = Vec::new();
        for (group, of_group) in chosen {
            let prefix = format!("{}{}", if hidden { "" } else { "public-" }, self.problem.groups[group].name);
            let is_free = |name: &String| !hidden || self.stored.iter().all(|test| test.name != *name);
            let mut names = (1..).map(|number| format!("{prefix}-{number:02}")).filter(is_free);
            let mut extra_names = (1..).map(|number| extra_name(&prefix, number)).filter(is_free);
            for test in of_group {
                let name = if test.is_extra { extra_names.next() } else { names.next() };
                tests.extend(name.map(|name| (name, group, test)));
            }
        }
        self.runner
            .map(&tests, |(name, group, test)| Test::new(name, *group, hidden, test.input.clone(), test.answer.clone()))
    }
}
