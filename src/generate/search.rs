//! A wide search among small inputs, and the order in which its finds are worth keeping.
//!
//! A test costs every student's grading a run, while the search costs only the reference's. So many more inputs are
//! tried than kept. The search is bounded by counted work, never by time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use indexmap::IndexSet;
use itertools::Itertools;

use super::draw::Drawn;
use super::group_tests::{DraftTest, GroupTests};
use super::input_source::{Candidate, InputSource};
use super::trace::{self, Feature, Trace, Tracer};
use super::{enumeration, variation};
use crate::expr::VariableId;
use crate::input::{Input, Values};
use crate::store::Hash;

/// The most bytes in an input of the search.
const SMALL: u64 = 8 << 10;
/// A test with this many bytes costs a program about as much again as a tiny one.
const BYTES_PER_RUN: u64 = 64 << 10;
/// Inputs are tried so many at a time. It is fixed, so that the number of jobs changes nothing.
const ROUND: usize = 48;
/// Each feature is to be in so many tests, since one may show it and yet hide a mistake.
const COVERS: usize = 3;

/// A group's share of the search.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// In the units of [`Trace::work`].
    pub work: usize,
    /// How many extra tests it may get if its other tests are cheap to grade, and however dear they are.
    pub least_extra: usize,
    pub most_extra: usize,
}

struct Find {
    candidate: Candidate,
    hash: Hash,
    size: u64,
    trace: Trace,
}

pub struct Search<'a> {
    source: &'a InputSource<'a>,
    tracer: Tracer<'a>,
    finds: Vec<Find>,
    tried: HashSet<Hash>,
    /// How many of the finds have each feature, and how many of the group's tests.
    found: BTreeMap<Feature, usize>,
    covered: BTreeMap<Feature, usize>,
    /// The inputs that others are varied from.
    seeds: Vec<Values>,
    /// So many finds at the start are all the inputs that there are, or all the simplest.
    enumerated: usize,
    /// How many extra tests the group is to get.
    extra: usize,
    work: usize,
}

impl<'a> Search<'a> {
    /// `None` if the group has no small inputs. `count` is how many other tests it gets.
    pub fn run(group: &GroupTests<'a>, allowance: Allowance, count: usize) -> Result<Option<Self>> {
        let source = group.source;
        if group.small_size > SMALL || allowance.work == 0 {
            return Ok(None);
        }
        let mut search = Self {
            source,
            tracer: Tracer::new(source.oracle)?,
            finds: Vec::new(),
            tried: group.used.hidden.union(&group.used.shown).copied().collect(),
            found: BTreeMap::new(),
            covered: BTreeMap::new(),
            seeds: source.samples.clone(),
            enumerated: 0,
            extra: 0,
            work: 0,
        };
        let cost = search.tracer.starting_cost()?;
        let affordable = (allowance.least_extra + search.note_tests(&group.kept)?).min(allowance.work / cost);
        search.extra = affordable.clamp(allowance.least_extra, allowance.most_extra);
        search.enumerate(count)?;
        let (mut number, mut idle_rounds) = (0, 0);
        while idle_rounds < 3 && (number * cost + search.work < allowance.work || number < search.extra) {
            let candidates =
                source.oracle.runner.map(&Vec::from_iter(number..number + ROUND), |number| search.draw(*number))?;
            let before = search.finds.len();
            search.add(candidates.into_iter().flatten().collect())?;
            idle_rounds = if search.finds.len() == before { idle_rounds + 1 } else { 0 };
            number += ROUND;
        }
        Ok(Some(search))
    }

    /// Notes what the tests so far cover. Gives what they cost to grade beyond a run each, in runs.
    fn note_tests(&mut self, tests: &[DraftTest]) -> Result<usize> {
        let oracle = self.source.oracle;
        let smaller = tests.iter().filter(|test| test.size <= BYTES_PER_RUN).collect_vec();
        let traces = oracle.runner.map(&smaller, |test| self.tracer.trace(&test.input, Some(&test.answer)))?;
        for feature in traces.iter().flat_map(|trace| &trace.features) {
            *self.covered.entry(feature.clone()).or_default() += 1;
        }
        // What is much work for an interpreter is none for a compiled submission.
        let is_compiled = trace::cost_of(&oracle.reference()?.source) == 1;
        let work: usize = traces.iter().filter(|_| is_compiled).map(|trace| trace.work).sum();
        Ok(work + (tests.iter().map(|test| test.size).sum::<u64>() / BYTES_PER_RUN) as usize)
    }

    fn enumerate(&mut self, count: usize) -> Result<()> {
        let Some(catalog) = self.source.catalog.as_ref().filter(|_| self.extra > 0) else { return Ok(()) };
        let all = enumeration::all(catalog.input, count + self.extra);
        let mut inputs = all.unwrap_or_else(|| enumeration::simplest(catalog.input, self.extra / 3));
        inputs.retain(|drawn| self.is_exact(&drawn.values) && !has_outer_space(catalog.input, drawn));
        let candidates =
            self.source.oracle.runner.map(&inputs, |drawn| self.source.admit(catalog.input, drawn.clone()))?;
        self.add(candidates.into_iter().flatten().collect())?;
        self.enumerated = self.finds.len();
        Ok(())
    }

    /// Input `number`: a new one or, one time in four, a variation. The latest seeds are the rarest.
    fn draw(&self, number: usize) -> Result<Option<Candidate>> {
        let mut random = self.source.random(&format!("variation {number}"));
        let Some(input) = self.source.changeable_input().filter(|_| number % 4 == 3 && !self.seeds.is_empty()) else {
            let candidate = self.source.attempt(&self.source.small_request(number))?.ok();
            let is_drawn = self.source.catalog.is_some();
            return Ok(
                candidate.filter(|it| !is_drawn || it.values.as_ref().is_some_and(|values| self.is_exact(values)))
            );
        };
        let seed = &self.seeds[random.below(self.seeds.len()).max(random.below(self.seeds.len()))];
        let varied = variation::vary(input, seed, &mut random);
        let varied = varied.filter(|drawn| self.is_exact(&drawn.values) && !has_outer_space(input, drawn));
        varied.map_or(Ok(None), |drawn| Ok(self.source.admit(input, drawn)?.ok()))
    }

    /// The search looks for ties. Among decimals such as 0.1, rounding would decide those, and right programs differ.
    fn is_exact(&self, values: &Values) -> bool {
        let variables = self.source.changeable_input().into_iter().flat_map(|input| &input.variables);
        let mut inexact = Vec::new();
        for (id, variable) in variables.enumerate() {
            let Some(step) = variable.exact_steps(variable.range).last() else { continue };
            inexact
                .extend(values.column(id).iter().filter(|value| i128::from(**value) % step != 0).map(|it| (id, *it)));
        }
        inexact.len() <= 1 && inexact.iter().all(|(id, value)| self.is_near_constant(*id, *value))
    }

    fn is_near_constant(&self, id: VariableId, value: i64) -> bool {
        let profile =
            self.source.catalog.as_ref().map(|catalog| &catalog.profiles[id]).filter(|profile| !profile.is_size);
        profile.is_some_and(|profile| profile.constants.iter().any(|constant| constant.abs_diff(value) <= 1))
    }

    fn add(&mut self, candidates: Vec<Candidate>) -> Result<()> {
        let mut new = Vec::new();
        for candidate in candidates {
            let (hash, size) = (candidate.input.hash()?, candidate.input.size()?);
            if size <= SMALL && self.tried.insert(hash) {
                new.push((candidate, hash, size));
            }
        }
        let traces =
            self.source.oracle.runner.map(&new, |(candidate, ..)| self.tracer.trace(&candidate.input, None))?;
        for ((candidate, hash, size), mut trace) in new.into_iter().zip(traces) {
            if !trace.is_heavy() {
                trace.features.extend(self.constants_in(&candidate));
            }
            self.work += trace.work;
            let is_rare = |feature| self.found.get(feature).is_none_or(|count| *count < COVERS);
            if trace.features.iter().any(is_rare) {
                self.seeds.extend(candidate.values.clone());
            }
            trace.features.iter().for_each(|feature| *self.found.entry(feature.clone()).or_default() += 1);
            self.finds.push(Find { candidate, hash, size, trace });
        }
        Ok(())
    }

    fn constants_in(&self, candidate: &Candidate) -> Vec<Feature> {
        let Some((input, values)) = self.source.changeable_input().zip(candidate.values.as_ref()) else {
            return Vec::new();
        };
        let all = (0..input.variables.len()).flat_map(|id| values.column(id).iter().map(move |value| (id, *value)));
        all.filter(|(id, value)| self.is_near_constant(*id, *value))
            .map(|(id, value)| Feature::Value(id, value))
            .collect()
    }

    /// Adds up to `most` tests that each show something that no test does yet.
    pub fn add_new(&mut self, group: &mut GroupTests, most: usize) -> Result<()> {
        let chosen = self.covering(1, most, &|feature| !matches!(feature, Feature::Value(..)));
        self.keep(group, chosen, false)
    }

    /// Adds the extra tests: what is rare, the simplest inputs, and then a varied rest.
    pub fn add_extra(&mut self, group: &mut GroupTests) -> Result<()> {
        let is_free = |hash: &Hash| !group.used.hidden.contains(hash);
        let mut chosen: IndexSet<_> = (0..self.enumerated).filter(|at| is_free(&self.finds[*at].hash)).collect();
        let most = self.extra.max(chosen.len());
        chosen.iter().for_each(|at| self.cover(*at));
        chosen.extend(self.covering(1, most / 4, &|_| true));
        chosen.extend(self.covering(COVERS, most / 6, &|feature| !matches!(feature, Feature::Value(..))));
        chosen.extend(self.varied());
        let chosen = chosen.into_iter().filter(|at| is_free(&self.finds[*at].hash)).take(most).collect();
        self.keep(group, chosen, true)
    }

    fn cover(&mut self, find: usize) {
        for feature in &self.finds[find].trace.features {
            *self.covered.entry(feature.clone()).or_default() += 1;
        }
    }

    /// Up to `most` finds that bring each feature into `times` tests, the rarest feature first.
    fn covering(&mut self, times: usize, most: usize, is_wanted: &dyn Fn(&Feature) -> bool) -> Vec<usize> {
        let rarest_first =
            self.found.iter().sorted_by_key(|(feature, count)| (matches!(feature, Feature::Value(..)), **count));
        let features = rarest_first.map(|(feature, _)| feature.clone()).filter(is_wanted).collect_vec();
        let mut chosen = Vec::new();
        for (wanted, feature) in (1..=times).cartesian_product(&features) {
            let has = self.covered.get(feature).copied().unwrap_or(0);
            if has >= wanted || chosen.len() == most {
                continue;
            }
            let holders = self.finds.iter().positions(|find| find.trace.features.contains(feature));
            // The input on which the reference does the most is the least likely to give the answer by accident.
            let richest_first =
                holders.sorted_by_key(|at| (Reverse(self.finds[*at].trace.features.len()), self.finds[*at].size));
            if let Some(at) = richest_first.skip(has.min(times - 1)).find(|at| !chosen.contains(at)) {
                self.cover(at);
                chosen.push(at);
            }
        }
        chosen
    }

    /// All finds, taken in turn from two orders: each way through the reference once, and the richest with each answer.
    fn varied(&self) -> Vec<usize> {
        let ways = |find: &Find| -> BTreeSet<Feature> {
            find.trace.features.iter().filter(|feature| !matches!(feature, Feature::Value(..))).cloned().collect()
        };
        let ways = self.finds.iter().map(ways).collect_vec();
        let (heavy, light): (Vec<_>, Vec<_>) = (0..self.finds.len()).partition(|at| self.finds[*at].trace.is_heavy());
        let by_way = in_turns(&light, |at| &ways[at]);
        let richest_first = light.iter().copied().sorted_by_key(|at| Reverse(ways[*at].len())).collect_vec();
        let richer_half = richest_first[..light.len() / 2].iter().copied().sorted().collect_vec();
        let by_answer = in_turns(&richer_half, |at| self.finds[at].trace.output);
        by_answer.into_iter().interleave(by_way).chain(heavy).collect()
    }

    fn keep(&self, group: &mut GroupTests, chosen: Vec<usize>, is_extra: bool) -> Result<()> {
        let oracle = self.source.oracle;
        let test = |at: &usize| {
            let Find { candidate: Candidate { input, .. }, trace, .. } = &self.finds[*at];
            let answer = trace.answer.clone().map_or_else(|| oracle.answer(input, true), Ok)?;
            DraftTest::new(input.clone(), answer)
        };
        for mut test in oracle.runner.map(&chosen, test)? {
            test.is_extra = is_extra;
            if group.is_new(&test) && (!is_extra || test.size <= BYTES_PER_RUN) {
                group.keep(test);
            }
        }
        Ok(())
    }
}

/// Whether a string starts or ends with a space, which most right ways of reading a line would lose.
fn has_outer_space(input: &Input, drawn: &Drawn) -> bool {
    let is_padded = |line: &[u8]| line.starts_with(b" ") || line.ends_with(b" ");
    // Reading drops the spaces before a string that follows a word.
    drawn.bytes.split(|byte| *byte == b'\n').any(is_padded) || input.render(&drawn.values) != drawn.bytes
}

/// The first of each class, then the second of each, and so on.
fn in_turns<K: Ord>(items: &[usize], class: impl Fn(usize) -> K) -> Vec<usize> {
    let mut seen = BTreeMap::new();
    let turn = |item: &usize| {
        let turn = seen.entry(class(*item)).and_modify(|turn| *turn += 1).or_insert(0);
        (*turn, *item)
    };
    items.iter().map(turn).sorted_by_key(|(turn, _)| *turn).map(|(_, item)| item).collect()
}
